#include "tests/schedule/random_program.h"

#include "base/hash.h"
#include "execute/run.h"
#include "machine/slots.h"
#include "program/op.h"

/* a2 and a3 point, a4 counts, a5 up hold data, and a7 is the counter of a branching loop. */
static const Reg DATA_REGISTERS[] = {5, 6, 8, 9, 10, 11};
enum { FIRST_POINTER = 2, VECTORS_USED = 6 };

static const char *const COMMON[] = {
    "add",
    "add.n",
    "sub",
    "addi",
    "addi.n",
    "movi",
    "movi.n",
    "mov.n",
    "or",
    "xor",
    "slli",
    "mull",
    "moveqz",
    "ssl",
    "sll",
    "ssai",
    "src",
    "addx4",
    "l32i",
    "l32i",
    "l32i.n",
    "l8ui",
    "l16si",
    "s32i",
    "s32i.n",
    "s8i",
    "ivp_lv2nx8_i",
    "ivp_lv2nx8_ip",
    "ivp_sv2nx8_i",
    "ivp_sv2nx8_ip",
    "ivp_addnx16",
    "ivp_movvv",
    "ivp_mulanx16",
    "ivp_packlnx48",
    "ivp_mulan_2xf32",
    "ivp_movav32",
    "ivp_movva32",
    "ivp_ltnx16",
    "ivp_addnx16t",
    "rur.fsr",
    "wur.fcr",
};

typedef struct Maker {
    Arena *arena;
    const Machine *machine;
    Text text;
    uint64_t seed;
    unsigned labels;
    bool windowed, tidy; /* A tidy program has only legal bundles. */
} Maker;

static unsigned pick(Maker *maker, size_t limit)
{
    return random_below(&maker->seed, (uint32_t)limit);
}

static unsigned data_register(Maker *maker)
{
    return DATA_REGISTERS[pick(maker, COUNT_OF(DATA_REGISTERS))];
}

static bool is_harmless(const Maker *maker, OpcodeId id)
{
    const Opcode *opcode = &maker->machine->opcodes[id];

    return opcode->action == ACTION_OTHER && !opcode->traits && !opcode->memory.kind &&
           !opcode->stream && opcode->operand_basis != BASIS_GUESS &&
           !strstr(machine_string(maker->machine, opcode->value), "interim") &&
           opcode_fidelity(maker->arena, maker->machine, id) == FIDELITY_REAL;
}

static OpcodeId random_opcode(Maker *maker)
{
    const char *name = COMMON[pick(maker, COUNT_OF(COMMON))];
    OpcodeId id;

    if (pick(maker, 4))
        return machine_opcode(maker->machine, name, strlen(name));
    do
        id = (OpcodeId)(1 + pick(maker, maker->machine->opcode_count - 1));
    while (!is_harmless(maker, id));
    return id;
}

static int32_t random_immediate(Maker *maker, const Opcode *opcode, const Operand *operand)
{
    const Range *range = &maker->machine->ranges[operand->range];

    if (opcode->memory.kind)
        return (int32_t)(pick(maker, 3) * opcode->memory.bytes);
    if (range->kind == RANGE_UNKNOWN)
        return (int32_t)pick(maker, 4);
    if (range->kind == RANGE_LISTED)
        return range->listed[pick(maker, range->listed_count)];
    return range->low +
           range->step *
               (int32_t)pick(maker, (size_t)((range->high - range->low) / range->step) + 1);
}

/* Never one that writes a register twice. */
static Op random_op(Maker *maker)
{
    Op op = {.opcode = random_opcode(maker), .symbol = NONE};
    const Opcode *opcode = op_info(maker->machine, &op);

    for (unsigned i = 0; i < opcode->operand_count; i++) {
        const Operand *operand = &opcode->operand[i];
        const RegFile *file = &maker->machine->files[operand->file];

        if (operand->kind != OPERAND_REGISTER)
            op.imm[operand->immediate] = random_immediate(maker, opcode, operand);
        else if (opcode->memory.kind && i == opcode->memory.base_operand)
            op.reg[i] = (Reg)(FIRST_POINTER + pick(maker, 2));
        else if (operand->file == FILE_AR)
            op.reg[i] = (Reg)data_register(maker);
        else
            op.reg[i] = (Reg)(file->first + pick(maker, MIN(file->count, VECTORS_USED)));
    }
    return opcode->operand[1].write && op.reg[0] == op.reg[1] ? random_op(maker) : op;
}

static void put_op(Maker *maker, const Op *op)
{
    const Opcode *opcode = op_info(maker->machine, op);

    text_put(&maker->text, opcode_name(maker->machine, op->opcode));
    for (unsigned i = 0; i < opcode->operand_count; i++) {
        text_put(&maker->text, i ? ", " : " ");
        if (opcode->operand[i].kind == OPERAND_REGISTER)
            text_put(&maker->text, register_name(maker->machine, op->reg[i]));
        else
            text_number(&maker->text, op_immediate(maker->machine, op, i));
    }
}

/* Operations that mean the same together as one after another. */
static unsigned independent_ops(Maker *maker, Op *ops)
{
    Effects before = {0};
    unsigned count = 0;
    bool stored = false;

    for (unsigned tries = 2 + pick(maker, 4); tries; tries--) {
        const Op op = random_op(maker);
        Effects own = {0};

        op_add_effects(maker->machine, &op, &own);
        if (!regset_empty(regset_and(regset_or(own.reads, own.writes), before.writes)) ||
            (stored && op_info(maker->machine, &op)->memory.kind))
            continue;
        op_add_effects(maker->machine, &op, &before);
        stored |= op_has(maker->machine, &op, TRAIT_WRITES_MEMORY);
        ops[count++] = op;
    }
    return count;
}

/* Drops operations until the rest have a format, and moves them into its slots. */
static unsigned make_legal(const Machine *machine, Op *ops, unsigned count)
{
    for (; count > 1; count--) {
        SlotSet allowed[BUNDLE_LIMIT];
        Op placed[BUNDLE_LIMIT];
        Ports ports = {0};
        Placement placement;

        for (unsigned i = 0; i < count; i++) {
            allowed[i] = op_slots(machine, &ops[i], false);
            ports_add(&ports, op_info(machine, &ops[i]));
        }
        if (ports_broken_rule(machine, &ports) != RULE_COUNT ||
            !slots_place(machine, allowed, count, UINT32_MAX, &placement))
            continue;
        for (unsigned i = 0; i < BUNDLE_LIMIT; i++)
            placed[i] = (Op){.opcode = machine->nop};
        for (unsigned i = 0; i < count; i++)
            placed[placement.slot[i]] = ops[i];
        memcpy(ops, placed, sizeof placed);
        return machine->formats[placement.format].slot_count;
    }
    return count;
}

static void put_bundle(Maker *maker)
{
    Op ops[BUNDLE_LIMIT];
    unsigned count = independent_ops(maker, ops), first = 0;

    if (maker->tidy || pick(maker, 2))
        count = make_legal(maker->machine, ops, count);
    else
        first = pick(maker, count);
    for (unsigned i = 0; i < count; i++) {
        text_put(&maker->text, i ? "; " : "\t{ ");
        put_op(maker, &ops[(first + i) % count]);
    }
    text_put(&maker->text, " }");
}

/* Barriers, lines that the assembler relaxes, and pointer arithmetic. */
static void put_oddity(Maker *maker)
{
    const unsigned to = data_register(maker), pointer = FIRST_POINTER + pick(maker, 2);
    Text *text = &maker->text;

    switch (pick(maker, 8)) {
    case 0:
        text_put(text, "\tmemw");
        break;
    case 1:
        text_printf(text, "\tmovi a%u, 100000", to);
        break;
    case 2:
        text_printf(text, "\taddi a%u, a%u, 200", to, data_register(maker));
        break;
    case 3:
        text_printf(text, "\tl32i a%u, a%u, 1024", to, pointer);
        break;
    case 4:
        text_printf(text, "\tsrli a%u, a%u, 20", to, data_register(maker));
        break;
    case 5:
        text_put(text, pick(maker, 2) ? "\tnop" : "\t_movi a5, 1");
        break;
    default:
        text_printf(text, "\taddi a%u, a%u, %d", pointer, pointer, 4 * ((int)pick(maker, 20) - 3));
    }
}

static void put_straight(Maker *maker, unsigned most)
{
    for (unsigned lines = 1 + pick(maker, most); lines; lines--) {
        const unsigned kind = pick(maker, 10);

        if (kind == 0) {
            put_oddity(maker);
        } else if (kind < 3) {
            put_bundle(maker);
        } else {
            const Op op = random_op(maker);

            text_char(&maker->text, '\t');
            put_op(maker, &op);
        }
        text_put(&maker->text, pick(maker, 8) ? "\n" : " # remark\n");
    }
}

static void put_choice(Maker *maker, unsigned label)
{
    static const char *const TESTS[] = {"beqz a5", "bnez.n a6", "bltu a8, a9", "bbsi a10, 0"};

    text_printf(&maker->text, "\t%s, .L%u\n", TESTS[pick(maker, COUNT_OF(TESTS))], label);
    put_straight(maker, 6);
    if (pick(maker, 2)) {
        text_printf(&maker->text, "\tj .L%u\n.L%u:\n", maker->labels, label);
        label = maker->labels++;
        put_straight(maker, 6);
    }
    text_printf(&maker->text, ".L%u:\n", label);
}

static void put_part(Maker *maker)
{
    const unsigned label = maker->labels++;
    Text *text = &maker->text;

    switch (pick(maker, 6)) {
    case 0:
        put_choice(maker, label);
        break;
    case 1:
        text_printf(text, "\tloopnez a4, .L%u\n", label);
        put_straight(maker, 8);
        text_printf(text, ".L%u:\n", label);
        break;
    case 2:
        text_printf(text, "\taddi a7, a4, 1\n.L%u:\n", label);
        put_straight(maker, 8);
        if (pick(maker, 3) == 0)
            put_choice(maker, maker->labels++);
        text_printf(text, "\taddi a7, a7, -1\n\tbnez a7, .L%u\n", label);
        break;
    case 3:
        /* The return address, which call8 leaves in a8, depends on the schedule. */
        text_put(text, maker->windowed ? "\tcall8 g\n\tmovi a8, 3\n"
                                       : "\tmov a12, a0\n\tcall0 g\n\tmov a0, a12\n");
        put_straight(maker, 4);
        break;
    default:
        put_straight(maker, 16);
    }
}

const char *random_program(Arena *arena, uint64_t seed)
{
    Maker maker = {arena, machine_builtin(), {.arena = arena}, seed, 0, seed & 1, seed & 2};
    const char *enter = maker.windowed ? "\tentry a1, 32\n" : "";
    const char *leave = maker.windowed ? "\tretw\n" : "\tret\n";

    text_printf(&maker.text, "\t.text\n\t.align 4\ng:\n%s\tmull a5, a5, a5\n%s", enter, leave);
    text_printf(&maker.text, "\t.align 4\n\t.global f\n\t.type f, @function\nf:\n%s", enter);
    if (pick(&maker, 2))
        text_put(&maker.text, "\t# flixsched: noalias a2, a3\n");
    for (unsigned i = 0; i < 3; i++)
        text_printf(&maker.text, "\tl32i a%u, a2, %u\n\tivp_lv2nx8_i v%u, a3, %u\n",
                    data_register(&maker), 4 * i, pick(&maker, VECTORS_USED), 64 * i);
    for (unsigned parts = 1 + pick(&maker, 4); parts; parts--)
        put_part(&maker);
    for (unsigned i = 0; i < 3; i++)
        text_printf(&maker.text, "\ts32i a%u, a2, %u\n\tivp_sv2nx8_i v%u, a3, %u\n",
                    data_register(&maker), 4 * i, pick(&maker, VECTORS_USED), 64 * i);
    text_put(&maker.text, leave);
    return text_string(&maker.text);
}
