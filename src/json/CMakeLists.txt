scrim_module(json SOURCES escape.c node.c numbers.c tree.c USES base)
