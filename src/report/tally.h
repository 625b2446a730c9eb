/* Counters by 64-bit key. */
#ifndef REPORT_TALLY_H
#define REPORT_TALLY_H

#include "base/arena.h"

typedef struct TallyEntry TallyEntry;

/* Start one as `Tally tally = {.arena = arena}`. */
typedef struct Tally {
    Arena *arena;
    TallyEntry *entries;
    size_t count, capacity;
} Tally;

/* The key's counter, which starts at 0; valid until the next call. */
uint32_t *tally_at(Tally *tally, uint64_t key);
/* A key for a string, the same on every host. */
uint64_t tally_key(const char *string);

#endif
