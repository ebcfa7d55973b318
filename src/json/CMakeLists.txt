scrim_module(json SOURCES escape.c node.c tree.c USES base)
