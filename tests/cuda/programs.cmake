# The GPU's test and its benchmark. `library` holds both encoders.
function(cuda_programs library)
  set(folder ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
  add_library(cuda_fixture STATIC ${folder}/fixture.c)
  target_include_directories(cuda_fixture PUBLIC ${folder})
  target_link_libraries(cuda_fixture PUBLIC ${library} ${cuda_libraries})

  add_executable(test_cuda ${folder}/test_cuda.c)
  add_executable(bench_cuda ${folder}/../../bench/cuda/bench_cuda.c)
  target_link_libraries(test_cuda PRIVATE cuda_fixture)
  target_link_libraries(bench_cuda PRIVATE cuda_fixture)

  # Each run skips the tests that are the other's.
  add_test(NAME cuda COMMAND test_cuda)
  add_test(NAME cuda_hidden COMMAND test_cuda)
  set_tests_properties(cuda_hidden PROPERTIES ENVIRONMENT CUDA_VISIBLE_DEVICES=-1)
endfunction()
