set(screen_sources decision.c detection.c escapes.c history.c known.c marks.c masking.c paragraphs.c planning.c recall.c
  refusal.c restoring.c screen.c values.c)
list(TRANSFORM screen_sources PREPEND screen/)

scrim_module(gateway
  SOURCES ${screen_sources}
  USES gate mask detect base)
