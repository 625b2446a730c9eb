/* The formulas that have been worked out lately. The two sides of a trial do the same work on the
 * same bytes, and a formula is pure, so the second side can take what the first one got. */
#ifndef EXECUTE_RECALL_H
#define EXECUTE_RECALL_H

#include "base/arena.h"
#include "execute/bytes.h"

enum { RECALL_UNIT = 8, RECALL_UNITS = UINT16_MAX, RECALL_SLOT_BITS = 11 };

/* It keeps frames: a question, and after it the answer, each a whole number of units. */
typedef struct Recall {
    Arena *arena;
    uint8_t *bytes; /* NULL until there is a formula. */
    size_t used;
    uint16_t slots[1 << RECALL_SLOT_BITS]; /* By hash: where the latest frame starts, from 1. */
} Recall;

static inline void recall_forget(Recall *recall)
{
    if (recall->used)
        memset(recall->slots, 0, sizeof recall->slots);
    recall->used = 0;
}

/* Where the next frame is to be written. */
static inline uint8_t *recall_room(Recall *recall, size_t frame_bytes)
{
    const size_t capacity = (size_t)RECALL_UNITS * RECALL_UNIT;

    if (!recall->bytes)
        recall->bytes = NEW_RAW(recall->arena, uint8_t, capacity);
    if (recall->used + frame_bytes > capacity)
        recall_forget(recall);
    return recall->bytes + recall->used;
}

/* An earlier frame with the same question as that one, byte for byte. If there is none it is NULL,
 * and the frame is kept, for the caller to put the answer in. */
static inline const uint8_t *recall_find(Recall *recall, uint64_t hash, size_t question_bytes,
                                         size_t frame_bytes)
{
    uint16_t *slot = &recall->slots[hash >> (64 - RECALL_SLOT_BITS)];

    if (*slot) {
        const uint8_t *known = recall->bytes + (size_t)(*slot - 1) * RECALL_UNIT;

        if (!memcmp(known, recall->bytes + recall->used, question_bytes))
            return known;
    }
    *slot = (uint16_t)(recall->used / RECALL_UNIT + 1);
    recall->used += frame_bytes;
    return NULL;
}

#endif
