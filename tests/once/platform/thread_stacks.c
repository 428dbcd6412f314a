/* Ferry's threads have room for a driver's compiler, whatever the C library would give them. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier) */
#endif
#include "platform/platform.h"
#include "support/support.h"

#ifdef __GLIBC__
#include <pthread.h>

static void *measure_stack(void *bytes) {
    pthread_attr_t own;
    if (pthread_getattr_np(pthread_self(), &own) == 0) {
        pthread_attr_getstacksize(&own, bytes);
        pthread_attr_destroy(&own);
    }
    return NULL;
}
#endif

static void a_small_default_stack_is_not_used(void **state) {
#ifdef __GLIBC__
    pthread_attr_t small;
    assert_int_equal(pthread_attr_init(&small), 0);
    assert_int_equal(pthread_attr_setstacksize(&small, 512 << 10), 0);
    assert_int_equal(pthread_setattr_default_np(&small), 0);
    pthread_attr_destroy(&small);
    size_t bytes = 0;
    fyi_thread thread;
    assert_true(fyi_thread_start(&thread, measure_stack, &bytes));
    fyi_thread_join(thread);
    assert_true(bytes >= 4 << 20);
#else
    SKIP("the size of a thread's stack, which needs glibc to measure");
#endif
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(a_small_default_stack_is_not_used)};
    return RUN_TESTS(tests);
}
