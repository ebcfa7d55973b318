add_executable(bpe_driver bpe_driver.c)
target_link_libraries(bpe_driver PRIVATE tokenizer)
