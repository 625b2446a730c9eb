#include "cli/options.h"

#include "cli/option_table.h"
#include "cli/save.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* getopt_long gives a long option as FIRST_LONG plus its place in the table. */
enum { FIRST_LONG = 256, OPERAND = 1, HELP_COLUMN = 29 };

typedef struct Syntax {
    char letters[2 * OPTION_LIMIT + 1];
    struct option names[OPTION_LIMIT];
} Syntax;

static bool takes(const Command *command, const Option *option)
{
    return option->groups & (command->groups | GROUP_COMMON);
}

static Syntax syntax_of(const Command *command)
{
    /* "-" lets options follow operands whatever the environment says; ":" keeps getopt quiet. */
    Syntax syntax = {.letters = "-:"};
    char *letter = syntax.letters + strlen(syntax.letters);
    struct option *name = syntax.names;

    for (const Option *option = option_table; option->groups; option++) {
        if (!takes(command, option))
            continue;
        if (option->letter)
            *letter++ = option->letter;
        if (option->letter && option->argument)
            *letter++ = ':';
        if (option->name)
            *name++ =
                (struct option){option->name, option->argument ? required_argument : no_argument,
                                NULL, FIRST_LONG + (int)(option - option_table)};
    }
    return syntax;
}

static const Option *option_coded(const Command *command, int code)
{
    if (code >= FIRST_LONG)
        return &option_table[code - FIRST_LONG];
    for (const Option *option = option_table; code && option->groups; option++)
        if (option->letter == code && takes(command, option))
            return option;
    return NULL;
}

static bool refuse_argument(const Option *option, const char *wanted, const char *given)
{
    if (option->name)
        trouble("--%s takes %s, not '%s'", option->name, wanted, given);
    else
        trouble("-%c takes %s, not '%s'", option->letter, wanted, given);
    return false;
}

static bool set_number(const Option *option, const char *text, Number *number)
{
    char *end, wanted[sizeof "a number from 18446744073709551615 to 18446744073709551615"];

    errno = 0;
    *number = (Number){true, strtoull(text, &end, strncmp(text, "0x", 2) == 0 ? 16 : 10)};
    if (isdigit((unsigned char)text[0]) && !*end && !errno && number->value >= option->least &&
        number->value <= option->most)
        return true;
    (void)snprintf(wanted, sizeof wanted, "a number from %" PRIu64 " to %" PRIu64, option->least,
                   option->most);
    return refuse_argument(option, wanted, text);
}

static bool set_choice(const Option *option, const char *text, Number *choice)
{
    *choice = (Number){.given = true};
    for (const char *word = option->argument; *word; choice->value++) {
        const size_t length = strcspn(word, "|");

        if (strlen(text) == length && !strncmp(text, word, length))
            return true;
        word += length + (word[length] == '|');
    }
    return refuse_argument(option, option->argument, text);
}

static bool set_warning(const Option *option, const char *text, Settings *settings)
{
    if (!strcmp(text, "error"))
        settings->options.werror = true;
    else if (!strncmp(text, "no-", strlen("no-")))
        words_add(&settings->silenced, text + strlen("no-"));
    else
        return refuse_argument(option, "no-RULE or error", text);
    return true;
}

static bool set(const Option *option, const char *text, Settings *settings)
{
    void *field = (char *)settings + option->field;

    switch (option->kind) {
    case OPTION_FLAG:
        *(bool *)field = true;
        break;
    case OPTION_STRING:
        *(const char **)field = text;
        break;
    case OPTION_LIST:
        words_add(field, text);
        break;
    case OPTION_NUMBER:
        return set_number(option, text, field);
    case OPTION_CHOICE:
        return set_choice(option, text, field);
    case OPTION_WARNING:
        return set_warning(option, text, settings);
    }
    return true;
}

static bool read_words(Settings *settings, const Command *command, int argc, char **argv)
{
    const Syntax syntax = syntax_of(command);

    for (;;) {
        const char *word = optind < argc ? argv[optind] : "";
        const int code = getopt_long(argc, argv, syntax.letters, syntax.names, NULL);
        const Option *option = option_coded(command, code);

        if (code == -1)
            break;
        if (code == OPERAND) {
            words_add(&settings->operands, optarg);
        } else if (code == ':') {
            trouble("%s needs an argument", word);
            return false;
        } else if (!option) {
            trouble("%s has no option '%s'", command->name, word);
            return false;
        } else if (!set(option, optarg, settings)) {
            return false;
        }
    }
    while (optind < argc)
        words_add(&settings->operands, argv[optind++]);
    return true;
}

static size_t standard_input_uses(const Words *names)
{
    size_t count = 0;

    for (size_t i = 0; i < names->count; i++)
        count += !strcmp(names->at[i], "-");
    return count;
}

/* Only a schedule can stand in for its input. */
static bool would_lose_input(const Settings *settings, const Command *command)
{
    const Words *operands = &settings->operands;

    for (size_t i = 0; settings->output && i < operands->count; i++)
        if (same_file(settings->output, operands->at[i]))
            return !(command->groups & GROUP_SCHEDULE);
    return false;
}

static bool operands_suit(const Settings *settings, const Command *command)
{
    const Words *operands = &settings->operands;
    const size_t piped = standard_input_uses(operands) + standard_input_uses(&settings->tables) +
                         (settings->baseline && !strcmp(settings->baseline, "-"));

    if (operands->count < command->least_operands)
        trouble("%s needs %s", command->name, command->operands);
    else if (operands->count > command->most_operands)
        trouble("%s takes only %s, so '%s' is too many", command->name, command->operands,
                operands->at[command->most_operands]);
    else if (piped > 1)
        trouble("standard input can be read only once");
    else if (would_lose_input(settings, command))
        trouble("%s is an input, so %s will not write over it", settings->output, command->name);
    else
        return true;
    return false;
}

/* Fills the library's options from what the parser keeps in its own forms. */
static void complete(Settings *settings)
{
    flixsched_options *options = &settings->options;

    options->read_ports = (unsigned)settings->read_ports.value;
    options->write_ports = (unsigned)settings->write_ports.value;
    options->include_dirs = settings->include_dirs.at;
    options->symbols = settings->symbols.at;
    options->defines = settings->defines.at;
    options->silenced = settings->silenced.at;
    options->unknown_is_barrier = settings->unknown.value != 0;
    options->conflict_budget = (uint32_t)settings->conflicts.value;
    options->jobs = (unsigned)settings->jobs.value;
    if (settings->level.given)
        options->level = (unsigned)settings->level.value;
    if (settings->max_findings.given)
        options->max_findings = (unsigned)settings->max_findings.value;
}

bool settings_parse(Settings *settings, const Command *command, int argc, char **argv)
{
    *settings = (Settings){.options = flixsched_defaults()};
    if (!read_words(settings, command, argc, argv) ||
        !(settings->help || operands_suit(settings, command)))
        return false;
    complete(settings);
    return true;
}

void settings_free(Settings *settings)
{
    flixsched_tables_free(settings->loaded_tables);
    words_free(&settings->operands);
    words_free(&settings->silenced);
    for (const Option *option = option_table; option->groups; option++)
        if (option->kind == OPTION_LIST)
            words_free((void *)((char *)settings + option->field));
}

static void write_option_help(const Option *option, FILE *out)
{
    int width = option->letter ? fprintf(out, "  -%c", option->letter) : fprintf(out, "    ");

    if (option->name)
        width += fprintf(out, "%s --%s", option->letter ? "," : " ", option->name);
    if (option->argument)
        width += fprintf(out, "%s%s", option->name ? "=" : "", option->argument);
    if (width + 2 > HELP_COLUMN) {
        (void)fputc('\n', out);
        width = 0;
    }
    (void)fprintf(out, "%*s%s\n", HELP_COLUMN - width, "", option->help);
}

void write_command_help(const Command *command, FILE *out)
{
    (void)fprintf(out, "usage: flixsched %s [OPTION]... %s\n\n%s\n\nOptions:\n", command->name,
                  command->operands, command->details);
    for (const Option *option = option_table; option->groups; option++)
        if (takes(command, option))
            write_option_help(option, out);
    if (command->groups & GROUP_READ) {
        (void)fputs("\nWarnings:\n ", out);
        for (unsigned i = 0; flixsched_warning_name(i); i++)
            (void)fprintf(out, " %s", flixsched_warning_name(i));
        (void)fputc('\n', out);
    }
    (void)fprintf(out, "\nExample:\n  %s\n", command->example);
}
