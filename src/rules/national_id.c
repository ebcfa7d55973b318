/* Numbers that governments outside Europe give to people. */
#include "rules/id.h"

/* The Social Security Administration assigns no part that is all zeros, and no area 666 or from 900. */
static bool us_ssn_valid(candidate *c)
{
    str number = candidate_value(c);
    uint32_t area = digits_value(number, 0, 3);
    return area != 0 && area != 666 && area < 900 && digits_value(number, 3, 2) != 0 && digits_value(number, 5, 4) != 0;
}

static bool ar_cuit_valid(candidate *c)
{
    id_number n = id_of(c);
    return id_ends_in(&n, "09987654321", WEIGH(n, 5, 4, 3, 2, 7, 6, 5, 4, 3, 2) % 11);
}

static bool au_medicare_valid(candidate *c)
{
    id_number n = id_of(c);
    return WEIGH(n, 1, 3, 7, 9, 1, 3, 7, 9) % 10 == n.at[8];
}

static bool au_tfn_valid(candidate *c)
{
    id_number n = id_of(c);
    return WEIGH(n, 1, 4, 3, 7, 5, 8, 6, 9, 10) % 11 == 0;
}

static bool br_cpf_valid(candidate *c)
{
    id_number n = id_of(c);
    bool is_stand_in = id_value(&n, 0, 11) % 11111111111 == 0;
    return !is_stand_in && WEIGH(n, 1, 2, 3, 4, 5, 6, 7, 8, 9) % 11 % 10 == n.at[9] &&
           WEIGH(n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9) % 11 % 10 == n.at[10];
}

static bool cl_rut_valid(candidate *c)
{
    id_number n = id_of(c);
    int sum = n.len == 9 ? WEIGH(n, 3, 2, 7, 6, 5, 4, 3, 2) : WEIGH(n, 2, 7, 6, 5, 4, 3, 2);
    return id_ends_in(&n, "0K987654321", sum % 11);
}

static bool cn_resident_id_valid(candidate *c)
{
    id_number n = id_of(c);
    return id_ends_in(&n, "10X98765432", WEIGH(n, 7, 9, 10, 5, 8, 4, 2, 1, 6, 3, 7, 9, 10, 5, 8, 4, 2) % 11);
}

/* A missing first letter counts as 36. */
static bool hk_id_valid(candidate *c)
{
    id_number n = id_of(c);
    int sum = n.len == 9 ? WEIGH(n, 9, 8, 7, 6, 5, 4, 3, 2, 1) : 36 * 9 + WEIGH(n, 8, 7, 6, 5, 4, 3, 2, 1);
    return sum % 11 == 0;
}

/* Verhoeff's check, in the symmetries of a pentagon: 0 to 4 turn it, and 5 to 9 also flip it. */
static bool in_aadhaar_valid(candidate *c)
{
    id_number n = id_of(c);
    static const int shuffled[] = {1, 5, 7, 6, 2, 8, 3, 0, 9, 4};
    int product = 0;
    for (size_t place = 0; place < n.len; place++) {
        int digit = n.at[n.len - 1 - place];
        for (size_t i = 0; i < place % 8; i++) {
            digit = shuffled[digit];
        }
        int turn = (product < 5 ? product + digit : product + 10 - digit) % 5;
        product = (product < 5) == (digit < 5) ? turn : turn + 5;
    }
    return product == 0;
}

static bool jp_my_number_valid(candidate *c)
{
    id_number n = id_of(c);
    return id_ends_in(&n, "00987654321", WEIGH(n, 6, 5, 4, 3, 2, 7, 6, 5, 4, 3, 2) % 11);
}

/* Its alphabet has Ñ after N. */
static bool mx_curp_valid(candidate *c)
{
    id_number n = id_of(c);
    int sum = 0;
    for (size_t i = 0; i < 17; i++) {
        sum += (n.at[i] + (n.at[i] > 'N' - 'A' + 10)) * (int)(18 - i);
    }
    return (sum + n.at[17]) % 10 == 0;
}

static bool sg_nric_valid(candidate *c)
{
    id_number n = id_of(c);
    char series = c->text.ptr[c->start];
    int sum = WEIGH(n, 0, 2, 7, 6, 5, 4, 3, 2) + (series == 'T' || series == 'G' ? 4 : 0);
    return id_ends_in(&n, series == 'S' || series == 'T' ? "JZIHGFEDCBA" : "XWUTRQPNMLK", sum % 11);
}

static bool th_pin_valid(candidate *c)
{
    id_number n = id_of(c);
    return id_ends_in(&n, "10987654321", WEIGH(n, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2) % 11);
}

static bool tw_id_valid(candidate *c)
{
    id_number n = id_of(c);
    static const char regions[] = "ABCDEFGHJKLMNPQRSTUVXYWZIO";
    int region = 10 + (int)(strchr(regions, c->text.ptr[c->start]) - regions);
    return (region / 10 + region % 10 * 9 + WEIGH(n, 0, 8, 7, 6, 5, 4, 3, 2, 1, 1)) % 10 == 0;
}

static const rule rows[] = {
    {
        .kind = "us_ssn",
        .category = SCRIM_ACCOUNT,
        .digits = 9,
        .pattern = NUMBER_START "\\d{3}-\\d\\d-\\d{4}" NUMBER_END,
        .valid = us_ssn_valid,
        .is_government_id = true,
    },
    {
        .kind = "us_ssn",
        .form = "labelled",
        .category = SCRIM_ACCOUNT,
        .digits = 9,
        .pattern = NUMBER_START "\\d{3}[ .-]?\\d\\d[ .-]?\\d{4}" NUMBER_END,
        .context = " ssn | ssns | social security | socialsecurity| soc sec | ss no | seguro social ",
        .valid = us_ssn_valid,
        .is_government_id = true,
    },
    PERSONAL_ID("us_itin", " itin | individual taxpayer ", "9\\d\\d[ -]?[5-9]\\d[ -]?\\d{4}", NULL),
    OTHER_ID("ar_cuit", " cuit | cuil ", "[23]" DIGITS(10), ar_cuit_valid),
    PERSONAL_ID("au_medicare", " medicare $| medicare n| medicare card ", "[2-6]" DIGITS(9) "(?:[ /-]?\\d)?",
                au_medicare_valid),
    PERSONAL_ID("au_tfn", " tfn | tax file ", GROUPED(9), au_tfn_valid),
    PERSONAL_ID("br_cpf", " cpf ", GROUPED(11), br_cpf_valid),
    BARE_ID("br_cpf", "\\d{3}\\.\\d{3}\\.\\d{3}-\\d\\d", br_cpf_valid, .digits = 11, .first_digits = 3),
    PERSONAL_ID("ca_sin", " social insurance | sin $| sin no | sin number | sin is $| assurance sociale | nas $",
                "(?<!\\()[1-79]\\d\\d[ -]?\\d{3}[ -]?\\d{3}", id_luhn_valid),
    OTHER_ID("cl_rut", " rut | r u t | r u n | cédula ", "\\d\\d?\\.?\\d{3}\\.?\\d{3}-[\\dKk]", cl_rut_valid),
    BARE_ID("cn_resident_id",
            "(?:1[1-5]|2[1-3]|3[1-7]|4[1-6]|5[0-4]|6[1-5])\\d{4}(?:19\\d|20[0-3])\\d" MONTH DAY "\\d{3}[\\dXx]",
            cn_resident_id_valid, .digits = 16, .word_bytes = 18),
    PERSONAL_ID("hk_id", " hkid | hk id | hong kong id|身份證|身分證", "[A-Z]{1,2}\\d{6}(?: ?\\([\\dA]\\)|[\\dA])",
                hk_id_valid),
    PERSONAL_ID("il_id", " תעודת זהות | מספר זהות | ת ז | teudat zehut ", "\\d{8}-?\\d", id_luhn_valid),
    PERSONAL_ID("in_aadhaar", " aadhaar| aadhar| uidai |आधार", "[2-9]" DIGITS(11), in_aadhaar_valid),
    PERSONAL_ID("in_pan", " pan | permanent account |पैन", "[A-Z]{3}P[A-Z]\\d{4}[A-Z]", NULL),
    PERSONAL_ID("jp_my_number", "マイナンバー|個人番号", GROUPED(12), jp_my_number_valid),
    PERSONAL_ID("kr_rrn", "주민등록|주민번호|외국인등록| rrn | resident registration ",
                "\\d\\d" MONTH DAY "[ -]?[1-8]\\d{6}", NULL),
    BARE_ID("mx_curp", "[A-Z]{4}\\d\\d" MONTH DAY "[HMX][A-Z]{5}[A-Z\\d]\\d", mx_curp_valid, .word_bytes = 18,
            .lead_bytes = 4),
    PERSONAL_ID("sg_nric", " nric | fin | ic no | ic number ", "[STFG]\\d{7}[A-Z]", sg_nric_valid),
    PERSONAL_ID("th_pin", "ประชาชน| thai id ", "[1-8]" DIGITS(12), th_pin_valid),
    PERSONAL_ID("tw_id", "身分證|身份證|統一證號| taiwan id ", "[A-Z][1289]\\d{8}", tw_id_valid),
    PERSONAL_ID("za_id", " sa id | rsa id | african id| identity number | id nommer ",
                "\\d\\d" MONTH DAY " ?\\d{4} ?[01][89] ?\\d", id_luhn_valid),
};

const rule_table national_id_rules = {rows, COUNT(rows)};
