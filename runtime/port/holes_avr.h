/* The two walks of an AVR's list of holes; see heap/holes.h. From C, GCC spends a third of a call on saving registers.
 *
 * A hole is its room, any debug stamp, and then a link to the next. X follows the links and Z the holes. Only
 * instructions that every AVR has are used. */
#ifndef PORT_HOLES_AVR_H
#define PORT_HOLES_AVR_H

#include "heap/block.h"

#if !RW_BINNED

#ifdef __AVR_HAVE_MOVW__
#define COPY(to, from) "movw %A[" #to "], %A[" #from "]\n"
#else
#define COPY(to, from) "mov %A[" #to "], %A[" #from "]\n mov %B[" #to "], %B[" #from "]\n"
#endif
#define ADD(to, from) "add %A[" #to "], %A[" #from "]\n adc %B[" #to "], %B[" #from "]\n"
#define SUBTRACT(to, from) "sub %A[" #to "], %A[" #from "]\n sbc %B[" #to "], %B[" #from "]\n"
#define SUBTRACT_FIXED(to, fixed) "subi %A[" #to "], lo8(" fixed ")\n sbci %B[" #to "], hi8(" fixed ")\n"
#define COMPARE(one, other) "cp %A[" #one "], %A[" #other "]\n cpc %B[" #one "], %B[" #other "]\n"
#define TEST_Z "cp r30, __zero_reg__\n cpc r31, __zero_reg__\n"
#define LOAD(to) "ld %A[" #to "], Z+\n ld %B[" #to "], Z+\n"
#define STORE(from) "st Z+, %A[" #from "]\n st Z+, %B[" #from "]\n"
#define SKIP_STAMP ".if %[header] > 2\n" SUBTRACT_FIXED(z, "2 - %[header]") ".endif\n"
#define FOLLOW_Z "ld __tmp_reg__, Z+\n ld r31, Z\n mov r30, __tmp_reg__\n"
/* The first leaves X at the link's second byte, where the second expects it. */
#define FOLLOW_X "ld r30, X+\n ld r31, X\n"
#define SET_LINK(from) "st X, %B[" #from "]\n st -X, %A[" #from "]\n"

/* GCC would compare first. */
ALWAYS_INLINE word_t difference_or_zero(word_t from, word_t less)
{
    __asm__(SUBTRACT(from, less) "brcc 1f\n clr %A[from]\n clr %B[from]\n 1:" : [from] "+r"(from) : [less] "r"(less));
    return from;
}

/* Makes a block of the start of the first hole, from this link on, that has the room. 0 if none has. */
ALWAYS_INLINE word_t holes_cut(void *link, word_t room)
{
    word_t block, rest, next;
    /* clang-format off */
    __asm__ volatile(
        "1:" FOLLOW_X TEST_Z "breq 4f\n"
        LOAD(rest) SKIP_STAMP SUBTRACT(rest, room) "brsh 2f\n"
        COPY(x, z) "rjmp 1b\n"
        "2: ld %A[next], Z+\n ld %B[next], Z\n"
        "cpi %A[rest], %[header] + 2\n cpc %B[rest], __zero_reg__\n brlo 3f\n"
        /* What is left over is a hole. */
        SUBTRACT_FIXED(z, "%[header] + 1") STORE(room) SKIP_STAMP ADD(z, room)
        SUBTRACT_FIXED(rest, "%[header]") "st X, r31\n st -X, r30\n" COPY(x, z) STORE(rest) SKIP_STAMP STORE(next)
        COPY(z, x) SUBTRACT(z, room) "rjmp 4f\n"
        "3:" SET_LINK(next) SUBTRACT_FIXED(z, "1")
        "4:"
        : [z] "=&z"(block), [x] "+&x"(link), [rest] "=&d"(rest), [next] "=&r"(next)
        : [room] "r"(room), [header] "n"(HEADER)
        : "memory");
    /* clang-format on */
    return block;
}

/* A freed block, joined with the holes that it touches. It is not on the list yet. */
struct joined {
    word_t link; /* the second byte of the one that is to point at it */
    word_t start, end;
    word_t next;
};

/* False if the block overlaps a hole, as one that was freed before does. `start` is its header. */
ALWAYS_INLINE bool holes_around(void *link, word_t start, word_t end, struct joined *joined)
{
    word_t first, next;
    uint8_t fits;
    /* clang-format off */
    __asm__ volatile(
        "ldi %[fits], 0\n"
        "1:" FOLLOW_X TEST_Z "breq 5f\n"
        LOAD(first) SKIP_STAMP ADD(first, z) COMPARE(first, start) "brsh 2f\n"
        COPY(x, z) "rjmp 1b\n"
        "2: brne 3f\n"
        /* This hole ends at the block. */
        COPY(first, z) SUBTRACT_FIXED(first, "%[header]") FOLLOW_Z TEST_Z "brne 4f\n rjmp 6f\n"
        "3:" SUBTRACT_FIXED(z, "%[header]") COPY(first, start)
        "4:" COMPARE(end, z) "brlo 6f\n brne 7f\n"
        /* This one starts at its end. */
        "ld __tmp_reg__, Z+\n add %A[end], __tmp_reg__\n ld __tmp_reg__, Z+\n adc %B[end], __tmp_reg__\n"
        SKIP_STAMP SUBTRACT_FIXED(end, "0 - %[header]") FOLLOW_Z "rjmp 6f\n"
        "5:" COPY(first, start)
        "6: ldi %[fits], 1\n"
        "7:"
        : [z] "=&z"(next), [x] "+&x"(link), [first] "=&d"(first), [end] "+&d"(end), [fits] "=&d"(fits)
        : [start] "r"(start), [header] "n"(HEADER)
        : "memory");
    /* clang-format on */
    *joined = (struct joined){ADDRESS(link), first, end, next};
    return fits;
}

/* Makes it a hole on the list. */
ALWAYS_INLINE void joined_insert(struct joined joined)
{
    /* clang-format off */
    __asm__ volatile(
        SET_LINK(start) COPY(x, z) COPY(z, start)
        SUBTRACT(end, start) SUBTRACT_FIXED(end, "%[header]") STORE(end) SKIP_STAMP STORE(x)
        : [z] "+&z"(joined.next), [x] "+&x"(joined.link), [end] "+&d"(joined.end)
        : [start] "r"(joined.start), [header] "n"(HEADER)
        : "memory");
    /* clang-format on */
}

/* Ends the list before it. */
ALWAYS_INLINE void joined_drop(struct joined joined)
{
    __asm__ volatile("st X, __zero_reg__\n st -X, __zero_reg__" : "+x"(joined.link) : : "memory");
}

#undef COPY
#undef ADD
#undef SUBTRACT
#undef SUBTRACT_FIXED
#undef COMPARE
#undef TEST_Z
#undef LOAD
#undef STORE
#undef SKIP_STAMP
#undef FOLLOW_Z
#undef FOLLOW_X
#undef SET_LINK

#endif

#endif
