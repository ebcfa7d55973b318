#include "detect/result.h"

#include <stdlib.h>

const char *scrim_source_name(scrim_source source)
{
    static const char *const names[] = {
        [SCRIM_FROM_MODEL] = "model",
        [SCRIM_FROM_RULE] = "rule",
        [SCRIM_FROM_REPEAT] = "repeat",
        [SCRIM_FROM_USER] = "user",
    };
    return (size_t)source < COUNT(names) ? names[source] : NULL;
}

size_t scrim_result_count(const scrim_result *result)
{
    return BUF_COUNT(&result->findings, scrim_finding);
}

const scrim_finding *scrim_result_finding(const scrim_result *result, size_t index)
{
    return index < scrim_result_count(result) ? &BUF_ITEMS(&result->findings, scrim_finding)[index] : NULL;
}

float scrim_result_sensitivity(const scrim_result *result)
{
    return result->sensitivity;
}

void scrim_result_free(scrim_result *result)
{
    if (result != NULL) {
        buf_free(&result->findings);
        free(result);
    }
}
