/* Pairs of programs that must be proved, and near misses that must not. */
#include "prove/prove.h"
#include "tests/support/support.h"

typedef struct Case {
    const char *before, *after; /* `/` separates lines; a return is added. */
    /* NULL if it must not be proved; otherwise the assumptions, as a letter each: a for the ABI, g
     * for a guessed operand list, n for noalias and t for trips. */
    const char *assumptions;
} Case;

#define NEVER NULL
#define GLOBAL ".global f / .type f, @function / f: "
#define NOALIAS "# flixsched: noalias a2, a3 / "

#include "tests/prove/block_cases.h"
#include "tests/prove/flow_cases.h"
#include "tests/prove/loop_cases.h"

static const Program *read_case(const char *lines)
{
    Text text = {.arena = test_arena()};

    for (const char *at = lines; *at != '\0'; at++)
        text_add(&text, *at == '/' ? "\n" : at, 1);
    text_put(&text, "\nret\n");
    return test_read(text_string(&text), NULL);
}

static bool assumes(const Proof *proof, AnnotationKind kind)
{
    for (uint32_t i = 0; i < proof->annotations.count; i++)
        if (proof->annotations.at[i]->kind == kind)
            return true;
    return false;
}

static void check_case(const Case *pair)
{
    Arena *arena = test_arena();
    const Program *before = read_case(pair->before), *after = read_case(pair->after);
    const Pairing pairing = pairing_compute(arena, before, after);
    const Liveness liveness = liveness_compute(arena, before);
    const Proof proof = prove_function(arena, &pairing, &liveness, 0);

    if (pair->assumptions == NEVER) {
        ck_assert_msg(!proof.proved, "proved: %s => %s", pair->before, pair->after);
        ck_assert_ptr_nonnull(proof.reason);
        return;
    }
    ck_assert_msg(proof.proved, "%s, at '%.24s': %s => %s", proof.reason,
                  after->source.text + proof.span[AFTER].begin, pair->before, pair->after);
    ck_assert_str_eq(arena_printf(arena, "%s%s%s%s", proof.used_abi ? "a" : "",
                                  proof.guessed_opcodes.count > 0 ? "g" : "",
                                  assumes(&proof, ANNOTATION_NOALIAS) ? "n" : "",
                                  assumes(&proof, ANNOTATION_TRIPS) ? "t" : ""),
                     pair->assumptions);
}

START_TEST(blocks)
{
    check_case(&block_cases[_i]);
}
END_TEST

START_TEST(flow)
{
    check_case(&flow_cases[_i]);
}
END_TEST

START_TEST(loops)
{
    check_case(&loop_cases[_i]);
}
END_TEST

/* Neighbouring stores change places all along a block, and a sum gathers every load. */
START_TEST(long_block)
{
    enum { PAIRS = 10000 };
    Text before = {.arena = test_arena()}, after = before;

    for (unsigned i = 0; i < PAIRS; i++) {
        text_put(&before, "s32i a4, a2, 0 / addi a2, a2, 4 / s32i a5, a2, 0 / addi a2, a2, 4 /"
                          "l32i a6, a3, 0 / add a4, a4, a6 / add.s v0, v0, v1 /");
        text_put(&after, "add.s v0, v0, v1 / s32i a5, a2, 4 / s32i a4, a2, 0 / l32i a6, a3, 0 /"
                         "addi a2, a2, 8 / add a4, a6, a4 /");
    }
    check_case(&(const Case){text_string(&before), text_string(&after), ""});
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("proofs");
    TCase *cases = tcase_create("cases");

    tcase_add_loop_test(cases, blocks, 0, COUNT_OF(block_cases));
    tcase_add_loop_test(cases, flow, 0, COUNT_OF(flow_cases));
    tcase_add_loop_test(cases, loops, 0, COUNT_OF(loop_cases));
    tcase_add_test(cases, long_block);
    suite_add_tcase(suite, cases);
    return suite;
}
