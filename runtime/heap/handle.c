/* Tags that are looked up once: the user's handles, and the few that rw_alloc keeps for the strings it saw last. */
#include "heap/marks.h"
#include "heap/quick.h"

#if RW_OWN_HEAP

#if QUICK_PATH

/* Strings are remembered by their letters, since the same buffer may hold other tags next time. */
enum { MEMOS = 4, MEMO_LENGTH = 16 };

static struct memo {
    rw_handle handle;
    char letters[MEMO_LENGTH];
} memos[MEMOS];

/* The general path. If its first candidate needs nothing but a block and marks in its header, the handle keeps that. */
static OUT_OF_LINE void *alloc_and_learn(rw_handle *handle, size_t size, const char *tags)
{
    word_t generation = READ_PUBLISHED(heap.generation);
    struct request request = REQUEST(.size = size);
    request_set(&request, tags, 0);
    void *block = heap_serve(&request);
    struct region *first = request.wanted;
    word_t below = LARGEST_REQUEST - request.steered;
    if (!handle || !first || size >= below || ask_room(first, request.first_ask) || !heap_lock())
        return block;
    handle->generation = generation;
    handle->region = first;
    handle->below = below;
    handle->marks = marks_for(first, request.first_ask);
    handle->unmatched = request.unmatched;
    if (ENTRIES_HAVE_LISTS)
        handle->listed_below = first->lists_below && !handle->marks && !handle->unmatched
                                   ? (uint8_t)least(below, LISTED_REQUESTS_BELOW)
                                   : 0;
    /* Only a memo's handle has no tags of its own. */
    if (handle->tags != tags)
        for (char *letter = ((struct memo *)handle)->letters; (*letter++ = *tags++);)
            continue;
    heap_unlock();
    return block;
}

static OUT_OF_LINE void *handle_take_and_unlock(rw_handle *handle, size_t size, lock_state_t state, const char *tags)
{
    word_t block = 0;
    if (LIKELY(port_lock_holds() && size < handle->below && handle->generation == heap.generation)) {
        struct region *region = handle->region;
        word_t wanted = block_size_for(size);
        header_t marks = handle->marks;
        bool unmatched = handle->unmatched;
        link_t *list = list_serving(region, wanted);
        if (!list)
            state = quick_let_others_in(state);
        if (LIKELY(block = list ? list_pop(region, list) : region_take(region, wanted))) {
            block_mark(region, block, marks);
            PUBLISH(tagging.unmatched, tagging.unmatched + unmatched);
        }
    }
    port_unlock(state);
    return LIKELY(block) ? POINTER(block) : alloc_and_learn(handle, size, tags);
}

ALWAYS_INLINE void *handle_alloc_and_unlock(rw_handle *handle, size_t size, lock_state_t state, const char *tags)
{
    if (LISTS && ENTRIES_HAVE_LISTS && LIKELY(handle->generation == heap.generation)) {
        if (LIKELY(size < handle->listed_below))
            return serve_and_unlock(size + ROUNDING, state, handle->region, tags, true);
        if (handle->listed_below && size < handle->below)
            return serve_and_unlock(size + ROUNDING, state, handle->region, tags, false);
    }
    return handle_take_and_unlock(handle, size, state, tags);
}

void *rw_handle_alloc(rw_handle *handle, size_t size)
{
    if (UNLIKELY(!READ_PUBLISHED(heap.quick_regions)))
        return alloc_and_learn(NULL, size, handle->tags);
    return handle_alloc_and_unlock(handle, size, port_lock(), handle->tags);
}

ALWAYS_INLINE bool memo_is_for(const struct memo *memo, const char *tags)
{
    for (const char *letter = memo->letters; *letter == *tags++;)
        if (!*letter++)
            return true;
    return false;
}

/* For tags that no memo holds. */
ALWAYS_INLINE void *alloc_and_remember(const char *tags, size_t size)
{
    static uint8_t oldest;
    for (size_t length = 0; length < MEMO_LENGTH; length++)
        if (!((const volatile char *)tags)[length]) {
            uint8_t turn = READ_PUBLISHED(oldest);
            PUBLISH(oldest, (uint8_t)(turn + 1));
            return alloc_and_learn(&memos[turn % MEMOS].handle, size, tags);
        }
    return alloc_and_learn(NULL, size, tags);
}

void *(rw_alloc)(const char *tags, size_t size)
{
    if (UNLIKELY(!tags || !*tags))
        return rw_malloc(size);
    if (UNLIKELY(!READ_PUBLISHED(heap.quick_regions)))
        return alloc_and_learn(NULL, size, tags);
    for (struct memo *memo = memos; memo < memos + MEMOS; memo++) {
        lock_state_t state = port_lock();
        if (LIKELY(memo_is_for(memo, tags)))
            return handle_alloc_and_unlock(&memo->handle, size, state, tags);
        port_unlock(state);
    }
    return alloc_and_remember(tags, size);
}

#else

void *rw_handle_alloc(rw_handle *handle, size_t size)
{
    return FOR_CALLER(rw_alloc_aligned(handle->tags, 0, size));
}

void *(rw_alloc)(const char *tags, size_t size)
{
    return FOR_CALLER(rw_alloc_aligned(tags, 0, size));
}

#endif

#endif
