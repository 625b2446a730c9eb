#include "execute/ram.h"

static uint8_t **page_entry(Ram *ram, uint32_t address)
{
    uint8_t ***pages = &ram->directory[address >> (PAGE_BITS + DIRECTORY_BITS)];

    if (!*pages)
        *pages = NEW(ram->arena, uint8_t *, DIRECTORY_SIZE);
    return &(*pages)[(address >> PAGE_BITS) % DIRECTORY_SIZE];
}

uint8_t *ram_map(Ram *ram, uint32_t address)
{
    const MemoryRegion *region = machine_region(ram->machine, address);

    if (!region)
        return NULL;
    uint8_t **shown = page_entry(ram, address - region->start + region->mirrors);

    if (!*shown)
        *shown = NEW(ram->arena, uint8_t, PAGE_BYTES);
    *page_entry(ram, address) = *shown;
    return *shown + address % PAGE_BYTES;
}

bool ram_holds(const Ram *ram, uint32_t address, uint64_t size)
{
    const MemoryRegion *region = machine_region(ram->machine, address);

    return region && size <= region->size - (address - region->start);
}

static size_t within_page(uint32_t address, size_t size)
{
    return MIN(size, PAGE_BYTES - address % PAGE_BYTES);
}

void ram_write(Ram *ram, uint32_t address, const uint8_t *bytes, size_t size)
{
    for (size_t done = 0, part; done < size; done += part, address += (uint32_t)part) {
        part = within_page(address, size - done);
        if (bytes)
            memcpy(ram_at(ram, address), bytes + done, part);
        else
            memset(ram_at(ram, address), 0, part);
    }
}

void ram_read(Ram *ram, uint32_t address, uint8_t *bytes, size_t size)
{
    for (size_t done = 0, part; done < size; done += part, address += (uint32_t)part) {
        part = within_page(address, size - done);
        memcpy(bytes + done, ram_at(ram, address), part);
    }
}
