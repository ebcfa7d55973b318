/* A secret key: its file, and what is done under it. It lives in locked memory, and threads may share it. */
#ifndef SCRIM_MASK_KEY_H
#define SCRIM_MASK_KEY_H

#include "base/buf.h"

enum { KEY_HASH_BYTES = 16 };

typedef struct secret_key secret_key;

/* Writes a new random key to `path`, unless one is there: of several that race, the first stands for all. */
MUST_USE scrim_status key_create(const char *path, scrim_error *err);

MUST_USE scrim_status key_open(secret_key **out, const char *path, scrim_error *err);
void key_close(secret_key *key);

/* Hashes for different uses, or of different variants, are unrelated. The numbers are part of the stored formats. */
typedef enum { HASH_FOR_KEY_CHECK = 1, HASH_FOR_LOOKUP = 2, HASH_FOR_PLACEHOLDER = 3, HASH_FOR_HISTORY = 4 } hash_use;

void key_hash(const secret_key *key, unsigned char out[KEY_HASH_BYTES], hash_use use, uint8_t variant, str bytes);

/* Replaces what `sealed` holds with `value`, encrypted and bound to `label`. */
MUST_USE scrim_status key_seal(const secret_key *key, buf *sealed, str value, str label, scrim_error *err);

/* Replaces what `value` holds. `*intact` is false if `sealed` was changed, or made for another label or key. */
MUST_USE scrim_status key_unseal(const secret_key *key, buf *value, bool *intact, str sealed, str label,
                                 scrim_error *err);

#endif
