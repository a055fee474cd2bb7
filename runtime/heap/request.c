/* The general path. It serves any request, in as many bounded steps as that takes. */
#include "heap/marks.h"

#if RW_OWN_HEAP

#if RW_BINNED && defined(__ELF__)
#pragma weak rw_first_use
#define FIRST_USE_IF_DEFINED rw_first_use
#else
#define FIRST_USE_IF_DEFINED NULL
#endif

ALWAYS_INLINE void ask_for_default_memory(void)
{
    void (*if_defined)(void) = FIRST_USE_IF_DEFINED;
    /* Or the compiler may take it that every function has an address. */
    __asm__("" : "+r"(if_defined));
    if (!READ_PUBLISHED(heap.requests.region) && if_defined)
        if_defined();
    freertos_first_use();
}

INTERNAL void heap_first_use(void)
{
    ask_for_default_memory();
}

INTERNAL struct region *heap_lock_block(word_t block)
{
    struct region *region = region_holding(block);
    if (!heap_lock())
        return NULL;
    int fault = region ? region_vet(region, block) : RW_FAULT_BAD_POINTER;
    if (!fault && !(fault = debug_vet(block)))
        return region;
    heap_unlock();
    rw_fault((enum rw_fault_kind)fault, block, 0);
    return NULL;
}

INTERNAL word_t heap_conclude(struct region *region, struct request *request, word_t block)
{
    if (!request->wanted)
        request->wanted = region;
    if (!block)
        return 0;
    request->served = region;
    if (block != request->block)
        copy_payload(block, request->block, least(request->kept, request->size));
    if (request->need.resized && heap_lock()) {
        block_trim(region, block, request->need.size);
        heap_unlock();
    }
    return block;
}

INTERNAL word_t search_region(struct region *region, struct request *request)
{
    word_t block;
    request->need.size = checked_block_size(request->size);
    while (!(block = region_meet(region, &request->need, false)) && debug_empty_quarantine())
        continue;
    return heap_conclude(region, request, block);
}

/* With no tags and no setting, the candidates are the block's own region and then the default ones. */
INTERNAL word_t search_default(struct request *request)
{
    struct region *region = request->source, *next = FIRST_REGION();
    for (request->need.block = request->block;; request->need.block = 0) {
        word_t block = region ? search_region(region, request) : 0;
        if (block || !next)
            return block;
        region = region_kind(next) & REGION_DEFAULT && next != request->source ? next : NULL;
        next = POINTER(READ_PUBLISHED(next->next));
    }
}

INTERNAL word_t heap_search(struct request *request)
{
    if (RW_HOSTED && USES_SYSTEM_HEAP())
        heap_first_use();
    for (;;) {
        word_t generation = READ_PUBLISHED(heap.generation);
        word_t (*search)(struct request *) = READ_PUBLISHED(heap.search);
        word_t block = USES_SYSTEM_HEAP() ? system_alloc(request) : search ? search(request) : search_default(request);
        if (block)
            return block;
        ask_for_default_memory();
        if (READ_PUBLISHED(heap.generation) == generation)
            return 0;
        request->wanted = NULL;
    }
}

/* Learns what a realloc starts from. False after a fault. */
ALWAYS_INLINE bool examine_block(struct request *request)
{
    word_t block = request->block;
    if (system_knows(block, request))
        return true;
    struct region *region = request->source = heap_lock_block(block);
    if (!region)
        return false;
    request->kept = RW_DEBUG ? block_usable_size(region, block) : block_size_in(region, block) - HEADER;
    debug_lift_stamp(block);
    heap_unlock();
    return true;
}

/* A realloc to no bytes only frees. */
INTERNAL void *heap_serve(struct request *request)
{
    word_t block = 0;
    if (!request->block || request->size) {
        if (request->block && !examine_block(request))
            return NULL;
        word_t (*watch)(struct request *) = READ_PUBLISHED(heap.watch_request);
        block = watch ? watch(request) : heap_search(request);
        debug_stamp(block, request);
        struct region *wanted = request->wanted;
        if (wanted != request->served && heap_lock()) {
            wanted->refusals[request->served != NULL]++;
            heap_unlock();
        }
        if (!block || request->need.resized)
            return POINTER(block);
    }
    rw_free(POINTER(request->block));
    return POINTER(block);
}

INTERNAL OUT_OF_LINE void *heap_ask(void *block, size_t size, const char *tags)
{
    /* The compiler would clear it with memset, which in the small C libraries goes byte by byte. */
    union {
        struct request request;
        word_t words[sizeof(struct request) / WORD];
    } made;
    _Static_assert(sizeof made.words == sizeof made.request, "a request is whole words");
    for (size_t left = sizeof made.words / WORD; left--;)
        ((volatile word_t *)made.words)[left] = 0;
    made.request.size = size;
    made.request.tags = tags;
    made.request.block = ADDRESS(block);
#if KEEPS_CALLERS
    made.request.caller = __builtin_return_address(0);
#endif
    return heap_serve(&made.request);
}

INTERNAL OUT_OF_LINE void heap_free(void *pointer)
{
    word_t block = ADDRESS(pointer);
    if (!block || system_free(block))
        return;
    struct region *region = heap_lock_block(block);
    if (region && heap.watch_free)
        region = heap.watch_free(block, region);
    if (!region)
        return;
    count_free(region);
    block_clear_ask_to_free(region, block);
    if (RW_DEBUG) {
        debug_free_and_unlock(region, block);
    } else {
        region_give(region, block);
        heap_unlock();
    }
}

#endif
