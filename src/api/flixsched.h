/* libflixsched: checks, schedules, verifies, runs and explains FLIX assembly. See flixsched(3).
 *
 * Every function may be called from any number of threads at once. None prints, exits or writes a
 * file. A function that fills a result always fills it, and returns the status that it holds;
 * the caller then passes it to flixsched_result_free. Arguments are not kept after a call. */
#ifndef FLIXSCHED_H
#define FLIXSCHED_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __GNUC__
#define FLIXSCHED_API __attribute__((visibility("default")))
#else
#define FLIXSCHED_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* The first four are also the command's exit statuses. */
typedef enum flixsched_status {
    FLIXSCHED_OK = 0,
    FLIXSCHED_FINDINGS = 1,  /* Errors, warnings under werror, a difference or a fault. */
    FLIXSCHED_INVALID = 2,   /* A bad option, or an input that cannot be read. */
    FLIXSCHED_UNDECIDED = 3, /* Only from flixsched_verify. */
    FLIXSCHED_NO_MEMORY = 4
} flixsched_status;

/* Text to work on: `size` bytes at `text`; with no text, standard input if that is asked for,
 * or else the file called `name`. A name that ends in .S asks for the C preprocessor. */
typedef struct flixsched_input {
    const char *name;
    const char *text;
    size_t size;
    bool standard_input;
} flixsched_input;

typedef enum flixsched_severity {
    FLIXSCHED_ERROR,
    FLIXSCHED_WARNING,
    FLIXSCHED_NOTE
} flixsched_severity;

/* Lines and columns count from 1, and columns count bytes. The end is just past the last byte. */
typedef struct flixsched_location {
    const char *file; /* NULL for no place. */
    uint32_t line, column, end_line, end_column;
} flixsched_location;

typedef struct flixsched_note {
    flixsched_location location;
    const char *message;
} flixsched_note;

/* Valid until the callback returns. */
typedef struct flixsched_diagnostic {
    flixsched_severity severity;
    const char *rule;
    const char *message;
    flixsched_location location;
    const char *function; /* NULL outside any. */
    uint32_t stall;       /* Cycles, for the rules that stall. */
    const flixsched_note *notes;
    size_t note_count;
    const char *fix; /* What to put at fix_location, or NULL. */
    flixsched_location fix_location;
} flixsched_diagnostic;

typedef enum flixsched_format {
    FLIXSCHED_TEXT,
    FLIXSCHED_JSON,
    FLIXSCHED_SARIF, /* Only for flixsched_check. */
    FLIXSCHED_HTML   /* Only for flixsched_report. */
} flixsched_format;

/* The built-in tables with overlays. They never change, so threads may share them. */
typedef struct flixsched_tables flixsched_tables;

/* Start from flixsched_defaults(); NULL stands for the defaults. Each list of strings ends with
 * NULL, or is NULL. */
typedef struct flixsched_options {
    /* The machine */
    const flixsched_tables *tables;   /* NULL for the built-in ones. */
    unsigned read_ports, write_ports; /* Up to 255; 0 for the tables' figures. */

    /* Reading */
    const char *const *include_dirs;
    const char *const *symbols; /* NAME=VALUE, as for the assembler's --defsym. */
    const char *const *defines; /* NAME or NAME=VALUE, for the preprocessor. */
    const char *preprocessor;   /* A command and its arguments; NULL for the system's. */
    bool no_preprocess;         /* Not even for a name that ends in .S. */
    bool no_files;              /* .include and .incbin are errors. */
    bool longcalls;             /* As the assembler's --longcalls. */
    bool unknown_is_barrier;    /* An unknown opcode is a warning and a barrier, not an error. */

    /* Findings */
    bool werror;                     /* Warnings give FLIXSCHED_FINDINGS too. */
    bool strict;                     /* Warn of what the tables do not confirm. */
    const char *const *silenced;     /* The names of rules whose warnings to drop. */
    unsigned max_findings;           /* How many to give; all are counted. 0 for no limit. */
    const flixsched_input *baseline; /* Accepted findings and cycle counts, or NULL. */

    /* Scheduling */
    unsigned level;           /* 0 to 3 */
    bool serial;              /* One plain operation a line. */
    bool bubbles;             /* Write stalls out as nops. */
    bool trust_likely;        /* Use likely placements as well as confirmed ones. */
    uint32_t conflict_budget; /* For each question put to exact search; 0 for the default. */

    /* Presenting */
    flixsched_format format;
    bool colour;          /* Terminal escapes in diagnostics that are given as text. */
    const char *root;     /* The absolute directory that SARIF names files from, or NULL. */
    const char *function; /* The only one to report on, or NULL. */
    bool with_schedule;   /* Report on the schedule too. */

    unsigned jobs; /* Threads for one call; 0 for one on each core. No result depends on it. */

    /* Gets each diagnostic, errors first, on the calling thread. May be NULL. */
    void (*on_diagnostic)(void *context, const flixsched_diagnostic *diagnostic);
    /* Told of each function finished at level 3, on any thread, one call at a time. May be NULL. */
    void (*on_progress)(void *context, uint32_t done, uint32_t total);
    void *context;
} flixsched_options;

/* What flixsched_schedule did. Cycles count each of the input's blocks once. */
typedef struct flixsched_summary {
    uint64_t cycles_before, cycles_after;
    uint64_t bytes_before, bytes_after;
    uint32_t regions;        /* Executed against the input, and proved. */
    uint32_t kept_functions; /* Left as they were, as their schedule was not confirmed. */
    uint32_t blocks, optimal_blocks;
    uint32_t loops, pipelined_loops, optimal_loops;
    bool expanded;   /* The output is the expansion of macros, includes or the preprocessor. */
    bool incomplete; /* There are unknown opcodes, so the cycles are lower bounds. */
} flixsched_summary;

/* Bytes that the caller asked to have under a name. */
typedef struct flixsched_file {
    const char *name;
    const char *bytes;
    size_t size;
} flixsched_file;

/* Both texts end with a NUL that their sizes do not count. */
typedef struct flixsched_result {
    flixsched_status status;
    const char *output; /* What the command puts on standard output; NULL if the work failed. */
    size_t output_size;
    const char *messages; /* What it puts on standard error; never NULL. */
    size_t messages_size;
    uint32_t errors, warnings;
    flixsched_summary summary;
    const flixsched_file *files;
    size_t file_count;
    void *memory; /* The library's own. */
} flixsched_result;

/* Leaves the result empty, so a second call does nothing. */
FLIXSCHED_API void flixsched_result_free(flixsched_result *result);

/* Such as "0.1.0". */
FLIXSCHED_API const char *flixsched_version(void);
/* Level 2, 100 findings, text, every core. */
FLIXSCHED_API flixsched_options flixsched_defaults(void);
/* The rules that can be silenced, numbered from 0; NULL after the last. */
FLIXSCHED_API const char *flixsched_warning_name(unsigned index);

/* Lays overlays, in order, over options->tables. On failure *tables is NULL. */
FLIXSCHED_API flixsched_status flixsched_tables_load(const flixsched_input *overlays, size_t count,
                                                     const flixsched_options *options,
                                                     flixsched_tables **tables,
                                                     flixsched_result *result);
FLIXSCHED_API void flixsched_tables_free(flixsched_tables *tables);

/* The output is the findings, in options->format. An input that cannot be read gives
 * FLIXSCHED_INVALID, and the others are still checked. */
FLIXSCHED_API flixsched_status flixsched_check(const flixsched_input *inputs, size_t count,
                                               const flixsched_options *options,
                                               flixsched_result *result);
/* The output is a baseline that accepts the inputs as they are, and other files as
 * options->baseline does. */
FLIXSCHED_API flixsched_status flixsched_record_baseline(const flixsched_input *inputs,
                                                         size_t count,
                                                         const flixsched_options *options,
                                                         flixsched_result *result);

/* The output is the schedule: checked, executed against the input, and proved. */
FLIXSCHED_API flixsched_status flixsched_schedule(const flixsched_input *input,
                                                  const flixsched_options *options,
                                                  flixsched_result *result);

/* The same in less memory. `spool` is a regular file that is open for reading and writing, not for
 * appending, and that nothing else uses; or -1. A large schedule waits there while it is proved. If
 * the status is FLIXSCHED_OK and the output NULL, the file holds the schedule; otherwise, nothing
 * of use. */
FLIXSCHED_API flixsched_status flixsched_schedule_to(const flixsched_input *input, int spool,
                                                     const flixsched_options *options,
                                                     flixsched_result *result);

/* The output is the verdict: the assumptions of a proof (FLIXSCHED_OK), an input on which the two
 * differ (FLIXSCHED_FINDINGS), or why neither was found (FLIXSCHED_UNDECIDED). */
FLIXSCHED_API flixsched_status flixsched_verify(const flixsched_input *before,
                                                const flixsched_input *after,
                                                const flixsched_options *options,
                                                flixsched_result *result);

/* The output says where the cycles go, in options->format. */
FLIXSCHED_API flixsched_status flixsched_report(const flixsched_input *input,
                                                const flixsched_options *options,
                                                flixsched_result *result);

/* All zeros runs the only function with no arguments. The strings are written as for the options
 * of `flixsched run`, which are named beside them. */
typedef struct flixsched_run_options {
    const char *entry;
    const char *const *arguments; /* --arg */
    const char *const *registers; /* --set */
    const char *const *buffers;   /* --buffer */
    const char *const *prints;    /* --print */
    const char *const *saves;     /* --save; the bytes go to the result's files. */
    const flixsched_file *data;   /* More buffers, from memory. */
    size_t data_count;
    uint64_t max_steps;   /* In operations; 0 for the default. */
    uint32_t stack_bytes; /* If not 0, a stack of this size in system RAM. */
    bool no_profile;      /* Leave the cycles and stalls out of the output. */
    /* Gets a line, without its ending, for each bundle executed. May be NULL. */
    void (*on_trace)(void *context, const char *line);
    void *context;
} flixsched_run_options;

/* Links the inputs and calls one function. The output is what the program wrote, what was asked
 * for, and its cycles. A fault, or an exit with a status other than 0, gives FLIXSCHED_FINDINGS. */
FLIXSCHED_API flixsched_status flixsched_run(const flixsched_input *inputs, size_t count,
                                             const flixsched_run_options *run,
                                             const flixsched_options *options,
                                             flixsched_result *result);

/* The output describes an opcode; with a NULL mnemonic, it lists them all, one a line. */
FLIXSCHED_API flixsched_status flixsched_describe(const char *mnemonic,
                                                  const flixsched_options *options,
                                                  flixsched_result *result);

/* The output is an overlay with exactly the placements that a listing of the vendor's
 * Opcode_MNEMONIC_Slot_SLOT_encode symbols names. */
FLIXSCHED_API flixsched_status flixsched_import(const flixsched_input *listing,
                                                const flixsched_options *options,
                                                flixsched_result *result);

#ifdef __cplusplus
}
#endif

#endif
