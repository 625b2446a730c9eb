/* Parses a formula; docs/values.md gives the language. After a problem the text seems to end. */
#include "execute/values/builder.h"

enum { NAME_LIMIT = 16, DEPTH_LIMIT = 32 };

typedef struct Name {
    Word word;
    Row row;
} Name;

typedef struct Parser {
    Builder builder;
    Word token;
    ElementType target; /* What `sat` clamps to. */
    unsigned depth, name_count;
    Name names[NAME_LIMIT];
} Parser;

/* As in C, the loosest first. */
static const struct {
    const char *symbol;
    unsigned precedence;
} OPERATORS[] = {
    {"|", 1}, {"^", 2},  {"&", 3},  {"==", 4}, {"!=", 4}, {"<", 5}, {"<=", 5},
    {">", 5}, {">=", 5}, {"<<", 6}, {">>", 6}, {"+", 7},  {"-", 7}, {"*", 8},
};

static const struct {
    const char *name;
    Lane value;
} CONSTANTS[] = {
    {"LESS", ORDER_LESS},
    {"EQUAL", ORDER_EQUAL},
    {"GREATER", ORDER_GREATER},
    {"UNORDERED", ORDER_NONE},
};

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_letter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

static int token_length(const char *at)
{
    int length = 0;

    while (is_letter(at[length]) || is_digit(at[length]) || at[length] & 0x80)
        length++;
    if (length || !*at)
        return length;
    if (*at == '<' || *at == '>')
        return at[1] == *at || at[1] == '=' ? 2 : 1;
    return (*at == '=' || *at == '!') && at[1] == '=' ? 2 : 1;
}

static Word take(Parser *parser)
{
    const Word taken = parser->token;
    const char *at = parser->builder.problem ? "" : taken.text + taken.length;

    while (*at == ' ' || *at == '\t' || *at == '\r')
        at++;
    parser->token = (Word){at, token_length(at)};
    return taken;
}

static bool accept(Parser *parser, const char *text)
{
    if (!word_is(parser->token, text))
        return false;
    take(parser);
    return true;
}

static void expected(Parser *parser, const char *what)
{
    if (parser->token.length)
        builder_fail(&parser->builder, "expected %s before '%.*s'", what,
                     WORD_ARGUMENTS(parser->token));
    else
        builder_fail(&parser->builder, "expected %s at the end", what);
}

static void expect(Parser *parser, char symbol)
{
    if (!accept(parser, (const char[]){symbol, '\0'}))
        expected(parser, (const char[]){'\'', symbol, '\'', '\0'});
}

static Row expression(Parser *parser);

static Row number(Parser *parser)
{
    const Word word = take(parser);
    const bool hex = word.length > 2 && word.text[0] == '0' && word.text[1] == 'x';
    const Lane base = hex ? 16 : 10;
    Lane value = 0;

    for (int i = hex ? 2 : 0; i < word.length; i++) {
        const char c = word.text[i];
        const Lane digit = is_digit(c) ? c - '0' : (c | ' ') - 'a' + 10;

        if (digit < 0 || digit >= base || value > (INT64_MAX - digit) / base) {
            builder_fail(&parser->builder, "'%.*s' is not a number below 2^63",
                         WORD_ARGUMENTS(word));
            break;
        }
        value = value * base + digit;
    }
    return builder_constant(&parser->builder, value);
}

static Row saturate(Parser *parser, Row row)
{
    Builder *builder = &parser->builder;
    const ElementType type = parser->target;
    const Lane most = INT64_MAX >> (63 - MIN(type.bits - type.is_signed, 63));
    const Row arguments[] = {row, builder_constant(builder, type.is_signed ? ~most : 0),
                             builder_constant(builder, most)};

    if (type.bits == WIDE_BITS)
        builder_fail(builder, "'sat' cannot clamp to 96 bits");
    return builder_call(builder, word_of("clamp"), arguments, COUNT_OF(arguments));
}

/* From after the opening parenthesis to before the closing one. */
static Row call(Parser *parser, Word name)
{
    Row arguments[ARGUMENT_LIMIT] = {0};
    unsigned count = 0;

    if (word_is(name, "sat"))
        return saturate(parser, expression(parser));
    if (word_is(name, "fold")) {
        const Word function = take(parser);

        expect(parser, ',');
        return builder_fold(&parser->builder, function, expression(parser));
    }
    do {
        const Row argument = expression(parser);

        if (count < ARGUMENT_LIMIT)
            arguments[count] = argument;
        count++;
    } while (accept(parser, ","));
    return builder_call(&parser->builder, name, arguments, count);
}

/* The optional type and index after an operand. */
static View element(Parser *parser, uint8_t port, uint8_t high_port, Row *index)
{
    Builder *builder = &parser->builder;
    const bool typed = accept(parser, "."), wide_products = builder->wide_products;
    const Word type = typed ? take(parser) : parser->token;
    const View view = builder_view(builder, port, high_port, typed ? &type : NULL);

    if (accept(parser, "[")) {
        builder->wide_products = false;
        *index = expression(parser);
        builder->wide_products = wide_products;
        expect(parser, ']');
    } else {
        *index = builder_usual_index(builder, &view);
    }
    return view;
}

static uint8_t port_named(Parser *parser, Word name)
{
    const uint8_t port = builder_port(&parser->builder, name);

    if (port == NO_PORT)
        builder_fail(&parser->builder,
                     "the opcode has no operand '%.*s' (its results are x, y, ... and its other "
                     "operands a, b, ...)",
                     WORD_ARGUMENTS(name));
    return port;
}

static Row load(Parser *parser, uint8_t port, uint8_t high_port)
{
    Row index;

    if (port == NO_PORT)
        return (Row){0};

    const View view = element(parser, port, high_port, &index);

    return builder_load(&parser->builder, &view, index);
}

static Row joined(Parser *parser)
{
    const uint8_t high = port_named(parser, take(parser));

    expect(parser, ',');

    const uint8_t low = port_named(parser, take(parser));

    expect(parser, '}');
    return load(parser, low, high);
}

static Row named(Parser *parser, Word name)
{
    for (unsigned i = parser->name_count; i-- > 0;) {
        const Word known = parser->names[i].word;

        if (known.length == name.length && !memcmp(known.text, name.text, (size_t)name.length))
            return parser->names[i].row;
    }
    if (word_is(name, "i"))
        return parser->builder.lane_numbers;
    for (size_t i = 0; i < COUNT_OF(CONSTANTS); i++)
        if (word_is(name, CONSTANTS[i].name))
            return builder_constant(&parser->builder, CONSTANTS[i].value);
    return load(parser, port_named(parser, name), NO_PORT);
}

static Row closed(Parser *parser, Row row)
{
    expect(parser, ')');
    return row;
}

static Row primary(Parser *parser)
{
    if (is_digit(*parser->token.text))
        return number(parser);
    if (accept(parser, "("))
        return closed(parser, expression(parser));
    if (accept(parser, "{"))
        return joined(parser);
    if (!is_letter(*parser->token.text)) {
        expected(parser, "a value");
        return (Row){0};
    }

    const Word name = take(parser);

    return accept(parser, "(") ? closed(parser, call(parser, name)) : named(parser, name);
}

/* Runs one level of the grammar, within the limit on recursion. */
static Row nested(Parser *parser, Row (*level)(Parser *))
{
    if (parser->depth == DEPTH_LIMIT) {
        builder_fail(&parser->builder, "it nests more than %d deep", DEPTH_LIMIT);
        return (Row){0};
    }
    parser->depth++;

    const Row row = level(parser);

    parser->depth--;
    return row;
}

static Row unary(Parser *parser)
{
    static const struct {
        const char *symbol, *binary;
        Lane left;
    } PREFIXES[] = {{"-", "-", 0}, {"~", "^", -1}, {"!", "==", 0}};

    for (size_t i = 0; i < COUNT_OF(PREFIXES); i++)
        if (accept(parser, PREFIXES[i].symbol)) {
            const Row right = nested(parser, unary);
            const Row pair[] = {builder_constant(&parser->builder, PREFIXES[i].left), right};

            return builder_call(&parser->builder, word_of(PREFIXES[i].binary), pair, 2);
        }
    return primary(parser);
}

/* 0 if the token is no binary operator. */
static unsigned precedence_of(Word token)
{
    for (size_t i = 0; i < COUNT_OF(OPERATORS); i++)
        if (word_is(token, OPERATORS[i].symbol))
            return OPERATORS[i].precedence;
    return 0;
}

/* Takes the operators that bind more tightly than `above`. */
static Row binary(Parser *parser, unsigned above)
{
    Row left = unary(parser);

    for (unsigned level; (level = precedence_of(parser->token)) > above;) {
        const Word symbol = take(parser);
        const Row pair[] = {left, binary(parser, level)};

        left = builder_call(&parser->builder, symbol, pair, 2);
    }
    return left;
}

static Row conditional(Parser *parser)
{
    Row arguments[] = {binary(parser, 0), {0}, {0}};

    if (!accept(parser, "?"))
        return arguments[0];
    arguments[1] = expression(parser);
    expect(parser, ':');
    arguments[2] = expression(parser);
    return builder_call(&parser->builder, word_of("?"), arguments, COUNT_OF(arguments));
}

static Row expression(Parser *parser)
{
    return nested(parser, conditional);
}

static void condition(Parser *parser, StepKind kind)
{
    const Row row = builder_narrow(&parser->builder, expression(parser));

    builder_step(&parser->builder, (Step){.kind = kind, .argument = {row}});
}

static void guard(Parser *parser)
{
    parser->builder.conditional = true;
    condition(parser, STEP_ENABLE);
    expect(parser, ':');
}

static void definition(Parser *parser)
{
    if (!is_letter(*parser->token.text))
        expected(parser, "a name");
    else if (builder_port(&parser->builder, parser->token) != NO_PORT)
        builder_fail(&parser->builder, "'%.*s' is the name of an operand",
                     WORD_ARGUMENTS(parser->token));

    const Word word = take(parser);

    expect(parser, '=');

    const Row row = expression(parser);

    if (parser->name_count == NAME_LIMIT)
        builder_fail(&parser->builder, "it defines more than %d names", NAME_LIMIT);
    else
        parser->names[parser->name_count++] = (Name){word, row};
}

static void assignment(Parser *parser)
{
    Builder *builder = &parser->builder;
    Row index;

    if (!is_letter(*parser->token.text))
        expected(parser, "a statement");

    const uint8_t port = port_named(parser, take(parser));

    if (port == NO_PORT)
        return;

    const View view = element(parser, port, NO_PORT, &index);

    expect(parser, '=');
    parser->target = view.type;
    builder->wide_products = view.type.bits == WIDE_BITS;
    builder_store(builder, &view, index, expression(parser));
}

static void statement(Parser *parser)
{
    parser->target = parser->builder.lane_type;
    parser->builder.wide_products = false;
    while (accept(parser, "if"))
        guard(parser);
    if (accept(parser, "open")) {
        builder_open(&parser->builder, port_named(parser, take(parser)));
    } else if (accept(parser, "let")) {
        definition(parser);
    } else if (accept(parser, "need")) {
        parser->builder.plan.partial = true;
        condition(parser, STEP_NEED);
    } else {
        assignment(parser);
    }
}

static void formula(Parser *parser)
{
    Builder *builder = &parser->builder;
    const Word type = take(parser);

    builder_set_lane_type(builder, type, accept(parser, "scalar"));
    builder->plan.inferred = accept(parser, "inferred");
    builder->plan.interim = accept(parser, "interim");
    parser->target = builder->lane_type;
    if (accept(parser, "if"))
        guard(parser);
    else
        expect(parser, ':');
    do
        statement(parser);
    while (accept(parser, ";"));
    if (parser->token.length)
        expected(parser, "an operator or ';'");
    builder_finish_outputs(builder);
}

/* False if the opcode has no formula of this kind: those of memory accesses are not. */
static bool parse(Parser *parser, const Machine *machine, OpcodeId id)
{
    const Opcode *opcode = &machine->opcodes[id];

    parser->token = (Word){machine_string(machine, opcode->value), 0};
    if (!*parser->token.text || opcode->memory.kind != MEMORY_NONE)
        return false;
    builder_bind_ports(&parser->builder, machine, opcode);
    take(parser);
    formula(parser);
    return true;
}

const ValuePlan *value_compile(Arena *arena, const Machine *machine, OpcodeId opcode)
{
    Parser parser = {.builder.arena = arena};
    Builder *builder = &parser.builder;

    if (!parse(&parser, machine, opcode) || builder->problem)
        return NULL;
    builder->plan.steps = arena_copy(arena, builder->steps, builder->plan.step_count, sizeof(Step));
    return arena_copy(arena, &builder->plan, 1, sizeof builder->plan);
}

const char *value_problem(Arena *arena, const Machine *machine, OpcodeId opcode)
{
    Parser parser = {.builder.arena = arena};

    if (!parse(&parser, machine, opcode) || !parser.builder.problem)
        return NULL;
    return arena_printf(arena, "in the value of '%s', %s", opcode_name(machine, opcode),
                        parser.builder.problem);
}
