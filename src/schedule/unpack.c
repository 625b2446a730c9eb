#include "schedule/unpack.h"

#include "machine/slots.h"
#include "schedule/serial.h"

/* Each copy unties at least one read of a register that the bundle writes. */
enum { COPY_LIMIT = 2 * BUNDLE_LIMIT };

typedef struct {
    Arena *arena;
    const Pass *pass;
    const Machine *machine;
    BlockId block;
    Diagnostics *diagnostics;
    Unpacked *out;
    RegSet *live_after; /* By bundle; made when first needed. */
    const Lineages *lineages;
    bool tracks_addresses;
    AddressTracker tracker; /* After the operations so far. */
    VEC(Footprint) footprints;
} Unpacker;

/* The packet that prints as the bundle does; false if no format or port admits it. */
static bool packet_as_written(const Machine *machine, const Bundle *bundle, const Op *ops,
                              Packet *packet)
{
    SlotSet allowed[BUNDLE_LIMIT];
    Ports ports = {0};

    if (bundle->op_count > BUNDLE_LIMIT)
        return false;
    packet->count = bundle->op_count;
    packet->format = NO_FORMAT;
    packet->label = NULL;
    for (uint8_t i = 0; i < bundle->op_count; i++) {
        packet->op[i] = ops[i];
        packet->slot[i] = i;
    }
    if (bundle->op_count == 1)
        return bundle->format == NO_FORMAT ||
               (machine->formats[bundle->format].slot_count == 1 &&
                ((op_info(machine, ops)->confirmed | op_info(machine, ops)->likely) &
                 slot_bit(&machine->formats[bundle->format], 0)));
    for (unsigned i = 0; i < bundle->op_count; i++) {
        allowed[i] = op_slots(machine, &ops[i], true);
        ports_add(&ports, op_info(machine, &ops[i]));
    }
    const uint32_t formats = slots_admit(machine, allowed, bundle->op_count) &
                             (bundle->format == NO_FORMAT ? UINT32_MAX : 1U << bundle->format);
    packet->format = (uint8_t)(formats ? __builtin_ctz(formats) : NO_FORMAT);
    return formats && ports_broken_rule(machine, &ports) == RULE_COUNT;
}

/* Two writes of a register, or two branches, mean nothing, so no split can keep their meaning. */
static bool has_meaning(const Unpacker *unpacker, const Bundle *bundle, const Op *ops)
{
    const Source *source = &unpacker->pass->program->source;
    RegSet written = {{0}}, flagged = {{0}};
    unsigned controls = 0;

    if (bundle->op_count > SEQUENCE_LIMIT) {
        diagnose(unpacker->diagnostics, RULE_LIMIT, SEVERITY_ERROR, source, bundle->span,
                 "a bundle of more than %d operations cannot be split", SEQUENCE_LIMIT);
        return false;
    }
    for (unsigned i = 0; i < bundle->op_count; i++) {
        const RegSet by_others = written, flagged_by_others = flagged;

        if (op_has(unpacker->machine, &ops[i], TRAIT_CONTROL) && controls++) {
            diagnose(unpacker->diagnostics, RULE_CONTROL, SEVERITY_ERROR, source, ops[i].span,
                     "this bundle transfers control twice; split it to say which comes first");
            return false;
        }
        WRITE_EACH (access, unpacker->machine, &ops[i]) {
            const Reg reg = op_register(&ops[i], access);

            if (regset_has(&by_others, reg) ||
                (!access->sticky && regset_has(&flagged_by_others, reg))) {
                diagnose(unpacker->diagnostics, RULE_DOUBLE_WRITE, SEVERITY_ERROR, source,
                         ops[i].span,
                         "this bundle writes %s twice; split it to say which comes last",
                         register_name(unpacker->machine, reg));
                return false;
            }
            regset_add(access->sticky ? &flagged : &written, reg);
        }
    }
    return true;
}

static void track_addresses(Unpacker *unpacker, const Op *ops, unsigned count, bool together)
{
    AddressTracker *tracker = &unpacker->tracker;

    for (unsigned i = 0; i < count; i++) {
        const bool accesses = op_info(unpacker->machine, &ops[i])->memory.kind != MEMORY_NONE;

        VEC_PUSH(unpacker->arena, unpacker->footprints,
                 accesses ? address_footprint(tracker, &ops[i]) : (Footprint){0});
        if (!together)
            address_step(tracker, &ops[i]);
    }
    if (together)
        address_step_together(tracker, ops, count);
}

static bool accesses_apart(Unpacker *unpacker, const Op *ops, unsigned count)
{
    Footprint footprints[SEQUENCE_LIMIT];
    unsigned found = 0;

    for (unsigned i = 0; i < count && unpacker->tracks_addresses; i++) {
        if (!op_has(unpacker->machine, &ops[i],
                    TRAIT_READS_MEMORY | TRAIT_WRITES_MEMORY | TRAIT_DRAIN))
            continue;
        footprints[found] = address_footprint(&unpacker->tracker, &ops[i]);
        for (unsigned k = 0; k < found; k++)
            if (!footprints_apart(unpacker->lineages, &footprints[k], &footprints[found]))
                return false;
        found++;
    }
    return found > 1;
}

static void add_ops(Unpacker *unpacker, const Op *ops, unsigned count, const Packet *packet)
{
    Unpacked *out = unpacker->out;
    const uint32_t before = out->stretches.count;

    if (count == 0)
        return;
    if (unpacker->tracks_addresses)
        track_addresses(unpacker, ops, count, packet);
    if (!packet && before && !out->stretches.at[before - 1].packet)
        out->stretches.at[before - 1].count += count;
    else
        VEC_PUSH(unpacker->arena, out->stretches,
                 (Stretch){out->ops.count, count,
                           packet ? arena_copy(unpacker->arena, packet, 1, sizeof *packet) : NULL});
    VEC_RESERVE(unpacker->arena, out->ops, count);
    memcpy(out->ops.at + out->ops.count, ops, count * sizeof *ops);
    out->ops.count += count;
}

/* Whether the next operation, put in a bundle with those before it, would miss what they did. */
static bool depends(const Machine *machine, const Op *ops, unsigned count)
{
    const RegSet written = ops_effects(machine, ops, count).writes;

    ACCESS_EACH (access, machine, &ops[count])
        if (!access->sticky && regset_has(&written, op_register(&ops[count], access)))
            return true;
    return false;
}

/* Packs a sequence into as few bundles as its order allows. */
static void add_split(Unpacker *unpacker, const Op *ops, unsigned count)
{
    add_ops(unpacker, ops, count, NULL);
    for (unsigned taken; count > 0; ops += taken, count -= taken) {
        Packet packet, larger;

        packet_make(unpacker->pass->permits, ops, 1, &packet);
        for (taken = 1; taken < count && !depends(unpacker->machine, ops, taken) &&
                        packet_make(unpacker->pass->permits, ops, taken + 1, &larger);
             taken++)
            packet = larger;
        VEC_PUSH(unpacker->arena, unpacker->out->in_order, packet);
    }
}

static RegSet busy_registers(Unpacker *unpacker, uint32_t index)
{
    const Program *program = unpacker->pass->program;
    const Block *block = &program->blocks.at[unpacker->block];
    const Bundle *bundles = block_bundles(program, block);
    const Effects effects = bundle_effects(program, &bundles[index]);

    if (!unpacker->live_after) {
        RegSet live = unpacker->pass->liveness->out[unpacker->block];

        unpacker->live_after = NEW_RAW(unpacker->arena, RegSet, block->bundle_count);
        for (uint32_t i = block->bundle_count; i-- > 0;) {
            unpacker->live_after[i] = live;
            live = liveness_before(unpacker->machine, bundle_ops(program, &bundles[i]),
                                   bundles[i].op_count, live);
        }
    }
    const Op *ops = bundle_ops(program, &bundles[index]);
    return regset_or(regset_or(effects.writes, program->functions.at[block->function].reserved),
                     liveness_before(unpacker->machine, ops, bundles[index].op_count,
                                     unpacker->live_after[index]));
}

/* Lets one operation of a knot read a copy of a register that another of them writes. */
static bool read_from_copy(const Machine *machine, Op *ops, unsigned count, RegSet *busy, Op *copy)
{
    for (unsigned reader = count; reader-- > 0;) {
        const Opcode *info = op_info(machine, &ops[reader]);
        Effects others = {{{0}}, {{0}}};

        for (unsigned i = 0; i < count; i++)
            if (i != reader)
                op_add_effects(machine, &ops[i], &others);
        for (unsigned k = 0; k < info->operand_count; k++) {
            const Operand *operand = &info->operand[k];
            const Reg reg = ops[reader].reg[k];
            const RegSet free = regset_minus(machine->files[operand->file].members, *busy);

            if (!operand->read || operand->write || operand->span > 1 || regset_empty(free) ||
                !regset_has(&others.writes, reg))
                continue;
            *copy = (Op){.opcode = machine_copy_opcode(machine, operand->file),
                         .reg = {(Reg)regset_next(&free, 0), reg},
                         .symbol = NONE};
            if (copy->opcode == OPCODE_UNKNOWN)
                continue;
            regset_add(busy, copy->reg[0]);
            for (unsigned same = k; same < info->operand_count; same++)
                if (info->operand[same].read && ops[reader].reg[same] == reg)
                    ops[reader].reg[same] = copy->reg[0];
            ops[reader].flags |= OP_REWRITTEN;
            return true;
        }
    }
    return false;
}

/* Splits a knot by way of copies in free registers. */
static bool untie(Unpacker *unpacker, uint32_t index, Op *ops, unsigned count)
{
    RegSet busy = busy_registers(unpacker, index);
    Sequence sequence;

    for (unsigned copies = 0; copies < COPY_LIMIT; copies++) {
        unsigned group = 0;
        Op copy;

        serial_sequence(unpacker->machine, ops, count, false, &sequence);
        if (!sequence_has_knot(&sequence)) {
            add_split(unpacker, sequence.ops, count);
            return true;
        }
        while (sequence.size[group] == 1)
            group++;
        if (!read_from_copy(unpacker->machine, sequence.ops + group, sequence.size[group], &busy,
                            &copy))
            break;
        add_split(unpacker, &copy, 1);
        memcpy(ops, sequence.ops, count * sizeof *ops);
    }
    return false;
}

static bool add_illegal(Unpacker *unpacker, uint32_t index, Sequence *sequence)
{
    const Pass *pass = unpacker->pass;
    Op *done = sequence->ops, *next = done;
    Packet packet;

    for (unsigned group = 0; group < sequence->group_count; next += sequence->size[group++]) {
        const unsigned size = sequence->size[group];

        if (size == 1)
            continue;
        add_split(unpacker, done, (unsigned)(next - done));
        done = next + size;
        if (!pass->options->serial && packet_make(pass->permits, next, size, &packet)) {
            add_ops(unpacker, next, size, &packet);
            VEC_PUSH(unpacker->arena, unpacker->out->in_order, packet);
        } else if (!untie(unpacker, index, next, size))
            return false;
    }
    add_split(unpacker, done, (unsigned)(next - done));
    return true;
}

/* A barrier that shares its bundle, other than a call or return, which plainly comes last. */
static const Op *inner_barrier(const Machine *machine, const Sequence *sequence)
{
    for (unsigned i = 0; i < sequence->op_count && sequence->op_count > 1; i++)
        if ((op_info(machine, &sequence->ops[i])->traits & (TRAIT_BARRIER | TRAIT_CONTROL)) ==
            TRAIT_BARRIER)
            return &sequence->ops[i];
    return NULL;
}

/* Each operation keeps its slot. The nops go, unless there is nothing else. */
static void put_in_sequence(Packet *packet, const Op *written, const Sequence *sequence)
{
    packet->count = (uint8_t)MAX(1, sequence->op_count);
    for (unsigned i = 0; i < sequence->op_count; i++) {
        uint8_t slot = 0;

        while (written[slot].span.begin != sequence->ops[i].span.begin)
            slot++;
        packet->op[i] = sequence->ops[i];
        packet->slot[i] = slot;
    }
}

static bool add_bundle(Unpacker *unpacker, const Bundle *bundle, uint32_t index)
{
    const Program *program = unpacker->pass->program;
    const Machine *machine = unpacker->machine;
    const Op *ops = bundle_ops(program, bundle);
    Packets *in_order = &unpacker->out->in_order;
    Sequence sequence;

    VEC_RESERVE(unpacker->arena, *in_order, 1);
    Packet *packet = &in_order->at[in_order->count];
    const bool legal = packet_as_written(machine, bundle, ops, packet);
    if (bundle->op_count == 1) {
        add_ops(unpacker, ops, !op_is_nop(machine, ops), NULL);
        in_order->count++;
        unpacker->out->as_written &= legal;
        return true;
    }
    if (!has_meaning(unpacker, bundle, ops))
        return false;
    serial_sequence(machine, ops, bundle->op_count, false, &sequence);
    if (sequence_has_knot(&sequence) && accesses_apart(unpacker, ops, bundle->op_count))
        serial_sequence(machine, ops, bundle->op_count, true, &sequence);
    const Op *barrier = inner_barrier(machine, &sequence);
    const bool tied = sequence_has_knot(&sequence) || barrier;
    if (legal && !(tied && unpacker->pass->options->serial)) {
        put_in_sequence(packet, ops, &sequence);
        add_ops(unpacker, sequence.ops, sequence.op_count, tied ? packet : NULL);
        in_order->count++;
        return true;
    }
    unpacker->out->as_written = false;
    if (sequence.op_count == 0) {
        packet_make(unpacker->pass->permits, ops, 1, packet);
        in_order->count++;
    }
    if (!barrier && add_illegal(unpacker, index, &sequence))
        return true;
    Diagnostic *error =
        diagnose(unpacker->diagnostics, RULE_SCHEDULE, SEVERITY_ERROR, &program->source,
                 bundle->span, "this bundle %s, but %s",
                 legal ? "must be split for --serial" : "is not legal and must be split",
                 barrier ? "nothing says whether its barrier comes before or after the rest"
                         : "its operations each read what another writes, and no register is free "
                           "to hold an old value");
    if (barrier)
        diagnostic_note(unpacker->diagnostics, error, &program->source, barrier->span,
                        "put this on a line of its own");
    return false;
}

bool unpack_block(Arena *arena, const Pass *pass, BlockId id, const Lineages *lineages,
                  Diagnostics *diagnostics, Unpacked *unpacked)
{
    const Program *program = pass->program;
    const Block *block = &program->blocks.at[id];
    const OpId first = block_first_op(program, block), end = block_end_op(program, block);
    Unpacker unpacker = {arena,       pass,     program->machine,    id,
                         diagnostics, unpacked, .lineages = lineages};
    bool succeeded = true;

    *unpacked = (Unpacked){.as_written = true};
    for (OpId op = first; op < end && !unpacker.tracks_addresses; op++)
        unpacker.tracks_addresses =
            op_has(program->machine, &program->ops.at[op], TRAIT_WRITES_MEMORY);
    if (unpacker.tracks_addresses) {
        address_start(&unpacker.tracker, program, lineages_at(lineages, id));
        VEC_RESERVE(arena, unpacker.footprints, end - first);
    }
    VEC_RESERVE(arena, unpacked->ops, end - first);
    VEC_RESERVE(arena, unpacked->in_order, block->bundle_count);
    for (uint32_t i = 0; i < block->bundle_count; i++)
        succeeded &= add_bundle(&unpacker, &block_bundles(program, block)[i], i);
    unpacked->footprints = unpacker.tracks_addresses ? unpacker.footprints.at
                                                     : NEW(arena, Footprint, unpacked->ops.count);
    return succeeded;
}
