/* Each node that is no sum becomes an integer unknown from 0 to 2^32 - 1. A sum's value is then
 * the same sum of integers less some multiple of 2^32, and each possible multiple is a case. A
 * claim is proved if its negation has no solution in any case. Whatever exceeds a limit is left
 * out, which can lose a proof but never make one. */
#include "prove/facts.h"

#include "prove/inequalities.h"

#define WORD (INT64_C(1) << 32)

enum { GOAL_BATCH = 32, CLAUSE_LIMIT = 96, WRAP_LIMIT = 64, CASE_LIMIT = 2000 };

/* factor[0] * value[0] + factor[1] * value[1] + constant >= 0, over the integers. */
typedef struct Clause {
    Value value[2];
    int64_t factor[2], constant;
} Clause;

/* The integer that a value is, in the case at hand. */
typedef struct Reading {
    Value value;
    Affine integer;
} Reading;

typedef struct Solver {
    const Terms *terms;
    unsigned clause_count, goal_count, reading_count, cases;
    uint32_t unknown[UNKNOWN_LIMIT];
    uint32_t factor_bits[UNKNOWN_LIMIT]; /* Of all the factors that each is used with. */
    Clause clauses[CLAUSE_LIMIT], negated_goals[GOAL_BATCH];
    Reading readings[2 * (CLAUSE_LIMIT + 1)];
    Inequalities system;
} Solver;

Fact fact_unequal(Terms *terms, Value a, Value b)
{
    if (node_of(a) == 0 || node_of(b) == 0)
        return (Fact){0, terms_subtract(terms, MAX(a, b), MIN(a, b)), true};
    const Value up = terms_subtract(terms, a, b), down = terms_subtract(terms, b, a);

    return (Fact){0, MIN(up, down), true};
}

bool facts_state(const Facts *facts, Fact goal)
{
    if (goal.low == goal.high || (node_of(goal.low) == 0 && node_of(goal.high) == 0))
        return (goal.low < goal.high) == goal.holds;
    for (const Fact *fact = facts->at; fact != NULL && fact < facts->at + facts->count; fact++)
        if (fact->low == goal.low && fact->high == goal.high && fact->holds == goal.holds)
            return true;
    return false;
}

static Clause clause_of(Fact fact)
{
    if (fact.holds)
        return (Clause){{fact.low, fact.high}, {-1, 1}, -1};
    return (Clause){{fact.low, fact.high}, {1, -1}, 0};
}

static void add_clause(Solver *solver, Clause clause)
{
    if (solver->clause_count < CLAUSE_LIMIT)
        solver->clauses[solver->clause_count++] = clause;
}

static unsigned find_unknown(const Solver *solver, uint32_t node)
{
    unsigned i = 0;

    while (i < solver->system.unknowns && solver->unknown[i] != node)
        i++;
    return i;
}

static void add_range(Solver *solver, const Affine *integer, int64_t limit)
{
    Affine rest = {.constant = limit - 1};

    inequalities_add(&solver->system, integer);
    if (affine_add(&rest, integer, -1))
        inequalities_add(&solver->system, &rest);
}

static bool declare(Solver *solver, Value value);

static void define_shift(Solver *solver, uint32_t id)
{
    const Value *arguments = solver->terms->arguments.at + solver->terms->nodes.at[id].first;
    const int64_t unit = INT64_C(1) << arguments[1];

    if (!declare(solver, arguments[0]) || !declare(solver, make_value(id, 0)))
        return;
    add_clause(solver, (Clause){{arguments[0], make_value(id, 0)}, {1, -unit}, 0});
    add_clause(solver, (Clause){{arguments[0], make_value(id, 0)}, {-1, unit}, unit - 1});
}

/* Gives each part of the value an unknown; false if they run out. */
static bool declare(Solver *solver, Value value)
{
    Value parts[SUM_LIMIT];
    const unsigned count = terms_parts(solver->terms, value, parts);

    for (unsigned i = 0; i < count; i++) {
        const uint32_t node = node_of(parts[i]);
        const unsigned index = find_unknown(solver, node);
        if (index == UNKNOWN_LIMIT)
            return false;
        solver->factor_bits[index] |= constant_of(parts[i]);
        if (index < solver->system.unknowns)
            continue;
        solver->unknown[solver->system.unknowns++] = node;
        if (solver->terms->nodes.at[node].operation == NODE_SHIFT_RIGHT)
            define_shift(solver, node);
    }
    return true;
}

/* If an unknown is only ever multiplied by 2^n, its top n bits change nothing and may as well be 0.
 * That spares 2^n cases. */
static void bound_unknowns(Solver *solver)
{
    for (unsigned i = 0; i < solver->system.unknowns; i++) {
        Affine unknown = {0};

        unknown.factor[i] = 1;
        add_range(solver, &unknown, WORD >> __builtin_ctz(solver->factor_bits[i]));
    }
}

/* An integer that equals the value modulo 2^32. */
static Affine congruent(const Solver *solver, Value value)
{
    Value parts[SUM_LIMIT];
    const unsigned count = terms_parts(solver->terms, value, parts);
    Affine integer = {.constant = constant_of(value)};

    for (unsigned i = 0; i < count; i++)
        integer.factor[find_unknown(solver, node_of(parts[i]))] = (int32_t)constant_of(parts[i]);
    return integer;
}

static bool known_reading(const Solver *solver, Value value, Affine *integer)
{
    const bool bare =
        constant_of(value) == 0 && solver->terms->nodes.at[node_of(value)].operation != NODE_SUM;

    *integer = congruent(solver, value);
    if (node_of(value) == 0 || bare)
        return true;
    for (unsigned i = 0; i < solver->reading_count; i++)
        if (solver->readings[i].value == value) {
            *integer = solver->readings[i].integer;
            return true;
        }
    return false;
}

/* Clauses still to be added; after the facts' come the goals, one at a time. */
typedef struct Agenda {
    const Clause *next, *end;
    bool goals_follow;
} Agenda;

static bool refute(Solver *solver, Agenda agenda);

static bool refute_each_wrap(Solver *solver, Agenda agenda, Value value, const Affine *integer)
{
    const unsigned rows = solver->system.count;
    int64_t low = 0, high = 0;
    bool refuted = true;

    if (!inequalities_bound(&solver->system, integer, &low, &high))
        return true;
    low = floor_divide(low, WORD);
    high = floor_divide(high, WORD);
    if (high - low >= WRAP_LIMIT) {
        agenda.next++;
        return refute(solver, agenda);
    }
    Reading *reading = &solver->readings[solver->reading_count++];

    for (int64_t wraps = low; wraps <= high && refuted; wraps++) {
        *reading = (Reading){value, *integer};
        reading->integer.constant -= wraps * WORD;
        if (low < high)
            add_range(solver, &reading->integer, WORD);
        refuted = ++solver->cases < CASE_LIMIT && refute(solver, agenda);
        solver->system.count = rows;
    }
    solver->reading_count--;
    return refuted;
}

static bool refute_case(Solver *solver, bool goals_follow)
{
    int64_t low = 0, high = 0;

    if (!goals_follow)
        return !inequalities_bound(&solver->system, &(const Affine){0}, &low, &high);
    for (unsigned i = 0; i < solver->goal_count; i++) {
        const Clause *goal = &solver->negated_goals[i];

        if (!refute(solver, (Agenda){goal, goal + 1, false}))
            return false;
    }
    return true;
}

/* Whether the system has no solution once the agenda is added to it. */
static bool refute(Solver *solver, Agenda agenda)
{
    if (agenda.next == agenda.end)
        return refute_case(solver, agenda.goals_follow);
    const unsigned rows = solver->system.count;
    Affine row = {.constant = agenda.next->constant}, integer;
    bool fits = true;

    for (unsigned i = 0; i < 2; i++) {
        if (!known_reading(solver, agenda.next->value[i], &integer))
            return refute_each_wrap(solver, agenda, agenda.next->value[i], &integer);
        fits = fits && affine_add(&row, &integer, agenda.next->factor[i]);
    }
    if (fits)
        inequalities_add(&solver->system, &row);
    agenda.next++;
    const bool refuted = refute(solver, agenda);

    solver->system.count = rows;
    return refuted;
}

static bool imply_batch(const Terms *terms, const Facts *facts, const Fact *goals, unsigned count)
{
    Solver solver;

    solver.terms = terms;
    solver.clause_count = solver.goal_count = solver.reading_count = solver.cases = 0;
    solver.system.count = solver.system.unknowns = 0;
    memset(solver.factor_bits, 0, sizeof solver.factor_bits);
    for (uint32_t i = 0; i < facts->count; i++)
        if (declare(&solver, facts->at[i].low) && declare(&solver, facts->at[i].high))
            add_clause(&solver, clause_of(facts->at[i]));
    for (unsigned i = 0; i < count; i++) {
        if (facts_state(facts, goals[i]))
            continue;
        if (!declare(&solver, goals[i].low) || !declare(&solver, goals[i].high))
            return false;
        solver.negated_goals[solver.goal_count++] = clause_of(fact_not(goals[i]));
    }
    bound_unknowns(&solver);
    return solver.goal_count == 0 ||
           refute(&solver, (Agenda){solver.clauses, solver.clauses + solver.clause_count, true});
}

bool facts_imply(const Terms *terms, const Facts *facts, const Fact *goals, unsigned count)
{
    for (unsigned done = 0; done < count; done += GOAL_BATCH)
        if (!imply_batch(terms, facts, goals + done, MIN(count - done, GOAL_BATCH)))
            return false;
    return true;
}

bool facts_contradict(const Terms *terms, const Facts *facts)
{
    return facts->count > 0 && facts_imply(terms, facts, &(const Fact){0, 0, true}, 1);
}
