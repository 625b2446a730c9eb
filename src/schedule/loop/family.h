/* Accesses whose addresses differ by constants, and the pointers that they are given. */
#ifndef SCHEDULE_LOOP_FAMILY_H
#define SCHEDULE_LOOP_FAMILY_H

#include "schedule/loop/problem.h"

typedef struct Family {
    Linear terms;
    int32_t stride; /* In one iteration of the unrolled body. */
    Reg own;        /* The register that is its whole address but for a constant, or NO_REG. */
    Indexes members;
    bool active, whole; /* It is being rewritten; it may not be split. */
} Family;

typedef struct Rewriter {
    Arena *arena;
    const Site *site;
    const Kit *kit;
    const Problem *problem;
    VEC(Family) families;
    uint32_t *family_of; /* By step, or NONE. */
    /* The result of one attempt. */
    Steps steps;
    bool *dropped;
    Ops before, biases, after;
    RegSet fresh, taken;
    Ops constants;
    bool split;
} Rewriter;

/* The mode of an access that takes a base and a constant, or OPCODE_UNKNOWN. */
OpcodeId offset_form(const Machine *machine, const Op *op);
/* Gives an access another mode, with `amount` as its offset, step or step register. */
void readdress(const Machine *machine, Step *step, OpcodeId form, Reg base, int32_t amount);
/* Ends the body with one increment, or two halves; false if even those do not fit. */
bool add_increments(Rewriter *self, Reg reg, int32_t amount, bool moves_pointer);
/* False, leaving the attempt spoilt, if registers or immediates run out. */
bool rewrite_family(Rewriter *self, const Family *family);

/* From its family's terms, at the start of the unrolled body. */
static inline int32_t address_of(const Step *step)
{
    return (int32_t)(step->reach->footprint.address.constant +
                     step->copy * (uint32_t)step->reach->stride);
}

#endif
