/* IEEE 754 binary16 and binary32 in integer arithmetic, so that no result depends on the host.
 * Numbers are passed as their bits. */
#ifndef EXECUTE_VALUES_SOFTFLOAT_H
#define EXECUTE_VALUES_SOFTFLOAT_H

#include <stdbool.h>
#include <stdint.h>

typedef struct FloatFormat {
    uint32_t sign, infinity, quiet; /* Masks; infinity is also that of the exponent. */
    int fraction_bits, bias;
} FloatFormat;

extern const FloatFormat FLOAT_HALF, FLOAT_SINGLE;

/* The first four are numbered as in FCR. */
typedef enum Rounding { ROUND_EVEN, ROUND_ZERO, ROUND_UP, ROUND_DOWN, ROUND_AWAY } Rounding;

/* As in FSR. */
typedef enum FloatFlag {
    FLAG_INVALID = 1 << 0,
    FLAG_DIVIDE = 1 << 1,
    FLAG_OVERFLOW = 1 << 2,
    FLAG_UNDERFLOW = 1 << 3,
    FLAG_INEXACT = 1 << 4,
} FloatFlag;

typedef enum Order { ORDER_LESS = 1, ORDER_EQUAL = 2, ORDER_GREATER = 4, ORDER_NONE = 8 } Order;

typedef struct FloatUnit {
    const FloatFormat *format;
    Rounding rounding;
    unsigned flags; /* FloatFlag */
} FloatUnit;

/* A finite number: significand * 2^exponent. */
typedef struct Real {
    uint64_t significand;
    int exponent;
    bool negative;
} Real;

static inline uint32_t float_magnitude(const FloatFormat *format, uint32_t x)
{
    return x & (format->sign - 1);
}

static inline bool float_is_finite(const FloatFormat *format, uint32_t x)
{
    return float_magnitude(format, x) < format->infinity;
}

static inline bool float_is_nan(const FloatFormat *format, uint32_t x)
{
    return float_magnitude(format, x) > format->infinity;
}

/* Raises the invalid flag if x is a signalling NaN. */
void float_check_signalling(FloatUnit *unit, uint32_t x);

/* Unless x is zero, the leading bit is where a normal number has its hidden one. */
Real float_unpack(const FloatFormat *format, uint32_t x);
/* Rounds a real whose significand is below 2^63. */
uint32_t float_pack(FloatUnit *unit, Real real);

uint32_t float_add(FloatUnit *unit, uint32_t a, uint32_t b, bool subtract);
uint32_t float_multiply(FloatUnit *unit, uint32_t a, uint32_t b);
/* addend + a * b or addend - a * b, rounded once. */
uint32_t float_fused(FloatUnit *unit, uint32_t addend, uint32_t a, uint32_t b, bool subtract);
/* Only a signalling NaN is invalid. */
Order float_compare(FloatUnit *unit, uint32_t a, uint32_t b);
/* A NaN gives way to a number; a tie gives b. */
uint32_t float_pick_number(FloatUnit *unit, uint32_t a, uint32_t b, Order wanted);
unsigned float_classify(const FloatFormat *format, uint32_t x);

/* Into the unit's format. */
uint32_t float_convert(FloatUnit *unit, const FloatFormat *from, uint32_t x);
/* Rounds to a whole number; never raises the inexact flag. */
uint32_t float_round(FloatUnit *unit, uint32_t x, Rounding rounding);
/* x * 2^scale, towards zero, as a saturated integer as wide as x. */
int64_t float_to_integer(FloatUnit *unit, uint32_t x, int scale, bool is_signed);

/* The core's eight-bit estimates of 1 / x and 1 / sqrt(x). */
uint32_t float_reciprocal_seed(FloatUnit *unit, uint32_t x);
uint32_t float_root_seed(FloatUnit *unit, uint32_t x);
/* x scaled by a power of 2^octaves into [1, 2^octaves), for 1 or 2 octaves. Zero gives 1. */
uint32_t float_unscale(const FloatFormat *format, uint32_t x, int octaves);

#endif
