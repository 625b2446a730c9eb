/* The whole job of `schedule`: propose, print, read back, check, execute and prove. */
#ifndef API_PIPELINE_H
#define API_PIPELINE_H

#include "read/read.h"
#include "schedule/schedule.h"

typedef struct Scheduled {
    const Program *output; /* NULL after errors, or if the input has gone stale. */
    Text text;             /* Its text, alone in its arena; all zeros if it is the input's. */
    uint64_t cycles_before, cycles_after; /* Each of the input's blocks once. */
    uint64_t bytes_before, bytes_after;
    uint32_t regions, kept_functions; /* Proved, and left as they were after a fault of ours. */
    ScheduleCounts counts;
} Scheduled;

/* The input must have been read with keep_asides, into the same diagnostics. If the text of
 * the output is not the input's and has a shelf, it is in the spool, which may be -1 for none. */
Scheduled pipeline_schedule(Arena *arena, const Program *input, const ReadOptions *read_options,
                            const ScheduleOptions *options, int spool, Diagnostics *diagnostics);

#endif
