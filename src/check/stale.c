/* The rule stale-read. Every slot reads before any writes, so a slot gets the old value of a
 * register that its bundle writes. If there can be no old value, the new one was surely meant. */
#include "check/checker.h"

#include "program/flow.h"

typedef struct Reaching {
    const Checker *checker;
    RegSet lasting; /* States such as the rounding mode, which always hold a value. */
} Reaching;

static void defined_start(void *context, BlockId block, void *state)
{
    const Reaching *reaching = context;
    const Program *program = reaching->checker->program;
    const Machine *machine = program->machine;
    const RegSet reserved = program->functions.at[program->blocks.at[block].function].reserved;
    /* Without a window, a function finds its caller's values in the registers that it must save. */
    const RegSet handed =
        regset_or(regset_or(machine->arguments, machine->pinned), machine->windowed_scratch);

    *(RegSet *)state = checker_entered_by_abi(reaching->checker, block)
                           ? regset_or(handed, regset_or(reserved, reaching->lasting))
                           : REGSET_ALL;
}

static void define_results(const Program *program, const Bundle *bundle, RegSet *defined)
{
    const Machine *machine = program->machine;
    const Op *ops = bundle_ops(program, bundle);
    bool opaque = bundle->flags & BUNDLE_INVALID;

    for (const Op *op = ops; op < ops + bundle->op_count && !opaque; op++) {
        if (op_info(machine, op)->action == ACTION_ENTER)
            *defined = regset_minus(*defined, machine->windowed_scratch);
        else
            opaque = op_touches_everything(machine, op);
        WRITE_EACH (access, machine, op)
            regset_add(defined, op_register(op, access));
    }
    if (opaque)
        *defined = REGSET_ALL;
}

static void defined_step(void *context, BlockId id, void *state)
{
    const Program *program = ((const Reaching *)context)->checker->program;
    const Block *block = &program->blocks.at[id];

    for (uint32_t i = 0; i < block->bundle_count; i++)
        define_results(program, &block_bundles(program, block)[i], state);
}

static bool defined_join(void *into, const void *from)
{
    RegSet *defined = into;
    const RegSet old = *defined;

    *defined = regset_or(old, *(const RegSet *)from);
    return !regset_equal(old, *defined);
}

static void report_stale(const Checker *checker, const Bundle *bundle, const Op *reader,
                         const Op *writer, unsigned reg)
{
    Diagnostic *diagnostic = checker_open(checker, RULE_STALE_READ, bundle, reader->span);
    const char *name = register_name(checker->machine, reg);

    if (!diagnostic)
        return;
    CHECKER_SAY(
        checker, diagnostic,
        "'%s' reads %s before '%s' in the same bundle writes it, and nothing earlier sets it",
        checker_name(checker, reader), name, checker_name(checker, writer));
    CHECKER_NOTE(checker, diagnostic, writer->span, "'%s' writes %s here, for later bundles only",
                 checker_name(checker, writer), name);
}

static void check_bundle(const Checker *checker, const Bundle *bundle, RegSet defined)
{
    const Op *ops = bundle_ops(checker->program, bundle);
    const unsigned count = MIN(bundle->op_count, BUNDLE_LIMIT);
    Effects effects[BUNDLE_LIMIT] = {0};

    for (unsigned i = 0; i < count; i++)
        op_add_effects(checker->machine, &ops[i], &effects[i]);
    for (unsigned reader = 0; reader < count; reader++) {
        /* One that also writes the register is a double write. */
        const RegSet undefined =
            regset_minus(effects[reader].reads, regset_or(defined, effects[reader].writes));

        for (unsigned writer = 0; writer < count; writer++) {
            const RegSet stale = regset_and(undefined, effects[writer].writes);

            REGSET_EACH (reg, &stale)
                report_stale(checker, bundle, &ops[reader], &ops[writer], reg);
        }
    }
}

static void check_block(const Checker *checker, BlockId id, RegSet defined)
{
    const Block *block = &checker->program->blocks.at[id];
    const Bundle *bundle = block_bundles(checker->program, block);

    for (uint32_t i = 0; i < block->bundle_count; i++, bundle++) {
        const RegSet before = defined;

        define_results(checker->program, bundle, &defined);
        if (bundle->op_count > 1 && !regset_equal(before, defined))
            check_bundle(checker, bundle, before);
    }
}

void check_stale_reads(const Checker *checker)
{
    static const Flow flow = {sizeof(RegSet), defined_start, defined_step, defined_join};
    const Program *program = checker->program;
    Reaching reaching = {checker, regset_minus(REGSET_ALL, checker->machine->shift_amount)};

    for (unsigned file = 0; file < FILE_COUNT; file++)
        reaching.lasting = regset_minus(reaching.lasting, checker->machine->files[file].members);
    const RegSet *before =
        flow_solve(checker->scratch, program, &checker->territory, &flow, &reaching);
    for (uint32_t index = 0; index < checker->territory.block_count; index++)
        if (checker->interests[index] & INTEREST_CROSSING)
            check_block(checker, checker->territory.first_block + index, before[index]);
}
