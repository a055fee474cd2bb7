/* Adding a region. */
#include "heap/state.h"

#if RW_OWN_HEAP

/* A Cortex-M keeps the end of its address space for the system. */
#if defined(__ARM_ARCH_PROFILE) && __ARM_ARCH_PROFILE == 'M'
#define RAM_MAY_END_AT_ZERO 0
#else
#define RAM_MAY_END_AT_ZERO 1
#endif

#if RW_BINNED

ALWAYS_INLINE bool overlaps(const struct region *region, word_t start, word_t end)
{
    return start < region->start + region->size && end > region->start;
}

#define REGIONS_LINK (&heap.regions)
#define implied_letter(start, at) 0
#define IMPLIED_TAGS_SIZE(start) 0u
#define region_supersedes(region) ((void)0)

#else

static const char internal_ram_tags[] = ",dma,internal";

ALWAYS_INLINE bool overlaps(const struct region *region, word_t start, word_t end)
{
    if (region->kind & REGION_SHARED)
        return __brkval > __malloc_heap_start && start < ADDRESS(__brkval) && end > ADDRESS(__malloc_heap_start);
    return start < region->start + region->size && end > region->start;
}

#define REGIONS_LINK (&FIRST_REGION()->next)
#define implied_letter(start, at) ((at) < IMPLIED_TAGS_SIZE(start) ? internal_ram_tags[at] : 0)
#define IMPLIED_TAGS_SIZE(start) ((start) <= RAMEND ? (word_t)sizeof internal_ram_tags - 1 : 0)

/* The program may have chosen its own default memory in internal RAM. */
ALWAYS_INLINE void region_supersedes(const struct region *region)
{
    if (region->start <= RAMEND && region->kind & REGION_DEFAULT) {
        FIRST_REGION()->kind &= (uint8_t)~REGION_DEFAULT;
        FIRST_REGION()->words.tags = internal_ram_tags + 1;
    }
}

#endif

INTERNAL void heap_append_region(struct region *region)
{
    word_t *link = REGIONS_LINK;
    while (*link)
        link = &((struct region *)POINTER(*link))->next;
    region_supersedes(region);
    PUBLISH(*link, ADDRESS(region));
    if (!heap.requests.region && region->kind & REGION_DEFAULT)
        PUBLISH(heap.requests.region, ADDRESS(region));
    PUBLISH(heap.generation, heap.generation + 1);
    heap_reconsider();
}

/* The length of a text without its trailing spaces, or -1 if it holds a suffix or, for a name, a separator. */
static word_t text_length(const char *text, bool is_name)
{
    word_t length = 0;
    for (word_t at = 0; text && text[at]; at++) {
        if (text[at] == '?' || text[at] == '!' || (is_name && (text[at] == ',' || text[at] == ':')))
            return (word_t)-1;
        if ((unsigned char)text[at] > ' ')
            length = at + 1;
    }
    return length;
}

INTERNAL word_t heap_prepare_region(const char *name, word_t start, size_t size, const char *tags, bool may_list)
{
    word_t name_length = text_length(name, true), tags_length = text_length(tags, false);
    if ((signed_word_t)name_length <= 0 || rw_tags_hold(rw_guarantee_words, name))
        return -RW_ERROR_NAME;
    if ((signed_word_t)tags_length < 0)
        return -RW_ERROR_TAGS;
    /* With one taken off, a start of 0 wraps too, and an end of 0 does not. */
    if (start - 1 + size < start - 1)
        return -RW_ERROR_RANGE;
    if (!tags_length)
        tags = rw_default_word, tags_length = sizeof rw_default_word - 1;
    uint8_t kind = rw_tags_hold(tags, rw_default_word) ? REGION_DEFAULT : 0;
    size = least(size, LARGEST_REGION);
    /* No address of a block, or of the place after one, may wrap to zero. */
    if (RAM_MAY_END_AT_ZERO)
        size = least(size, most((word_t)-start, HEADER + 1) - (HEADER + 1));
    word_t tags_at = start + name_length + 1, lists_size = lists_size_for(may_list ? size : 0);
    word_t record = align_up(tags_at + tags_length + IMPLIED_TAGS_SIZE(start) + 1, RECORD_ALIGNMENT) + lists_size;
    word_t tables_end = record + record_size_for(size);
    struct region *region = POINTER(record);

    /* Two tasks may be adding the same memory at their first requests. Both write the same bytes, a few at a time, and
     * one stops as soon as the other has finished. */
    for (word_t at = start;; heap_unlock()) {
        word_t generation = READ_PUBLISHED(heap.generation);
        FOR_EACH_REGION(other)
            if (overlaps(other, start, start + size))
                return -RW_ERROR_OVERLAP;
        if (!region_has_room(size, tables_end - start))
            return -RW_ERROR_TOO_SMALL;
        if (!heap_lock())
            return -RW_ERROR_NO_LOCK;
        if (heap.generation != generation)
            continue;
        if (at == tables_end)
            break;
        if (RW_BINNED && at >= record + sizeof *region) {
            at = region_format_bin(region, at);
            continue;
        }
        word_t in_name = at - start, in_tags = at - tags_at;
        *(char *)POINTER(at++) = (char)(in_name < name_length   ? name[in_name]
                                        : in_tags < tags_length ? tags[in_tags]
                                                                : implied_letter(start, in_tags - tags_length));
    }
    region->start = start;
    region->size = size;
    region->words = (struct rw_tag_list){POINTER(start), POINTER(tags_at)};
    region->kind = kind;
    region_format(region, tables_end, start + size, lists_size);
    return record;
}

int rw_add_region(const char *name, void *start, size_t size, const char *tags)
{
    word_t record = heap_prepare_region(name, ADDRESS(start), size, tags, true);
    if (is_refusal(record))
        return -(int)record;
    heap_append_region(POINTER(record));
    heap_unlock();
    heap_region_added();
    return 0;
}

#endif
