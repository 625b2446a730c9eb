/* What `schedule` promises, tried on random programs at every level and with every flag.
 * SCHEDULE_SEEDS=FIRST-LAST chooses the programs. */
#include "api/flixsched.h"
#include "base/hash.h"
#include "machine/slots.h"
#include "program/loops.h"
#include "tests/schedule/random_program.h"
#include "tests/support/support.h"

#include <stdio.h>
#include <stdlib.h>

enum { PATH_LIMIT = 64, PATHS_TRIED = 16 };
enum { USUAL_SEEDS = 150, QUICK_CONFLICTS = 200, BUFFER_BYTES = 2 * RANDOM_PROGRAM_REACH };

typedef struct Attempt {
    unsigned long seed;
    flixsched_options options;
    const char *before, *after;
    bool second, broken; /* A second attempt schedules the output of the first. */
} Attempt;

static void require(Attempt *attempt, bool holds, const char *promise, const char *detail)
{
    const flixsched_options *options = &attempt->options;

    if (holds || attempt->broken)
        return;
    attempt->broken = true;
    printf("seed %lu, -O%u%s%s%s%s: %s\n%s\n--- before\n%s--- after\n%s\n", attempt->seed,
           options->level, options->serial ? " --serial" : "", options->bubbles ? " --bubbles" : "",
           options->trust_likely ? " --trust-likely" : "", attempt->second ? ", again" : "",
           promise, detail, attempt->before, attempt->after ? attempt->after : "");
    fflush(stdout);
}

static const char *kept(const char *text)
{
    return text ? arena_string(test_arena(), text, strlen(text)) : NULL;
}

static flixsched_input input_of(const char *text)
{
    return (flixsched_input){.name = "random.s", .text = text, .size = strlen(text)};
}

/* NULL if it failed, or left a function as it was. */
static const char *schedule(Attempt *attempt, flixsched_summary *summary)
{
    const flixsched_input input = input_of(attempt->before);
    flixsched_result result;
    const bool sound = flixsched_schedule(&input, &attempt->options, &result) == FLIXSCHED_OK &&
                       !result.summary.kept_functions;
    const char *output = sound ? kept(result.output) : NULL;

    require(attempt, sound, "not scheduled", result.messages);
    *summary = result.summary;
    flixsched_result_free(&result);
    return output;
}

/* The findings, or NULL if there are none but of the silenced rules. */
static const char *findings(const char *text, const char *const *silenced)
{
    const flixsched_input input = input_of(text);
    const flixsched_options options = {.werror = true, .silenced = silenced, .jobs = 1};
    flixsched_result result;
    const char *found = flixsched_check(&input, 1, &options, &result) ? kept(result.output) : NULL;

    flixsched_result_free(&result);
    return found;
}

#define DATA_RULES "stale-read", "stream", "address"
#define HAZARD_RULES "H1", "H2", "H3", "H4", "H5", "stall"

static void expect_clean(Attempt *attempt)
{
    const char *found = findings(attempt->after, (const char *[]){DATA_RULES, NULL});

    require(attempt, !found, "the output has findings", found);
    require(attempt, !attempt->options.serial || !strchr(attempt->after, '{'), "it has a bundle",
            "");
}

static OpcodeId bundled_form(const Program *program, const Op *op)
{
    const OpcodeId form = op_info(program->machine, op)->form[FORM_BUNDLED];

    return form == OPCODE_UNKNOWN ? op->opcode : form;
}

/* The formats that take a bundle as it stands, if `extra` adds to each opcode's confirmed slots. */
static uint32_t formats_of(const Program *program, const Bundle *bundle, bool likely,
                           const SlotSet *extra)
{
    SlotSet allowed[BUNDLE_LIMIT];

    if (bundle->op_count > BUNDLE_LIMIT)
        return 0;
    for (unsigned i = 0; i < bundle->op_count; i++) {
        const Op *op = &bundle_ops(program, bundle)[i];

        allowed[i] = op_slots(program->machine, op, likely) | extra[bundled_form(program, op)];
    }
    return slots_admit(program->machine, allowed, bundle->op_count);
}

static void expect_permitted_placements(Attempt *attempt)
{
    Diagnostics ignored = {.arena = test_arena()};
    const Program *before = test_read(attempt->before, &ignored);
    const Program *after = test_read(attempt->after, NULL);
    const Machine *machine = before->machine;
    SlotSet *used = NEW(test_arena(), SlotSet, machine->opcode_count);

    for (BundleId id = 0; id < before->bundles.count; id++) {
        const Bundle *bundle = &before->bundles.at[id];

        for (uint32_t formats = bundle->op_count > 1 ? formats_of(before, bundle, true, used) : 0;
             formats; formats &= formats - 1)
            for (unsigned i = 0; i < bundle->op_count; i++)
                used[bundled_form(before, &bundle_ops(before, bundle)[i])] |=
                    slot_bit(&machine->formats[__builtin_ctz(formats)], i);
    }
    for (BundleId id = 0; id < after->bundles.count; id++) {
        const Bundle *bundle = &after->bundles.at[id];

        require(attempt,
                bundle->op_count == 1 ||
                    formats_of(after, bundle, attempt->options.trust_likely, used),
                "a placement is not permitted", attempt->after + bundle->span.begin);
    }
}

static void expect_no_loop_slower(Attempt *attempt, const Program *before, const Program *after)
{
    const FunctionId last = before->functions.count - 1;
    const Loops old = loops_find(test_arena(), before, last);
    const Loops new = loops_find(test_arena(), after, last);

    for (uint32_t i = 0; i < MIN(old.count, new.count); i++) {
        const Rate was = old.at[i].rate, is = new.at[i].rate;

        require(attempt, is.cycles * was.iterations <= was.cycles * is.iterations,
                "a loop is slower", arena_printf(test_arena(), "loop %u", i));
    }
}

static void expect_path_no_slower(Attempt *attempt, const Program *before, const Program *after,
                                  const BlockId *path, uint32_t count)
{
    const uint32_t was = timing_path_cycles(before, path, count);
    const uint32_t is = timing_path_cycles(after, path, count);
    Text detail = {.arena = test_arena()};

    if (is <= was)
        return;
    text_printf(&detail, "%u -> %u cycles through", was, is);
    for (uint32_t i = 0; i < count; i++)
        text_printf(&detail, " %u", path[i]);
    require(attempt, false, count == 1 ? "a block is slower" : "a path is slower",
            text_string(&detail));
}

/* From the start of the last function. Returns the number of blocks; 0 if it does not end soon. */
static uint32_t random_path(const Program *program, uint64_t *seed, BlockId path[PATH_LIMIT])
{
    BlockId block = program->functions.at[program->functions.count - 1].first_block;

    for (uint32_t count = 1; count <= PATH_LIMIT; count++) {
        BlockId next[SUCCESSOR_LIMIT];
        const unsigned ways = block_successors(&program->blocks.at[block], next);

        path[count - 1] = block;
        if (!ways)
            return count;
        block = next[random_below(seed, ways)];
    }
    return 0;
}

/* A stall may move over an edge, so a block is timed from an empty pipeline, and within paths. */
static void expect_no_slower(Attempt *attempt)
{
    const Program *before = test_read(attempt->before, NULL),
                  *after = test_read(attempt->after, NULL);
    uint64_t seed = attempt->seed;
    BlockId path[PATH_LIMIT];

    require(attempt, before->blocks.count == after->blocks.count, "the blocks differ", "");
    if (attempt->broken)
        return;
    expect_no_loop_slower(attempt, before, after);
    /* Bubbles serve the worst way into a block, and so delay the others. */
    if (attempt->options.bubbles)
        return;
    for (BlockId block = 0; block < before->blocks.count; block++)
        expect_path_no_slower(attempt, before, after, &block, 1);
    for (unsigned i = 0; i < PATHS_TRIED; i++)
        expect_path_no_slower(attempt, before, after, path, random_path(before, &seed, path));
}

/* A hash of both buffers after a run; the messages if it fails. */
static const char *behaviour(const char *text, unsigned count)
{
    static char bytes[BUFFER_BYTES];
    const flixsched_file data[] = {{"p", bytes, sizeof bytes}, {"q", bytes, sizeof bytes}};
    const char *arguments[] = {arena_printf(test_arena(), "p+%d", RANDOM_PROGRAM_REACH),
                               arena_printf(test_arena(), "q+%d", RANDOM_PROGRAM_REACH),
                               arena_printf(test_arena(), "%u", count), NULL};
    const flixsched_run_options run = {.entry = "f",
                                       .arguments = arguments,
                                       .saves = (const char *[]){"p=p", "q=q", NULL},
                                       .data = data,
                                       .data_count = COUNT_OF(data)};
    const flixsched_input input = input_of(text);
    flixsched_result result;
    Text summary = {.arena = test_arena()};
    uint64_t seed = 0;

    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (char)random_next(&seed);
    if (flixsched_run(&input, 1, &run, NULL, &result) != FLIXSCHED_OK)
        text_printf(&summary, "failed: %s", result.messages);
    for (size_t i = 0; i < result.file_count; i++)
        text_printf(&summary, "%x ", hash_bytes(result.files[i].bytes, result.files[i].size));
    flixsched_result_free(&result);
    return text_string(&summary);
}

/* The whole function is run, so this rests on none of the scheduler's own checks. */
static void expect_same_behaviour(Attempt *attempt)
{
    const unsigned count = (unsigned)(hash_scramble(attempt->seed) % 12);
    const char *before = behaviour(attempt->before, count),
               *after = behaviour(attempt->after, count);

    require(attempt, *before && !strstr(before, "failed"), "the input does not run", before);
    require(attempt, !strcmp(before, after), "it behaves differently", after);
}

static bool is_legal(const char *text)
{
    return !findings(text, (const char *[]){DATA_RULES, HAZARD_RULES, NULL});
}

static unsigned occurrences(const char *text, const char *word)
{
    unsigned count = 0;

    for (; (text = strstr(text, word)); text++)
        count++;
    return count;
}

static void examine(Attempt *attempt)
{
    flixsched_summary first, second;

    attempt->after = schedule(attempt, &first);
    if (!attempt->after)
        return;
    expect_clean(attempt);
    expect_permitted_placements(attempt);
    require(attempt,
            occurrences(attempt->after, "remark") >= occurrences(attempt->before, "remark"),
            "a comment is lost", "");
    if (is_legal(attempt->before))
        expect_same_behaviour(attempt);
    if (attempt->options.serial)
        return;
    if (is_legal(attempt->before) && !first.pipelined_loops)
        expect_no_slower(attempt);

    attempt->before = attempt->after;
    attempt->second = true;
    attempt->after = schedule(attempt, &second);
    if (attempt->after && !second.pipelined_loops)
        expect_no_slower(attempt);
}

START_TEST(random_programs)
{
    const char *chosen = getenv("SCHEDULE_SEEDS");
    char *rest = NULL;
    const unsigned long first = chosen ? strtoul(chosen, &rest, 10) : 1;
    const unsigned long last = !chosen ? USUAL_SEEDS : *rest ? strtoul(rest + 1, NULL, 10) : first;
    unsigned broken = 0;

    for (unsigned long seed = first; seed <= last; seed++) {
        static const unsigned LEVELS[] = {0, 0, 1, 1, 1, 2, 2, 3};
        uint64_t state = seed;
        Attempt attempt = {.seed = seed, .before = random_program(test_arena(), seed)};

        attempt.options.level = LEVELS[random_below(&state, COUNT_OF(LEVELS))];
        attempt.options.serial = !random_below(&state, 5);
        attempt.options.bubbles = !random_below(&state, 5);
        attempt.options.trust_likely = !random_below(&state, 5);
        attempt.options.conflict_budget = QUICK_CONFLICTS;
        attempt.options.jobs = 1;
        examine(&attempt);
        broken += attempt.broken;
    }
    ck_assert_uint_eq(broken, 0);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("schedule");
    TCase *tests = tcase_create("properties");

    tcase_add_test(tests, random_programs);
    suite_add_tcase(suite, tests);
    return suite;
}
