#include "rules/keccak.h"

enum { SIDE = 5, N_LANES = SIDE * SIDE, N_ROUNDS = 24 };

static uint64_t rotate(uint64_t lane, size_t bits)
{
    return lane << bits % 64 | lane >> (64 - bits % 64) % 64;
}

static void theta(uint64_t *lanes)
{
    uint64_t columns[SIDE] = {0};
    for (size_t i = 0; i < N_LANES; i++) {
        columns[i % SIDE] ^= lanes[i];
    }
    for (size_t i = 0; i < N_LANES; i++) {
        lanes[i] ^= columns[(i + 4) % SIDE] ^ rotate(columns[(i + 1) % SIDE], 1);
    }
}

static void rho_pi_chi(uint64_t *lanes)
{
    uint64_t moved[N_LANES] = {lanes[0]};
    for (size_t step = 1, x = 1, y = 0; step < N_LANES; step++) {
        size_t next_y = (2 * x + 3 * y) % SIDE;
        moved[y + SIDE * next_y] = rotate(lanes[x + SIDE * y], step * (step + 1) / 2);
        x = y;
        y = next_y;
    }
    for (size_t i = 0; i < N_LANES; i++) {
        const uint64_t *row = moved + i - i % SIDE;
        lanes[i] = moved[i] ^ (~row[(i + 1) % SIDE] & row[(i + 2) % SIDE]);
    }
}

/* The rounds' constants come from a shift register. */
static void iota(uint64_t *lanes, uint8_t *shifted)
{
    for (size_t i = 0; i < 7; i++) {
        lanes[0] ^= (uint64_t)(*shifted & 1) << ((1U << i) - 1);
        *shifted = (uint8_t)(*shifted << 1 ^ (*shifted >> 7) * 0x71);
    }
}

void keccak_256(uint8_t out[KECCAK_BYTES], str message)
{
    uint64_t lanes[N_LANES] = {0};
    for (size_t i = 0; i <= message.len; i++) {
        lanes[i / 8] |= (uint64_t)(i < message.len ? (uint8_t)message.ptr[i] : 1) << i % 8 * 8;
    }
    lanes[KECCAK_BLOCK_BYTES / 8 - 1] |= (uint64_t)1 << 63;
    uint8_t shifted = 1;
    for (size_t round = 0; round < N_ROUNDS; round++) {
        theta(lanes);
        rho_pi_chi(lanes);
        iota(lanes, &shifted);
    }
    for (size_t i = 0; i < KECCAK_BYTES; i++) {
        out[i] = (uint8_t)(lanes[i / 8] >> i % 8 * 8);
    }
}
