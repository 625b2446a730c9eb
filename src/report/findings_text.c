/* Findings as a compiler prints them. */
#include "report/escape.h"
#include "report/findings.h"

#define BOLD "\033[1m"
#define GREEN "\033[1;32m"
#define PLAIN "\033[0m"
#define ELLIPSIS "..."

static const char *const severity_colours[] = {"\033[1;31m", "\033[1;35m", "\033[1;36m"};

typedef struct Pen {
    Text *out;
    bool colour;
} Pen;

static void ink(Pen pen, const char *colour)
{
    if (pen.colour)
        text_put(pen.out, colour);
}

static void put_heading(Pen pen, const Location *location, Severity severity, const char *message)
{
    ink(pen, BOLD);
    if (location->file) {
        escape_string(pen.out, location->file);
        text_printf(pen.out, ":%u:%u: ", location->begin.line, location->begin.column);
    }
    ink(pen, severity_colours[severity]);
    text_put(pen.out, severity_name(severity));
    text_put(pen.out, ": ");
    ink(pen, PLAIN);
    escape_string(pen.out, message);
}

/* Fills as many columns as the bytes take when shown. Tabs stay, so that any tab width lines up. */
static void put_under(Text *out, const char *bytes, uint32_t length, char fill)
{
    for (const char *end = bytes + length; bytes < end;) {
        const char *tab = memchr(bytes, '\t', (size_t)(end - bytes));
        const size_t run = (size_t)((tab ? tab : end) - bytes);
        const uint32_t start = out->count, columns = escape_terminal(out, bytes, run);

        memset(out->at + start, fill, columns);
        out->count = start + columns;
        if (tab)
            text_char(out, '\t');
        bytes += run + (tab != NULL);
    }
}

static void put_caret(Pen pen, const Excerpt *excerpt)
{
    Text *out = pen.out;

    if (excerpt->cut_before)
        put_under(out, ELLIPSIS, sizeof ELLIPSIS - 1, ' ');
    put_under(out, excerpt->text, excerpt->mark.begin, ' ');
    ink(pen, GREEN);
    const uint32_t caret = out->count;

    put_under(out, excerpt->text + excerpt->mark.begin, excerpt->mark.end - excerpt->mark.begin,
              '~');
    if (out->count == caret)
        text_char(out, '^');
    out->at[caret] = '^';
    ink(pen, PLAIN);
    text_char(out, '\n');
}

static void put_excerpt(Pen pen, const Location *location)
{
    const Excerpt *excerpt = &location->excerpt;
    Text *out = pen.out;

    if (!excerpt->text)
        return;
    const uint32_t start = out->count;

    text_printf(out, "%5u", location->begin.line);
    const int gutter = (int)(out->count - start);

    text_put(out, excerpt->cut_before ? " | " ELLIPSIS : " | ");
    escape_terminal(out, excerpt->text, excerpt->length);
    text_printf(out, "%s\n%*s | ", excerpt->cut_after ? ELLIPSIS : "", gutter, "");
    put_caret(pen, excerpt);
}

static void put_address(Text *out, const Location *location)
{
    if (!location->address)
        return;
    text_put(out, " (at ");
    escape_string(out, location->address);
    text_char(out, ')');
}

static void put_fix(Pen pen, const char *fix)
{
    text_put(pen.out, *fix ? "  fix: " : "  fix: remove it");
    ink(pen, GREEN);
    for (const char *line = fix; *line;) {
        const size_t length = strcspn(line, "\r\n");

        if (line != fix)
            text_put(pen.out, "\n       ");
        escape_terminal(pen.out, line, length);
        line += length + strspn(line + length, "\r\n");
    }
    ink(pen, PLAIN);
    text_char(pen.out, '\n');
}

/* One finding with its source line, notes and fix. */
static void finding_write_text(const Finding *finding, bool colour, Text *out)
{
    const Pen pen = {out, colour};

    put_heading(pen, &finding->location, finding->severity, finding->message);
    put_address(out, &finding->location);
    text_printf(out, " [%s]\n", rule_name(finding->rule));
    put_excerpt(pen, &finding->location);
    for (uint32_t i = 0; i < finding->remarks.count; i++) {
        const Remark *remark = &finding->remarks.at[i];

        if (!remark->location.file)
            text_put(out, "  ");
        put_heading(pen, &remark->location, SEVERITY_NOTE, remark->message);
        put_address(out, &remark->location);
        text_char(out, '\n');
        put_excerpt(pen, &remark->location);
    }
    if (finding_has_untold_fix(finding))
        put_fix(pen, finding->fix);
}

static void put_counts(const Findings *findings, Severity severity, Text *out)
{
    const uint32_t count = findings->count[severity];
    const char *separator = " (";

    text_printf(out, "%u %s%s", count, severity_name(severity), plural(count));
    for (Rule rule = 0; rule < RULE_COUNT; rule++) {
        if (findings->rule_count[severity][rule]) {
            text_printf(out, "%s%u %s", separator, findings->rule_count[severity][rule],
                        rule_name(rule));
            separator = ", ";
        }
    }
    text_char(out, ')');
}

static void put_summary(const Findings *findings, uint32_t left_out, Text *out)
{
    const char *separator = "";

    for (Severity severity = 0; severity < SEVERITY_NOTE; severity++) {
        if (findings->count[severity]) {
            text_put(out, separator);
            put_counts(findings, severity, out);
            separator = ", ";
        }
    }
    if (left_out)
        text_printf(out, "; the first %u shown", findings->limit);
    if (findings->accepted)
        text_printf(out, "; %u more accepted by the baseline", findings->accepted);
    text_char(out, '\n');
}

void findings_write_text(const Findings *findings, TextStyle style, Text *out)
{
    const uint32_t shown = findings_shown(findings);
    const uint32_t faults = findings->count[SEVERITY_ERROR] + findings->count[SEVERITY_WARNING];
    const uint32_t left_out = findings_left_out(findings);

    for (uint32_t i = 0; i < shown; i++)
        finding_write_text(findings_at(findings, i), style.colour, out);
    if (left_out || (style.summary && faults))
        put_summary(findings, left_out, out);
}
