#include "gate/kinds.h"

#include "gate/dump.h"
#include "rules/rule.h"
#include "rules/words.h"

enum { N_CATEGORIES = SCRIM_OTHER + 1 };

const char *kind_at(scrim_category *category, size_t index)
{
    if (index < N_CATEGORIES) {
        *category = (scrim_category)index;
        return scrim_category_name(*category);
    }
    if (index == N_CATEGORIES) {
        *category = SCRIM_SECRET;
        return DUMP_KIND;
    }
    const rule *row = rule_at(index - N_CATEGORIES - 1);
    *category = row != NULL ? row->category : SCRIM_OTHER;
    return row != NULL ? row->kind : NULL;
}

bool kind_find(const char **kind, scrim_category *category, str name)
{
    for (size_t i = 0; (*kind = kind_at(category, i)) != NULL; i++) {
        if (list_has(*kind, name)) {
            return true;
        }
    }
    return false;
}
