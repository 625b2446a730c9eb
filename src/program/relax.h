/* What the assembler makes of a line whose operand does not fit. */
#ifndef PROGRAM_RELAX_H
#define PROGRAM_RELAX_H

#include "program/op.h"

enum { EXPANSION_LIMIT = RELAX_LIMIT + 1 };

/* The instructions that an OP_RELAXED line becomes, one a cycle, for timing and size only: their
 * registers are right, their immediates need not be. Executing the line itself gives its value. */
unsigned relax_expand(const Machine *machine, const Op *op, Op out[EXPANSION_LIMIT]);

#endif
