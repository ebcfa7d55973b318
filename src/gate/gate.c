#include "gate/gate.h"

#include "base/map.h"
#include "base/text.h"
#include "gate/dump.h"
#include "gate/local.h"
#include "rules/rule.h"

/* Values are told apart by no more than their first bytes. */
enum { COMPARED_BYTES = 1024 };

#define REASONS(what)                                                                                                  \
    {                                                                                                                  \
        "it holds " what, "it holds " what ", which is to stay local, and no local model is configured"                \
    }

typedef struct {
    const char *usual;
    const char *without_local_model;
} reasons;

static const struct {
    const char *kind;
    reasons reasons;
} kind_reasons[] = {
    {DUMP_KIND, REASONS("a dump of the environment")},
    {"private_key", REASONS("a private key")},
    {"login_name", REASONS("a login name")},
    {"ip_address", REASONS("an IP address")},
};

static const reasons government_id_reasons = REASONS("a government id");

static const reasons category_reasons[] = {
    [SCRIM_PERSON] = REASONS("a person's name"),    [SCRIM_EMAIL] = REASONS("an email address"),
    [SCRIM_PHONE] = REASONS("a phone number"),      [SCRIM_ADDRESS] = REASONS("a postal address"),
    [SCRIM_URL] = REASONS("a private URL"),         [SCRIM_DATE] = REASONS("a private date"),
    [SCRIM_ACCOUNT] = REASONS("an account number"), [SCRIM_SECRET] = REASONS("a credential"),
    [SCRIM_OTHER] = REASONS("personal data"),
};

static const scrim_finding whole_dump = {
    .kind = DUMP_KIND, .category = SCRIM_SECRET, .source = SCRIM_FROM_RULE, .score = 1};

static const reasons *reasons_for(const scrim_finding *f)
{
    for (size_t i = 0; i < COUNT(kind_reasons); i++) {
        if (strcmp(kind_reasons[i].kind, f->kind) == 0) {
            return &kind_reasons[i].reasons;
        }
    }
    return rule_is_government_id(f->kind) ? &government_id_reasons : &category_reasons[f->category];
}

/* Whether or not there is a local model. */
static gate_action wanted_action(const policy *p, const scrim_finding *f)
{
    gate_action by_score = f->score > p->ask_above ? ACTION_ASK : ACTION_PASS;
    by_score = f->score >= p->mask_from ? ACTION_MASK : by_score;
    gate_action set;
    if (by_score == ACTION_PASS || !policy_action(p, &set, f->kind, f->category)) {
        return by_score;
    }
    /* The user has already said that this very value is private. */
    return f->source == SCRIM_FROM_USER && set < ACTION_LOCAL ? ACTION_MASK : set;
}

gate_action gate_action_for(const policy *p, const scrim_finding *f)
{
    gate_action wanted = wanted_action(p, f);
    return wanted == ACTION_LOCAL && !p->has_local_model ? ACTION_REJECT : wanted;
}

static void weigh(gate_decision *d, const policy *p, const scrim_finding *f)
{
    gate_action action = gate_action_for(p, f);
    if (action > d->action) {
        const reasons *r = reasons_for(f);
        *d = (gate_decision){action, f->kind, action == wanted_action(p, f) ? r->usual : r->without_local_model};
    }
}

gate_decision gate_decide(const policy *p, const gate_facts *facts)
{
    gate_decision d = {ACTION_PASS, NULL, "it holds nothing to mask"};
    if (facts->is_dump) {
        weigh(&d, p, &whole_dump);
    }
    for (size_t i = 0; i < facts->n_findings; i++) {
        weigh(&d, p, &facts->findings[i]);
    }
    bool is_sensitive = facts->sensitivity >= p->local_sensitivity || facts->n_distinct_certain >= p->local_findings;
    if (d.action < ACTION_LOCAL && p->has_local_model && facts->is_local && is_sensitive) {
        return (gate_decision){ACTION_LOCAL, NULL, "it is sensitive, and holds local paths or a developer's log"};
    }
    return d;
}

/* Stops at the number that makes a text sensitive. */
static scrim_status count_distinct(gate_facts *facts, const policy *p, scrim_text *text, scrim_error *err)
{
    CLEANUP(map_free) map values = {0};
    for (size_t i = 0; i < facts->n_findings && values.count < p->local_findings; i++) {
        const scrim_finding *f = &facts->findings[i];
        if (f->score >= p->mask_from && gate_action_for(p, f) != ACTION_PASS) {
            str value;
            TRY(text_read(text, &value, f->start, min_size(f->end, f->start + COMPARED_BYTES), err));
            TRY(map_put(&values, value, 0, err));
        }
    }
    facts->n_distinct_certain = values.count;
    return SCRIM_OK;
}

scrim_status gate_observe(gate_facts *out, const policy *p, scrim_text *text, const buf *findings, float sensitivity,
                          scrim_error *err)
{
    CLEANUP(buf_free) buf dumped = {0};
    TRY(dump_find(&dumped, text, err));
    *out = (gate_facts){.findings = BUF_ITEMS(findings, scrim_finding),
                        .n_findings = BUF_COUNT(findings, scrim_finding),
                        .sensitivity = sensitivity,
                        .is_dump = dumped.len > 0};
    if (!p->has_local_model) {
        return SCRIM_OK;
    }
    TRY(count_distinct(out, p, text, err));
    return local_signs_find(&out->is_local, text, err);
}
