#include "base/parallel.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct {
    ParallelWork *work;
    void *context;
    uint32_t count;
    atomic_uint_fast64_t next;
    atomic_bool failed;
} Queue;

typedef struct {
    Queue *queue;
    Worker worker;
    pthread_t thread;
    bool started;
} Lane;

static void drain(void *context)
{
    Lane *lane = context;
    Queue *queue = lane->queue;

    lane->worker.scratch = arena_child(lane->worker.keep);
    while (!atomic_load(&queue->failed)) {
        const uint_fast64_t item = atomic_fetch_add(&queue->next, 1);

        if (item >= queue->count)
            break;
        queue->work(queue->context, (uint32_t)item, &lane->worker);
        arena_reset(lane->worker.scratch);
    }
    arena_destroy(lane->worker.scratch);
}

static void *run_lane(void *context)
{
    Lane *lane = context;

    lane->worker.keep = arena_create();
    if (!lane->worker.keep || !arena_guard(lane->worker.keep, drain, lane))
        atomic_store(&lane->queue->failed, true);
    return NULL;
}

void parallel_for(Arena *arena, unsigned jobs, uint32_t count, ParallelWork *work, void *context)
{
    Queue queue = {.work = work, .context = context, .count = count};
    Lane lanes[WORKER_LIMIT];
    const unsigned used = MAX(1, MIN(MIN(jobs, count), WORKER_LIMIT));

    for (unsigned i = 0; i < used; i++) {
        lanes[i] = (Lane){.queue = &queue, .worker.number = i};
        /* A thread that cannot start leaves its share to the others. */
        if (i > 0)
            lanes[i].started = pthread_create(&lanes[i].thread, NULL, run_lane, &lanes[i]) == 0;
    }
    run_lane(&lanes[0]);
    for (unsigned i = 0; i < used; i++) {
        if (lanes[i].started)
            pthread_join(lanes[i].thread, NULL);
        if (lanes[i].worker.keep)
            arena_adopt(arena, lanes[i].worker.keep);
    }
    if (atomic_load(&queue.failed))
        arena_fail(arena);
}
