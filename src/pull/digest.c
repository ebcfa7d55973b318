#include "pull/digest.h"

#include "base/macros.h"

#include <sodium.h>
#include <stdio.h>

enum { SHA1_BLOCK_BYTES = 64, SHA1_WORDS = 5 };

/* FIPS 180-4. libsodium has no SHA-1. */
typedef struct {
    uint32_t state[SHA1_WORDS];
    uint32_t block[SHA1_BLOCK_BYTES / 4];
    uint64_t n_bytes;
} sha1;

static uint32_t rotate(uint32_t word, unsigned bits)
{
    return word << bits | word >> (32 - bits);
}

static void sha1_compress(sha1 *s)
{
    static const uint32_t constants[] = {0x5A827999, 0x6ED9EBA1, 0x8F1BBCDC, 0xCA62C1D6};
    uint32_t *w = s->block;
    uint32_t v[SHA1_WORDS];
    memcpy(v, s->state, sizeof v);
    for (size_t t = 0; t < 80; t++) {
        if (t >= 16) {
            w[t % 16] = rotate(w[(t - 3) % 16] ^ w[(t - 8) % 16] ^ w[(t - 14) % 16] ^ w[t % 16], 1);
        }
        uint32_t parity = v[1] ^ v[2] ^ v[3];
        uint32_t mixes[] = {(v[1] & v[2]) | (~v[1] & v[3]), parity, (v[1] & v[2]) | (v[3] & (v[1] | v[2])), parity};
        uint32_t next[] = {rotate(v[0], 5) + mixes[t / 20] + v[4] + constants[t / 20] + w[t % 16], v[0],
                           rotate(v[1], 30), v[2], v[3]};
        memcpy(v, next, sizeof v);
    }
    for (size_t i = 0; i < SHA1_WORDS; i++) {
        s->state[i] += v[i];
    }
}

static void sha1_add_byte(sha1 *s, unsigned char byte)
{
    uint32_t *word = &s->block[s->n_bytes % SHA1_BLOCK_BYTES / 4];
    *word = *word << 8 | byte;
    if (++s->n_bytes % SHA1_BLOCK_BYTES == 0) {
        sha1_compress(s);
    }
}

static void sha1_add(sha1 *s, str bytes)
{
    for (size_t i = 0; i < bytes.len; i++) {
        sha1_add_byte(s, (unsigned char)bytes.ptr[i]);
    }
}

static void git_id(unsigned char *out, str contents)
{
    sha1 s = {.state = {0x67452301, 0xEFCDAB89, 0x98BADCFE, 0x10325476, 0xC3D2E1F0}};
    char header[32];
    (void)snprintf(header, sizeof header, "blob %zu", contents.len);
    sha1_add(&s, (str){header, strlen(header) + 1});
    sha1_add(&s, contents);
    uint64_t n_bits = s.n_bytes * 8;
    sha1_add_byte(&s, 0x80);
    while (s.n_bytes % SHA1_BLOCK_BYTES != SHA1_BLOCK_BYTES - sizeof n_bits) {
        sha1_add_byte(&s, 0);
    }
    for (int shift = 56; shift >= 0; shift -= 8) {
        sha1_add_byte(&s, (unsigned char)(n_bits >> shift));
    }
    for (size_t i = 0; i < sizeof s.state; i++) {
        out[i] = (unsigned char)(s.state[i / 4] >> (24 - i % 4 * 8));
    }
}

bool digest_is_hex(const char *text, size_t n_digits)
{
    return text != NULL && strspn(text, "0123456789abcdef") == n_digits && text[n_digits] == '\0';
}

bool digest_matches(str bytes, const char *expected)
{
    unsigned char hash[crypto_hash_sha256_BYTES];
    bool is_git_id = strlen(expected) == GIT_ID_DIGITS;
    if (is_git_id) {
        git_id(hash, bytes);
    } else {
        (void)crypto_hash_sha256(hash, (const unsigned char *)bytes.ptr, bytes.len);
    }
    char hex[SHA256_DIGITS + 1];
    return strcmp(sodium_bin2hex(hex, sizeof hex, hash, is_git_id ? GIT_ID_DIGITS / 2 : sizeof hash), expected) == 0;
}
