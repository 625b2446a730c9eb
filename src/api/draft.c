#include "api/draft.h"

#include "program/pairing.h"
#include "schedule/finish.h"
#include "schedule/reach.h"

enum { BUBBLE_ROUNDS = 8, EDGE_ROUNDS = 3 };

typedef struct {
    Arena *arena;
    const Brief *brief;
    Draft draft;
    Pass pass;
    const Timing *timing;
} Drafter;

static void read_text(const Brief *brief, Draft *draft, bool keep_asides, Shelf *shelf)
{
    const Source source = {.name = brief->input->source.name,
                           .text = draft->text.at,
                           .size = MIN(draft->text.count, READ_SIZE_LIMIT + 1U),
                           .shelf = shelf};
    ReadOptions options = *brief->read_options;

    options.flat = options.shelve = true;
    options.keep_asides = keep_asides;
    draft->unreadable = (Diagnostics){.arena = draft->home, .limit = 1};
    draft->program =
        read_source(draft->home, brief->input->machine, &source, &options, &draft->unreadable);
}

void draft_read(Arena *arena, const Brief *brief, Draft *draft)
{
    const Text *text = &draft->text;
    const bool spools = brief->spool >= 0 && text->count >= SHELF_LEAST;

    if (draft->program)
        return;
    draft->home = arena_child(arena);
    read_text(brief, draft, false,
              spools ? shelf_store(draft->home, brief->spool, text->at, text->count) : NULL);
}

static Text edited(const Drafter *drafter, Edits edits)
{
    return edits_apply(arena_child(drafter->arena), &drafter->draft.program->source, &edits);
}

/* Lets go of the text before, and of all that was known of it. */
static void replace_text(Draft *draft, Text text)
{
    arena_destroy(draft->home);
    arena_destroy(draft->text.arena);
    draft->home = NULL;
    draft->program = NULL;
    draft->text = text;
}

static void read_back(Drafter *drafter, Text text)
{
    Draft *draft = &drafter->draft;
    Pass *pass = &drafter->pass;

    replace_text(draft, text);
    draft->home = pass->arena = arena_child(drafter->arena);
    read_text(drafter->brief, draft, true, NULL);
    pass->program = draft->program;
    pass->liveness = NULL;
    pass->tight = drafter->brief->cautious
                      ? reach_tight_blocks(draft->home, draft->program, pass->options)
                      : NULL;
    drafter->timing = NULL;
}

static bool can_revise(const Drafter *drafter, Edits edits)
{
    return edits.count > 0 && !drafter->draft.unreadable.count[SEVERITY_ERROR];
}

static bool revise(Drafter *drafter, Edits edits)
{
    if (!can_revise(drafter, edits))
        return false;
    read_back(drafter, edited(drafter, edits));
    return true;
}

static const Timing *timing_of(Drafter *drafter)
{
    const Pass *pass = &drafter->pass;

    if (!drafter->timing)
        drafter->timing = timing_compute(pass->arena, pass->program, pass->options->jobs);
    return drafter->timing;
}

/* Pipelining may drop reads, but the audit holds each region to what was live in the input. */
static const Liveness *liveness_after_pipelining(const Drafter *drafter)
{
    const Brief *brief = drafter->brief;
    const Program *program = drafter->pass.program;
    Arena *arena = drafter->pass.arena;
    const Pairing pairing = pairing_compute(arena, brief->input, program);
    RegSet *kept = NEW(arena, RegSet, program->blocks.count);
    Liveness *liveness = NEW(arena, Liveness, 1);

    for (uint32_t i = 0; i < pairing.regions.count; i++) {
        const Region *region = &pairing.regions.at[i];

        if (region->count[BEFORE] && region->count[AFTER])
            kept[region->first[AFTER]] = brief->liveness.in[region->first[BEFORE]];
    }
    *liveness = liveness_compute_keeping(arena, program, kept, brief->liveness.dead_at_return);
    return liveness;
}

/* The pipeliner only adds code, so it skips the functions in which something must not grow. */
static Edits pipeline_loops(const Pass *pass, const Setbacks *setbacks)
{
    const Program *program = pass->program;
    bool *skipped =
        arena_copy(pass->arena, setbacks->unpipelined, program->functions.count, sizeof(bool));
    Pass loops = *pass;

    for (BlockId id = 0; id < program->blocks.count && pass->tight; id++)
        skipped[program->blocks.at[id].function] |= pass->tight[id];
    loops.frozen = skipped;
    return schedule_loops(&loops);
}

static uint64_t cycles_of_blocks(Drafter *drafter)
{
    const Timing *timing = timing_of(drafter);
    uint64_t cycles = 0;

    for (BlockId id = 0; id < drafter->pass.program->blocks.count; id++)
        cycles += timing_block_cycles(timing, id);
    return cycles;
}

/* Of a pipelined loop, only the block that enters it counts here. */
static uint64_t cycles_of_regions(Drafter *drafter)
{
    if (drafter->draft.tallies.counts.pipelined_loops == 0)
        return cycles_of_blocks(drafter);
    const Timing *timing = timing_of(drafter);
    const Pairing pairing =
        pairing_compute(drafter->pass.arena, drafter->brief->input, drafter->pass.program);
    uint64_t cycles = 0;

    for (uint32_t i = 0; i < pairing.regions.count; i++)
        if (pairing.regions.at[i].count[AFTER])
            cycles += timing_block_cycles(timing, pairing.regions.at[i].first[AFTER]);
    return cycles;
}

uint64_t program_bytes(const Program *program)
{
    uint64_t bytes = 0;

    for (BundleId id = 0; id < program->bundles.count; id++)
        bytes += program->bundles.at[id].bytes;
    return bytes;
}

static void widen_branches(Drafter *drafter)
{
    if (drafter->pass.options->level > 0)
        revise(drafter, reach_widen(&drafter->pass));
}

/* A serial schedule is bundled too, as its cycles are those of the bundles. */
static void schedule_all_blocks(Drafter *drafter)
{
    Edits serial = {0};
    const Edits bundled = schedule_blocks(&drafter->pass, &serial);
    const Text text = drafter->pass.options->serial ? edited(drafter, serial) : (Text){0};

    revise(drafter, bundled);
    widen_branches(drafter);
    drafter->draft.tallies.cycles_after = cycles_of_regions(drafter);
    if (text.arena)
        read_back(drafter, text);
}

static void add_bubbles(Drafter *drafter)
{
    const Pass *pass = &drafter->pass;

    for (unsigned round = 0; round < BUBBLE_ROUNDS; round++) {
        if (!revise(drafter, finish_bubbles(pass, timing_of(drafter), round < EDGE_ROUNDS)) &&
            round >= EDGE_ROUNDS)
            break;
        if (!pass->options->serial)
            widen_branches(drafter);
    }
}

static void propose(Drafter *drafter)
{
    Pass *pass = &drafter->pass;

    if (pass->options->level >= 2 &&
        revise(drafter, pipeline_loops(pass, &drafter->brief->setbacks))) {
        if (drafter->draft.unreadable.count[SEVERITY_ERROR])
            return;
        pass->liveness = liveness_after_pipelining(drafter);
    }
    schedule_all_blocks(drafter);
    if (pass->options->bubbles)
        add_bubbles(drafter);
    drafter->draft.tallies.bytes_after = program_bytes(pass->program);
    const Edits comments = finish_allow(pass, timing_of(drafter));
    if (can_revise(drafter, comments))
        replace_text(&drafter->draft, edited(drafter, comments));
}

/* Errors in the scheduler's own copy of the text are moved to the user's lines by an -O0 pass. */
static void locate_in_input(Arena *arena, Pass pass)
{
    const ScheduleOptions in_order = {.serial = pass.options->serial,
                                      .trust_likely = pass.options->trust_likely};

    pass.options = &in_order;
    pass.arena = arena;
    *pass.diagnostics = (Diagnostics){.arena = arena};
    schedule_blocks(&pass, &(Edits){0});
}

Draft draft_propose(Arena *arena, const Brief *brief)
{
    const Program *input = brief->input;
    Drafter drafter = {
        .arena = arena,
        .brief = brief,
        .draft = {.program = input, .home = arena_child(arena), .said.arena = arena}};
    Settled settled = {.arena = arena};
    const Pass fresh = {.arena = drafter.draft.home,
                        .program = input,
                        .liveness = &brief->liveness,
                        .options = brief->options,
                        .permits = brief->permits,
                        .frozen = brief->setbacks.frozen,
                        .tight = brief->cautious ? reach_tight_blocks(arena, input, brief->options)
                                                 : NULL,
                        .first_label = brief->first_label,
                        .settled = &settled,
                        .diagnostics = &drafter.draft.said,
                        .counts = &drafter.draft.tallies.counts};

    drafter.pass = fresh;
    drafter.draft.tallies.cycles_before = cycles_of_blocks(&drafter);
    propose(&drafter);
    if (drafter.draft.said.count[SEVERITY_ERROR])
        locate_in_input(arena, fresh);
    return drafter.draft;
}
