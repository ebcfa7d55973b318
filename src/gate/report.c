#include "gate/report.h"

#include <inttypes.h>
#include <math.h>

static scrim_status append_finding(buf *out, const scrim_finding *f, scrim_error *err)
{
    return buf_printf(out, err,
                      "{\"category\":\"%s\",\"kind\":\"%s\",\"start\":%zu,\"end\":%zu,\"char_start\":%zu,"
                      "\"char_end\":%zu,\"score\":%.4f,\"source\":\"%s\"}",
                      scrim_category_name(f->category), f->kind, f->start, f->end, f->char_start, f->char_end,
                      (double)f->score, scrim_source_name(f->source));
}

scrim_status report_result(buf *out, report_drain drain, str label, const scrim_result *result, gate_action action,
                           scrim_error *err)
{
    TRY(buf_append(out, STR("{"), err));
    TRY(buf_append(out, label, err));
    TRY(buf_append(out, STR("\"findings\":["), err));
    for (size_t i = 0; i < scrim_result_count(result); i++) {
        TRY(drain.run != NULL ? drain.run(drain.context, err) : SCRIM_OK);
        TRY(buf_append(out, i > 0 ? STR(",") : STR(""), err));
        TRY(append_finding(out, scrim_result_finding(result, i), err));
    }
    return buf_printf(out, err, "],\"sensitivity\":%.4f,\"action\":\"%s\"}\n", (double)scrim_result_sensitivity(result),
                      action_name(action));
}

/* Nine digits give back the same float. */
scrim_status report_logit(buf *out, const char *before, float logit, scrim_error *err)
{
    if (!isfinite(logit)) {
        return error_set(err, SCRIM_ERR_MODEL, "the model gave a logit that is not a number; its files are damaged");
    }
    return buf_printf(out, err, "%s%.9g", before, (double)logit);
}

scrim_status report_token_id(buf *out, const scrim_logits *logits, size_t index, scrim_error *err)
{
    return buf_printf(out, err, "%" PRIu32, logits->token_ids[index]);
}

scrim_status report_token_offsets(buf *out, const scrim_logits *logits, size_t index, scrim_error *err)
{
    return buf_printf(out, err, "[%zu,%zu]", logits->token_offsets[index][0], logits->token_offsets[index][1]);
}

scrim_status report_token_logits(buf *out, const scrim_logits *logits, size_t index, scrim_error *err)
{
    for (size_t label = 0; label < SCRIM_LABELS; label++) {
        TRY(report_logit(out, label == 0 ? "[" : ",", logits->logits[index][label], err));
    }
    return buf_append(out, STR("]"), err);
}
