/* lint: avr -DARENA_SIZE=100 */
/* An AVR's heap beside a guard for the shared stack, which is then the program's only feature. */
#include <avr/interrupt.h>

#include "heap/external_ram.h"
#include "heap/harness.h"

static enum rw_guard guard_the_stack(void)
{
    return rw_guard_shared_stack(RW_GUARD_CANARY, (void *)(RAMEND + 1), 8, 200);
}

TEST(a_new_header_leaves_the_canary_whole)
{
    CHECK(guard_the_stack() == RW_GUARD_CANARY && rw_malloc(10) && rw_malloc(1));
    rw_stack_check();
}

static bool could_be_interrupted;

static void note_interrupts(enum rw_fault_kind kind, uintptr_t address, uintptr_t detail)
{
    (void)address, (void)detail;
    could_be_interrupted = kind == RW_FAULT_DOUBLE_FREE && SREG & 1 << SREG_I;
}

TEST(the_fault_handler_runs_with_the_lock_released)
{
    CHECK(guard_the_stack() == RW_GUARD_CANARY);
    rw_set_fault_handler(note_interrupts);
    void *block = rw_malloc(10);
    rw_free(block);
    sei();
    rw_free(block);
    CHECK(could_be_interrupted);
}

#ifdef XMCRA
TEST(a_heap_in_external_ram_gives_the_stack_no_guard)
{
    put_the_heap_at_the_end_of_external_ram();
    while (rw_malloc(1))
        continue;
    CHECK(guard_the_stack() == RW_GUARD_NONE);
}
#endif
