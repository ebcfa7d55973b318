# Builds the GPU's encoder for the including project. It sets `cuda_objects` and the `cuda_libraries` that they need.

# Ampere and Ada, Hopper, the two Blackwells and DGX Spark. The driver compiles the code of 100 for later GPUs.
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
  set(CMAKE_CUDA_ARCHITECTURES 80-real 90-real 100 120-real 121-real CACHE STRING "The GPUs to build for")
endif()
enable_language(CUDA)
find_package(CUDAToolkit 12.9 REQUIRED)

set(cuda_sources cuda.c device.c forward.c portable.c self_check.c weights.c attention.cu rows.cu short_products.cu)
set(cuda_hopper_sources hopper_attention.cu hopper_products.cu)
set(cuda_flags -Xcompiler=-Wall,-Wextra)
if(SCRIM_WERROR)
  list(APPEND cuda_flags -Werror=all-warnings)
endif()

foreach(part cuda_hopper cuda)
  list(TRANSFORM ${part}_sources PREPEND ${CMAKE_CURRENT_LIST_DIR}/)
  add_library(${part}_objects OBJECT ${${part}_sources})
  set_target_properties(${part}_objects PROPERTIES CUDA_STANDARD 17 CUDA_VISIBILITY_PRESET hidden)
  target_compile_options(${part}_objects PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:${cuda_flags}>")
  target_include_directories(${part}_objects SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
endforeach()

# Their instructions exist on Hopper alone, whatever the other kernels are built for.
set_target_properties(cuda_hopper_objects PROPERTIES CUDA_ARCHITECTURES OFF)
target_compile_options(cuda_hopper_objects PRIVATE -gencode=arch=compute_90a,code=sm_90a)

set(cuda_objects $<TARGET_OBJECTS:cuda_objects> $<TARGET_OBJECTS:cuda_hopper_objects>)
# The static runtime loads the driver only when a GPU is asked for.
set(cuda_libraries CUDA::cudart_static CUDA::cublasLt stdc++ m)
