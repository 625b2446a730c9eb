#include "report/phrases.h"

#include "report/totals.h"

void phrase_site(Text *out, Site site, const char *file)
{
    if (site.file == file || strcmp(site.file, file) == 0) {
        text_put(out, "line ");
    } else {
        text_put(out, site.file);
        text_char(out, ':');
    }
    text_number(out, site.line);
    if (site.address)
        text_printf(out, ", %s", site.address);
}

static void put_count(Text *out, uint32_t count, const char *noun)
{
    text_number(out, count);
    text_char(out, ' ');
    text_put(out, noun);
    text_put(out, plural(count));
}

static void put_place(Text *out, const char *kind, const char *label, Site site, const char *file)
{
    text_put(out, kind);
    if (label) {
        text_char(out, ' ');
        text_put(out, label);
    }
    text_put(out, " at ");
    phrase_site(out, site, file);
}

void phrase_loop(Text *out, const LoopFacts *loop, const char *file)
{
    static const char *const kinds[] = {[LOOP_PLAIN] = "loop",
                                        [LOOP_KERNEL] = "pipelined loop",
                                        [LOOP_REMAINDER] = "remainder loop"};

    put_place(out, kinds[loop->role], loop->label, loop->site, file);
}

void phrase_block(Text *out, const Timeline *block, const char *file)
{
    put_place(out, "block", block->label, block->rows.at[0].site, file);
    text_put(out, ": ");
    put_count(out, block->cycles, "cycle");
    if (block->stall_cycles) {
        text_put(out, ", ");
        text_number(out, block->stall_cycles);
        text_put(out, " stalled");
    }
    if (block->on_longest_path)
        text_put(out, ", on the longest path");
}

void phrase_wait(Text *out, const Wait *wait, const char *file)
{
    text_put(out, "stalls ");
    put_count(out, wait->cycles, "cycle");
    text_put(out, " [");
    text_put(out, rule_name(wait->rule));
    text_put(out, "]: '");
    text_add(out, wait->consumer.text, strcspn(wait->consumer.text, " "));
    text_put(out, "' waits for ");
    text_put(out, wait->reg);
    text_put(out, " from '");
    text_put(out, wait->producer.text);
    text_put(out, "' (");
    phrase_site(out, wait->producer.site, file);
    text_char(out, ')');
}

typedef struct Speaker {
    const Overview *overview;
    Statements said;
    Text text;
} Speaker;

/* Makes a statement of the text so far, if there is any. */
static void say(Speaker *speaker, const char *topic)
{
    Arena *arena = speaker->text.arena;

    if (speaker->text.count)
        VEC_PUSH(arena, speaker->said,
                 (Statement){topic, arena_string(arena, speaker->text.at, speaker->text.count)});
    speaker->text.count = 0;
}

static void put_size(Text *out, const Totals *totals)
{
    put_count(out, totals->operations, "operation");
    text_put(out, " in ");
    put_count(out, totals->bundles, "bundle");
    text_put(out, ", ");
    put_count(out, totals->bytes, "byte");
}

static void say_registers(Speaker *speaker, const Totals *totals)
{
    const Machine *machine = speaker->overview->machine;

    for (FileId file = 0; file < FILE_COUNT; file++) {
        const unsigned used = registers_in(machine, totals->used, file);

        if (used || totals->live[file])
            text_printf(&speaker->text, "%s%s %u live, %u/%u used", speaker->text.count ? "; " : "",
                        machine_string(machine, machine->files[file].prefix), totals->live[file],
                        used, machine->files[file].count);
    }
    say(speaker, "registers");
}

static void say_multiplies(Speaker *speaker, Multiplies multiplies, bool with_core)
{
    Text *out = &speaker->text;

    if (!multiplies.count)
        return;
    const uint64_t possible = (uint64_t)multiplies.cycles * multiplies.peak;

    text_ratio(out, multiplies.count, multiplies.cycles);
    text_printf(out, " a cycle, %u%% of these opcodes' peak of %u",
                (unsigned)((multiplies.count * 100 + possible / 2) / possible), multiplies.peak);
    if (with_core && speaker->overview->peak_multiplies > multiplies.peak)
        text_printf(out, " (core: %u)", speaker->overview->peak_multiplies);
    say(speaker, "MACs");
}

static void say_budget(Speaker *speaker, uint32_t budget, Rate rate)
{
    if (budget == NONE)
        return;
    put_count(&speaker->text, budget, "cycle");
    text_put(&speaker->text, rate_exceeds(rate, (Rate){budget, 1}) ? ", exceeded" : ", met");
    say(speaker, "budget");
}

Statements function_statements(Arena *arena, const Overview *overview,
                               const FunctionFacts *function)
{
    Speaker speaker = {.overview = overview, .text = {.arena = arena}};

    put_count(&speaker.text, function->cycles, "cycle");
    if (function->loops.count)
        text_put(&speaker.text, ", with one pass of each loop");
    say(&speaker, "longest path");
    say_budget(&speaker, function->budget, (Rate){function->cycles, 1});
    put_size(&speaker.text, &function->totals);
    say(&speaker, "size");
    say_multiplies(&speaker, function->multiplies, true);
    say_registers(&speaker, &function->totals);
    return speaker.said;
}

void phrase_rate_unit(Text *out, const LoopFacts *loop)
{
    text_printf(out, " cycle%s an iteration",
                loop->rate.cycles == loop->rate.iterations ? "" : "s");
    if (!loop->innermost)
        text_put(out, ", with one pass of each loop inside");
    if (!loop->unbounded && !rate_exceeds(loop->rate, loop_facts_bound(loop)))
        text_put(out, ", at its bound");
}

static void say_pass(Speaker *speaker, const LoopFacts *loop)
{
    Text *out = &speaker->text;

    if (loop->unrolled == 1 && !loop->timeline.stall_cycles)
        return;
    put_count(out, loop->unrolled, "iteration");
    text_put(out, " in ");
    put_count(out, loop->timeline.cycles, "cycle");
    if (loop->timeline.stall_cycles)
        text_printf(out, ", %u of them stalled", loop->timeline.stall_cycles);
    say(speaker, "one pass");
}

static void say_bounds(Speaker *speaker, const LoopFacts *loop)
{
    const LoopBounds *bounds = &loop->bounds;
    Text *out = &speaker->text;

    if (loop->unbounded) {
        text_printf(out, "not known: %s", loop->unbounded);
        say(speaker, "bounds");
        return;
    }
    text_rate(out, bounds->resource);
    if (bounds->limit)
        text_printf(out, ", set by %s", bounds->limit);
    say(speaker, "resource bound");
    text_rate(out, bounds->recurrence);
    if (loop->chain.count) {
        text_printf(out, ", through %s; the chain of ", bounds->through);
        put_count(out, loop->chain.count, "operation");
        text_put(out, " is marked *");
    }
    say(speaker, "recurrence bound");
    if (loop->path_only)
        text_put(out, "for the slowest way round, and not through memory or calls");
    say(speaker, "bounds");
    if (bounds->advice)
        text_put(out, bounds->advice);
    say(speaker, "advice");
}

Statements loop_statements(Arena *arena, const Overview *overview, const LoopFacts *loop)
{
    Speaker speaker = {.overview = overview, .text = {.arena = arena}};
    Text *out = &speaker.text;

    say_pass(&speaker, loop);
    say_budget(&speaker, loop->budget,
               (Rate){loop->rate.cycles, loop->rate.iterations / loop->unrolled});
    say_bounds(&speaker, loop);
    say_multiplies(&speaker, loop->multiplies, false);
    text_put(out, loop->zero_overhead ? "zero-overhead" : "closed by a branch");
    if (loop->zero_overhead)
        text_printf(out, ", %s the %u-byte loop buffer",
                    loop->fits_buffer ? "within" : "larger than",
                    overview->machine->loop_buffer_bytes);
    if (loop->depth > 1)
        text_printf(out, ", nested %u deep", loop->depth);
    say(&speaker, "kind");
    put_size(out, &loop->totals);
    say(&speaker, "size");
    say_registers(&speaker, &loop->totals);
    return speaker.said;
}
