/* How draws take their blocks from a generator. */
#ifndef FYI_RANDOM_H
#define FYI_RANDOM_H

#include "device/recorder.h"
#include "kernel/kernel.h"
#include "tensor/tensor.h"

#include "random/arguments.h"

/* Its first member is a fyi_supply, for recorded draws. */
typedef struct fyi_generator fyi_generator;

/* NULL, with an error, if the generator is NULL or has been freed. */
fyi_generator *fyi_generator_of(const char *operation, const fy_generator *generator);

/* The thread's recorder, if it has one and the generator is older; else NULL. */
fyi_recorder *fyi_generator_recorder(const fyi_generator *generator);

static inline int64_t fyi_blocks_of(const random_arguments *draw) {
    return draw->words > 4 ? draw->count * (draw->words / 4)
                           : fyi_divide_up(draw->count, 4 / draw->words);
}

/* Gives the draw the generator's state, and advances that by the draw's blocks. */
void fyi_generator_take(fyi_generator *generator, random_arguments *draw);

/* Undoes the takings of `blocks` in all, from that of `first` on, unless another thread has used
 * the generator since. */
void fyi_generator_give_back(fyi_generator *generator, const random_arguments *first,
                             uint64_t blocks);

/* A public call in progress, which may launch several kernels. C leaves the order of a call's
 * arguments open, so a statement makes at most one draw. */
typedef struct fyi_draw {
    const char *operation;
    fyi_generator *source;
    fy_device *device;
    fy_dtype real; /* the type that it computes in */
    fy_dims shape; /* of what the functions below make */
    random_arguments first;
    uint64_t blocks; /* taken so far */
} fyi_draw;

/* Runs a kernel that fills `out` from the generator's next blocks, and gives `out` or NULL.
 * `arguments` ends the call's own. */
fy_tensor *fyi_draw_run(fyi_draw *draw, const fyi_kernel_call *call, random_arguments *arguments,
                        fy_tensor *out);

/* Passes the call's result on, and gives the blocks back if that is NULL. */
fy_tensor *fyi_draw_end(const fyi_draw *draw, fy_tensor *result);

/* Uniform in [0, 1), or standard normal. */
fy_tensor *fyi_draw_floats(fyi_draw *draw, bool normal);

/* Any u64 from 0 to the span, which is a number or a u64 tensor that broadcasts to the shape. */
fy_tensor *fyi_draw_up_to(fyi_draw *draw, uint64_t span);
fy_tensor *fyi_draw_up_to_each(fyi_draw *draw, const fy_tensor *spans);

/* By a method of random/rejection.cl, which says what its parameters are. They broadcast. */
fy_tensor *fyi_draw_by_rejection(fyi_draw *draw, int method, size_t count,
                                 fy_tensor *const *parameters);

/* The first values of a permutation in each row, for a long one. */
fy_tensor *fyi_draw_enciphered(fyi_draw *draw, int64_t length);

static inline fy_dtype fyi_widest_real(const fy_device *device) {
    return device->capabilities.fp64 ? FY_F64 : FY_F32;
}

#endif
