#include "schedule/loop/explain.h"

enum { CHAIN_SHOWN = 5 };

static const Edge *cycle_edge(const Problem *problem, uint32_t index)
{
    return &problem->graph.edges.at[problem->cycle.at[index]];
}

const char *explain_carrier(const Problem *problem)
{
    if (!problem->cycle.count)
        return NULL;
    const Edge *carried = cycle_edge(problem, problem->cycle.count - 1);
    return carried->reg == NO_REG ? "memory" : register_name(problem->site->machine, carried->reg);
}

/* The register that an access's address starts from, as far as one can be named. */
static Reg root_of(const Site *site, const Step *step)
{
    const Linear *address = &step->reach->footprint.address;
    const Opcode *info = op_info(site->machine, &step->op);
    Reg root = NO_REG;

    for (unsigned i = LINEAR_TERMS; i-- > 0;)
        if (address->scale[i] == 1 && address->unknown[i] < AR_LIMIT)
            root = (Reg)address->unknown[i];
    if (root == NO_REG && !address->scale[0] && info->memory.kind != MEMORY_NONE &&
        info->operand[info->memory.base_operand].kind == OPERAND_REGISTER)
        root = step->op.reg[info->memory.base_operand];
    return root;
}

const char *explain_advice(Arena *arena, const Problem *problem)
{
    const Site *site = problem->site;
    const char *advice = NULL;

    if (!rate_less(problem->resource, problem->recurrence))
        return NULL;
    for (uint32_t i = 0; i < problem->cycle.count; i++) {
        const Edge *edge = cycle_edge(problem, i);
        const Step *from = &problem->steps.at[edge->from], *to = &problem->steps.at[edge->to];
        int32_t distance;

        if (edge->kind != EDGE_MEMORY || reaches_related(from->reach, to->reach, &distance))
            continue;
        const Reg a = root_of(site, from), b = root_of(site, to);
        const char *first = opcode_name(site->machine, site->program->ops.at[from->origin].opcode);
        const char *second = opcode_name(site->machine, site->program->ops.at[to->origin].opcode);
        if (a != b && a != NO_REG && b != NO_REG &&
            !(from->reach->footprint.lineage.based_on & to->reach->footprint.lineage.based_on))
            return arena_printf(arena, "%s and %s may alias: add noalias %s, %s", first, second,
                                register_name(site->machine, MIN(a, b)),
                                register_name(site->machine, MAX(a, b)));
        if (edge->distance)
            advice = arena_printf(arena, "%s and a later iteration's %s may touch the same bytes",
                                  first, second);
    }
    return advice;
}

/* To two decimal places, without trailing zeros. */
static void put_rate(Text *out, Rate rate)
{
    const uint32_t hundredths =
        (uint32_t)(((uint64_t)rate.cycles * 100 + rate.iterations / 2) / rate.iterations);

    text_number(out, hundredths / 100);
    if (hundredths % 10)
        text_printf(out, ".%02u", hundredths % 100);
    else if (hundredths % 100)
        text_printf(out, ".%u", hundredths % 100 / 10);
}

/* Names each of the input's operations once, however often an unrolled chain meets it. */
static void put_chain(Text *out, const Problem *problem)
{
    OpId shown[CHAIN_SHOWN];
    unsigned count = 0;

    for (uint32_t i = 0; i < problem->cycle.count; i++) {
        const Step *step = &problem->steps.at[cycle_edge(problem, i)->from];
        unsigned seen = 0;

        while (seen < count && (shown[seen] != step->origin || step->closes))
            seen++;
        if (seen < count)
            continue;
        if (count == CHAIN_SHOWN) {
            text_put(out, " > ...");
            break;
        }
        text_printf(out, "%s%s", count ? " > " : " (",
                    opcode_name(problem->site->machine, step->op.opcode));
        shown[count++] = step->origin;
    }
    text_printf(out, ", through %s%s)", explain_carrier(problem),
                problem->with_lone ? ", plus lone operations" : "");
}

static void put_bounds(Text *out, const Problem *problem)
{

    text_put(out, "\t" LOOP_COMMENT "resource bound ");
    put_rate(out, problem->resource);
    text_printf(out, " (%s", problem->limit);
    if (problem->style.unroll > 1)
        text_printf(out, ", over %u iterations", problem->style.unroll);
    text_put(out, "), recurrence bound ");
    put_rate(out, problem->recurrence);
    if (problem->cycle.count)
        put_chain(out, problem);
    text_char(out, '\n');
}

static void put_standing(Text *out, const Outcome *outcome, bool may_alias)
{
    static const char *const words[] = {
        [STANDING_OPTIMAL] = "optimal",
        [STANDING_WHOLE] = "optimal",
        [STANDING_PROVED] = "optimal",
        [STANDING_SMALL_GAIN] = "too little is left to gain",
        [STANDING_REGISTERS] = "a lower interval needs more registers",
        [STANDING_SIZE] = "a lower interval needs too much code",
        [STANDING_TRIPS] = "a lower interval needs more iterations to pay",
        [STANDING_NOT_FOUND] = "no schedule was found at a lower interval",
    };
    const Machine *machine = outcome->problem->site->machine;

    const unsigned unroll = outcome_unroll(outcome);

    if (may_alias && outcome->standing <= STANDING_PROVED) {
        text_put(out, "limited by aliasing");
        return;
    }
    text_put(out, words[outcome->standing]);
    if (outcome->standing == STANDING_WHOLE || outcome->standing == STANDING_PROVED)
        text_printf(out, " to the %s cycle%s",
                    unroll == 1   ? "whole"
                    : unroll == 2 ? "half"
                                  : "quarter",
                    outcome->standing == STANDING_PROVED ? ", by exact search" : "");
    if (outcome->standing == STANDING_REGISTERS)
        text_printf(out, " (%s)", machine_string(machine, machine->files[outcome->scarce].name));
}

void explain_outcome(const Outcome *outcome, Text *out)
{
    const Kernel *kernel = &outcome->kernel;
    const char *advice = outcome->problem ? explain_advice(out->arena, outcome->problem) : NULL;

    text_put(out, "\t" LOOP_COMMENT);
    if (outcome->listed.iterations) {
        text_put(out, "interval ");
        put_rate(out, outcome->pipelined ? kernel->rate : outcome->listed);
        text_put(out, ", ");
    }
    if (outcome->pipelined)
        text_printf(out, "%d stages, unrolled x%u, %u bytes: ", kernel->stages,
                    kernel_pass_iterations(kernel), kernel->bytes);
    else
        text_put(out, "not pipelined: ");
    if (outcome->refusal)
        text_put(out, outcome->refusal);
    else if (outcome->problem)
        put_standing(out, outcome, advice && strstr(advice, "noalias"));
    text_char(out, '\n');
    if (outcome->problem)
        put_bounds(out, outcome->problem);
    if (advice)
        text_printf(out, "\t" LOOP_COMMENT "%s\n", advice);
}
