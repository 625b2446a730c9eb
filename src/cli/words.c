#include "cli/words.h"

#include "cli/cli.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* Makes room for a pointer and a NULL after it, doubling each time that the count does. */
static void *with_room(void *pointers, size_t count)
{
    if (count & (count - 1))
        return pointers;
    return allocated(realloc(pointers, (2 * count + 2) * sizeof(char *)));
}

void words_add(Words *words, const char *word)
{
    words->at = with_room(words->at, words->count);
    words->at[words->count++] = word;
    words->at[words->count] = NULL;
}

char *words_own(Words *words, char *text)
{
    words->owned = with_room(words->owned, words->owned_count);
    words->owned[words->owned_count++] = allocated(text);
    return text;
}

void words_split(Words *words, const char *text)
{
    char *out = words_own(words, malloc(strlen(text) + 1));

    for (;; *out++ = '\0') {
        while (isspace((unsigned char)*text))
            text++;
        if (!*text)
            return;
        words_add(words, out);
        for (char quote = 0; *text && (quote || !isspace((unsigned char)*text)); text++) {
            if (*text == quote)
                quote = 0;
            else if (!quote && (*text == '\'' || *text == '"'))
                quote = *text;
            else if (*text == '\\' && quote != '\'' && text[1])
                *out++ = *++text;
            else
                *out++ = *text;
        }
    }
}

void words_free(Words *words)
{
    for (size_t i = 0; i < words->owned_count; i++)
        free(words->owned[i]);
    free(words->owned);
    free(words->at);
    *words = (Words){0};
}
