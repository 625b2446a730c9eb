/* Adds steps, and works out at once whatever does not depend on the operands. */
#include "execute/values/builder.h"

void builder_fail(Builder *builder, const char *format, ...)
{
    Text text = {.arena = builder->arena};
    va_list arguments;

    if (builder->problem)
        return;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    builder->problem = text_string(&text);
}

static Lane *new_row(const Builder *builder)
{
    return NEW_RAW(builder->arena, Lane, builder->plan.lane_count);
}

Row builder_constant(Builder *builder, Lane value)
{
    Lane *row = new_row(builder);

    for (unsigned i = 0; i < builder->plan.lane_count; i++)
        row[i] = value;
    return (Row){.constant = row, .uniform = true};
}

void builder_set_lanes(Builder *builder, unsigned count)
{
    builder->plan.lane_count = (uint8_t)count;

    Lane *row = new_row(builder);

    for (unsigned i = 0; i < count; i++)
        row[i] = i;
    builder->lane_numbers = (Row){.constant = row};
}

/* Gives a row all its lanes. */
static void spread(Builder *builder, Row row)
{
    if (row.uniform && !row.constant)
        builder->steps[row.step].spread = builder->plan.lane_count;
}

/* The step reads every lane of so many of its first arguments, and lane 0 of the rest. */
static Row add_step(Builder *builder, Step step, unsigned whole_arguments)
{
    if (builder->plan.step_count == STEP_LIMIT) {
        builder_fail(builder, "it takes more than %d steps", STEP_LIMIT);
        return (Row){0};
    }
    for (unsigned i = 0; i < whole_arguments; i++)
        spread(builder, step.argument[i]);
    builder->steps[builder->plan.step_count] = step;
    return (Row){.step = builder->plan.step_count++, .uniform = step.uniform};
}

Row builder_step(Builder *builder, Step step)
{
    return add_step(builder, step, step.uniform ? 0 : ARGUMENT_LIMIT);
}

Row builder_narrow(Builder *builder, Row row)
{
    if (row.wide)
        builder_fail(builder, "a 96-bit value can only be added, subtracted, shifted, rounded, "
                              "clamped or stored");
    return row;
}

static Row add_call(Builder *builder, const Function *function, const Row *arguments)
{
    Step step = {.kind = STEP_CALL, .apply = function->apply};
    bool rest_uniform = function->apply_uniform;

    memcpy(step.argument, arguments, function->arity * sizeof *arguments);
    for (unsigned i = 1; i < function->arity; i++)
        rest_uniform &= arguments[i].uniform;
    if (rest_uniform) {
        step.apply = function->apply_uniform;
        step.uniform = arguments[0].uniform;
    }

    Row row = add_step(builder, step, rest_uniform ? !step.uniform : function->arity);

    row.wide = function->wide_result;
    return row;
}

Row builder_widen(Builder *builder, Row row)
{
    return row.wide ? row : add_call(builder, &WIDEN_FUNCTION, &row);
}

static const Function *find_in(const Function *list, Word name)
{
    for (; list->name; list++)
        if (word_is(name, list->name))
            return list;
    return NULL;
}

/* NULL after a problem. */
static const Function *find_function(Builder *builder, Word name, unsigned arity)
{
    const Function *integer = find_in(INTEGER_FUNCTIONS, name);
    const Function *function = integer ? integer : find_in(FLOAT_FUNCTIONS, name);

    if (!function)
        builder_fail(builder, "there is no function '%.*s'", WORD_ARGUMENTS(name));
    else if (function->arity != arity)
        builder_fail(builder, "'%s' takes %u argument%s, not %u", function->name,
                     (unsigned)function->arity, plural(function->arity), arity);
    else if (!integer && !builder->plan.format)
        builder_fail(builder, "'%s' needs f16 or f32 lanes", function->name);
    return builder->problem ? NULL : function;
}

static Row evaluate_now(Builder *builder, const Function *function, const Row *arguments)
{
    Lanes lanes = {.count = builder->plan.lane_count};
    const Lane *rows[ARGUMENT_LIMIT] = {0};
    Lane *out = new_row(builder);

    for (unsigned i = 0; i < function->arity; i++)
        rows[i] = arguments[i].constant;
    function->apply(&lanes, out, rows);
    return (Row){.constant = out,
                 .uniform = !memcmp(out, out + 1, (lanes.count - 1) * sizeof *out)};
}

Row builder_call(Builder *builder, Word name, const Row *arguments, unsigned count)
{
    const Function *function = find_function(builder, name, count);
    const Function *wide = find_in(WIDE_FUNCTIONS, name);
    Row fitted[ARGUMENT_LIMIT] = {0};
    bool any_wide = false, all_constant = true;

    if (!function)
        return (Row){0};
    for (unsigned i = 0; i < count; i++) {
        any_wide |= arguments[i].wide;
        all_constant &= arguments[i].constant != NULL;
    }
    if (wide && (any_wide || (builder->wide_products && !wide->wide_arguments)))
        function = wide;
    else if (all_constant && find_in(INTEGER_FUNCTIONS, name))
        return evaluate_now(builder, function, arguments);
    for (unsigned i = 0; i < count; i++)
        fitted[i] = i < function->wide_arguments ? builder_widen(builder, arguments[i])
                                                 : builder_narrow(builder, arguments[i]);
    return add_call(builder, function, fitted);
}

Row builder_fold(Builder *builder, Word name, Row row)
{
    const Function *function = find_function(builder, name, 2);

    if (!function)
        return (Row){0};
    return builder_step(builder, (Step){.kind = STEP_FOLD,
                                        .apply = function->apply,
                                        .argument = {builder_narrow(builder, row)}});
}
