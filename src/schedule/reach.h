/* Keeps each branch, loop and literal within reach of its target while code grows. */
#ifndef SCHEDULE_REACH_H
#define SCHEDULE_REACH_H

#include "schedule/schedule.h"

/* The control transfer that ends the block, in the form that the scheduler should start from: the
 * plain one if it is near, the wide one if only that reaches. */
Op reach_best_form(const Pass *pass, BlockId id, const Op *op);

/* By block: whether growth there might put a target out of the reach of a line that the assembler
 * cannot relax. */
const bool *reach_tight_blocks(Arena *arena, const Program *program,
                               const ScheduleOptions *options);

/* Gives the wide form to each lone branch and loop that the assembler would have to relax. */
Edits reach_widen(const Pass *pass);

#endif
