/* The formulas that have been worked out lately. The two sides of a trial do the same work on the
 * same bytes, and a formula is pure, so the second side can take what the first one got. */
#ifndef EXECUTE_RECALL_H
#define EXECUTE_RECALL_H

#include "base/arena.h"
#include "execute/bytes.h"

enum { RECALL_CAPACITY = 512 * 1024, RECALL_SLOT_BITS = 12 };

/* It keeps frames: a question, and after it the answer, each a multiple of 8 bytes. A place counts
 * all the bytes that were ever kept, so forgetting has no slots to clear. */
typedef struct Recall {
    Arena *arena;
    uint8_t *bytes;      /* NULL until there is a formula. */
    uint64_t *slots;     /* By hash: the place of the latest frame. */
    uint64_t first, end; /* The places of what `bytes` holds. */
} Recall;

static inline void recall_forget(Recall *recall)
{
    recall->first = ++recall->end;
}

/* Where the next frame is to be written. */
static inline uint8_t *recall_room(Recall *recall, size_t frame_bytes)
{
    if (!recall->bytes) {
        recall->slots = NEW(recall->arena, uint64_t, 1U << RECALL_SLOT_BITS);
        recall->bytes = NEW_RAW(recall->arena, uint8_t, RECALL_CAPACITY);
        recall_forget(recall);
    }
    if (recall->end - recall->first + frame_bytes > RECALL_CAPACITY)
        recall_forget(recall);
    return recall->bytes + (recall->end - recall->first);
}

/* An earlier frame with the same question as that one, byte for byte. If there is none it is NULL,
 * and the frame is kept, for the caller to put the answer in. */
static inline const uint8_t *recall_find(Recall *recall, uint64_t hash, size_t question_bytes,
                                         size_t frame_bytes)
{
    const uint8_t *frame = recall->bytes + (recall->end - recall->first);
    uint64_t *slot = &recall->slots[hash >> (64 - RECALL_SLOT_BITS)];

    if (*slot >= recall->first) {
        const uint8_t *known = recall->bytes + (*slot - recall->first);

        if (!memcmp(known, frame, question_bytes))
            return known;
    }
    *slot = recall->end;
    recall->end += frame_bytes;
    return NULL;
}

#endif
