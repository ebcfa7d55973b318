scrim_module(kernels SOURCES ../base/error.c USES base)
