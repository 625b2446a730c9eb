/* What a formula calls the opcode's operands, and how it sees their bytes. */
#include "execute/values/builder.h"

enum { VECTOR_BITS = 512, WORD_BYTES = 4, ACCUMULATOR_GROWTH = 3 };

static const char *const SOURCE_NAMES[OPERAND_LIMIT] = {"a", "b", "c", "d", "e", "f", "g"};
static const char *const RESULT_NAMES[OPERAND_LIMIT] = {"x", "y", "z", "w", "v", "u", "t"};

typedef struct NamedType {
    const char *name;
    ElementType type;
    const FloatFormat *format;
} NamedType;

#define SIGNED(n)                                                                                  \
    {                                                                                              \
        "s" #n, {(n), true, false}, NULL                                                           \
    }
#define UNSIGNED(n)                                                                                \
    {                                                                                              \
        "u" #n, {(n), false, false}, NULL                                                          \
    }
static const NamedType TYPES[] = {
    SIGNED(8),
    UNSIGNED(8),
    SIGNED(16),
    UNSIGNED(16),
    SIGNED(32),
    UNSIGNED(32),
    SIGNED(64),
    SIGNED(24),
    SIGNED(48),
    SIGNED(96),
    {"f16", {16, false, false}, &FLOAT_HALF},
    {"f32", {32, false, false}, &FLOAT_SINGLE},
    {"bit", {1, false, true}, NULL},
};

static void add_port(Builder *builder, Port port, bool sticky)
{
    const uint8_t number = builder->port_count;

    if (number == VALUE_PORT_LIMIT) {
        builder_fail(builder, "the opcode has more than %d operands and states", VALUE_PORT_LIMIT);
        return;
    }
    if (sticky) {
        if (builder->plan.flags_port != NO_PORT)
            builder_fail(builder, "a formula can raise flags in one state only");
        builder->plan.flags_port = number;
        port.readable = port.writable = false;
    }
    builder->ports[builder->port_count++] = port;
}

static Port operand_port(Builder *builder, const Machine *machine, const Operand *operand)
{
    if (operand->kind == OPERAND_IMMEDIATE)
        return (Port){.file = FILE_AR, .bytes = WORD_BYTES, .readable = true};

    const unsigned bits = operand->kind == OPERAND_LABEL ? 0 : machine->files[operand->file].bits;

    if (!bits || bits % (8 * WORD_BYTES) || bits > 8 * PORT_BYTE_LIMIT || operand->span > 1)
        builder_fail(builder, "a formula cannot use a label, a boolean or a group of registers");
    return (Port){.file = operand->file,
                  .bytes = (uint8_t)(bits / 8),
                  .readable = operand->read,
                  .writable = operand->write};
}

static void add_state_port(Builder *builder, const Machine *machine, const Access *access)
{
    const Port port = {.name = register_name(machine, access->offset),
                       .file = FILE_STATE,
                       .bytes = VALUE_STATE_BYTES,
                       .readable = access->read,
                       .writable = access->write};

    if (register_file(machine, access->offset) != FILE_STATE)
        builder_fail(builder, "a formula cannot use %s unless it is an operand", port.name);
    if (port.readable && !access->sticky && !strcmp(port.name, "FCR"))
        builder->plan.rounding_port = builder->port_count;
    add_port(builder, port, access->sticky);
}

void builder_bind_ports(Builder *builder, const Machine *machine, const Opcode *opcode)
{
    const Access *accesses = machine->accesses + opcode->first_access;
    unsigned sources = 0, results = 0;

    builder->plan.rounding_port = builder->plan.flags_port = NO_PORT;
    for (unsigned i = 0; i < opcode->operand_count; i++) {
        Port port = operand_port(builder, machine, &opcode->operand[i]);

        port.name = port.writable ? RESULT_NAMES[results++] : SOURCE_NAMES[sources++];
        add_port(builder, port, false);
    }
    for (unsigned i = 0; i < opcode->access_count; i++)
        if (accesses[i].operand == NO_OPERAND)
            add_state_port(builder, machine, &accesses[i]);
}

static const NamedType *find_type(Word name)
{
    for (size_t i = 0; i < COUNT_OF(TYPES); i++)
        if (word_is(name, TYPES[i].name))
            return &TYPES[i];
    return NULL;
}

void builder_set_lane_type(Builder *builder, Word name, bool scalar)
{
    const NamedType *named = find_type(name);

    if (!named || named->type.is_flag || VECTOR_BITS % named->type.bits) {
        builder_fail(builder, "it must start with a lane type: s8, u8, s16, u16, s32, u32, s64, "
                              "f16 or f32");
        named = TYPES;
    }
    builder->lane_type = named->type;
    builder->plan.format = named->format;
    builder_set_lanes(builder, scalar ? 1U : (unsigned)VECTOR_BITS / named->type.bits);
}

uint8_t builder_port(const Builder *builder, Word name)
{
    for (uint8_t i = 0; i < builder->port_count; i++)
        if (word_is(name, builder->ports[i].name))
            return i;
    return NO_PORT;
}

static ElementType flag_type(const Builder *builder)
{
    return (ElementType){.bits = builder->lane_type.bits / 8, .is_flag = true};
}

static bool is_scalar(const Port *port)
{
    return port->file == FILE_AR || port->file == FILE_PR || port->file == FILE_STATE;
}

static ElementType element_type(Builder *builder, const Port *port, const Word *name)
{
    const NamedType *named = name ? find_type(*name) : NULL;

    if (named)
        return named->type;
    if (name && !word_is(*name, "flag"))
        builder_fail(builder, "there is no type '%.*s'", WORD_ARGUMENTS(*name));
    if (name || port->file == FILE_VBOOL)
        return flag_type(builder);
    if (port->file == FILE_WVEC)
        return (ElementType){(uint8_t)(ACCUMULATOR_GROWTH * builder->lane_type.bits), true, false};
    if (is_scalar(port))
        return (ElementType){(uint8_t)(8 * MIN(port->bytes, sizeof(Lane))), true, false};
    return builder->lane_type;
}

View builder_view(Builder *builder, uint8_t port, uint8_t high_port, const Word *type)
{
    const Port *low = &builder->ports[port];
    View view = {element_type(builder, low, type), port, high_port, low->bytes, 0};
    const unsigned bits = 8U * low->bytes, count = bits / view.type.bits;

    if (bits % view.type.bits || count & (count - 1) || view.type.bits > WIDE_BITS)
        builder_fail(builder, "'%s' has %u bits, which cannot be seen as %u-bit elements",
                     low->name, bits, (unsigned)view.type.bits);
    if (view.type.bits == WIDE_BITS && builder->plan.lane_count > WIDE_HIGH)
        builder_fail(builder, "96-bit elements need lanes of 16 bits or more");
    if (high_port != NO_PORT && builder->ports[high_port].bytes != low->bytes)
        builder_fail(builder, "'%s' and '%s' differ in size, so they cannot be joined",
                     builder->ports[high_port].name, low->name);
    view.count = (uint16_t)(high_port == NO_PORT ? count : 2 * count);
    return view;
}

Row builder_usual_index(Builder *builder, const View *view)
{
    const Port *port = &builder->ports[view->port];

    if (view->count == 1 || (is_scalar(port) && !view->type.is_flag))
        return builder_constant(builder, 0);
    if (view->count < builder->plan.lane_count)
        builder_fail(builder, "'%s' has %u elements for %u lanes, so it needs an index", port->name,
                     (unsigned)view->count, (unsigned)builder->plan.lane_count);
    return builder->lane_numbers;
}

static void check_readable(Builder *builder, uint8_t port)
{
    if (port != NO_PORT && !builder->ports[port].readable)
        builder_fail(builder, "the opcode does not read '%s'", builder->ports[port].name);
}

static bool is_in_order(const Builder *builder, const View *view, Row index)
{
    const unsigned count = builder->plan.lane_count;

    if (!index.constant || index.constant[0] < 0 || index.constant[0] > (Lane)view->count - count)
        return false;
    for (unsigned i = 0; i < count; i++)
        if (index.constant[i] != index.constant[0] + i)
            return false;
    return true;
}

Row builder_load(Builder *builder, const View *view, Row index)
{
    const bool wide = view->type.bits == WIDE_BITS;

    check_readable(builder, view->port);
    check_readable(builder, view->high_port);
    /* One element is read once and spread, which a wide row does not allow. */
    Row row = builder_step(builder, (Step){.kind = STEP_LOAD,
                                           .uniform = index.uniform && !wide,
                                           .in_order = is_in_order(builder, view, index),
                                           .view = *view,
                                           .argument = {builder_narrow(builder, index)}});

    row.wide = wide;
    return row;
}

static Port *result_port(Builder *builder, uint8_t number)
{
    Port *port = &builder->ports[number];

    if (!port->writable)
        builder_fail(builder, "the opcode does not write '%s'", port->name);
    return port;
}

static uint64_t coverage(const Builder *builder, const View *view, Row index)
{
    uint64_t covered = 0;

    if (builder->problem || builder->conditional || !index.constant || view->count > 64)
        return 0;

    const unsigned share = 64U / view->count;

    for (unsigned i = 0; i < builder->plan.lane_count; i++)
        covered |= UINT64_MAX >> (64 - share) << (index.constant[i] & (view->count - 1)) * share;
    return covered;
}

void builder_store(Builder *builder, const View *view, Row index, Row value)
{
    Port *port = result_port(builder, view->port);

    port->stored = true;
    port->covered |= coverage(builder, view, index);
    if (view->type.bits == WIDE_BITS)
        value = builder_widen(builder, value);
    else if (view->type.is_flag)
        builder_narrow(builder, value);
    builder_step(builder, (Step){.kind = STEP_STORE,
                                 .in_order = is_in_order(builder, view, index),
                                 .view = *view,
                                 .argument = {builder_narrow(builder, index), value}});
}

void builder_open(Builder *builder, uint8_t port)
{
    if (port != NO_PORT)
        result_port(builder, port)->open = true;
}

void builder_finish_outputs(Builder *builder)
{
    ValuePlan *plan = &builder->plan;

    for (uint8_t i = 0; i < builder->port_count; i++) {
        const Port *port = &builder->ports[i];
        const bool keeps = port->readable && !port->open;

        if (!port->writable)
            continue;
        if (!port->stored && !port->open && !(keeps && port->file == FILE_STATE))
            builder_fail(builder, "the result '%s' is given no value", port->name);
        plan->open |= !keeps && port->covered != UINT64_MAX;
        /* Flags are stored into their bytes, which must then be defined. */
        if (port->covered != UINT64_MAX || port->bytes <= VALUE_STATE_BYTES)
            plan->outputs[plan->output_count++] = (Output){i, port->bytes, keeps};
    }
}
