/* A date after a word that calls it a birth's. */
#include "rules/rule.h"

/* A month's name in any alphabet: any word will do between a day and a year. */
#define LETTER "[A-Za-z\\x{C0}-\\x{52F}]"
#define MONTH_NAME LETTER "{3,12}+\\.?"
#define DAY "(?:[12]\\d|3[01]|0?[1-9])"
#define YEAR "(?:19|20)\\d\\d"
#define DATE                                                                                                           \
    "(?:" YEAR "[./-] ?[01]?\\d[./-] ?" DAY "|" DAY "[./-] ?" DAY "[./-] ?(?:" YEAR "|\\d\\d)|" YEAR                   \
    "[01]\\d[0-3]\\d|" DAY "(?:st|nd|rd|th|er|\\.)?[ -](?:of |de )?" MONTH_NAME ",?[ -](?:de )?" YEAR                  \
    "|(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)[a-z]{0,6}+\\.? " DAY "(?:st|nd|rd|th)?,? " YEAR "|(?:" YEAR    \
    "|(?:昭和|平成|令和)(?:\\d\\d?|元)) ?[年년] ?\\d\\d? ?[月월] ?" DAY " ?[日일])(?![.-]?\\d)"

/* Punctuation, tags, a form's hint, and up to two small words: `"dob": "`, "born on the". */
#define GAP                                                                                                            \
    "(?:</?[a-z]{1,6}>|[dmyjta]{2,4}[./-][dmj]{2}[./-][dyja]{2,4}|[\\s\\\\\"'*:=>|,.()\\]はが为是은]){0,12}+"     \
    "(?:(?:is|was|on|the|am|le|el|il|em|op|dnia|est|es|ist) ){0,2}+"

#define BIRTH_DATE(name, words, label)                                                                                 \
    {                                                                                                                  \
        .kind = "birth_date", .form = (name), .category = SCRIM_DATE, .triggers = (words),                             \
        .pattern = "(?i)" label GAP "\\K" DATE                                                                         \
    }

static const rule rows[] = {
    /* Not "Birth:" alone, which `stat` says of a file. */
    BIRTH_DATE(
        NULL, "birth|born|dob|d.o.b",
        "(?:(?<=of.|of)birth|birth[ _-]?da(?:te|y)|(?<![a-z])(?:born(?:_on)?|d\\.o\\.b)|(?:(?<![a-z])|(?-i)(?=D))dob)"),
    BIRTH_DATE("european",
               "gebur|gebo|geb.|naissance|né |née |nacimiento|nacid|nascimento|nascid|nascita|nato |nata "
               "|urodz|födelsed|fødselsd|syntymäa|narozen|doğum|Рожд|рожд|родил|Родил|народж",
               "(?<!" LETTER ")(?:geburts(?:datum|tag)|geboortedatum|geboren|geb\\.|naissance|née?|nacimiento|nas?cid["
               "oa]|nascimento|nascita|nat[oa]|urodz(?:enia|on[ya])|födelsedatum|fødselsdato|syntymäaika|"
               "narození|doğum tarihi|рождения|родил(?:ся|ась)|народження)"),
    BIRTH_DATE("asian", "生年月日|誕生日|出生|生日|생년월일|생일|الميلاد|ngày sinh|tanggal lahir",
               "(?:生年月日|誕生日|出生(?:日期|于|於)?|生日|생년월일|생일|الميلاد|ngày sinh|tanggal lahir)"),
};

const rule_table birth_date_rules = {rows, COUNT(rows)};
