/* One line of a heap trace, which may be part of a console's log: where its call is, and what it says. */
#ifndef READ_TRACE_LINE_H
#define READ_TRACE_LINE_H

#include <stdbool.h>

#include "model/trace.h"

enum { TRACE_MOST_TAG_LENGTH = 200 };

enum line_kind {
    LINE_BLANK,      /* or a comment */
    LINE_CALL,       /* after a time stamp, if any */
    LINE_AFTER_MARK, /* a call ends the program's text, after punctuation: "Connecting...a 7 40" */
    LINE_AFTER_WORD, /* the same after a word, where it may be chance: "data 7 40" */
    LINE_DAMAGED,    /* nothing but a call would look like this */
    LINE_DOUBTFUL,   /* a mistyped call or the program's text: "x 2 8" */
    LINE_TEXT,
};

struct trace_line {
    enum line_kind kind;
    struct heap_call call; /* without its slot and tags */
    uint64_t id;
    bool has_moved; /* the request is a realloc of the block `old_id`, whose `f` line follows */
    uint64_t old_id;
    const char *tags; /* in the text, and not ended by a zero */
    size_t tags_length;
    const char *lead; /* the program's text before the call, without a time stamp */
    size_t lead_length;
    const char *wanted, *at; /* of a damaged or doubtful line: what should have come, and where */
    uint64_t bad_alignment;  /* else this, which is no power of two */
};

/* Reads the line that starts at `text`, and returns the start of the next. */
const char *trace_line_read(const char *text, struct trace_line *line);

/* Says what is wrong with a damaged or doubtful line, and returns false. */
bool trace_line_refuse(const struct trace_line *line, const char *file, uint32_t number, GError **error);

#endif
