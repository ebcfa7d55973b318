# Each x86 set once more, under another name and with SIMDe's portable intrinsics.
add_library(emulated_kernels STATIC ${PROJECT_SOURCE_DIR}/src/kernels/avx2.c ${PROJECT_SOURCE_DIR}/src/kernels/avx512vnni.c)
target_include_directories(emulated_kernels SYSTEM PRIVATE simde)
target_compile_definitions(emulated_kernels PRIVATE kernels_avx2=emulated_avx2 kernels_avx512vnni=emulated_avx512vnni)
# Unrolled and instrumented, the emulation would take minutes to compile.
target_compile_options(emulated_kernels PRIVATE -O0 -Wno-psabi)
set_target_properties(emulated_kernels PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

scrim_unit_test(kernels USES emulated_kernels kernels)
scrim_unit_test(pack USES kernels)
