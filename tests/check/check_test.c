#include "tests/support/support.h"

#include "base/hash.h"
#include "check/check.h"

static Diagnostics findings(const char *text, CheckOptions options, uint32_t limit)
{
    Diagnostics diagnostics = {.arena = test_arena(), .limit = limit};

    check_program(test_arena(), test_read(text, NULL), NULL, &options, &diagnostics);
    diagnostics_sort(&diagnostics);
    return diagnostics;
}

static const CheckOptions errors_only = {.skipped = WARNING_RULES};

static const struct {
    const char *bundle, *fix;
} fixes[] = {
    {"{ l32i a5, a3, 0; s32i a4, a2, 0 }", "{ s32i a4, a2, 0; l32i a5, a3, 0 }"},
    {"{ ivp_mulanx16 wv0,v1,v2; nop; nop; nop }", "{ nop; nop; ivp_mulanx16 wv0,v1,v2; nop }"},
    {"{ F0; l32i a5, a3, 0; nop }", "{ F0; l32i a5, a3, 0; nop; nop; nop }"},
    {"{ F11; s32i a4, a2, 0; nop; nop; nop; nop }", "{ N2; s32i a4, a2, 0; nop }"},
    {"{ nop; memw }", "memw"},
    {"{ memw; movi a2, 0 }", NULL},
    {"{ nop # a comment that a fix would lose\n s32i a4, a2, 0 }", NULL},
};

START_TEST(a_fix_is_the_legal_order)
{
    const Diagnostics found = findings(fixes[_i].bundle, errors_only, 0);

    ck_assert_uint_eq(found.kept.count, 1);
    ck_assert_pstr_eq(found.kept.at[0]->fix, fixes[_i].fix);
    if (fixes[_i].fix)
        ck_assert_uint_eq(found.kept.at[0]->fix_span.end, strlen(fixes[_i].bundle));
}
END_TEST

START_TEST(every_fix_passes_the_checker)
{
    static const char *const ops[] = {
        "l32i a4, a2, 0",
        "s32i a5, a3, 0",
        "add a6, a2, a3",
        "mov.n a7, a2",
        "ivp_lv2nx8_i v4, a2, 0",
        "ivp_mulanx16 wv0, v1, v2",
        "beqz a2, 1f",
        "ssai 3",
        "ivp_addnx16 v5, v1, v2",
        "ivp_packlnx48 v6, wv1",
        "nop",
        "nop",
    };
    uint64_t seed = 1;
    unsigned fixed = 0;

    for (unsigned round = 0; round < 500; round++) {
        Text text = {.arena = test_arena()};
        unsigned pick = random_below(&seed, COUNT_OF(ops));

        text_put(&text, "{");
        for (unsigned left = 2 + random_below(&seed, 4); left > 0; left--)
            text_printf(&text, "%s;", ops[(pick += 1 + random_below(&seed, 2)) % COUNT_OF(ops)]);
        text_put(&text, "}\n1: ret");
        const Diagnostics found = findings(text_string(&text), errors_only, 0);

        if (!found.kept.count || !found.kept.at[0]->fix)
            continue;
        const char *mended = arena_printf(test_arena(), "%s\n1: ret", found.kept.at[0]->fix);
        ck_assert_msg(!findings(mended, errors_only, 0).kept.count, "%s became %s", text.at,
                      mended);
        fixed++;
    }
    ck_assert_uint_gt(fixed, 100);
}
END_TEST

START_TEST(a_stall_points_at_both_ends)
{
    const char *text = "mull a4, a2, a3\n{ nop; nop; add a5, a4, a4 }";
    const Diagnostics found = findings(text, (CheckOptions){0}, 0);

    ck_assert_uint_eq(found.kept.count, 1);
    ck_assert_uint_eq(found.kept.at[0]->stall, 2);
    ck_assert_ptr_eq(text + found.kept.at[0]->span.begin, strstr(text, "add"));
    ck_assert_uint_eq(found.kept.at[0]->notes.at[0].span.end, strlen("mull a4, a2, a3"));
    ck_assert_uint_eq(findings(text, (CheckOptions){.skipped = RULE_BIT(RULE_H1)}, 0).kept.count,
                      0);
}
END_TEST

START_TEST(threads_change_nothing)
{
    Text text = {.arena = test_arena()};

    for (unsigned id = 0; id < 3000; id++)
        text_printf(
            &text,
            ".global f%u; f%u: l32i a4, a2, 0; add a4, a4, a4; { nop; s32i a4, a2, 0 }; ret\n", id,
            id);
    const Diagnostics one = findings(text_string(&text), (CheckOptions){.jobs = 1}, 100);
    const Diagnostics four = findings(text_string(&text), (CheckOptions){.jobs = 4}, 100);

    ck_assert_uint_eq(one.rule_count[SEVERITY_WARNING][RULE_H2], 3000);
    ck_assert_mem_eq(one.rule_count, four.rule_count, sizeof one.rule_count);
    ck_assert_uint_eq(one.kept.count, 200);
    ck_assert_uint_eq(four.kept.count, 200);
    for (uint32_t i = 0; i < one.kept.count; i++)
        ck_assert_uint_eq(one.kept.at[i]->span.begin, four.kept.at[i]->span.begin);
}
END_TEST

START_TEST(the_kernels_only_stall)
{
    const char *row = test_file("examples/kernels/yardsticks.tsv");

    while ((row = strchr(row, '\n')) && *++row) {
        const char *path =
            arena_printf(test_arena(), "examples/kernels/%.*s.s", (int)strcspn(row, "\t"), row);
        const Diagnostics found = findings(test_file(path), (CheckOptions){0}, 0);

        for (uint32_t i = 0; i < found.kept.count; i++)
            ck_assert_msg(found.kept.at[i]->stall, "%s: %s", path, found.kept.at[i]->message);
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("check");
    TCase *tests = tcase_create("check");

    tcase_add_loop_test(tests, a_fix_is_the_legal_order, 0, COUNT_OF(fixes));
    tcase_add_test(tests, every_fix_passes_the_checker);
    tcase_add_test(tests, a_stall_points_at_both_ends);
    tcase_add_test(tests, threads_change_nothing);
    tcase_add_test(tests, the_kernels_only_stall);
    suite_add_tcase(suite, tests);
    return suite;
}
