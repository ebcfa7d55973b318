scrim_module(tokenizer
  SOURCES unigram.c words.c
  USES base)
