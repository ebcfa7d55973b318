foreach(name findings harmless repeats scan spans viterbi windows)
  scrim_unit_test(${name} USES detect)
endforeach()
