/* What the prover knows of scalar arithmetic and conditions. */
#ifndef PROVE_SCALAR_H
#define PROVE_SCALAR_H

#include "prove/facts.h"

/* The value of an operation that writes one `a` register, given the values of its operands; false
 * if nothing is known of it. Sums, shifts by a constant and fields are always known. With `fold`,
 * so are other operations on constants, and masks. Sources that commute must be in ascending order.
 */
bool scalar_result(Terms *terms, const Opcode *info, const Value *operand, bool fold,
                   Value *result);
/* The condition may be neither CONDITION_NEVER nor CONDITION_UNKNOWN. */
Fact scalar_condition(Terms *terms, Condition condition, Value a, Value b);

/* Whether the operation's two sources may change places. */
static inline bool scalar_commutes(const Opcode *info)
{
    switch (info->action) {
    case ACTION_AND:
    case ACTION_OR:
    case ACTION_XOR:
        return info->argument == 0;
    case ACTION_MULTIPLY:
    case ACTION_MULTIPLY_HIGH:
        return true;
    case ACTION_PICK:
        return info->condition >= CONDITION_LT && info->condition <= CONDITION_GEU;
    default:
        return false;
    }
}

#endif
