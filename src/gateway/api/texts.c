/* The commands scan, mask, restore and gate, as routes. */
#include "base/text.h"
#include "detect/result.h"
#include "gate/judge.h"
#include "gate/report.h"
#include "gateway/api/endpoints.h"
#include "gateway/api/fields.h"
#include "mask/names.h"

enum { MAX_BODY_BYTES = 16 << 20 };

typedef struct {
    call *call;
    const policy *policy;
    const char *vault_name;
    int style, format;
    scrim_text *text;
    scrim_vault *vault;
    scrim_result *result;
    scrim_output output;
} job;

typedef struct {
    scrim_status (*run)(job *j, scrim_error *err);
    named_choice fields[5];
} command;

static void job_free(job *j)
{
    scrim_output_free(&j->output);
    scrim_result_free(j->result);
    scrim_vault_close(j->vault);
    scrim_text_close(j->text);
}

static scrim_status open_vault(job *j, scrim_error *err)
{
    scrim_error cause;
    scrim_status status = scrim_vault_open(&j->vault, j->vault_name, &cause);
    const char *field = status == SCRIM_ERR_ARGUMENT ? "`vault` is wrong: " : "";
    return status == SCRIM_OK ? SCRIM_OK : error_set(err, status, "%s%s", field, cause.message);
}

static scrim_status scan_with(void *context, scrim_detector *detector, scrim_error *err)
{
    job *j = context;
    return scrim_scan(detector, &j->result, j->text, err);
}

static scrim_status scan_to_mask(job *j, scrim_error *err)
{
    TRY(j->style != SCRIM_STYLE_REDACT ? open_vault(j, err) : SCRIM_OK);
    return call_borrow_detector(j->call, scan_with, j, err);
}

static scrim_status mask_into_output(job *j, scrim_error *err)
{
    TRY(judge_choose(&j->result->findings, j->policy, j->text, err));
    return scrim_mask(j->vault, (scrim_writer){scrim_output_write, &j->output}, j->text, j->result,
                      (scrim_style)j->style, (scrim_format)j->format, err);
}

static json_t *output_string(const job *j)
{
    return json_stringn(j->output.bytes != NULL ? j->output.bytes : "", j->output.len);
}

static scrim_status run_scan(job *j, scrim_error *err)
{
    TRY(call_borrow_detector(j->call, scan_with, j, err));
    gate_decision d;
    TRY(judge_decide(&d, j->policy, j->text, j->result, err));
    return report_result(&j->call->answer, (report_drain){0}, STR(""), j->result, d.action, err);
}

static scrim_status run_mask(job *j, scrim_error *err)
{
    TRY(scan_to_mask(j, err));
    TRY(mask_into_output(j, err));
    return call_answer(j->call, json_pack("{so}", "text", output_string(j)), err);
}

static scrim_status run_gate(job *j, scrim_error *err)
{
    TRY(scan_to_mask(j, err));
    gate_decision d;
    TRY(judge_decide(&d, j->policy, j->text, j->result, err));
    TRY(judge_lets_leave(d) ? mask_into_output(j, err) : SCRIM_OK);
    json_t *text = judge_lets_leave(d) ? output_string(j) : json_null();
    json_t *decided =
        json_pack("{ss ss ss? so}", "action", action_name(d.action), "reason", d.reason, "kind", d.kind, "text", text);
    return call_answer(j->call, decided, err);
}

/* A list that lacks an item becomes NULL, which fails the answer. */
static void note_unknown(void *context, const char *spelled)
{
    json_t **list = context;
    if (json_array_append_new(*list, json_string(spelled)) != 0) {
        json_decref(*list);
        *list = NULL;
    }
}

static scrim_status run_restore(job *j, scrim_error *err)
{
    TRY(open_vault(j, err));
    json_auto_t *unknown = json_array();
    TRY(scrim_restore(j->vault, (scrim_writer){scrim_output_write, &j->output}, (scrim_unknown){note_unknown, &unknown},
                      j->text, err));
    return call_answer(j->call, json_pack("{so sO}", "text", output_string(j), "unknown", unknown), err);
}

static scrim_status handle(call *c, scrim_error *err)
{
    const command *wanted = c->endpoint->data;
    CLEANUP(job_free) job j = {.call = c, .policy = &c->shared->options.config->policy};
    str text;
    TRY(fields_parse(c, wanted->fields, err));
    TRY(field_as_text(&text, json_object_get(c->parsed, "text"), "text", err));
    TRY(field_read_choice(c, &j.style, "style", style_names, err));
    TRY(field_read_choice(c, &j.format, "format", format_names, err));
    TRY(field_read_name(c, &j.vault_name, "vault", err));
    TRY(scrim_text_from_memory(&j.text, text.ptr, text.len, err));
    return wanted->run(&j, err);
}

static const command scan = {run_scan, {{.name = "text"}}};
static const command mask = {run_mask, {{.name = "text"}, {.name = "style"}, {.name = "format"}, {.name = "vault"}}};
static const command gate = {run_gate, {{.name = "text"}, {.name = "style"}, {.name = "format"}, {.name = "vault"}}};
static const command restore = {run_restore, {{.name = "text"}, {.name = "vault"}}};

/* A placeholder that is given out can be restored by whoever has it, so the gate needs the token as well. */
const endpoint text_endpoints[] = {
    {"POST", "/v1/scan", ACCESS_LOOPBACK, MAX_BODY_BYTES, handle, &scan},
    {"POST", "/v1/mask", ACCESS_TOKEN, MAX_BODY_BYTES, handle, &mask},
    {"POST", "/v1/restore", ACCESS_TOKEN, MAX_BODY_BYTES, handle, &restore},
    {"POST", "/v1/gate", ACCESS_TOKEN, MAX_BODY_BYTES, handle, &gate},
    {0},
};
