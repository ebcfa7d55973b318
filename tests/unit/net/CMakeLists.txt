scrim_unit_test(url USES net)
