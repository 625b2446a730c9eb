/* Exact search and the lower bounds, against trying every assignment of small random graphs. */
#include "base/hash.h"
#include "machine/slots.h"
#include "schedule/exact.h"
#include "schedule/plan.h"
#include "tests/support/support.h"

enum { NODES = 7, TRIALS = 150 };

static bool row_is_legal(const ExactQuestion *question, const int32_t *cycles, uint32_t placed)
{
    const Graph *graph = question->graph;
    const int32_t rows = question->interval ? (int32_t)question->interval : INT32_MAX;
    SlotSet allowed[NODES];
    Placement placement;
    Ports ports = {0};
    unsigned count = 0;

    for (uint32_t i = 0; i <= placed; i++) {
        if (cycles[i] % rows == cycles[placed] % rows) {
            allowed[count++] = graph->nodes.at[i].slots;
            ports_add(&ports, op_info(graph->machine, &graph->nodes.at[i].op));
        }
    }
    return count == 1 || (ports_broken_rule(graph->machine, &ports) == RULE_COUNT &&
                          slots_place(graph->machine, allowed, count, UINT32_MAX, &placement));
}

static bool fits(const ExactQuestion *question, const int32_t *cycles, uint32_t placed)
{
    for (uint32_t i = 0; i < question->graph->edges.count; i++) {
        const Edge *edge = &question->graph->edges.at[i];

        if (MAX(edge->from, edge->to) == placed &&
            cycles[edge->to] + edge->distance * (int32_t)question->interval <
                cycles[edge->from] + edge->latency)
            return false;
    }
    return cycles[placed] >= question->earliest[placed] &&
           cycles[placed] <= question->latest[placed] && row_is_legal(question, cycles, placed);
}

static bool exists(const ExactQuestion *question, int32_t *cycles, uint32_t next)
{
    if (next == NODES)
        return true;
    for (cycles[next] = question->earliest[next]; cycles[next] <= question->latest[next];
         cycles[next]++)
        if (fits(question, cycles, next) && exists(question, cycles, next + 1))
            return true;
    return false;
}

static Graph random_graph(uint64_t *seed, const Machine *machine, bool loops)
{
    Graph graph = {.machine = machine};

    for (uint32_t to = 0; to < NODES; to++) {
        const OpcodeId id = (OpcodeId)random_below(seed, machine->opcode_count);
        const uint32_t from = random_below(seed, 2 * NODES);

        VEC_PUSH(test_arena(), graph.nodes,
                 (Node){.op.opcode = id,
                        .slots = machine->opcodes[id].confirmed & ~machine->lone_slots});
        if (from < to || (loops && from < NODES))
            VEC_PUSH(
                test_arena(), graph.edges,
                (Edge){from, to, (int16_t)random_below(seed, 3), from >= to, EDGE_FLOW, NO_REG});
    }
    return graph;
}

START_TEST(exact_search_is_exact)
{
    Machine *machine = arena_copy(test_arena(), machine_builtin(), 1, sizeof *machine);
    unsigned found = 0, impossible = 0;
    uint64_t seed = 7;

    /* Few enough that the ports bind. */
    machine->read_ports = 4;
    for (unsigned trial = 0; trial < TRIALS; trial++) {
        const Graph graph = random_graph(&seed, machine, _i);
        const uint32_t rows = 3 + random_below(&seed, 3);
        int32_t earliest[NODES] = {0}, latest[NODES], cycles[NODES], tried[NODES];
        const ExactQuestion question = {&graph, _i ? rows : 0, earliest, latest, 0};

        for (uint32_t i = 0; i < NODES; i++)
            latest[i] = (int32_t)rows - 1 + _i;
        const bool possible = exists(&question, tried, 0);
        ck_assert_int_eq(exact_schedule(test_arena(), &question, cycles),
                         possible ? VERDICT_FOUND : VERDICT_IMPOSSIBLE);
        for (uint32_t i = 0; i < NODES && possible; i++)
            ck_assert(fits(&question, cycles, i));
        ck_assert(!possible || resource_bound(test_arena(), &graph, 1, NULL) <= rows);
        ++*(possible ? &found : &impossible);
    }
    ck_assert(found > TRIALS / 10 && impossible > TRIALS / 10);
}
END_TEST

/* Plain operations on a few registers, so that they depend on each other in every way. */
static void random_ops(uint64_t *seed, const Machine *machine, Op *ops)
{
    for (Op *op = ops; op < ops + NODES; op++) {
        do
            *op =
                (Op){.opcode = (OpcodeId)random_below(seed, machine->opcode_count), .symbol = NONE};
        while (op_has(machine, op, TRAIT_BARRIER | TRAIT_CONTROL));
        const Opcode *info = op_info(machine, op);

        for (unsigned i = 0; i < info->operand_count; i++)
            if (info->operand[i].kind == OPERAND_REGISTER)
                op->reg[i] = (Reg)(machine->files[info->operand[i].file].first +
                                   (info->operand[i].span > 1 ? 0 : random_below(seed, 4)));
    }
}

static bool has_plan_of(const Problem *problem, int32_t length)
{
    const Graph graph = problem_graph(test_arena(), problem);
    int32_t earliest[NODES], latest[NODES], cycles[NODES];

    for (uint32_t i = 0; i < NODES; i++) {
        earliest[i] = problem->tasks[i].release;
        latest[i] = length - problem->tasks[i].tail;
    }
    return exact_schedule(test_arena(), &(ExactQuestion){&graph, 0, earliest, latest, 0}, cycles) ==
           VERDICT_FOUND;
}

/* A block that meets them is called optimal, and is searched no further. */
START_TEST(no_plan_beats_the_bounds_of_a_window)
{
    const Program *program = test_read("nop", NULL);
    const Pass pass = {.program = program, .permits = permits_learn(test_arena(), program, false)};
    const Footprint footprints[NODES] = {0};
    Op ops[NODES];
    Window window = {.pass = &pass, .ops = ops, .count = NODES, .footprints = footprints};
    unsigned met = 0;
    uint64_t seed = 11;

    for (unsigned trial = 0; trial < TRIALS; trial++) {
        random_ops(&seed, program->machine, ops);
        for (unsigned reg = 0; reg < PROFILE_REGS; reg++) {
            window.entry.at[reg] = (uint8_t)(trial % 2 ? random_below(&seed, STAGE_LIMIT - 2) : 0);
            window.demand.at[reg] = trial % 3 ? NOT_READ : (uint8_t)(8 + random_below(&seed, 4));
        }
        const Problem problem = problem_build(test_arena(), &window, ops);

        ck_assert(!has_plan_of(&problem, problem.bounds.length - 1));
        ck_assert_int_le(problem.bounds.resources, problem.bounds.renamed);
        ck_assert_int_le(problem.bounds.renamed, problem.bounds.length);
        met += has_plan_of(&problem, problem.bounds.length);
    }
    ck_assert_uint_gt(met, TRIALS / 2);
}
END_TEST

START_TEST(three_loads_take_a_cycle_and_a_half)
{
    const Program *program = test_read("l32i a2, a3, 0", NULL);
    const Node load = {program->ops.at[0], op_slots(program->machine, program->ops.at, false), 0};
    Graph graph = {.machine = program->machine};
    const char *limit;

    for (unsigned i = 0; i < 3; i++)
        VEC_PUSH(test_arena(), graph.nodes, load);
    ck_assert_uint_eq(resource_bound(test_arena(), &graph, 2, &limit), 3);
    ck_assert_str_eq(limit, "slots 0 and 1");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("exact");
    TCase *all = tcase_create("all");

    tcase_add_loop_test(all, exact_search_is_exact, 0, 2);
    tcase_add_test(all, no_plan_beats_the_bounds_of_a_window);
    tcase_add_test(all, three_loads_take_a_cycle_and_a_half);
    suite_add_tcase(suite, all);
    return suite;
}
