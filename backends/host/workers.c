#include "host/workers.h"

#include "base/base.h"
#include "base/config.h"
#include "platform/float_mode.h"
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
    void (*run)(void *context, int64_t task, int worker);
    void *context;
    int share_count;
    share shares[MAX_SHARES];
} work;

static struct pool {
    fyi_mutex mutex;
    fyi_condition posted;
    fyi_condition left;
    bool busy;
    bool stopping;
    int started;
    int named; /* workers that have taken their number */
    work *current;
    atomic_uint round;
    atomic_uint inside; /* workers that have joined the current work */
} pool = {FYI_MUTEX_INIT, FYI_CONDITION_INIT, FYI_CONDITION_INIT};

static fyi_thread threads[MAX_WORKERS];
static int worker_count;

/* The workers do not survive a fork. */
static void reset_in_child(void) {
    pool = (struct pool){FYI_MUTEX_INIT, FYI_CONDITION_INIT, FYI_CONDITION_INIT};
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

static void take_tasks(work *w, int worker) {
    for (int i = 0; i < w->share_count; i++) {
        share *s = &w->shares[(worker + i) % w->share_count];
        for (int64_t task; s->next < s->end && (task = s->next++) < s->end;)
            w->run(w->context, task, worker);
    }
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

/* The system may have put the worker on the processor of the thread that it is waiting for, so it
 * soon begins to give way. */
static void watch_for_work(unsigned round) {
    uint64_t start = fyi_nanoseconds();
    for (uint64_t waited = 0; pool.round == round && waited < SPIN_NANOSECONDS;
         waited = fyi_nanoseconds() - start)
        if (waited > SPIN_NANOSECONDS / 10)
            fyi_thread_yield();
}

static void *serve(void *unused) {
    fyi_float_mode inherited;
    fyi_float_mode_enter(&inherited);
    fyi_lock(&pool.mutex);
    int worker = ++pool.named;
    while (!pool.stopping) {
        unsigned round = pool.round;
        work *w = pool.current;
        pool.inside += w != NULL;
        fyi_unlock(&pool.mutex);
        if (w) {
            take_tasks(w, worker);
            fyi_lock(&pool.mutex);
            if (--pool.inside == 0)
                fyi_wake_all(&pool.left);
            fyi_unlock(&pool.mutex);
        }
        watch_for_work(round);
        fyi_lock(&pool.mutex);
        while (pool.round == round)
            fyi_wait(&pool.posted, &pool.mutex);
    }
    fyi_unlock(&pool.mutex);
    return unused;
}

static bool post(work *w) {
    fyi_lock(&pool.mutex);
    bool available = !pool.busy;
    if (available) {
        while (pool.started < fyi_worker_count() - 1 &&
               fyi_thread_start(&threads[pool.started], serve, NULL))
            pool.started++;
        pool.busy = true;
        pool.current = w;
    }
    /* The round changes last, so that a spinning worker does not find the lock taken for long. */
    pool.round += available;
    fyi_unlock(&pool.mutex);
    if (available)
        fyi_wake_all(&pool.posted);
    return available;
}

static void wait_for_workers(void) {
    uint64_t deadline = fyi_nanoseconds() + SPIN_NANOSECONDS;
    while (pool.inside > 0 && fyi_nanoseconds() < deadline)
        continue;
    fyi_lock(&pool.mutex);
    pool.current = NULL;
    while (pool.inside > 0)
        fyi_wait(&pool.left, &pool.mutex);
    pool.busy = false;
    fyi_unlock(&pool.mutex);
}

void fyi_run_tasks(int64_t count, void (*run)(void *context, int64_t task, int worker),
                   void *context) {
    if (count == 1) {
        run(context, 0, 0);
        return;
    }
    work w;
    w.run = run;
    w.context = context;
    divide(&w, count);
    bool shared = fyi_worker_count() > 1 && post(&w);
    FYI_IN_DEFAULT_FLOAT_MODE(take_tasks(&w, 0));
    if (shared)
        wait_for_workers();
}

void fyi_workers_stop(void) {
    fyi_lock(&pool.mutex);
    pool.stopping = true;
    pool.round++;
    fyi_unlock(&pool.mutex);
    fyi_wake_all(&pool.posted);
    while (pool.started > 0)
        fyi_thread_join(threads[--pool.started]);
    pool.named = 0;
    pool.stopping = false;
}
