/* The block logic that every CPU shares: resizing, aligning, and the order in which a region tries things. The caller
 * holds the lock. */
#ifndef HEAP_ENGINE_H
#define HEAP_ENGINE_H

#include "heap/binned.h"
#include "heap/holes.h"

/* Upwards, so the blocks may overlap if `to` is the lower. Some C libraries' memcpy goes byte by byte, and the barrier
 * keeps the compiler from calling it. */
static inline void copy_payload(word_t to, word_t from, word_t size)
{
    typedef header_t __attribute__((may_alias)) piece_t;
    struct __attribute__((may_alias)) stretch {
        piece_t pieces[8];
    };
    const word_t stretch = sizeof(struct stretch);
    word_t at = 0;
    if (RW_FOR_SPEED && RW_BINNED && from - to >= stretch)
        for (word_t left = size / stretch; left; left--, to += stretch, from += stretch, size -= stretch) {
            *(struct stretch *)POINTER(to) = *(const struct stretch *)POINTER(from);
            __asm__("" : : : "memory");
        }
    const bool has_odd_bytes = !RW_BINNED || RW_HOSTED || RW_DEBUG;
    for (; at + (has_odd_bytes ? sizeof(piece_t) - 1 : 0) < size; at += sizeof(piece_t))
        *(volatile piece_t *)POINTER(to + at) = *(const piece_t *)POINTER(from + at);
    for (; has_odd_bytes && at < size; at++)
        *(volatile unsigned char *)POINTER(to + at) = *(const unsigned char *)POINTER(from + at);
}

/* Frees what a used block has beyond `size`. */
ALWAYS_INLINE void block_trim(struct region *region, word_t block, word_t size)
{
    if (block_size(block) - size >= SMALLEST_BLOCK)
        block_release(region, block_split(block, size));
}

/* The first place in a block where an aligned one can start. */
ALWAYS_INLINE word_t aligned_start(word_t block, word_t alignment)
{
    return SMALLEST_BLOCK == GRAIN || !(block & (alignment - 1)) ? align_up(block, alignment)
                                                                 : align_up(block + SMALLEST_BLOCK, alignment);
}

/* Frees the part of a used block that lies before `start`. */
ALWAYS_INLINE void block_drop_front(struct region *region, word_t block, word_t start)
{
    if (start != block) {
        block_split(block, start - block);
        block_release(region, block);
    }
}

/* Whether a region of this size has room for its tables and two blocks. */
ALWAYS_INLINE bool region_has_room(word_t size, word_t tables)
{
    return tables + GRAIN + 2 * SMALLEST_BLOCK <= size;
}

/* Whether no sum of a request's size, its padding and its slack can overflow. */
ALWAYS_INLINE bool request_is_possible(size_t size, word_t alignment)
{
    return alignment <= LARGEST_REQUEST / 2 && size <= LARGEST_REQUEST - 2 * alignment;
}

/* What a region is asked for. */
struct need {
    word_t size;
    word_t block; /* one that may grow or shrink to that size, or 0 */
    /* That block during a step that resizes it, and otherwise 0. The result of such a step holds the block's memory,
     * and may have some to trim. */
    word_t resized;

    /* Only a guided request has these. */
    word_t alignment; /* a power of two */
    bool no_new_block;
    bool may_use_reserve;
};

/* Takes the region's present step, in bounded time. Returns a new block; or the start of the resized one, to which the
 * caller moves its bytes; or 0 or TRY_AGAIN. */
STEP word_t region_try(struct region *region, const struct need *need)
{
    if (!need->resized)
        return region_take(region, need->size);
    word_t before = region->step == STEP_SLIDE ? region_room_before(region, need->resized) : 0;
    return region_slide(region, need->resized, need->size, in_register(before));
}

/* A slide must keep the block's alignment, and leave the reserve alone. */
ALWAYS_INLINE bool slide_is_allowed(struct region *region, const struct need *need)
{
    word_t before = region_room_before(region, need->resized);
    return !(before & (need->alignment - 1)) &&
           region_can_spare(region, most(before, need->size - block_size(need->resized)));
}

static inline word_t region_try_guided(struct region *region, const struct need *need)
{
    signed_word_t lent = need->may_use_reserve ? (signed_word_t)region->reserve : 0;
    word_t block = 0;
    region_lend(region, lent);
    if (need->resized && region->step == STEP_SLIDE && !slide_is_allowed(region, need))
        block = region_grow(region, need->resized, need->size);
    else if (need->resized || !need->no_new_block)
        block = region_try(region, need);
    region_lend(region, -lent);
    /* Any request may take a listed block, so the lists close before the reserve is touched. */
    if (lent)
        lists_reconsider(region);
    return block;
}

/* With no lock held: finds room if any free memory of the region could serve. Interrupts come in between the steps. */
ALWAYS_INLINE word_t region_meet(struct region *region, struct need *need, bool guided)
{
    word_t block = 0;
    need->resized = need->block;
    for (word_t step = STEP_GROW; heap_lock(); step++) {
        region->step = step;
        block = guided ? region_try_guided(region, need) : region_try(region, need);
        region->step = STEP_NONE;
        heap_unlock();
        if (block > TRY_AGAIN || (!block && step >= STEP_SEARCH))
            break;
        if (block && step < STEP_TAKE - 1)
            continue;
        need->resized = 0;
        if (step == STEP_TAKE) {
            need->resized = need->block;
            lists_flush(region);
            /* Beside a reserve even a hole may depend on the end, which may have moved since the top last did. */
            if (guided && heap_lock()) {
                region_refresh(region);
                heap_unlock();
            }
        }
        step = most(step, STEP_TAKE - 1);
    }
    return block;
}

static OUT_OF_LINE __attribute__((unused)) word_t region_meet_guided(struct region *region, struct need *need)
{
    return region_meet(region, need, true);
}

/* The same for an aligned block. The plain size comes first: that reuses aligned blocks, and wastes least. */
static inline word_t region_meet_aligned(struct region *region, struct need *need)
{
    word_t block = region_meet_guided(region, need), start = aligned_start(block, need->alignment);
    if (start == block)
        return block;
    struct need longer = *need;
    longer.size += start - block;
    longer.resized = block;
    heap_lock();
    if (region_try_guided(region, &longer) != block) {
        heap_let_others_in();
        block_release(region, block);
        heap_unlock();
        longer.size = need->size + need->alignment + (SMALLEST_BLOCK > GRAIN ? SMALLEST_BLOCK : 0) - GRAIN;
        longer.block = 0;
        if (!(block = region_meet_guided(region, &longer))) {
            /* The block itself may still have room around it. */
            need->no_new_block = true;
            block = need->block ? region_meet_guided(region, need) : 0;
            need->no_new_block = false;
            return block;
        }
        start = aligned_start(block, need->alignment);
        heap_lock();
    }
    heap_let_others_in();
    block_drop_front(region, block, start);
    heap_let_others_in();
    block_trim(region, start, need->size);
    heap_unlock();
    return start;
}

#endif
