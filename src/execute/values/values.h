/* The values of the vector-side opcodes that do not touch memory, from their formulas in the
 * tables (docs/values.md). Everything here is pure, so threads may share plans. */
#ifndef EXECUTE_VALUES_VALUES_H
#define EXECUTE_VALUES_VALUES_H

#include "machine/machine.h"

/* An operation's ports are its operands, in order, and then its implicit accesses, in order. */
enum { VALUE_PORT_LIMIT = OPERAND_LIMIT + 8, VALUE_STATE_BYTES = 8 };

/* Little-endian bytes: a whole register (an accumulator's lanes are packed, 3, 6 or 12 bytes
 * each), 4 for an immediate, VALUE_STATE_BYTES for a state. No output may overlap an input. */
typedef struct ValuePorts {
    const uint8_t *in[VALUE_PORT_LIMIT]; /* Needed where the port is read, unless it is sticky. */
    uint8_t *out[VALUE_PORT_LIMIT]; /* Needed where it is written. A sticky port receives only the
                                       flags raised, for the caller to OR in. */
    uint8_t fill; /* Stands in for the bytes of a result that are not published. */
} ValuePorts;

typedef enum ValueStatus {
    VALUE_UNPUBLISHED, /* Not known, or not for these inputs; the outputs hold nothing of use. */
    VALUE_EXACT,
    VALUE_INTERIM, /* A step of a sequence whose end is exact. The outputs serve the next step, but
                      the core's own bits are unpublished: they are not for showing. */
} ValueStatus;

typedef struct ValuePlan ValuePlan;

/* NULL if the opcode has no formula, or none that value_problem passes. */
const ValuePlan *value_compile(Arena *arena, const Machine *machine, OpcodeId opcode);
/* What is wrong with the opcode's formula, or NULL if it is sound or absent. */
const char *value_problem(Arena *arena, const Machine *machine, OpcodeId opcode);
/* Whether some inputs or immediates give VALUE_UNPUBLISHED. */
bool value_is_partial(const ValuePlan *plan);
/* Whether a result may hold the fill byte. */
bool value_is_open(const ValuePlan *plan);
/* Whether the formula goes beyond its sources, by analogy with another opcode or from its name. */
bool value_is_inferred(const ValuePlan *plan);
/* Fills every byte of every output, unless the value is unpublished. */
ValueStatus value_apply(const ValuePlan *plan, const ValuePorts *ports);

/* Half precision, for showing and reading lanes. Rounds to nearest; a NaN loses its payload. */
double half_to_double(uint16_t half);
uint16_t half_from_double(double number);

#endif
