/* Eight threads take the tour at once, while they share tensors, empty the caches, and fork. */
#include "embedding/tour/tour.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    THREADS = 8,
    ROW = 5000
};

typedef struct tourist {
    pthread_t thread;
    int index;
    int rounds;
    const char *device_name;
    tour tour;
    const char *stop;
    const char *complaint;
} tourist;

static pthread_barrier_t start;
static pthread_mutex_t common_mutex = PTHREAD_MUTEX_INITIALIZER;
static fy_tensor *common_pending; /* all 2; each thread replaces it in turn */
static fy_tensor *common_rows;    /* a row for each thread */
static atomic_bool is_over;
static _Thread_local int own_row;

static fy_tensor *stored(fy_device *device, fy_dims shape, int value) {
    fy_tensor *x = fy_full(device, FY_F32, shape, fy_int(value));
    return fy_eval(1, &x) == FY_OK ? x : NULL;
}

static fy_tensor *new_pending(fy_device *device) {
    return fy_retain(fy_mul(stored(device, FY_DIMS(ROW), 1), fy_int(2)));
}

/* Reads a tensor that another thread made, and may be reading or freeing. */
static void share(tour *t) {
    fy_tensor *fresh = new_pending(t->device);
    pthread_mutex_lock(&common_mutex);
    fy_tensor *taken = fy_retain(common_pending);
    fy_tensor *old = own_row % 2 ? common_pending : fresh;
    common_pending = own_row % 2 ? fresh : common_pending;
    pthread_mutex_unlock(&common_mutex);
    fy_free(old);
    EXPECT(t, fy_select(taken, 0, -1), 2);

    fy_tensor *row = fy_select(common_rows, 0, own_row);
    SUCCEEDS(t, fy_assign(row, fy_add(row, taken)));
    fy_free(taken);
    IS_MADE(t, fy_random_uniform(fy_generator_global(), t->device, FY_F32, FY_DIMS(1)));
    if (own_row == 0)
        SUCCEEDS(t, tour_is_thorough(t) ? fy_release_caches(t->device)
                                        : fy_memory_empty_cache(t->device));
}

static int stop_count(void) {
    int count = 0;
    while (tour_stops[count].name)
        count++;
    return count;
}

/* The threads find and open the devices at once, and each begins at another stop. */
static void *travel(void *argument) {
    tourist *self = argument;
    own_row = self->index;
    pthread_barrier_wait(&start);
    self->tour.device = fy_device_get(self->device_name);
    self->tour.other = fy_device_get("cpu");
    if (self->index == 0) {
        fy_scope scope = fy_scope_begin();
        common_pending = new_pending(self->tour.device);
        common_rows = fy_retain(stored(self->tour.device, FY_DIMS(THREADS, ROW), 0));
        fy_scope_end(scope, NULL);
    }
    pthread_barrier_wait(&start);
    for (int step = 0; step < self->rounds * stop_count() && !self->complaint; step++) {
        const tour_stop *stop = &tour_stops[(step + self->index) % stop_count()];
        self->stop = stop->name;
        self->complaint = tour_take(&self->tour, stop);
        if (!self->complaint)
            self->complaint = tour_take(&self->tour, &(tour_stop){"share", share});
    }
    return NULL;
}

static void count_message(fy_log_level level, const char *message, void *count) {
    ++*(long *)count;
}

static void eight_threads_take_the_tour(void **state) {
    const char *name = test_text("%s", fy_device_name(test_device()));
    int rounds = test_full() ? 20 : 3;
    assert_ok(fy_shutdown());
    long messages = 0;
    assert_ok(fy_set_log_callback(FY_LOG_INFO, count_message, &messages));
    pthread_barrier_init(&start, NULL, THREADS);
    tourist *tourists = test_memory(THREADS * sizeof *tourists);
    for (int i = 0; i < THREADS; i++) {
        tourists[i] = (tourist){.index = i, rounds, name, {.path = test_path(test_text("%d", i))}};
        assert_int_equal(pthread_create(&tourists[i].thread, NULL, travel, &tourists[i]), 0);
    }
    for (int i = 0; i < THREADS; i++)
        pthread_join(tourists[i].thread, NULL);
    pthread_barrier_destroy(&start);
    assert_ok(fy_set_log_callback(FY_LOG_INFO, NULL, NULL));
    assert_true(messages > 0);
    for (int i = 0; i < THREADS; i++) {
        test_context("thread %d, at or after %s", i, tourists[i].stop);
        assert_no_complaint(tourists[i].complaint);
    }
    assert_all(common_rows, 2 * rounds * stop_count());
    fy_free(common_rows);
    fy_free(common_pending);
}

static void *keep_busy(void *argument) {
    tourist *self = argument;
    const tour_stop *stop = tour_stop_named(self->index % 2 ? "transfers" : "assignment");
    while (!is_over && !self->complaint)
        self->complaint = tour_take(&self->tour, stop);
    return NULL;
}

static int work_in_child(fy_tensor *inherited, fy_device *cpu) {
    /* cmocka's handler would carry on with the remaining tests. */
    signal(SIGSEGV, SIG_DFL);
    alarm(60);
    float value = 0;
    bool was_read = fy_read(inherited, &value, sizeof value) == FY_OK;
    if (fy_device_of(inherited) == cpu ? value != 7
                                       : was_read || !strstr(fy_error_message(), "fork"))
        return 1;
    fy_free(inherited);
    return tour_take(&(tour){cpu, cpu}, tour_stop_named("transfers")) ? 2 : 0;
}

static void a_fork_is_safe_while_other_threads_work(void **state) {
    fy_device *cpu = test_cpu();
    fy_tensor *x = VECTOR(FY_F32, 7);
    tourist *tourists = test_memory(2 * sizeof *tourists);
    for (int i = 0; i < 2; i++) {
        tourists[i] = (tourist){.index = i, .tour = {test_device(), cpu}};
        assert_no_complaint(tour_take(&tourists[i].tour, tour_stop_named("assignment")));
    }
    for (int i = 0; i < 2; i++)
        assert_int_equal(pthread_create(&tourists[i].thread, NULL, keep_busy, &tourists[i]), 0);
    int status = 0;
    for (int round = 0; round < 30 && status == 0; round++) {
        pid_t child = fork();
        if (child == 0)
            _exit(work_in_child(x, cpu));
        if (child < 0 || waitpid(child, &status, 0) != child)
            status = -1;
    }
    is_over = true;
    for (int i = 0; i < 2; i++) {
        pthread_join(tourists[i].thread, NULL);
        assert_no_complaint(tourists[i].complaint);
    }
    assert_int_equal(status, 0);
}

static void exit_is_clean_while_other_threads_work(void **state) {
    if (!test_is_child()) {
        assert_string_equal(test_rerun(__func__, NULL).errors, "");
        return;
    }
    static tourist tourists[2];
    for (int i = 0; i < 2; i++) {
        tourists[i] = (tourist){.index = i, .tour = {test_cpu(), test_cpu()}};
        assert_int_equal(pthread_create(&tourists[i].thread, NULL, keep_busy, &tourists[i]), 0);
        pthread_detach(tourists[i].thread);
    }
    while (test_counters(test_cpu()).uploads < 50)
        usleep(1000);
    exit(0);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(eight_threads_take_the_tour),
                                       TEST(a_fork_is_safe_while_other_threads_work),
                                       TEST(exit_is_clean_while_other_threads_work)};
    return RUN_TESTS(tests);
}
