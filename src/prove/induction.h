/* Proves a loop of AFTER, the kernel, against the walk's loop of BEFORE for every trip count. */
#ifndef PROVE_INDUCTION_H
#define PROVE_INDUCTION_H

#include "prove/walk.h"

/* AFTER is at the kernel's head, after `peeled` passes. Proves every path on from there. */
bool induction_prove(Walk *walk, const State *after, BlockId kernel, uint32_t peeled);

#endif
