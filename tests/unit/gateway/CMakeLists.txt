foreach(name escapes history known marks paragraphs values)
  scrim_unit_test(${name} USES gateway)
endforeach()
