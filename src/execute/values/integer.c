/* The functions on 64-bit integers, which wrap. */
#include "execute/values/functions.h"

#include "base/arena.h"

enum { BITS_A_DIVIDE_STEP = 4 };

static Lane shift_left(Lane value, Lane amount)
{
    if (amount < 0)
        return value >> -MAX(amount, -63);
    return amount > 63 ? 0 : (Lane)((uint64_t)value << amount);
}

static Lane shift_right(Lane value, Lane amount)
{
    return shift_left(value, -MAX(amount, -64));
}

/* Halves go up. Adding the last bit that is shifted out cannot overflow, as adding a half could. */
static Lane shift_rounding(Lane value, Lane amount)
{
    return shift_right(value, amount) + (amount > 0 ? shift_right(value, amount - 1) & 1 : 0);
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

#define A (a[i])
#define B (b[i])
#define C (c[i])

/* X(identifier, name, arity, value) */
#define LANE_FUNCTIONS(X)                                                                          \
    X(add, "+", 2, (Lane)((uint64_t)A + (uint64_t)B))                                              \
    X(subtract, "-", 2, (Lane)((uint64_t)A - (uint64_t)B))                                         \
    X(multiply, "*", 2, (Lane)((uint64_t)A * (uint64_t)B))                                         \
    X(both, "&", 2, (A & B))                                                                       \
    X(either, "|", 2, A | B)                                                                       \
    X(differ, "^", 2, A ^ B)                                                                       \
    X(left, "<<", 2, shift_left(A, B))                                                             \
    X(right, ">>", 2, shift_right(A, B))                                                           \
    X(equal, "==", 2, A == B)                                                                      \
    X(unequal, "!=", 2, A != B)                                                                    \
    X(less, "<", 2, A < B)                                                                         \
    X(at_most, "<=", 2, A <= B)                                                                    \
    X(greater, ">", 2, A > B)                                                                      \
    X(at_least, ">=", 2, A >= B)                                                                   \
    X(choose, "?", 3, C ^ ((B ^ C) & -(Lane)(A != 0)))                                             \
    X(absolute, "abs", 1, (Lane)(A < 0 ? -(uint64_t)A : (uint64_t)A))                              \
    X(minimum, "min", 2, MIN(A, B))                                                                \
    X(maximum, "max", 2, MAX(A, B))                                                                \
    X(clamp, "clamp", 3, lane_clamp(A, B, C))                                                      \
    X(round, "round", 2, shift_rounding(A, B))                                                     \
    X(ones, "ones", 1, __builtin_popcountll((uint64_t)A))                                          \
    X(length, "length", 1, bit_length(A))                                                          \
    X(divide, "divstep", 2, divide_step(A, B))

#define DEFINE(identifier, name, arity, value)                                                     \
    static void row_##identifier(Lanes *lanes, Lane *out, const Lane *const *arguments)            \
    {                                                                                              \
        const Lane *const a = arguments[0], *const b = arguments[1], *const c = arguments[2];      \
                                                                                                   \
        (void)b, (void)c;                                                                          \
        for (size_t i = 0, count = lanes->count; i < count; i++)                                   \
            out[i] = (value);                                                                      \
    }
LANE_FUNCTIONS(DEFINE)

static void row_rank(Lanes *lanes, Lane *out, const Lane *const *arguments)
{
    Lane below = 0;

    for (unsigned i = 0; i < lanes->count; i++) {
        out[i] = below;
        below += arguments[0][i] != 0;
    }
}

#define ENTRY(identifier, word, count, value)                                                      \
    {.name = (word), .apply = row_##identifier, .arity = (count)},
const Function INTEGER_FUNCTIONS[] = {
    LANE_FUNCTIONS(ENTRY) ENTRY(rank, "rank", 1, ){0},
};
