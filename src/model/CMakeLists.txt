scrim_module(model SOURCES ../base/error.c USES base)
