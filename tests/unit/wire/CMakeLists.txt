add_library(wire_fixture STATIC fixture.c)
target_include_directories(wire_fixture PRIVATE ${PROJECT_SOURCE_DIR}/tests/unit)
target_link_libraries(wire_fixture PUBLIC wire PkgConfig::cmocka)

foreach(name fields reply request route streams)
  scrim_unit_test(${name} USES wire_fixture PkgConfig::jansson)
endforeach()
