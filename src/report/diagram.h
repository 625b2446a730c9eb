/* A timeline as an SVG pipeline diagram: a line for each operation, a column for each cycle. */
#ifndef REPORT_DIAGRAM_H
#define REPORT_DIAGRAM_H

#include "report/facts.h"

/* A diagram is as wide as it is tall, so a longer timeline has only its start drawn. */
enum { DIAGRAM_STEP_LIMIT = 200 };

/* The class that gives a unit its colour, which is also its name. */
const char *unit_class(Unit unit);
void diagram_write(Arena *scratch, const Timeline *timeline, bool loop, Text *out);

#endif
