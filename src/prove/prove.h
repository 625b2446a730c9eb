/* Proves that two programs behave the same, by symbolic execution. */
#ifndef PROVE_PROVE_H
#define PROVE_PROVE_H

#include "program/liveness.h"
#include "program/pairing.h"

typedef struct Proof {
    bool proved;
    /* If it is not: the first region that resisted (or NONE), where, and why. */
    uint32_t region;
    Span span[SIDE_COUNT];
    const char *reason;
    /* What it rests on. */
    VEC(const Annotation *) annotations;
    VEC(OpcodeId) guessed_opcodes;
    bool used_abi;
    uint32_t joined; /* Regions that could be proved only together with those that lead to them. */
} Proof;

/* For one function of BEFORE, whose liveness is given. Everything is allocated in `scratch`. */
Proof prove_function(Arena *scratch, const Pairing *pairing, const Liveness *liveness,
                     FunctionId function);

#endif
