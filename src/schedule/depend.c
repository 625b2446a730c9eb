/* The dependences within a window. */
#include "program/relax.h"
#include "schedule/plan.h"

enum { MASK_WORDS = WINDOW_LIMIT / 64, NO_NODE = UINT16_MAX };

typedef struct {
    uint64_t word[MASK_WORDS];
} NodeMask;

/* The accesses to one register since it was last written outright; all ones at first. */
typedef struct {
    uint16_t writer, last_touch;
    uint16_t write_stage;
    uint16_t untouched; /* Bit 0 until a plain read, and bit 1 until a sticky one. */
} History;

typedef struct {
    uint16_t node, previous;
    bool sticky;
} Touch;
typedef VEC(Touch) Touches;

typedef struct {
    const Footprint *footprint; /* NULL if it moves the stack. */
    uint16_t node;
    NodeMask follows; /* Itself, and the earlier accesses that it is ordered after. */
} MemoryAccess;

typedef struct {
    Arena *arena;
    const Window *window;
    const Machine *machine;
    Problem problem;
    uint16_t id; /* Of the task being added. */
    Task *task;
    int32_t true_head[WINDOW_LIMIT]; /* As Task.head, if no register were reused. */
    History registers[REG_LIMIT];
    Touches touches;
    VEC(MemoryAccess) memory; /* Since the last barrier. */
    uint32_t writes_end;      /* From here on, those only read. */
    uint32_t barrier;         /* The last, or NONE. */
    bool frame_open;          /* The stack pointer has been written. */
    RegSet saved;
    uint16_t saves[AR_LIMIT];
    unsigned save_count;
} Builder;

/* Renaming can remove one that is due to `reuse`. There is room for an arc from each task. */
static inline void add_arc(Builder *builder, uint32_t from, int latency, bool reuse)
{
    Problem *problem = &builder->problem;
    Task *source = &problem->tasks[from], *task = builder->task;
    const uint16_t newest = source->first_arc[FORWARD];
    const uint16_t id = builder->id;

    if (from == id)
        return;
    if (!source->node.slots || !task->node.slots)
        latency = MAX(latency, task_duration(source));
    task->head = MAX(task->head, source->head + latency);
    if (!reuse)
        builder->true_head[id] = MAX(builder->true_head[id], builder->true_head[from] + latency);
    if (problem->arcs.at[newest].end[FORWARD] == id) {
        problem->arcs.at[newest].latency = (int16_t)MAX(problem->arcs.at[newest].latency, latency);
        return;
    }
    const uint16_t arc = (uint16_t)problem->arcs.count++;
    problem->arcs.at[arc] =
        (Arc){{id, (uint16_t)from}, (int16_t)latency, {newest, task->first_arc[BACKWARD]}};
    source->first_arc[FORWARD] = task->first_arc[BACKWARD] = arc;
    source->arc_count[FORWARD]++;
    task->arc_count[BACKWARD]++;
}

/* Sticky flags commute with each other, but not with a plain read. */
static void order_flags(Builder *builder, const History *state, bool sticky)
{
    for (uint16_t i = state->last_touch; i != NO_NODE; i = builder->touches.at[i].previous)
        if (builder->touches.at[i].sticky != sticky)
            add_arc(builder, builder->touches.at[i].node, !sticky, false);
}

static inline void add_read(Builder *builder, Reg reg, unsigned stage, bool sticky)
{
    History *state = &builder->registers[reg];

    if (state->writer != NO_NODE)
        add_arc(builder, state->writer,
                register_delay(builder->machine, reg, state->write_stage, stage), false);
    else if (reg < PROFILE_REGS)
        builder->task->release =
            MAX(builder->task->release, builder->window->entry.at[reg] - (int32_t)stage);
    if (!(state->untouched >> !sticky & 1))
        order_flags(builder, state, sticky);
    builder->touches.at[builder->touches.count] = (Touch){builder->id, state->last_touch, sticky};
    state->last_touch = (uint16_t)builder->touches.count++;
    state->untouched &= (uint16_t) ~(1U << sticky);
}

static inline void add_write(Builder *builder, Reg reg, unsigned stage)
{
    History *state = &builder->registers[reg];

    /* Any reader since is already after the last writer. */
    if (state->writer != NO_NODE && state->last_touch == NO_NODE)
        add_arc(builder, state->writer, 1, true);
    for (uint16_t i = state->last_touch; i != NO_NODE; i = builder->touches.at[i].previous)
        add_arc(builder, builder->touches.at[i].node, builder->touches.at[i].sticky, true);
    *state = (History){builder->id, NO_NODE, (uint16_t)stage, UINT16_MAX};
    /* Unwind tables may describe a run of saves only after its last, so none is overwritten before.
     * This holds with or without the tables, as they must not change the schedule. */
    if (builder->save_count && regset_has(&builder->saved, reg)) {
        regset_remove(&builder->saved, reg);
        for (unsigned i = 0; i < builder->save_count; i++)
            add_arc(builder, builder->saves[i], 0, true);
    }
}

static void add_registers(Builder *builder, const Op *op)
{
    READ_EACH (access, builder->machine, op)
        add_read(builder, op_register(op, access), access->read, access->sticky);
    WRITE_EACH (access, builder->machine, op)
        if (!access->sticky)
            add_write(builder, op_register(op, access), access->write);
}

/* A relaxed line takes the cycles of its expansion, and its stages count from the first. */
static void add_relaxed_registers(Builder *builder, Node *node)
{
    const Machine *machine = builder->machine;
    const Op *op = &node->op;
    Rehearsal rehearsal = {.machine = machine};
    Op steps[EXPANSION_LIMIT];
    const unsigned count =
        op_has(machine, op, TRAIT_CONTROL) ? 0 : relax_expand(machine, op, steps);
    Demand demand;

    rehearsal_start(&rehearsal, NULL, &demand);
    for (unsigned i = 0; i < count; i++) {
        steps[i].flags = 0;
        rehearsal_issue(&rehearsal, &steps[i], 1);
    }
    node->extra_cycles = (uint8_t)(MAX(1, MIN(rehearsal_cycles(&rehearsal), UINT8_MAX)) - 1);
    READ_EACH (access, machine, op) {
        const Reg reg = op_register(op, access);

        add_read(builder, reg,
                 reg < PROFILE_REGS && demand.at[reg] != NOT_READ ? demand.at[reg] : access->read,
                 false);
    }
    WRITE_EACH (access, machine, op) {
        const Reg reg = op_register(op, access);
        const uint64_t ready = rehearsal.board.ready[reg];

        add_write(builder, reg,
                  ready ? (unsigned)(ready - rehearsal.start) - machine->registers[reg].lag
                        : access->write);
    }
}

static bool conflict(const Builder *builder, const Footprint *a, const Footprint *b)
{
    return !a || !b ||
           ((a->writes || b->writes) && !footprints_apart(builder->window->lineages, a, b));
}

static void add_memory(Builder *builder, const Footprint *footprint)
{
    const bool only_reads = footprint && !footprint->writes;
    MemoryAccess access = {footprint, builder->id, {{0}}};

    for (uint32_t i = only_reads ? builder->writes_end : builder->memory.count; i-- > 0;) {
        const MemoryAccess *earlier = &builder->memory.at[i];

        if ((access.follows.word[i / 64] >> i % 64 & 1) ||
            !conflict(builder, earlier->footprint, footprint))
            continue;
        add_arc(builder, earlier->node, 1, false);
        for (unsigned word = 0; word < MASK_WORDS; word++)
            access.follows.word[word] |= earlier->follows.word[word];
    }
    access.follows.word[builder->memory.count / 64] |= UINT64_C(1) << builder->memory.count % 64;
    builder->memory.at[builder->memory.count++] = access;
    if (!only_reads)
        builder->writes_end = builder->memory.count;
}

/* A drain stands for the gather that fills its register, if that is in sight. */
static const Footprint *drained_footprint(const Builder *builder, const Op *op)
{
    static const Footprint anywhere = {0};
    const Opcode *info = op_info(builder->machine, op);

    for (unsigned i = 0; i < info->operand_count; i++) {
        const uint16_t gather = builder->registers[op->reg[i]].writer;

        if (info->operand[i].file == FILE_GVR && gather != NO_NODE &&
            op_gathers_afresh(builder->machine, &builder->window->ops[gather]))
            return &builder->window->footprints[gather];
    }
    return &anywhere;
}

static void note_save(Builder *builder, const Op *op)
{
    if (op_info(builder->machine, op)->action == ACTION_STORE &&
        regset_has(&builder->machine->stack_pointer, op->reg[1]) &&
        builder->registers[op->reg[0]].writer == NO_NODE && builder->save_count < AR_LIMIT) {
        regset_add(&builder->saved, op->reg[0]);
        builder->saves[builder->save_count++] = builder->id;
    }
}

/* It need follow only the tasks that nothing else does. */
static void add_barrier(Builder *builder)
{
    for (uint32_t i = builder->barrier + 1; i < builder->id; i++) {
        const Task *earlier = &builder->problem.tasks[i];

        builder->true_head[builder->id] =
            MAX(builder->true_head[builder->id], builder->true_head[i]);
        if (earlier->arc_count[FORWARD] == 0)
            add_arc(builder, i, 0, false);
    }
    builder->barrier = builder->id;
    builder->memory.count = builder->writes_end = 0;
}

static void add_accesses(Builder *builder, const Op *op, Reg stack_pointer)
{
    const Opcode *info = op_info(builder->machine, op);

    if (stack_pointer < REG_LIMIT && builder->registers[stack_pointer].writer == builder->id) {
        builder->frame_open = true;
        add_memory(builder, NULL);
    } else if (info->memory.kind != MEMORY_NONE)
        add_memory(builder, &builder->window->footprints[builder->id]);
    else if (info->traits & TRAIT_DRAIN)
        add_memory(builder, drained_footprint(builder, op));
    if (builder->frame_open)
        note_save(builder, op);
}

static void add_task(Builder *builder, const Op *op, Reg stack_pointer)
{
    const Window *window = builder->window;
    const Opcode *info = op_info(builder->machine, op);
    const uint16_t id = builder->id = (uint16_t)builder->problem.count;
    Task *task = builder->task = &builder->problem.tasks[builder->problem.count++];

    VEC_RESERVE(builder->arena, builder->problem.arcs, id);
    VEC_RESERVE(builder->arena, builder->touches, info->access_count);
    *task = (Task){
        .node = {*op, window->single_issue ? 0 : permitted_slots(window->pass->permits, op), 0}};
    builder->true_head[id] = 0;
    if (builder->barrier != NONE)
        add_arc(builder, builder->barrier, 1, false);
    if (info->traits & (TRAIT_BARRIER | TRAIT_CONTROL))
        add_barrier(builder);
    if (op->flags & OP_RELAXED)
        add_relaxed_registers(builder, &task->node);
    else
        add_registers(builder, op);
    if (!(info->traits & TRAIT_BARRIER))
        add_accesses(builder, op, stack_pointer);
    task->head = MAX(task->head, task->release);
    builder->true_head[id] = MAX(builder->true_head[id], task->release);
}

/* Returns the longest path of true dependences. */
static int32_t set_tails(Builder *builder)
{
    const Machine *machine = builder->machine;
    int32_t longest = 0;

    for (uint32_t id = 0; id < builder->problem.count; id++) {
        Task *task = &builder->problem.tasks[id];
        int32_t tail = task_duration(task);

        WRITE_EACH (access, machine, &task->node.op) {
            const Reg reg = op_register(&task->node.op, access);

            if (builder->registers[reg].writer == id && reg < PROFILE_REGS)
                tail = MAX(tail, builder->registers[reg].write_stage + machine->registers[reg].lag -
                                     builder->window->demand.at[reg]);
        }
        task->tail = tail;
        longest = MAX(longest, builder->true_head[id] + tail);
    }
    return longest;
}

/* The builder is large, so only what is read before it is written is set. */
static void builder_start(Builder *builder, Arena *arena, const Window *window)
{
    builder->arena = arena;
    builder->window = window;
    builder->machine = window->pass->program->machine;
    builder->problem =
        (Problem){.machine = builder->machine, .tasks = NEW_RAW(arena, Task, window->count)};
    VEC_RESERVE(arena, builder->problem.arcs, 6 * (size_t)window->count);
    VEC_PUSH(arena, builder->problem.arcs, (Arc){.end = {NO_NODE, NO_NODE}});
    builder->touches =
        (Touches){NEW_RAW(arena, Touch, 4 * (size_t)window->count), 0, 4 * window->count};
    builder->memory.at = NEW_RAW(arena, MemoryAccess, window->count);
    builder->memory.count = builder->writes_end = builder->save_count = 0;
    builder->barrier = NONE;
    builder->frame_open = false;
    builder->saved = (RegSet){{0}};
    memset(builder->registers, 0xff, sizeof builder->registers);
}

Problem problem_build(Arena *arena, const Window *window, const Op *ops)
{
    const Reg stack_pointer = (Reg)regset_next(&window->pass->program->machine->stack_pointer, 0);
    Builder builder;

    builder_start(&builder, arena, window);
    for (uint32_t i = 0; i < window->count; i++)
        add_task(&builder, &ops[i], stack_pointer);
    problem_bound(&builder.problem, window->pass->permits, set_tails(&builder));
    return builder.problem;
}
