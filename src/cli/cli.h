/* What the subcommands share: their description, their settings and their way of finishing. */
#ifndef CLI_CLI_H
#define CLI_CLI_H

#include "api/flixsched.h"
#include "cli/words.h"

#include <stdio.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))

/* The exit status for bad usage, failed input or output, and lack of memory. */
enum { EXIT_TROUBLE = 2 };

/* A subcommand takes the options of some of these groups. */
typedef enum OptionGroup {
    GROUP_CHECK = 1 << 0,
    GROUP_REPORT = 1 << 1,
    GROUP_SEARCH = 1 << 2,
    GROUP_SCHEDULE = 1 << 3,
    GROUP_STALE = 1 << 4,
    GROUP_RUN = 1 << 5,
    GROUP_ISA = 1 << 6,
    GROUP_OUTPUT = 1 << 7,
    GROUP_WARNINGS = 1 << 8,
    GROUP_READ = 1 << 9,
    GROUP_COMMON = 1 << 10, /* Every subcommand takes these. */
} OptionGroup;

typedef struct Number {
    bool given;
    uint64_t value;
} Number;

/* In the order of the options' words. */
enum { COLOUR_AUTO, COLOUR_ALWAYS, COLOUR_NEVER };

typedef struct Settings {
    flixsched_options options;
    flixsched_run_options run;
    flixsched_tables *loaded_tables;
    Words operands, tables, silenced, include_dirs, symbols, defines;
    Words arguments, buffers, registers, prints, saves;
    const char *output; /* NULL for standard output. */
    const char *baseline, *new_baseline;
    Number format, colour, unknown, level, conflicts, max_findings, read_ports, write_ports, jobs;
    Number max_steps, stack_bytes;
    bool help, quiet, check_only, list, trace;
} Settings;

typedef struct Command {
    const char *name;
    const char *operands; /* As the usage line shows them. */
    size_t least_operands, most_operands;
    unsigned groups; /* OptionGroup */
    const char *summary, *details, *example;
    int (*run)(Settings *settings);
} Command;

extern const Command check_command, schedule_command, verify_command, run_command, report_command,
    isa_command, import_command;

/* Prints "flixsched: MESSAGE" on standard error, and returns EXIT_TROUBLE. */
int trouble(const char *format, ...) PRINTF_LIKE(1, 2);
/* Ends the program if the allocation failed. */
void *allocated(void *memory);

/* The input that a file name stands for; "-" is standard input. */
flixsched_input input_named(const char *name);
/* An input for each name, to be freed. */
flixsched_input *inputs_named(const Words *names);

bool colour_for_output(const Settings *settings);

/* Makes the library's options ready, overlays included; says why if it returns false. */
bool settings_load(Settings *settings);
/* Prints a result's messages, and returns its exit status. */
int show_messages(const flixsched_result *result);
/* Also writes its output and its files, and frees it. */
int finish(const Settings *settings, flixsched_result *result);

#endif
