/* rw_aligned_alloc. It tries the first default region by itself, which spares it the search by tags. */
#include "heap/marks.h"

#if RW_OWN_HEAP

#if QUICK_PATH

/* Aligned blocks that are freed wait on the lists like any other, so the first there is often aligned too. */
ALWAYS_INLINE word_t pop_if_aligned(struct region *region, word_t size, word_t alignment)
{
    link_t *list = list_serving(region, size);
    return list && !(linked_block(region, *list) & (alignment - 1)) ? list_pop(region, list) : 0;
}

static OUT_OF_LINE void *meet_aligned(struct region *region, size_t alignment, size_t size)
{
    struct need need = {.size = block_size_for(size + NOTE_SIZE), .alignment = alignment};
    word_t block = region_meet_aligned(region, &need);
    if (block && heap_lock()) {
        block_set_ask(region, block, ask_of(0, alignment, 0));
        heap_unlock();
    }
    return block ? POINTER(block) : rw_alloc_aligned(NULL, alignment, size);
}

HOT_PATH static void *alloc_aligned(size_t alignment, size_t size)
{
    if (size >= READ_PUBLISHED(heap.requests.below) || !request_is_possible(size, alignment))
        return rw_alloc_aligned(NULL, alignment, size);
    start_searching_by_tags();
    lock_state_t state = port_lock();
    struct region *region = POINTER(heap.requests.region);
    word_t block = port_lock_holds() ? pop_if_aligned(region, block_size_for(size + NOTE_SIZE), alignment) : 0;
    if (block)
        block_set_ask(region, block, ask_of(0, alignment, 0));
    port_unlock(state);
    return block ? POINTER(block) : meet_aligned(region, alignment, size);
}

#else
#define alloc_aligned(alignment, size) rw_alloc_aligned(NULL, alignment, size)
#endif

void *rw_aligned_alloc(size_t alignment, size_t size)
{
    if (!alignment || alignment & (alignment - 1))
        return NULL;
    return FOR_CALLER(alignment <= GRAIN ? rw_malloc(size) : alloc_aligned(alignment, size));
}

#endif
