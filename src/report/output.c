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
