/* One trial: both programs run from the same input, and are compared wherever their state can be
 * seen: at barriers, calls and returns, and on leaving the scope. */
#ifndef EXECUTE_TRIAL_DUEL_H
#define EXECUTE_TRIAL_DUEL_H

#include "execute/code.h"
#include "execute/confirm.h"
#include "execute/trial/sandbox.h"
#include "program/lineage.h"

/* One pass through a block, and what its control transfer compared. */
typedef struct Visit {
    BlockId block;
    uint32_t left, right;
    uint32_t trail;        /* A hash of the blocks so far. */
    uint32_t unknown_call; /* If it ends in a call to unknown code, which one, from 1. */
    uint16_t depth;        /* Of calls. */
    bool finished, taken;
} Visit;

typedef enum Pause {
    PAUSE_BARRIER,
    PAUSE_CALL,
    PAUSE_RETURN,
    PAUSE_EXIT,  /* To a block outside the region. */
    PAUSE_AWAY,  /* To an address where no block is known. */
    PAUSE_LIMIT, /* It ran for too long. */
} Pause;

typedef struct Duel Duel;

typedef struct Runner {
    Duel *duel;
    Side side;
    const Program *program;
    Unit *unit; /* NULL unless the programs are linked. */
    Code code;
    Cpu cpu;
    Guest guest;
    VEC(Visit) path;
    VEC(BlockId) returns;
    const Routine *routine;
    const Step *at; /* The next step, or the STEP_PAUSE of a barrier. */
    Pause pause;
    BlockId target;    /* Of a call or an exit; may be NONE. */
    uint32_t address;  /* Of a call, a return or a jump away. */
    BlockId loop_head; /* Of the zero-overhead loop last begun, and the count that it was given. */
    uint32_t loop_count;
    uint64_t operations;
    Moment fault;
} Runner;

/* A region is run from any state, with symbols that stand for themselves. A function is run with
 * its program linked, from a state that a caller could give it, and its calls are followed. */
typedef struct Scope {
    FunctionId function;
    const Region *region; /* NULL for the whole function. */
    BlockId entry[SIDE_COUNT];
    RegSet registers; /* Those that either side touches. */
    RegSet dead;      /* Vector-side ones among them that BEFORE has no use for at the entry. */
    uint64_t operation_limit;
    bool any_exit; /* Compare what is live on any way out, not only on the one taken. */
} Scope;

typedef enum MismatchKind {
    MISMATCH_CONTROL,
    MISMATCH_ENDLESS,
    MISMATCH_FAULT,
    MISMATCH_REGISTER,
    MISMATCH_BYTE,
    MISMATCH_READ,
    MISMATCH_STACK,
    MISMATCH_GATHER,
} MismatchKind;

typedef struct Mismatch {
    MismatchKind kind;
    uint32_t where; /* A register or an address. */
    uint8_t value[SIDE_COUNT];
    const Step *step[SIDE_COUNT]; /* May be NULL. */
} Mismatch;

/* Two of BEFORE's accesses, one a store, that AFTER makes in the other order. */
typedef struct Swap {
    uint32_t first, second;
} Swap;

/* What the annotations of the scope's function promise. */
typedef struct Promises {
    Lineages lineages;
    OpId first_op, op_count;
    Lineage *of_address; /* By operation; NULL if nothing is promised to be apart. */
    bool has_trips;
} Promises;

/* The small registers as last drawn, since steering makes many trials from one seed. */
typedef struct Seeding {
    uint64_t seed;
    Style style;
    RegSet registers, wide;
    unsigned count;
    Reg reg[REG_LIMIT];
    uint64_t cell[REG_LIMIT];
    uint8_t *junk; /* A state for the dead registers; made when it is first needed. */
} Seeding;

enum { SWAP_LIMIT = 16 };

struct Duel {
    Arena *arena;
    Arena *scratch; /* Lasts for one function. */
    const Pairing *pairing;
    const Liveness *liveness;
    Liveness after_liveness; /* Worked out when it is first needed. */
    Scope scope;
    Promises promises;
    Runner runner[SIDE_COUNT];
    Sandbox sandbox;
    Recall recall;
    bool sketching; /* The routines are outlines, and only `a` registers are compared. */
    Seeding seeding;
    uint32_t visit_limit, unknown_calls;
    uint64_t work; /* The effort of all trials so far. */
    Swap swaps[SWAP_LIMIT];
    unsigned swap_count;
    Mismatch mismatch;
};

typedef enum Verdict {
    VERDICT_SAME,
    VERDICT_DIFFERENT,
    VERDICT_UNFINISHED, /* BEFORE reached a limit, or faulted in a linked program. */
} Verdict;

Duel *duel_create(Arena *arena, const Pairing *pairing, const Liveness *liveness,
                  const Linker linker[SIDE_COUNT]);
void duel_begin_function(Duel *duel, FunctionId function);
/* BEFORE makes at most `visit_limit` visits. */
Verdict duel_run(Duel *duel, const Input *input, uint32_t visit_limit);
/* Runs BEFORE alone, for its path and its accesses. */
void duel_probe(Duel *duel, const Input *input, uint32_t visit_limit);
/* Whether the last run was in full, from a state where the original does not fault and every
 * promise is kept. */
bool duel_is_telling(const Duel *duel);
bool duel_proves_difference(const Duel *duel, Verdict verdict);
Difference duel_describe(Duel *duel);

static inline Visit *runner_visit(const Runner *runner)
{
    return &runner->path.at[runner->path.count - 1];
}

/* A region of one block on each side is in step after each pass, even if it is a loop. */
static inline bool region_is_one_pass(const Region *region)
{
    return region->count[BEFORE] == 1 && region->count[AFTER] == 1;
}

/* seeding.c */
/* What a word of a register starts as: the input's value, made fit for the register. */
uint32_t duel_register_word(const Duel *duel, const Input *input, unsigned reg, unsigned word);
/* Gives the scope's registers their first values, the same on both sides. */
void seed_registers(Duel *duel, const Input *input);

/* runner.c */
void runner_start(Runner *runner);
/* Runs to the next pause. */
void runner_advance(Runner *runner);
/* Goes past a pause; false if the run ends there. */
bool runner_resume(Runner *runner);
/* Whether it is in a zero-overhead loop that was given a count of 0. */
bool runner_has_wrapped(const Runner *runner);
/* Whether it has paused at a call or return that stays within the program. */
bool runner_stays_inside(const Runner *runner);

/* compare.c */
bool edges_correspond(const Pairing *pairing, BlockId before, BlockId after);
/* Whether its two sides are the same, operation for operation. */
bool region_is_unchanged(const Pairing *pairing, const Region *region);
/* These two fill the mismatch when they return false. */
bool pauses_agree(Duel *duel);
bool states_agree(Duel *duel);

/* order.c: finds swaps since the last comparison, and accesses that crossed a write of a1. */
bool order_agrees(Duel *duel);

/* promises.c */
Promises promises_of(Arena *arena, const Program *program, FunctionId id);
bool promised_apart(const Duel *duel, const Touch *a, const Touch *b);
bool promises_kept(const Duel *duel);
/* The fewest times that the loop which starts at a block may run. */
uint32_t promised_trips(const Duel *duel, BlockId head);

#endif
