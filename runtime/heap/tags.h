/* The rules for tags, shared by the heap and the tool.
 *
 * A list is words between commas. A word is named by a pointer to its start, and is never copied. Spaces and letter
 * case do not count. */
#ifndef HEAP_TAGS_H
#define HEAP_TAGS_H

#include "ramwright.h"

/* Private in the single file. The tool compiles tags.c by itself. */
#ifdef RW_SINGLE_FILE
#define TAGS_CALL static __attribute__((unused))
#else
#define TAGS_CALL
#endif

/* The first word of a list, or NULL if it has none. The list may be NULL. */
TAGS_CALL const char *rw_tag_first(const char *list);
/* The word after this one, or NULL. */
TAGS_CALL const char *rw_tag_next(const char *word);
/* The word's '?' or '!', or 0. */
TAGS_CALL char rw_tag_suffix(const char *word);
/* What follows `prefix` in the word, or NULL if the word does not start with it. */
TAGS_CALL const char *rw_tag_after(const char *word, const char *prefix);
/* Whether two words are the same, whatever their suffixes. */
TAGS_CALL bool rw_tag_equals(const char *word, const char *other);

/* The guarantees come first. The two of DMA may go on with ":master". */
enum rw_tag_kind {
    RW_TAG_DMA_CACHED,
    RW_TAG_DMA,
    RW_TAG_EXEC,
    RW_TAG_INTERNAL,
    RW_TAG_RETAINED,
    RW_TAG_DEFAULT,
    RW_TAG_OTHER
};
TAGS_CALL enum rw_tag_kind rw_tag_kind(const char *word);

/* Those words, in that order. They are named arrays, since older compilers keep all of a file's literals if one is
 * used, and an AVR's are in RAM. */
static const char rw_guarantee_words[] __attribute__((unused)) = "dma-cached,dma,exec,internal,retained";
static const char rw_default_word[] __attribute__((unused)) = "default";

/* Whatever its suffix. */
TAGS_CALL bool rw_tag_is_guarantee_word(const char *word);
/* Whether a word of a request must hold. */
TAGS_CALL bool rw_tag_is_required(const char *word);

/* Whether a list has a word of this kind. */
TAGS_CALL bool rw_tags_have(const char *list, enum rw_tag_kind kind);

/* Whether a RAM's tags, which are not NULL, have this very word. That stands alone, and neither has a suffix. */
TAGS_CALL bool rw_tags_hold(const char *list, const char *word);

/* A RAM's words are its name and then its tags. A request has no name. */
struct rw_tag_list {
    const char *name, *tags;
};

/* Some of a RAM's words, a bit each. The last bit stands for all the words that have none. */
typedef uint16_t rw_tag_set;
enum {
    RW_TAG_SET_CACHED = 1, /* the words of DMA in the set were asked for only as dma-cached */
    RW_TAG_SET_FIRST = 2,
    RW_TAG_SET_LAST = 0x8000,
};

enum { RW_RANK_DEFAULT = 0x7ffd, RW_RANK_OTHER, RW_RANK_NEVER };

/* What a RAM is to a request. */
struct rw_tag_match {
    /* Lower comes first: the index of the first preference that the RAM has, or else one of the RW_RANK values. */
    unsigned rank;
    rw_tag_set guarantees; /* the RAM's words that meet the request's */
    uint8_t required;      /* a bit for each kind of word that the request requires; any word that is no guarantee is
                              RW_TAG_DEFAULT */
    uint8_t preferred;     /* and for each that it prefers */
};

/* With `only`, the request is those of another RAM's words, each as a guarantee. */
TAGS_CALL struct rw_tag_match rw_tags_match(const struct rw_tag_list *ram, const struct rw_tag_list *request,
                                            rw_tag_set only);

/* The line of a RAM's cache, or 0 if it has none. */
TAGS_CALL size_t rw_tags_line(const char *offered);

/* Shorter forms of those two. */

/* Whether a RAM's tags hold the word. "dma" also offers "dma-cached". */
TAGS_CALL bool rw_tags_offer(const char *offered, const char *word);
/* Whether a RAM with this name and these tags meets every guarantee of the request. */
TAGS_CALL bool rw_tags_meet(const char *name, const char *offered, const char *request);
TAGS_CALL unsigned rw_tags_rank(const char *name, const char *offered, const char *request);
/* The cache line to which a RAM aligns and pads blocks for this request, or 0 if none is needed. */
TAGS_CALL size_t rw_tags_cache_line(const char *offered, const char *request);

#endif
