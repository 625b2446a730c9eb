#include "tests/support/support.h"

#include "base/hash.h"
#include "program/loops.h"

#include <stdlib.h>

static const Loop *first_innermost(const Loops *loops)
{
    for (uint32_t i = 0; i < loops->count; i++)
        if (loops->at[i].innermost)
            return &loops->at[i];
    ck_abort_msg("no loop");
    return NULL;
}

START_TEST(kernels_measure_their_yardsticks)
{
    const char *row = test_file("examples/kernels/yardsticks.tsv");
    unsigned count = 0;

    ck_assert_ptr_nonnull(row);
    for (; (row = strchr(row, '\n')) && *++row; count++) {
        const int length = (int)strcspn(row, "\t");
        const char *path = arena_printf(test_arena(), "examples/kernels/%.*s.s", length, row);
        const Program *program = test_read(test_file(path), NULL);
        const Loops loops = loops_find(test_arena(), program, 0);
        const Loop *loop = first_innermost(&loops);
        const Rate rate = timing_loop_rate(program, &loop->header, 1);

        ck_assert_msg(rate.iterations == 1 && rate.cycles == strtoul(row + length, NULL, 10),
                      "%s takes %u/%u cycles", path, rate.cycles, rate.iterations);
        ck_assert_uint_eq(loop->rate.cycles, rate.cycles);
        ck_assert(loop->zero_overhead);
    }
    ck_assert_uint_eq(count, 14);
}
END_TEST

static const struct {
    const char *text;
    uint32_t cycles;
} costs[] = {
    {"movi a2, 100000", 1},
    {"addi a5, a5, 200", 2},
    /* Three instructions; the last waits three cycles for its address. */
    {"l32i a4, a3, 1024", 6},
    {"srli a4, a3, 20", 1},
    {"beq a2, a3, 1f; .space 1000; 1: nop", 2},
    {"beq a2, a3, 1f; .space 10; 1: nop", 1},
};

START_TEST(relaxed_lines_cost_their_expansion)
{
    const Timing *timing = timing_compute(test_arena(), test_read(costs[_i].text, NULL), 1);

    ck_assert_uint_eq(timing_block_cycles(timing, 0), costs[_i].cycles);
    ck_assert_uint_eq(timing_stall(timing, 0).cycles, 0);
}
END_TEST

START_TEST(a_rate_may_be_a_fraction)
{
    /* One value goes through all three multiplications, and takes two iterations to come round. */
    const Program *program = test_read("1: { nop; nop; ivp_muln_2xf32 v0, v2, v2 }\n"
                                       "{ nop; nop; ivp_muln_2xf32 v2, v1, v1 }\n"
                                       "{ nop; nop; ivp_muln_2xf32 v1, v0, v0 }\n",
                                       NULL);
    const Rate rate = timing_loop_rate(program, &(BlockId){0}, 1);

    ck_assert_uint_eq(rate.cycles, 9);
    ck_assert_uint_eq(rate.iterations, 2);
}
END_TEST

START_TEST(the_tables_can_price_branches_and_divisions)
{
    Program program = *test_read("1: quou a4, a2, a3; bnez a2, 1b; ret", NULL);
    Machine *machine = arena_copy(test_arena(), program.machine, 1, sizeof(Machine));

    machine->taken_branch_cycles = 3;
    machine->divide_cycles = 10;
    program.machine = machine;
    ck_assert_uint_eq(timing_loop_rate(&program, &(BlockId){0}, 1).cycles, 15);
    ck_assert_uint_eq(timing_block_cycles(timing_compute(test_arena(), &program, 1), 0), 15);
}
END_TEST

START_TEST(a_block_starts_with_all_that_may_be_in_flight)
{
    const Program *program = test_read("beqz a2, 1f; mull a4, a2, a2; j 2f\n"
                                       "1: l32i a5, a2, 0\n"
                                       "2: l32i a6, a4, 0; l32i a6, a5, 0",
                                       NULL);
    const Timing *timing = timing_compute(test_arena(), program, 1);
    Scoreboard board;

    for (OpId op = 4; op < 6; op++) {
        timing_block_entry(timing, 3, &board);
        const Stall stall = scoreboard_issue(&board, program->machine, &program->ops.at[op], 1, op);
        ck_assert_uint_eq(stall.cycles, 4);
        ck_assert_int_eq(stall.rule, op == 4 ? RULE_H1 : RULE_H2);
    }
}
END_TEST

/* Branches stay among the labels 0 to `blocks` of one function; the first block is never empty. */
static void add_function(Text *text, uint64_t *seed, unsigned id, unsigned blocks, bool cyclic)
{
    text_printf(text, ".global f%u\nf%u: nop\n", id, id);
    for (unsigned block = 0; block < blocks; block++) {
        const unsigned to = cyclic ? random_below(seed, blocks + 1)
                                   : block + 1 + random_below(seed, blocks - block);

        text_printf(text, ".L%u_%u:\n", id, block);
        for (unsigned left = random_below(seed, 4); left > 0; left--) {
            const unsigned d = 2 + random_below(seed, 4), s = 2 + random_below(seed, 4);
            const unsigned kind = random_below(seed, 5);

            if (kind < 2)
                text_printf(text, "%s a%u, a%u, 0\n", kind ? "l32i" : "addi", d, s);
            else if (kind < 4)
                text_printf(text, "%s a%u, a%u, a%u\n", kind == 2 ? "mull" : "add.a", d, s, s);
            else
                text_printf(text, "ivp_movav32 a%u, v0\n", d);
        }
        text_printf(text, "beqz a%u, .L%u_%u\n", 2 + random_below(seed, 8), id, to);
    }
    text_printf(text, ".L%u_%u: ret\n", id, blocks);
}

typedef struct Paths {
    const Program *program;
    uint32_t *stalls, *cycles, *longest;
} Paths;

/* Runs every path of so many blocks, one by one. */
static void run_paths(const Paths *paths, Scoreboard board, BlockId id, unsigned length)
{
    const Program *program = paths->program;
    const Block *block = &program->blocks.at[id];
    const uint64_t start = board.cycle;
    BlockId successors[SUCCESSOR_LIMIT];

    for (BundleId at = block->first_bundle; at < block->first_bundle + block->bundle_count; at++) {
        const Stall stall = scoreboard_issue(&board, program->machine, &program->ops.at[at], 1, at);

        paths->stalls[at] = MAX(paths->stalls[at], stall.cycles);
    }
    paths->cycles[id] = MAX(paths->cycles[id], (uint32_t)(board.cycle - start));
    *paths->longest = MAX(*paths->longest, (uint32_t)board.cycle);
    for (unsigned i = block_successors(block, successors); length > 1 && i-- > 0;)
        run_paths(paths, board, successors[i], length - 1);
}

START_TEST(stalls_are_those_of_the_worst_real_path)
{
    for (uint64_t number = 0; number < 300; number++) {
        Text text = {.arena = test_arena()};
        uint64_t seed = number;
        const bool cyclic = number % 2;

        add_function(&text, &seed, 0, cyclic ? 4 : 10, cyclic);
        const Program *program = test_read(text_string(&text), NULL);
        const Timing *timing = timing_compute(test_arena(), program, 1);
        const Paths paths = {program, NEW(test_arena(), uint32_t, program->bundles.count),
                             NEW(test_arena(), uint32_t, program->blocks.count), &(uint32_t){0}};

        run_paths(&paths, (Scoreboard){0}, 0, 15);
        for (BundleId id = 0; id < program->bundles.count; id++)
            ck_assert_msg(timing_stall(timing, id).cycles == paths.stalls[id], "bundle %u of:\n%s",
                          id, text.at);
        for (BlockId id = 0; id < program->blocks.count; id++)
            ck_assert_uint_eq(timing_block_cycles(timing, id), paths.cycles[id]);
        if (!cyclic)
            ck_assert_uint_eq(loops_find(test_arena(), program, 0).cycles, *paths.longest);
    }
}
END_TEST

static bool same_stall(Stall a, Stall b)
{
    return a.cycles == b.cycles && a.producer == b.producer && a.reg == b.reg && a.rule == b.rule;
}

START_TEST(stalls_do_not_depend_on_how_the_work_is_split)
{
    Text text = {.arena = test_arena()};
    uint64_t seed = 1;

    for (unsigned id = 0; id < 400; id++) {
        add_function(&text, &seed, id, 10, true);
        if (id % 50 == 20)
            text_printf(&text, "mull a2, a2, a2; j .L%u_0\n", id % 100 == 20 ? id + 25 : id - 15);
    }
    const Program *program = test_read(text_string(&text), NULL);
    const Timing *threaded = timing_compute(test_arena(), program, 4);
    const Territories territories = territories_find(test_arena(), program);
    BundleId id = 0;

    ck_assert_uint_gt(territories.count, 4);
    for (const Territory *part = territories.at; part < territories.at + territories.count;
         part++) {
        const Timing *alone = timing_compute_territory(test_arena(), program, part);

        for (; id < part->first_bundle + part->bundle_count; id++)
            if (!same_stall(timing_stall(alone, id), timing_stall(threaded, id)))
                ck_abort_msg("bundle %u differs", id);
    }
    ck_assert_uint_eq(id, program->bundles.count);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("timing");
    TCase *tests = tcase_create("timing");

    tcase_add_test(tests, kernels_measure_their_yardsticks);
    tcase_add_loop_test(tests, relaxed_lines_cost_their_expansion, 0, COUNT_OF(costs));
    tcase_add_test(tests, a_rate_may_be_a_fraction);
    tcase_add_test(tests, the_tables_can_price_branches_and_divisions);
    tcase_add_test(tests, a_block_starts_with_all_that_may_be_in_flight);
    tcase_add_test(tests, stalls_are_those_of_the_worst_real_path);
    tcase_add_test(tests, stalls_do_not_depend_on_how_the_work_is_split);
    suite_add_tcase(suite, tests);
    return suite;
}
