/* The exact fractional number of bundles that a problem's operations fill.
 *
 * This is the linear programme of cutting stock, solved by generating columns: the basis holds as
 * many kinds of bundle as there are kinds of operation, the dual gives each operation a price, and
 * any bundle worth more than 1 at those prices enters. Whenever it stops, the total price over that
 * of the dearest bundle is a lower bound. Exact search needs it, as it cannot count. */
#include "schedule/loop/table.h"

enum { KIND_LIMIT = 24, PIVOT_LIMIT = 200 };
static const double tolerance = 1e-7;

typedef struct Filling {
    Table *table;
    unsigned count;
    uint32_t node[KIND_LIMIT]; /* One of each kind. */
    double demand[KIND_LIMIT], price[KIND_LIMIT];
    double inverse[KIND_LIMIT][KIND_LIMIT], amount[KIND_LIMIT]; /* Of the basis. */
    unsigned order[KIND_LIMIT];                                 /* Dearest first. */
    Row best;                                                   /* It lists kinds, not nodes. */
    double best_worth;
} Filling;

/* Leaving out the kinds past the limit only weakens the bound. */
static void find_kinds(Filling *self)
{
    const Table *table = self->table;

    for (uint32_t node = 0; node < table->count; node++) {
        unsigned kind = 0;

        while (kind < self->count && table->kind[self->node[kind]] != table->kind[node])
            kind++;
        if (kind == KIND_LIMIT)
            continue;
        self->count = MAX(self->count, kind + 1);
        self->node[kind] = node;
        self->inverse[kind][kind] = 1;
        self->amount[kind] = ++self->demand[kind];
    }
}

static void find_prices(Filling *self)
{
    for (unsigned kind = 0; kind < self->count; kind++) {
        unsigned at = kind;

        self->price[kind] = 0;
        for (unsigned row = 0; row < self->count; row++)
            self->price[kind] += self->inverse[row][kind];
        for (; at > 0 && self->price[self->order[at - 1]] < self->price[kind]; at--)
            self->order[at] = self->order[at - 1];
        self->order[at] = kind;
    }
}

static void find_dearest(Filling *self, Row nodes, Row kinds, unsigned from, double worth)
{
    if (worth > self->best_worth + tolerance) {
        self->best = kinds;
        self->best_worth = worth;
    }
    for (unsigned i = from; i < self->count && nodes.count < BUNDLE_LIMIT; i++) {
        const unsigned kind = self->order[i];
        Row more_nodes = nodes, more_kinds = kinds;

        if (worth + self->price[kind] * (BUNDLE_LIMIT - nodes.count) <=
            self->best_worth + tolerance)
            return;
        if (!table_fits(self->table, &nodes, self->node[kind], 0))
            continue;
        more_nodes.node[more_nodes.count++] = self->node[kind];
        more_nodes.key += self->table->kind[self->node[kind]];
        more_kinds.node[more_kinds.count++] = kind;
        find_dearest(self, more_nodes, more_kinds, i, worth + self->price[kind]);
    }
}

static void pivot(Filling *self)
{
    double column[KIND_LIMIT] = {0};
    unsigned leaving = KIND_LIMIT;

    for (unsigned row = 0; row < self->count; row++) {
        for (uint32_t i = 0; i < self->best.count; i++)
            column[row] += self->inverse[row][self->best.node[i]];
        if (column[row] > tolerance &&
            (leaving == KIND_LIMIT ||
             self->amount[row] / column[row] < self->amount[leaving] / column[leaving] - tolerance))
            leaving = row;
    }
    if (leaving == KIND_LIMIT)
        return;
    self->amount[leaving] /= column[leaving];
    for (unsigned kind = 0; kind < self->count; kind++)
        self->inverse[leaving][kind] /= column[leaving];
    for (unsigned row = 0; row < self->count; row++) {
        if (row == leaving)
            continue;
        self->amount[row] -= column[row] * self->amount[leaving];
        for (unsigned kind = 0; kind < self->count; kind++)
            self->inverse[row][kind] -= column[row] * self->inverse[leaving][kind];
    }
}

uint32_t table_least_bundles(Table *table, uint32_t scale)
{
    Filling *self = NEW(table->arena, Filling, 1);
    double total = 0;

    self->table = table;
    find_kinds(self);
    for (unsigned pivots = 0;; pivots++) {
        find_prices(self);
        self->best.count = 0;
        self->best_worth = 1;
        find_dearest(self, (Row){0}, (Row){0}, 0, 0);
        if (!self->best.count || pivots == PIVOT_LIMIT)
            break;
        pivot(self);
    }
    for (unsigned kind = 0; kind < self->count; kind++)
        total += self->price[kind] * self->demand[kind];
    /* Rounds up, with room for the error of the arithmetic. */
    return total > 0 ? (uint32_t)(total / self->best_worth * scale + 0.999) : 0;
}
