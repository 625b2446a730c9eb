/* Cuts a program into parts that can be analysed apart, and so at the same time. */
#ifndef PROGRAM_TERRITORY_H
#define PROGRAM_TERRITORY_H

#include "program/program.h"

/* A run of whole functions that no edge enters or leaves. */
typedef struct Territory {
    BlockId first_block;
    uint32_t block_count;
    BundleId first_bundle;
    uint32_t bundle_count;
} Territory;

typedef VEC(Territory) Territories;

/* In the order of the text. Small neighbours are joined, so that each is worth a thread's while. */
Territories territories_find(Arena *arena, const Program *program);

#endif
