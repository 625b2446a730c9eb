#include "tests/values/trial.h"

Trial trial_on(const Machine *machine, OpcodeId opcode)
{
    const ValuePlan *plan = value_compile(test_arena(), machine, opcode);

    return (Trial){.machine = machine, .opcode = opcode, .plan = plan, .seed = opcode};
}

Trial trial_of(const char *mnemonic)
{
    const Machine *machine = machine_builtin();
    const Trial trial = trial_on(machine, machine_opcode(machine, mnemonic, strlen(mnemonic)));

    REQUIRE(trial.plan, "%s has no value", mnemonic);
    return trial;
}

unsigned trial_state_port(const Trial *trial, const char *name)
{
    const Opcode *opcode = &trial->machine->opcodes[trial->opcode];
    unsigned port = opcode->operand_count;

    for (unsigned i = 0; i < opcode->access_count; i++) {
        const Access *access = &trial->machine->accesses[opcode->first_access + i];

        if (access->operand != NO_OPERAND)
            continue;
        if (access->offset == machine_state(trial->machine, name))
            return port;
        port++;
    }
    ck_abort_msg("%s does not touch %s", opcode_name(trial->machine, trial->opcode), name);
    return 0;
}

void trial_shuffle(Trial *trial)
{
    static const uint8_t EXTREMES[] = {0, 0, 0, 0xff, 0xff, 0xff, 0x80, 0x7f};
    const unsigned plain_share = random_below(&trial->seed, 9);

    for (unsigned port = 0; port < VALUE_PORT_LIMIT; port++)
        for (unsigned i = 0; i < TRIAL_BYTES; i++) {
            const uint64_t random = random_next(&trial->seed);

            trial->in[port][i] =
                random % 8 < plain_share ? (uint8_t)(random >> 8) : EXTREMES[random >> 8 & 7];
        }
}

ValueStatus trial_apply(Trial *trial)
{
    ValuePorts ports = {.fill = trial->fill};

    for (unsigned port = 0; port < VALUE_PORT_LIMIT; port++) {
        ports.in[port] = trial->in[port];
        ports.out[port] = trial->out[port];
    }
    return value_apply(trial->plan, &ports);
}

void trial_run(Trial *trial)
{
    REQUIRE(trial_apply(trial) == VALUE_EXACT, "%s is not exact",
            opcode_name(trial->machine, trial->opcode));
}

Big element(const uint8_t *bytes, unsigned index, unsigned bits, bool is_signed)
{
    const uint8_t *at = bytes + (size_t)index * bits / 8;
    Big value = is_signed && at[bits / 8 - 1] >= 0x80 ? -1 : 0;

    for (unsigned i = bits / 8; i-- > 0;)
        value = value * 256 + at[i];
    return value;
}

void set_element(uint8_t *bytes, unsigned index, unsigned bits, Big value)
{
    for (unsigned i = 0; i < bits / 8; i++)
        bytes[index * bits / 8 + i] = (uint8_t)(value >> 8 * i);
}

Big saturated(Big value, unsigned bits, bool is_signed)
{
    const Big most = ((Big)1 << (bits - is_signed)) - 1, least = is_signed ? -most - 1 : 0;

    return MIN(MAX(value, least), most);
}

void expect_element(const Trial *trial, unsigned port, unsigned index, unsigned bits, Big wanted)
{
    const Big found = element(trial->out[port], index, bits, false);

    REQUIRE(found == (wanted & (((Big)1 << bits) - 1)),
            "%s, port %u, element %u ends in %llx, not %llx",
            opcode_name(trial->machine, trial->opcode), port, index, (unsigned long long)found,
            (unsigned long long)wanted);
}

bool flag_of(const uint8_t *mask, unsigned lane, unsigned bits)
{
    return element(mask, 0, 64, false) >> lane * bits / 8 & 1;
}

void expect_flag(const Trial *trial, unsigned port, unsigned lane, unsigned bits, bool wanted)
{
    for (unsigned bit = lane * bits / 8; bit < (lane + 1) * bits / 8; bit++)
        REQUIRE(flag_of(trial->out[port], bit, 8) == wanted, "%s, mask bit %u is wrong",
                opcode_name(trial->machine, trial->opcode), bit);
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("values");
    TCase *tests = tcase_create("values");

    add_observed_tests(tests);
    add_integer_tests(tests);
    add_accumulator_tests(tests);
    add_float_tests(tests);
    add_formula_tests(tests);
    suite_add_tcase(suite, tests);
    return suite;
}
