/* Which region an address is in, and which regions the quick path may use. */
#include "heap/state.h"

#if RW_OWN_HEAP

#if RW_BINNED

INTERNAL struct region *region_holding(word_t block)
{
    FOR_EACH_REGION(region)
        if (block - READ_PUBLISHED(region->start) < READ_PUBLISHED(region->size))
            return region;
    return NULL;
}

INTERNAL void heap_reconsider(void)
{
    bool open = QUICK_PATH && !heap.lock && !heap.watched;
    word_t regions = in_register(open ? heap.regions : 0);
    PUBLISH(heap.quick_regions, regions);
    if (COPIES_FIRST_REGION && heap.quick_regions)
        set_quick_grains(FIRST_REGION(), FIRST_REGION()->quick_grains);
    else if (COPIES_FIRST_REGION)
        PUBLISH(heap.frees.grains, 0);
    quick_requests_open(&heap.requests, regions && heap.requests.region ? LARGEST_REQUEST - heap.large_sizes : 0);
    if (heap.forget_words)
        heap.forget_words();
}

#else

INTERNAL struct region *region_holding(word_t block)
{
    /* The internal region's bounds can change, and added regions may lie within them. */
    FOR_EACH_REGION(region)
        if (block - region->start < region->size)
            return region;
    word_t end = __malloc_heap_end ? ADDRESS(__malloc_heap_end) : RAMEND;
    return block >= ADDRESS(__malloc_heap_start) && block <= end ? FIRST_REGION() : NULL;
}

#endif

#endif
