/* A program's blocks as steps, each decoded when it is first reached. */
#ifndef EXECUTE_CODE_H
#define EXECUTE_CODE_H

#include "execute/cpu.h"
#include "program/program.h"

/* Gives symbols their values. */
typedef struct Linker {
    uint32_t (*value)(void *context, SymbolId symbol);
    /* The read-only word at a literal plus an offset. If this is NULL, it is loaded. */
    uint32_t (*literal)(void *context, SymbolId symbol, int32_t offset);
    void *context;
} Linker;

/* One block. A bundle's steps give the same result one at a time as its operations do together. */
typedef struct Routine {
    const Step *first, *end;
    const Step *control; /* The last step, if it transfers control; or NULL. */
    uint32_t operations; /* Without nops. */
    uint32_t vector_steps;
    RegSet touched;
} Routine;

typedef struct Code {
    const Program *program;
    Arena *arena; /* Of the routines. */
    Plans *plans;
    Linker linker;
    const Routine **by_block;
    RegSet scalars; /* The registers that scalar steps can use. */
} Code;

Code code_start(Arena *arena, const Program *program, Plans *plans, Linker linker);
const Routine *code_decode(Code *code, BlockId id);
/* The same without its vector work. It touches only `scalars`. */
const Routine *code_outline(const Code *code, const Routine *whole);

static inline const Routine *code_routine(Code *code, BlockId block)
{
    return code->by_block[block] ? code->by_block[block] : code_decode(code, block);
}

/* Whether a jump or call names its target, rather than taking it from a register. */
static inline bool step_is_direct(const Step *step)
{
    return step->a == ZERO_REG;
}

/* What a label operand adds to its symbol. */
static inline int32_t op_label_offset(const Machine *machine, const Op *op)
{
    const unsigned count = op_info(machine, op)->immediate_count;

    return count ? op->imm[count - 1] : 0;
}

/* NONE if the name labels no block. */
BlockId block_labelled(const Program *program, const char *name);
/* The block that a direct jump, branch or call names in its own file, or NONE. */
BlockId named_block(const Program *program, const Op *op);

#endif
