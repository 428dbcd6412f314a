/* A job as a compiled kernel: everything that its source depends on, and how to launch it. */
#ifndef FYI_PLAN_H
#define FYI_PLAN_H

#include "codegen/tiling.h"

/* The most instructions that a GPU's kernel repeats for several elements. */
#define FYI_SHORT_PROGRAM 32

/* The words of a GPU's plan that the launch fills: the first group of a slice, and for a kernel
 * with `max_groups`, the groups of the whole grid. */
#define FYI_FIRST_GROUP_WORD 5
#define FYI_GROUP_COUNT_WORD 2

typedef enum fyi_skeleton {
    FYI_CPU_MAP,
    FYI_CPU_ALONG,
    FYI_CPU_ACROSS,
    FYI_CPU_END, /* these two follow another kernel (codegen/ending.h) */
    FYI_GPU_END,
    FYI_GPU_MAP,
    FYI_GPU_TILED,
    FYI_GPU_REDUCE,
    FYI_GPU_ROWS,
    FYI_SKELETON_COUNT
} fyi_skeleton;

/* The access of an operand, as the files under kernels/fused/ name it. */
typedef enum fyi_mode {
    FYI_MODE_STRIDED,
    FYI_MODE_UNIFORM,
    FYI_MODE_DIRECT,
    FYI_MODE_VECTOR,
    FYI_MODE_TILED,
    FYI_MODE_ROW /* one element a row, in a job that folds */
} fyi_mode;

/* With the job's instructions and outputs, this decides the source. It holds no size or stride. */
typedef struct fyi_variant {
    uint8_t skeleton;
    uint8_t wide_indices;
    uint16_t width; /* the block on a CPU; the columns of one work-item on a GPU */
    uint16_t group_limit;
    uint8_t plain; /* fyi_tiling's `plain`, or in a job that folds its `turned` */
    uint8_t in_place;
    uint16_t depth; /* the vectors of one work-item in a GPU's reduction */
    uint16_t tile;  /* the elements of a TILED input that a GPU's group keeps in a job that folds */
    uint8_t modes[FYI_MAX_OPERANDS];
} fyi_variant;

typedef struct fyi_plan {
    fyi_variant variant;
    int64_t words[FYI_PLAN_WORDS];
    int64_t tasks;
    int team;           /* the work-items of one task; 0 for a whole group */
    int64_t max_groups; /* for a kernel that loops over what its grid leaves; else 0 */
    fyi_tiling tiling;  /* on a CPU, where planning may move an axis; else all 0 */
} fyi_plan;

void fyi_plan_cpu(const fy_device *device, fyi_job *job, fyi_plan *plan);

/* `group_limit` is a power of two that the kernel's groups will not exceed. */
void fyi_plan_gpu(const fy_device *device, const fyi_job *job, size_t group_limit, fyi_plan *plan);

/* Lays out the struct of kernels/fused/arguments.h, and returns its bytes. */
size_t fyi_job_list_arguments(const fyi_job *job, const fyi_plan *plan, uint64_t *words);

void fyi_generate(fyi_text *source, const fy_device *device, const fyi_job *job,
                  const fyi_variant *variant);

/* For each operation that is `used` and the type that the source has selected, defines
 * fy_op_<name>_<type>, and where a fast function has a limit, fy_careful_<name>_<type>. */
void fyi_define_operations(fyi_text *source, bool for_cpu, const bool used[FYI_OPERATION_COUNT],
                           fy_dtype dtype);

/* What a driver for a CPU calls on eight real numbers, for a LIBRARY definition. */
static inline const char *fyi_library_function(fyi_operation operation, fy_dtype dtype) {
    return operation == FYI_OP_pow && dtype == FY_F64 ? "fy_pow_of_eight"
                                                      : fyi_operations[operation].function;
}

#endif
