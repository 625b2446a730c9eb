/* usage: generate FIRST LAST [portable]
 * Prints the random loops of those seeds as functions loopFIRST to loopLAST. */
#include "tests/loop/random_loop.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    Arena *arena = argc < 3 ? NULL : arena_create();

    if (!arena) {
        fputs("usage: generate FIRST LAST [portable]\n", stderr);
        return 2;
    }
    for (unsigned long seed = strtoul(argv[1], NULL, 10); seed <= strtoul(argv[2], NULL, 10);
         seed++) {
        Text text = {.arena = arena};
        const RandomLoop loop =
            random_loop(seed, argc > 3, arena_printf(arena, "loop%lu", seed), &text);

        printf("# seed %lu: %u operations, least count %d, may overlap %d\n%s", seed,
               loop.operations, loop.needs_trip, !loop.noalias, text_string(&text));
        arena_reset(arena);
    }
    arena_destroy(arena);
    return 0;
}
