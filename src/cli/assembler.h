/* Finds the real assembler behind the shim. */
#ifndef CLI_ASSEMBLER_H
#define CLI_ASSEMBLER_H

/* The one that the calling compiler would have used, or with no compiler, the next on the PATH
 * with the shim's own name. The path is to be freed; NULL if there is none. */
char *assembler_find(const char *program);

/* The last component of a path. */
const char *file_name(const char *path);

#endif
