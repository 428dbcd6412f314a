/* CG and GMRES as sequences of two kernels: a sweep over vectors, and a stage of scalar work that
 * opens and closes the gates of later sweeps. kernels/sparse/krylov.h lists their state. */
#include "ops/sparse/krylov.h"

#include "kernel/kernel.h"

#include "sparse/krylov.h"

#define CPU_CHUNK 16384
#define GPU_MOST_GROUPS 1024
#define GPU_TURNS_PER_COLUMN 16
#define LEAST_GAP 4
#define MOST_GAP 16

typedef struct solver {
    const fyi_system *system;
    fy_device *device;
    /* Kernels write these, and each has memory of its own. */
    fy_tensor *counts;
    fy_tensor *reals;
    fy_tensor *table;
    fy_tensor *shares;
    fy_tensor *basis; /* the first row begins as the residual; for CG the second is the direction */
    fy_tensor *x;
    fy_tensor *kept;
    fyi_kernel_call model;
    krylov_sweep_arguments sweep;
    krylov_decide_arguments decide;
    int64_t cycle;               /* its most steps */
    int64_t seen[KRYLOV_COUNTS]; /* the counts at the last look */
    int64_t unseen;              /* the steps queued since */
} solver;

/* out = factors[0] * first + factors[1] * rows[0] + ..., and the sums of kernels/sparse/sweep.cl */
typedef struct combination {
    int gate;
    fy_tensor *out;
    int factors; /* a row of the table */
    int64_t terms;
    const fy_tensor *first;
    const fy_tensor *rows;
    int64_t sums;
} combination;

static fy_status sweep(solver *s, combination c) {
    if (!c.first || !c.rows || !c.out)
        return fyi_last_failure();
    krylov_sweep_arguments a = s->sweep;
    a.factors = c.factors * s->decide.width;
    a.terms = (int32_t)c.terms;
    a.sums = (int32_t)c.sums;
    a.gate = c.gate;
    a.skips_square = s->system->is_cg && c.sums > 1;
    FYI_TRY(fyi_write_begin(s->system->operation, c.out, false));
    const fy_tensor *operands[] = {s->counts, s->table, c.first, c.rows, c.out, s->shares};
    fyi_kernel_call call = s->model;
    call.file = "sparse/sweep.cl";
    call.entry = "krylov_sweep";
    call.family = FYI_OWN_FAMILY;
    call.argument_type = "krylov_sweep_arguments";
    call.arguments = &a;
    call.argument_bytes = sizeof a;
    call.groups = a.groups;
    call.steps = (double)a.length * (double)(c.terms + c.sums + 1) * FYI_STEPS_PER_ACCESS;
    for (size_t i = 0; i < FYI_COUNT(operands); i++)
        call.addresses[i] = fyi_address_of(operands[i]);
    return fyi_write_end(c.out, fyi_kernel_run(s->device, &call));
}

/* The host reads the counts and the reals, so their writes are announced. */
static fy_status decide(solver *s, int stage, int64_t sums) {
    krylov_decide_arguments a = s->decide;
    a.stage = stage;
    a.sums = (int32_t)sums;
    FYI_TRY(fyi_write_begin(s->system->operation, s->counts, false));
    fy_status status = fyi_write_begin(s->system->operation, s->reals, false);
    if (status != FY_OK)
        return fyi_write_end(s->counts, status);
    fyi_kernel_call call = {.file = "sparse/decide.cl",
                            .entry = "krylov_decide",
                            .dtype = s->model.dtype,
                            FYI_ARGUMENTS(krylov_decide_arguments, &a),
                            .addresses = {fyi_address_of(s->counts), fyi_address_of(s->table),
                                          fyi_address_of(s->reals), fyi_address_of(s->shares)},
                            .groups = 1,
                            .group_size = s->model.group_size,
                            .local_bytes = s->model.local_bytes,
                            .steps = (double)(a.groups * sums + a.width) * FYI_STEPS_PER_ACCESS};
    return fyi_write_end(s->counts, fyi_write_end(s->reals, fyi_kernel_run(s->device, &call)));
}

/* The square of `x`, and its products with `sums` - 1 rows, for a stage. */
static fy_status measure(solver *s, const fy_tensor *x, const fy_tensor *rows, int64_t sums,
                         int stage) {
    int gate = stage == KRYLOV_BEGIN ? KRYLOV_UNDECIDED : KRYLOV_RUNNING;
    FYI_TRY(sweep(s, (combination){gate, s->shares, .first = x, .rows = rows, .sums = sums}));
    return decide(s, stage, sums);
}

static fy_tensor *row(const solver *s, int64_t number) {
    return fy_slice(s->basis, 0, number * s->sweep.stride,
                    number * s->sweep.stride + s->sweep.length, 1);
}

static fy_tensor *checked_product(const solver *s, fy_tensor *y, const fy_tensor *x) {
    const char *operation = s->system->operation;
    if (!fyi_common_device(operation, 2, (const fy_tensor *[]){x, y}))
        return NULL;
    if (!fyi_dims_equal(fyi_shape_of(x), fyi_shape_of(y)))
        return fyi_fail_null(FY_ERR_SHAPE, "%s: the function gave shape %s for shape %s", operation,
                             FYI_DIMS_TEXT(fyi_shape_of(y)), FYI_DIMS_TEXT(fyi_shape_of(x)));
    return fyi_check_cast(operation, fyi_dtype_of(y), fyi_dtype_of(x)) == FY_OK ? y : NULL;
}

/* An absent operator is the identity. */
static const fy_tensor *apply(const solver *s, const fy_operator *a, const fy_tensor *x) {
    if (!x || a->kind == FYI_OPERATOR_ABSENT)
        return x;
    fy_tensor *y = a->kind == FYI_OPERATOR_CSR ? fy_csr_matmul(a->csr, x)
                   : a->kind == FYI_OPERATOR_DENSE
                       ? fy_matmul(a->dense, x)
                       : checked_product(s, a->function(x, a->context), x);
    return fyi_contiguous(y, fyi_dtype_of(x));
}

static fy_status restart(solver *s) {
    const fy_tensor *product = apply(s, &s->system->a, s->x);
    fy_tensor *residual = row(s, 0);
    FYI_TRY(sweep(s, (combination){KRYLOV_UNDECIDED, residual, KRYLOV_DIFFERENCE, 2, s->system->b,
                                   product, 1}));
    FYI_TRY(decide(s, KRYLOV_RESTART, 1));
    FYI_TRY(sweep(s, (combination){KRYLOV_KEEPS, s->kept, KRYLOV_SUM, 1, s->x, s->x}));
    if (s->system->is_cg)
        return FY_OK;
    return sweep(s, (combination){KRYLOV_RUNNING, residual, KRYLOV_FACTORS, 1, residual, residual});
}

static fy_status cg_step(solver *s, bool is_first) {
    fy_tensor *r = row(s, 0);
    fy_tensor *p = row(s, 1);
    const fy_tensor *z = apply(s, &s->system->options.preconditioner, r);
    if (s->decide.is_preconditioned)
        FYI_TRY(measure(s, z, r, 2, KRYLOV_CG_TURN));
    FYI_TRY(sweep(s, is_first ? (combination){KRYLOV_RUNNING, p, KRYLOV_SUM, 1, z, p}
                              : (combination){KRYLOV_RUNNING, p, KRYLOV_FACTORS, 2, z, p}));
    const fy_tensor *q = apply(s, &s->system->a, p);
    FYI_TRY(measure(s, q, p, 2, KRYLOV_CG_LENGTH));
    FYI_TRY(sweep(s, (combination){KRYLOV_RUNNING, s->x, KRYLOV_FACTORS, 2, s->x, p}));
    FYI_TRY(sweep(s, (combination){KRYLOV_RUNNING, r, KRYLOV_MORE_FACTORS, 2, r, q, 1}));
    return decide(s, KRYLOV_CG_ADVANCE, 1);
}

/* Two rounds of Gram-Schmidt read the basis two or three times. The last vector is never used. */
static fy_status gmres_step(solver *s, int64_t j) {
    const fy_operator *preconditioner = &s->system->options.preconditioner;
    const fy_tensor *w = apply(s, &s->system->a, apply(s, preconditioner, row(s, j)));
    fy_tensor *next = row(s, j + 1);
    s->decide.column = (int32_t)j;
    FYI_TRY(measure(s, w, s->basis, j + 2, KRYLOV_GMRES_PROJECT));
    combination rest = {KRYLOV_RUNNING, next, KRYLOV_FACTORS, j + 2, w, s->basis, j + 2};
    FYI_TRY(sweep(s, rest));
    FYI_TRY(decide(s, KRYLOV_GMRES_ROTATE, j + 2));
    rest.gate = KRYLOV_CLEANS;
    rest.first = next;
    rest.sums = 0;
    return j + 1 < s->cycle ? sweep(s, rest) : FY_OK;
}

/* Adds the best combination of the basis to x. The device may have finished fewer columns. */
static fy_status gmres_update(solver *s, int64_t columns) {
    s->decide.batch =
        (int32_t)fyi_min(columns, fyi_divide_up(s->device->tuning.item_turns / 2, columns));
    for (int64_t column = columns - 1; column >= 0; column -= s->decide.batch) {
        s->decide.column = (int32_t)column;
        FYI_TRY(decide(s, KRYLOV_GMRES_SUBSTITUTE, 0));
    }
    fy_tensor *sum = row(s, 0);
    FYI_TRY(sweep(s, (combination){KRYLOV_COLUMNS, sum, KRYLOV_FACTORS, columns, sum, row(s, 1)}));
    const fy_tensor *change = apply(s, &s->system->options.preconditioner, sum);
    return sweep(s, (combination){KRYLOV_UPDATES, s->x, KRYLOV_SUM, 2, s->x, change});
}

static fy_status read_real(const solver *s, int which, double *value) {
    FYI_TRY(fy_item_float(fy_select(s->reals, 0, which), value));
    *value *= s->system->scale;
    return FY_OK;
}

static fy_tensor *in_callers_scale(const solver *s, const fy_tensor *x) {
    return fy_mul(x, fy_float(s->system->scale));
}

static fy_status look(solver *s) {
    s->unseen = 0;
    return fy_read(s->counts, s->seen, sizeof s->seen);
}

static fy_status tell_monitor(const solver *s, bool with_solution) {
    const fy_iterative_options *options = &s->system->options;
    double residual;
    FYI_TRY(read_real(s, KRYLOV_ESTIMATE, &residual));
    fy_tensor *x = with_solution ? in_callers_scale(s, s->x) : NULL;
    if (with_solution && !x)
        return fyi_last_failure();
    return options->monitor(x, residual, options->monitor_context);
}

/* A short solve should not queue many steps in vain, and a long one should seldom wait. */
static int64_t steps_between_looks(const solver *s) {
    const fy_iterative_options *options = &s->system->options;
    int64_t steps = s->seen[KRYLOV_STEPS];
    int64_t gap = options->check_every > 0 ? options->check_every
                                           : fyi_max(LEAST_GAP, fyi_min(steps, MOST_GAP));
    return options->monitor ? 1 : fyi_min(gap, options->max_steps - steps);
}

static fy_status take_step(solver *s, int64_t number) {
    FYI_TRY(s->system->is_cg ? cg_step(s, number == 0) : gmres_step(s, number));
    if (++s->unseen < steps_between_looks(s))
        return FY_OK;
    int64_t before = s->seen[KRYLOV_STEPS];
    FYI_TRY(look(s));
    bool tells = s->system->options.monitor && s->seen[KRYLOV_STEPS] > before;
    return tells ? tell_monitor(s, s->system->is_cg) : FY_OK;
}

/* From one true residual to the next. */
static fy_status run_cycle(solver *s) {
    int64_t taken = 0;
    do {
        fy_scope scope = fy_scope_begin();
        FYI_TRY(fyi_finish_status(scope, take_step(s, taken++)));
    } while (taken < s->cycle && s->seen[KRYLOV_RUNNING]);
    if (s->seen[KRYLOV_ENDING])
        return FY_OK;
    if (!s->system->is_cg)
        FYI_TRY(gmres_update(s, taken));
    FYI_TRY(restart(s));
    bool tells = s->system->options.monitor && !s->system->is_cg;
    if (tells || !s->seen[KRYLOV_RUNNING])
        FYI_TRY(look(s));
    return tells ? tell_monitor(s, true) : FY_OK;
}

/* Gives a new value memory that nothing else reads. */
static fy_tensor *writable(const solver *s, fy_tensor *x) {
    if (!x || fyi_write_begin(s->system->operation, x, false) != FY_OK)
        return NULL;
    return fyi_write_end(x, FY_OK) == FY_OK ? x : NULL;
}

static void plan(solver *s) {
    const fyi_system *system = s->system;
    int64_t length = fy_size(system->b);
    int64_t chunk = CPU_CHUNK;
    int64_t columns = fyi_min(fyi_min(system->options.restart, length), INT32_MAX / 2);
    s->model.dtype = fyi_dtype_of(system->b);
    if (s->device->capabilities.gpu_shaped) {
        const fyi_tuning *tuning = fyi_rounding_tuning(s->device);
        int64_t turns = s->device->tuning.item_turns / GPU_TURNS_PER_COLUMN;
        columns = system->is_cg ? 1 : fyi_min(columns, fyi_max(turns, 32));
        s->model.group_size = (size_t)tuning->group_size;
        s->model.local_bytes = s->model.group_size * fy_dtype_size(s->model.dtype);
        /* One group adds up the others' shares, so long vectors get longer chunks. */
        chunk = tuning->group_size * KRYLOV_GPU_BLOCK;
        chunk *= fyi_max(1, fyi_min(length / chunk / GPU_MOST_GROUPS, turns / columns));
    }
    s->cycle = system->is_cg ? INT64_MAX : columns;
    /* The extra elements keep rows whose length is a power of two out of each other's cache sets.
     */
    s->sweep = (krylov_sweep_arguments){length, (fyi_divide_up(length, 64) | 1) * 64, chunk,
                                        fyi_divide_up(length, chunk)};
    s->decide = (krylov_decide_arguments){
        s->sweep.groups, system->is_cg ? 2 : columns + 1, system->options.max_steps,
        .is_cg = system->is_cg,
        .is_preconditioned = system->options.preconditioner.kind != FYI_OPERATOR_ABSENT};
}

/* All starts as zeros, because the steps after a cycle's end read what was never computed. */
static fy_status allocate(solver *s) {
    const fyi_system *system = s->system;
    fy_device *device = s->device;
    fy_dtype dtype = s->model.dtype;
    int64_t width = s->decide.width;
    const double reals[KRYLOV_REALS] = {system->options.relative_tolerance,
                                        system->options.absolute_tolerance / system->scale};
    fy_tensor *on_host = fy_from_host(fy_device_get("cpu"), FY_F64, FY_DIMS(KRYLOV_REALS), reals);
    s->seen[KRYLOV_UNDECIDED] = s->seen[KRYLOV_RUNNING] = KRYLOV_OPEN;
    s->counts = writable(s, fy_from_host(device, FY_I64, FY_DIMS(KRYLOV_COUNTS), s->seen));
    s->reals = writable(s, fy_to_as(on_host, device, fyi_real_type(dtype)));
    s->basis = fy_reshape(writable(s, fy_zeros(device, dtype, FY_DIMS(width, s->sweep.stride))),
                          FY_DIMS(-1));
    if (!s->counts || !s->reals || !s->basis)
        return fyi_last_failure();
    s->table = writable(s, fy_zeros(device, dtype, FY_DIMS(KRYLOV_TRIANGLE + width, width)));
    s->shares = writable(s, fy_zeros(device, dtype, FY_DIMS(width, s->sweep.groups)));
    s->x = writable(s, fy_copy(system->start));
    s->kept = fyi_empty(system->operation, device, dtype, fyi_shape_of(system->b));
    return s->table && s->shares && s->x && s->kept ? FY_OK : fyi_last_failure();
}

static fy_status begin(solver *s) {
    FYI_TRY(measure(s, s->system->b, s->system->b, 1, KRYLOV_BEGIN));
    FYI_TRY(restart(s));
    return s->system->options.monitor ? look(s) : FY_OK;
}

static fy_status iterate(solver *s, fy_iterative_report *report) {
    plan(s);
    FYI_TRY(allocate(s));
    for (bool has_begun = false; !s->seen[KRYLOV_ENDING]; has_begun = true) {
        fy_scope scope = fy_scope_begin();
        FYI_TRY(fyi_finish_status(scope, has_begun ? run_cycle(s) : begin(s)));
    }
    report->steps = s->seen[KRYLOV_STEPS];
    report->ending = (fy_iterative_ending)s->seen[KRYLOV_ENDING];
    return read_real(s, KRYLOV_RESIDUAL, &report->residual);
}

fy_tensor *fyi_krylov_solve(const fyi_system *system, fy_iterative_report *report) {
    solver s = {system, fyi_device_of(system->b)};
    return iterate(&s, report) == FY_OK ? in_callers_scale(&s, s.kept) : NULL;
}
