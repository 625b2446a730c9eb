/* Loads programs with their data, calls one function, and counts its cycles.
 *
 * Requests are written as the user writes them:
 *
 *   TYPE   i, u or x (hex) and a width of 8, 16, ... 64 bits; or f16 or f32
 *   VALUE  a whole number, f32:1.5, or a symbol or buffer with an optional +OFFSET
 *   LANES  TYPE[COUNT] (zeros), TYPE:1,2,3, or TYPE[COUNT]:1,2,3 (the list repeats);
 *          an item may be a range, as in 0..63
 *   PLACE  a register, or a VALUE that is an address; then optionally :TYPE or :TYPE[COUNT] */
#ifndef EXECUTE_RUN_H
#define EXECUTE_RUN_H

#include "program/program.h"

enum { RUN_DEFAULT_STEP_LIMIT = 1000000000 };

typedef struct RunBuffer {
    const char *name;  /* A new symbol for 64-byte aligned memory, or a VALUE to write at. */
    const char *lanes; /* LANES, or NULL to take the bytes. */
    const uint8_t *bytes;
    size_t size;
} RunBuffer;

typedef struct RunOptions {
    const char *entry; /* NULL for `main`, or the only global function, or the first code. */
    /* These three lists end with NULL, or are NULL. */
    const char *const *arguments; /* VALUEs, for a2 to a7 and then the stack. */
    const char *const *settings;  /* REGISTER=VALUE or REGISTER=LANES */
    const char *const *outputs;   /* PLACEs to read when the function has returned. */
    size_t textless_outputs;      /* How many of the last outputs are wanted only as bytes. */
    const RunBuffer *buffers;
    size_t buffer_count;
    uint64_t step_limit;  /* In operations; 0 for the default. */
    uint32_t stack_bytes; /* If not 0, a stack of this size in system RAM. */
    void (*trace)(void *context, const char *line); /* For each bundle; may be NULL. */
    void *context;
} RunOptions;

typedef struct RunOutput {
    const char *text; /* The lanes, separated by spaces. */
    const uint8_t *bytes;
    size_t size;
} RunOutput;

/* The cycles that one line waited for one reason. */
typedef struct RunStall {
    const Program *program;
    Span span;
    const char *cause; /* A rule's name, "off-core", "write-buffer", "branch" or "divide". */
    uint64_t cycles;
} RunStall;

typedef struct RunTotal {
    const char *cause;
    uint64_t cycles;
} RunTotal;

typedef enum RunStatus {
    RUN_RETURNED,
    RUN_EXITED,      /* By the simulator call `exit`. */
    RUN_FAILED,      /* It did not link, or it faulted; the diagnostics say where. */
    RUN_BAD_REQUEST, /* See `complaint`. */
} RunStatus;

/* Only the status, the complaint and the console mean anything after a failure. */
typedef struct RunResult {
    RunStatus status;
    const char *complaint;
    int32_t exit_status;
    RunOutput console;  /* What it wrote with the simulator call `write`. */
    RunOutput *outputs; /* One for each of RunOptions.outputs. */
    uint64_t cycles, bundles, operations, stall_cycles;
    VEC(RunTotal) totals; /* By cause. */
    VEC(RunStall) stalls; /* Most cycles first. */
} RunResult;

/* The programs must have been read with keep_data, without errors, for the same machine. */
RunResult run_programs(Arena *arena, const Program *const *programs, size_t count,
                       const RunOptions *options, Diagnostics *diagnostics);

typedef enum Fidelity {
    FIDELITY_REAL,
    FIDELITY_INFERRED,    /* Real, but by analogy with another opcode or from its name. */
    FIDELITY_PARTLY,      /* `run` stops if what it prints depends on the undocumented part. */
    FIDELITY_UNPUBLISHED, /* Confirmation hashes its inputs, and `run` stops. */
} Fidelity;

Fidelity opcode_fidelity(Arena *arena, const Machine *machine, OpcodeId opcode);

#endif
