/* Pools. A placement is worth little if the way to it costs more than the waits that it saves, so these are short. */
#include "heap/marks.h"
#include "heap/quick.h"

#if RW_OWN_HEAP && RW_BINNED

struct rw_pool *rw_pool_add(const char *name, void *start, size_t size)
{
    if (rw_add_region(name, start, size, "pool") != 0 || !heap_lock())
        return NULL;
    struct region *region = region_holding(ADDRESS(start));
    region->part = 0;
    lists_reconsider(region);
    heap_unlock();
    return (struct rw_pool *)region;
}

void *rw_pool_alloc_aligned(struct rw_pool *pool, size_t alignment, size_t size)
{
    return rw_alloc_within(POINTER(((struct region *)pool)->start), alignment, size);
}

/* Only a large block is worth the last resort: a full pool refuses many small ones. */
static OUT_OF_LINE void *pool_take_and_unlock(struct region *region, size_t size, lock_state_t state)
{
    enum { WORTH_A_SEARCH = 256 };
    bool quick = size < LARGEST_REQUEST && port_lock_holds();
    word_t block = quick ? region_take(region, block_size_for(size)) : 0;
    bool final = block || (quick && size < WORTH_A_SEARCH);
    if (final && !block)
        region->refusals[true]++;
    port_unlock(state);
    return final ? POINTER(block) : rw_pool_alloc_aligned((struct rw_pool *)region, 0, size);
}

void *rw_pool_alloc(struct rw_pool *pool, size_t size)
{
    struct region *region = (struct region *)pool;
    if (UNLIKELY(!READ_PUBLISHED(heap.quick_regions)))
        return rw_pool_alloc_aligned(pool, 0, size);
    lock_state_t state = port_lock();
    void *block = NULL;
    if (LIKELY(size < LISTED_REQUESTS_BELOW && region->lists_below && port_lock_holds() &&
               pop_and_unlock(region, size + ROUNDING, state, &block)))
        return block;
    return pool_take_and_unlock(region, size, state);
}

bool rw_pool_resize_in_place(struct rw_pool *pool, void *pointer, size_t size)
{
    word_t block = ADDRESS(pointer), wanted = checked_block_size(size);
    struct region *region = RW_DEBUG ? NULL : heap_lock_block(block);
    if (!region)
        return false;
    bool resized = region == (struct region *)pool && !(heap.watched & WATCHED_BY_TRACE) && !block_marks(region, block);
    if ((resized = resized && region_grow(region, block, wanted) == block))
        block_trim(region, block, wanted);
    heap_unlock();
    return resized;
}

HOT_PATH void rw_pool_free(struct rw_pool *pool, void *block)
{
    struct region *region = (struct region *)pool;
    if (LIKELY(READ_PUBLISHED(heap.quick_regions) && region_is_quick_for(region, ADDRESS(block))))
        quick_free_in(ADDRESS(block), region);
    else
        heap_free(block);
}

#endif
