/* The trace: one line a call, in the format that `ramwright replay` and the benchmark read. */
#include "heap/state.h"

#if RW_OWN_HEAP

enum { LONGEST_TAGS = 48, LONGEST_NUMBER = 3 * sizeof(size_t) };

static void (*trace_writer)(const char *line);

static char *append_number(char *end, size_t number)
{
    char digits[LONGEST_NUMBER];
    size_t count = 0;
    do
        digits[count++] = (char)('0' + number % 10);
    while (number /= 10);
    while (count)
        *end++ = digits[--count];
    return end;
}

/* The block's place in the regions laid end to end, which keeps the number small. */
static size_t id_of(word_t block)
{
    size_t before = 0;
    FOR_EACH_REGION(region) {
        if (RW_BINNED && block - region->start < region->size)
            return before + (block - region->start) / GRAIN;
        /* A region that can still grow keeps room for that. */
        before += (region_kind(region) & REGION_SHARED ? LARGEST_REGION : region->size) / GRAIN + 1;
    }
    return block / GRAIN;
}

static void write_line_for(word_t old, word_t block, const struct request *request)
{
    char line[4 * LONGEST_NUMBER + LONGEST_TAGS + 24], *end = line;
    *end++ = (char)(!request ? 'f' : old ? 'r' : 'a');
    *end++ = ' ';
    end = append_number(end, id_of(old ? old : block));
    if (request) {
        *end++ = ' ';
        end = append_number(end, request->size);
    }
    if (request && !old) {
        /* A block that realloc moved stays under the name of its region, unless that is default memory. */
        const struct region *moved_to = request->source && !request->tags ? request->served : NULL;
        const char *tags =
            moved_to && !(moved_to->kind & REGION_DEFAULT) ? region_name(moved_to) : rw_tag_first(request->tags);
        if (tags)
            *end++ = ' ';
        for (const char *last = end + LONGEST_TAGS; tags && *tags && end < last; tags++)
            if ((unsigned char)*tags > ' ')
                *end++ = *tags;
        if (request->alignment) {
            *end++ = ' ';
            *end++ = '@';
            end = append_number(end, request->alignment);
        }
        /* A heap makes room for a realloc in ways that it does not for a request, so `replay` must tell them apart. */
        if (request->block && !request->tags && request->served == request->source) {
            static const char note[] = " # realloc-of=";
            __builtin_memcpy(end, note, sizeof note - 1);
            end = append_number(end + sizeof note - 1, id_of(request->block));
        }
    }
    *end++ = '\n';
    *end = '\0';
    void (*writer)(const char *) = READ_PUBLISHED(trace_writer);
    if (writer)
        writer(line);
}

static void write_call(word_t block, const struct request *request)
{
    word_t old = request ? request->block : block;
    write_line_for(old == block ? old : 0, block, request);
    /* A block that has grown into the hole before it is freed by nobody. */
    if (request && old && old != block && request->need.resized)
        write_line_for(old, old, NULL);
}

void rw_set_trace(void (*write_line)(const char *line))
{
    if (!heap_lock())
        return;
    PUBLISH(trace_writer, write_line);
    PUBLISH(watchers.trace, write_line ? write_call : NULL);
    heap.watched = write_line ? heap.watched | WATCHED_BY_TRACE : heap.watched & ~(unsigned)WATCHED_BY_TRACE;
    heap_watch();
    heap_unlock();
}

#endif
