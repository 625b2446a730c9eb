/* One run of linked programs over the memory map. */
#ifndef EXECUTE_RUN_SIMULATOR_H
#define EXECUTE_RUN_SIMULATOR_H

#include "execute/code.h"
#include "execute/image.h"
#include "execute/run/clock.h"
#include "execute/run/lanes.h"

typedef struct File File;

/* A block that has been reached. */
typedef struct Site {
    File *file;
    BlockId id;
    const Block *block;
    const Routine *routine;
    uint32_t address, end; /* Its padding runs from `end` to `resume`, where the next block is. */
    uint32_t resume;
    uint32_t penalty;          /* For taking its branch. */
    uint32_t aim;              /* The address that its control transfer names. */
    struct Site *aimed, *next; /* Where it last went by address, and by falling through. */
    uint64_t taken;
    Passage *passages;
} Site;

struct File {
    Unit *unit;
    Code code;
    Site **sites;      /* By block. */
    uint8_t *remarked; /* By operation: a bit for each Remark made. */
    Locator locator;
};

typedef struct Buffer {
    const char *name;
    Lanes lanes;
} Buffer;

/* The first use of an opcode whose result was in part undocumented. */
typedef struct Assumption {
    const Program *program;
    const Op *op;
} Assumption;

typedef struct Simulator {
    Arena *arena;
    const RunOptions *options;
    Diagnostics *diagnostics;
    RunResult result;
    Image *image;
    File *files;
    size_t file_count;
    VEC(Buffer) buffers;
    Cpu cpu;
    Clock clock;
    Site *site;
    Passage *passage;
    uint32_t stack_floor; /* Below it is something else. */
    bool waits_off_core;
    Reg cycle_counter;
    uint32_t counter_bias;
    Text console, trace_line;
    VEC(Assumption) assumptions;
    Ram ram;
} Simulator;

/* Each function that returns false has set the result's status. */

/* setup.c */
bool simulator_prepare(Simulator *simulator, const Program *const *programs, size_t count);
/* outputs.c: checks the outputs that are asked for; with `read`, fills them in too. */
bool simulator_outputs(Simulator *simulator, bool read);

/* simulator.c */
/* NULL if no block starts there. */
Site *simulator_site_at(Simulator *simulator, uint32_t address);
/* The end of the block that was run last. */
Span simulator_last_span(const Simulator *simulator);
void simulator_run(Simulator *simulator);

/* host.c: all that the program meets outside the core. */
const Bus *host_bus(void);
bool host_barrier(Simulator *simulator, const Step *pause);
void host_fault(Simulator *simulator);
void host_fail(Simulator *simulator, Span span, const char *format, ...) PRINTF_LIKE(3, 4);

/* trace.c */
void trace_bundle(Simulator *simulator, BundleId id, bool finished);

#endif
