#include "platform/platform.h"
#include "platform/windows/system.h"

#include <process.h>
#include <stdlib.h>

/* As on Linux, whatever the program's own header asks for. Only used pages take memory. */
#define STACK_BYTES (8u << 20)

_Static_assert(sizeof(fyi_mutex) == sizeof(SRWLOCK), "a mutex is a slim lock");
_Static_assert(sizeof(fyi_condition) == sizeof(CONDITION_VARIABLE), "the sizes must agree");
_Static_assert(sizeof(fyi_once) == sizeof(INIT_ONCE), "the sizes must agree");

void fyi_mutex_init(fyi_mutex *mutex) {
    InitializeSRWLock((SRWLOCK *)mutex);
}

void fyi_lock(fyi_mutex *mutex) {
    AcquireSRWLockExclusive((SRWLOCK *)mutex);
}

void fyi_unlock(fyi_mutex *mutex) {
    ReleaseSRWLockExclusive((SRWLOCK *)mutex);
}

void fyi_condition_init(fyi_condition *condition) {
    InitializeConditionVariable((CONDITION_VARIABLE *)condition);
}

void fyi_wait(fyi_condition *condition, fyi_mutex *mutex) {
    SleepConditionVariableSRW((CONDITION_VARIABLE *)condition, (SRWLOCK *)mutex, INFINITE, 0);
}

void fyi_wait_briefly(fyi_condition *condition, fyi_mutex *mutex, int milliseconds) {
    SleepConditionVariableSRW((CONDITION_VARIABLE *)condition, (SRWLOCK *)mutex,
                              (DWORD)milliseconds, 0);
}

void fyi_wake_all(fyi_condition *condition) {
    WakeAllConditionVariable((CONDITION_VARIABLE *)condition);
}

void fyi_call_once(fyi_once *once, void (*function)(void)) {
    BOOL first;
    if (InitOnceBeginInitialize((INIT_ONCE *)once, 0, &first, NULL) && first) {
        function();
        InitOnceComplete((INIT_ONCE *)once, 0, NULL);
    }
}

typedef struct task {
    void *(*run)(void *);
    void *argument;
} task;

static unsigned __stdcall run_task(void *given) {
    task work = *(task *)given;
    free(given);
    work.run(work.argument);
    return 0;
}

bool fyi_thread_start(fyi_thread *thread, void *(*run)(void *), void *argument) {
    task *work = malloc(sizeof *work);
    if (!work)
        return false;
    *work = (task){run, argument};
    *thread =
        _beginthreadex(NULL, STACK_BYTES, run_task, work, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    if (!*thread)
        free(work);
    return *thread != 0;
}

void fyi_thread_yield(void) {
    SwitchToThread();
}

/* A sleep lasts until the timer's next tick, which may be 16 ms away. */
void fyi_thread_sleep(uint64_t nanoseconds) {
    if (nanoseconds < 4000000)
        SwitchToThread();
    else
        Sleep((DWORD)(nanoseconds / 1000000));
}

void fyi_thread_join(fyi_thread thread) {
    WaitForSingleObject((HANDLE)thread, INFINITE);
    CloseHandle((HANDLE)thread);
}

/* Windows has no fork. */
void fyi_at_fork(void (*before)(void), void (*in_parent)(void), void (*in_child)(void)) {
    (void)before, (void)in_parent, (void)in_child;
}
