scrim_unit_test(escape USES json)
scrim_unit_test(numbers USES json)
scrim_unit_test(tree USES json PkgConfig::jansson)
