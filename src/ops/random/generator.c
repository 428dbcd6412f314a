/* Generators and their state. */
#include "ops/random/random.h"

#include "base/base.h"
#include "platform/platform.h"
#include "tensor/object.h"

#include <stdlib.h>

/* Tagged like a weak scalar, so that it has no record and scopes leave it alone. */
#define GLOBAL_HANDLE ((fy_generator *)1)

struct fyi_generator {
    fyi_supply supply;
    fy_generator_state state;
    atomic_int users;  /* its handle, and recorded draws */
    uint64_t recorder; /* the serial of the one in which it was made, or 0 */
};

static void hold(fyi_resource *resource, bool held) {
    fyi_generator *generator = (fyi_generator *)resource;
    if (held)
        generator->users++;
    else if (--generator->users == 0)
        free(generator);
}

static void destroy(void *generator) {
    hold(generator, false);
}

/* A kernel's own struct ends its arguments. */
static void renew(fyi_supply *supply, fyi_command *draw) {
    char *end = (char *)draw->launch.arguments + draw->launch.argument_bytes;
    fyi_generator_take((fyi_generator *)supply, (random_arguments *)end - 1);
}

static const fyi_object_type generator_type = {"a generator", destroy};
static fyi_generator global = {{{.hold = hold}, renew}, .users = 1};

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

fyi_generator *fyi_generator_of(const char *operation, const fy_generator *generator) {
    return generator == GLOBAL_HANDLE ? &global
                                      : fyi_object_of(operation, &generator_type, generator);
}

/* One that a step makes starts afresh in each run, so its draws are recorded as they are. */
fyi_recorder *fyi_generator_recorder(const fyi_generator *generator) {
    fyi_recorder *recorder = fyi_recorder_current();
    return recorder && recorder->serial != generator->recorder ? recorder : NULL;
}

static fy_status set_state(const char *operation, fyi_generator *generator,
                           fy_generator_state state) {
    fyi_recorder *recorder = fyi_generator_recorder(generator);
    if (recorder)
        return fyi_recorder_refuse(recorder, operation,
                                   "a replay goes on from the state that a generator has then");
    lock();
    generator->state = state;
    unlock();
    return FY_OK;
}

uint64_t fy_seed(uint64_t seed) {
    set_state("seed", &global, (fy_generator_state){.seed = seed});
    return seed;
}

uint64_t fy_seed_from_entropy(void) {
    return fy_seed(fyi_entropy());
}

fy_generator *fy_generator_new(uint64_t seed) {
    const fyi_recorder *recorder = fyi_recorder_current();
    fyi_generator *generator = fyi_allocate(sizeof *generator);
    if (generator)
        *generator = (fyi_generator){
            {{.hold = hold}, renew}, {.seed = seed}, 1, recorder ? recorder->serial : 0};
    return fyi_object_handle(&generator_type, generator);
}

void fy_generator_free(fy_generator *generator) {
    if (generator != GLOBAL_HANDLE)
        fyi_object_free("generator_free", &generator_type, generator);
}

fy_status fy_generator_get_state(const fy_generator *generator, fy_generator_state *state) {
    const fyi_generator *own = fyi_generator_of("generator_get_state", generator);
    if (!own)
        return fyi_last_failure();
    lock();
    fy_generator_state current = own->state;
    unlock();
    return fyi_info_write("generator_get_state", state, &current, sizeof current);
}

fy_status fy_generator_set_state(fy_generator *generator, const fy_generator_state *state) {
    fyi_generator *own = fyi_generator_of("generator_set_state", generator);
    if (!own)
        return fyi_last_failure();
    if (!state)
        return fyi_fail(FY_ERR_ARGUMENT, "generator_set_state: the state is NULL");
    fy_generator_state wanted;
    FYI_TRY(fyi_options_read("generator_set_state", state, &wanted, sizeof wanted));
    return set_state("generator_set_state", own, wanted);
}

void fyi_generator_take(fyi_generator *generator, random_arguments *draw) {
    fy_generator_state *state = &generator->state;
    lock();
    draw->seed = state->seed;
    draw->stream = state->stream;
    draw->counter = state->counter;
    state->counter += (uint64_t)fyi_blocks_of(draw);
    unlock();
}

void fyi_generator_give_back(fyi_generator *generator, const random_arguments *first,
                             uint64_t blocks) {
    fy_generator_state *state = &generator->state;
    lock();
    if (state->seed == first->seed && state->stream == first->stream &&
        state->counter == first->counter + blocks)
        state->counter = first->counter;
    unlock();
}
