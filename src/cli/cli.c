#include "cli/cli.h"

#include "cli/save.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int trouble(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    (void)fputs("flixsched: ", stderr);
    (void)vfprintf(stderr, format, arguments);
    (void)fputc('\n', stderr);
    va_end(arguments);
    return EXIT_TROUBLE;
}

void *allocated(void *memory)
{
    if (!memory)
        exit(trouble("out of memory"));
    return memory;
}

flixsched_input input_named(const char *name)
{
    if (!strcmp(name, "-"))
        return (flixsched_input){.name = "<stdin>", .standard_input = true};
    return (flixsched_input){.name = name};
}

flixsched_input *inputs_named(const Words *names)
{
    flixsched_input *inputs = allocated(calloc(names->count + 1, sizeof *inputs));

    for (size_t i = 0; i < names->count; i++)
        inputs[i] = input_named(names->at[i]);
    return inputs;
}

static bool colour_on(const Settings *settings, bool terminal)
{
    const char *no_colour = getenv("NO_COLOR"), *kind = getenv("TERM");

    if (settings->colour.value != COLOUR_AUTO)
        return settings->colour.value == COLOUR_ALWAYS;
    return terminal && !(no_colour && *no_colour) && !(kind && !strcmp(kind, "dumb"));
}

bool colour_for_output(const Settings *settings)
{
    return colour_on(settings, !settings->output && isatty(STDOUT_FILENO));
}

static bool colour_for_messages(const Settings *settings)
{
    return colour_on(settings, isatty(STDERR_FILENO));
}

int show_messages(const flixsched_result *result)
{
    (void)fwrite(result->messages, 1, result->messages_size, stderr);
    return result->status == FLIXSCHED_NO_MEMORY ? EXIT_TROUBLE : (int)result->status;
}

bool settings_load(Settings *settings)
{
    flixsched_result result;

    settings->options.colour = colour_for_messages(settings);
    if (!settings->tables.count)
        return true;
    flixsched_input *overlays = inputs_named(&settings->tables);
    flixsched_tables_load(overlays, settings->tables.count, &settings->options,
                          &settings->loaded_tables, &result);
    show_messages(&result);
    flixsched_result_free(&result);
    free(overlays);
    settings->options.tables = settings->loaded_tables;
    return settings->loaded_tables != NULL;
}

int finish(const Settings *settings, flixsched_result *result)
{
    int status = show_messages(result);

    if (result->output && !save(settings->output, result->output, result->output_size))
        status = EXIT_TROUBLE;
    for (size_t i = 0; i < result->file_count && status != EXIT_TROUBLE; i++)
        if (!save(result->files[i].name, result->files[i].bytes, result->files[i].size))
            status = EXIT_TROUBLE;
    flixsched_result_free(result);
    return status;
}
