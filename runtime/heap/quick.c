/* rw_malloc, rw_realloc and rw_free. An AVR's are in avr.c. */
#include "heap/quick.h"

#if RW_OWN_HEAP && RW_BINNED

INTERNAL OUT_OF_LINE void *take_and_unlock(word_t rounded, lock_state_t state, struct region *region, const char *tags)
{
    /* Finding the tags has taken time, and moving a shared top takes much. */
    if (tags)
        state = quick_let_others_in(state);
    word_t block = port_lock_holds() ? region_take(region, align_down(rounded, GRAIN)) : 0;
    port_unlock(state);
    return LIKELY(block) ? POINTER(block) : heap_alloc(tags, rounded - ROUNDING);
}

static OUT_OF_LINE void *pay_and_unlock(word_t block, lock_state_t state, struct region *region)
{
    lists_pay_block(region);
    port_unlock(state);
    return POINTER(block);
}

INTERNAL OUT_OF_LINE HOT_PATH void *carve_and_unlock(word_t rounded, lock_state_t state, struct region *region,
                                                     const char *tags)
{
    word_t block;
    enum carved carved = region_carve_at_once(region, align_down(rounded, GRAIN), &block);
    if (carved == NOT_CARVED)
        return take_and_unlock(rounded, state, region, tags);
    if (carved == CARVED_AND_OWED)
        return pay_and_unlock(block, state, region);
    port_unlock(state);
    return POINTER(block);
}

void *rw_malloc(size_t size)
{
    void *block;
    return QUICK_PATH && quick_alloc(&heap.requests, NULL, size, &block) ? block : FOR_CALLER(heap_alloc(NULL, size));
}

/* Resizes a plain block in its region, in place or by one move; or else hands it to the general path. */
static OUT_OF_LINE HOT_PATH void *resize_and_unlock(word_t block, size_t request, struct region *region,
                                                    lock_state_t state)
{
    word_t had = block_size(block), size = block_size_for(request);
    if (size <= had) {
        block_trim(region, block, size);
        port_unlock(state);
        return POINTER(block);
    }
    for (unsigned step = STEP_GROW; step < STEP_TAKE; step++) {
        word_t grown = region_grow(region, block, size);
        if (grown == block) {
            port_unlock(state);
            return POINTER(block);
        }
        if (LIKELY(!grown))
            break;
        state = quick_let_others_in(state);
    }
    word_t moved = region_take(region, size);
    port_unlock(state);
    if (UNLIKELY(!moved))
        return heap_realloc(POINTER(block), request);
    copy_payload(moved, block, had - HEADER);
    rw_free(POINTER(block));
    return POINTER(moved);
}

ALWAYS_INLINE void *quick_realloc(word_t block, size_t request, struct region *region)
{
    lock_state_t state = port_lock();
    header_t header = block_header_if_listed(block);
    word_t next = block + listed_header_size(header);
    if (UNLIKELY(!port_lock_holds() || !listed_header_is_size(block, header) || next > region->top)) {
        port_unlock(state);
        return heap_realloc(POINTER(block), request);
    }
    word_t growth = block + block_size_for(request) - next;
    if (growth && (next != region->top || !region_grow_top_at_once(region, block, growth)))
        return resize_and_unlock(block, request, region, state);
    port_unlock(state);
    return POINTER(block);
}

HOT_PATH void *rw_realloc(void *block, size_t size)
{
    if (!block)
        return FOR_CALLER(rw_malloc(size));
    if (QUICK_PATH && RW_FOR_SPEED && size && size < READ_PUBLISHED(heap.requests.below))
        for (struct region *region = POINTER(READ_PUBLISHED(heap.quick_regions)); region;
             region = POINTER(READ_PUBLISHED(region->next)))
            if (LIKELY(region_is_quick_for(region, ADDRESS(block))))
                return quick_realloc(ADDRESS(block), size, region);
    return FOR_CALLER(heap_realloc(block, size));
}

static OUT_OF_LINE HOT_PATH void give_and_unlock(word_t block, lock_state_t state, struct region *region)
{
    bool gives = port_lock_holds() && !region_vet(region, block) && !block_may_be_owned(block);
    if (LIKELY(gives)) {
        count_free(region);
        region_give(region, block);
    }
    port_unlock(state);
    if (UNLIKELY(!gives))
        heap_free(POINTER(block));
}

/* For a block that no list takes. */
static OUT_OF_LINE HOT_PATH void merge_and_unlock(word_t block, lock_state_t state, struct region *region,
                                                  header_t header)
{
    word_t size = listed_header_size(header);
    if (UNLIKELY(!port_lock_holds() || !listed_header_is_size(block, header) ||
                 !merge_is_enough(region, block, size))) {
        give_and_unlock(block, state, region);
        return;
    }
    block_merge(region, block, size, listed_header_follows_hole(header), false);
    count_free(region);
    port_unlock(state);
}

INTERNAL inline void quick_free_in(word_t block, struct region *region)
{
    lock_state_t state = port_lock();
    header_t header = block_header_if_listed(block);
    word_t below = in_spare_register(region->listed_below[port_lock_holds()]);
    if (list_if_below(region, block, header, below)) {
        count_free(region);
        port_unlock(state);
    } else if (RW_FOR_SPEED) {
        merge_and_unlock(block, state, region, header);
    } else {
        give_and_unlock(block, state, region);
    }
}

/* Looks for the block's region among those that come after `first`, or with no `grains` among all. */
static OUT_OF_LINE HOT_PATH void free_elsewhere(word_t block, word_t grains, struct region *first)
{
    word_t next = LIKELY(grains) ? READ_PUBLISHED(first->next) : QUICK_PATH ? READ_PUBLISHED(heap.quick_regions) : 0;
    for (struct region *region; LIKELY(region = POINTER(next)); next = READ_PUBLISHED(region->next))
        if (LIKELY(region_is_quick_for(region, block))) {
            quick_free_in(block, region);
            return;
        }
    heap_free(POINTER(block));
}

/* The smallest quick path has only the lists. */
ALWAYS_INLINE bool list_anywhere(word_t block)
{
    for (struct region *region = POINTER(QUICK_PATH ? READ_PUBLISHED(heap.quick_regions) : 0); region;
         region = POINTER(READ_PUBLISHED(region->next))) {
        lock_state_t state = port_lock();
        word_t listed = in_register(port_lock_holds() ? region_list(region, block) : 0);
        if (listed)
            count_free(region);
        port_unlock(state);
        if (listed)
            return true;
    }
    return false;
}

HOT_PATH void rw_free(void *pointer)
{
    if (!ENTRIES_HAVE_LISTS) {
        if (!list_anywhere(ADDRESS(pointer)))
            heap_free(pointer);
        return;
    }
    word_t block = in_register(ADDRESS(pointer)), grains = 0, first_region = 0, first = 0;
    if (COPIES_FIRST_REGION)
        read_three_published(&heap.frees, &grains, &first_region, &first);
    struct region *region = POINTER(first_region);
    if (LIKELY(is_within_grains(block, first, grains)))
        quick_free_in(block, region);
    else
        free_elsewhere(block, grains, region);
}

#endif
