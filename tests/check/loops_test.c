#include "tests/support/support.h"

#include "base/hash.h"
#include "program/loops.h"

static Loops loops_of(const char *text)
{
    return loops_find(test_arena(), test_read(text, NULL), 0);
}

/* The function's cycles, then each loop as DEPTH:BLOCKS:CYCLES. */
static const struct {
    const char *text, *summary;
} shapes[] = {
    {"nop; ret", "2"},
    {"beqz a2, 1f; nop; nop; j 2f; 1: nop; 2: ret", "5"},
    /* The arm with fewer instructions is the longer, for a stall across its edge. */
    {"beqz a2, 1f; nop; nop; j 2f; 1: mull a3, a2, a2; 2: l32i a4, a3, 0; ret", "9"},
    {"loopnez a2, 1f; nop; nop; 1: ret", "4 1:1:2"},
    {"1: beqz a2, 2f; nop; nop; j 1b; 2: ret", "6 1:2:4"},
    {"j 2f; 1: nop; nop; 2: bnez a2, 1b; ret", "6 1:2:3"},
    {"1: nop; loop a2, 2f; nop; nop; 2: bnez a3, 1b; ret", "6 1:3:5 2:1:2"},
    /* Two back edges to one header. */
    {"1: nop; bnez a2, 1b; nop; bnez a3, 1b; ret", "5 1:2:4"},
    /* A cycle with two ways in. */
    {"beqz a2, 2f; 1: nop; 2: nop; bnez a3, 1b; ret", "5 1:2:3"},
    /* The outer loop's second arm jumps into the middle of the inner one. */
    {"1: beqz a2, 4f; 2: nop; 3: bnez a3, 2b; bnez a4, 1b; ret; 4: nop; j 3b", "7 1:5:6 2:2:2"},
    /* A call takes one cycle here, and empties the pipeline. */
    {"1: mull a3, a2, a2; call0 g; bnez a3, 1b; ret", "4 1:2:3"},
    {"1: jx a2; 2: nop; nop; j 1b; 3: ret; .data; .word 2b, 3b", "6 1:2:4"},
    {"ret; 1: j 1b", "1 1:1:1"},
};

START_TEST(shapes_have_their_loops_and_cycles)
{
    const Loops loops = loops_of(shapes[_i].text);
    Text summary = {.arena = test_arena()};

    text_number(&summary, loops.cycles);
    for (const Loop *loop = loops.at; loop < loops.at + loops.count; loop++)
        text_printf(&summary, " %u:%u:%u", loop->depth, loop->block_count,
                    rate_ceiling(loop->rate));
    ck_assert_str_eq(text_string(&summary), shapes[_i].summary);
}
END_TEST

START_TEST(a_deep_nest_counts_every_level)
{
    enum { DEPTH = 10000 };
    Text text = {.arena = test_arena()};

    for (unsigned level = 0; level < DEPTH; level++)
        text_printf(&text, ".L%u: nop\n", level);
    for (unsigned level = DEPTH; level-- > 0;)
        text_printf(&text, "beqz a2, 1f; j .L%u; 1:\n", level);
    text_put(&text, "ret");
    const Loops loops = loops_of(text_string(&text));

    ck_assert_uint_eq(loops.count, DEPTH);
    ck_assert_uint_eq(loops.at[DEPTH - 1].depth, DEPTH);
    ck_assert_uint_eq(loops.at[DEPTH - 1].rate.cycles, 3);
    /* The return, and the innermost loop's first block again, to leave it. */
    ck_assert_uint_eq(loops.cycles, 3 * DEPTH + 3);
}
END_TEST

enum { RANDOM_BLOCKS = 12 };

/* For each block, a bit for each that it leads to in one step or more. */
static void close_reach(const Program *program, uint32_t reach[RANDOM_BLOCKS + 1])
{
    for (BlockId from = 0; from < program->blocks.count; from++) {
        BlockId to[SUCCESSOR_LIMIT];

        for (unsigned i = block_successors(&program->blocks.at[from], to); i-- > 0;)
            reach[from] |= 1U << to[i];
    }
    for (BlockId through = 0; through < program->blocks.count; through++)
        for (BlockId from = 0; from < program->blocks.count; from++)
            if (reach[from] >> through & 1)
                reach[from] |= reach[through];
}

static LoopId outermost(const Loops *loops, BlockId block)
{
    LoopId loop = loop_around(loops, block);

    while (loop != NONE && loops->at[loop].parent != NONE)
        loop = loops->at[loop].parent;
    return loop;
}

START_TEST(outermost_loops_are_the_strongly_connected_components)
{
    for (uint64_t number = 0; number < 500; number++) {
        Text text = {.arena = test_arena()};
        uint32_t reach[RANDOM_BLOCKS + 1] = {0};
        uint64_t seed = number;

        for (unsigned block = 0; block < RANDOM_BLOCKS; block++) {
            const char *branch = random_below(&seed, 3) ? "beqz a2," : "j";

            text_printf(&text, ".L%u: %s .L%u\n", block, branch,
                        random_below(&seed, RANDOM_BLOCKS + 1));
        }
        text_printf(&text, ".L%u: ret", RANDOM_BLOCKS);
        const Program *program = test_read(text_string(&text), NULL);
        const Loops loops = loops_find(test_arena(), program, 0);

        close_reach(program, reach);
        for (BlockId a = 0; a < program->blocks.count; a++)
            for (BlockId b = 0; b <= a; b++)
                if ((outermost(&loops, a) != NONE &&
                     outermost(&loops, a) == outermost(&loops, b)) !=
                    (reach[a] >> b & reach[b] >> a & 1))
                    ck_abort_msg("blocks %u and %u of:\n%s", a, b, text.at);
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("loops");
    TCase *tests = tcase_create("loops");

    tcase_add_loop_test(tests, shapes_have_their_loops_and_cycles, 0, COUNT_OF(shapes));
    tcase_add_test(tests, a_deep_nest_counts_every_level);
    tcase_add_test(tests, outermost_loops_are_the_strongly_connected_components);
    suite_add_tcase(suite, tests);
    return suite;
}
