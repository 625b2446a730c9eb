#include "prove/terms.h"

enum { FIRST_NODES = 1024, FIRST_BUCKETS = 4096, FIRST_MADE = ENTRY_VARIABLES + 1 };

#define GOLDEN_RATIO UINT64_C(0x9e3779b97f4a7c15)

Terms terms_create(Arena *arena)
{
    Terms terms = {.arena = arena, .bucket_count = FIRST_BUCKETS};

    VEC_RESERVE(arena, terms.nodes, FIRST_MADE + FIRST_NODES);
    VEC_RESERVE(arena, terms.arguments, (size_t)2 * FIRST_NODES);
    memset(terms.nodes.at, 0, FIRST_MADE * sizeof(Node));
    terms.nodes.count = FIRST_MADE;
    terms.buckets = NEW(arena, uint32_t, FIRST_BUCKETS);
    return terms;
}

static uint32_t *bucket_of(const Terms *terms, uint32_t hash)
{
    return &terms->buckets[hash & (terms->bucket_count - 1)];
}

void terms_clear(Terms *terms)
{
    for (uint32_t id = FIRST_MADE; id < terms->nodes.count; id++)
        *bucket_of(terms, terms->nodes.at[id].hash) = 0;
    terms->nodes.count = FIRST_MADE;
    terms->arguments.count = 0;
}

static void enter(Terms *terms, uint32_t id)
{
    uint32_t *bucket = bucket_of(terms, terms->nodes.at[id].hash);

    terms->nodes.at[id].next = *bucket;
    *bucket = id;
}

static void grow_buckets(Terms *terms)
{
    terms->bucket_count *= 4;
    terms->buckets = NEW(terms->arena, uint32_t, terms->bucket_count);
    for (uint32_t id = FIRST_MADE; id < terms->nodes.count; id++)
        if (terms->nodes.at[id].operation != NODE_VARIABLE)
            enter(terms, id);
}

Value terms_fresh(Terms *terms)
{
    const uint32_t id = terms->nodes.count;

    VEC_PUSH(terms->arena, terms->nodes, (Node){.operation = NODE_VARIABLE, .newest = id});
    return make_value(id, 0);
}

static bool same_values(const Value *a, const Value *b, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        if (a[i] != b[i])
            return false;
    return true;
}

static inline Value apply(Terms *terms, unsigned operation, const Value *arguments, unsigned count)
{
    uint64_t mixed = operation * GOLDEN_RATIO;

    for (unsigned i = 0; i < count; i++)
        mixed = ((mixed << 23 | mixed >> 41) ^ arguments[i]) * GOLDEN_RATIO;
    const uint32_t hash = (uint32_t)((mixed ^ mixed >> 32) * GOLDEN_RATIO >> 32);

    for (uint32_t id = *bucket_of(terms, hash); id != 0; id = terms->nodes.at[id].next) {
        const Node *node = &terms->nodes.at[id];

        if (node->hash == hash && node->operation == operation && node->count == count &&
            same_values(terms->arguments.at + node->first, arguments, count))
            return make_value(id, 0);
    }
    if (terms->nodes.count - FIRST_MADE >= terms->bucket_count)
        grow_buckets(terms);
    VEC_RESERVE(terms->arena, terms->arguments, count);
    VEC_RESERVE(terms->arena, terms->nodes, 1);
    const uint32_t id = terms->nodes.count++, first = terms->arguments.count;
    uint32_t newest = 0;

    terms->arguments.count += count;
    for (unsigned i = 0; i < count; i++) {
        terms->arguments.at[first + i] = arguments[i];
        newest = MAX(newest, terms->nodes.at[node_of(arguments[i])].newest);
    }
    terms->nodes.at[id] = (Node){(uint16_t)operation, (uint16_t)count, first, newest, hash, 0};
    enter(terms, id);
    return make_value(id, 0);
}

Value terms_apply(Terms *terms, unsigned operation, const Value *arguments, unsigned count)
{
    return apply(terms, operation, arguments, count);
}

Value terms_pair(Terms *terms, unsigned operation, Value a, Value b)
{
    return apply(terms, operation, (const Value[]){a, b}, 2);
}

unsigned terms_parts(const Terms *terms, Value value, Value parts[SUM_LIMIT])
{
    const Node *node = &terms->nodes.at[node_of(value)];

    if (node->operation == NODE_SUM) {
        memcpy(parts, terms->arguments.at + node->first, node->count * sizeof(Value));
        return node->count;
    }
    parts[0] = make_value(node_of(value), 1);
    return node_of(value) != 0;
}

/* Merges the parts of a + factor * b in the order of their nodes, leaving out those that cancel. */
static unsigned merge_parts(const Terms *terms, Value a, Value b, uint32_t factor, Value *out)
{
    Value left[SUM_LIMIT], right[SUM_LIMIT];
    const unsigned lefts = terms_parts(terms, a, left), rights = terms_parts(terms, b, right);
    unsigned i = 0, k = 0, count = 0;

    while (i < lefts || k < rights) {
        const uint32_t next_left = i < lefts ? node_of(left[i]) : NONE;
        const uint32_t next_right = k < rights ? node_of(right[k]) : NONE;
        uint32_t total = 0;

        if (next_left <= next_right)
            total += constant_of(left[i++]);
        if (next_right <= next_left)
            total += constant_of(right[k++]) * factor;
        if (total != 0)
            out[count++] = make_value(MIN(next_left, next_right), total);
    }
    return count;
}

static Value seal(Terms *terms, Value value)
{
    if (terms->nodes.at[node_of(value)].operation != NODE_SUM)
        return value;
    return terms_pair(terms, NODE_SEALED, make_value(node_of(value), 0), 0);
}

Value terms_merge(Terms *terms, Value a, Value b, uint32_t factor)
{
    const uint32_t constant = constant_of(a) + factor * constant_of(b);
    Value parts[2 * SUM_LIMIT];
    unsigned count = merge_parts(terms, a, b, factor, parts);

    if (count > SUM_LIMIT) {
        const Value sealed = seal(terms, a);

        count = merge_parts(terms, sealed, seal(terms, b), factor, parts);
    }
    if (count == 0)
        return constant;
    if (count == 1 && constant_of(parts[0]) == 1)
        return make_value(node_of(parts[0]), constant);
    return plus_constant(terms_apply(terms, NODE_SUM, parts, count), constant);
}

Value terms_subtract(Terms *terms, Value a, Value b)
{
    return terms_add(terms, a, b, UINT32_MAX);
}

Value terms_multiply(Terms *terms, Value variable, Value value)
{
    Value parts[SUM_LIMIT];
    const unsigned count = terms_parts(terms, value, parts);
    Value total = terms_add(terms, 0, variable, constant_of(value));

    for (unsigned i = 0; i < count; i++) {
        const Value part = make_value(node_of(parts[i]), 0);

        total = terms_add(terms, total, terms_pair(terms, NODE_PRODUCT, variable, part),
                          constant_of(parts[i]));
    }
    return total;
}

Value terms_shift_right(Terms *terms, Value value, uint32_t bits)
{
    if (bits == 0)
        return value;
    return bits >= 32 ? 0 : terms_pair(terms, NODE_SHIFT_RIGHT, value, bits);
}

Value terms_field(Terms *terms, Value value, uint32_t low_bit, uint32_t bits)
{
    const Value shifted = terms_shift_right(terms, value, low_bit);

    if (low_bit >= 32 || bits >= 32)
        return shifted;
    return terms_add(terms, shifted, terms_shift_right(terms, value, low_bit + bits),
                     0U - (1U << bits));
}
