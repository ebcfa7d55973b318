/* The policy in force. */
#include "gateway/console/endpoints.h"

/* Gives each category and kind its category, and its action unless scores decide. */
static scrim_status list_kinds(json_t *kinds, const policy *p, scrim_error *err)
{
    scrim_category category;
    const char *kind;
    for (size_t i = 0; (kind = kind_at(&category, i)) != NULL; i++) {
        gate_action action;
        const char *name = policy_action(p, &action, kind, category) ? action_name(action) : NULL;
        json_t *row = json_pack("{ss ss?}", "category", scrim_category_name(category), "action", name);
        if (json_object_set_new(kinds, kind, row) != 0) {
            return error_no_memory(err);
        }
    }
    return SCRIM_OK;
}

static json_t *shown_gate(const policy *p)
{
    return json_pack("{sf sf sf sI}", "ask_above", (double)p->ask_above, "mask_from", (double)p->mask_from,
                     "local_sensitivity", (double)p->local_sensitivity, "local_findings",
                     (json_int_t)p->local_findings);
}

static json_t *shown_gateway(const config *c)
{
    return json_pack("{ss sb sb ss sI ss?}", "style", c->style == SCRIM_STYLE_UUID ? "uuid" : "keyed", "note", c->note,
                     "unattended", c->unattended, "unread", action_name(c->unread), "ask_seconds",
                     (json_int_t)c->ask_seconds, "no_credential_tools", c->no_credential_tools);
}

static json_t *shown_destinations(const destinations *d, const config *c)
{
    return json_pack("{ss ss ss ss? ss?}", "openai", d->providers[PROVIDER_OPENAI].root, "anthropic",
                     d->providers[PROVIDER_ANTHROPIC].root, "google", d->providers[PROVIDER_GOOGLE].root, "local",
                     d->local.root, "local_model", c->local_model);
}

static scrim_status show_policy(call *c, scrim_error *err)
{
    const server_options *options = &c->shared->options;
    json_auto_t *kinds = json_object();
    TRY(list_kinds(kinds, &options->config->policy, err));
    return call_answer(c,
                       json_pack("{ss sb so so so sO}", "version", SCRIM_VERSION, "rules_only", options->is_rules_only,
                                 "gate", shown_gate(&options->config->policy), "gateway",
                                 shown_gateway(options->config), "destinations",
                                 shown_destinations(&c->shared->destinations, options->config), "kinds", kinds),
                       err);
}

const endpoint policy_endpoints[] = {
    {"GET", CONSOLE_API "policy", ACCESS_TOKEN, 0, show_policy, NULL},
    {0},
};
