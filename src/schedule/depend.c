/* The dependences within a window. */
#include "program/relax.h"
#include "schedule/window.h"

enum { MASK_WORDS = WINDOW_LIMIT / 64, NO_NODE = UINT16_MAX };

typedef struct {
    uint64_t word[MASK_WORDS];
} NodeMask;

/* The accesses to one register since it was last written outright. */
typedef struct {
    uint16_t writer, last_touch;
    uint8_t write_stage;
} History;

typedef struct {
    uint16_t node, previous;
    bool sticky;
} Touch;

typedef struct {
    Footprint footprint;
    uint16_t node;
    bool moves_stack;
    NodeMask follows; /* The earlier accesses that it is already ordered after. */
} MemoryAccess;

typedef struct {
    Arena *arena;
    const Window *window;
    const Machine *machine;
    Problem problem;
    History registers[REG_LIMIT];
    VEC(Touch) touches;
    VEC(MemoryAccess) memory;
    uint32_t barrier;    /* The last, or NONE. */
    uint32_t first_edge; /* Of the node being added. */
    bool frame_open;     /* The stack pointer has been written. */
    RegSet saved;
    VEC(uint16_t) saves;
} Builder;

static void add_edge(Builder *builder, uint32_t from, int latency, EdgeKind kind, Reg reg)
{
    Graph *graph = &builder->problem.graph;
    const uint32_t to = graph->nodes.count - 1;
    const Node *source = &graph->nodes.at[from];

    if (from == to)
        return;
    if (!source->slots || !graph->nodes.at[to].slots)
        latency = MAX(latency, 1 + source->extra_cycles);
    if (graph->edges.count > builder->first_edge) {
        Edge *last = &graph->edges.at[graph->edges.count - 1];

        if (last->from == from) {
            last->latency = (int16_t)MAX(last->latency, latency);
            return;
        }
    }
    VEC_PUSH(builder->arena, graph->edges,
             (Edge){from, to, (int16_t)latency, 0, (uint8_t)kind, reg});
}

static void add_read(Builder *builder, Reg reg, unsigned stage, bool sticky)
{
    const uint16_t node = (uint16_t)(builder->problem.graph.nodes.count - 1);
    History *state = &builder->registers[reg];
    int32_t *release = &builder->problem.release[node];

    if (state->writer != NO_NODE)
        add_edge(builder, state->writer,
                 register_delay(builder->machine, reg, state->write_stage, stage), EDGE_FLOW, reg);
    else if (reg < PROFILE_REGS)
        *release = MAX(*release, builder->window->entry.at[reg] - (int32_t)stage);
    /* Sticky flags commute with each other, but not with a plain read. */
    if (register_file(builder->machine, reg) == FILE_STATE)
        for (uint16_t i = state->last_touch; i != NO_NODE; i = builder->touches.at[i].previous)
            if (builder->touches.at[i].sticky != sticky)
                add_edge(builder, builder->touches.at[i].node, !sticky,
                         sticky ? EDGE_ANTI : EDGE_FLOW, reg);
    VEC_PUSH(builder->arena, builder->touches, (Touch){node, state->last_touch, sticky});
    state->last_touch = (uint16_t)(builder->touches.count - 1);
}

static void add_write(Builder *builder, Reg reg, unsigned stage)
{
    History *state = &builder->registers[reg];

    if (state->writer != NO_NODE)
        add_edge(builder, state->writer, 1, EDGE_OUTPUT, reg);
    for (uint16_t i = state->last_touch; i != NO_NODE; i = builder->touches.at[i].previous) {
        const Touch *touch = &builder->touches.at[i];

        add_edge(builder, touch->node, touch->sticky, touch->sticky ? EDGE_OUTPUT : EDGE_ANTI, reg);
    }
    *state = (History){(uint16_t)(builder->problem.graph.nodes.count - 1), NO_NODE, (uint8_t)stage};
    /* Unwind tables may describe a run of saves only after its last, so none is overwritten before.
     * This holds with or without the tables, as they must not change the schedule. */
    if (regset_has(&builder->saved, reg)) {
        regset_remove(&builder->saved, reg);
        for (uint32_t i = 0; i < builder->saves.count; i++)
            add_edge(builder, builder->saves.at[i], 0, EDGE_ORDER, NO_REG);
    }
}

static void add_registers(Builder *builder, const Op *op)
{
    ACCESS_EACH (access, builder->machine, op)
        if (access->read)
            add_read(builder, op_register(op, access), access->read, access->sticky);
    ACCESS_EACH (access, builder->machine, op)
        if (access->write && !access->sticky)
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
    ACCESS_EACH (access, machine, op) {
        const Reg reg = op_register(op, access);

        if (access->read)
            add_read(builder, reg,
                     reg < PROFILE_REGS && demand.at[reg] != NOT_READ ? demand.at[reg]
                                                                      : access->read,
                     false);
    }
    ACCESS_EACH (access, machine, op) {
        const Reg reg = op_register(op, access);
        const uint64_t ready = rehearsal.board.ready[reg];

        if (access->write)
            add_write(builder, reg,
                      ready ? (unsigned)(ready - rehearsal.start) - machine->registers[reg].lag
                            : access->write);
    }
}

static bool conflict(const Builder *builder, const MemoryAccess *a, const MemoryAccess *b)
{
    if (a->moves_stack || b->moves_stack)
        return true;
    return (a->footprint.writes || b->footprint.writes) &&
           !footprints_apart(builder->window->lineages, &a->footprint, &b->footprint);
}

static void add_memory(Builder *builder, MemoryAccess access)
{
    for (uint32_t i = builder->memory.count; i-- > 0;) {
        const MemoryAccess *earlier = &builder->memory.at[i];

        if ((access.follows.word[i / 64] >> i % 64 & 1) || !conflict(builder, earlier, &access))
            continue;
        add_edge(builder, earlier->node, 1, EDGE_MEMORY, NO_REG);
        for (unsigned word = 0; word < MASK_WORDS; word++)
            access.follows.word[word] |= earlier->follows.word[word];
    }
    VEC_PUSH(builder->arena, builder->memory, access);
}

/* A drain stands for the gather that fills its register, if that is in sight. */
static Footprint drained_footprint(const Builder *builder, const Op *op)
{
    const Opcode *info = op_info(builder->machine, op);

    for (unsigned i = 0; i < info->operand_count; i++) {
        const uint16_t gather = builder->registers[op->reg[i]].writer;

        if (info->operand[i].file == FILE_GVR && gather != NO_NODE &&
            op_info(builder->machine, &builder->window->ops[gather])->memory.kind == MEMORY_GATHER)
            return builder->window->footprints[gather];
    }
    return (Footprint){0};
}

static void note_save(Builder *builder, const Op *op, uint16_t node)
{
    const Opcode *info = op_info(builder->machine, op);

    if (builder->frame_open && info->action == ACTION_STORE &&
        regset_has(&builder->machine->stack_pointer, op->reg[1]) &&
        builder->registers[op->reg[0]].writer == NO_NODE && builder->saves.count < AR_LIMIT) {
        regset_add(&builder->saved, op->reg[0]);
        VEC_PUSH(builder->arena, builder->saves, node);
    }
}

static void add_node(Builder *builder, const Op *op, Reg stack_pointer)
{
    const Window *window = builder->window;
    Graph *graph = &builder->problem.graph;
    const uint16_t id = (uint16_t)graph->nodes.count;
    const Opcode *info = op_info(builder->machine, op);
    Node *node = &graph->nodes.at[graph->nodes.count++];

    *node = (Node){*op, window->single_issue ? 0 : permitted_slots(window->pass->permits, op), 0};
    builder->first_edge = graph->edges.count;
    if (builder->barrier != NONE)
        add_edge(builder, builder->barrier, 1, EDGE_ORDER, NO_REG);
    if (info->traits & (TRAIT_BARRIER | TRAIT_CONTROL)) {
        for (uint32_t i = builder->barrier + 1; i < id; i++)
            add_edge(builder, i, 0, EDGE_ORDER, NO_REG);
        builder->barrier = id;
        builder->memory.count = 0;
    }
    if (op->flags & OP_RELAXED)
        add_relaxed_registers(builder, node);
    else
        add_registers(builder, op);
    if (info->traits & TRAIT_BARRIER)
        return;
    if (stack_pointer < REG_LIMIT && builder->registers[stack_pointer].writer == id) {
        builder->frame_open = true;
        add_memory(builder, (MemoryAccess){.node = id, .moves_stack = true});
    } else if (info->memory.kind != MEMORY_NONE)
        add_memory(builder, (MemoryAccess){.footprint = window->footprints[id], .node = id});
    else if (info->traits & TRAIT_DRAIN)
        add_memory(builder,
                   (MemoryAccess){.footprint = drained_footprint(builder, op), .node = id});
    note_save(builder, op, id);
}

static void set_tails(Builder *builder)
{
    const Graph *graph = &builder->problem.graph;

    for (uint32_t id = 0; id < graph->nodes.count; id++) {
        const Op *op = &graph->nodes.at[id].op;
        int32_t tail = 1 + graph->nodes.at[id].extra_cycles;

        ACCESS_EACH (access, builder->machine, op) {
            const Reg reg = op_register(op, access);

            if (access->write && reg < PROFILE_REGS && builder->registers[reg].writer == id)
                tail = MAX(tail, builder->registers[reg].write_stage +
                                     builder->machine->registers[reg].lag -
                                     builder->window->demand.at[reg]);
        }
        builder->problem.tail[id] = tail;
    }
}

Problem problem_build(Arena *arena, const Window *window, const Op *ops)
{
    const Machine *machine = window->pass->program->machine;
    const Reg stack_pointer = (Reg)regset_next(&machine->stack_pointer, 0);
    Builder builder = {.arena = arena,
                       .window = window,
                       .machine = machine,
                       .problem = {.graph.machine = machine,
                                   .release = NEW(arena, int32_t, window->count),
                                   .tail = NEW_RAW(arena, int32_t, window->count)},
                       .barrier = NONE};

    memset(builder.registers, 0xff, sizeof builder.registers);
    VEC_RESERVE(arena, builder.problem.graph.nodes, window->count);
    VEC_RESERVE(arena, builder.problem.graph.edges, 5 * (size_t)window->count);
    VEC_RESERVE(arena, builder.touches, 2 * (size_t)window->count);
    for (uint32_t i = 0; i < window->count; i++)
        add_node(&builder, &ops[i], stack_pointer);
    set_tails(&builder);
    return builder.problem;
}
