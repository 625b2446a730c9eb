/* `j.l LABEL, aN` lets the assembler overwrite aN. Proofs take it for a plain jump, which is right
 * if nothing needs that register at the label, or if the original gave it up there too. */
#ifndef API_LONG_JUMPS_H
#define API_LONG_JUMPS_H

#include "prove/statics.h"

/* Adds a discrepancy for each of AFTER's long jumps of which neither holds. */
void long_jumps_compare(Arena *arena, const Pairing *pairing, Discrepancies *discrepancies);

#endif
