/* One call of the library: its memory, its options made sense of, and its result. */
#ifndef API_JOB_H
#define API_JOB_H

#include "api/flixsched.h"
#include "read/read.h"
#include "report/findings.h"

struct flixsched_tables {
    Machine machine;
};

typedef struct Job {
    const flixsched_input *inputs;
    size_t input_count;
    void *argument; /* The work's own. */

    /* Set before the work starts. */
    const flixsched_options *options;
    flixsched_result *result;
    Arena *lasting; /* Becomes the result's. */
    Arena *arena;   /* Goes when the call ends. */
    const Machine *machine;
    unsigned jobs;
    uint32_t silenced; /* RULE_BITs */

    Text output;
    bool has_output;
    Text messages;
    Findings findings;
} Job;

typedef flixsched_status JobWork(Job *job);

/* Does the work, whose inputs and argument are in the job, and fills the result. */
flixsched_status job_run(Job job, JobWork *work, const flixsched_options *options,
                         flixsched_result *result);

/* Adds a message that has no place in any text, and returns FLIXSCHED_INVALID. */
flixsched_status job_refuse(Job *job, const char *format, ...) PRINTF_LIKE(2, 3);
/* Gives the result an output, if only an empty one. */
Text *job_output(Job *job);

/* Gets an input's bytes; if it cannot, refuses the job and returns false. */
bool job_load(Job *job, const flixsched_input *input, Source *source);
ReadOptions job_read_options(const Job *job);
Diagnostics job_diagnostics(const Job *job, Arena *arena);

/* A file of assembly, and what has been found in it so far. */
typedef struct Unit {
    Source written;
    const Program *program;
    Diagnostics diagnostics;
} Unit;

/* Loads an input and reads it; NULL if the job is refused. */
Unit *job_read(Job *job, const flixsched_input *input, const ReadOptions *options);
/* Moves the unit's diagnostics to the job's findings. */
void job_collect(Job *job, Unit *unit);

/* Counts the findings, passes them to the callback, and returns the status that they call for. */
flixsched_status job_deliver(Job *job);
/* The same, and adds them to the messages. */
flixsched_status job_tell(Job *job);

#endif
