/* What belongs to the application: its floating-point mode, signal handlers and locale. */
#include "embedding/tour/tour.h"
#include "host/workers.h"

#include <fenv.h>
#include <locale.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>

#ifdef __x86_64__
#include <xmmintrin.h>
#define FLUSH_DENORMALS 0x8040u
#endif

#define MAX_STOPS 64
#define TRAPS (FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW)

/* Everything but the flags, which any function may raise. */
static uint64_t float_mode(void) {
    uint64_t mode = (uint64_t)fegetround() << 16 | (uint64_t)fegetexcept();
#ifdef FLUSH_DENORMALS
    mode |= (uint64_t)(_mm_getcsr() & ~0x3fu) << 32;
#endif
    return mode;
}

static void set_odd_float_mode(void) {
    feclearexcept(FE_ALL_EXCEPT);
    fesetround(FE_UPWARD);
    if (feenableexcept(TRAPS) < 0)
        test_note_skip("floating-point traps, which this processor lacks");
#ifdef FLUSH_DENORMALS
    _mm_setcsr(_mm_getcsr() | FLUSH_DENORMALS);
#endif
}

/* The odd mode comes first, so that the threads of Ferry, the driver and the BLAS start in it. */
static void the_floating_point_mode_is_kept_and_changes_no_result(void **state) {
    const char *path = test_path("tour");
    uint64_t digests[MAX_STOPS] = {0};
    set_odd_float_mode();
    uint64_t mode = float_mode();
    tour t = tour_on_test_devices(path);
    for (size_t i = 0; tour_stops[i].name; i++) {
        test_context("%s", tour_stops[i].name);
        assert_no_complaint(tour_take(&t, &tour_stops[i]));
        assert_int_equal(float_mode(), mode);
        digests[i] = t.digest;
    }
    fesetenv(FE_DFL_ENV);
    for (size_t i = 0; tour_stops[i].name; i++) {
        assert_no_complaint(tour_take(&t, &tour_stops[i]));
        if (t.digest != digests[i])
            FAIL("the results of %s depend on the mode", tour_stops[i].name);
    }
}

static void on_signal(int number) {
}

typedef struct signal_state {
    struct sigaction actions[NSIG];
    sigset_t mask;
    stack_t stack;
} signal_state;

static signal_state *signals_now(void) {
    signal_state *now = test_memory(sizeof *now);
    for (int number = 1; number < NSIG; number++)
        sigaction(number, NULL, &now->actions[number]);
    pthread_sigmask(SIG_SETMASK, NULL, &now->mask);
    sigaltstack(NULL, &now->stack);
    return now;
}

static void signal_handlers_and_the_locale_are_kept(void **state) {
    if (!test_is_child()) {
        test_rerun(__func__, WORDS("LC_ALL=C"));
        return;
    }
    signal(SIGINT, on_signal);
    signal(SIGUSR1, SIG_IGN);
    assert_non_null(setlocale(LC_ALL, "C.UTF-8"));
    const char *locale = test_text("%s", setlocale(LC_ALL, NULL));
    const signal_state *before = signals_now();
    tour t = tour_on_test_devices(test_path("tour"));
    for (const tour_stop *stop = tour_stops; stop->name; stop++)
        assert_no_complaint(tour_take(&t, stop));
    assert_ok(fy_shutdown());

    const signal_state *after = signals_now();
    for (int number = 1; number < NSIG; number++)
        if (after->actions[number].sa_handler != before->actions[number].sa_handler ||
            sigismember(&after->mask, number) != sigismember(&before->mask, number))
            FAIL("the handler or the mask of signal %d has changed", number);
    assert_ptr_equal(after->stack.ss_sp, before->stack.ss_sp);
    assert_string_equal(setlocale(LC_ALL, NULL), locale);
    assert_ptr_equal(uselocale(NULL), LC_GLOBAL_LOCALE);
}

/* The caller's task waits until a worker has taken the other. */
static void note_signal_mask(void *context, int64_t task, int worker) {
    atomic_int *verdict = context;
    sigset_t mask;
    pthread_sigmask(SIG_SETMASK, NULL, &mask);
    if (worker > 0)
        *verdict = sigismember(&mask, SIGINT) && !sigismember(&mask, SIGSEGV) ? 1 : -1;
    while (*verdict == 0)
        sched_yield();
}

static void workers_take_no_signals_but_their_own_faults(void **state) {
    atomic_int verdict = 0;
    assert_true(test_properties(test_cpu()).compute_units > 1);
    fyi_run_tasks(2, note_signal_mask, &verdict);
    assert_int_equal(verdict, 1);
}

#define STACK_BYTES ((size_t)8 << 20)
#define PAINT 0xa5

static void *take_the_tour(void *t) {
    const char *complaint = NULL;
    for (const tour_stop *stop = tour_stops; stop->name && !complaint; stop++)
        if (strcmp(stop->name, "user_kernels") != 0) /* a driver's compiler takes what it likes */
            complaint = tour_take(t, stop);
    return (void *)complaint;
}

static void the_tour_on_cpu_needs_little_stack(void **state) {
#ifdef __SANITIZE_ADDRESS__
    SKIP("the size of the stack, which AddressSanitizer changes");
#endif
    unsigned char *stack = memset(test_memory(STACK_BYTES), PAINT, STACK_BYTES);
    tour t = {test_cpu(), test_cpu(), test_path("tour")};
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    assert_int_equal(pthread_attr_setstack(&attributes, stack, STACK_BYTES), 0);
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, &attributes, take_the_tour, &t), 0);
    void *complaint;
    pthread_join(thread, &complaint);
    pthread_attr_destroy(&attributes);
    assert_no_complaint(complaint);
    size_t untouched = 0;
    while (stack[untouched] == PAINT)
        untouched++;
    assert_at_most(STACK_BYTES - untouched, 256 << 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(the_floating_point_mode_is_kept_and_changes_no_result),
        TEST(signal_handlers_and_the_locale_are_kept),
        TEST(workers_take_no_signals_but_their_own_faults),
        TEST(the_tour_on_cpu_needs_little_stack),
    };
    return RUN_TESTS(tests);
}
