/* Addresses and sizes are plain words, so that a PC can lay out a heap exactly as a 32-bit target does. */
#ifndef HEAP_WORD_H
#define HEAP_WORD_H

#include "heap/internal.h"

#ifdef RW_MODEL_MEMORY
typedef uint32_t word_t;
typedef int32_t signed_word_t;
#define POINTER(address) ((void *)(RW_MODEL_MEMORY + (address)))
#define ADDRESS(pointer) ((word_t)((const char *)(pointer)-RW_MODEL_MEMORY))
#define GRAIN ((word_t)RW_MODEL_GRAIN)
#else
typedef uintptr_t word_t;
typedef intptr_t signed_word_t;
#define POINTER(address) ((void *)(address))
#define ADDRESS(pointer) ((word_t)(pointer))
#define GRAIN ((word_t)RW_ALIGNMENT)
#endif
#define WORD ((word_t)sizeof(word_t))

/* Makes the compiler finish the value here, and forget how it came about. The quick paths then need no register that
 * must be saved, and a build for size has no copy of the code that follows for each way that leads here. */
ALWAYS_INLINE word_t in_register(word_t value)
{
    __asm__ volatile("" : "+r"(value));
    return value;
}

/* The same in Thumb-2's fifth scratch register, which GCC passes over for one that it must save. */
ALWAYS_INLINE word_t in_spare_register(word_t value)
{
#if defined(__thumb2__) && !defined(__clang__) && RW_FOR_SPEED
    __asm__ volatile("" : "+h"(value));
#endif
    return value;
}

/* Reads three published words in their order. GCC would not use Thumb's one instruction for that. A named register does
 * not survive a call, which in_register is without optimisation. */
ALWAYS_INLINE void read_three_published(const void *words, word_t *first, word_t *second, word_t *third)
{
#if defined(__thumb__) && defined(__OPTIMIZE__) && !RW_HOSTED
    register word_t one __asm__("r1"), two __asm__("r2"), three __asm__("r3") = (word_t)words;
    __asm__ volatile("ldm r3, {r1, r2, r3}" : "=r"(one), "=r"(two), "+r"(three));
    *first = one, *second = in_register(two), *third = three;
#else
    const word_t *from = words;
    *first = READ_PUBLISHED(from[0]), *second = READ_PUBLISHED(from[1]), *third = READ_PUBLISHED(from[2]);
#endif
}

ALWAYS_INLINE word_t align_down(word_t value, word_t alignment)
{
    return value & (word_t)-alignment;
}

ALWAYS_INLINE word_t align_up(word_t value, word_t alignment)
{
    return align_down(value + alignment - 1, alignment);
}

ALWAYS_INLINE word_t least(word_t one, word_t other)
{
    return one < other ? one : other;
}

ALWAYS_INLINE word_t most(word_t one, word_t other)
{
    return one > other ? one : other;
}

#endif
