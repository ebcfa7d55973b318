#include "rules/rule.h"

/* Where matches overlap, the earlier table names the kind. */
static const rule_table *const tables[] = {
    &private_key_rules, &api_key_rules,     &login_rules,      &assigned_rules, &email_rules,
    &account_rules,     &national_id_rules, &ip_address_rules, &phone_rules,    &login_name_rules,
};

const rule *rule_at(size_t index)
{
    for (size_t i = 0; i < COUNT(tables); i++) {
        if (index < tables[i]->count) {
            return &tables[i]->rows[index];
        }
        index -= tables[i]->count;
    }
    return NULL;
}
