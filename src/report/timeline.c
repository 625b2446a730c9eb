#include "report/timeline.h"

#include "machine/slots.h"

enum { WARM_UP_LIMIT = 64 };

Site site_of(const Subject *subject, uint32_t offset)
{
    Locator locator = subject->locator;
    const Position position = source_locate(&locator, offset);

    return (Site){position.file, position.line, position.address};
}

const char *label_of(Arena *arena, const Program *program, BlockId block)
{
    const SymbolId label = program->blocks.at[block].label;

    if (label == NONE)
        return NULL;
    const Symbol *symbol = &program->symbols.at[label];

    if (symbol->flags & SYMBOL_NUMERIC)
        return arena_string(arena, symbol->name, strcspn(symbol->name, ":"));
    return symbol->name;
}

static Mention mention_of(Arena *arena, const Subject *subject, OpId id)
{
    const Span span = subject->program->ops.at[id].span;
    const char *written = subject->program->source.text;
    char *text = NEW_RAW(arena, char, span.end - span.begin + 1);
    size_t length = 0;

    for (uint32_t at = span.begin; at < span.end; at++) {
        if (written[at] != ' ' && written[at] != '\t')
            text[length++] = written[at];
        else if (length && text[length - 1] != ' ')
            text[length++] = ' ';
    }
    text[length] = '\0';
    return (Mention){text, site_of(subject, span.begin)};
}

static const Wait *wait_of(Arena *arena, const Subject *subject, Stall stall)
{
    const Wait wait = {
        stall.cycles, stall.rule, register_name(subject->program->machine, stall.reg),
        mention_of(arena, subject, stall.producer), mention_of(arena, subject, stall.consumer)};

    return arena_copy(arena, &wait, 1, sizeof wait);
}

static Unit unit_of(const Machine *machine, const Op *op)
{
    const Opcode *info = op_info(machine, op);

    if (info->traits & (TRAIT_CONTROL | TRAIT_BARRIER))
        return UNIT_CONTROL;
    if (info->memory.kind != MEMORY_NONE)
        return info->traits & TRAIT_WRITES_MEMORY ? UNIT_STORE : UNIT_LOAD;
    if (info->macs || info->action == ACTION_MULTIPLY || info->action == ACTION_MULTIPLY_HIGH)
        return UNIT_MULTIPLY;
    for (unsigned i = 0; i < info->operand_count; i++)
        if (info->operand[i].kind == OPERAND_REGISTER && info->operand[i].file > FILE_BR)
            return UNIT_VECTOR;
    return UNIT_SCALAR;
}

/* The smallest format that holds an operation alone. */
static bool place_alone(const Machine *machine, const Op *op, SlotSet slots, Placement *placement)
{
    for (unsigned format = 0; format < machine->format_count; format++) {
        const Format *shape = &machine->formats[format];

        for (unsigned slot = 0; slot < shape->slot_count; slot++) {
            if (shape->bytes >= op_info(machine, op)->lone_bytes && slots & slot_bit(shape, slot)) {
                *placement = (Placement){(uint8_t)format, {(uint8_t)slot}};
                return true;
            }
        }
    }
    return false;
}

static bool place(const Machine *machine, const Bundle *bundle, const Op *ops, bool with_likely,
                  Placement *placement)
{
    SlotSet allowed[BUNDLE_LIMIT];

    if (bundle->op_count == 1) {
        const Opcode *info = op_info(machine, ops);

        return place_alone(machine, ops, info->confirmed | (with_likely ? info->likely : 0),
                           placement);
    }
    if (bundle->op_count > BUNDLE_LIMIT)
        return false;
    for (uint8_t i = 0; i < bundle->op_count; i++) {
        allowed[i] = op_slots(machine, &ops[i], with_likely);
        placement->slot[i] = i;
    }
    uint32_t formats = slots_admit(machine, allowed, bundle->op_count);

    if (bundle->format != NO_FORMAT)
        formats &= UINT32_C(1) << bundle->format;
    if (formats)
        placement->format = (uint8_t)__builtin_ctz(formats);
    return formats != 0;
}

/* Names the row's format, and returns the slot of its first operation. */
static unsigned set_format(const Machine *machine, const Bundle *bundle, const Op *ops, Row *row)
{
    const bool alone = bundle->op_count == 1;
    Placement placement = {0};

    row->slot_count = MIN(bundle->op_count, BUNDLE_LIMIT);
    if (alone && (ops->flags & OP_RELAXED || ops->opcode == OPCODE_UNKNOWN)) {
        row->format = ops->flags & OP_RELAXED ? "relaxed" : "unknown";
        return NO_SLOT;
    }
    if (!place(machine, bundle, ops, false, &placement) &&
        !place(machine, bundle, ops, true, &placement)) {
        row->format = "illegal";
        return 0;
    }
    row->format = machine_string(machine, machine->formats[placement.format].name);
    row->slot_count = machine->formats[placement.format].slot_count;
    return row->slot_count == 1 ? NO_SLOT : placement.slot[0];
}

static void set_ports(const Machine *machine, const Op *ops, unsigned count, Row *row)
{
    Ports ports = {0};

    for (unsigned i = 0; i < count; i++)
        ports_add(&ports, op_info(machine, &ops[i]));
    row->ports[PORT_MEMORY] = ports.memory;
    row->ports[PORT_STORE] = ports.stores;
    row->ports[PORT_READ] = ports.vec_reads;
    row->ports[PORT_ACCUMULATE] = ports.accumulations;
    for (unsigned stage = 0; stage < STAGE_LIMIT; stage++)
        row->ports[PORT_WRITE] = MAX(row->ports[PORT_WRITE], ports.vec_writes[stage]);
}

static Step step_of(Arena *arena, const Subject *subject, OpId id)
{
    const Machine *machine = subject->program->machine;
    const Op *op = &subject->program->ops.at[id];
    Step step = {
        .op = id, .mention = mention_of(arena, subject, id), .unit = (uint8_t)unit_of(machine, op)};

    ACCESS_EACH (access, machine, op) {
        if (access->operand == NO_OPERAND && register_file(machine, access->offset) == FILE_STATE)
            continue;
        step.reads |= (uint16_t)(1U << access->read & ~1U);
        step.writes |= (uint16_t)(1U << access->write & ~1U);
    }
    return step;
}

static void add_steps(Arena *arena, const Subject *subject, const Bundle *bundle, Row *row,
                      Timeline *timeline)
{
    const Machine *machine = subject->program->machine;
    const Op *ops = bundle_ops(subject->program, bundle);
    const unsigned first_slot = set_format(machine, bundle, ops, row);

    set_ports(machine, ops, bundle->op_count, row);
    row->first_step = timeline->steps.count;
    for (unsigned i = 0; i < bundle->op_count; i++) {
        if (op_is_nop(machine, &ops[i]))
            continue;
        Step step = step_of(arena, subject, bundle->first_op + i);

        step.row = timeline->rows.count;
        step.slot = (uint8_t)MIN(first_slot + i, NO_SLOT);
        VEC_PUSH(arena, timeline->steps, step);
        row->step_count++;
    }
}

/* The board is a copy; cycles are counted from `start`. */
static void add_block(Arena *arena, const Subject *subject, BlockId id, Scoreboard *board,
                      uint64_t start, Timeline *timeline)
{
    const Program *program = subject->program;
    const Block *block = &program->blocks.at[id];

    for (BundleId at = block->first_bundle; at < block->first_bundle + block->bundle_count; at++) {
        const Bundle *bundle = &program->bundles.at[at];
        const uint64_t earliest = board->cycle;
        const Stall stall = scoreboard_issue(board, program->machine, bundle_ops(program, bundle),
                                             bundle->op_count, bundle->first_op);
        const Stall worst = timing_stall(subject->timing, at);
        Row row = {.cycle = (uint32_t)(earliest - start) + stall.cycles,
                   .duration = (uint32_t)(board->cycle - earliest) - stall.cycles,
                   .site = site_of(subject, bundle->span.begin),
                   .bytes = bundle->bytes,
                   .stall = stall.cycles ? wait_of(arena, subject, stall) : NULL,
                   .other_stall =
                       worst.cycles > stall.cycles ? wait_of(arena, subject, worst) : NULL};

        add_steps(arena, subject, bundle, &row, timeline);
        timeline->stall_cycles += stall.cycles;
        VEC_PUSH(arena, timeline->rows, row);
    }
}

static Timeline timeline_start(Arena *arena, const Program *program, Path path)
{
    Timeline timeline = {.label = label_of(arena, program, path.blocks[0])};

    for (uint32_t i = 0; i < path.count; i++) {
        const Block *block = &program->blocks.at[path.blocks[i]];

        timeline.rows.capacity += block->bundle_count;
        timeline.steps.capacity += block_end_op(program, block) - block_first_op(program, block);
    }
    timeline.rows.at = NEW_RAW(arena, Row, timeline.rows.capacity);
    timeline.steps.at = NEW_RAW(arena, Step, timeline.steps.capacity);
    return timeline;
}

Timeline timeline_of_block(Arena *arena, const Subject *subject, BlockId block)
{
    Timeline timeline = timeline_start(arena, subject->program, (Path){&block, 1});
    Scoreboard board;

    timing_block_entry(subject->timing, block, &board);
    add_block(arena, subject, block, &board, 0, &timeline);
    timeline.cycles = timing_block_cycles(subject->timing, block);
    return timeline;
}

static void run_on(Scoreboard *board, const Program *program, Path path, uint32_t index)
{
    scoreboard_run_block(board, program, path.blocks[index], path.blocks[(index + 1) % path.count]);
}

/* Runs the loop until two periods in a row take what its steady state does. */
static void warm_up(Scoreboard *board, const Program *program, const Loop *loop)
{
    for (unsigned period = 0, steady = 0; period < WARM_UP_LIMIT && steady < 2; period++) {
        const uint64_t start = board->cycle;

        for (uint32_t pass = 0; pass < loop->rate.iterations; pass++)
            for (uint32_t i = 0; i < loop->path.count; i++)
                run_on(board, program, loop->path, i);
        steady = board->cycle - start == loop->rate.cycles ? steady + 1 : 0;
    }
}

Timeline timeline_of_loop(Arena *arena, const Subject *subject, const Loop *loop)
{
    Timeline timeline = timeline_start(arena, subject->program, loop->path);
    Scoreboard board = {0};

    warm_up(&board, subject->program, loop);
    const uint64_t start = board.cycle;

    for (uint32_t i = 0; i < loop->path.count; i++) {
        Scoreboard copy = board;

        add_block(arena, subject, loop->path.blocks[i], &copy, start, &timeline);
        run_on(&board, subject->program, loop->path, i);
    }
    timeline.cycles = (uint32_t)(board.cycle - start);
    return timeline;
}

/* The latest write of a register. */
typedef struct Write {
    uint32_t step;
    uint8_t stage; /* 0 if there has been none. */
} Write;

static void note_writes(const Program *program, const Timeline *timeline, const Row *row,
                        Write *latest)
{
    for (uint32_t at = row->first_step; at < row->first_step + row->step_count; at++) {
        const Op *op = &program->ops.at[timeline->steps.at[at].op];

        if (op_touches_everything(program->machine, op))
            memset(latest, 0, REG_LIMIT * sizeof *latest);
        ACCESS_EACH (access, program->machine, op)
            if (access->write && !access->sticky)
                latest[op_register(op, access)] = (Write){at, access->write};
    }
}

static void link_step(Arena *arena, const Program *program, Timeline *timeline, uint32_t to,
                      const Write *latest)
{
    const Machine *machine = program->machine;
    const Step *step = &timeline->steps.at[to];
    const Op *op = &program->ops.at[step->op];
    const Wait *stall = timeline->rows.at[step->row].stall;
    RegSet linked = {0};

    ACCESS_EACH (access, machine, op) {
        const Reg reg = op_register(op, access);
        const Write write = latest[reg];
        const char *name = register_name(machine, reg);

        if (!access->read || access->sticky || !write.stage || regset_has(&linked, reg))
            continue;
        regset_add(&linked, reg);
        VEC_PUSH(arena, timeline->dependences,
                 (Dependence){.from = write.step,
                              .to = to,
                              .reg = name,
                              .write_stage = write.stage,
                              .read_stage = access->read,
                              .latency =
                                  (uint8_t)register_delay(machine, reg, write.stage, access->read),
                              .carried = timeline->steps.at[write.step].row >= step->row,
                              .stalls = stall && stall->reg == name &&
                                        strcmp(stall->consumer.text, step->mention.text) == 0});
    }
}

void timeline_link(Arena *arena, const Program *program, Timeline *timeline, bool cyclic)
{
    Write latest[REG_LIMIT] = {0};

    for (uint32_t i = 0; cyclic && i < timeline->rows.count; i++)
        note_writes(program, timeline, &timeline->rows.at[i], latest);
    for (uint32_t i = 0; i < timeline->rows.count; i++) {
        const Row *row = &timeline->rows.at[i];

        for (uint32_t step = 0; step < row->step_count; step++)
            link_step(arena, program, timeline, row->first_step + step, latest);
        note_writes(program, timeline, row, latest);
    }
}
