/* Shortens the waits in a table that was packed with no regard to them.
 *
 * Starting with the longest chain, each node moves as near to its settled neighbours as it can
 * without spoiling the packing: into room that is free, or in exchange for a node or a whole row
 * that has not been settled. Its own row will do at worst. Nodes on recurrences stay in theirs. */
#include "schedule/loop/place.h"

typedef struct Seater {
    Table *table;
    bool *settled, *pinned; /* By node: its time is chosen; its row is. */
    int64_t *urgency;
} Seater;

static void survey(Seater *self)
{
    const Table *table = self->table;

    for (uint32_t node = 0; node < table->count; node++) {
        int64_t height = 0;

        for (uint32_t other = 0; other < table->count; other++) {
            self->pinned[node] |= other != node && paths_circle(&table->paths, node, other);
            height = MAX(height, paths_row(&table->paths, node)[other]);
        }
        self->urgency[node] = (table->soonest[node] + height) * FAR + height;
    }
}

static uint32_t most_urgent(const Seater *self)
{
    uint32_t best = NONE;

    for (uint32_t node = 0; node < self->table->count; node++)
        if (!self->settled[node] && (best == NONE || self->urgency[node] > self->urgency[best]))
            best = node;
    return best;
}

/* Just after its settled inputs, looking on from there; or else just before its settled users. */
static int32_t best_time(const Seater *self, uint32_t node, int32_t *way)
{
    const Table *table = self->table;
    const Problem *problem = table->problem;
    int32_t low = INT32_MIN, high = INT32_MAX;

    for (uint32_t i = problem->first_in[node]; i < problem->first_in[node + 1]; i++) {
        const Edge *edge = &problem->graph.edges.at[problem->in[i]];

        if (self->settled[edge->from])
            low = MAX(low, table->time[edge->from] + edge_gap(edge, table->interval));
    }
    for (uint32_t i = problem->first_out[node]; i < problem->first_out[node + 1]; i++) {
        const Edge *edge = &problem->graph.edges.at[i];

        if (self->settled[edge->to])
            high = MIN(high, table->time[edge->to] - edge_gap(edge, table->interval));
    }
    *way = low == INT32_MIN && high != INT32_MAX ? -1 : 1;
    return *way < 0 ? high : low == INT32_MIN ? table->time[node] : low;
}

static bool is_unpinned(const Seater *self, const Row *row)
{
    for (uint32_t i = 0; i < row->count; i++)
        if (self->pinned[row->node[i]])
            return false;
    return true;
}

/* Gives the node that time, if the packing allows it. */
static bool try_seat(const Seater *self, uint32_t node, int32_t time)
{
    Table *table = self->table;
    const Row *own = table->row_of[node], *row = table_row(table, time);
    const int32_t was = table->time[node];

    if (row == own || (!self->pinned[node] && table_fits(table, row, node, 0))) {
        table_lift(table, node);
        table_put(table, node, time);
        return true;
    }
    for (uint32_t i = 0; i < row->count && !self->pinned[node]; i++) {
        const uint32_t other = row->node[i];

        if (self->pinned[other] || !table_fits(table, row, node, 1U << i) ||
            !table_fits(table, own, other, 1U << table_seat(table, node)))
            continue;
        table_lift(table, node);
        table_lift(table, other);
        table_put(table, node, time);
        table_put(table, other, was);
        return true;
    }
    if (!is_unpinned(self, own) || !is_unpinned(self, row))
        return false;
    table_swap_rows(table, was, time);
    return true;
}

void table_reseat(Table *table)
{
    Seater self = {table, NEW(table->arena, bool, table->count),
                   NEW(table->arena, bool, table->count),
                   NEW_RAW(table->arena, int64_t, table->count)};

    survey(&self);
    for (uint32_t node; (node = most_urgent(&self)) != NONE;) {
        int32_t way, time = best_time(&self, node, &way);

        while (!try_seat(&self, node, time))
            time += way;
        self.settled[node] = self.pinned[node] = true;
    }
    table_settle(table);
}
