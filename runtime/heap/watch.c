/* Where hooks, owners and the trace join the general path. Only a program that uses one of them links it. */
#include "heap/state.h"

#if RW_OWN_HEAP

#ifndef RW_SINGLE_FILE
struct watchers watchers;
#endif

INTERNAL word_t heap_search_watched(struct request *request)
{
    bool (*refuse)(struct request *) = READ_PUBLISHED(watchers.refuse);
    word_t (*recovering)(struct request *) = READ_PUBLISHED(watchers.search_and_recover);
    if (refuse && refuse(request))
        return 0;
    return recovering ? recovering(request) : heap_search(request);
}

static word_t watch_request(struct request *request)
{
    word_t (*owned)(struct request *) = READ_PUBLISHED(watchers.realloc_owned);
    word_t block = request->block && owned ? owned(request) : heap_search_watched(request);
    void (*trace)(word_t, const struct request *) = READ_PUBLISHED(watchers.trace);
    if (block && trace)
        trace(block, request);
    return block;
}

INTERNAL void heap_tell_of_free(word_t block)
{
    void (*forget)(word_t) = READ_PUBLISHED(watchers.disown);
    void (*trace)(word_t, const struct request *) = READ_PUBLISHED(watchers.trace);
    if (forget)
        forget(block);
    if (trace)
        trace(block, NULL);
}

static struct region *watch_free(word_t block, struct region *region)
{
    if (!heap.watched && !block_may_be_owned(block))
        return region;
    heap_unlock();
    heap_tell_of_free(block);
    return heap_lock_block(block);
}

INTERNAL void heap_watch(void)
{
    PUBLISH(heap.watch_request, watch_request);
    PUBLISH(heap.watch_free, watch_free);
    heap_reconsider();
}

#endif
