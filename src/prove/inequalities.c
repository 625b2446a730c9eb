#include "prove/inequalities.h"

#include <string.h>

enum { TARGET = UNKNOWN_LIMIT };

/* Numbers stay within this, so that negating or adding two never overflows. */
#define NUMBER_LIMIT (INT64_C(1) << 61)

/* NOLINTBEGIN(bugprone-macro-parentheses): it declares its argument. */
#define UNKNOWN_EACH(i, set)                                                                       \
    for (unsigned rest = (set), i = 0; rest != 0 && ((i) = (unsigned)__builtin_ctz(rest), true);   \
         rest &= rest - 1)
/* NOLINTEND(bugprone-macro-parentheses) */

static int64_t magnitude(int64_t number)
{
    return MAX(number, -number);
}

static inline bool add_product(int64_t *sum, int64_t a, int64_t b)
{
    int64_t product = 0;

    return !__builtin_mul_overflow(a, b, &product) && !__builtin_add_overflow(*sum, product, sum);
}

static inline bool add_products(Interval *sum, Interval addend, int64_t factor)
{
    return add_product(&sum->low, factor, factor > 0 ? addend.low : addend.high) &&
           add_product(&sum->high, factor, factor > 0 ? addend.high : addend.low);
}

static bool fits(Interval interval)
{
    return interval.low >= -NUMBER_LIMIT && interval.high <= NUMBER_LIMIT;
}

bool interval_add(Interval *sum, Interval addend, int64_t factor)
{
    return add_products(sum, addend, factor) && fits(*sum);
}

bool linear_add(Linear *sum, const Linear *addend, int64_t factor)
{
    unsigned used = sum->used | addend->used;

    UNKNOWN_EACH (i, addend->used) {
        int64_t total = sum->factor[i];

        if (!add_product(&total, addend->factor[i], factor) || !fits((Interval){total, total}))
            return false;
        sum->factor[i] = total;
        used ^= (unsigned)(total == 0) << i;
    }
    sum->used = used;
    return true;
}

bool inequalities_span(const Inequalities *system, const Linear *sum, Interval *span)
{
    Interval total = {0, 0};

    UNKNOWN_EACH (i, sum->used)
        if (!add_products(&total, system->extent.of[i], sum->factor[i]))
            return false;
    *span = total;
    return fits(total);
}

static int64_t common_divisor(const Linear *sum)
{
    int64_t divisor = 0;

    UNKNOWN_EACH (i, sum->used)
        for (int64_t other = magnitude(sum->factor[i]); other != 0;) {
            if (other == 1)
                return 1;
            const int64_t remainder = divisor % other;

            divisor = other;
            other = remainder;
        }
    return divisor;
}

/* Puts a row in lowest terms with its first factor positive, rounded as the integers allow. */
static void reduce(Row *row)
{
    const int64_t divisor = common_divisor(&row->sum);

    if (divisor > 1) {
        UNKNOWN_EACH (i, row->sum.used)
            row->sum.factor[i] /= divisor;
        row->within = (Interval){-floor_divide(-row->within.low, divisor),
                                 floor_divide(row->within.high, divisor)};
    }
    if (divisor > 0 && row->sum.factor[__builtin_ctz(row->sum.used)] < 0) {
        UNKNOWN_EACH (i, row->sum.used)
            row->sum.factor[i] = -row->sum.factor[i];
        row->within = (Interval){-row->within.high, -row->within.low};
    }
}

/* From the ends at which the unknowns make a row's sum greatest, it can fall only so far; and from
 * those that make it least, it can rise only so far. False if an unknown is left with no value. */
static bool narrow_unknowns(Inequalities *system, const Row *row, Interval span)
{
    const int64_t fall = span.high - row->within.low, rise = row->within.high - span.low;

    UNKNOWN_EACH (i, row->sum.used) {
        const Interval ends = system->extent.of[i];
        const int64_t factor = row->sum.factor[i], size = magnitude(factor);
        const int64_t down = factor > 0 ? fall : rise, up = factor > 0 ? rise : fall;
        const Interval allowed = size == 1
                                     ? (Interval){ends.high - down, ends.low + up}
                                     : (Interval){ends.high - down / size, ends.low + up / size};

        system->extent.of[i] = interval_and(ends, allowed);
        if (interval_empty(system->extent.of[i]))
            return false;
    }
    return true;
}

static bool same_sum(const Linear *a, const Linear *b)
{
    if (a->used != b->used)
        return false;
    UNKNOWN_EACH (i, a->used)
        if (a->factor[i] != b->factor[i])
            return false;
    return true;
}

/* A row with the same sum is tightened in place, unless it is among the first `fixed`. */
static bool add_row(Inequalities *system, Row *row, unsigned fixed)
{
    unsigned place = system->extent.rows;
    Interval span;

    reduce(row);
    const bool spanned = inequalities_span(system, &row->sum, &span);

    if (spanned && row->within.low <= span.low && row->within.high >= span.high)
        return true;
    for (unsigned i = 0; i < system->extent.rows; i++)
        if (same_sum(&system->row[i].sum, &row->sum)) {
            row->within = interval_and(row->within, system->row[i].within);
            place = i < fixed ? place : i;
        }
    if (spanned)
        row->within = interval_and(row->within, span);
    if (interval_empty(row->within) || (spanned && !narrow_unknowns(system, row, span)))
        return false;
    /* With one unknown, its interval now says it all. */
    if ((row->sum.used & (row->sum.used - 1)) != 0 && place < ROW_LIMIT) {
        system->row[place] = *row;
        system->extent.rows = MAX(system->extent.rows, place + 1);
    }
    return true;
}

bool inequalities_add(Inequalities *system, Row *row)
{
    return add_row(system, row, system->extent.rows);
}

/* The unknown to eliminate next, or NONE if only the target is left. If it has only unit factors,
 * no rounding is lost; among those, the fewest rows are made. */
static unsigned cheapest_unknown(const Inequalities *system)
{
    unsigned cost[TARGET + 1] = {0}, used = 0, best = NONE, best_cost = NONE;

    for (const Row *row = system->row; row < system->row + system->extent.rows; row++) {
        used |= row->sum.used;
        UNKNOWN_EACH (i, row->sum.used)
            cost[i] += magnitude(row->sum.factor[i]) > 1 ? ROW_LIMIT : 1;
    }
    UNKNOWN_EACH (i, used & ~(1U << TARGET))
        if (cost[i] < best_cost) {
            best = i;
            best_cost = cost[i];
        }
    return best;
}

/* Adds what a row says of the others, wherever the unknown is in its interval. */
static bool add_without(Inequalities *system, Row row, unsigned unknown)
{
    const int64_t factor = row.sum.factor[unknown];

    row.sum.factor[unknown] = 0;
    row.sum.used &= ~(1U << unknown);
    return !interval_add(&row.within, system->extent.of[unknown], -factor) ||
           add_row(system, &row, 0);
}

/* Adds the combination of two rows in which the unknown cancels. */
static bool add_combined(Inequalities *system, const Row *a, const Row *b, unsigned unknown)
{
    const int64_t of_a = b->sum.factor[unknown], of_b = -a->sum.factor[unknown];
    Row row = {0};

    return !linear_add(&row.sum, &a->sum, of_a) || !interval_add(&row.within, a->within, of_a) ||
           !linear_add(&row.sum, &b->sum, of_b) || !interval_add(&row.within, b->within, of_b) ||
           add_row(system, &row, 0);
}

static bool eliminate(Inequalities *system, unsigned unknown)
{
    const bool known = system->extent.of[unknown].low == system->extent.of[unknown].high;
    Row taken[ROW_LIMIT];
    const Row *equation = NULL;
    unsigned count = 0;

    for (unsigned i = system->extent.rows; i-- > 0;)
        if (system->row[i].sum.factor[unknown] != 0) {
            const Row *row = &system->row[i];

            if (row->within.low == row->within.high && magnitude(row->sum.factor[unknown]) == 1)
                equation = &taken[count];
            taken[count++] = *row;
            system->row[i] = system->row[--system->extent.rows];
        }
    /* If the unknown's interval or an equation gives its value, the other pairs add nothing. */
    for (const Row *a = taken; a < taken + count; a++) {
        if (!known && equation != NULL && a != equation) {
            if (!add_combined(system, a, equation, unknown))
                return false;
            continue;
        }
        if (!add_without(system, *a, unknown))
            return false;
        for (const Row *b = taken; b < a && !known && equation == NULL; b++)
            if (!add_combined(system, a, b, unknown))
                return false;
    }
    return true;
}

bool inequalities_bound(const Inequalities *system, const Linear *sum, Interval *bounds)
{
    Inequalities work;
    Row target = {.sum = *sum};

    if (system->extent.rows == 0)
        return true;
    work.extent = system->extent;
    memcpy(work.row, system->row, system->extent.rows * sizeof(Row));
    /* One more unknown stands for the sum, and is the only one that is kept. */
    work.extent.of[TARGET] = *bounds;
    target.sum.factor[TARGET] = -1;
    target.sum.used |= 1U << TARGET;
    if (!inequalities_add(&work, &target))
        return false;
    for (unsigned unknown; (unknown = cheapest_unknown(&work)) != NONE;)
        if (!eliminate(&work, unknown))
            return false;
    *bounds = work.extent.of[TARGET];
    return true;
}
