/* Runs block after block, following control by address. */
#include "execute/run/simulator.h"

#include <inttypes.h>

enum { WINDOW_LIMIT = 1 << 20 };

static Site *site_of(Simulator *simulator, File *file, BlockId id)
{
    if (file->sites[id])
        return file->sites[id];
    const Program *program = file->unit->program;
    Site *site = file->sites[id] = NEW(simulator->arena, Site, 1);

    site->file = file;
    site->id = id;
    site->block = &program->blocks.at[id];
    site->routine = code_routine(&file->code, id);
    site->address = unit_block_address(file->unit, id);
    site->end = site->resume = site->address + block_bytes(program, site->block);
    if (site->block->next != NONE)
        site->resume = unit_block_address(file->unit, site->block->next);
    if (site->routine->control) {
        const Op *op = site->routine->control->op;

        site->penalty = branch_penalty(program->machine, op);
        site->aim = (op->symbol == NONE ? 0 : unit_value(file->unit, op->symbol)) +
                    (uint32_t)op_label_offset(program->machine, op);
    }
    return site;
}

Span simulator_last_span(const Simulator *simulator)
{
    const Site *site = simulator->site;

    return site->routine->control ? site->routine->control->op->span
                                  : block_last_bundle(site->file->unit->program, site->block)->span;
}

Site *simulator_site_at(Simulator *simulator, uint32_t address)
{
    const PlacedBlock *placed = image_block_at(simulator->image, address);
    File *file = simulator->files;

    if (!placed)
        return NULL;
    while (file->unit != placed->unit)
        file++;
    return site_of(simulator, file, placed->block);
}

/* NULL if the run ends there, for good or ill. */
static Site *transfer_to(Simulator *simulator, Site *site, uint32_t address)
{
    if (!site->aimed || site->aimed->address != address)
        site->aimed = simulator_site_at(simulator, address);
    if (site->aimed || address == RETURN_ADDRESS)
        return site->aimed;
    const char *undefined = image_undefined_at(simulator->image, address);

    if (undefined)
        host_fail(simulator, simulator_last_span(simulator), "no file defines '%s'", undefined);
    else
        host_fail(simulator, simulator_last_span(simulator),
                  "control goes to 0x%08x, where no block of code starts", address);
    return NULL;
}

static Site *fall_through(Simulator *simulator, Site *site)
{
    Cpu *cpu = &simulator->cpu;

    if (cpu_word(cpu, cpu->loop_end) - site->end <= site->resume - site->end && cpu_iterate(cpu)) {
        const uint32_t begin = cpu_word(cpu, cpu->loop_begin);

        return begin == site->address ? site : transfer_to(simulator, site, begin);
    }
    if (site->next)
        return site->next;
    if (site->block->next != NONE)
        return site->next = site_of(simulator, site->file, site->block->next);
    host_fail(simulator, simulator_last_span(simulator), "control runs off the end of the code");
    return NULL;
}

static Site *take_branch(Simulator *simulator, Site *site)
{
    if (site->block->target != NONE)
        return site_of(simulator, site->file, site->block->target);
    return transfer_to(simulator, site, site->aim);
}

static Site *take_call(Simulator *simulator, Site *site, const Step *control)
{
    Cpu *cpu = &simulator->cpu;

    if (cpu->windows.count >= WINDOW_LIMIT) {
        host_fail(simulator, control->op->span, "calls are nested more than %d deep", WINDOW_LIMIT);
        return NULL;
    }
    cpu_link(cpu, control, site->resume);
    return transfer_to(simulator, site, step_is_direct(control) ? site->aim : cpu->left);
}

static Site *follow(Simulator *simulator, Site *site, bool *taken)
{
    Cpu *cpu = &simulator->cpu;
    const Step *control = site->routine->control;

    *taken = control;
    switch (control ? control->kind : ACTION_NOP) {
    case ACTION_CALL:
        return take_call(simulator, site, control);
    case ACTION_RETURN:
        return transfer_to(simulator, site, cpu_return(cpu, control));
    case ACTION_JUMP:
        return step_is_direct(control) ? take_branch(simulator, site)
                                       : transfer_to(simulator, site, cpu->left);
    case ACTION_LOOP:
        cpu_begin_loop(cpu, site->resume, site->aim);
        break;
    default:
        break;
    }
    *taken = control && cpu->taken;
    return *taken ? take_branch(simulator, site) : fall_through(simulator, site);
}

/* Returns NULL, or the step at which the run ends. */
static inline const Step *run_steps(Simulator *simulator, const Step *step, const Step *end)
{
    for (; (step = cpu_execute(&simulator->cpu, step, end)) < end; step++) {
        if (simulator->cpu.fault)
            host_fault(simulator);
        if (simulator->cpu.fault || !host_barrier(simulator, step))
            return step;
    }
    return NULL;
}

static const Step *trace_steps(Simulator *simulator, const Site *site)
{
    const Step *step = site->routine->first, *stop = NULL;

    for (uint32_t i = 0; i < site->block->bundle_count && !stop; i++) {
        const BundleId bundle = site->block->first_bundle + i;
        const Step *first = step;

        while (step < site->routine->end && step->bundle == bundle)
            step++;
        stop = run_steps(simulator, first, step);
        trace_bundle(simulator, bundle, !stop);
    }
    return stop;
}

static Passage *passage_through(Simulator *simulator, Site *site, Pipeline entry, uint32_t idle)
{
    return clock_passage(&simulator->clock, &site->passages, site->file->unit->program, site->id,
                         entry, idle);
}

/* Returns the step at which the program stopped, or NULL if it did so between blocks. */
static const Step *run_blocks(Simulator *simulator)
{
    const RunOptions *options = simulator->options;
    const uint64_t limit = options->step_limit ? options->step_limit : RUN_DEFAULT_STEP_LIMIT;
    Site *site = simulator->site;
    Passage *passage = passage_through(simulator, site, (Pipeline){0}, 0);

    for (uint64_t steps = 0;;) {
        bool taken;

        simulator->site = site;
        simulator->passage = passage;
        steps += MAX(site->routine->operations, 1U);
        if (steps > limit) {
            host_fail(simulator, block_bundles(passage->program, site->block)->span,
                      "still running at the limit of %" PRIu64 " steps; see --max-steps", limit);
            return NULL;
        }
        const Step *stop = options->trace
                               ? trace_steps(simulator, site)
                               : run_steps(simulator, site->routine->first, site->routine->end);

        if (stop)
            return stop;
        passage->count++;
        simulator->clock.cycle += passage->cycles;
        Site *next = follow(simulator, site, &taken);

        if (!next)
            return NULL;
        site->taken += taken;
        if (!passage->followers[taken] || passage->followers[taken]->block != next->block)
            passage->followers[taken] =
                passage_through(simulator, next, passage->exit, taken ? site->penalty : 0);
        passage = passage->followers[taken];
        site = next;
    }
}

static void account_file(Simulator *simulator, const File *file)
{
    const Program *program = file->unit->program;

    for (BlockId id = 0; id < program->blocks.count; id++) {
        const Site *site = file->sites[id];

        if (!site)
            continue;
        for (const Passage *passage = site->passages; passage; passage = passage->sibling)
            clock_account(&simulator->clock, passage, site->block->bundle_count, passage->count);
        if (site->taken)
            clock_note_wait(&simulator->clock, program, site->routine->control->op, CAUSE_BRANCH,
                            site->taken * site->penalty);
    }
}

void simulator_run(Simulator *simulator)
{
    const Step *stop = run_blocks(simulator);
    Clock *clock = &simulator->clock;

    if (stop) {
        const Passage *passage = simulator->passage;

        clock_account(clock, passage, stop->bundle - passage->block->first_bundle + 1, 1);
        clock->cycle = clock_issue_cycle(clock, passage, stop->bundle) + 1;
    }
    for (size_t i = 0; i < simulator->file_count; i++)
        account_file(simulator, &simulator->files[i]);
    clock_report(clock, &simulator->result);
    simulator->result.console =
        (RunOutput){text_string(&simulator->console), NULL, simulator->console.count};
    simulator->result.console.bytes = (const uint8_t *)simulator->result.console.text;
}
