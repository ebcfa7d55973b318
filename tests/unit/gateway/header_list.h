/* A list of headers from lines such as "Host: localhost\nAccept: text/plain". */
#ifndef SCRIM_TESTS_GATEWAY_HEADER_LIST_H
#define SCRIM_TESTS_GATEWAY_HEADER_LIST_H

#include "gateway/http/headers.h"
#include "unit.h"

static inline buf header_list(const char *lines)
{
    buf list = {0};
    while (*lines != '\0') {
        str line = {lines, strcspn(lines, "\n")};
        size_t colon = strcspn(lines, ":");
        assert_ok(headers_add(&list, str_slice(line, 0, colon), str_slice(line, colon + 1, line.len), &err));
        lines += line.len + (lines[line.len] == '\n');
    }
    return list;
}

#endif
