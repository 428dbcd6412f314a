#include "ops/linalg/jacobi.h"

#include "ops/linalg/householder.h"
#include "ops/linalg/teams.h"

/* The work grows as the cube of the side, and one group does it all. */
#define LONGEST_SIDE 64
/* Each amount of local memory is a kernel to compile, so there are two. Several groups with the
 * lesser fit a compute unit, and the greater is the most that CUDA gives without being asked. */
#define USUAL_LOCAL_BYTES (20 * 1024)
#define MOST_LOCAL_BYTES (48 * 1024)
#define DRIVERS_LOCAL_BYTES 256 /* which some keep for themselves */
#define USUAL_SWEEPS 12

static int64_t most_local_bytes(const fy_device *device) {
    return fyi_min((int64_t)device->capabilities.local_bytes, MOST_LOCAL_BYTES) -
           DRIVERS_LOCAL_BYTES;
}

/* For any group, so that the tuning does not decide which matrices come here. */
static int64_t slot_bytes(fy_dtype dtype) {
    return FYI_LARGEST_GROUP * (int64_t)fy_dtype_size(fyi_real_type(dtype));
}

/* An odd number of elements puts neighbouring teams in different banks. */
static int64_t team_bytes(fy_dtype dtype, int64_t side, bool with_vectors) {
    side += side % 2;
    return ((1 + with_vectors) * side * side + 2 * side + 1) * (int64_t)fy_dtype_size(dtype);
}

bool fyi_suits_jacobi(const fy_device *device, fy_dtype dtype, int64_t side, bool with_vectors) {
    return side <= LONGEST_SIDE &&
           slot_bytes(dtype) + team_bytes(dtype, side, with_vectors) <= most_local_bytes(device);
}

/* A square problem on its way. */
typedef struct rotations {
    fyi_stack a;
    fy_tensor *values;
    fy_tensor *bases[2]; /* the eigenvectors or vh, and u */
    fy_tensor *outcomes;
} rotations;

static fy_status launch(const rotations *r, jacobi_arguments g) {
    const fyi_stack *a = &r->a;
    fy_device *device = fyi_device_of(a->tensor);
    fyi_address values = fyi_address_of(r->values);
    fyi_kernel_call call = {.file = "linalg/jacobi_gpu.cl",
                            .entry = "linalg_jacobi",
                            .dtype = fyi_dtype_of(a->tensor),
                            FYI_ARGUMENTS(jacobi_arguments, &g),
                            .addresses = {a->at.address, values,
                                          r->bases[0] ? fyi_address_of(r->bases[0]) : values,
                                          r->bases[1] ? fyi_address_of(r->bases[1]) : values,
                                          fyi_address_of(r->outcomes)},
                            .group_size = fyi_usual_group(device)};
    g.team_bytes = (int32_t)team_bytes(call.dtype, g.side, g.bases > 0);
    int64_t slots = slot_bytes(call.dtype);
    int64_t bytes = most_local_bytes(device);
    if (slots + g.team_bytes <= USUAL_LOCAL_BYTES)
        bytes = fyi_min(bytes, USUAL_LOCAL_BYTES);
    call.local_bytes = (size_t)bytes;
    int64_t pairs = (g.side + 1) / 2;
    int64_t sharing = fyi_divide_up(device->tuning.group_size, (bytes - slots) / g.team_bytes);
    g.teams = (linalg_teams){a->batch * fyi_max(1, g.bases), fyi_max(pairs * pairs / 2, sharing)};
    return fyi_run_teams(a, call, &g.teams, (double)(USUAL_SWEEPS * pairs * pairs * pairs * 8));
}

static fy_status diagonalise(const char *operation, const fy_tensor *x, bool hermitian, int bases,
                             rotations *r) {
    *r = (rotations){0};
    FYI_TRY(fyi_stack_by_rows(operation, x, FY_DEFAULT_TYPE, &r->a));
    fy_device *device = fyi_device_of(x);
    fy_dims shape = fyi_stack_shape_with(x, FY_DIMS(r->a.rows));
    r->values = fyi_empty(operation, device, fyi_real_type(fyi_dtype_of(x)), &shape);
    if (!r->values)
        return fyi_last_failure();
    for (int i = 0; i < bases; i++)
        if (!(r->bases[i] = fyi_empty(operation, device, fyi_dtype_of(x), fyi_shape_of(x))))
            return fyi_last_failure();
    r->outcomes = fyi_empty(operation, device, FY_I32, &(fy_dims){1, {r->a.batch}});
    if (!r->outcomes)
        return fyi_last_failure();
    return launch(
        r, (jacobi_arguments){.side = (int32_t)r->a.rows, .hermitian = hermitian, .bases = bases});
}

static fy_status check_outcomes(const rotations *r) {
    int64_t index = 0;
    int32_t outcome;
    FYI_TRY(fyi_first_fault(r->outcomes, &index, &outcome));
    if (outcome == JACOBI_SOUND)
        return FY_OK;
    return fyi_stack_report(&r->a, index,
                            outcome == JACOBI_NOT_FINITE ? FYI_NOT_FINITE : FYI_NO_CONVERGENCE);
}

fy_status fyi_jacobi_eigh(const char *operation, const fy_tensor *x, bool with_vectors,
                          fy_tensor **results) {
    rotations r;
    FYI_TRY(diagonalise(operation, x, true, with_vectors, &r));
    results[0] = r.values;
    results[1] = r.bases[0];
    return check_outcomes(&r);
}

/* A tall matrix has the values and the vh of its r. What is not finite in it spreads to r. */
static fy_status decompose_tall(const char *operation, const fy_tensor *x, bool with_vectors,
                                bool full, fy_tensor **results) {
    int64_t m = fy_dim(x, -2);
    int64_t n = fy_dim(x, -1);
    fyi_qr_factors factors;
    rotations r;
    FYI_TRY(fyi_householder(operation, x, full ? m : n, with_vectors, &factors));
    FYI_TRY(diagonalise(operation, fy_slice(factors.r, -2, 0, n, 1), false, 2 * with_vectors, &r));
    results[0] = fy_mul(r.values, fy_select(factors.scales, -1, 0));
    if (with_vectors) {
        fy_tensor *u = fy_matmul(fy_slice(factors.q, -1, 0, n, 1), r.bases[1]);
        fy_tensor *parts[] = {u, fy_slice(factors.q, -1, n, m, 1)};
        results[1] = full ? fy_concat(2, parts, -1) : u;
        results[2] = r.bases[0];
    }
    return results[0] && (results[1] || !with_vectors) ? check_outcomes(&r) : fyi_last_failure();
}

fy_status fyi_jacobi_svd(const char *operation, const fy_tensor *x, bool with_vectors, bool full,
                         fy_tensor **results) {
    if (!x)
        return fyi_last_failure();
    if (fy_dim(x, -2) > fy_dim(x, -1))
        return decompose_tall(operation, x, with_vectors, full, results);
    if (fy_dim(x, -2) < fy_dim(x, -1)) {
        FYI_TRY(fyi_jacobi_svd(operation, fy_transpose(x), with_vectors, full, results));
        if (!with_vectors)
            return FY_OK;
        fy_tensor *vh = fy_transpose(results[1]);
        results[1] = fy_transpose(results[2]);
        results[2] = vh;
        return results[1] && vh ? FY_OK : fyi_last_failure();
    }
    rotations r;
    FYI_TRY(diagonalise(operation, x, false, 2 * with_vectors, &r));
    results[0] = r.values;
    results[1] = r.bases[1];
    results[2] = r.bases[0];
    return check_outcomes(&r);
}
