/* One operation, and its effects as the tables give them. */
#ifndef PROGRAM_OP_H
#define PROGRAM_OP_H

#include "machine/machine.h"

typedef uint32_t OpId;
typedef uint32_t SymbolId;

typedef enum OpFlag {
    OP_LITERAL = 1 << 0,   /* Written with `_` or under no-transform: never widened or relaxed. */
    OP_RELAXED = 1 << 1,   /* The assembler rewrites it; see relax.h. Its meaning is unchanged. */
    OP_INVALID = 1 << 2,   /* An error was reported; the opcode is OPCODE_UNKNOWN. */
    OP_REWRITTEN = 1 << 3, /* Changed by the scheduler, so its text no longer says what it is. */
    OP_SPELLED = 1 << 4,   /* Written as an alias, or in the form `rsr a2, sar`. */
    OP_DISPLACED = 1 << 5, /* With OP_REWRITTEN: the immediates changed too. */
    OP_FAR = 1 << 6,       /* With OP_RELAXED: even the wide form does not reach its label. */
    OP_SCRATCH = 1 << 7,   /* The assembler may overwrite the register after its operands. */
} OpFlag;

typedef struct Op {
    OpcodeId opcode;
    uint16_t flags;             /* OpFlag */
    Reg reg[OPERAND_LIMIT + 1]; /* By operand; 0 for other operands, and at NO_OPERAND. */
    int32_t imm[IMMEDIATE_LIMIT];
    /* NONE, or a symbol to add to the last immediate or label. An OPCODE_UNKNOWN has a
     * SYMBOL_TEXT that holds the whole statement with its spacing normalised. */
    SymbolId symbol;
    Span span; /* From the mnemonic to the last operand; empty for one that the scheduler made. */
} Op;

static inline const Opcode *op_info(const Machine *machine, const Op *op)
{
    return &machine->opcodes[op->opcode];
}

static inline bool op_has(const Machine *machine, const Op *op, unsigned traits)
{
    return op_info(machine, op)->traits & traits;
}

static inline bool op_writes_file(const Machine *machine, const Op *op, FileId file)
{
    return op_info(machine, op)->files_written >> file & 1;
}

static inline bool op_names_file(const Machine *machine, const Op *op, FileId file)
{
    return (op_info(machine, op)->files_read | op_info(machine, op)->files_written) >> file & 1;
}

/* A masked gather may keep lanes of an earlier one, whose addresses its drain then reads too. */
static inline bool op_gathers_afresh(const Machine *machine, const Op *op)
{
    const Opcode *info = op_info(machine, op);

    return info->memory.kind == MEMORY_GATHER && !(info->files_read >> FILE_GVR & 1);
}

static inline Reg op_register(const Op *op, const Access *access)
{
    return (Reg)(op->reg[access->operand] + access->offset);
}

/* The number in an immediate or label operand, without any symbol. */
static inline int32_t op_immediate(const Machine *machine, const Op *op, unsigned operand)
{
    return op->imm[op_info(machine, op)->operand[operand].immediate];
}

/* NOLINTBEGIN(bugprone-macro-parentheses): it declares its argument. */
#define ACCESSES_BETWEEN(access, machine, op, first, end)                                          \
    for (const Access *access = (machine)->accesses + op_info((machine), (op))->first,             \
                      *access##_end = (machine)->accesses + op_info((machine), (op))->end;         \
         (access) < access##_end; (access)++)
/* NOLINTEND(bugprone-macro-parentheses) */
#define ACCESS_EACH(access, machine, op)                                                           \
    ACCESSES_BETWEEN(access, machine, op, first_access, first_read)
/* Only those that read, or that write; some do both. */
#define READ_EACH(access, machine, op)                                                             \
    ACCESSES_BETWEEN(access, machine, op, first_read, first_write)
#define WRITE_EACH(access, machine, op)                                                            \
    ACCESSES_BETWEEN(access, machine, op, first_write, write_end)

/* The opcode that stands for all its forms and addressing modes. */
static inline OpcodeId op_family(const Machine *machine, const Op *op)
{
    const OpcodeId *form = op_info(machine, op)->form;

    return form[FORM_OFFSET] ? form[FORM_OFFSET] : form[FORM_PLAIN];
}

/* Padding: a nop, but not a fence. */
static inline bool op_is_nop(const Machine *machine, const Op *op)
{
    return op_info(machine, op)->action == ACTION_NOP && !op_has(machine, op, TRAIT_BARRIER);
}

/* Whether it reads, and may write, every register and all memory. Calls do; returns do not. */
static inline bool op_touches_everything(const Machine *machine, const Op *op)
{
    const Opcode *info = op_info(machine, op);

    return (info->traits & (TRAIT_BARRIER | TRAIT_FENCE)) == TRAIT_BARRIER &&
           info->action != ACTION_RETURN;
}

/* Whether reg[0] = reg[1] is all that it does, as in `mov` and `or a2, a3, a3`. */
bool op_is_copy(const Machine *machine, const Op *op);

typedef struct Effects {
    RegSet reads, writes; /* A sticky access is in both. */
} Effects;

/* Adds the registers that the tables list; op_touches_everything is not counted. */
void op_add_effects(const Machine *machine, const Op *op, Effects *effects);

/* Those of `count` operations together. */
Effects ops_effects(const Machine *machine, const Op *ops, uint32_t count);

/* Where it may stand in braces, the form that the assembler widens it to included. */
SlotSet op_slots(const Machine *machine, const Op *op, bool with_likely);

/* A bit for each format that takes the operations in this order. */
uint32_t ops_formats(const Machine *machine, const Op *ops, unsigned count, bool with_likely);

/* The same operation as another opcode with the same operands, or with one source repeated or
 * not repeated (mov.n and or). It is marked OP_REWRITTEN. */
Op op_with_opcode(const Machine *machine, const Op *op, OpcodeId opcode);

/* Whether each immediate is in its opcode's range; labels and symbols are not looked at. */
bool op_immediates_fit(const Machine *machine, const Op *op);

#endif
