/* A modulo schedule in the making: a time for each node, and the row that the time falls in. */
#ifndef SCHEDULE_LOOP_TABLE_H
#define SCHEDULE_LOOP_TABLE_H

#include "schedule/exact.h"
#include "schedule/loop/paths.h"
#include "schedule/loop/rows.h"

enum { LEAST_STAGES = 2 };

typedef struct Table {
    Arena *arena;
    const Problem *problem;
    uint32_t count;
    int32_t interval;
    int32_t *time;
    Row *rows;
    Row **row_of; /* By node, while it is placed. */
    uint64_t random;
    Fitter fitter;
    Paths paths;
    int32_t *soonest; /* By node: its time if resources were no limit. */
} Table;

/* The interval must be no less than the recurrence bound. */
Table *table_create(Arena *arena, const Problem *problem, int32_t interval, const Fitter *fitter);

static inline Row *table_row(const Table *table, int32_t time)
{
    return &table->rows[floor_modulo(time, table->interval)];
}

static inline bool table_fits(const Table *table, const Row *row, uint32_t node, unsigned without)
{
    return row_fits(&table->fitter, row, node, without);
}

static inline void table_put(Table *table, uint32_t node, int32_t time)
{
    Row *row = table_row(table, time);

    table->time[node] = time;
    table->row_of[node] = row;
    row_add(&table->fitter, row, node);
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
    row_remove(&table->fitter, table->row_of[node], table_seat(table, node));
}

/* A bit for the place of each node that reads instance 0 of a web at that time; or any instance, if
 * the web is steady. */
unsigned table_readers(const Table *table, const Web *web, int32_t time);

void table_clear(Table *table);
/* Moves the nodes in the row of each time by as much as takes that time to the other. */
void table_swap_rows(Table *table, int32_t first, int32_t second);
/* Moves every node by so many cycles. */
void table_shift(Table *table, int32_t amount);
/* Given that the edges on recurrences hold, moves nodes on by whole intervals until all do. */
void table_settle(Table *table);

/* Fills the table by exact search, if it can. */
Verdict table_solve(Table *table, uint32_t conflict_budget);

#endif
