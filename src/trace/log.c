#include "trace/log.h"

#include "platform/platform.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>

static fyi_mutex mutex = FYI_MUTEX_INIT; /* held while the callback runs */
static atomic_int wanted_level;          /* 0 without a callback */
static fy_log_callback receiver;
static void *receiver_context;

static void reset_mutex(void) {
    fyi_mutex_init(&mutex);
}

static void watch_forks(void) {
    fyi_at_fork(NULL, NULL, reset_mutex);
}

fy_status fy_set_log_callback(fy_log_level level, fy_log_callback callback, void *context) {
    static fyi_once once = FYI_ONCE_INIT;
    if (callback && (level < FY_LOG_WARNING || level > FY_LOG_DEBUG))
        return fyi_fail(FY_ERR_ARGUMENT, "set_log_callback: %d is not a level", (int)level);
    fyi_call_once(&once, watch_forks);
    fyi_lock(&mutex);
    receiver = callback;
    receiver_context = context;
    wanted_level = callback ? (int)level : 0;
    fyi_unlock(&mutex);
    return FY_OK;
}

bool fyi_log_wants(fy_log_level level) {
    return (int)level <= atomic_load_explicit(&wanted_level, memory_order_relaxed);
}

void fyi_log(fy_log_level level, const char *format, ...) {
    if (!fyi_log_wants(level))
        return;
    char message[FYI_MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    fyi_lock(&mutex);
    if (fyi_log_wants(level))
        receiver(level, message, receiver_context);
    fyi_unlock(&mutex);
}
