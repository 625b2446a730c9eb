/* Where a writer's text goes: into one string, or piece by piece to a callback. */
#ifndef REPORT_OUTPUT_H
#define REPORT_OUTPUT_H

#include "base/text.h"

/* Start one as `Output output = {.text = {.arena = arena}}`. With no callback, `text` ends up
 * holding everything; with one, it is empty when a writer returns. */
typedef struct Output {
    Text text;
    bool (*write)(void *context, const char *bytes, size_t length);
    void *context;
    bool failed; /* The callback returned false, and has not been called since. */
} Output;

/* Hands what has been written to the callback. */
void output_flush(Output *output);
/* The same, once enough has gathered to be worth a call. */
void output_drain(Output *output);

/* "3", "1.5" or "2.33": to two decimals, whatever the locale. */
void text_ratio(Text *out, uint64_t numerator, uint64_t denominator);

#endif
