#include "cli/bench/measure.h"

#include "base/base.h"
#include "platform/config.h"
#include "platform/platform.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define GROUP(name) extern const bench_group bench_group_##name;
#include "bench_groups.h"
#undef GROUP

#define GROUP(name) &bench_group_##name,
const bench_group *const bench_groups[] = {
#include "bench_groups.h"
    NULL};

/* A row needs several tensors of its shape, and the host needs them again as doubles. */
enum {
    SHARE_OF_DEVICE = 8,
    SHARE_OF_HOST = 24
};

#define LONG_AXIS 32

const bench_row *bench_next_row(const char **names) {
    const char *name = *names + strspn(*names, " ");
    size_t length = strcspn(name, " ");
    for (const bench_group *const *group = bench_groups; *group; group++) {
        for (const bench_row *row = (*group)->rows; row < (*group)->rows + (*group)->count; row++) {
            if (strlen(row->name) == length && strncmp(row->name, name, length) == 0) {
                *names = name + length;
                return row;
            }
        }
    }
    return NULL;
}

static int compare_doubles(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

void bench_sort(double *values, int64_t count) {
    qsort(values, (size_t)count, sizeof *values, compare_doubles);
}

fy_tensor *bench_uniform(const bench_job *job, fy_dims shape, double low, double high) {
    /* Scaling on "cpu" spares a driver from compiling kernels that are never timed. */
    fy_scope scope = fy_scope_begin();
    fy_tensor *x =
        fy_random_uniform(fy_generator_global(), fy_device_get("cpu"), job->dtype, shape);
    if (low != 0 || high != 1)
        x = fy_add(fy_mul(x, fy_float(high - low)), fy_float(low));
    x = fy_to(x, job->device);
    return fy_scope_end(scope, fy_eval(1, &x) == FY_OK ? x : NULL);
}

/* Halving all of the longest sizes keeps a square matrix square. */
static fy_dims fitted_shape(const int64_t *sizes, size_t element, uint64_t limit) {
    fy_dims shape = {0};
    for (; shape.count < BENCH_MAX_SIZES && sizes[shape.count]; shape.count++)
        shape.values[shape.count] = sizes[shape.count];
    for (;;) {
        double bytes = (double)element;
        int64_t longest = 0;
        for (int axis = 0; axis < shape.count; axis++) {
            bytes *= (double)shape.values[axis];
            longest = shape.values[axis] > longest ? shape.values[axis] : longest;
        }
        if (bytes <= (double)limit || longest < 2)
            return shape;
        for (int axis = 0; axis < shape.count; axis++)
            shape.values[axis] /= shape.values[axis] == longest ? 2 : 1;
    }
}

static uint64_t tensor_limit(const fy_device_properties *device) {
    int64_t share = fyi_min((int64_t)(device->memory_bytes / SHARE_OF_DEVICE),
                            (int64_t)(fyi_physical_memory() / SHARE_OF_HOST));
    return (uint64_t)fyi_min(share, (int64_t)(device->max_allocation_bytes / 2));
}

static void choose_shape(bench_trial *trial, bench_sizing sizing, uint64_t limit) {
    const int64_t *sizes = sizing.small ? trial->row->small : trial->row->shape;
    size_t element = fy_dtype_size(trial->row->dtype);
    fy_dims whole = fitted_shape(sizes, element, limit);
    bool is_tighter = sizing.most_bytes > 0 && sizing.most_bytes < limit;
    fy_dims shape = is_tighter ? fitted_shape(sizes, element, sizing.most_bytes) : whole;
    for (int axis = 0; axis < shape.count; axis++) {
        trial->is_reduced |= shape.values[axis] < whole.values[axis];
        shape.values[axis] -= sizing.is_ragged && shape.values[axis] > LONG_AXIS;
    }
    trial->job.shape = shape;
}

static size_t input_count(const bench_job *job) {
    size_t count = 0;
    while (count < BENCH_MAX_INPUTS && job->in[count])
        count++;
    return count;
}

static fy_status evaluate_everything(const bench_job *job) {
    FYI_TRY(fy_eval_all(fy_device_get("cpu")));
    FYI_TRY(fy_eval_all(job->device));
    return fy_synchronize(job->device);
}

fy_status bench_open(bench_trial *trial, const bench_row *row, fy_device *device, bool small) {
    return bench_open_with(trial, row, device, (bench_sizing){.small = small});
}

fy_status bench_open_with(bench_trial *trial, const bench_row *row, fy_device *device,
                          bench_sizing sizing) {
    *trial = (bench_trial){.row = row, .scope = fy_scope_begin()};
    fy_error_clear();
    fy_device_properties properties = {.size = sizeof properties};
    if (fy_device_info(device, &properties) != FY_OK)
        return fyi_last_failure();
    if (!properties.has_fp64 && (row->dtype == FY_F64 || row->dtype == FY_C128))
        return fyi_fail(FY_ERR_UNAVAILABLE, "%s has no fp64", fy_device_name(device));
    bench_job *job = &trial->job;
    *job = (bench_job){.device = device, .dtype = row->dtype, .tolerance = row->tolerance};
    choose_shape(trial, sizing, tensor_limit(&properties));
    fy_seed(1 + sizing.seed);
    for (int i = 0; i < row->inputs; i++) {
        job->in[i] = bench_uniform(job, job->shape, 0, 1);
        if (!job->in[i])
            return fyi_last_failure();
        job->bytes = (double)row->passes * (double)fy_nbytes(job->in[i]);
    }
    fy_status status = row->setup ? row->setup(job) : FY_OK;
    /* A setup need not check each input that it makes. */
    if (status == FY_OK)
        status = fy_error_code();
    if (status == FY_OK)
        status = fy_eval(input_count(job), job->in);
    return status == FY_OK ? evaluate_everything(job) : status;
}

void bench_close(bench_trial *trial) {
    if (trial->job.state && trial->row->release)
        trial->row->release(trial->job.state);
    fy_scope_end(trial->scope, NULL);
    if (trial->job.device)
        fy_memory_empty_cache(trial->job.device);
    fy_memory_empty_cache(fy_device_get("cpu"));
}

/* The elements as doubles, which the caller frees. */
static double *host_doubles(const fy_tensor *x, int64_t *count) {
    if (!x)
        return NULL;
    bool is_complex = fy_isdtype(fy_dtype_of(x), FY_KIND_COMPLEX);
    *count = fy_size(x) * (is_complex ? 2 : 1);
    double *values = fyi_allocate_zeroed((size_t)*count + 1, sizeof *values);
    if (!values)
        return NULL;
    fy_scope scope = fy_scope_begin();
    fy_tensor *wide = fy_wrap_host(is_complex ? FY_C128 : FY_F64, fy_shape(x), values, NULL);
    fy_status status = fy_assign(wide, fy_to(x, fy_device_get("cpu")));
    fy_scope_end(scope, NULL);
    if (status == FY_OK)
        return values;
    free(values);
    return NULL;
}

/* Every place of a short result; else the first, the last, and others that no stride favours. */
static void choose_places(bench_trial *trial) {
    int64_t count = trial->result_count;
    trial->probes = count < BENCH_PROBES ? count : BENCH_PROBES;
    for (int64_t i = 0; i < trial->probes; i++) {
        int64_t start = i * count / trial->probes;
        int64_t width = (i + 1) * count / trial->probes - start;
        trial->places[i] = i + 1 == trial->probes ? count - 1 : start + i * i * 7919 % width;
    }
}

static fy_status compute_expected(bench_trial *trial) {
    const bench_row *row = trial->row;
    bench_host host = {.shape = trial->job.shape.values};
    double *copies[BENCH_MAX_INPUTS] = {0};
    bool working = true;
    for (size_t i = 0; working && i < input_count(&trial->job); i++) {
        host.in[i] = copies[i] = host_doubles(trial->job.in[i], &host.count[i]);
        working = copies[i] != NULL;
    }
    double *answer = NULL;
    if (working && row->solve) {
        answer = fyi_allocate_zeroed((size_t)trial->result_count, sizeof *answer);
        working = answer && row->solve(&host, answer);
    }
    for (int64_t i = 0; working && i < trial->probes; i++)
        trial->expected[i] =
            answer ? answer[trial->places[i]] : row->expected(&host, trial->places[i]);
    free(answer);
    for (int i = 0; i < BENCH_MAX_INPUTS; i++)
        free(copies[i]);
    return working ? FY_OK : fyi_fail(FY_ERR_MEMORY, "no memory for the reference");
}

static fy_status compare(bench_trial *trial, const double *result) {
    if (trial->result_count == 0)
        return fyi_fail(FY_ERR_SHAPE, "the result is empty");
    choose_places(trial);
    fy_status status = compute_expected(trial);
    for (int64_t i = 0; status == FY_OK && i < trial->probes; i++) {
        double got = result[trial->places[i]];
        double wanted = trial->expected[i];
        if (!(fabs(got - wanted) <= trial->job.tolerance * (fabs(wanted) + trial->row->floor)))
            status = fyi_fail(FY_ERR_ARGUMENT, "element %lld is %.9g and should be %.9g",
                              (long long)trial->places[i], got, wanted);
    }
    return status;
}

static double seconds_since(uint64_t start) {
    return 1e-9 * (double)(fyi_nanoseconds() - start);
}

/* On the job's device and on "cpu", which some rows use beside it. */
static uint64_t count_launches(const bench_job *job) {
    fy_counters own = {.size = sizeof own};
    fy_counters host = {.size = sizeof host};
    fy_device_counters(job->device, &own);
    if (job->device != fy_device_get("cpu"))
        fy_device_counters(fy_device_get("cpu"), &host);
    return own.launches + host.launches;
}

static fy_status check_nothing_is_pending(const bench_job *job) {
    uint64_t launches = count_launches(job);
    FYI_TRY(evaluate_everything(job));
    return count_launches(job) == launches
               ? FY_OK
               : fyi_fail(FY_ERR_ARGUMENT, "the call leaves work pending, which no timing has");
}

/* A program that went on for long, or had run before, would have its kernels. */
static fy_status compile_kernels(bench_trial *trial) {
    fy_device *device = trial->job.device;
    if (fyi_config()->compile != FY_COMPILE_DEFAULT || device == fy_device_get("cpu"))
        return FY_OK;
    FYI_TRY(fy_set_compile_mode(device, FY_COMPILE_ALWAYS));
    fy_scope scope = fy_scope_begin();
    fy_tensor *result = trial->row->run(&trial->job);
    fy_status status = fy_eval(1, &result);
    fy_scope_end(scope, NULL);
    FYI_TRY(fy_set_compile_mode(device, FY_COMPILE_DEFAULT));
    return status == FY_OK ? fy_synchronize(device) : status;
}

fy_status bench_check(bench_trial *trial) {
    fy_scope scope = fy_scope_begin();
    uint64_t start = fyi_nanoseconds();
    fy_tensor *result = trial->row->run(&trial->job);
    bool working = fy_eval(1, &result) == FY_OK && fy_synchronize(trial->job.device) == FY_OK;
    trial->first = seconds_since(start);
    working = working && check_nothing_is_pending(&trial->job) == FY_OK;
    double *values = working ? host_doubles(result, &trial->result_count) : NULL;
    fy_scope_end(scope, NULL);
    fy_status status = values ? compare(trial, values) : fyi_last_failure();
    free(values);
    return status == FY_OK ? compile_kernels(trial) : status;
}

/* The seconds of one call, or NaN on failure. */
static double time_once(bench_trial *trial) {
    int64_t calls = trial->row->calls ? trial->row->calls : 1;
    bool working = true;
    uint64_t launches = count_launches(&trial->job);
    uint64_t start = fyi_nanoseconds();
    for (int64_t call = 0; call < calls && working; call++) {
        fy_scope scope = fy_scope_begin();
        fy_tensor *result = trial->row->run(&trial->job);
        working = fy_eval(1, &result) == FY_OK;
        fy_scope_end(scope, NULL);
    }
    working = working && fy_synchronize(trial->job.device) == FY_OK;
    double seconds = seconds_since(start);
    launches = count_launches(&trial->job) - launches;
    trial->launches = (double)launches / (double)calls;
    if (working && !trial->row->is_uncounted && launches < (uint64_t)calls) {
        fyi_set_error(FY_ERR_ARGUMENT, "%lld calls ran only %lld kernels", (long long)calls,
                      (long long)launches);
        return NAN;
    }
    return working ? seconds / (double)calls : NAN;
}

int bench_time(bench_trial *trial, double seconds, double times[BENCH_MAX_RUNS]) {
    uint64_t start = fyi_nanoseconds();
    int count = 0;
    do {
        times[count] = time_once(trial);
        if (isnan(times[count++]))
            return 0;
    } while (count < BENCH_MAX_RUNS && seconds_since(start) < seconds);
    /* The first call of a turn finds the threads asleep and the caches cold. */
    if (count > 2)
        times[0] = times[--count];
    bench_sort(times, count);
    return count;
}
