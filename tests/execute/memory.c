#include "base/hash.h"
#include "execute/code.h"
#include "execute/vector.h"
#include "tests/execute/trials.h"

/* a2 points at zeros, and a3 at the bytes 0 to 255. v1 holds the halfwords 0, 2, 4, ... and vb0
 * has flags for the bytes 2 to 5. */
static const struct {
    const char *lines, *place, *wanted;
} CASES[] = {
    {"ivp_lv2nx8_i v0, a3, 64", "v0:u8[2]", "64 65"},
    {"movi a4, 128 / ivp_lvnx8s_x v0, a3, a4", "v0:i16[2]", "-128 -127"},
    {"ivp_lvnx8u_ip v0, a3, 160 / ivp_lvnx8u_i v0, a3, 0", "v0:i16[2]", "160 161"},
    {"movi a4, 128 / ivp_lvn_2x16s_xp v0, a3, a4 / ivp_lvn_2x16s_xp v0, a3, a4", "v0:x32[1]",
     "0xffff8180"},
    {"ivp_lsnx16_i v0, a3, 6", "v0:x16[1]", "0x0706"},
    {"ivp_lsrn_4x64_i v0, a3, 8", "v0:u8[10]", "8 9 10 11 12 13 14 15 8 9"},
    {"ivp_lbn_2_i vb1, a3, 4", "vb1:x64", "0x00000f0f00000f00"},
    {"ivp_sbn_i vb0, a2, 0", "out:x32[1]", "0x00000006"},
    {"ivp_ssnx16_i v1, a3, 2", "in:u8[6]", "0 1 0 0 4 5"},
    {"ivp_svnx8s_i v1, a2, 0", "out+30:u8[3]", "60 62 0"},
    {"ivp_svnx8ut_i v1, a2, 0, vb0", "out:u8[4]", "0 2 4 0"},
    {"ivp_sv2nx8t_ip v1, a3, 64, vb0", "in:u8[8]", "0 1 2 0 4 0 6 7"},
    {"addi a3, a3, 61 / ivp_l2u2nx8_xp v0, a3, a3", "v0:u8[5]", "61 62 63 64 65"},
    {"addi a3, a3, 62 / ivp_la_pp u0, a3 / ivp_lanx8u_ip v0, u0, a3 / ivp_lanx8u_ip v0, u0, a3",
     "v0:u16[2]", "94 95"},
    /* The leading bytes come from the register, so a stream does not see a later store. */
    {"addi a4, a3, 62 / ivp_la_pp u0, a4 / s8i a5, a4, 0 / s8i a5, a4, 2 / ivp_la2nx8_ip v0, u0, "
     "a4",
     "v0:u8[4]", "62 63 0 65"},
    {"addi a3, a3, 5 / movi a4, 2 / ivp_la_pp u0, a3 / ivp_lav2nx8_xp v0, u0, a3, a4", "v0:u8[3]",
     "5 6 0"},
    /* What passes the end of a row waits for the flush. */
    {"addi a2, a2, 60 / ivp_zalign u0 / ivp_sa2nx8_ip v1, u0, a2", "out+62:u16[2]", "2 0"},
    {"addi a2, a2, 60 / ivp_zalign u0 / ivp_sa2nx8_ip v1, u0, a2 / ivp_sapos_fp u0, a2",
     "out+62:u16[2]", "2 4"},
    {"addi a3, a3, 3 / ivp_zalign u0 / ivp_sapos_fp u0, a3", "in:u8[3]", "0 1 2"},
    {"addi a3, a3, 1 / ivp_gatheranx8u gr0, a3, v1 / ivp_gatherdnx16 v0, gr0", "v0:u16[3]",
     "1 3 5"},
    {"ivp_scatternx16t v1, a3, v1, vb0 / ivp_scatterw", "in:u8[8]", "0 1 2 0 4 0 6 7"},
    {"ivp_lv2nx8_i v0, a3, 0 / ivp_scatter2nx8_h v0, a2, v1", "out:u8[4]", "32 0 33 0"},
    {"ivp_scatterincnx16 a2, v0", "out:u16[2]", "32 0"},
};

START_TEST(moves_what_it_should)
{
    const char *result =
        run_lines(arena_printf(test_arena(), "ivp_sllinx16 v1, v1, 1 / %s", CASES[_i].lines),
                  LIST("a2=out", "a3=in", "v1=u16:0..31", "vb0=0x3c"), CASES[_i].place);

    ck_assert_msg(!strcmp(result, CASES[_i].wanted), "%s gave %s", CASES[_i].lines, result);
}
END_TEST

enum { COPY_PIECES = 4 };

START_TEST(streams_copy_any_bytes)
{
    Arena *arena = test_arena();
    uint64_t random = (uint64_t)_i;
    const uint32_t from = random_below(&random, 64), to = random_below(&random, 64);
    Text lines = {.arena = arena}, wanted = {.arena = arena};
    uint32_t copied = 0;

    text_put(&lines, "ivp_la_pp u0, a3 / ivp_zalign u1");
    for (unsigned i = 0; i < COPY_PIECES; i++) {
        const int count = (int)random_below(&random, i % 2 ? 80 : 32) - 4;

        copied += (uint32_t)MIN(MAX(count, 0), 64);
        text_printf(
            &lines,
            " / movi a4, %d / ivp_lav2nx8_xp v0, u0, a3, a4 / ivp_sav2nx8_xp v0, u1, a2, a4",
            count);
    }
    text_put(&lines, " / ivp_sapos_fp u1, a2");
    for (uint32_t i = 0; i < 256; i++)
        text_printf(&wanted, i ? " %u" : "%u", i - to < copied ? i - to + from : 0);
    ck_assert_str_eq(
        run_lines(text_string(&lines),
                  LIST(arena_printf(arena, "a2=out+%u", to), arena_printf(arena, "a3=in+%u", from)),
                  "out"),
        text_string(&wanted));
}
END_TEST

typedef struct Reach {
    uint32_t low, high; /* What the tables allow. */
    uint8_t row[ROW_BYTES];
    unsigned accesses;
} Reach;

static uint8_t *check_reach(Cpu *cpu, const Step *step, uint32_t address, uint64_t mask, bool write)
{
    Reach *reach = cpu->owner;
    const uint32_t row = address - address % ROW_BYTES;

    if (row + (uint32_t)__builtin_ctzll(mask) < reach->low ||
        row + 63 - (uint32_t)__builtin_clzll(mask) > reach->high ||
        !op_has(cpu->machine, step->op, write ? TRAIT_WRITES_MEMORY : TRAIT_READS_MEMORY))
        ck_abort_msg("%s goes beyond its table", opcode_name(cpu->machine, step->op->opcode));
    reach->accesses++;
    return reach->row;
}

static void ignore_remark(Cpu *cpu, const Step *step, Remark remark, uint32_t address)
{
    (void)cpu, (void)step, (void)remark, (void)address;
}

static void try_reach(Cpu *cpu, OpcodeId id, uint64_t *random)
{
    const Opcode *info = &cpu->machine->opcodes[id];
    const uint32_t grain = info->memory.grain;
    Op op = {.opcode = id, .symbol = NONE};
    const Step step = {.op = &op};
    Reach *reach = cpu->owner;

    for (unsigned i = 0; i < info->operand_count; i++) {
        const RegFile *file = &cpu->machine->files[info->operand[i].file];

        if (info->operand[i].kind == OPERAND_REGISTER)
            op.reg[i] = (Reg)(file->first + i % file->count);
    }
    for (unsigned reg = 0; reg < cpu->machine->register_count; reg++)
        memset(cpu_register(cpu, reg), 0xff, cpu->size[reg]);
    for (unsigned reg = 0; reg < AR_LIMIT; reg++)
        cpu_set_word(cpu, reg, 1 + random_below(random, 200));
    const uint32_t address = step_addressing(cpu, &step).address;

    reach->low = grain ? address & ~(grain - 1) : 0;
    reach->high = grain ? (address + info->memory.extent) | (grain - 1) : UINT32_MAX;
    ck_assert(execute_transfer(cpu, &step, &plan_of(cpu->plans, id)->transfer));
}

/* The scheduler and the prover trust the tables' bounds, and the executor its formulas. */
START_TEST(formulas_stay_within_the_tables)
{
    static const Bus bus = {.row = check_reach, .remark = ignore_remark};
    const Machine *machine = machine_builtin();
    uint64_t random = 1;
    Reach reach = {0};
    Cpu cpu;

    cpu_start(&cpu, test_arena(), machine, plans_create(test_arena(), machine), &bus, &reach);
    for (OpcodeId id = 1; id < machine->opcode_count; id++) {
        if (machine->opcodes[id].memory.kind == MEMORY_NONE || !machine->opcodes[id].value)
            continue;
        ck_assert_msg(plan_of(cpu.plans, id)->kind == STEP_TRANSFER, "%s has a faulty formula",
                      opcode_name(machine, id));
        reach.accesses = 0;
        for (unsigned i = 0; i < 20; i++)
            try_reach(&cpu, id, &random);
        ck_assert_msg(reach.accesses, "%s touches nothing", opcode_name(machine, id));
    }
}
END_TEST

TCase *memory_cases(void)
{
    TCase *cases = tcase_create("memory");

    tcase_add_loop_test(cases, moves_what_it_should, 0, COUNT_OF(CASES));
    tcase_add_loop_test(cases, streams_copy_any_bytes, 0, 40);
    tcase_add_test(cases, formulas_stay_within_the_tables);
    return cases;
}
