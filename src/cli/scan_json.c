/* Results and logits as JSON. They are printed, not built as a tree, so that memory does not grow with them. */
#include "cli/scan.h"

#include <inttypes.h>
#include <jansson.h>
#include <math.h>
#include <stdlib.h>

static scrim_status append_finding(buf *out, const scrim_finding *f, scrim_error *err)
{
    return buf_printf(out, err,
                      "{\"category\":\"%s\",\"kind\":\"%s\",\"start\":%zu,\"end\":%zu,\"char_start\":%zu,"
                      "\"char_end\":%zu,\"score\":%.4f,\"source\":\"%s\"}",
                      scrim_category_name(f->category), f->kind, f->start, f->end, f->char_start, f->char_end,
                      (double)f->score, scrim_source_name(f->source));
}

static scrim_status begin_item(cli *c, size_t index, scrim_error *err)
{
    TRY(cli_flush_if_full(c, err));
    return buf_append(&c->out, index > 0 ? STR(",") : STR(""), err);
}

scrim_status scan_write_result(cli *c, str label, scrim_text *text, const scrim_result *result, scrim_error *err)
{
    gate_decision decision;
    TRY(cli_decide(c, &decision, text, result, err));
    TRY(buf_append(&c->out, STR("{"), err));
    TRY(buf_append(&c->out, label, err));
    TRY(buf_append(&c->out, STR("\"findings\":["), err));
    for (size_t i = 0; i < scrim_result_count(result); i++) {
        TRY(begin_item(c, i, err));
        TRY(append_finding(&c->out, scrim_result_finding(result, i), err));
    }
    return buf_printf(&c->out, err, "],\"sensitivity\":%.4f,\"action\":\"%s\"}\n",
                      (double)scrim_result_sensitivity(result), action_name(decision.action));
}

static scrim_status append_file_label(buf *label, const char *path, scrim_error *err)
{
    /* JSON cannot hold a name that is not UTF-8, so that one is given as messages give it. */
    CLEANUP(buf_free) buf safe = {0};
    TRY(terminal_append_safe(&safe, str_from(path), err));
    json_t *exact = json_string(path);
    json_auto_t *name = exact != NULL ? exact : json_stringn(buf_view(&safe).ptr, safe.len);
    char *quoted = json_dumps(name, JSON_ENCODE_ANY | JSON_ENSURE_ASCII);
    scrim_status status = quoted != NULL ? buf_printf(label, err, "\"file\":%s,", quoted) : error_no_memory(err);
    free(quoted);
    return status;
}

scrim_status scan_write_file_result(cli *c, const char *path, scrim_error *err)
{
    CLEANUP(buf_free) buf label = {0};
    TRY(path != NULL ? append_file_label(&label, path, err) : SCRIM_OK);
    return scan_write_result(c, buf_view(&label), c->text, c->result, err);
}

/* Nine digits give back the same float. */
static scrim_status append_logit(buf *out, const char *before, float logit, scrim_error *err)
{
    if (!isfinite(logit)) {
        return error_set(err, SCRIM_ERR_MODEL, "the model gave a logit that is not a number; its files are damaged");
    }
    return buf_printf(out, err, "%s%.9g", before, (double)logit);
}

static scrim_status append_token_id(buf *out, const scrim_logits *logits, size_t token, scrim_error *err)
{
    return buf_printf(out, err, "%" PRIu32, logits->token_ids[token]);
}

static scrim_status append_token_offsets(buf *out, const scrim_logits *logits, size_t token, scrim_error *err)
{
    return buf_printf(out, err, "[%zu,%zu]", logits->token_offsets[token][0], logits->token_offsets[token][1]);
}

static scrim_status append_token_logits(buf *out, const scrim_logits *logits, size_t token, scrim_error *err)
{
    for (size_t label = 0; label < SCRIM_LABELS; label++) {
        TRY(append_logit(out, label == 0 ? "[" : ",", logits->logits[token][label], err));
    }
    return buf_append(out, STR("]"), err);
}

scrim_status scan_write_logits(cli *c, const scrim_logits *logits, scrim_error *err)
{
    static const struct {
        const char *name;
        scrim_status (*append)(buf *out, const scrim_logits *logits, size_t token, scrim_error *err);
    } arrays[] = {
        {"token_ids", append_token_id},
        {"token_offsets", append_token_offsets},
        {"logits", append_token_logits},
    };
    TRY(buf_append(&c->out, STR("{"), err));
    for (size_t i = 0; i < COUNT(arrays); i++) {
        TRY(buf_printf(&c->out, err, "\"%s\":[", arrays[i].name));
        for (size_t token = 0; token < logits->n_tokens; token++) {
            TRY(begin_item(c, token, err));
            TRY(arrays[i].append(&c->out, logits, token, err));
        }
        TRY(buf_append(&c->out, STR("],"), err));
    }
    TRY(append_logit(&c->out, "\"sensitivity_logit\":", logits->sensitivity_logit, err));
    return buf_append(&c->out, STR("}\n"), err);
}
