/* The highest bit of a word that is not zero, with no library call where the CPU has no instruction for it. */
#ifndef PORT_BITS_H
#define PORT_BITS_H

#include "heap/internal.h"

#if (defined(__ARM_FEATURE_CLZ) && __ARM_ARCH_ISA_THUMB != 1) || defined(__riscv_zbb) || RW_HOSTED

ALWAYS_INLINE unsigned highest_bit(uint32_t word)
{
    return 31u - (unsigned)__builtin_clz(word);
}

#elif defined(__AVR__)

/* It shifts by one bit at a time anyway. */
static inline __attribute__((unused)) unsigned highest_bit(uint32_t word)
{
    unsigned bit = 0;
    while (word >>= 1)
        bit++;
    return bit;
}

#else

static inline __attribute__((unused)) unsigned highest_bit(uint32_t word)
{
    /* Two bits for each value of the last nibble. */
    const uint32_t highest_of_nibble = 0xffffaa50u;
    unsigned bit = 0;
    if (word >> 8) {
        if (word >> 16)
            word >>= 16, bit = 16;
        if (word >> 8)
            word >>= 8, bit += 8;
    }
    if (word >> 4)
        word >>= 4, bit += 4;
    return bit + (unsigned)(highest_of_nibble >> 2 * word & 3);
}

#endif

#endif
