/* The heap as a whole: its state, and the steps that its files share.
 *
 * A call takes the quick path (quick.c) if one bounded step in a known region serves it, and otherwise the general one
 * (request.c). Both end in the engine (engine.h). */
#ifndef HEAP_STATE_H
#define HEAP_STATE_H

#include "heap/caller.h"
#include "heap/engine.h"
#include "heap/tags.h"
#include "port/lock.h"

#if RW_BINNED && !RW_DEBUG && !RW_SEVERAL_CORES
#define QUICK_PATH 1
#else
#define QUICK_PATH 0
#endif

/* Whether each entry has the lists' steps in itself. A build for size calls them, but not on RISC-V, where saving each
 * register takes an instruction, and such calls would take half as long again. */
#if RW_FOR_SPEED || (defined(__riscv) && defined(__OPTIMIZE__))
#define ENTRIES_HAVE_LISTS 1
#else
#define ENTRIES_HAVE_LISTS 0
#endif

/* dmheap's calls put a new region first at any time, so what is read of the first with no lock may be of two. */
#ifdef RW_DMOD
#define FIRST_REGION_CHANGES 1
#else
#define FIRST_REGION_CHANGES 0
#endif
#if QUICK_PATH && RW_FOR_SPEED && !FIRST_REGION_CHANGES
#define COPIES_FIRST_REGION 1
#else
#define COPIES_FIRST_REGION 0
#endif

/* What a block is asked with; see marks.h. */
typedef uint32_t ask_t;

struct request {
    struct need need; /* what the last candidate was asked for */
    bool guaranteed;  /* it has some guarantee */
    bool unmatched;   /* no region has its first preference */
    bool uncounted;   /* if so, that is still to be counted */
    bool desperate;   /* all else is full */
    size_t size;
    const char *tags;               /* as the user gave them; for rw_realloc, NULL */
    word_t block;                   /* for realloc */
    struct region *source;          /* its region */
    word_t kept;                    /* the bytes that it holds */
    struct region *wanted, *served; /* the first candidate, and the one that gave a block */

    /* Only the search by tags uses the rest. */
    word_t alignment; /* 0, or a power of two above GRAIN */
    ask_t kept_ask;   /* for rw_realloc: what the block was asked with, among the words of `source` */
    ask_t first_ask;  /* what `wanted` was asked for */
    word_t steered;   /* so many of the largest sizes might go elsewhere first, with the same tags */
#if RW_DEBUG
    size_t padded; /* to whole cache lines, or 0 */
    const void *caller;
#endif
};

#if KEEPS_CALLERS
#define REQUEST(...) ((struct request){.caller = __builtin_return_address(0), __VA_ARGS__})
#else
#define REQUEST(...) ((struct request){__VA_ARGS__})
#endif

/* Why every call must take the general path. */
enum { WATCHED_BY_TRACE = 1, WATCHED_BY_FAIL_NTH = 2, WATCHED_BY_A_CHECK = 4 /* once for each under way */ };

/* What lets requests go straight to a region. It is read with no lock, in this order. */
struct quick_requests {
    word_t listed_below; /* those under this may pop a list */
    word_t region;
    word_t below; /* those under this may take from it at all */
};

/* A feature reaches the rest only through a pointer here, so the linker drops it from programs that never call it. */
struct heap {
    /* The quick path reads these with no lock, in this order. They are 0 while it is closed, but for the regions. */
    struct quick_requests requests; /* for the first default region */
    struct quick_frees {
        word_t grains, region, first; /* the first region, with a copy of what region_is_quick_for reads */
    } frees;
    word_t quick_regions; /* as `regions` */

    word_t regions;
    word_t generation; /* changes whenever a handle must look again */
    const struct rw_lock *lock;
    uintptr_t lock_state;
    unsigned turns; /* how often the lock has been taken */
    unsigned watched;
    word_t large_sizes;                        /* so many of the largest are above the threshold */
    word_t (*search)(struct request *request); /* in place of search_default, once tags may be asked for */
    void (*forget_words)(void);
    word_t (*watch_request)(struct request *request);
    /* With the lock held for a block that is about to be freed. It returns as heap_lock_block does. */
    struct region *(*watch_free)(word_t block, struct region *region);
};
INTERNAL_DATA struct heap heap;

/* Gives a region's turn in the search by tags, during the turn that is given, and says whether its reserve may be used.
 */
typedef unsigned steering(struct region *region, struct request *request, const struct rw_tag_match *match,
                          unsigned turn);

/* What only programs with tags have. */
struct tagging {
    size_t unmatched;
    word_t (*search)(struct request *request); /* once any tags may be asked for, and so a block may have marks */
    steering *steer;                           /* once there is a setting */
};
INTERNAL_DATA struct tagging tagging;

ALWAYS_INLINE void count_free(struct region *region)
{
#ifdef RW_FREERTOS
    region->frees++;
#else
    (void)region;
#endif
}

#if RW_BINNED
#define FIRST_REGION() ((struct region *)READ_PUBLISHED(heap.regions))
#else
INTERNAL struct region *first_region(void);
#define FIRST_REGION() first_region()
#endif

/* Regions are only ever appended, so this needs no lock. */
#define FOR_EACH_REGION(each) \
    for (struct region * (each) = FIRST_REGION(); each; (each) = (struct region *)READ_PUBLISHED((each)->next))

ALWAYS_INLINE const char *region_name(const struct region *region)
{
    return region->words.name;
}

ALWAYS_INLINE const char *region_tags(const struct region *region)
{
    return region->words.tags;
}

ALWAYS_INLINE unsigned region_kind(const struct region *region)
{
    return READ_PUBLISHED(region->kind);
}

/* With the lock held. */
ALWAYS_INLINE void region_set_kind(struct region *region, unsigned kind, bool on)
{
    PUBLISH(region->kind, (uint8_t)(on ? region->kind | kind : region->kind & ~kind));
}

/* The block that a request takes. If none can be that large, it is a size that no region has room for. */
ALWAYS_INLINE word_t checked_block_size(size_t size)
{
    return RW_BINNED || size <= LARGEST_REQUEST ? block_size_for(least(size, LARGEST_REQUEST)) : (word_t)-1;
}

/* ---- add_region.c ---- */

/* Most of rw_add_region. It returns the record with the lock held, for the caller to finish and append; or else the
 * error made positive, which is less than any record's address. */
INTERNAL word_t heap_prepare_region(const char *name, word_t start, size_t size, const char *tags, bool may_list);
#define is_refusal(record) ((record) <= -RW_ERROR_NO_LOCK)
/* With the lock held: makes a finished record the last region. */
INTERNAL void heap_append_region(struct region *region);

/* ---- regions.c ---- */

INTERNAL struct region *region_holding(word_t block);
/* With the lock held, after any change to what the quick path depends on. */
INTERNAL void heap_reconsider(void);

/* With the lock held, for a region whose end moves. */
ALWAYS_INLINE void set_quick_grains(struct region *region, word_t grains)
{
#if RW_BINNED
    PUBLISH(region->quick_grains, grains);
    if (COPIES_FIRST_REGION && ADDRESS(region) == heap.quick_regions) {
        PUBLISH(heap.frees.region, ADDRESS(region));
        PUBLISH(heap.frees.first, region->first);
        PUBLISH(heap.frees.grains, grains);
    }
#else
    (void)region, (void)grains;
#endif
}

/* With the lock held. A limit of 0 closes it. */
ALWAYS_INLINE void quick_requests_open(struct quick_requests *requests, word_t below)
{
#if RW_BINNED
    const struct region *region = POINTER(requests->region);
    PUBLISH(requests->below, below);
    if (ENTRIES_HAVE_LISTS)
        PUBLISH(requests->listed_below, below && region->lists_below ? least(below, LISTED_REQUESTS_BELOW) : 0);
#else
    (void)requests, (void)below;
#endif
}

/* ---- What adapters add ---- */

#ifdef RW_ESP_HEAP_CAPS
INTERNAL void heap_region_added(void);
#else
#define heap_region_added() ((void)0)
#endif
#ifdef RW_FREERTOS
INTERNAL void freertos_first_use(void);
#else
#define freertos_first_use() ((void)0)
#endif

/* ---- request.c ---- */

INTERNAL void *heap_serve(struct request *request);
/* Any tags have been looked at, and counted if no region has them. */
INTERNAL void *heap_ask(void *block, size_t size, const char *tags);
#define heap_alloc(tags, size) heap_ask(NULL, size, tags)
#define heap_realloc(block, size) heap_ask(block, size, NULL)
INTERNAL void heap_free(void *block);
/* Searches for a request that needs no more than a block: of one region, and of those that are for any request. */
INTERNAL word_t search_region(struct region *region, struct request *request);
INTERNAL word_t search_default(struct request *request);
/* One search of all the candidates. */
INTERNAL word_t heap_search(struct request *request);
/* With no lock held, once a candidate has been asked for the request's need: notes that, and gives the block, if there
 * is one, the bytes that realloc keeps. */
INTERNAL word_t heap_conclude(struct region *region, struct request *request, word_t block);
/* Takes the lock and returns the region of a used block. Otherwise it faults, and returns NULL with nothing held. */
INTERNAL struct region *heap_lock_block(word_t block);
/* Lets a board or an adapter add default memory, if there is none. */
INTERNAL void heap_first_use(void);

/* ---- tagged.c ---- */

INTERNAL word_t search_tagged(struct request *request);

ALWAYS_INLINE void start_searching_by_tags(void)
{
    PUBLISH(tagging.search, search_tagged);
    PUBLISH(heap.search, search_tagged);
}

/* Makes a request one by tags. False if the alignment is no power of two. */
INTERNAL bool request_set(struct request *request, const char *tags, size_t alignment);
INTERNAL struct rw_tag_match region_match(const struct region *region, const struct request *request);
/* Whether the request, a realloc too, may be served from the region. */
INTERNAL bool is_candidate(const struct region *region, const struct request *request);

/* The search goes through the regions once for each turn. A block's own region has turn 0, and any other this one. The
 * even turns are left for settings. */
#define TURN_OF_RANK(rank) (2 * (rank) + 1)
enum { NO_TURN = TURN_OF_RANK(0u + RW_RANK_NEVER) };

/* rw_realloc may always keep a block in its region, which it may have reached by a preference. */
ALWAYS_INLINE bool is_home(const struct region *region, const struct request *request)
{
    return region == request->source && !request->tags;
}

ALWAYS_INLINE unsigned usual_turn(const struct region *region, const struct request *request, unsigned rank)
{
    return is_home(region, request) ? 0 : TURN_OF_RANK(rank);
}

ALWAYS_INLINE bool match_wants_lines(struct rw_tag_match match)
{
    return (match.required | match.preferred) & 1u << RW_TAG_DMA_CACHED;
}

/* ---- policy.c ---- */

/* Whether the region's DMA window, if it has one and the request cares, is still as it was set up. */
INTERNAL bool dma_is_confirmed(const struct region *region, struct rw_tag_match match);

/* ---- watch.c ---- */

/* What features do around the general path. Each is set with the lock held, followed by heap_watch. */
struct watchers {
    /* Before a search: true to fail the request. */
    bool (*refuse)(struct request *request);
    /* In place of heap_search. */
    word_t (*search_and_recover)(struct request *request);
    /* Around that, for a block that may be owned. */
    word_t (*realloc_owned)(struct request *request);
    void (*disown)(word_t block);
    /* A block was made or resized, or with no request is about to be freed. */
    void (*trace)(word_t block, const struct request *request);
};
INTERNAL_DATA struct watchers watchers;

INTERNAL void heap_watch(void);
/* With no lock held. */
INTERNAL void heap_tell_of_free(word_t block);
/* heap_search, with the refusal before it and the recovery after. */
INTERNAL word_t heap_search_watched(struct request *request);

/* ---- graceful.c ---- */

INTERNAL void report_failure(const struct request *request, enum rw_failure_cause cause);

/* ---- locate.c ---- */

INTERNAL bool region_covers(const struct region *region, word_t address, size_t size);

/* ---- system.c: a PC with no region added ---- */

#if RW_HOSTED
#define USES_SYSTEM_HEAP() (!FIRST_REGION())
INTERNAL word_t system_alloc(struct request *request);
/* Whether the block is one of the system's. If so, this fills in the request for its realloc. */
INTERNAL bool system_knows(word_t block, struct request *request);
INTERNAL bool system_free(word_t block);
INTERNAL bool system_meets(const char *tags);
#else
#define USES_SYSTEM_HEAP() false
#define system_alloc(request) ((word_t)0)
#define system_knows(block, request) ((void)(request), false)
#define system_free(block) false
#define system_meets(tags) false
#endif

/* ---- debug.c. The lock is held, unless it says otherwise. ---- */

#if RW_DEBUG
/* From the start of a realloc to its end, the block's red zones are not checked. */
INTERNAL void debug_lift_stamp(word_t block);
/* With no lock held, at the end of a request, whether or not it has a block. */
INTERNAL void debug_stamp(word_t block, const struct request *request);
INTERNAL int debug_vet(word_t block);
INTERNAL bool debug_is_sound(word_t block);
/* Fills in the size and the caller, or says that the block is freed. */
INTERNAL void debug_describe(word_t block, struct rw_block_info *info);
/* Holds the block back in place of an older one, which it frees. It leaves the lock. */
INTERNAL void debug_free_and_unlock(struct region *region, word_t block);
/* With no lock held. The first returns whether there was anything to free, and the second a damaged block, or 0. */
INTERNAL bool debug_empty_quarantine(void);
INTERNAL word_t debug_check_quarantine(void);
#else
#define debug_lift_stamp(block) ((void)0)
#define debug_stamp(block, request) ((void)0)
#define debug_vet(block) 0
#define debug_is_sound(block) true
#define debug_describe(block, info) ((void)0)
#define debug_free_and_unlock(region, block) ((void)0)
#define debug_empty_quarantine() false
#define debug_check_quarantine() ((word_t)0)
#endif

#endif
