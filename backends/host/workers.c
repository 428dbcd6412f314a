#include "host/workers.h"

#include "base/base.h"
#include "base/float_mode.h"
#include "platform/config.h"
#include "platform/platform.h"

#include <stdatomic.h>

/* Waking a thread takes longer than many jobs, so an idle one watches this long before it sleeps.
 */
#define SPIN_NANOSECONDS 50000
#define MAX_WORKERS 1024
#define MAX_SHARES 32

/* A run of tasks that one thread begins with. It gets the same part of each job, so it finds that
 * part of the last job's results in its own cache. */
typedef struct share {
    _Alignas(64) atomic_int_least64_t next;
    int64_t end;
} share;

typedef struct work {
    void (*run)(void *context, fyi_tasks *tasks, int worker);
    void *context;
    int share_count;
    share shares[MAX_SHARES];
} work;

struct fyi_tasks {
    work *work;
    int share;
    int shares_left;
};

/* Work changes hands through the atomics alone. The mutex is only for going to sleep: a thread
 * first says that it will, and then looks once more at what it waits for. */
static _Alignas(64) struct pool {
    _Atomic(work *) current;
    atomic_uint round;
    atomic_uint inside; /* workers that may have seen the current work */
    atomic_uint sleepers;
    atomic_bool caller_sleeps;
    atomic_bool stopping;
    fyi_mutex mutex;
    fyi_condition posted;
    fyi_condition left;
    atomic_bool busy; /* whoever sets it owns `started` */
    int started;
    atomic_int named; /* workers that have taken their number */
} pool = {.mutex = FYI_MUTEX_INIT, .posted = FYI_CONDITION_INIT, .left = FYI_CONDITION_INIT};

static fyi_thread threads[MAX_WORKERS];
static int worker_count;

/* The workers do not survive a fork. */
static void reset_in_child(void) {
    pool = (struct pool){
        .mutex = FYI_MUTEX_INIT, .posted = FYI_CONDITION_INIT, .left = FYI_CONDITION_INIT};
}

static void set_up(void) {
    int wanted = fyi_config()->thread_count;
    int count = wanted > 0 ? wanted : fyi_processor_count();
    worker_count = count < MAX_WORKERS ? count : MAX_WORKERS;
    fyi_at_fork(NULL, NULL, reset_in_child);
}

int fyi_worker_count(void) {
    static fyi_once once = FYI_ONCE_INIT;
    fyi_call_once(&once, set_up);
    return worker_count;
}

bool fyi_take_task(fyi_tasks *tasks, int64_t *task) {
    for (; tasks->shares_left > 0; tasks->shares_left--) {
        share *s = &tasks->work->shares[tasks->share];
        if (s->next < s->end && (*task = s->next++) < s->end)
            return true;
        tasks->share = (tasks->share + 1) % tasks->work->share_count;
    }
    return false;
}

static void join_in(work *w, int worker) {
    fyi_tasks tasks = {w, w->share_count > 1 ? worker % w->share_count : 0, w->share_count};
    w->run(w->context, &tasks, worker);
}

static void divide(work *w, int64_t count) {
    int shares = fyi_worker_count() < MAX_SHARES ? fyi_worker_count() : MAX_SHARES;
    int64_t first = 0;
    for (w->share_count = 0; w->share_count < shares && first < count; w->share_count++) {
        share *s = &w->shares[w->share_count];
        atomic_init(&s->next, first);
        s->end = first += fyi_divide_up(count - first, shares - w->share_count);
    }
}

static void wake(fyi_condition *condition) {
    fyi_lock(&pool.mutex);
    fyi_unlock(&pool.mutex);
    fyi_wake_all(condition);
}

/* The system may have put the worker on the processor of the thread that it is waiting for, so it
 * soon begins to give way. */
static void wait_for_work(unsigned round) {
    uint64_t start = fyi_nanoseconds();
    for (uint64_t waited = 0; waited < SPIN_NANOSECONDS; waited = fyi_nanoseconds() - start) {
        if (pool.round != round)
            return;
        if (waited > SPIN_NANOSECONDS / 10)
            fyi_thread_yield();
    }
    fyi_lock(&pool.mutex);
    pool.sleepers++;
    while (pool.round == round)
        fyi_wait(&pool.posted, &pool.mutex);
    pool.sleepers--;
    fyi_unlock(&pool.mutex);
}

static void *serve(void *unused) {
    fyi_float_mode inherited;
    fyi_float_mode_enter(&inherited);
    int worker = ++pool.named;
    for (unsigned round = pool.round; !pool.stopping; round = pool.round) {
        pool.inside++;
        work *w = pool.current;
        if (w)
            join_in(w, worker);
        if (--pool.inside == 0 && pool.caller_sleeps)
            wake(&pool.left);
        wait_for_work(round);
    }
    return unused;
}

static bool post(work *w) {
    if (atomic_exchange(&pool.busy, true))
        return false;
    while (pool.started < fyi_worker_count() - 1 &&
           fyi_thread_start(&threads[pool.started], serve, NULL))
        pool.started++;
    atomic_store_explicit(&pool.current, w, memory_order_release);
    pool.round++;
    if (pool.sleepers > 0)
        wake(&pool.posted);
    return true;
}

static void wait_for_workers(void) {
    pool.current = NULL;
    uint64_t deadline = fyi_nanoseconds() + SPIN_NANOSECONDS;
    while (pool.inside > 0 && fyi_nanoseconds() < deadline)
        continue;
    if (pool.inside > 0) {
        fyi_lock(&pool.mutex);
        pool.caller_sleeps = true;
        while (pool.inside > 0)
            fyi_wait(&pool.left, &pool.mutex);
        pool.caller_sleeps = false;
        fyi_unlock(&pool.mutex);
    }
    atomic_store_explicit(&pool.busy, false, memory_order_release);
}

void fyi_share_tasks(int64_t count, void (*run)(void *context, fyi_tasks *tasks, int worker),
                     void *context) {
    work w;
    w.run = run;
    w.context = context;
    divide(&w, count);
    bool shared = count > 1 && fyi_worker_count() > 1 && post(&w);
    FYI_IN_DEFAULT_FLOAT_MODE(join_in(&w, 0));
    if (shared)
        wait_for_workers();
}

typedef struct separate_tasks {
    void (*run)(void *context, int64_t task, int worker);
    void *context;
} separate_tasks;

static void run_each(void *context, fyi_tasks *tasks, int worker) {
    const separate_tasks *each = context;
    for (int64_t task; fyi_take_task(tasks, &task);)
        each->run(each->context, task, worker);
}

void fyi_run_tasks(int64_t count, void (*run)(void *context, int64_t task, int worker),
                   void *context) {
    if (count == 1)
        run(context, 0, 0);
    else if (count > 1)
        fyi_share_tasks(count, run_each, &(separate_tasks){run, context});
}

void fyi_workers_stop(void) {
    pool.stopping = true;
    pool.round++;
    wake(&pool.posted);
    while (pool.started > 0)
        fyi_thread_join(threads[--pool.started]);
    pool.named = 0;
    pool.stopping = false;
}
