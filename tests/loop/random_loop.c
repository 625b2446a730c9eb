#include "tests/loop/random_loop.h"

#include "base/hash.h"

enum { TEMPORARY_LIMIT = 12, ACCESS_MOST = 6 };

/* The temporaries of one register file. Results are read before their register is reused. */
typedef struct Pool {
    const char *prefix;
    unsigned first, count;
    bool defined[TEMPORARY_LIMIT], unread[TEMPORARY_LIMIT];
} Pool;

typedef enum Mode { MODE_STEP, MODE_OFFSET, MODE_EARLY_ADD, MODE_STREAM } Mode;

typedef struct Pointer {
    const char *name;
    Mode mode;
    int size;     /* Of an element; negative to walk down. */
    int spacing;  /* Elements from one access to the next. */
    int accesses; /* So far in the body. */
} Pointer;

typedef struct Writer {
    Arena *arena;
    uint64_t random;
    Text body;
    unsigned operations;
    bool vector, portable, in_place;
    Pool scalars, vectors;
    Pointer source, destination;
} Writer;

static unsigned below(Writer *self, unsigned limit)
{
    return random_below(&self->random, limit);
}

#define PICK(self, ...)                                                                            \
    ((const char *const[]){                                                                        \
        __VA_ARGS__})[below(self, COUNT_OF(((const char *const[]){__VA_ARGS__})))]

static PRINTF_LIKE(2, 3) void emit(Writer *self, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    text_char(&self->body, '\t');
    text_vprintf(&self->body, format, arguments);
    text_char(&self->body, '\n');
    va_end(arguments);
    self->operations++;
}

static const char *name_of(const Writer *self, const Pool *pool, unsigned index)
{
    return arena_printf(self->arena, "%s%u", pool->prefix, pool->first + index);
}

static unsigned count_unread(const Pool *pool)
{
    unsigned count = 0;

    for (unsigned i = 0; i < pool->count; i++)
        count += pool->unread[i];
    return count;
}

static const char *invariant(Writer *self, const Pool *pool)
{
    return pool == &self->scalars ? "a5" : PICK(self, "v16", "v17", "v18", "v19");
}

static const char *operand(Writer *self, Pool *pool)
{
    const unsigned start = below(self, pool->count);

    for (unsigned i = 0; i < pool->count; i++) {
        const unsigned at = (start + i) % pool->count;

        if (pool->unread[at]) {
            pool->unread[at] = false;
            return name_of(self, pool, at);
        }
    }
    return pool->defined[start] ? name_of(self, pool, start) : invariant(self, pool);
}

static const char *second_operand(Writer *self, Pool *pool)
{
    return count_unread(pool) || below(self, 2) ? operand(self, pool) : invariant(self, pool);
}

static const char *result(Writer *self, Pool *pool)
{
    unsigned at = below(self, 2);

    for (unsigned tries = 0; tries < pool->count && pool->unread[at]; tries++)
        at = (at + 1) % pool->count;
    pool->defined[at] = pool->unread[at] = true;
    return name_of(self, pool, at);
}

static void transfer(Writer *self, Pointer *pointer, bool store, const char *data)
{
    const int size = pointer->size < 0 ? -pointer->size : pointer->size;
    const int offset = pointer->accesses++ * size * pointer->spacing;

    if (!self->vector)
        emit(self, "%s %s, %s, %d",
             size == 1   ? (store ? "s8i" : "l8ui")
             : size == 2 ? (store ? "s16i" : "l16si")
                         : (store ? "s32i" : "l32i"),
             data, pointer->name, offset);
    else if (pointer->mode == MODE_STREAM)
        emit(self, "ivp_%ca2nx8_ip %s, u%d, %s", store ? 's' : 'l', data, store, pointer->name);
    else if (pointer->mode == MODE_STEP)
        emit(self, "ivp_%cv2nx8_ip %s, %s, %d", store ? 's' : 'l', data, pointer->name,
             pointer->size * pointer->spacing);
    else
        emit(self, "ivp_%cv2nx8_i %s, %s, %d", store ? 's' : 'l', data, pointer->name, offset);
}

static void advance(Writer *self, const Pointer *pointer)
{
    if (pointer->accesses && (pointer->mode == MODE_OFFSET || pointer->mode == MODE_EARLY_ADD))
        emit(self, "addi %s, %s, %d", pointer->name, pointer->name,
             pointer->accesses * pointer->size * pointer->spacing);
}

static Pool *main_pool(Writer *self)
{
    return self->vector ? &self->vectors : &self->scalars;
}

static void load(Writer *self)
{
    const char *data = result(self, main_pool(self));

    /* In place, it reads what this iteration or the next will write, or what the last one did. */
    if (self->in_place && below(self, 2))
        emit(self, self->vector ? "ivp_lv2nx8_i %s, a2, %u" : "l8ui %s, a2, %u", data,
             below(self, 2) * (self->vector ? 64 : 4));
    else
        transfer(self, &self->source, false, data);
}

static void binary(Writer *self, Pool *pool, const char *mnemonic)
{
    const char *first = operand(self, pool), *second = second_operand(self, pool);

    emit(self, "%s %s, %s, %s", mnemonic, result(self, pool), first, second);
}

static void shift(Writer *self, Pool *pool, const char *mnemonic)
{
    const char *input = operand(self, pool);
    const unsigned amount = 1 + below(self, 7);

    emit(self, "%s %s, %s, %u", mnemonic, result(self, pool), input, amount);
}

static void accumulate(Writer *self, Pool *pool)
{
    const char *input = operand(self, pool);

    if (pool == &self->scalars)
        emit(self, "%s a10, a10, %s", PICK(self, "add", "xor", "addx2"), input);
    else if (below(self, 3) == 0)
        emit(self, "ivp_mulanx16 wv3, %s, v17", input);
    else
        emit(self, "%s v20, v20, %s", PICK(self, "ivp_addnx16", "ivp_maxnx16", "ivp_addn_2xf32"),
             input);
}

/* A delay line: the value is read one iteration after it was made. */
static void delay(Writer *self, Pool *pool)
{
    const char *input = operand(self, pool);
    const bool scalar = pool == &self->scalars;

    emit(self, scalar ? "sub %s, %s, a11" : "ivp_subnx16 %s, %s, v21", result(self, pool), input);
    emit(self, scalar ? "mov a11, %s" : "ivp_movvv v21, %s", input);
}

static void scalar_work(Writer *self)
{
    Pool *pool = &self->scalars;
    const unsigned kind = below(self, 20);

    if (kind < 9)
        binary(self, pool, PICK(self, "add", "sub", "xor", "and", "or", "addx4", "mull", "max"));
    else if (kind < 13)
        shift(self, pool, PICK(self, "slli", "srli", "srai", "addi"));
    else if (kind == 13)
        emit(self, "movi %s, 77", result(self, pool));
    else if (kind == 14)
        delay(self, pool);
    else if (kind == 15)
        accumulate(self, pool);
    else if (kind == 16)
        emit(self, "xor %s, a10, a5", result(self, pool));
    else {
        const char *input = operand(self, pool), *output = result(self, pool);

        if (kind == 17) {
            emit(self, "ssai %u", 5 + 8 * below(self, 2));
            emit(self, "src %s, %s, %s", output, input, input);
        } else if (kind == 18) {
            emit(self, "extui %s, %s, 2, 6", output, input);
            emit(self, "addx4 %s, %s, a5", output, output);
            emit(self, "l32i %s, %s, 0", output, output);
        } else {
            emit(self, "neg %s, %s", output, input);
            emit(self, "movltz %s, a5, %s", output, output);
        }
    }
}

static void multiply_chain(Writer *self)
{
    Pool *pool = &self->vectors;
    const unsigned accumulator = below(self, 4) == 0;

    for (unsigned i = 0, length = 1 + below(self, 3); i < length; i++) {
        const char *input = operand(self, pool);

        emit(self, "ivp_mul%snx16 wv%u, %s, %s", i ? "a" : "", accumulator, input,
             invariant(self, pool));
    }
    emit(self, "ivp_packlnx48 %s, wv%u", result(self, pool), accumulator);
}

/* An operation that overwrites one of its inputs; that is a temporary, which may be a new copy. */
static void overwrite(Writer *self, bool masked)
{
    Pool *pool = &self->vectors;
    const char *input = operand(self, pool), *output = result(self, pool);

    if (strcmp(input, output) != 0)
        emit(self, below(self, 3) ? "ivp_negnx16 %s, %s" : "ivp_movvv %s, %s", output, input);
    if (masked)
        emit(self, "ivp_ltnx16 vb0, %s, v16", input);
    emit(self, masked ? "ivp_addnx16t %s, %s, v18, vb0" : "ivp_mulan_2xf32 %s, %s, v19", output,
         input);
}

static void broadcast(Writer *self)
{
    const char *input = operand(self, &self->scalars);

    emit(self, "ivp_movva16 %s, %s", result(self, &self->vectors), input);
}

static void vector_work(Writer *self)
{
    Pool *pool = &self->vectors;
    const unsigned kind = below(self, 24);

    if (kind < 11)
        binary(self, pool,
               PICK(self, "ivp_addnx16", "ivp_subnx16", "ivp_xor2nx8", "ivp_maxnx16", "ivp_minnx16",
                    "ivp_shflnx16", "ivp_muln_2xf32", "ivp_addn_2xf32"));
    else if (kind < 13)
        shift(self, pool, PICK(self, "ivp_sllinx16", "ivp_srainx16"));
    else if (kind < 16)
        multiply_chain(self);
    else if (kind < 19)
        overwrite(self, kind == 18);
    else if (kind == 19)
        delay(self, pool);
    else if (kind == 20)
        accumulate(self, pool);
    else if (kind == 21)
        emit(self, "ivp_xor2nx8 %s, v20, v17", result(self, pool));
    else if (kind == 22)
        scalar_work(self);
    else
        broadcast(self);
}

static void consume(Writer *self, Pool *pool)
{
    if (pool == main_pool(self) && self->destination.accesses < ACCESS_MOST && below(self, 4))
        transfer(self, &self->destination, true, operand(self, pool));
    else
        accumulate(self, pool);
}

static void write_body(Writer *self, unsigned size)
{
    Pool *pool = main_pool(self);
    enum { LONGEST_PIECE = 5, UPDATES = 3 };

    transfer(self, &self->source, false, result(self, pool));
    if (self->source.mode == MODE_EARLY_ADD)
        advance(self, &self->source);
    while (self->operations + count_unread(&self->scalars) + count_unread(&self->vectors) +
               UPDATES <
           MIN(size, 80 - LONGEST_PIECE)) {
        const unsigned kind = below(self, 10);

        if (kind < 2 && count_unread(pool) < pool->count && self->source.accesses < ACCESS_MOST &&
            self->source.mode != MODE_EARLY_ADD)
            load(self);
        else if (kind == 2 && count_unread(pool))
            consume(self, pool);
        else
            (self->vector ? vector_work : scalar_work)(self);
    }
    if (self->operations < 2)
        shift(self, pool, self->vector ? "ivp_srainx16" : "srai");
    while (count_unread(&self->vectors))
        consume(self, &self->vectors);
    while (count_unread(&self->scalars))
        consume(self, &self->scalars);
    if (self->source.mode != MODE_EARLY_ADD)
        advance(self, &self->source);
    advance(self, &self->destination);
}

static Pointer random_pointer(Writer *self, const char *name, bool may_stream)
{
    Pointer pointer = {.name = name, .size = 64, .spacing = 1};

    if (self->vector)
        pointer.mode = below(self, 3)                 ? MODE_STEP
                       : may_stream && below(self, 2) ? MODE_STREAM
                                                      : MODE_OFFSET;
    else {
        pointer.mode = MODE_OFFSET;
        pointer.size = below(self, 3) ? 4 : 1 << below(self, 2);
    }
    if (pointer.mode != MODE_STREAM && below(self, 6) == 0)
        pointer.size = -pointer.size;
    if ((pointer.mode == MODE_STEP || !self->vector) && below(self, 6) == 0)
        pointer.spacing = 2;
    return pointer;
}

static void write_entry(const Writer *self, bool noalias, Text *out)
{
    text_put(out, self->portable ? "\taddi a1, a1, -16\n\ts32i a12, a1, 0\n\ts32i a13, a1, 4\n"
                                   "\ts32i a14, a1, 8\n\ts32i a15, a1, 12\n"
                                 : "\tentry a1, 32\n");
    if (noalias)
        text_put(out, "\t# flixsched: noalias a2, a3, a5\n");
    text_put(out, "\tmovi a10, 1\n\tmovi a11, 2\n");
    for (int reg = 16; reg <= 21 && self->vector; reg++)
        text_printf(out, "\tivp_lv2nx8_i v%d, a5, %d\n", reg, (reg - 16) * 64);
    if (self->vector)
        text_put(out, "\tivp_mulnx16 wv3, v16, v17\n");
    if (self->source.mode == MODE_STREAM)
        text_put(out, "\tivp_la_pp u0, a3\n");
    if (self->destination.mode == MODE_STREAM)
        text_put(out, "\tivp_zalign u1\n");
}

static void write_exit(const Writer *self, Text *out)
{
    if (self->destination.mode == MODE_STREAM)
        text_put(out, "\tivp_sapos_fp u1, a2\n");
    if (self->vector)
        text_put(out,
                 "\tivp_packlnx48 v0, wv3\n\tivp_xor2nx8 v0, v0, v20\n\tivp_xor2nx8 v0, v0, v21\n");
    text_put(out, "\tsub a2, a2, a3\n\tadd a2, a2, a10\n\txor a2, a2, a11\n");
    text_put(out, self->portable ? "\tl32i a12, a1, 0\n\tl32i a13, a1, 4\n\tl32i a14, a1, 8\n"
                                   "\tl32i a15, a1, 12\n\taddi a1, a1, 16\n\tret\n"
                                 : "\tretw\n");
}

/* Returns whether a count of 0 would mean 2^32. */
static bool write_loop(Writer *self, const char *name, Text *out)
{
    const int stride = self->source.accesses * self->source.size * self->source.spacing;
    const unsigned kind = below(self, 10);

    if (kind < 8) {
        text_printf(out, "\t%s a4, .L%s_end\n%s",
                    kind == 0  ? "loop"
                    : kind < 3 ? "loopgtz"
                               : "loopnez",
                    name, text_string(&self->body));
        return kind == 0;
    }
    text_printf(out, "\tbeqz a4, .L%s_end\n", name);
    if (kind == 8 && stride > 0 && !(stride & (stride - 1))) {
        if (stride > 1)
            text_printf(out, "\tslli a4, a4, %d\n", __builtin_ctz((unsigned)stride));
        text_put(out, "\tadd a4, a4, a3\n");
        emit(self, "%s a3, a4, .L%s_top", PICK(self, "bne", "bltu"), name);
    } else {
        emit(self, "addi a4, a4, -1");
        emit(self, "bnez a4, .L%s_top", name);
    }
    text_printf(out, ".L%s_top:\n%s", name, text_string(&self->body));
    return false;
}

RandomLoop random_loop(uint64_t seed, bool portable, const char *name, Text *out)
{
    Writer self = {
        .arena = out->arena, .random = seed, .body = {.arena = out->arena}, .portable = portable};
    const unsigned size = 3 + below(&self, portable || below(&self, 2) ? 28 : 78);
    RandomLoop loop = {.noalias = below(&self, portable ? 2 : 4) != 0};

    self.vector = !portable && below(&self, 3);
    self.in_place = below(&self, 3) == 0;
    self.scalars = (Pool){.prefix = "a", .first = 6, .count = 2 + below(&self, 2)};
    self.vectors = (Pool){.prefix = "v", .count = 3 + below(&self, 6)};
    self.source = random_pointer(&self, "a3", true);
    self.destination = random_pointer(&self, "a2", !self.in_place);
    if (self.source.mode == MODE_OFFSET && below(&self, 6) == 0)
        self.source.mode = MODE_EARLY_ADD;
    write_body(&self, size);
    text_printf(out, "\t.text\n\t.align 4\n\t.global %s\n\t.type %s, @function\n%s:\n", name, name,
                name);
    write_entry(&self, loop.noalias, out);
    loop.needs_trip = write_loop(&self, name, out);
    text_printf(out, ".L%s_end:\n", name);
    write_exit(&self, out);
    text_printf(out, "\t.size %s, .-%s\n", name, name);
    loop.operations = self.operations;
    return loop;
}
