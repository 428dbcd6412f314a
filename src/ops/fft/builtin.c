/* Ferry's own transform: the passes of kernels/fft/, and their tables. */
#include "ops/fft/lines.h"

#include "kernel/kernel.h"
#include "ops/fft/plans.h"
#include "ops/fft/roots.h"
#include "tensor/borrow.h"

#include "fft/arguments.h"

#include <stdlib.h>

/* The longest line of a pass, for a core's cache or for local memory. When a GPU needs several
 * passes they are shorter, so that a group has enough lines for whole memory transactions. The
 * passes decide how a result rounds, so these are the same on every machine. */
#define CPU_LONGEST 4096
#define GPU_LONGEST 1024
#define GPU_LONGEST_OF_SEVERAL 256
#define MOST_PASSES 16
#define CPU_GROUP_ELEMENTS 16384
#define CPU_GROUPS_PER_UNIT 4

typedef struct pass {
    fft_arguments arguments;
    /* Where its tables begin, in bytes. */
    size_t roots;
    size_t slots;
    size_t twiddles;
} pass;

typedef struct schedule {
    int count;
    size_t table_bytes;
    pass passes[MOST_PASSES];
} schedule;

bool fyi_fft_builtin_takes(int64_t points) {
    for (int factor = 2; factor <= FFT_LARGEST_RADIX && points > 1; factor++)
        while (points % factor == 0)
            points /= factor;
    return points == 1;
}

static int longest_line(const fy_device *device, int passes) {
    if (!device->capabilities.gpu_shaped)
        return CPU_LONGEST;
    return passes == 1 ? GPU_LONGEST : GPU_LONGEST_OF_SEVERAL;
}

/* Deals the prime factors, largest first, each to the shortest pass. */
static bool share_out(int64_t points, int count, int longest, int *lengths) {
    static const int primes[] = {FFT_LARGEST_RADIX, 29, 23, 19, 17, 13, 11, 7, 5, 3, 2};
    for (int i = 0; i < count; i++)
        lengths[i] = 1;
    for (size_t p = 0; p < FYI_COUNT(primes); p++) {
        for (; points % primes[p] == 0; points /= primes[p]) {
            int *shortest = lengths;
            for (int i = 1; i < count; i++)
                shortest = lengths[i] < *shortest ? &lengths[i] : shortest;
            *shortest *= primes[p];
            if (*shortest > longest)
                return false;
        }
    }
    return true;
}

static void add_stage(fft_arguments *a, int radix) {
    a->radices |= (uint64_t)radix << a->stage_count++ * FFT_RADIX_BITS;
}

static void choose_radices(fft_arguments *a) {
    int rest = a->length;
    for (; rest % 4 == 0; rest /= 4)
        add_stage(a, 4);
    for (int radix = 2; rest > 1; radix++)
        for (; rest % radix == 0; rest /= radix)
            add_stage(a, radix);
}

static size_t reserve(schedule *s, int64_t count, size_t size) {
    size_t start = s->table_bytes;
    s->table_bytes += ((size_t)count * size + 15) / 16 * 16;
    return start;
}

/* Gives the number of passes. An even number of reals counts as half as many complex numbers. The
 * real pass is the shortest, since a group of a GPU then holds the most neighbouring lines. */
static int choose_lengths(const fy_device *device, const fyi_fft_problem *problem, int *lengths) {
    int64_t length = problem->length / (problem->is_real && problem->length % 2 == 0 ? 2 : 1);
    int count = 1;
    while (!share_out(length, count, longest_line(device, count), lengths))
        count++;
    int *real = &lengths[problem->inverse ? count - 1 : 0];
    for (int i = 0; problem->is_real && i < count; i++) {
        int other = lengths[i];
        lengths[i] = (int)fyi_max(other, *real);
        *real = other < *real ? other : *real;
    }
    return count;
}

/* Cuts up a pass as if all the points were complex, and then leaves out what a real transform does
 * not need. `a` has its length and its span. */
static void shape_pass(const fyi_fft_problem *problem, int real_length, bool is_first, bool is_last,
                       fft_arguments *a) {
    a->points = problem->length;
    a->columns = a->input_step = problem->length / a->length;
    a->output_step = a->span;
    a->output_rows = a->length;
    if (!problem->is_real)
        return;
    bool is_even = problem->length % 2 == 0;
    a->real_points = real_length * (is_even ? 2 : 1);
    int kept = a->real_points / 2 + 1;
    if (problem->inverse ? is_last : is_first) {
        a->packed = is_even;
        a->hermitian = problem->inverse;
        a->columns = a->input_step = problem->length / a->real_points;
        a->output_rows = problem->inverse ? a->real_points : kept;
        return;
    }
    int64_t all_columns = a->columns;
    a->columns = all_columns / a->real_points * kept;
    a->reads_mirror = is_first;
    a->writes_mirror = is_last;
    a->input_step = is_first ? all_columns : a->columns;
    a->output_step = is_last ? all_columns : a->span;
}

/* It depends on the length alone, so a line's result does not depend on what is beside it. */
static void make_schedule(const fy_device *device, const fyi_fft_problem *problem, schedule *s) {
    int lengths[MOST_PASSES];
    s->count = choose_lengths(device, problem, lengths);
    s->table_bytes = 0;
    int64_t span = 1;
    for (int i = 0; i < s->count; i++) {
        pass *p = &s->passes[i];
        fft_arguments *a = &p->arguments;
        *a = (fft_arguments){.length = lengths[i], .span = span};
        shape_pass(problem, lengths[problem->inverse ? s->count - 1 : 0], i == 0, i == s->count - 1,
                   a);
        choose_radices(a);
        while (1 << 2 * a->fine_bits < a->length)
            a->fine_bits++;
        int last_row = a->length - 1 + a->packed;
        a->twiddle_rows = i > 0 ? (1 << a->fine_bits) + (last_row >> a->fine_bits) + 1 : 0;
        p->twiddles = reserve(s, a->twiddle_rows * span, fy_dtype_size(problem->dtype));
        p->roots = reserve(s, 2 * (int64_t)a->length, fy_dtype_size(problem->dtype));
        p->slots = reserve(s, a->length + 1, sizeof(int32_t));
        span *= a->output_rows;
    }
}

/* An inverse is the forward transform read from the other end. */
static int32_t slot_of(const fft_arguments *a, int element, bool inverse) {
    int digits = inverse ? (a->length - element) % a->length : element;
    int slot = 0;
    for (int stage = 0; stage < a->stage_count; stage++) {
        int radix = FFT_RADIX(a, stage);
        slot = slot * radix + digits % radix;
        digits /= radix;
    }
    return slot;
}

static void fill_tables(const fyi_fft_problem *problem, const pass *p, char *tables) {
    const fft_arguments *a = &p->arguments;
    for (int k = 0; k < 2 * a->length; k++)
        fyi_store_root(problem->dtype, tables + p->roots, k, k, 2 * (int64_t)a->length, false);
    int32_t *slots = (int32_t *)(tables + p->slots);
    for (int k = 0; k < a->length; k++)
        slots[k] = slot_of(a, k, problem->inverse);
    slots[a->length] = a->length;
    int fine = 1 << a->fine_bits;
    /* After a real pass, each `kept` columns of the table are the first of `whole`. */
    int64_t whole = problem->is_real && !problem->inverse ? a->real_points : 1;
    int64_t kept = whole / 2 + 1;
    int64_t order = a->span / kept * whole * a->output_rows;
    for (int row = 0; row < a->twiddle_rows; row++) {
        int64_t multiple = row < fine ? row : (row - fine) * fine;
        for (int64_t k = 0; k < a->span; k++)
            fyi_store_root(problem->dtype, tables + p->twiddles, row * a->span + k,
                           multiple * (k / kept * whole + k % kept), order, problem->inverse);
    }
}

static fy_status make_plan(fyi_fft_plan *plan) {
    schedule s;
    make_schedule(plan->device, &plan->problem, &s);
    char *tables = fyi_allocate_zeroed(s.table_bytes, 1);
    if (!tables)
        return FY_ERR_MEMORY;
    for (int i = 0; i < s.count; i++)
        fill_tables(&plan->problem, &s.passes[i], tables);
    plan->tables[0] =
        fy_retain(fy_from_host(plan->device, FY_U8, FY_DIMS((int64_t)s.table_bytes), tables));
    free(tables);
    return plan->tables[0] ? FY_OK : fyi_last_failure();
}

static fy_status launch_on_cpu(const char *operation, fy_device *device, fft_arguments *a,
                               fyi_kernel_call *call) {
    int64_t groups = fyi_min(fyi_divide_up(a->lines * a->length, CPU_GROUP_ELEMENTS),
                             (int64_t)device->capabilities.compute_units * CPU_GROUPS_PER_UNIT);
    a->lines_per_group = fyi_divide_up(a->lines, groups * FFT_CPU_LANES) * FFT_CPU_LANES;
    call->file = "fft/cpu.cl";
    call->groups = fyi_divide_up(a->lines, a->lines_per_group);
    fy_dims shape = FY_DIMS(call->groups, a->length + 1 + a->twiddle_rows, FFT_CPU_ROW_BYTES);
    fy_tensor *workspace = fyi_empty(operation, device, FY_U8, &shape);
    if (!workspace)
        return fyi_last_failure();
    call->addresses[5] = fyi_address_of(workspace);
    fy_status status = fyi_kernel_run(device, call);
    fy_free(workspace);
    return status;
}

static fy_status launch_on_gpu(fy_device *device, fft_arguments *a, fyi_kernel_call *call) {
    int64_t line_bytes = 2 * (int64_t)fy_dtype_size(call->dtype) * (a->length + 1);
    a->lines_per_group = fyi_min(FFT_GPU_DATA_BYTES / line_bytes, FFT_GPU_LINES);
    call->file = "fft/gpu.cl";
    /* The last radix is the largest odd one. */
    bool is_small = FFT_RADIX(a, fyi_max(0, a->stage_count - 1)) <= FFT_LARGEST_SMALL_RADIX;
    call->defines = is_small ? "#define FFT_RADIX_LIMIT FFT_LARGEST_SMALL_RADIX"
                             : "#define FFT_RADIX_LIMIT FFT_LARGEST_RADIX";
    call->groups = fyi_divide_up(a->lines, a->lines_per_group);
    call->group_size = fyi_usual_group(device);
    call->local_bytes = FFT_GPU_LINES * FFT_GPU_PLACE_BYTES + FFT_GPU_DATA_BYTES;
    return fyi_kernel_run(device, call);
}

static int parts_of(const fy_tensor *x) {
    return fyi_kind_of(fyi_dtype_of(x)) == FYI_KIND_COMPLEX ? 2 : 1;
}

static fy_status run_pass(const char *operation, pass *p, const fy_tensor *tables,
                          const fy_tensor *from, const fy_tensor *to, double scale) {
    fft_arguments *a = &p->arguments;
    fy_dtype real = fyi_real_type(fyi_dtype_of(from));
    fyi_element bits = fyi_number_as(&(fyi_number){FYI_KIND_REAL, .real = scale}, real);
    a->scale_bits = fyi_number_from(fyi_unsigned_type(fy_dtype_size(real)), bits.bytes).integer;
    a->inner = fy_dim(from, 2);
    a->lines = fy_dim(from, 0) * a->columns * a->inner;
    a->input_length = fy_dim(from, 1);
    a->output_length = fy_dim(to, 1);
    a->input_parts = parts_of(from);
    a->output_parts = parts_of(to);
    fyi_borrowed borrowed;
    FYI_TRY(fyi_borrow(1, (const fy_tensor *[]){tables}, &borrowed));
    fyi_address base = borrowed.address;
    fyi_kernel_call call = {.entry = "fft_pass",
                            .dtype = real,
                            FYI_ARGUMENTS(fft_arguments, a),
                            .addresses = {fyi_address_of(from),
                                          fyi_address_of(to),
                                          {base.memory, base.offset + p->roots, base.owner},
                                          {base.memory, base.offset + p->slots, base.owner},
                                          {base.memory, base.offset + p->twiddles, base.owner}}};
    fy_device *device = fyi_device_of(from);
    fy_status status = device->capabilities.gpu_shaped ? launch_on_gpu(device, a, &call)
                                                       : launch_on_cpu(operation, device, a, &call);
    fyi_give_back(device, 1, &borrowed);
    return status;
}

static fy_status run_passes(const fyi_fft_step *step, const fyi_fft_plan *plan, fy_tensor *x,
                            fy_tensor *out) {
    schedule s;
    make_schedule(plan->device, &plan->problem, &s);
    bool packed = step->points % 2 == 0;
    double scale = step->scale;
    if (step->form == FYI_FFT_TO_HALF && packed)
        scale /= 2;
    if (step->form == FYI_FFT_FROM_HALF && !packed)
        scale *= 2;
    for (int i = 0; i < s.count; i++) {
        fft_arguments *a = &s.passes[i].arguments;
        a->input_count = i == 0 ? fyi_fft_used(step, x) : fy_dim(x, 1);
        bool last = i == s.count - 1;
        fy_dims shape = FY_DIMS(fy_dim(x, 0), a->columns * a->output_rows, fy_dim(x, 2));
        fy_tensor *to =
            last ? out : fyi_empty(step->operation, fyi_device_of(x), plan->problem.dtype, &shape);
        if (!to)
            return fyi_last_failure();
        FYI_TRY(run_pass(step->operation, &s.passes[i], plan->tables[0], x, to, last ? scale : 1));
        fy_free(x);
        x = to;
    }
    return FY_OK;
}

fy_tensor *fyi_fft_builtin(const fyi_fft_step *step, const fy_tensor *x) {
    fyi_fft_problem problem = {fyi_complex_type(fyi_dtype_of(x)), 1, step->points, 1, step->inverse,
                               step->form != FYI_FFT_COMPLEX};
    fy_dims shape = FY_DIMS(fy_dim(x, 0), step->kept, fy_dim(x, 2));
    fy_dtype dtype =
        step->form == FYI_FFT_FROM_HALF ? fyi_real_type(fyi_dtype_of(x)) : problem.dtype;
    fy_tensor *stored = fyi_contiguous(x, FY_DEFAULT_TYPE);
    fy_tensor *out = stored ? fyi_empty(step->operation, fyi_device_of(x), dtype, &shape) : NULL;
    fyi_fft_plan *plan =
        out ? fyi_fft_plan_acquire(fyi_device_of(x), FYI_FFT_PASSES, &problem, make_plan) : NULL;
    if (!plan)
        return NULL;
    fy_status status = run_passes(step, plan, stored, out);
    fyi_fft_plan_release(plan);
    return status == FY_OK ? out : NULL;
}
