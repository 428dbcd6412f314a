/* Only the lock of signals.h: the handlers that it shields are those of POSIX. */
#include "platform/signals.h"

#include "platform/platform.h"

static fyi_mutex mutex = FYI_MUTEX_INIT;

void fyi_signals_save(void) {
    fyi_lock(&mutex);
}

void fyi_signals_restore(void) {
    fyi_unlock(&mutex);
}
