/* A routine that is given a bad argument calls xerbla, which prints and may end the process. Sizes
 * and workspaces are therefore checked here, and the routines that scale a matrix by its norm never
 * see one whose norm is not finite. */
#include "host/lapack.h"

#include "base/dtype.h"
#include "host/lapack_routines.h"

#include <float.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define QUERY (-1)
/* No routine's blocks are wider, so this many elements for each column bound their workspace. */
#define WIDEST_BLOCK 256.0

/* The work on one matrix. */
typedef struct call {
    const fyi_factoring *task;
    const fyi_lapack *lapack;
    bool is_complex;
    size_t element; /* in bytes */
    size_t part;
    int m;
    int n;
    int k;
    int count;
    char *a;
    char *results[3];
    void *work;
    int work_length;
    char *reals;
    int real_count;
    void *integers;
    int integer_count;
} call;

typedef union integer {
    int64_t wide;
    int32_t narrow;
} integer;

/* The address of a number, as the library of the call `c` reads it. */
#define NUMBER(value) \
    (c->lapack->library.is_wide ? (const void *)&(int64_t){value} : (const void *)&(int32_t){value})

static int integer_at(const call *c, const void *integers, int index) {
    return c->lapack->library.is_wide ? (int)((const int64_t *)integers)[index]
                                      : ((const int32_t *)integers)[index];
}

static double part_at(const call *c, const void *parts, size_t index) {
    return c->part == sizeof(float) ? ((const float *)parts)[index]
                                    : ((const double *)parts)[index];
}

static void set_part(const call *c, void *parts, size_t index, double value) {
    if (c->part == sizeof(float))
        ((float *)parts)[index] = (float)value;
    else
        ((double *)parts)[index] = value;
}

static void scale_parts(const call *c, void *parts, size_t bytes, double factor) {
    for (size_t i = 0; i < bytes / c->part; i++)
        set_part(c, parts, i, part_at(c, parts, i) * factor);
}

/* ---- The methods. Each returns LAPACK's `info`, if that means a failure to converge. ---- */

static int lu(call *c) {
    integer info = {0};
    int32_t *pivots = (int32_t *)c->results[0];
    c->lapack->getrf(NUMBER(c->m), NUMBER(c->n), c->a, NUMBER(c->m), c->integers, &info);
    /* An overflow makes NaNs, among which some versions choose a row that does not exist. */
    for (int i = 0; i < c->k; i++)
        pivots[i] = (int32_t)fyi_max(i, fyi_min(integer_at(c, c->integers, i), c->m) - 1);
    return 0;
}

static int cholesky(call *c) {
    integer info = {0};
    size_t column_bytes = (size_t)c->n * c->element;
    c->lapack->potrf("L", NUMBER(c->n), c->a, NUMBER(c->n), &info, 1);
    for (size_t j = 0; j < (size_t)c->n; j++)
        memset(c->a + j * column_bytes, 0,
               (j + (j + 1 == (size_t)integer_at(c, &info, 0))) * c->element);
    return 0;
}

/* To LAPACK a row-major matrix is its transpose, so this solves x' @ a' = b'. */
static int substitute(call *c) {
    const fyi_factoring *task = c->task;
    const char *triangle = task->upper != task->row_major ? "U" : "L";
    const char *diagonal = task->unit_diagonal ? "U" : "N";
    if (c->count == 1)
        c->lapack->trsv(triangle, task->row_major ? "T" : "N", diagonal, NUMBER(c->n), c->a,
                        NUMBER(c->n), c->results[0], NUMBER(c->count), 1, 1, 1);
    else
        c->lapack->trsm("R", triangle, task->row_major ? "N" : "T", diagonal, NUMBER(c->count),
                        NUMBER(c->n),
                        c->part == sizeof(float) ? (const void *)(const float[]){1, 0}
                                                 : (const void *)(const double[]){1, 0},
                        c->a, NUMBER(c->n), c->results[0], NUMBER(c->count), 1, 1, 1, 1);
    return 0;
}

static int qr(call *c) {
    integer info = {0};
    char *q = c->results[0];
    c->lapack->geqrf(NUMBER(c->m), NUMBER(c->n), c->a, NUMBER(c->m), c->reals, c->work,
                     NUMBER(c->work_length), &info);
    if (!q)
        return 0;
    double wanted = part_at(c, c->work, 0);
    if (c->work_length != QUERY)
        memcpy(q, c->a, (size_t)c->m * (size_t)c->k * c->element);
    c->lapack->orgqr(NUMBER(c->m), NUMBER(c->count), NUMBER(c->k), q, NUMBER(c->m), c->reals,
                     c->work, NUMBER(c->work_length), &info);
    if (c->work_length == QUERY)
        set_part(c, c->work, 0, fmax(wanted, part_at(c, c->work, 0)));
    return 0;
}

static int svd(call *c) {
    integer info = {0};
    const char *job = !c->results[1] ? "N" : c->task->full ? "A" : "S";
    int vh_rows = c->task->full ? c->n : c->k;
    /* A matrix that is not wanted is not touched, but needs an address. */
    void *u = c->results[1] ? c->results[1] : c->a;
    void *vh = c->results[1] ? c->results[2] : c->a;
    if (c->is_complex)
        c->lapack->complex_gesdd(job, NUMBER(c->m), NUMBER(c->n), c->a, NUMBER(c->m), c->results[0],
                                 u, NUMBER(c->m), vh, NUMBER(vh_rows), c->work,
                                 NUMBER(c->work_length), c->reals, c->integers, &info, 1);
    else
        c->lapack->gesdd(job, NUMBER(c->m), NUMBER(c->n), c->a, NUMBER(c->m), c->results[0], u,
                         NUMBER(c->m), vh, NUMBER(vh_rows), c->work, NUMBER(c->work_length),
                         c->integers, &info, 1);
    return integer_at(c, &info, 0);
}

static int eigh(call *c) {
    integer info = {0};
    const char *job = c->results[1] ? "V" : "N";
    if (c->is_complex)
        c->lapack->heevd(job, "L", NUMBER(c->n), c->a, NUMBER(c->n), c->results[0], c->work,
                         NUMBER(c->work_length), c->reals, NUMBER(c->real_count), c->integers,
                         NUMBER(c->integer_count), &info, 1, 1);
    else
        c->lapack->syevd(job, "L", NUMBER(c->n), c->a, NUMBER(c->n), c->results[0], c->work,
                         NUMBER(c->work_length), c->integers, NUMBER(c->integer_count), &info, 1,
                         1);
    if (c->results[1] && c->work_length != QUERY)
        memcpy(c->results[1], c->a, (size_t)c->n * (size_t)c->n * c->element);
    return integer_at(c, &info, 0);
}

/* The real routine gives the parts of the values apart, and a pair of conjugate vectors as the two
 * parts of the first, in neighbouring columns. */
static void make_complex(const call *c) {
    size_t n = (size_t)c->n;
    const char *vectors = c->reals + 2 * n * c->part;
    for (size_t j = 0; j < n; j++) {
        set_part(c, c->results[0], 2 * j, part_at(c, c->reals, j));
        set_part(c, c->results[0], 2 * j + 1, part_at(c, c->reals, n + j));
    }
    for (size_t j = 0; j < n && c->results[1]; j++) {
        bool paired = j + 1 < n && part_at(c, c->reals, n + j) != 0;
        for (size_t i = j * n; i < (j + 1) * n; i++) {
            double real = part_at(c, vectors, i);
            double imaginary = paired ? part_at(c, vectors, i + n) : 0;
            for (size_t twin = 0; twin <= paired; twin++) {
                set_part(c, c->results[1], 2 * (i + twin * n), real);
                set_part(c, c->results[1], 2 * (i + twin * n) + 1, twin ? -imaginary : imaginary);
            }
        }
        j += paired;
    }
}

static int eig(call *c) {
    integer info = {0};
    const char *job = c->results[1] ? "V" : "N";
    if (c->is_complex) {
        c->lapack->complex_geev("N", job, NUMBER(c->n), c->a, NUMBER(c->n), c->results[0], c->a,
                                NUMBER(c->n), c->results[1] ? c->results[1] : c->a, NUMBER(c->n),
                                c->work, NUMBER(c->work_length), c->reals, &info, 1, 1);
        return integer_at(c, &info, 0);
    }
    size_t bytes = (size_t)c->n * c->part;
    c->lapack->geev("N", job, NUMBER(c->n), c->a, NUMBER(c->n), c->reals, c->reals + bytes, c->a,
                    NUMBER(c->n), c->reals + 2 * bytes, NUMBER(c->n), c->work,
                    NUMBER(c->work_length), &info, 1, 1);
    if (integer_at(c, &info, 0) == 0 && c->work_length != QUERY)
        make_complex(c);
    return integer_at(c, &info, 0);
}

static int (*const methods[])(call *) = {
    [FYI_LU] = lu,  [FYI_CHOLESKY] = cholesky, [FYI_SUBSTITUTE] = substitute,
    [FYI_QR] = qr,  [FYI_SVD] = svd,           [FYI_EIGH] = eigh,
    [FYI_EIG] = eig};

/* ---- Memory ---- */

typedef struct needs {
    double results[3]; /* bytes for each matrix */
    double work;       /* elements: no less than the routine may ask for; 0 if it takes none */
    double reals;
    double integers;
} needs;

/* The lengths that LAPACK's manual gives. */
static needs needs_of(const call *c) {
    const fyi_factoring *task = c->task;
    double m = (double)task->m;
    double n = (double)task->n;
    double k = fmin(m, n);
    double count = (double)task->count;
    double element = (double)c->element;
    double part = (double)c->part;
    double square = c->results[1] ? k * k : 0;
    double svd_reals = square > 0 ? fmax(5 * square, 2 * m * n + 2 * square) + 7 * k : 7 * k;
    switch (task->method) {
    case FYI_LU:
        return (needs){{k * sizeof(int32_t)}, .integers = k};
    case FYI_SUBSTITUTE:
        return (needs){{n * count * element}};
    case FYI_QR:
        return (needs){{m * count * element}, WIDEST_BLOCK * fmax(n, count), 2 * k};
    case FYI_SVD:
        return (needs){{k * part, m * count * element, (task->full ? n : k) * n * element},
                       4 * k * k + WIDEST_BLOCK * (task->full ? m + n : 3 * k),
                       c->is_complex ? svd_reals : 0,
                       8 * k};
    case FYI_EIGH:
        return (needs){{n * part, square * element},
                       2 * square + WIDEST_BLOCK * n,
                       c->is_complex ? 2 * square + 5 * n + 1 : 0,
                       5 * n + 3};
    case FYI_EIG:
        return (needs){{2 * n * part, 2 * square * part},
                       WIDEST_BLOCK * n,
                       2 * n + (c->is_complex ? 0 : square)};
    default:
        return (needs){{0}};
    }
}

static fy_status check_sizes(const fyi_factoring *task, const needs *need) {
    double longest = (double)fyi_max(task->count, fyi_max(task->m, task->n));
    /* The factorisations with a workspace are Fortran code, which may index with 32 bits. */
    double elements = need->work > 0 ? (double)task->m * (double)fyi_max(task->n, task->count) : 0;
    if (fmax(fmax(longest, elements), fmax(need->work, need->reals)) < INT_MAX)
        return FY_OK;
    return fyi_fail(FY_ERR_SHAPE,
                    "%s: a matrix of %" PRId64 " by %" PRId64
                    " is too large for LAPACK's 32-bit integers",
                    task->operation, task->m, task->n);
}

static fy_status allocate_workspace(call *c, const needs *need) {
    c->real_count = (int)need->reals + 1;
    c->integer_count = (int)need->integers + 1;
    c->reals = fyi_allocate_zeroed((size_t)c->real_count, c->part);
    c->integers = fyi_allocate_zeroed((size_t)c->integer_count, sizeof(integer));
    c->work = fyi_allocate_zeroed(1, c->element);
    if (!c->reals || !c->integers || !c->work)
        return FY_ERR_MEMORY;
    if (need->work == 0)
        return FY_OK;
    c->work_length = QUERY;
    methods[c->task->method](c);
    /* The answer is a float, which may have been rounded down. */
    c->work_length = (int)fmin(part_at(c, c->work, 0) * (1 + 2 * FLT_EPSILON) + 1, INT_MAX);
    free(c->work);
    c->work = fyi_allocate_zeroed((size_t)c->work_length, c->element);
    return c->work ? FY_OK : FY_ERR_MEMORY;
}

/* ---- The stack ---- */

/* Runs a method that iterates, and whose first result scales with the matrix. */
static fyi_fault iterate(call *c, size_t matrix_bytes, size_t value_bytes) {
    double huge = c->part == sizeof(float) ? FLT_MAX : DBL_MAX;
    bool shrinks = false;
    for (size_t i = 0; i < matrix_bytes / c->part; i++) {
        double size = fabs(part_at(c, c->a, i));
        if (!(size <= huge))
            return FYI_NOT_FINITE;
        /* The modulus of two finite parts can overflow. */
        shrinks |= size > huge / 2;
    }
    if (shrinks)
        scale_parts(c, c->a, matrix_bytes, 0.5);
    if (methods[c->task->method](c) != 0)
        return FYI_NO_CONVERGENCE;
    if (shrinks)
        scale_parts(c, c->results[0], value_bytes, 2);
    return FYI_NO_FAULT;
}

/* A reflection adds a column's length to its elements, which can overflow where r would not. */
static void reflect(call *c, size_t matrix_bytes) {
    double limit = (c->part == sizeof(float) ? FLT_MAX : DBL_MAX) * 0x1p-20;
    bool shrinks = false;
    for (size_t i = 0; i < matrix_bytes / c->part; i++)
        shrinks |= fabs(part_at(c, c->a, i)) > limit;
    if (shrinks)
        scale_parts(c, c->a, matrix_bytes, 0x1p-20);
    qr(c);
    if (shrinks)
        scale_parts(c, c->a, matrix_bytes, 0x1p20);
}

static void run_stack(call *c, fyi_factoring *task, const needs *need) {
    size_t matrix_bytes = (size_t)c->m * (size_t)c->n * c->element;
    for (int64_t index = 0; index < task->batch && task->fault == FYI_NO_FAULT; index++) {
        task->faulty_matrix = index;
        if (task->method >= FYI_SVD)
            task->fault = iterate(c, matrix_bytes, (size_t)need->results[0]);
        else if (task->method == FYI_QR)
            reflect(c, matrix_bytes);
        else
            methods[task->method](c);
        c->a += matrix_bytes;
        for (size_t i = 0; i < FYI_COUNT(c->results); i++)
            if (c->results[i])
                c->results[i] += (size_t)need->results[i];
    }
}

static char *pointer_to(fyi_address address) {
    return address.memory ? (char *)address.memory + address.offset : NULL;
}

fy_status fyi_lapack_factor(fy_device *device, fyi_factoring *task) {
    (void)device;
    call c = {.task = task,
              .lapack = fyi_lapack_routines(task->operation, task->dtype),
              .is_complex = fyi_kind_of(task->dtype) == FYI_KIND_COMPLEX,
              .element = fy_dtype_size(task->dtype),
              .part = fy_dtype_size(fyi_real_type(task->dtype)),
              .a = (char *)task->a.memory + task->a.offset,
              .results = {pointer_to(task->results[0]), pointer_to(task->results[1]),
                          pointer_to(task->results[2])}};
    if (!c.lapack)
        return fyi_last_failure();
    needs need = needs_of(&c);
    FYI_TRY(check_sizes(task, &need));
    c.m = (int)task->m;
    c.n = (int)task->n;
    c.k = (int)fyi_min(c.m, c.n);
    c.count = (int)task->count;
    fyi_blas_enter(&c.lapack->library);
    fy_status status = allocate_workspace(&c, &need);
    if (status == FY_OK)
        run_stack(&c, task, &need);
    fyi_blas_leave(&c.lapack->library);
    free(c.work);
    free(c.reals);
    free(c.integers);
    return status;
}
