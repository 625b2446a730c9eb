#include "program/liveness.h"

#include "program/predecessors.h"

/* A call, or a jump into another function. */
typedef struct {
    FunctionId caller, callee; /* NONE for a call through a register. */
    BlockId resumes;           /* NONE if the caller is not known to resume. */
    unsigned rotation;
} Transfer;

typedef struct {
    RegSet named, written;
    RegSet always;     /* Live throughout. */
    RegSet everything; /* What a call or an exit keeps live. */
    RegSet kept;       /* What callers in this file keep across a call to it. */
    bool enters_window;
} Usage;

/* A queue of blocks that holds each at most once. */
typedef struct {
    BlockId *ring;
    bool *queued;
    uint32_t capacity, head, count;
} Worklist;

static void worklist_add(Worklist *list, BlockId block)
{
    const uint32_t tail = list->head + list->count;

    if (list->queued[block])
        return;
    list->queued[block] = true;
    list->ring[tail < list->capacity ? tail : tail - list->capacity] = block;
    list->count++;
}

static BlockId worklist_take(Worklist *list)
{
    if (list->count == 0)
        return NONE;
    const BlockId block = list->ring[list->head];
    list->head = list->head + 1 < list->capacity ? list->head + 1 : 0;
    list->count--;
    list->queued[block] = false;
    return block;
}

typedef struct {
    Arena *arena;
    const Program *program;
    Predecessors predecessors;
    Liveness result;
    RegSet *uses, *kills; /* By block. */
    bool *foreign;        /* By block: reached from elsewhere than its function's start. */
    Usage *usage;
    VEC(Transfer) transfers;
    Worklist worklist;
} Analysis;

static RegSet every_register(const Machine *machine)
{
    RegSet all = {{0}};

    for (unsigned word = 0; word * 64 < machine->register_count; word++)
        all.word[word] = UINT64_MAX >> (64 - MIN(64, machine->register_count - word * 64));
    return regset_minus(all, machine->loop_state);
}

RegSet liveness_before(const Machine *machine, const Op *ops, unsigned count, RegSet after)
{
    const Effects effects = ops_effects(machine, ops, count);

    for (unsigned i = 0; i < count; i++)
        if (op_touches_everything(machine, &ops[i]))
            return regset_or(after, every_register(machine));
    return regset_or(regset_or(regset_minus(after, effects.writes), effects.reads),
                     machine->pinned);
}

/* What an operation says of its whole function. */
static void note_usage(const Program *program, const Bundle *bundle, const Op *op, Usage *usage)
{
    const Machine *machine = program->machine;
    const Action action = op_info(machine, op)->action;

    usage->enters_window |= action == ACTION_ENTER;
    /* An unknown line may name any register. */
    if (op->opcode == OPCODE_UNKNOWN)
        usage->named = usage->written = every_register(machine);
    if (action >= ACTION_READ_STATE && action <= ACTION_SWAP_STATE) {
        const Effects effects = bundle_effects(program, bundle);

        if (!regset_empty(
                regset_and(regset_or(effects.reads, effects.writes), machine->loop_state)))
            usage->always = regset_or(usage->always, machine->loop_state);
    }
}

static void summarise_block(Analysis *analysis, BlockId id)
{
    const Program *program = analysis->program;
    const Machine *machine = program->machine;
    const Block *block = &program->blocks.at[id];
    const Bundle *bundles = block_bundles(program, block);
    Usage *usage = &analysis->usage[block->function];
    RegSet uses = {{0}}, unnamed_uses = {{0}}, kills = {{0}};

    for (const Bundle *bundle = bundles; bundle < bundles + block->bundle_count; bundle++) {
        const Op *ops = bundle_ops(program, bundle), *end = ops + bundle->op_count;

        for (const Op *op = ops; op < end; op++) {
            READ_EACH (access, machine, op)
                if (!regset_has(&kills, op_register(op, access)))
                    regset_add(&uses, op_register(op, access));
            if (op_touches_everything(machine, op))
                unnamed_uses =
                    regset_or(unnamed_uses, regset_minus(every_register(machine), kills));
            note_usage(program, bundle, op, usage);
        }
        for (const Op *op = ops; op < end; op++)
            WRITE_EACH (access, machine, op)
                regset_add(&kills, op_register(op, access));
    }
    usage->named = regset_or(usage->named, regset_or(uses, kills));
    usage->written = regset_or(usage->written, kills);
    analysis->uses[id] = regset_or(uses, unnamed_uses);
    analysis->kills[id] = kills;
}

static void note_transfers(Analysis *analysis, BlockId id)
{
    const Program *program = analysis->program;
    const Block *block = &program->blocks.at[id];
    const Op *control = block_control(program, block);
    const Opcode *info = control ? op_info(program->machine, control) : NULL;
    BlockId successors[SUCCESSOR_LIMIT];

    for (unsigned i = block_successors(block, successors); i-- > 0;) {
        const FunctionId to = program->blocks.at[successors[i]].function;

        if (to == block->function)
            continue;
        VEC_PUSH(analysis->arena, analysis->transfers, (Transfer){block->function, to, NONE, 0});
        analysis->foreign[successors[i]] |= successors[i] != program->functions.at[to].first_block;
    }
    if (!info || (info->action != ACTION_CALL && info->action != ACTION_JUMP))
        return;
    Transfer transfer = {block->function, NONE, block->next, (unsigned)info->argument};
    if (info->operand[0].kind == OPERAND_LABEL) {
        const Symbol *symbol =
            control->symbol == NONE ? NULL : &program->symbols.at[control->symbol];

        if (info->action == ACTION_JUMP || !symbol || symbol->block == NONE)
            return;
        transfer.callee = program->blocks.at[symbol->block].function;
    }
    VEC_PUSH(analysis->arena, analysis->transfers, transfer);
}

/* A return that a subroutine or a computed jump reaches may not be the function's own. */
static void spread_foreign(Analysis *analysis)
{
    const Program *program = analysis->program;

    for (BlockId id = 0; id < program->blocks.count; id++) {
        const Block *block = &program->blocks.at[id];

        analysis->foreign[id] |= (block->flags & BLOCK_ENTRY) &&
                                 id != program->functions.at[block->function].first_block;
        if (analysis->foreign[id])
            worklist_add(&analysis->worklist, id);
    }
    for (BlockId id; (id = worklist_take(&analysis->worklist)) != NONE;) {
        BlockId successors[SUCCESSOR_LIMIT];

        for (unsigned i = block_successors(&program->blocks.at[id], successors); i-- > 0;) {
            if (!analysis->foreign[successors[i]] &&
                program->blocks.at[successors[i]].function == program->blocks.at[id].function) {
                analysis->foreign[successors[i]] = true;
                worklist_add(&analysis->worklist, successors[i]);
            }
        }
    }
}

static RegSet abi_scratch(const Program *program, const Function *function, const Usage *usage)
{
    const Machine *machine = program->machine;
    RegSet dead = {{0}};

    if (!function_is_global(program, function))
        return dead;
    dead = regset_or(machine->scratch, regset_minus(machine->unwritten_scratch, usage->written));
    if (usage->enters_window)
        dead = regset_or(dead, machine->windowed_scratch);
    return regset_minus(dead, usage->always);
}

static RegSet live_out(const Analysis *analysis, BlockId id)
{
    const Program *program = analysis->program;
    const Block *block = &program->blocks.at[id];
    const Usage *usage = &analysis->usage[block->function];
    BlockId successors[SUCCESSOR_LIMIT];
    const unsigned count = block_successors(block, successors);
    RegSet live = usage->always;

    if (count == 0 && !analysis->foreign[id]) {
        const Op *control = block_control(program, block);
        const Opcode *info = control ? op_info(program->machine, control) : NULL;

        if (info && info->action == ACTION_RETURN && (info->argument != 0) == usage->enters_window)
            return regset_minus(usage->everything,
                                analysis->result.dead_at_return[block->function]);
    }
    if (count == 0 || (block->flags & BLOCK_ESCAPES))
        return usage->everything;
    for (unsigned i = 0; i < count; i++) {
        if (program->blocks.at[successors[i]].function != block->function)
            return usage->everything;
        live = regset_or(live, analysis->result.in[successors[i]]);
    }
    return live;
}

/* Sets only grow, so this can be called again after dead_at_return shrinks. */
static void solve(Analysis *analysis, FunctionId id)
{
    const Function *function = &analysis->program->functions.at[id];
    const Usage *usage = &analysis->usage[id];
    Liveness *result = &analysis->result;

    for (uint32_t i = function->block_count; i-- > 0;)
        worklist_add(&analysis->worklist, function->first_block + i);
    for (BlockId block; (block = worklist_take(&analysis->worklist)) != NONE;) {
        result->out[block] = live_out(analysis, block);
        const RegSet in = regset_or(
            regset_or(regset_and(analysis->uses[block], usage->everything), usage->always),
            regset_minus(result->out[block], analysis->kills[block]));

        if (regset_equal(in, result->in[block]))
            continue;
        result->in[block] = in;
        PREDECESSOR_EACH (from, &analysis->predecessors, block)
            if (analysis->program->blocks.at[*from].function == id)
                worklist_add(&analysis->worklist, *from);
    }
}

/* The caller's registers under the names that the callee has for them. */
static RegSet through_window(RegSet set, unsigned rotation)
{
    const uint64_t scalars = (UINT64_C(1) << AR_LIMIT) - 1;

    set.word[0] = (set.word[0] & ~scalars) | (set.word[0] & scalars) >> rotation % AR_LIMIT;
    return set;
}

static bool grow(RegSet *set, RegSet more)
{
    const RegSet old = *set;

    *set = regset_or(old, more);
    return !regset_equal(old, *set);
}

/* A function that falls or jumps into one that looks at the loop registers must keep them too. */
static void spread_loop_state(Analysis *analysis)
{
    const RegSet loop_state = analysis->program->machine->loop_state;
    const uint32_t count = analysis->transfers.count;

    for (bool changed = true, forward = true; changed; forward = !forward) {
        changed = false;
        for (uint32_t i = 0; i < count; i++) {
            const Transfer *transfer = &analysis->transfers.at[forward ? i : count - 1 - i];

            if (transfer->resumes == NONE && transfer->callee != NONE)
                changed |= grow(&analysis->usage[transfer->caller].always,
                                regset_and(analysis->usage[transfer->callee].always, loop_state));
        }
    }
}

/* A caller keeps what it names and still needs after the call, and what its own callers keep. */
static void find_kept(Analysis *analysis)
{
    const Program *program = analysis->program;
    const uint32_t count = analysis->transfers.count;
    RegSet indirect = {{0}};

    for (bool changed = true, forward = true; changed; forward = !forward) {
        changed = false;
        for (uint32_t i = 0; i < count; i++) {
            const Transfer *transfer = &analysis->transfers.at[forward ? i : count - 1 - i];
            const Usage *caller = &analysis->usage[transfer->caller];
            const RegSet needed =
                transfer->resumes == NONE
                    ? caller->named
                    : regset_and(caller->named, analysis->result.in[transfer->resumes]);
            const RegSet kept = regset_or(regset_or(needed, caller->kept), caller->always);

            changed |=
                grow(transfer->callee == NONE ? &indirect : &analysis->usage[transfer->callee].kept,
                     through_window(kept, transfer->rotation));
        }
        for (FunctionId id = 0; id < program->functions.count; id++) {
            const SymbolId symbol = program->functions.at[id].symbol;

            if (symbol != NONE && (program->symbols.at[symbol].flags & SYMBOL_ADDRESS_TAKEN))
                changed |= grow(&analysis->usage[id].kept, indirect);
        }
    }
}

static void respect_callers(Analysis *analysis)
{
    RegSet *dead = analysis->result.dead_at_return;

    find_kept(analysis);
    for (FunctionId id = 0; id < analysis->program->functions.count; id++) {
        if (!regset_empty(regset_and(dead[id], analysis->usage[id].kept))) {
            dead[id] = regset_minus(dead[id], analysis->usage[id].kept);
            solve(analysis, id);
        }
    }
}

Liveness liveness_compute(Arena *arena, const Program *program)
{
    return liveness_compute_keeping(arena, program, NULL, NULL);
}

Liveness liveness_compute_keeping(Arena *arena, const Program *program, const RegSet *kept,
                                  const RegSet *dead_at_return)
{
    const uint32_t blocks = program->blocks.count, functions = program->functions.count;
    Arena *scratch = arena_child(arena);
    Analysis analysis = {
        .arena = scratch,
        .program = program,
        .predecessors = predecessors_find(scratch, program),
        .result = {NEW(arena, RegSet, blocks), NEW(arena, RegSet, blocks),
                   NEW(arena, RegSet, functions)},
        .uses = NEW_RAW(scratch, RegSet, blocks),
        .kills = NEW_RAW(scratch, RegSet, blocks),
        .foreign = NEW(scratch, bool, blocks),
        .usage = NEW(scratch, Usage, functions),
        .worklist = {NEW_RAW(scratch, BlockId, blocks), NEW(scratch, bool, blocks), blocks, 0, 0},
    };
    RegSet *dead = analysis.result.dead_at_return;

    for (BlockId id = 0; id < blocks; id++) {
        summarise_block(&analysis, id);
        note_transfers(&analysis, id);
        if (kept)
            grow(&analysis.uses[id], kept[id]);
    }
    spread_loop_state(&analysis);
    /* A `noalias` speaks of the values that its registers hold, so it reads them. */
    for (uint32_t i = 0; i < program->annotations.count; i++)
        if (program->annotations.at[i].kind == ANNOTATION_NOALIAS &&
            program->annotations.at[i].block != NONE)
            analysis.uses[program->annotations.at[i].block].word[0] |=
                program->annotations.at[i].value;
    spread_foreign(&analysis);
    for (FunctionId id = 0; id < functions; id++) {
        Usage *usage = &analysis.usage[id];

        grow(&usage->always,
             regset_or(program->machine->pinned, program->functions.at[id].reserved));
        usage->everything = regset_or(every_register(program->machine), usage->always);
        dead[id] = dead_at_return ? dead_at_return[id]
                                  : abi_scratch(program, &program->functions.at[id], usage);
        solve(&analysis, id);
    }
    if (!dead_at_return)
        respect_callers(&analysis);
    arena_destroy(scratch);
    return analysis.result;
}
