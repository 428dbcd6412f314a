#include "platform/signals.h"

#include "platform/platform.h"

#include <signal.h>

static fyi_mutex mutex = FYI_MUTEX_INIT;
static struct sigaction actions[NSIG];
static bool known[NSIG];
static stack_t stack;

void fyi_signals_save(void) {
    fyi_lock(&mutex);
    for (int number = 1; number < NSIG; number++)
        known[number] = sigaction(number, NULL, &actions[number]) == 0;
    sigaltstack(NULL, &stack);
}

void fyi_signals_restore(void) {
    for (int number = 1; number < NSIG; number++) {
        /* Setting an action can discard a pending signal, so only changed ones are set. */
        struct sigaction now;
        if (known[number] && sigaction(number, NULL, &now) == 0 &&
            now.sa_handler != actions[number].sa_handler)
            sigaction(number, &actions[number], NULL);
    }
    stack_t now;
    if (sigaltstack(NULL, &now) == 0 && now.ss_sp != stack.ss_sp)
        sigaltstack(&stack, NULL);
    fyi_unlock(&mutex);
}
