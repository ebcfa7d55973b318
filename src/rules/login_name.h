/* Login names that are a person's own. */
#ifndef SCRIM_RULES_LOGIN_NAME_H
#define SCRIM_RULES_LOGIN_NAME_H

#include "base/error.h"
#include "rules/rule.h"

enum { LOGIN_NAME_MAX_BYTES = 64 };

/* A rule with the strings that it points to, so it must not move. */
typedef struct {
    rule row;
    char trigger[LOGIN_NAME_MAX_BYTES + 1];
    char pattern[LOGIN_NAME_MAX_BYTES + 256];
} login_name_rule;

/* Makes the rule that finds `name` wherever it stands as a whole word. False for a name that is generic, has under
 * three characters, or cannot be a login. */
bool login_name_make_rule(login_name_rule *out, str name);

#endif
