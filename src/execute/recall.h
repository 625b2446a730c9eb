/* The formulas that have been worked out lately. The two sides of a trial do the same work on the
 * same bytes, and a formula is pure, so the second side can take what the first one got. */
#ifndef EXECUTE_RECALL_H
#define EXECUTE_RECALL_H

#include "base/arena.h"

typedef struct Recall Recall;

Recall *recall_create(Arena *arena);
void recall_forget(Recall *recall);
/* Room for a frame: a question, and after it the answer. Sizes are multiples of 8. */
uint8_t *recall_room(Recall *recall, size_t frame_bytes);
/* For the frame in that room: an earlier one with the same question, byte for byte. If there is
 * none it is NULL, and this frame is kept, for the caller to put its answer in. */
const uint8_t *recall_find(Recall *recall, uint64_t hash, size_t question_bytes,
                           size_t frame_bytes);

#endif
