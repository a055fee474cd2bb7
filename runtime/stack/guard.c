/* lint: arm -DRW_STACK_CHECK_CALLS */
/* Sets the guard, moves it with the heap's top, and turns an overflow into one named fault. */
#include "heap/fault.h"
#include "heap/state.h"
#include "stack/state.h"

#ifdef RW_HAS_STACK_PORT

/* Stack that the heap's own call still needs while the guard moves. */
enum { GUARD_CLEARANCE = 8 * sizeof(uintptr_t) };

/* For what other CPUs' fault entries name in assembly. On an AVR, `used` would keep it in programs with no guard. */
#ifdef __AVR__
#define NAMED_IN_ASSEMBLY
#else
#define NAMED_IN_ASSEMBLY __attribute__((used))
#endif

/* With no initialiser, old compilers make it a common symbol, which --gc-sections keeps. */
NAMED_IN_ASSEMBLY struct rw_stack rw_stack_state = {0};

/* What a shared stack has whenever there is room for it. */
static uint8_t shared_guard_kind;
static size_t shared_guard_size;

static bool is_hardware_guard(uintptr_t kind)
{
    return kind != RW_GUARD_NONE && kind != RW_GUARD_CANARY;
}

static uintptr_t round_up_to(uintptr_t address, size_t step)
{
    return (address + step - 1) & ~(uintptr_t)(step - 1);
}

static bool lift_guard(void)
{
    struct rw_stack *stack = &rw_stack_state;
    bool was_hardware = is_hardware_guard(stack->kind);
    *(volatile uintptr_t *)&stack->kind = RW_GUARD_NONE;
    *(volatile uintptr_t *)&stack->floor = UINTPTR_MAX;
    return !was_hardware || rw_port_guard_lift(stack->limit, stack->size);
}

static void set_guard(enum rw_guard kind, size_t size)
{
    struct rw_stack *stack = &rw_stack_state;
    stack->size = size;
    if (kind == RW_GUARD_CANARY)
        rw_stack_paint(stack->limit - size, stack->limit);
    else if (kind != RW_GUARD_NONE)
        rw_port_guard_set(stack->limit, size);
    /* A tick may look at the canary as soon as this says that there is one. */
    __asm__ volatile("" ::: "memory");
    stack->kind = kind;
    if (kind != RW_GUARD_NONE)
        stack->floor = stack->limit - size;
}

#ifndef __AVR__
enum { FENCE_SIZE = 64 << 10 };

static uintptr_t fence_top(uintptr_t kind)
{
    return rw_stack_state.limit - (kind == RW_GUARD_LIMIT ? 0 : rw_stack_state.size);
}

static void lift_fence(void)
{
    uintptr_t kind = rw_stack_state.fence;
    rw_stack_state.fence = RW_GUARD_NONE;
    rw_port_open_to_unprivileged(false);
    rw_port_guard_lift(fence_top(kind), FENCE_SIZE);
}

void rw_stack_has_floor(uintptr_t floor)
{
    if (rw_stack_state.kind == RW_GUARD_CANARY)
        rw_stack_state.floor = floor;
}

void rw_fence_stack(enum rw_guard kind)
{
    struct rw_stack *stack = &rw_stack_state;
    if (stack->kind != RW_GUARD_CANARY || !rw_port_guard_usable(kind, fence_top(kind), FENCE_SIZE))
        return;
    stack->armed = 0;
    rw_port_open_to_unprivileged(true);
    rw_port_guard_set(fence_top(kind), FENCE_SIZE);
    stack->fence = kind;
    stack->armed = RW_STACK_ARMED;
}
#endif

NAMED_IN_ASSEMBLY __attribute__((noinline, no_instrument_function)) void rw_stack_report(void)
{
    struct rw_stack *stack = &rw_stack_state;
    rw_unguard_stack();
    rw_fault(RW_FAULT_STACK_OVERFLOW, stack->overflowed_at, stack->limit);
    for (;;)
        __asm__ volatile("");
}

__attribute__((no_instrument_function)) static void overflow_at(uintptr_t pointer)
{
    rw_stack_state.armed = 0;
    rw_stack_state.overflowed_at = pointer;
    rw_port_restart_stack(rw_stack_state.top);
}

__attribute__((no_instrument_function)) static bool canary_damaged(void)
{
    const volatile struct rw_stack *stack = &rw_stack_state;
    uintptr_t limit = stack->limit;
    for (uintptr_t word = limit - stack->size; stack->kind == RW_GUARD_CANARY && word < limit; word += sizeof word) {
        const volatile uintptr_t *at = (const volatile uintptr_t *)word;
        /* An interrupt or the other core may have moved the heap over it meanwhile, or even there and back. */
        if (*at != RW_STACK_PAINT)
            return stack->limit == limit && *at != RW_STACK_PAINT && stack->kind == RW_GUARD_CANARY &&
                   stack->limit == limit;
    }
    return false;
}

/* A pointer below the floor may be a coroutine's or a task's. It is not if its frame begins on the main stack. */
void rw_stack_check_frame(const void *frame_top)
{
    const volatile struct rw_stack *stack = &rw_stack_state;
    if (stack->armed != RW_STACK_ARMED)
        return;
    uintptr_t pointer = rw_port_guarded_pointer(), limit = stack->limit, from = (uintptr_t)frame_top;
    bool is_below = pointer && pointer < limit && (pointer > stack->floor || (from > limit && from <= stack->top));
    /* An interrupt may have moved a shared heap meanwhile, and the floor with it. */
    if ((is_below && limit == stack->limit) ||
        (is_hardware_guard(stack->kind) ? rw_port_guard_tripped() : canary_damaged()))
        overflow_at(pointer);
}

void(rw_stack_check)(void)
{
    rw_stack_check_frame(NULL);
}

static enum rw_guard usable_guard(enum rw_guard kind, uintptr_t limit, size_t size)
{
    if (kind == RW_GUARD_NONE || (kind != RW_GUARD_CANARY && rw_port_guard_usable(kind, limit, size)))
        return kind;
    return size ? RW_GUARD_CANARY : RW_GUARD_NONE;
}

static bool take_stack(uintptr_t limit, const void *top)
{
    struct rw_stack *stack = &rw_stack_state;
    uintptr_t pointer = rw_port_guarded_pointer();
    if (pointer < limit || pointer > (uintptr_t)top)
        return false;
    rw_unguard_stack();
    stack->top = (uintptr_t)top;
    stack->limit = limit;
    stack->handler = &rw_fault_hook;
    stack->painted_from = 0;
    return true;
}

static enum rw_guard arm_guard(enum rw_guard kind, size_t size)
{
    size -= size % sizeof(uintptr_t);
    set_guard(usable_guard(kind, rw_stack_state.limit, size), size);
    rw_stack_state.armed = RW_STACK_ARMED;
    return rw_stack_guard();
}

enum rw_guard rw_guard_own_stack(enum rw_guard kind, void *limit, void *top, size_t size)
{
    if (!take_stack(round_up_to((uintptr_t)limit, sizeof(uintptr_t)), top))
        return RW_GUARD_NONE;
    rw_stack_repaint();
    return arm_guard(kind, size);
}

/* The end of the C library's heap; 0 if it has none. */
static uintptr_t libc_heap_top(void)
{
#ifdef __AVR__
    return (uintptr_t)__brkval;
#elif defined(RW_REPLACE_MALLOC)
    return 0;
#else
    extern void *sbrk(ptrdiff_t change) __attribute__((weak)), *_sbrk(ptrdiff_t change) __attribute__((weak));
    return (uintptr_t)(sbrk ? sbrk(0) : _sbrk ? _sbrk(0) : NULL);
#endif
}

static bool libc_heap_reaches(uintptr_t address, const void *top)
{
    uintptr_t end = libc_heap_top();
    return end > address && end <= (uintptr_t)top;
}

enum rw_guard rw_guard_stack(enum rw_guard kind, void *limit, void *top, size_t size)
{
    return libc_heap_reaches((uintptr_t)limit - size, top) ? RW_GUARD_NONE : rw_guard_own_stack(kind, limit, top, size);
}

void rw_guard_statics(uintptr_t *canary, size_t size, void *top)
{
    if (take_stack((uintptr_t)canary + size, top))
        arm_guard(RW_GUARD_CANARY, size);
}

void rw_stack_reset_watermark(void)
{
    const struct rw_stack *stack = &rw_stack_state;
    if (stack->painted_from && !libc_heap_reaches(stack->limit, (const void *)stack->top))
        rw_stack_repaint();
}

static uintptr_t limit_above(uintptr_t heap_top, enum rw_guard kind, size_t size)
{
#ifdef __AVR__
    heap_top += HEADER; /* there the heap writes a new block's header before it tells of the new top */
#endif
    return round_up_to(heap_top, kind == RW_GUARD_MPU ? size : kind == RW_GUARD_LIMIT ? 8 : sizeof(uintptr_t)) + size;
}

static void follow_heap(uintptr_t old_top, uintptr_t new_top)
{
    struct rw_stack *stack = &rw_stack_state;
    enum rw_guard kind = (enum rw_guard)shared_guard_kind;
    size_t size = shared_guard_size;
    uintptr_t limit = limit_above(new_top, kind, size), pointer = rw_port_guarded_pointer();
    (void)old_top;
    if (limit == stack->limit)
        return;
    /* With the guard taken away, the watermark must still keep off the heap. */
    if (stack->armed != RW_STACK_ARMED) {
        rw_stack_follow(limit);
        return;
    }
    if (canary_damaged())
        overflow_at(pointer);
    if (!lift_guard())
        shared_guard_kind = kind = size ? RW_GUARD_CANARY : RW_GUARD_NONE;
    /* A margin too small for the guard must not put it on the live stack. */
    if (limit > stack->top || (pointer >= new_top && pointer < limit + GUARD_CLEARANCE)) {
        kind = RW_GUARD_NONE;
        limit = round_up_to(new_top, sizeof(uintptr_t));
    }
    rw_stack_follow(limit);
    set_guard(kind, size);
}

static void hold_heap(bool hold)
{
#ifdef __AVR__
    /* The heap's lock would link all of its state. */
    static lock_state_t state;
    if (hold)
        state = port_lock();
    else
        port_unlock(state);
#else
    if (hold)
        heap_lock();
    else
        heap_unlock();
#endif
}

enum rw_guard rw_guard_above_heap(enum rw_guard kind, void *top, size_t size, size_t margin)
{
    if (!rw_heap_top())
        return RW_GUARD_NONE;
    size -= size % sizeof(uintptr_t);
    if (kind == RW_GUARD_PMP || (kind == RW_GUARD_MPU && (!size || size & (size - 1))))
        kind = RW_GUARD_CANARY;
    rw_set_stack_margin(margin + (kind == RW_GUARD_MPU ? 2 * size : size));
    /* With the heap held, so that nothing is allocated where the guard is about to go. */
    hold_heap(true);
    uintptr_t heap_top = (uintptr_t)rw_heap_top();
    bool is_taken = heap_top < (uintptr_t)top && !libc_heap_reaches(heap_top, top) &&
                    take_stack(limit_above(heap_top, kind, size), top);
    if (is_taken) {
        rw_stack_state.hold_heap = hold_heap;
        rw_stack_state.painted_from = (uintptr_t)top;
        shared_guard_kind = (uint8_t)arm_guard(kind, size);
        shared_guard_size = size;
        rw_set_top_watcher(follow_heap);
    }
    hold_heap(false);
    if (!is_taken)
        return RW_GUARD_NONE;
    rw_stack_repaint();
    return (enum rw_guard)shared_guard_kind;
}

enum rw_guard rw_guard_shared_stack(enum rw_guard kind, void *top, size_t size, size_t margin)
{
#ifndef __AVR__
    heap_first_use();
#endif
    return rw_guard_above_heap(kind, top, size, margin);
}

void rw_unguard_stack(void)
{
    rw_stack_state.armed = 0;
#ifndef __AVR__
    if (rw_stack_state.fence)
        lift_fence();
#endif
    lift_guard();
}

enum rw_guard rw_stack_guard(void)
{
#ifndef __AVR__
    if (rw_stack_state.fence)
        return (enum rw_guard)rw_stack_state.fence;
#endif
    return (enum rw_guard)rw_stack_state.kind;
}

#ifdef RW_STACK_CHECK_CALLS
/* What -finstrument-functions calls once a function has made its frame, and before it returns. */
__attribute__((no_instrument_function, used)) void __cyg_profile_func_enter(void *function, void *caller)
{
    const struct rw_stack *stack = &rw_stack_state;
    uintptr_t pointer = (uintptr_t)__builtin_frame_address(0);
    (void)function, (void)caller;
    if (stack->armed == RW_STACK_ARMED && (pointer < stack->limit || canary_damaged()))
        overflow_at(pointer);
}

__attribute__((no_instrument_function, used)) void __cyg_profile_func_exit(void *function, void *caller)
{
    __cyg_profile_func_enter(function, caller);
}
#endif

#endif
