/* Symbolic values, hash-consed, so that comparing two is comparing two integers. */
#ifndef PROVE_TERMS_H
#define PROVE_TERMS_H

#include "machine/machine.h"

/* A node plus a constant, modulo 2^32; node 0 is zero. Adding a constant thus makes no node. Values
 * of the other register files are bare nodes, and take no part in arithmetic. */
typedef uint64_t Value;

/* What a node does with its arguments. Only sums and right shifts are ever interpreted. */
typedef enum Operation {
    NODE_VARIABLE,
    NODE_SUM, /* Each argument is a node that is no sum, with its factor as the constant. */
    NODE_SHIFT_RIGHT,
    NODE_SEALED, /* A sum too long to be carried along. */
    NODE_PRODUCT,
    NODE_RESULT, /* One of several that an operation has. */
    NODE_CLAMP,
    NODE_TEST,
    NODE_NAME,
    NODE_LITERAL,
    NODE_EVENT,
    NODE_LOOP_STATE,
    NODE_OPCODE, /* Plus the opcode. */
} Operation;

typedef struct Node {
    uint16_t operation, count;
    uint32_t first;  /* Into Terms.arguments. */
    uint32_t newest; /* The last variable from terms_fresh that it depends on, or 0. */
    uint32_t hash, next;
} Node;

/* Nodes 1 to this are variables for the registers' values at the start of a proof. */
enum { ENTRY_VARIABLES = 2 * (REG_LIMIT + 1) };
enum { SUM_LIMIT = 12 };

typedef struct Terms {
    Arena *arena;
    VEC(Node) nodes;
    VEC(Value) arguments;
    uint32_t *buckets;
    uint32_t bucket_count;
} Terms;

static inline Value make_value(uint32_t node, uint32_t constant)
{
    return (Value)node << 32 | constant;
}

static inline uint32_t node_of(Value value)
{
    return (uint32_t)(value >> 32);
}

static inline uint32_t constant_of(Value value)
{
    return (uint32_t)value;
}

static inline Value plus_constant(Value value, uint32_t constant)
{
    return make_value(node_of(value), constant_of(value) + constant);
}

Terms terms_create(Arena *arena);
/* Forgets every value, in time proportional to their number. */
void terms_clear(Terms *terms);

Value terms_fresh(Terms *terms);
Value terms_apply(Terms *terms, unsigned operation, const Value *arguments, unsigned count);
Value terms_pair(Terms *terms, unsigned operation, Value a, Value b);

/* What terms_add does when b is no constant. */
Value terms_merge(Terms *terms, Value a, Value b, uint32_t factor);

/* a + factor * b */
static inline Value terms_add(Terms *terms, Value a, Value b, uint32_t factor)
{
    return node_of(b) == 0 ? plus_constant(a, factor * constant_of(b))
                           : terms_merge(terms, a, b, factor);
}

Value terms_subtract(Terms *terms, Value a, Value b);
/* The variable times each part of the value. */
Value terms_multiply(Terms *terms, Value variable, Value value);
Value terms_shift_right(Terms *terms, Value value, uint32_t bits);
/* A field of bits, as a difference of shifts, so that a quotient and its remainder add up. */
Value terms_field(Terms *terms, Value value, uint32_t low_bit, uint32_t bits);

/* The parts of a value, as in NODE_SUM, without its constant. Returns how many there are. */
unsigned terms_parts(const Terms *terms, Value value, Value parts[SUM_LIMIT]);

#endif
