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

static inline uint32_t multiply(int n, uint32_t a, uint32_t b)
{
    if (n < 0)
        return (uint32_t)(sign_extended(a, 16) * sign_extended(b, 16));
    return n > 1 ? (a & 0xffff) * (b & 0xffff) : a * b;
}

static uint32_t divide(const Step *step, uint32_t a, uint32_t b)
{
    const int64_t dividend = widened(a, step->n < 0), divisor = widened(b, step->n < 0);

    if (!divisor)
        return a;
    return (uint32_t)(step->kind == ACTION_QUOTIENT ? dividend / divisor : dividend % divisor);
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

    *value = (uint32_t)get_bytes(bytes, step->size);
    return read;
}

static inline bool access(Cpu *cpu, const Step *step, uint32_t address, uint32_t *value, bool write)
{
    const unsigned size = step->size, at = address % ROW_BYTES;

    if (address & (size - 1))
        return access_misaligned(cpu, step, address, value);
    uint8_t *row = cpu->bus->row(cpu, step, address, ((UINT64_C(1) << size) - 1) << at, write);

    if (!row)
        return cpu_fault(cpu, step, FAULT_UNMAPPED, address);
    if (size == 4 && write)
        put32(row + at, *value);
    else if (size == 4)
        *value = get32(row + at);
    else if (write)
        put_bytes(row + at, size, *value);
    else
        *value = (uint32_t)get_bytes(row + at, size);
    return true;
}

const Step *cpu_execute(Cpu *cpu, const Step *step, const Step *end)
{
    uint8_t *const now = cpu->now;

    for (; step < end; step++) {
        const uint8_t *in = step->reads_saved ? cpu->saved : now;
        const uint32_t a = cell_word(in, step->a) + step->a_plus;
        const uint32_t b = cell_word(in, step->b) + step->b_plus;
        uint32_t d = 0;

        /* A case that breaks writes d. */
        switch (step->kind) {
        case ACTION_COPY:
            d = a;
            break;
        case ACTION_ADD:
            d = (uint32_t)step->n * a + b;
            break;
        case ACTION_SUB:
            d = (uint32_t)step->n * a - b;
            break;
        case ACTION_NEG:
            d = 0 - a;
            break;
        case ACTION_ABS:
            d = a >> 31 ? 0 - a : a;
            break;
        case ACTION_AND:
            d = a & (b ^ step->extra);
            break;
        case ACTION_OR:
            d = a | (b ^ step->extra);
            break;
        case ACTION_XOR:
            d = a ^ b ^ step->extra;
            break;
        case ACTION_ALL:
            d = pack_booleans(in, step->a, step->size) == low_bits(step->size);
            break;
        case ACTION_ANY:
            d = pack_booleans(in, step->a, step->size) != 0;
            break;
        case ACTION_SHIFT_LEFT:
            d = (uint32_t)((uint64_t)a << b % 64);
            break;
        case ACTION_SHIFT_RIGHT:
            d = (uint32_t)((uint64_t)a >> b % 64);
            break;
        case ACTION_SHIFT_SIGNED:
            d = (uint32_t)(widened(a, true) >> b % 64);
            break;
        case ACTION_FUNNEL:
            d = (uint32_t)(((uint64_t)a << 32 | b) >> cell_word(in, cpu->sar) % 64);
            break;
        case ACTION_SAR_RIGHT:
            d = (uint32_t)step->n * a % 32;
            break;
        case ACTION_SAR_LEFT:
            d = 32 - (uint32_t)step->n * a % 32;
            break;
        case ACTION_EXTRACT:
            d = a >> b % 32 & step->extra;
            break;
        case ACTION_SHIFT_IN:
            d = cell_word(in, step->d) << 16 | (a & 0xffff);
            break;
        case ACTION_MOVE_IF:
            d = holds(step->condition, b, 0) ? a : cell_word(in, step->d);
            break;
        case ACTION_SET_IF:
            d = holds(step->condition, a, b);
            break;
        case ACTION_PICK:
            d = holds(step->condition, a, b) ? a : b;
            break;
        case ACTION_MULTIPLY:
            d = multiply(step->n, a, b);
            break;
        case ACTION_MULTIPLY_HIGH:
            d = (uint32_t)((uint64_t)widened(a, step->n < 0) * (uint64_t)widened(b, step->n < 0) >>
                           32);
            break;
        case ACTION_QUOTIENT:
        case ACTION_REMAINDER:
            if (!b && !cpu_fault(cpu, step, FAULT_DIVIDE, 0))
                return step;
            d = divide(step, a, b);
            break;
        case ACTION_LEADING_BITS:
            d = leading_bits(a, step->n < 0);
            break;
        case ACTION_SIGN_EXTEND:
            d = (uint32_t)sign_extended(a, b % 32 + 1);
            break;
        case ACTION_CLAMP:
            d = clamp(a, b);
            break;
        case ACTION_LOAD:
            if (!access(cpu, step, a + b, &d, false))
                return step;
            d = step->n < 0 ? (uint32_t)sign_extended(d, 8U * step->size) : d;
            break;
        case ACTION_STORE:
            d = cell_word(in, step->d);
            if (!access(cpu, step, a + b, &d, true))
                return step;
            continue;
        case ACTION_READ_STATE:
        case ACTION_WRITE_STATE:
        case ACTION_SWAP_STATE:
            move_state(cpu, step, in);
            continue;
        case ACTION_BRANCH:
        case ACTION_JUMP:
        case ACTION_CALL:
        case ACTION_RETURN:
        case ACTION_LOOP:
            cpu->left = a;
            cpu->right = b;
            cpu->taken = holds(step->condition, a, b);
            continue;
        case ACTION_ENTER:
            cpu_enter(cpu, step);
            continue;
        case STEP_PAUSE:
            return step;
        default:
            if (!execute_vector(cpu, step))
                return step;
            continue;
        }
        put32(now + (size_t)step->d * CELL_BYTES, d);
    }
    return end;
}
