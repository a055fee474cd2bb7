/* The heap's state, and the lock around it. */
#include "heap/marks.h"

#if RW_OWN_HEAP

#ifndef RW_SINGLE_FILE
struct heap heap;
struct tagging tagging;
#endif
#if RW_HOSTED
INTERNAL pthread_mutex_t host_mutex = PTHREAD_MUTEX_INITIALIZER;
#endif

INTERNAL bool heap_lock(void)
{
    uintptr_t state;
    if (heap.lock) {
        state = heap.lock->enter();
    } else {
        state = port_lock();
        /* Masking one core's interrupts is no lock where the build says that two cores run. */
        if (UNLIKELY(RW_SEVERAL_CORES || !port_lock_holds())) {
            if (RW_SEVERAL_CORES)
                port_unlock((lock_state_t)state);
            rw_fault(RW_FAULT_NO_LOCK, 0, 0);
            return false;
        }
    }
    heap.lock_state = state;
    heap.turns++;
    return true;
}

INTERNAL void heap_unlock(void)
{
    if (heap.lock)
        heap.lock->leave(heap.lock_state);
    else
        port_unlock((lock_state_t)heap.lock_state);
}

INTERNAL void heap_let_others_in(void)
{
    heap_unlock();
    heap_lock();
}

void rw_set_lock(const struct rw_lock *lock)
{
    heap.lock = lock;
    heap_reconsider();
}

#endif
