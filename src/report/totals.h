/* Sizes and register pressure. A value counts as live only while the function's own code is still
 * to read it: the scheduler's liveness also holds all that a caller or callee might. */
#ifndef REPORT_TOTALS_H
#define REPORT_TOTALS_H

#include "report/facts.h"

/* One for each block of the function. */
const Totals *totals_by_block(Arena *arena, const Program *program, FunctionId id);
void totals_add(Totals *sum, const Totals *part);
/* How many registers of a file are in the set. */
unsigned registers_in(const Machine *machine, RegSet set, FileId file);

#endif
