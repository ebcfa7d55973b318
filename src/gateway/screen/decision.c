/* The gate's decisions on a request's texts, and what earlier ones mean for it. */
#include "base/lock.h"
#include "base/text.h"
#include "detect/findings.h"
#include "gate/dump.h"
#include "gateway/screen/refusal.h"

#include <stdio.h>

typedef struct {
    screen *screen;
    verdict *verdict;
    refusals refusals;
    history_batch marked;
    bool is_refused;
    bool is_local;
} deciding;

static void deciding_free(deciding *d)
{
    refusals_free(&d->refusals);
    history_batch_free(&d->marked);
}

/* `how` says what becomes of it if the chat goes on. */
static scrim_status refuse(deciding *d, digest offender, size_t next_text, gate_decision why, const char *how,
                           scrim_error *err)
{
    bool goes_on = d->screen->config->unattended;
    TRY(goes_on ? SCRIM_OK : refusals_judge(&d->refusals, &goes_on, &d->marked, offender, next_text, err));
    if (!goes_on && !d->is_refused) {
        (void)snprintf(d->verdict->message, sizeof d->verdict->message,
                       "Scrim refused this request because %s (%s), and sent nothing. Take it out, or send another "
                       "message in the same chat to go on with it %s. For an agent that runs alone, set "
                       "`unattended = true` under [gateway] in Scrim's config.ini.",
                       why.reason, why.kind, how);
    }
    d->is_refused |= !goes_on;
    return SCRIM_OK;
}

/* ---- Dumps ---- */

/* Its values are masked, but are not certain: "xterm" is private nowhere else. */
static scrim_status add_dump_value(passage *p, const policy *wishes, scrim_finding f, scrim_error *err)
{
    if (gate_action_for(wishes, &f) == ACTION_PASS) {
        return SCRIM_OK;
    }
    f.source = SCRIM_FROM_MODEL;
    f.score = FINDING_LEAST_SCORE;
    return BUF_PUSH(&p->findings, f, err);
}

static scrim_status add_dump_values(passage *p, const policy *wishes, scrim_text *text, scrim_error *err)
{
    CLEANUP(buf_free) buf dumped = {0};
    scrim_finding whole = {.end = p->in->text.len, .kind = DUMP_KIND, .category = SCRIM_SECRET, .score = 1};
    TRY(p->in_dump ? BUF_PUSH(&dumped, whole, err) : dump_find(&dumped, text, err));
    for (size_t i = 0; i < BUF_COUNT(&dumped, scrim_finding); i++) {
        TRY(add_dump_value(p, wishes, BUF_ITEMS(&dumped, scrim_finding)[i], err));
    }
    findings_merge(&p->findings);
    return SCRIM_OK;
}

/* A JSON object in a tool's result comes as a text for each member. */
static void mark_dumped_objects(passages all)
{
    for (size_t first = 0, end = 0; first < all.count; first = end) {
        size_t n_variables = 0;
        size_t n_system = 0;
        for (; end < all.count && all.items[end].in->group == all.items[first].in->group; end++) {
            n_variables += all.items[end].in->key.len > 0;
            n_system += dump_is_system_name(all.items[end].in->key);
        }
        for (size_t i = first; i < end && n_variables >= DUMP_MIN_VARIABLES && n_system >= DUMP_MIN_SYSTEM_NAMES; i++) {
            all.items[i].in_dump = all.items[i].in->key.len > 0;
        }
    }
}

/* ---- Texts ---- */

/* What is left to decide of a text that goes on in spite of a refusal. */
static scrim_status decide_rest(gate_decision *out, const policy *wishes, gate_facts facts, scrim_error *err)
{
    CLEANUP(buf_free) buf rest = {0};
    for (size_t i = 0; i < facts.n_findings; i++) {
        TRY(gate_action_for(wishes, &facts.findings[i]) != ACTION_REJECT ? BUF_PUSH(&rest, facts.findings[i], err)
                                                                         : SCRIM_OK);
    }
    facts.findings = BUF_ITEMS(&rest, scrim_finding);
    facts.n_findings = BUF_COUNT(&rest, scrim_finding);
    facts.is_dump = false;
    *out = gate_decide(wishes, &facts);
    return SCRIM_OK;
}

static scrim_status decide_local(deciding *d, const passage *p, size_t index, gate_action action, scrim_error *err)
{
    history *h = d->screen->history;
    digest key = history_key(h, RECORD_KEPT_LOCAL, (digest){0}, p->hash);
    CLEANUP(record_free) record kept = {0};
    TRY(history_get(h, &kept, key, err));
    if (kept.found && !d->screen->config->policy.has_local_model) {
        gate_decision why = {.kind = "kept_local", .reason = "it holds a text that went to a local model, now gone"};
        return refuse(d, p->hash, index + 1, why, "masked", err);
    }
    d->is_local |= kept.found || action == ACTION_LOCAL;
    bool is_news = !kept.found && action == ACTION_LOCAL;
    return is_news ? history_batch_add(&d->marked, RECORD_KEPT_LOCAL, key, (digest){0}, STR(""), err) : SCRIM_OK;
}

static scrim_status decide_text(deciding *d, passage *p, size_t index, scrim_error *err)
{
    const policy *wishes = &d->screen->config->policy;
    CLEANUP(text_close_at) scrim_text *text = NULL;
    gate_facts facts;
    TRY(scrim_text_from_memory(&text, p->in->text.ptr, p->in->text.len, err));
    TRY(gate_observe(&facts, wishes, text, &p->findings, p->sensitivity, err));
    facts.is_dump |= p->in_dump;

    /* A side field is not the user's to take out, and is no part of the conversation. It is only masked. */
    if (p->in->origin != ORIGIN_SIDE) {
        gate_decision decision = gate_decide(wishes, &facts);
        if (decision.action == ACTION_REJECT) {
            TRY(refuse(d, p->hash, index + 1, decision, "masked", err));
            TRY(decide_rest(&decision, wishes, facts, err));
        }
        TRY(decide_local(d, p, index, decision.action, err));
    }
    return facts.is_dump ? add_dump_values(p, wishes, text, err) : SCRIM_OK;
}

/* ---- What a text model cannot read ---- */

static scrim_status count_unread(screen *s, digest hash, scrim_error *err)
{
    HOLD(&s->lock);
    return map_put(&s->unread_seen, digest_view(&hash), 0, err);
}

static scrim_status decide_unread(deciding *d, request *req, size_t index, scrim_error *err)
{
    size_t count;
    request_unread unread = request_unreads(req, &count)[index];
    digest hash = history_hash(d->screen->history, unread.bytes);
    gate_action action = d->screen->config->unread;
    if (action == ACTION_PASS) {
        return d->is_refused ? SCRIM_OK : count_unread(d->screen, hash, err);
    }
    if (!unread.can_leave_out) {
        (void)snprintf(d->verdict->message, sizeof d->verdict->message,
                       "Scrim refused this request because it holds what Scrim cannot read (%s), and sent nothing. "
                       "Send text, or set `unread = pass` under [gateway] in Scrim's config.ini.",
                       unread.noun);
        d->is_refused = true;
        return SCRIM_OK;
    }
    gate_decision why = {.kind = unread.noun, .reason = "it holds what Scrim cannot read"};
    TRY(action == ACTION_REJECT ? refuse(d, hash, unread.next_text, why, "left out", err) : SCRIM_OK);
    return request_leave_out(req, index, err);
}

scrim_status passages_decide(passages all, verdict *out, screen *s, request *req, scrim_error *err)
{
    CLEANUP(deciding_free) deciding d = {.screen = s, .verdict = out, .refusals = {s->history, all}};
    mark_dumped_objects(all);
    for (size_t i = 0; i < all.count; i++) {
        TRY(passage_is_undecided(&all.items[i]) ? decide_text(&d, &all.items[i], i, err) : SCRIM_OK);
    }
    size_t n_unreads;
    (void)request_unreads(req, &n_unreads);
    for (size_t i = 0; i < n_unreads && !d.is_local; i++) {
        TRY(decide_unread(&d, req, i, err));
    }
    out->action = d.is_refused ? ACTION_REJECT : d.is_local ? ACTION_LOCAL : ACTION_MASK;
    return history_commit(s->history, &d.marked, err);
}
