#include "report/output.h"

enum { PIECE_BYTES = 64 * 1024 };

void output_flush(Output *output)
{
    if (!output->write)
        return;
    if (output->text.count && !output->failed)
        output->failed = !output->write(output->context, output->text.at, output->text.count);
    output->text.count = 0;
}

void output_drain(Output *output)
{
    if (output->text.count >= PIECE_BYTES)
        output_flush(output);
}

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
