/* Walks, and the walker that users call. */
#include "heap/walk.h"

#if RW_OWN_HEAP

#if RW_BINNED

/* A walk's place is kept here, where a merge can move it, and where a task that is deleted in mid-walk leaves nothing
 * dangling. One walk too many takes another's bookmark, and that one finds its place again from the start. */
enum { BOOKMARKS = 4 };

static struct bookmark {
    const struct walk *walk;
    struct region *region;
    word_t block;
} bookmarks[BOOKMARKS];

ALWAYS_INLINE word_t size_of_any(const struct region *region, word_t block)
{
    return block_is_hole(block)                  ? hole_size(block)
           : block_state(block) == BLOCK_FOREIGN ? block_size(block)
                                                 : block_doubtful_size(region, block);
}

static void mend_walks(const struct region *region, word_t block)
{
    word_t next = block == region->top ? (word_t)-1 : block + size_of_any(region, block);
    for (struct bookmark *mark = bookmarks; mark < bookmarks + BOOKMARKS; mark++)
        if (mark->region == region && mark->block > block && mark->block < next)
            mark->block = block;
}

INTERNAL void walk_end(struct walk *walk)
{
    walk->region->mend_walks = NULL;
    for (struct bookmark *mark = bookmarks; mark < bookmarks + BOOKMARKS; mark++)
        if (mark->walk == walk)
            mark->walk = NULL;
        else if (mark->walk)
            mark->region->mend_walks = mend_walks;
}

static word_t *place_of(struct walk *walk)
{
    static uint8_t next_taken;
    struct bookmark *mark = bookmarks, *spare = NULL;
    for (; mark < bookmarks + BOOKMARKS && mark->walk != walk; mark++)
        spare = mark->walk ? spare : mark;
    if (mark == bookmarks + BOOKMARKS || !walk->seen) {
        if (mark == bookmarks + BOOKMARKS)
            mark = spare ? spare : &bookmarks[next_taken++ % BOOKMARKS];
        *mark = (struct bookmark){walk, walk->region, 0};
        walk->region->mend_walks = mend_walks;
        walk->region->roomy_at = -NEVER;
    }
    mark->block = most(mark->block, walk->region->first);
    return &mark->block;
}

/* Reads the next block. False at the top. */
ALWAYS_INLINE bool walk_read(struct walk *walk)
{
    word_t *place = place_of(walk), block = walk->block = *place;
    if (block == walk->region->top)
        return false;
    walk->state = block_state(block);
    walk->size = size_of_any(walk->region, block);
    *place += walk->size;
    return true;
}

#else

INTERNAL void walk_end(struct walk *walk)
{
    (void)walk;
}

/* Nothing tells it of a change, so it finds its place by the holes, which are in address order. */
ALWAYS_INLINE bool walk_read(struct walk *walk)
{
    struct region *region = walk->region;
    const struct hole *hole = *holes_of(region);
    word_t block = region->kind & REGION_SHARED ? ADDRESS(__malloc_heap_start) + HEADER : region->first;
    word_t top = walk_top(region), wanted = walk->seen;
    for (; hole && hole_end(hole) + HEADER <= wanted && hole_end(hole) + HEADER > block; hole = hole->next)
        block = hole_end(hole) + HEADER;
    while (block < top && block_size(block) >= SMALLEST_BLOCK && block_size(block) <= wanted - least(wanted, block))
        block += block_size(block);
    walk->block = block;
    walk->next_hole = hole;
    if (block == top)
        return false;
    walk->state = hole && block_of_hole(hole) == block ? BLOCK_HOLE : BLOCK_USED;
    walk->size = block_size(block);
    return true;
}

#endif

INTERNAL bool walk_step(struct walk *walk)
{
    for (; walk_read(walk); heap_let_others_in()) {
        word_t next = walk->block + walk->size;
        walk->damaged =
            walk->size < SMALLEST_BLOCK || walk->size % GRAIN || walk->size > walk_top(walk->region) - walk->block;
        if (walk->damaged)
            break;
        if (next > walk->seen) {
            walk->unseen = next - most(walk->seen, walk->block);
            walk->seen = next;
            return true;
        }
    }
    walk_end(walk);
    return false;
}

void rw_walk(void (*visit)(const struct rw_block_info *block, void *context), void *context)
{
    FOR_EACH_REGION(region) {
        if (!heap_lock())
            return;
        for (struct walk walk = {.region = region}; walk_step(&walk); heap_lock()) {
            struct rw_block_info info = {POINTER(walk.block), walk.size - HEADER, walk.state == BLOCK_USED,
                                         region_name(region), NULL};
            if (info.used) {
                info.size = block_usable_size(region, walk.block);
                debug_describe(walk.block, &info);
            }
            heap_unlock();
            if (walk.state != BLOCK_FOREIGN && walk.unseen == walk.size)
                visit(&info, context);
        }
        heap_unlock();
    }
}

#endif
