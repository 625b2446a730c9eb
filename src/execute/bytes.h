/* Little-endian numbers in memory, on any host. */
#ifndef EXECUTE_BYTES_H
#define EXECUTE_BYTES_H

#include <stdint.h>
#include <string.h>

/* For a function that is meant to be compiled afresh for each caller's constants. */
#define SPECIALISED static inline __attribute__((always_inline))

static inline uint32_t little_endian(uint32_t word)
{
    return __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? word : __builtin_bswap32(word);
}

static inline uint32_t get32(const uint8_t *at)
{
    uint32_t word;

    memcpy(&word, at, sizeof word);
    return little_endian(word);
}

static inline void put32(uint8_t *at, uint32_t value)
{
    const uint32_t word = little_endian(value);

    memcpy(at, &word, sizeof word);
}

static inline uint64_t get64(const uint8_t *at)
{
    return get32(at) | (uint64_t)get32(at + 4) << 32;
}

static inline void put64(uint8_t *at, uint64_t value)
{
    put32(at, (uint32_t)value);
    put32(at + 4, (uint32_t)(value >> 32));
}

static inline uint64_t get_bytes(const uint8_t *at, unsigned size)
{
    uint64_t value = 0;

    while (size--)
        value = value << 8 | at[size];
    return value;
}

static inline void put_bytes(uint8_t *at, unsigned size, uint64_t value)
{
    for (unsigned i = 0; i < size; i++, value >>= 8)
        at[i] = (uint8_t)value;
}

static inline uint64_t low_bits(unsigned count)
{
    return count < 64 ? (UINT64_C(1) << count) - 1 : UINT64_MAX;
}

/* The value of the low `bits` bits, of which there are 1 to 64, as a signed number. */
static inline int64_t sign_extended(uint64_t value, unsigned bits)
{
    const uint64_t sign = UINT64_C(1) << ((bits - 1) % 64);

    return (int64_t)(((value & low_bits(bits)) ^ sign) - sign);
}

#endif
