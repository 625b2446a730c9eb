/* Programs placed in the memory map, with their symbols resolved among them. */
#ifndef EXECUTE_IMAGE_H
#define EXECUTE_IMAGE_H

#include "execute/ram.h"
#include "program/program.h"

enum {
    /* No code is placed this low, so the outermost function can be told to return here. */
    RETURN_ADDRESS = 0x100,
    /* Each undefined symbol gets an address of its own, so that a fault can name it. */
    UNDEFINED_SPACING = 0x10000,
    UNDEFINED_LIMIT = 0x1000,
};

typedef struct Image Image;

typedef struct Unit {
    Image *image;
    const Program *program;
    uint32_t *section_address;
    /* If not NULL, another version of the same file, whose symbols stand in for its own. */
    const struct Unit *original;
    bool *rearranged; /* By section: its labels are not where the original has them. */
    Ram *ram;         /* Where it was loaded. */
} Unit;

typedef struct PlacedBlock {
    uint32_t address;
    BlockId block;
    const Unit *unit;
} PlacedBlock;

/* The free part of a region. */
typedef struct Space {
    uint64_t next, end;
} Space;

struct Image {
    Arena *arena;
    const Machine *machine;
    Space code, data, system;
    Symbols globals; /* A symbol's `value` is its address. */
    Symbols undefined;
    uint32_t undefined_base;
    VEC(Span) read_only;     /* Addresses, in order. */
    VEC(PlacedBlock) blocks; /* Likewise. */
};

Image *image_create(Arena *arena, const Machine *machine, uint32_t undefined_base);
/* Places a program's sections and publishes its symbols. NULL after an error. */
Unit *image_add(Image *image, const Program *program, const Unit *original,
                Diagnostics *diagnostics);
/* Must follow the last image_add. */
void image_seal(Image *image);
/* Takes bytes from a space, or from system RAM if they do not fit there. */
bool image_allocate(Image *image, Space *space, uint64_t size, uint32_t alignment,
                    uint32_t *address);
void image_define(Image *image, const char *name, uint32_t address);

/* A Linker's `value`, whose context is a unit. */
uint32_t unit_value(void *unit, SymbolId symbol);
uint32_t unit_block_address(const Unit *unit, BlockId block);
/* With `writable`, writes all of a unit's data into fresh memory. Without, only its read-only
 * sections, which replace whatever was there. */
void unit_load(Unit *unit, Ram *ram, bool writable);

/* NULL if no block starts there. */
const PlacedBlock *image_block_at(const Image *image, uint32_t address);
bool image_is_read_only(const Image *image, uint32_t address);
/* The undefined symbol that the address was made from, or NULL. */
const char *image_undefined_at(const Image *image, uint32_t address);

#endif
