/* Numbers as floats, whatever the locale, and several times as fast as strtof. */
#ifndef SCRIM_JSON_NUMBERS_H
#define SCRIM_JSON_NUMBERS_H

#include "json/node.h"

/* NAN for any other node, and infinite past a float's range. A float that was printed in full comes back exactly. */
float numbers_read_one(const node *number);

/* Reads an array from its bytes, so also one that the tree left folded. False unless it holds exactly `count` numbers,
 * at least one, and all are within a float's range. */
bool numbers_read(float *out, size_t count, const node *array);

#endif
