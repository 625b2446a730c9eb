#include "report/findings.h"
#include "report/baseline.h"
#include "report/identity.h"
#include "report/json.h"
#include "report/report.h"
#include "tests/support/support.h"

#include <errno.h>
#include <stdlib.h>

static Source *source_of(const char *name, const char *text)
{
    const Source source = {.name = name, .text = text, .size = (uint32_t)strlen(text)};

    return arena_copy(test_arena(), &source, 1, sizeof source);
}

static Span span_of(const Source *source, const char *marked)
{
    const uint32_t begin = (uint32_t)(strstr(source->text, marked) - source->text);

    return (Span){begin, begin + (uint32_t)strlen(marked)};
}

static Findings findings_marking(const Source *source, const char *marked)
{
    Diagnostics diagnostics = {.arena = test_arena()};
    Findings findings = {.arena = test_arena()};

    diagnose(&diagnostics, RULE_SYNTAX, SEVERITY_ERROR, source, span_of(source, marked), "no");
    findings_add(&findings, &diagnostics, NULL, NULL);
    return findings;
}

static const char *as_text(const Findings *findings, TextStyle style)
{
    Text out = {.arena = test_arena()};

    findings_write_text(findings, style, &out);
    return text_string(&out);
}

static const char *shown(const Source *source, const char *marked)
{
    const Findings findings = findings_marking(source, marked);

    return as_text(&findings, (TextStyle){0});
}

static const struct {
    const char *text, *marked, *wanted;
} carets[] = {
    {"nop\r\n\tadd\ta2, bad\r\n", "bad",
     "t.s:2:10: error: no [syntax]\n    2 | \tadd\ta2, bad\n      | \t   \t    ^~~\n"},
    {"/*é漢e\u0301*/ bad", "bad",
     "t.s:1:14: error: no [syntax]\n    1 | /*é漢e\u0301*/ bad\n      |          ^~~\n"},
    {"\033[2J\xff\xe2\x80\xae bad", "bad",
     "t.s:1:10: error: no [syntax]\n    1 | <1B>[2J<FF><U+202E> bad\n      |                     "
     "^~~\n"},
    {"\xef\xbb\xbf"
     "bad",
     "bad", "t.s:1:1: error: no [syntax]\n    1 | bad\n      | ^~~\n"},
    {" { a\n b }", "{ a\n b }", "t.s:1:2: error: no [syntax]\n    1 |  { a\n      |  ^~~\n"},
    {"a,\n", "\n", "t.s:1:3: error: no [syntax]\n    1 | a,\n      |   ^\n"},
};

START_TEST(the_caret_is_under_the_marked_text)
{
    ck_assert_str_eq(shown(source_of("t.s", carets[_i].text), carets[_i].marked),
                     carets[_i].wanted);
}

START_TEST(a_long_line_is_cut_between_characters)
{
    Text line = {.arena = test_arena()};

    for (unsigned i = 0; i < 20000; i++)
        text_put(&line, i == 10000 ? "bad" : "€");
    const char *text = shown(source_of("t.s", text_string(&line)), "bad");

    ck_assert_uint_lt(strlen(text), 500);
    ck_assert_ptr_nonnull(strstr(text, "t.s:1:30001: "));
    ck_assert_ptr_nonnull(strstr(text, "| ...€"));
    ck_assert_ptr_nonnull(strstr(text, "€...\n      |                               ^~~\n"));
}

START_TEST(expansions_and_addresses_are_named)
{
    const Place include = {"main.s", 3, "included from here", NULL, NULL};
    const Place use = {"lib.inc", 9, "in macro 'm', used here", "  m a2", &include};
    Source *source = source_of("main.s", "nop\nbad\n");

    VEC_PUSH(test_arena(), source->origins,
             (Origin){.begin = 4, .place = {"lib.inc", 2, .use = &use}, .address = "1d <f+0x3>"});
    ck_assert_str_eq(shown(source, "bad"), "lib.inc:2:1: error: no (at 1d <f+0x3>) [syntax]\n"
                                           "    2 | bad\n"
                                           "      | ^~~\n"
                                           "lib.inc:9:3: note: in macro 'm', used here\n"
                                           "    9 |   m a2\n"
                                           "      |   ^\n"
                                           "main.s:3:1: note: included from here\n");
}

START_TEST(errors_of_later_files_come_before_warnings)
{
    Findings all = {.arena = test_arena(), .limit = 3};

    for (unsigned file = 0; file < 2; file++) {
        const Source *source = source_of(file ? "b.s" : "a.s", "wxyz");
        Findings own = {.arena = test_arena(), .limit = all.limit};
        Diagnostics diagnostics = {.arena = test_arena(), .limit = all.limit};

        for (uint32_t at = file ? 2 : 4; at-- > 0;)
            diagnose(&diagnostics, file ? RULE_SLOT : RULE_H2,
                     file ? SEVERITY_ERROR : SEVERITY_WARNING, source, (Span){at, at + 1}, "m");
        findings_add(&own, &diagnostics, NULL, NULL);
        findings_merge(&all, &own);
    }
    ck_assert_uint_eq(findings_shown(&all), 3);
    ck_assert_str_eq(findings_at(&all, 1)->location.file, "b.s");
    ck_assert_str_eq(findings_at(&all, 2)->location.file, "a.s");
    ck_assert_uint_eq(findings_at(&all, 2)->location.begin.column, 1);
    ck_assert_ptr_nonnull(strstr(as_text(&all, (TextStyle){0}),
                                 "\n2 errors (2 slot), 4 warnings (4 H2); the first 3 shown\n"));
}

START_TEST(colour_comes_only_when_asked)
{
    const Findings findings = findings_marking(source_of("t.s", "bad"), "bad");

    ck_assert_ptr_null(strchr(as_text(&findings, (TextStyle){0}), '\033'));
    ck_assert_ptr_nonnull(
        strstr(as_text(&findings, (TextStyle){.colour = true}), "\033[1;31merror"));
}

static const char *const spellings[][2] = {
    {"add\ta2,a3 ,  a4", "add a2, a3, a4"},
    {"beqz a2, .L123", "beqz a2, .L#"},
    {"bnez a2, .LBB3_14", "bnez a2, .LBB#_#"},
    {"bnez a2, 12b", "bnez a2, #b"},
    {"call0 f2$part$0", "call0 f2$part$#"},
    {"beqz a7, 204 <f+0x34>", "beqz a7, #"},
    {"l32r a8, 1c0 (23b0 <sym>)", "l32r a8, #"},
    {"movi a2, (1 << 4)", "movi a2, (1<<4)"},
    {"beqz.w15 a2, loop2", "beqz.w15 a2, loop2"},
    {"{\t# format F0\n l32i a2,a3,16 /* x */\n nop;;\n}", "{ l32i a2, a3, 16; nop }"},
};

START_TEST(code_is_named_without_what_drifts)
{
    Text out = {.arena = test_arena()};

    canonical_code(spellings[_i][0], strlen(spellings[_i][0]), &out);
    ck_assert_str_eq(text_string(&out), spellings[_i][1]);
}

/* The figures are those of GitHub's upload action. */
START_TEST(line_hashes_are_githubs)
{
    const LineHashes lines = line_hashes(test_arena(), source_of("t.s", " a\r\nb\r  \t\tc\n d"));

    ck_assert_uint_eq(line_hashes(test_arena(), source_of("t.s", "")).at[0].hash,
                      0xc129715d7a2bc9a3);
    ck_assert_uint_eq(lines.count, 4);
    ck_assert_uint_eq(lines.at[0].hash, 0x271789c17abda88f);
    ck_assert_uint_eq(lines.at[3].hash, 0xa23a3dc5e078b07b);
}

static struct {
    long until_failure, live;
} heap;

static void *failing_malloc(size_t size)
{
    if (heap.until_failure-- <= 0) {
        errno = ENOMEM;
        return NULL;
    }
    heap.live++;
    return malloc(size);
}

static void counting_free(void *memory)
{
    heap.live -= memory != NULL;
    free(memory);
}

typedef struct Attempt {
    const Program *program;
    Text out;
} Attempt;

static void write_all_json(void *context)
{
    Attempt *attempt = context;
    Arena *arena = attempt->out.arena;
    const Source *source = &attempt->program->source;
    Diagnostics diagnostics = {.arena = arena};
    Findings findings = {.arena = arena, .for_sarif = true};
    Diagnostic *stall = diagnose(&diagnostics, RULE_H2, SEVERITY_WARNING, source,
                                 span_of(source, "add a4, a4, a3"), "stalls \xff");
    const Checked checked = {.program = attempt->program, .diagnostics = &diagnostics};
    Baseline *baseline = baseline_create(arena);
    Text recorded = {.arena = arena};

    diagnostic_note(&diagnostics, stall, source, span_of(source, "l32i"), "from here");
    stall->stall = 1;
    stall->fix = "nop";
    findings_add(&findings, &diagnostics, attempt->program, NULL);
    findings_write_json(&findings, &attempt->out);
    findings_write_sarif(&findings, NULL, &attempt->out);
    report_write(arena, &(ReportRequest){.format = REPORT_JSON, .program = attempt->program},
                 &attempt->out);
    baseline_record(baseline, arena, &checked);
    baseline_write(baseline, &recorded);
    const Source file = {.name = "baseline", .text = recorded.at, .size = recorded.count};
    Baseline *again = baseline_read(arena, &file, &diagnostics);

    if (again)
        baseline_write(again, &attempt->out);
}

/* Whichever allocation of Jansson's fails, the work fails as a whole and nothing is left behind. */
START_TEST(running_out_of_memory_leaks_nothing)
{
    Attempt attempt = {
        .program = test_read("f: loop a5, 1f\nl32i a3, a2, 0\nadd a4, a4, a3\n1: ret\n", NULL)};
    bool finished = false;

    json_set_alloc_funcs(failing_malloc, counting_free);
    for (long allowed = 0; !finished; allowed++) {
        attempt.out = (Text){.arena = arena_create()};
        heap.until_failure = allowed;
        finished = arena_guard(attempt.out.arena, write_all_json, &attempt);
        ck_assert_msg(finished == (heap.until_failure >= 0), "allocation %ld failed unseen",
                      allowed);
        ck_assert(!finished || strstr(text_string(&attempt.out), "warning H2: add a4, a4, a3"));
        arena_destroy(attempt.out.arena);
        ck_assert_int_eq(heap.live, 0);
    }
    json_set_alloc_funcs(malloc, free);
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("findings");
    TCase *cases = tcase_create("all");

    tcase_add_loop_test(cases, the_caret_is_under_the_marked_text, 0, COUNT_OF(carets));
    tcase_add_test(cases, a_long_line_is_cut_between_characters);
    tcase_add_test(cases, expansions_and_addresses_are_named);
    tcase_add_test(cases, errors_of_later_files_come_before_warnings);
    tcase_add_test(cases, colour_comes_only_when_asked);
    tcase_add_loop_test(cases, code_is_named_without_what_drifts, 0, COUNT_OF(spellings));
    tcase_add_test(cases, line_hashes_are_githubs);
    tcase_add_test(cases, running_out_of_memory_leaks_nothing);
    suite_add_tcase(suite, cases);
    return suite;
}
