/* Which of a loop's operations can share a bundle. */
#ifndef SCHEDULE_LOOP_ROWS_H
#define SCHEDULE_LOOP_ROWS_H

#include "schedule/graph.h"

/* Nodes whose times are equal modulo the interval, and so share a bundle. */
typedef struct Row {
    uint32_t node[BUNDLE_LIMIT];
    uint32_t count;
    uint64_t key; /* The sum of their kinds. */
} Row;

enum { MEMO_BITS = 12, MEMO_SIZE = 1 << MEMO_BITS };

typedef struct Fitter {
    const Graph *graph;
    uint64_t *kind; /* By node: equal for those that take the same slots and ports. */
    uint64_t *memo; /* Whether sets of nodes fit, by the sum of their kinds. */
} Fitter;

/* The memo, MEMO_SIZE zeros at first, may serve any number of graphs. */
Fitter fitter_create(Arena *arena, const Graph *graph, uint64_t *memo);

/* Whether the node can join the row, once the members in the mask `without` have left. */
bool row_try(const Fitter *fitter, const Row *row, uint32_t node, unsigned without);

/* The same, remembered. */
static inline bool row_fits(const Fitter *fitter, const Row *row, uint32_t node, unsigned without)
{
    uint64_t key = row->key + fitter->kind[node];

    for (unsigned rest = without; rest; rest &= rest - 1)
        key -= fitter->kind[row->node[__builtin_ctz(rest)]];
    uint64_t *memo = &fitter->memo[key >> (64 - MEMO_BITS)];
    if ((*memo & ~UINT64_C(1)) != key)
        *memo = key | row_try(fitter, row, node, without);
    return *memo & 1;
}

static inline void row_add(const Fitter *fitter, Row *row, uint32_t node)
{
    row->node[row->count++] = node;
    row->key += fitter->kind[node];
}

static inline void row_remove(const Fitter *fitter, Row *row, unsigned place)
{
    row->key -= fitter->kind[row->node[place]];
    row->node[place] = row->node[--row->count];
}

/* The fewest bundles that hold the nodes, in fractions of 1 / scale; dearer than resource_bound,
 * whose result is `known`, and sometimes higher. */
uint32_t least_bundles(const Fitter *fitter, uint32_t scale, uint32_t known);

#endif
