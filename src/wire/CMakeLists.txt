scrim_module(wire
  SOURCES anthropic.c chat.c completions.c edits.c field.c gemini.c layers.c listing.c media.c note.c request.c
          responses.c route.c walk.c
  USES json mask)
# A row of a table names only the columns that it needs.
target_compile_options(wire_objects PRIVATE -Wno-missing-field-initializers)
