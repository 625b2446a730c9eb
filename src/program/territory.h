/* Cuts a program into parts that can be analysed apart, and so at the same time. */
#ifndef PROGRAM_TERRITORY_H
#define PROGRAM_TERRITORY_H

#include "program/program.h"

/* A run of blocks that no edge enters or leaves. */
typedef struct Territory {
    BlockId first_block;
    uint32_t block_count;
    BundleId first_bundle;
    uint32_t bundle_count;
} Territory;

typedef VEC(Territory) Territories;

/* Whole functions, in the order of the text. Small neighbours are joined, so that each is worth a
 * thread's while. */
Territories territories_find(Arena *arena, const Program *program);
/* The same, but a function may be cut too: a file that declares none is all one. */
Territories territories_find_finer(Arena *arena, const Program *program);

#endif
