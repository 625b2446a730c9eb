#include "tests/execute/trials.h"

const Program *read_lines(const char *text)
{
    Text lines = {.arena = test_arena()};

    for (const char *slash; (slash = strstr(text, " / ")); text = slash + strlen(" / "))
        text_printf(&lines, "%.*s\n", (int)(slash - text), text);
    text_printf(&lines, "%s\n", text);
    return test_read(text_string(&lines), NULL);
}

RunResult run_to_return(const Program *program, const RunOptions *options)
{
    Diagnostics diagnostics = {.arena = test_arena()};
    const RunResult result = run_programs(test_arena(), &program, 1, options, &diagnostics);

    for (uint32_t i = 0; i < diagnostics.kept.count; i++)
        ck_assert_msg(strstr(diagnostics.kept.at[i]->message, "is inferred"), "%s in\n%s",
                      diagnostics.kept.at[i]->message, program->source.text);
    ck_assert_msg(result.status == RUN_RETURNED, "%s",
                  result.complaint ? result.complaint : "it exited");
    return result;
}

const char *run_lines(const char *text, const char *const *settings, const char *output)
{
    const RunBuffer buffers[] = {{.name = "in", .lanes = "u8:0..255"},
                                 {.name = "out", .lanes = "u8[256]"}};
    const RunOptions options = {.settings = settings,
                                .outputs = LIST(output),
                                .buffers = buffers,
                                .buffer_count = COUNT_OF(buffers)};

    return run_to_return(read_lines(arena_printf(test_arena(), "%s / ret", text)), &options)
        .outputs[0]
        .text;
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("execute");

    suite_add_tcase(suite, scalar_cases());
    suite_add_tcase(suite, memory_cases());
    suite_add_tcase(suite, kernel_cases());
    suite_add_tcase(suite, confirm_cases());
    return suite;
}
