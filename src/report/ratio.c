#include "report/ratio.h"

void text_ratio(Text *out, uint64_t numerator, uint64_t denominator)
{
    const uint64_t hundredths = (numerator * 100 + denominator / 2) / denominator;

    text_number(out, (int64_t)(hundredths / 100));
    if (hundredths % 100) {
        text_char(out, '.');
        text_char(out, (char)('0' + hundredths / 10 % 10));
    }
    if (hundredths % 10)
        text_char(out, (char)('0' + hundredths % 10));
}
