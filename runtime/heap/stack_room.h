/* How far a region's top may rise before it comes within the margin of the main stack. The caller holds the lock. */
#ifndef HEAP_STACK_ROOM_H
#define HEAP_STACK_ROOM_H

#include "heap/state.h"

#if RW_BINNED

/* A plain request that fails goes so much deeper than one that moves the top. */
#ifdef __OPTIMIZE__
#define LEAST_MARGIN 384u
#else
#define LEAST_MARGIN 768u
#endif

/* So that its first value takes no initialised data. */
INTERNAL_DATA word_t margin_beyond_default;

INTERNAL_DATA void (*top_watcher)(uintptr_t old_top, uintptr_t new_top);

/* Call it before the top moves there. */
ALWAYS_INLINE void tell_top_watcher(const struct region *region, word_t top)
{
    if (top_watcher && top != region->top)
        top_watcher(region->top - HEADER, top - HEADER);
}

struct main_stack {
    word_t top; /* a stack pointer above this is a task's */
    word_t last_seen;
};

/* MSP, or 0 on other CPUs and in unprivileged code. */
ALWAYS_INLINE word_t main_stack_register(void)
{
    word_t pointer = 0;
#if defined(__ARM_ARCH_PROFILE) && __ARM_ARCH_PROFILE == 'M' && !RW_HOSTED
    __asm__ volatile("mrs %0, msp" : "=r"(pointer));
#endif
    return pointer;
}

/* It goes by the lowest stack pointer that can be seen above the top, or else by where one was last seen. One that is
 * lower is a task's, with a stack that lies elsewhere or in a block of this heap. */
static inline word_t room_below_stack(const struct region *region, struct main_stack *stack)
{
    volatile char on_this_stack;
    word_t here = ADDRESS(&on_this_stack), main_pointer = main_stack_register(), used_to = region->top - HEADER;
    if (here >= used_to && here <= stack->top)
        stack->last_seen = here;
    else if (main_pointer >= used_to)
        stack->last_seen = main_pointer;
    /* A task's stack may be a variable of main, and so lie above MSP. */
    if (main_pointer >= used_to)
        stack->last_seen = least(least(stack->last_seen, main_pointer), stack->top);
    word_t gap = stack->last_seen - least(stack->last_seen, used_to);
    word_t margin = most(READ_PUBLISHED(margin_beyond_default) + RW_STACK_MARGIN, LEAST_MARGIN);
    return align_down(gap - least(gap, margin), GRAIN);
}

/* Puts the region's end this far above its top. Returns whether the top may then grow by so much. */
static inline bool region_set_room(struct region *region, word_t room, signed_word_t growth)
{
    word_t change = region->top + room - region_end(region);
    region->limit += change;
    region_spend(region, -change);
    return !growth || (growth <= (signed_word_t)(region->limit - region->top) && growth <= region->spare);
}

#endif

#endif
