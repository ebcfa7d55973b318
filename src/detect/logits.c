/* The model's raw output, for comparing it with other programs'. */
#include "base/text.h"
#include "base/utf8.h"
#include "detect/detector.h"

#include <stdlib.h>

enum { TEXT_MAX_BYTES = 4 << 20 };

/* The ids spell the text, so they are kept in memory that is wiped. */
typedef struct {
    scrim_logits view;
    buf ids, offsets, logits;
} owned_logits;

/* Moves a count of characters from byte `*at` to byte `to`, which is near it on either side. */
static size_t characters_at(size_t *at, size_t *count, str text, size_t to)
{
    *count += utf8_count(str_slice(text, *at, max_size(*at, to)));
    *count -= utf8_count(str_slice(text, min_size(*at, to), *at));
    *at = to;
    return *count;
}

static scrim_status fill(owned_logits *out, scrim_detector *detector, scrim_text *text, scrim_error *err)
{
    str bytes;
    CLEANUP(buf_free) buf token_store = {0};
    TRY(text_read(text, &bytes, 0, text_len(text), err));
    TRY(model_tokenize(&detector->model, &token_store, bytes, err));
    const token *tokens = BUF_ITEMS(&token_store, token);
    size_t n = BUF_COUNT(&token_store, token);

    scrim_logits *l = &out->view;
    TRY(buf_resize(&out->ids, n, sizeof *l->token_ids, err));
    TRY(buf_resize(&out->offsets, n, sizeof *l->token_offsets, err));
    TRY(buf_resize(&out->logits, n, sizeof *l->logits, err));
    *l = (scrim_logits){n, (void *)out->ids.ptr, (void *)out->offsets.ptr, (void *)out->logits.ptr, 0};
    for (size_t i = 0, at = 0, count = 0; i < n; i++) {
        l->token_ids[i] = tokens[i].id;
        l->token_offsets[i][0] = characters_at(&at, &count, bytes, tokens[i].start);
        l->token_offsets[i][1] = characters_at(&at, &count, bytes, tokens[i].end);
    }
    batch whole = {tokens, (const size_t[]){0, n}, n > 0 ? 1 : 0};
    return windows_read(&detector->model, BUF_ITEMS(&out->logits, float), &l->sensitivity_logit, &whole,
                        detector->progress, err);
}

scrim_status scrim_scan_logits(scrim_detector *detector, scrim_logits **out, scrim_text *text, scrim_error *err)
{
    if (detector->model.encoder == NULL) {
        return error_set(err, SCRIM_ERR_ARGUMENT, "rules have no logits; leave out --rules-only");
    }
    if (text_len(text) > TEXT_MAX_BYTES) {
        return error_set(err, SCRIM_ERR_LIMIT, "--logits takes a text of up to %d MiB", TEXT_MAX_BYTES >> 20);
    }
    owned_logits *logits = calloc(1, sizeof *logits);
    if (logits == NULL) {
        return error_no_memory(err);
    }
    scrim_status status = fill(logits, detector, text, err);
    if (status != SCRIM_OK) {
        scrim_logits_free(&logits->view);
        return status;
    }
    *out = &logits->view;
    return SCRIM_OK;
}

void scrim_logits_free(scrim_logits *logits)
{
    owned_logits *owned = (owned_logits *)logits;
    if (owned != NULL) {
        buf_free(&owned->ids);
        buf_free(&owned->offsets);
        buf_free(&owned->logits);
        free(owned);
    }
}
