foreach(name config dump gate)
  scrim_unit_test(${name} USES gate)
endforeach()
