#include "tests/support/support.h"

#include <stdio.h>
#include <stdlib.h>

static Arena *arena;

Arena *test_arena(void)
{
    return arena;
}

const char *test_file(const char *path)
{
    const char *root = getenv("SOURCE_DIR");
    FILE *file = fopen(arena_printf(arena, "%s/%s", root ? root : ".", path), "rb");
    Text text = {.arena = arena};
    char buffer[BUFSIZ];

    if (!file)
        return NULL;
    for (size_t size; (size = fread(buffer, 1, sizeof buffer, file)) > 0;)
        text_add(&text, buffer, size);
    (void)fclose(file);
    return text_string(&text);
}

const Program *test_read(const char *text, Diagnostics *diagnostics)
{
    const ReadOptions options = {.keep_asides = true, .keep_data = true};
    Diagnostics own = {.arena = arena};
    const Program *program = read_program(arena, machine_builtin(), "test.s", text, strlen(text),
                                          &options, diagnostics ? diagnostics : &own);

    if (own.count[SEVERITY_ERROR]) {
        diagnostics_sort(&own);
        ck_abort_msg("%s, at: %.60s", own.kept.at[0]->message, text + own.kept.at[0]->span.begin);
    }
    return program;
}

static void run_suite(void *failures)
{
    SRunner *runner = srunner_create(test_suite());

    srunner_run_all(runner, CK_ENV);
    *(int *)failures = srunner_ntests_failed(runner);
    srunner_free(runner);
}

int main(void)
{
    int failures = 0;

    arena = arena_create();
    const bool finished = arena && arena_guard(arena, run_suite, &failures);
    arena_destroy(arena);
    return finished && failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
