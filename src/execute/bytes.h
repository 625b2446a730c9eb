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

static inline uint64_t little_endian64(uint64_t word)
{
    return __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? word : __builtin_bswap64(word);
}

static inline uint64_t get64(const uint8_t *at)
{
    uint64_t word;

    memcpy(&word, at, sizeof word);
    return little_endian64(word);
}

static inline void put64(uint8_t *at, uint64_t value)
{
    const uint64_t word = little_endian64(value);

    memcpy(at, &word, sizeof word);
}

static inline uint32_t get16(const uint8_t *at)
{
    return at[0] | (uint32_t)at[1] << 8;
}

/* Of up to 8 bytes. These two are quick where the size is a constant. */
static inline uint64_t get_bytes(const uint8_t *at, unsigned size)
{
    uint64_t value = size & 1 ? at[size - 1] : 0;

    if (size == 8)
        return get64(at);
    if (size & 2)
        value = value << 16 | get16(at + (size & 4));
    return size & 4 ? value << 32 | get32(at) : value;
}

static inline void put_bytes(uint8_t *at, unsigned size, uint64_t value)
{
    const uint64_t word = little_endian64(value);

    memcpy(at, &word, size);
}

/* An element of 1 to 4 bytes. */
static inline uint32_t get_element(const uint8_t *at, unsigned size)
{
    return (uint32_t)(size == 4   ? get32(at)
                      : size == 2 ? get16(at)
                      : size == 1 ? *at
                                  : get_bytes(at, 3));
}

static inline void put_element(uint8_t *at, unsigned size, uint32_t value)
{
    if (size == 4)
        put32(at, value);
    else if (size == 2)
        put_bytes(at, 2, value);
    else if (size == 1)
        *at = (uint8_t)value;
    else
        put_bytes(at, 3, value);
}

/* As memcpy, but the sizes of the usual registers need no call. */
static inline void copy_bytes(uint8_t *to, const uint8_t *from, size_t size)
{
    if (size == 64)
        memcpy(to, from, 64);
    else if (size == 192)
        memcpy(to, from, 192);
    else if (size == 4)
        memcpy(to, from, 4);
    else if (size == 8)
        memcpy(to, from, 8);
    else
        memcpy(to, from, size);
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
