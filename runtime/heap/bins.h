/* Holes, kept in bins by size and merged with their neighbours at once. Every step takes bounded time.
 *
 * No hole touches another hole or the top. */
#ifndef HEAP_BINS_H
#define HEAP_BINS_H

#include "heap/block.h"

#if RW_BINNED

#define EXACT_BINS_BELOW 64u

/* The last bin takes all that is larger. */
ALWAYS_INLINE word_t saturated(word_t bin)
{
#ifdef __ARM_FEATURE_SAT
    if (MOST_BINS == 32) {
        __asm__("usat %0, #5, %0" : "+r"(bin) : : "cc");
        return bin;
    }
#endif
    return least(bin, MOST_BINS - 1);
}

/* Exact bins for small sizes, then two for each power of two, or four where there are more bins. */
STEP word_t bin_of(word_t size)
{
    const unsigned fineness = MOST_BINS > 32 ? 2 : 1;
    if (size < EXACT_BINS_BELOW)
        return size / 8;
    unsigned shift = highest_bit((uint32_t)size) - fineness;
    return saturated((size >> shift) + (shift << fineness) + 8 - ((7 - fineness) << fineness));
}

#define BIN_WORD(region, bin) ((region)->bin_bitmap[MOST_BINS > 32 ? (bin) / 32 : 0])
#define BIN_PLACE(bin) (MOST_BINS > 32 ? (bin) % 32 : (bin))
#define BIN_BIT(bin) (UINT32_C(0x80000000) >> BIN_PLACE(bin))

ALWAYS_INLINE link_t bin_link(const struct region *region, word_t bin)
{
    return ring_link(region, region->bins) + (link_t)(bin * sizeof *region->bins);
}

ALWAYS_INLINE bool bin_has_holes(const struct region *region, word_t bin)
{
    return BIN_WORD(region, bin) << BIN_PLACE(bin) >> 31;
}

ALWAYS_INLINE void ring_join(const struct region *region, link_t previous, link_t next)
{
    NEXT_HOLE(region, previous) = next;
    PREVIOUS_HOLE(region, next) = previous;
}

ALWAYS_INLINE void ring_insert(const struct region *region, link_t link, link_t previous)
{
    link_t next = NEXT_HOLE(region, previous);
    NEXT_HOLE(region, previous) = PREVIOUS_HOLE(region, next) = link;
    NEXT_HOLE(region, link) = next;
    PREVIOUS_HOLE(region, link) = previous;
}

/* A hole that lies above the bin's first goes last. Low holes are then used sooner, and high ones get time to merge. */
STEP void bin_insert(struct region *region, word_t hole, word_t size)
{
    INVARIANT(size >= SMALLEST_BLOCK && size % GRAIN == 0 && hole >= region->first);
    word_t bin = bin_of(size);
    BIN_WORD(region, bin) |= BIN_BIT(bin);
    hole_set_size(hole, size);
    link_t link = hole_link(region, hole), previous = (link_t)in_register(bin_link(region, bin));
    if (link > NEXT_HOLE(region, previous))
        previous = PREVIOUS_HOLE(region, previous);
    ring_insert(region, link, (link_t)in_register(previous));
}

STEP void bin_remove(struct region *region, word_t hole)
{
    link_t link = hole_link(region, hole), next = NEXT_HOLE(region, link), previous = PREVIOUS_HOLE(region, link);
    INVARIANT(block_is_hole(hole) && PREVIOUS_HOLE(region, next) == link && NEXT_HOLE(region, previous) == link);
    ring_join(region, previous, next);
    if (next == previous) {
        word_t bin = in_register(next - link_to(region, ADDRESS(region->bins))) / sizeof *region->bins;
        BIN_WORD(region, bin) ^= BIN_BIT(bin);
    }
}

enum { HOLES_TRIED = RW_LISTS ? 4 : 1 };

struct fit {
    link_t link;
    word_t size; /* of the whole hole */
};

/* Whether the last resort is under way, and has not yet come round to where it was: `last` is the last hole that this
 * search has seen. It marks a new place after 1, 2, 4 ... searches, in case an interrupt has taken the old one. */
ALWAYS_INLINE bool bin_may_hide_fit(struct region *region, link_t last)
{
    link_t *mark = region->bins[0]; /* no hole is so small */
    word_t searches = region->step - STEP_SEARCH;
    if (!RW_LISTS || searches >= region->size)
        return false;
    if (searches & (searches - 1))
        return last != *mark;
    *mark = last;
    return true;
}

enum found { NO_HOLE, A_HOLE, BIN_TURNED };

/* Finds a hole of at least this size. It tries only a few in the size's own bin. With `may_turn`, the last resort sends
 * those to the back. That keeps no pointer which an interrupt could spoil before the next search. */
ALWAYS_INLINE enum found bin_find(struct region *region, word_t size, struct fit *fit, bool may_turn)
{
    word_t bin = bin_of(size);
    uint32_t from_here = BIN_WORD(region, bin) << BIN_PLACE(bin);
    if (from_here >> 31) {
        link_t own = bin_link(region, bin);
        *fit = (struct fit){RW_FOR_SPEED ? region->bins[bin][0] : NEXT_HOLE(region, own), size};
        if (size < EXACT_BINS_BELOW)
            return A_HOLE;
        UNROLLED_FOR_SPEED
        for (unsigned tried = 1; tried <= HOLES_TRIED; tried++) {
            if ((fit->size = hole_size_if_not_tiny(linked_hole(region, fit->link))) >= size)
                return A_HOLE;
            if (tried == HOLES_TRIED && may_turn && bin_may_hide_fit(region, fit->link)) {
                /* The bin's own links move to behind them. */
                bin_remove(region, linked_hole(region, own));
                ring_insert(region, own, fit->link);
                return BIN_TURNED;
            }
            if (tried == HOLES_TRIED || (fit->link = NEXT_HOLE(region, fit->link)) == own)
                break;
        }
    }
    uint32_t larger = from_here << 1;
    for (word_t word = bin / 32 + 1; !larger && word < MOST_BINS / 32; word++)
        bin = 32 * word - 1, larger = region->bin_bitmap[word];
    if (!larger)
        return NO_HOLE;
    fit->link = region->bins[bin + 32 - highest_bit(larger)][0];
    fit->size = hole_size_if_not_tiny(linked_hole(region, fit->link));
    return A_HOLE;
}

/* What a block of this size takes of a hole: all, if the rest would be no block. */
ALWAYS_INLINE word_t hole_share(word_t whole, word_t size)
{
    return SMALLEST_BLOCK > GRAIN && whole - size < SMALLEST_BLOCK ? whole : size;
}

/* Takes that from the hole's start, and returns it. */
STEP word_t hole_cut(struct region *region, word_t hole, word_t whole, word_t size)
{
    INVARIANT(size <= whole && whole == hole_size(hole));
    bin_remove(region, hole);
    size = hole_share(whole, size);
    if (whole != size)
        bin_insert(region, hole + size, whole - size);
    else
        block_set_follows_hole(hole + whole, false);
    return size;
}

/* In lists.h. */
static void lists_reconsider(struct region *region);

/* Makes a block of this size one with the free memory on both sides. Returns where that starts.
 * `tells_top` may be false if nobody watches the top. */
ALWAYS_INLINE word_t block_merge(struct region *region, word_t block, word_t size, bool follows_hole, bool tells_top)
{
    INVARIANT(!block_is_hole(block) && size && size == block_size(block) && block + size <= region->top);
    word_t next = block + size;
    region->spare += (signed_word_t)size;
    bool at_top = next == region->top;
    if (!RW_FOR_SPEED || follows_hole || at_top)
        block_erase(block);
    if (follows_hole)
        bin_remove(region, block -= hole_size_before(block));
    if (at_top) {
        /* Last, since a stack guard may move into what was freed. */
        if (tells_top)
            (void)region_may_move_top(region, (signed_word_t)(block - next));
        region->top = block;
        return block;
    }
    if (block_is_hole(next)) {
        bin_remove(region, next);
        next += RW_FOR_SPEED ? hole_size(next) : free_size(next);
    } else {
        block_set_follows_hole(next, true);
    }
    bin_insert(region, block, next - block);
    return block;
}

/* Whether block_merge is all that freeing such a block takes. While a walk is under way, `roomy_at` says no. */
ALWAYS_INLINE bool merge_is_enough(const struct region *region, word_t block, word_t size)
{
    return region->spare + (signed_word_t)size <= region->roomy_at &&
           (block + size < region->top || (block + size == region->top && !region_is_elastic(region)));
}

/* Frees a block that has no marks but OWNED, whether it is used or was on a list. */
SHARED_STEP void block_release(struct region *region, word_t block)
{
    word_t merged = block_merge(region, block, block_size(block), block_follows_hole(block), true);
    region_tell_walks(region, merged);
    if (UNLIKELY(region->spare > region->roomy_at))
        lists_reconsider(region);
}

#endif

#endif
