/* Ferry's warnings and notes, for tests of libraries that are set aside. */
#ifndef TEST_CUDA_LOG_H
#define TEST_CUDA_LOG_H

#include "support/support.h"

/* The lines that say what Ferry does without, each after its level. */
static char logged[8192];

static inline void keep_line(fy_log_level level, const char *message, void *context) {
    size_t used = strlen(logged);
    if (strstr(message, "doing without"))
        snprintf(logged + used, sizeof logged - used, "%s: %s\n",
                 level == FY_LOG_WARNING ? "warning" : "note", message);
}

static inline void start_log(void) {
    logged[0] = 0;
    assert_ok(fy_set_log_callback(FY_LOG_INFO, keep_line, NULL));
}

static inline int logged_lines(void) {
    int count = 0;
    for (const char *at = logged; *at; at++)
        count += *at == '\n';
    return count;
}

static inline void plant(const char *name, long value) {
    setenv(test_text("FERRY_STAND_IN_%s", name), test_text("%ld", value), 1);
}

#endif
