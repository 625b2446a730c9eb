#include "schedule/block.h"

#include "schedule/reach.h"

/* Two iterations are timed, after as many to warm up, as stalls may alternate. */
enum { TIMED_ITERATIONS = 2, LOOP_ROUNDS = 4 };

typedef struct {
    Packets packets;
    uint32_t cycles[ENTRY_LIMIT];
    uint32_t through[ENTRY_LIMIT][SUCCESSOR_LIMIT]; /* With the stall left to each successor. */
    uint32_t longest;                               /* Of those, by the merged way in. */
    uint32_t steady, bytes;
    Pending left, pending; /* By the merged way in, and in the steady state. */
} Candidate;

/* What the block's code is rewritten from, cut into windows. */
typedef struct {
    VEC(Stretch) windows;
    const Op *ops;
    Footprint *footprints;
    RegSet *live_after;
} Material;

/* Goes on from a first iteration, after which `pending` is in flight. */
static void time_loop(const BlockJob *job, Candidate *candidate)
{
    Rehearsal *rehearsal = job->rehearsal;
    Pending before = {{0}};
    uint32_t lap = rehearsal_cycles(rehearsal), timed = 0;

    for (unsigned i = 1; i < 2 * TIMED_ITERATIONS; i++) {
        /* An iteration that starts as the last did will go the same way. */
        if (memcmp(&before, &candidate->pending, sizeof before) != 0) {
            const uint32_t start = rehearsal_cycles(rehearsal);

            before = candidate->pending;
            rehearsal_issue_packets(rehearsal, candidate->packets.at, candidate->packets.count);
            lap = rehearsal_cycles(rehearsal) - start;
            candidate->pending = rehearsal_pending(rehearsal);
        }
        timed += i < TIMED_ITERATIONS ? 0 : lap;
    }
    candidate->steady = timed;
}

static void measure_way(const BlockJob *job, unsigned entry, Candidate *candidate)
{
    const Surroundings *around = job->around;

    rehearsal_start(job->rehearsal, &around->entry[entry], NULL);
    rehearsal_issue_packets(job->rehearsal, candidate->packets.at, candidate->packets.count);
    candidate->cycles[entry] = rehearsal_cycles(job->rehearsal);
    if (around->exit_count || around->loops)
        candidate->pending = rehearsal_pending(job->rehearsal);
    for (unsigned exit = 0; exit < around->exit_count; exit++)
        candidate->through[entry][exit] =
            candidate->cycles[entry] + exposure(&candidate->pending, &around->exit[exit]);
}

static void measure(const BlockJob *job, Packets packets, Candidate *candidate)
{
    const Surroundings *around = job->around;

    candidate->packets = packets;
    candidate->bytes = candidate->steady = 0;
    for (uint32_t i = 0; i < packets.count; i++)
        candidate->bytes += packet_bytes(job->rehearsal->machine, &packets.at[i]);
    measure_way(job, 0, candidate);
    candidate->left = candidate->pending;
    candidate->longest = candidate->cycles[0];
    for (unsigned exit = 0; exit < around->exit_count; exit++)
        candidate->longest = MAX(candidate->longest, candidate->through[0][exit]);
    /* If all the ways in together make no difference, none does. The empty one is timed last. */
    const bool alike = around->entry_count > 1 && rehearsal_forgot_entry(job->rehearsal);
    for (unsigned entry = around->entry_count; entry-- > 1;) {
        if (alike) {
            candidate->cycles[entry] = candidate->cycles[0];
            memcpy(candidate->through[entry], candidate->through[0], sizeof candidate->through[0]);
        } else
            measure_way(job, entry, candidate);
    }
    if (around->loops)
        time_loop(job, candidate);
}

/* A stall that moves over an edge still counts against this block, and may move only if some way
 * through gains. A faster loop may leave a longer stall behind it, as that is paid once. */
static bool is_no_slower(const Surroundings *around, const Candidate *candidate,
                         const Candidate *input)
{
    const bool iterates_faster = candidate->steady < input->steady;
    bool gains = false, moves_stall = false;

    for (unsigned entry = 0; entry < around->entry_count; entry++) {
        const bool is_empty = entry == MIN(1, around->entry_count - 1);

        if (candidate->cycles[entry] > input->cycles[entry] &&
            (is_empty || iterates_faster || around->exit_count == 0))
            return false;
        for (unsigned exit = 0; exit < around->exit_count && !iterates_faster; exit++) {
            const uint32_t now = candidate->through[entry][exit], was = input->through[entry][exit];

            if (now > was)
                return false;
            gains |= now < was;
            moves_stall |= now - candidate->cycles[entry] > was - input->cycles[entry] ||
                           candidate->cycles[entry] > input->cycles[entry];
        }
    }
    return candidate->steady <= input->steady && (gains || !moves_stall);
}

static bool is_better(const Surroundings *around, const Candidate *a, const Candidate *b)
{
    if (a->steady != b->steady)
        return a->steady < b->steady;
    if (a->longest != b->longest)
        return a->longest < b->longest;
    for (unsigned entry = 0; entry < around->entry_count; entry++)
        if (a->cycles[entry] != b->cycles[entry])
            return a->cycles[entry] < b->cycles[entry];
    return a->bytes < b->bytes;
}

/* A narrow form whose operand needs the wide one is better written as that. */
static void normalise(const BlockJob *job, Op *op)
{
    const Machine *machine = job->rehearsal->machine;
    const Opcode *info = op_info(machine, op);

    if (info->traits & TRAIT_CONTROL)
        *op = reach_best_form(job->pass, job->id, op);
    else if ((op->flags & OP_RELAXED) && info->relax == RELAX_WIDEN && op->symbol == NONE) {
        Op wide = op_with_opcode(machine, op, info->form[FORM_PLAIN]);

        wide.flags &= (uint16_t)~OP_RELAXED;
        if (op_immediates_fit(machine, &wide))
            *op = wide;
    }
}

static Material prepare(const BlockJob *job, Unpacked *unpacked)
{
    Material material = {.ops = unpacked->ops.at, .footprints = unpacked->footprints};
    RegSet live = job->pass->liveness->out[job->id];

    for (uint32_t i = 0; i < unpacked->ops.count; i++)
        normalise(job, &unpacked->ops.at[i]);
    for (uint32_t s = 0; s < unpacked->stretches.count; s++) {
        Stretch rest = unpacked->stretches.at[s];

        for (uint32_t parts = (rest.count + WINDOW_LIMIT - 1) / WINDOW_LIMIT; parts > 0; parts--) {
            const Stretch window = {rest.first, rest.count / parts, rest.packet};

            VEC_PUSH(job->arena, material.windows, window);
            rest.first += window.count;
            rest.count -= window.count;
        }
    }
    material.live_after = NEW_RAW(job->arena, RegSet, material.windows.count);
    for (uint32_t w = material.windows.count; w-- > 0;) {
        const Stretch *window = &material.windows.at[w];
        const unsigned together = window->packet ? window->count : 1;

        material.live_after[w] = live;
        for (uint32_t i = window->count; w > 0 && i > 0; i -= together)
            live = liveness_before(job->rehearsal->machine,
                                   material.ops + window->first + i - together, together, live);
    }
    return material;
}

/* What the next window would ask of this one if it were left as it is. */
static Demand demand_of(const BlockJob *job, const Material *material, const Stretch *window)
{
    Demand demand;

    rehearsal_start(job->rehearsal, NULL, &demand);
    for (uint32_t i = 0; i < MIN(window->count, STAGE_LIMIT); i++)
        rehearsal_issue(job->rehearsal, &material->ops[window->first + i], 1);
    return demand;
}

/* A block keeps an operation, for its label's sake, and a loop a last one that may end it. */
static void pad(const BlockJob *job, Packets *packets)
{
    const Machine *machine = job->rehearsal->machine;
    const Op nop = {.opcode = machine->nop, .symbol = NONE};

    if (packets->count > 0 &&
        (job->pass->program->blocks.at[job->id].loop_head == NONE ||
         !op_has(machine, packets->at[packets->count - 1].op, TRAIT_NOT_LAST) ||
         op_has(machine, packets->at[packets->count - 1].op, TRAIT_CONTROL)))
        return;
    VEC_RESERVE(job->arena, *packets, 1);
    packet_make(job->pass->permits, &nop, 1, &packets->at[packets->count++]);
}

/* `window` brings the surroundings. */
static WindowResult propose(const BlockJob *job, const Material *material, Window window,
                            Candidate *candidate)
{
    const Program *program = job->pass->program;
    const Demand last_demand = window.demand;
    Arena *arena = material->windows.count > 1 ? arena_child(job->arena) : job->arena;
    Packets packets = {0};
    WindowResult result = {0};

    window.pass = job->pass;
    window.lineages = job->lineages;
    window.untouchable =
        regset_or(program->machine->pinned,
                  program->functions.at[program->blocks.at[job->id].function].reserved);
    for (uint32_t w = 0; w < material->windows.count; w++) {
        const Stretch *stretch = &material->windows.at[w];
        const bool is_last = w + 1 == material->windows.count;
        const uint32_t first = packets.count;

        VEC_RESERVE(job->arena, packets, MIN(2 * stretch->count, stretch->count + AR_LIMIT));
        window.ops = material->ops + stretch->first;
        window.count = stretch->count;
        window.footprints = material->footprints + stretch->first;
        window.live_after = material->live_after[w];
        window.demand = is_last ? last_demand : demand_of(job, material, stretch + 1);
        if (stretch->packet)
            VEC_PUSH(job->arena, packets, *stretch->packet);
        else
            result = window_schedule(arena, &window, packets.at, &packets.count);
        if (is_last)
            break;
        arena_reset(arena);
        rehearsal_start(job->rehearsal, &window.entry, NULL);
        rehearsal_issue_packets(job->rehearsal, packets.at + first, packets.count - first);
        window.entry = rehearsal_pending(job->rehearsal);
    }
    pad(job, &packets);
    measure(job, packets, candidate);
    if (material->windows.count != 1)
        result = (WindowResult){.least = material->windows.count == 0};
    return result;
}

typedef struct {
    const BlockJob *job;
    Material material;
    Candidate input, best, latest;
    bool input_is_legal, replaced, tight;
} Contest;

static WindowResult compete(Contest *contest, const Window *window)
{
    const Surroundings *around = contest->job->around;
    const WindowResult result =
        propose(contest->job, &contest->material, *window, &contest->latest);

    if ((!contest->input_is_legal || is_no_slower(around, &contest->latest, &contest->input)) &&
        (!contest->tight || contest->latest.bytes <= contest->input.bytes) &&
        is_better(around, &contest->latest, &contest->best)) {
        contest->best = contest->latest;
        contest->replaced = true;
    }
    return result;
}

static void demand_again(const BlockJob *job, const Candidate *body, Window *window)
{
    rehearsal_start(job->rehearsal, NULL, &window->demand);
    rehearsal_issue_packets(job->rehearsal, body->packets.at, body->packets.count);
}

/* Each round schedules the body between two copies of the round before. No iteration can take fewer
 * than `least` cycles. */
static void compete_as_loop(Contest *contest, Window *window, uint32_t least)
{
    for (unsigned round = 0;
         round < LOOP_ROUNDS && contest->best.steady > TIMED_ITERATIONS * MAX(1, least); round++) {
        const Candidate *previous = round == 0 ? &contest->best : &contest->latest;

        window->entry = round % 2 ? previous->pending : (Pending){{0}};
        demand_again(contest->job, previous, window);
        if (round > 0 && exposure(&previous->pending, &window->demand) == 0 &&
            previous->steady <= contest->best.steady)
            break;
        compete(contest, window);
    }
}

/* Returns the length of a proposal that is known to be the least, or 0. */
static uint32_t compete_in_place(Contest *contest, Window *window)
{
    const Surroundings *around = contest->job->around;

    window->entry = around->entry[0];
    window->demand = demand_none();
    for (unsigned exit = 0; exit < around->exit_count; exit++)
        demand_merge(&window->demand, &around->exit[exit]);
    const WindowResult first = compete(contest, window);
    /* Results in flight may outlast the block, so the measure can exceed the plan's length. */
    const uint32_t least = first.least ? contest->latest.longest : 0;

    if (around->loops)
        compete_as_loop(contest, window, first.resources);
    else if (contest->latest.longest < contest->best.longest) {
        /* It was best for the worst way through, but slower for another. */
        window->entry = (Pending){{0}};
        compete(contest, window);
    }
    return least;
}

/* A lone operation can only change its form, and only for the sake of other blocks. */
static bool has_no_choice(const BlockJob *job, const Unpacked *unpacked)
{
    const Machine *machine = job->rehearsal->machine;

    if (!unpacked->as_written || unpacked->in_order.count != 1 ||
        unpacked->in_order.at->count != 1 || job->around->loops)
        return false;
    if (job->around->exit_count == 0)
        return true;
    const Op *op = unpacked->in_order.at->op;
    Op best = *op;

    normalise(job, &best);
    return unpacked->in_order.at->format == NO_FORMAT && op_has(machine, op, TRAIT_CONTROL) &&
           best.opcode == op->opcode && best.flags == op->flags;
}

BlockResult block_schedule(const BlockJob *job)
{
    Unpacked unpacked;
    Contest contest;
    Window window;

    if (!unpack_block(job->arena, job->pass, job->id, job->lineages, job->diagnostics, &unpacked))
        return (BlockResult){0};
    const bool reorders = job->pass->options->level > 0 &&
                          !job->pass->frozen[job->pass->program->blocks.at[job->id].function];
    if (!reorders || has_no_choice(job, &unpacked))
        return (BlockResult){unpacked.in_order, !unpacked.as_written, reorders, {0, 1}, NULL};
    contest.job = job;
    contest.input_is_legal = unpacked.as_written;
    contest.replaced = false;
    contest.tight = job->pass->tight && job->pass->tight[job->id];
    measure(job, unpacked.in_order, &contest.input);
    contest.best = contest.input;
    contest.material = prepare(job, &unpacked);
    window.timed_only = job->timed_only;
    window.single_issue = contest.tight;
    const uint32_t least = compete_in_place(&contest, &window);
    return (BlockResult){contest.best.packets,
                         contest.replaced || !unpacked.as_written,
                         contest.best.longest <= least,
                         {contest.best.steady, TIMED_ITERATIONS},
                         job->around->exit_count
                             ? arena_copy(job->arena, &contest.best.left, 1, sizeof(Pending))
                             : NULL};
}
