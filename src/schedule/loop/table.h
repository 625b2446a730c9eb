/* A modulo schedule in the making: a time for each node, and the row that the time falls in. */
#ifndef SCHEDULE_LOOP_TABLE_H
#define SCHEDULE_LOOP_TABLE_H

#include "schedule/exact.h"
#include "schedule/loop/problem.h"

/* Nodes whose times are equal modulo the interval, and so share a bundle. */
typedef struct Row {
    uint32_t node[BUNDLE_LIMIT];
    uint32_t count;
    uint64_t key; /* The sum of their kinds. */
} Row;

enum { MEMO_SIZE = 4096, NO_PATH = INT32_MIN / 4 };

/* A set of nodes that depend on each other around the loop; most have just one. */
typedef struct Component {
    uint32_t first, count; /* In Table.members. */
    int32_t *distance;     /* [a * count + b]: the least that b issues after a. */
} Component;

typedef struct Table {
    Arena *arena;
    const Problem *problem;
    uint32_t count;
    int32_t interval;
    int32_t *time;
    Row *rows;
    Row **row_of; /* By node, while it is placed. */
    uint64_t random;
    /* Whether sets of operations fit a bundle, remembered by the sum of their kinds. */
    uint64_t *kind, *memo;
    VEC(Component) components; /* Each before those that depend on it. */
    uint32_t *members;
    uint32_t *component_of, *rank; /* By node: its component, and its place in that. */
    int32_t *soonest;              /* By node: its time if resources were no limit. */
} Table;

/* The interval must be no less than the recurrence bound. The memo, MEMO_SIZE zeros at first, may
 * serve any number of tables. */
Table *table_create(Arena *arena, const Problem *problem, int32_t interval, uint64_t *memo);

static inline Row *table_row(const Table *table, int32_t time)
{
    return &table->rows[floor_modulo(time, table->interval)];
}

static inline int32_t edge_gap(const Table *table, const Edge *edge)
{
    return edge->latency - edge->distance * table->interval;
}

/* Whether the node can join the row, once the members in the mask `without` have left. */
bool table_try_bundle(const Table *table, const Row *row, uint32_t node, unsigned without);

/* The same, remembered. */
static inline bool table_fits(Table *table, const Row *row, uint32_t node, unsigned without)
{
    uint64_t key = row->key + table->kind[node];

    for (unsigned rest = without; rest; rest &= rest - 1)
        key -= table->kind[row->node[__builtin_ctz(rest)]];
    uint64_t *memo = &table->memo[(key >> 20) % MEMO_SIZE];
    if ((*memo & ~UINT64_C(1)) != key)
        *memo = key | table_try_bundle(table, row, node, without);
    return *memo & 1;
}

static inline void table_put(Table *table, uint32_t node, int32_t time)
{
    Row *row = table_row(table, time);

    table->time[node] = time;
    table->row_of[node] = row;
    row->node[row->count++] = node;
    row->key += table->kind[node];
}

static inline void table_lift(Table *table, uint32_t node)
{
    Row *row = table->row_of[node];
    uint32_t at = 0;

    while (row->node[at] != node)
        at++;
    row->node[at] = row->node[--row->count];
    row->key -= table->kind[node];
}

void table_clear(Table *table);
/* Moves each component on by whole intervals, until the edges between components hold too. */
void table_settle(Table *table);

/* The fewest bundles that hold the nodes, in fractions of 1 / scale; dearer than resource_bound,
 * and sometimes higher. */
uint32_t table_least_bundles(Table *table, uint32_t scale);

/* Iterative modulo scheduling, in at most `steps` placements. Each variation tries another order.
 */
bool table_place(Table *table, uint32_t variation, uint32_t steps);

/* Puts the question to exact search instead, and fills the table if it can. */
Verdict table_solve(Table *table, uint32_t conflict_budget);

/* How hard to press for short lifetimes. */
typedef struct Pressure {
    uint32_t moves;
    uint32_t weight[FILE_COUNT];
    int32_t copies; /* Lifetimes longer than this many intervals cost extra. */
    /* Once a file has run out, each value too many at any time costs, and there being none ends the
     * search. */
    bool counted[FILE_COUNT];
} Pressure;

/* Each file weighs as much as it is scarce. False if one cannot hold its values at this interval,
 * whatever the schedule; that is then *scarce. */
bool pressure_estimate(const Table *table, Pressure *pressure, FileId *scarce);
/* Rearranges the rows of a complete schedule for shorter waits, whatever that does to its stages.
 */
void table_mesh(Table *table, const Pressure *pressure, uint32_t moves);
/* Gives a complete schedule the best stages for its rows. */
void table_stage(Table *table, const Pressure *pressure);
/* Improves a complete schedule by local search, and puts its first operation in stage 0. Returns
 * how many values too many there are in the counted files, summed over the rows. */
int32_t table_tighten(Table *table, const Pressure *pressure);
/* Whether no schedule could have fewer stages or copies. */
bool table_is_tight(const Table *table, const Pressure *pressure);
/* The time until which an instance of a web that is not steady holds its register. */
int32_t web_end(const Table *table, const Web *web);

#endif
