file(TOUCH ${CMAKE_BINARY_DIR}/empty.c)
scrim_module(model SOURCES ${CMAKE_BINARY_DIR}/empty.c USES base)
