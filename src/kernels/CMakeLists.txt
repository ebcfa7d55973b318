include(${PROJECT_SOURCE_DIR}/cmake/engine.cmake)
scrim_module(kernels SOURCES ${engine_kernel_sources} USES base)
