foreach(name digest self_check)
  scrim_unit_test(${name} USES pull)
endforeach()
