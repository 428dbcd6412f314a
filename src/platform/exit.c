#include "platform/exit.h"

#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>

#if defined(_WIN32)

/* Windows ends all other threads before any library's destructors, so nothing can be waited for. */
void fyi_at_exit_first(fyi_exit_turn turn, void (*handler)(void)) {
    (void)turn;
    (void)handler;
}

#else

static atomic_flag registered = ATOMIC_FLAG_INIT;
static void (*_Atomic handlers[FYI_EXIT_TURNS])(void);

static void call_handlers(void) {
    for (int turn = 0; turn < FYI_EXIT_TURNS; turn++) {
        void (*handler)(void) = handlers[turn];
        if (handler)
            handler();
    }
}

#ifndef __GLIBC__

void fyi_at_exit_first(fyi_exit_turn turn, void (*handler)(void)) {
    handlers[turn] = handler;
    if (!atomic_flag_test_and_set(&registered))
        atexit(call_handlers);
}

#else

#include <sys/syscall.h>
#include <unistd.h>

int __cxa_atexit(void (*function)(void *), void *argument, void *group);
void __cxa_finalize(void *group);
int __cxa_thread_atexit_impl(void (*function)(void *), void *argument, void *library);
#if __GLIBC_PREREQ(2, 18)
#define HAS_THREAD_EXIT 1
#else
/* What is built on an older glibc, as the wheel is, still finds it on a newer one. */
#pragma weak __cxa_thread_atexit_impl
#define HAS_THREAD_EXIT (__cxa_thread_atexit_impl != NULL)
#endif

/* Its address stands for an owner that has no other handler. */
static char owner;

static void on_finalize(void *unused) {
    (void)unused;
    call_handlers();
}

static void finalize(void) {
    __cxa_finalize(&owner);
}

/* exit runs the destructors of its thread before any handler. The one given here is the C library's
 * own code, so it neither keeps a plug-in loaded nor does any harm once that has gone. */
void fyi_at_exit_first(fyi_exit_turn turn, void (*handler)(void)) {
    static _Thread_local int seen;
    handlers[turn] = handler;
    if (!atomic_flag_test_and_set(&registered)) {
        __cxa_atexit(on_finalize, NULL, &owner);
        atexit(finalize);
    }
    if (!seen && HAS_THREAD_EXIT && syscall(SYS_gettid) == getpid())
        __cxa_thread_atexit_impl(__cxa_finalize, &owner, (void *)(uintptr_t)__cxa_finalize);
    seen = 1;
}

#endif
#endif
