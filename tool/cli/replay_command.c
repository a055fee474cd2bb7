#include <string.h>

#include "cli/command.h"
#include "heap/tags.h"
#include "load/files.h"
#include "render/json.h"
#include "render/replay_result.h"
#include "render/terminal.h"
#include "support/error.h"
#include "support/host.h"
#include "support/size.h"

enum { MOST_TEXT_SIZE = 4096, MOST_CACHE_LINE = 1024 };

static struct {
    char *size, *name, *tags, *origin, *cache_line;
    gboolean rv32;
} options;

static bool parse_number(const char *option, const char *text, uint64_t least, uint64_t most, uint32_t *value,
                         GError **error)
{
    uint64_t number = 0;
    if (text && (!size_parse(text, &number) || number < least || number > most))
        return fail_at(error, NULL, 0, "--%s takes a number from %u to %u, such as 32, 48K or 0x2000, not '%s'", option,
                       (unsigned)least, (unsigned)most, text);
    if (text)
        *value = (uint32_t)number;
    return true;
}

static bool apply_board(const struct invocation *call, struct replay_request *request, uint32_t *line, GError **error)
{
    g_autoptr(owned_board) board = NULL;
    if (!board_from_options(call->chip, call->board, &board, error))
        return false;
    if (board && board->cpu.family == CPU_AVR)
        return fail_at(error, NULL, 0, "replay models the heap of 32-bit targets, and an AVR's is laid out otherwise");
    request->terms.grain = options.rv32 || (board && board->cpu.family == CPU_RISCV) ? 16 : 8;
    *line = board && board->data_cache.size ? board->data_cache.line : 0;
    return true;
}

static bool parse_request(const struct invocation *call, struct replay_request *request, uint32_t *line, GError **error)
{
    *request = (struct replay_request){.wants_samples = call->html};
    if (!apply_board(call, request, line, error))
        return false;
    if (options.tags && !options.name)
        return fail_at(error, NULL, 0, "--tags needs --name: the region holds a copy of both");
    if (options.name) {
        size_t texts = strlen(options.name) + strlen(rw_tag_first(options.tags) ? options.tags : "default") + 2;
        if (texts > MOST_TEXT_SIZE)
            return fail_at(error, NULL, 0, "--name and --tags take over %d bytes, which is the limit", MOST_TEXT_SIZE);
        request->terms.texts = (uint32_t)texts;
    }
    return parse_number("size", options.size, 1, ARENA_MOST_SIZE, &request->size, error) &&
           parse_number("origin", options.origin, 0, UINT32_MAX, &request->terms.origin, error) &&
           parse_number("cache-line", options.cache_line, 1, MOST_CACHE_LINE, line, error) &&
           (!(*line & (*line - 1)) || fail_at(error, NULL, 0, "--cache-line takes a power of two, such as 32"));
}

static void tell_what_was_passed_over(const char *path, const heap_trace *trace)
{
    g_autoptr(GString) note = g_string_new(NULL);
    if (trace->own_lines)
        terminal_line(note, "%s: note: passed over the program's own text on %s line%s.", path,
                      number_text(trace->own_lines).text, trace->own_lines == 1 ? "" : "s");
    if (trace->unsure_line)
        terminal_line(note,
                      "%s:%u: note: this text ends like a request, but nothing frees its block, so it is not counted. "
                      "If it is one, put it on a line of its own.",
                      path, trace->unsure_line);
    if (trace->unsure_change_line)
        terminal_line(
            note,
            "%s:%u: note: this text ends like a call on a block that is in use, so it is read in the way that "
            "holds more memory. Put it on a line of its own if it is a call, or else remove it.",
            path, trace->unsure_change_line);
    host_print(HOST_ERRORS, note->str, note->len, NULL);
}

static enum exit_status run(const struct invocation *call, GError **error)
{
    struct replay_request request;
    uint32_t line = 0;
    g_autoptr(heap_trace) trace =
        parse_request(call, &request, &line, error) ? heap_trace_read(call->operands[0], error) : NULL;
    if (!trace)
        return EXIT_BAD_INPUT;
    tell_what_was_passed_over(call->operands[0], trace);
    if (line)
        replay_pad_to_lines(trace, line);
    g_autoptr(replay_result) result = replay_trace(trace, &request);
    g_autofree char *name = g_path_get_basename(call->operands[0]);
    if (call->html && !replay_page_write(call->html, name, result, error))
        return EXIT_BAD_INPUT;
    if (call->json)
        json_append(call->out, replay_json(result));
    else
        replay_text(call->out, result);
    bool fits = request.size ? result->trial.completes : replay_answer_at(result, 0)->sizing.least != 0;
    return fits ? EXIT_WELL : EXIT_FOUND_ERRORS;
}

const struct command replay_command = {
    .name = "replay",
    .operands = "TRACE",
    .summary = "Run a recorded trace through the heap, and say how big the heap must be",
    .details =
        "rw_set_trace() records a trace. Its lines are `a ID SIZE [TAGS] [@ALIGNMENT]`, `r ID SIZE` and `f ID`.\n",
    .least_operands = 1,
    .most_operands = 1,
    .shared_options = TAKES_CHIP | TAKES_BOARD | TAKES_JSON | TAKES_HTML,
    .options =
        (const GOptionEntry[]){
            {"size", 0, 0, G_OPTION_ARG_STRING, &options.size, "Also try this size, and exit 1 if it fails", "BYTES"},
            {"rv32", 0, 0, G_OPTION_ARG_NONE, &options.rv32, "For RISC-V, whose blocks are aligned to 16, not 8", NULL},
            {"name", 0, 0, G_OPTION_ARG_STRING, &options.name, "The region's name, for an answer to the byte", "NAME"},
            {"tags", 0, 0, G_OPTION_ARG_STRING, &options.tags, "The region's tags, with --name", "TAGS"},
            {"origin", 0, 0, G_OPTION_ARG_STRING, &options.origin, "The region's start, if it is not aligned",
             "ADDRESS"},
            {"cache-line", 0, 0, G_OPTION_ARG_STRING, &options.cache_line, "Pad dma-cached blocks as cached RAM does",
             "BYTES"},
            {0},
        },
    .run = run,
};
