/* A region that shares its RAM with the main stack, and gives memory back to it as soon as it can. */
#include "heap/stack_room.h"

#if RW_OWN_HEAP && RW_BINNED

#ifndef RW_SINGLE_FILE
word_t margin_beyond_default;
void (*top_watcher)(uintptr_t old_top, uintptr_t new_top);
#endif

static struct {
    struct region *region;
    struct main_stack stack;
} shared;

static bool move_shared_top(struct region *region, signed_word_t growth)
{
    if (growth >= 0 && !region_set_room(region, room_below_stack(region, &shared.stack), growth))
        return false;
    word_t top = region->top + (word_t)growth;
    tell_top_watcher(region, top);
    /* The quick path reads a header before it checks it, and must not read the stack's guard. */
    set_quick_grains(region, (top - region->first) / GRAIN);
    return true;
}

int rw_add_shared_region(const char *name, void *start, size_t size, const char *tags)
{
    word_t record = READ_PUBLISHED(shared.region) ? -RW_ERROR_OVERLAP
                                                  : heap_prepare_region(name, ADDRESS(start), size, tags, false);
    if (is_refusal(record))
        return -(int)record;
    struct region *region = POINTER(record);
    shared.stack.top = shared.stack.last_seen = region->start + region->size;
    region->kind |= REGION_SHARED;
    region->move_top = move_shared_top;
    region_refresh(region);
    heap_append_region(region);
    PUBLISH(shared.region, region);
    heap_unlock();
    heap_region_added();
    return 0;
}

void rw_set_stack_margin(size_t margin)
{
    PUBLISH(margin_beyond_default, margin - RW_STACK_MARGIN);
}

void rw_set_top_watcher(void (*top_moves)(uintptr_t old_top, uintptr_t new_top))
{
    top_watcher = top_moves;
}

void *rw_heap_top(void)
{
    struct region *region = READ_PUBLISHED(shared.region);
    region = region ? region : POINTER(READ_PUBLISHED(heap.requests.region));
    return region ? POINTER(READ_PUBLISHED(region->top) - HEADER) : NULL;
}

#endif
