/* Generators and their state. */
#include "ops/random/random.h"

#include "base/base.h"
#include "platform/platform.h"
#include "tensor/object.h"

#include <stdlib.h>

/* Tagged like a weak scalar, so that it has no record and scopes leave it alone. */
#define GLOBAL_HANDLE ((fy_generator *)1)

static void destroy(void *state) {
    free(state);
}

static const fyi_object_type generator_type = {"a generator", destroy};
static fy_generator_state global_state;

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
    return GLOBAL_HANDLE;
}

fy_generator_state *fyi_state_of(const char *operation, const fy_generator *generator) {
    return generator == GLOBAL_HANDLE ? &global_state
                                      : fyi_object_of(operation, &generator_type, generator);
}

uint64_t fy_seed(uint64_t seed) {
    lock();
    global_state = (fy_generator_state){.seed = seed};
    unlock();
    return seed;
}

uint64_t fy_seed_from_entropy(void) {
    return fy_seed(fyi_entropy());
}

fy_generator *fy_generator_new(uint64_t seed) {
    fy_generator_state *state = fyi_allocate(sizeof *state);
    if (state)
        *state = (fy_generator_state){.seed = seed};
    return fyi_object_handle(&generator_type, state);
}

void fy_generator_free(fy_generator *generator) {
    if (generator != GLOBAL_HANDLE)
        fyi_object_free("generator_free", &generator_type, generator);
}

fy_status fy_generator_get_state(const fy_generator *generator, fy_generator_state *state) {
    const fy_generator_state *own = fyi_state_of("generator_get_state", generator);
    if (!own)
        return fyi_last_failure();
    lock();
    fy_generator_state current = *own;
    unlock();
    return fyi_info_write("generator_get_state", state, &current, sizeof current);
}

fy_status fy_generator_set_state(fy_generator *generator, const fy_generator_state *state) {
    fy_generator_state *own = fyi_state_of("generator_set_state", generator);
    if (!own)
        return fyi_last_failure();
    if (!state)
        return fyi_fail(FY_ERR_ARGUMENT, "generator_set_state: the state is NULL");
    fy_generator_state wanted;
    FYI_TRY(fyi_options_read("generator_set_state", state, &wanted, sizeof wanted));
    lock();
    *own = wanted;
    unlock();
    return FY_OK;
}

fy_generator_state fyi_generator_take(fy_generator_state *state, uint64_t blocks) {
    lock();
    fy_generator_state taken = *state;
    state->counter += blocks;
    unlock();
    return taken;
}

void fyi_generator_give_back(fy_generator_state *state, const fy_generator_state *taken,
                             uint64_t blocks) {
    lock();
    if (state->seed == taken->seed && state->stream == taken->stream &&
        state->counter == taken->counter + blocks)
        state->counter = taken->counter;
    unlock();
}
