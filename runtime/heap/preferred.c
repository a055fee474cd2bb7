/* Requests with one preference, which the compiler has turned into a number; see literal.h. */
#include "heap/quick.h"

#if RW_OWN_HEAP && RW_NUMBERS_WORDS

enum { KNOWN_WORDS = 4 };

/* The first words that a program asks with. One keeps its place for good, so they are read with no lock. */
static struct known_word {
    struct quick_requests requests; /* for the first region that has it */
    uint32_t number;
    bool absent; /* none has */
} known_words[KNOWN_WORDS];

static bool region_has_word(const struct region *region, const char *word)
{
    return rw_tag_equals(region_name(region), word) || rw_tags_hold(region_tags(region), word);
}

static word_t search_word(struct request *request)
{
    /* The search by any tags may have been set before this one. */
    word_t (*search_any)(struct request *) = READ_PUBLISHED(tagging.search);
    if (search_any)
        return search_any(request);
    word_t block;
    FOR_EACH_REGION(region)
        if (request->tags && region_has_word(region, request->tags) && (block = search_region(region, request)))
            return block;
    return search_default(request);
}

static void forget_words(void)
{
    for (struct known_word *known = known_words; known < known_words + KNOWN_WORDS; known++) {
        quick_requests_open(&known->requests, 0);
        known->absent = false;
    }
}

/* Finds the first region that has the word, and keeps that in the word's place, if it has one. False if none has it. */
static bool learn_word(const char *word, uint32_t number, struct known_word *known)
{
    heap_first_use();
    word_t generation = READ_PUBLISHED(heap.generation);
    struct region *region = FIRST_REGION();
    while (region && !region_has_word(region, word))
        region = POINTER(READ_PUBLISHED(region->next));
    PUBLISH(heap.search, search_word);
    if (known && READ_PUBLISHED(heap.quick_regions) && heap_lock()) {
        if (generation == heap.generation && heap.quick_regions && (!known->number || known->number == number)) {
            heap.forget_words = forget_words;
            known->absent = !region;
            if (region) {
                known->requests.region = ADDRESS(region);
                quick_requests_open(&known->requests, LARGEST_REQUEST);
            }
            PUBLISH(known->number, number);
        }
        heap_unlock();
    }
    return region || !FIRST_REGION();
}

/* For a request that its word's place does not let through. */
static OUT_OF_LINE void *alloc_unknown(const char *word, size_t size, uint32_t number, struct known_word *known)
{
    known = known < known_words + KNOWN_WORDS ? known : NULL;
    if ((known && READ_PUBLISHED(known->number) == number && READ_PUBLISHED(known->absent)) ||
        !learn_word(word, number, known)) {
        if (!heap_lock())
            return NULL;
        tagging.unmatched++;
        heap_unlock();
        if (size < READ_PUBLISHED(heap.requests.below))
            return take_and_unlock(size + ROUNDING, port_lock(), POINTER(READ_PUBLISHED(heap.requests.region)), word);
    }
    return heap_alloc(word, size);
}

HOT_PATH void *rw_alloc_word(const char *word, size_t size, uint32_t number)
{
    struct known_word *known = POINTER(in_register(ADDRESS(known_words)));
    for (uint32_t its; UNLIKELY((its = READ_PUBLISHED(known->number)) != number);)
        if (!its || ++known == known_words + KNOWN_WORDS)
            return alloc_unknown(word, size, number, known);
    void *block;
    return quick_alloc(&known->requests, word, size, &block) ? block : alloc_unknown(word, size, known->number, known);
}

#endif
