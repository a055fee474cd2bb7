/* Freed blocks, kept whole on a list for their size, so that the next request of that size costs one pop.
 *
 * Listed blocks pin memory and scatter the used ones, so the less room a region has, the fewer sizes it lists. */
#ifndef HEAP_LISTS_H
#define HEAP_LISTS_H

#include "heap/bins.h"

#if RW_BINNED

#define LIST_COUNT 27u
#define LISTS_SIZE ((word_t)((LIST_COUNT * sizeof(link_t) + WORD - 1) / WORD * WORD))
#define LISTED_BELOW (8 * LIST_COUNT)
#define LISTED_REQUESTS_BELOW (align_down(LISTED_BELOW - 1, GRAIN) - HEADER + 1)
#define SMALLEST_LISTING_REGION 2048u
#define NEVER ((signed_word_t)LARGEST_REGION * 2)

/* On a chip with RAM at 0x40000000, a hole's link to the region's first bytes would pass for a small block's header. */
_Static_assert(LISTS_SIZE + sizeof(struct region) + sizeof(link_t[2]) >= LISTED_BELOW, "no link leads so low");

/* A region is roomy, snug or tight, by its free bytes in 32nds. It leaves a state later than it enters it. */
enum { ROOMY_UNTIL = 15, ROOMY_AGAIN = 19, SNUG_UNTIL = 5, SNUG_AGAIN = 9 };
enum { SNUG_LISTS_BELOW = 112 };

/* The lists lie before the record, since a small region has none. */
ALWAYS_INLINE link_t *list_at(struct region *region, word_t number)
{
    return (link_t *)region + (signed_word_t)~number;
}

/* Lists a block if its header, as block_header_if_listed gave it, is that of a used, unmarked one under `below`. */
ALWAYS_INLINE bool list_if_below(struct region *region, word_t block, header_t header, word_t below)
{
    if (!LISTS || UNLIKELY(header >= below))
        return false;
    block_set_listed(block, header);
    link_t *list = (link_t *)region + (signed_word_t)in_spare_register(~(word_t)(header / 8));
    NEXT_LISTED(block) = *list;
    *list = link_to(region, block);
    return true;
}

/* The list for this size, if it has a block. */
ALWAYS_INLINE link_t *list_serving(struct region *region, word_t size)
{
    return LISTS && size < region->lists_below && *list_at(region, size / 8) ? list_at(region, size / 8) : NULL;
}

/* The list must hold a block. */
ALWAYS_INLINE word_t list_pop(const struct region *region, link_t *list)
{
    word_t block = linked_block(region, *list);
    INVARIANT(*list && block < region->top && block_is_listed(block));
    *list = NEXT_LISTED(block);
    block_set_used(block);
    return block;
}

/* Decides which sizes are listed from now on, and when to decide again. */
SHARED_STEP void lists_reconsider(struct region *region)
{
    signed_word_t part = (signed_word_t)region->part, spare = region->spare;
    signed_word_t tight = 0, roomy = SNUG_AGAIN * part;
    word_t below = 0;
    if (spare >= ROOMY_UNTIL * part)
        below = region->lists_below, tight = ROOMY_UNTIL * part, roomy = NEVER;
    else if (spare >= SNUG_UNTIL * part)
        below = SNUG_LISTS_BELOW, tight = SNUG_UNTIL * part, roomy = ROOMY_AGAIN * part;
    region->listed_below[true] = LISTS ? below : 0;
    region->tight_at = tight;
    region->roomy_at = RW_FOR_SPEED && region_is_walked(region) ? -NEVER : roomy;
}

/* Takes a block back from a list, if it has one. */
STEP void list_give_back(struct region *region, link_t *list)
{
    if (*list)
        block_release(region, list_pop(region, list));
}

/* Once a region is short of room, each step of its top takes a block back from the next list in turn. This moves on to
 * that list, and says whether it may have one. */
ALWAYS_INLINE bool lists_owe_block(struct region *region)
{
    if (!LISTS || region->listed_below[true] == region->lists_below)
        return false;
    region->drained = (uint8_t)least((word_t)region->drained - 1, LIST_COUNT - 1);
    return !RW_FOR_SPEED || *list_at(region, region->drained);
}

ALWAYS_INLINE void lists_pay_block(struct region *region)
{
    list_give_back(region, list_at(region, region->drained));
}

/* With no lock held: takes every listed block back. No list holds more blocks than the region has bytes, so that count
 * ends it even if interrupts keep filling one. */
STEP void lists_flush(struct region *region)
{
    for (link_t *list = (link_t *)region - (LISTS ? region->lists_below / 8u : 0); list != (link_t *)region; list++)
        /* Threads may not look at a list without the lock. */
        for (word_t left = READ_PUBLISHED(region->size); left && (RW_HOSTED || READ_PUBLISHED(*list)) && heap_lock();
             left--) {
            list_give_back(region, list);
            if (RW_HOSTED && !*list)
                left = 1;
            heap_unlock();
        }
}

#endif

#endif
