/* Findings as SARIF 2.1.0, within what GitHub code scanning takes. */
#include "report/escape.h"
#include "report/findings.h"
#include "report/json.h"
#include "report/rule_help.h"

#define SCHEMA                                                                                     \
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
#define SOURCE_ROOT "%SRCROOT%"

/* GitHub rejects a run with more results, and shows no more locations of one. */
enum { RESULT_LIMIT = 25000, RELATED_LIMIT = 99 };

/* A result's strings are all made before its JSON is, as an arena may not fail in between. */
typedef struct Wording {
    const char *message;
    const char *uri; /* NULL for a remark with no place. */
} Wording;

/* Braces are placeholders in a message, and brackets make links. */
static void put_message(Text *out, const char *message)
{
    Text shown = {.arena = out->arena};

    escape_string(&shown, message);
    for (const char *c = text_string(&shown); *c; c++) {
        if (*c == '{' || *c == '}')
            text_char(out, *c);
        else if (*c == '[' || *c == ']' || *c == '\\')
            text_char(out, '\\');
        text_char(out, *c);
    }
}

static const char *under_root(const char *file, const char *root)
{
    size_t length = root ? strlen(root) : 0;

    while (length && root[length - 1] == '/')
        length--;
    if (length && strncmp(file, root, length) == 0 && file[length] == '/')
        return file + length + strspn(file + length, "/");
    return file;
}

/* GitHub matches a URI with the repository's paths as text, so "." and ".." are resolved here. */
static const char *uri_of(Arena *arena, const char *file, const char *root)
{
    const char *path = under_root(file, root);
    Text plain = {.arena = arena}, uri = {.arena = arena};
    uint32_t depth = 0;

    while (*path) {
        const size_t length = strcspn(path, "/");
        const bool up = length == 2 && strncmp(path, "..", 2) == 0;

        if (up && depth) {
            while (plain.at[--plain.count] != '/')
                ;
            depth--;
        } else if (length > 1 || (length == 1 && *path != '.')) {
            text_char(&plain, '/');
            text_add(&plain, path, length);
            depth += !up;
        }
        path += length + (path[length] == '/');
    }
    const bool absolute = *under_root(file, root) == '/';

    text_put(&uri, absolute ? "file://" : "");
    escape_uri(&uri, plain.count ? text_string(&plain) + !absolute : "-");
    return text_string(&uri);
}

static Wording wording_of(Arena *arena, const char *message, const Location *location,
                          const char *root)
{
    Text text = {.arena = arena};

    put_message(&text, message);
    if (location->address) {
        text_put(&text, " (at ");
        put_message(&text, location->address);
        text_char(&text, ')');
    }
    return (Wording){text_string(&text),
                     location->file ? uri_of(arena, location->file, root) : NULL};
}

static json_t *message_json(const char *text)
{
    return json_pack("{ss}", "text", text);
}

static json_t *artifact_json(const char *uri)
{
    const bool absolute = strncmp(uri, "file:", strlen("file:")) == 0;

    return json_pack("{ss ss*}", "uri", uri, "uriBaseId", absolute ? NULL : SOURCE_ROOT);
}

/* The columns of an expansion mean nothing in the file, so only its line is given. */
static json_t *region_json(const Location *location)
{
    const Point begin = location->verbatim ? location->begin : (Point){location->begin.line, 1, 1};
    const Point end = location->verbatim ? location->end : begin;

    return json_pack("{sI sI sI sI}", "startLine", (json_int_t)MAX(begin.line, 1), "startColumn",
                     (json_int_t)begin.utf16_column, "endLine", (json_int_t)MAX(end.line, 1),
                     "endColumn", (json_int_t)end.utf16_column);
}

static json_t *location_json(const Location *location, const char *uri)
{
    return json_pack("{s{so so}}", "physicalLocation", "artifactLocation", artifact_json(uri),
                     "region", region_json(location));
}

static json_t *fixes_json(const Finding *finding, const char *uri)
{
    return json_pack("[{so s[{so s[{so s{so}}]}]}]", "description",
                     message_json("Replace the marked text."), "artifactChanges",
                     "artifactLocation", artifact_json(uri), "replacements", "deletedRegion",
                     region_json(&finding->fix_location), "insertedContent", "text",
                     json_of_string(finding->fix));
}

static json_t *related_json(const Finding *finding, const Wording *remarks, uint32_t count)
{
    json_t *related = json_array();

    for (uint32_t i = 0; i < count; i++) {
        if (!remarks[i].uri)
            continue;
        json_t *location = location_json(&finding->remarks.at[i].location, remarks[i].uri);

        location = json_with(location, "id", json_integer(i + 1));
        related =
            json_then(related, json_with(location, "message", message_json(remarks[i].message)));
    }
    return related;
}

/* GitHub shows a related location only where the message links to it, and shows no fixes. */
static const char *full_message(Arena *arena, const Finding *finding, const char *first,
                                const Wording *remarks, uint32_t count)
{
    Text text = {.arena = arena};

    text_put(&text, first);
    if (!text.count || text.at[text.count - 1] != '?')
        text_char(&text, '.');
    for (uint32_t i = 0; i < count; i++) {
        if (remarks[i].uri)
            text_printf(&text, "\nNote: [%s](%u).", remarks[i].message, i + 1);
        else
            text_printf(&text, "\nNote: %s.", remarks[i].message);
    }
    if (finding_has_untold_fix(finding) && *finding->fix) {
        text_put(&text, "\nFix: ");
        for (const char *line = finding->fix; *line; line += strspn(line, "\r\n")) {
            const size_t length = strcspn(line, "\r\n");

            text_put(&text, line == finding->fix ? "" : "\n");
            put_message(&text, arena_string(arena, line, length));
            line += length;
        }
    }
    return text_string(&text);
}

static json_t *locations_json(const Finding *finding, const char *uri)
{
    if (!uri)
        return json_array();
    json_t *location = location_json(&finding->location, uri);

    if (finding->function)
        location = json_with(
            location, "logicalLocations",
            json_pack("[{so ss}]", "name", json_of_string(finding->function), "kind", "function"));
    return json_then(json_array(), location);
}

static json_t *result_json(Arena *arena, const Finding *finding, const char *root)
{
    const uint32_t count = MIN(finding->remarks.count, RELATED_LIMIT);
    const Wording own = wording_of(arena, finding->message, &finding->location, root);
    Wording *remarks = NEW(arena, Wording, count);

    for (uint32_t i = 0; i < count; i++)
        remarks[i] = wording_of(arena, finding->remarks.at[i].message,
                                &finding->remarks.at[i].location, root);
    const char *message = full_message(arena, finding, own.message, remarks, count);
    const Fingerprint line = finding->line_hash.occurrence ? finding->line_hash : finding->identity;
    json_t *result =
        json_pack("{ss si ss so so s{so so} so}", "ruleId", rule_name(finding->rule), "ruleIndex",
                  (int)finding->rule, "level", severity_name(finding->severity), "message",
                  message_json(message), "locations", locations_json(finding, own.uri),
                  "partialFingerprints", "primaryLocationLineHash", json_of_fingerprint(line),
                  "flixsched/v1", json_of_fingerprint(finding->identity), "relatedLocations",
                  related_json(finding, remarks, count));

    if (finding->fix && finding->fix_location.verbatim && own.uri)
        result = json_with(result, "fixes", fixes_json(finding, own.uri));
    if (finding->stall)
        result = json_with(result, "properties",
                           json_pack("{sI}", "stallCycles", (json_int_t)finding->stall));
    return result;
}

static json_t *rule_json(Arena *arena, Rule rule)
{
    const RuleHelp help = rule_help(rule);
    const bool illegal = rule >= RULE_UNKNOWN_OPCODE, slow = rule <= RULE_STALL;
    const char *level = illegal ? "error" : "warning";
    const char *full = arena_printf(arena, "%s %s", rule_summary(rule), help.reason);
    const char *accept =
        arena_printf(arena,
                     "\n\nTo accept it on one bundle, add `# flixsched: allow %s`; to "
                     "accept it everywhere, pass `-Wno-%s`.",
                     rule_name(rule), rule_name(rule));
    const char *text = arena_printf(arena, "%s\n\n%s%s", full, help.remedy, illegal ? "" : accept);

    return json_pack(
        "{ss so so s{ss ss} s{ss} s{s[s] ss ss}}", "id", rule_name(rule), "shortDescription",
        message_json(rule_summary(rule)), "fullDescription", message_json(full), "help", "text",
        text, "markdown", text, "defaultConfiguration", "level", level, "properties", "tags",
        slow || rule == RULE_BUDGET || rule == RULE_BASELINE ? "performance" : "correctness",
        "precision", rule == RULE_UNCONFIRMED ? "medium" : "high", "problem.severity", level);
}

static void write_tool(JsonStream *stream, Arena *scratch)
{
    stream_open(stream, "tool", '{');
    stream_open(stream, "driver", '{');
    stream_members(stream, json_pack("{ss ss ss}", "name", PACKAGE_NAME, "version", PACKAGE_VERSION,
                                     "semanticVersion", PACKAGE_VERSION));
    stream_open(stream, "rules", '[');
    for (Rule rule = 0; rule < RULE_COUNT; rule++)
        stream_value(stream, NULL, rule_json(scratch, rule));
    stream_close(stream, ']');
    stream_close(stream, '}');
    stream_close(stream, '}');
}

static json_t *invocation_json(Arena *arena, uint32_t left_out)
{
    const char *text = arena_printf(arena, "%u more finding%s left out.", left_out,
                                    left_out == 1 ? " was" : "s were");
    json_t *invocation = json_pack("{sb}", "executionSuccessful", true);

    if (!left_out)
        return invocation;
    return json_with(invocation, "toolExecutionNotifications",
                     json_pack("[{ss so}]", "level", "warning", "message", message_json(text)));
}

void findings_write_sarif(const Findings *findings, const char *root, Text *out)
{
    JsonStream stream = stream_start(findings->arena, out, 0);
    Arena *scratch = arena_child(findings->arena);
    const uint32_t shown = findings_shown(findings), count = MIN(shown, RESULT_LIMIT);

    stream_open(&stream, NULL, '{');
    stream_members(&stream, json_pack("{ss ss}", "$schema", SCHEMA, "version", "2.1.0"));
    stream_open(&stream, "runs", '[');
    stream_open(&stream, NULL, '{');
    write_tool(&stream, scratch);
    stream_value(&stream, "columnKind", json_string("utf16CodeUnits"));
    stream_open(&stream, "invocations", '[');
    stream_value(&stream, NULL,
                 invocation_json(scratch, findings_left_out(findings) + shown - count));
    stream_close(&stream, ']');
    stream_open(&stream, "results", '[');
    for (uint32_t i = 0; i < count; i++) {
        arena_reset(scratch);
        stream_value(&stream, NULL, result_json(scratch, findings_at(findings, i), root));
    }
    stream_close(&stream, ']');
    stream_close(&stream, '}');
    stream_close(&stream, ']');
    stream_close(&stream, '}');
    arena_destroy(scratch);
}
