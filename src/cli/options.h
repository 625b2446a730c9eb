/* Turns a subcommand's words into settings, and describes them. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "cli/cli.h"

/* Says what is wrong if it returns false; the settings must be freed either way. The first word
 * is skipped, and the settings point into the others. */
bool settings_parse(Settings *settings, const Command *command, int argc, char **argv);
void settings_free(Settings *settings);

void write_command_help(const Command *command, FILE *out);

#endif
