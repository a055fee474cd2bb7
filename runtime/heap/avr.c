/* lint: avr */
/* rw_malloc, rw_realloc and rw_free on an AVR. Until a program adds a region, a hook or a lock, they work on the
 * internal heap directly, and the rest of the heap's code and data is not linked. */
#include "heap/state.h"

#if !RW_BINNED

/* Weak, so that avr-libc's own take their place if its malloc is linked too. */
extern char __heap_start;
extern char __heap_end __attribute__((weak)); /* usually 0, which the compiler believes only of a weak symbol */
__attribute__((weak)) char *__brkval = NULL, *__malloc_heap_start = &__heap_start, *__malloc_heap_end = &__heap_end;
__attribute__((weak)) size_t __malloc_margin = 32;
__attribute__((weak)) struct hole *__flp = NULL;

/* The general path, once the program has used a feature that needs it; until then it is not linked. It takes realloc's
 * arguments, and so stands for malloc and free too. */
static void *(*full_path)(void *block, size_t size);

/* Which calls go there. One byte is quicker to test than the pointer, and names no code that must then be linked. */
enum { NO_CALLS, ALL_BUT_REALLOC, ALL_CALLS };
static uint8_t diverted;

static void *heap_full_call(void *block, size_t size)
{
    if (!block || size)
        return heap_realloc(block, size);
    heap_free(block);
    return NULL;
}

#ifndef RW_SINGLE_FILE
word_t main_stack = RAMEND;
void (*top_watcher)(uintptr_t old_top, uintptr_t new_top);
#endif

INTERNAL void heap_reconsider(void)
{
    full_path = heap_full_call;
    PUBLISH(diverted, ALL_CALLS);
}

INTERNAL struct region *first_region(void)
{
    static const char name[] = "ram", tags[] = "default,dma,internal";
    static struct region internal = {
        .kind = REGION_DEFAULT | REGION_SHARED, .lowest = (word_t)-1, .words = {name, tags}};
    return &internal;
}

void rw_set_stack_margin(size_t margin)
{
    __malloc_margin = margin;
}

void *rw_heap_top(void)
{
    lock_state_t state = port_lock();
    word_t top = internal_top();
    port_unlock(state);
    return POINTER(top);
}

int rw_add_shared_region(const char *name, void *start, size_t size, const char *tags)
{
    (void)name, (void)start, (void)size, (void)tags;
    return RW_ERROR_OVERLAP;
}

void *rw_malloc(size_t size)
{
    if (RW_DEBUG)
        return FOR_CALLER(heap_realloc(NULL, size));
    if (UNLIKELY(diverted))
        return full_path(NULL, size);
    word_t room = room_for(size);
    lock_state_t state = port_lock();
    word_t block = internal_take(room);
    port_unlock(state);
    return POINTER(block);
}

/* As on the quick path of other CPUs, each step needs few registers, and leaves the lock itself. */

/* NULL comes here too, and is no fault. */
static OUT_OF_LINE void refuse_and_unlock(word_t block, lock_state_t state)
{
    enum rw_fault_kind kind = internal_fault(block);
    port_unlock(state);
    if (block)
        rw_fault(kind, block, 0);
}

static OUT_OF_LINE void give_and_unlock(word_t header, lock_state_t state, word_t end)
{
    if (end <= ADDRESS(__brkval) && holes_give(&__flp, header, end, true))
        port_unlock(state);
    else
        refuse_and_unlock(in_register(header) + HEADER, state);
}

/* With no hole there is nothing to join, and nothing was freed before. */
ALWAYS_INLINE void free_and_unlock(word_t header, lock_state_t state, word_t end)
{
    if (!__flp && end == ADDRESS(__brkval)) {
        __brkval = POINTER(header);
        port_unlock(state);
    } else if (!__flp && end < ADDRESS(__brkval)) {
        (__flp = POINTER(header))->next = NULL;
        port_unlock(state);
    } else {
        give_and_unlock(header, state, end);
    }
}

void rw_free(void *pointer)
{
    word_t block = ADDRESS(pointer), end;
    if (UNLIKELY(RW_DEBUG || diverted)) {
        if (block)
            (RW_DEBUG ? heap_full_call : full_path)(pointer, 0);
        return;
    }
    lock_state_t state = port_lock();
    /* The range comes first, since reading a register of a peripheral can change it. */
    if (block >= ADDRESS(__malloc_heap_start) + HEADER && (end = block + block_room(block)) > block)
        free_and_unlock(block - HEADER, state, end);
    else
        refuse_and_unlock(block, state);
}

ALWAYS_INLINE bool is_in_use(word_t block)
{
    return lies_within(block, ADDRESS(__malloc_heap_start), ADDRESS(__brkval)) && !holes_hold(__flp, block);
}

/* Stands in for the full path in a program whose only feature is a stack guard. It never sees a realloc. */
static void *call_watched(void *block, size_t size)
{
    lock_state_t state = port_lock();
    if (block && !is_in_use(ADDRESS(block))) {
        refuse_and_unlock(ADDRESS(block), state);
        return NULL;
    }
    word_t top = internal_top();
    uint8_t was_diverted = diverted;
    diverted = NO_CALLS;
    void *made = block ? NULL : rw_malloc(size);
    rw_free(block);
    diverted = was_diverted;
    top_moved_from(top);
    port_unlock(state);
    return made;
}

static OUT_OF_LINE bool internal_grow_block(word_t block, word_t size)
{
    return size <= block_size(block) || internal_extend(block, size - block_size(block));
}

void *rw_realloc(void *pointer, size_t size)
{
    word_t block = ADDRESS(pointer), wanted = block_size_for(size);
    if (!block)
        return rw_malloc(size);
    if (RW_DEBUG)
        return FOR_CALLER(heap_realloc(pointer, size));
    if (diverted == ALL_CALLS)
        return full_path(pointer, size);
    if (size > LARGEST_REQUEST)
        return NULL;
    lock_state_t state = port_lock();
    if (!is_in_use(block)) {
        refuse_and_unlock(block, state);
        return NULL;
    }
    word_t top = internal_top(), kept = block_room(block), start = 0;
    if (size && internal_grow_block(block, wanted)) {
        start = block;
    } else if (size) {
        struct hole **before = holes_before(&__flp, block);
        word_t more = *before ? (*before)->room + HEADER : 0;
        if (more && internal_grow_block(block, wanted - least(wanted, more))) {
            holes_join(before, block);
            start = block - more;
        }
    }
    top_moved_from(top);
    port_unlock(state);
    void *moved = start || !size ? POINTER(start) : rw_malloc(size);
    for (word_t at = 0; moved && moved != pointer && at < kept; at++)
        ((volatile char *)moved)[at] = ((const char *)pointer)[at];
    if (start && block_size(start) - wanted >= SMALLEST_BLOCK)
        rw_free(POINTER(block_split(start, wanted)));
    if (!start && (moved || !size))
        rw_free(pointer);
    return moved;
}

void rw_set_top_watcher(void (*top_moves)(uintptr_t old_top, uintptr_t new_top))
{
    top_watcher = top_moves;
    if (!RW_DEBUG && !diverted) {
        full_path = call_watched;
        PUBLISH(diverted, ALL_BUT_REALLOC);
    }
}

#endif
