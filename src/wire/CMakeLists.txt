scrim_module(wire
  SOURCES anthropic.c anthropic_events.c chat.c chat_events.c completions.c edits.c elements.c field.c gemini.c
          gemini_events.c layers.c listing.c media.c mender.c note.c pieces.c reply.c request.c responses.c
          responses_events.c route.c sse.c stream.c walk.c
  USES json mask)
# A row of a table names only the columns that it needs.
target_compile_options(wire_objects PRIVATE -Wno-missing-field-initializers)
