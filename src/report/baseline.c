/* Records a program in a baseline, and compares it with one. */
#include "base/hash.h"
#include "report/baseline_file.h"
#include "report/escape.h"
#include "report/facts.h"
#include "report/findings.h"
#include "report/identity.h"
#include "report/ratio.h"
#include "report/tally.h"

#include <inttypes.h>
#include <stdlib.h>

#define OUTSIDE_FUNCTIONS "(file)"

typedef struct Keys {
    Arena *arena;
    const Program *program;
    const char *file;
    const char **function; /* By FunctionId. */
    Text text;
} Keys;

/* Clones of one function, and a listing's static functions, share a name; they are numbered. */
static Keys keys_of(Arena *arena, const Program *program)
{
    Keys keys = {arena,
                 program,
                 program->source.name,
                 NEW(arena, const char *, program->functions.count),
                 {.arena = arena}};
    Tally seen = {.arena = arena};

    while (strncmp(keys.file, "./", 2) == 0)
        keys.file += 1 + strspn(keys.file + 1, "/");
    keys.file = utf8_mended(arena, keys.file);
    for (FunctionId function = 0; function < program->functions.count; function++) {
        const char *name = function_name(program, function);

        keys.text.count = 0;
        canonical_code(name, strlen(name), &keys.text);
        name = utf8_mended(arena, text_string(&keys.text));
        const uint32_t number = ++*tally_at(&seen, tally_key(name));

        keys.function[function] = number > 1 ? arena_printf(arena, "%s (%u)", name, number) : name;
    }
    return keys;
}

static const char *function_key(const Keys *keys, const Diagnostic *diagnostic)
{
    const FunctionId function = diagnostic_function(keys->program, diagnostic);

    return function == NONE ? OUTSIDE_FUNCTIONS : keys->function[function];
}

static const char *finding_key(Keys *keys, const Diagnostic *diagnostic)
{
    keys->text.count = 0;
    text_printf(&keys->text, "%s %s: ", severity_name(diagnostic->severity),
                rule_name(diagnostic->rule));
    diagnostic_code(keys->program, diagnostic, &keys->text);
    return utf8_mended(keys->arena, text_string(&keys->text));
}

/* Which opcodes a loop runs, in whatever order, registers and bundles. */
static const char *shape_of(Arena *arena, const Program *program, const Loop *loop)
{
    const Machine *machine = program->machine;
    uint32_t shape = 0;

    for (uint32_t i = 0; i < loop->path.count; i++) {
        const Block *block = &program->blocks.at[loop->path.blocks[i]];

        for (OpId id = block_first_op(program, block); id < block_end_op(program, block); id++) {
            const Op *op = &program->ops.at[id];
            const char *name = opcode_name(machine, op_info(machine, op)->form[FORM_PLAIN]);

            if (!op_is_nop(machine, op))
                shape += (uint32_t)hash_scramble(hash_bytes(name, strlen(name)));
        }
    }
    return arena_printf(arena, "%08" PRIx32, shape);
}

/* Sets a member, and returns it borrowed. */
static json_t *set_member(Arena *arena, json_t *object, const char *key, json_t *value)
{
    if (json_object_set_new_nocheck(object, key, value) != 0)
        arena_fail(arena);
    return value;
}

static json_t *object_member(Arena *arena, json_t *object, const char *key)
{
    json_t *member = json_object_get(object, key);

    return member ? member : set_member(arena, object, key, json_object());
}

static json_int_t integer_member(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

static void record_cycles(Arena *arena, json_t *entry, const Program *program, FunctionId function)
{
    const Loops loops = loops_find(arena, program, function);

    set_member(arena, entry, "cycles", json_integer(loops.cycles));
    if (!loops.count)
        return;
    json_t *list = set_member(arena, entry, "loops", json_array());

    for (LoopId id = 0; id < loops.count; id++) {
        const Loop *loop = &loops.at[id];
        const char *shape = shape_of(arena, program, loop);
        const Rate rate = rate_of_iteration(program, loop, loop->rate);
        json_t *cycles = json_of_ratio(rate.cycles, rate.iterations);

        if (json_array_append_new(list, json_pack("{so ss}", "cycles", cycles, "shape", shape)) !=
            0)
            arena_fail(arena);
    }
}

static void record_finding(Keys *keys, json_t *file, const Diagnostic *diagnostic)
{
    Arena *arena = keys->arena;
    json_t *function = object_member(arena, file, function_key(keys, diagnostic));
    json_t *entry = object_member(arena, object_member(arena, function, "findings"),
                                  finding_key(keys, diagnostic));

    set_member(arena, entry, "count", json_integer(integer_member(entry, "count") + 1));
    if (diagnostic->stall > integer_member(entry, "stall"))
        set_member(arena, entry, "stall", json_integer(diagnostic->stall));
}

void baseline_record(Baseline *baseline, Arena *scratch, const Checked *checked)
{
    const Program *program = checked->program;
    Keys keys = keys_of(scratch, program);
    json_t *file = set_member(scratch, *baseline->files, keys.file, json_object());
    Arena *arena = arena_child(scratch);

    for (FunctionId function = 0; function < program->functions.count; function++) {
        record_cycles(arena, object_member(arena, file, keys.function[function]), program,
                      function);
        arena_reset(arena);
    }
    for (uint32_t i = 0; i < checked->diagnostics->kept.count; i++)
        if (checked->diagnostics->kept.at[i]->severity != SEVERITY_NOTE)
            record_finding(&keys, file, checked->diagnostics->kept.at[i]);
}

static uint32_t remove_accepted(Keys *keys, const json_t *file, Diagnostics *diagnostics)
{
    const uint32_t total = diagnostics->kept.count;
    Tally used = {.arena = keys->arena};

    diagnostics_sort(diagnostics);
    diagnostics->kept.count = 0;
    for (uint32_t i = 0; i < total; i++) {
        Diagnostic *diagnostic = diagnostics->kept.at[i];
        const json_t *function = json_object_get(file, function_key(keys, diagnostic));
        const json_t *entry =
            json_object_get(json_object_get(function, "findings"), finding_key(keys, diagnostic));

        if (entry && diagnostic->stall <= integer_member(entry, "stall") &&
            ++*tally_at(&used, (uintptr_t)entry) <= integer_member(entry, "count")) {
            diagnostics->count[diagnostic->severity]--;
            diagnostics->rule_count[diagnostic->severity][diagnostic->rule]--;
        } else {
            diagnostics->kept.at[diagnostics->kept.count++] = diagnostic;
        }
    }
    return total - diagnostics->kept.count;
}

/* A loop of the program, or one of the baseline. */
typedef struct Timed {
    double cycles;
    uint32_t index;
} Timed;

typedef VEC(Timed) TimedList;

typedef struct Comparison {
    Arena *arena;
    const Program *program;
    Diagnostics *diagnostics;
    Loops loops;
} Comparison;

static Span first_bundle_span(const Program *program, BlockId block)
{
    return block_bundles(program, &program->blocks.at[block])->span;
}

static const char *cycles_text(Arena *arena, double cycles)
{
    Text text = {.arena = arena};

    text_ratio(&text, (uint64_t)(cycles * THOUSANDTHS), THOUSANDTHS);
    return text_string(&text);
}

static void compare_loop(const Comparison *comparison, Timed now, double recorded)
{
    const Program *program = comparison->program;

    if (now.cycles < recorded + 1.0 / THOUSANDTHS)
        return;
    diagnose(comparison->diagnostics, RULE_BASELINE, SEVERITY_ERROR, &program->source,
             first_bundle_span(program, comparison->loops.at[now.index].header),
             "this loop takes %s cycles an iteration, up from %s in the baseline",
             cycles_text(comparison->arena, now.cycles), cycles_text(comparison->arena, recorded));
}

static int fastest_first(const void *left, const void *right)
{
    const Timed *a = left, *b = right;

    if (a->cycles != b->cycles)
        return a->cycles < b->cycles ? -1 : 1;
    return a->index < b->index ? -1 : 1;
}

/* Edited loops pair off in order. If loops have also come or gone, nothing says which is which, so
 * only what is a regression under every pairing is reported. */
static void compare_edited_loops(const Comparison *comparison, TimedList now, TimedList recorded)
{
    const uint32_t pairs = MIN(now.count, recorded.count);

    if (pairs && now.count != recorded.count) {
        qsort(now.at, now.count, sizeof(Timed), fastest_first);
        qsort(recorded.at, recorded.count, sizeof(Timed), fastest_first);
    }
    for (uint32_t i = 0; i < pairs; i++)
        compare_loop(comparison, now.at[i], recorded.at[recorded.count - pairs + i].cycles);
}

/* The n-th loop of some shape stands for the baseline's n-th of that shape. */
static uint64_t shape_key(Tally *seen, const char *shape)
{
    const uint64_t key = tally_key(shape);

    return hash_combine(key, ++*tally_at(seen, key));
}

static double recorded_cycles(const json_t *list, uint32_t index)
{
    return json_number_value(json_object_get(json_array_get(list, index), "cycles"));
}

static void compare_loops(const Comparison *comparison, const json_t *list)
{
    Arena *arena = comparison->arena;
    const uint32_t count = (uint32_t)json_array_size(list);
    Tally numbers = {.arena = arena}, seen_before = {.arena = arena}, seen_now = {.arena = arena};
    bool *paired = NEW(arena, bool, count);
    TimedList now = {0}, recorded = {0};

    for (uint32_t i = 0; i < count; i++) {
        const char *shape = json_string_value(json_object_get(json_array_get(list, i), "shape"));

        *tally_at(&numbers, shape_key(&seen_before, shape)) = i + 1;
    }
    for (LoopId id = 0; id < comparison->loops.count; id++) {
        const Loop *loop = &comparison->loops.at[id];
        const Rate rate = rate_of_iteration(comparison->program, loop, loop->rate);
        const Timed timed = {(double)rate.cycles / rate.iterations, id};
        const uint32_t number =
            *tally_at(&numbers, shape_key(&seen_now, shape_of(arena, comparison->program, loop)));

        if (number) {
            paired[number - 1] = true;
            compare_loop(comparison, timed, recorded_cycles(list, number - 1));
        } else {
            VEC_PUSH(arena, now, timed);
        }
    }
    for (uint32_t i = 0; i < count; i++)
        if (!paired[i])
            VEC_PUSH(arena, recorded, (Timed){recorded_cycles(list, i), i});
    compare_edited_loops(comparison, now, recorded);
}

static void compare_function(Arena *arena, const Checked *checked, FunctionId id,
                             const json_t *entry)
{
    const Program *program = checked->program;
    const Function *function = &program->functions.at[id];
    const Comparison comparison = {arena, program, checked->diagnostics,
                                   loops_find(arena, program, id)};
    const json_int_t recorded = integer_member(entry, "cycles");

    if (comparison.loops.cycles > recorded)
        diagnose(checked->diagnostics, RULE_BASELINE, SEVERITY_ERROR, &program->source,
                 function->symbol == NONE ? first_bundle_span(program, function->first_block)
                                          : program->symbols.at[function->symbol].span,
                 "'%s' takes %u cycles on its longest path, up from %" JSON_INTEGER_FORMAT
                 " in the baseline",
                 function_name(program, id), comparison.loops.cycles, recorded);
    compare_loops(&comparison, json_object_get(entry, "loops"));
}

uint32_t baseline_apply(const Baseline *baseline, Arena *scratch, const Checked *checked)
{
    Keys keys = keys_of(scratch, checked->program);
    const json_t *file = json_object_get(*baseline->files, keys.file);
    const uint32_t accepted = remove_accepted(&keys, file, checked->diagnostics);
    Arena *arena = arena_child(scratch);

    for (FunctionId function = 0; function < checked->program->functions.count; function++) {
        const json_t *entry = json_object_get(file, keys.function[function]);

        if (json_object_get(entry, "cycles"))
            compare_function(arena, checked, function, entry);
        arena_reset(arena);
    }
    if (!file)
        diagnose(checked->diagnostics, RULE_BASELINE, SEVERITY_NOTE, &checked->program->source,
                 (Span){0, 0},
                 "the baseline has no file named '%s', so its cycles are not compared", keys.file);
    return accepted;
}
