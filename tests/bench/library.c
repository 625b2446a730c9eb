/* usage: library check|schedule|report FILE
 *
 * Does the command's job through the library, on text that is already in memory. */
#include "api/flixsched.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>

int main(int argc, char **argv)
{
    const int file = argc == 3 ? open(argv[2], O_RDONLY) : -1;
    struct stat about;
    flixsched_result result;

    if (file < 0 || fstat(file, &about) != 0) {
        (void)fputs("usage: library check|schedule|report FILE\n", stderr);
        return FLIXSCHED_INVALID;
    }
    const size_t size = (size_t)about.st_size;
    const char *text = mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0);
    const flixsched_input input = {.name = argv[2], .text = text, .size = size};

    if (text == MAP_FAILED)
        return FLIXSCHED_INVALID;
    if (strcmp(argv[1], "check") == 0)
        flixsched_check(&input, 1, NULL, &result);
    else if (strcmp(argv[1], "schedule") == 0)
        flixsched_schedule(&input, NULL, &result);
    else
        flixsched_report(&input, NULL, &result);
    const int status = (int)result.status;

    flixsched_result_free(&result);
    return status;
}
