/* The integrity check. It trusts no link before it has seen that the link points into the region.
 *
 * Each block and each table entry is checked against its neighbours in one step, so others may use the heap meanwhile.
 * Only the totals need a walk that nobody has disturbed. */
#include "heap/walk.h"

#if RW_OWN_HEAP

/* What must come to 0 over a region. */
struct balance {
    word_t hole_bytes;
    word_t listed; /* the addresses of the listed blocks, less those that links point at */
};

#if RW_BINNED

static bool could_be_block(const struct region *region, word_t block)
{
    return block >= region->first && block < region->top && block % GRAIN == 0;
}

static bool leads_to_hole(const struct region *region, link_t link, word_t bin)
{
    word_t hole = linked_hole(region, link);
    return could_be_block(region, hole) && block_is_hole(hole) && hole_size(hole) >= SMALLEST_BLOCK &&
           bin_of(hole_size(hole)) == bin;
}

static bool stays_in_ring(const struct region *region, link_t link, word_t bin)
{
    return link == bin_link(region, bin) || leads_to_hole(region, link, bin);
}

/* For a link that has been seen to lead to a hole or to the bin. */
static bool ring_is_sound_at(const struct region *region, link_t own, word_t bin)
{
    link_t next = NEXT_HOLE(region, own), previous = PREVIOUS_HOLE(region, own);
    return bin_has_holes(region, bin) && next != own && stays_in_ring(region, next, bin) &&
           stays_in_ring(region, previous, bin) && PREVIOUS_HOLE(region, next) == own &&
           NEXT_HOLE(region, previous) == own;
}

static bool hole_is_sound(const struct region *region, word_t hole, word_t size)
{
    return hole + size != region->top && !block_is_hole(hole + size) && hole_size_before(hole + size) == size &&
           ring_is_sound_at(region, hole_link(region, hole), bin_of(size));
}

static bool list_link_is_sound(const struct region *region, link_t link, word_t list, struct balance *balance)
{
    word_t block = linked_block(region, link);
    balance->listed -= link;
    return !link || (could_be_block(region, block) && block_is_listed(block) && block_size(block) / 8 == list);
}

/* The address of the damage, or 0. */
static word_t check_block(const struct walk *walk, struct balance *balance)
{
    const struct region *region = walk->region;
    word_t block = walk->block, next = block + walk->size;
    if (walk->state == BLOCK_HOLE) {
        balance->hole_bytes += walk->size;
        if (!hole_is_sound(region, block, walk->size))
            return block;
    } else if (walk->state == BLOCK_LISTED) {
        balance->listed += link_to(region, block);
        if (!list_link_is_sound(region, NEXT_LISTED(block), walk->size / 8, balance))
            return block;
    }
    if (block == region->first && walk->state != BLOCK_HOLE && block_follows_hole(block))
        return block;
    return next != region->top && !block_is_hole(next) && block_follows_hole(next) != (walk->state == BLOCK_HOLE) ? next
                                                                                                                  : 0;
}

static word_t check_tables(struct region *region, struct balance *balance)
{
    if (region->top < region->first || region->top > region_end(region) ||
        region->top - HEADER - region->start > region->size + GRAIN)
        return ADDRESS(region);
    for (word_t bin = 0; bin < MOST_BINS; bin++, heap_let_others_in())
        if (bin_has_holes(region, bin) && !ring_is_sound_at(region, bin_link(region, bin), bin))
            return ADDRESS(region->bins[bin]);
    for (word_t list = 0; list < region->lists_below / 8u; list++, heap_let_others_in())
        if (!list_link_is_sound(region, *list_at(region, list), list, balance))
            return ADDRESS(list_at(region, list));
    balance->hole_bytes -= (word_t)region->spare + region->top - region->limit;
    return 0;
}

#else

static word_t check_block(const struct walk *walk, struct balance *balance)
{
    (void)balance;
    const struct hole *hole = walk->next_hole;
    if (walk->state == BLOCK_HOLE)
        return hole->next &&
                       (ADDRESS(hole->next) <= hole_end(hole) || block_of_hole(hole->next) >= walk_top(walk->region))
                   ? walk->block
                   : 0;
    return hole && block_of_hole(hole) < walk->block + walk->size ? walk->block : 0;
}

#define check_tables(region, balance) ((word_t)0)

#endif

/* With the lock held. The balance is left at 0 if anybody else had the lock meanwhile. */
static word_t check_region(struct region *region, struct balance *balance)
{
    struct walk walk = {.region = region};
    unsigned others = heap.turns;
    *balance = (struct balance){0};
    word_t damage = check_tables(region, balance);
#if RW_BINNED
    others += MOST_BINS + region->lists_below / 8u;
#endif
    for (; !damage && walk_step(&walk); others++, heap_let_others_in())
        damage = walk.state == BLOCK_USED && !debug_is_sound(walk.block) ? walk.block : check_block(&walk, balance);
    walk_end(&walk);
    if (heap.turns != others)
        *balance = (struct balance){0};
    return walk.damaged ? walk.block : damage;
}

/* The quick path takes no turns, so it is closed meanwhile. */
static void watch_for_check(unsigned change)
{
    heap.watched += change;
    if (RW_BINNED)
        heap_reconsider();
}

const void *rw_check_heap(void)
{
    word_t damage = debug_check_quarantine();
    if (!heap_lock())
        return NULL;
    watch_for_check(WATCHED_BY_A_CHECK);
    for (struct region *region = FIRST_REGION(); region && !damage; region = POINTER(region->next)) {
        struct balance balance, again;
        damage = check_region(region, &balance);
        if (damage || !(balance.hole_bytes | balance.listed))
            continue;
        /* A task that was already on the quick path may have slipped by, but not twice. */
        damage = check_region(region, &again);
        if (!damage && again.hole_bytes == balance.hole_bytes && again.listed == balance.listed)
            damage = ADDRESS(region);
    }
    watch_for_check((unsigned)-WATCHED_BY_A_CHECK);
    heap_unlock();
    return POINTER(damage);
}

#endif
