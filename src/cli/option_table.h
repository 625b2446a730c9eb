/* Every option, once: the parser, --help and the shell's completion all follow this table. */
#ifndef CLI_OPTION_TABLE_H
#define CLI_OPTION_TABLE_H

#include "cli/cli.h"

/* The type of the field in Settings, and so what the argument must be. */
typedef enum OptionKind {
    OPTION_FLAG,    /* bool */
    OPTION_STRING,  /* const char * */
    OPTION_LIST,    /* Words */
    OPTION_NUMBER,  /* Number */
    OPTION_CHOICE,  /* Number: which of the words between the bars of `argument` */
    OPTION_WARNING, /* The rest of -Wno-RULE or -Werror. */
} OptionKind;

typedef struct Option {
    unsigned groups; /* OptionGroup */
    char letter;     /* 0 if it has none. */
    const char *name, *argument, *help;
    OptionKind kind;
    size_t field; /* Its offset in Settings. */
    uint64_t least, most;
} Option;

enum { OPTION_LIMIT = 64 };

/* In the order of --help; the last has no groups. */
extern const Option option_table[];

#endif
