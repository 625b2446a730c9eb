/* What a report says of one function. The writers show these facts and work out none. */
#ifndef REPORT_FACTS_H
#define REPORT_FACTS_H

#include "program/loops.h"
#include "schedule/loop/analysis.h"

typedef struct Site {
    const char *file;
    uint32_t line;
    const char *address; /* In a listing; otherwise NULL. */
} Site;

typedef struct Mention {
    const char *text; /* An operation as written, evenly spaced. */
    Site site;
} Mention;

typedef struct Wait {
    uint32_t cycles;
    Rule rule;
    const char *reg;
    Mention producer, consumer;
} Wait;

typedef enum Unit {
    UNIT_SCALAR,
    UNIT_VECTOR,
    UNIT_MULTIPLY,
    UNIT_LOAD,
    UNIT_STORE,
    UNIT_CONTROL,
    UNIT_COUNT
} Unit;

enum { NO_SLOT = 255 };

/* An operation other than padding. */
typedef struct Step {
    OpId op;
    Mention mention;
    uint32_t row;
    uint8_t slot;           /* NO_SLOT where it has an instruction to itself. */
    uint8_t unit;           /* Unit */
    bool on_chain;          /* It is part of the loop's longest recurrence. */
    uint16_t reads, writes; /* A bit for each stage at which it does. */
} Step;

/* A value that one step of a timeline passes to another in a register. */
typedef struct Dependence {
    uint32_t from, to;
    const char *reg;
    uint8_t write_stage, read_stage, latency;
    bool carried; /* Into the next iteration. */
    bool stalls, on_chain;
} Dependence;

typedef enum Port {
    PORT_MEMORY,
    PORT_STORE,
    PORT_READ,
    PORT_WRITE,
    PORT_ACCUMULATE,
    PORT_COUNT
} Port;

/* One bundle. */
typedef struct Row {
    uint32_t cycle;    /* When it issues, after any stall. */
    uint32_t duration; /* More than 1 for a line that the assembler expands. */
    Site site;
    const char *format; /* Or "relaxed", "unknown" or "illegal". */
    uint8_t bytes, slot_count;
    uint8_t ports[PORT_COUNT]; /* Vector writes are those of the busiest stage. */
    uint32_t first_step, step_count;
    const Wait *stall;       /* In this timeline; may be NULL. */
    const Wait *other_stall; /* A longer one on some other path; may be NULL. */
} Row;

/* A block entered in the slowest way, or one pass of a loop in its steady state. */
typedef struct Timeline {
    const char *label; /* May be NULL. */
    uint32_t cycles, stall_cycles;
    bool on_longest_path;
    VEC(Row) rows;
    VEC(Step) steps;
    VEC(Dependence) dependences; /* By `to`. */
} Timeline;

/* Sums and peaks over some blocks. */
typedef struct Totals {
    uint32_t operations, bundles, bytes;
    uint8_t live[FILE_COUNT]; /* The most values that are still to be read, at any one time. */
    RegSet used;
} Totals;

typedef struct Usage {
    const char *name; /* "slot 2", "memory ports" */
    uint32_t used, available;
    bool limiting;
} Usage;

typedef struct Multiplies {
    uint64_t count; /* 0 if there are none. */
    uint32_t cycles;
    uint32_t peak; /* A cycle, from a bundle full of the widest multiply among them. */
} Multiplies;

/* Rates and bounds are for one of the original's iterations; all else is for one pass. */
typedef struct LoopFacts {
    Site site;
    const char *label; /* May be NULL. */
    uint32_t depth;
    bool zero_overhead, innermost, fits_buffer;
    LoopRole role;
    uint32_t unrolled; /* Iterations a pass. */
    Rate rate;
    uint32_t budget; /* For a pass; NONE if it has none. */
    Totals totals;
    const char *unbounded; /* Why there are no bounds, or NULL. */
    bool path_only;        /* The bounds are those of the slowest path, through registers only. */
    LoopBounds bounds;
    /* The rest is for innermost loops. */
    VEC(uint32_t) chain; /* The steps of the longest recurrence, each feeding the next. */
    VEC(Usage) usage;
    Multiplies multiplies;
    Timeline timeline;
} LoopFacts;

typedef struct FunctionFacts {
    const char *name;
    Site site;
    uint32_t cycles, budget; /* On the longest path; the budget may be NONE. */
    Totals totals;
    Multiplies multiplies;
    VEC(LoopFacts) loops;
    VEC(Timeline) blocks; /* Those that are in no loop's timeline. */
} FunctionFacts;

/* What holds for a whole program. Threads may share it. */
typedef struct Subject {
    const Program *program;
    const Timing *timing;
    const Permits *permits;
    Locator locator; /* Complete, so that it no longer changes. */
} Subject;

Subject subject_of(Arena *arena, const Program *program, const Permits *permits, unsigned jobs);
/* Blocks get their dependences only with `block_dependences`; loops always do. */
FunctionFacts facts_of(Arena *arena, const Subject *subject, FunctionId id, bool block_dependences);

/* From a rate for each pass of a loop, which may be unrolled, that for each original iteration. */
Rate rate_of_iteration(const Program *program, const Loop *loop, Rate pass);
/* The larger of a loop's two bounds. */
Rate loop_facts_bound(const LoopFacts *loop);
static inline bool rate_exceeds(Rate a, Rate b)
{
    return (uint64_t)a.cycles * b.iterations > (uint64_t)b.cycles * a.iterations;
}

#endif
