#include "execute/witness.h"

#include "execute/trial/search.h"

enum {
    EXTERNAL_BASE = 0x20000000, /* Data that another file defines is ordinary memory. */
    WORK_LIMIT = 60000000,
    SHRINK_WORK_LIMIT = 2000000,
    LISTED_LIMIT = 64,
    WAYS_PER_BLOCK = SUCCESSOR_LIMIT + 3, /* A call, and to and from a computed jump. */
};

struct Refuter {
    Duel *duel; /* NULL if the programs cannot be placed in memory. */
    Search search;
    Ram constants[SIDE_COUNT];
    Unit *unit[SIDE_COUNT];
};

static uint32_t literal_value(void *context, SymbolId symbol, int32_t offset)
{
    const Unit *unit = context;
    const uint32_t address = unit_value(context, symbol) + (uint32_t)offset;
    uint8_t word[sizeof(uint32_t)] = {0};

    if (ram_holds(unit->ram, address, sizeof word))
        ram_read(unit->ram, address, word, sizeof word);
    return get32(word);
}

static RegSet registers_named(const Program *program)
{
    const Effects effects = ops_effects(program->machine, program->ops.at, program->ops.count);

    return regset_or(effects.reads, effects.writes);
}

Refuter *refuter_create(Arena *arena, const Pairing *pairing, const Liveness *liveness)
{
    const Machine *machine = pairing->program[BEFORE]->machine;
    Image *image = image_create(arena, machine, EXTERNAL_BASE);
    Refuter *refuter = NEW(arena, Refuter, 1);
    Diagnostics unheard = {.arena = arena};
    Unit **unit = refuter->unit;
    Linker linker[SIDE_COUNT];

    for (Side side = BEFORE; side < SIDE_COUNT; side++) {
        unit[side] = image_add(image, pairing->program[side], unit[BEFORE], &unheard);
        if (!unit[side])
            return refuter;
        refuter->constants[side] = (Ram){.arena = arena, .machine = machine};
        linker[side] = (Linker){unit_value, literal_value, unit[side]};
    }
    image_seal(image);
    /* A stray pointer must find the same on both sides, so each has the other's data too, under
     * its own. */
    unit_load(unit[BEFORE], &refuter->constants[AFTER], false);
    unit_load(unit[AFTER], &refuter->constants[BEFORE], false);
    for (Side side = BEFORE; side < SIDE_COUNT; side++)
        unit_load(unit[side], &refuter->constants[side], false);
    Duel *duel = refuter->duel = duel_create(arena, pairing, liveness, linker);

    duel->sandbox.image = image;
    duel->sandbox.constants = refuter->constants;
    duel->scope.registers = regset_or(machine->files[FILE_AR].members, machine->loop_state);
    for (Side side = BEFORE; side < SIDE_COUNT; side++) {
        duel->runner[side].unit = unit[side];
        duel->runner[side].cpu.anonymous_hashes = true;
        duel->scope.registers =
            regset_or(duel->scope.registers, registers_named(pairing->program[side]));
    }
    refuter->search = search_start(duel);
    return refuter;
}

static BlockId counterpart_entry(const Pairing *pairing, const Function *function)
{
    const Program *after = pairing->program[AFTER];

    if (function->symbol == NONE)
        return after->blocks.count && after->functions.at[0].symbol == NONE ? 0 : NONE;
    return block_labelled(after, pairing->program[BEFORE]->symbols.at[function->symbol].name);
}

typedef struct Edge {
    BlockId from;
    uint32_t next; /* The next edge into the same block, plus 1. */
} Edge;

/* The function's flow graph backward. A computed jump may go to any block whose address is taken,
 * which is said once through one more node. */
typedef struct Ways {
    Edge *edges;
    uint32_t edge_count;
    uint32_t *first_into;
} Ways;

static void add_way(Ways *ways, uint32_t from, uint32_t to)
{
    ways->edges[ways->edge_count++] = (Edge){from, ways->first_into[to]};
    ways->first_into[to] = ways->edge_count;
}

static Ways find_ways(Arena *arena, const Program *program, const Function *function)
{
    const uint32_t count = function->block_count;
    Ways ways = {.edges = NEW(arena, Edge, (size_t)count * WAYS_PER_BLOCK),
                 .first_into = NEW(arena, uint32_t, count + 1)};

    for (uint32_t i = 0; i < count; i++) {
        const Block *block = &program->blocks.at[function->first_block + i];
        const Op *control = block_control(program, block);
        BlockId next[SUCCESSOR_LIMIT + 1];
        unsigned successors = block_successors(block, next);

        if (control && op_info(program->machine, control)->action == ACTION_CALL)
            next[successors++] = named_block(program, control);
        while (successors--)
            if (next[successors] - function->first_block < count)
                add_way(&ways, i, next[successors] - function->first_block);
        if (block->flags & BLOCK_ESCAPES)
            add_way(&ways, i, count);
        if (block->flags & BLOCK_ENTRY && i)
            add_way(&ways, count, i);
    }
    return ways;
}

static bool in_focus(const Pairing *pairing, BlockId block, uint32_t region)
{
    const uint32_t own = pairing->region_at[BEFORE][block];

    if (region != NONE || own == NONE)
        return own == region || own == NONE;
    return !region_is_unchanged(pairing, &pairing->regions.at[own]);
}

/* The focus is the region, or with none, every region that has changed. */
static void measure_distances(Search *search, const Function *function, uint32_t region)
{
    const Duel *duel = search->duel;
    const uint32_t count = function->block_count;
    const Ways ways = find_ways(duel->scratch, duel->pairing->program[BEFORE], function);
    uint32_t *distance = NEW_RAW(duel->scratch, uint32_t, count + 1);
    uint32_t *queue = NEW_RAW(duel->scratch, uint32_t, count + 1), queued = 0;

    for (uint32_t i = 0; i <= count; i++) {
        const bool focal = i < count && in_focus(duel->pairing, function->first_block + i, region);

        distance[i] = focal ? 0 : NONE;
        if (focal)
            queue[queued++] = i;
    }
    /* If no code has changed, the data may have, and any block may read it. */
    for (uint32_t i = 0; !queued && i < count; i++)
        distance[i] = 0;
    for (uint32_t i = 0; i < queued; i++) {
        for (uint32_t k = ways.first_into[queue[i]]; k; k = ways.edges[k - 1].next) {
            const uint32_t from = ways.edges[k - 1].from;

            if (distance[from] == NONE) {
                distance[from] = distance[queue[i]] + 1;
                queue[queued++] = from;
            }
        }
    }
    for (uint32_t i = 0; i < count; i++)
        search->tally[function->first_block + i].distance = distance[i];
}

static void write_down(Input *explicit, const Input *input, Key key)
{
    const uint32_t value = input_value(input, key);

    if (value)
        VEC_PUSH(explicit->arena, explicit->settings, (Setting){key, value});
}

/* The same state as the last run's, in all that the run used, without a seed. */
static Input spell_out(const Duel *duel, const Input *input)
{
    const Cpu *cpu = &duel->runner[BEFORE].cpu;
    Input explicit = {.arena = duel->scratch, .style = STYLE_ZERO, .upper_style = STYLE_ZERO};

    REGSET_EACH (reg, &duel->scope.registers)
        for (unsigned word = 0; word < cpu->size[reg] / sizeof(uint32_t); word++)
            write_down(&explicit, input, key_make(KEY_REGISTER, reg, word));
    for (uint32_t i = 0; i < duel->sandbox.rows.count; i++) {
        const Row *row = &duel->sandbox.rows.at[i];

        for (unsigned at = 0; at < ROW_BYTES; at += sizeof(uint32_t))
            if ((row->known & ~row->constant) >> at & 1)
                write_down(&explicit, input, key_make(KEY_MEMORY, row->address + at, 0));
    }
    for (uint32_t call = 1; call <= duel->unknown_calls; call++)
        for (unsigned reg = FIRST_ARGUMENT; reg < AR_LIMIT; reg += WINDOW_REGISTERS)
            for (unsigned i = 0; i < RESULT_REGISTERS; i++)
                write_down(&explicit, input, key_make(KEY_RESULT, reg + i, call));
    input_sort(&explicit);
    return explicit;
}

static bool replays(Duel *duel, const Input *input)
{
    return duel_proves_difference(duel, duel_run(duel, input, duel->visit_limit));
}

/* Zeroes ever smaller runs of the input, as long as the difference stays. */
static void shrink(Duel *duel, Input *input)
{
    const uint64_t limit = duel->work + SHRINK_WORK_LIMIT;
    Input trial = {.arena = duel->scratch, .style = STYLE_ZERO, .upper_style = STYLE_ZERO};

    VEC_RESERVE(duel->scratch, trial.settings, input->settings.count + 1);
    for (uint32_t run = input->settings.count; run; run /= 2) {
        for (uint32_t at = 0; at < input->settings.count && duel->work < limit;) {
            const uint32_t end = MIN(at + run, input->settings.count);
            const uint32_t rest = input->settings.count - end;

            memcpy(trial.settings.at, input->settings.at, at * sizeof(Setting));
            memcpy(trial.settings.at + at, input->settings.at + end, rest * sizeof(Setting));
            trial.settings.count = at + rest;
            if (!replays(duel, &trial)) {
                at = end;
                continue;
            }
            memcpy(input->settings.at, trial.settings.at, (at + rest) * sizeof(Setting));
            input->settings.count = at + rest;
        }
    }
}

static void describe_setting(const Duel *duel, const Input *input, Key key, Text *out)
{
    const Cpu *cpu = &duel->runner[BEFORE].cpu;
    const uint32_t where = key_where(key), when = key_when(key);
    uint32_t value = input_value(input, key);

    if (key_kind(key) == KEY_MEMORY) {
        text_printf(out, "[%#x]", where);
    } else if (key_kind(key) == KEY_RESULT) {
        text_printf(out, "%s from external call %u", register_name(cpu->machine, where), when);
    } else {
        value = duel_register_word(duel, input, where, when);
        if (when || cpu->size[where] > CELL_BYTES)
            text_printf(out, "word %u of ", when);
        text_put(out, register_name(cpu->machine, where));
    }
    text_printf(out, " = %#x", value);
}

/* A loop's count is often the point of a witness, even where it is 0. */
static void name_zero_counts(const Duel *duel, Input *input)
{
    const Runner *runner = &duel->runner[BEFORE];
    Causes causes = {0};

    for (uint32_t i = 0; i < MIN(runner->path.count, (uint32_t)LISTED_LIMIT); i++) {
        const Visit *visit = &runner->path.at[i];
        const Step *control = runner->code.by_block[visit->block]->control;

        if (control && control->kind == ACTION_LOOP && visit->finished && !visit->left)
            slice_causes(duel, (Moment){i, control}, &causes);
    }
    for (unsigned i = 0; i < causes.count; i++)
        input_set(input, causes.key[i], input_value(input, causes.key[i]));
}

static const char *describe_input(const Duel *duel, Input *input)
{
    Text text = {.arena = duel->arena};

    name_zero_counts(duel, input);
    for (uint32_t i = 0; i < input->settings.count; i++) {
        text_put(&text, i ? ", " : "");
        describe_setting(duel, input, input->settings.at[i].key, &text);
    }
    return input->settings.count ? text_string(&text) : "all zeros";
}

static bool find_witness(Refuter *refuter, const Function *function, uint32_t region)
{
    Search *search = &refuter->search;

    if (region != NONE) {
        measure_distances(search, function, region);
        if (search_explore(search, WORK_LIMIT))
            return true;
    }
    measure_distances(search, function, NONE);
    return search_explore(search, region == NONE ? WORK_LIMIT : WORK_LIMIT / 4);
}

bool refute_function(Refuter *refuter, FunctionId id, uint32_t region, Witness *witness)
{
    Duel *duel = refuter->duel;

    if (!duel)
        return false;
    const Function *function = &duel->pairing->program[BEFORE]->functions.at[id];

    duel_begin_function(duel, id);
    duel->scope.entry[BEFORE] = function->first_block;
    duel->scope.entry[AFTER] = counterpart_entry(duel->pairing, function);
    if (!function->block_count || duel->scope.entry[AFTER] == NONE)
        return false;
    const bool found = find_witness(refuter, function, region);

    for (uint32_t i = 0; i < function->block_count; i++)
        refuter->search.tally[function->first_block + i].distance = NONE;
    if (!found)
        return false;
    Input input = spell_out(duel, &refuter->search.input);

    shrink(duel, &input);
    if (!replays(duel, &input))
        return false;
    witness->difference = duel_describe(duel);
    witness->input = describe_input(duel, &input);
    return true;
}
