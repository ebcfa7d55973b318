/* The two hashes by which the hub names a file's contents. */
#ifndef SCRIM_PULL_DIGEST_H
#define SCRIM_PULL_DIGEST_H

#include "base/str.h"

/* A large file has its SHA-256. A small one has only its id in Git: the SHA-1 of a header and the contents. */
enum { SHA256_DIGITS = 64, GIT_ID_DIGITS = 40 };

/* Whether `text`, which may be NULL, is that many hexadecimal digits in lower case. */
bool digest_is_hex(const char *text, size_t n_digits);

/* `expected` is either hash, in hexadecimal. */
bool digest_matches(str bytes, const char *expected);

#endif
