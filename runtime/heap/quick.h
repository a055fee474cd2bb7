/* What the quick paths share: the default lock is in use, nothing watches every call, and the region is known.
 *
 * Every instruction here shows in the benchmark, so each step needs few registers and hands on to the next. The steps
 * whose names end in "_and_unlock" are entered with the lock taken. Anything unusual, a fault included, is left to the
 * general path. */
#ifndef HEAP_QUICK_H
#define HEAP_QUICK_H

#include "heap/state.h"

#if RW_BINNED

#define ROUNDING (HEADER + GRAIN - 1)

ALWAYS_INLINE lock_state_t quick_let_others_in(lock_state_t state)
{
    port_unlock(state);
    return port_lock();
}

/* These serve a request plus ROUNDING from the region, or else hand it to the general path with its tags. The second is
 * for one that no list serves, when the lock holds. */
INTERNAL void *take_and_unlock(word_t rounded, lock_state_t state, struct region *region, const char *tags);
INTERNAL void *carve_and_unlock(word_t rounded, lock_state_t state, struct region *region, const char *tags);

/* Pops the list for a request plus ROUNDING, and leaves the lock. False, with the lock still taken, if it is empty. */
ALWAYS_INLINE bool pop_and_unlock(struct region *region, word_t rounded, lock_state_t state, void **block)
{
    link_t *list = list_at(region, rounded / GRAIN * (GRAIN / 8));
    if (UNLIKELY(!*list))
        return false;
    *block = POINTER(list_pop(region, list));
    port_unlock(state);
    return true;
}

ALWAYS_INLINE void *serve_and_unlock(word_t rounded, lock_state_t state, struct region *region, const char *tags,
                                     bool has_list)
{
    void *block;
    if ((!RW_FOR_SPEED && !has_list) || UNLIKELY(!port_lock_holds()))
        return take_and_unlock(rounded, state, region, tags);
    if (has_list && pop_and_unlock(region, rounded, state, &block))
        return block;
    return (RW_FOR_SPEED ? carve_and_unlock : take_and_unlock)(rounded, state, region, tags);
}

/* False if the request is left to the general path. */
ALWAYS_INLINE bool quick_alloc(const struct quick_requests *open, const char *tags, size_t size, void **block)
{
    if (!ENTRIES_HAVE_LISTS) {
        if (size >= READ_PUBLISHED(open->below))
            return false;
        lock_state_t state = port_lock();
        bool takes = port_lock_holds() && (!FIRST_REGION_CHANGES || open->region);
        *block = POINTER(takes ? region_take(POINTER(open->region), block_size_for(size)) : 0);
        port_unlock(state);
        return *block;
    }
    word_t listed_below, region, below;
    read_three_published(open, &listed_below, &region, &below);
    if (LISTS && LIKELY(size < listed_below) &&
        (!FIRST_REGION_CHANGES || LIKELY(((const struct region *)POINTER(region))->lists_below))) {
        word_t rounded = in_spare_register(size + ROUNDING);
        *block = serve_and_unlock(rounded, port_lock(), POINTER(region), tags, true);
        return true;
    }
    /* It may have opened between the reads. */
    if (UNLIKELY(size >= below || !region))
        return false;
    *block = serve_and_unlock(size + ROUNDING, port_lock(), POINTER(region), tags, false);
    return true;
}

/* Frees a block for which region_is_quick_for holds. */
INTERNAL void quick_free_in(word_t block, struct region *region);

#endif

#endif
