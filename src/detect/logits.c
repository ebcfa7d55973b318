#include "detect/logits.h"

#include "base/text.h"
#include "base/utf8.h"
#include "detect/detector.h"

#include <stdlib.h>

typedef struct {
    scrim_logits view;
    logit_table table;
} owned_logits;

/* Moves a count of characters from byte `*at` to byte `to`, which is near it on either side. */
static size_t characters_at(size_t *at, size_t *count, str text, size_t to)
{
    *count += utf8_count(str_slice(text, *at, max_size(*at, to)));
    *count -= utf8_count(str_slice(text, min_size(*at, to), *at));
    *at = to;
    return *count;
}

/* The view of one text, whose tokens are [start, end) of all. */
static scrim_logits describe(logit_table *t, str text, const token *all, size_t start, size_t end)
{
    scrim_logits l = {.n_tokens = end - start,
                      .token_ids = BUF_ITEMS(&t->ids, uint32_t) + start,
                      .token_offsets = (void *)(BUF_ITEMS(&t->offsets, size_t) + start * 2),
                      .logits = (void *)(BUF_ITEMS(&t->logits, float) + start * SCRIM_LABELS)};
    for (size_t i = 0, at = 0, count = 0; i < l.n_tokens; i++) {
        l.token_ids[i] = all[start + i].id;
        l.token_offsets[i][0] = characters_at(&at, &count, text, all[start + i].start);
        l.token_offsets[i][1] = characters_at(&at, &count, text, all[start + i].end);
    }
    return l;
}

static scrim_status tokenize_all(buf *tokens, buf *starts, const model *m, const str *texts, size_t n_texts,
                                 scrim_error *err)
{
    size_t n_tokens = 0;
    for (size_t i = 0; i < n_texts; i++) {
        TRY(BUF_PUSH(starts, n_tokens, err));
        TRY(model_tokenize(m, tokens, texts[i], err));
        n_tokens = BUF_COUNT(tokens, token);
    }
    return BUF_PUSH(starts, n_tokens, err);
}

scrim_status logits_read(logit_table *out, scrim_detector *detector, const str *texts, size_t n_texts, scrim_error *err)
{
    CLEANUP(buf_free) buf tokens = {0};
    CLEANUP(buf_free) buf starts = {0};
    CLEANUP(buf_free) buf sensitivity = {0};
    TRY(tokenize_all(&tokens, &starts, &detector->model, texts, n_texts, err));
    batch all = {BUF_ITEMS(&tokens, token), BUF_ITEMS(&starts, size_t), n_texts};
    TRY(buf_resize(&out->ids, batch_tokens(&all), sizeof(uint32_t), err));
    TRY(buf_resize(&out->offsets, batch_tokens(&all), 2 * sizeof(size_t), err));
    TRY(buf_resize(&out->logits, batch_tokens(&all), SCRIM_LABELS * sizeof(float), err));
    TRY(buf_resize(&sensitivity, n_texts, sizeof(float), err));
    TRY(windows_read(&detector->model, BUF_ITEMS(&out->logits, float), BUF_ITEMS(&sensitivity, float), &all,
                     detector->progress, err));
    for (size_t i = 0; i < n_texts; i++) {
        scrim_logits view = describe(out, texts[i], all.tokens, all.starts[i], all.starts[i + 1]);
        view.sensitivity_logit = view.n_tokens > 0 ? BUF_ITEMS(&sensitivity, float)[i] : 0;
        TRY(BUF_PUSH(&out->texts, view, err));
    }
    return SCRIM_OK;
}

void logit_table_free(logit_table *t)
{
    buf_free(&t->texts);
    buf_free(&t->ids);
    buf_free(&t->offsets);
    buf_free(&t->logits);
}

static scrim_status fill(owned_logits *out, scrim_detector *detector, scrim_text *text, scrim_error *err)
{
    str bytes;
    TRY(text_read(text, &bytes, 0, text_len(text), err));
    TRY(logits_read(&out->table, detector, &bytes, 1, err));
    out->view = BUF_ITEMS(&out->table.texts, scrim_logits)[0];
    return SCRIM_OK;
}

scrim_status scrim_scan_logits(scrim_detector *detector, scrim_logits **out, scrim_text *text, scrim_error *err)
{
    if (detector->model.encoder == NULL) {
        return error_set(err, SCRIM_ERR_ARGUMENT, "rules have no logits; leave out --rules-only");
    }
    if (text_len(text) > LOGITS_MAX_TEXT_BYTES) {
        return error_set(err, SCRIM_ERR_LIMIT, "--logits takes a text of up to %d MiB", LOGITS_MAX_TEXT_BYTES >> 20);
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
        logit_table_free(&owned->table);
        free(owned);
    }
}
