#include "replay/arena.h"

#include <string.h>

static _Thread_local char *memory;
static _Thread_local uint32_t model_grain;
#define RW_MODEL_MEMORY memory
#define RW_MODEL_GRAIN model_grain
#include "heap/model.h"

struct arena {
    const heap_trace *trace;
    uint32_t grain;
    uint32_t alignment; /* the largest that the trace asks for */
    char *memory;       /* only the pages with headers are ever touched */
    size_t memory_size;
    word_t *blocks;      /* by slot */
    uint8_t *alignments; /* by slot, as in a call */
    GHashTable *results;
    uint64_t work;
};

heap_arena *arena_new(const heap_trace *trace, uint32_t grain)
{
    heap_arena *made = g_new0(heap_arena, 1);
    made->trace = trace;
    made->grain = made->alignment = grain;
    for (size_t i = 0; i < trace->count; i++)
        made->alignment = MAX(made->alignment, 1u << trace->calls[i].alignment);
    made->alignment = MIN(made->alignment, ARENA_MOST_ALIGNMENT);
    made->blocks = g_new0(word_t, trace->slot_count);
    made->alignments = g_new0(uint8_t, trace->slot_count);
    made->results = g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    return made;
}

void arena_free(heap_arena *arena)
{
    g_free(arena->memory);
    g_free(arena->blocks);
    g_free(arena->alignments);
    g_hash_table_unref(arena->results);
    g_free(arena);
}

uint64_t arena_work(const heap_arena *arena)
{
    return arena->work;
}

/* What the program holds, as the calls go by. */
struct tally {
    uint32_t *sizes; /* by slot: the size asked for, plus 1; 0 for no block */
    uint64_t requested, blocks;
};

static uint64_t bytes_taken(uint32_t request)
{
    return request <= LARGEST_REQUEST ? block_size_for(request) : request;
}

static void tally_call(struct tally *tally, const struct heap_call *call)
{
    uint32_t *held = &tally->sizes[call->slot];
    if (*held) {
        tally->requested -= *held - 1;
        tally->blocks -= bytes_taken(*held - 1);
    }
    *held = call->kind == CALL_ALLOC || call->size ? MIN(call->size, UINT32_MAX - 1) + 1 : 0;
    if (*held) {
        tally->requested += *held - 1;
        tally->blocks += bytes_taken(*held - 1);
    }
}

struct trace_peak arena_peak(heap_arena *arena)
{
    model_grain = arena->grain;
    g_autofree uint32_t *sizes = g_new0(uint32_t, arena->trace->slot_count);
    struct tally tally = {sizes, 0, 0};
    struct trace_peak peak = {0, 0, 0};
    for (size_t i = 0; i < arena->trace->count; i++) {
        tally_call(&tally, &arena->trace->calls[i]);
        peak.requested = MAX(peak.requested, tally.requested);
        peak.call = tally.blocks > peak.blocks ? i : peak.call;
        peak.blocks = MAX(peak.blocks, tally.blocks);
    }
    return peak;
}

static struct region *start_region(heap_arena *arena, struct arena_shape shape)
{
    word_t offset = shape.origin % arena->alignment, end = offset + shape.size;
    if (end > arena->memory_size) {
        g_free(arena->memory);
        arena->memory_size = 2 * (size_t)end;
        arena->memory = g_malloc(arena->memory_size);
    }
    memory = arena->memory;
    model_grain = arena->grain;
    return model_region(offset, shape.size, shape.texts);
}

/* A realloc to size 0 frees, as rw_realloc does, and leaves a null pointer that may be resized or freed. */
static inline bool make_call(heap_arena *arena, struct region *region, const struct heap_call *call)
{
    word_t *block = &arena->blocks[call->slot];
    uint8_t *alignment = &arena->alignments[call->slot];
    if (call->kind == CALL_ALLOC) {
        *alignment = call->alignment;
        *block = model_alloc(region, call->size, 1u << call->alignment);
    } else if (call->size) {
        *block =
            *block ? model_realloc(region, *block, call->size, 1u << *alignment) : model_alloc(region, call->size, 0);
    } else {
        if (*block)
            model_free(region, *block);
        *block = 0;
        *alignment = 0;
        return true;
    }
    return *block;
}

/* Nearly all of the command's time is spent here. */
__attribute__((flatten)) static size_t make_calls(heap_arena *arena, struct region *region)
{
    enum { LOOK_AHEAD = 8 };
    const struct heap_call *calls = arena->trace->calls, *call = calls, *end = calls + arena->trace->count;
    for (word_t *blocks = arena->blocks; call < end && make_call(arena, region, call); call++) {
        if (end - call > 2 * LOOK_AHEAD) {
            __builtin_prefetch(&blocks[call[2 * LOOK_AHEAD].slot]);
            __builtin_prefetch(POINTER(blocks[call[LOOK_AHEAD].slot]));
        }
    }
    return (size_t)(call - calls);
}

size_t arena_run(heap_arena *arena, struct arena_shape shape)
{
    struct region *region = start_region(arena, shape);
    if (!region)
        return 0;
    /* All else in an empty region follows from these. */
    const word_t layout[] = {region->part, region_end(region) - region->first, region->first % arena->alignment,
                             region->lists_below};
    g_autoptr(GBytes) key = g_bytes_new(layout, sizeof layout);
    void *known;
    if (g_hash_table_lookup_extended(arena->results, key, NULL, &known))
        return GPOINTER_TO_SIZE(known);
    size_t done = make_calls(arena, region);
    arena->work += done;
    g_hash_table_insert(arena->results, g_steal_pointer(&key), GSIZE_TO_POINTER(done));
    return done;
}

struct arena_sample arena_at_failure(heap_arena *arena, struct arena_shape shape)
{
    struct region *region = start_region(arena, shape);
    if (!region)
        return (struct arena_sample){0};
    size_t done = make_calls(arena, region);
    lists_flush(region);
    return (struct arena_sample){
        .call = done, .free = (uint32_t)region->spare, .largest_free = model_largest_free(region)};
}

GArray *arena_watch(heap_arena *arena, struct arena_shape shape, unsigned count)
{
    const heap_trace *trace = arena->trace;
    GArray *samples = g_array_new(FALSE, FALSE, sizeof(struct arena_sample));
    size_t done = arena_run(arena, shape), stretch = (done + count - 1) / count;
    struct region *region = start_region(arena, shape);
    if (!region)
        return samples;
    g_autofree uint32_t *sizes = g_new0(uint32_t, trace->slot_count);
    g_autofree size_t *fullest = g_new0(size_t, count);
    struct tally tally = {sizes, 0, 0};
    for (size_t i = 0, most = 0; i < done; i++) {
        tally_call(&tally, &trace->calls[i]);
        if (i % stretch == 0 || tally.blocks > most) {
            most = tally.blocks;
            fullest[i / stretch] = i;
        }
    }
    tally = (struct tally){memset(sizes, 0, trace->slot_count * sizeof *sizes), 0, 0};
    for (size_t i = 0; i < done; i++) {
        make_call(arena, region, &trace->calls[i]);
        tally_call(&tally, &trace->calls[i]);
        if (i != fullest[i / stretch] && i + 1 < done)
            continue;
        struct arena_sample sample = {i, (uint32_t)tally.requested, (uint32_t)tally.blocks,
                                      region_end(region) - region->first - (uint32_t)tally.blocks,
                                      model_largest_free(region)};
        g_array_append_val(samples, sample);
    }
    return samples;
}
