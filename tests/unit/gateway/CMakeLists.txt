foreach(name escapes history known marks paragraphs recent trail values)
  scrim_unit_test(${name} USES gateway)
endforeach()

foreach(name caller coding destination headers query)
  scrim_unit_test(${name} USES gateway)
endforeach()
