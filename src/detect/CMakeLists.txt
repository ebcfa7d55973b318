scrim_module(detect SOURCES ../base/error.c USES base)
