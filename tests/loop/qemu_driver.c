/* Runs on the target: prints a checksum of what each loop in loops.h does at every small count. */
#include <stdint.h>
#include <stdio.h>

enum { MOST_TRIPS = 20, REACH = 320, WORDS = 4 * REACH };

typedef uint32_t Loop(uint32_t *destination, uint32_t *source, uint32_t count, uint32_t *table);

/* The loops compute with the table's address, which must not move with the size of their code. */
static _Alignas(1 << 20) uint32_t memory[WORDS + 64];
static uint32_t *const table = memory + WORDS;

static uint32_t run(Loop *loop, uint32_t count, int apart)
{
    for (uint32_t i = 0; i < WORDS; i++)
        memory[i] = i * 2654435761U;
    for (uint32_t i = 0; i < 64; i++)
        table[i] = memory[3 * i + 1];
    uint32_t sum = loop(memory + REACH, memory + REACH + apart, count, table);

    for (uint32_t i = 0; i < WORDS; i++)
        sum = sum * 31 + memory[i];
    return sum;
}

static void try_loop(const char *name, Loop *loop, uint32_t least, int may_overlap)
{
    uint32_t sum = 0;

    for (uint32_t count = least; count <= MOST_TRIPS; count++) {
        sum = sum * 31 + run(loop, count, 2 * REACH);
        for (int apart = -3; may_overlap && apart <= 3; apart++)
            sum = sum * 31 + run(loop, count, apart);
    }
    printf("%s %lu\n", name, (unsigned long)sum);
}

int main(void)
{
#define LOOP(name, least, may_overlap)                                                             \
    extern Loop name;                                                                              \
    try_loop(#name, name, least, may_overlap);
#if __has_include("loops.h")
#include "loops.h"
#endif
    return 0;
}
