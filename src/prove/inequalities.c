#include "prove/inequalities.h"

#include <string.h>

enum { TARGET = UNKNOWN_LIMIT };

/* NOLINTBEGIN(bugprone-macro-parentheses): it declares its argument. */
#define UNKNOWN_EACH(i, set)                                                                       \
    for (unsigned rest = (set), i = 0; rest != 0 && ((i) = (unsigned)__builtin_ctz(rest), true);   \
         rest &= rest - 1)
/* NOLINTEND(bugprone-macro-parentheses) */

static int64_t magnitude(int64_t number)
{
    return MAX(number, -number);
}

bool affine_add(Affine *sum, const Affine *addend, int64_t factor)
{
    sum->used |= addend->used;
    UNKNOWN_EACH (i, addend->used) {
        if (!add_product(&sum->factor[i], addend->factor[i], factor))
            return false;
        if (sum->factor[i] == 0)
            sum->used &= ~(1U << i);
    }
    return add_product(&sum->constant, addend->constant, factor);
}

bool inequalities_span(const Inequalities *system, const Affine *expression, Interval *span)
{
    int64_t low = expression->constant, high = low;

    UNKNOWN_EACH (i, expression->used) {
        const int64_t factor = expression->factor[i];
        const Interval unknown = system->extent.of[i];

        if (!add_product(&low, factor, factor > 0 ? unknown.low : unknown.high) ||
            !add_product(&high, factor, factor > 0 ? unknown.high : unknown.low))
            return false;
    }
    *span = (Interval){low, high};
    return true;
}

/* Puts a row in lowest terms, rounded as the integers allow. */
static void reduce(Affine *row)
{
    int64_t divisor = 0;

    UNKNOWN_EACH (i, row->used)
        for (int64_t other = magnitude(row->factor[i]); other != 0;) {
            if (other == 1)
                return;
            const int64_t remainder = divisor % other;

            divisor = other;
            other = remainder;
        }
    if (divisor == 0)
        return;
    UNKNOWN_EACH (i, row->used)
        row->factor[i] /= divisor;
    row->constant = floor_divide(row->constant, divisor);
}

/* The row is at most `slack`, so no unknown can be further from its best end than that allows. */
static void narrow_unknowns(Inequalities *system, const Affine *row, int64_t slack)
{
    UNKNOWN_EACH (i, row->used) {
        Interval *unknown = &system->extent.of[i];
        const int64_t reach = slack / magnitude(row->factor[i]);

        if (row->factor[i] > 0)
            unknown->low = MAX(unknown->low, unknown->high - reach);
        else
            unknown->high = MIN(unknown->high, unknown->low + reach);
    }
}

static bool implies(const Affine *a, const Affine *b)
{
    return a->used == b->used && a->constant <= b->constant &&
           memcmp(a->factor, b->factor, sizeof a->factor) == 0;
}

bool inequalities_add(Inequalities *system, Affine *row)
{
    Interval span;

    reduce(row);
    if (inequalities_span(system, row, &span)) {
        if (span.low >= 0 || span.high < 0)
            return span.low >= 0;
        narrow_unknowns(system, row, span.high);
        if ((row->used & (row->used - 1)) == 0)
            return true;
    }
    for (unsigned i = 0; i < system->extent.rows; i++)
        if (implies(&system->row[i], row))
            return true;
    if (system->extent.rows < INEQUALITY_LIMIT)
        system->row[system->extent.rows++] = *row;
    return true;
}

/* The unknown to eliminate next, or NONE if only the target is left. If it has only unit factors
 * on one side, no rounding is lost; among those, the fewest rows are made. */
static unsigned cheapest_unknown(const Inequalities *system)
{
    uint8_t count[2][TARGET + 1] = {0};
    unsigned steep[2] = {0}, used = 0, best = NONE, best_cost = NONE;

    for (const Affine *row = system->row; row < system->row + system->extent.rows; row++) {
        used |= row->used;
        UNKNOWN_EACH (i, row->used) {
            count[row->factor[i] > 0][i]++;
            steep[row->factor[i] > 0] |= (unsigned)(magnitude(row->factor[i]) > 1) << i;
        }
    }
    UNKNOWN_EACH (i, used & ~(1U << TARGET)) {
        const unsigned cost =
            (count[0][i] + 1U) * (count[1][i] + 1U) +
            ((steep[0] & steep[1]) >> i & 1) * INEQUALITY_LIMIT * INEQUALITY_LIMIT;

        if (cost < best_cost) {
            best = i;
            best_cost = cost;
        }
    }
    return best;
}

/* Adds what a row says when the unknown is at the end of its interval that suits the row best. */
static bool add_at_best(Inequalities *system, Affine row, unsigned unknown)
{
    const int64_t factor = row.factor[unknown];
    const Interval ends = system->extent.of[unknown];

    row.factor[unknown] = 0;
    row.used &= ~(1U << unknown);
    return !add_product(&row.constant, factor, factor > 0 ? ends.high : ends.low) ||
           inequalities_add(system, &row);
}

static bool add_combined(Inequalities *system, const Affine *a, const Affine *b, unsigned unknown)
{
    Affine sum = {0};

    return !affine_add(&sum, a, magnitude(b->factor[unknown])) ||
           !affine_add(&sum, b, magnitude(a->factor[unknown])) || inequalities_add(system, &sum);
}

static bool eliminate(Inequalities *system, unsigned unknown)
{
    const Interval ends = system->extent.of[unknown];
    Affine taken[INEQUALITY_LIMIT];
    unsigned count = 0;

    for (unsigned i = system->extent.rows; i-- > 0;)
        if (system->row[i].factor[unknown] != 0) {
            taken[count++] = system->row[i];
            system->row[i] = system->row[--system->extent.rows];
        }
    for (const Affine *a = taken; a < taken + count; a++) {
        if (!add_at_best(system, *a, unknown))
            return false;
        for (const Affine *b = taken; b < a && ends.low < ends.high; b++)
            if ((a->factor[unknown] > 0) != (b->factor[unknown] > 0) &&
                !add_combined(system, a, b, unknown))
                return false;
    }
    return true;
}

bool inequalities_bound(const Inequalities *system, const Affine *expression, Interval *bounds)
{
    Inequalities work;
    Affine above = *expression, below = {0};

    if (system->extent.rows == 0)
        return true;
    /* One more unknown stands for the expression, and is the only one that is kept. */
    work.extent = system->extent;
    memcpy(work.row, system->row, system->extent.rows * sizeof(Affine));
    work.extent.of[TARGET] = *bounds;
    above.factor[TARGET] = -1;
    above.used |= 1U << TARGET;
    if (affine_add(&below, &above, -1) &&
        (!inequalities_add(&work, &above) || !inequalities_add(&work, &below)))
        return false;
    for (unsigned unknown; (unknown = cheapest_unknown(&work)) != NONE;)
        if (!eliminate(&work, unknown))
            return false;
    *bounds = work.extent.of[TARGET];
    return true;
}
