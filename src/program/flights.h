/* A pipeline's state in brief: the results that can still hold up a reader. */
#ifndef PROGRAM_FLIGHTS_H
#define PROGRAM_FLIGHTS_H

#include "program/timing.h"

typedef struct Flight {
    OpId producer;
    Reg reg;
    uint8_t left; /* As Scoreboard.ready, from the present cycle. */
    uint8_t rule;
} Flight;

/* What is in flight `delay` cycles from now, by register. */
static inline uint32_t flights_list(const Scoreboard *board, const Machine *machine, uint32_t delay,
                                    Flight flights[REG_LIMIT])
{
    uint32_t count = 0;

    REGSET_EACH (reg, &board->written) {
        const int64_t left = (int64_t)(board->ready[reg] - board->cycle) - delay;
        const FileId file = register_file(machine, reg);

        flights[count] = (Flight){board->producer[reg], (Reg)reg, (uint8_t)left, board->rule[reg]};
        count += left > (file == FILE_STATE ? 1 : machine->files[file].earliest_read);
    }
    return count;
}

/* Adds results to the board, where they are later than what it has. */
static inline void flights_add(Scoreboard *board, const Flight *flights, uint32_t count)
{
    for (const Flight *flight = flights; flight < flights + count; flight++) {
        if (board->ready[flight->reg] >= board->cycle + flight->left)
            continue;
        board->ready[flight->reg] = board->cycle + flight->left;
        board->producer[flight->reg] = flight->producer;
        board->rule[flight->reg] = flight->rule;
        regset_add(&board->written, flight->reg);
    }
}

/* Leaves only these in flight. Letting time pass is quicker than clearing the board. */
static inline void flights_restore(Scoreboard *board, const Flight *flights, uint32_t count)
{
    board->cycle += DRAIN_CYCLES;
    board->written = (RegSet){0};
    flights_add(board, flights, count);
}

#endif
