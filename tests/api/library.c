/* The library through its public header. */
#include "api/flixsched.h"
#include "tests/support/support.h"

#include <stdlib.h>

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's --wrap sets these names. */
void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *old, size_t size);
void *__wrap_malloc(size_t size);
void *__wrap_calloc(size_t count, size_t size);
void *__wrap_realloc(void *old, size_t size);

/* If not 0, the allocation that brings it to 0 fails. */
static _Thread_local unsigned countdown;

static bool must_fail(void)
{
    return countdown && --countdown == 0;
}

void *__wrap_malloc(size_t size)
{
    return must_fail() ? NULL : __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size)
{
    return must_fail() ? NULL : __real_calloc(count, size);
}

void *__wrap_realloc(void *old, size_t size)
{
    return must_fail() ? NULL : __real_realloc(old, size);
}
/* NOLINTEND(bugprone-reserved-identifier) */

static flixsched_input from_memory(const char *text)
{
    return (flixsched_input){.name = "memory.s", .text = text, .size = strlen(text)};
}

static void record(void *context, const flixsched_diagnostic *diagnostic)
{
    text_printf(context, "%d %s %s:%u in %s, stall %u, %s notes, fix %s\n", diagnostic->severity,
                diagnostic->rule, diagnostic->location.file, diagnostic->location.line,
                diagnostic->function, diagnostic->stall, diagnostic->note_count ? "some" : "no",
                diagnostic->fix ? "offered" : "absent");
}

START_TEST(diagnostics_reach_the_callback_errors_first)
{
    const flixsched_input input = from_memory(".global f\nf: l32i a4, a2, 0\naddi a4, a4, 1\n"
                                              "{ l32i a5, a2, 0; s32i a6, a3, 0 }\n");
    flixsched_options options = flixsched_defaults();
    flixsched_result result;
    Text seen = {.arena = test_arena()};

    options.on_diagnostic = record;
    options.context = &seen;
    ck_assert_int_eq(flixsched_check(&input, 1, &options, &result), FLIXSCHED_FINDINGS);
    const char *error = strstr(text_string(&seen), "0 store-slot memory.s:4 in f, stall 0");
    const char *warning = strstr(seen.at, "1 H2 memory.s:3 in f, stall 1, some notes, fix absent");
    ck_assert_msg(error && warning && error < warning, "%s", seen.at);
    ck_assert_ptr_nonnull(strstr(error, "fix offered"));
    ck_assert_uint_eq(result.errors, 1);
    ck_assert_uint_eq(result.warnings, 1);
    flixsched_result_free(&result);
    flixsched_result_free(&result);
}
END_TEST

START_TEST(text_needs_no_terminator_and_is_not_kept)
{
    static const char line[] = "add a2, a3, a4";
    char *text = memcpy(malloc(sizeof line - 1), line, sizeof line - 1);
    const flixsched_input input = {.text = text, .size = sizeof line - 1};
    flixsched_result result;

    flixsched_schedule(&input, NULL, &result);
    free(text);
    ck_assert_int_eq(result.status, FLIXSCHED_OK);
    ck_assert_ptr_nonnull(strstr(result.output, line));
    ck_assert_uint_eq(strlen(result.output), result.output_size);
    ck_assert_uint_eq(result.summary.cycles_before, 1);
    flixsched_result_free(&result);
}
END_TEST

static void assert_refused(flixsched_status status, flixsched_result *result, const char *reason)
{
    ck_assert_int_eq(status, FLIXSCHED_INVALID);
    ck_assert_ptr_null(result->output);
    ck_assert_msg(strstr(result->messages, reason), "%s", result->messages);
    flixsched_result_free(result);
}

START_TEST(bad_arguments_are_refused)
{
    const flixsched_input input = from_memory("nop");
    flixsched_result result;

    assert_refused(flixsched_schedule(NULL, NULL, &result), &result, "missing");
    assert_refused(flixsched_verify(&input, NULL, NULL, &result), &result, "cannot read");
    assert_refused(flixsched_run(NULL, 0, NULL, NULL, &result), &result, "nothing to run");
    assert_refused(flixsched_schedule(&input, &(flixsched_options){.level = 4}, &result), &result,
                   "level");
    assert_refused(flixsched_check(&input, 1, &(flixsched_options){.read_ports = 256}, &result),
                   &result, "ports");
    assert_refused(
        flixsched_check(&input, 1, &(flixsched_options){.format = FLIXSCHED_HTML}, &result),
        &result, "format");
    assert_refused(
        flixsched_report(&input, &(flixsched_options){.format = FLIXSCHED_SARIF}, &result), &result,
        "format");
}
END_TEST

START_TEST(overlays_leave_the_built_in_tables_alone)
{
    const flixsched_input overlay =
        from_memory("version 1\nopcode my_op operands=ar:w@4,ar:r@4 confirmed=x24 likely=none\n");
    const flixsched_input input = from_memory("my_op a2, a3\n");
    flixsched_options options = flixsched_defaults();
    flixsched_tables *tables;
    flixsched_result result;

    ck_assert_int_eq(flixsched_tables_load(&overlay, 1, NULL, &tables, &result), FLIXSCHED_OK);
    flixsched_result_free(&result);
    options.tables = tables;
    ck_assert_int_eq(flixsched_check(&input, 1, &options, &result), FLIXSCHED_OK);
    flixsched_result_free(&result);
    ck_assert_int_eq(flixsched_check(&input, 1, NULL, &result), FLIXSCHED_FINDINGS);
    flixsched_result_free(&result);
    flixsched_tables_free(tables);
    assert_refused(flixsched_tables_load(&input, 1, NULL, &tables, &result), &result, "memory.s:1");
    ck_assert_ptr_null(tables);
}
END_TEST

START_TEST(buffers_go_in_and_out_through_memory)
{
    const flixsched_input input = from_memory("f: l8ui a3, a2, 0\ns8i a3, a2, 2\nret\n");
    const flixsched_run_options run = {.arguments = (const char *[]){"text", NULL},
                                       .saves = (const char *[]){"text=copy", NULL},
                                       .data = &(flixsched_file){"text", "abc", 3},
                                       .data_count = 1};
    flixsched_result result;

    ck_assert_int_eq(flixsched_run(&input, 1, &run, NULL, &result), FLIXSCHED_OK);
    ck_assert_uint_eq(result.file_count, 1);
    ck_assert_str_eq(result.files[0].name, "copy");
    ck_assert_uint_eq(result.files[0].size, 3);
    ck_assert_mem_eq(result.files[0].bytes, "aba", 3);
    flixsched_result_free(&result);
}
END_TEST

typedef enum Call { CHECK, SARIF, BASELINE, SCHEDULE, VERIFY, REPORT, RUN, TABLES, CALLS } Call;

static flixsched_status make_call(Call call, const flixsched_input *input, flixsched_result *result)
{
    const flixsched_options options = {.level = 2,
                                       .jobs = 1,
                                       .with_schedule = true,
                                       .format = call == SARIF ? FLIXSCHED_SARIF : FLIXSCHED_JSON};
    const flixsched_input overlay = from_memory("version 1\nopcode add likely=none\n");
    flixsched_tables *tables;

    switch (call) {
    case BASELINE:
        return flixsched_record_baseline(input, 1, &options, result);
    case SCHEDULE:
        return flixsched_schedule(input, &options, result);
    case VERIFY:
        return flixsched_verify(input, input, &options, result);
    case REPORT:
        return flixsched_report(input, &options, result);
    case RUN:
        return flixsched_run(input, 1, NULL, &options, result);
    case TABLES:
        flixsched_tables_load(&overlay, 1, &options, &tables, result);
        flixsched_tables_free(tables);
        return result->status;
    default:
        return flixsched_check(input, 1, &options, result);
    }
}

/* Under a leak checker, this also shows that each failure releases everything. */
START_TEST(any_allocation_may_fail)
{
    const flixsched_input input = from_memory(test_file("examples/kernels/saxpy_f32.s"));
    flixsched_result result;
    unsigned failures = 0;

    for (;; failures++) {
        countdown = failures + 1;
        const flixsched_status status = make_call((Call)_i, &input, &result);
        const bool reached = countdown == 0;

        countdown = 0;
        ck_assert_int_eq(status, reached ? FLIXSCHED_NO_MEMORY : FLIXSCHED_OK);
        if (!reached)
            break;
        ck_assert_ptr_null(result.output);
        ck_assert_str_eq(result.messages, "flixsched: out of memory\n");
        flixsched_result_free(&result);
    }
    flixsched_result_free(&result);
    ck_assert_uint_gt(failures, 2);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("library");
    TCase *cases = tcase_create("library");

    tcase_add_test(cases, diagnostics_reach_the_callback_errors_first);
    tcase_add_test(cases, text_needs_no_terminator_and_is_not_kept);
    tcase_add_test(cases, bad_arguments_are_refused);
    tcase_add_test(cases, overlays_leave_the_built_in_tables_alone);
    tcase_add_test(cases, buffers_go_in_and_out_through_memory);
    tcase_add_loop_test(cases, any_allocation_may_fail, 0, CALLS);
    suite_add_tcase(suite, cases);
    return suite;
}
