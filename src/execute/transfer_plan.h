/* What a vector memory opcode moves, from its formula; tables/memory-values.tbl has the words. */
#ifndef EXECUTE_TRANSFER_PLAN_H
#define EXECUTE_TRANSFER_PLAN_H

#include "machine/machine.h"

typedef enum Verb {
    VERB_LOAD,
    VERB_REPLICATE,
    VERB_LOAD_FLAGS,
    VERB_LOAD_UNALIGNED,
    VERB_PRIME,
    VERB_STREAM_IN,
    VERB_GATHER,
    VERB_STORE, /* The verbs from here on write memory. */
    VERB_STORE_FLAGS,
    VERB_STREAM_OUT,
    VERB_FLUSH,
    VERB_SCATTER,
    VERB_INCREMENT,
    VERB_COUNT,
} Verb;

typedef struct TransferPlan {
    uint8_t verb;
    uint8_t count, bytes; /* Elements in memory, and the size of each. */
    uint8_t lane;         /* The size of each in the register. */
    uint8_t first;        /* The lane of the first. */
    bool is_signed, truncates;
    bool partial;                        /* Some results are not documented. */
    uint8_t data, stream, mask, offsets; /* Operands, or NO_OPERAND. */
} TransferPlan;

/* False if the opcode has no formula, or one that does not suit its operands. */
bool transfer_compile(const Machine *machine, OpcodeId opcode, TransferPlan *plan);

#endif
