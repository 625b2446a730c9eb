/* The assembler shim. Started under an assembler's name, as by `gcc -B DIR`, the command schedules
 * its input and then becomes the real assembler. */
#ifndef CLI_SHIM_H
#define CLI_SHIM_H

#include <stdbool.h>

/* Whether the program's name is an assembler's: "as", or "TARGET-as". */
bool shim_is_meant(const char *program);
/* Returns only if the assembler was not started. */
int shim_main(int argc, char **argv);

#endif
