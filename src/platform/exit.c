#include "platform/exit.h"

#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>

#if defined(_WIN32)

/* Windows ends all other threads before any library's destructors, so nothing can be waited for. */
void fyi_at_exit_first(void (*handler)(void)) {
    (void)handler;
}

#else

static atomic_flag registered = ATOMIC_FLAG_INIT;

#ifndef __GLIBC__

void fyi_at_exit_first(void (*handler)(void)) {
    if (!atomic_flag_test_and_set(&registered))
        atexit(handler);
}

#else

#include <sys/syscall.h>
#include <unistd.h>

int __cxa_atexit(void (*function)(void *), void *argument, void *owner);
void __cxa_finalize(void *owner);
int __cxa_thread_atexit_impl(void (*function)(void *), void *argument, void *library);

/* Its address stands for an owner that has no other handler. */
static void (*the_handler)(void);

static void call_handler(void *unused) {
    (void)unused;
    the_handler();
}

static void finalize(void) {
    __cxa_finalize(&the_handler);
}

/* exit runs the destructors of its thread before any handler. The one given here is the C library's
 * own code, so it neither keeps a plug-in loaded nor does any harm once that has gone. */
void fyi_at_exit_first(void (*handler)(void)) {
    static _Thread_local int seen;
    if (!atomic_flag_test_and_set(&registered)) {
        the_handler = handler;
        __cxa_atexit(call_handler, NULL, &the_handler);
        atexit(finalize);
    }
    if (!seen && syscall(SYS_gettid) == getpid())
        __cxa_thread_atexit_impl(__cxa_finalize, &the_handler, (void *)(uintptr_t)__cxa_finalize);
    seen = 1;
}

#endif
#endif
