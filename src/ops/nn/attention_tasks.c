/* The parts of the keys decide how sums round, so on a CPU they follow from the shapes alone. */
#include "kernel/fit.h"
#include "kernel/kernel.h"
#include "ops/nn/attention.h"

#include <stdio.h>

/* Keys are cut into parts until there are so many tasks, but not into shorter parts than these. */
#define CPU_TASKS 32
#define CPU_PART_KEYS 256
#define GPU_TASKS 512
#define GPU_PART_KEYS 128
#define MOST_PARTS 64
/* The multiply-adds that repay handing work to a thread, and the results that do. */
#define CPU_GROUP_WORK 65536
#define CPU_GROUP_RESULTS 65536

#define GPU_ITEMS 128
/* Up to so many rows of a key head, reading the keys takes longer than the arithmetic. */
#define GPU_FEW_ROWS 8
/* A row's scores cannot be cut into launches. */
#define GPU_WIDEST 16384
/* About the loads of a work-item that are under way at once. */
#define LOADS_A_TURN 4

typedef struct plan {
    fy_device *device;
    int64_t batches;
    attention_arguments s;
    fyi_kernel_call call;
    int64_t launch_keys; /* the most that a task takes in a launch */
    char defines[384];
} plan;

static int64_t rows_of(const attention_arguments *s) {
    return s->query_count * s->sharers;
}

static void cut(plan *p, int64_t tile_rows, int64_t chunk_columns, int64_t tasks,
                int64_t part_keys) {
    attention_arguments *s = &p->s;
    s->tile_rows = tile_rows;
    s->tiles = fyi_divide_up(rows_of(s), tile_rows);
    s->chunk_columns = fyi_min(chunk_columns, s->value_width);
    s->chunks = fyi_divide_up(s->value_width, s->chunk_columns);
    s->count = p->batches * s->key_heads * s->tiles * s->chunks;
    s->parts = fyi_max(1, fyi_min(fyi_min(tasks / s->count, MOST_PARTS), s->key_count / part_keys));
    s->count *= s->parts;
}

/* Gives their length. */
static size_t define_formats(plan *p) {
    return (size_t)snprintf(
        p->defines, sizeof p->defines,
        "#define KEY_FORMAT %d\n#define VALUE_FORMAT %d\n#define MASK_FORMAT %d\n", p->s.key_format,
        p->s.value_format, p->s.mask_format);
}

static void plan_for_cpu(plan *p) {
    attention_arguments *s = &p->s;
    cut(p, ATTENTION_CPU_ROWS, s->value_width, CPU_TASKS, CPU_PART_KEYS);
    double task_work = (double)fyi_max(4, fyi_min(rows_of(s), s->tile_rows)) *
                       ((double)s->key_count / (double)s->parts + 8) *
                       (double)(s->width + s->value_width + 16);
    s->group_share =
        1 + (int64_t)(CPU_GROUP_WORK * (double)p->device->tuning.thread_cost / task_work);
    p->launch_keys = s->key_count;
    p->call.file = "nn/attention.cl";
    p->call.entry = "attend";
    p->call.groups = fyi_divide_up(s->count, s->group_share);
    /* The host reads no defines, and printing them would be much of a small call. */
    if (!p->device->backend->built_in_kernel)
        define_formats(p);
}

/* kernels/nn/attention_gpu.cl describes these sizes. */
static fy_status plan_for_gpu(void *context, size_t *size) {
    plan *p = context;
    const attention_arguments *s = &p->s;
    int items = (int)*size;
    int element = (int)fy_dtype_size(p->call.dtype);
    bool has_few_rows = rows_of(s) <= GPU_FEW_ROWS;
    int team = (int)fyi_min(items, has_few_rows ? 32 : 16);
    int rows_each = has_few_rows ? 1 : s->value_width > 64 ? 3 : 4; /* within 128 registers */
    int keys_each = (has_few_rows ? 8 : 16) / element;
    int columns_each = (s->value_width > 64 ? 2 : 1) * (has_few_rows ? 2 : 4);
    int depth = (has_few_rows ? 256 : 128) / element;
    int rows = items / team * rows_each;
    int keys = team * keys_each;
    int columns = team * columns_each;
    int value_rows = (int)fyi_min(keys, depth * 64 / fyi_max(64, columns));
    int stage = (int)fyi_max((rows + keys) * (depth + 1), value_rows * columns);
    size_t used = define_formats(p);
    snprintf(
        p->defines + used, sizeof p->defines - used,
        "#define TEAM %d\n#define TEAMS %d\n#define ROWS_EACH %d\n#define KEYS_EACH %d\n"
        "#define COLUMNS_EACH %d\n#define DEPTH %d\n#define VALUE_ROWS %d\n#define STAGE_SIZE %d\n",
        team, items / team, rows_each, keys_each, columns_each, depth, value_rows, stage);
    cut(p, rows, columns, GPU_TASKS, GPU_PART_KEYS);
    int64_t block_loads = (rows + keys) * (s->width + depth) + (int64_t)keys * columns;
    int64_t block_turns = fyi_max(block_loads / items, s->width + keys) / LOADS_A_TURN;
    p->launch_keys = fyi_max(1, p->device->tuning.item_turns / (1 + block_turns)) * keys;
    int64_t task_keys = fyi_min(p->launch_keys, s->key_count / s->parts + keys);
    p->call.steps = (double)s->count * (double)task_keys * (double)(s->width + depth + columns) *
                    (2 * rows * fyi_steps_of(p->call.dtype) + FYI_STEPS_PER_ACCESS);
    p->call.file = "nn/attention_gpu.cl";
    p->call.entry = "attend_gpu";
    p->call.groups = s->count;
    p->call.group_size = *size;
    p->call.local_bytes = (size_t)rows * sizeof(attention_row) +
                          (size_t)(stage + rows * (keys + 1)) * (size_t)element;
    if (p->call.local_bytes > p->device->capabilities.local_bytes && items > 1) {
        *size /= 2;
        return FY_OK;
    }
    return fyi_kernel_group_size(p->device, &p->call, size);
}

static fy_status merge(plan *p, fyi_address states, fyi_address out) {
    attention_arguments *s = &p->s;
    bool is_gpu = p->device->capabilities.gpu_shaped;
    s->count = p->batches * s->key_heads * rows_of(s) *
               fyi_divide_up(s->value_width, is_gpu ? 1 : ATTENTION_CPU_RUN);
    s->group_share =
        is_gpu ? p->device->tuning.group_size : CPU_GROUP_RESULTS / ATTENTION_CPU_RUN / s->parts;
    fyi_kernel_call call = {.file = "nn/attention_merge.cl",
                            .entry = "merge_states",
                            .dtype = p->call.dtype,
                            FYI_ARGUMENTS(attention_arguments, s),
                            .addresses = {states, out},
                            .groups = fyi_divide_up(s->count, s->group_share),
                            .group_size = fyi_usual_group(p->device),
                            .steps = (double)s->count * (double)(s->parts + 2) * 4 *
                                     FYI_STEPS_PER_ACCESS};
    return fyi_kernel_run(p->device, &call);
}

/* Launches that go on from one another write their states into two tensors by turns. */
static fy_status run_in_parts(plan *p, fyi_address out) {
    attention_arguments *s = &p->s;
    int64_t span = fyi_min(s->key_count, p->launch_keys * s->parts);
    fy_dims shape = {
        4, {p->batches * s->key_heads * rows_of(s), s->chunks, s->parts, s->chunk_columns + 2}};
    fy_tensor *states[2] = {fyi_empty("attention", p->device, p->call.dtype, &shape)};
    states[1] =
        span < s->key_count ? fyi_empty("attention", p->device, p->call.dtype, &shape) : states[0];
    if (!states[0] || !states[1])
        return fyi_last_failure();
    s->keeps_states = true;
    for (int turn = 0; s->first_key < s->key_count; s->first_key += span, turn ^= 1) {
        s->end_key = s->first_key + span;
        p->call.addresses[FYI_ATTENDED] = fyi_address_of(states[turn]);
        if (p->device->capabilities.gpu_shaped)
            p->call.addresses[FYI_ATTENTION_OPERANDS] = fyi_address_of(states[!turn]);
        FYI_TRY(fyi_kernel_run(p->device, &p->call));
    }
    fy_status status = merge(p, p->call.addresses[FYI_ATTENDED], out);
    if (states[1] != states[0])
        fy_free(states[1]);
    fy_free(states[0]);
    return status;
}

fy_status fyi_attention_run(fy_device *device, fy_dtype dtype, attention_arguments s,
                            int64_t batches, const fyi_address *addresses) {
    plan p = {device, batches, s};
    p.s.end_key = s.key_count;
    p.call = (fyi_kernel_call){
        .dtype = dtype, .defines = p.defines, FYI_ARGUMENTS(attention_arguments, &p.s)};
    memcpy(p.call.addresses, addresses, FYI_ATTENTION_OPERANDS * sizeof *addresses);
    if (device->capabilities.gpu_shaped) {
        if (s.width > GPU_WIDEST)
            return fyi_fail(FY_ERR_SHAPE, "attention: %s takes a width of at most %d", device->name,
                            GPU_WIDEST);
        p.call.addresses[FYI_ATTENTION_OPERANDS] = addresses[FYI_ATTENDED];
        FYI_TRY(fyi_plan_until_it_fits((size_t)fyi_min(GPU_ITEMS, device->tuning.group_size),
                                       plan_for_gpu, &p));
    } else {
        plan_for_cpu(&p);
    }
    if (p.s.parts > 1 || p.launch_keys < s.key_count)
        return run_in_parts(&p, addresses[FYI_ATTENDED]);
    return fyi_kernel_run(device, &p.call);
}
