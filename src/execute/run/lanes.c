#include "execute/run/lanes.h"

#include "execute/bytes.h"
#include "execute/values/values.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { FLOAT_DIGITS = 9 };

static const char TOO_LARGE[] = "that is more than 512 MiB";

static bool is_lane_type(char kind, unsigned long bits)
{
    if (kind == 'f')
        return bits == 16 || bits == 32;
    return strchr("iux", kind) && bits && bits <= 64 && bits % 8 == 0;
}

const char *lanes_read_shape(const char **text, Lanes *lanes)
{
    const char kind = **text;
    char *end = NULL;
    const unsigned long bits =
        kind && isdigit((unsigned char)(*text)[1]) ? strtoul(*text + 1, &end, 10) : 0;

    if (!end || !is_lane_type(kind, bits))
        return "expected a lane type such as i16, u8, x32 or f32";
    *lanes = (Lanes){.type = {kind, (uint8_t)(bits / 8)}};
    if (*end == '[') {
        const unsigned long long count =
            isdigit((unsigned char)end[1]) ? strtoull(end + 1, &end, 0) : 0;

        if (!count || *end++ != ']')
            return "expected a count of at least 1 in brackets";
        if (count > (unsigned)LANES_SIZE_LIMIT / lanes->type.bytes)
            return TOO_LARGE;
        lanes->count = (uint32_t)count;
    }
    *text = end;
    return NULL;
}

static uint64_t float_bits(double number, LaneType type)
{
    const float single = (float)number;
    uint32_t bits;

    memcpy(&bits, &single, sizeof bits);
    return type.bytes == 2 ? half_from_double(number) : bits;
}

static double float_value(uint64_t bits, LaneType type)
{
    const uint32_t word = (uint32_t)bits;
    float single;

    memcpy(&single, &word, sizeof single);
    return type.bytes == 2 ? half_to_double((uint16_t)bits) : single;
}

/* Either the signed or the unsigned range of the width will do. */
static bool fits(uint64_t magnitude, bool negative, LaneType type)
{
    const uint64_t all = low_bits(8U * type.bytes);

    return magnitude <= (negative ? all / 2 + 1 : all);
}

const char *lane_read(const char *text, size_t length, LaneType type, uint64_t *bits)
{
    const bool negative = *text == '-';
    const char *digits = text + (negative || *text == '+');
    char *end = NULL;

    errno = 0;
    if (type.kind == 'f') {
        *bits = float_bits(type.bytes == 2 ? strtod(text, &end) : strtof(text, &end), type);
        return length && end == text + length ? NULL : "expected a number";
    }
    const uint64_t magnitude = isdigit((unsigned char)*digits) ? strtoull(digits, &end, 0) : 0;

    if (end != text + length)
        return "expected a whole number";
    *bits = negative ? 0 - magnitude : magnitude;
    return errno || !fits(magnitude, negative, type) ? "a number does not fit its type" : NULL;
}

typedef struct List {
    Arena *arena;
    LaneType type;
    VEC(uint8_t) bytes;
} List;

static void add_lane(List *list, uint64_t bits)
{
    VEC_RESERVE(list->arena, list->bytes, sizeof bits);
    put_bytes(list->bytes.at + list->bytes.count, list->type.bytes, bits);
    list->bytes.count += list->type.bytes;
}

static const char *add_range(List *list, const char *text, const char *dots, const char *end)
{
    const LaneType whole = {'i', list->type.kind == 'f' ? 4 : list->type.bytes};
    uint64_t first = 0, last = 0;
    const char *problem = lane_read(text, (size_t)(dots - text), whole, &first);

    if (!problem)
        problem = lane_read(dots + 2, (size_t)(end - dots - 2), whole, &last);
    if (problem)
        return problem;
    const bool rises = (int64_t)first <= (int64_t)last;
    const uint64_t steps = rises ? last - first : first - last;

    if (steps >=
        (LANES_SIZE_LIMIT - MIN(list->bytes.count, (uint32_t)LANES_SIZE_LIMIT)) / list->type.bytes)
        return TOO_LARGE;
    for (uint64_t i = 0; i <= steps; i++) {
        const uint64_t value = rises ? first + i : first - i;

        add_lane(list,
                 list->type.kind == 'f' ? float_bits((double)(int64_t)value, list->type) : value);
    }
    return NULL;
}

static const char *add_item(List *list, const char *text, size_t length)
{
    uint64_t bits = 0;

    for (size_t i = 0; i + 1 < length; i++)
        if (text[i] == '.' && text[i + 1] == '.')
            return add_range(list, text, text + i, text + length);
    const char *problem = lane_read(text, length, list->type, &bits);

    add_lane(list, bits);
    return problem;
}

const char *lanes_read(Arena *arena, const char *text, Lanes *lanes)
{
    const char *problem = lanes_read_shape(&text, lanes);

    if (problem || (!*text && lanes->count))
        return problem;
    if (*text != ':')
        return "expected [COUNT] or :LIST after the lane type";
    List list = {.arena = arena, .type = lanes->type};

    for (size_t length; *text && !problem; text += length) {
        text += 1 + strspn(text + 1, " ");
        length = strcspn(text, ",");
        problem = add_item(&list, text, length);
    }
    if (problem)
        return problem;
    const uint32_t listed = list.bytes.count;

    if (!lanes->count)
        lanes->count = listed / lanes->type.bytes;
    if (listed > lanes_size(lanes))
        return "the list is longer than the count";
    VEC_RESERVE(arena, list.bytes, lanes_size(lanes) - listed);
    for (size_t i = listed; i < lanes_size(lanes); i++)
        list.bytes.at[i] = list.bytes.at[i - listed];
    lanes->bytes = list.bytes.at;
    return NULL;
}

/* With the fewest digits that read back as the same bits. */
static void write_float(uint64_t bits, LaneType type, Text *out)
{
    const double number = float_value(bits, type);
    const int whole_digits =
        fabs(number) >= 1 && fabs(number) < 1e9 ? (int)log10(fabs(number)) + 1 : 1;
    char text[32] = "nan";

    for (int digits = whole_digits; !isnan(number) && digits <= FLOAT_DIGITS; digits++) {
        const int length = snprintf(text, sizeof text, "%.*g", digits, number);
        uint64_t again = 0;

        if (!lane_read(text, (size_t)length, type, &again) && again == bits)
            break;
    }
    text_put(out, text);
}

void lanes_write(const Lanes *lanes, Text *out)
{
    const LaneType type = lanes->type;

    for (size_t i = 0; i < lanes->count; i++) {
        const uint64_t bits = get_bytes(lanes->bytes + i * type.bytes, type.bytes);

        text_put(out, i ? " " : "");
        if (type.kind == 'f')
            write_float(bits, type, out);
        else if (type.kind == 'i')
            text_number(out, sign_extended(bits, 8U * type.bytes));
        else if (type.kind == 'u')
            text_printf(out, "%" PRIu64, bits);
        else
            text_printf(out, "0x%0*" PRIx64, 2 * type.bytes, bits);
    }
}
