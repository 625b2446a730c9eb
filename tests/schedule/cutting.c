/* Where a large file is cut. pieces.sh shows that cutting changes nothing in its schedule. */
#include "api/pieces.h"
#include "read/read.h"
#include "tests/support/support.h"

enum { FUNCTIONS = 12, LINES = 1100 };

static const Program *read_text(const char *text, size_t size)
{
    Diagnostics diagnostics = {.arena = test_arena()};

    return read_program(test_arena(), machine_builtin(), "in.s", text, size,
                        &(ReadOptions){.keep_asides = true}, &diagnostics);
}

/* Functions that are each large enough for a piece, and that each have the line. */
static const Program *large_file(const char *heading, const char *line)
{
    Text text = {.arena = test_arena()};

    text_printf(&text, "\t%s\n", heading);
    for (unsigned i = 0; i < FUNCTIONS; i++) {
        text_printf(&text, "\t.align 4\n\t.global f%u\nf%u:\t%s\n1:", i, i, line);
        for (unsigned k = 0; k < LINES; k++)
            text_put(&text, "\tadd a2, a2, a3\n");
        text_put(&text, "\tbnez a2, 1b\n\tret\n");
    }
    return read_text(text.at, text.count);
}

static const struct {
    const char *heading, *line;
    uint32_t pieces, alone;
} cases[] = {
    {"", "movi a3, 1", FUNCTIONS, FUNCTIONS},
    {"", "call0 f0", FUNCTIONS, FUNCTIONS},
    {".set N, 1", "movi a3, N", FUNCTIONS, 1},
    {"# flixsched: reserve v20", "movi a3, 1", FUNCTIONS, 1},
    {".literal .LC0, 1", "l32r a3, .LC0", 0, 0},
    {"", "beqz a3, f0", 0, 0},
    {".file 1 \"x.c\"", ".loc 1 1", 0, 0},
    {"# flixsched: off", "movi a3, 1", 0, 0},
};

START_TEST(only_what_stands_alone_is_cut_off)
{
    const Program *whole = large_file(cases[_i].heading, cases[_i].line);
    const Pieces pieces = pieces_find(test_arena(), whole);
    uint32_t alone = 0;

    ck_assert_uint_eq(pieces.count, cases[_i].pieces);
    for (uint32_t i = 0; i < pieces.count; i++) {
        const Span span = pieces.at[i].span;

        ck_assert_uint_eq(span.begin, i ? pieces.at[i - 1].span.end : 0);
        ck_assert(i + 1 < pieces.count || span.end == whole->source.size);
        ck_assert_uint_eq(pieces.at[i].loops_before, i);
        alone +=
            piece_stands_alone(whole, &pieces.at[i],
                               read_text(whole->source.text + span.begin, span.end - span.begin));
    }
    ck_assert_uint_eq(alone, cases[_i].alone);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("cutting");
    TCase *all = tcase_create("all");

    tcase_add_loop_test(all, only_what_stands_alone_is_cut_off, 0, COUNT_OF(cases));
    suite_add_tcase(suite, all);
    return suite;
}
