/* Schedules every block, in the order of the text, each between its neighbours as they stand. */
#include "base/parallel.h"
#include "program/pairing.h"
#include "program/predecessors.h"
#include "schedule/block.h"
#include "schedule/loop/analysis.h"
#include "schedule/unbundle.h"

#include <pthread.h>
#include <stdlib.h>

typedef struct {
    Edits edits, serial;
    Diagnostics diagnostics;
    uint32_t blocks, optimal_blocks;
} Harvest;

typedef struct {
    const Pass *pass;
    Territories territories;
    Predecessors predecessors;
    Harvest *harvests; /* By territory. */
    pthread_mutex_t progress_lock;
    uint32_t functions_done;
} Campaign;

typedef struct {
    Campaign *campaign;
    const Program *program;
    BlockId first;
    Pending *pending; /* By block, from `first`: what it leaves in flight, */
    Demand *demand;   /* and what it asks. */
    Rehearsal rehearsal;
} Neighbourhood;

static bool ends_in_call(const Program *program, const Block *block)
{
    return block->next != NONE && block_exit(program, block).calls;
}

/* Notes how a block meets others: with these packets, or with none, as written. */
static void record(Neighbourhood *area, BlockId id, const Packets *packets, const Pending *entry,
                   bool loops_back)
{
    const Program *program = area->program;
    const Block *block = &program->blocks.at[id];
    Rehearsal *rehearsal = &area->rehearsal;
    const bool calls = ends_in_call(program, block);
    BlockId successors[SUCCESSOR_LIMIT];

    rehearsal_start(rehearsal, entry, entry ? NULL : &area->demand[id - area->first]);
    if (packets)
        rehearsal_issue_packets(rehearsal, packets->at, packets->count);
    for (uint32_t i = 0; i < block->bundle_count && !packets &&
                         (entry || loops_back || rehearsal_cycles(rehearsal) < STAGE_LIMIT);
         i++) {
        const Bundle *bundle = &block_bundles(program, block)[i];

        rehearsal_issue(rehearsal, bundle_ops(program, bundle), bundle->op_count);
    }
    if (!calls && (entry || loops_back))
        area->pending[id - area->first] = rehearsal_pending(rehearsal);
    for (unsigned i = calls || entry ? 0 : block_successors(block, successors); i-- > 0;)
        if (successors[i] > id)
            rehearsal_followed_by(rehearsal, &area->demand[successors[i] - area->first]);
}

static void add_entry(Surroundings *around, const Pending *entry)
{
    for (unsigned i = 0; i < around->entry_count; i++)
        if (!memcmp(&around->entry[i], entry, sizeof *entry))
            return;
    if (around->entry_count < ENTRY_LIMIT)
        around->entry[around->entry_count++] = *entry;
}

/* Returns whether a later block leads to this one. */
static bool survey(const Neighbourhood *area, BlockId id, Surroundings *around)
{
    const Predecessors *predecessors = &area->campaign->predecessors;
    const Block *block = &area->program->blocks.at[id];
    const Pending empty = {{0}};
    BlockId successors[SUCCESSOR_LIMIT];
    bool is_header = false;

    around->entry[0] = empty;
    around->entry_count = 1;
    around->exit_count = 0;
    around->loops = false;
    PREDECESSOR_EACH (from, predecessors, id) {
        is_header |= *from > id;
        if (*from != id)
            pending_merge(&around->entry[0], &area->pending[*from - area->first]);
    }
    add_entry(around, &empty);
    PREDECESSOR_EACH (from, predecessors, id)
        if (*from != id && around->entry_count > 1)
            add_entry(around, &area->pending[*from - area->first]);
    for (unsigned i = ends_in_call(area->program, block) ? 0 : block_successors(block, successors);
         i-- > 0;) {
        if (successors[i] == id)
            around->loops = true;
        else
            around->exit[around->exit_count++] = area->demand[successors[i] - area->first];
    }
    return is_header;
}

static void report_progress(Campaign *campaign)
{
    const ScheduleOptions *options = campaign->pass->options;

    if (!options->progress || options->level < 3)
        return;
    pthread_mutex_lock(&campaign->progress_lock);
    options->progress(options->progress_context, ++campaign->functions_done,
                      campaign->pass->program->functions.count);
    pthread_mutex_unlock(&campaign->progress_lock);
}

static void add_edit(const BlockJob *job, Packets packets, Edits *edits)
{
    Arena *keep = job->diagnostics->arena;
    Edit edit = print_block(job->arena, job->pass->program, job->id, packets.at, packets.count);

    edit.text = arena_copy(keep, edit.text, edit.length, 1);
    VEC_PUSH(keep, *edits, edit);
}

/* Whether it is a kernel that the pipeliner has just written, and shown that nothing beats. */
static bool is_settled(const Pass *pass, BlockId id)
{
    const Program *program = pass->program;
    const Block *block = &program->blocks.at[id];

    if (pass->options->serial || !block_repeats(program, id) ||
        loop_role(program, id) != LOOP_KERNEL)
        return false;
    const Op *control = block_control(program, block->target == id ? block : block - 1);
    const uint64_t loop =
        strtoull(program->symbols.at[control->symbol].name + strlen(PIPELINE_LABEL), NULL, 10) -
        pass->first_label;
    return loop < pass->settled->count && pass->settled->at[loop];
}

static void schedule_one(Neighbourhood *area, BlockJob job, Harvest *harvest)
{
    const Pass *pass = job.pass;
    const Block *block = &pass->program->blocks.at[job.id];
    Surroundings around;
    const bool is_header = survey(area, job.id, &around);
    BlockResult result = {0};

    job.around = &around;
    if (!(block->flags & BLOCK_PROTECTED)) {
        result = is_settled(pass, job.id) ? (BlockResult){.optimal = true} : block_schedule(&job);
        harvest->blocks++;
        harvest->optimal_blocks += result.optimal;
    }
    if (result.changed)
        add_edit(&job, result.packets, &harvest->edits);
    if (pass->options->serial && result.packets.count &&
        (result.changed || !is_serial(pass->program, block)))
        add_edit(&job, serial_packets(job.arena, pass->program, block, result.packets),
                 &harvest->serial);
    if (result.changed && is_header)
        record(area, job.id, &result.packets, NULL, false);
    if (result.left)
        area->pending[job.id - area->first] = *result.left;
    else if (around.exit_count)
        record(area, job.id, result.changed ? &result.packets : NULL, &around.entry[0], false);
}

static void schedule_territory(void *context, uint32_t item, Worker *worker)
{
    Campaign *campaign = context;
    const Pass *pass = campaign->pass;
    const Program *program = pass->program;
    const Territory *territory = &campaign->territories.at[item];
    const BlockId end = territory->first_block + territory->block_count;
    Harvest *harvest = &campaign->harvests[item];
    Neighbourhood area = {campaign,
                          program,
                          territory->first_block,
                          NEW(worker->scratch, Pending, territory->block_count),
                          NEW_RAW(worker->scratch, Demand, territory->block_count),
                          {.machine = program->machine}};
    Lineages lineages;
    BlockJob job = {.arena = arena_child(worker->scratch),
                    .pass = pass,
                    .lineages = &lineages,
                    .rehearsal = &area.rehearsal,
                    .diagnostics = &harvest->diagnostics};

    harvest->diagnostics.arena = worker->keep;
    for (BlockId id = end; id-- > territory->first_block;) {
        const Block *block = &program->blocks.at[id];

        record(&area, id, NULL, NULL, MIN(block->next, MIN(block->target, block->loop_head)) < id);
    }
    for (job.id = territory->first_block; job.id < end; job.id++) {
        const FunctionId id = program->blocks.at[job.id].function;
        const Function *function = &program->functions.at[id];

        if (job.id == function->first_block)
            lineages = lineages_compute(worker->scratch, program, id);
        schedule_one(&area, job, harvest);
        arena_reset(job.arena);
        if (job.id + 1 == function->first_block + function->block_count)
            report_progress(campaign);
    }
}

Edits schedule_blocks(const Pass *pass, Edits *serial)
{
    Campaign campaign = {.pass = pass,
                         .territories = territories_find(pass->arena, pass->program),
                         .predecessors = predecessors_find(pass->arena, pass->program),
                         .progress_lock = PTHREAD_MUTEX_INITIALIZER};
    Edits edits = {0};

    campaign.harvests = NEW(pass->arena, Harvest, campaign.territories.count);
    parallel_for(pass->arena, pass->options->jobs, campaign.territories.count, schedule_territory,
                 &campaign);
    for (uint32_t i = 0; i < campaign.territories.count; i++) {
        const Harvest *harvest = &campaign.harvests[i];

        for (uint32_t k = 0; k < harvest->edits.count; k++)
            VEC_PUSH(pass->arena, edits, harvest->edits.at[k]);
        for (uint32_t k = 0; k < harvest->serial.count; k++)
            VEC_PUSH(pass->arena, *serial, harvest->serial.at[k]);
        diagnostics_merge(pass->diagnostics, &harvest->diagnostics);
        pass->counts->blocks += harvest->blocks;
        pass->counts->optimal_blocks += harvest->optimal_blocks;
    }
    return edits;
}

Rate schedule_loop_rate(const Pass *pass, Arena *scratch, const Lineages *lineages, BlockId block)
{
    const Program *program = pass->program;
    const Surroundings around = {.entry_count = 1, .loops = true};
    Rehearsal rehearsal = {.machine = program->machine};
    Diagnostics unheard = {.arena = scratch};
    const BlockResult result = block_schedule(
        &(BlockJob){scratch, pass, block, lineages, &around, &rehearsal, &unheard, true});

    if (result.rate.cycles == 0)
        return timing_loop_rate(program, &block, 1);
    return result.rate.cycles % result.rate.iterations
               ? result.rate
               : (Rate){result.rate.cycles / result.rate.iterations, 1};
}
