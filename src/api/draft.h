/* One try at scheduling a program: the passes in their order, each read back for the next. */
#ifndef API_DRAFT_H
#define API_DRAFT_H

#include "api/audit.h"
#include "read/read.h"
#include "schedule/schedule.h"

/* What is to be scheduled, and how. */
typedef struct Brief {
    const Program *input;
    Liveness liveness;
    const ReadOptions *read_options;
    const ScheduleOptions *options;
    const Permits *permits;
    Setbacks setbacks;
    uint64_t first_label; /* As in Pass. */
    int spool;            /* As for flixsched_schedule_to, or negative. */
    bool cautious;        /* An earlier try put some target out of its reach. */
} Brief;

/* The figures of the summary. */
typedef struct Tallies {
    uint64_t cycles_before, cycles_after; /* The latter without counts.pipelined_cycles. */
    uint64_t bytes_after;
    ScheduleCounts counts;
} Tallies;

typedef struct Draft {
    Text text;              /* Alone in its arena; all zeros while it is the input's. */
    const Program *program; /* The text as read; NULL if it has yet to be. */
    Arena *home; /* Holds the program, unless that is the input, and what is known of it. */
    Diagnostics unreadable; /* What the reader made of our own text. */
    Diagnostics said;       /* By the passes. */
    Tallies tallies;
} Draft;

Draft draft_propose(Arena *arena, const Brief *brief);
/* Sets `program`, with no asides, unless it is set. A large text goes to the spool. */
void draft_read(Arena *arena, const Brief *brief, Draft *draft);

uint64_t program_bytes(const Program *program);

#endif
