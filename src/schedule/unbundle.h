/* Code for an assembler without bundles: one plain operation a line. */
#ifndef SCHEDULE_UNBUNDLE_H
#define SCHEDULE_UNBUNDLE_H

#include "schedule/window.h"

bool is_serial(const Program *program, const Block *block);
/* The block's packets, taken apart. What was only widened is written as the user wrote it. */
Packets serial_packets(Arena *arena, const Program *program, const Block *block, Packets packets);

#endif
