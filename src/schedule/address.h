/* The scheduler's view of addresses: each `a` register as a linear sum of unknown values. */
#ifndef SCHEDULE_ADDRESS_H
#define SCHEDULE_ADDRESS_H

#include "program/lineage.h"

enum { LINEAR_TERMS = 3 };

/* constant + the sum of scale[i] * unknown[i], modulo 2^32. Unknowns below AR_LIMIT are the
 * registers' values at the start; they ascend, and unused terms are all zeros. */
typedef struct Linear {
    uint32_t constant;
    uint32_t unknown[LINEAR_TERMS], scale[LINEAR_TERMS];
} Linear;

typedef struct AddressTracker {
    const Program *program;
    Linear reg[AR_LIMIT];
    LineageState lineage;
    uint32_t next_unknown;
    bool has_lineage; /* Otherwise no address can gain one, and it is not followed. */
} AddressTracker;

/* The bytes that one operation may touch. */
typedef struct Footprint {
    Linear address;
    Lineage lineage;
    uint8_t grain, extent; /* As in Memory. */
    bool traps;            /* It is aligned, or the program faults. */
    bool writes;
    bool constant; /* A literal, which no store changes. */
} Footprint;

void address_start(AddressTracker *tracker, const Program *program, LineageState lineage);
/* The footprint of a memory operation that is about to be stepped over. */
Footprint address_footprint(AddressTracker *tracker, const Op *op);
void address_step_together(AddressTracker *tracker, const Op *ops, unsigned count);

static inline void address_step(AddressTracker *tracker, const Op *op)
{
    address_step_together(tracker, op, 1);
}

/* Whether b - a is a constant, and which. */
bool linear_difference(const Linear *a, const Linear *b, int32_t *difference);
/* Whether two accesses are apart when b's address is `distance` past a's. */
bool footprints_apart_at(const Footprint *a, const Footprint *b, int64_t distance);
/* Whether two accesses provably touch no common byte. */
bool footprints_apart(const Lineages *lineages, const Footprint *a, const Footprint *b);

#endif
