/* Random numbers, from the counter-based generator Philox4x32-10. */
#ifndef FERRY_RANDOM_H
#define FERRY_RANDOM_H

#include <ferry/dtype.h>

FY_BEGIN_DECLARATIONS

typedef struct fy_generator fy_generator;

/* The process's own generator, which serves every device. It is never freed. */
FY_API fy_generator *fy_generator_global(void);

/* Restarts the global generator, and returns the seed. */
FY_API uint64_t fy_seed(uint64_t seed);

/* A separate stream, which no scope owns. Threads may share one. */
FY_API fy_generator *fy_generator_new(uint64_t seed);
FY_API void fy_generator_free(fy_generator *generator);

/* Floats in [0, 1), with the same bits on every device. */
FY_API fy_tensor *fy_random_uniform(fy_generator *generator, fy_device *device, fy_dtype dtype,
                                    fy_dims shape);

/* Floats with mean 0 and variance 1. Devices agree to within rounding. */
FY_API fy_tensor *fy_random_normal(fy_generator *generator, fy_device *device, fy_dtype dtype,
                                   fy_dims shape);

/* Integers in [low, high), the same on every device. FY_DEFAULT_TYPE means FY_I64. */
FY_API fy_tensor *fy_random_integers(fy_generator *generator, fy_device *device, fy_dtype dtype,
                                     fy_dims shape, int64_t low, int64_t high);

FY_END_DECLARATIONS

#endif
