/* The wording that the text and the HTML share. What these add has yet to be escaped. */
#ifndef REPORT_PHRASES_H
#define REPORT_PHRASES_H

#include "report/ratio.h"
#include "report/writer.h"

/* A heading, and what is said under it. */
typedef struct Statement {
    const char *topic, *text;
} Statement;

typedef VEC(Statement) Statements;

Statements function_statements(Arena *arena, const Overview *overview,
                               const FunctionFacts *function);
Statements loop_statements(Arena *arena, const Overview *overview, const LoopFacts *loop);

/* "loop .L3 at line 12" */
void phrase_loop(Text *out, const LoopFacts *loop, const char *file);
/* What follows a loop's rate: " cycles an iteration, at its bound" */
void phrase_rate_unit(Text *out, const LoopFacts *loop);
/* "block .L3 at line 12: 5 cycles, 2 stalled" */
void phrase_block(Text *out, const Timeline *block, const char *file);
/* "stalls 4 cycles [H2]: ... waits for a3 from ..." */
void phrase_wait(Text *out, const Wait *wait, const char *file);
/* "line 12", or "other.s:12" if it is not in `file`. */
void phrase_site(Text *out, Site site, const char *file);

static inline void text_rate(Text *out, Rate rate)
{
    text_ratio(out, rate.cycles, rate.iterations);
}

#endif
