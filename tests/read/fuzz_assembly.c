/* Fuzzes the assembly grammar, macro expansion and the listing reader, and the checker behind. */
#include "tests/read/fuzz.h"

#include "check/check.h"
#include "tests/read/examine.h"

#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Arena *arena = arena_create();
    const char *fault = examine_text(arena, (const char *)data, size);
    Diagnostics diagnostics = {.arena = arena};

    if (fault) {
        (void)fprintf(stderr, "%s\n", fault);
        abort();
    }
    check_program(arena,
                  read_program(arena, machine_builtin(), "any.s", (const char *)data, size,
                               &(ReadOptions){.no_files = true}, &diagnostics),
                  NULL, &(CheckOptions){0}, &diagnostics);
    arena_destroy(arena);
    return 0;
}
