#include "platform/latch.h"

#include "platform/platform.h"

/* The looks of a round outlast the usual stay of a holder that is running. */
#define LOOKS 1024
/* A holder that is not running may have a lower priority, which only sleeping makes way for. */
#define ROUNDS_AWAKE 4
#define NAP_NANOSECONDS 50000

void fyi_latch_contend(fyi_latch *latch) {
    for (int rounds = 0;;) {
        for (int look = 0; look < LOOKS; look++)
            if (!atomic_load_explicit(&latch->is_taken, memory_order_relaxed) &&
                fyi_latch_try(latch))
                return;
        if (rounds < ROUNDS_AWAKE) {
            rounds++;
            fyi_thread_yield();
        } else {
            fyi_thread_sleep(NAP_NANOSECONDS);
        }
    }
}
