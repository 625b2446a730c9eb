/* What csmith's programs need under `flixsched run`, for either ABI. Division comes from
 * tests/oracle/runtime.c. Compile with -ffreestanding -fno-tree-loop-distribute-patterns. */
#include <stdarg.h>
#include <stddef.h>

enum { SIMCALL_WRITE = 4, STANDARD_OUTPUT = 1 };

void *memcpy(void *to, const void *from, size_t size);
void *memset(void *to, int byte, size_t size);
int printf(const char *format, ...);

void *memcpy(void *to, const void *from, size_t size)
{
    for (size_t i = 0; i < size; i++)
        ((char *)to)[i] = ((const char *)from)[i];
    return to;
}

void *memset(void *to, int byte, size_t size)
{
    for (size_t i = 0; i < size; i++)
        ((char *)to)[i] = (char)byte;
    return to;
}

static void put(char c)
{
#ifdef __XTENSA__
    register int call __asm__("a2") = SIMCALL_WRITE;
    register int file __asm__("a3") = STANDARD_OUTPUT;
    register const char *bytes __asm__("a4") = &c;
    register int length __asm__("a5") = 1;

    __asm__ volatile("simcall" : "+r"(call), "+r"(file) : "r"(bytes), "r"(length) : "memory");
#else
    (void)c;
#endif
}

static void put_hex(unsigned number)
{
    if (number > 0xf)
        put_hex(number >> 4);
    put("0123456789ABCDEF"[number & 0xf]);
}

/* The only conversion is %X. */
int printf(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    for (; *format; format++) {
        if (format[0] == '%' && format[1] == 'X') {
            put_hex(va_arg(arguments, unsigned));
            format++;
        } else {
            put(*format);
        }
    }
    va_end(arguments);
    return 0;
}
