/* The functions on the bits of floating-point numbers, in the formula's format. */
#include "execute/values/functions.h"

/* Beyond this, every scaled number has overflowed or vanished. */
enum { SCALE_LIMIT = 400 };

static int scale_of(Lane scale)
{
    return (int)lane_clamp(scale, -SCALE_LIMIT, SCALE_LIMIT);
}

static uint32_t from_integer(FloatUnit *unit, Lane value, Lane scale)
{
    const Lane bounded = lane_clamp(value, -INT64_MAX, INT64_MAX);

    return float_pack(
        unit, (Real){(uint64_t)(value < 0 ? -bounded : bounded), -scale_of(scale), value < 0});
}

static Order compare_strictly(FloatUnit *unit, uint32_t a, uint32_t b)
{
    const Order order = float_compare(unit, a, b);

    if (order == ORDER_NONE)
        unit->flags |= FLAG_INVALID;
    return order;
}

static uint32_t round_by_mode(FloatUnit *unit, uint32_t x)
{
    const uint32_t rounded = float_round(unit, x, unit->rounding);

    if (rounded != x && !float_is_nan(unit->format, x))
        unit->flags |= FLAG_INEXACT;
    return rounded;
}

#define INTEGER(k) (arguments[k][i])
#define BITS(k) ((uint32_t)INTEGER(k) & (2 * unit->format->sign - 1))

/* X(name, arity, value) */
#define LANE_FUNCTIONS(X)                                                                          \
    X(fadd, 2, float_add(unit, BITS(0), BITS(1), false))                                           \
    X(fsub, 2, float_add(unit, BITS(0), BITS(1), true))                                            \
    X(fmul, 2, float_multiply(unit, BITS(0), BITS(1)))                                             \
    X(fmadd, 3, float_fused(unit, BITS(0), BITS(1), BITS(2), false))                               \
    X(fmsub, 3, float_fused(unit, BITS(0), BITS(1), BITS(2), true))                                \
    X(order, 2, float_compare(unit, BITS(0), BITS(1)))                                             \
    X(strict_order, 2, compare_strictly(unit, BITS(0), BITS(1)))                                   \
    X(maxnum, 2, float_pick_number(unit, BITS(0), BITS(1), ORDER_GREATER))                         \
    X(minnum, 2, float_pick_number(unit, BITS(0), BITS(1), ORDER_LESS))                            \
    X(class, 1, float_classify(unit->format, BITS(0)))                                             \
    X(finite, 1, float_is_finite(unit->format, BITS(0)))                                           \
    X(rint, 1, round_by_mode(unit, BITS(0)))                                                       \
    X(nearest, 1, float_round(unit, BITS(0), ROUND_AWAY))                                          \
    X(ceil, 1, float_round(unit, BITS(0), ROUND_UP))                                               \
    X(floor, 1, float_round(unit, BITS(0), ROUND_DOWN))                                            \
    X(trunc, 1, float_round(unit, BITS(0), ROUND_ZERO))                                            \
    X(from_int, 2, from_integer(unit, INTEGER(0), INTEGER(1)))                                     \
    X(to_int, 2, float_to_integer(unit, BITS(0), scale_of(INTEGER(1)), true))                      \
    X(to_uint, 2, float_to_integer(unit, BITS(0), scale_of(INTEGER(1)), false))                    \
    X(from_f16, 1, float_convert(unit, &FLOAT_HALF, (uint16_t)INTEGER(0)))                         \
    X(from_f32, 1, float_convert(unit, &FLOAT_SINGLE, (uint32_t)INTEGER(0)))                       \
    X(recip_seed, 1, float_reciprocal_seed(unit, BITS(0)))                                         \
    X(rsqrt_seed, 1, float_root_seed(unit, BITS(0)))                                               \
    X(unscale2, 1, float_unscale(unit->format, BITS(0), 1))                                        \
    X(unscale4, 1, float_unscale(unit->format, BITS(0), 2))

#define DEFINE(name, arity, value)                                                                 \
    static void row_##name(Lanes *lanes, Lane *out, const Lane *const *arguments)                  \
    {                                                                                              \
        FloatUnit *const unit = &lanes->unit;                                                      \
                                                                                                   \
        for (unsigned i = 0; i < lanes->count; i++)                                                \
            out[i] = lane_enabled(lanes, i) ? (Lane)(value) : 0;                                   \
    }
LANE_FUNCTIONS(DEFINE)

#define ENTRY(word, count, value) {.name = #word, .apply = row_##word, .arity = (count)},
const Function FLOAT_FUNCTIONS[] = {LANE_FUNCTIONS(ENTRY){0}};
