#include "read/trace_line.h"

#include <inttypes.h>
#include <string.h>

#include "support/error.h"

enum { MOST_SHOWN = 24 };
static const char letters[] = "arf"; /* in the order of enum call_kind */

static bool ends_line(char letter)
{
    return !letter || letter == '\n' || letter == '#';
}

static bool is_blank(char letter)
{
    return letter == ' ' || letter == '\t';
}

/* Moves to the next word of the line, and returns its length; 0 if there is none. */
static size_t next_word(const char **at)
{
    while (is_blank(**at))
        ++*at;
    size_t length = 0;
    while (!ends_line((*at)[length]) && !is_blank((*at)[length]))
        length++;
    return length;
}

static bool expect(struct trace_line *line, const char *wanted)
{
    line->wanted = wanted;
    return false;
}

static bool read_number(struct trace_line *line, uint64_t most, const char *wanted, uint64_t *value)
{
    size_t length = next_word(&line->at);
    const char *at = line->at, *end = at + length;
    bool hexadecimal = length > 2 && at[0] == '0' && (at[1] | 0x20) == 'x', valid = length;
    unsigned base = hexadecimal ? 16 : 10;
    *value = 0;
    for (at += 2 * hexadecimal; at < end && valid; at++) {
        unsigned digit = hexadecimal ? (unsigned)g_ascii_xdigit_value(*at) : (unsigned)(*at - '0');
        valid = digit < base && !__builtin_mul_overflow(*value, base, value) &&
                !__builtin_add_overflow(*value, digit, value);
    }
    if (!valid || *value > most)
        return expect(line, wanted);
    line->at = end;
    return true;
}

static bool read_tags(struct trace_line *line)
{
    size_t length = next_word(&line->at);
    if (!length || *line->at == '@')
        return true;
    /* "1 000" is a mistyped size, not the tag 000. */
    if (length > TRACE_MOST_TAG_LENGTH || strspn(line->at, G_CSET_DIGITS) == length)
        return expect(line, "tags, of up to 200 characters and not all digits");
    line->tags = line->at;
    line->tags_length = length;
    line->at += length;
    return true;
}

static bool read_alignment(struct trace_line *line)
{
    uint64_t alignment = 0;
    if (!next_word(&line->at) || *line->at != '@')
        return true;
    line->at++;
    if (!read_number(line, UINT32_MAX, "an alignment", &alignment))
        return false;
    line->call.alignment = alignment ? (uint8_t)__builtin_ctzll(alignment) : 0;
    line->bad_alignment = alignment;
    return alignment == UINT64_C(1) << line->call.alignment;
}

/* Any other comment is only that. */
static void read_old_id(struct trace_line *line)
{
    static const char opening[] = "# realloc-of=";
    if (strncmp(line->at, opening, strlen(opening)) != 0)
        return;
    struct trace_line rest = {.at = line->at + strlen(opening)};
    line->has_moved = read_number(&rest, G_MAXSIZE, "an ID", &line->old_id) && !next_word(&rest.at);
}

static bool read_call(const char *text, struct trace_line *line)
{
    *line = (struct trace_line){.kind = LINE_CALL, .at = text};
    const char *letter = next_word(&line->at) == 1 ? strchr(letters, g_ascii_tolower(*line->at)) : NULL;
    if (!letter)
        return expect(line, "a, r or f");
    line->at++;
    line->call.kind = (uint8_t)(letter - letters);
    uint64_t size = 0;
    if (!read_number(line, G_MAXSIZE, "an ID", &line->id) ||
        (line->call.kind != CALL_FREE && !read_number(line, UINT32_MAX, "a size under 4 GiB", &size)) ||
        (line->call.kind == CALL_ALLOC && !(read_tags(line) && read_alignment(line))))
        return false;
    line->call.size = (uint32_t)size;
    if (next_word(&line->at))
        return expect(line, "the end of the line");
    if (line->call.kind == CALL_ALLOC)
        read_old_id(line);
    return true;
}

/* Passes what terminals and log viewers put first: "[12:00:01.5] ", "12:00:01.5 -> ", "2027-01-03T12:00:01Z ". */
static const char *after_time_stamp(const char *at)
{
    for (bool in_brackets = false; !ends_line(*at); at++) {
        in_brackets = *at == '[' || (in_brackets && *at != ']');
        if (g_ascii_isdigit(*at) && (at[1] == 'T' || at[1] == 'Z'))
            at++;
        else if (g_ascii_isalpha(*at) && !in_brackets)
            break;
    }
    return at;
}

static bool has_only_numbers(const char *at)
{
    for (size_t length; (length = next_word(&at)); at += length)
        if (!strchr(G_CSET_DIGITS "-@", *at))
            return false;
    return true;
}

/* The program had not ended its line when the heap wrote one. */
static bool read_tail(const char *text, struct trace_line *line)
{
    bool after_word = false;
    for (const char *at = text; *at && *at != '\n'; at++) {
        if (strchr(letters, *at) && at[1] == ' ' && g_ascii_isdigit(at[2]) && read_call(at, line)) {
            line->kind = after_word ? LINE_AFTER_WORD : LINE_AFTER_MARK;
            const char *lead = after_time_stamp(text);
            line->lead = MIN(lead, at);
            line->lead_length = (size_t)(at - line->lead);
            return true;
        }
        if (!is_blank(*at))
            after_word = g_ascii_isalnum(*at);
    }
    return false;
}

static void read_line(const char *text, struct trace_line *line)
{
    const char *start = g_ascii_isalpha(*text) ? text : after_time_stamp(text);
    if (read_call(start, line))
        return;
    struct trace_line tail;
    bool is_one_letter = next_word(&start) == 1;
    if (!next_word(&text))
        line->kind = LINE_BLANK;
    else if (is_one_letter && strchr(letters, *start) && (line->call.size || has_only_numbers(start + 1)))
        line->kind = LINE_DAMAGED;
    else if (read_tail(text, &tail))
        *line = tail;
    else
        line->kind = is_one_letter ? LINE_DOUBTFUL : LINE_TEXT;
}

const char *trace_line_read(const char *text, struct trace_line *line)
{
    read_line(text, line);
    const char *at = line->at;
    while (*at && *at++ != '\n')
        continue;
    return at;
}

bool trace_line_refuse(const struct trace_line *line, const char *file, uint32_t number, GError **error)
{
    if (!line->wanted)
        return fail_at(error, file, number, "the alignment %" PRIu64 " is not a power of two", line->bad_alignment);
    const char *at = line->at;
    int length = (int)MIN(next_word(&at), MOST_SHOWN + 0U);
    return fail_at(error, file, number,
                   "expected %s%s%.*s%s; a line is `a ID SIZE [TAGS] [@ALIGNMENT]`, `r ID SIZE` or `f ID`",
                   line->wanted, length ? ", not '" : "", length, at, length ? "'" : "");
}
