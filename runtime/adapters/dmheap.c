/* lint: host -DRW_DMOD */
/* The calls of dmheap.h, version 0.7.1. A context is a region: one that dmheap_init made, or any other. */
#include "adapters/dmod.h"

#ifdef RW_DMOD

typedef struct region dmheap_context_t;
typedef void (*dmheap_block_visitor_t)(void *address, size_t size, const char *module, void *user_data);
typedef struct {
    size_t heap_size, free_bytes, used_bytes, free_block_count, used_block_count;
    size_t largest_free_block, smallest_free_block;
} dmheap_stats_t;

enum { DMHEAP_MOST_HEAPS = 10, DMHEAP_NAME_SIZE = 32, DMHEAP_NAME_AT = sizeof "default" };

/* A heap that is removed from the default list may be switched off next. So it leaves the chain of regions, with its
 * modules, until somebody asks for it, and what is needed to know that stays here. */
static struct dmheap_heap {
    struct region *region;
    word_t start, size;          /* a size of 0 marks a spare entry */
    struct dmod_module *modules; /* while it is unchained */
    bool is_chained, is_listed;
    /* The first word says whether it is listed, and the rest is its name. Blocks remember tags by their position. */
    char tags[DMHEAP_NAME_AT + DMHEAP_NAME_SIZE];
} dmheap_heaps[DMHEAP_MOST_HEAPS];

#define FOR_EACH_DMHEAP(each) \
    for (struct dmheap_heap * (each) = dmheap_heaps; (each) < dmheap_heaps + DMHEAP_MOST_HEAPS; (each)++)

/* NULL for a region that dmheap_init did not make. */
static struct dmheap_heap *dmheap_of(const struct region *region)
{
    FOR_EACH_DMHEAP(each)
        if (region && READ_PUBLISHED(each->region) == region)
            return each;
    return NULL;
}

/* ---- The chain of regions ---- */

/* Ends a change, for which the lock was taken. */
static void dmheap_apply_and_unlock(void)
{
    struct region *first = NULL;
    FOR_EACH_REGION(region)
        if (!first && region->kind & REGION_DEFAULT)
            first = region;
    PUBLISH(heap.requests.region, ADDRESS(first));
    PUBLISH(heap.generation, heap.generation + 1);
    heap_reconsider();
    dmod_forget_kinds();
    heap_unlock();
}

/* With the lock held. The region keeps its link, for a search that has got there. */
static void dmheap_unlink(const struct region *region)
{
    for (word_t *link = &heap.regions; *link; link = &((struct region *)POINTER(*link))->next)
        if (*link == ADDRESS(region)) {
            PUBLISH(*link, region->next);
            return;
        }
}

/* With the lock held. */
static void dmheap_set_listed(struct dmheap_heap *entry, bool is_listed)
{
    unsigned kind = entry->region->kind;
    PUBLISH(entry->region->kind, (uint8_t)(is_listed ? kind | REGION_DEFAULT : kind & ~(unsigned)REGION_DEFAULT));
    __builtin_memcpy(entry->tags, is_listed ? "default," : "private,", DMHEAP_NAME_AT);
    entry->is_listed = is_listed;
}

/* dmheap tries its newest heap first, and boards rely on that to spare their DMA memory. */
static void dmheap_chain(struct dmheap_heap *entry, bool and_list)
{
    if (!heap_lock())
        return;
    if (entry->is_chained && (entry->is_listed || !and_list)) {
        heap_unlock();
        return;
    }
    struct dmod_module *modules = entry->modules;
    entry->modules = NULL;
    if (!entry->is_chained) {
        dmheap_unlink(entry->region);
        PUBLISH(entry->region->next, heap.regions);
        PUBLISH(heap.regions, ADDRESS(entry->region));
        entry->is_chained = true;
    }
    dmheap_set_listed(entry, and_list);
    dmheap_apply_and_unlock();
    dmod_restore(modules);
}

/* Returns whether it was listed. */
static bool dmheap_unchain(struct dmheap_heap *entry)
{
    (void)debug_empty_quarantine();
    if (!heap_lock())
        return false;
    bool was_chained = entry->is_chained, was_listed = entry->is_listed;
    if (was_chained) {
        dmheap_unlink(entry->region);
        dmheap_set_listed(entry, false);
        entry->is_chained = false;
    }
    dmheap_apply_and_unlock();
    if (was_chained)
        entry->modules = dmod_withdraw_within(entry->start, entry->size);
    return was_listed;
}

/* For a context that the caller has named, and so vouches for. */
static void dmheap_wake(const struct region *region)
{
    struct dmheap_heap *entry = dmheap_of(region);
    if (entry)
        dmheap_chain(entry, false);
}

static void dmheap_wake_by_tags(const char *tags)
{
    FOR_EACH_DMHEAP(each)
        for (const char *word = each->region && !each->is_chained ? rw_tag_first(tags) : NULL; word;
             word = rw_tag_next(word))
            if (rw_tags_offer(each->tags + DMHEAP_NAME_AT, word))
                dmheap_chain(each, false);
}

static bool dmheap_is_in_removed_heap(const void *block)
{
    FOR_EACH_DMHEAP(each)
        if (!each->is_chained && ADDRESS(block) - each->start < each->size)
            return !region_holding(ADDRESS(block));
    return false;
}

/* ---- Contexts ---- */

/* A heap that starts at the same address is given up, and so is a removed one that the memory overlaps. */
static struct dmheap_heap *dmheap_reserve_entry(word_t start, size_t size)
{
    struct dmheap_heap *entry = NULL;
    FOR_EACH_DMHEAP(each)
        if (each->region && (each->start - start < size || start - each->start < each->size) &&
            (each->start == start || !each->is_chained)) {
            dmheap_unchain(each);
            *each = (struct dmheap_heap){0};
        }
    if (!heap_lock())
        return NULL;
    FOR_EACH_DMHEAP(each)
        if (!entry && !each->size)
            entry = each, each->start = start, each->size = size;
    heap_unlock();
    return entry;
}

dmheap_context_t *dmheap_init(void *buffer, size_t size, size_t alignment)
{
    struct dmheap_heap *entry =
        buffer && size && !(alignment & (alignment - 1)) ? dmheap_reserve_entry(ADDRESS(buffer), size) : NULL;
    if (!entry)
        return NULL;
    const char name[] = {'h', 'e', 'a', 'p', (char)('0' + (entry - dmheap_heaps)), 0};
    if (rw_add_region(name, buffer, size, "private") || !heap_lock()) {
        *entry = (struct dmheap_heap){0};
        return NULL;
    }
    struct region *region = region_holding(ADDRESS(buffer));
    PUBLISH(entry->region, region);
    dmheap_set_listed(entry, false);
    PUBLISH(region->words.tags, entry->tags);
    PUBLISH(dmod_heaps.alignment, most(dmod_heaps.alignment, alignment > GRAIN ? alignment : 0));
    PUBLISH(dmod_heaps.wake_by_tags, dmheap_wake_by_tags);
    PUBLISH(dmod_heaps.is_in_removed_heap, dmheap_is_in_removed_heap);
    heap_unlock();
    dmheap_chain(entry, true);
    return region;
}

bool dmheap_add_default_context(dmheap_context_t *context)
{
    struct dmheap_heap *entry = dmheap_of(context);
    if (entry)
        dmheap_chain(entry, true);
    return context != NULL;
}

bool dmheap_remove_default_context(dmheap_context_t *context)
{
    struct dmheap_heap *entry = dmheap_of(context);
    return entry && dmheap_unchain(entry);
}

void dmheap_set_default_context(dmheap_context_t *context)
{
    dmheap_add_default_context(context);
    FOR_EACH_DMHEAP(each)
        if (each->is_listed && each->region != context)
            dmheap_unchain(each);
}

/* The list is the other regions, which are always on it, and then dmheap_init's from the oldest. */
dmheap_context_t *dmheap_get_default_context_at(size_t index)
{
    struct region *newest_first[DMHEAP_MOST_HEAPS];
    size_t count = 0;
    heap_first_use();
    FOR_EACH_REGION(region) {
        const struct dmheap_heap *entry = dmheap_of(region);
        if (!entry && index-- == 0)
            return region;
        if (entry && entry->is_listed && count < DMHEAP_MOST_HEAPS)
            newest_first[count++] = region;
    }
    return index < count ? newest_first[count - 1 - index] : NULL;
}

dmheap_context_t *dmheap_get_default_context(void)
{
    return dmheap_get_default_context_at(0);
}

size_t dmheap_get_default_context_count(void)
{
    size_t count = 0;
    while (dmheap_get_default_context_at(count))
        count++;
    return count;
}

bool dmheap_is_initialized(dmheap_context_t *context)
{
    return context || dmheap_get_default_context();
}

/* Steps through what a call covers: its context, or with NULL the default list. */
static struct region *dmheap_covered(struct region *context, size_t index)
{
    if (!context)
        return dmheap_get_default_context_at(index);
    dmheap_wake(context);
    return index ? NULL : context;
}

/* ---- Names, which are lists of tags ---- */

bool dmheap_set_context_name(dmheap_context_t *context, const char *name)
{
    struct dmheap_heap *entry = dmheap_of(context);
    char copy[DMHEAP_NAME_SIZE] = {0};
    for (size_t at = 0; name && name[at] && at < sizeof copy - 1; at++)
        copy[at] = name[at];
    if (!entry || !heap_lock())
        return false;
    __builtin_memcpy(entry->tags + DMHEAP_NAME_AT, copy, sizeof copy);
    dmheap_apply_and_unlock();
    return true;
}

const char *dmheap_get_context_name(dmheap_context_t *context)
{
    context = context ? context : dmheap_get_default_context();
    const struct dmheap_heap *entry = dmheap_of(context);
    return entry ? entry->tags + DMHEAP_NAME_AT : context ? region_name(context) : "";
}

static bool dmheap_has_every_tag(struct region *region, const char *tags)
{
    for (const char *word = rw_tag_first(tags); word; word = rw_tag_next(word))
        if (!rw_tags_offer(dmheap_get_context_name(region), word) &&
            (dmheap_of(region) || !rw_tags_offer(region_tags(region), word)))
            return false;
    return true;
}

dmheap_context_t *dmheap_get_context_by_name(const char *name)
{
    struct region *region;
    for (size_t i = 0; rw_tag_first(name) && (region = dmheap_get_default_context_at(i)); i++)
        if (dmheap_has_every_tag(region, name))
            return region;
    return NULL;
}

/* ---- Blocks and modules ---- */

/* The region's name as a guarantee also holds the block there when it is resized. */
void *dmheap_aligned_alloc(dmheap_context_t *context, size_t alignment, size_t size, const char *module)
{
    if (!context)
        return FOR_CALLER(Dmod_AlignedMallocEx(size, alignment, module));
    dmheap_wake(context);
    char tags[DMHEAP_NAME_SIZE + 1];
    size_t length = 0;
    while ((tags[length] = region_name(context)[length]))
        if (++length == DMHEAP_NAME_SIZE)
            return NULL;
    __builtin_memcpy(tags + length, "!", 2);
    return FOR_CALLER(dmod_request(tags, alignment, size, module));
}

void *dmheap_malloc(dmheap_context_t *context, size_t size, const char *module)
{
    return FOR_CALLER(context ? dmheap_aligned_alloc(context, 0, size, module) : Dmod_MallocEx(size, module));
}

/* Whether the call may touch the block: a context, if one is given, must hold it. */
static bool dmheap_reaches(const struct region *context, const void *block)
{
    dmheap_wake(context);
    return !context || region_holding(ADDRESS(block)) == context;
}

void *dmheap_realloc(dmheap_context_t *context, void *block, size_t size, const char *module)
{
    if (!block)
        return FOR_CALLER(dmheap_malloc(context, size, module));
    return dmheap_reaches(context, block) ? FOR_CALLER(Dmod_ReallocEx(block, size + !size, module)) : NULL;
}

void dmheap_free(dmheap_context_t *context, void *block, bool concatenate)
{
    if (block && dmheap_reaches(context, block))
        Dmod_FreeEx(block, concatenate);
}

bool dmheap_retag(dmheap_context_t *context, void *block, const char *module)
{
    return dmheap_reaches(context, block) && Dmod_RetagEx(block, module);
}

/* Free neighbours always count as one here. */
void dmheap_concatenate_free_blocks(dmheap_context_t *context)
{
    (void)context;
}

bool dmheap_register_module(dmheap_context_t *context, const char *module)
{
    struct region *region;
    bool registered = module && dmheap_is_initialized(context);
    for (size_t i = 0; registered && (region = dmheap_covered(context, i)); i++)
        registered = dmod_register(region, module);
    return registered;
}

void dmheap_unregister_module(dmheap_context_t *context, const char *module)
{
    dmheap_wake(context);
    dmod_free_module(module, context);
}

/* ---- What the `memory` tool reads ---- */

static void dmheap_count_block(const struct dmod_block *block, void *context)
{
    dmheap_stats_t *stats = context;
    if (block->used) {
        stats->used_bytes += block->size;
        stats->used_block_count++;
        return;
    }
    stats->free_bytes += block->size;
    stats->largest_free_block = most(stats->largest_free_block, block->size);
    stats->smallest_free_block =
        stats->free_block_count++ ? least(stats->smallest_free_block, block->size) : block->size;
}

bool dmheap_get_stats(dmheap_context_t *context, dmheap_stats_t *stats)
{
    if (!stats)
        return false;
    *stats = (dmheap_stats_t){0};
    struct region *region;
    for (size_t i = 0; (region = dmheap_covered(context, i)); i++) {
        dmod_walk(region, dmheap_count_block, stats);
        stats->heap_size += READ_PUBLISHED(region->size);
    }
    return dmheap_is_initialized(context);
}

struct dmheap_visit {
    bool used;
    dmheap_block_visitor_t visitor;
    void *user_data;
};

static void dmheap_visit_block(const struct dmod_block *block, void *context)
{
    const struct dmheap_visit *visit = context;
    struct rw_owner_usage usage = {.name = block->module ? block->module->name : NULL};
    if (block->owner)
        rw_owner_stats(block->owner, &usage);
    if (block->used == visit->used)
        visit->visitor(block->address, block->size, usage.name, visit->user_data);
}

static void dmheap_visit_blocks(dmheap_context_t *context, struct dmheap_visit visit)
{
    struct region *region;
    for (size_t i = 0; visit.visitor && (region = dmheap_covered(context, i)); i++)
        dmod_walk(region, dmheap_visit_block, &visit);
}

void dmheap_for_each_free_block(dmheap_context_t *context, dmheap_block_visitor_t visitor, void *user_data)
{
    dmheap_visit_blocks(context, (struct dmheap_visit){false, visitor, user_data});
}

void dmheap_for_each_used_block(dmheap_context_t *context, dmheap_block_visitor_t visitor, void *user_data)
{
    dmheap_visit_blocks(context, (struct dmheap_visit){true, visitor, user_data});
}
#endif
