#include "execute/recall.h"

#include <string.h>

enum { CAPACITY = 512 * 1024, SLOT_BITS = 12 };

/* A place counts all the bytes that were ever kept, so forgetting has no slots to clear. */
struct Recall {
    Arena *arena;
    uint8_t *bytes;      /* NULL until there is a formula. */
    uint64_t first, end; /* The places of what `bytes` holds. */
    uint64_t *slots;     /* By hash: the place of the latest frame. */
};

Recall *recall_create(Arena *arena)
{
    return arena_copy(arena, &(Recall){.arena = arena, .first = 1, .end = 1}, 1, sizeof(Recall));
}

void recall_forget(Recall *recall)
{
    recall->first = recall->end;
}

uint8_t *recall_room(Recall *recall, size_t frame_bytes)
{
    if (!recall->bytes) {
        recall->slots = NEW(recall->arena, uint64_t, 1U << SLOT_BITS);
        recall->bytes = NEW_RAW(recall->arena, uint8_t, CAPACITY);
    }
    if (recall->end - recall->first + frame_bytes > CAPACITY)
        recall_forget(recall);
    return recall->bytes + (recall->end - recall->first);
}

const uint8_t *recall_find(Recall *recall, uint64_t hash, size_t question_bytes, size_t frame_bytes)
{
    const uint8_t *frame = recall->bytes + (recall->end - recall->first);
    uint64_t *slot = &recall->slots[hash >> (64 - SLOT_BITS)];

    if (*slot >= recall->first) {
        const uint8_t *known = recall->bytes + (*slot - recall->first);

        if (!memcmp(known, frame, question_bytes))
            return known;
    }
    *slot = recall->end;
    recall->end += frame_bytes;
    return NULL;
}
