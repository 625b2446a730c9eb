/* The edits that put a pipeline, or just a comment, into the text around a loop. */
#ifndef SCHEDULE_LOOP_SPLICE_H
#define SCHEDULE_LOOP_SPLICE_H

#include "schedule/loop/search.h"

/* A label is PIPELINE_LABEL, the loop's number, and one of these. */
#define KERNEL_SUFFIX "_kernel" /* The start of a kernel that a branch closes. */
#define DRAIN_SUFFIX "_drain"   /* The end of a zero-overhead kernel. */
#define SHORT_SUFFIX "_short"   /* The original loop. */
#define DONE_SUFFIX                                                                                \
    "_done" /* Keeps the epilogue apart from what follows, if no original is left. */

/* Whether the block before it ends in a loop instruction. */
bool starts_zero_overhead_loop(const Program *program, BlockId block);
/* NULL, or why the text of the loop cannot take a pipeline. */
const char *splice_refusal(const Site *site);
/* Replaces the comment of any earlier run, too. Of the site, it needs only `program` and `block`,
 * unless the outcome is a pipeline. */
Edits splice_loop(Arena *keep, Arena *scratch, const Site *site, const Outcome *outcome,
                  uint64_t number);

#endif
