/* A region's record. It usually lies in the region itself:
 *
 *   name | tags | lists | struct region, with its bins | blocks ... | top ... end */
#ifndef HEAP_REGION_H
#define HEAP_REGION_H

#include "heap/word.h"

#ifndef RW_MODEL_MEMORY
#include "heap/tags.h"
#endif

#define LISTS (RW_LISTS && RW_BINNED)

/* A hard real-time build never looks past a bin's first hole, so its bins are finer. */
#define MOST_BINS (RW_LISTS ? 32u : 96u)

/* Where a block is, in 32 bits on every CPU. 0 is no block. */
typedef uint32_t link_t;

enum region_kind {
    REGION_DEFAULT = 1,
    REGION_SOFT_RESERVE = 2, /* plain requests may have the reserve as a last resort */
    REGION_LARGE_FIRST = 4,  /* tried first above the size threshold */
    REGION_SHARED = 8,       /* with the stack, whose guard may lie above its top */
    REGION_CUT_OFF = 16,     /* the C library has taken what follows its top, so its room lies further on */
};

/* What a region tries for a request, in this order. From STEP_SLIDE on it is the last resort. */
enum step {
    STEP_NONE,
    STEP_GROW,     /* a block where it is; again for each of a few listed ones that it takes back to that end */
    STEP_TAKE = 6, /* a new block */
    STEP_SLIDE,    /* a block into the holes on both sides */
    STEP_SEARCH,   /* a new block; again until every hole that might fit has been seen */
};

/* In place of a block: there is none yet, but something has changed so that the next try may find one. A request
 * for a new block gets this only during a step. */
#define TRY_AGAIN ((word_t)1)

/* Thumb reaches the bytes among the first 32 with its short instructions. */
struct region {
#if RW_BINNED
    /* Freed blocks under [true] go on a list. [false] stays 0, so that one load also tests whether the lock holds. */
    word_t listed_below[2];
#endif
    word_t first; /* the first block */
#if RW_BINNED
    word_t quick_grains; /* the quick path frees the blocks that start within so many grains of the first */
    uint8_t lists_below; /* blocks under this size have a list; 0 if the region has no lists */
    uint8_t drained;     /* the list that was last asked to give a block back */
    uint8_t size_bits;   /* if its memory grows: no block's size will need more */
#endif
    uint8_t kind;
    word_t step; /* of the request that has the lock, if that is on the general path */
    word_t next; /* the region added after this one */
#if RW_BINNED
    word_t top;             /* the block that untouched memory would give next */
    word_t limit;           /* how far the top may go: the end, less the reserve */
    signed_word_t roomy_at; /* once `spare` is above this, or below `tight_at`, there is more to do */
    signed_word_t spare;    /* free bytes, less the reserve; listed blocks count as used */
    signed_word_t tight_at;
    signed_word_t lowest;                /* the least that `spare` has been */
    word_t part;                         /* a 32nd of the region; 0 if it lists blocks however full it is */
    unsigned bin_bitmap[MOST_BINS / 32]; /* a bit for each bin that holds a hole, the first bin's highest */
    uint32_t marks_used;                 /* the header bits that have held a mark */
#else
    word_t holes; /* the lowest hole's header */
    word_t end;
    word_t lowest;
#endif
    word_t start, size; /* all of its memory */
    word_t reserve;
    word_t refusals[2]; /* requests that wanted it and failed; and [true] those that another region served */
#ifdef RW_FREERTOS
    word_t frees; /* here, where rw_free already has the address */
#endif
#ifdef RW_MODEL_MEMORY
    word_t pointers[5]; /* only for their size */
#else
    struct rw_tag_list words;
    bool (*confirm_dma)(void);
#if RW_BINNED
    /* For a region whose end moves. It is called before the top moves, and with 0 to bring the end up to date. */
    bool (*move_top)(struct region *region, signed_word_t growth);
    /* While a walk is under way: this block, or the top, has just taken in others. */
    void (*mend_walks)(const struct region *region, word_t block);
#endif
#endif
#if RW_BINNED
    link_t bins[][2]; /* as many as its size needs; see bins.h */
#endif
};

/* False, after a fault and with nothing held, if the lock cannot work here. */
INTERNAL bool heap_lock(void);
INTERNAL void heap_unlock(void);
/* Lets interrupts in, with the lock held before and after. */
INTERNAL void heap_let_others_in(void);

#if RW_BINNED

#ifdef RW_MODEL_MEMORY
#define region_is_elastic(region) false
#define region_may_move_top(region, growth) true
#define region_is_walked(region) false
#define region_tell_walks(region, block) ((void)(region), (void)(block))
#else
#define region_is_elastic(region) UNLIKELY((region)->move_top)
#define region_is_walked(region) ((region)->mend_walks != NULL)
#define region_tell_walks(region, block) \
    (UNLIKELY((region)->mend_walks) ? (region)->mend_walks(region, block) : (void)0)

STEP_APART bool region_may_move_top(struct region *region, signed_word_t growth)
{
    if (region_is_elastic(region))
        return region->move_top(region, growth);
    return true;
}
#endif

/* A link is an address where one fits, and otherwise an offset. */
ALWAYS_INLINE word_t link_base(const struct region *region)
{
    return WORD > sizeof(link_t) ? ADDRESS(region) : 0;
}

ALWAYS_INLINE link_t link_to(const struct region *region, word_t block)
{
    return (link_t)(block - link_base(region));
}

ALWAYS_INLINE word_t linked_block(const struct region *region, link_t link)
{
    return (word_t)(int32_t)link + link_base(region);
}

/* The top of the region when it is full. */
ALWAYS_INLINE word_t region_end(const struct region *region)
{
    return region->limit + region->reserve;
}

#endif

/* Makes so much of the reserve ordinary memory, or with a negative amount the other way round. */
STEP void region_lend(struct region *region, signed_word_t amount)
{
    region->reserve -= (word_t)amount;
#if RW_BINNED
    region->spare += amount;
    region->lowest += amount;
    region->limit += (word_t)amount;
#endif
}

#endif
