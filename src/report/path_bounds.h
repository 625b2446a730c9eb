/* Bounds for a loop that branches or calls, which the pipeliner does not analyse. */
#ifndef REPORT_PATH_BOUNDS_H
#define REPORT_PATH_BOUNDS_H

#include "report/facts.h"

/* Like loop_analyse, for the operations of a linked timeline; it follows registers only. */
const char *path_analyse(Arena *arena, const Subject *subject, const Timeline *timeline,
                         LoopBounds *bounds);

#endif
