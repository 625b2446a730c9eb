#include "program/chains.h"

#include "program/flow.h"
#include "program/predecessors.h"

/* A block's chains are compared so many at a time. */
enum { ACCUMULATOR_LIMIT = 8, CHAIN_LIMIT = 64 };

/* A bit for each accumulator. */
typedef uint8_t Accumulators;
typedef uint64_t ChainSet;

/* What a bundle does with the accumulators. */
typedef struct Use {
    Accumulators started, accumulated, consumed;
    bool opaque; /* It may do anything with them. */
    OpId writer[ACCUMULATOR_LIMIT];
} Use;

typedef struct Demand {
    Accumulators live;   /* Some path plainly reads it, if only to accumulate. */
    Accumulators wanted; /* Some path may take the sum out. */
} Demand;

/* The last write of each sum that is yet to be read, or NONE. */
typedef struct Unread {
    OpId writer[ACCUMULATOR_LIMIT];
} Unread;

typedef struct Finder {
    Arena *arena;
    const Program *program;
    const Territory *territory;
    Reg first;
    unsigned count;
    Demand *before, *after; /* By block of the territory. */
    uint32_t *starts;       /* Likewise: how many chains start in it. */
    bool *clashed;          /* By bundle of the territory; NULL until clashes are being listed. */
    Clashes clashes;
} Finder;

static void add_use(const Finder *finder, OpId id, Use *use)
{
    const Machine *machine = finder->program->machine;
    const Op *op = &finder->program->ops.at[id];
    unsigned reads = 0, writes = 0;

    ACCESS_EACH (access, machine, op) {
        const unsigned index = (unsigned)op_register(op, access) - finder->first;

        if (index >= finder->count)
            continue;
        reads |= (unsigned)(access->read != 0) << index;
        writes |= (unsigned)(access->write != 0) << index;
        if (access->write)
            use->writer[index] = id;
    }
    use->started |= (Accumulators)(writes & ~reads);
    use->accumulated |= (Accumulators)(writes & reads);
    use->consumed |= (Accumulators)(reads & ~writes);
}

static inline Use bundle_use(const Finder *finder, const Bundle *bundle)
{
    const Program *program = finder->program;
    Use use = {0};

    for (OpId id = bundle->first_op; id < bundle->first_op + bundle->op_count; id++) {
        use.opaque |= op_touches_everything(program->machine, &program->ops.at[id]);
        if (op_names_file(program->machine, &program->ops.at[id], FILE_WVEC))
            add_use(finder, id, &use);
    }
    return use;
}

/* Sets a block's own demand, and returns the accumulators that it hides from what follows. */
static Accumulators summarise(Finder *finder, uint32_t index)
{
    const Program *program = finder->program;
    const Block *block = &program->blocks.at[finder->territory->first_block + index];
    Demand demand = {0};
    Accumulators hidden = 0;

    if ((block->flags & BLOCK_ESCAPES) || (block->next == NONE && block->target == NONE))
        demand.wanted = finder->after[index].wanted = UINT8_MAX;
    for (uint32_t i = block->bundle_count; i-- > 0;) {
        const Use use = bundle_use(finder, &block_bundles(program, block)[i]);

        demand.live = (Accumulators)((demand.live & ~use.started) | use.accumulated | use.consumed);
        demand.wanted = use.opaque ? UINT8_MAX : (demand.wanted & ~use.started) | use.consumed;
        hidden |= use.started;
        if (use.started)
            finder->starts[index] += (uint32_t)__builtin_popcount(use.started);
    }
    finder->before[index] = demand;
    return hidden;
}

static bool add_demand(Demand *into, Demand from, Accumulators hidden)
{
    const Demand old = *into;

    into->live |= from.live & ~hidden;
    into->wanted |= from.wanted & ~hidden;
    return into->live != old.live || into->wanted != old.wanted;
}

static void find_demand(Finder *finder)
{
    const uint32_t count = finder->territory->block_count;
    const BlockId first = finder->territory->first_block;
    Accumulators *hidden = NEW_RAW(finder->arena, Accumulators, count);
    const Predecessors predecessors =
        predecessors_within(finder->arena, finder->program, first, count);
    VEC(uint32_t) changed = {0};

    for (uint32_t index = 0; index < count; index++) {
        hidden[index] = summarise(finder, index);
        VEC_PUSH(finder->arena, changed, index);
    }
    while (changed.count) {
        const uint32_t index = changed.at[--changed.count];

        PREDECESSOR_EACH (from, &predecessors, index) {
            add_demand(&finder->after[*from], finder->before[index], 0);
            if (add_demand(&finder->before[*from], finder->before[index], hidden[*from]))
                VEC_PUSH(finder->arena, changed, *from);
        }
    }
}

static void add_clash(Finder *finder, Clash clash)
{
    bool *clashed = &finder->clashed[clash.bundle - finder->territory->first_bundle];

    if (!*clashed)
        VEC_PUSH(finder->arena, finder->clashes, clash);
    *clashed = true;
}

static void unread_start(void *context, BlockId block, void *state)
{
    (void)context;
    (void)block;
    memset(state, UINT8_MAX, sizeof(Unread));
}

static bool unread_join(void *into, const void *from)
{
    Unread *known = into;
    const Unread *other = from;
    bool changed = false;

    for (unsigned i = 0; i < ACCUMULATOR_LIMIT; i++) {
        if (known->writer[i] == NONE && other->writer[i] != NONE) {
            known->writer[i] = other->writer[i];
            changed = true;
        }
    }
    return changed;
}

/* A sum that some path reads is not carried out of the block, so what arrives is read by none. */
static void unread_step(void *context, BlockId id, void *state)
{
    Finder *finder = context;
    const Block *block = &finder->program->blocks.at[id];
    OpId *writer = ((Unread *)state)->writer;

    for (BundleId at = block->first_bundle; at < block->first_bundle + block->bundle_count; at++) {
        const Use use = bundle_use(finder, &finder->program->bundles.at[at]);

        if (!(use.started | use.accumulated | use.consumed) && !use.opaque)
            continue;
        for (unsigned i = 0; i < finder->count; i++) {
            if (use.opaque || (use.consumed >> i & 1))
                writer[i] = NONE;
            if (finder->clashed && (use.started >> i & 1) && writer[i] != NONE)
                add_clash(finder, (Clash){CLASH_OVERWRITE, at, use.writer[i],
                                          (Reg)(finder->first + i), use.writer[i], writer[i]});
            if ((use.started | use.accumulated) >> i & 1)
                writer[i] = use.writer[i];
        }
    }
    for (unsigned i = 0; i < finder->count; i++)
        if (finder->after[id - finder->territory->first_block].wanted >> i & 1)
            writer[i] = NONE;
}

typedef struct Chain {
    OpId start;      /* NONE if it enters the block. */
    BundleId bundle; /* NONE if it needs no report. */
    Reg reg;
    ChainSet uses; /* The chains whose results went into it, itself included. */
} Chain;

typedef struct Crowd {
    Chain chains[CHAIN_LIMIT];
    unsigned count;
    uint8_t open[ACCUMULATOR_LIMIT]; /* The chain in each accumulator, or CHAIN_LIMIT. */
    ChainSet derived[REG_LIMIT];     /* The chains whose results went into each register. */
} Crowd;

static ChainSet chain_bit(unsigned chain)
{
    return UINT64_C(1) << chain;
}

static void open_chain(const Finder *finder, Crowd *crowd, Chain chain)
{
    chain.uses = crowd->derived[chain.reg] = chain_bit(crowd->count);
    crowd->open[chain.reg - finder->first] = (uint8_t)crowd->count;
    crowd->chains[crowd->count++] = chain;
}

/* `wanted` of the candidates that are independent of each other, the latest first; or none. */
static ChainSet pick_independent(const ChainSet *related, ChainSet candidates, unsigned wanted)
{
    while ((unsigned)__builtin_popcountll(candidates) >= wanted) {
        const unsigned chain = CHAIN_LIMIT - 1 - (unsigned)__builtin_clzll(candidates);

        if (wanted == 1)
            return chain_bit(chain);
        const ChainSet rest = pick_independent(related, candidates & ~related[chain], wanted - 1);
        if (rest)
            return rest | chain_bit(chain);
        candidates &= ~chain_bit(chain);
    }
    return 0;
}

/* A quick bound: no two independent chains lie in one group whose members are all related. */
static bool may_be_independent(const ChainSet *related, ChainSet candidates, unsigned wanted)
{
    for (; wanted > 1 && candidates; wanted--) {
        for (ChainSet group = candidates; group;) {
            const unsigned chain = (unsigned)__builtin_ctzll(group);

            candidates &= ~chain_bit(chain);
            group &= candidates & related[chain];
        }
    }
    return candidates != 0;
}

/* Of more chains than accumulators, two share one: names the latest such pair. */
static void add_crowd(Finder *finder, const Crowd *crowd, unsigned last, ChainSet members)
{
    const Chain *chains = crowd->chains;

    for (unsigned taker = last; taker > 0; taker--)
        for (unsigned owner = taker; owner-- > 0;)
            if ((members >> taker & members >> owner & 1) &&
                chains[taker].reg == chains[owner].reg) {
                add_clash(finder,
                          (Clash){CLASH_CROWD, chains[last].bundle, chains[last].start,
                                  chains[taker].reg, chains[taker].start, chains[owner].start});
                return;
            }
}

static void judge_crowd(Finder *finder, const Crowd *crowd)
{
    ChainSet related[CHAIN_LIMIT];

    for (unsigned chain = 0; chain < crowd->count; chain++) {
        related[chain] = crowd->chains[chain].uses;
        for (unsigned other = 0; other < crowd->count; other++)
            related[chain] |= (crowd->chains[other].uses >> chain & 1) << other;
    }
    for (unsigned chain = finder->count; chain < crowd->count; chain++) {
        const ChainSet earlier = (chain_bit(chain) - 1) & ~related[chain];

        if (!may_be_independent(related, earlier, finder->count))
            continue;
        const ChainSet others = pick_independent(related, earlier, finder->count);
        if (others)
            add_crowd(finder, crowd, chain, others | chain_bit(chain));
    }
}

/* Judges a full crowd, and starts a new one. Nothing is known then of what depends on the old
 * chains, so none of them is kept. */
static void restart_crowd(Finder *finder, Crowd *crowd)
{
    judge_crowd(finder, crowd);
    crowd->count = 0;
    memset(crowd->open, CHAIN_LIMIT, sizeof crowd->open);
    memset(crowd->derived, 0, sizeof crowd->derived);
}

static void crowd_step(Finder *finder, Crowd *crowd, BundleId id)
{
    const Machine *machine = finder->program->machine;
    const Bundle *bundle = &finder->program->bundles.at[id];
    const Op *ops = bundle_ops(finder->program, bundle);
    const unsigned count = MIN(bundle->op_count, BUNDLE_LIMIT);
    const Use use = bundle_use(finder, bundle);
    ChainSet inputs[BUNDLE_LIMIT] = {0};

    if (use.opaque || crowd->count + finder->count > CHAIN_LIMIT)
        restart_crowd(finder, crowd);
    for (unsigned i = 0; i < count; i++)
        ACCESS_EACH (access, machine, &ops[i])
            if (access->read && !access->sticky)
                inputs[i] |= crowd->derived[op_register(&ops[i], access)];
    for (unsigned i = 0; i < finder->count; i++)
        if (use.started >> i & 1)
            open_chain(finder, crowd, (Chain){use.writer[i], id, (Reg)(finder->first + i), 0});
    for (unsigned i = 0; i < count; i++) {
        ACCESS_EACH (access, machine, &ops[i]) {
            const Reg reg = op_register(&ops[i], access);
            const unsigned index = (unsigned)reg - finder->first;

            if (!access->write)
                continue;
            if (index < finder->count && crowd->open[index] < CHAIN_LIMIT)
                crowd->derived[reg] = crowd->chains[crowd->open[index]].uses |= inputs[i];
            else if (access->operand != op_info(machine, &ops[i])->memory.base_operand ||
                     !op_info(machine, &ops[i])->memory.kind)
                crowd->derived[reg] = inputs[i];
        }
    }
}

static void find_crowds(Finder *finder, uint32_t index)
{
    const Block *block = &finder->program->blocks.at[finder->territory->first_block + index];
    const Accumulators live = finder->before[index].live;
    Crowd crowd;

    if (finder->starts[index] + (unsigned)__builtin_popcount(live) <= finder->count)
        return;
    crowd.count = 0;
    restart_crowd(finder, &crowd);
    for (unsigned i = 0; i < finder->count; i++)
        if (live >> i & 1)
            open_chain(finder, &crowd, (Chain){NONE, NONE, (Reg)(finder->first + i), 0});
    for (uint32_t i = 0; i < block->bundle_count; i++)
        crowd_step(finder, &crowd, block->first_bundle + i);
    judge_crowd(finder, &crowd);
}

Clashes chains_find_clashes(Arena *arena, const Program *program, const Territory *territory)
{
    static const Flow flow = {sizeof(Unread), unread_start, unread_step, unread_join};
    const RegFile *file = &program->machine->files[FILE_WVEC];
    Finder finder = {.arena = arena,
                     .program = program,
                     .territory = territory,
                     .first = file->first,
                     .count = MIN(file->count, ACCUMULATOR_LIMIT),
                     .before = NEW(arena, Demand, territory->block_count),
                     .after = NEW(arena, Demand, territory->block_count),
                     .starts = NEW(arena, uint32_t, territory->block_count)};

    find_demand(&finder);
    Unread *unread = flow_solve(arena, program, territory, &flow, &finder);
    finder.clashed = NEW(arena, bool, territory->bundle_count);
    for (uint32_t index = 0; index < territory->block_count; index++) {
        if (!finder.starts[index])
            continue;
        unread_step(&finder, territory->first_block + index, &unread[index]);
        find_crowds(&finder, index);
    }
    return finder.clashes;
}
