/* A second thread that prepares items ahead of the one that uses them in order. */
#ifndef BASE_RELAY_H
#define BASE_RELAY_H

#include "base/arena.h"

/* At most so many items are ready or in use, so each can have the room `item % RELAY_DEPTH`. */
enum { RELAY_DEPTH = 32, RELAY_THREADS = 2 };

/* It may not allocate. `thread` is 0 on the caller's, which helps when it would have to wait. */
typedef void RelayWork(void *context, uint32_t item, unsigned thread);

typedef struct Relay Relay;

/* The thread is stopped when the arena is reset or destroyed. */
Relay *relay_start(Arena *arena, uint32_t count, RelayWork *work, void *context);
/* Returns once the item is prepared. Each is asked for in turn, and is in use until the next is. */
void relay_await(Relay *relay, uint32_t item);

#endif
