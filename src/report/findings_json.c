/* Findings as JSON; docs/ci.md describes it. */
#include "report/findings.h"
#include "report/json.h"

enum { FINDINGS_FORMAT_VERSION = 1 };

static json_t *with_location(json_t *object, const Location *location)
{
    if (!location->file)
        return object;
    object = json_with(object, "file", json_of_string(location->file));
    object = json_with(object, "line", json_integer(location->begin.line));
    object = json_with(object, "column", json_integer(location->begin.column));
    object = json_with(object, "end_line", json_integer(location->end.line));
    object = json_with(object, "end_column", json_integer(location->end.column));
    if (!location->verbatim)
        object = json_with(object, "expanded", json_true());
    if (location->address)
        object = json_with(object, "address", json_of_string(location->address));
    return object;
}

static json_t *located(const char *key, const char *text, const Location *location)
{
    return with_location(json_pack("{so}", key, json_of_string(text)), location);
}

static json_t *finding_json(const Finding *finding)
{
    const Excerpt *excerpt = &finding->location.excerpt;
    json_t *object =
        json_pack("{ss ss so}", "severity", severity_name(finding->severity), "rule",
                  rule_name(finding->rule), "message", json_of_string(finding->message));
    json_t *notes = json_array();

    object = with_location(object, &finding->location);
    if (excerpt->text)
        object = json_with(object, "source", json_of_bytes(excerpt->text, excerpt->length));
    if (finding->function)
        object = json_with(object, "function", json_of_string(finding->function));
    if (finding->stall)
        object = json_with(object, "stall", json_integer(finding->stall));
    for (uint32_t i = 0; i < finding->remarks.count; i++) {
        const Remark *remark = &finding->remarks.at[i];

        notes = json_then(notes, located("message", remark->message, &remark->location));
    }
    object = json_with(object, "notes", notes);
    if (finding->fix)
        object = json_with(object, "fix", located("text", finding->fix, &finding->fix_location));
    return json_with(object, "fingerprint", json_of_fingerprint(finding->identity));
}

static json_t *summary_json(const Findings *findings)
{
    json_t *rules = json_object();

    for (Rule rule = 0; rule < RULE_COUNT; rule++) {
        const json_int_t count = (json_int_t)findings->rule_count[SEVERITY_ERROR][rule] +
                                 findings->rule_count[SEVERITY_WARNING][rule];

        if (count)
            rules = json_with(rules, rule_name(rule), json_integer(count));
    }
    return json_pack("{sI sI sI sI so}", "errors", (json_int_t)findings->count[SEVERITY_ERROR],
                     "warnings", (json_int_t)findings->count[SEVERITY_WARNING], "left_out",
                     (json_int_t)findings_left_out(findings), "accepted",
                     (json_int_t)findings->accepted, "rules", rules);
}

void findings_write_json(const Findings *findings, Text *out)
{
    JsonStream stream = stream_start(findings->arena, out, 0);

    stream_open(&stream, NULL, '{');
    stream_value(&stream, "version", json_integer(FINDINGS_FORMAT_VERSION));
    stream_open(&stream, "findings", '[');
    for (uint32_t i = 0; i < findings_shown(findings); i++)
        stream_value(&stream, NULL, finding_json(findings_at(findings, i)));
    stream_close(&stream, ']');
    stream_value(&stream, "summary", summary_json(findings));
    stream_close(&stream, '}');
}
