scrim_module(tokenizer SOURCES ../base/error.c USES base)
