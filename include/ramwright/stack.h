/* The main stack: a guard against overflow, and how deep it has been. A generated board turns this on by itself.
 * docs/stack-guards.md says what each guard can miss. On a PC and on Xtensa there is no guard, and every size is 0. */
#ifndef RAMWRIGHT_STACK_H
#define RAMWRIGHT_STACK_H

#include "ramwright/config.h"

RW_BEGIN_C

enum rw_guard {
    RW_GUARD_NONE,  /* the watermark alone */
    RW_GUARD_LIMIT, /* MSPLIM, on Armv8-M Mainline */
    RW_GUARD_MPU,   /* the highest MPU region of Armv6-M and Armv7-M */
    RW_GUARD_PMP,   /* RISC-V's PMP entry 7, locked until reset */
    RW_GUARD_CANARY /* a pattern that rw_stack_check looks at */
};

/*
 * Guards the stack that runs down from `top` to `limit`, and paints its free part for the watermark. Call it once, on
 * that stack, in privileged mode. The guard takes the `size` bytes below `limit`. For the MPU and the PMP, `size` is a
 * power of two, 32 or more (256 on Armv6-M), and `limit` is a multiple of it.
 *
 * Returns the guard in force. That is a canary if the one asked for is missing, taken, or cannot have this size and
 * place, and none if `size` is 0 as well. If the caller is not on that stack, or the C library's heap has already
 * taken some of it, nothing is done.
 *
 * An overflow ends the program. The fault handler gets RW_FAULT_STACK_OVERFLOW, with interrupts off and the stack
 * started afresh from `top`. It must not use the heap. If it returns, the CPU waits for a reset.
 */
enum rw_guard rw_guard_stack(enum rw_guard kind, void *limit, void *top, size_t size);

/* The same for a stack that shares its RAM with the heap: the guard follows the heap's top. Add the shared region
 * first, unless RW_REPLACE_MALLOC does. This sets the heap's margin to `margin` plus what the guard needs. The PMP
 * cannot move, so it gives a canary.
 */
enum rw_guard rw_guard_shared_stack(enum rw_guard kind, void *top, size_t size, size_t margin);

/* Takes the guard away, as before a jump to another program. A PMP entry stays. */
void rw_unguard_stack(void);

/* The guard in force. */
enum rw_guard rw_stack_guard(void);

/* Raises the fault if the canary is damaged or the stack pointer is below the limit. A pointer that may be on another
 * stack, such as a coroutine's, counts only if the caller's own frame begins on the main one. First in a fault or trap
 * handler of your own, it also raises the fault if a hardware guard was the cause. Otherwise it returns. */
void rw_stack_check(void);
void rw_stack_check_frame(const void *frame_top);
#ifdef __GNUC__
#define rw_stack_check() rw_stack_check_frame(__builtin_dwarf_cfa())
#endif

/* The most bytes that the stack has held, by the lowest word whose paint is gone. Time grows with the unused part. */
size_t rw_stack_watermark(void);

/* Bytes from the stack pointer down to the limit, or to the guard above a shared heap. On RISC-V and AVR, a task with a
 * stack of its own cannot see the main one's pointer, and gets rw_stack_lowest_gap. */
size_t rw_stack_gap(void);

/* The least that the gap has been. Where heap and stack peaked at different times it may be less, as if they had
 * peaked together. */
size_t rw_stack_lowest_gap(void);

/* Paints the free stack again, and forgets the watermark and the lowest gap. Call it on the main stack. Others may use
 * the heap meanwhile. It does nothing if the C library's heap has passed the limit. */
void rw_stack_reset_watermark(void);

#if defined(__ARM_ARCH_PROFILE) && __ARM_ARCH_PROFILE == 'M'

/* Defines `name` for the vector table's HardFault, MemManage, BusFault, UsageFault or SysTick entry. It raises the
 * fault after an overflow. In every other case, and when no fault handler is set, `next` runs as if it stood in the
 * table itself. */
#define RW_GUARDED_HANDLER(name, next)                                                                              \
    void name(void);                                                                                                \
    __attribute__((naked, used, no_instrument_function)) void name(void)                                            \
    {                                                                                                               \
        __asm__("mov r3, lr\n bl rw_stack_fault_entry\n mov lr, r3\n ldr r3, =%c0\n bx r3\n .ltorg" : : "i"(next)); \
    }

/* The same for a vector table that you cannot edit, once a guard is in force. It copies `count` vectors, the first 16
 * included, to `table`, and points VTOR there. `table` is aligned to its size rounded up to a power of two, and to 256
 * at least. Returns false, and does nothing, if there is no VTOR or no guard, the CPU has more interrupts than that, or
 * the vectors are already in RAM. If the program may restart without a reset, keep `table` where start-up leaves it
 * alone. */
bool rw_guard_vectors(uintptr_t *table, size_t count);

#elif defined(__riscv) && !RW_HOSTED

#define RW_RESTORE_GP ".option push\n .option norelax\n la gp, __global_pointer$\n .option pop"

/* Defines `name` for mtvec. It raises the fault after an overflow. Otherwise `next`, which must lie within 1 MiB of it,
 * runs as if it stood in mtvec itself. It borrows 16 bytes of the stack, and gp, which must be __global_pointer$. */
#define RW_GUARDED_HANDLER(name, next)                                                                         \
    void name(void);                                                                                           \
    __attribute__((naked, used, aligned(4), no_instrument_function)) void name(void)                           \
    {                                                                                                          \
        __asm__(".option push\n .option norelax\n"                                                             \
                "lw gp, rw_stack_state + 8\n bgeu sp, gp, 1f\n lw gp, rw_stack_state + 28\n bgeu gp, sp, 1f\n" \
                ".option pop\n" RW_RESTORE_GP "\n tail rw_stack_overflow_entry\n"                              \
                "1: " RW_RESTORE_GP "\n addi sp, sp, -16\n sw ra, 0(sp)\n call rw_stack_fault_entry\n"         \
                "lw ra, 0(sp)\n addi sp, sp, 16\n j %0"                                                        \
                :                                                                                              \
                : "i"(next));                                                                                  \
    }

#endif

/* ---- For generated boards ---- */

/* As rw_guard_stack, where the linker has kept every heap out of the stack. */
enum rw_guard rw_guard_own_stack(enum rw_guard kind, void *limit, void *top, size_t size);

/* As rw_guard_shared_stack, while the heaps are being added. */
enum rw_guard rw_guard_above_heap(enum rw_guard kind, void *top, size_t size, size_t margin);

/* Where a heap that tells nobody of its top lies below the stack: a canary among the statics, and no watermark. */
void rw_guard_statics(uintptr_t *canary, size_t size, void *top);

/* For a canary at the bottom of a RAM. There is no RAM down to `floor`, so a stack pointer above it has overflowed. */
void rw_stack_has_floor(uintptr_t floor);

/* Backs that canary with MSPLIM, or with an MPU region or PMP entry over the 64 KiB below the RAM. */
void rw_fence_stack(enum rw_guard kind);

/* On Armv8-M, if the program defines this, a fault that is no overflow calls it. After true, the access is retried. */
bool rw_mend_fault(void);

/* ---- Exported only because the runtime's assembly names them. Not for applications. ---- */

#ifdef __GNUC__
/* Raises the fault for the overflow that has been found. */
__attribute__((noreturn)) void rw_stack_report(void);

/* On a Cortex-M, the table that rw_guard_vectors has copied. */
extern const uintptr_t *rw_stack_own_vectors;
#endif

RW_END_C

#endif
