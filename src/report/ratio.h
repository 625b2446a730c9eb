/* Fractions for people to read. */
#ifndef REPORT_RATIO_H
#define REPORT_RATIO_H

#include "base/text.h"

/* "3", "1.5" or "2.33": to two decimals, whatever the locale. */
void text_ratio(Text *out, uint64_t numerator, uint64_t denominator);

#endif
