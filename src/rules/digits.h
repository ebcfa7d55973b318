/* Numbers as people write them, and their check digits. Each function reads past separators. */
#ifndef SCRIM_RULES_DIGITS_H
#define SCRIM_RULES_DIGITS_H

#include "rules/rule.h"

/* The number that `count` digits spell, from the digit of index `first`; at most nine. */
uint32_t digits_value(str number, size_t first, size_t count);

/* Shortens the candidate by its last group of digits. False if it has only one. */
bool digits_drop_group(candidate *c);

bool luhn_valid(str number);

/* Continues a remainder modulo 97 over `text`, with the letters as 10 to 35 (ISO 7064). */
uint32_t mod97(uint32_t remainder, str text);

#endif
