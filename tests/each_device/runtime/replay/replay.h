/* The parts of the suite, and what they share. */
#ifndef TEST_REPLAY_H
#define TEST_REPLAY_H

#include "support/support.h"

/* The test's scope frees it, and so abandons it if the test fails midway. */
static inline fy_recording *begin_recording(void) {
    fy_recording *recording = fy_scope_adopt(fy_record_begin(test_device()));
    assert_made(recording);
    return recording;
}

/* Records the statement in a scope of its own. */
#define RECORD(recording, statement)             \
    fy_recording *recording = begin_recording(); \
    do {                                         \
        fy_scope inner = fy_scope_begin();       \
        statement;                               \
        fy_scope_end(inner, NULL);               \
        assert_ok(fy_record_end(recording));     \
    } while (0)

static inline uint64_t counter_of(const fy_generator *generator) {
    fy_generator_state state = {sizeof state};
    assert_ok(fy_generator_get_state(generator, &state));
    return state.counter;
}

void random_steps_replay_as_they_run(void **state);
void whole_operations_replay_as_they_run(void **state);
void user_kernels_replay_as_they_run(void **state);

#endif
