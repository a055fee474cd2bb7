/* Statistics, the integrity check, the walker, the trace and the debug build. */
#include <stdio.h>

#include "heap/harness.h"

TEST(statistics_add_up)
{
    add_part("ram", 0, 1, NULL);
    struct rw_stats empty = stats_at(0);
    CHECK(empty.used == 0 && empty.free > ARENA_SIZE - 900 * sizeof(void *) / 4 && empty.lowest_free == empty.free &&
          empty.is_default);
    void *first = rw_malloc(1000), *second = rw_malloc(20);
    struct rw_stats full = stats_at(0);
    CHECK(full.used >= 1020 && full.used < 1140 && full.used + full.free == empty.free && full.used_blocks == 2);
    rw_free(first);
    struct rw_stats after = stats_at(0);
    CHECK(after.lowest_free == full.free && after.free_blocks == 2 && after.smallest_free >= 1000 &&
          after.smallest_free < 1020);
    CHECK(rw_free_ram() == after.free && !rw_malloc(after.largest_free + 1) && stats_at(0).failures == 1);
    rw_free(second);
    stats_at(0);
    rw_reset_lowest_free();
    CHECK(stats_at(0).lowest_free == empty.free && !rw_stats_at(2, &after) && !rw_stats_for("psram!", &after));
}

TEST(the_check_finds_an_overrun)
{
    add_part("ram", 0, 1, NULL);
    unsigned char *first = rw_malloc(40), *second = rw_malloc(40), saved[64];
    size_t beyond = (size_t)(second - first) - 40;
    memcpy(saved, first + 40, beyond);
    memset(first + 40, 0x33, beyond);
    CHECK(rw_check_heap() == (RW_DEBUG ? first : second));
    memcpy(first + 40, saved, beyond);
}

#if !RW_DEBUG
TEST(the_check_finds_a_write_after_free)
{
    add_part("ram", 0, 1, NULL);
    for (size_t size = 40; size < ARENA_SIZE / 2; size *= 12) {
        unsigned char *block = rw_malloc(size), saved[sizeof(void *)];
        CHECK(rw_malloc(size / 8));
        rw_free(block);
        memcpy(saved, block, sizeof saved);
        memset(block, 0x11, sizeof saved);
        CHECK(rw_check_heap());
        memcpy(block, saved, sizeof saved);
    }
}
#endif

static void free_used_block(const struct rw_block_info *block, void *count)
{
    if (block->used) {
        CHECK(block->size >= 30 && lies_in(block->address, block->region) &&
              (ALIGNMENT == 1 || !block->caller == !RW_DEBUG));
        ++*(int *)count;
        rw_free(block->address);
    }
}

TEST(the_walker_sees_each_block_once_while_they_are_freed)
{
    add_part("ram", 0, 2, NULL);
    add_part("fast", 1, 2, "x");
    for (size_t i = 0; i < 10; i++)
        CHECK(rw_alloc(i % 2 ? "fast" : "", 30 + i * ARENA_SIZE / 200));
    int count = 0;
    rw_walk(free_used_block, &count);
    CHECK(count == 10 && stats_at(0).used + stats_at(1).used == 0);
}

static char trace[120];

static void keep_line(const char *line)
{
    strncat(trace, line, sizeof trace - strlen(trace) - 1);
}

TEST(the_trace_has_a_line_for_each_call)
{
    add_part("ram", 0, 1, NULL);
    rw_set_trace(keep_line);
    void *block = rw_malloc(50);
    CHECK(rw_realloc(block, 20) == block && rw_alloc_aligned(" fast, dma? ", 64, 7));
    rw_free(block);
    rw_set_trace(NULL);
    rw_free(rw_malloc(1));
    unsigned first, resized, second, freed;
    int end = 0;
    CHECK(sscanf(trace, "a %u 50\nr %u 20\na %u 7 fast,dma? @64\nf %u\n%n", &first, &resized, &second, &freed, &end) ==
          4);
    CHECK(resized == first && freed == first && second != first && trace[end] == '\0');
}

#if RW_DEBUG
TEST(an_aligned_request_may_have_blocks_that_are_held_back)
{
    add_part("ram", 0, 1, NULL);
    /* The hole that follows is then not aligned, and has no room to become so. */
    CHECK(rw_aligned_alloc(256, 1));
    void *hole = rw_malloc(240), *wall = rw_malloc(1), *held = rw_malloc(ARENA_SIZE / 2);
    CHECK(wall && held && rw_malloc(stats_at(0).largest_free));
    rw_free(hole);
    CHECK(stats_at(0).free);
    rw_free(held);
    CHECK(rw_aligned_alloc(256, 200));
}

TEST(red_zones_catch_one_byte_on_either_side)
{
    add_part("ram", 0, 1, NULL);
    for (size_t size = 0; size < 20; size++)
        for (int side = 0; side < 2; side++) {
            unsigned char *block = rw_malloc(size), *byte = side ? block + size : block - 1;
            *byte ^= 1;
            CHECK(rw_check_heap() == block);
            rw_free(block);
            CHECK(take_fault() == RW_FAULT_CORRUPTION && fault_address == (uintptr_t)block);
            *byte ^= 1;
            rw_free(block);
        }
}

static void expect_caller_here(const struct rw_block_info *block, void *function)
{
    CHECK(!block->used || (uintptr_t)block->caller - (uintptr_t)function < 1000);
}

TEST(every_call_keeps_its_own_caller)
{
    add_part("ram", 0, 1, NULL);
    size_t count = 1;
    CHECK(rw_calloc(1, 1) && rw_aligned_alloc(1, 1) && rw_aligned_alloc(64, 1) && rw_alloc_zeroed("ram", 1, 1) &&
          rw_array("", &count, 1) && rw_array_filled("", &count, 1, "") && rw_array_copied("", &count, 1, ""));
    rw_walk(expect_caller_here, (void *)every_call_keeps_its_own_caller);
}

TEST(poison_catches_a_write_after_free)
{
    add_part("ram", 0, 1, NULL);
    unsigned char *block = rw_malloc(40);
    rw_free(block);
    CHECK(block[0] == 0xdd && block[39] == 0xdd);
    block[20] = 0;
    CHECK(rw_check_heap() == block);
    for (int i = 0; i < 8; i++)
        rw_free(rw_malloc(8));
    CHECK(take_fault() == RW_FAULT_CORRUPTION && fault_address == (uintptr_t)block);
}
#endif
