/* Puts a loop's bounds and fate into words. */
#ifndef SCHEDULE_LOOP_EXPLAIN_H
#define SCHEDULE_LOOP_EXPLAIN_H

#include "schedule/loop/search.h"

#define LOOP_COMMENT "# flixsched loop: "

/* What carries the longest recurrence from one iteration to the next; NULL if there is none. */
const char *explain_carrier(const Problem *problem);
/* What the author could do about that recurrence, if it is what limits the loop; or NULL. */
const char *explain_advice(Arena *arena, const Problem *problem);
/* Whole lines. The outcome's problem may be NULL, and its listed rate zero, if it has a refusal. */
void explain_outcome(const Outcome *outcome, Text *out);

#endif
