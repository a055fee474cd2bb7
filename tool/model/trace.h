/* A recorded sequence of calls to the heap. */
#ifndef MODEL_TRACE_H
#define MODEL_TRACE_H

#include <glib.h>
#include <stdint.h>

enum call_kind { CALL_ALLOC, CALL_REALLOC, CALL_FREE };

struct heap_call {
    uint32_t slot;     /* stands for the block; slots are small numbers, and are used again */
    uint32_t size;     /* 0 for CALL_FREE */
    uint16_t tags;     /* the block's, as an index into tag_lists */
    uint8_t kind;      /* enum call_kind */
    uint8_t alignment; /* log2 of the alignment asked for, or 0 */
};

typedef struct heap_trace {
    struct heap_call *calls;
    uint32_t *lines; /* of each call */
    size_t count;
    uint32_t slot_count;
    GPtrArray *tag_lists;        /* each list once, in lower case; the first is "" */
    uint32_t own_lines;          /* that hold the program's own text */
    uint32_t unsure_line;        /* the first of those that ends like a request, but was not taken for one; or 0 */
    uint32_t unsure_change_line; /* the first that may be a free or a realloc, or 0 */
} heap_trace;

void heap_trace_free(heap_trace *trace);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(heap_trace, heap_trace_free)

/* The calls on the blocks whose tags, as an index, are marked in `chosen`. */
heap_trace *heap_trace_select(const heap_trace *trace, const gboolean *chosen);

#endif
