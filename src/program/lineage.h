/* The meaning of `noalias`: which of the listed values each `a` register derives from. */
#ifndef PROGRAM_LINEAGE_H
#define PROGRAM_LINEAGE_H

#include "program/program.h"

/* A bit for each value that the function's `noalias` annotations list; those past the last bit
 * are ignored. A value loaded from memory involves none. */
typedef struct Lineage {
    uint32_t based_on; /* It is this value plus other terms. */
    uint32_t involves; /* It was computed from these, based_on included. */
} Lineage;

typedef struct LineageState {
    Lineage reg[AR_LIMIT];
    uint32_t elsewhere;       /* What any other register or state may involve. */
    uint16_t roots[AR_LIMIT]; /* The registers whose arguments or loaded values each comes from. */
} LineageState;

enum { LINEAGE_VALUE_LIMIT = 32 };

typedef struct Lineages {
    const Program *program;
    BlockId first_block;
    LineageState *at_entry; /* By block of the function, after its own annotations; may be NULL. */
    uint32_t group_count;
    uint32_t group[LINEAGE_VALUE_LIMIT]; /* The values of each annotation. */
    const Annotation *annotation[LINEAGE_VALUE_LIMIT];
} Lineages;

Lineages lineages_compute(Arena *arena, const Program *program, FunctionId id);
/* The state at the start of a block; all zeros in a function with no annotation. */
LineageState lineages_at(const Lineages *lineages, BlockId block);
/* Steps over `count` operations that issue together. */
void lineage_step(const Machine *machine, LineageState *state, const Op *ops, unsigned count);
/* The lineage of the address that a memory operation is about to use. */
Lineage lineage_of_address(const Machine *machine, const LineageState *state, const Op *op);
/* The annotation that keeps two addresses apart, or NULL. */
const Annotation *lineages_separate(const Lineages *lineages, Lineage a, Lineage b);

#endif
