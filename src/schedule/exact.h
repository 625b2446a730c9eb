/* Exact search, as a satisfiability problem. */
#ifndef SCHEDULE_EXACT_H
#define SCHEDULE_EXACT_H

#include "schedule/graph.h"

typedef enum Verdict { VERDICT_FOUND, VERDICT_IMPOSSIBLE, VERDICT_GAVE_UP } Verdict;

typedef struct ExactQuestion {
    const Graph *graph;
    uint32_t interval; /* Cycles that are equal modulo this share a bundle; 0 for a block. */
    const int32_t *earliest,
        *latest;              /* By node, from 0; the edges need not be reflected in them. */
    uint32_t conflict_budget; /* 0 for the default. */
} ExactQuestion;

/* Looks for a cycle for each node that obeys the edges, the formats and the ports. */
Verdict exact_schedule(Arena *scratch, const ExactQuestion *question, int32_t *cycles);

/* The fewest bundles that can hold the nodes, as a fraction of `scale`: with a scale of 2, three
 * loads give 3. Names what sets it in *limit ("slot 2", "memory ports"), unless that is NULL. */
uint32_t resource_bound(Arena *scratch, const Graph *graph, uint32_t scale, const char **limit);

#endif
