/* What the assembler makes of a line whose operand does not fit. */
#ifndef PROGRAM_RELAX_H
#define PROGRAM_RELAX_H

#include "program/op.h"

enum { EXPANSION_LIMIT = RELAX_LIMIT + 1 };

/* The instructions that an OP_RELAXED line becomes, one a cycle, for timing and size only: their
 * registers are right, their immediates need not be. Executing the line itself gives its value. */
unsigned relax_expand(const Machine *machine, const Op *op, Op out[EXPANSION_LIMIT]);
/* Their size. For a line that is not marked yet, 0 says that no rewriting makes it fit. */
unsigned relax_bytes(const Machine *machine, const Op *op);

/* A label is always the last operand. */
static inline bool opcode_has_label(const Opcode *info)
{
    return info->operand_count && info->operand[info->operand_count - 1].kind == OPERAND_LABEL;
}

#endif
