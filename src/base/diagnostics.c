#include "base/diagnostics.h"

#include <stdlib.h>

#define RULE_ROW(constant, name, summary) {name, summary},
static const struct {
    const char *name, *summary;
} rules[] = {RULES(RULE_ROW)};

const char *rule_name(Rule rule)
{
    return rules[rule].name;
}

const char *rule_summary(Rule rule)
{
    return rules[rule].summary;
}

Rule rule_named(const char *name, size_t length)
{
    for (unsigned rule = 0; rule < RULE_COUNT; rule++)
        if (text_is_word(name, length, rules[rule].name))
            return (Rule)rule;
    return RULE_COUNT;
}

static int compare(const void *left, const void *right)
{
    const Diagnostic *a = *(Diagnostic *const *)left, *b = *(Diagnostic *const *)right;

    if (a->severity != b->severity)
        return a->severity < b->severity ? -1 : 1;
    if (a->span.begin != b->span.begin)
        return a->span.begin < b->span.begin ? -1 : 1;
    if (a->rule != b->rule)
        return a->rule < b->rule ? -1 : 1;
    return strcmp(a->message, b->message);
}

void diagnostics_sort(Diagnostics *diagnostics)
{
    uint32_t seen[SEVERITY_COUNT] = {0}, count = 0;

    if (diagnostics->kept.count > 1)
        qsort(diagnostics->kept.at, diagnostics->kept.count, sizeof(Diagnostic *), compare);
    if (!diagnostics->limit)
        return;
    for (uint32_t i = 0; i < diagnostics->kept.count; i++) {
        Diagnostic *diagnostic = diagnostics->kept.at[i];
        const uint32_t rank = ++seen[diagnostic->severity];

        if (rank <= diagnostics->limit)
            diagnostics->kept.at[count++] = diagnostic;
        if (rank == diagnostics->limit)
            diagnostics->cutoff[diagnostic->severity] = diagnostic->span.begin + 1;
    }
    diagnostics->kept.count = count;
}

static void keep(Diagnostics *diagnostics, Diagnostic *diagnostic)
{
    if (diagnostics->limit && diagnostics->kept.count / (SEVERITY_COUNT + 1) > diagnostics->limit)
        diagnostics_sort(diagnostics);
    VEC_RESERVE(diagnostics->arena, diagnostics->kept, 1);
    diagnostics->kept.at[diagnostics->kept.count++] = diagnostic;
}

Diagnostic *diagnostic_open(Diagnostics *diagnostics, Rule rule, Severity severity,
                            const Source *source, Span span)
{
    if (severity == SEVERITY_WARNING && (diagnostics->silenced & RULE_BIT(rule)))
        return NULL;
    diagnostics->count[severity]++;
    diagnostics->rule_count[severity][rule]++;
    if (!diagnostics_would_show(diagnostics, severity, span))
        return NULL;
    Diagnostic *diagnostic = NEW(diagnostics->arena, Diagnostic, 1);
    *diagnostic = (Diagnostic){
        .rule = rule, .severity = severity, .source = source, .span = span, .message = ""};
    keep(diagnostics, diagnostic);
    return diagnostic;
}

static const char *wording(Arena *arena, const char *format, va_list arguments) PRINTF_LIKE(2, 0);
static const char *wording(Arena *arena, const char *format, va_list arguments)
{
    Text text = {.arena = arena};

    text_vprintf(&text, format, arguments);
    return text_string(&text);
}

Diagnostic *diagnose(Diagnostics *diagnostics, Rule rule, Severity severity, const Source *source,
                     Span span, const char *format, ...)
{
    Diagnostic *diagnostic = diagnostic_open(diagnostics, rule, severity, source, span);
    va_list arguments;

    if (!diagnostic)
        return NULL;
    va_start(arguments, format);
    diagnostic->message = wording(diagnostics->arena, format, arguments);
    va_end(arguments);
    return diagnostic;
}

void diagnostic_note(Diagnostics *diagnostics, Diagnostic *diagnostic, const Source *source,
                     Span span, const char *format, ...)
{
    va_list arguments;

    if (!diagnostic)
        return;
    va_start(arguments, format);
    const Note note = {source, span, wording(diagnostics->arena, format, arguments)};
    va_end(arguments);
    VEC_PUSH(diagnostics->arena, diagnostic->notes, note);
}

void diagnostics_merge(Diagnostics *into, const Diagnostics *from)
{
    for (unsigned severity = 0; severity < SEVERITY_COUNT; severity++) {
        into->count[severity] += from->count[severity];
        for (unsigned rule = 0; rule < RULE_COUNT; rule++)
            into->rule_count[severity][rule] += from->rule_count[severity][rule];
    }
    for (uint32_t i = 0; i < from->kept.count; i++)
        keep(into, from->kept.at[i]);
}
