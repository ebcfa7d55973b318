/* An INI file as people write it, read with inih: any line ends, a byte order mark, indentation, quotes round a value
 * and comments after it. */
#ifndef SCRIM_GATE_INI_FILE_H
#define SCRIM_GATE_INI_FILE_H

#include "base/error.h"

typedef struct {
    const char *section; /* empty above the first */
    const char *key;     /* NULL, like the value, for the line that opens the section */
    const char *value;
    size_t line;
} ini_entry;

typedef scrim_status ini_visitor(void *context, const ini_entry *entry, scrim_error *err);

/* Visits each section and key in order, up to the first fault, whose message gains the file and the line. */
MUST_USE scrim_status ini_file_read(const char *path, ini_visitor *visit, void *context, scrim_error *err);

#endif
