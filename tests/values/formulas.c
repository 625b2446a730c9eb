/* What holds of every formula, and what becomes of a bad one. */
#include "machine/tables.h"
#include "tests/values/trial.h"

enum { BUILT_IN_FORMULAS = 756, MUTANTS_EACH = 20, ORDINARY_FLOAT_BYTE = 0x3c };

static Machine *machine_copy(void)
{
    return arena_copy(test_arena(), machine_builtin(), 1, sizeof(Machine));
}

/* Each formula replaces the last, at the end of the strings. */
static void give_formula(Machine *machine, OpcodeId opcode, const char *formula)
{
    ck_assert_uint_lt(machine->string_bytes + strlen(formula), STRING_LIMIT);
    memcpy(machine->strings + machine->string_bytes, formula, strlen(formula) + 1);
    machine->opcodes[opcode].value = machine->string_bytes;
}

static size_t result_bytes(const Trial *trial, unsigned port)
{
    const Operand *operand = &trial->machine->opcodes[trial->opcode].operand[port];

    return operand->write ? trial->machine->files[operand->file].bits / 8 : 0;
}

/* Runs twice, over different leftovers. True if the results agree. */
static bool repeats(Trial *trial, uint8_t second_fill)
{
    Trial again = *trial;
    bool same = true;

    memset(trial->out, 0, sizeof trial->out);
    memset(again.out, 0xff, sizeof again.out);
    again.fill = second_fill;
    if (trial_apply(trial) == VALUE_UNPUBLISHED)
        return value_is_partial(trial->plan);
    trial_apply(&again);
    for (unsigned port = 0; port < trial->machine->opcodes[trial->opcode].operand_count; port++)
        same &= !memcmp(trial->out[port], again.out[port], result_bytes(trial, port));
    return same;
}

START_TEST(every_result_is_defined)
{
    const Machine *machine = machine_builtin();
    unsigned count = 0;

    for (OpcodeId id = 1; id < machine->opcode_count; id++) {
        const char *problem = value_problem(test_arena(), machine, id);
        Trial trial = trial_on(machine, id);

        REQUIRE(!problem, "%s", problem);
        for (unsigned round = 0; trial.plan && round < 8; round++) {
            trial_shuffle(&trial);
            REQUIRE(repeats(&trial, value_is_open(trial.plan) ? 0 : 0xff), "%s varies",
                    opcode_name(machine, id));
        }
        count += trial.plan != NULL;
    }
    ck_assert_uint_ge(count, BUILT_IN_FORMULAS);
}
END_TEST

/* The opcode whose mnemonic is this one's without a last t, if it only lacks the mask. */
static OpcodeId unmasked_twin(const Machine *machine, OpcodeId id)
{
    const char *name = opcode_name(machine, id);
    const size_t length = strlen(name);
    const OpcodeId twin = name[length - 1] == 't' ? machine_opcode(machine, name, length - 1) : 0;

    return machine->opcodes[twin].operand_count + 1 == machine->opcodes[id].operand_count ? twin
                                                                                          : 0;
}

START_TEST(a_mask_chooses_between_new_and_old)
{
    const Machine *machine = machine_builtin();
    unsigned pairs = 0;

    for (OpcodeId id = 1; id < machine->opcode_count; id++) {
        Trial masked = trial_on(machine, id), plain = trial_on(machine, unmasked_twin(machine, id));

        if (!masked.plan || !plain.plan || value_is_open(plain.plan))
            continue;

        const size_t bytes = result_bytes(&masked, 0), half = bytes / 2;
        const unsigned mask_port = machine->opcodes[id].operand_count - 1U;

        trial_shuffle(&masked);
        if (value_is_partial(plain.plan))
            memset(masked.in[1], ORDINARY_FLOAT_BYTE, VECTOR_BYTES);
        /* The lower half of the lanes are on, and FCR, which comes next, is the same for both. */
        set_element(masked.in[mask_port], 0, 64, UINT32_MAX);
        masked.in[mask_port + 1][0] = masked.in[mask_port][0];
        memcpy(plain.in, masked.in, sizeof plain.in);
        trial_run(&plain);
        trial_run(&masked);
        REQUIRE(!memcmp(masked.out[0], plain.out[0], half) &&
                    !memcmp(masked.out[0] + half, masked.in[0] + half, half),
                "%s differs from its twin", opcode_name(machine, id));
        pairs++;
    }
    ck_assert_uint_gt(pairs, 100);
}
END_TEST

static const struct {
    const char *mnemonic, *formula, *problem;
} BAD[] = {
    {"ivp_addnx16", "x = a", "must start with a lane type"},
    {"ivp_addnx16", "s24: x = a", "must start with a lane type"},
    {"ivp_addnx16", "s16 x = a", "expected ':' before 'x'"},
    {"ivp_addnx16", "s16: x = a +", "expected a value at the end"},
    {"ivp_addnx16", "s16: x = (a", "expected ')' at the end"},
    {"ivp_addnx16", "s16: x = a / b", "expected an operator or ';' before '/'"},
    {"ivp_addnx16", "s16: x = a;", "expected a statement at the end"},
    {"ivp_addnx16", "s16: x = c", "has no operand 'c'"},
    {"ivp_addnx16", "s16: x = x + a", "does not read 'x'"},
    {"ivp_addnx16", "s16: a = b", "does not write 'a'"},
    {"ivp_addnx16", "s16: let t = a", "'x' is given no value"},
    {"ivp_addnx16", "s16: let a = 1; x = a", "'a' is the name of an operand"},
    {"ivp_addnx16", "s16: x = mean(a)", "no function 'mean'"},
    {"ivp_addnx16", "s16: x = min(a, b, a, b)", "'min' takes 2 arguments, not 4"},
    {"ivp_addnx16", "s16: x = fold(abs, a)", "'abs' takes 1 argument, not 2"},
    {"ivp_addnx16", "s16: x = fadd(a, b)", "needs f16 or f32 lanes"},
    {"ivp_addnx16", "s16: x = a.s17", "no type 's17'"},
    {"ivp_addnx16", "s16: x = a.s24", "cannot be seen as 24-bit elements"},
    {"ivp_addnx16", "s16: x = a.s32", "has 16 elements for 32 lanes"},
    {"ivp_addnx16", "s16: x = 0x8000000000000000", "not a number below 2^63"},
    {"ivp_addnx16", "s16: x = 12ab", "'12ab' is not a number"},
    {"ivp_addnx16", "s16: x = - - - - - - - - - - - - - - - - - - - - - - - - - - - - - - - - a",
     "nests more than"},
    {"ivp_addnx16t", "s16: x = {a, c}[i]", "differ in size"},
    {"ivp_mulan_2x32", "s32: x = abs(x)", "a 96-bit value can only"},
    {"ivp_mulan_2x32", "s32: x = sat(a)", "cannot clamp to 96 bits"},
    {"ivp_mulan_2x32", "s8: x.s96[0] = a", "96-bit elements need"},
    {"ivp_mulan_2x32", "s64: x = a", "192-bit elements"},
    {"add.s", "f32: x = FSR", "does not read 'FSR'"},
    {"j", "s32: need 1", "cannot use a label"},
};

START_TEST(bad_formulas_are_explained)
{
    Machine *machine = machine_copy();
    const OpcodeId id = machine_opcode(machine, BAD[_i].mnemonic, strlen(BAD[_i].mnemonic));

    give_formula(machine, id, BAD[_i].formula);

    const char *problem = value_problem(test_arena(), machine, id);

    ck_assert_msg(problem && strstr(problem, BAD[_i].problem) && strstr(problem, BAD[_i].mnemonic),
                  "%s: %s", BAD[_i].formula, problem ? problem : "accepted");
    ck_assert_ptr_null(value_compile(test_arena(), machine, id));
}
END_TEST

START_TEST(a_long_formula_is_refused)
{
    Machine *machine = machine_copy();
    const OpcodeId id = trial_of("ivp_addnx16").opcode;
    Text text = {.arena = test_arena()};

    text_put(&text, "s16: x = a");
    for (unsigned i = 0; i < 1000; i++)
        text_put(&text, " + b");
    give_formula(machine, id, text_string(&text));
    ck_assert_ptr_nonnull(strstr(value_problem(test_arena(), machine, id), "steps"));
}
END_TEST

/* The start of an opcode's formula, then the end of any. */
static const char *spliced(const Machine *machine, OpcodeId id, uint64_t *seed)
{
    const char *own = machine_string(machine, machine->opcodes[id].value), *other;

    do
        other = machine_string(machine,
                               machine->opcodes[random_below(seed, machine->opcode_count)].value);
    while (!*other);

    const uint32_t cut = random_below(seed, (uint32_t)strlen(own));

    return arena_printf(test_arena(), "%.*s%s", (int)cut, own,
                        other + MIN(cut + random_below(seed, 2), strlen(other)));
}

START_TEST(a_mutant_is_refused_or_runs)
{
    const Machine *built = machine_builtin();
    Machine *machine = machine_copy();
    uint64_t seed = 1;
    unsigned accepted = 0;

    for (OpcodeId id = 1; id < built->opcode_count; id++)
        for (unsigned n = value_compile(test_arena(), built, id) ? MUTANTS_EACH : 0; n; n--) {
            const char *formula = spliced(built, id, &seed);

            give_formula(machine, id, formula);

            Trial trial = trial_on(machine, id);

            REQUIRE(!*formula || !trial.plan == !!value_problem(test_arena(), machine, id), "%s",
                    formula);
            if (trial.plan) {
                trial_shuffle(&trial);
                REQUIRE(repeats(&trial, 0), "%s: %s", opcode_name(machine, id), formula);
                accepted++;
            }
        }
    ck_assert_uint_gt(accepted, 500);
}
END_TEST

START_TEST(an_overlay_gives_a_value)
{
    static const char TEXT[] =
        "version 1\n"
        "value ivp_packqnx48 s16: let shift = 15; x = sat(round(a, shift)) # Q15\n";
    const Source source = {.name = "overlay", .text = TEXT, .size = sizeof TEXT - 1};
    Diagnostics diagnostics = {.arena = test_arena()};
    Machine *machine = machine_copy();

    ck_assert(tables_read(machine, &source, &diagnostics));

    Trial trial = trial_on(machine, machine_opcode(machine, "ivp_packqnx48", 13));

    ck_assert_ptr_nonnull(trial.plan);
    set_element(trial.in[1], 7, 48, 0x14000);
    trial_run(&trial);
    expect_element(&trial, 0, 7, 16, 3);
}
END_TEST

void add_formula_tests(TCase *tests)
{
    tcase_add_test(tests, every_result_is_defined);
    tcase_add_test(tests, a_mask_chooses_between_new_and_old);
    tcase_add_loop_test(tests, bad_formulas_are_explained, 0, COUNT_OF(BAD));
    tcase_add_test(tests, a_long_formula_is_refused);
    tcase_add_test(tests, a_mutant_is_refused_or_runs);
    tcase_add_test(tests, an_overlay_gives_a_value);
}
