# The GPU's test and benchmark as a project of their own, for a host that has only the CUDA toolkit.
cmake_minimum_required(VERSION 3.18)
project(scrim_cuda LANGUAGES C)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
add_compile_definitions(_GNU_SOURCE)
include_directories(../../include ../../src)
find_package(Threads REQUIRED)
enable_testing()

include(../../cmake/engine.cmake)
include(../../src/model/cuda/encoder.cmake)
add_library(encoders STATIC ${engine_base_sources} ${engine_kernel_sources} ${engine_model_sources} ${cuda_objects})
target_link_libraries(encoders PUBLIC ${cuda_libraries} Threads::Threads)

include(programs.cmake)
cuda_programs(encoders)
