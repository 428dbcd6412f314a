/* How a CPU walks a job, on the host and through OpenCL alike.
 *
 * The last two axes are rows and columns. They are cut into tiles, and a task is a run of tiles. A
 * tile is computed a block of rows at a time, with the block's elements packed row after row. */
#ifndef FYI_TILING_H
#define FYI_TILING_H

#include "codegen/job.h"

typedef enum fyi_walk {
    FYI_WALK_MAP,   /* a tile is one block, and in a job that folds has whole rows */
    FYI_WALK_ALONG, /* each row of a tile, which is one block, is a segment */
    FYI_WALK_ACROSS /* each column of a tile is a segment: the reduced axis has become the rows */
} fyi_walk;

/* How a block of an operand lies in memory. */
typedef enum fyi_access {
    FYI_ACCESS_DIRECT,  /* packed already */
    FYI_ACCESS_UNIFORM, /* one element */
    FYI_ACCESS_STRIDED
} fyi_access;

/* The memory that the lanes of FYI_WALK_ACROSS may take. */
#define FYI_LANE_BYTES 131072

/* A block of a plain copy of short rows. */
#define FYI_COPY_BYTES 16384

typedef struct fyi_tiling {
    fyi_walk walk;
    int block; /* the most elements in a block */
    int tile_rows;
    int tile_columns;
    int block_rows;
    bool streaming; /* the outputs are too large to be worth caching */
    bool cached;    /* the operands are few enough bytes to be found in a cache */
    bool plain;     /* a reduction of one input's elements, which are read where they lie */
    bool turned;    /* a job that folds has short rows, which have become the columns */
    int64_t tiles;
    int64_t tasks;
} fyi_tiling;

/* `block` is a power of two if the job transposes. Reductions choose their own, a job that folds
 * has at least whole rows, and short programs that transpose take one up to 8 times as large. A
 * copy of short rows takes FYI_COPY_BYTES. */
fyi_tiling fyi_tile(const fy_device *device, fyi_job *job, int block);

/* The largest block that fyi_tile makes for a map, of any shape, when asked for so many bytes. */
int64_t fyi_most_block_bytes(const fyi_job *job, int64_t asked);

/* Puts back the axes that fyi_tile moved, so that the job can be run again. */
void fyi_untile(fyi_job *job, const fyi_tiling *tiling);

fyi_access fyi_tiled_access(const fyi_job *job, const fyi_tiling *tiling,
                            const fyi_operand *operand);

/* The work of a job, as device/watchdog.h counts it. */
double fyi_job_steps(const fyi_job *job);

/* Of the views of one buffer that a stencil reads, only the one in front meets new memory. */
bool fyi_trails_another(const fyi_job *job, const fyi_operand *operand);

#endif
