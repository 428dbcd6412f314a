/* How draws take their blocks from a generator. */
#ifndef FYI_RANDOM_H
#define FYI_RANDOM_H

#include <ferry/random.h>

/* Advances the generator by `blocks`, and returns the state that it had. */
fy_generator_state fyi_generator_take(fy_generator *generator, uint64_t blocks);

/* Undoes that, unless another thread has used the generator since. */
void fyi_generator_give_back(fy_generator *generator, const fy_generator_state *taken,
                             uint64_t blocks);

#endif
