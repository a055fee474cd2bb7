/* Seeded random calls against a simple model: every live block keeps its own bytes, its place and its guarantees. */
#include "heap/harness.h"

enum { SLOTS = ARENA_SIZE < 16384 ? 24 : 160 };
#ifndef CALLS
#define CALLS 6000
#endif

static struct slot {
    unsigned char *block;
    size_t size;
    const char *tags;
} slots[SLOTS];

static void verify(const struct slot *slot, size_t size)
{
    for (size_t at = 0; at < size; at++)
        CHECK(slot->block[at] == (unsigned char)(at * 7 + (size_t)(slot - slots)));
}

static void adopt(struct slot *slot, unsigned char *block, size_t size)
{
    size_t usable = rw_usable_size(block);
    CHECK((uintptr_t)block % ALIGNMENT == 0 && usable >= size);
    CHECK((block >= arena && block + usable <= arena + ARENA_SIZE) || (ALIGNMENT == 1 && slot->tags));
    CHECK(rw_meets(slot->tags, block, usable));
    slot->block = block;
    slot->size = usable;
    for (size_t at = 0; at < usable; at++)
        block[at] = (unsigned char)(at * 7 + (size_t)(slot - slots));
}

static size_t random_size(void)
{
    return random_below(random_below(8) ? 2u << random_below(8) : ARENA_SIZE >> (3 + random_below(4)));
}

static void allocate(struct slot *slot, bool with_tags)
{
    static const char *const requests[] = {"fast", "dma", "fast,dma", "large?,none", "dma-cached", "slow!", "dma?"};
    static rw_handle handle = RW_HANDLE("fast,internal");
    size_t size = random_size(), alignment = (size_t)1 << random_below(8);
    unsigned char *block;
    slot->tags = NULL;
    switch (random_below(with_tags ? 7 : 3)) {
    case 0:
        block = rw_calloc(1, size);
        for (size_t at = 0; block && at < size; at++)
            CHECK(block[at] == 0);
        break;
    case 3:
        block = rw_aligned_alloc(alignment, size);
        CHECK((uintptr_t)block % alignment == 0);
        break;
    case 4:
        block = rw_alloc(slot->tags = requests[random_below(ALIGNMENT > 1 ? 7 : 4)], size);
        break;
    case 5:
        block = rw_alloc_aligned(slot->tags = requests[random_below(4)], alignment, size);
        CHECK((uintptr_t)block % alignment == 0);
        break;
    case 6:
        block = rw_handle_alloc(&handle, size);
        slot->tags = handle.tags;
        break;
    default:
        block = rw_malloc(size);
        /* It may fail only if no free block could have served it. */
        struct rw_stats stats;
        CHECK(block || !RW_LISTS || (rw_stats_for("", &stats) && (stats.largest_free < size || !stats.free_blocks)));
    }
    if (block)
        adopt(slot, block, size);
}

static void run_traffic(size_t regions, bool with_tags)
{
    size_t whole[3];
    for (size_t i = 0; i < regions; i++)
        whole[i] = stats_at(i).largest_free;
    for (int call = 0; call < CALLS; call++) {
        /* Tides of filling and emptying take the regions into pressure and out again. */
        struct slot *slot = &slots[random_below(SLOTS)];
        bool filling = call / (SLOTS * 5) % 2 == 0;
        verify(slot, slot->size);
        if (!slot->block) {
            if (filling || !random_below(6))
                allocate(slot, with_tags);
        } else if (random_below(3) == 0) {
            size_t size = random_size() + 1;
            unsigned char *moved = rw_realloc(slot->block, size);
            slot->block = moved ? moved : slot->block;
            verify(slot, moved && size < slot->size ? size : slot->size);
            if (moved)
                adopt(slot, moved, size);
        } else if (!filling || random_below(2)) {
            rw_free(slot->block);
            *slot = (struct slot){0};
        }
        CHECK(!rw_check_heap() && !take_fault());
    }
    for (struct slot *slot = slots; slot < slots + SLOTS; slot++) {
        verify(slot, slot->size);
        rw_free(slot->block);
    }
    /* Asking for statistics lets go of the blocks that a debug build holds back. */
    CHECK((!RW_DEBUG || stats_at(0).used == 0) && rw_malloc(whole[0]));
    for (size_t i = 1; i < regions; i++)
        CHECK(stats_at(i).largest_free == whole[i] && stats_at(i).used == 0);
}

TEST(plain_traffic_in_one_region)
{
    add_part("ram", 0, 1, NULL);
    run_traffic(1, false);
}

TEST(plain_traffic_over_small_unaligned_regions)
{
    CHECK(rw_add_region("one", arena + 3, 1024, "") == 0);
    CHECK(rw_add_region("two", arena + 1027, ARENA_SIZE / 3 + 1, "default") == 0);
    run_traffic(2, false);
}

TEST(tagged_traffic_over_three_regions)
{
    CHECK(rw_add_region("sram", arena, ARENA_SIZE / 2, "default,dma,internal") == 0);
    add_part("dtcm", 2, 4, "fast,internal");
    add_part("slow", 3, 4, "large,dma-cached");
    run_traffic(3, true);
}

#if RW_LISTS && !RW_DEBUG
TEST(freed_blocks_of_any_size_serve_a_request)
{
    add_part("ram", 0, 1, NULL);
    size_t whole = stats_at(0).largest_free;
    for (size_t size = sizeof(void *); size < 600; size += size / 2) {
        void *chain = NULL, *block;
        /* A third of the region, so that the blocks are listed, and then all of it. */
        for (size_t most = whole / 3 / (size + 16), round = 0; round < 2; round++, most = SIZE_MAX) {
            for (size_t count = 0; count < most && (block = rw_malloc(size)) != NULL; count++, chain = block)
                *(void **)block = chain;
            for (; chain; chain = block) {
                block = *(void **)chain;
                rw_free(chain);
            }
            CHECK((block = rw_malloc(whole)) != NULL);
            rw_free(block);
        }
    }
}

TEST(a_hole_that_fits_is_found_behind_one_that_does_not)
{
    add_part("ram", 0, 1, NULL);
    void *fits = rw_malloc(1100), *wall = rw_malloc(1), *too_small = rw_malloc(1040), *tiny = rw_malloc(1);
    while (rw_malloc(64) || rw_malloc(1))
        continue;
    rw_free(fits);
    rw_free(too_small);
    CHECK(wall && tiny && rw_malloc(1100) == fits && rw_malloc(1040) == too_small);
    rw_free(wall);
    CHECK(rw_malloc(1) == wall && !rw_malloc(1));
}

#ifndef __AVR__
TEST(a_hole_that_fits_is_found_at_any_place_among_many)
{
    enum { HOLES = 23 };
    add_part("ram", 0, 1, NULL);
    void *holes[HOLES], *walls[HOLES];
    /* Both sizes share a bin, and are too large for a list. */
    const size_t small = 260, large = 300;
    for (int fitting = 0; fitting < HOLES; fitting++) {
        for (int i = 0; i < HOLES; i++)
            CHECK((holes[i] = rw_malloc(i == fitting ? large : small)) && (walls[i] = rw_malloc(1)));
        void *rest = rw_malloc(stats_at(0).largest_free);
        for (int i = 0; i < HOLES; i++)
            rw_free(holes[i]);
        CHECK(rest && !rw_malloc(large + 2 * ALIGNMENT) && rw_malloc(large) == holes[fitting] && !rw_check_heap());
        rw_free(holes[fitting]);
        rw_free(rest);
        for (int i = 0; i < HOLES; i++)
            rw_free(walls[i]);
        CHECK(rw_free_ram());
    }
}

static unsigned lock_turns;

static uintptr_t count_turn(void)
{
    return ++lock_turns;
}

static void end_turn(uintptr_t state)
{
    (void)state;
}

TEST(a_search_that_fails_goes_round_its_bin_only_a_few_times)
{
    static const struct rw_lock counting = {count_turn, end_turn};
    void *holes[6];
    add_part("ram", 0, 1, NULL);
    CHECK(rw_set_reserve("ram", ARENA_SIZE / 2, false) == 0);
    for (int i = 0; i < 6; i++)
        CHECK((holes[i] = rw_malloc(60)) && rw_malloc(1));
    while (rw_malloc(80))
        continue;
    for (int i = 0; i < 6; i++)
        rw_free(holes[i]);
    CHECK(!rw_malloc(80));
    rw_set_lock(&counting);
    /* A PC's threads also take the lock for each list. */
    CHECK(!rw_malloc(80) && lock_turns < 20 + 30 * RW_HOSTED);
}
#endif
#endif

#if !RW_DEBUG
TEST(a_tight_region_merges_its_smallest_blocks_at_once)
{
    add_part("ram", 0, 1, NULL);
    void *first = rw_malloc(2), *second = rw_malloc(2);
    CHECK(rw_malloc(ARENA_SIZE / 8 * 7));
    rw_free(first);
    rw_free(second);
    CHECK(rw_malloc(2 * (size_t)((char *)second - (char *)first) - HEADER_SIZE) == first);
}
#endif
