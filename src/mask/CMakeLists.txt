scrim_module(mask SOURCES ../base/error.c USES base)
