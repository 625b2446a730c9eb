/* The functions on 64-bit integers, which wrap. */
#include "execute/values/functions.h"

#include "base/arena.h"

enum { BITS_A_DIVIDE_STEP = 4 };

/* These have no branch on the amount, so that a uniform one is looked at only once. */
static inline Lane shift_left(Lane value, Lane amount)
{
    const uint64_t kept = amount > 63 ? 0 : UINT64_MAX;

    return (Lane)(((uint64_t)value & kept) << lane_clamp(amount, 0, 63)) >>
           -lane_clamp(amount, -63, 0);
}

static inline Lane shift_right(Lane value, Lane amount)
{
    return shift_left(value, -MAX(amount, -64));
}

/* Halves go up. Adding the last bit that is shifted out cannot overflow, as adding a half could. */
static inline Lane shift_rounding(Lane value, Lane amount)
{
    return shift_right(value, amount) + (value >> (lane_clamp(amount, 1, 64) - 1) & (amount > 0));
}

static Lane bit_length(Lane value)
{
    return value ? 64 - __builtin_clzll((uint64_t)value) : 0;
}

/* The remainder is in bits 47..32 of the state. Below it, the dividend is shifted out as the
 * quotient is shifted in. */
static Lane divide_step(Lane state, Lane divisor)
{
    const uint64_t subtrahend = (uint64_t)divisor << 32;
    uint64_t bits = (uint64_t)state;

    for (unsigned step = 0; step < BITS_A_DIVIDE_STEP; step++) {
        bits <<= 1;
        bits -= bits >= subtrahend ? subtrahend - 1 : 0;
    }
    return (Lane)(bits & 0xffffffffffff);
}

/* X(identifier, name, arity, value) */
#define LANE_FUNCTIONS(X)                                                                          \
    X(add, "+", 2, (Lane)((uint64_t)a + (uint64_t)b))                                              \
    X(subtract, "-", 2, (Lane)((uint64_t)a - (uint64_t)b))                                         \
    X(multiply, "*", 2, (Lane)((uint64_t)a * (uint64_t)b))                                         \
    X(both, "&", 2, (a & b))                                                                       \
    X(either, "|", 2, a | b)                                                                       \
    X(differ, "^", 2, a ^ b)                                                                       \
    X(left, "<<", 2, shift_left(a, b))                                                             \
    X(right, ">>", 2, shift_right(a, b))                                                           \
    X(equal, "==", 2, a == b)                                                                      \
    X(unequal, "!=", 2, a != b)                                                                    \
    X(less, "<", 2, a < b)                                                                         \
    X(at_most, "<=", 2, a <= b)                                                                    \
    X(greater, ">", 2, a > b)                                                                      \
    X(at_least, ">=", 2, a >= b)                                                                   \
    X(choose, "?", 3, c ^ ((b ^ c) & -(Lane)(a != 0)))                                             \
    X(absolute, "abs", 1, (Lane)(a < 0 ? -(uint64_t)a : (uint64_t)a))                              \
    X(minimum, "min", 2, MIN(a, b))                                                                \
    X(maximum, "max", 2, MAX(a, b))                                                                \
    X(clamp, "clamp", 3, lane_clamp(a, b, c))                                                      \
    X(round, "round", 2, shift_rounding(a, b))                                                     \
    X(ones, "ones", 1, __builtin_popcountll((uint64_t)a))                                          \
    X(length, "length", 1, bit_length(a))                                                          \
    X(divide, "divstep", 2, divide_step(a, b))

#define DEFINE(identifier, name, arity, value)                                                     \
    static inline Lane one_##identifier(Lane a, Lane b, Lane c)                                    \
    {                                                                                              \
        (void)b, (void)c;                                                                          \
        return (value);                                                                            \
    }                                                                                              \
    static void row_##identifier(Lanes *lanes, Lane *out, const Lane *const *arguments)            \
    {                                                                                              \
        const Lane *const a = arguments[0], *const b = arguments[(arity) > 1];                     \
        const Lane *const c = arguments[(arity)-1];                                                \
                                                                                                   \
        LANES_EACH (i, lanes->count)                                                               \
            out[i] = one_##identifier(a[i], b[i], c[i]);                                           \
    }                                                                                              \
    static void uniform_##identifier(Lanes *lanes, Lane *out, const Lane *const *arguments)        \
    {                                                                                              \
        const Lane *const a = arguments[0];                                                        \
        const Lane b = *arguments[(arity) > 1], c = *arguments[(arity)-1];                         \
                                                                                                   \
        LANES_EACH (i, lanes->count)                                                               \
            out[i] = one_##identifier(a[i], b, c);                                                 \
    }
LANE_FUNCTIONS(DEFINE)

static void row_rank(Lanes *lanes, Lane *out, const Lane *const *arguments)
{
    Lane below = 0;
    const Lane *const row = arguments[0];

    LANES_EACH (i, lanes->count) {
        out[i] = below;
        below += row[i] != 0;
    }
}

#define ENTRY(identifier, word, count, value)                                                      \
    {.name = (word),                                                                               \
     .apply = row_##identifier,                                                                    \
     .arity = (count),                                                                             \
     .apply_uniform = uniform_##identifier},
const Function INTEGER_FUNCTIONS[] = {
    LANE_FUNCTIONS(ENTRY){.name = "rank", .apply = row_rank, .arity = 1},
    {0},
};
