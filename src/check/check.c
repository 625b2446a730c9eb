/* Runs the rules on each territory. One pass over the bundles applies the rules that need no
 * context, and finds out which of the others the territory can break at all. */
#include "check/checker.h"

#include "base/parallel.h"
#include "machine/slots.h"

#define STALL_RULES                                                                                \
    (RULE_BIT(RULE_H1) | RULE_BIT(RULE_H2) | RULE_BIT(RULE_H3) | RULE_BIT(RULE_H4) |               \
     RULE_BIT(RULE_STALL))

typedef struct Lane {
    Diagnostics diagnostics;
    uint8_t interest[OPCODE_LIMIT];
} Lane;

typedef struct Job {
    const Program *program;
    const Timing *timing;
    uint32_t rules, limit;
    Territories territories;
    Lane *lanes[WORKER_LIMIT];
} Job;

static unsigned opcode_interest(const Checker *checker, const Opcode *info)
{
    const bool doubtful = !info->confirmed || info->operand_basis == BASIS_GUESS;
    unsigned interest = INTEREST_KNOWN, written_files = 0;
    Ports ports = {0};

    ports_add(&ports, info);
    if (doubtful || ports_broken_rule(checker->machine, &ports) != RULE_COUNT)
        interest |= INTEREST_ALONE;
    for (const Operand *operand = info->operand; operand < info->operand + info->operand_count;
         operand++) {
        if (operand->kind != OPERAND_REGISTER || !operand->write)
            continue;
        if (written_files >> operand->file & 1)
            interest |= INTEREST_ALONE;
        written_files |= 1U << operand->file;
    }
    if (info->action == ACTION_CALL || info->action == ACTION_RETURN ||
        info == &checker->machine->opcodes[OPCODE_UNKNOWN])
        interest |= INTEREST_EXIT;
    return interest | (written_files >> FILE_WVEC & 1 ? INTEREST_CHAIN : 0) |
           (info->action == ACTION_LOOP ? INTEREST_LOOP : 0) |
           (info->stream != STREAM_NONE ? INTEREST_STREAM : 0) |
           (info->memory.kind != MEMORY_NONE ? INTEREST_MEMORY : 0);
}

static unsigned check_bundle(const Checker *checker, const Bundle *bundle)
{
    if (bundle->flags & BUNDLE_INVALID)
        return 0;
    if (bundle->op_count > BUNDLE_LIMIT || !check_ports(checker, bundle))
        check_placement(checker, bundle);
    if (checker_runs(checker, RULE_UNCONFIRMED))
        check_guesses(checker, bundle);
    return check_writes(checker, bundle) ? INTEREST_CROSSING : 0;
}

/* Returns the interest of all that is in the block. */
static unsigned check_block(const Checker *checker, uint8_t *interests, BlockId id)
{
    const Program *program = checker->program;
    const Block *block = &program->blocks.at[id];
    const Bundle *bundle = block_bundles(program, block), *end = bundle + block->bundle_count;
    unsigned found = 0;

    for (; bundle < end; bundle++) {
        const Op *ops = bundle_ops(program, bundle);
        unsigned interest = 0;

        for (const Op *op = ops; op < ops + bundle->op_count; op++) {
            if (!interests[op->opcode])
                interests[op->opcode] =
                    (uint8_t)opcode_interest(checker, op_info(checker->machine, op));
            interest |= interests[op->opcode];
            if (interests[op->opcode] & INTEREST_LOOP)
                check_loop_end(checker, id, op);
        }
        if ((bundle->flags & BUNDLE_BRACED) || (interest & INTEREST_ALONE))
            interest |= check_bundle(checker, bundle);
        found |= interest | (bundle->flags & BUNDLE_INVALID ? INTEREST_EXIT : 0U);
    }
    return found;
}

static void check_territory(void *context, uint32_t item, Worker *worker)
{
    Job *job = context;
    const Program *program = job->program;
    const Territory territory = job->territories.at[item];
    const BlockId first = territory.first_block, last = first + territory.block_count - 1;
    unsigned found = 0;

    if (!worker->state) {
        worker->state = job->lanes[worker->number] = NEW(worker->keep, Lane, 1);
        job->lanes[worker->number]->diagnostics = (Diagnostics){worker->keep, .limit = job->limit};
    }
    Lane *lane = worker->state;
    uint8_t *interests = NEW_RAW(worker->scratch, uint8_t, territory.block_count);
    const Checker checker = {worker->scratch,    program,  program->machine, territory, job->rules,
                             &lane->diagnostics, interests};

    for (BlockId block = first; block <= last; block++)
        found |= interests[block - first] = (uint8_t)check_block(&checker, lane->interest, block);
    if (job->rules & STALL_RULES)
        check_stalls(&checker,
                     job->timing ? job->timing
                                 : timing_compute_territory(worker->scratch, program, &territory));
    if ((found & INTEREST_CHAIN) && checker_runs(&checker, RULE_H5))
        check_chains(&checker);
    if ((found & INTEREST_CROSSING) && checker_runs(&checker, RULE_STALE_READ))
        check_stale_reads(&checker);
    if ((found & INTEREST_STREAM) && checker_runs(&checker, RULE_STREAM))
        check_streams(&checker);
    if ((found & INTEREST_MEMORY) && checker_runs(&checker, RULE_ADDRESS))
        check_addresses(&checker);
    if (checker_runs(&checker, RULE_BUDGET))
        for (FunctionId function = program->blocks.at[first].function;
             function <= program->blocks.at[last].function; function++)
            if (program->functions.at[function].first_block >= first)
                check_budgets(&checker, function);
}

void check_program(Arena *arena, const Program *program, const Timing *timing,
                   const CheckOptions *options, Diagnostics *diagnostics)
{
    const uint32_t off = options->skipped | (diagnostics->silenced & WARNING_RULES) |
                         (options->strict ? 0 : RULE_BIT(RULE_UNCONFIRMED));
    Job job = {program, timing, ~off, diagnostics->limit, territories_find_finer(arena, program),
               {0}};

    /* The findings are made in the workers' arenas, which must last as long as the collection. */
    parallel_for(diagnostics->arena, options->jobs, job.territories.count, check_territory, &job);
    for (unsigned i = 0; i < WORKER_LIMIT; i++)
        if (job.lanes[i])
            diagnostics_merge(diagnostics, &job.lanes[i]->diagnostics);
}
