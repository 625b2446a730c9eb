#include "report/findings.h"

#include "report/escape.h"
#include "report/identity.h"
#include "report/tally.h"

enum { EXCERPT_LIMIT = 240, EXCERPT_LEAD = 80, CHAIN_LIMIT = 10 };

typedef struct Resolver {
    Arena *keep, *scratch;
    const Program *program;
    bool for_sarif;
    Locator written;
    VEC(Locator) locators; /* One for each source met. */
    const char *file, *file_copy;
    Text code;
    Tally identities;
    const Source *hashed;
    LineHashes line_hashes;
} Resolver;

static const char *copy_string(Arena *arena, const char *string)
{
    return string ? arena_string(arena, string, strlen(string)) : NULL;
}

static const char *copy_file_name(Resolver *resolver, const char *file)
{
    if (file != resolver->file) {
        resolver->file = file;
        resolver->file_copy = copy_string(resolver->keep, file);
    }
    return resolver->file_copy;
}

static Locator *locator_of(Resolver *resolver, const Source *source)
{
    for (uint32_t i = 0; i < resolver->locators.count; i++)
        if (resolver->locators.at[i].source == source)
            return &resolver->locators.at[i];
    VEC_PUSH(resolver->scratch, resolver->locators,
             (Locator){.arena = resolver->scratch, .source = source});
    return &resolver->locators.at[resolver->locators.count - 1];
}

static Excerpt excerpt_of(Arena *arena, const char *line, uint32_t length, Span mark)
{
    uint32_t begin = 0, end = length;

    mark = (Span){MIN(mark.begin, length), MIN(mark.end, length)};
    if (length > EXCERPT_LIMIT && mark.begin > EXCERPT_LEAD)
        begin = utf8_boundary(line, mark.begin - EXCERPT_LEAD);
    if (length - begin > EXCERPT_LIMIT)
        end = utf8_boundary(line, begin + EXCERPT_LIMIT);
    return (Excerpt){arena_string(arena, line + begin, end - begin), end - begin,
                     (Span){mark.begin - begin, MIN(mark.end, end) - begin}, begin > 0,
                     end < length};
}

/* A position whose line leaves out a byte-order mark, as editors do. */
static Position locate(Locator *locator, uint32_t offset)
{
    Position position = source_locate(locator, offset);
    const uint32_t mark = position.line_span.begin ? 0
                                                   : byte_order_mark_length(locator->source->text,
                                                                            position.line_span.end);

    if (mark && position.column > mark) {
        position.line_span.begin = mark;
        position.column -= mark;
    }
    return position;
}

static Point point_of(const Source *source, const Position *position)
{
    return (Point){
        position->line, position->column,
        utf16_encode(NULL, source->text + position->line_span.begin, position->column - 1) + 1};
}

/* Whether a line of the flat text is the very line that stands in the user's file. */
static bool is_verbatim(Resolver *resolver, const Source *source, const Position *position)
{
    Locator *written = &resolver->written;

    if (source->origins.count == 0)
        return true;
    if (!written->source || position->use || strcmp(position->file, written->source->name) != 0)
        return false;
    source_locate(written, written->source->size);
    if (position->line == 0 || position->line > written->line_starts.count)
        return false;
    const Span own = source_locate(written, written->line_starts.at[position->line - 1]).line_span;
    const Span flat = position->line_span;

    return own.end - own.begin == flat.end - flat.begin &&
           !memcmp(written->source->text + own.begin, source->text + flat.begin,
                   own.end - own.begin);
}

/* Sets *use to the chain of macros and includes that led there. */
static Location location_of(Resolver *resolver, const Source *source, Span span, const Place **use)
{
    *use = NULL;
    if (!source)
        return (Location){0};
    Locator *locator = locator_of(resolver, source);
    const uint32_t length = MAX(span.end, span.begin) - span.begin;
    const Position begin = locate(locator, span.begin), end = locate(locator, span.begin + length);
    const bool one_file = end.line >= begin.line && strcmp(end.file, begin.file) == 0;
    const Span line = begin.line_span;

    *use = begin.use;
    return (Location){
        .file = copy_file_name(resolver, begin.file),
        .address = copy_string(resolver->keep, begin.address),
        .begin = point_of(source, &begin),
        .end = point_of(source, one_file ? &end : &begin),
        .verbatim = one_file && is_verbatim(resolver, source, &begin) &&
                    (end.line == begin.line || is_verbatim(resolver, source, &end)),
        .excerpt = excerpt_of(resolver->keep, source->text + line.begin, line.end - line.begin,
                              (Span){begin.column - 1, begin.column - 1 + length}),
    };
}

static Remark remark_of_place(Resolver *resolver, const Place *place)
{
    Location location = {.file = copy_file_name(resolver, place->file)};
    uint32_t indent = 0;

    if (place->line_text) {
        indent = (uint32_t)strspn(place->line_text, " \t");
        location.excerpt =
            excerpt_of(resolver->keep, place->line_text,
                       (uint32_t)strcspn(place->line_text, "\r\n"), (Span){indent, indent});
    }
    location.begin = location.end = (Point){place->line, indent + 1, indent + 1};
    return (Remark){location, copy_string(resolver->keep, place->role ? place->role : "from here")};
}

/* A long chain, as from a recursive macro, keeps its innermost and outermost steps. */
static void add_chain(Resolver *resolver, Finding *finding, const Place *chain)
{
    uint32_t depth = 0, step = 0;

    for (const Place *place = chain; place; place = place->use)
        depth++;
    for (const Place *place = chain; place; place = place->use, step++) {
        if (depth <= CHAIN_LIMIT + 1 || step < CHAIN_LIMIT / 2 || step >= depth - CHAIN_LIMIT / 2)
            VEC_PUSH(resolver->keep, finding->remarks, remark_of_place(resolver, place));
        else if (step == CHAIN_LIMIT / 2)
            VEC_PUSH(resolver->keep, finding->remarks,
                     (Remark){.message = arena_printf(resolver->keep, "%u more expansions",
                                                      depth - CHAIN_LIMIT)});
    }
}

static Fingerprint identity_of(Resolver *resolver, const Diagnostic *diagnostic,
                               const char *function)
{
    Text *code = &resolver->code;

    code->count = 0;
    text_put(code, rule_name(diagnostic->rule));
    text_char(code, '\n');
    if (function)
        canonical_code(function, strlen(function), code);
    text_char(code, '\n');
    diagnostic_code(resolver->program, diagnostic, code);
    const uint64_t hash = tally_key(text_string(code));

    return (Fingerprint){hash, ++*tally_at(&resolver->identities, hash)};
}

static Fingerprint line_hash_of(Resolver *resolver, const Source *source, const Location *location)
{
    const Source *file = source && source->origins.count ? resolver->written.source : source;

    if (!location->file || !file || strcmp(file->name, location->file) != 0)
        return (Fingerprint){0};
    if (resolver->hashed != file)
        resolver->line_hashes = line_hashes(resolver->scratch, file);
    resolver->hashed = file;
    if (location->begin.line - 1 >= resolver->line_hashes.count)
        return (Fingerprint){0};
    return resolver->line_hashes.at[location->begin.line - 1];
}

static const Finding *resolve(Resolver *resolver, const Diagnostic *diagnostic)
{
    const Program *program = resolver->program;
    const FunctionId function = diagnostic_function(program, diagnostic);
    Finding *finding = NEW(resolver->keep, Finding, 1);
    const Place *chain, *other_chain;

    finding->rule = diagnostic->rule;
    finding->severity = diagnostic->severity;
    finding->stall = diagnostic->stall;
    finding->message = copy_string(resolver->keep, diagnostic->message);
    if (function != NONE && program->functions.at[function].symbol != NONE)
        finding->function = copy_string(resolver->keep, function_name(program, function));
    finding->identity = identity_of(resolver, diagnostic, finding->function);
    finding->location = location_of(resolver, diagnostic->source, diagnostic->span, &chain);
    if (resolver->for_sarif)
        finding->line_hash = line_hash_of(resolver, diagnostic->source, &finding->location);
    finding->remarks.capacity = diagnostic->notes.count;
    finding->remarks.at = NEW_RAW(resolver->keep, Remark, diagnostic->notes.count);
    add_chain(resolver, finding, chain);
    for (uint32_t i = 0; i < diagnostic->notes.count; i++) {
        const Note *note = &diagnostic->notes.at[i];
        const Remark remark = {location_of(resolver, note->source, note->span, &other_chain),
                               copy_string(resolver->keep, note->message)};

        VEC_PUSH(resolver->keep, finding->remarks, remark);
        if (other_chain != chain)
            add_chain(resolver, finding, other_chain);
    }
    finding->fix = copy_string(resolver->keep, diagnostic->fix);
    if (diagnostic->fix)
        finding->fix_location =
            location_of(resolver, diagnostic->source, diagnostic->fix_span, &other_chain);
    return finding;
}

static bool has_room(const Findings *findings, Severity severity)
{
    const uint32_t ahead = severity == SEVERITY_WARNING ? findings->kept[SEVERITY_ERROR].count : 0;

    return !findings->limit || ahead + findings->kept[severity].count < findings->limit;
}

static void add_counts(Findings *findings, Severity severity, const uint32_t *by_rule)
{
    for (unsigned rule = 0; rule < RULE_COUNT; rule++) {
        findings->rule_count[severity][rule] += by_rule[rule];
        findings->count[severity] += by_rule[rule];
    }
}

void findings_add(Findings *findings, Diagnostics *diagnostics, const Program *program,
                  const Source *written)
{
    Arena *scratch = arena_child(findings->arena);
    Resolver resolver = {.keep = findings->arena,
                         .scratch = scratch,
                         .program = program,
                         .written = {.arena = scratch, .source = written},
                         .for_sarif = findings->for_sarif,
                         .code = {.arena = scratch},
                         .identities = {.arena = scratch}};

    diagnostics_sort(diagnostics);
    for (Severity severity = 0; severity < SEVERITY_COUNT; severity++)
        add_counts(findings, severity, diagnostics->rule_count[severity]);
    for (uint32_t i = 0; i < diagnostics->kept.count; i++) {
        const Diagnostic *diagnostic = diagnostics->kept.at[i];

        if (has_room(findings, diagnostic->severity))
            VEC_PUSH(findings->arena, findings->kept[diagnostic->severity],
                     resolve(&resolver, diagnostic));
    }
    arena_destroy(scratch);
}

void findings_rewind(Findings *findings, Findings earlier)
{
    for (Severity severity = 0; severity < SEVERITY_COUNT; severity++) {
        earlier.kept[severity].at = findings->kept[severity].at;
        earlier.kept[severity].capacity = findings->kept[severity].capacity;
    }
    *findings = earlier;
}

void findings_merge(Findings *into, const Findings *from)
{
    into->accepted += from->accepted;
    for (Severity severity = 0; severity < SEVERITY_COUNT; severity++) {
        add_counts(into, severity, from->rule_count[severity]);
        for (uint32_t i = 0; i < from->kept[severity].count && has_room(into, severity); i++)
            VEC_PUSH(into->arena, into->kept[severity], from->kept[severity].at[i]);
    }
}

/* Errors of later files displace warnings that were kept from earlier ones. */
static uint32_t shown_of(const Findings *findings, Severity severity)
{
    const uint32_t kept = findings->kept[severity].count;

    if (severity != SEVERITY_WARNING || !findings->limit)
        return kept;
    return MIN(kept, findings->limit - findings->kept[SEVERITY_ERROR].count);
}

uint32_t findings_shown(const Findings *findings)
{
    uint32_t shown = 0;

    for (Severity severity = 0; severity < SEVERITY_COUNT; severity++)
        shown += shown_of(findings, severity);
    return shown;
}

const Finding *findings_at(const Findings *findings, uint32_t index)
{
    Severity severity = SEVERITY_ERROR;

    for (; severity < SEVERITY_NOTE && index >= shown_of(findings, severity); severity++)
        index -= shown_of(findings, severity);
    return findings->kept[severity].at[index];
}

uint32_t findings_left_out(const Findings *findings)
{
    return findings->count[SEVERITY_ERROR] - shown_of(findings, SEVERITY_ERROR) +
           findings->count[SEVERITY_WARNING] - shown_of(findings, SEVERITY_WARNING);
}

bool finding_has_untold_fix(const Finding *finding)
{
    for (uint32_t i = 0; finding->fix && i < finding->remarks.count; i++) {
        const char *colon = strstr(finding->remarks.at[i].message, ": ");

        if (colon && strcmp(colon + 2, finding->fix) == 0)
            return false;
    }
    return finding->fix;
}

const char *severity_name(Severity severity)
{
    static const char *const names[] = {"error", "warning", "note"};

    return names[severity];
}
