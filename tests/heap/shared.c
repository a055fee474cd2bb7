/* lint: arm */
/* The heap and the main stack in one RAM. */
#include "heap/harness.h"

#ifdef __AVR__
#include <avr/io.h>
#define add_shared() ((void)0)
#else
extern char __stack[], __heap_start[];

static void add_shared(void)
{
    char *start = __stack - __heap_start > 20000 ? __stack - 20000 : __heap_start;
    CHECK(rw_add_shared_region("ram", start, (size_t)(__stack - start), NULL) == 0);
    CHECK(rw_add_shared_region("again", arena, 1024, NULL) == RW_ERROR_OVERLAP);
}
#endif

#ifdef __OPTIMIZE__
enum { MARGIN = 500, HEAP_FRAMES = 400, TASK_STACK = 640 };
#else
enum { MARGIN = RW_STACK_MARGIN, HEAP_FRAMES = 900, TASK_STACK = 1600 };
#endif

#if !RW_DEBUG
TEST(it_reuses_holes_then_grows_and_shrinks)
{
    add_shared();
    char *empty = rw_heap_top();
    size_t free_ram = rw_free_ram();
    void *tiny = rw_malloc(1), *wall = rw_malloc(20), *hole = rw_malloc(40), *last = rw_malloc(20);
    char *top = rw_heap_top();
    CHECK(top > (char *)last && free_ram - rw_free_ram() == (size_t)(top - empty));
    rw_free(tiny);
    rw_free(hole);
    CHECK(rw_free_ram() > free_ram - 81 && rw_malloc(1) == tiny && rw_malloc(40) == hole && rw_heap_top() == top);
    CHECK(rw_realloc(last, 200) == last && rw_heap_top() > (void *)top);
    rw_free(hole);
    rw_free(last);
    CHECK(rw_heap_top() == (char *)hole - HEADER_SIZE);
    rw_free(last);
    CHECK(take_fault() == RW_FAULT_DOUBLE_FREE);
    rw_free(tiny);
    rw_free(wall);
    CHECK(rw_heap_top() == empty && rw_free_ram() == free_ram);
}
#endif

/* Returns the gap that is left below this function's frame. */
static __attribute__((noinline)) size_t fill_from_depth(size_t depth)
{
    volatile char frame[depth];
    frame[0] = 1;
    for (size_t size = 100; size; size /= 8)
        while (rw_malloc(size))
            continue;
    CHECK(frame[0] == 1);
    return (size_t)((char *)frame - (char *)rw_heap_top());
}

TEST(it_stops_a_margin_below_the_stack)
{
    add_shared();
    rw_set_stack_margin(MARGIN);
    size_t gap = fill_from_depth(800);
    CHECK(gap >= MARGIN && gap < MARGIN + HEAP_FRAMES && rw_malloc(400));
    gap = fill_from_depth(1);
    CHECK(gap >= MARGIN && gap < MARGIN + HEAP_FRAMES && !rw_malloc(400));
}

#ifndef __AVR__
TEST(a_guarantee_can_have_its_reserve)
{
    add_shared();
    CHECK(rw_set_reserve("ram", 2000, false) == 0);
    fill_from_depth(1);
    CHECK(!rw_malloc(1000) && rw_alloc("ram!", 1000));
}

static __attribute__((noinline)) void fail_from_depth(size_t depth)
{
    volatile char frame[depth];
    frame[0] = 1;
    CHECK(!rw_malloc(8000) && frame[0] == 1);
}

TEST(a_stack_that_was_deep_does_not_close_the_holes_beside_a_reserve)
{
    add_shared();
    void *hole = rw_malloc(300), *wall = rw_malloc(300);
    size_t room = rw_free_ram();
    rw_free(hole);
    CHECK(wall && rw_set_reserve("ram", room - 1500, false) == 0);
    fail_from_depth(2000);
    CHECK(rw_malloc(200));
}

static void *move_break(ptrdiff_t change)
{
    static uintptr_t used;
    uintptr_t before = rw_move_break(&used, ARENA_SIZE, change);
    return before == UINTPTR_MAX ? (void *)before : arena + before;
}

TEST(the_largest_free_block_does_not_span_the_c_library_s_memory)
{
    uintptr_t start = (uintptr_t)arena;
    rw_add_libc_region("ram", NULL, &(struct rw_libc_range){start, start, start + ARENA_SIZE, 0, move_break, true});
    void *blocks[20];
    for (int i = 0; i < 20; i++)
        blocks[i] = rw_malloc(60);
    CHECK(move_break(ARENA_SIZE / 2) != (void *)-1);
    for (int i = 0; i < 20; i++)
        rw_free(blocks[i]);
    CHECK(rw_malloc(stats_at(0).largest_free) && !rw_check_heap());
}

static void ignore_failure(size_t size, const char *tags, enum rw_failure_cause cause)
{
    (void)size, (void)tags, (void)cause;
}

TEST(the_first_margin_holds_the_deepest_call_and_an_interrupt)
{
    enum { INTERRUPT_FRAME = 108 };
    add_shared();
    void *aligned = rw_aligned_alloc(64, 8);
    fill_from_depth(1);
    volatile char *top = rw_heap_top();
    for (size_t at = 0; at < INTERRUPT_FRAME; at++)
        top[at] = 0x5a;
    rw_set_failure_hook(ignore_failure);
    CHECK(!rw_alloc_aligned("fast,default", 64, 2000) && !rw_realloc(aligned, 2000) && !rw_aligned_alloc(64, 2000));
    for (size_t at = 0; at < INTERRUPT_FRAME; at++)
        CHECK(top[at] == 0x5a);
}

TEST(the_least_margin_holds_a_plain_call_that_fails)
{
    add_shared();
    rw_set_stack_margin(0);
    unsigned char *last = NULL;
    for (unsigned char *block; (block = rw_malloc(60)); last = block)
        memset(block, 0x5a, 60);
    CHECK(last && !rw_realloc(last, 2000));
    for (size_t at = 0; at < 60; at++)
        CHECK(last[at] == 0x5a);
}
#endif

static uintptr_t watched_top;

static void watch_top(uintptr_t old_top, uintptr_t new_top)
{
    CHECK(old_top == watched_top);
    watched_top = new_top;
}

TEST(the_watcher_always_knows_the_top)
{
    add_shared();
    watched_top = (uintptr_t)rw_heap_top();
    rw_set_top_watcher(watch_top);
    void *blocks[5] = {0};
    for (int call = 0; call < 400; call++) {
        void **block = &blocks[random_below(5)];
        *block = *block ? rw_realloc(*block, random_below(3) * 70)
                        : rw_aligned_alloc(1u << random_below(6), random_below(99));
        CHECK(watched_top == (uintptr_t)rw_heap_top() && !rw_check_heap());
    }
}

static void *task_blocks[2];

static void modest_task(void)
{
    task_blocks[0] = rw_malloc(300);
    task_blocks[1] = rw_malloc(rw_free_ram() + 100);
}

static __attribute__((noinline)) void run_task_on(void *stack_top, void (*task)(void))
{
#if defined(__AVR__)
    static uint16_t main_stack;
    main_stack = SP;
    SP = (uint16_t)stack_top - 1;
    task();
    SP = main_stack;
#elif defined(__riscv)
    __asm__ volatile("mv s1, sp\n mv sp, %0\n jalr %1\n mv sp, s1"
                     :
                     : "r"(stack_top), "r"(task)
                     : "s1", "ra", "a0", "a1", "a2", "a3", "a4", "a5", "a6", "a7", "t0", "t1", "t2", "t3", "t4", "t5",
                       "t6", "memory");
#else
    __asm__ volatile("msr psp, %0\n movs r0, #2\n msr control, r0\n isb\n blx %1\n movs r0, #0\n msr control, r0\n isb"
                     :
                     : "r"(stack_top), "r"(task)
                     : "r0", "r1", "r2", "r3", "ip", "lr", "cc", "memory");
#endif
}

TEST(a_task_with_its_stack_elsewhere_can_grow_it)
{
    add_shared();
    run_task_on(arena + TASK_STACK, modest_task);
    CHECK(task_blocks[0] && !task_blocks[1]);
    char *stack_in_heap = rw_malloc(TASK_STACK);
    run_task_on(stack_in_heap + TASK_STACK, modest_task);
    CHECK(task_blocks[0] && !task_blocks[1]);
}

#ifdef __arm__
static void greedy_task(void)
{
    for (size_t size = 100; size; size /= 8)
        while (rw_malloc(size))
            continue;
}

TEST(a_task_with_its_stack_in_the_main_stack_leaves_that_alone)
{
    add_shared();
    _Alignas(8) char stack[2000];
    run_task_on(stack + sizeof stack, greedy_task);
    CHECK((uintptr_t)rw_heap_top() + RW_STACK_MARGIN <= (uintptr_t)stack);
}
#endif
