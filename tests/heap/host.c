/* What only a PC has: the system's heap, threads, and room for the largest region. */
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdlib.h>

#include "heap/harness.h"

TEST(with_no_region_the_system_heap_serves)
{
    char *block = strcpy(rw_alloc("fast,dma,internal,dma-cached", 5), "text");
    void *aligned = rw_aligned_alloc(4096, 10), *early = rw_calloc(3, 5);
    CHECK(rw_usable_size(block) == 5 && !rw_region_of(block) && rw_meets("dma", block, 5) &&
          (uintptr_t)aligned % 4096 == 0);
    CHECK(!rw_alloc("exec", 1) && !rw_alloc("psram!", 1) && !rw_malloc(SIZE_MAX) && !rw_realloc(block, SIZE_MAX - 9));
    CHECK((block = rw_realloc(block, 1 << 20)) && strcmp(block, "text") == 0);
    rw_free(aligned);
    rw_free(aligned);
    CHECK(take_fault() == RW_FAULT_BAD_POINTER);
    add_part("ram", 0, 1, NULL);
    rw_free(early);
    CHECK(lies_in(block = rw_realloc(block, 10), "ram") && strcmp(block, "text") == 0);
}

TEST(regions_of_every_size_can_be_had_whole)
{
    enum { LARGEST = 256 << 20 };
    char *memory = malloc(2u * LARGEST + 4096);
    for (size_t size = 1024, index = 0; size <= LARGEST; memory += size, size *= 2, index++) {
        CHECK(rw_add_region("ram", memory, size + (size == LARGEST ? 4096 : 0), NULL) == 0);
        size_t whole = stats_at(index).largest_free;
        CHECK(whole < size && size - whole < (size == 1024 ? 75 : 275) * sizeof(void *) + 100 * RW_DEBUG);
        char *block = rw_malloc(whole);
        CHECK(block > memory && block + whole <= memory + size);
        rw_free(block);
        CHECK(rw_malloc(whole) == block);
    }
}

/* A lock that passes from one thread to the other after given numbers of steps. */
static sem_t may_run[2];
static _Thread_local int me, steps_left;
static char *contested;

static uintptr_t enter_in_turn(void)
{
    return 0;
}

static void leave_in_turn(uintptr_t state)
{
    (void)state;
    if (--steps_left == 0) {
        sem_post(&may_run[!me]);
        sem_wait(&may_run[me]);
    }
}

static int add_contested(int steps)
{
    steps_left = steps;
    return rw_add_region("contested", contested, 2048, "dma");
}

static void *add_second(void *steps)
{
    me = 1;
    sem_wait(&may_run[1]);
    intptr_t error = add_contested(*(int *)steps);
    sem_post(&may_run[0]);
    return (void *)error;
}

/* As at two tasks' first requests: one starts, the other starts, the first finishes, and then the other. */
TEST(two_tasks_may_add_the_same_memory_in_turns)
{
    static const struct rw_lock in_turn = {enter_in_turn, leave_in_turn};
    rw_set_lock(&in_turn);
    for (size_t round = 0; round < 40; round++) {
        int first_steps = 1 + (int)random_below(round % 2 ? 40 : 300), second_steps = 1 + (int)random_below(20);
        pthread_t second;
        void *second_error;
        contested = (char *)arena + 2048 * round;
        CHECK(sem_init(&may_run[0], 0, 0) == 0 && sem_init(&may_run[1], 0, 0) == 0);
        CHECK(pthread_create(&second, NULL, add_second, &second_steps) == 0);
        int error = add_contested(first_steps);
        steps_left = 0;
        sem_post(&may_run[1]);
        CHECK(pthread_join(second, &second_error) == 0 && error + (intptr_t)second_error == RW_ERROR_OVERLAP);
        CHECK(strcmp(stats_at(round).name, "contested") == 0 && strcmp(stats_at(round).tags, "dma") == 0);
    }
}

static void *hammer(void *identity)
{
    static rw_handle handle = RW_HANDLE("fast");
    unsigned char mark = (unsigned char)(uintptr_t)identity, *blocks[16] = {0};
    for (unsigned call = 0; call < 20000; call++) {
        unsigned char **block = &blocks[call * 7 % 16];
        size_t size = 1 + call * mark % 400;
        CHECK(!*block || **block == mark);
        if (call % 4)
            rw_free(*block);
        *block = call % 4 == 0   ? rw_realloc(*block, size)
                 : call % 4 == 1 ? rw_malloc(size)
                 : call % 4 == 2 ? rw_alloc("fast", size)
                                 : rw_handle_alloc(&handle, size);
        CHECK(*block);
        memset(*block, mark, size);
        if (call % 500 == 0)
            CHECK(!rw_check_heap() && stats_at(0).free);
    }
    for (size_t i = 0; i < 16; i++)
        rw_free(blocks[i]);
    return NULL;
}

TEST(threads_share_the_heap)
{
    pthread_t threads[4];
    add_part("ram", 0, 2, NULL);
    for (uintptr_t i = 0; i < 4; i++)
        CHECK(pthread_create(&threads[i], NULL, hammer, (void *)(i + 1)) == 0);
    add_part("fast", 1, 2, "x");
    for (size_t i = 0; i < 4; i++)
        pthread_join(threads[i], NULL);
    CHECK(stats_at(0).used + stats_at(1).used == 0);
}

static unsigned hook_calls;

static void count_failure(size_t size, const char *tags, enum rw_failure_cause cause)
{
    (void)size, (void)tags, (void)cause;
    __atomic_add_fetch(&hook_calls, 1, __ATOMIC_RELAXED);
    sched_yield();
}

static bool free_nothing(size_t size, const char *tags, void *context)
{
    (void)size, (void)tags, (void)context;
    sched_yield();
    return false;
}

static void *fail_and_change_hooks(void *reclaimer)
{
    for (int call = 0; call < 500; call++) {
        rw_set_failure_hook(count_failure);
        rw_add_reclaimer(reclaimer);
        CHECK(rw_set_rainy_day(100, NULL) && !rw_malloc(ARENA_SIZE));
        rw_remove_reclaimer(reclaimer);
    }
    return NULL;
}

TEST(threads_share_the_hooks)
{
    static struct rw_reclaimer reclaimers[4];
    pthread_t threads[4];
    add_part("ram", 0, 1, NULL);
    for (size_t i = 0; i < 4; i++) {
        reclaimers[i].reclaim = free_nothing;
        CHECK(pthread_create(&threads[i], NULL, fail_and_change_hooks, &reclaimers[i]) == 0);
    }
    for (size_t i = 0; i < 4; i++)
        pthread_join(threads[i], NULL);
    unsigned before = hook_calls;
    CHECK(!rw_malloc(ARENA_SIZE) && hook_calls == before + 1 && stats_at(0).used_blocks == 0);
}
