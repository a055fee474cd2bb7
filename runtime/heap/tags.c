#include "heap/tags.h"

static const char word_line[] = "line=";

/* The letter at `text` in lower case, or 0 at a comma. */
static unsigned plain_letter_at(const char *text)
{
    unsigned letter = (unsigned char)*text;
    return letter - 'A' <= 'Z' - 'A' ? letter - 'A' + 'a' : letter == ',' ? 0 : letter;
}

/* The same for a word that may have a suffix: 0 at its end. */
static unsigned letter_at(const char *text)
{
    return *text == '?' || *text == '!' ? 0 : plain_letter_at(text);
}

static bool is_space(char letter)
{
    return (unsigned char)letter - 1u < ' ';
}

TAGS_CALL const char *rw_tag_first(const char *list)
{
    for (; list && *list; list++)
        if (*list != ',' && !is_space(*list))
            return list;
    return NULL;
}

/* What follows the next comma, or NULL. It may be spaces, or nothing. */
static const char *after_comma(const char *text)
{
    for (char letter; (letter = *text++);)
        if (letter == ',')
            return text;
    return NULL;
}

TAGS_CALL const char *rw_tag_next(const char *word)
{
    return rw_tag_first(after_comma(word));
}

TAGS_CALL char rw_tag_suffix(const char *word)
{
    for (; *word && *word != ','; word++)
        if (*word == '?' || *word == '!')
            return *word;
    return 0;
}

TAGS_CALL const char *rw_tag_after(const char *word, const char *prefix)
{
    for (;; word++, prefix++) {
        while (is_space(*word))
            word++;
        while (is_space(*prefix))
            prefix++;
        unsigned letter = letter_at(prefix);
        if (!letter)
            return word;
        if (letter != letter_at(word))
            return NULL;
    }
}

TAGS_CALL bool rw_tag_equals(const char *word, const char *other)
{
    const char *rest = rw_tag_after(word, other);
    return rest && !letter_at(rest);
}

/* Leaves `word` after the fixed part of a guarantee. It gives RW_TAG_DEFAULT for all other words. */
static enum rw_tag_kind read_guarantee(const char **word)
{
    unsigned kind = RW_TAG_DMA_CACHED;
    for (const char *fixed = rw_guarantee_words; fixed; fixed = rw_tag_next(fixed), kind++) {
        const char *rest = rw_tag_after(*word, fixed);
        if (rest && (!letter_at(rest) || (*rest == ':' && kind <= RW_TAG_DMA))) {
            *word = rest;
            break;
        }
    }
    return (enum rw_tag_kind)kind;
}

TAGS_CALL enum rw_tag_kind rw_tag_kind(const char *word)
{
    enum rw_tag_kind kind = read_guarantee(&word);
    return kind < RW_TAG_DEFAULT || rw_tag_equals(word, rw_default_word) ? kind : RW_TAG_OTHER;
}

TAGS_CALL bool rw_tag_is_guarantee_word(const char *word)
{
    return rw_tag_kind(word) < RW_TAG_DEFAULT;
}

static bool is_required(const char *word, enum rw_tag_kind kind)
{
    char suffix = rw_tag_suffix(word);
    return suffix ? suffix == '!' : kind < RW_TAG_DEFAULT;
}

TAGS_CALL bool rw_tag_is_required(const char *word)
{
    return is_required(word, rw_tag_kind(word));
}

TAGS_CALL bool rw_tags_have(const char *list, enum rw_tag_kind kind)
{
    const char *word = rw_tag_first(list);
    while (word && rw_tag_kind(word) != kind)
        word = rw_tag_next(word);
    return word;
}

TAGS_CALL bool rw_tags_hold(const char *list, const char *word)
{
    for (const char *at = word;;) {
        if (is_space(*at)) {
            at++;
        } else if (is_space(*list)) {
            list++;
        } else if (plain_letter_at(at) == plain_letter_at(list)) {
            if (!*at)
                return true;
            at++, list++;
        } else {
            for (at = word; *list != ',';)
                if (!*list++)
                    return false;
            list++;
        }
    }
}

/* The word of a list that has this bit, given the one before it; or NULL. */
__attribute__((noinline)) static const char *word_with(unsigned bit, const struct rw_tag_list *list, const char *before)
{
    if (list->name && (bit /= 2) < RW_TAG_SET_FIRST)
        return list->name;
    return bit == RW_TAG_SET_FIRST ? rw_tag_first(list->tags) : rw_tag_next(before);
}

static unsigned bit_after(unsigned bit)
{
    return bit < RW_TAG_SET_LAST ? 2 * bit : bit;
}

/* The bit of the RAM's word that offers this one, or 0. `master` is given where either word of DMA will do. */
static unsigned find_offer(const struct rw_tag_list *ram, const char *word, const char *master)
{
    unsigned bit = RW_TAG_SET_FIRST;
    for (const char *each = NULL; (each = word_with(bit, ram, each)); bit = bit_after(bit)) {
        const char *rest = each;
        if ((!master || read_guarantee(&rest) <= RW_TAG_DMA) && rw_tag_equals(rest, master ? master : word))
            return bit;
    }
    return 0;
}

TAGS_CALL struct rw_tag_match rw_tags_match(const struct rw_tag_list *ram, const struct rw_tag_list *request,
                                            rw_tag_set only)
{
    unsigned rank = RW_RANK_OTHER, guarantees = 0, required = 0, preferred = 0, preference = 0, bit = RW_TAG_SET_FIRST;
    for (const char *word = NULL; (word = word_with(bit, request, word)); bit = bit_after(bit)) {
        if (only && !(only & bit))
            continue;
        const char *rest = word;
        enum rw_tag_kind kind = read_guarantee(&rest);
        if (kind == RW_TAG_DMA && only & RW_TAG_SET_CACHED)
            kind = RW_TAG_DMA_CACHED;
        unsigned offer = find_offer(ram, word, kind == RW_TAG_DMA_CACHED ? rest : NULL);
        if (only || is_required(word, kind)) {
            required |= 1u << kind;
            guarantees |= offer;
            rank = offer ? rank : RW_RANK_NEVER;
        } else {
            preferred |= 1u << kind;
            rank = offer && rank == RW_RANK_OTHER ? preference : rank;
            preference += preference < RW_RANK_DEFAULT - 1;
        }
    }
    if (rank == RW_RANK_OTHER)
        rank = ram->tags && rw_tags_hold(ram->tags, rw_default_word) ? RW_RANK_DEFAULT
               : required                                            ? RW_RANK_OTHER
                                                                     : RW_RANK_NEVER;
    if ((required & (1u << RW_TAG_DMA | 1u << RW_TAG_DMA_CACHED)) == 1u << RW_TAG_DMA_CACHED)
        guarantees |= RW_TAG_SET_CACHED;
    return (struct rw_tag_match){rank, (rw_tag_set)guarantees, (uint8_t)required, (uint8_t)preferred};
}

TAGS_CALL size_t rw_tags_line(const char *offered)
{
    enum { USUAL_LINE = 32, LONGEST_LINE = 4096 };
    size_t stated = 0, line = 0;
    for (const char *word = offered; word; word = after_comma(word)) {
        for (const char *digit = stated ? NULL : rw_tag_after(word, word_line);
             digit && *digit >= '0' && *digit <= '9' && stated < LONGEST_LINE; digit++)
            stated = stated * 10 + (size_t)(*digit - '0');
        const char *rest = word;
        line |= read_guarantee(&rest) == RW_TAG_DMA_CACHED;
    }
    while (line && line < (stated ? stated : USUAL_LINE) && line < LONGEST_LINE)
        line *= 2;
    return line;
}

TAGS_CALL bool rw_tags_offer(const char *offered, const char *word)
{
    const char *rest = word;
    return find_offer(&(struct rw_tag_list){NULL, offered}, word,
                      read_guarantee(&rest) == RW_TAG_DMA_CACHED ? rest : NULL);
}

TAGS_CALL unsigned rw_tags_rank(const char *name, const char *offered, const char *request)
{
    return rw_tags_match(&(struct rw_tag_list){name, offered}, &(struct rw_tag_list){NULL, request}, 0).rank;
}

TAGS_CALL bool rw_tags_meet(const char *name, const char *offered, const char *request)
{
    struct rw_tag_match match =
        rw_tags_match(&(struct rw_tag_list){name, offered}, &(struct rw_tag_list){NULL, request}, 0);
    return !match.required || match.rank != RW_RANK_NEVER;
}

TAGS_CALL size_t rw_tags_cache_line(const char *offered, const char *request)
{
    return rw_tags_have(request, RW_TAG_DMA_CACHED) ? rw_tags_line(offered) : 0;
}
