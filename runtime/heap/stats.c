/* Statistics. They are worked out when asked for, so that requests pay almost nothing for them. */
#include "heap/walk.h"

#if RW_OWN_HEAP

/* `overhead` is what a request would need of the run beyond its size. */
static void count_free_run(struct rw_stats *stats, word_t size, word_t overhead)
{
    stats->free += size;
    if (size < SMALLEST_BLOCK)
        return;
    size_t room = size - least(size, HEADER + RED_ZONE + overhead);
    stats->largest_free = most(room, stats->largest_free);
    stats->smallest_free = stats->free_blocks++ ? least(room, stats->smallest_free) : room;
}

#if RW_BINNED
#define untouched_bytes(region) (region_end(region) - (region)->top)
#define lowest_free_bytes(region) ((word_t)(region)->lowest + (region)->reserve)
#define set_lowest_free(region, bytes) ((region)->lowest = (signed_word_t)((bytes) - (region)->reserve))
#define describe_internal_region(region, stats) ((void)0)
#else
#define lowest_free_bytes(region) ((region)->lowest)
#define set_lowest_free(region, bytes) ((region)->lowest = (bytes), heap_reconsider())

static word_t untouched_bytes(struct region *region)
{
    word_t top = internal_top(), limit = internal_limit(top);
    /* Only the general path keeps the lowest. */
    heap_reconsider();
    region_count_spare(region);
    return region->kind & REGION_SHARED && limit > top ? limit - top : 0;
}

static void describe_internal_region(const struct region *region, struct rw_stats *stats)
{
    if (region->kind & REGION_SHARED) {
        stats->start = __malloc_heap_start;
        stats->end = __malloc_heap_end ? __malloc_heap_end : POINTER(RAMEND + 1);
    }
}
#endif

/* Listed blocks count as merged with their neighbours, since a request would merge them. */
static void add_region_stats(struct region *region, struct rw_stats *sum, rw_tag_set guarantees)
{
    (void)debug_empty_quarantine();
    if (!heap_lock())
        return;
    word_t run = 0, overhead = ask_room(region, guarantees);
    for (struct walk walk = {.region = region}; walk_step(&walk); heap_let_others_in()) {
        if (walk.state == BLOCK_HOLE || walk.state == BLOCK_LISTED) {
            run += walk.unseen;
            continue;
        }
        count_free_run(sum, run, overhead);
        run = 0;
        sum->used += walk.state == BLOCK_USED ? walk.unseen : 0;
        sum->used_blocks += walk.state == BLOCK_USED && walk.unseen == walk.size;
    }
    region_refresh(region);
    if (region->kind & REGION_CUT_OFF) {
        count_free_run(sum, run, overhead);
        run = 0;
    }
    count_free_run(sum, run + untouched_bytes(region), overhead);
    if (!sum->name) {
        sum->name = region_name(region);
        sum->tags = region_tags(region);
        sum->start = POINTER(region->start);
        sum->end = POINTER(region->start + region->size);
        sum->is_default = region->kind & REGION_DEFAULT;
        describe_internal_region(region, sum);
    }
    sum->lowest_free += lowest_free_bytes(region);
    sum->failures += region->refusals[false];
    sum->fallbacks += region->refusals[true];
    heap_unlock();
}

bool rw_stats_at(size_t index, struct rw_stats *stats)
{
    heap_first_use();
    *stats = (struct rw_stats){0};
    FOR_EACH_REGION(region)
        if (index-- == 0) {
            add_region_stats(region, stats, 0);
            return true;
        }
    return false;
}

bool rw_stats_for(const char *tags, struct rw_stats *stats)
{
    heap_first_use();
    *stats = (struct rw_stats){0};
    FOR_EACH_REGION(region) {
        struct rw_tag_match match = region_match(region, &(struct request){.tags = tags});
        if (match.rank != RW_RANK_NEVER)
            add_region_stats(region, stats, match.guarantees);
    }
    return stats->name != NULL;
}

size_t rw_unmatched_requests(void)
{
    return READ_PUBLISHED(tagging.unmatched);
}

void rw_reset_lowest_free(void)
{
    FOR_EACH_REGION(region)
        if (heap_lock()) {
            word_t free_bytes = region_free_bytes(region);
            set_lowest_free(region, free_bytes);
            heap_unlock();
        }
}

size_t rw_free_ram(void)
{
    heap_first_use();
    size_t total = 0;
    FOR_EACH_REGION(region)
        if (region_kind(region) & REGION_DEFAULT && heap_lock()) {
            word_t free_bytes = region_free_bytes(region);
            total += free_bytes - least(free_bytes, region->kind & REGION_SOFT_RESERVE ? 0 : region->reserve);
            heap_unlock();
        }
    return total;
}

#endif
