#include "base/relay.h"

#include <pthread.h>

struct Relay {
    RelayWork *work;
    void *context;
    pthread_t thread;
    bool started;
    pthread_mutex_t lock; /* Over the rest. */
    pthread_cond_t has_room, has_item;
    uint32_t count, in_use, unclaimed;
    bool ready[RELAY_DEPTH];
};

/* Prepares the next item if there is room for it, letting go of the lock meanwhile. */
static bool prepare_one(Relay *relay, unsigned thread)
{
    const uint32_t item = relay->unclaimed;

    if (item >= relay->count || item - relay->in_use >= RELAY_DEPTH)
        return false;
    relay->unclaimed++;
    pthread_mutex_unlock(&relay->lock);
    relay->work(relay->context, item, thread);
    pthread_mutex_lock(&relay->lock);
    relay->ready[item % RELAY_DEPTH] = true;
    pthread_cond_signal(&relay->has_item);
    return true;
}

static void *run_ahead(void *context)
{
    Relay *relay = context;

    pthread_mutex_lock(&relay->lock);
    while (relay->unclaimed < relay->count)
        if (!prepare_one(relay, 1))
            pthread_cond_wait(&relay->has_room, &relay->lock);
    pthread_mutex_unlock(&relay->lock);
    return NULL;
}

static void stop(void *context)
{
    Relay *relay = context;

    pthread_mutex_lock(&relay->lock);
    relay->count = 0;
    pthread_cond_signal(&relay->has_room);
    pthread_mutex_unlock(&relay->lock);
    if (relay->started)
        pthread_join(relay->thread, NULL);
    pthread_cond_destroy(&relay->has_room);
    pthread_cond_destroy(&relay->has_item);
    pthread_mutex_destroy(&relay->lock);
}

Relay *relay_start(Arena *arena, uint32_t count, RelayWork *work, void *context)
{
    Relay *relay = NEW(arena, Relay, 1);

    *relay = (Relay){.work = work,
                     .context = context,
                     .lock = PTHREAD_MUTEX_INITIALIZER,
                     .has_room = PTHREAD_COND_INITIALIZER,
                     .has_item = PTHREAD_COND_INITIALIZER,
                     .count = count};
    arena_defer(arena, stop, relay);
    /* A thread that cannot start leaves all the work to the caller. */
    relay->started = pthread_create(&relay->thread, NULL, run_ahead, relay) == 0;
    return relay;
}

void relay_await(Relay *relay, uint32_t item)
{
    pthread_mutex_lock(&relay->lock);
    relay->in_use = item;
    /* Waking a thread costs about as much as an item, so it is woken for many. */
    if (relay->unclaimed - item <= RELAY_DEPTH / 2)
        pthread_cond_signal(&relay->has_room);
    while (!relay->ready[item % RELAY_DEPTH])
        if (!prepare_one(relay, 0))
            pthread_cond_wait(&relay->has_item, &relay->lock);
    relay->ready[item % RELAY_DEPTH] = false;
    pthread_mutex_unlock(&relay->lock);
}
