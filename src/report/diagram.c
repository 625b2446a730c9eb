#include "report/diagram.h"

#include "report/escape.h"

/* In pixels. */
enum { LINE = 18, TOP = 22, GLYPH_TENTHS = 67, WIDTH = 650, CELL_MIN = 7, CELL_MAX = 22 };
enum { LABEL_LIMIT = 44 };

typedef struct Canvas {
    const Timeline *timeline;
    Text *out;
    uint32_t steps, cycles; /* As many as are drawn. */
    int left, cell;
} Canvas;

const char *unit_class(Unit unit)
{
    static const char *const classes[UNIT_COUNT] = {"scalar", "vector", "multiply",
                                                    "load",   "store",  "control"};

    return classes[unit];
}

static const Row *row_of(const Canvas *canvas, uint32_t step)
{
    return &canvas->timeline->rows.at[canvas->timeline->steps.at[step].row];
}

static unsigned last_stage(const Step *step)
{
    return 31 - (unsigned)__builtin_clz(step->reads | step->writes | 1U);
}

static int x_of(const Canvas *canvas, uint32_t cycle)
{
    return canvas->left + (int)cycle * canvas->cell;
}

static int y_of(uint32_t step)
{
    return TOP + (int)step * LINE;
}

/* Where, in the next pass, a loop's step reads a value. */
static uint32_t read_cycle(const Canvas *canvas, const Dependence *dependence)
{
    return row_of(canvas, dependence->to)->cycle + dependence->read_stage +
           (dependence->carried ? canvas->timeline->cycles : 0);
}

/* Most values carried between iterations hold nothing up, and would only clutter the picture. */
static bool is_drawn(const Canvas *canvas, const Dependence *dependence)
{
    return dependence->from < canvas->steps && dependence->to < canvas->steps &&
           (!dependence->carried || dependence->stalls || dependence->on_chain);
}

static Canvas measure(const Timeline *timeline, Text *out)
{
    Canvas canvas = {timeline, out, MIN(timeline->steps.count, DIAGRAM_STEP_LIMIT), 1, 0, 0};
    size_t longest = 0;

    for (uint32_t i = 0; i < canvas.steps; i++) {
        const Step *step = &timeline->steps.at[i];

        longest = MAX(longest, strlen(step->mention.text));
        canvas.cycles = MAX(canvas.cycles, row_of(&canvas, i)->cycle + last_stage(step) + 1);
    }
    for (uint32_t i = 0; i < timeline->dependences.count; i++)
        if (is_drawn(&canvas, &timeline->dependences.at[i]))
            canvas.cycles =
                MAX(canvas.cycles, read_cycle(&canvas, &timeline->dependences.at[i]) + 1);
    canvas.left = (int)(MIN(longest, LABEL_LIMIT) + 3) * GLYPH_TENTHS / 10;
    canvas.cell = MIN(MAX((WIDTH - canvas.left) / (int)canvas.cycles, CELL_MIN), CELL_MAX);
    return canvas;
}

static void draw_rectangle(const Canvas *canvas, const char *class, uint32_t step, uint32_t cycle,
                           uint32_t cycles)
{
    text_printf(canvas->out,
                "<rect class=\"%s\" x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" rx=\"2\"/>", class,
                x_of(canvas, cycle), y_of(step) + 3, (int)cycles * canvas->cell - 1, LINE - 6);
}

static void draw_grid(const Canvas *canvas, bool loop)
{
    const Timeline *timeline = canvas->timeline;
    const uint32_t every = canvas->cell >= 18 ? 1 : canvas->cell >= 12 ? 2 : 5;

    for (uint32_t step = 0, band = 0; step < canvas->steps;
         step += row_of(canvas, step)->step_count)
        if (band++ % 2 == 0)
            text_printf(canvas->out, "<rect class=\"band\" y=\"%d\" width=\"%d\" height=\"%d\"/>",
                        y_of(step), x_of(canvas, canvas->cycles),
                        (int)row_of(canvas, step)->step_count * LINE);
    for (uint32_t cycle = 0; cycle < canvas->cycles; cycle += every)
        text_printf(canvas->out, "<text class=\"tick\" x=\"%d\" y=\"%d\">%u</text>",
                    x_of(canvas, cycle) + canvas->cell / 2, TOP - 7, cycle);
    if (loop && timeline->cycles <= canvas->cycles)
        text_printf(
            canvas->out,
            "<path class=\"pass\" d=\"M%d %dV%d\"><title>The next pass starts here</title></path>",
            x_of(canvas, timeline->cycles), TOP - 4, y_of(canvas->steps));
}

static void draw_label(Arena *scratch, const Canvas *canvas, uint32_t index)
{
    const Step *step = &canvas->timeline->steps.at[index];
    const char *text = step->mention.text;
    const bool cut = strlen(text) > LABEL_LIMIT;

    text_printf(canvas->out, "<text%s x=\"3\" y=\"%d\">%s",
                step->on_chain ? " class=\"chain\"" : "", y_of(index) + LINE - 5,
                step->on_chain ? "*" : "&#160;");
    escape_html(canvas->out,
                cut ? arena_string(scratch, text, utf8_boundary(text, LABEL_LIMIT - 1)) : text);
    text_put(canvas->out, cut ? "&#8230;</text>" : "</text>");
}

static void draw_step(Arena *scratch, const Canvas *canvas, uint32_t index)
{
    const Step *step = &canvas->timeline->steps.at[index];
    const Row *row = row_of(canvas, index);
    Text *out = canvas->out;

    text_printf(out, "\n<g class=\"%s\"><title>", unit_class((Unit)step->unit));
    escape_html(out, step->mention.text);
    text_printf(out, "\nline %u, issues in cycle %u</title>", step->mention.site.line, row->cycle);
    draw_label(scratch, canvas, index);
    if (row->stall)
        draw_rectangle(canvas, "wait", index, row->cycle - row->stall->cycles, row->stall->cycles);
    draw_rectangle(canvas, "flight", index, row->cycle, last_stage(step) + 1);
    draw_rectangle(canvas, "issue", index, row->cycle, 1);
    for (unsigned stage = 1; stage <= last_stage(step); stage++)
        if ((step->reads | step->writes) >> stage & 1)
            text_printf(out, "<circle class=\"%s\" cx=\"%d\" cy=\"%d\" r=\"3\"/>",
                        step->writes >> stage & 1 ? "write" : "read",
                        x_of(canvas, row->cycle + stage) + canvas->cell / 2,
                        y_of(index) + LINE / 2);
    text_put(out, "</g>");
}

/* A value that is ready well before it is read is drawn faintly. */
static const char *arrow_class(const Canvas *canvas, const Dependence *dependence)
{
    const uint32_t ready = row_of(canvas, dependence->from)->cycle + dependence->latency;

    if (dependence->stalls)
        return "stalls";
    if (dependence->on_chain)
        return "chain";
    return ready < row_of(canvas, dependence->to)->cycle ? "plain slack" : "plain";
}

/* From the producer's write to the consumer's read, which for a carried value is in the next pass.
 */
static void draw_arrow(const Canvas *canvas, const Dependence *dependence)
{
    const char *kind = arrow_class(canvas, dependence);
    const int x0 = x_of(canvas, row_of(canvas, dependence->from)->cycle + dependence->write_stage) +
                   canvas->cell / 2;
    const int x1 = x_of(canvas, read_cycle(canvas, dependence)) + canvas->cell / 2;
    const int y0 = y_of(dependence->from) + LINE / 2, y1 = y_of(dependence->to) + LINE / 2;
    const int leaving = y1 > y0 ? 1 : -1, arriving = y1 < y0 ? 1 : -1;
    const int bend = y0 == y1 ? LINE * 2 / 3 : leaving * (y1 - y0) / 2;

    if (dependence->carried)
        text_printf(canvas->out, "<circle class=\"next\" cx=\"%d\" cy=\"%d\" r=\"3\"/>", x1, y1);
    text_printf(canvas->out, "\n<path class=\"arrow %s%s\" d=\"M%d %dC%d %d %d %d %d %d\"><title>",
                kind, dependence->carried ? " carried" : "", x0, y0 + 3 * leaving, x0,
                y0 + bend * leaving, x1, y1 + bend * arriving + 4 * arriving, x1,
                y1 + 4 * arriving);
    escape_html(canvas->out, dependence->reg);
    text_printf(canvas->out, ": ready after %u cycle%s%s</title></path>", dependence->latency,
                plural(dependence->latency), dependence->carried ? ", for the next pass" : "");
}

void diagram_write(Arena *scratch, const Timeline *timeline, bool loop, Text *out)
{
    const Canvas canvas = measure(timeline, out);

    if (!canvas.steps)
        return;
    text_printf(out,
                "<div class=\"scroll\"><svg role=\"img\" aria-label=\"Pipeline diagram\" "
                "width=\"%d\" height=\"%d\">",
                x_of(&canvas, canvas.cycles) + 6, y_of(canvas.steps) + 4);
    draw_grid(&canvas, loop);
    for (uint32_t step = 0; step < canvas.steps; step++)
        draw_step(scratch, &canvas, step);
    for (uint32_t i = 0; i < timeline->dependences.count; i++)
        if (is_drawn(&canvas, &timeline->dependences.at[i]))
            draw_arrow(&canvas, &timeline->dependences.at[i]);
    text_put(out, "</svg></div>\n");
    if (canvas.steps < timeline->steps.count)
        text_printf(out, "<p class=\"aside\">The first %u of %u operations are drawn.</p>\n",
                    canvas.steps, timeline->steps.count);
}
