/* Where an address lies, and what that memory guarantees. */
#include "heap/state.h"

#if RW_OWN_HEAP

#ifdef __ELF__
#pragma weak rw_board_rams
#endif

INTERNAL bool region_covers(const struct region *region, word_t address, size_t size)
{
    word_t start = READ_PUBLISHED(region->start), length = READ_PUBLISHED(region->size);
#if !RW_BINNED
    if (region->kind & REGION_SHARED)
        start = RAMSTART, length = RAMEND + 1 - RAMSTART;
#endif
    return address - start < length && size <= length - (address - start);
}

/* The last region that holds the bytes, since on an AVR the first is all of internal RAM. */
static const struct region *region_around(word_t address, size_t size)
{
    const struct region *found = NULL;
    FOR_EACH_REGION(region)
        if (region_covers(region, address, size))
            found = region;
    return found;
}

static const struct rw_ram *board_ram_around(word_t address, size_t size)
{
#ifdef __ELF__
    for (const struct rw_ram *ram = rw_board_rams; ram && ram->name; ram++)
        if (address - ram->start < ram->size && size <= ram->size - (address - ram->start))
            return ram;
#else
    (void)address, (void)size;
#endif
    return NULL;
}

const char *rw_region_of(const void *address)
{
    const struct region *region = region_around(ADDRESS(address), 1);
    if (region)
        return region_name(region);
    const struct rw_ram *ram = board_ram_around(ADDRESS(address), 1);
    return ram ? ram->name : NULL;
}

bool rw_meets(const char *tags, const void *buffer, size_t size)
{
    word_t address = ADDRESS(buffer);
    if (USES_SYSTEM_HEAP())
        return system_meets(tags);
    const struct region *region = region_around(address, size);
    const struct rw_ram *ram = region ? NULL : board_ram_around(address, size);
    const char *name = region ? region_name(region) : ram ? ram->name : "";
    const char *offered = region ? region_tags(region) : ram ? ram->tags : "";
    struct rw_tag_match match =
        rw_tags_match(&(struct rw_tag_list){name, offered}, &(struct rw_tag_list){NULL, tags}, 0);
    if ((match.required && match.rank == RW_RANK_NEVER) || (region && !dma_is_confirmed(region, match)))
        return false;
    size_t line = RW_BINNED && match_wants_lines(match) ? rw_tags_line(offered) : 0;
    return !line || !((address | size) & (line - 1));
}

#endif
