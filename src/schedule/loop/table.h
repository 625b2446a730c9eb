/* A modulo schedule in the making: a time for each node, and the row that the time falls in. */
#ifndef SCHEDULE_LOOP_TABLE_H
#define SCHEDULE_LOOP_TABLE_H

#include "schedule/exact.h"
#include "schedule/loop/paths.h"

/* Nodes whose times are equal modulo the interval, and so share a bundle. */
typedef struct Row {
    uint32_t node[BUNDLE_LIMIT];
    uint32_t count;
    uint64_t key; /* The sum of their kinds. */
} Row;

enum { MEMO_SIZE = 4096, LEAST_STAGES = 2 };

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
    Paths paths;
    int32_t *soonest; /* By node: its time if resources were no limit. */
} Table;

/* The interval must be no less than the recurrence bound. The memo, MEMO_SIZE zeros at first, may
 * serve any number of tables. */
Table *table_create(Arena *arena, const Problem *problem, int32_t interval, uint64_t *memo);

static inline Row *table_row(const Table *table, int32_t time)
{
    return &table->rows[floor_modulo(time, table->interval)];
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

/* A placed node's place in its row. */
static inline unsigned table_seat(const Table *table, uint32_t node)
{
    unsigned at = 0;

    while (table->row_of[node]->node[at] != node)
        at++;
    return at;
}

static inline void table_lift(Table *table, uint32_t node)
{
    Row *row = table->row_of[node];
    const unsigned at = table_seat(table, node);

    row->node[at] = row->node[--row->count];
    row->key -= table->kind[node];
}

/* A bit for the place of each node that reads instance 0 of a web at that time; or any instance, if
 * the web is steady. */
unsigned table_readers(const Table *table, const Web *web, int32_t time);

void table_clear(Table *table);
/* Moves every node by so many cycles. */
void table_shift(Table *table, int32_t amount);
/* Given that the edges on recurrences hold, moves nodes on by whole intervals until all do. */
void table_settle(Table *table);

/* The fewest bundles that hold the nodes, in fractions of 1 / scale; dearer than resource_bound,
 * and sometimes higher. */
uint32_t table_least_bundles(Table *table, uint32_t scale);

/* Fills the table by exact search, if it can. */
Verdict table_solve(Table *table, uint32_t conflict_budget);

#endif
