/* Constants that are set again and again, such as the counter of a .rept. An instruction that names
 * one cannot move across a .set, which would leave each repetition a block of its own. An expansion
 * is our own text, so there the instructions are given the values instead. */
#include "read/reader.h"

#include <inttypes.h>
#include <stdlib.h>

void counter_named(Reader *reader, SymbolId first, Span span, Sum value)
{
    reader->names.at[first].uses |= USE_OPERAND;
    if (sum_is_number(value) && !reader->options->flat)
        VEC_PUSH(reader->scratch, reader->mentions, (Mention){value.number, span, first});
}

void counter_set(Reader *reader, SymbolId first, Span statement)
{
    reader_aside(reader, statement, ASIDE_FILE);
    VEC_PUSH(reader->scratch, reader->settings,
             (Setting){statement, first, reader->program->bundles.count});
}

void counters_place(Reader *reader)
{
    uint32_t aside = 0;

    for (uint32_t i = 0; i < reader->settings.count; i++) {
        const Setting *setting = &reader->settings.at[i];

        if (!(reader->names.at[setting->symbol].uses & USE_OPERAND))
            continue;
        asides_withdraw(reader, setting->span, &aside);
        if (setting->bundle < reader->program->bundles.count)
            reader->program->bundles.at[setting->bundle].flags |= BUNDLE_LEADS;
    }
}

static int compare_mentions(const void *left, const void *right)
{
    const uint32_t a = ((const Mention *)left)->span.begin,
                   b = ((const Mention *)right)->span.begin;

    return (a > b) - (a < b);
}

static void keep_counters(Reader *reader)
{
    uint32_t count = 0;

    for (uint32_t i = 0; i < reader->mentions.count; i++)
        if (reader->names.at[reader->mentions.at[i].symbol].uses & USE_SET_AGAIN)
            reader->mentions.at[count++] = reader->mentions.at[i];
    reader->mentions.count = count;
    /* The parser evaluates the operands of an expression before those that stand alone. */
    if (count)
        qsort(reader->mentions.at, count, sizeof(Mention), compare_mentions);
}

bool counters_inline(Reader *reader)
{
    Source *source = &reader->program->source;
    Text out = {.arena = reader->arena};
    uint32_t copied = 0, origin = 0;

    keep_counters(reader);
    if (!reader->mentions.count)
        return false;
    for (uint32_t i = 0; i <= reader->mentions.count; i++) {
        const Mention *mention = i < reader->mentions.count ? &reader->mentions.at[i] : NULL;
        const uint32_t until = mention ? mention->span.begin : source->size;

        if (until < copied)
            continue;
        for (; origin < source->origins.count && source->origins.at[origin].begin <= until;
             origin++)
            source->origins.at[origin].begin += out.count - copied;
        text_add(&out, source->text + copied, until - copied);
        if (mention) {
            text_printf(&out, mention->value < 0 ? "(%" PRId64 ")" : "%" PRId64, mention->value);
            copied = mention->span.end;
        }
    }
    source_replace(source, text_string(&out), out.count);
    return true;
}
