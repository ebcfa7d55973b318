add_library(mask_fixture STATIC fixture.c)
target_include_directories(mask_fixture PRIVATE ${PROJECT_SOURCE_DIR}/tests/unit)
target_link_libraries(mask_fixture PUBLIC mask PkgConfig::cmocka)

foreach(name formats holdback mask restore round_trip vault vault_processes)
  scrim_unit_test(${name} USES mask_fixture PkgConfig::jansson)
endforeach()
