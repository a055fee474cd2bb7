/* A region in the RAM of the C library's heap. It takes only what it needs of that, so its tables lie elsewhere.
 *
 *   blocks ... | top ... the end of what it has taken | ... the ceiling, or the main stack */
#include "heap/stack_room.h"

#if RW_OWN_HEAP && RW_BINNED && !RW_HOSTED

#define NO_BREAK ((word_t)-1)

static struct {
    struct rw_libc_range range;
    struct main_stack stack;
    word_t end;          /* the ceiling, or the next region */
    word_t others_to;    /* where a block could start after what the C library has taken; 0 if it has taken nothing */
    word_t surveyed;     /* the heap's generation when those were learnt */
    word_t free_to_grow; /* the top passes this only as a last resort, so that lists cost the others little RAM */
    bool refused;        /* sbrk refused the last time */
    bool passes_script;  /* sbrk does not stop at the script's heap section */
} libc_heap;

enum { LIBC_LISTS_SIZE = LISTS ? LISTS_SIZE : 0 };
enum { LIBC_RECORD_SIZE = sizeof(struct region) + 2 * sizeof(link_t[MOST_BINS]) };

static word_t libc_tables[(LIBC_LISTS_SIZE + LIBC_RECORD_SIZE) / WORD];

ALWAYS_INLINE word_t move_break(word_t change)
{
    return ADDRESS(libc_heap.range.sbrk((ptrdiff_t)change));
}

ALWAYS_INLINE word_t taken_to(const struct region *region)
{
    return region->start + region->size;
}

/* The bytes that the top may gain without asking. */
ALWAYS_INLINE word_t room_taken(const struct region *region)
{
    return most(taken_to(region), region->top) - region->top;
}

/* Somebody else has taken what follows our memory, and ours goes on at `start`. */
static void skip_to(struct region *region, word_t start)
{
    word_t top = align_up(start + HEADER, GRAIN), skipped = top - region->top, left = room_taken(region);
    if (libc_heap.stack.top)
        tell_top_watcher(region, top);
    if (!region->size) {
        PUBLISH(region->start, start);
        region->first = top;
    } else {
        left = left >= SMALLEST_BLOCK ? left : 0;
        block_start_foreign(region->top + left, skipped - left, left);
        if (left)
            bin_insert(region, region->top, left);
        region->spare += (signed_word_t)left;
    }
    region->limit += skipped;
    region->top = top;
}

/* Learns where our memory could go on, and where it must end. */
static void survey(struct region *region)
{
    const struct rw_libc_range *range = &libc_heap.range;
    word_t now = range->beside_malloc ? move_break(0) : 0, from = most(taken_to(region), now == NO_BREAK ? 0 : now);
    word_t end = range->ceiling ? range->ceiling : (word_t)-GRAIN;
    if (end > region->start && end - region->start > LARGEST_REGION)
        end = region->start + LARGEST_REGION;
    FOR_EACH_REGION(other)
        if (other->start < end && other->start + other->size > from && other != region)
            end = other->start;
    libc_heap.others_to = from > taken_to(region) ? align_up(from + HEADER, GRAIN) : 0;
    region_set_kind(region, REGION_CUT_OFF, libc_heap.others_to);
    libc_heap.end = end;
    libc_heap.surveyed = heap.generation;
}

/* What the top could still gain, as far as can be known without asking for it. */
static word_t room_left(const struct region *region)
{
    const struct rw_libc_range *range = &libc_heap.range;
    word_t end = range->ceiling && !libc_heap.refused ? libc_heap.end : least(range->assured, libc_heap.end);
    return most(align_down(end - least(end, most(region->top, libc_heap.others_to)), GRAIN), room_taken(region));
}

/* Tries to take enough for the top to grow by so much. */
static void take_more(struct region *region, word_t growth, word_t below_stack)
{
    const struct rw_libc_range *range = &libc_heap.range;
    word_t from = taken_to(region), end = region->top + growth;
    /* Many an _sbrk takes the stack pointer for its limit, and so would refuse any task whose stack lies lower. */
    bool asks = end > range->assured && range->sbrk && !(libc_heap.passes_script && ADDRESS(&end) < from);
    word_t now = asks ? move_break(0) : from;
    bool skips = now > most(from, range->assured);
    if (skips)
        end = align_up(now + HEADER, GRAIN) + growth;
    /* A skip moves the top, after which only the general path tries again. */
    if ((skips && region->step == STEP_NONE) || now == NO_BREAK || end < from || end > libc_heap.end ||
        end - region->top > below_stack)
        return;
    if (asks && (libc_heap.refused = move_break(end - now) != now))
        return;
    libc_heap.passes_script |= asks && range->ceiling && !range->beside_malloc;
    if (skips)
        skip_to(region, now);
    PUBLISH(region->size, end - region->start);
}

static void give_back(struct region *region, word_t top)
{
    word_t taken = taken_to(region);
    if (move_break(0) == taken && move_break(top - taken) == taken && move_break(0) == top)
        PUBLISH(region->size, top - region->start);
}

static bool move_libc_top(struct region *region, signed_word_t growth)
{
    enum { LEAST_STEP = 256 };
    word_t stack_top = libc_heap.stack.top;
    /* There is no time for both in one step. */
    bool is_stale = growth > 0 && libc_heap.surveyed != heap.generation;
    if (!growth || is_stale)
        survey(region);
    if (is_stale)
        return false;
    if (growth >= 0) {
        word_t below_stack = stack_top ? room_below_stack(region, &libc_heap.stack) : LARGEST_REGION;
        word_t used = region->top - region->first + (word_t)growth, top = region->top;
        bool wants_more = (word_t)growth > room_taken(region) && (word_t)growth <= below_stack;
        if (wants_more && region->step >= STEP_SLIDE)
            libc_heap.free_to_grow = used + used / 8 + LEAST_STEP;
        if (wants_more && used <= libc_heap.free_to_grow)
            take_more(region, (word_t)growth, below_stack);
        if (!region_set_room(region, least(room_left(region), below_stack - (region->top - top)), growth) ||
            (word_t)growth > room_taken(region) || region->top != top)
            return false;
    }
    word_t top = region->top + (word_t)growth;
    if (stack_top)
        tell_top_watcher(region, top);
    if (growth < 0 && libc_heap.range.beside_malloc)
        give_back(region, top);
    /* A listed block would keep the top up, so none lies in the half of the RAM that is nearer the stack. */
    word_t listed_in = stack_top ? (stack_top - least(stack_top, region->first)) / 2 : LARGEST_REGION;
    set_quick_grains(region, least(top - region->first, listed_in) / GRAIN);
    return true;
}

void rw_add_libc_region(const char *name, const char *tags, const struct rw_libc_range *range)
{
    struct region *region = POINTER(ADDRESS(libc_tables) + LIBC_LISTS_SIZE);
    if (!heap_lock())
        return;
    for (word_t bin = 0; bin < MOST_BINS && !region->first; bin++, heap_let_others_in())
        region_format_bin(region, ADDRESS(region->bins[bin]));
    bool is_new = !region->first;
    if (is_new) {
        libc_heap.range = *range;
        libc_heap.stack = (struct main_stack){range->stack_top, range->stack_top};
        word_t size = range->ceiling ? least(range->ceiling - least(range->ceiling, range->start), LARGEST_REGION) : 0;
        region_format(region, range->start, most(range->start + size, align_up(range->start + HEADER, GRAIN) - HEADER),
                      lists_size_for(size ? size : LARGEST_REGION));
        region->size_bits = (uint8_t)size_bits_for(size ? size : LARGEST_REGION);
        region->start = range->start;
        region->words = (struct rw_tag_list){name, tags ? tags : rw_default_word};
        region->kind = REGION_DEFAULT | REGION_SHARED;
        region->move_top = move_libc_top;
        libc_heap.passes_script = range->ceiling && range->assured <= range->start && !range->beside_malloc;
        region_refresh(region);
        region->lowest = region->spare;
        heap_append_region(region);
    }
    heap_unlock();
    if (is_new)
        heap_region_added();
}

static bool replace_if_still(uintptr_t *word, uintptr_t expected, uintptr_t value)
{
#ifdef __GCC_HAVE_SYNC_COMPARE_AND_SWAP_4
    /* It needs no privilege, and the C library's malloc may run without. */
    return __sync_bool_compare_and_swap(word, expected, value);
#else
    lock_state_t state = port_lock();
    bool still = *word == expected;
    if (still)
        *word = value;
    port_unlock(state);
    return still;
#endif
}

uintptr_t rw_move_break(uintptr_t *used, uintptr_t size, ptrdiff_t change)
{
    for (;;) {
        uintptr_t before = READ_PUBLISHED(*used);
        if (change < 0 ? 0 - (uintptr_t)change > before : (uintptr_t)change > size - before)
            return UINTPTR_MAX;
        if (replace_if_still(used, before, before + (uintptr_t)change))
            return before;
    }
}

#endif
