/* How draws take their blocks from a generator. */
#ifndef FYI_RANDOM_H
#define FYI_RANDOM_H

#include "device/recorder.h"

#include <ferry/random.h>

#include "random/arguments.h"

/* Its first member is a fyi_supply, for recorded draws. */
typedef struct fyi_generator fyi_generator;

/* NULL, with an error, if the generator is NULL or has been freed. */
fyi_generator *fyi_generator_of(const char *operation, const fy_generator *generator);

/* The thread's recorder, if it has one and the generator is older; else NULL. */
fyi_recorder *fyi_generator_recorder(const fyi_generator *generator);

static inline int64_t fyi_blocks_of(const random_arguments *draw) {
    return fyi_divide_up(draw->count, 4 / draw->words);
}

/* Gives the draw the generator's state, and advances that by the draw's blocks. */
void fyi_generator_take(fyi_generator *generator, random_arguments *draw);

/* Undoes that, unless another thread has used the generator since. */
void fyi_generator_give_back(fyi_generator *generator, const random_arguments *draw);

#endif
