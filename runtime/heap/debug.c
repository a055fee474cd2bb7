/* lint: host -DRW_DEBUG=1 */
/* The debug build. Red zones lie on both sides of a block. A freed block is poisoned and held back for a while, and
 * is checked when it is let go to the same lists and bins as in any build. Whole blocks are filled and read with the
 * lock released. */
#include "heap/marks.h"

#if RW_OWN_HEAP && RW_DEBUG

enum { RED = 0xfd, POISON = 0xdd, QUARANTINE_LENGTH = RW_BINNED ? 8 : 2, LONGEST_RED_ZONE = 20 };

struct stamp {
    const void *caller;
    size_t size;
    unsigned char red_zone[2 * WORD]; /* POISON once the block is freed; it ends in two zeros while it is blank */
} __attribute__((may_alias));

static word_t quarantine[QUARANTINE_LENGTH];
static unsigned quarantine_oldest;

static struct stamp *stamp_of(word_t block)
{
    return (struct stamp *)POINTER(block) - 1;
}

static bool all_are(word_t start, size_t count, unsigned char value)
{
    for (const unsigned char *byte = POINTER(start); count; count--)
        if (*byte++ != value)
            return false;
    return true;
}

static bool front_is(word_t block, unsigned char value)
{
    return all_are(ADDRESS(stamp_of(block)->red_zone), 2 * WORD, value);
}

static bool is_blank(word_t block)
{
    return all_are(block - 2, 2, 0);
}

/* The bytes between a block's header and its note. */
static word_t room_of(word_t block)
{
    const struct region *region = region_holding(block);
    return block_size_in(region, block) - HEADER - ask_room(region, block_ask(region, block));
}

static void paint(word_t block, size_t size)
{
    stamp_of(block)->size = size;
    __builtin_memset(stamp_of(block)->red_zone, RED, 2 * WORD);
    __builtin_memset(POINTER(block + size), RED, least(room_of(block) - size, LONGEST_RED_ZONE));
}

INTERNAL void debug_lift_stamp(word_t block)
{
    block_blank_stamp(block);
}

INTERNAL void debug_stamp(word_t block, const struct request *request)
{
    if (!region_holding(block ? block : request->block) || !heap_lock())
        return;
    if (block) {
        stamp_of(block)->caller = request->caller;
        paint(block, most(request->size, request->padded));
    }
    if (request->source && (!block || !request->need.resized))
        paint(request->block, request->kept);
    heap_unlock();
}

#if KEEPS_CALLERS
INTERNAL void *debug_set_caller(void *block, const void *caller)
{
    if (region_holding(ADDRESS(block)) && heap_lock()) {
        stamp_of(ADDRESS(block))->caller = caller;
        heap_unlock();
    }
    return block;
}
#endif

INTERNAL void debug_describe(word_t block, struct rw_block_info *info)
{
    info->used = !front_is(block, POISON);
    if (info->used && !is_blank(block)) {
        info->size = stamp_of(block)->size;
        info->caller = stamp_of(block)->caller;
    }
}

static bool red_zones_hold(word_t block)
{
    word_t room = room_of(block), size = stamp_of(block)->size;
    return size <= room && front_is(block, RED) && all_are(block + size, least(room - size, LONGEST_RED_ZONE), RED);
}

INTERNAL bool debug_is_sound(word_t block)
{
    return is_blank(block) || front_is(block, POISON) || red_zones_hold(block);
}

INTERNAL int debug_vet(word_t block)
{
    return front_is(block, POISON) ? RW_FAULT_DOUBLE_FREE : red_zones_hold(block) ? 0 : RW_FAULT_CORRUPTION;
}

/* A block that is out of its slot belongs to the caller alone. */
static word_t exchange(word_t *slot, word_t block)
{
    word_t was = 0;
    if (heap_lock()) {
        slot = slot ? slot : &quarantine[quarantine_oldest++ % QUARANTINE_LENGTH];
        was = *slot;
        *slot = block;
        heap_unlock();
    }
    return was;
}

/* A freed block's stamp holds the bytes that were poisoned. */
static bool poison_holds(word_t block)
{
    size_t size = stamp_of(block)->size;
    return front_is(block, POISON) && size <= LARGEST_REQUEST && all_are(block, size, POISON);
}

static void let_go(word_t block)
{
    if (!block)
        return;
    bool sound = poison_holds(block);
    heap_lock();
    region_give(region_holding(block), block);
    heap_unlock();
    if (!sound)
        rw_fault(RW_FAULT_CORRUPTION, block, 0);
}

INTERNAL void debug_free_and_unlock(struct region *region, word_t block)
{
    (void)region;
    word_t size = stamp_of(block)->size = room_of(block);
    __builtin_memset(stamp_of(block)->red_zone, POISON, 2 * WORD);
    heap_unlock();
    __builtin_memset(POINTER(block), POISON, size);
    let_go(exchange(NULL, block));
}

INTERNAL bool debug_empty_quarantine(void)
{
    bool any = false;
    for (int i = 0; i < QUARANTINE_LENGTH; i++) {
        word_t block = exchange(&quarantine[i], 0);
        any |= block != 0;
        let_go(block);
    }
    return any;
}

INTERNAL word_t debug_check_quarantine(void)
{
    word_t damage = 0;
    for (int i = 0; i < QUARANTINE_LENGTH && !damage; i++) {
        word_t block = exchange(&quarantine[i], 0);
        if (!block)
            continue;
        damage = poison_holds(block) ? 0 : block;
        let_go(exchange(&quarantine[i], block));
    }
    return damage;
}

#endif
