/* Random numbers, from the counter-based generator Philox4x32-10. A draw is queued at once, and its
 * values depend only on the generator's state and on their row-major position. A draw that fails
 * leaves the generator as it was. */
#ifndef FERRY_RANDOM_H
#define FERRY_RANDOM_H

#include <ferry/dtype.h>

FY_BEGIN_DECLARATIONS

typedef struct fy_generator fy_generator;

/* The process's own generator, which serves every device. It starts from the seed 0, and is never
 * freed. */
FY_API fy_generator *fy_generator_global(void);

/* Restarts the global generator, and returns the seed. */
FY_API uint64_t fy_seed(uint64_t seed);

/* The same with a seed from the operating system, which repeats the run when given to fy_seed. */
FY_API uint64_t fy_seed_from_entropy(void);

/* A separate generator, which is the caller's until fy_scope_adopt. Threads may share one. Freeing
 * ignores NULL and the global generator. */
FY_API fy_generator *fy_generator_new(uint64_t seed);
FY_API void fy_generator_free(fy_generator *generator);

/* All that a generator's later draws depend on. Seeding sets the other two numbers to 0. */
typedef struct fy_generator_state {
    size_t size;
    uint64_t seed FY_OR_ZERO; /* Philox's key */
    /* the high half of its counter: each value gives a separate sequence */
    uint64_t stream FY_OR_ZERO;
    uint64_t counter FY_OR_ZERO; /* the low half: the blocks of 128 bits drawn so far */
} fy_generator_state;

/* Setting a state that was read earlier repeats the draws that followed it. */
FY_API fy_status fy_generator_get_state(const fy_generator *generator, fy_generator_state *state);
FY_API fy_status fy_generator_set_state(fy_generator *generator, const fy_generator_state *state);

/* Real floats in [0, 1), with the same bits on every device. */
FY_API fy_tensor *fy_random_uniform(fy_generator *generator, fy_device *device, fy_dtype dtype,
                                    fy_dims shape);

/* Finite real floats with mean 0 and variance 1. Devices agree to within rounding. */
FY_API fy_tensor *fy_random_normal(fy_generator *generator, fy_device *device, fy_dtype dtype,
                                   fy_dims shape);

/* Integers or bools in [low, high), the same on every device and in every type that holds them.
 * FY_DEFAULT_TYPE means FY_I64. */
FY_API fy_tensor *fy_random_integers(fy_generator *generator, fy_device *device, fy_dtype dtype,
                                     fy_dims shape, int64_t low, int64_t high);

/* The same with both ends included, given by fy_int or fy_uint, which reaches all of i64 and u64.
 */
FY_API fy_tensor *fy_random_integers_inclusive(fy_generator *generator, fy_device *device,
                                               fy_dtype dtype, fy_dims shape,
                                               const fy_tensor *lowest, const fy_tensor *highest);

FY_END_DECLARATIONS

#endif
