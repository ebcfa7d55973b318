scrim_module(rules SOURCES ../base/error.c USES base)
