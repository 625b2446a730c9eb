/* The rule stream: an unaligned stream must be primed, and a stream of stores flushed. */
#include "check/checker.h"

#include "program/flow.h"

enum { STREAM_LIMIT = 8 };

/* What holds on some path. The small sets have a bit for each valign register. */
typedef struct Streams {
    OpId pending[STREAM_LIMIT];  /* The store whose last bytes wait in the register, or NONE. */
    uint8_t twins[STREAM_LIMIT]; /* The other registers that hold a copy of it. */
    uint8_t primed;
    bool final; /* A return ends its streams: no caller can know to flush them. */
} Streams;

typedef struct Tracker {
    const Checker *checker;
    bool reporting;
    const Bundle *bundle;
    uint8_t reserved;
} Tracker;

/* Which valign registers an operation names; STREAM_LIMIT for none. */
typedef struct Named {
    unsigned own, copied;
} Named;

static Reg stream_register(const Machine *machine, unsigned stream)
{
    return (Reg)(machine->files[FILE_VALIGN].first + stream);
}

static unsigned stream_count(const Machine *machine)
{
    return MIN(machine->files[FILE_VALIGN].count, STREAM_LIMIT);
}

static Named named_streams(const Machine *machine, const Op *op)
{
    Named named = {STREAM_LIMIT, STREAM_LIMIT};

    ACCESS_EACH (access, machine, op) {
        const unsigned stream = (unsigned)op_register(op, access) - stream_register(machine, 0);

        if (stream < stream_count(machine))
            *(access->write || op_info(machine, op)->stream != STREAM_PRIME ? &named.own
                                                                            : &named.copied) =
                stream;
    }
    return named;
}

/* A reserved register's stream may be started and ended by other functions. */
static uint8_t reserved_streams(const Program *program, BlockId block)
{
    const Function *function = &program->functions.at[program->blocks.at[block].function];
    unsigned streams = 0;

    for (unsigned i = 0; i < stream_count(program->machine); i++)
        streams |= (unsigned)regset_has(&function->reserved, stream_register(program->machine, i))
                   << i;
    return (uint8_t)streams;
}

static void assume_all_well(Streams *streams)
{
    *streams = (Streams){.primed = UINT8_MAX, .final = streams->final};
    memset(streams->pending, UINT8_MAX, sizeof streams->pending);
}

static void streams_start(void *context, BlockId block, void *state)
{
    const Checker *checker = ((const Tracker *)context)->checker;
    Streams *streams = state;

    streams->final = checker_entered_by_abi(checker, block);
    assume_all_well(streams);
    if (streams->final)
        streams->primed = reserved_streams(checker->program, block);
}

static bool streams_join(void *into, const void *from)
{
    Streams *known = into;
    const Streams *other = from;
    bool changed = (other->primed & ~known->primed) || other->final > known->final;

    known->primed |= other->primed;
    known->final |= other->final;
    for (unsigned i = 0; i < STREAM_LIMIT; i++) {
        changed |= (other->twins[i] & ~known->twins[i]) ||
                   (known->pending[i] == NONE && other->pending[i] != NONE);
        known->twins[i] |= other->twins[i];
        if (known->pending[i] == NONE)
            known->pending[i] = other->pending[i];
    }
    return changed;
}

static void report_unprimed(const Tracker *tracker, const Op *op, unsigned stream)
{
    const Checker *checker = tracker->checker;
    Diagnostic *diagnostic = checker_open(checker, RULE_STREAM, tracker->bundle, op->span);

    if (diagnostic)
        CHECKER_SAY(checker, diagnostic, "'%s' streams through %s, which was never primed",
                    checker_name(checker, op),
                    register_name(checker->machine, stream_register(checker->machine, stream)));
}

static void report_lost(const Tracker *tracker, const Streams *streams, const Op *op,
                        unsigned stream)
{
    const Checker *checker = tracker->checker;

    if (!tracker->reporting || streams->pending[stream] == NONE)
        return;
    Diagnostic *diagnostic = checker_open(checker, RULE_STREAM, tracker->bundle, op->span);
    const Op *store = &checker->program->ops.at[streams->pending[stream]];
    const char *reg = register_name(checker->machine, stream_register(checker->machine, stream));

    if (!diagnostic)
        return;
    CHECKER_SAY(checker, diagnostic,
                "'%s' is reached before %s is flushed, so the last bytes of '%s' are lost",
                checker_name(checker, op), reg, checker_name(checker, store));
    CHECKER_NOTE(checker, diagnostic, store->span, "'%s' leaves bytes waiting in %s here",
                 checker_name(checker, store), reg);
}

static void part_from_twins(Streams *streams, unsigned stream)
{
    if (!streams->twins[stream])
        return;
    streams->twins[stream] = 0;
    for (unsigned i = 0; i < STREAM_LIMIT; i++)
        streams->twins[i] &= (uint8_t) ~(1U << stream);
}

/* The waiting bytes have gone to memory, whichever copy of the register they were taken from. */
static void drain(Streams *streams, unsigned stream)
{
    for (unsigned copies = streams->twins[stream] | 1U << stream; copies; copies &= copies - 1)
        streams->pending[__builtin_ctz(copies)] = NONE;
    part_from_twins(streams, stream);
}

static void copy_stream(Streams *streams, const Streams *before, Named named)
{
    const unsigned own = 1U << named.own;

    streams->primed =
        (uint8_t)((streams->primed & ~own) | (before->primed >> named.copied & 1U) << named.own);
    streams->pending[named.own] = before->pending[named.copied];
    streams->twins[named.own] =
        (uint8_t)((streams->twins[named.copied] | 1U << named.copied) & ~own);
    for (unsigned i = 0; i < STREAM_LIMIT; i++)
        if (streams->twins[named.own] >> i & 1)
            streams->twins[i] |= (uint8_t)own;
}

/* Whether another slot of the bundle copies the register before it is overwritten. */
static bool copied_in_bundle(const Tracker *tracker, unsigned stream)
{
    const Op *ops = bundle_ops(tracker->checker->program, tracker->bundle);

    for (unsigned i = 0; i < tracker->bundle->op_count; i++)
        if (named_streams(tracker->checker->machine, &ops[i]).copied == stream)
            return true;
    return false;
}

static void step_op(const Tracker *tracker, Streams *streams, const Streams *before, OpId id)
{
    const Op *op = &tracker->checker->program->ops.at[id];
    const StreamRole role = op_info(tracker->checker->machine, op)->stream;
    const Named named = named_streams(tracker->checker->machine, op);

    if (named.own == STREAM_LIMIT)
        return;
    const uint8_t own = (uint8_t)(1U << named.own);
    const bool moves_data = role == STREAM_LOAD || role == STREAM_STORE;

    if (moves_data && tracker->reporting && !(streams->primed & own))
        report_unprimed(tracker, op, named.own);
    /* Once reported, the fault is not repeated for the rest of the block. */
    if (!moves_data || tracker->reporting)
        streams->primed |= own;
    if (role == STREAM_PRIME) {
        if (!before->twins[named.own] && !copied_in_bundle(tracker, named.own))
            report_lost(tracker, before, op, named.own);
        part_from_twins(streams, named.own);
    }
    if (role != STREAM_LOAD)
        drain(streams, named.own);
    if (role == STREAM_STORE && !(tracker->reserved & own))
        streams->pending[named.own] = id;
    if (named.copied != STREAM_LIMIT)
        copy_stream(streams, before, named);
}

static void step_bundle(const Tracker *tracker, Streams *streams)
{
    const Machine *machine = tracker->checker->machine;
    const Bundle *bundle = tracker->bundle;
    const Op *ops = bundle_ops(tracker->checker->program, bundle), *returns = NULL;
    const Streams before = *streams;
    bool opaque = bundle->flags & BUNDLE_INVALID;

    for (unsigned i = 0; i < bundle->op_count; i++) {
        const Opcode *info = op_info(machine, &ops[i]);

        if (info->stream != STREAM_NONE)
            step_op(tracker, streams, &before, bundle->first_op + i);
        else if (info->action == ACTION_RETURN)
            returns = &ops[i];
        opaque |= info->action == ACTION_CALL || ops[i].opcode == OPCODE_UNKNOWN;
    }
    if (opaque)
        assume_all_well(streams);
    for (unsigned i = 0; returns && streams->final && i < STREAM_LIMIT; i++) {
        report_lost(tracker, streams, returns, i);
        drain(streams, i);
    }
}

static void streams_step(void *context, BlockId id, void *state)
{
    Tracker *tracker = context;
    const Checker *checker = tracker->checker;
    const Program *program = checker->program;
    const Block *block = &program->blocks.at[id];

    if (!(checker->interests[id - checker->territory.first_block] &
          (INTEREST_STREAM | INTEREST_EXIT)))
        return;
    tracker->reserved = reserved_streams(program, id);
    for (uint32_t i = 0; i < block->bundle_count; i++) {
        tracker->bundle = &block_bundles(program, block)[i];
        step_bundle(tracker, state);
    }
}

void check_streams(const Checker *checker)
{
    static const Flow flow = {sizeof(Streams), streams_start, streams_step, streams_join};
    Tracker tracker = {.checker = checker};
    Streams *before =
        flow_solve(checker->scratch, checker->program, &checker->territory, &flow, &tracker);

    tracker.reporting = true;
    for (uint32_t index = 0; index < checker->territory.block_count; index++)
        streams_step(&tracker, checker->territory.first_block + index, &before[index]);
}
