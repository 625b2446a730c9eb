#include "cli/options.h"
#include "cli/save.h"
#include "cli/shim.h"

#include <stdlib.h>
#include <string.h>

static const Command *const commands[] = {&check_command, &schedule_command, &verify_command,
                                          &run_command,   &report_command,   &isa_command,
                                          &import_command};

static const Command *command_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (!strcmp(commands[i]->name, name))
            return commands[i];
    return NULL;
}

static void write_help(FILE *out)
{
    (void)fputs("usage: flixsched COMMAND [OPTION]... [OPERAND]...\n\n"
                "Checks, schedules and verifies FLIX assembly for the Vision-Q7 DSP.\n\n"
                "Commands:\n",
                out);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        (void)fprintf(out, "  %-10s%s\n", commands[i]->name, commands[i]->summary);
    (void)fputs("\nExamples:\n", out);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        (void)fprintf(out, "  %s\n", commands[i]->example);
    (void)fputs("\n'flixsched COMMAND --help' lists a command's options; 'flixsched --version' "
                "gives\nthe version. A FILE of '-' is standard input.\n"
                "Exit status: 0 fine, 1 findings, 2 usage or I/O, 3 verify could not decide.\n",
                out);
}

/* Help for one command, or with NULL, for all. */
static int show_help(const Command *command)
{
    if (command)
        write_command_help(command, stdout);
    else
        write_help(stdout);
    return flush_standard_output();
}

static int refuse_command(const char *name)
{
    if (name[0] == '-')
        return trouble("a command must come before '%s'; try 'flixsched --help'", name);
    return trouble("there is no command '%s'; try 'flixsched --help'", name);
}

static int help_on(const char *name)
{
    const Command *command = name ? command_named(name) : NULL;

    return name && !command ? refuse_command(name) : show_help(command);
}

static int run(const Command *command, int argc, char **argv)
{
    Settings settings;
    int status = EXIT_TROUBLE;

    if (!settings_parse(&settings, command, argc, argv))
        (void)fprintf(stderr, "usage: flixsched %s [OPTION]... %s; --help lists the options\n",
                      command->name, command->operands);
    else if (settings.help)
        status = show_help(command);
    else if (settings_load(&settings))
        status = command->run(&settings);
    settings_free(&settings);
    return status;
}

int main(int argc, char **argv)
{
    prepare_signals();
    if (argc > 0 && shim_is_meant(argv[0]))
        return shim_main(argc, argv);
    if (argc < 2) {
        write_help(stderr);
        return EXIT_TROUBLE;
    }
    if (!strcmp(argv[1], "--version")) {
        (void)printf("flixsched %s\n", flixsched_version());
        return flush_standard_output();
    }
    if (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h") || !strcmp(argv[1], "help"))
        return help_on(argv[2]);
    const Command *command = command_named(argv[1]);
    return command ? run(command, argc - 1, argv + 1) : refuse_command(argv[1]);
}
