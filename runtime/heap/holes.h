/* One region of an AVR, with the calls that binned.h gives other CPUs. The caller holds the lock.
 *
 * Holes form one list in address order, which costs no table. The internal region keeps its state in avr-libc's own
 * variables and format, so code that reads them stays right, and avr-libc's malloc can even work beside ours. */
#ifndef HEAP_HOLES_H
#define HEAP_HOLES_H

#include "port/holes_avr.h"

#if !RW_BINNED

#include <avr/io.h>

struct hole {
    word_t room; /* what follows the header */
#if RW_DEBUG
    word_t debug_header[4];
#endif
    struct hole *next;
};

extern char *__brkval, *__malloc_heap_start, *__malloc_heap_end;
extern size_t __malloc_margin;
extern struct hole *__flp;

/* Where the main stack was last seen, for calls from a task whose stack lies elsewhere. */
#ifdef RW_SINGLE_FILE
static word_t main_stack = RAMEND;
#else
extern word_t main_stack;
#endif
INTERNAL_DATA void (*top_watcher)(uintptr_t old_top, uintptr_t new_top);

ALWAYS_INLINE word_t block_of_hole(const struct hole *hole)
{
    return ADDRESS(hole) + HEADER;
}

ALWAYS_INLINE word_t hole_end(const struct hole *hole)
{
    return block_of_hole(hole) + hole->room;
}

/* Sizes here are "room": a block without its header, which is what a header holds. */
ALWAYS_INLINE word_t room_for(word_t request)
{
    return request + RED_ZONE < WORD ? WORD : request + RED_ZONE;
}

/* A block from the lowest hole that fits, from this link on, or 0. */
ALWAYS_INLINE word_t holes_take(struct hole **link, word_t room)
{
    word_t block = holes_cut(link, room);
    if (block)
        block_blank_stamp(block);
    return block;
}

/* Makes a hole of a block and merges it; with `has_top`, one that then ends at __brkval is dropped, and __brkval falls.
 * False if the block overlaps a hole, as one that was freed before does. */
ALWAYS_INLINE bool holes_give(struct hole **link, word_t header, word_t end, bool has_top)
{
    struct joined joined;
    if (!holes_around(link, header, end, &joined))
        return false;
    if (has_top && !joined.next && joined.end == ADDRESS(__brkval)) {
        __brkval = POINTER(joined.start);
        joined_drop(joined);
    } else {
        joined_insert(joined);
    }
    return true;
}

/* Adds at least `wanted` bytes to a block from the hole that follows it, if that is large enough. */
STEP_APART bool holes_extend(struct hole **link, word_t block, word_t wanted)
{
    word_t end = block + block_room(block);
    while (*link && ADDRESS(*link) < end)
        link = &(*link)->next;
    if (ADDRESS(*link) != end || (*link)->room + HEADER < wanted)
        return false;
    word_t taken = holes_take(link, wanted < SMALLEST_BLOCK ? WORD : wanted - HEADER);
    block_add_size(block, block_size(taken));
    return true;
}

/* The link that points at the hole just before a block, or at none. */
ALWAYS_INLINE struct hole **holes_before(struct hole **link, word_t block)
{
    while (*link && hole_end(*link) != block - HEADER)
        link = &(*link)->next;
    return link;
}

/* Makes one block of a used block and the hole before it, which `link` points at. */
ALWAYS_INLINE void holes_join(struct hole **link, word_t block)
{
    word_t start = block_of_hole(*link);
    *link = (*link)->next;
    block_start(start, block - start + block_size(block));
}

/* Whether the block starts inside a hole, as one that was freed does. */
ALWAYS_INLINE bool holes_hold(const struct hole *hole, word_t block)
{
    for (; hole && ADDRESS(hole) < block; hole = hole->next)
        if (block < hole_end(hole))
            return true;
    return false;
}

ALWAYS_INLINE word_t internal_top(void)
{
    return ADDRESS(__brkval ? __brkval : __malloc_heap_start);
}

/* How far the internal heap may grow from this place. The place after a block must not wrap to zero, but after one of
 * avr-libc's it may have. */
ALWAYS_INLINE word_t internal_limit(word_t top)
{
    word_t end = ADDRESS(__malloc_heap_end);
    if (end)
        return top < HEADER ? 0 : least(end, UINT16_MAX - HEADER);
    word_t stack = SP;
    if (stack < top || stack > RAMEND)
        stack = main_stack;
    main_stack = stack = in_register(stack);
    return difference_or_zero(stack, __malloc_margin);
}

/* Moves the top up to so many bytes past `from`, if it may go so far. */
ALWAYS_INLINE bool internal_grow(word_t from, word_t size)
{
    if (difference_or_zero(internal_limit(from), from) < size)
        return false;
    __brkval = POINTER(from + size);
    return true;
}

ALWAYS_INLINE word_t internal_take_top(word_t room)
{
    word_t block = internal_top() + HEADER;
    if (!internal_grow(block, room))
        return 0;
    block_start(block, room + HEADER);
    return block;
}

ALWAYS_INLINE word_t internal_take(word_t room)
{
    word_t block = holes_take(&__flp, room);
    return block ? block : internal_take_top(room);
}

ALWAYS_INLINE bool internal_extend(word_t block, word_t wanted)
{
    if (block + block_room(block) != ADDRESS(__brkval))
        return holes_extend(&__flp, block, wanted);
    if (!internal_grow(ADDRESS(__brkval), wanted))
        return false;
    block_add_size(block, wanted);
    return true;
}

/* Why a block cannot be freed: between the heap's start and the stack, it was free already. */
ALWAYS_INLINE enum rw_fault_kind internal_fault(word_t block)
{
    bool was_heap = __brkval && block > ADDRESS(__malloc_heap_start) &&
                    block < (__malloc_heap_end ? ADDRESS(__malloc_heap_end) : main_stack);
    return was_heap ? RW_FAULT_DOUBLE_FREE : RW_FAULT_BAD_POINTER;
}

/* Whether a block could start here and end by `top`. */
ALWAYS_INLINE bool lies_within(word_t block, word_t start, word_t top)
{
    return block < top && block >= start + HEADER && block_room(block) <= top - block;
}

/* The calls on a region. The internal one is REGION_SHARED; any other starts as one hole and has no top. */

static inline struct hole **holes_of(struct region *region)
{
    return region->kind & REGION_SHARED ? &__flp : (struct hole **)&region->holes;
}

/* Free bytes, less the reserve. */
static inline word_t region_count_spare(struct region *region)
{
    word_t spare = 0;
    for (const struct hole *hole = *holes_of(region); hole; hole = hole->next)
        spare += hole->room + HEADER;
    word_t top = internal_top(), limit = internal_limit(top);
    if (region->kind & REGION_SHARED && limit > top)
        spare += limit - top;
    if (spare < region->lowest)
        region->lowest = spare;
    return spare;
}

#define RECORD_ALIGNMENT 1u
#define lists_size_for(size) ((void)(size), 0u)
#define region_format_bin(region, bin) (bin)
#define record_size_for(size) ((word_t)sizeof(struct region))

static inline void region_format(struct region *region, word_t start, word_t end, word_t lists_size)
{
    (void)lists_size;
    region->first = start + HEADER;
    region->holes = start;
    region->end = end;
    region->lowest = end - start;
    *(struct hole *)POINTER(start) = (struct hole){.room = end - region->first};
}

static inline void top_moved_from(word_t top)
{
    if (top_watcher && top != internal_top())
        top_watcher(top, internal_top());
}

static inline bool region_can_spare(struct region *region, word_t size)
{
    word_t kept = region->reserve, spare = kept ? region_count_spare(region) : 0;
    return !kept || (spare >= kept && spare - kept >= size);
}

static inline word_t region_take(struct region *region, word_t size)
{
    if (!region_can_spare(region, size))
        return 0;
    word_t top = internal_top();
    word_t block = holes_take(holes_of(region), size - HEADER);
    if (!block && region->kind & REGION_SHARED)
        block = internal_take_top(size - HEADER);
    top_moved_from(top);
    region_count_spare(region);
    return block;
}

static inline void block_release(struct region *region, word_t block)
{
    word_t top = internal_top();
    holes_give(holes_of(region), block - HEADER, block + block_room(block), region->kind & REGION_SHARED);
    top_moved_from(top);
}

static inline int region_vet(struct region *region, word_t block)
{
    bool internal = region->kind & REGION_SHARED;
    word_t start = internal ? ADDRESS(__malloc_heap_start) : region->first - HEADER;
    if (internal && block >= internal_top())
        return internal_fault(block);
    if (holes_hold(*holes_of(region), block))
        return RW_FAULT_DOUBLE_FREE;
    return lies_within(block, start, internal ? internal_top() : region->end) ? 0 : RW_FAULT_BAD_POINTER;
}

static inline word_t region_room_before(struct region *region, word_t block)
{
    const struct hole *hole = *holes_before(holes_of(region), block);
    return hole ? hole->room + HEADER : 0;
}

static inline word_t region_slide(struct region *region, word_t block, word_t size, word_t before)
{
    word_t top = internal_top(), growth = size - least(size, block_size(block)), lack = growth - least(growth, before);
    if ((growth && !region_can_spare(region, growth)) ||
        (lack &&
         !(region->kind & REGION_SHARED ? internal_extend(block, lack) : holes_extend(holes_of(region), block, lack))))
        return 0;
    if (before)
        holes_join(holes_before(holes_of(region), block), block);
    top_moved_from(top);
    region_count_spare(region);
    return block - before;
}

#define region_grow(region, block, size) region_slide(region, block, size, 0)
#define region_give block_release
#define lists_reconsider(region) ((void)0)
#define region_free_bytes region_count_spare

/* A search sees every hole, and there are no lists. */
#define lists_flush(region) ((void)0)
#define region_refresh(region) ((void)0)

#endif

#endif
