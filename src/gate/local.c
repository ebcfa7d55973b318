#include "gate/local.h"

#include "base/text.h"
#include "detect/piece.h"

#include <pcre2.h>

/* No match is longer. */
enum { SIGN_MAX_BYTES = 512 };

#define PATH_START "(?:(?<![\\w./~%-])|(?<=\\\\[nt]))"
#define UNIX_PATH "(?:~|/(?:home|Users|root|etc|var|tmp|opt|usr|srv|mnt|Volumes|workspaces?))/[\\w.]"
#define WINDOWS_PATH "[A-Za-z]:\\\\{1,4}\\w{2,40}(?: \\w{1,40})?\\\\"
#define STACK_TRACE                                                                                                    \
    "Traceback \\(most recent|goroutine \\d{1,9} \\[|\\bat \\S{1,200}+(?<=\\d\\))|\\bat \\S{1,99} "                    \
    "\\(\\S{1,200}:\\d{1,7}\\)"
#define LOG_LINE "\\d\\d:\\d\\d:\\d\\d.{0,60}?\\b(?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR|FATAL|CRITICAL)\\b"

static const char signs[] = PATH_START "(?:" UNIX_PATH "|" WINDOWS_PATH "|file:///)|" STACK_TRACE "|" LOG_LINE;

static scrim_status search(bool *found, const pcre2_code *code, pcre2_match_data *data, scrim_text *text,
                           scrim_error *err)
{
    for (size_t start = 0; start < text_len(text) && !*found; start += PIECE_BYTES) {
        piece p;
        TRY(piece_read(&p, text, piece_core(text, start), SIGN_MAX_BYTES, err));
        int result = pcre2_match(code, (PCRE2_SPTR)p.bytes.ptr, p.bytes.len, start - p.offset, 0, data, NULL);
        if (result < 0 && result != PCRE2_ERROR_NOMATCH) {
            return error_set(err, SCRIM_ERR_SCAN, "the search for local paths and logs failed");
        }
        *found = result >= 0;
    }
    return SCRIM_OK;
}

scrim_status local_signs_find(bool *found, scrim_text *text, scrim_error *err)
{
    int fault;
    PCRE2_SIZE offset;
    pcre2_code *code = pcre2_compile((PCRE2_SPTR)signs, PCRE2_ZERO_TERMINATED, 0, &fault, &offset, NULL);
    pcre2_match_data *data = pcre2_match_data_create(1, NULL);
    (void)pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);
    *found = false;
    scrim_status status = code != NULL && data != NULL ? search(found, code, data, text, err) : error_no_memory(err);
    pcre2_match_data_free(data);
    pcre2_code_free(code);
    return status;
}
