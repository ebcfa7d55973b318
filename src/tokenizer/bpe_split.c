#include "tokenizer/bpe_split.h"

/* Unicode's White_Space, for use in a class. PCRE2's \s differs in U+180E. */
#define SPACE "\\t-\\r\\x{85}\\p{Z}"
#define SPACE_RUN "[" SPACE "]+(?![^" SPACE "])|[" SPACE "]+"
#define SIGNS "[^" SPACE "\\p{L}\\p{N}]+"
#define CONTRACTION "'s|'t|'re|'ve|'m|'ll|'d"

/* Each matches at every character, and leaves a run that it has scanned to at most two more matches: time is linear. */
static const char *const patterns[SPLIT_KINDS] = {
    [SPLIT_DIGITS] = "\\p{N}|\\P{N}+",
    [SPLIT_GPT2] = CONTRACTION "| ?\\p{L}+| ?\\p{N}+| ?" SIGNS "|" SPACE_RUN,
    [SPLIT_QWEN] = "(?i:" CONTRACTION ")|[^\\r\\n\\p{L}\\p{N}]?\\p{L}+|\\p{N}| ?" SIGNS "[\\r\\n]*|[" SPACE
                   "]*[\\r\\n]+|" SPACE_RUN,
};

scrim_status splitter_open(splitter *out, split_kind kind, scrim_error *err)
{
    if (kind == SPLIT_NONE) {
        return SCRIM_OK;
    }
    int code;
    PCRE2_SIZE offset;
    out->pattern = pcre2_compile((PCRE2_SPTR)patterns[kind], PCRE2_ZERO_TERMINATED, PCRE2_UTF | PCRE2_ANCHORED, &code,
                                 &offset, NULL);
    if (out->pattern == NULL) {
        return error_set(err, SCRIM_ERR_MODEL, "PCRE2 cannot compile the tokenizer's pattern (error %d)", code);
    }
    (void)pcre2_jit_compile(out->pattern, PCRE2_JIT_COMPLETE); /* Without it, matching is only slower. */
    out->match = pcre2_match_data_create(1, NULL);
    out->limits = pcre2_match_context_create(NULL);
    if (out->match == NULL || out->limits == NULL) {
        return error_no_memory(err);
    }
    /* Each step back through a long run of spaces counts against the limit. */
    (void)pcre2_set_match_limit(out->limits, UINT32_MAX);
    return SCRIM_OK;
}

void splitter_close(splitter *s)
{
    pcre2_code_free(s->pattern);
    pcre2_match_data_free(s->match);
    pcre2_match_context_free(s->limits);
}

scrim_status splitter_next(splitter *s, size_t *end, str text, size_t start, scrim_error *err)
{
    if (s->pattern == NULL) {
        *end = text.len;
        return SCRIM_OK;
    }
    /* Checking the UTF-8 again at each match would make a loop of them quadratic. */
    int code = pcre2_match(s->pattern, (PCRE2_SPTR)text.ptr, text.len, start, PCRE2_NO_UTF_CHECK, s->match, s->limits);
    if (code < 0) {
        return error_set(err, SCRIM_ERR_SCAN, "the text cannot be split into words (PCRE2 error %d)", code);
    }
    *end = pcre2_get_ovector_pointer(s->match)[1];
    return SCRIM_OK;
}
