/* What happens between a failed search and NULL: reclaimers, the rainy-day reserve and the failure hook. */
#include "heap/chain.h"

#if RW_OWN_HEAP

enum { MOST_RUNNING_HOOKS = 6 };

static struct {
    rw_failure_hook *hook;
    struct rw_reclaimer *reclaimers;
    unsigned removals;
    /* The addresses of the hook and the reclaimers that are running. One may remove and free itself. */
    uintptr_t running[MOST_RUNNING_HOOKS];
    void *rainy_day;
    void (*low_memory)(void);
    unsigned reliefs; /* how often a reclaimer or the reserve has given memory back */
    size_t countdown;
    bool low;
} graceful;

/* With the lock held: takes a slot for a hook that is not running, or gives NULL. */
static uintptr_t *begin_running(uintptr_t hook)
{
    uintptr_t *slot = NULL;
    for (int i = 0; hook && i < MOST_RUNNING_HOOKS; i++) {
        if (graceful.running[i] == hook)
            return NULL;
        if (!graceful.running[i])
            slot = &graceful.running[i];
    }
    if (slot)
        *slot = hook;
    return slot;
}

INTERNAL void report_failure(const struct request *request, enum rw_failure_cause cause)
{
    if (!heap_lock())
        return;
    rw_failure_hook *hook = graceful.hook;
    uintptr_t *slot = begin_running((uintptr_t)hook);
    heap_unlock();
    if (!slot)
        return;
    hook(request->size, request->tags ? request->tags : "", cause);
    heap_lock();
    *slot = 0;
    heap_unlock();
}

static enum rw_failure_cause cause_of(const struct request *request)
{
    if (USES_SYSTEM_HEAP())
        return system_meets(request->tags) ? RW_EXHAUSTED : RW_NO_SUCH_GUARANTEE;
    bool strict = request->guaranteed, fragmented = false;
    if (strict && !request->wanted)
        return RW_NO_SUCH_GUARANTEE;
    word_t size = checked_block_size(request->size);
    FOR_EACH_REGION(region)
        if (is_candidate(region, request) && heap_lock()) {
            word_t free_bytes = region_free_bytes(region);
            word_t kept = strict || region->kind & REGION_SOFT_RESERVE ? 0 : region->reserve;
            fragmented |= free_bytes >= kept && free_bytes - kept >= size;
            heap_unlock();
        }
    return fragmented ? RW_FRAGMENTED : RW_EXHAUSTED;
}

/* Asks each reclaimer until one frees something. If one has left the list meanwhile, that counts too. */
static bool reclaim(const struct request *request)
{
    if (!heap_lock())
        return false;
    bool freed = false;
    unsigned removals = graceful.removals;
    for (struct rw_reclaimer *reclaimer = graceful.reclaimers; reclaimer && !freed;) {
        struct rw_reclaimer copy = *reclaimer;
        uintptr_t *slot = begin_running((uintptr_t)reclaimer);
        heap_unlock();
        freed = slot && copy.reclaim(request->size, request->tags ? request->tags : "", copy.context);
        heap_lock();
        if (slot)
            *slot = 0;
        PUBLISH(graceful.reliefs, graceful.reliefs + freed);
        freed |= graceful.removals != removals;
        reclaimer = freed ? NULL : reclaimer->next;
    }
    heap_unlock();
    return freed;
}

/* The reserve goes straight back to its region, so that no other request finds it gone but not yet free. */
static bool release_rainy_day(const struct request *request)
{
    void *reserve = READ_PUBLISHED(graceful.rainy_day);
    struct region *region = region_holding(ADDRESS(reserve));
    if (!reserve || (region && !is_candidate(region, request)) || !heap_lock())
        return false;
    void (*signal)(void) = graceful.low_memory;
    bool releases = graceful.rainy_day == reserve;
    if (releases) {
        PUBLISH(graceful.rainy_day, NULL);
        PUBLISH(graceful.low, true);
        PUBLISH(graceful.reliefs, graceful.reliefs + 1);
        if (region) {
            count_free(region);
            region_give(region, ADDRESS(reserve));
        }
    }
    heap_unlock();
    void (*trace)(word_t, const struct request *) = READ_PUBLISHED(watchers.trace);
    if (releases && !region)
        rw_free(reserve);
    else if (releases && trace)
        trace(ADDRESS(reserve), NULL);
    if (releases && signal)
        signal();
    return true;
}

static word_t search_and_recover(struct request *request)
{
    /* The count stops a reclaimer that always claims success. */
    for (uint16_t searches = 1;; searches++) {
        unsigned reliefs = READ_PUBLISHED(graceful.reliefs);
        word_t block = heap_search(request);
        if (block)
            return block;
        enum rw_failure_cause cause = cause_of(request);
        bool hopeful = cause != RW_NO_SUCH_GUARANTEE && request->size <= LARGEST_REQUEST && searches;
        /* Another task may have had memory given back since this search began. */
        if (hopeful && (reclaim(request) || READ_PUBLISHED(graceful.reliefs) != reliefs || release_rainy_day(request) ||
                        READ_PUBLISHED(graceful.reliefs) != reliefs))
            continue;
        report_failure(request, cause);
        return 0;
    }
}

static bool lock_with_recovery(void)
{
    if (!heap_lock())
        return false;
    PUBLISH(watchers.search_and_recover, search_and_recover);
    heap_watch();
    return true;
}

void rw_set_failure_hook(rw_failure_hook *hook)
{
    if (!lock_with_recovery())
        return;
    graceful.hook = hook;
    heap_unlock();
}

/* The link that points at the reclaimer, or else the last one. */
static struct rw_reclaimer **reclaimer_link(const struct rw_reclaimer *reclaimer)
{
    struct rw_reclaimer **link = &graceful.reclaimers;
    while (*link && *link != reclaimer) {
        link = &(*link)->next;
        if (!chain_pause(&graceful.removals))
            link = &graceful.reclaimers;
    }
    return link;
}

void rw_add_reclaimer(struct rw_reclaimer *reclaimer)
{
    if (!lock_with_recovery())
        return;
    struct rw_reclaimer **link = reclaimer_link(reclaimer);
    if (!*link) {
        reclaimer->next = NULL;
        *link = reclaimer;
    }
    heap_unlock();
}

void rw_remove_reclaimer(struct rw_reclaimer *reclaimer)
{
    if (!heap_lock())
        return;
    struct rw_reclaimer **link = reclaimer_link(reclaimer);
    if (*link) {
        *link = reclaimer->next;
        graceful.removals++;
    }
    heap_unlock();
}

/* Puts a reserve in place, and frees the one that was there. */
static void swap_rainy_day(void *reserve, void (*signal)(void), bool low)
{
    if (!lock_with_recovery())
        return;
    void *old = graceful.rainy_day;
    PUBLISH(graceful.rainy_day, reserve);
    graceful.low_memory = signal;
    PUBLISH(graceful.low, low);
    heap_unlock();
    rw_free(old);
}

bool rw_set_rainy_day(size_t size, void (*signal)(void))
{
    swap_rainy_day(NULL, NULL, rw_memory_is_low());
    void *reserve = size ? rw_malloc(size) : NULL;
    swap_rainy_day(reserve, signal, size && !reserve);
    return reserve || !size;
}

bool rw_memory_is_low(void)
{
    return READ_PUBLISHED(graceful.low);
}

static bool refuse_nth(struct request *request);

static void set_countdown(size_t n)
{
    graceful.countdown = n;
    PUBLISH(watchers.refuse, n ? refuse_nth : NULL);
    heap.watched = n ? heap.watched | WATCHED_BY_FAIL_NTH : heap.watched & ~(unsigned)WATCHED_BY_FAIL_NTH;
    heap_watch();
}

static bool refuse_nth(struct request *request)
{
    if (!heap_lock())
        return false;
    bool due = graceful.countdown == 1;
    if (graceful.countdown)
        set_countdown(graceful.countdown - 1);
    heap_unlock();
    if (due)
        report_failure(request, RW_INJECTED);
    return due;
}

void rw_fail_nth(size_t n)
{
    if (!heap_lock())
        return;
    set_countdown(n);
    heap_unlock();
}

#endif
