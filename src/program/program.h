/* An assembly file as read: operations in bundles, in blocks, in functions, all in the order of
 * the text. A program never changes; a pass edits its text, and the result is read again. */
#ifndef PROGRAM_PROGRAM_H
#define PROGRAM_PROGRAM_H

#include "program/data.h"
#include "program/op.h"
#include "program/symbols.h"

typedef uint32_t BundleId;
typedef uint32_t BlockId;
typedef uint32_t FunctionId;

typedef enum BundleFlag {
    BUNDLE_BRACED = 1 << 0,
    BUNDLE_INVALID = 1 << 1, /* The reader reported an error in it. */
} BundleFlag;

/* Operations that issue together, every nop included. A line without braces is a bundle of one. */
typedef struct Bundle {
    OpId first_op;
    Span span;        /* The braces, or the lone operation. */
    uint16_t allowed; /* RULE_BITs from `allow`. */
    uint8_t op_count; /* May exceed BUNDLE_LIMIT in a faulty program. */
    uint8_t format;   /* As named inside the braces, or NO_FORMAT. */
    uint8_t bytes;    /* In the model, after relaxation. */
    uint8_t flags;    /* BundleFlag */
} Bundle;

typedef enum BlockFlag {
    BLOCK_ENTRY = 1 << 0,     /* Entered otherwise than by its function's edges: a function's first
                                 block, a call's target, a label whose address is taken. */
    BLOCK_ESCAPES = 1 << 1,   /* May go on somewhere unknown: a computed jump, a branch to an
                                 undefined symbol, or running into data or off its section. */
    BLOCK_PROTECTED = 1 << 2, /* Must not be changed at all. */
    BLOCK_CALLED = 1 << 3,    /* The target of a direct call. */
} BlockFlag;

/* At least one bundle, entered only at the first. A block ends at a control transfer (calls and
 * loops too), at a label or directive that is not an aside, at a `noalias`, `trips` or `budget`
 * annotation, and where protection starts or stops. */
typedef struct Block {
    BundleId first_bundle;
    uint32_t bundle_count;
    BlockId next;      /* Falling through, or coming back from a call. */
    BlockId target;    /* Of a branch or jump, or of a loop that can be skipped; not of a call. */
    BlockId loop_head; /* If it ends a zero-overhead loop, where falling through iterates. */
    FunctionId function;
    SymbolId label;   /* The first that names it and could not be an aside, or NONE. */
    uint32_t address; /* Within its section, in the model. */
    uint16_t section;
    uint16_t flags; /* BlockFlag */
} Block;

/* The blocks from one global or @function label to the next; code before the first makes a
 * function with no symbol. Edges may lead from one function into another. */
typedef struct Function {
    SymbolId symbol;
    BlockId first_block;
    uint32_t block_count;
    RegSet reserved; /* By `reserve`, in the function or for the whole file. */
    uint32_t first_annotation, annotation_count;
} Function;

typedef enum AnnotationKind {
    ANNOTATION_NOALIAS,
    ANNOTATION_TRIPS,
    ANNOTATION_BUDGET,
} AnnotationKind;

/* `noalias` holds at the start of its block. For `trips`, and for a loop's `budget`, the block is
 * the first of the loop's body; written before a loop instruction, they end no block. */
typedef struct Annotation {
    AnnotationKind kind;
    BlockId block;
    bool for_function; /* A `budget` before a function's first instruction. */
    uint32_t value;    /* The number; for `noalias`, a bit for each `a` register. */
    Span span;
} Annotation;

typedef enum AsideKind {
    ASIDE_COMMENT,
    ASIDE_ALLOW, /* A comment that is an `allow` annotation, or that tail of a comment. */
    ASIDE_LOC,   /* .loc, and what else only describes the next operation. */
    ASIDE_LABEL, /* A local label that only debug sections refer to, or nothing does. */
    ASIDE_CFI,   /* .cfi_* that describes a frame, and labels that unwind tables refer to. */
    ASIDE_FILE, /* .file, and .set of a number that no operation names. They keep their order, ahead
                   of every .loc. */
} AsideKind;

/* Text that does not end a block, so that compiling with -g leaves the blocks the same. */
typedef struct Aside {
    Span span; /* Without the line ending; a label has its colon. */
    AsideKind kind;
} Aside;

typedef struct Program {
    const Machine *machine;
    Source source;
    VEC(Op) ops;
    VEC(Bundle) bundles;
    VEC(Block) blocks;
    VEC(Function) functions;
    VEC(Annotation) annotations; /* By block. */
    VEC(Aside) asides;           /* By position; only if ReadOptions.keep_asides. */
    Symbols symbols;
    Data data;
    bool expanded;   /* The text is the expansion of macros, includes or a preprocessor. */
    bool listing;    /* It came from a disassembly, and cannot be written back. */
    bool incomplete; /* It has unknown opcodes, so cycle counts are lower bounds. */
} Program;

static inline const Op *bundle_ops(const Program *program, const Bundle *bundle)
{
    return program->ops.at + bundle->first_op;
}

static inline Effects bundle_effects(const Program *program, const Bundle *bundle)
{
    return ops_effects(program->machine, bundle_ops(program, bundle), bundle->op_count);
}

static inline const Bundle *block_bundles(const Program *program, const Block *block)
{
    return program->bundles.at + block->first_bundle;
}

static inline const Bundle *block_last_bundle(const Program *program, const Block *block)
{
    return block_bundles(program, block) + block->bundle_count - 1;
}

/* A block's operations are consecutive: from its first up to, but without, its end. */
static inline OpId block_first_op(const Program *program, const Block *block)
{
    return block_bundles(program, block)->first_op;
}

static inline OpId block_end_op(const Program *program, const Block *block)
{
    const Bundle *last = block_last_bundle(program, block);

    return last->first_op + last->op_count;
}

enum { SUCCESSOR_LIMIT = 3 };

static inline unsigned block_successors(const Block *block, BlockId out[SUCCESSOR_LIMIT])
{
    unsigned count = 0;

    if (block->next != NONE)
        out[count++] = block->next;
    if (block->target != NONE)
        out[count++] = block->target;
    if (block->loop_head != NONE)
        out[count++] = block->loop_head;
    return count;
}

/* The operation that transfers control at the block's end, or NULL. */
const Op *block_control(const Program *program, const Block *block);
/* The block's operation that was written there, or NONE. */
OpId block_op_written_at(const Program *program, const Block *block, Span span);
uint32_t block_bytes(const Program *program, const Block *block);
/* The first block that starts at or after a place in the text, or the number of blocks. */
BlockId first_block_from(const Program *program, uint32_t offset);
/* The last block that starts at or before a place in the text; the first if there is none. */
BlockId block_holding(const Program *program, uint32_t offset);
/* The annotation of that kind on the block, or NULL; never a function's budget. */
const Annotation *block_annotation(const Program *program, BlockId block, AnnotationKind kind);
/* The index of the first aside that starts at or after a place in the text. */
uint32_t first_aside_from(const Program *program, uint32_t offset);
/* Whether it is a scalar load of a `.literal`. */
bool op_loads_literal(const Program *program, const Op *op);
/* Whether its symbol is global and typed @function, so that its callers follow the ABI. */
bool function_is_global(const Program *program, const Function *function);
/* Its symbol's name, or "(top)". */
const char *function_name(const Program *program, FunctionId function);

#endif
