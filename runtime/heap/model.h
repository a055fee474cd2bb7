/* One region of the real heap on a PC, laid out to the byte as on a 32-bit target.
 *
 * Define these first, in a file that includes no other header of the heap but tags.h:
 *   RW_MODEL_MEMORY  a `char *` to memory for the region; addresses here are offsets from it
 *   RW_MODEL_GRAIN   the target's max_align_t: 8 on Arm and Xtensa, 16 on RV32. It may be a variable.
 * The calls take the steps that the runtime's take, but move no payload. To start again, call model_region again. */
#ifndef HEAP_MODEL_H
#define HEAP_MODEL_H

#define RW_SINGLE_FILE
#include "heap/engine.h"

INTERNAL bool heap_lock(void)
{
    return true;
}

INTERNAL void heap_unlock(void)
{
}

INTERNAL void heap_let_others_in(void)
{
}

/* As rw_add_region. `texts` is the size of its name and its tags ("default" if none), each with its NUL. NULL if it is
 * too small. */
static inline struct region *model_region(word_t start, word_t size, word_t texts)
{
    word_t lists = align_up(start + texts, RECORD_ALIGNMENT), lists_size = lists_size_for(size);
    word_t record = lists + lists_size, tables_end = record + record_size_for(size);
    if (size > LARGEST_REGION || !region_has_room(size, tables_end - start))
        return NULL;
    struct region *region = POINTER(record);
    __builtin_memset(POINTER(lists), 0, tables_end - lists);
    for (word_t bin = ADDRESS(region->bins); bin < tables_end;)
        bin = region_format_bin(region, bin);
    region_format(region, tables_end, start + size, lists_size);
    region->size = size;
    return region;
}

static inline struct need model_need(word_t request, word_t alignment)
{
    return (struct need){.size = block_size_for(request + (alignment > GRAIN ? NOTE_SIZE : 0)),
                         .alignment = most(alignment, GRAIN)};
}

/* As rw_malloc, or with an alignment above the grain as rw_aligned_alloc. 0 on failure. */
static inline word_t model_alloc(struct region *region, word_t request, word_t alignment)
{
    if (!request_is_possible(request, alignment))
        return 0;
    struct need need = model_need(request, alignment);
    word_t block = alignment > GRAIN ? 0 : region_take(region, need.size);
    return block ? block : region_meet_aligned(region, &need);
}

static inline void model_free(struct region *region, word_t block)
{
    region_give(region, block);
}

/* As rw_realloc with a size above 0, for a block that was asked with this alignment. */
static inline word_t model_realloc(struct region *region, word_t block, word_t request, word_t alignment)
{
    if (!request_is_possible(request, alignment))
        return 0;
    struct need need = model_need(request, alignment);
    need.block = block;
    word_t moved = region_meet_aligned(region, &need);
    if (moved && need.resized)
        block_trim(region, moved, need.size);
    else if (moved)
        region_give(region, block);
    return moved;
}

/* The largest request that would succeed. Listed blocks count as merged, since a request would merge them. */
static inline word_t model_largest_free(const struct region *region)
{
    word_t largest = 0, run = 0;
    for (word_t block = region->first, size; block < region->top; block += size) {
        size = block_is_hole(block) ? hole_size(block) : block_size(block);
        run = block_state(block) == BLOCK_USED ? 0 : run + size;
        largest = most(run, largest);
    }
    largest = most(run + region_end(region) - region->top, largest);
    return largest ? largest - HEADER : 0;
}

#endif
