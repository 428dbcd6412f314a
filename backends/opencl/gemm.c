/* When a product goes to CLBlast.
 *
 * CLBlast gives wrong answers on some cards, and a fault may lie in only one of its kernels. So
 * each route through it (small or tiled, single or batched, each operand plain or transposed) must
 * give a known answer before its first use, and one wrong answer ends its use for that type. */
#include "opencl/clblast.h"

#include <limits.h>

/* Beyond any size at which CLBlast turns to its tiled kernel. */
#define LARGEST_CHECK 4096

/* Before 1.6.1, two first calls at once can fail. */
static fyi_mutex first_call_mutex = FYI_MUTEX_INIT;

static bool is_offered(fy_device *device, fy_dtype dtype) {
    return device->capabilities.gpu_shaped && !fyi_cl_state(device)->blas.distrusted[dtype] &&
           fyi_clblast_has_type(dtype);
}

/* CLBlast indexes with int, and its kernels are not built for Intel's larger buffers. */
static bool is_addressable(fy_device *device, const fyi_gemm *gemm, const fyi_matrices *matrices,
                           int64_t rows, int64_t columns) {
    size_t element = fy_dtype_size(gemm->dtype);
    size_t bytes = 0;
    fyi_cl.GetMemObjectInfo(matrices->address.memory, FYI_CL_MEM_SIZE, sizeof bytes, &bytes, NULL);
    int64_t end = (int64_t)(matrices->address.offset / element) +
                  (gemm->batch - 1) * matrices->batch_stride + rows * matrices->row_stride +
                  columns * matrices->column_stride;
    /* Its temporary copies are padded to whole tiles. */
    double padded = (double)gemm->batch * (double)(rows + 256) * (double)(columns + 256);
    return matrices->address.offset % element == 0 && matrices->batch_stride >= 0 &&
           end < INT_MAX && padded < INT_MAX && bytes <= fyi_cl_state(device)->ordinary_allocation;
}

/* Only the tiled kernel needs a workspace, and it always does for an operand at an offset. */
static bool is_tiled(fy_device *device, const fyi_gemm *gemm) {
    fyi_gemm shifted = *gemm;
    shifted.c.address.offset = fy_dtype_size(gemm->dtype);
    size_t bytes = 0;
    return fyi_clblast_workspace_size(device, &shifted, &bytes) == 0 && bytes > 0;
}

static void drop_workspace(fy_device *device) {
    fyi_cl_blas *blas = &fyi_cl_state(device)->blas;
    if (blas->workspace)
        fyi_cl_free(device, blas->workspace, blas->workspace_bytes);
    blas->workspace = NULL;
    blas->workspace_bytes = 0;
}

static fy_status reserve_workspace(fy_device *device, size_t bytes) {
    fyi_cl_blas *blas = &fyi_cl_state(device)->blas;
    if (bytes <= blas->workspace_bytes)
        return FY_OK;
    drop_workspace(device);
    void *memory;
    FYI_TRY(fyi_cl_allocate(device, bytes, &memory));
    blas->workspace = memory;
    blas->workspace_bytes = bytes;
    return FY_OK;
}

/* CLBlast compiles one program for each type's single products, and one for its batches. */
static void count_program(fy_device *device, const fyi_gemm *gemm) {
    fyi_cl_blas *blas = &fyi_cl_state(device)->blas;
    uint32_t program = 1u << (2 * gemm->dtype + (gemm->batch > 1));
    device->counters.compilations += !(blas->programs & program);
    blas->programs |= program;
}

/* CLBlast writes the result with its last kernel, so a failure leaves the old one whole. */
static fy_status multiply(fy_device *device, const fyi_gemm *gemm, bool *done) {
    fyi_cl_device *state = fyi_cl_state(device);
    size_t bytes = 0;
    int code = gemm->batch == 1 ? fyi_clblast_workspace_size(device, gemm, &bytes) : 0;
    if (code != 0 || bytes > state->ordinary_allocation ||
        bytes / fy_dtype_size(gemm->dtype) >= INT_MAX)
        return FY_OK;
    FYI_TRY(reserve_workspace(device, bytes));
    count_program(device, gemm);
    code = fyi_clblast_multiply(device, gemm, bytes > 0 ? state->blas.workspace : NULL);
    fyi_cl_drain_at_exit(device);
    if (code == FYI_CL_MEM_OBJECT_ALLOCATION_FAILURE || code == FYI_CL_OUT_OF_HOST_MEMORY)
        return fyi_cl_check(device, "multiply with CLBlast", code);
    *done = code == 0;
    return FY_OK;
}

/* About the smallest problem that takes the route. Its odd sizes leave every tile's edge ragged. */
static fyi_gemm problem_for_route(fy_device *device, const fyi_gemm *gemm, bool tiled) {
    fyi_gemm problem = *gemm;
    problem.batch = fyi_min(gemm->batch, 2);
    for (int64_t size = 32; size <= LARGEST_CHECK; size += size / 4 * 2) {
        problem.m = size + 3;
        problem.n = size + 9;
        problem.k = size + 5;
        if (!tiled || is_tiled(device, &problem))
            break;
    }
    return problem;
}

static fy_status check_route(fy_device *device, const fyi_gemm *gemm) {
    fyi_cl_blas *blas = &fyi_cl_state(device)->blas;
    bool tiled = is_tiled(device, gemm);
    uint32_t route =
        1u << (tiled * 8 + (gemm->batch > 1) * 4 + fyi_clblast_transposes(&gemm->a) * 2 +
               fyi_clblast_transposes(&gemm->b));
    if (blas->checked[gemm->dtype] & route)
        return FY_OK;
    fyi_gemm problem = problem_for_route(device, gemm, tiled);
    bool right = false;
    fyi_lock(&first_call_mutex);
    fy_status status = fyi_cl_check_gemm(device, &problem, multiply, &right);
    fyi_unlock(&first_call_mutex);
    if (status == FY_OK && right)
        blas->checked[gemm->dtype] |= route;
    else if (status == FY_OK)
        blas->distrusted[gemm->dtype] = true;
    return status;
}

static fy_status check_and_multiply(fy_device *device, const fyi_gemm *gemm, bool *done) {
    *done = false;
    FYI_TRY(check_route(device, gemm));
    return fyi_cl_state(device)->blas.distrusted[gemm->dtype] ? FY_OK
                                                              : multiply(device, gemm, done);
}

/* CLBlast's tiled kernel for batches (1.5.3 to 1.7.0) uses matrices without gaps in place if they
 * are whole tiles, and then ignores their offset and their batch stride. */
static bool may_be_misplaced(const fyi_matrices *matrices, int64_t rows, int64_t columns) {
    bool gapless = fyi_clblast_transposes(matrices) ? matrices->column_stride == rows
                                                    : matrices->row_stride == columns;
    return gapless && (matrices->address.offset != 0 || matrices->batch_stride != rows * columns);
}

static bool must_go_singly(fy_device *device, const fyi_gemm *gemm) {
    return gemm->batch > 1 &&
           (may_be_misplaced(&gemm->a, gemm->m, gemm->k) ||
            may_be_misplaced(&gemm->b, gemm->k, gemm->n) ||
            may_be_misplaced(&gemm->c, gemm->m, gemm->n)) &&
           is_tiled(device, gemm);
}

/* After a failure the built-in kernel starts afresh, so a product that reads c is left to it. */
static fy_status multiply_singly(fy_device *device, const fyi_gemm *gemm, bool *done) {
    fyi_gemm one = *gemm;
    fyi_matrices *operands[] = {&one.a, &one.b, &one.c};
    one.batch = 1;
    *done = gemm->beta == 0;
    for (int64_t matrix = 0; matrix < gemm->batch && *done; matrix++) {
        FYI_TRY(check_and_multiply(device, &one, done));
        for (size_t i = 0; i < FYI_COUNT(operands); i++)
            operands[i]->address.offset +=
                (size_t)operands[i]->batch_stride * fy_dtype_size(gemm->dtype);
    }
    return FY_OK;
}

fy_status fyi_cl_gemm(fy_device *device, const fyi_gemm *gemm, bool *done) {
    *done = false;
    if (!is_offered(device, gemm->dtype) ||
        !is_addressable(device, gemm, &gemm->a, gemm->m, gemm->k) ||
        !is_addressable(device, gemm, &gemm->b, gemm->k, gemm->n) ||
        !is_addressable(device, gemm, &gemm->c, gemm->m, gemm->n))
        return FY_OK;
    fyi_cl_blas *blas = &fyi_cl_state(device)->blas;
    fyi_error earlier;
    fyi_error_save(&earlier);
    fyi_lock(&blas->mutex);
    fy_status status = must_go_singly(device, gemm) ? multiply_singly(device, gemm, done)
                                                    : check_and_multiply(device, gemm, done);
    fyi_unlock(&blas->mutex);
    /* The built-in kernel needs no memory of its own. */
    if (status != FY_ERR_MEMORY)
        return status;
    fyi_error_restore(&earlier);
    return FY_OK;
}

const char *fyi_cl_gemm_provider(fy_device *device) {
    return is_offered(device, FY_F32) ? "CLBlast" : NULL;
}

void fyi_cl_release_blas(fy_device *device) {
    fyi_cl_blas *blas = &fyi_cl_state(device)->blas;
    fyi_lock(&blas->mutex);
    drop_workspace(device);
    if (blas->programs) {
        fyi_lock(&first_call_mutex);
        fyi_clblast_clear();
        fyi_unlock(&first_call_mutex);
    }
    blas->programs = 0;
    fyi_unlock(&blas->mutex);
}
