/* A block and its header. Nothing else touches a header's bits.
 *
 * A block is named by the address that the user gets. Its header lies just before that, and its size runs from its
 * own header to the next one, so `block + size` is the next block. */
#ifndef HEAP_BLOCK_H
#define HEAP_BLOCK_H

#include "heap/region.h"
#include "port/bits.h"

/* The lock is a barrier to the compiler, so the user's types for the same bytes do not matter. */
#if RW_BINNED
typedef uint32_t header_t;
#else
typedef uint16_t __attribute__((may_alias)) header_t;
#endif

/* In a debug build the header goes on with a stamp; see debug.c. */
#define HEADER ((word_t)(sizeof(header_t) + (RW_DEBUG ? 4 * WORD : 0)))
#define RED_ZONE ((word_t)(RW_DEBUG ? 4 : 0))
#define HEADER_OF(block) (*(header_t *)((char *)POINTER(block) - HEADER))

enum block_state {
    BLOCK_USED,
    BLOCK_LISTED, /* freed and kept whole; its neighbours treat it as used */
    BLOCK_HOLE,
    BLOCK_FOREIGN, /* the C library's, between two pieces that were borrowed from it */
};

/* Tells a debug build's check that the block's red zones are still to be painted. */
ALWAYS_INLINE void block_blank_stamp(word_t block)
{
    if (RW_DEBUG)
        ((unsigned char *)POINTER(block))[-1] = ((unsigned char *)POINTER(block))[-2] = 0;
}

#if RW_BINNED

/* A used block:    OWNED | USED | NOTED | guarantees, above the region's largest size | size | PREVIOUS_FREE
 * A listed block:  size | PREVIOUS_FREE, and then a link to the next of its list
 * A hole:          a link to the next of its bin | FREE, the same to the one before, its size | FREE ... its size
 *
 * A tiny hole is one grain long, and has room for the links alone. It is told by the FREE bit of what stands where its
 * size would be: the next block's header lacks it, and the second link has it. */
#define PREVIOUS_FREE 0x00000001u
#define FREE 0x00000002u
#define LOW_BITS 0x00000007u
#define SIZE_BITS 0x0ffffff8u
#define NOTED 0x20000000u
#define USED 0x40000000u
#define OWNED 0x80000000u /* alone, it marks a foreign block */

#define LARGEST_REGION ((word_t)1 << 28)
#define LARGEST_REQUEST LARGEST_REGION
#define SMALLEST_BLOCK align_up(HEADER + (RW_DEBUG ? RED_ZONE : 1), GRAIN)
#define HAS_TINY_HOLES (SMALLEST_BLOCK < 4 * sizeof(header_t))
#define NOTE_SIZE 4u /* see marks.h */
#define FOOTER_BEFORE(block) ((&HEADER_OF(block))[-1])

ALWAYS_INLINE bool block_is_hole(word_t block)
{
    return HEADER_OF(block) & FREE;
}

/* Not for a hole. */
ALWAYS_INLINE bool block_is_used(word_t block)
{
    return HEADER_OF(block) & USED;
}

ALWAYS_INLINE bool block_is_listed(word_t block)
{
    return !(HEADER_OF(block) & (USED | OWNED | FREE));
}

ALWAYS_INLINE enum block_state block_state(word_t block)
{
    return block_is_hole(block)     ? BLOCK_HOLE
           : block_is_used(block)   ? BLOCK_USED
           : block_is_listed(block) ? BLOCK_LISTED
                                    : BLOCK_FOREIGN;
}

ALWAYS_INLINE bool block_follows_hole(word_t block)
{
    return HEADER_OF(block) & PREVIOUS_FREE;
}

ALWAYS_INLINE void block_set_follows_hole(word_t block, bool follows)
{
    HEADER_OF(block) = follows ? HEADER_OF(block) | PREVIOUS_FREE : HEADER_OF(block) & ~PREVIOUS_FREE;
}

/* Not for a hole, nor for a block whose header may hold guarantees. */
ALWAYS_INLINE word_t block_size(word_t block)
{
    return HEADER_OF(block) & SIZE_BITS;
}

/* For any block but a hole. */
ALWAYS_INLINE word_t block_size_in(const struct region *region, word_t block)
{
    return block_size(block) & ~region->marks_used;
}

/* The same where the header may be none, which gives a size that the region is unlikely to have room for. */
ALWAYS_INLINE word_t block_doubtful_size(const struct region *region, word_t block)
{
    return HEADER_OF(block) & ~(region->marks_used | LOW_BITS | USED);
}

ALWAYS_INLINE void block_add_size(word_t block, word_t change)
{
    HEADER_OF(block) += (header_t)change;
}

/* For a piece that may be too short for a whole debug header. */
ALWAYS_INLINE void block_start_unstamped(word_t block, word_t size)
{
    HEADER_OF(block) = (header_t)size | USED;
}

/* Starts a used block that follows a used one. */
ALWAYS_INLINE void block_start(word_t block, word_t size)
{
    block_start_unstamped(block, size);
    block_blank_stamp(block);
}

ALWAYS_INLINE void block_start_foreign(word_t block, word_t size, bool follows_hole)
{
    HEADER_OF(block) = (header_t)size | OWNED | (follows_hole ? PREVIOUS_FREE : 0);
}

/* For a header that ends up inside other memory, where a second free would look at it. */
ALWAYS_INLINE void block_erase(word_t block)
{
    HEADER_OF(block) = FREE;
}

/* Makes one block of two used ones. Only one of them may be owned, and neither has other marks. */
ALWAYS_INLINE void block_take_in(word_t block, word_t next)
{
    HEADER_OF(block) += HEADER_OF(next) - USED;
    block_erase(next);
}

/* ---- Marks ---- */

ALWAYS_INLINE header_t block_marks(const struct region *region, word_t block)
{
    return HEADER_OF(block) & region->marks_used;
}

ALWAYS_INLINE bool block_may_be_owned(word_t block)
{
    return HEADER_OF(block) & OWNED;
}

ALWAYS_INLINE void block_mark(struct region *region, word_t block, header_t marks)
{
    region->marks_used |= marks;
    HEADER_OF(block) |= marks;
}

ALWAYS_INLINE void block_remove_marks(word_t block, header_t marks)
{
    HEADER_OF(block) &= ~marks;
}

ALWAYS_INLINE void block_set_owned(word_t block, bool owned)
{
    HEADER_OF(block) = owned ? HEADER_OF(block) | OWNED : HEADER_OF(block) & ~OWNED;
}

ALWAYS_INLINE void block_mark_owned(struct region *region, word_t block)
{
    block_mark(region, block, OWNED);
}

ALWAYS_INLINE bool block_is_only_owned(const struct region *region, word_t block)
{
    return block_marks(region, block) == OWNED;
}

/* Those that say what it was asked with. */
ALWAYS_INLINE header_t block_ask_marks(const struct region *region, word_t block)
{
    return block_marks(region, block) & ~OWNED;
}

ALWAYS_INLINE void block_remove_ask_marks(const struct region *region, word_t block)
{
    block_remove_marks(block, region->marks_used & ~OWNED);
}

ALWAYS_INLINE unsigned size_bits_for(word_t region_size)
{
    return highest_bit((uint32_t)(region_size - 1) | 0x2000) + 1;
}

/* Marks lie above the bits that the size of the region's largest block needs. */
STEP unsigned marks_shift(const struct region *region)
{
    return region->size_bits ? region->size_bits : size_bits_for(region->size);
}

/* The marks that hold this number, or that point to a note if it does not fit. */
ALWAYS_INLINE header_t marks_for(const struct region *region, header_t number)
{
    return number < NOTED >> marks_shift(region) ? number << marks_shift(region) : NOTED;
}

ALWAYS_INLINE bool marks_point_to_note(header_t marks)
{
    return marks == NOTED;
}

/* For those that do not. */
ALWAYS_INLINE header_t marked_number(const struct region *region, header_t marks)
{
    return marks >> marks_shift(region);
}

/* ---- Listed blocks ---- */

/* The header that a used block would have on a list. It is under a size only for a used, unmarked block that is too,
 * so one comparison tells all that. */
ALWAYS_INLINE header_t block_header_if_listed(word_t block)
{
    return HEADER_OF(block) ^ USED;
}

/* Whether such a header has only a size in it, and one that does not wrap. Marks pass for a size that ends past the
 * top, so that is still to be tested. */
ALWAYS_INLINE bool listed_header_is_size(word_t block, header_t header)
{
    return !(header & (LOW_BITS & ~PREVIOUS_FREE)) && block + (header & ~PREVIOUS_FREE) > block;
}

ALWAYS_INLINE bool listed_header_follows_hole(header_t header)
{
    return header & PREVIOUS_FREE;
}

/* For one that is. */
ALWAYS_INLINE word_t listed_header_size(header_t header)
{
    return header & ~PREVIOUS_FREE;
}

/* For a block that is no hole: under the size of the largest listed one only if it is listed. */
ALWAYS_INLINE header_t block_header_as_listed(word_t block)
{
    return HEADER_OF(block);
}

ALWAYS_INLINE void block_set_listed(word_t block, header_t header)
{
    HEADER_OF(block) = header;
}

/* A listed block's top byte is zero: one store in place of three steps. */
ALWAYS_INLINE void block_set_used(word_t block)
{
    ((unsigned char *)&HEADER_OF(block))[__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? 3 : 0] = USED >> 24;
    block_blank_stamp(block);
}

#define NEXT_LISTED(block) (*(link_t *)POINTER(block))

/* ---- Holes. The holes of a bin form a ring with the bin's own pair of links. ---- */

#define NEXT_HOLE(region, link) (((link_t *)((char *)POINTER(linked_block(region, link)) - FREE))[0])
#define PREVIOUS_HOLE(region, link) (((link_t *)((char *)POINTER(linked_block(region, link)) - FREE))[1])

ALWAYS_INLINE link_t ring_link(const struct region *region, const void *links)
{
    return link_to(region, ADDRESS(links)) + FREE;
}

ALWAYS_INLINE link_t hole_link(const struct region *region, word_t hole)
{
    return ring_link(region, &HEADER_OF(hole));
}

ALWAYS_INLINE word_t linked_hole(const struct region *region, link_t link)
{
    return linked_block(region, link) - FREE + HEADER;
}

ALWAYS_INLINE word_t hole_size_if_not_tiny(word_t hole)
{
    return (&HEADER_OF(hole))[2] - FREE;
}

ALWAYS_INLINE word_t hole_size(word_t hole)
{
    header_t third = (&HEADER_OF(hole))[2];
    return !HAS_TINY_HOLES || LIKELY(third & FREE) ? third - FREE : in_register(GRAIN);
}

/* The size of a hole; 0 for any other block. */
STEP_APART word_t free_size(word_t block)
{
    return block_is_hole(block) ? hole_size(block) : 0;
}

ALWAYS_INLINE word_t hole_size_before(word_t block)
{
    header_t footer = FOOTER_BEFORE(block);
    return HAS_TINY_HOLES && UNLIKELY(footer & FREE) ? in_register(GRAIN) : footer;
}

/* The first copy may lie over a freed block's old header, so it too says FREE. */
ALWAYS_INLINE void hole_set_size(word_t hole, word_t size)
{
    if (HAS_TINY_HOLES && size == GRAIN)
        return;
    (&HEADER_OF(hole))[2] = (header_t)size + FREE;
    FOOTER_BEFORE(hole + size) = (header_t)size;
}

#else

/* avr-libc's header: the size of what follows it. With no room for marks, every block may be an owned one. */
#define LARGEST_REGION ((word_t)0xfe00)
#define LARGEST_REQUEST ((word_t)0xfd00)
#define SMALLEST_BLOCK (HEADER + WORD)

ALWAYS_INLINE word_t block_room(word_t block)
{
    return HEADER_OF(block);
}

ALWAYS_INLINE word_t block_size(word_t block)
{
    return block_room(block) + HEADER;
}

ALWAYS_INLINE void block_add_size(word_t block, word_t change)
{
    HEADER_OF(block) += change;
}

ALWAYS_INLINE void block_start(word_t block, word_t size)
{
    HEADER_OF(block) = size - HEADER;
    block_blank_stamp(block);
}

#define block_size_in(region, block) ((void)(region), block_size(block))
#define block_may_be_owned(block) true
#define block_mark_owned(region, block) ((void)(region))

#endif

/* The block that a request of at most LARGEST_REQUEST bytes takes. */
ALWAYS_INLINE word_t block_size_for(word_t request)
{
    word_t size = align_up(request + HEADER + RED_ZONE, GRAIN);
    return SMALLEST_BLOCK > GRAIN && size < SMALLEST_BLOCK ? SMALLEST_BLOCK : size;
}

/* Cuts a used block in two, and returns the second. */
ALWAYS_INLINE word_t block_split(word_t block, word_t first_size)
{
    INVARIANT(first_size >= SMALLEST_BLOCK && first_size + SMALLEST_BLOCK <= block_size(block));
    word_t rest = in_register(block_size(block) - first_size);
    block_add_size(block, -rest);
    block_start(block + first_size, rest);
    return block + first_size;
}

#endif
