/* A baseline is held as the JSON of its file, which docs/ci.md describes. */
#ifndef REPORT_BASELINE_FILE_H
#define REPORT_BASELINE_FILE_H

#include "report/baseline.h"
#include "report/json.h"

struct Baseline {
    Arena *arena;
    json_t **files; /* By file name, then by function; of the right shape throughout. */
};

#endif
