/* Schedules that are right, and schedules broken on purpose. */
#include "execute/witness.h"
#include "tests/execute/trials.h"

typedef enum Finding {
    NOTHING,
    IN_REGION, /* Confirmation fails, but no whole run need show a difference. */
    WITNESSED,
} Finding;

#define NOALIAS "# flixsched: noalias a2, a3 / "
#define COPY_LOOP                                                                                  \
    "loopnez a4, 9f / l32i a5, a3, 0 / addi a3, a3, 4 / s32i a5, a2, 0 / addi a2, a2, 4 / 9:"
/* Each load is an iteration ahead of its store. */
#define PIPELINED(guard, count, last)                                                              \
    guard "l32i a5, a3, 0 / addi a3, a3, 4 / addi a8, a4, " count " / loopnez a8, 8f / "           \
          "mov a9, a5 / l32i a5, a3, 0 / addi a3, a3, 4 / s32i a9, a2, 0 / addi a2, a2, 4 / 8: "   \
          "s32i a5, a2, 0 / " last " / 9:"
#define GUARD "beqz a4, 9f / "
#define ADVANCE "addi a2, a2, 4"
#define FILL_LOOP "1: s32i a5, a3, 0 / addi a3, a3, 4 / bne a3, a4, 1b"
#define NEGATE_LOOP                                                                                \
    NOALIAS "loopnez a4, 9f / ivp_lv2nx8_ip v4, a3, 64 / ivp_negnx16 v5, v4 / ivp_sv2nx8_ip v5, "  \
            "a2, 64 / 9:"
/* Unrolled twice, with a guard, a prologue, a kernel, an epilogue and a loop for the remainder. */
#define NEGATE_PIPELINED(guard, first, next, last, left)                                           \
    NOALIAS "mov a9, a4 / " guard "ivp_lv2nx8_ip " first ", a3, 64 / addi a9, a9, -1 / "           \
            "srli a8, a9, 1 / loopnez a8, 6f / ivp_negnx16 v5, v4 / ivp_lv2nx8_ip v4, a3, 64 / "   \
            "ivp_sv2nx8_ip v5, a2, 64 / ivp_negnx16 v5, v4 / ivp_lv2nx8_ip " next ", a3, 64 / "    \
            "ivp_sv2nx8_ip v5, a2, 64 / 6: ivp_negnx16 v5, " last " / ivp_sv2nx8_ip v5, a2, 64 / " \
            "extui a9, a9, 0, 1 / 7: loopnez a9, 9f / ivp_lv2nx8_ip " left ", a3, 64 / "           \
            "ivp_negnx16 v5, v4 / ivp_sv2nx8_ip v5, a2, 64 / 9:"
#define SHORT "bltui a4, 3, 7f / "
#define ALIGN "srli a2, a2, 6 / slli a2, a2, 6 / "
#define GATHER_HALVES "ivp_seqnx16 v4 / ivp_sllinx16 v4, v4, 1 / ivp_gatheranx16 gr0, a2, v4 / "
/* Sums the start of IRAM and of system RAM, where the programs themselves are put. */
#define SCAN                                                                                       \
    ".literal .Lsystem, 0x100000 / l32r a3, .Lsystem / movi a4, 0x400 / movi a5, 64 / loop a5, "   \
    "1f / "                                                                                        \
    "l32i a6, a3, 0 / l32i a7, a4, 0 / add a2, a2, a6 / add a2, a2, a7 / addi a3, a3, 4 / addi "   \
    "a4, a4, 4 / 1:"
#define DEEP(line)                                                                                 \
    "l32i a4, a2, 8 / bnei a4, 12, 9f / l8ui a4, a2, 2 / addi a4, a4, -77 / bnez a4, 9f / "        \
    "mov a12, a0 / call0 elsewhere / mov a0, a12 / movi a4, 1234 / bne a2, a4, 9f / " line " / 9:"

static const struct {
    const char *kind;
    Finding finding;
    const char *before, *after;
} CASES[] = {
    {"independent operations", NOTHING, "l32i a4, a2, 0 / addi a5, a5, 1 / add a4, a4, a5",
     "{ l32i a4, a2, 0; addi a5, a5, 1 } / add a4, a4, a5"},
    {"read after write", WITNESSED, "addi a4, a2, 1 / add a5, a4, a3",
     "add a5, a4, a3 / addi a4, a2, 1"},
    {"read after write, in a bundle", WITNESSED, "addi a4, a2, 1 / add a5, a4, a3",
     "{ addi a4, a2, 1; add a5, a4, a3 }"},
    {"write after read", WITNESSED, "add a5, a4, a3 / movi a4, 1", "movi a4, 1 / add a5, a4, a3"},
    {"write after read, in a bundle", NOTHING, "add a5, a4, a3 / movi a4, 1",
     "{ movi a4, 1; add a5, a4, a3 }"},
    {"write after write", WITNESSED, "movi a4, 1 / movi a4, 2", "movi a4, 2 / movi a4, 1"},
    {"a borrowed scratch register", NOTHING, "addi a4, a2, 1 / add a4, a4, a3",
     "addi a8, a2, 1 / add a4, a8, a3"},
    {"a borrowed live register", WITNESSED, "addi a4, a2, 1 / add a4, a4, a3",
     "addi a12, a2, 1 / add a4, a12, a3"},
    {"a conditional move's old value", WITNESSED, "movi a2, 7 / moveqz a2, a3, a4",
     "movi a8, 7 / moveqz a2, a3, a4"},
    {"SAR", WITNESSED, "ssl a3 / sll a4, a5 / ssai 8", "ssl a3 / ssai 8 / sll a4, a5"},
    {"a boolean", WITNESSED, "xorb b0, b1, b2 / movt a2, a3, b0 / xorb b0, b1, b1",
     "movt a2, a3, b0 / xorb b0, b1, b2 / xorb b0, b1, b1"},
    {"an accumulator", WITNESSED, "ivp_mulanx16 wv0, v0, v1 / ivp_packvrnx48 v2, wv0, a2",
     "ivp_packvrnx48 v2, wv0, a2 / ivp_mulanx16 wv0, v0, v1"},
    {"a post-increment", WITNESSED, "ivp_lv2nx8_ip v0, a2, 64 / ivp_lv2nx8_i v1, a2, 0",
     "ivp_lv2nx8_i v1, a2, 0 / ivp_lv2nx8_ip v0, a2, 64"},
    {"a folded post-increment", NOTHING, "ivp_lv2nx8_ip v0, a2, 64 / ivp_lv2nx8_i v1, a2, 0",
     "ivp_lv2nx8_i v1, a2, 64 / ivp_lv2nx8_ip v0, a2, 64"},
    {"sticky flags with each other", NOTHING,
     "ivp_muln_2xf32 v0, v0, v1 / ivp_addn_2xf32 v2, v2, v3",
     "{ nop; nop; ivp_muln_2xf32 v0, v0, v1; ivp_addn_2xf32 v2, v2, v3 }"},
    {"sticky flags with a write", WITNESSED, "wur.fsr a2 / ivp_muln_2xf32 v0, v0, v1",
     "ivp_muln_2xf32 v0, v0, v1 / wur.fsr a2"},
    {"sticky flags with a read", WITNESSED, "ivp_muln_2xf32 v0, v0, v1 / rur.fsr a2",
     "rur.fsr a2 / ivp_muln_2xf32 v0, v0, v1"},
    {"the rounding mode", WITNESSED, "wur.fcr a2 / ivp_muln_2xf32 v0, v0, v1",
     "ivp_muln_2xf32 v0, v0, v1 / wur.fcr a2"},
    {"an unpublished value's input", WITNESSED, "movi a3, 1 / pptlb a2, a3",
     "pptlb a2, a3 / movi a3, 1"},
    {"two unpublished opcodes", IN_REGION, "pptlb a2, a3", "rptlb0 a2, a3"},

    {"load after store", WITNESSED, "s32i a4, a2, 40 / l8ui a5, a3, 201",
     "l8ui a5, a3, 201 / s32i a4, a2, 40"},
    {"store after load", WITNESSED, "l32i a5, a3, 800 / s16i a4, a2, 6",
     "s16i a4, a2, 6 / l32i a5, a3, 800"},
    {"store after store", WITNESSED, "s32i a4, a2, 0 / s32i a5, a3, 512",
     "s32i a5, a3, 512 / s32i a4, a2, 0"},
    {"a loaded pointer", WITNESSED, "l32i a3, a3, 0 / s32i a4, a2, 4 / l32i a5, a3, 64",
     "l32i a3, a3, 0 / l32i a5, a3, 64 / s32i a4, a2, 4"},
    {"two indexes", WITNESSED,
     "addx4 a4, a4, a2 / addx4 a5, a5, a2 / s32i a3, a4, 0 / l32i a5, a5, 12",
     "addx4 a4, a4, a2 / addx4 a5, a5, a2 / l32i a5, a5, 12 / s32i a3, a4, 0"},
    {"offsets that are apart", NOTHING, "s32i a4, a2, 0 / l8ui a5, a2, 4",
     "l8ui a5, a2, 4 / s32i a4, a2, 0"},
    {"offsets that overlap", WITNESSED, "s32i a4, a2, 0 / l8ui a5, a2, 3",
     "l8ui a5, a2, 3 / s32i a4, a2, 0"},
    {"the aligned unit below a vector's address", WITNESSED,
     "addi a3, a2, 4 / s32i a4, a2, 0 / ivp_lv2nx8_i v0, a3, 0",
     "addi a3, a2, 4 / ivp_lv2nx8_i v0, a3, 0 / s32i a4, a2, 0"},
    {"noalias", NOTHING, NOALIAS "s32i a4, a2, 0 / l8ui a5, a3, 1",
     NOALIAS "l8ui a5, a3, 1 / s32i a4, a2, 0"},
    {"a pointer that noalias does not list", WITNESSED, NOALIAS "s32i a4, a2, 0 / l8ui a5, a5, 1",
     NOALIAS "l8ui a5, a5, 1 / s32i a4, a2, 0"},
    {"a stream's register", WITNESSED, "ivp_la_pp u0, a2 / ivp_la2nx8_ip v0, u0, a3",
     "ivp_la2nx8_ip v0, u0, a3 / ivp_la_pp u0, a2"},
    {"a flush", WITNESSED, "ivp_sapos_fp u0, a2 / l8ui a4, a3, 0",
     "l8ui a4, a3, 0 / ivp_sapos_fp u0, a2"},
    {"a store before a drain", WITNESSED,
     "ivp_gatheranx16 gr0, a2, v0 / ivp_gatherdnx16 v1, gr0 / s16i a4, a3, 0",
     "ivp_gatheranx16 gr0, a2, v0 / s16i a4, a3, 0 / ivp_gatherdnx16 v1, gr0"},
    {"a store before a drain, to a late lane", WITNESSED,
     ALIGN GATHER_HALVES "ivp_gatherdnx16 v1, gr0 / s16i a4, a2, 38",
     ALIGN GATHER_HALVES "s16i a4, a2, 38 / ivp_gatherdnx16 v1, gr0"},
    {"a store before a drain, past its lanes", NOTHING,
     ALIGN GATHER_HALVES "ivp_gatherdnx16 v1, gr0 / s16i a4, a2, 64",
     ALIGN GATHER_HALVES "s16i a4, a2, 64 / ivp_gatherdnx16 v1, gr0"},
    {"a formula whose inputs differ in one middle lane", WITNESSED,
     ALIGN "ivp_lv2nx8_i v0, a2, 0 / s16i a3, a2, 30 / ivp_negnx16 v0, v0",
     ALIGN "s16i a3, a2, 30 / ivp_lv2nx8_i v0, a2, 0 / ivp_negnx16 v0, v0"},
    {"a dead vector that is read", WITNESSED, "ivp_movvv v0, v1 / ivp_negnx16 v0, v0",
     "ivp_negnx16 v0, v0"},
    {"a new read", WITNESSED,
     "beqz a2, 1f / l32i a8, a2, 0 / 1:", "l32i a8, a2, 0 / beqz a2, 1f / nop / 1:"},

    {"a load across a fence", WITNESSED, "memw / l32i a4, a2, 0", "l32i a4, a2, 0 / memw"},
    {"a repeated load across a fence", IN_REGION, "l32i a3, a2, 0 / memw / l32i a4, a2, 0",
     "l32i a3, a2, 0 / l32i a4, a2, 0 / memw"},
    {"a store across a fence", WITNESSED, "s32i a4, a2, 0 / memw", "memw / s32i a4, a2, 0"},
    {"a dropped fence", WITNESSED, "memw / memw", "memw"},
    {"a register at a barrier", WITNESSED, "movi a9, 1 / simcall", "simcall / movi a9, 1"},
    {"entry", WITNESSED, "entry a1, 32 / movi a4, 1", "movi a4, 1 / entry a1, 32"},
    {"a register at a call", WITNESSED, "movi a9, 1 / call8 g", "call8 g"},
    {"a return address", NOTHING, "mov.n a12, a0 / call0 g / mov a3, a0 / mov.n a0, a12",
     "{ or a12, a0, a0; nop } / call0 g / { mov a3, a0; mov a0, a12 }"},
    {"the stack", WITNESSED, "addi a1, a1, -16 / l32i a2, a1, 8 / addi a1, a1, 16",
     "addi a1, a1, -16 / mov a8, a1 / addi a1, a1, 16 / l32i a2, a8, 8"},
    {"a branch's operand", WITNESSED, FILL_LOOP,
     "1: s32i a5, a3, 0 / { bne a3, a4, 1b; addi a3, a3, 4 }"},
    {"a register live on one edge", WITNESSED,
     "movi a8, 1 / beqi a2, 5, 1f / movi a8, 2 / 1: mov a2, a8",
     "beqi a2, 5, 1f / movi a8, 2 / 1: mov a2, a8"},
    {"loop for loopnez", WITNESSED,
     "loopnez a2, 1f / addi a3, a3, 3 / 1:", "loop a2, 1f / addi a3, a3, 3 / 1:"},
    {"loopnez for loop", WITNESSED,
     "loop a2, 1f / addi a3, a3, 3 / 1:", "loopnez a2, 1f / addi a3, a3, 3 / 1:"},
    {"loop under trips", NOTHING, "# flixsched: trips 1 / loopnez a2, 1f / addi a3, a3, 3 / 1:",
     "loop a2, 1f / addi a3, a3, 3 / 1:"},

    {"a pipelined loop", NOTHING, NOALIAS COPY_LOOP, NOALIAS PIPELINED(GUARD, "-1", ADVANCE)},
    {"memory across iterations", WITNESSED, COPY_LOOP, PIPELINED(GUARD, "-1", ADVANCE)},
    {"no short path", WITNESSED, NOALIAS COPY_LOOP, NOALIAS PIPELINED("", "-1", ADVANCE)},
    {"no short path under trips", NOTHING, NOALIAS "# flixsched: trips 1 / " COPY_LOOP,
     NOALIAS PIPELINED("", "-1", ADVANCE)},
    {"a pipelined loop with the blocks of its original", NOTHING,
     "# flixsched: trips 1 / loopnez a4, 9f / addi a2, a2, 3 / add a3, a3, a2 / 9: add a3, a3, a3",
     "addi a2, a2, 3 / addi a8, a4, -1 / loopnez a8, 9f / add a3, a3, a2 / addi a2, a2, 3 / "
     "9: add a3, a3, a2 / add a3, a3, a3"},
    {"a register that only a skipped loop would keep", NOTHING,
     "1: movi a2, 1 / addi a3, a3, -1 / bnez a3, 1b / # flixsched: trips 1 / loopnez a4, 9f / "
     "movi a2, 2 / 9:",
     "1: addi a3, a3, -1 / bnez a3, 1b / loop a4, 9f / movi a2, 2 / 9:"},
    {"an iteration too many", WITNESSED, NOALIAS COPY_LOOP, NOALIAS PIPELINED(GUARD, "0", ADVANCE)},
    {"a short epilogue", WITNESSED, NOALIAS COPY_LOOP, NOALIAS PIPELINED(GUARD, "-1", "nop")},
    {"a vector pipeline", NOTHING, NEGATE_LOOP, NEGATE_PIPELINED(SHORT, "v4", "v4", "v4", "v4")},
    {"its guard", WITNESSED, NEGATE_LOOP,
     NEGATE_PIPELINED("bltz a4, 7f / ", "v4", "v4", "v4", "v4")},
    {"its prologue", WITNESSED, NEGATE_LOOP, NEGATE_PIPELINED(SHORT, "v6", "v4", "v4", "v4")},
    {"its kernel", WITNESSED, NEGATE_LOOP, NEGATE_PIPELINED(SHORT, "v4", "v6", "v4", "v4")},
    {"its epilogue", WITNESSED, NEGATE_LOOP, NEGATE_PIPELINED(SHORT, "v4", "v4", "v6", "v4")},
    {"its remainder", WITNESSED, NEGATE_LOOP, NEGATE_PIPELINED(SHORT, "v4", "v4", "v4", "v6")},
    {"a counted loop", NOTHING, FILL_LOOP,
     "sub a8, a4, a3 / srli a8, a8, 2 / loop a8, 2f / s32i a5, a3, 0 / addi a3, a3, 4 / 2:"},
    {"a lost remainder", WITNESSED, FILL_LOOP,
     "sub a8, a4, a3 / beqi a8, 4, 3f / srli a8, a8, 3 / loop a8, 2f / s32i a5, a3, 0 / "
     "s32i a5, a3, 4 / addi a3, a3, 8 / 2: j 4f / 3: s32i a5, a3, 0 / addi a3, a3, 4 / 4:"},

    {"a pointer that strays into the literals", NOTHING, SCAN, SCAN},
    {"behind branches and a call", WITNESSED, DEEP("movi a2, 1"), DEEP("movi a2, 2")},
    {"code that cannot be reached", IN_REGION,
     "movi a4, 1 / bnez a4, 1f / movi a2, 1 / 1:", "movi a4, 1 / bnez a4, 1f / movi a2, 2 / 1:"},
};

static const Program *read_function(const char *body)
{
    return read_lines(
        arena_printf(test_arena(), ".global f / .type f, @function / f: / %s / ret", body));
}

START_TEST(finds_what_is_there)
{
    Arena *arena = test_arena();
    const Program *before = read_function(CASES[_i].before);
    const Pairing pairing = pairing_compute(arena, before, read_function(CASES[_i].after));
    const Liveness liveness = liveness_compute(arena, before);
    Difference difference = {.what = "nothing"};
    Witness witness = {.difference = difference, .input = "any input"};
    const bool confirmed =
        confirm_function(confirmer_create(arena, &pairing, &liveness), 0, &difference);
    const bool refuted =
        refute_function(refuter_create(arena, &pairing, &liveness), 0, NONE, &witness);

    ck_assert_msg(confirmed == (CASES[_i].finding == NOTHING), "%s: confirmation found %s",
                  CASES[_i].kind, difference.what);
    ck_assert_msg(refuted == (CASES[_i].finding == WITNESSED), "%s: the search found %s with %s",
                  CASES[_i].kind, witness.difference.what, witness.input);
}
END_TEST

static const char *text_at(const Program *program, Span span)
{
    return arena_string(test_arena(), program->source.text + span.begin, span.end - span.begin);
}

START_TEST(a_witness_is_small_and_names_both_lines)
{
    Arena *arena = test_arena();
    const Program *before = read_function("bnei a2, 12, 1f / movi a3, 1 / addi a4, a4, 1 / 1:");
    const Program *after = read_function("bnei a2, 12, 1f / addi a4, a4, 1 / movi a3, 2 / 1:");
    const Pairing pairing = pairing_compute(arena, before, after);
    const Liveness liveness = liveness_compute(arena, before);
    Witness witness;

    ck_assert(refute_function(refuter_create(arena, &pairing, &liveness), 0, NONE, &witness));
    ck_assert_str_eq(witness.input, "a2 = 0xc");
    ck_assert_str_eq(witness.difference.what, "a3 is 0x1 before and 0x2 after");
    ck_assert_str_eq(text_at(before, witness.difference.span[BEFORE]), "movi a3, 1");
    ck_assert_str_eq(text_at(after, witness.difference.span[AFTER]), "movi a3, 2");
}
END_TEST

TCase *confirm_cases(void)
{
    TCase *cases = tcase_create("confirm");

    tcase_add_loop_test(cases, finds_what_is_there, 0, COUNT_OF(CASES));
    tcase_add_test(cases, a_witness_is_small_and_names_both_lines);
    return cases;
}
