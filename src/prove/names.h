/* The values of symbols and literals, in terms that both programs share. */
#ifndef PROVE_NAMES_H
#define PROVE_NAMES_H

#include "program/pairing.h"
#include "prove/terms.h"

/* The symbol of the other side that has the same name, or NONE. */
SymbolId names_namesake(const Pairing *pairing, Side side, SymbolId symbol);
/* Local code is known by the region that it starts, so that it may be relabelled; anything else
 * by its name. A symbol of AFTER that stands for nothing in BEFORE equals no other. */
Value names_symbol(Terms *terms, const Pairing *pairing, Side side, SymbolId symbol);
/* The word at an offset from a SYMBOL_LITERAL: its contents, if both programs kept their data. */
Value names_literal(Terms *terms, const Pairing *pairing, Side side, SymbolId symbol,
                    int32_t offset);

#endif
