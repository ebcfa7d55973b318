add_library(rule_fixtures STATIC marked.c examples_assigned.c examples_id.c examples_key.c examples_personal.c)
target_include_directories(rule_fixtures PRIVATE ${PROJECT_SOURCE_DIR}/tests/unit)
target_link_libraries(rule_fixtures PUBLIC rules PkgConfig::cmocka)

scrim_unit_test(fold USES rules)
scrim_unit_test(matcher USES rules)
scrim_unit_test(rule_examples USES rule_fixtures)
scrim_unit_test(rules USES rule_fixtures)
