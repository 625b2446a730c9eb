/* Lays blocks out cycle by cycle. */
#ifndef REPORT_TIMELINE_H
#define REPORT_TIMELINE_H

#include "report/facts.h"

Site site_of(const Subject *subject, uint32_t offset);
/* The name of a block's label as it is written, or NULL. */
const char *label_of(Arena *arena, const Program *program, BlockId block);

Timeline timeline_of_block(Arena *arena, const Subject *subject, BlockId block);
Timeline timeline_of_loop(Arena *arena, const Subject *subject, const Loop *loop);
/* Finds the dependences through registers; with `cyclic`, those between iterations too. */
void timeline_link(Arena *arena, const Program *program, Timeline *timeline, bool cyclic);

#endif
