/* The settings that steer requests: the size threshold, reserves and DMA checks. */
#include "heap/state.h"

#if RW_OWN_HEAP

ALWAYS_INLINE bool match_wants_dma(struct rw_tag_match match)
{
    return (match.required | match.preferred) & (1u << RW_TAG_DMA | 1u << RW_TAG_DMA_CACHED);
}

INTERNAL bool dma_is_confirmed(const struct region *region, struct rw_tag_match match)
{
    bool (*confirm_dma)(void) = READ_PUBLISHED(region->confirm_dma);
    return !confirm_dma || !match_wants_dma(match) || confirm_dma();
}

static unsigned steered_turn(struct region *region, struct request *request, const struct rw_tag_match *match,
                             unsigned turn)
{
    if (request->desperate && !(region_kind(region) & REGION_SOFT_RESERVE))
        return NO_TURN;
    request->need.may_use_reserve = request->desperate || match->required;
    word_t large_sizes = match->rank == RW_RANK_DEFAULT ? READ_PUBLISHED(heap.large_sizes) : 0;
    bool second =
        large_sizes && request->size >= LARGEST_REQUEST - large_sizes && !(region_kind(region) & REGION_LARGE_FIRST);
    unsigned its_turn = second ? TURN_OF_RANK(match->rank) + 1 : usual_turn(region, request, match->rank);
    if (its_turn != turn && region != request->source)
        return its_turn;
    bool asks_each_time = READ_PUBLISHED(region->confirm_dma) && match_wants_dma(*match);
    request->steered = most(request->steered, asks_each_time ? LARGEST_REQUEST : large_sizes);
    return dma_is_confirmed(region, *match) ? its_turn : NO_TURN;
}

/* Ends a change of a setting, for which the lock was taken. */
static void apply_and_unlock(void)
{
    PUBLISH(tagging.steer, steered_turn);
    start_searching_by_tags();
    PUBLISH(heap.generation, heap.generation + 1);
    heap_reconsider();
    heap_unlock();
}

void rw_set_large_threshold(size_t threshold, const char *tag)
{
    heap_first_use();
    const char *word = rw_tag_first(tag);
    FOR_EACH_REGION(region) {
        bool first = word && (rw_tag_equals(word, region_name(region)) || rw_tags_offer(region_tags(region), word));
        if (!heap_lock())
            return;
        region_set_kind(region, REGION_LARGE_FIRST, first);
        heap_unlock();
    }
    if (!heap_lock())
        return;
    PUBLISH(heap.large_sizes, word && threshold < LARGEST_REQUEST ? LARGEST_REQUEST - 1 - threshold : 0);
    apply_and_unlock();
}

int rw_set_reserve(const char *name, size_t size, bool last_resort)
{
    heap_first_use();
    FOR_EACH_REGION(region) {
        if (!name || !rw_tag_equals(name, region_name(region)))
            continue;
        if (size > (region_kind(region) & REGION_SHARED ? LARGEST_REGION : region->size))
            return RW_ERROR_NO_ROOM;
        if (!heap_lock())
            return RW_ERROR_NO_LOCK;
        (void)region_free_bytes(region);
        region_lend(region, (signed_word_t)(region->reserve - size));
        lists_reconsider(region);
        region_set_kind(region, REGION_SOFT_RESERVE, last_resort);
        apply_and_unlock();
        return 0;
    }
    return RW_ERROR_NOT_FOUND;
}

int rw_set_dma_check(const void *address, bool (*confirm)(void))
{
    FOR_EACH_REGION(region)
        if (region->start == ADDRESS(address) || region_covers(region, ADDRESS(address), 1)) {
            if (!heap_lock())
                return RW_ERROR_NO_LOCK;
            PUBLISH(region->confirm_dma, confirm);
            apply_and_unlock();
            return 0;
        }
    return RW_ERROR_NOT_FOUND;
}

#endif
