#include "program/lineage.h"
#include "program/liveness.h"
#include "program/print.h"
#include "tests/support/support.h"

#define GLOBAL(name) ".global " name "\n.type " name ", @function\n" name ":\n"

static BlockId block_labelled(const Program *program, const char *label)
{
    const SymbolId id = symbols_find(&program->symbols, label, strlen(label));

    ck_assert_uint_ne(id, NONE);
    return program->symbols.at[id].block;
}

/* Each is asked at the label f. */
static const struct {
    const char *text, *live, *dead;
} lifetimes[] = {
    {GLOBAL("f") "ret", "a0-a5 a12-a15 v0-v3 wv0 b0 FSR", "a6-a11 SAR v4-v31 wv1-wv3 u1 LCOUNT"},
    {"f: ret", "a0-a15 SAR v31", "LCOUNT"},
    {".global f\nf: ret", "a6 v31", "LCOUNT"},
    {GLOBAL("g") "entry a1, 32\nj f\nf: retw", "a0-a5", "a6-a15"},
    {GLOBAL("f") "beqz a2, 1f\nivp_movva32 v9, a2\n1: ret", "v9", "v8"},
    {GLOBAL("f") "movi a6, 1\ncall0 x\nret", "a7 v31", "a6"},
    {GLOBAL("f") "memw\nret", "a2", "a6"},
    {GLOBAL("f") "syscall\nret", "a6 v31", "LCOUNT"},
    {GLOBAL("f") "j x", "a6 v31", "LCOUNT"},
    {GLOBAL("f") "# flixsched: reserve v20-v31\nret", "v20-v31", "v19"},
    {GLOBAL("f") "# flixsched: noalias a6, a7\nret", "a6 a7", "a8"},
    {GLOBAL("f") "movi a1, 0\nrsr.lcount a2\nret", "a1 LBEG", "a2"},
    {GLOBAL("g") "call0 f\nret\nf: ret", "a6 v31", "LCOUNT"},
    {GLOBAL("f") "ret\n" GLOBAL("g") "call0 f\nadd a2, a9, a9\nivp_movav32 a3, v9\nret", "a9 v9",
     "a8 v8"},
    {GLOBAL("f") "ret\n" GLOBAL("g") "call0 f\nret\n" GLOBAL("h") "call0 g\nmov a2, a9\nret", "a9",
     "a8"},
    {GLOBAL("f") "ret\n" GLOBAL("g") "movi a3, f\ncallx0 a3\nmov a2, a9\nret", "a9", "a8"},
    {GLOBAL("e") "entry a1, 32\nj f\nf: retw\n" GLOBAL(
         "g") "entry a1, 32\ncall8 e\nadd a2, a14, a7\nretw",
     "a6", "a7 a14"},
};

static RegSet registers_in(const char *list)
{
    RegSet set = {{0}};

    for (size_t length; *list; list += length + (list[length] == ' ')) {
        length = strcspn(list, " ");
        ck_assert(machine_add_registers(machine_builtin(), list, length, &set));
    }
    return set;
}

START_TEST(liveness_follows_the_abi)
{
    const Program *program = test_read(lifetimes[_i].text, NULL);
    const RegSet in = liveness_compute(test_arena(), program).in[block_labelled(program, "f")];

    ck_assert_msg(regset_empty(regset_minus(registers_in(lifetimes[_i].live), in)), "%s",
                  lifetimes[_i].text);
    ck_assert_msg(regset_empty(regset_and(registers_in(lifetimes[_i].dead), in)), "%s",
                  lifetimes[_i].text);
}
END_TEST

#define NOALIAS "# flixsched: noalias a2, a3\n"

/* Whether a8 and a3 are then apart. */
static const struct {
    const char *text;
    bool apart;
} addresses[] = {
    {NOALIAS "mov a8, a2", true},
    {NOALIAS "addx4 a8, a4, a2\naddi a3, a3, 4", true},
    {NOALIAS "l8ui a4, a3, 0\naddx4 a8, a4, a2", true},
    {NOALIAS "mov a8, a2\n1: ivp_lv2nx8_xp v0, a8, a4\nbnez a5, 1b", true},
    {NOALIAS "mov a8, a2\nmemw", true},
    {NOALIAS "mov a8, a4", false},
    {NOALIAS "l32i a8, a2, 0", false},
    {NOALIAS "addx4 a8, a2, a4", false},
    {NOALIAS "sub a4, a3, a2\nadd a8, a2, a4", false},
    {"sub a4, a3, a2\n" NOALIAS "add a8, a2, a4", false},
    {"add a3, a2, a4\n" NOALIAS "add a8, a2, a4", false},
    {NOALIAS "ivp_movva32 v0, a3\nivp_movav32 a4, v0\nadd a8, a2, a4", false},
    {NOALIAS "mov a8, a2\nbeqz a4, 1f\nmov a8, a3\n1:", false},
    {NOALIAS "mov a8, a2\ncall8 x", false},
    {"mov a8, a2\n" NOALIAS "nop", false},
};

START_TEST(noalias_follows_values)
{
    const Program *program = test_read(
        arena_printf(test_arena(), "f: nop\n%s\nj end\nend: ret\n", addresses[_i].text), NULL);
    const Lineages lineages = lineages_compute(test_arena(), program, 0);
    const LineageState state = lineages_at(&lineages, block_labelled(program, "end"));

    ck_assert_msg((lineages_separate(&lineages, state.reg[8], state.reg[3]) != NULL) ==
                      addresses[_i].apart,
                  "%s", addresses[_i].text);
}
END_TEST

START_TEST(a_rewritten_operation_keeps_its_expressions)
{
    const Program *program = test_read("EXTUI a2,a3, ','-40 ,(1+2) /* x, y */ *2\n", NULL);
    Op op = program->ops.at[0];
    Text text = {.arena = test_arena()};

    op.reg[0] = 9;
    op.flags |= OP_REWRITTEN;
    print_op(program, &op, &text);
    op.flags |= OP_DISPLACED;
    text_char(&text, '|');
    print_op(program, &op, &text);
    ck_assert_str_eq(text_string(&text),
                     "extui a9, a3, ','-40 , (1+2) /* x, y */ *2|extui a9, a3, 4, 6");
}
END_TEST

START_TEST(edits_take_the_line_ending_of_the_text)
{
    const Program *program = test_read("f: abs a2, a3 # one\r\n\tabs a4, a5; ret\r\n", NULL);
    Arena *arena = test_arena();
    Edits edits = {0};

    VEC_PUSH(arena, edits, edit_remark(arena, program, 1, "# two"));
    VEC_PUSH(arena, edits, edit_after_bundle(arena, program, 0, "\tnop\n"));
    VEC_PUSH(arena, edits,
             edit_before(arena, &program->source, program->bundles.at[0].span.begin, "\tmemw\n"));
    ck_assert_str_eq(
        edits_apply(arena, &program->source, &edits).at,
        "f: \r\n\tmemw\r\n\tabs a2, a3 # one\r\n\tnop\r\n\t# two\r\n\tabs a4, a5; ret\r\n");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("program");
    TCase *all = tcase_create("all");

    tcase_add_loop_test(all, liveness_follows_the_abi, 0, COUNT_OF(lifetimes));
    tcase_add_loop_test(all, noalias_follows_values, 0, COUNT_OF(addresses));
    tcase_add_test(all, a_rewritten_operation_keeps_its_expressions);
    tcase_add_test(all, edits_take_the_line_ending_of_the_text);
    suite_add_tcase(suite, all);
    return suite;
}
