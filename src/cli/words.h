/* Lists of strings, such as arguments. */
#ifndef CLI_WORDS_H
#define CLI_WORDS_H

#include <stddef.h>

/* All zeros is an empty one; otherwise `at` ends with NULL. */
typedef struct Words {
    const char **at;
    size_t count;
    char **owned; /* What words_free releases besides. */
    size_t owned_count;
} Words;

/* The word must outlive the list. */
void words_add(Words *words, const char *word);
/* Makes allocated text last as long as the list, and returns it. */
char *words_own(Words *words, char *text);
/* Adds the words of a text, quoted as in GCC's response files and COLLECT_GCC_OPTIONS. */
void words_split(Words *words, const char *text);
void words_free(Words *words);

#endif
