/* Binary search. */
#ifndef BASE_BISECT_H
#define BASE_BISECT_H

#include <stdint.h>

/* Sets `index` to the number of leading items of which `is_before` holds. That is an expression in
 * `index`, and must hold of no item after one of which it does not. */
#define BISECT(index, count, is_before)                                                            \
    do {                                                                                           \
        uint32_t bisect_low = 0, bisect_high = (count);                                            \
        while (bisect_low < bisect_high) {                                                         \
            (index) = bisect_low + (bisect_high - bisect_low) / 2;                                 \
            if (is_before)                                                                         \
                bisect_low = (index) + 1;                                                          \
            else                                                                                   \
                bisect_high = (index);                                                             \
        }                                                                                          \
        (index) = bisect_low;                                                                      \
    } while (0)

#endif
