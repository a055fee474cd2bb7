/* Preferences, guarantees and the order of candidates. */
#include "heap/harness.h"

static void add_board(void)
{
    add_part("ccm", 0, 5, "fast, internal");
    add_part("sram", 1, 5, "default,dma,internal,exec");
    add_part("sdram", 2, 5, "Default, large, dma-cached, line=64");
    add_part("d2", 3, 5, "dma,dma:eth,internal,fast,retained");
}

static void fill(const char *tags)
{
    for (size_t size = 256; size; size /= 4)
        while (rw_alloc(tags, size))
            continue;
}

TEST(each_request_lands_where_the_rules_say)
{
    static const struct {
        const char *tags, *region;
    } cases[] = {
        {NULL, "sram"},
        {"", "sram"},
        {" , ", "sram"},
        {"fast", "ccm"},
        {" FAST ", "ccm"},
        {"none", "sram"},
        {"none,large", "sdram"},
        {"large,fast", "sdram"},
        {"fas", "sram"},
        {"faster", "sram"},
        {"d2", "d2"},
        {"dma", "sram"},
        {"fast,dma", "d2"},
        {"dma,fast", "d2"},
        {"large,dma", "sram"},
        {"DMA : eth", "d2"},
        {"dma:usb", NULL},
        {"dma:usb?", "sram"},
        {"dma-cached", "sram"},
        {"large,dma-cached", "sdram"},
        {"dma-cached:eth", "d2"},
        {"fast,exec", "sram"},
        {"exec,dma:eth", NULL},
        {"large!", "sdram"},
        {"large !,internal", NULL},
        {"psram!", NULL},
        {"ccm!", "ccm"},
        {"internal?", "ccm"},
        {"retained", NULL},
        {"retained?", "d2"},
        {"default", "sram"},
        {"a long list, of words, large", "sdram"},
    };
    add_board();
    for (int round = 0; round < 2; round++)
        for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
            rw_handle handle = RW_HANDLE(cases[i].tags);
            void *blocks[] = {rw_alloc(cases[i].tags, 9), rw_alloc(cases[i].tags, 9), rw_handle_alloc(&handle, 9),
                              rw_handle_alloc(&handle, 9), rw_alloc_aligned(cases[i].tags, 32, 9)};
            for (size_t way = 0; way < 5; way++) {
                CHECK(cases[i].region ? lies_in(blocks[way], cases[i].region) : !blocks[way]);
                rw_free(blocks[way]);
            }
        }
}

TEST(full_regions_fall_through_and_are_counted)
{
    add_board();
    fill("ccm!");
    size_t failures = stats_at(0).failures;
    CHECK(lies_in(rw_alloc("fast", 40), "d2") && stats_at(0).fallbacks == 1);
    fill("d2!");
    CHECK(lies_in(rw_alloc("fast", 40), "sram") && stats_at(0).fallbacks == 2);
    fill("sram!");
    CHECK(lies_in(rw_alloc("fast", 40), "sdram") && lies_in(rw_malloc(40), "sdram") && stats_at(1).fallbacks == 1);
    CHECK(!rw_alloc("fast,internal", 40) && !rw_alloc("dma", 40) && stats_at(0).failures == failures + 1);
    CHECK(rw_unmatched_requests() == 0 && rw_alloc("none", 1) && rw_alloc("none", 1) && rw_unmatched_requests() == 2);
}

TEST(tagged_memory_serves_guarantees_but_never_plain_requests)
{
    add_board();
    fill(NULL);
    CHECK(!rw_malloc(40) && !rw_alloc("none", 40) && lies_in(rw_alloc("dma", 40), "d2"));
    CHECK(lies_in(rw_alloc("internal", 40), "ccm"));
}

TEST(handles_and_strings_follow_changes)
{
    static rw_handle handle = RW_HANDLE("late");
    char tags[] = "late";
    add_board();
    CHECK(lies_in(rw_handle_alloc(&handle, 8), "sram") && lies_in(rw_alloc(tags, 8), "sram"));
    add_part("late", 4, 5, "x");
    CHECK(lies_in(rw_handle_alloc(&handle, 8), "late") && lies_in(rw_alloc(tags, 8), "late"));
    strcpy(tags, "fast");
    CHECK(lies_in(rw_alloc(tags, 8), "ccm"));
}

TEST(cached_blocks_own_whole_lines)
{
    add_board();
    void *block = rw_alloc("large,dma-cached", 70), *next = rw_alloc("large", 1);
    CHECK((uintptr_t)block % 64 == 0 && rw_usable_size(block) == 128 && rw_meets("dma-cached", block, 128));
    CHECK((char *)next < (char *)block || (char *)next > (char *)block + 128);
    CHECK(!rw_meets("dma-cached", block, 70) && !rw_meets("dma", block, 128) && rw_meets("fast", block, 1));
    CHECK(rw_alloc("large", 200) && (block = rw_realloc(block, 300)) != NULL);
    CHECK((uintptr_t)block % 64 == 0 && rw_usable_size(block) == 320);
    CHECK(!rw_meets("internal", &block, 1) && !rw_meets("dma", arena + ARENA_SIZE / 5 * 2 - 4, 8));
}

TEST(realloc_keeps_guarantees)
{
    add_board();
    void *plain = rw_malloc(8), *fast = rw_alloc("fast", 8), *eth = rw_alloc("dma:eth", 8),
         *pinned = rw_alloc("fast!", 8);
    fill("ccm!");
    fill("d2!");
    CHECK(!rw_realloc(eth, 200) && !rw_realloc(pinned, 200) && lies_in(rw_realloc(fast, 200), "sram"));
    fill("sram!");
    CHECK(lies_in(rw_realloc(plain, 200), "sdram") && lies_in(rw_realloc_in("large", eth, 200), "sdram"));
}

TEST(realloc_goes_by_what_was_asked_and_not_by_the_region)
{
    add_part("one", 0, 4, "default,dma,exec,fast");
    add_part("two", 1, 4, "default");
    add_part("three", 2, 4, "dma");
    add_part("four", 3, 4, "fast");
    void *dma = rw_alloc("dma", 8), *fast = rw_alloc("fast!", 8), *aligned = rw_aligned_alloc(128, 8);
    fill("one!");
    CHECK(lies_in(dma = rw_realloc(dma, 200), "three") && lies_in(rw_realloc(fast, 200), "four"));
    CHECK(rw_alloc("two!", 1) && lies_in(aligned = rw_realloc(aligned, 300), "two") && (uintptr_t)aligned % 128 == 0);
    CHECK(rw_alloc("two!", 250) && (aligned = rw_realloc(aligned, 700)) != NULL && (uintptr_t)aligned % 128 == 0);
    fill("three!");
    CHECK(!rw_realloc(dma, 400));
}

TEST(a_plain_block_moves_to_any_default_region)
{
    add_part("sram", 0, 4, "default,dma");
    add_part("plain", 1, 4, NULL);
    void *block = rw_malloc(8);
    while (lies_in(rw_malloc(8), "sram"))
        continue;
    CHECK(lies_in(rw_realloc(block, 200), "plain"));
}

TEST(the_threshold_sends_large_requests_elsewhere_first)
{
    add_board();
    rw_set_large_threshold(100, "large");
    CHECK(lies_in(rw_malloc(100), "sram") && lies_in(rw_malloc(101), "sdram") &&
          lies_in(rw_alloc("none", 101), "sdram"));
    CHECK(lies_in(rw_alloc("fast", 101), "ccm") && lies_in(rw_aligned_alloc(32, 101), "sdram"));
    fill("sdram!");
    CHECK(lies_in(rw_malloc(101), "sram"));
}

TEST(a_handle_learns_nothing_wrong_from_its_first_request)
{
    add_board();
    rw_set_large_threshold(100, "large");
    rw_handle large_first = RW_HANDLE("none"), small_first = RW_HANDLE("none"), full_first = RW_HANDLE("fast");
    for (int round = 0; round < 2; round++) {
        CHECK(lies_in(rw_handle_alloc(&large_first, 101), "sdram") &&
              lies_in(rw_handle_alloc(&large_first, 100), "sram"));
        CHECK(lies_in(rw_handle_alloc(&small_first, 100), "sram") &&
              lies_in(rw_handle_alloc(&small_first, 101), "sdram"));
    }
    void *block = rw_alloc("ccm!", 40);
    fill("ccm!");
    CHECK(lies_in(rw_handle_alloc(&full_first, 40), "d2"));
    rw_free(block);
    CHECK(lies_in(rw_handle_alloc(&full_first, 40), "ccm"));
}

/* A compiler keeps equal literals once. */
static const char name_and_tags[] = "ocram";
static char board_ram[8];
const struct rw_ram rw_board_rams[] = {{name_and_tags, name_and_tags, (uintptr_t)board_ram, sizeof board_ram}, {0}};

TEST(a_name_and_the_tags_may_be_one_text)
{
    add_board();
    CHECK(rw_meets("ocram!", board_ram, 1) && !rw_meets("dma", board_ram, 1));
}

TEST(the_reserve_is_kept_from_plain_requests)
{
    add_part("sram", 0, 1, "default,dma");
    CHECK(rw_set_reserve("none", 1, false) == RW_ERROR_NOT_FOUND &&
          rw_set_reserve("sram", SIZE_MAX, false) == RW_ERROR_NO_ROOM);
    CHECK(rw_set_reserve("SRAM", 1024, false) == 0);
    fill(NULL);
    for (int round = 0; round < 3; round++) {
        void *small = rw_alloc("dma", 24), *large = rw_alloc("dma", 850);
        CHECK(small && large);
        rw_free(small);
        rw_free(large);
        CHECK(!rw_malloc(24) && !rw_alloc("sram", 24) && !rw_check_heap());
    }
    CHECK(rw_set_reserve("sram", 1024, true) == 0 && rw_malloc(400) && rw_alloc("sram", 400));
}

TEST(a_guarantee_can_have_all_of_the_reserve)
{
    add_part("sram", 0, 1, "default,dma");
    void *fits = rw_malloc(1100), *wall = rw_malloc(8), *too_small = rw_malloc(1030);
    CHECK(rw_malloc(8) && wall);
    fill(NULL);
    /* Both holes are in one bin, and the one that fits stands second. */
    rw_free(fits);
    rw_free(too_small);
    CHECK(rw_set_reserve("sram", 2100, false) == 0 && !rw_malloc(200));
    void *block = rw_alloc("dma", RW_LISTS ? 1100 : 1030);
    CHECK(block && rw_alloc("dma", 1030) && rw_realloc(block, 600) == block && rw_realloc(block, 1000) == block);
}

TEST(listed_blocks_are_not_taken_from_the_reserve)
{
    enum { BLOCKS = 12, RESERVE = ARENA_SIZE / 4 };
    void *blocks[BLOCKS];
    add_part("sram", 0, 1, "default,dma");
    CHECK(rw_set_reserve("sram", RESERVE, false) == 0);
    size_t room = rw_free_ram();
    for (int i = 0; i < BLOCKS; i++)
        blocks[i] = rw_malloc(100);
    void *wall = rw_malloc(1);
    for (int i = 0; i < BLOCKS; i++)
        rw_free(blocks[i]);
    CHECK(wall && rw_alloc("dma", room - 600));
    while (rw_malloc(100))
        continue;
    CHECK(stats_at(0).free >= RESERVE);
}

TEST(a_block_with_a_late_guarantee_is_resized_in_its_region)
{
    add_part("ram", 0, 2, "a,b,c,d,e,f,g,h,i,j,k,l,m,exec,dma-cached,retained");
    add_part("twin", 1, 2, "exec,dma-cached,retained");
    void *blocks[] = {rw_alloc("exec", 100), rw_alloc("exec", 100)};
    fill("ram!");
    CHECK(rw_realloc(blocks[0], 40) == blocks[0] && rw_realloc(blocks[1], 40) == blocks[1]);
    CHECK(lies_in(rw_realloc(blocks[0], 500), "twin"));
}

TEST(a_plain_block_does_not_slide_into_the_reserve)
{
    add_part("sram", 0, 1, "default,dma");
    void *before = rw_malloc(600), *block = rw_malloc(600), *after = rw_malloc(300);
    fill(NULL);
    rw_free(before);
    rw_free(after);
    size_t size = rw_usable_size(block);
    CHECK(rw_set_reserve("sram", 500, false) == 0 && !rw_realloc(block, 1450) && rw_usable_size(block) == size);
    CHECK(rw_set_reserve("sram", 0, false) == 0 && rw_realloc(block, 1450) == before);
}

TEST(a_block_that_was_just_freed_keeps_a_request_in_its_region)
{
    add_board();
    void *block = rw_alloc("ccm", 40);
    fill("ccm!");
    rw_free(block);
    CHECK(rw_alloc("ccm", 40) == block);
}

static bool window_is_up;

static bool confirm(void)
{
    return window_is_up;
}

TEST(an_unconfirmed_window_serves_no_dma)
{
    add_board();
    CHECK(lies_in(rw_alloc("dma", 8), "sram") && rw_set_dma_check(arena + ARENA_SIZE / 5, confirm) == 0);
    CHECK(lies_in(rw_alloc("dma", 8), "d2") && lies_in(rw_alloc("exec", 8), "sram"));
    window_is_up = true;
    CHECK(lies_in(rw_alloc("dma", 8), "sram"));
    CHECK(lies_in(rw_alloc_within(arena, 64, 8), "ccm") && !rw_alloc_within(arena, 0, ARENA_SIZE / 4));
}

/* An optimising compiler turns each of these literals into a number. There are more than the heap keeps. */
TEST(literal_words_follow_the_same_rules)
{
    add_board();
    for (int round = 0; round < 3; round++) {
        size_t unmatched = rw_unmatched_requests();
        CHECK(lies_in(rw_alloc("fast", 9), "ccm") && lies_in(rw_alloc("none", 9), "sram"));
        CHECK(lies_in(rw_alloc("fas", 9), "sram") && lies_in(rw_alloc("large", 300), "sdram"));
        CHECK(lies_in(rw_alloc("faster", 9), "sram") && lies_in(rw_alloc("d2", 9), "d2"));
        CHECK(lies_in(rw_alloc("FAST", 9), "ccm") && lies_in(rw_alloc("exec", 9), "sram"));
        CHECK(rw_unmatched_requests() == unmatched + 3 && !rw_alloc("fast", SIZE_MAX) && !rw_alloc("none", SIZE_MAX));
    }
    add_part("late", 4, 5, "none");
    CHECK(lies_in(rw_alloc("none", 9), "late") && lies_in(rw_alloc("none", 9), "late"));
}

static size_t traced_lines;

static void count_line(const char *line)
{
    (void)line;
    traced_lines++;
}

TEST(a_literal_word_falls_through_and_is_watched)
{
    static const char *const order[] = {"ccm", "d2", "sram", "sdram"};
    add_board();
    rw_free(rw_alloc("fast", 40));
    rw_set_trace(count_line);
    size_t before = traced_lines, at = 0;
    rw_free(rw_alloc("fast", 40));
    CHECK(traced_lines == before + 2);
    rw_set_trace(NULL);
    for (void *block; (block = rw_alloc("fast", 40));)
        CHECK(lies_in(block, order[at]) || (++at < 4 && lies_in(block, order[at])));
    CHECK(at == 3 && stats_at(0).failures == 1 && !rw_check_heap());
}

TEST(a_buffer_of_tags_is_read_at_each_call)
{
    add_board();
    char tags[] = "fast";
    CHECK(lies_in(rw_alloc(tags, 9), "ccm"));
    strcpy(tags, "d2");
    CHECK(lies_in(rw_alloc(tags, 9), "d2"));
}
