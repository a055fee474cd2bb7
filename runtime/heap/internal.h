/* What the heap's files have in common: which build this is, and words to the compiler. */
#ifndef HEAP_INTERNAL_H
#define HEAP_INTERNAL_H

#include "port/linkage.h"
#include "ramwright.h"

#if !defined(__GNUC__) && !defined(__clang__)
#error "ramwright.c needs GCC or clang"
#endif

/* On ESP-IDF the system's heap does the work, behind an adapter. */
#ifdef ESP_PLATFORM
#define RW_OWN_HEAP 0
#else
#define RW_OWN_HEAP 1
#endif

/* An AVR keeps its holes in one list, as avr-libc does; every other CPU has bins. */
#ifdef __AVR__
#define RW_BINNED 0
#else
#define RW_BINNED 1
#endif

/* The tests turn this on. It checks the heap's own rules, never the user's calls. */
#ifdef RW_CHECK_INVARIANTS
#define INVARIANT(condition) ((condition) ? (void)0 : __builtin_trap())
#else
#define INVARIANT(condition) ((void)0)
#endif

/* Without optimisation, inlined steps share no stack, and a call would take three times as much. */
#ifdef __OPTIMIZE__
#define ALWAYS_INLINE static inline __attribute__((always_inline, unused))
#else
#define ALWAYS_INLINE static inline __attribute__((unused))
#endif
#define OUT_OF_LINE __attribute__((noinline))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

/* A build for speed gives each hot entry its own copy of the steps below it. A build for size shares them, and keeps
 * apart those that the compiler would copy to no gain. */
#if defined(__OPTIMIZE_SIZE__) || !defined(__OPTIMIZE__)
#define RW_FOR_SPEED 0
#define HOT_PATH
#define STEP static __attribute__((unused))
#define STEP_APART static __attribute__((unused, noinline))
#define UNROLLED_FOR_SPEED
#else
#define RW_FOR_SPEED 1
#define HOT_PATH __attribute__((flatten))
#define STEP static inline
#define STEP_APART STEP
#define UNROLLED_FOR_SPEED _Pragma("GCC unroll 4")
#endif

/* A step that many paths share in every build. */
#define SHARED_STEP OUT_OF_LINE HOT_PATH static __attribute__((unused))

/* For a word that is read with no lock: what was written before it was published is seen after it is read. */
#if RW_HOSTED
#define READ_PUBLISHED(word) __atomic_load_n(&(word), __ATOMIC_ACQUIRE)
#define PUBLISH(word, value) __atomic_store_n(&(word), value, __ATOMIC_RELEASE)
#else
#define READ_PUBLISHED(word) (*(volatile __typeof__(word) *)&(word))
#define PUBLISH(word, value) (__atomic_signal_fence(__ATOMIC_RELEASE), READ_PUBLISHED(word) = (value))
#endif

#endif
