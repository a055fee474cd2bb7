/* One region with bins and lists. The caller holds the lock. holes.h gives an AVR the same calls. */
#ifndef HEAP_BINNED_H
#define HEAP_BINNED_H

#include "heap/lists.h"

#if RW_BINNED

#define RECORD_ALIGNMENT WORD
_Static_assert(offsetof(struct region, bins) == sizeof(struct region), "the bins begin where the record ends");

/* The bytes of the lists that lie before the record of a region of this size. */
ALWAYS_INLINE word_t lists_size_for(word_t size)
{
    return LISTS && size >= SMALLEST_LISTING_REGION ? LISTS_SIZE : 0;
}

/* The bytes of its record, with the bins. */
ALWAYS_INLINE word_t record_size_for(word_t size)
{
    return (word_t)(sizeof(struct region) + (bin_of(size) + 1) * 2 * sizeof(link_t));
}

/* Makes the bin at this address an empty one, and returns the next one's. */
ALWAYS_INLINE word_t region_format_bin(const struct region *region, word_t bin)
{
    link_t *pair = POINTER(bin);
    pair[0] = pair[1] = ring_link(region, pair);
    return ADDRESS(pair + 2);
}

/* Makes a record that is zero but for its bins that of an empty region, whose blocks may have the bytes from `start`
 * to `end`. */
ALWAYS_INLINE void region_format(struct region *region, word_t start, word_t end, word_t lists_size)
{
    region->first = region->top = align_up(start + HEADER, GRAIN);
    region->limit = align_down(end + HEADER, GRAIN);
    region->spare = region->lowest = (signed_word_t)(region->limit - region->first);
    region->quick_grains = (word_t)region->spare / GRAIN;
    if (lists_size) {
        region->lists_below = LISTED_BELOW;
        region->part = (word_t)region->spare / 32;
    }
    lists_reconsider(region);
}

ALWAYS_INLINE void region_set_spare(struct region *region, signed_word_t spare)
{
    region->spare = spare;
    if (spare < region->lowest)
        region->lowest = spare;
}

/* Call it when so many bytes have stopped being free. */
ALWAYS_INLINE void region_spend(struct region *region, word_t size)
{
    region_set_spare(region, region->spare - (signed_word_t)size);
    if (LISTS && UNLIKELY(region->spare < region->tight_at))
        lists_reconsider(region);
}

ALWAYS_INLINE bool region_can_spare(const struct region *region, word_t size)
{
    return (signed_word_t)size <= region->spare;
}

ALWAYS_INLINE bool top_has_room(const struct region *region, word_t size)
{
    return (signed_word_t)size <= (signed_word_t)(region->limit - region->top);
}

/* Makes a used block of at least `size` bytes at this place, if that is a hole or the top and has so many. Returns it,
 * or 0; or TRY_AGAIN if the C library has taken what lay there, and the top has moved past that. */
STEP word_t region_cut(struct region *region, word_t place, word_t size)
{
    if (place != region->top) {
        word_t whole = free_size(place);
        if (whole < size || !region_can_spare(region, hole_share(whole, size)))
            return 0;
        size = hole_cut(region, place, whole, size);
    } else if (region_may_move_top(region, (signed_word_t)size) && top_has_room(region, size) &&
               region_can_spare(region, size)) {
        region->top += size;
    } else {
        return place != region->top ? TRY_AGAIN : 0;
    }
    block_start_unstamped(place, size);
    region_spend(region, size);
    return place;
}

enum carved { NOT_CARVED, CARVED, CARVED_AND_OWED /* lists_pay_block is due */ };

/* A block from a hole or from the top, if that needs no call: no list is to close, and nobody watches the top. */
ALWAYS_INLINE enum carved region_carve_at_once(struct region *region, word_t size, word_t *block)
{
    struct fit fit;
    signed_word_t spare = region->spare;
    if (UNLIKELY(spare - (signed_word_t)size < region->tight_at))
        return NOT_CARVED;
    if (bin_find(region, size, &fit, false)) {
        size = hole_cut(region, *block = linked_hole(region, fit.link), fit.size, size);
        region_set_spare(region, spare - (signed_word_t)size);
        block_start(*block, size);
        return CARVED;
    }
    if (UNLIKELY(region_is_elastic(region) || !top_has_room(region, size)))
        return NOT_CARVED;
    region_set_spare(region, spare - (signed_word_t)size);
    block_start(*block = (region->top += size) - size, size);
    return UNLIKELY(lists_owe_block(region)) ? CARVED_AND_OWED : CARVED;
}

/* Adds to the last block, if that needs no call: no list is to close, and nobody watches the top or walks. */
ALWAYS_INLINE bool region_grow_top_at_once(struct region *region, word_t block, word_t growth)
{
    signed_word_t spare = region->spare - (signed_word_t)growth;
    if (UNLIKELY((signed_word_t)growth < 0 || !top_has_room(region, growth) || spare < region->tight_at ||
                 region_is_elastic(region) || region_is_walked(region)))
        return false;
    region_set_spare(region, spare);
    region->top += growth;
    block_add_size(block, growth);
    return true;
}

STEP_APART word_t region_carve(struct region *region, word_t size)
{
    struct fit fit;
    enum found found = bin_find(region, size, &fit, true);
    if (found == BIN_TURNED)
        return TRY_AGAIN;
    word_t block = region_cut(region, found == A_HOLE ? linked_hole(region, fit.link) : region->top, size);
    if (RW_DEBUG && block > TRY_AGAIN)
        block_blank_stamp(block);
    /* No hole touches the top, so such a block came from there. */
    if (block && block + size == region->top && !region_is_elastic(region) && lists_owe_block(region))
        lists_pay_block(region);
    return block;
}

/* A block in bounded time, or 0 or TRY_AGAIN. */
SHARED_STEP word_t region_take(struct region *region, word_t size)
{
    link_t *list = list_serving(region, size);
    return list ? list_pop(region, list) : region_carve(region, size);
}

/* Whether a block could start here. An offset that is no whole number of grains is rotated into one that is larger than
 * any region. */
ALWAYS_INLINE bool is_within_grains(word_t block, word_t first, word_t grains)
{
    word_t offset = block - first;
    return (offset / GRAIN | offset * ((word_t)-1 / GRAIN + 1)) < grains;
}

/* Whether the quick path may free this address. */
ALWAYS_INLINE bool region_is_quick_for(const struct region *region, word_t block)
{
    /* Threads need an atomic read. Elsewhere a plain one is, and can share an instruction with its neighbour's. */
    word_t grains = RW_HOSTED ? READ_PUBLISHED(region->quick_grains) : region->quick_grains;
    return is_within_grains(block, region->first, grains);
}

/* Puts what may be any address on a list, if it is a used block of this region, has no marks and is small enough. */
STEP_APART bool region_list(struct region *region, word_t block)
{
    return region_is_quick_for(region, block) &&
           list_if_below(region, block, block_header_if_listed(block), region->listed_below[true]);
}

/* Frees a used block. */
ALWAYS_INLINE void region_give(struct region *region, word_t block)
{
    block_remove_marks(block, region->marks_used);
    if (!region_list(region, block))
        block_release(region, block);
}

/* 0 for a used block, and otherwise the fault that freeing it would be. */
ALWAYS_INLINE int region_vet(const struct region *region, word_t block)
{
    if (UNLIKELY(block % GRAIN || block < region->first))
        return RW_FAULT_BAD_POINTER;
    /* What lies above a shared region's top may be the stack's guard, and is not read. */
    if (region->kind & REGION_SHARED && UNLIKELY(block >= region->top))
        return block < region_end(region) ? RW_FAULT_DOUBLE_FREE : RW_FAULT_BAD_POINTER;
    if (block_is_hole(block))
        return RW_FAULT_DOUBLE_FREE;
    word_t next = block + block_doubtful_size(region, block);
    if (next <= block || next > region->top)
        return RW_FAULT_BAD_POINTER;
    return block_is_used(block) ? 0 : RW_FAULT_DOUBLE_FREE;
}

/* The size of the hole before a used block, or 0. */
ALWAYS_INLINE word_t region_room_before(struct region *region, word_t block)
{
    (void)region;
    return block_follows_hole(block) ? hole_size_before(block) : 0;
}

/* Takes back the listed block that ends the free memory at this place, if it is the first of its list: one that was
 * just freed is. Returns TRY_AGAIN if so, or else 0. */
ALWAYS_INLINE word_t region_clear_from(struct region *region, word_t place)
{
    if (!LISTS || place == region->top)
        return 0;
    place += free_size(place);
    header_t header = block_header_as_listed(place);
    if (header >= region->lists_below || *list_at(region, header / 8) != link_to(region, place))
        return 0;
    list_give_back(region, list_at(region, header / 8));
    return TRY_AGAIN;
}

/* Makes one block of two used ones. */
STEP_APART word_t region_join(struct region *region, word_t block, word_t next)
{
    block_take_in(block, next);
    region_tell_walks(region, block);
    return block;
}

/* Makes a used block at least this large where it is. Returns it; or with the block as it was, 0 or TRY_AGAIN. */
STEP_APART word_t region_grow(struct region *region, word_t block, word_t size)
{
    word_t had = block_size(block), next = block + had;
    if ((signed_word_t)size <= (signed_word_t)had)
        return block;
    return region_cut(region, next, size - had) == next ? region_join(region, block, next)
                                                        : region_clear_from(region, next);
}

/* The same with the hole before it, of this size or 0, which the region must be able to spare. Returns the block's new
 * start, to which the caller moves its bytes. */
ALWAYS_INLINE word_t region_slide(struct region *region, word_t block, word_t size, word_t before)
{
    word_t grown = region_grow(region, block, size - before), start;
    if (!before || grown != block)
        return grown;
    if (!(start = region_cut(region, block - before, before)))
        return 0;
    block_blank_stamp(start);
    return region_join(region, start, block);
}

/* Brings the end of a region that has a moving one up to date. */
ALWAYS_INLINE void region_refresh(struct region *region)
{
    (void)region;
    (void)region_may_move_top(region, 0);
}

/* Free bytes, the reserve included. It lets interrupts in. */
static inline word_t region_free_bytes(struct region *region)
{
    heap_unlock();
    lists_flush(region);
    heap_lock();
    region_refresh(region);
    return (word_t)region->spare + region->reserve;
}

#endif

#endif
