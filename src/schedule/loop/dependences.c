/* The edges of a loop's graph, within an iteration and between iterations. */
#include "program/relax.h"
#include "schedule/loop/problem.h"

typedef struct Builder {
    Arena *arena;
    Problem *problem;
    const Machine *machine;
    const Step *steps;
    uint32_t count;
    VEC(Edge) edges;
} Builder;

static void add_edge(Builder *self, uint32_t from, uint32_t to, int latency, uint32_t distance,
                     EdgeKind kind, Reg reg)
{
    if (from != to || latency > 0)
        VEC_PUSH(self->arena, self->edges,
                 (Edge){from, to, (int16_t)latency, (uint8_t)distance, (uint8_t)kind, reg});
}

/* A relaxed line has its result when the last instruction of its expansion does. */
static unsigned result_stage(const Machine *machine, const Op *op, unsigned stage)
{
    Op expansion[EXPANSION_LIMIT];

    if (!(op->flags & OP_RELAXED))
        return stage;
    const unsigned length = relax_expand(machine, op, expansion);
    return op_info(machine, &expansion[length - 1])->operand[0].write;
}

static void add_flow(Builder *self, uint32_t from, unsigned write, uint32_t to, unsigned read,
                     uint32_t distance, Reg reg)
{
    const unsigned stage = result_stage(self->machine, &self->steps[from].op, write);

    add_edge(self, from, to, register_delay(self->machine, reg, stage, read), distance, EDGE_FLOW,
             reg);
}

/* Whatever else reads a value must do so before it is overwritten in place. */
static void add_overwrite_edges(Builder *self, uint32_t writer, unsigned operand)
{
    const Step *step = &self->steps[writer];
    const Producer old = step->producer[operand];
    const Web *web = &self->problem->webs.at[step->binding[operand].web];

    for (const Touch *touch = web->touches.at; touch < web->touches.at + web->touches.count;
         touch++) {
        const Producer read = self->steps[touch->step].producer[touch->operand];

        if (read.step == old.step && read.operand == old.operand)
            add_edge(self, touch->step, writer, 0, (uint32_t)(old.distance - read.distance),
                     EDGE_ANTI, step->op.reg[operand]);
    }
}

static void add_value_edges(Builder *self, uint32_t index)
{
    const Step *step = &self->steps[index];
    const Opcode *info = op_info(self->machine, &step->op);

    for (unsigned operand = 0; operand < info->operand_count; operand++) {
        const Producer producer = step->producer[operand];

        if (producer.step == NONE)
            continue;
        const Opcode *source = op_info(self->machine, &self->steps[producer.step].op);
        add_flow(self, producer.step, source->operand[producer.operand].write, index,
                 info->operand[operand].read, producer.distance, step->op.reg[operand]);
        if (info->operand[operand].write)
            add_overwrite_edges(self, index, operand);
    }
}

typedef struct Use {
    uint32_t step;
    uint8_t read, write;
    bool sticky;
} Use;

static uint32_t find_uses(const Builder *self, Reg reg, Use *uses)
{
    uint32_t count = 0;

    for (uint32_t i = 0; i < self->count; i++) {
        const Step *step = &self->steps[i];
        Use use = {.step = i};

        if (step->floats && step->pointer == reg)
            continue;
        ACCESS_EACH (access, self->machine, &step->op) {
            if (op_register(&step->op, access) != reg)
                continue;
            if (access->read && (!use.read || access->read < use.read))
                use.read = access->read;
            use.write = MAX(use.write, access->write);
            use.sticky = access->sticky;
        }
        if (use.read || use.write)
            uses[count++] = use;
    }
    return count;
}

/* Puts the uses in the order of the body, with the unrolled copies of each together. */
static void gather_copies(const Builder *self, Use *uses, uint32_t count)
{
    for (uint32_t i = 1; i < count; i++) {
        const Use use = uses[i];
        uint32_t at = i;

        while (at > 0 && self->steps[uses[at - 1].step].position > self->steps[use.step].position)
            at--;
        memmove(uses + at + 1, uses + at, (i - at) * sizeof *uses);
        uses[at] = use;
    }
}

/* A register that keeps its name keeps the order of its accesses. Sticky ones commute, but are
 * simply kept in order in the rare body that also reads or sets their flags. */
static void add_register_edges(Builder *self, Reg reg, Use *uses)
{
    const uint32_t count = find_uses(self, reg, uses);
    uint32_t sticky = 0, writer = NONE;

    if (self->problem->style.shares_shifts && regset_has(&self->machine->shift_amount, reg))
        gather_copies(self, uses, count);
    for (uint32_t i = 0; i < count; i++) {
        sticky += uses[i].sticky;
        writer = uses[i].write ? i : writer;
    }
    for (uint32_t i = 0; i < count && sticky < count && writer != NONE; i++) {
        const Use *use = &uses[i], *last = &uses[writer];
        uint32_t next = (i + 1) % count;

        while (!uses[next].write)
            next = (next + 1) % count;
        if (use->read && !use->sticky)
            add_flow(self, last->step, last->write, use->step, use->read, writer >= i, reg);
        /* A closing branch goes last in its bundle, so nothing there may write what it reads. */
        add_edge(self, use->step, uses[next].step, use->write || self->steps[use->step].closes,
                 next <= i, use->write ? EDGE_OUTPUT : EDGE_ANTI, reg);
        writer = use->write ? i : writer;
    }
}

/* A floating access may issue between any two updates of its pointer that leave it an offset. */
static void add_window_edges(Builder *self, uint32_t index, uint32_t *updates)
{
    const Step *step = &self->steps[index];
    const Permits *permits = self->problem->site->permits;
    int32_t count = 0, before = 0, offset = step->offset;

    for (uint32_t i = 0; i < self->count; i++) {
        if (!self->steps[i].advance || self->steps[i].pointer != step->pointer)
            continue;
        updates[count++] = i;
        before += i < index;
        offset -= i < index ? self->steps[i].advance : 0;
    }
    for (int32_t way = -1; way <= 1 && count; way += 2) {
        int32_t at = way < 0 ? before - 1 : before, moved = offset;

        for (; way * at < HORIZON * count; at += way) {
            moved -= way * self->steps[updates[floor_modulo(at, count)]].advance;
            if (!permitted_immediate(permits, step->op.opcode, moved))
                break;
        }
        const uint32_t update = updates[floor_modulo(at, count)];
        const uint32_t distance = (uint32_t)(way * floor_divide(at, count));
        if (way < 0)
            add_edge(self, update, index, 1, distance, EDGE_FLOW, step->pointer);
        else
            add_edge(self, index, update, 0, distance, EDGE_ANTI, step->pointer);
    }
}

static void add_memory_edge(Builder *self, uint32_t from, uint32_t to)
{
    const Step *a = &self->steps[from], *b = &self->steps[to];
    const int32_t unroll = self->problem->style.unroll;
    int32_t gap;
    /* What is not regular overlaps in the next iteration or never. */
    const int32_t horizon = reaches_related(a->reach, b->reach, &gap) ? HORIZON / unroll : 1;

    for (int32_t distance = from >= to; distance <= horizon; distance++)
        if (reaches_overlap(self->problem->site, a->reach, b->reach,
                            distance * unroll + b->copy - a->copy)) {
            add_edge(self, from, to, 1, (uint32_t)distance, EDGE_MEMORY, NO_REG);
            return;
        }
}

static void add_memory_edges(Builder *self)
{
    for (uint32_t from = 0; from < self->count; from++) {
        const Reach *a = self->steps[from].reach;

        for (uint32_t to = 0; a && to < self->count; to++) {
            const Reach *b = self->steps[to].reach;

            if (b && from != to && (a->footprint.writes || b->footprint.writes))
                add_memory_edge(self, from, to);
        }
    }
}

/* Sorts edge numbers by their source or their destination; returns where each node's start. */
static uint32_t *index_edges(const Builder *self, const Edge *edges, bool by_source,
                             uint32_t *order)
{
    uint32_t *first = NEW(self->arena, uint32_t, self->count + 2);

    for (uint32_t i = 0; i < self->edges.count; i++)
        first[(by_source ? edges[i].from : edges[i].to) + 2]++;
    for (uint32_t node = 2; node < self->count + 2; node++)
        first[node] += first[node - 1];
    for (uint32_t i = 0; i < self->edges.count; i++)
        order[first[(by_source ? edges[i].from : edges[i].to) + 1]++] = i;
    return first;
}

static void finish_graph(Builder *self)
{
    Problem *problem = self->problem;
    Graph *graph = &problem->graph;

    graph->machine = self->machine;
    for (uint32_t i = 0; i < self->count; i++) {
        const Op *op = &self->steps[i].op;

        VEC_PUSH(self->arena, graph->nodes,
                 (Node){.op = *op, .slots = permitted_slots(problem->site->permits, op)});
        problem->extra_cycles += op_extra_cycles(self->machine, op);
    }
    problem->in = NEW_RAW(self->arena, uint32_t, self->edges.count);
    problem->first_out = index_edges(self, self->edges.at, true, problem->in);
    VEC_RESERVE(self->arena, graph->edges, self->edges.count + 1);
    for (uint32_t i = 0; i < self->edges.count; i++)
        graph->edges.at[graph->edges.count++] = self->edges.at[problem->in[i]];
    problem->first_in = index_edges(self, graph->edges.at, false, problem->in);
}

void dependences_build(Arena *arena, Problem *problem)
{
    Builder self = {.arena = arena,
                    .problem = problem,
                    .machine = problem->site->machine,
                    .steps = problem->steps.at,
                    .count = problem->steps.count};
    Use *uses = NEW_RAW(arena, Use, self.count);
    uint32_t *updates = NEW_RAW(arena, uint32_t, self.count);

    for (uint32_t i = 0; i < self.count; i++) {
        add_value_edges(&self, i);
        if (self.steps[i].floats)
            add_window_edges(&self, i, updates);
    }
    REGSET_EACH (reg, &problem->fixed)
        add_register_edges(&self, (Reg)reg, uses);
    add_memory_edges(&self);
    finish_graph(&self);
}
