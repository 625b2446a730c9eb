/* Iterative modulo scheduling, after Rau and Huff.
 *
 * Only the edges within a component restrict the rows that its nodes may take: any other edge can
 * be met afterwards by moving a whole component on by some intervals. So each node goes into the
 * first row that fits, within the window that the placed nodes of its component leave it. If there
 * is none, it takes the time at which it displaces least. A node grows heavier whenever it has to
 * do that, so that the awkward ones end up staying put. */
#include "base/hash.h"
#include "schedule/loop/table.h"

#include <stdlib.h>

enum { FAR = 1 << 24, BASE_WEIGHT = 4, OVERREACH = 2 };

typedef struct Placer {
    Table *table;
    uint64_t *order; /* A priority above a node's number. */
    int32_t *wish;   /* By node: the time to start looking from. */
    uint32_t *weight;
    bool *placed;
} Placer;

typedef struct Window {
    int32_t low, high;
} Window;

static const Component *component_of(const Table *table, uint32_t node)
{
    return &table->components.at[table->component_of[node]];
}

/* The times at which a node may issue, given that of the member at `rank` in its component. */
static inline Window window_from(const Table *table, uint32_t node, uint32_t rank)
{
    const Component *component = component_of(table, node);
    const int32_t time = table->time[table->members[component->first + rank]];
    const uint32_t own = table->rank[node];

    return (Window){time + component->distance[rank * component->count + own],
                    time - component->distance[own * component->count + rank]};
}

static Window find_window(const Placer *self, uint32_t node)
{
    const Component *component = component_of(self->table, node);
    Window window = {-FAR, FAR};

    for (uint32_t rank = 0; rank < component->count; rank++)
        if (self->placed[self->table->members[component->first + rank]]) {
            const Window allowed = window_from(self->table, node, rank);

            window = (Window){MAX(window.low, allowed.low), MIN(window.high, allowed.high)};
        }
    return window;
}

static int32_t ready_time(const Placer *self, uint32_t node)
{
    const Table *table = self->table;
    const Problem *problem = table->problem;
    int32_t ready = self->wish[node];

    for (uint32_t i = problem->first_in[node]; i < problem->first_in[node + 1]; i++) {
        const Edge *edge = &problem->graph.edges.at[problem->in[i]];

        if (self->placed[edge->from])
            ready = MAX(ready, table->time[edge->from] + edge_gap(table, edge));
    }
    return ready;
}

static void evict(Placer *self, uint32_t node)
{
    table_lift(self->table, node);
    self->placed[node] = false;
}

/* The weight of the placed nodes whose edges forbid the time; with `remove`, evicts them. */
static uint32_t objectors(Placer *self, uint32_t node, int32_t time, bool remove)
{
    const Component *component = component_of(self->table, node);
    uint32_t weight = 0;

    for (uint32_t rank = 0; rank < component->count; rank++) {
        const uint32_t other = self->table->members[component->first + rank];

        if (!self->placed[other])
            continue;
        const Window allowed = window_from(self->table, node, rank);
        if (allowed.low <= time && time <= allowed.high)
            continue;
        weight += self->weight[other];
        if (remove)
            evict(self, other);
    }
    return weight;
}

/* The lightest set of a row's members that makes room, if it is lighter than *limit; else -1. */
static int cheapest_room(Placer *self, const Row *row, uint32_t node, uint32_t *limit)
{
    int best = -1;

    for (unsigned mask = 0; mask < 1U << row->count; mask++) {
        uint32_t weight = 0;

        for (uint32_t i = 0; i < row->count; i++)
            weight += mask >> i & 1 ? self->weight[row->node[i]] : 0;
        if (weight < *limit && table_fits(self->table, row, node, mask)) {
            *limit = weight;
            best = (int)mask;
        }
    }
    return best;
}

static int32_t make_room(Placer *self, uint32_t node, Window window, Window search)
{
    Table *table = self->table;
    uint32_t least = NONE;
    int32_t chosen = search.low;

    search.low -= search.low == window.low ? OVERREACH : 0;
    search.high += search.high == window.high ? OVERREACH : 0;
    for (int32_t time = search.low; time <= search.high; time++) {
        uint32_t cost = random_below(&table->random, BASE_WEIGHT), room;

        if (time < window.low || time > window.high)
            cost += objectors(self, node, time, false);
        if (cost >= least)
            continue;
        room = least - cost;
        if (cheapest_room(self, table_row(table, time), node, &room) >= 0) {
            least = cost + room;
            chosen = time;
        }
    }
    objectors(self, node, chosen, true);
    const Row row = *table_row(table, chosen);
    least = NONE;
    const unsigned mask = (unsigned)cheapest_room(self, &row, node, &least);
    for (uint32_t i = 0; i < row.count; i++)
        if (mask >> i & 1)
            evict(self, row.node[i]);
    self->weight[node] += 1 + random_below(&table->random, BASE_WEIGHT);
    return chosen;
}

static int32_t choose_time(Placer *self, uint32_t node)
{
    Table *table = self->table;
    const Window window = find_window(self, node);
    const int32_t ready = ready_time(self, node);
    const int32_t start = MIN(MAX(ready, window.low), window.high);
    const int32_t reach = MAX(table->interval, 1) - 1;
    const int32_t high = MIN(window.high, start + reach), low = MAX(window.low, high - reach);

    for (int32_t time = start; time <= high; time++)
        if (table_fits(table, table_row(table, time), node, 0))
            return time;
    for (int32_t time = start - 1; time >= low; time--)
        if (table_fits(table, table_row(table, time), node, 0))
            return time;
    return make_room(self, node, window, (Window){low, high});
}

static int compare_priorities(const void *a, const void *b)
{
    const uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;

    return (first > second) - (first < second);
}

/* Tight recurrences go first. Even variations keep to the input's order and spread it over the
 * interval, which needs the fewest registers; odd ones take whatever can issue soonest. */
static void choose_order(Placer *self, uint32_t variation)
{
    Table *table = self->table;

    for (uint32_t node = 0; node < table->count; node++) {
        const Component *component = component_of(table, node);
        const int32_t slack =
            -component->distance[(size_t)table->rank[node] * (component->count + 1)];
        const bool tight = component->count > 1 && slack * 4 <= table->interval;
        const uint32_t noise = variation > 1 ? random_below(&table->random, 3) : 0;
        const uint32_t position = (variation % 2 ? (uint32_t)table->soonest[node] : node) + noise;

        self->wish[node] = variation % 2 || tight
                               ? table->soonest[node]
                               : (int32_t)(node * (uint32_t)table->interval / table->count);
        self->weight[node] = BASE_WEIGHT;
        self->order[node] = (uint64_t)!tight << 63 | (uint64_t)position << 32 | node;
    }
    qsort(self->order, table->count, sizeof *self->order, compare_priorities);
}

bool table_place(Table *table, uint32_t variation, uint32_t steps)
{
    Placer self = {.table = table,
                   .order = NEW_RAW(table->arena, uint64_t, table->count),
                   .wish = NEW_RAW(table->arena, int32_t, table->count),
                   .weight = NEW_RAW(table->arena, uint32_t, table->count),
                   .placed = NEW(table->arena, bool, table->count)};

    table_clear(table);
    choose_order(&self, variation);
    for (;; steps--) {
        uint32_t next = 0;

        while (next < table->count && self.placed[(uint32_t)self.order[next]])
            next++;
        if (next == table->count)
            break;
        if (!steps)
            return false;
        const uint32_t node = (uint32_t)self.order[next];
        table_put(table, node, choose_time(&self, node));
        self.placed[node] = true;
    }
    table_settle(table);
    return true;
}
