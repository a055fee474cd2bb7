/* The heap: regions, and requests by tag. The calls that most programs need come first.
 *
 * Every call is safe from interrupts, tasks and threads (see lock.h). Blocks are aligned for any type. A request gives
 * NULL, with the heap unchanged, if no memory can serve it or its size overflows; errno is never set. A size of 0 gives
 * a block of its own.
 *
 * Costs are instructions on a Cortex-M4 at -O2 with the default lock. Before a request fails, it takes back every block
 * on the lists of freed ones, which costs about 100 for each.
 *
 * A plain call takes up to 450 bytes of stack, and one with tags, an alignment or a hook up to 850. At -O0 that is half
 * as much again, and on RV32 twice. */
#ifndef RAMWRIGHT_HEAP_H
#define RAMWRIGHT_HEAP_H

#include "ramwright/config.h"

RW_BEGIN_C

/* ---- Adding memory ---- */

enum rw_error {
    RW_ERROR_TOO_SMALL = -1, /* no room for the region's tables and two blocks */
    RW_ERROR_OVERLAP = -2,   /* it shares a byte with a region */
    RW_ERROR_RANGE = -3,     /* it starts at NULL, or wraps around the address space */
    RW_ERROR_NAME = -4,      /* the name is empty, is a guarantee's word, or holds one of , : ? ! */
    RW_ERROR_TAGS = -5,      /* a region's tag ends in ? or ! */
    RW_ERROR_NO_LOCK = -6,   /* the default lock cannot work here; see rw_set_lock */
    RW_ERROR_NOT_FOUND = -7, /* no such region, block or owner */
    RW_ERROR_NO_ROOM = -8    /* the memory or the quota that it needs is not there */
};

/* Gives memory to the heap for good, at any time. Returns 0, or a negative error with the memory untouched.
 *
 * The region is default memory if tags is NULL, "" or holds "default". Its name counts as a tag, and regions may share
 * one. It meets only the guarantees among its tags; "dma-cached" says that it is cached, with lines of 32 bytes unless
 * "line=64" says otherwise. Unaligned ends, and anything past 256 MiB, are trimmed.
 *
 * On a PC with no region added, blocks come from the system's heap, which meets internal, and dma and dma-cached for
 * any master. On an AVR, the RAM between the statics and the stack is the region "ram", and is default memory until a
 * default region is added in internal RAM.
 *
 * Cost: both texts and 200 to 470 bytes of tables, at the region's start. Each block has 4 bytes before it. */
int rw_add_region(const char *name, void *start, size_t size, const char *tags);

/* ---- As in the C library, from default memory ---- */

/* Cost: 18 if a freed block of this size is on a list, and otherwise 60 to 240. */
void *rw_malloc(size_t size);

/* NULL also if the product overflows. Cost: rw_malloc and memset. */
void *rw_calloc(size_t count, size_t size);

/* Any size. NULL also unless the alignment is a power of two. Cost: 80 to 1,000, and 4 more bytes a block. */
void *rw_aligned_alloc(size_t alignment, size_t size);

/* Resizes in place if it can, and otherwise moves the block. It keeps the guarantees and the alignment that the block
 * was asked with; a plain block may go to any default region. On failure the old block is untouched. A NULL block is
 * rw_malloc, and a size of 0 frees the block and gives NULL.
 *
 * Cost: 40 to 200 in place, and at -Os about 400; a move adds the copy. About 800 with an alignment, and 2,800 with a
 * guarantee. */
void *rw_realloc(void *block, size_t size);

/* Frees a block from any call. NULL is ignored. A block that is already free, or a pointer outside every region, is a
 * fault (see fault.h). A second free is seen until the memory is handed out again. A pointer into the middle of a block
 * is seen unless the bytes before it look like a header.
 *
 * Cost: 20 for a small block that goes on a list, and otherwise 60 to 200; 7 more for each region before its own. */
void rw_free(void *block);

/* The bytes that may be used: at least as many as were asked for. 0 for NULL; a fault where rw_free would be one. */
size_t rw_usable_size(const void *block);

/* ---- By tags ----
 *
 * Tags are words between commas; spaces and letter case do not matter, and NULL is the same as "".
 *
 *   Preferences ("fast", a region's name, any word) are tried in order, and fall at last to default memory.
 *   Guarantees must all hold, or the answer is NULL: "dma", "dma:MASTER", "dma-cached", "exec", "internal".
 *   "dma?" makes a guarantee a preference, and "psram!" makes any tag a guarantee. */

/* Cost: up to 2,500 for each tag and region, the first time that it sees the tags. Then 12 more than rw_malloc for a
 * literal of one preference with up to six small letters or digits, and 50 to 150 more for other tags of under 16
 * letters. It remembers four of each kind. */
void *rw_alloc(const char *tags, size_t size);

/* As rw_calloc. */
void *rw_alloc_zeroed(const char *tags, size_t count, size_t size);

/* An alignment of 0 is the usual one. It looks the tags up each time. */
void *rw_alloc_aligned(const char *tags, size_t alignment, size_t size);

/* As rw_realloc, but it heeds only the tags that it is given. */
void *rw_realloc_in(const char *tags, void *block, size_t size);

/* The name of the region, or of the generated board's RAM, that holds the address. NULL outside every region. */
const char *rw_region_of(const void *address);

/* Whether a buffer meets every guarantee among the tags. In cached RAM, "dma-cached" also needs whole lines. Memory
 * that neither a region nor a generated board describes meets none. */
bool rw_meets(const char *tags, const void *buffer, size_t size);

/* ---- Handles ---- */

/* Tags that are looked up once, for hot paths. A handle follows regions that are added later, and tasks may share it.
 *
 *   static rw_handle fast = RW_HANDLE("fast");
 *   void *block = rw_handle_alloc(&fast, size);
 */
typedef struct rw_handle {
    const char *tags; /* must stay valid and unchanged; the other fields are the heap's */
    uintptr_t generation;
    void *region;
    size_t below;
    uint32_t marks;
    uint8_t listed_below;
    bool unmatched;
} rw_handle;
#define RW_HANDLE(tags)                 \
    {                                   \
        (tags), 0, NULL, 0, 0, 0, false \
    }
void *rw_handle_alloc(rw_handle *handle, size_t size);

/* ---- Steering ---- */

/* Among the default regions, requests of more than `threshold` bytes first try those that have this tag now. A NULL tag
 * turns that off. */
void rw_set_large_threshold(size_t threshold, const char *tag);

/* Requests with no guarantee must leave `size` bytes of the first region with this name free. With `last_resort`, they
 * may still have them when all else is full. Returns 0, RW_ERROR_NOT_FOUND or RW_ERROR_NO_ROOM. */
int rw_set_reserve(const char *region, size_t size, bool last_resort);

RW_END_C

#endif
