#include "model/trace.h"

void heap_trace_free(heap_trace *trace)
{
    g_free(trace->calls);
    g_free(trace->lines);
    g_ptr_array_unref(trace->tag_lists);
    g_free(trace);
}

heap_trace *heap_trace_select(const heap_trace *trace, const gboolean *chosen)
{
    size_t count = 0;
    for (size_t i = 0; i < trace->count; i++)
        count += chosen[trace->calls[i].tags] != FALSE;
    heap_trace *part = g_new(heap_trace, 1);
    *part = (heap_trace){g_new(struct heap_call, count),
                         g_new(uint32_t, count),
                         0,
                         trace->slot_count,
                         g_ptr_array_ref(trace->tag_lists),
                         0,
                         0,
                         0};
    for (size_t i = 0; i < trace->count; i++) {
        if (!chosen[trace->calls[i].tags])
            continue;
        part->calls[part->count] = trace->calls[i];
        part->lines[part->count++] = trace->lines[i];
    }
    return part;
}
