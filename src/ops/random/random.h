/* How draws take their blocks from a generator. */
#ifndef FYI_RANDOM_H
#define FYI_RANDOM_H

#include <ferry/random.h>

/* The generator's own state, which only the calls below may touch. NULL, with an error, if the
 * generator is NULL or has been freed. */
fy_generator_state *fyi_state_of(const char *operation, const fy_generator *generator);

/* Advances the generator by `blocks`, and returns the state that it had. */
fy_generator_state fyi_generator_take(fy_generator_state *state, uint64_t blocks);

/* Undoes that, unless another thread has used the generator since. */
void fyi_generator_give_back(fy_generator_state *state, const fy_generator_state *taken,
                             uint64_t blocks);

#endif
