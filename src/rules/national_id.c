/* Numbers that governments give to people. */
#include "rules/digits.h"

/* The Social Security Administration assigns no part that is all zeros, and no area 666 or from 900. */
static bool us_ssn_valid(candidate *c)
{
    str number = candidate_value(c);
    uint32_t area = digits_value(number, 0, 3);
    return area != 0 && area != 666 && area < 900 && digits_value(number, 3, 2) != 0 && digits_value(number, 5, 4) != 0;
}

static const rule rows[] = {
    {
        .kind = "us_ssn",
        .category = SCRIM_ACCOUNT,
        .digits = 9,
        .pattern = NUMBER_START "\\d{3}-\\d\\d-\\d{4}" NUMBER_END,
        .valid = us_ssn_valid,
    },
    {
        .kind = "us_ssn",
        .form = "labelled",
        .category = SCRIM_ACCOUNT,
        .digits = 9,
        .pattern = NUMBER_START "\\d{3}[ .-]?\\d\\d[ .-]?\\d{4}" NUMBER_END,
        .context = " ssn | ssns | social security | socialsecurity| soc sec | ss no | seguro social ",
        .valid = us_ssn_valid,
    },
};

const rule_table national_id_rules = {rows, COUNT(rows)};
