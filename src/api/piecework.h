/* Drafts a large file piece by piece. Each piece goes through every pass on one thread, so no pass
 * waits for another, and no text but the last is ever held whole. */
#ifndef API_PIECEWORK_H
#define API_PIECEWORK_H

#include "api/draft.h"

/* Gives the pieces' texts joined, and read as one. False if the file does not come apart, or if
 * anything goes wrong, which is for a draft of the whole to find again and report. */
bool draft_in_pieces(Arena *arena, const Brief *brief, Draft *draft);

#endif
