/* The memory map, with pages that come into being, zeroed, when they are first touched. */
#ifndef EXECUTE_RAM_H
#define EXECUTE_RAM_H

#include "machine/machine.h"

enum { PAGE_BITS = 12, PAGE_BYTES = 1 << PAGE_BITS, DIRECTORY_BITS = 10 };
enum { DIRECTORY_SIZE = 1 << DIRECTORY_BITS };

/* Start one as `Ram ram = {.arena = arena, .machine = machine}`. */
typedef struct Ram {
    Arena *arena;
    const Machine *machine;
    uint8_t **directory[DIRECTORY_SIZE];
} Ram;

uint8_t *ram_map(Ram *ram, uint32_t address);

/* The byte, which the rest of its page follows; NULL if the address is unmapped. */
static inline uint8_t *ram_at(Ram *ram, uint32_t address)
{
    uint8_t **pages = ram->directory[address >> (PAGE_BITS + DIRECTORY_BITS)];
    uint8_t *page = pages ? pages[(address >> PAGE_BITS) % DIRECTORY_SIZE] : NULL;

    return page ? page + address % PAGE_BYTES : ram_map(ram, address);
}

/* Whether one region holds all of the bytes. */
bool ram_holds(const Ram *ram, uint32_t address, uint64_t size);
/* The bytes must be held. Writing NULL clears them. */
void ram_write(Ram *ram, uint32_t address, const uint8_t *bytes, size_t size);
void ram_read(Ram *ram, uint32_t address, uint8_t *bytes, size_t size);

#endif
