/* What a block was asked with, which realloc goes by. The caller holds the lock.
 *
 * Guarantees alone usually fit in the header. Anything more is a note at the block's end. An AVR's header has no bit
 * to spare, so there the notes are chained. */
#ifndef HEAP_MARKS_H
#define HEAP_MARKS_H

#include "heap/state.h"

/* An ask is the guarantees, as a set of its region's words, and above them two powers of two: the alignment, and the
 * cache line to which the block is padded. Either may be 0 for none. */
ALWAYS_INLINE ask_t ask_of(rw_tag_set guarantees, word_t alignment, word_t line)
{
    return guarantees | (ask_t)highest_bit((uint32_t)alignment | 1) << 16 |
           (ask_t)highest_bit((uint32_t)line | 1) << 24;
}

ALWAYS_INLINE rw_tag_set ask_guarantees(ask_t ask)
{
    return (rw_tag_set)ask;
}

ALWAYS_INLINE word_t ask_alignment(ask_t ask)
{
    return (word_t)1 << (uint8_t)(ask >> 16) & ~(word_t)1;
}

/* 1 for none. */
ALWAYS_INLINE word_t ask_line(ask_t ask)
{
    return (word_t)1 << (ask >> 24);
}

ALWAYS_INLINE bool ask_has_line(ask_t ask)
{
    return ask >> 24;
}

#if RW_BINNED

typedef ask_t note_t __attribute__((may_alias));
_Static_assert(sizeof(note_t) == NOTE_SIZE, "a note is an ask");

STEP word_t ask_room(const struct region *region, ask_t ask)
{
    return marks_point_to_note(marks_for(region, ask)) ? NOTE_SIZE : 0;
}

ALWAYS_INLINE note_t *note_of(const struct region *region, word_t block)
{
    return (note_t *)POINTER(block + block_size_in(region, block) - HEADER) - 1;
}

static inline ask_t block_ask(const struct region *region, word_t block)
{
    header_t marks = block_ask_marks(region, block);
    return marks_point_to_note(marks) ? *note_of(region, block) : marked_number(region, marks);
}

static inline void block_set_ask(struct region *region, word_t block, ask_t ask)
{
    header_t marks = marks_for(region, ask);
    if (marks_point_to_note(marks))
        *note_of(region, block) = ask;
    block_mark(region, block, marks);
}

ALWAYS_INLINE void block_clear_ask(const struct region *region, word_t block)
{
    block_remove_ask_marks(region, block);
}

/* Freeing clears the header's marks by itself. */
#define block_clear_ask_to_free(region, block) ((void)0)

#else

struct note {
    ask_t ask;
    struct note *next;
};

INTERNAL_DATA struct note *notes;

ALWAYS_INLINE word_t ask_room(const struct region *region, ask_t ask)
{
    (void)region;
    return ask ? sizeof(struct note) : 0;
}

ALWAYS_INLINE struct note *note_place(word_t block)
{
    return (struct note *)POINTER(block + block_room(block)) - 1;
}

/* The link that points at the block's note, or at none. */
static inline struct note **note_link(word_t block)
{
    struct note **link = &notes;
    while (*link && *link != note_place(block))
        link = &(*link)->next;
    return link;
}

static inline ask_t block_ask(const struct region *region, word_t block)
{
    (void)region;
    return *note_link(block) ? note_place(block)->ask : 0;
}

static inline void block_set_ask(struct region *region, word_t block, ask_t ask)
{
    if (ask_room(region, ask)) {
        *note_place(block) = (struct note){ask, notes};
        notes = note_place(block);
        heap_reconsider();
    }
}

static inline void block_clear_ask(const struct region *region, word_t block)
{
    struct note **link = note_link(block);
    (void)region;
    if (*link)
        *link = (*link)->next;
}

#define block_clear_ask_to_free block_clear_ask

#endif

/* What the user may touch of a used block. */
static inline size_t block_usable_size(const struct region *region, word_t block)
{
    ask_t ask = block_ask(region, block);
    struct rw_block_info info = {
        .size = align_down(block_size_in(region, block) - HEADER - ask_room(region, ask), ask_line(ask))};
    debug_describe(block, &info);
    return info.size;
}

#endif
