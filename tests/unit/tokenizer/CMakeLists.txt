scrim_unit_test(bpe USES tokenizer)
scrim_unit_test(unigram USES tokenizer)

add_executable(bpe_driver bpe_driver.c)
target_link_libraries(bpe_driver PRIVATE tokenizer)
