/* The operators and functions of formulas. Each works on a row: one value for every lane. */
#ifndef EXECUTE_VALUES_FUNCTIONS_H
#define EXECUTE_VALUES_FUNCTIONS_H

#include "execute/values/softfloat.h"

#include <stddef.h>

/* A wide row holds 128-bit values: the low words first, and the high ones from WIDE_HIGH on. */
typedef int64_t Lane;
enum { LANE_LIMIT = 64, WIDE_HIGH = LANE_LIMIT / 2, ARGUMENT_LIMIT = 3 };

typedef struct Lanes {
    unsigned count;
    uint64_t enabled; /* A bit for each lane that may store, and raise flags. */
    FloatUnit unit;
} Lanes;

typedef void RowFunction(Lanes *lanes, Lane *out, const Lane *const *arguments);

typedef struct Function {
    const char *name;
    RowFunction *apply;
    uint8_t arity;
    uint8_t wide_arguments; /* How many of the first are wide rows. */
    bool wide_result;
    /* The same, but it reads only lane 0 of each argument after the first. A function that has
     * this works on each lane by itself, and raises no flag. */
    RowFunction *apply_uniform;
} Function;

/* Each list ends with a NULL name. A wide function stands in for the integer one of its name. */
extern const Function INTEGER_FUNCTIONS[], WIDE_FUNCTIONS[], FLOAT_FUNCTIONS[];
/* Makes a wide row of a narrow one. */
extern const Function WIDEN_FUNCTION;

/* A loop over lanes. Most have so short a body that counting would be half of the work. */
/* NOLINTBEGIN(bugprone-macro-parentheses): it declares its argument. */
#define LANES_EACH(i, count)                                                                       \
    _Pragma("GCC unroll 8") for (size_t i = 0, i##_end = (count); (i) < i##_end; (i)++)
/* NOLINTEND(bugprone-macro-parentheses) */

static inline bool lane_enabled(const Lanes *lanes, unsigned lane)
{
    return lanes->enabled >> lane & 1;
}

static inline Lane lane_clamp(Lane value, Lane low, Lane high)
{
    value = value < low ? low : value;
    return value > high ? high : value;
}

#endif
