/* What the guard, the watermark and the ports share. */
#ifndef RW_STACK_STATE_H
#define RW_STACK_STATE_H

#include "port/linkage.h"
#include "ramwright.h"

#if defined(__ARM_ARCH_PROFILE) && __ARM_ARCH_PROFILE == 'M'
#define RW_GUARD_CORTEX_M 1
#define RW_HAS_STACK_PORT 1
#elif (defined(__riscv) && __riscv_xlen == 32 && !RW_HOSTED) || defined(__AVR__)
#define RW_HAS_STACK_PORT 1
#endif

#define RW_STACK_PAINT ((uintptr_t)0xC5C5C5C5UL)

/* Faults can come before start-up has cleared the state, so a flag would not do. */
#define RW_STACK_ARMED ((uintptr_t)0x5AFE57ACUL)

struct rw_stack {
    /* The fault entries, which have no stack to run C on, read these words by position. */
    uintptr_t armed;
    uintptr_t top;
    uintptr_t limit;         /* the lowest byte that the stack may use */
    uintptr_t size;          /* of the guard, below the limit */
    uintptr_t kind;          /* the guard that is set now */
    uintptr_t overflowed_at; /* the stack pointer, once the overflow is found; for a debugger too */
    rw_fault_handler *const *handler;
    uintptr_t floor; /* no other stack lies between here and the limit; UINTPTR_MAX while no guard is set */
#ifndef __AVR__
    uintptr_t fence; /* the hardware that backs the canary at the bottom of a RAM */
#endif
    void (*hold_heap)(bool hold); /* keeps the limit still, if it can move */

    uintptr_t painted_from; /* above the limit when a heap has given back more than was painted again; 0 for no paint */
    uintptr_t deepest;      /* the lowest mark among those that the heap has since covered */
    uintptr_t highest_limit; /* since the paint was last whole */
    uintptr_t lowest_gap;    /* before that */
};
extern struct rw_stack rw_stack_state;

#ifdef RW_HAS_STACK_PORT

/* Paints what lies in this range and below the running code's own stack frame. */
INTERNAL void rw_stack_paint(uintptr_t from, uintptr_t to);

/* Paints all the free stack, and starts the watermark afresh. */
INTERNAL void rw_stack_repaint(void);

/* Keeps the watermark right while the limit moves. The old guard is already lifted. */
INTERNAL void rw_stack_follow(uintptr_t limit);

/* The port: the main stack's pointer on Cortex-M (0 for an unprivileged task), and the running code's elsewhere.
 * Inlined, it could be read before the caller has made its frame, which would then be painted over. */
INTERNAL uintptr_t rw_port_guarded_pointer(void);

/* Whether this hardware guard exists, is free, and fits there. */
INTERNAL bool rw_port_guard_usable(enum rw_guard kind, uintptr_t limit, size_t size);
INTERNAL void rw_port_guard_set(uintptr_t limit, size_t size);

/* False if other code has taken the hardware over; it is then left alone. */
INTERNAL bool rw_port_guard_lift(uintptr_t limit, size_t size);

#ifndef __AVR__
/* With the MPU on, unprivileged code can touch only what a region grants. This grants it all, or takes that back. */
INTERNAL void rw_port_open_to_unprivileged(bool open);
#endif

/* Whether the fault being handled came from the hardware guard. */
INTERNAL bool rw_port_guard_tripped(void);

/* Goes to rw_stack_report with interrupts off, on the stack started afresh. */
INTERNAL __attribute__((noreturn)) void rw_port_restart_stack(uintptr_t top);

#endif

#endif
