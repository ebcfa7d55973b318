/* Keccak-256 as Ethereum has it, whose padding is not SHA-3's. */
#ifndef SCRIM_RULES_KECCAK_H
#define SCRIM_RULES_KECCAK_H

#include "base/str.h"

#include <stdint.h>

enum { KECCAK_BYTES = 32, KECCAK_BLOCK_BYTES = 136 };

/* `message` must be shorter than a block. */
void keccak_256(uint8_t out[KECCAK_BYTES], str message);

#endif
