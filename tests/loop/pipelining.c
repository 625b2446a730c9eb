/* Schedules loops, and then runs them beside their originals at every small count. */
#include "api/pipeline.h"
#include "execute/run.h"
#include "schedule/loop/analysis.h"
#include "tests/loop/random_loop.h"
#include "tests/support/support.h"

#include <stdlib.h>

enum { MOST_TRIPS = 36, REACH = MOST_TRIPS * RANDOM_LOOP_STRIDE + 1024, SLOWDOWN = 3, SEEDS = 60 };

/* Its prologue is one load, from the fourth iteration. */
enum { FAR_LOAD_SEED = 300893 };

static const Program *schedule(const Program *input, unsigned level)
{
    const ReadOptions read_options = {.keep_asides = true, .keep_data = true};
    const ScheduleOptions options = {.level = level};
    Diagnostics diagnostics = {.arena = test_arena()};
    const Scheduled scheduled =
        pipeline_schedule(test_arena(), input, &read_options, &options, -1, &diagnostics);

    ck_assert_msg(!diagnostics.kept.count, "%s", diagnostics.kept.at[0]->message);
    ck_assert_uint_eq(scheduled.kept_functions, 0);
    return test_read(
        arena_string(test_arena(), scheduled.output->source.text, scheduled.output->source.size),
        NULL);
}

/* The steady state of the kernel, or else of the first loop, for each iteration of the input. */
static double interval_of(const Program *program)
{
    for (BlockId id = 0; id < program->blocks.count; id++) {
        const Block *block = &program->blocks.at[id];

        if (block->loop_head == id || block->target == id) {
            const Rate rate = timing_loop_rate(program, &id, 1);

            return (double)rate.cycles / rate.iterations / loop_pass_iterations(program, id);
        }
    }
    ck_abort_msg("there is no loop");
}

/* Calls f(destination, source, count, table); `apart` is how far the source is from the first. */
static RunResult call(Arena *arena, const Program *program, unsigned count, int apart, bool vector)
{
    static uint8_t memory[6 * REACH];
    const RunBuffer buffer = {.name = "memory", .bytes = memory, .size = sizeof memory};
    const char *const arguments[] = {
        arena_printf(arena, "memory+%d", REACH), arena_printf(arena, "memory+%d", REACH + apart),
        arena_printf(arena, "%u", count), arena_printf(arena, "memory+%d", 5 * REACH), NULL};
    const char *const outputs[] = {arena_printf(arena, "memory:x64[%d]", 2 * REACH / 8), "a2",
                                   vector ? "v0" : NULL, NULL};
    const RunOptions options = {
        .arguments = arguments, .outputs = outputs, .buffers = &buffer, .buffer_count = 1};
    Diagnostics diagnostics = {.arena = arena};

    for (size_t i = memory[1] ? sizeof memory : 0; i < sizeof memory; i++)
        memory[i] = (uint8_t)((i * 2654435761U) >> 24);
    const RunResult result = run_programs(arena, &program, 1, &options, &diagnostics);
    ck_assert_msg(result.status == RUN_RETURNED, "count %u: %s", count,
                  diagnostics.kept.count ? diagnostics.kept.at[0]->message : result.complaint);
    return result;
}

static void compare_runs(const Program *before, const Program *after, unsigned least,
                         bool may_overlap)
{
    const bool vector = strstr(before->source.text, "v0,") != NULL;
    Arena *arena = arena_child(test_arena());

    for (unsigned count = least; count <= MOST_TRIPS; count++) {
        const int apart = may_overlap ? ((int)count % 5 - 2) * 64 : 2 * REACH;
        const RunResult old = call(arena, before, count, apart, vector);
        const RunResult new = call(arena, after, count, apart, vector);

        ck_assert_msg(new.cycles <= old.cycles + SLOWDOWN, "count %u: %d cycles became %d", count,
                      (int)old.cycles, (int)new.cycles);
        for (unsigned i = 0; i < 2U + (vector && count); i++)
            ck_assert_msg(!memcmp(old.outputs[i].bytes, new.outputs[i].bytes, old.outputs[i].size),
                          "count %u: output %u differs", count, i);
        arena_reset(arena);
    }
}

static unsigned occurrences(const char *text, const char *word)
{
    unsigned count = 0;

    for (; (text = strstr(text, word)); text++)
        count++;
    return count;
}

/* Returns the scheduled program. */
static const Program *try_loop(const char *text, unsigned level, unsigned least, bool may_overlap)
{
    const Program *before = test_read(text, NULL), *after = schedule(before, level);
    const Program *again = schedule(after, level);

    compare_runs(before, after, least, may_overlap);
    ck_assert_double_le(interval_of(after), interval_of(before));
    ck_assert_double_le(interval_of(again), interval_of(after));
    ck_assert_uint_le(occurrences(again->source.text, "interval "), 2);
    ck_assert_uint_eq(occurrences(again->source.text, "resource bound"), 1);
    return after;
}

START_TEST(random_loops_keep_their_meaning_and_never_lose_much)
{
    Text text = {.arena = test_arena()};
    const RandomLoop loop = random_loop((uint64_t)_i, false, "f", &text);

    ck_assert(loop.operations >= 3 && loop.operations <= 80);
    const char *input = text_string(&text);
    /* An input that is already packed leaves the dispatch no slack to hide in. */
    if (_i % 2)
        input = schedule(test_read(input, NULL), 1)->source.text;
    try_loop(input, _i % 10 ? 2 : 3, loop.needs_trip, !loop.noalias);
}
END_TEST

typedef struct Case {
    const char *name;
    double interval;
    unsigned least; /* The smallest count that it takes. */
} Case;

static const Case cases[] = {
    {"add_indexed", 1.5, 0},    {"bundled_already", 2, 0},  {"column_sum", 1, 0},
    {"complex_multiply", 4, 1}, {"copy_may_alias", 5, 0},   {"dot_counted", 2.25, 0},
    {"fill_words", 1.25, 0},    {"fir_delay_line", 3, 0},   {"max_of_four", 2, 0},
    {"prefix_sums", 2, 0},      {"promised_trips", 1.5, 0}, {"relu_downwards", 1, 0},
    {"row_sums", 2, 0},         {"saxpy_branch", 1.75, 0},  {"scale_two_pointers", 1, 0},
    {"sum_words", 1, 0},        {"threshold_masked", 1, 0}, {"wide_stride", 1, 0},
    {"jumped_into", 2, 0},      {"borrowed_bound", 3, 0},   {"borrowed_index", 3, 0},
};

START_TEST(each_style_of_loop_reaches_its_interval)
{
    const Case *loop = &cases[_i];
    const char *text = test_file(arena_printf(test_arena(), "tests/loop/cases/%s.s", loop->name));
    const Program *after = try_loop(text, 2, loop->least, !strstr(text, "noalias a"));

    ck_assert_msg(interval_of(after) <= loop->interval, "%s takes %g", loop->name,
                  interval_of(after));
}
END_TEST

/* The stages and the iterations of a pass make most of a pipeline's size, and of its least count.
 */
static const struct {
    const char *name;
    double interval;
    long stages, pass;
} kernels[] = {
    {"biquad_f32", 6, 2, 4},       {"compact_i16", 2, 8, 8},       {"conv3x3_row_i8", 9, 2, 2},
    {"dot_i8", 1, 2, 1},           {"exp_horner_f32", 12, 6, 4},   {"fir4_q15", 4, 3, 2},
    {"gemm_i8_4x64", 8, 2, 1},     {"hash_murmur3", 5.5, 2, 4},    {"histogram_u8", 4, 3, 2},
    {"lut_gather_i16", 3.5, 3, 2}, {"memcpy_unaligned", 2, 2, 1},  {"requantise_i32_i8", 3, 5, 1},
    {"saxpy_f32", 1.5, 3, 4},      {"softmax_scale_f32", 1, 5, 4},
};

static const char *after_words(const char *text, const char *words)
{
    const char *found = strstr(text, words);

    ck_assert_ptr_nonnull(found);
    return found + strlen(words);
}

START_TEST(each_example_kernel_reaches_its_interval_in_little_code)
{
    const char *name = kernels[_i].name;
    const char *text = test_file(arena_printf(test_arena(), "examples/kernels/%s.s", name));
    const Program *after = schedule(test_read(text, NULL), 2);
    const char *claim = after_words(after->source.text, "loop: interval ");

    ck_assert_msg(interval_of(after) <= kernels[_i].interval, "%s takes %g", name,
                  interval_of(after));
    ck_assert_double_eq_tol(strtod(claim, NULL), interval_of(after), 0.01);
    ck_assert_int_le(strtol(after_words(claim, ", "), NULL, 10), kernels[_i].stages);
    ck_assert_int_le(strtol(after_words(claim, "unrolled x"), NULL, 10), kernels[_i].pass);
}
END_TEST

START_TEST(analysis_names_the_chain_and_the_cure)
{
    const Program *program = test_read(test_file("tests/loop/cases/copy_may_alias.s"), NULL);
    const Lineages lineages = lineages_compute(test_arena(), program, program->functions.count - 1);
    BlockId body = 0;
    LoopBounds bounds;

    while (program->blocks.at[body].loop_head != body)
        body++;
    ck_assert_ptr_null(loop_analyse(test_arena(), permits_learn(test_arena(), program, false),
                                    &lineages, body, &bounds));
    ck_assert(bounds.resource.cycles == 1 && bounds.resource.iterations == 1);
    ck_assert(bounds.recurrence.cycles == 5 && bounds.recurrence.iterations == 1);
    ck_assert_uint_eq(bounds.chain.count, 3);
    ck_assert_uint_eq(bounds.chain.at[0], block_first_op(program, &program->blocks.at[body]));
    ck_assert_str_eq(bounds.through, "memory");
    ck_assert_ptr_nonnull(strstr(bounds.advice, "add noalias a2, a3"));
}
END_TEST

Suite *test_suite(void)
{
    const char *seeds = getenv("LOOP_SEEDS");
    Suite *suite = suite_create("loop");
    TCase *written = tcase_create("written"), *random = tcase_create("random");

    tcase_add_loop_test(written, each_example_kernel_reaches_its_interval_in_little_code, 0,
                        COUNT_OF(kernels));
    tcase_add_loop_test(written, each_style_of_loop_reaches_its_interval, 0, COUNT_OF(cases));
    tcase_add_test(written, analysis_names_the_chain_and_the_cure);
    tcase_add_loop_test(random, random_loops_keep_their_meaning_and_never_lose_much, 1,
                        1 + (seeds ? (int)strtol(seeds, NULL, 10) : SEEDS));
    tcase_add_loop_test(random, random_loops_keep_their_meaning_and_never_lose_much, FAR_LOAD_SEED,
                        FAR_LOAD_SEED + 1);
    suite_add_tcase(suite, written);
    suite_add_tcase(suite, random);
    return suite;
}
