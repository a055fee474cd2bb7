/* A PC with no region added. Each block is one block of the system's heap, of exactly the size asked for, so that
 * sanitizers see every misuse. */
#include "heap/address_map.h"
#include "heap/fault.h"
#include "heap/state.h"

#if RW_HOSTED && RW_OWN_HEAP

#include <stdlib.h>

#ifdef _WIN32
#include <malloc.h>
#define take_from_system(alignment, size) _aligned_malloc(size, alignment)
#define give_to_system _aligned_free
#else
/* Strict C11 hides it, and aligned_alloc would need the size rounded up. */
int posix_memalign(void **block, size_t alignment, size_t size);

static void *take_from_system(size_t alignment, size_t size)
{
    void *block;
    return posix_memalign(&block, alignment, size) ? NULL : block;
}

#define give_to_system free
#endif

struct system_block {
    struct map_node node;
    size_t size, alignment;
};

static struct map_node *system_blocks;

INTERNAL bool system_meets(const char *tags)
{
    for (const char *word = rw_tag_first(tags); word; word = rw_tag_next(word)) {
        enum rw_tag_kind kind = rw_tag_kind(word);
        if (rw_tag_is_required(word) && kind > RW_TAG_DMA && kind != RW_TAG_INTERNAL && kind != RW_TAG_DEFAULT)
            return false;
    }
    return true;
}

INTERNAL word_t system_alloc(struct request *request)
{
    /* Sanitizers abort on a size that could never be had. */
    const uint64_t absurd = sizeof(size_t) > 4 ? UINT64_C(1) << 39 : PTRDIFF_MAX;
    if (request->size >= absurd || request->alignment >= absurd || !system_meets(request->tags))
        return 0;
    struct system_block *record = malloc(sizeof *record);
    void *block = record ? take_from_system(most(request->alignment, GRAIN), request->size + !request->size) : NULL;
    if (!block) {
        free(record);
        return 0;
    }
    record->size = request->size;
    record->alignment = request->alignment;
    if (request->block)
        __builtin_memcpy(block, POINTER(request->block), least(request->kept, request->size));
    heap_lock();
    map_insert(&system_blocks, &record->node, ADDRESS(block));
    heap_unlock();
    return ADDRESS(block);
}

INTERNAL bool system_knows(word_t block, struct request *request)
{
    if (region_holding(block))
        return false;
    heap_lock();
    const struct system_block *record = (struct system_block *)*map_link(&system_blocks, block);
    if (record) {
        request->kept = record->size;
        request->alignment = record->alignment;
    }
    heap_unlock();
    return record != NULL;
}

INTERNAL bool system_free(word_t block)
{
    if (region_holding(block))
        return false;
    heap_lock();
    struct map_node *record = map_remove(&system_blocks, block);
    heap_unlock();
    /* With no handler of the user's, the system or its sanitizer has more to say about a bad pointer than we do. */
    if (!record && (READ_PUBLISHED(rw_fault_hook) || !USES_SYSTEM_HEAP()))
        return false;
    heap_tell_of_free(block);
    free(record);
    give_to_system(POINTER(block));
    return true;
}

#endif
