/* The interpreter's inner loop, and with it the scalar actions of machine/action.h. */
#include "execute/vector.h"

static inline bool holds(Condition condition, uint32_t a, uint32_t b)
{
    switch (condition) {
    case CONDITION_EQ:
        return a == b;
    case CONDITION_NE:
        return a != b;
    case CONDITION_LT:
        return (int32_t)a < (int32_t)b;
    case CONDITION_GE:
        return (int32_t)a >= (int32_t)b;
    case CONDITION_LE:
        return (int32_t)a <= (int32_t)b;
    case CONDITION_LTU:
        return a < b;
    case CONDITION_GEU:
        return a >= b;
    case CONDITION_NO_BITS:
        return (a & b) == 0;
    case CONDITION_ANY_BITS:
        return (a & b) != 0;
    case CONDITION_ALL_BITS:
        return (a & b) == b;
    case CONDITION_NOT_ALL_BITS:
        return (a & b) != b;
    case CONDITION_BIT_CLEAR:
        return !(a >> b % 32 & 1);
    case CONDITION_BIT_SET:
        return a >> b % 32 & 1;
    default:
        return false;
    }
}

bool condition_holds(Condition condition, uint32_t a, uint32_t b)
{
    return holds(condition, a, b);
}

static inline int64_t widened(uint32_t value, bool is_signed)
{
    return is_signed ? (int64_t)(int32_t)value : (int64_t)value;
}

static inline uint32_t scaled(const Step *step, uint32_t a)
{
    return (uint32_t)step->n * a;
}

static inline uint32_t multiply(int n, uint32_t a, uint32_t b)
{
    if (n < 0)
        return (uint32_t)(sign_extended(a, 16) * sign_extended(b, 16));
    return n > 1 ? (a & 0xffff) * (b & 0xffff) : a * b;
}

static inline uint64_t multiply_high(bool is_signed, uint32_t a, uint32_t b)
{
    return (uint64_t)widened(a, is_signed) * (uint64_t)widened(b, is_signed) >> 32;
}

static bool divide(Cpu *cpu, const Step *step, uint32_t a, uint32_t b)
{
    const int64_t dividend = widened(a, step->n < 0), divisor = widened(b, step->n < 0);
    int64_t result = dividend;

    if (divisor)
        result = step->kind == ACTION_QUOTIENT ? dividend / divisor : dividend % divisor;
    else if (!cpu_fault(cpu, step, FAULT_DIVIDE, 0))
        return false;
    cpu_set_word(cpu, step->d, (uint32_t)result);
    return true;
}

static uint32_t leading_bits(uint32_t a, bool of_sign)
{
    const uint32_t bits = of_sign && a >> 31 ? ~a : a;

    return (bits ? (uint32_t)__builtin_clz(bits) : 32) - of_sign;
}

static uint32_t clamp(uint32_t a, uint32_t bit)
{
    const int64_t value = widened(a, true), limit = INT64_C(1) << bit % 32;

    return (uint32_t)MIN(MAX(value, -limit), limit - 1);
}

static uint32_t pack_booleans(const uint8_t *cells, unsigned first, unsigned count)
{
    uint32_t bits = 0;

    for (unsigned i = 0; i < count; i++)
        bits |= (cell_word(cells, first + i) & 1) << i;
    return bits;
}

/* The state is `b`, or `size` booleans from there on. */
static void move_state(Cpu *cpu, const Step *step, const uint8_t *in)
{
    const uint32_t old =
        step->size ? pack_booleans(in, step->b, step->size) : cell_word(in, step->b);
    const uint32_t value = cell_word(in, step->d) & step->extra;

    if (step->kind != ACTION_WRITE_STATE)
        cpu_set_word(cpu, step->d, old & step->extra);
    if (step->kind == ACTION_READ_STATE)
        return;
    if (!step->size)
        cpu_set_word(cpu, step->b, value);
    for (unsigned i = 0; i < step->size; i++)
        cpu_set_word(cpu, step->b + i, value >> i & 1);
}

static bool access_misaligned(Cpu *cpu, const Step *step, uint32_t address, uint32_t *value)
{
    uint8_t bytes[sizeof *value];

    if (!cpu_fault(cpu, step, FAULT_MISALIGNED, address))
        return false;
    put32(bytes, *value);
    if (step->kind == ACTION_STORE)
        return cpu_write(cpu, step, address, bytes, low_bits(step->size));
    const bool read = cpu_read(cpu, step, address, bytes, step->size);

    *value = get_element(bytes, step->size);
    return read;
}

SPECIALISED bool access(Cpu *cpu, const Step *step, uint32_t address, uint32_t *value, bool write)
{
    const unsigned size = step->size;

    if (address & (size - 1))
        return access_misaligned(cpu, step, address, value);
    uint8_t *bytes = cpu_reach(cpu, step, address, (1U << size) - 1, write);

    if (!bytes)
        return cpu->lenient;
    if (write)
        put_element(bytes, size, *value);
    else
        *value = get_element(bytes, size);
    return true;
}

/* X(action, value): those that do nothing but write a value to d. */
#define PURE_ACTIONS(X)                                                                            \
    X(COPY, a)                                                                                     \
    X(ADD, scaled(step, a) + b)                                                                    \
    X(SUB, scaled(step, a) - b)                                                                    \
    X(NEG, 0 - a)                                                                                  \
    X(ABS, a >> 31 ? 0 - a : a)                                                                    \
    X(AND, (b ^ step->extra) & a)                                                                  \
    X(OR, a | (b ^ step->extra))                                                                   \
    X(XOR, a ^ b ^ step->extra)                                                                    \
    X(ALL, pack_booleans(in, step->a, step->size) == low_bits(step->size))                         \
    X(ANY, pack_booleans(in, step->a, step->size) != 0)                                            \
    X(SHIFT_LEFT, (uint64_t)a << b % 64)                                                           \
    X(SHIFT_RIGHT, (uint64_t)a >> b % 64)                                                          \
    X(SHIFT_SIGNED, widened(a, true) >> b % 64)                                                    \
    X(FUNNEL, ((uint64_t)a << 32 | b) >> cell_word(in, cpu->sar) % 64)                             \
    X(SAR_RIGHT, scaled(step, a) % 32)                                                             \
    X(SAR_LEFT, 32 - scaled(step, a) % 32)                                                         \
    X(EXTRACT, (a >> b % 32) & step->extra)                                                        \
    X(SHIFT_IN, cell_word(in, step->d) << 16 | (a & 0xffff))                                       \
    X(MOVE_IF, holds(step->condition, b, 0) ? a : cell_word(in, step->d))                          \
    X(SET_IF, holds(step->condition, a, b))                                                        \
    X(PICK, holds(step->condition, a, b) ? a : b)                                                  \
    X(MULTIPLY, multiply(step->n, a, b))                                                           \
    X(MULTIPLY_HIGH, multiply_high(step->n < 0, a, b))                                             \
    X(LEADING_BITS, leading_bits(a, step->n < 0))                                                  \
    X(SIGN_EXTEND, sign_extended(a, b % 32 + 1))                                                   \
    X(CLAMP, clamp(a, b))

#define PURE_CASE(action, value)                                                                   \
    case ACTION_##action:                                                                          \
        put32(now + (size_t)step->d * CELL_BYTES, (uint32_t)(value));                              \
        return true;

SPECIALISED bool load(Cpu *cpu, const Step *step, uint32_t address)
{
    uint32_t value = 0;

    if (!access(cpu, step, address, &value, false))
        return false;
    cpu_set_word(cpu, step->d,
                 step->n < 0 ? (uint32_t)sign_extended(value, 8U * step->size) : value);
    return true;
}

/* Returns whether execution goes on. */
SPECIALISED bool execute_step(Cpu *cpu, uint8_t *now, const Step *step)
{
    const uint8_t *in = step->reads_saved ? cpu->saved : now;
    const uint32_t a = cell_word(in, step->a) + step->a_plus;
    const uint32_t b = cell_word(in, step->b) + step->b_plus;

    switch (step->kind) {
        PURE_ACTIONS(PURE_CASE)
    case ACTION_QUOTIENT:
    case ACTION_REMAINDER:
        return divide(cpu, step, a, b);
    case ACTION_LOAD:
        return load(cpu, step, a + b);
    case ACTION_STORE:
        return access(cpu, step, a + b, &(uint32_t){cell_word(in, step->d)}, true);
    case ACTION_READ_STATE:
    case ACTION_WRITE_STATE:
    case ACTION_SWAP_STATE:
        move_state(cpu, step, in);
        return true;
    case ACTION_BRANCH:
    case ACTION_JUMP:
    case ACTION_CALL:
    case ACTION_RETURN:
    case ACTION_LOOP:
        cpu->left = a;
        cpu->right = b;
        cpu->taken = holds(step->condition, a, b);
        return true;
    case ACTION_ENTER:
        cpu_enter(cpu, step);
        return true;
    case STEP_PAUSE:
        return false;
    case STEP_SAVE:
        copy_bytes(cpu->saved + cpu->offset[step->d], cpu_register(cpu, step->d),
                   cpu->size[step->d]);
        return true;
    case STEP_COPY_WIDE:
        execute_copy(cpu, step);
        return true;
    case STEP_ADVANCE:
        step_advance_base(cpu, step, step_addressing(cpu, step));
        return true;
    default:
        return execute_vector(cpu, step);
    }
}

const Step *cpu_execute(Cpu *cpu, const Step *step, const Step *end)
{
    uint8_t *const now = cpu->now;

    while (step < end && execute_step(cpu, now, step))
        step++;
    return step;
}
