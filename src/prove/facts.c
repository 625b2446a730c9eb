/* Each node that is no sum becomes an integer unknown from 0 to 2^32 - 1. A sum's value is then
 * the same sum of integers less some multiple of 2^32, and each possible multiple is a case. A
 * claim is proved if its negation has no solution in any case. Whatever exceeds a limit is left
 * out, which can lose a proof but never make one. */
#include "prove/facts.h"

#include "prove/inequalities.h"

#define WORD (INT64_C(1) << 32)

enum { GOAL_BATCH = 32, CLAUSE_LIMIT = 96, WRAP_LIMIT = 64, CASE_LIMIT = 2000 };
enum { SKETCH_LIMIT = 64 };

/* A node, as an integer that equals it modulo 2^32. */
typedef struct Sketch {
    uint32_t node;
    Linear integer;
} Sketch;

/* The word that a sketch and a constant add up to. */
typedef struct Word {
    uint32_t sketch, constant;
} Word;

/* That word[0] - scale * word[1] is within an interval, over the integers. */
typedef struct Clause {
    Word word[2];
    int64_t scale;
    Interval within;
} Clause;

typedef struct Solver {
    const Terms *terms;
    unsigned unknown_count, sketch_count, clause_count, goal_count, cases;
    uint64_t goal_sketches; /* A bit for each. */
    uint32_t unknown[UNKNOWN_LIMIT];
    uint32_t factor_bits[UNKNOWN_LIMIT]; /* Of all the factors that each is used with. */
    Sketch sketches[SKETCH_LIMIT];
    Clause clauses[CLAUSE_LIMIT], negated_goals[GOAL_BATCH];
    /* The case at hand. */
    Inequalities system;
    Interval bounds[SKETCH_LIMIT];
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

static void add_clause(Solver *solver, Clause clause)
{
    if (solver->clause_count < CLAUSE_LIMIT)
        solver->clauses[solver->clause_count++] = clause;
}

static bool declare(Solver *solver, Value value, Word *word);

static void define_shift(Solver *solver, uint32_t id)
{
    const Value *arguments = solver->terms->arguments.at + solver->terms->nodes.at[id].first;
    const int64_t unit = INT64_C(1) << arguments[1];
    Word whole, shifted;

    if (declare(solver, arguments[0], &whole) && declare(solver, make_value(id, 0), &shifted))
        add_clause(solver, (Clause){{whole, shifted}, unit, {0, unit - 1}});
}

/* Adds a part of a sum to an integer; false if the unknowns run out. */
static bool add_part(Solver *solver, Value part, Linear *integer)
{
    unsigned index = 0;

    while (index < solver->unknown_count && solver->unknown[index] != node_of(part))
        index++;
    if (index == UNKNOWN_LIMIT)
        return false;
    if (index == solver->unknown_count)
        solver->unknown[solver->unknown_count++] = node_of(part);
    solver->factor_bits[index] |= constant_of(part);
    integer->factor[index] = (int32_t)constant_of(part);
    integer->used |= 1U << index;
    return true;
}

/* False if the value exceeds a limit. */
static bool declare(Solver *solver, Value value, Word *word)
{
    *word = (Word){0, constant_of(value)};
    for (; word->sketch < solver->sketch_count; word->sketch++)
        if (solver->sketches[word->sketch].node == node_of(value))
            return true;
    if (word->sketch == SKETCH_LIMIT)
        return false;
    Sketch *sketch = &solver->sketches[word->sketch];
    Value parts[SUM_LIMIT];
    const unsigned count = terms_parts(solver->terms, value, parts), known = solver->unknown_count;

    *sketch = (Sketch){.node = node_of(value)};
    for (unsigned i = 0; i < count; i++)
        if (!add_part(solver, parts[i], &sketch->integer))
            return false;
    solver->bounds[solver->sketch_count++] = (Interval){INT64_MIN, INT64_MAX};
    for (unsigned i = known, end = solver->unknown_count; i < end; i++)
        if (solver->terms->nodes.at[solver->unknown[i]].operation == NODE_SHIFT_RIGHT)
            define_shift(solver, solver->unknown[i]);
    return true;
}

static bool declare_fact(Solver *solver, Fact fact, Clause *clause)
{
    clause->scale = 1;
    clause->within = fact.holds ? (Interval){-WORD, -1} : (Interval){0, WORD};
    return declare(solver, fact.low, &clause->word[0]) &&
           declare(solver, fact.high, &clause->word[1]);
}

/* What is known of a sketch without eliminating anything; false if that is nothing. */
static bool bounds_of(const Solver *solver, unsigned sketch, Interval *bounds)
{
    if (!inequalities_span(&solver->system, &solver->sketches[sketch].integer, bounds))
        return false;
    *bounds = interval_and(*bounds, solver->bounds[sketch]);
    return true;
}

/* Learns all that elimination can tell of a sketch; false if the case has no solution. */
static bool narrow(Solver *solver, unsigned sketch)
{
    Interval bounds;

    if (!bounds_of(solver, sketch, &bounds))
        return true;
    solver->bounds[sketch] = bounds;
    return bounds.low == bounds.high ||
           (bounds.low < bounds.high &&
            inequalities_bound(&solver->system, &solver->sketches[sketch].integer,
                               &solver->bounds[sketch]));
}

/* The multiple of 2^32 by which the word is less than its integer, if its sketch is `number`. */
static int64_t wrap_at(Word word, int64_t number)
{
    return floor_divide(number + word.constant, WORD) * WORD;
}

/* Adds that a sketch is within an interval; false if it cannot be. */
static bool confine(Solver *solver, unsigned sketch, Interval within)
{
    solver->bounds[sketch] = within;
    return inequalities_add(&solver->system, &(Row){solver->sketches[sketch].integer, within});
}

/* Clauses still to be added; after the facts' come the goals, one at a time. */
typedef struct Agenda {
    const Clause *next, *end;
    bool goals_follow;
} Agenda;

static bool refute(Solver *solver, Agenda agenda);

/* The word is of the next clause, and its sketch has been narrowed. */
static bool refute_each_wrap(Solver *solver, Agenda agenda, Word word)
{
    const Interval whole = solver->bounds[word.sketch];
    const int64_t first = wrap_at(word, whole.low), last = wrap_at(word, whole.high);

    agenda.next += last - first >= WRAP_LIMIT * WORD;
    if (first == last || last - first >= WRAP_LIMIT * WORD)
        return refute(solver, agenda);
    const Extent extent = solver->system.extent;
    bool refuted = true;

    for (int64_t wrap = first; wrap <= last && refuted; wrap += WORD) {
        const int64_t zero = wrap - word.constant;
        const Interval part = {MAX(whole.low, zero), MIN(whole.high, zero + WORD - 1)};

        refuted = ++solver->cases < CASE_LIMIT &&
                  (!confine(solver, word.sketch, part) || refute(solver, agenda));
        solver->system.extent = extent;
    }
    return refuted;
}

static bool refute_with_wraps(Solver *solver, Agenda agenda, Word word)
{
    const Interval outer = solver->bounds[word.sketch];
    const bool refuted = !narrow(solver, word.sketch) || refute_each_wrap(solver, agenda, word);

    solver->bounds[word.sketch] = outer;
    return refuted;
}

static bool refute_each_goal(Solver *solver)
{
    const Extent extent = solver->system.extent;

    for (unsigned i = 0; i < solver->goal_count; i++) {
        const Clause *goal = &solver->negated_goals[i];

        if (!refute(solver, (Agenda){goal, goal + 1, false}))
            return false;
        solver->system.extent = extent;
    }
    return true;
}

/* Goals tend to differ only in their constants, so the bounds of their sketches settle most. */
static bool refute_goals(Solver *solver, uint64_t sketches)
{
    if (sketches == 0)
        return refute_each_goal(solver);
    const unsigned sketch = (unsigned)__builtin_ctzll(sketches);
    const Interval outer = solver->bounds[sketch];
    const bool refuted = !narrow(solver, sketch) || refute_goals(solver, sketches & (sketches - 1));

    solver->bounds[sketch] = outer;
    return refuted;
}

typedef enum Effect { EFFECT_ADDED, EFFECT_REFUTED, EFFECT_WRAPS } Effect;

/* Adds a clause to the system, unless one of its words, left in *wrapping, needs cases. */
static Effect impose(Solver *solver, const Clause *clause, Word *wrapping)
{
    const int64_t factor[] = {1, -clause->scale};
    Interval within = clause->within, possible = {0, 0};

    for (unsigned i = 0; i < 2; i++) {
        const Word word = *wrapping = clause->word[i];
        Interval bounds;

        if (!bounds_of(solver, word.sketch, &bounds))
            return EFFECT_ADDED;
        if (interval_empty(bounds))
            return EFFECT_REFUTED;
        /* In this case the word is its sketch plus the offset. */
        const int64_t offset = word.constant - wrap_at(word, bounds.low);

        if (bounds.high + offset >= WORD)
            return EFFECT_WRAPS;
        if (!interval_add(&possible, bounds, factor[i]) ||
            !interval_add(&within, (Interval){offset, offset}, -factor[i]))
            return EFFECT_ADDED;
    }
    if (interval_empty(interval_and(possible, within)))
        return EFFECT_REFUTED;
    Row row = {solver->sketches[clause->word[0].sketch].integer, within};

    if (!linear_add(&row.sum, &solver->sketches[clause->word[1].sketch].integer, factor[1]))
        return EFFECT_ADDED;
    return inequalities_add(&solver->system, &row) ? EFFECT_ADDED : EFFECT_REFUTED;
}

/* Whether the case has no solution once the agenda is added to it. The caller takes that back. */
static bool refute(Solver *solver, Agenda agenda)
{
    for (; agenda.next < agenda.end; agenda.next++) {
        Word word;
        const Effect effect = impose(solver, agenda.next, &word);

        if (effect != EFFECT_ADDED)
            return effect == EFFECT_REFUTED || refute_with_wraps(solver, agenda, word);
    }
    if (agenda.goals_follow)
        return refute_goals(solver, solver->goal_sketches);
    return !inequalities_bound(&solver->system, &(const Linear){0}, &(Interval){0, 0});
}

/* If an unknown is only ever multiplied by 2^n, its top n bits change nothing and may as well be 0.
 * That spares 2^n cases. */
static void bound_unknowns(Solver *solver)
{
    solver->system.extent = (Extent){0};
    for (unsigned i = 0; i < solver->unknown_count; i++) {
        const Node *node = &solver->terms->nodes.at[solver->unknown[i]];
        const Value shift =
            node->operation == NODE_SHIFT_RIGHT ? solver->terms->arguments.at[node->first + 1] : 0;
        const Value spare = (Value)__builtin_ctz(solver->factor_bits[i]);

        solver->system.extent.of[i].high = (WORD >> MAX(shift, spare)) - 1;
    }
}

static bool imply_batch(const Terms *terms, const Facts *facts, const Fact *goals, unsigned count)
{
    Solver solver;
    Clause clause;

    memset(&solver, 0, offsetof(Solver, sketches));
    solver.terms = terms;
    for (uint32_t i = 0; i < facts->count; i++)
        if (declare_fact(&solver, facts->at[i], &clause))
            add_clause(&solver, clause);
    for (unsigned i = 0; i < count; i++) {
        if (facts_state(facts, goals[i]))
            continue;
        if (!declare_fact(&solver, fact_not(goals[i]), &clause))
            return false;
        solver.negated_goals[solver.goal_count++] = clause;
        solver.goal_sketches |= UINT64_C(1) << clause.word[0].sketch | UINT64_C(1)
                                                                           << clause.word[1].sketch;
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
