/* Spreads independent items of work over threads. */
#ifndef BASE_PARALLEL_H
#define BASE_PARALLEL_H

#include "base/arena.h"

enum { WORKER_LIMIT = 64 };

typedef struct Worker {
    unsigned number; /* Below WORKER_LIMIT. */
    Arena *keep;     /* Lives as long as the caller's arena. */
    Arena *scratch;  /* Reset before each item. */
    void *state;     /* The work's own, from one item to the next; NULL at first. */
} Worker;

typedef void ParallelWork(void *context, uint32_t item, Worker *worker);

/* Calls work for each item below count, on at most `jobs` threads; 0 or 1 starts none. The work
 * may allocate only from its worker's arenas, and its result must not depend on the worker. */
void parallel_for(Arena *arena, unsigned jobs, uint32_t count, ParallelWork *work, void *context);

#endif
