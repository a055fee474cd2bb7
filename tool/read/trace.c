#include "read/trace.h"

#include <inttypes.h>
#include <string.h>

#include "read/trace_line.h"
#include "support/error.h"

enum { FORMAT = 1, NO_SLOT = -1 };

/* A block's calls, by index. */
struct life {
    uint32_t birth, latest;
};

struct parser {
    const char *file;
    uint32_t line;
    GError **error;
    heap_trace *trace;
    size_t room;              /* for calls */
    GHashTable *live;         /* ID -> slot + 1 */
    GHashTable *unsure;       /* ID -> index + 1 of a request that counts only if a later call names its block */
    GHashTable *left;         /* the IDs that blocks had before a realloc moved them, until their `f` lines */
    GHashTable *unsure_frees; /* ID -> index + 1 of a free that counts only if the ID is next given to a new block */
    GHashTable *leads;        /* the program's text before a call -> a bit for each kind of call that has followed it */
    GArray *lives;            /* struct life by slot */
    GArray *spare_slots;      /* uint32_t */
    GHashTable *tag_lists;    /* text -> index */
    GError *doubt;            /* about a line; it stands unless others show that this is a console's log */
};

static bool number_tags(struct parser *parser, const struct trace_line *line, struct heap_call *call)
{
    if (!line->tags)
        return true;
    char text[TRACE_MOST_TAG_LENGTH + 1];
    for (size_t i = 0; i < line->tags_length; i++)
        text[i] = g_ascii_tolower(line->tags[i]);
    text[line->tags_length] = '\0';
    GPtrArray *lists = parser->trace->tag_lists;
    call->tags = (uint16_t)GPOINTER_TO_UINT(g_hash_table_lookup(parser->tag_lists, text));
    if (call->tags)
        return true;
    if (lists->len > TRACE_MOST_TAG_LISTS)
        return fail_at(parser->error, parser->file, parser->line,
                       "more than %d different lists of tags, which is the limit", TRACE_MOST_TAG_LISTS);
    call->tags = (uint16_t)lists->len;
    g_ptr_array_add(lists, g_strdup(text));
    return g_hash_table_insert(parser->tag_lists, lists->pdata[call->tags], GUINT_TO_POINTER(call->tags));
}

static uint32_t new_slot(struct parser *parser)
{
    g_array_set_size(parser->lives, parser->trace->slot_count + 1);
    return parser->trace->slot_count++;
}

static struct life *life_of(const struct parser *parser, uint32_t slot)
{
    return &g_array_index(parser->lives, struct life, slot);
}

static unsigned give_slot(struct parser *parser, uint64_t id, uint32_t slot, size_t birth)
{
    *life_of(parser, slot) = (struct life){(uint32_t)birth, (uint32_t)birth};
    g_hash_table_insert(parser->live, GSIZE_TO_POINTER(id), GUINT_TO_POINTER(slot + 1));
    return slot + 1;
}

/* Returns the slot + 1 of a block that is in use, or 0. */
static unsigned find_block(struct parser *parser, uint64_t id)
{
    unsigned found = GPOINTER_TO_UINT(g_hash_table_lookup(parser->live, GSIZE_TO_POINTER(id)));
    size_t birth = found ? 0 : GPOINTER_TO_SIZE(g_hash_table_lookup(parser->unsure, GSIZE_TO_POINTER(id)));
    if (!birth--)
        return found;
    g_hash_table_remove(parser->unsure, GSIZE_TO_POINTER(id));
    return give_slot(parser, id, parser->trace->calls[birth].slot = new_slot(parser), birth);
}

static bool begin_block(struct parser *parser, uint64_t id, struct heap_call *call)
{
    heap_trace *trace = parser->trace;
    GArray *spare = parser->spare_slots;
    unsigned earlier = GPOINTER_TO_UINT(g_hash_table_lookup(parser->live, GSIZE_TO_POINTER(id)));
    if (earlier)
        return fail_at(parser->error, parser->file, parser->line,
                       "block %" PRIu64 " is still in use since line %" PRIu32 "; was its `f` line lost?", id,
                       trace->lines[life_of(parser, earlier - 1)->birth]);
    if (spare->len) {
        call->slot = g_array_index(spare, uint32_t, spare->len - 1);
        g_array_set_size(spare, spare->len - 1);
    } else {
        call->slot = new_slot(parser);
    }
    if (trace->own_lines)
        g_hash_table_remove(parser->unsure, GSIZE_TO_POINTER(id));
    return give_slot(parser, id, call->slot, trace->count);
}

static bool continue_block(struct parser *parser, uint64_t id, struct heap_call *call)
{
    unsigned found = find_block(parser, id);
    if (!found)
        return fail_at(parser->error, parser->file, parser->line,
                       "no block %" PRIu64 " is in use: it was freed already, or the trace began after it was made",
                       id);
    call->slot = found - 1;
    call->tags = parser->trace->calls[life_of(parser, call->slot)->birth].tags;
    life_of(parser, call->slot)->latest = (uint32_t)parser->trace->count;
    if (parser->trace->own_lines)
        g_hash_table_remove(parser->unsure_frees, GSIZE_TO_POINTER(id));
    if (call->kind == CALL_FREE) {
        g_hash_table_remove(parser->live, GSIZE_TO_POINTER(id));
        g_array_append_val(parser->spare_slots, call->slot);
    }
    return true;
}

static void add_call(struct parser *parser, struct heap_call call)
{
    heap_trace *trace = parser->trace;
    if (trace->count == parser->room) {
        parser->room = 2 * parser->room + 1024;
        trace->calls = g_renew(struct heap_call, trace->calls, parser->room);
        trace->lines = g_renew(uint32_t, trace->lines, parser->room);
    }
    trace->calls[trace->count] = call;
    trace->lines[trace->count++] = parser->line;
}

/* The heap writes a realloc that moves its block as a request and then a free. This makes it one call again. */
static bool take_move(struct parser *parser, const struct trace_line *line)
{
    struct heap_call call = {.kind = CALL_REALLOC, .size = line->call.size};
    if (!line->has_moved || !call.size || g_hash_table_contains(parser->live, GSIZE_TO_POINTER(line->id)) ||
        !find_block(parser, line->old_id))
        return false;
    continue_block(parser, line->old_id, &call);
    g_hash_table_remove(parser->live, GSIZE_TO_POINTER(line->old_id));
    g_hash_table_add(parser->left, GSIZE_TO_POINTER(line->old_id));
    g_hash_table_remove(parser->unsure, GSIZE_TO_POINTER(line->id));
    g_hash_table_insert(parser->live, GSIZE_TO_POINTER(line->id), GUINT_TO_POINTER(call.slot + 1));
    add_call(parser, call);
    return true;
}

static bool ends_move(struct parser *parser, const struct trace_line *line)
{
    return line->call.kind == CALL_FREE && g_hash_table_contains(parser->left, GSIZE_TO_POINTER(line->id)) &&
           !find_block(parser, line->id) && g_hash_table_remove(parser->left, GSIZE_TO_POINTER(line->id));
}

/* A request that has the ID of a block in use shows that the block was freed. */
static void confirm_free(struct parser *parser, const struct trace_line *line)
{
    if (line->call.kind != CALL_ALLOC || !parser->trace->own_lines)
        return;
    size_t index = GPOINTER_TO_SIZE(g_hash_table_lookup(parser->unsure_frees, GSIZE_TO_POINTER(line->id)));
    if (index)
        continue_block(parser, line->id, &parser->trace->calls[index - 1]);
}

static bool take_call(struct parser *parser, const struct trace_line *line)
{
    confirm_free(parser, line);
    if (take_move(parser, line) || ends_move(parser, line))
        return true;
    struct heap_call call = line->call;
    if (call.kind != CALL_ALLOC ? !continue_block(parser, line->id, &call)
                                : !number_tags(parser, line, &call) || !begin_block(parser, line->id, &call))
        return false;
    add_call(parser, call);
    return true;
}

/* Chance ends the same text in the same letter. A line that the program leaves open is followed by any call. */
static bool leads_other_calls(struct parser *parser, const struct trace_line *line)
{
    char *lead = g_strndup(line->lead, line->lead_length);
    unsigned own = 1u << line->call.kind, kinds = own | GPOINTER_TO_UINT(g_hash_table_lookup(parser->leads, lead));
    g_hash_table_insert(parser->leads, lead, GUINT_TO_POINTER(kinds));
    return kinds != own;
}

static void add_unsure_call(struct parser *parser, GHashTable *unsure, uint64_t id, struct heap_call call)
{
    call.slot = (uint32_t)NO_SLOT;
    add_call(parser, call);
    g_hash_table_insert(unsure, GSIZE_TO_POINTER(id), GSIZE_TO_POINTER(parser->trace->count));
}

static void doubt_change(heap_trace *trace, uint32_t line)
{
    if (!trace->unsure_change_line || line < trace->unsure_change_line)
        trace->unsure_change_line = line;
}

/* A free or a realloc that may be chance, as in "page 1 of 1", is read in the way that holds more memory. */
static bool take_unsure_change(struct parser *parser, const struct trace_line *line, uint32_t slot)
{
    if (line->call.kind == CALL_FREE) {
        add_unsure_call(parser, parser->unsure_frees, line->id, line->call);
        return true;
    }
    doubt_change(parser->trace, parser->line);
    return line->call.size <= parser->trace->calls[life_of(parser, slot)->latest].size || take_call(parser, line);
}

/* What ends the program's own text is a call only if it agrees with the blocks in use. */
static bool take_tail(struct parser *parser, const struct trace_line *line)
{
    bool may_be_chance = line->kind == LINE_AFTER_WORD && !leads_other_calls(parser, line);
    if (line->call.kind != CALL_ALLOC) {
        unsigned found = find_block(parser, line->id);
        return !found || (may_be_chance ? take_unsure_change(parser, line, found - 1) : take_call(parser, line));
    }
    confirm_free(parser, line);
    if (g_hash_table_contains(parser->live, GSIZE_TO_POINTER(line->id)))
        return true;
    if (line->kind == LINE_AFTER_MARK)
        return take_call(parser, line);
    if (take_move(parser, line))
        return true;
    struct heap_call call = line->call;
    if (!number_tags(parser, line, &call))
        return false;
    add_unsure_call(parser, parser->unsure, line->id, call);
    return true;
}

static void drop_unsure_calls(heap_trace *trace, GHashTable *unsure_frees)
{
    GHashTableIter frees;
    g_hash_table_iter_init(&frees, unsure_frees);
    for (void *index; g_hash_table_iter_next(&frees, NULL, &index);)
        doubt_change(trace, trace->lines[GPOINTER_TO_SIZE(index) - 1]);
    size_t kept = 0;
    for (size_t i = 0; i < trace->count; i++) {
        if (trace->calls[i].slot != (uint32_t)NO_SLOT) {
            trace->calls[kept] = trace->calls[i];
            trace->lines[kept++] = trace->lines[i];
        } else if (trace->calls[i].kind == CALL_ALLOC && !trace->unsure_line) {
            trace->unsure_line = trace->lines[i];
        }
    }
    trace->count = kept;
}

/* A trace may say "# format 1". */
static bool check_format(const struct parser *parser, const char *text)
{
    static const char opening[] = "# format ";
    text += strspn(text, " \t");
    return strncmp(text, opening, strlen(opening)) != 0 ||
           g_ascii_strtoull(text + strlen(opening), NULL, 10) <= FORMAT ||
           fail_at(parser->error, parser->file, parser->line,
                   "this trace has a newer format than %d; use a newer ramwright", FORMAT);
}

static bool read_lines(struct parser *parser, const char *text)
{
    bool is_log = false;
    for (const char *next; *text; text = next, parser->line++) {
        struct trace_line line;
        next = trace_line_read(text, &line);
        /* A recording may stop in the middle of a line. */
        if (line.kind == LINE_DAMAGED && next[-1] == '\n')
            return trace_line_refuse(&line, parser->file, parser->line, parser->error);
        if (line.kind == LINE_CALL || line.kind == LINE_BLANK) {
            if (!(line.kind == LINE_CALL ? take_call(parser, &line) : check_format(parser, text)))
                return false;
            continue;
        }
        parser->trace->own_lines++;
        bool is_doubtful = line.kind == LINE_DAMAGED || line.kind == LINE_DOUBTFUL;
        is_log |= !is_doubtful;
        if (is_doubtful && !parser->doubt)
            trace_line_refuse(&line, parser->file, parser->line, &parser->doubt);
        if (!is_doubtful && line.kind != LINE_TEXT && !take_tail(parser, &line))
            return false;
    }
    if (is_log || !parser->doubt)
        return true;
    g_propagate_error(parser->error, g_steal_pointer(&parser->doubt));
    return false;
}

heap_trace *heap_trace_parse(const char *file, const char *text, GError **error)
{
    g_autoptr(heap_trace) trace = g_new0(heap_trace, 1);
    trace->tag_lists = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(trace->tag_lists, g_strdup(""));
    g_autoptr(GHashTable) live = g_hash_table_new(NULL, NULL), unsure = g_hash_table_new(NULL, NULL),
                          left = g_hash_table_new(NULL, NULL), tag_lists = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) unsure_frees = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) leads = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GArray) lives = g_array_new(FALSE, FALSE, sizeof(struct life));
    g_autoptr(GArray) spare_slots = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    struct parser parser = {file,         1,     error, trace,       0,         live, unsure, left,
                            unsure_frees, leads, lives, spare_slots, tag_lists, NULL};
    bool well = read_lines(&parser, text);
    g_clear_error(&parser.doubt);
    if (!well)
        return NULL;
    if (trace->own_lines)
        drop_unsure_calls(trace, unsure_frees);
    if (trace->count)
        return g_steal_pointer(&trace);
    fail_at(error, file, 1, "the trace has no calls; a line is `a ID SIZE`, `r ID SIZE` or `f ID`");
    return NULL;
}
