/* What the branches taken so far say about 32-bit values, and what follows from that. */
#ifndef PROVE_FACTS_H
#define PROVE_FACTS_H

#include "prove/terms.h"

/* That low < high as unsigned numbers, or that it is not. Every condition has this form. */
typedef struct Fact {
    Value low, high;
    bool holds;
} Fact;

typedef VEC(Fact) Facts;

static inline Fact fact_not(Fact fact)
{
    return (Fact){fact.low, fact.high, !fact.holds};
}

Fact fact_unequal(Terms *terms, Value a, Value b);

/* Whether the goal is one of the facts, or is true of constants. This is quick. */
bool facts_state(const Facts *facts, Fact goal);
/* These two answer true only if they are sure. */
bool facts_imply(const Terms *terms, const Facts *facts, const Fact *goals, unsigned count);
bool facts_contradict(const Terms *terms, const Facts *facts);

#endif
