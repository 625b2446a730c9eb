/* How busy code keeps the machine. */
#ifndef REPORT_USAGE_H
#define REPORT_USAGE_H

#include "report/facts.h"

/* Lists the slots, and the ports that the loop's timeline uses. */
void usage_of_loop(Arena *arena, const Machine *machine, LoopFacts *loop);
/* Those of running a path once, in so many cycles. */
Multiplies multiplies_of(const Program *program, Path path, uint32_t cycles);
/* The most multiplications that a bundle full of any one opcode does. */
uint32_t multiplies_peak(const Machine *machine);

#endif
