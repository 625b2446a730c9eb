/* The fingerprint by which GitHub code scanning follows an alert from commit to commit. Its upload
 * action computes the same, and warns of each result that brings another. */
#ifndef REPORT_LINE_HASH_H
#define REPORT_LINE_HASH_H

#include "base/source.h"

typedef struct Fingerprint {
    uint64_t hash;
    uint32_t occurrence; /* From 1, among those of the file with this hash. */
} Fingerprint;

typedef VEC(Fingerprint) LineHashes;

/* One for each line of the file, in order. */
LineHashes line_hashes(Arena *arena, const Source *file);

#endif
