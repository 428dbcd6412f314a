/* Generators and their state. */
#include "ops/random/random.h"

#include "base/base.h"
#include "platform/platform.h"

#include <stdlib.h>

struct fy_generator {
    fy_generator_state state;
};

static fy_generator global_generator;

/* One lock serves all generators: it is held for a few instructions, and a fork can take it. */
static fyi_mutex mutex = FYI_MUTEX_INIT;
static fyi_once fork_once = FYI_ONCE_INIT;

static void lock_for_fork(void) {
    fyi_lock(&mutex);
}

static void unlock(void) {
    fyi_unlock(&mutex);
}

static void guard_forks(void) {
    fyi_at_fork(lock_for_fork, unlock, unlock);
}

static void lock(void) {
    fyi_call_once(&fork_once, guard_forks);
    fyi_lock(&mutex);
}

fy_generator *fy_generator_global(void) {
    return &global_generator;
}

uint64_t fy_seed(uint64_t seed) {
    lock();
    global_generator.state = (fy_generator_state){.seed = seed};
    unlock();
    return seed;
}

uint64_t fy_seed_from_entropy(void) {
    return fy_seed(fyi_entropy());
}

fy_generator *fy_generator_new(uint64_t seed) {
    fy_generator *generator = fyi_allocate(sizeof *generator);
    if (generator)
        generator->state = (fy_generator_state){.seed = seed};
    return generator;
}

void fy_generator_free(fy_generator *generator) {
    if (generator != &global_generator)
        free(generator);
}

fy_status fy_generator_get_state(const fy_generator *generator, fy_generator_state *state) {
    if (!fyi_present("generator_get_state", generator))
        return fyi_last_failure();
    lock();
    fy_generator_state current = generator->state;
    unlock();
    return fyi_info_write("generator_get_state", state, &current, sizeof current);
}

fy_status fy_generator_set_state(fy_generator *generator, const fy_generator_state *state) {
    if (!fyi_present("generator_set_state", generator))
        return fyi_last_failure();
    if (!state)
        return fyi_fail(FY_ERR_ARGUMENT, "generator_set_state: the state is NULL");
    fy_generator_state wanted;
    FYI_TRY(fyi_options_read("generator_set_state", state, &wanted, sizeof wanted));
    lock();
    generator->state = wanted;
    unlock();
    return FY_OK;
}

fy_generator_state fyi_generator_take(fy_generator *generator, uint64_t blocks) {
    lock();
    fy_generator_state taken = generator->state;
    generator->state.counter += blocks;
    unlock();
    return taken;
}

void fyi_generator_give_back(fy_generator *generator, const fy_generator_state *taken,
                             uint64_t blocks) {
    lock();
    fy_generator_state *state = &generator->state;
    if (state->seed == taken->seed && state->stream == taken->stream &&
        state->counter == taken->counter + blocks)
        state->counter = taken->counter;
    unlock();
}
