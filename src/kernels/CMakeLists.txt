file(TOUCH ${CMAKE_BINARY_DIR}/empty.c)
scrim_module(kernels SOURCES ${CMAKE_BINARY_DIR}/empty.c USES base)
