/* The search for a request with tags, an alignment or marks, or that a setting steers. */
#include "heap/marks.h"

#if RW_OWN_HEAP

#if !RW_BINNED && !defined(RW_SINGLE_FILE)
struct note *notes;
#endif

INTERNAL struct rw_tag_match region_match(const struct region *region, const struct request *request)
{
    rw_tag_set kept = ask_guarantees(request->kept_ask);
    if (RW_FOR_SPEED && !request->tags && !kept)
        return (struct rw_tag_match){.rank = region_kind(region) & REGION_DEFAULT ? RW_RANK_DEFAULT : RW_RANK_NEVER};
    struct rw_tag_match match = rw_tags_match(
        &region->words, kept ? &request->source->words : &(struct rw_tag_list){NULL, request->tags}, kept);
    /* A heap starts empty at each reset, so only statics can be retained. */
    if (match.required & 1u << RW_TAG_RETAINED && !kept)
        match.rank = RW_RANK_NEVER;
    return match;
}

INTERNAL bool is_candidate(const struct region *region, const struct request *request)
{
    return is_home(region, request) || region_match(region, request).rank != RW_RANK_NEVER;
}

static word_t try_tagged(struct region *region, struct request *request, const struct rw_tag_match *match)
{
    struct need *need = &request->need;
    bool wants_lines =
        RW_BINNED && (ask_has_line(request->kept_ask) || (match_wants_lines(*match) && !is_home(region, request)));
    word_t line = wants_lines ? rw_tags_line(region_tags(region)) : 0, block = 0;
    word_t room = line ? align_up(request->size + !request->size, line) : request->size;
    ask_t ask = ask_of(match->guarantees, request->alignment, line);
    if (!request->wanted)
        request->first_ask = ask;
    need->alignment = most(most(line, request->alignment), GRAIN);
    need->size = block_size_for(room + ask_room(region, ask));
    need->block = region == request->source && !(request->block & (need->alignment - 1)) ? request->block : 0;
    while (request_is_possible(request->size, need->alignment) && !(block = region_meet_aligned(region, need)) &&
           debug_empty_quarantine())
        continue;
    if (heap_conclude(region, request, block) && heap_lock()) {
        block_set_ask(region, block, ask);
        /* Any request may take a listed block, and such blocks may now be part of the reserve. */
        bool has_used_reserve = RW_BINNED && !region_can_spare(region, 0);
        heap_unlock();
        if (has_used_reserve)
            lists_flush(region);
    }
#if RW_DEBUG
    request->padded = room;
#endif
    return block;
}

static word_t search_in_turns(struct request *request)
{
    steering *steer = READ_PUBLISHED(tagging.steer);
    for (unsigned turn = request->source ? 0 : TURN_OF_RANK(0), next; turn < NO_TURN; turn = next) {
        next = NO_TURN;
        FOR_EACH_REGION(region) {
            struct rw_tag_match match = region_match(region, request);
            request->guaranteed = match.required;
            request->unmatched &= match.preferred && match.rank;
            unsigned its_turn = steer ? steer(region, request, &match, turn) : usual_turn(region, request, match.rank);
            if (its_turn > turn)
                next = (unsigned)least(next, its_turn);
            /* Before all else, a block that stands later in the order may still be resized where it is. */
            request->need.no_new_block = its_turn != turn;
            bool is_due = its_turn == turn || (!turn && its_turn < NO_TURN && region == request->source);
            word_t block = is_due ? try_tagged(region, request, &match) : 0;
            if (block)
                return block;
        }
    }
    return 0;
}

/* A block has no marks while the engine works on it. */
INTERNAL word_t search_tagged(struct request *request)
{
    struct region *source = request->source;
    ask_t ask = 0;
    if (source && heap_lock()) {
        ask = block_ask(source, request->block);
        block_clear_ask(source, request->block);
        heap_unlock();
        request->alignment = ask_alignment(ask);
        request->kept_ask = request->tags ? 0 : ask;
    }
    bool steered = READ_PUBLISHED(tagging.steer);
    if (!steered && !request->tags && !request->alignment && !ask)
        return search_default(request);
    request->unmatched = true;
    request->desperate = false;
    word_t block = search_in_turns(request);
    if (!block && (request->desperate = steered))
        block = search_in_turns(request);
    if (heap_lock()) {
        if (request->unmatched && request->uncounted && FIRST_REGION()) {
            PUBLISH(tagging.unmatched, tagging.unmatched + 1);
            request->uncounted = false;
        }
        if (ask && !block)
            block_set_ask(source, request->block, ask);
        heap_unlock();
    }
    return block;
}

INTERNAL bool request_set(struct request *request, const char *tags, size_t alignment)
{
    start_searching_by_tags();
    request->tags = tags;
    request->alignment = alignment > GRAIN ? alignment : 0;
    request->uncounted = !request->block;
    return !(alignment & (alignment - 1));
}

OUT_OF_LINE void *rw_alloc_aligned(const char *tags, size_t alignment, size_t size)
{
    struct request request = REQUEST(.size = size);
    return request_set(&request, tags, alignment) ? heap_serve(&request) : NULL;
}

void *rw_realloc_in(const char *tags, void *block, size_t size)
{
    static const char no_tags[] = "";
    struct request request = REQUEST(.size = size, .block = ADDRESS(block));
    request_set(&request, tags ? tags : no_tags, 0);
    return heap_serve(&request);
}

void *rw_alloc_within(void *start, size_t alignment, size_t size)
{
    struct request request = REQUEST(.size = size);
    struct region *region = region_holding(ADDRESS(start));
    if (!region)
        heap_first_use(), region = region_holding(ADDRESS(start));
    if (!region || !request_set(&request, NULL, alignment))
        return NULL;
    word_t block = try_tagged(region, &request, &(struct rw_tag_match){0});
    void (*trace)(word_t, const struct request *) = READ_PUBLISHED(watchers.trace);
    debug_stamp(block, &request);
    if (block && trace)
        trace(block, &request);
    if (!block && heap_lock()) {
        region->refusals[true]++;
        heap_unlock();
    }
    return POINTER(block);
}

#endif
