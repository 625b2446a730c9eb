/* The passes that follow scheduling, and reorder nothing. */
#ifndef SCHEDULE_FINISH_H
#define SCHEDULE_FINISH_H

#include "schedule/schedule.h"

/* Nops in place of stalls. With `on_edges`, those for a stall on the way into a loop go before the
 * loop, which may leave shorter stalls for another round. */
Edits finish_bubbles(const Pass *pass, const Timing *timing, bool on_edges);
/* An `allow` comment on each hazard that is left. */
Edits finish_allow(const Pass *pass, const Timing *timing);

#endif
