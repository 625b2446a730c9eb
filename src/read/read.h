/* Turns assembly text into a program. */
#ifndef READ_READ_H
#define READ_READ_H

#include "program/program.h"

enum {
    READ_SIZE_LIMIT = 1 << 28, /* Bytes of a file, and of its expansion. */
    READ_LINE_LIMIT = 1 << 20,
};

typedef struct ReadOptions {
    bool unknown_is_barrier; /* An unknown opcode is a warning and a barrier, not an error. */
    bool keep_asides;        /* Needed to write the program back. */
    bool keep_data;          /* Needed to run it, or to compare its data with another's. */
    bool shelve;             /* Puts the text away as it is read; see source_shelve. */
    bool flat;               /* The text is our own output: nothing is left to expand. */
    bool longcalls;          /* As for the assembler's --longcalls. */
    bool no_preprocess;      /* Even a name ending in .S is plain assembly. */
    bool no_files;           /* .include and .incbin are errors. */
    bool grammar_only;       /* Takes no shortcut, so that tests can compare the two ways. */
    unsigned jobs;           /* Above 1, a long text is read on two threads. */
    const char *const *include_dirs; /* These lists end with NULL, or are NULL. */
    const char *const *symbols;      /* NAME=VALUE, as for --defsym. */
    const char *const *defines;      /* NAME or NAME=VALUE, for the preprocessor. */
    const char *preprocessor;        /* For names ending in .S; NULL for the default. */
} ReadOptions;

/* Always returns a program, whose faulty lines are marked and reported. The text need not end in
 * NUL, and must outlive the program. */
Program *read_source(Arena *arena, const Machine *machine, const Source *source,
                     const ReadOptions *options, Diagnostics *diagnostics);
/* The same for a text in memory. */
Program *read_program(Arena *arena, const Machine *machine, const char *name, const char *text,
                      size_t size, const ReadOptions *options, Diagnostics *diagnostics);

/* Adds what a descriptor holds to `out`, stopping soon after READ_SIZE_LIMIT. Returns an errno. */
int read_descriptor(int descriptor, Text *out);
/* The same for a file by name. */
int read_file(const char *path, Text *out);
/* Gives a source the text of the file that it names, on a shelf if it is large. */
int read_named(Arena *arena, Source *source, unsigned jobs);
/* What an errno means. */
const char *error_text(Arena *arena, int error);

#endif
