/* The report as one page that loads nothing and runs no script. */
#include "report/diagram.h"
#include "report/escape.h"
#include "report/phrases.h"

/* A browser copes with only so much: later functions get no diagrams, and in a long report all
 * start folded. */
enum { DRAWN_OPERATIONS = 10000, UNFOLDED_FUNCTIONS = 8 };

static const char *const style[] = {
#include "src/report/page_css.inc"
};

typedef struct Page {
    Arena *arena;
    const Chapter *chapter;
    Text *out;
    Text phrase;
    int64_t drawable; /* How many more operations may be drawn. */
} Page;

static void put_phrase(Page *page)
{
    escape_html(page->out, text_string(&page->phrase));
    page->phrase.count = 0;
}

static void put_statements(Text *out, Statements statements)
{
    text_put(out, "<dl>");
    for (uint32_t i = 0; i < statements.count; i++) {
        text_printf(out, "<dt>%s<dd>", statements.at[i].topic);
        escape_html(out, statements.at[i].text);
    }
    text_put(out, "</dl>\n");
}

static void put_usage(Text *out, const LoopFacts *loop)
{
    text_put(out, "<dl class=\"usage\">");
    for (uint32_t i = 0; i < loop->usage.count; i++) {
        const Usage *usage = &loop->usage.at[i];
        const char *mark = usage->limiting ? "limiting" : "";

        text_printf(out,
                    "<dt class=\"%s\">%s<dd class=\"bar %s\"><span style=\"width:%u%%\"></span>"
                    "<dd class=\"%s\">%u/%u",
                    mark, usage->name, mark,
                    (unsigned)((uint64_t)usage->used * 100 / MAX(usage->available, 1)), mark,
                    usage->used, usage->available);
    }
    text_put(out, "</dl>");
}

static void put_operation(Page *page, const Step *step, unsigned columns)
{
    const char *text = step->mention.text;
    const size_t mnemonic = strcspn(text, " ");

    text_printf(page->out, "<td class=\"op %s%s\" colspan=\"%u\"><b>%s",
                unit_class((Unit)step->unit), step->on_chain ? " chain" : "", columns,
                step->on_chain ? "*" : "");
    text_add(&page->phrase, text, mnemonic);
    put_phrase(page);
    text_put(page->out, "</b> <span>");
    escape_html(page->out, text + mnemonic);
    text_put(page->out, "</span>");
}

static void put_slots(Page *page, const Timeline *timeline, const Row *row, unsigned columns)
{
    const Step *step = &timeline->steps.at[row->first_step], *end = step + row->step_count;

    if (row->step_count == 1 && step->slot == NO_SLOT) {
        put_operation(page, step, columns);
        return;
    }
    for (unsigned slot = 0; slot < columns; slot++) {
        if (step < end && step->slot == slot)
            put_operation(page, step++, 1);
        else
            text_put(page->out,
                     slot < row->slot_count ? "<td class=\"idle\">" : "<td class=\"absent\">");
    }
}

static void put_wait(Page *page, const Row *row, bool other, unsigned columns)
{
    const Wait *wait = other ? row->other_stall : row->stall;

    if (!wait)
        return;
    text_put(page->out, "\n<tr><td>");
    if (!other)
        text_number(page->out, row->cycle - wait->cycles);
    text_printf(page->out, "<td class=\"%s\" colspan=\"%u\">%s", other ? "other" : "stalled",
                columns + 3, other ? "on another path, " : "");
    phrase_wait(&page->phrase, wait, row->site.file);
    put_phrase(page);
}

static void put_ports(Text *out, const Row *row)
{
    static const char *const letters[PORT_COUNT] = {"m", "s", "r", "w", "a"};

    text_put(out, "<td>");
    for (Port port = 0; port < PORT_COUNT; port++)
        if (row->ports[port])
            text_printf(out, "%u%s ", row->ports[port], letters[port]);
}

/* The slots in use share the width. Returns how many slots there are; `loop` may be NULL. */
static unsigned put_table_heading(Text *out, const Timeline *timeline, const LoopFacts *loop)
{
    unsigned columns = 1, used = 0;

    for (uint32_t i = 0; i < timeline->rows.count; i++)
        columns = MAX(columns, timeline->rows.at[i].slot_count);
    for (uint32_t i = 0; i < timeline->steps.count; i++)
        used |= timeline->steps.at[i].slot < columns ? 1U << timeline->steps.at[i].slot : 1;
    text_put(out, "<tr><th>cycle<th>line<th>format");
    for (unsigned slot = 0; slot < columns; slot++) {
        text_put(out, loop && loop->usage.at[slot].limiting ? "<th class=\"limiting\"" : "<th");
        if (used >> slot & 1)
            text_printf(out, " style=\"width:%d%%\"", 100 / __builtin_popcount(used));
        text_printf(out, ">slot %u", slot);
    }
    text_put(out, "<th title=\"memory, store, vector read, vector write, accumulate\">ports");
    return columns;
}

static void put_table(Page *page, const Timeline *timeline, const LoopFacts *loop)
{
    Text *out = page->out;

    text_put(out, "<div class=\"scroll\"><table>");
    const unsigned columns = put_table_heading(out, timeline, loop);

    for (uint32_t i = 0; i < timeline->rows.count; i++) {
        const Row *row = &timeline->rows.at[i];

        put_wait(page, row, false, columns);
        put_wait(page, row, true, columns);
        text_printf(out, "\n<tr><td>%u<td>%u<td>", row->cycle, row->site.line);
        escape_html(out, row->format);
        put_slots(page, timeline, row, columns);
        put_ports(out, row);
        if (row->duration > 1)
            text_printf(out, "\n<tr><td><td class=\"other\" colspan=\"%u\">" LONG_LINE_NOTICE,
                        columns + 3, row->duration);
    }
    text_put(out, "</table></div>\n");
}

static void put_diagram(Page *page, const Timeline *timeline, bool loop)
{
    text_put(page->out, "<div>");
    if (page->drawable > 0)
        diagram_write(page->arena, timeline, loop, page->out);
    else if (loop)
        text_put(page->out, "<p class=\"aside\">In so long a report, this loop is not drawn. "
                            "Choose its function with --function.</p>");
    text_put(page->out, "</div>");
    page->drawable -= MIN(timeline->steps.count, DIAGRAM_STEP_LIMIT);
}

static void open_side(Page *page, const FunctionFacts *function)
{
    text_printf(page->out, "<section><h3><b>%s</b> ",
                function == page->chapter->input ? "Input" : "Scheduled");
}

/* `before` is the loop that this one replaces, or NULL. */
static void put_loop(Page *page, const FunctionFacts *function, const LoopFacts *loop,
                     const LoopFacts *before)
{
    Text *out = page->out;

    open_side(page, function);
    phrase_loop(&page->phrase, loop, function->site.file);
    put_phrase(page);
    text_put(out, "</h3><p class=\"figure\"><b>");
    text_rate(out, loop->rate);
    text_put(out, "</b>");
    phrase_rate_unit(out, loop);
    if (before && rate_exceeds(before->rate, loop->rate)) {
        text_put(out, " <i>");
        text_ratio(out, (uint64_t)before->rate.cycles * loop->rate.iterations,
                   (uint64_t)before->rate.iterations * loop->rate.cycles);
        text_put(out, "&#215; as fast</i>");
    }
    text_put(out, "</p><div class=\"facts\">");
    put_statements(out, loop_statements(page->arena, page->chapter->overview, loop));
    put_usage(out, loop);
    text_put(out, "</div>");
    if (loop->innermost) {
        put_diagram(page, &loop->timeline, true);
        put_table(page, &loop->timeline, loop);
    }
    text_put(out, "</section>\n");
}

static bool stands_for_input(const LoopFacts *loop)
{
    return loop->role != LOOP_REMAINDER;
}

static uint32_t count_counterparts(const FunctionFacts *function)
{
    uint32_t count = 0;

    for (uint32_t i = 0; i < function->loops.count; i++)
        count += stands_for_input(&function->loops.at[i]);
    return count;
}

static void put_loop_alone(Page *page, const FunctionFacts *function, const LoopFacts *loop)
{
    text_put(page->out, "<div class=\"sides loop\">");
    put_loop(page, function, loop, NULL);
    text_put(page->out, "</div>");
}

/* A schedule keeps loops in their order, and adds only remainders. */
static void put_paired_loops(Page *page, bool innermost)
{
    const FunctionFacts *input = page->chapter->input, *scheduled = page->chapter->scheduled;

    for (uint32_t i = 0, other = 0; i < input->loops.count; i++) {
        const LoopFacts *before = &input->loops.at[i];

        if (!stands_for_input(before))
            continue;
        while (!stands_for_input(&scheduled->loops.at[other]))
            other++;
        const LoopFacts *after = &scheduled->loops.at[other++];

        if (before->innermost != innermost)
            continue;
        text_put(page->out, "<div class=\"sides loop\">");
        put_loop(page, input, before, NULL);
        put_loop(page, scheduled, after, before);
        text_put(page->out, "</div>");
    }
}

static void put_summary(Page *page, const FunctionFacts *function)
{
    open_side(page, function);
    text_put(page->out, "the whole function</h3>");
    put_statements(page->out, function_statements(page->arena, page->chapter->overview, function));
    text_put(page->out, "</section>");
}

static void put_block(Page *page, const FunctionFacts *function, uint32_t index)
{
    const Timeline *block = &function->blocks.at[index];

    text_put(page->out, "<div><h4>");
    phrase_block(&page->phrase, block, function->site.file);
    put_phrase(page);
    text_put(page->out, "</h4>");
    if (block->dependences.count)
        put_diagram(page, block, false);
    put_table(page, block, NULL);
    text_put(page->out, "</div>");
}

static void put_side_heading(Page *page, const FunctionFacts *function)
{
    open_side(page, function);
    text_put(page->out, "</h3></section>");
}

static void put_blocks(Page *page, const FunctionFacts *function)
{
    text_put(page->out, "<div>");
    for (uint32_t i = 0; i < function->blocks.count; i++)
        put_block(page, function, i);
    text_put(page->out, "</div>");
}

static void put_remainders(Page *page, const FunctionFacts *function)
{
    for (uint32_t i = 0; i < function->loops.count; i++)
        if (!stands_for_input(&function->loops.at[i]))
            put_loop_alone(page, function, &function->loops.at[i]);
}

static void put_loops(Page *page, const FunctionFacts *function)
{
    for (uint32_t i = 0; i < function->loops.count; i++)
        if (stands_for_input(&function->loops.at[i]))
            put_loop_alone(page, function, &function->loops.at[i]);
}

static void for_both(Page *page, void (*put)(Page *, const FunctionFacts *))
{
    put(page, page->chapter->input);
    if (page->chapter->scheduled)
        put(page, page->chapter->scheduled);
}

static void side_by_side(Page *page, void (*put)(Page *, const FunctionFacts *))
{
    text_put(page->out, "<div class=\"sides\">");
    for_both(page, put);
    text_put(page->out, "</div>");
}

/* Each block stands beside its schedule, unless pipelining added some. */
static void put_rest(Page *page)
{
    const FunctionFacts *input = page->chapter->input, *scheduled = page->chapter->scheduled;
    const bool paired = scheduled && scheduled->blocks.count == input->blocks.count;

    side_by_side(page, put_side_heading);
    if (!paired)
        side_by_side(page, put_blocks);
    for (uint32_t i = 0; paired && i < input->blocks.count; i++) {
        text_put(page->out, "<div class=\"sides\">");
        put_block(page, input, i);
        put_block(page, scheduled, i);
        text_put(page->out, "</div>");
    }
    for_both(page, put_remainders);
}

static void put_heading(Page *page)
{
    const FunctionFacts *input = page->chapter->input, *scheduled = page->chapter->scheduled;
    Text *out = page->out;

    text_printf(out, "<details class=\"function\"%s><summary><h2>",
                page->chapter->overview->function_count <= UNFOLDED_FUNCTIONS ? " open" : "");
    escape_html(out, input->name);
    text_put(out, "</h2><span>");
    phrase_site(&page->phrase, input->site, page->chapter->overview->file);
    put_phrase(page);
    text_printf(out, "</span><span>%u loop%s</span><span>%u", input->loops.count,
                plural(input->loops.count), input->totals.bytes);
    if (scheduled)
        text_printf(out, " &#8594; %u", scheduled->totals.bytes);
    text_printf(out, " bytes</span><span>longest path %u", input->cycles);
    if (scheduled)
        text_printf(out, " &#8594; %u", scheduled->cycles);
    text_put(out, " cycles</span></summary>\n");
}

static void write_chapter(Arena *scratch, const Chapter *chapter, Text *out)
{
    Page page = {scratch,
                 chapter,
                 out,
                 {.arena = scratch},
                 (int64_t)DRAWN_OPERATIONS - chapter->operations_before};

    put_heading(&page);
    if (chapter->scheduled &&
        count_counterparts(chapter->input) == count_counterparts(chapter->scheduled)) {
        put_paired_loops(&page, true);
        put_paired_loops(&page, false);
    } else {
        for_both(&page, put_loops);
    }
    side_by_side(&page, put_summary);
    text_put(out, chapter->input->loops.count
                      ? "<details><summary>The rest of the function</summary>"
                      : "<details open><summary>Blocks</summary>");
    put_rest(&page);
    text_put(out, "</details></details>\n");
}

static void put_key_entry(Text *out, const char *class, const char *shape, const char *meaning)
{
    text_printf(out, "<span><svg class=\"%s\" width=\"%d\" height=\"12\">%s</svg>%s</span>", class,
                strstr(shape, "arrow") ? 24 : 12, shape, meaning);
}

#define SQUARE(class) "<rect class=\"" class "\" width=\"12\" height=\"12\" rx=\"2\"/>"
#define CIRCLE(class) "<circle class=\"" class "\" cx=\"7\" cy=\"6\" r=\"3\"/>"
#define ARROW(class) "<path class=\"arrow " class "\" d=\"M0 6H22\"/>"
#define MARKER(id)                                                                                 \
    "<marker id=\"" id "\" markerUnits=\"userSpaceOnUse\" markerWidth=\"6\" markerHeight=\"6\" "   \
    "refX=\"5\" refY=\"3\" orient=\"auto\"><path d=\"M0 0L6 3L0 6Z\"/></marker>"

static void put_key(Text *out)
{
    text_put(out, "<svg width=\"0\" height=\"0\" style=\"position:absolute\" aria-hidden=\"true\">"
                  "<pattern id=\"hatch\" width=\"4\" height=\"4\" patternUnits=\"userSpaceOnUse\" "
                  "patternTransform=\"rotate(45)\"><rect width=\"1.5\" height=\"4\"/></pattern>");
    text_put(out, MARKER("plain") MARKER("stalls") MARKER("chain") "</svg>\n<div class=\"key\">");
    for (Unit unit = 0; unit < UNIT_COUNT; unit++)
        put_key_entry(out, unit_class(unit), SQUARE("issue"), unit_class(unit));
    put_key_entry(out, "scalar", SQUARE("wait"), "stall");
    put_key_entry(out, "scalar", CIRCLE("read"), "reads");
    put_key_entry(out, "scalar", CIRCLE("write"), "writes");
    put_key_entry(out, "scalar", ARROW("plain"), "dependence");
    put_key_entry(out, "scalar", ARROW("stalls"), "causes a stall");
    put_key_entry(out, "scalar", ARROW("chain"), "longest recurrence");
    put_key_entry(out, "scalar", ARROW("plain carried"), "into the next pass");
    text_put(out, "</div>\n");
}

static void write_beginning(Arena *scratch, const Overview *overview, Text *out)
{
    (void)scratch;
    text_put(out,
             "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
             "<meta http-equiv=\"Content-Security-Policy\" "
             "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
             "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<title>");
    escape_html(out, overview->file);
    text_put(out, " - flixsched report</title>\n<style>\n");
    for (size_t i = 0; i < COUNT_OF(style); i++)
        text_put(out, style[i]);
    text_put(out, "</style></head><body>\n<header><h1>");
    escape_html(out, overview->file);
    text_printf(out, "</h1><p>flixsched report: %u function%s. " MODEL_NOTICE "</p>%s</header>\n",
                overview->function_count, plural(overview->function_count),
                overview->incomplete ? "<p class=\"warning\">" INCOMPLETE_NOTICE "</p>" : "");
    put_key(out);
}

static void write_end(Arena *scratch, const Overview *overview, Text *out)
{
    (void)scratch;
    (void)overview;
    text_put(out, "</body></html>\n");
}

const Writer html_writer = {write_beginning, write_chapter, write_end, true};
