/* lint: avr -DARENA_SIZE=100 */
/* avr-libc's variables keep their meaning, and external RAM is a tagged region. */
#include <avr/interrupt.h>
#include <avr/io.h>
#include <stdlib.h>

#include "heap/external_ram.h"
#include "heap/harness.h"

extern char __heap_start, *__brkval;
extern struct free_chunk {
    size_t size;
    struct free_chunk *next;
} * __flp;

TEST(brkval_is_zero_and_then_the_top)
{
    size_t before = rw_free_ram(), gap = SP - (size_t)&__heap_start - __malloc_margin;
    CHECK(__brkval == NULL && before <= gap && before > gap - 40);
    char *block = rw_malloc(12), *second = rw_malloc(5);
    CHECK(block == &__heap_start + 2 && second == block + 14 && __brkval == &__heap_start + 21);
    rw_free(second);
    CHECK(__brkval == &__heap_start + 14 && rw_alloc("ram", 5) == second && !rw_alloc("exec", 1));
    rw_free(block);
    CHECK(__flp == (void *)&__heap_start && __flp->size == 12 && !__flp->next && rw_free_ram() == before - 7);
    rw_free(block);
    CHECK(take_fault() == RW_FAULT_DOUBLE_FREE && !rw_realloc(block, 4) && take_fault() == RW_FAULT_DOUBLE_FREE);
    rw_free(arena + 8);
    CHECK(take_fault() == RW_FAULT_BAD_POINTER && !rw_malloc(SIZE_MAX) && !rw_realloc(second, SIZE_MAX));
}

TEST(a_block_meets_dma_cached_where_there_are_no_lines)
{
    CHECK(rw_add_region("far", arena, ARENA_SIZE, "dma-cached") == 0);
    void *block = rw_alloc("far!,dma-cached", 5);
    CHECK(block && rw_meets("dma-cached", block, 5));
}

TEST(the_heap_can_be_given_fixed_ends)
{
    __malloc_heap_start = (char *)arena;
    __malloc_heap_end = (char *)arena + 100;
    CHECK(!rw_malloc(99) && rw_malloc(98) == arena + 2 && !rw_malloc(1));
}

static void *blocks_of_interrupt[2];
static volatile unsigned ticks;

ISR(TIMER0_OVF_vect)
{
    rw_free(blocks_of_interrupt[ticks % 2]);
    blocks_of_interrupt[ticks % 2] = rw_malloc(ticks % 23);
    ticks++;
}

TEST(the_direct_path_survives_traffic_and_interrupts)
{
    uint8_t *blocks[8] = {0};
    TIMSK0 = 1 << TOIE0;
    TCCR0B = 2;
    sei();
    for (int call = 0; call < 3000; call++) {
        uint8_t slot = random_below(8), size = random_below(5) * random_below(12);
        CHECK(!blocks[slot] || *blocks[slot] == slot);
        blocks[slot] = size || blocks[slot] ? rw_realloc(blocks[slot], size) : NULL;
        CHECK(!size == !blocks[slot] && !rw_check_heap());
        if (size)
            memset(blocks[slot], slot, size);
    }
    cli();
    TCCR0B = 0;
    for (uint8_t slot = 0; slot < 8; slot++)
        rw_free(blocks[slot]);
    rw_free(blocks_of_interrupt[0]);
    rw_free(blocks_of_interrupt[1]);
    CHECK(ticks > 100 && __brkval == &__heap_start && !__flp);
}

TEST(avr_libc_can_allocate_beside_us)
{
    char *theirs = malloc(10), *ours = rw_malloc(10), *more = malloc(10);
    CHECK(ours == theirs + 12 && more == ours + 12);
    free(theirs);
    CHECK(rw_malloc(10) == theirs);
    free(more);
}

#ifdef XMCRA
TEST(a_heap_that_is_full_to_the_last_address_refuses)
{
    put_the_heap_at_the_end_of_external_ram();
    CHECK(!rw_malloc(SIZE_MAX) && !rw_malloc(252) && rw_malloc(251) == (void *)0xff02 && !rw_malloc(1));
    CHECK(!rw_check_heap());
    char *top = __brkval;
    __brkval = (char *)0xffff;
    CHECK(!rw_malloc(1));
    __brkval = top;
}

TEST(external_ram_is_a_tagged_region)
{
    XMCRA = 1 << SRE;
    CHECK(rw_add_region("xmem", (void *)0x2200, 0xde00, "large") == 0);
    char *large = rw_alloc("large", 50000), *small = rw_malloc(10);
    CHECK(lies_in(large, "xmem") && lies_in(small, "ram") && !rw_malloc(9000) &&
          lies_in(rw_alloc("large,internal", 8), "ram"));
    large[49999] = 1;
    CHECK(rw_realloc(large, 56000) == large && large[49999] == 1 && lies_in(rw_alloc("large", 900), "ram"));
    rw_free(large);
    rw_free(small);
    CHECK(stats_at(0).used == 0 && stats_at(0).largest_free > 56700 && stats_at(0).fallbacks == 1);
}
#endif
