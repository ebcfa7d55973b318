#include "gate/policy.h"

#include "detect/findings.h"
#include "gate/dump.h"
#include "gate/kinds.h"
#include "rules/rule.h"

#include <math.h>

typedef struct {
    const char *name; /* static */
    gate_action action;
} set_action;

static const set_action default_actions[] = {
    {DUMP_KIND, ACTION_REJECT},
    {"private_key", ACTION_REJECT},
};

const char *action_name(gate_action action)
{
    static const char *const names[] = {"pass", "mask", "ask", "local", "reject"};
    return names[action];
}

policy policy_defaults(void)
{
    return (policy){.ask_above = FINDING_LEAST_SCORE,
                    .mask_from = FINDING_CERTAIN_SCORE,
                    .local_sensitivity = 0.5F,
                    .local_findings = 10};
}

void policy_free(policy *p)
{
    buf_free(&p->actions);
}

scrim_status policy_set_action(policy *p, const char *name, gate_action action, scrim_error *err)
{
    set_action added = {.action = action};
    scrim_category category;
    if (kind_find(&added.name, &category, str_from(name))) {
        return BUF_PUSH(&p->actions, added, err);
    }
    return error_set(err, SCRIM_ERR_ARGUMENT,
                     "unknown category or kind '%s'; use one as `scrim scan --json` prints it, such as private_date or "
                     "iban",
                     name);
}

/* The last row of that name holds. */
static bool find_action(gate_action *out, const set_action *rows, size_t n_rows, const char *name)
{
    for (size_t i = n_rows; i > 0; i--) {
        if (strcmp(rows[i - 1].name, name) == 0) {
            *out = rows[i - 1].action;
            return true;
        }
    }
    return false;
}

static bool find_default_action(gate_action *out, const char *kind)
{
    if (rule_is_government_id(kind)) {
        *out = ACTION_REJECT;
        return true;
    }
    return find_action(out, default_actions, COUNT(default_actions), kind);
}

bool policy_action(const policy *p, gate_action *out, const char *kind, scrim_category category)
{
    const set_action *set = BUF_ITEMS(&p->actions, set_action);
    size_t n_set = BUF_COUNT(&p->actions, set_action);
    return find_action(out, set, n_set, kind) || find_default_action(out, kind) ||
           find_action(out, set, n_set, scrim_category_name(category));
}

float policy_least_score(const policy *p)
{
    return fminf(p->ask_above, FINDING_LEAST_SCORE);
}

scrim_status policy_describe(buf *out, const policy *p, scrim_error *err)
{
    TRY(buf_printf(out, err, "%a %a %a %zu %d", (double)p->ask_above, (double)p->mask_from,
                   (double)p->local_sensitivity, p->local_findings, p->has_local_model));
    /* In an order of its own, so that moving a line of the file changes nothing. */
    scrim_category category;
    const char *kind;
    for (size_t i = 0; (kind = kind_at(&category, i)) != NULL; i++) {
        gate_action action;
        if (find_action(&action, BUF_ITEMS(&p->actions, set_action), BUF_COUNT(&p->actions, set_action), kind)) {
            TRY(buf_printf(out, err, " %s=%s", kind, action_name(action)));
        }
    }
    return SCRIM_OK;
}
