/* Diagnosis: the walker and the trace. */
#ifndef RAMWRIGHT_DEBUG_H
#define RAMWRIGHT_DEBUG_H

#include "ramwright/config.h"

RW_BEGIN_C

/* With RW_DEBUG=1, each block has a red zone on both sides and keeps its caller's address. A freed block is filled with
 * 0xDD and held back for the next few frees. Damage is RW_FAULT_CORRUPTION when the block is freed, resized or let go,
 * and rw_check_heap finds it at once. */

struct rw_block_info {
    void *address;
    size_t size; /* usable bytes */
    bool used;
    const char *region;
    const void *caller; /* with RW_DEBUG; else NULL */
};

/* Visits every region's blocks in address order, with the heap unlocked; `visit` may allocate and free. */
void rw_walk(void (*visit)(const struct rw_block_info *block, void *context), void *context);

/* Receives one line, with its line end, for each call that succeeds: "a ID SIZE [TAGS] [@ALIGNMENT]", "r ID SIZE" or
 * "f ID". A realloc that moves the block is an "a" and an "f"; within one region, the "a" ends in "# realloc-of=ID".
 * Set it before the first request, so that no "f" lacks its "a". It must not use the heap. NULL stops the lines. */
void rw_set_trace(void (*write_line)(const char *line));

RW_END_C

#endif
