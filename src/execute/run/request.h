/* The parts of the user's requests; run.h gives their syntax. */
#ifndef EXECUTE_RUN_REQUEST_H
#define EXECUTE_RUN_REQUEST_H

#include "execute/run/simulator.h"

#define WORD_LANE ((LaneType){'i', sizeof(uint32_t)})

/* Always false. */
bool request_refuse(Simulator *simulator, const char *request, const char *problem);

/* How much of the text is a symbol's name. */
size_t request_name_length(const char *text);
/* A buffer or a global symbol, or else a local one of the first file that has it. */
bool request_symbol(const Simulator *simulator, const char *name, size_t length, uint32_t *value);
/* A register or a state, or NO_REG. */
Reg request_register(const Simulator *simulator, const char *name, size_t length);

/* These return what is wrong with the text, or NULL. */
const char *request_word(const Simulator *simulator, const char *text, uint32_t *value);
const char *request_address(const Simulator *simulator, const char *text, size_t length,
                            uint32_t *value);
/* An address from which the lanes are all mapped. */
const char *request_extent(const Simulator *simulator, const char *text, size_t length,
                           const Lanes *lanes, uint32_t *address);

#endif
