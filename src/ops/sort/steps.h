/* A sort under way, for the files that launch its kernels. */
#ifndef FYI_SORT_STEPS_H
#define FYI_SORT_STEPS_H

#include "fusion/interval.h"
#include "kernel/kernel.h"
#include "ops/sort/sort.h"

/* Each step reads `now` and writes `next`, and the two then change places. */
typedef struct fyi_sorting {
    const char *operation;
    fy_device *device;
    sort_arguments arguments;
    fyi_sorted now;
    fyi_sorted next;
    bool now_is_input;
    fyi_interval values;
    size_t group_size; /* 0 in the CPU shape */
} fyi_sorting;

int fyi_bits_for(uint64_t greatest);

static inline void fyi_sort_cut(sort_arguments *a, int64_t chunk) {
    a->chunk = chunk;
    a->chunks = fyi_divide_up(a->length, chunk);
}

/* Room for values, and for positions if the sort has them. */
fy_status fyi_sort_allocate(const fyi_sorting *s, const fy_dims *shape, fyi_sorted *result);

/* Fills two addresses. */
void fyi_sort_addresses(fyi_address *addresses, fyi_sorted elements);

fyi_kernel_call fyi_sort_call(const fyi_sorting *s, const char *file, const char *entry);

/* Lowers `*size` to the group that a call with this many pointers takes. */
fy_status fyi_sort_fit_group(const fyi_sorting *s, fyi_kernel_call call, int pointers,
                             size_t *size);

/* Runs a kernel whose first four pointers are `now` and `next`, which has rows of `length`. */
fy_status fyi_sort_step(fyi_sorting *s, fyi_kernel_call call, int64_t groups, int64_t length);

/* Makes the keys of integers between these two, in two's complement, begin at 0. Returns the bits
 * that they then take. */
int fyi_sort_narrow_keys(fyi_sorting *s, uint64_t lowest, uint64_t highest);

/* The same by what is known of the values, of any type. */
int fyi_sort_key_bits(fyi_sorting *s);

/* Sorts whole rows in the GPU shape, as the first step. */
fy_status fyi_sort_by_digits(fyi_sorting *s);

#endif
