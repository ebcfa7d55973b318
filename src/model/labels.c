/* The names that the model's labels give the categories. */
#include "base/macros.h"
#include "scrim.h"

const char *scrim_category_name(scrim_category category)
{
    static const char *const names[] = {
        [SCRIM_PERSON] = "private_person",   [SCRIM_EMAIL] = "private_email", [SCRIM_PHONE] = "private_phone",
        [SCRIM_ADDRESS] = "private_address", [SCRIM_URL] = "private_url",     [SCRIM_DATE] = "private_date",
        [SCRIM_ACCOUNT] = "account_number",  [SCRIM_SECRET] = "secret",       [SCRIM_OTHER] = "other_pii",
    };
    return (size_t)category < COUNT(names) ? names[category] : NULL;
}
