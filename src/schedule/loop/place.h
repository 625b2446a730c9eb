/* Finds each node of a table a time. */
#ifndef SCHEDULE_LOOP_PLACE_H
#define SCHEDULE_LOOP_PLACE_H

#include "schedule/loop/aim.h"

typedef struct Placer Placer;

/* Empties the table. The aim may be lowered between runs, which keeps what has been placed. */
Placer *placer_create(Table *table, const Aim *aim);
/* Places what is left. It gives up after so many placements in a row that get no further than
 * before. */
bool placer_run(Placer *self, uint32_t patience);

/* Improves a complete schedule that was made with no aim. */
void table_reseat(Table *table);

#endif
