#include "base/hash.h"
#include "machine/slots.h"
#include "machine/tables.h"
#include "tests/support/support.h"

#include <stdlib.h>

static const Opcode *opcode_named(const Machine *machine, const char *name)
{
    const OpcodeId id = machine_opcode(machine, name, strlen(name));

    ck_assert_msg(id != OPCODE_UNKNOWN, "no opcode %s", name);
    return &machine->opcodes[id];
}

/* The first error, or "" if there is none. */
static const char *overlay(const char *text, Machine **result)
{
    const Source source = {.name = "site.tbl", .text = text, .size = (uint32_t)strlen(text)};
    Diagnostics diagnostics = {.arena = test_arena()};

    *result = arena_copy(test_arena(), machine_builtin(), 1, sizeof **result);
    return tables_read(*result, &source, &diagnostics) ? "" : diagnostics.kept.at[0]->message;
}

START_TEST(names)
{
    const Machine *machine = machine_builtin();

    ck_assert_uint_eq(machine->opcode_count - 1, 1435);
    ck_assert_ptr_eq(opcode_named(machine, "IVP_ADDNX16"), opcode_named(machine, "ivp_addnx16"));
    ck_assert_uint_eq(machine_opcode(machine, "call4", 5), OPCODE_UNKNOWN);
    ck_assert_str_eq(opcode_name(machine, machine_nearest_opcode(machine, "ivp_adnx16", 10)),
                     "ivp_addnx16");
    ck_assert_uint_eq(machine_nearest_opcode(machine, "frobnicate", 10), OPCODE_UNKNOWN);
    ck_assert_str_eq(register_name(machine, machine_register(machine, "sp", 2)), "a1");
    ck_assert_str_eq(register_name(machine, machine_register(machine, "vb15", 4)), "vb15");
    ck_assert_uint_eq(machine_register(machine, "u4", 2), NO_REG);
    ck_assert_uint_eq(machine_register(machine, "A2", 2), NO_REG);
    ck_assert_ptr_null(machine_region(machine, 0x10000));
    ck_assert_ptr_nonnull(machine_region(machine, 0x8fffc));
}
END_TEST

START_TEST(format_version_1_still_reads)
{
    Machine *machine;

    ck_assert_str_eq(overlay(test_file("tests/machine/version1.tbl"), &machine), "");
    const Opcode *add = opcode_named(machine, "my_add"),
                 *step = opcode_named(machine, "my_load_ip");
    ck_assert_uint_eq(add->access_count, 5);
    ck_assert_int_eq(__builtin_popcountll(add->likely), 3);
    ck_assert_str_eq(opcode_name(machine, step->form[FORM_OFFSET]), "my_load_i");
    ck_assert(range_holds(&machine->ranges[step->operand[2].range], -512));
    ck_assert(!range_holds(&machine->ranges[step->operand[2].range], 32));
    ck_assert_uint_eq(opcode_named(machine, "my_stream")->memory.ports, 2);
    ck_assert_uint_eq(opcode_named(machine, "extui")->likely, 0);
    ck_assert_uint_eq(opcode_named(machine, "extui")->immediate_sum, 32);
    ck_assert_uint_eq(machine_region(machine, 0x60000010)->mirrors, 0x50000000);
    ck_assert_uint_eq(machine->taken_branch_cycles, 2);
}
END_TEST

static const struct {
    const char *text, *error;
} overlays[] = {
    {"\xef\xbb\xbfversion 1\r\n\r\nopcode x confirmed = x24 , F0.0 # caf\xe9\r\n\tbasis=gg", ""},
    {"", "format version"},
    {"opcode add confirmed=x24", "format version"},
    {"version 2\nwhatever", "newer flixsched"},
    {"version 1\nopcod add", "not one of"},
    {"version 1\nopcode addd basis=oo", "needs confirmed="},
    {"version 1\nopcode add confirmd=x24", "does not belong"},
    {"version 1\nopcode add confirmed=x24,", "syntax error"},
    {"version 1\nopcode add confirmed=F0.4", "from 0 to 3"},
    {"version 1\nopcode add confirmed=like-add", "neither a slot"},
    {"version 1\nopcode add confirmed=none likely=none", "no slot"},
    {"version 1\nopcode add operands=vec:w@11", "do not suit"},
    {"version 1\nopcode x confirmed=x24 operands=three", "nor a shape"},
    {"version 1\nopcode x confirmed=x24 operands=ar:r@16", "from 1 to 15"},
    {"version 1\nopcode x confirmed=x24 operands=imm,imm,imm", "too many immediates"},
    {"version 1\nopcode x confirmed=x24 implicit=NOSUCH:r", "no register or state"},
    {"version 1\nopcode x confirmed=x24 operands=ar:r@1:base,imm:?:step memory=load:4", "advances"},
    {"version 1\nopcode x confirmed=x24 operands=label does=jump", "is=control"},
    {"version 1\nforms add narrow=sub", "cannot stand for"},
    {"version 1\nmodes ivp_lv2nx8_i ivp_sv2nx8_ip", "same access"},
    {"version 1\nfile ar prefix=a count=32", "cannot change"},
    {"version 1\nset row-bytes=32", "cannot change"},
};

START_TEST(overlays_are_validated)
{
    Machine *machine;
    const char *error = overlay(overlays[_i].text, &machine);

    ck_assert_msg(*overlays[_i].error ? strstr(error, overlays[_i].error) != NULL : !*error,
                  "%s: %s", overlays[_i].text, error);
}
END_TEST

/* The size of the smallest format that admits them, found by trying every slot for each. */
static unsigned least_bytes(const Machine *machine, const SlotSet *allowed, unsigned count)
{
    unsigned ways = 1;

    for (unsigned i = 0; i < count; i++)
        ways *= BUNDLE_LIMIT;
    for (const Format *format = machine->formats; format < machine->formats + machine->format_count;
         format++) {
        for (unsigned way = 0; way < ways; way++) {
            unsigned taken = 0, i = 0;

            for (unsigned rest = way;
                 i < count &&
                 (format_slots(format, allowed[i]) & ~taken) >> rest % BUNDLE_LIMIT & 1;
                 i++, rest /= BUNDLE_LIMIT)
                taken |= 1U << rest % BUNDLE_LIMIT;
            if (i == count)
                return format->bytes;
        }
    }
    return 0;
}

START_TEST(placing_finds_the_smallest_format)
{
    const Machine *machine = machine_builtin();
    uint64_t seed = 1;
    unsigned full = 0;

    for (unsigned trial = 0; trial < 500; trial++) {
        SlotSet allowed[BUNDLE_LIMIT];
        Placement placement;

        for (unsigned count = 0, offered = 0; count < BUNDLE_LIMIT && offered < 8; offered++) {
            allowed[count] =
                machine->opcodes[random_below(&seed, machine->opcode_count)].confirmed &
                ~machine->lone_slots;
            const bool placed = slots_place(machine, allowed, count + 1, UINT32_MAX, &placement);

            ck_assert_uint_eq(placed ? machine->formats[placement.format].bytes : 0,
                              least_bytes(machine, allowed, count + 1));
            count += placed;
            full += placed && count > 3;
        }
    }
    ck_assert_uint_gt(full, 10);
}
END_TEST

/* The next field of a row, which is cut off in place. */
static char *cut(char **rest, const char *separators)
{
    char *field = *rest;

    *rest += strcspn(field, separators);
    if (**rest)
        *(*rest)++ = '\0';
    return field;
}

static SlotSet slots_listed(const Machine *machine, char *list)
{
    SlotSet slots = 0;

    while (*list && *list != '-') {
        char *slot = cut(&list, " ");
        const char *name = cut(&slot, ".");

        slots |= slot_bit(&machine->formats[machine_format(machine, name, strlen(name))],
                          (unsigned)strtoul(slot, NULL, 10));
    }
    return slots;
}

static const char *operands_spelled(const Machine *machine, const Opcode *opcode)
{
    Text text = {.arena = test_arena()};

    for (const Operand *operand = opcode->operand;
         operand < opcode->operand + opcode->operand_count; operand++) {
        const Range *range = &machine->ranges[operand->range];

        text_put(&text, text.count ? "," : "");
        if (operand->kind == OPERAND_REGISTER)
            text_printf(&text, "%s%.0d:%s%s@%.0d%s%.0d",
                        machine_string(machine, machine->files[operand->file].name),
                        operand->span > 1 ? operand->span : 0, operand->read ? "r" : "",
                        operand->write ? "w" : "", operand->read,
                        operand->read && operand->write ? "/" : "", operand->write);
        else if (operand->kind == OPERAND_LABEL || range->kind == RANGE_UNKNOWN)
            text_put(&text, operand->kind == OPERAND_LABEL ? "label" : "imm:?");
        else if (range->kind == RANGE_STEPPED)
            text_printf(&text, "imm:%d..%d/%d", range->low, range->high, range->step);
        for (unsigned i = 0; i < range->listed_count; i++)
            text_printf(&text, "%s%d%s", i ? "|" : "imm:{", range->listed[i],
                        i + 1 == range->listed_count ? "}" : "");
    }
    return text.count ? text_string(&text) : "-";
}

START_TEST(tables_agree_with_their_source)
{
    enum { NAME, OPERANDS = 3, IMPLICIT, MEMORY, CONFIRMED, LIKELY, BASIS, COLUMNS };
    const Machine *machine = machine_builtin();
    const char *file = test_file("../shared/isa/opcodes.tsv");
    char *rest = arena_string(test_arena(), file, strlen(file));
    uint32_t rows = 0;

    for (cut(&rest, "\n"); *rest; rows++) {
        char *row = cut(&rest, "\n"), *column[COLUMNS];

        for (unsigned i = 0; i < COLUMNS; i++)
            column[i] = cut(&row, "\t");
        const Opcode *opcode = opcode_named(machine, column[NAME]);
        ck_assert_str_eq(operands_spelled(machine, opcode), column[OPERANDS]);
        ck_assert_msg(
            opcode->confirmed == slots_listed(machine, column[CONFIRMED]) &&
                opcode->likely == slots_listed(machine, column[LIKELY]) &&
                "ofg"[opcode->operand_basis] == column[BASIS][0] &&
                "ofg"[opcode->stage_basis] == column[BASIS][1] &&
                !(opcode->traits & TRAIT_BARRIER) == !strstr(column[IMPLICIT], "barrier") &&
                !(opcode->traits & TRAIT_CONTROL) ==
                    !strstr(column[IMPLICIT], "PC:w") + !!strstr(column[IMPLICIT], "EPC:w") &&
                (opcode->memory.kind == MEMORY_NONE) == (column[MEMORY][0] == '-'),
            "%s differs", column[NAME]);
    }
    ck_assert_uint_eq(rows, machine->opcode_count - 1);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("machine");
    TCase *all = tcase_create("all");

    tcase_add_test(all, names);
    tcase_add_test(all, format_version_1_still_reads);
    tcase_add_loop_test(all, overlays_are_validated, 0, COUNT_OF(overlays));
    tcase_add_test(all, placing_finds_the_smallest_format);
    if (test_file("../shared/isa/opcodes.tsv"))
        tcase_add_test(all, tables_agree_with_their_source);
    suite_add_tcase(suite, all);
    return suite;
}
