/* Addresses of cryptocurrency wallets, by their checksums. */
#include "rules/chars.h"
#include "rules/keccak.h"
#include "rules/rule.h"
#include "rules/words.h"

#include <sodium.h>

enum { PAYLOAD_BYTES = 21, CHECKSUM_BYTES = 4, ETHEREUM_DIGITS = 40 };

/* A version and a hash, and then the start of their double SHA-256. */
static bool base58_valid(candidate *c)
{
    static const char alphabet[] = "123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz";
    uint8_t bytes[PAYLOAD_BYTES + CHECKSUM_BYTES] = {0};
    for (size_t at = c->start; at < c->end; at++) {
        size_t carry = (size_t)(strchr(alphabet, c->text.ptr[at]) - alphabet);
        for (size_t i = sizeof bytes; i-- > 0; carry >>= 8) {
            carry += (size_t)bytes[i] * 58;
            bytes[i] = (uint8_t)carry;
        }
    }
    uint8_t once[crypto_hash_sha256_BYTES];
    uint8_t twice[crypto_hash_sha256_BYTES];
    (void)crypto_hash_sha256(once, bytes, PAYLOAD_BYTES);
    (void)crypto_hash_sha256(twice, once, sizeof once);
    return memcmp(twice, bytes + PAYLOAD_BYTES, CHECKSUM_BYTES) == 0;
}

static uint32_t bech32_step(uint32_t sum, uint32_t value)
{
    static const uint32_t generator[] = {0x3B6A57B2, 0x26508E6D, 0x1EA119FA, 0x3D4233DD, 0x2A1462B3};
    uint32_t next = (sum & 0x1FFFFFF) << 5 ^ value;
    for (size_t i = 0; i < COUNT(generator); i++) {
        next ^= (sum >> (25 + i) & 1) * generator[i];
    }
    return next;
}

/* BIP 173, or BIP 350's variant. */
static bool bech32_valid(candidate *c)
{
    static const char alphabet[] = "qpzry9x8gf2tvdw0s3jn54khce6mua7l";
    str address = candidate_value(c);
    size_t prefix_bytes = skip_over(address, 0, is_letter);
    uint32_t sum = 1;
    for (size_t i = 0; i < prefix_bytes; i++) {
        sum = bech32_step(sum, (uint32_t)to_lower(address.ptr[i]) >> 5);
    }
    sum = bech32_step(sum, 0);
    for (size_t i = 0; i < prefix_bytes; i++) {
        sum = bech32_step(sum, (uint32_t)address.ptr[i] & 31);
    }
    for (size_t i = prefix_bytes + 1; i < address.len; i++) {
        sum = bech32_step(sum, (uint32_t)(strchr(alphabet, to_lower(address.ptr[i])) - alphabet));
    }
    return sum == 1 || sum == 0x2BC830A3;
}

/* EIP 55 puts the checksum in the letters' case. In one case throughout it has none, and may be any hash. */
static bool ethereum_valid(candidate *c)
{
    str digits = str_slice(c->text, c->end - ETHEREUM_DIGITS, c->end);
    if (count_chars(digits, is_upper) == 0 || count_chars(digits, is_lower) == 0) {
        return count_chars(digits, is_letter) > 0 && words_precede(c->text, c->start, " wallet| eth | ethereum ");
    }
    char lower[ETHEREUM_DIGITS];
    for (size_t i = 0; i < sizeof lower; i++) {
        lower[i] = to_lower(digits.ptr[i]);
    }
    uint8_t hash[KECCAK_BYTES];
    keccak_256(hash, (str){lower, sizeof lower});
    for (size_t i = 0; i < digits.len; i++) {
        bool is_high = hash[i / 2] & (i % 2 == 0 ? 0x80 : 0x08);
        if (is_letter(digits.ptr[i]) && is_upper(digits.ptr[i]) != is_high) {
            return false;
        }
    }
    return true;
}

static const rule rows[] = {
    {
        .kind = "wallet_address",
        .category = SCRIM_ACCOUNT,
        .word_bytes = 26,
        .lead_bytes = 33,
        .pattern = "(?=[13DLMT])" WORD_START "[1-9A-HJ-NP-Za-km-z]{26,34}+" WORD_END,
        .valid = base58_valid,
    },
    {
        .kind = "wallet_address",
        .form = "bech32",
        .category = SCRIM_ACCOUNT,
        .triggers = "bc1|ltc1",
        .pattern = WORD_START "(?i)(?:bc|ltc)1[02-9ac-hj-np-z]{39,59}+" WORD_END,
        .valid = bech32_valid,
    },
    {
        .kind = "wallet_address",
        .form = "ethereum",
        .category = SCRIM_ACCOUNT,
        .word_bytes = 42,
        .pattern = WORD_START "0x[[:xdigit:]]{40}" WORD_END,
        .valid = ethereum_valid,
    },
};

const rule_table wallet_rules = {rows, COUNT(rows)};
