/* A record of accepted findings and cycle counts, so that only regressions fail. */
#ifndef REPORT_BASELINE_H
#define REPORT_BASELINE_H

#include "program/program.h"

enum { BASELINE_FORMAT_VERSION = 1 };

typedef struct Baseline Baseline;

Baseline *baseline_create(Arena *arena);
/* NULL, after a located error, if the text is damaged or of a newer format. */
Baseline *baseline_read(Arena *arena, const Source *source, Diagnostics *diagnostics);

/* One checked file. Its diagnostics must have been collected with no limit. */
typedef struct Checked {
    const Program *program; /* Its source's name is the key, less any leading "./". */
    Diagnostics *diagnostics;
} Checked;

/* Removes the findings that the baseline accepts and returns how many, then adds an error for each
 * function or loop that has become slower. Threads may share the baseline. */
uint32_t baseline_apply(const Baseline *baseline, Arena *scratch, const Checked *checked);

/* Accepts the file as it is, in place of whatever was recorded for it. */
void baseline_record(Baseline *baseline, Arena *scratch, const Checked *checked);
/* Records the files of another baseline, such as a thread's, whose arena must live as long. */
void baseline_merge(Baseline *into, const Baseline *from);
void baseline_write(Baseline *baseline, Text *out);

#endif
