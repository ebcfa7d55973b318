# Adds `--device cuda` to the library and the program. docs/gpu.md says what it needs.
option(SCRIM_CUDA "Run PII-Tracer on an NVIDIA GPU too" OFF)
if(NOT SCRIM_CUDA)
  return()
endif()

include(${PROJECT_SOURCE_DIR}/src/model/cuda/encoder.cmake)
target_compile_definitions(model_objects PRIVATE SCRIM_CUDA)
foreach(target model scrim_static scrim_shared)
  target_sources(${target} PRIVATE ${cuda_objects})
  target_link_libraries(${target} PRIVATE ${cuda_libraries})
  set_target_properties(${target} PROPERTIES LINKER_LANGUAGE C CUDA_ARCHITECTURES OFF)
endforeach()

if(SCRIM_TESTS)
  include(${PROJECT_SOURCE_DIR}/tests/cuda/programs.cmake)
  cuda_programs(model)
endif()
