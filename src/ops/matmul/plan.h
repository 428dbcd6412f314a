/* A product on its way to a built-in kernel, and the ways to cut it that the planners share. */
#ifndef FYI_MATMUL_PLAN_H
#define FYI_MATMUL_PLAN_H

#include "kernel/kernel.h"
#include "ops/matmul/matmul.h"
#include "ops/matmul/tiles.h"
#include "tensor/tensor.h"

#include "matmul/arguments.h"

#include <stdio.h>
#include <string.h>

#define CPU_TASKS 64 /* that cutting the inner axis aims for */
#define MAX_PARTS 512

typedef struct plan {
    fy_device *device;
    gemm_arguments arguments;
    fyi_kernel_call call;
    fyi_tiling tiling;
    char defines[224];
} plan;

/* Sets what decides the bits for few rows: the direction, and the cut of the inner axis. */
void fyi_gemm_cut_few_rows(gemm_arguments *g);

/* Each completes a plan that has its operands, and for few rows that cut. The last is for the
 * kernel that adds up parts. */
fy_status fyi_gemm_plan_few_rows(plan *p);
fy_status fyi_gemm_plan_gpu(plan *p);
fy_status fyi_gemm_plan_combine_gpu(plan *p);

/* Whether a CPU does best to read b once, where it lies, for all the rows of a. */
bool fyi_gemm_has_few_rows(const fyi_gemm *gemm, fyi_forms forms);

static inline int64_t round_up(int64_t value, int64_t multiple) {
    return fyi_divide_up(value, multiple) * multiple;
}

static inline void use_kernel(plan *p, const char *file, const char *entry) {
    p->call.file = file;
    p->call.entry = entry;
}

/* Cuts the inner axis into up to `wanted` parts, none much shorter than `shortest`, or into more if
 * one would be longer than `longest`. */
static inline void cut_depth(gemm_arguments *g, int64_t wanted, int64_t shortest, int64_t longest) {
    int64_t parts = fyi_max(1, fyi_min(fyi_min(wanted, MAX_PARTS), g->k / shortest));
    parts = fyi_max(parts, fyi_divide_up(g->k, longest));
    g->span = round_up(fyi_max(1, fyi_divide_up(g->k, parts)), 64);
    g->parts = fyi_max(1, fyi_divide_up(g->k, g->span));
}

/* The same for a CPU, whose few threads need even shares. */
static inline void cut_depth_evenly(gemm_arguments *g, int64_t wanted, int64_t shortest) {
    int64_t parts = 1;
    while (2 * parts <= fyi_min(wanted, g->k / shortest))
        parts *= 2;
    g->span = round_up(fyi_max(1, fyi_divide_up(g->k, parts)), g->k / parts < 1024 ? 4 : 64);
    g->parts = fyi_max(1, fyi_divide_up(g->k, g->span));
}

static inline int64_t tile_count(const gemm_arguments *g, int64_t rows, int64_t columns) {
    return g->batch * fyi_divide_up(g->m, rows) * fyi_divide_up(g->n, columns);
}

static inline void cut_tiles(gemm_arguments *g, int64_t rows, int64_t columns) {
    g->tile_rows = rows;
    g->tile_columns = columns;
    g->tasks = g->parts * tile_count(g, rows, columns);
}

/* The threads that are worth waking, when each of Ferry's own needs `grain` units of work. */
static inline int64_t thread_count(const plan *p, double work, double grain) {
    grain *= (double)p->device->tuning.thread_cost;
    int units = p->device->capabilities.compute_units;
    return work >= grain * units ? units : fyi_max(1, (int64_t)(work / grain));
}

static inline double multiplications(const gemm_arguments *g) {
    return (double)(g->batch * g->m * g->n) * (double)(g->k + 1);
}

/* Adds the forms to the lines of a driver's kernel. */
static inline void define_forms(plan *p) {
    size_t used = strlen(p->defines);
    snprintf(p->defines + used, sizeof p->defines - used,
             "#define GEMM_A_FORM %d\n#define GEMM_B_FORM %d\n", (int)p->arguments.a_form,
             (int)p->arguments.b_form);
    p->call.defines = p->defines;
}

static inline bool has_forms(const gemm_arguments *g) {
    return g->a_form != GEMM_PLAIN || g->b_form != GEMM_PLAIN;
}

/* Gives each group its scratch_bytes, at the kernel's last address. */
static inline fy_status add_scratch(plan *p) {
    fy_dims shape = {2, {p->call.groups, p->arguments.scratch_bytes}};
    fy_tensor *scratch = fyi_empty("matmul", p->device, FY_U8, &shape);
    if (!scratch)
        return fyi_last_failure();
    p->call.addresses[3] = fyi_address_of(scratch);
    return FY_OK;
}

#endif
