/* For the AVRs that have a bus to external RAM. */
#ifndef HEAP_EXTERNAL_RAM_H
#define HEAP_EXTERNAL_RAM_H

#include <avr/io.h>
#include <stdlib.h>

#ifdef XMCRA
static inline void put_the_heap_at_the_end_of_external_ram(void)
{
    XMCRA = 1 << SRE;
    __malloc_heap_start = (char *)0xff00;
    __malloc_heap_end = (char *)0xffff;
}
#endif

#endif
