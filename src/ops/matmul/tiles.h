/* Cutting products into tiles for a GPU's kernel that is built on kernels/matmul/tile_gpu.h. */
#ifndef FYI_MATMUL_TILES_H
#define FYI_MATMUL_TILES_H

#include "kernel/kernel.h"

typedef struct fyi_tiling {
    int64_t count; /* of products, each of m by n sums of k terms */
    int64_t m;
    int64_t n;
    int64_t k;
    const char *access; /* from fyi_quads_defines */
    size_t step_bytes;  /* of local memory after the strips, for each of their steps */

    /* The choice. The call points to the text. */
    int64_t rows;
    int64_t columns;
    char defines[288];
} fyi_tiling;

/* Completes a call that has its file, type and addresses, with a group for each tile. No choice
 * changes a result. */
fy_status fyi_tiling_plan(fy_device *device, fyi_tiling *tiling, fyi_kernel_call *call);

/* Whether memory that a tensor owns is aligned there for a quad (kernels/matmul/quads.h). */
bool fyi_quads_begin_at(fyi_address address, fy_dtype dtype);

/* The lines that tell that file whether quads are whole, and whether indices need 64 bits. */
const char *fyi_quads_defines(bool are_whole, bool is_wide);

#endif
