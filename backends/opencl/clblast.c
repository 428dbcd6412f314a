/* Loading CLBlast at run time, and calling it. */
#include "opencl/clblast.h"

#include "platform/config.h"

#include <stdio.h>

typedef struct complex_float {
    _Alignas(8) float parts[2];
} complex_float;

typedef struct complex_double {
    _Alignas(16) double parts[2];
} complex_double;

typedef struct routines {
    fyi_function single;
    fyi_function batched;
    fyi_function workspace_size;
} routines;

static const char letters[FYI_DTYPE_COUNT] = {
    [FY_F32] = 'S', [FY_F64] = 'D', [FY_C64] = 'C', [FY_C128] = 'Z'};

static fyi_once once = FYI_ONCE_INIT;
static routines by_type[FYI_DTYPE_COUNT];
static fyi_function clear_cache;

static fyi_function find(void *library, char letter, const char *routine) {
    char name[64];
    snprintf(name, sizeof name, "CLBlast%c%s", letter, routine);
    return fyi_library_symbol(library, name);
}

static void load(void) {
    static const char *const names[] = {
#if defined(_WIN32)
        "clblast.dll",
#elif defined(__APPLE__)
        "libclblast.1.dylib",
        "/opt/homebrew/lib/libclblast.1.dylib",
        "/usr/local/lib/libclblast.1.dylib",
#else
        "libclblast.so.1",
        "libclblast.so",
#endif
        NULL
    };
    void *library = fyi_library_open(fyi_config()->clblast_library, names, NULL, 0);
    if (!library)
        return;
    /* Handles from one OpenCL library mean nothing to another. */
    fyi_function its_opencl = fyi_library_symbol(library, "clGetPlatformIDs");
    if (its_opencl && its_opencl != (fyi_function)fyi_cl.GetPlatformIDs)
        return;
    for (int type = 0; type < FYI_DTYPE_COUNT; type++)
        if (letters[type])
            by_type[type] = (routines){find(library, letters[type], "gemmWithTempBuffer"),
                                       find(library, letters[type], "gemmStridedBatched"),
                                       find(library, letters[type], "GemmTempBufferSize")};
    clear_cache = fyi_library_symbol(library, "CLBlastClearCache");
}

/* Whether CLBlast is installed and calls the same OpenCL library as Ferry. Loads it. */
static bool is_available(void) {
    fyi_call_once(&once, load);
    return clear_cache != NULL;
}

bool fyi_clblast_has_type(fy_dtype dtype) {
    const routines *found = &by_type[dtype];
    return letters[dtype] && is_available() && found->single && found->batched &&
           found->workspace_size;
}

void fyi_clblast_clear(void) {
    ((int (*)(void))clear_cache)();
}

/* A matrix in CLBlast's terms, which count elements. */
typedef struct operand {
    cl_mem buffer;
    unsigned transpose;
    size_t offset;
    size_t leading;
    size_t stride;
} operand;

static operand operand_of(const fyi_matrices *matrices, fy_dtype dtype) {
    bool transposed = fyi_clblast_transposes(matrices);
    return (operand){
        .buffer = matrices->address.memory,
        .transpose = transposed ? FYI_CLBLAST_TRANSPOSED : FYI_CLBLAST_PLAIN,
        .offset = matrices->address.offset / fy_dtype_size(dtype),
        .leading = (size_t)(transposed ? matrices->column_stride : matrices->row_stride),
        .stride = (size_t)matrices->batch_stride,
    };
}

#define PROBLEM                                                                        \
    FYI_CLBLAST_ROW_MAJOR, a.transpose, b.transpose, (size_t)gemm->m, (size_t)gemm->n, \
        (size_t)gemm->k
#define MATRIX(x) (x).buffer, (x).offset, (x).leading

int fyi_clblast_workspace_size(fy_device *device, const fyi_gemm *gemm, size_t *bytes) {
    operand a = operand_of(&gemm->a, gemm->dtype);
    operand b = operand_of(&gemm->b, gemm->dtype);
    operand c = operand_of(&gemm->c, gemm->dtype);
    return ((int (*)(FYI_CLBLAST_WORKSPACE_SIZE))by_type[gemm->dtype].workspace_size)(
        PROBLEM, a.offset, a.leading, b.offset, b.leading, c.offset, c.leading,
        &fyi_cl_state(device)->queue, bytes);
}

/* The four routines differ only in the type of alpha and beta, which are passed by value. */
#define CALL(scalar, alpha, beta)                                                             \
    (gemm->batch == 1                                                                         \
         ? ((int (*)(FYI_CLBLAST_GEMM(scalar)))typed->single)(                                \
               PROBLEM, alpha, MATRIX(a), MATRIX(b), beta, MATRIX(c), queue, NULL, workspace) \
         : ((int (*)(FYI_CLBLAST_BATCHED_GEMM(scalar)))typed->batched)(                       \
               PROBLEM, alpha, MATRIX(a), a.stride, MATRIX(b), b.stride, beta, MATRIX(c),     \
               c.stride, (size_t)gemm->batch, queue, NULL))

int fyi_clblast_multiply(fy_device *device, const fyi_gemm *gemm, cl_mem workspace) {
    const routines *typed = &by_type[gemm->dtype];
    cl_command_queue *queue = &fyi_cl_state(device)->queue;
    operand a = operand_of(&gemm->a, gemm->dtype);
    operand b = operand_of(&gemm->b, gemm->dtype);
    operand c = operand_of(&gemm->c, gemm->dtype);
    float alpha = (float)gemm->alpha;
    float beta = (float)gemm->beta;
    switch (gemm->dtype) {
    case FY_F32:
        return CALL(float, alpha, beta);
    case FY_F64:
        return CALL(double, gemm->alpha, gemm->beta);
    case FY_C64:
        return CALL(complex_float, (complex_float){{alpha}}, (complex_float){{beta}});
    default:
        return CALL(complex_double, (complex_double){{gemm->alpha}},
                    (complex_double){{gemm->beta}});
    }
}
