#include "machine/table_reader.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

Span table_advance(TableReader *reader, size_t length)
{
    reader->token = (Span){reader->token.end, reader->token.end + (uint32_t)length};
    return reader->token;
}

void table_add_item(TableReader *reader, Span name)
{
    VEC_PUSH(reader->arena, reader->items, (TableItem){name, reader->values.count, 0, false});
}

void table_add_value(TableReader *reader, Span value)
{
    VEC_PUSH(reader->arena, reader->values, value);
    reader->items.at[reader->items.count - 1].value_count++;
}

bool table_fault(TableReader *reader, Span span, const char *format, ...)
{
    Text message = {.arena = reader->arena};
    va_list arguments;

    reader->faults++;
    if (reader->unreadable)
        return false;
    va_start(arguments, format);
    text_vprintf(&message, format, arguments);
    va_end(arguments);
    diagnose(reader->diagnostics, RULE_TABLE, SEVERITY_ERROR, reader->source, span, "%s",
             text_string(&message));
    return false;
}

bool word_is(const TableReader *reader, Span word, const char *text)
{
    return strlen(text) == word_length(word) &&
           !memcmp(text, word_start(reader, word), word_length(word));
}

Span word_cut(const TableReader *reader, Span *rest, const char *separator)
{
    const uint32_t length = (uint32_t)strlen(separator);
    Span head = *rest;

    for (uint32_t at = rest->begin; at + length <= rest->end; at++) {
        if (!memcmp(reader->source->text + at, separator, length)) {
            head.end = at;
            rest->begin = at + length;
            return head;
        }
    }
    rest->begin = rest->end;
    return head;
}

unsigned word_choice(TableReader *reader, Span word, const char *const *names, size_t count)
{
    Text known = {.arena = reader->arena};

    for (unsigned i = 0; i < count; i++)
        if (word_is(reader, word, names[i]))
            return i;
    for (unsigned i = 0; i < count; i++)
        text_printf(&known, "%s%s", i ? ", " : "", names[i]);
    table_fault(reader, word, "'%.*s' is not one of %s", WORD_TEXT(reader, word),
                text_string(&known));
    return 0;
}

int64_t word_number(TableReader *reader, Span word, int64_t low, int64_t high)
{
    const char *text = arena_string(reader->arena, word_start(reader, word), word_length(word));
    char *end;

    errno = 0;
    const long long number = strtoll(text, &end, strpbrk(text, "xX") ? 16 : 10);
    if (end != text && !*end && !errno && number >= low && number <= high)
        return number;
    table_fault(reader, word, "'%.*s' is not a number from %" PRId64 " to %" PRId64,
                WORD_TEXT(reader, word), low, high);
    return low;
}

OpcodeId word_opcode(TableReader *reader, Span word)
{
    const OpcodeId id =
        machine_opcode(reader->machine, word_start(reader, word), word_length(word));

    if (id == OPCODE_UNKNOWN)
        table_fault(reader, word, "there is no opcode '%.*s'", WORD_TEXT(reader, word));
    return id;
}

Words table_words(TableReader *reader, uint32_t least, uint32_t most)
{
    Span *words = NEW(reader->arena, Span, reader->items.count);
    uint32_t count = 0;

    for (uint32_t i = 0; i < reader->items.count; i++) {
        if (reader->items.at[i].value_count == 0) {
            reader->items.at[i].used = true;
            words[count++] = reader->items.at[i].name;
        }
    }
    if (count >= least && count <= most)
        return (Words){words, count};
    table_fault(reader, count > most ? words[most] : reader->keyword, "too %s words for '%.*s'",
                count > most ? "many" : "few", WORD_TEXT(reader, reader->keyword));
    return (Words){words, 0};
}

Words table_attribute(TableReader *reader, const char *name)
{
    for (uint32_t i = 0; i < reader->items.count; i++) {
        TableItem *item = &reader->items.at[i];

        if (item->value_count && word_is(reader, item->name, name)) {
            item->used = true;
            return (Words){reader->values.at + item->first_value, item->value_count};
        }
    }
    return (Words){NULL, 0};
}

Span table_value(TableReader *reader, const char *name)
{
    const Words values = table_attribute(reader, name);

    if (values.count > 1)
        table_fault(reader, values.at[1], "'%s' takes one value", name);
    return values.count ? values.at[0] : (Span){0, 0};
}

int64_t table_number(TableReader *reader, const char *name, int64_t high, int64_t otherwise)
{
    const Span value = table_value(reader, name);

    return value.end ? word_number(reader, value, 0, high) : otherwise;
}

bool table_has_room(TableReader *reader, uint32_t count, uint32_t limit, const char *what)
{
    return count < limit ||
           table_fault(reader, reader->keyword, "too many %s: the limit is %u", what, limit);
}

StringId table_string(TableReader *reader, const char *text, size_t length)
{
    Machine *machine = reader->machine;
    const StringId id = machine->string_bytes;

    if (!table_has_room(reader, id + (uint32_t)length, STRING_LIMIT, "bytes of names"))
        return 0;
    memcpy(machine->strings + id, text, length);
    machine->string_bytes += (uint32_t)length + 1;
    return id;
}

StringId table_name(TableReader *reader, Span word)
{
    for (uint32_t i = 0; i < word_length(word); i++) {
        if (!isgraph((unsigned char)word_start(reader, word)[i])) {
            table_fault(reader, word, "a name must be printable ASCII");
            return 0;
        }
    }
    return table_string(reader, word_start(reader, word), word_length(word));
}
