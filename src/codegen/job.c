/* Choosing the order of a job's axes. */
#include "codegen/job.h"

#include "base/axes.h"

bool fyi_job_fits(const fy_device *device, int64_t rank, int operands, int scalar_words) {
    int64_t axes = fyi_max(rank, 2);
    /* An operand takes a pointer, an offset and its strides. */
    int64_t words = FYI_PLAN_WORDS + axes + operands * (2 + axes) + scalar_words;
    int most = device->capabilities.max_memories;
    return operands <= (most > 0 ? most : FYI_MAX_OPERANDS) &&
           scalar_words <= FYI_MAX_SCALAR_WORDS &&
           (size_t)words * 8 <= device->capabilities.argument_bytes;
}

int64_t fyi_job_size(const fyi_job *job) {
    int64_t size = 1;
    for (int axis = 0; axis < job->rank; axis++)
        size *= job->shape[axis];
    return size;
}

int64_t fyi_job_work(const fyi_job *job) {
    int64_t each = job->operand_count;
    for (int i = 0; i < job->instruction_count; i++) {
        const fyi_instruction *instruction = &job->instructions[i];
        if (instruction->input_count == 0)
            continue;
        fy_dtype dtype = job->instructions[instruction->inputs[0]].dtype;
        each += instruction->action == FYI_APPLY ? fyi_operation_cost(instruction->operation, dtype)
                                                 : 1;
    }
    return fyi_min(fyi_job_size(job), INT64_MAX >> 20) * each;
}

size_t fyi_job_list_memories(const fyi_job *job, void **memories, fyi_resource **owners) {
    size_t count = 0;
    for (int i = 0; i < job->operand_count; i++) {
        memories[count] = job->operands[i].memory;
        owners[count] = job->operands[i].owner;
        count += job->operands[i].memory != NULL;
    }
    for (int i = 0; job->custom && i < job->custom->array_count; i++, count++) {
        memories[count] = job->custom->arrays[i].memory;
        owners[count] = job->custom->arrays[i].owner;
    }
    return count;
}

size_t fyi_job_widest_value(const fyi_job *job) {
    size_t widest = 1;
    for (int i = 0; i < job->instruction_count; i++) {
        size_t size = fy_dtype_size(job->instructions[i].dtype);
        widest = size > widest ? size : widest;
    }
    return widest;
}

/* `lists` has room for FYI_MAX_OPERANDS. */
static fyi_axes axes_of(fyi_job *job, int64_t **lists) {
    for (int i = 0; i < job->operand_count; i++)
        lists[i] = job->operands[i].strides;
    return (fyi_axes){job->rank, job->shape, job->operand_count, lists};
}

void fyi_job_move_axis(fyi_job *job, int from, int to) {
    int64_t *lists[FYI_MAX_OPERANDS];
    fyi_axes axes = axes_of(job, lists);
    for (; from < to; from++)
        fyi_axes_swap(&axes, from, from + 1);
}

/* For a job of one axis or none. */
static void add_leading_axis(fyi_job *job, int64_t stride) {
    if (job->rank++ > 0)
        job->shape[1] = job->shape[0];
    job->shape[0] = 1;
    for (int i = 0; i < job->operand_count; i++) {
        int64_t *strides = job->operands[i].strides;
        strides[1] = job->rank > 1 ? strides[0] : 0;
        strides[0] = stride;
    }
}

/* Sorts all but the last `fixed` axes by one operand's falling strides, and merges what it can. */
static void arrange(fyi_job *job, int fixed, int leader) {
    int64_t *lists[FYI_MAX_OPERANDS];
    fyi_axes axes = axes_of(job, lists);
    fyi_axes_sort(&axes, job->rank - fixed, leader);
    fyi_axes_merge(&axes, 0, job->rank - fixed);
    job->rank = axes.rank;
}

static void reverse_axis(fyi_job *job, int axis) {
    for (int i = 0; i < job->operand_count; i++) {
        fyi_operand *operand = &job->operands[i];
        operand->offset += (job->shape[axis] - 1) * operand->strides[axis];
        operand->strides[axis] = -operand->strides[axis];
    }
}

/* The axis along which an operand moves in the smallest steps; the last if it stays still there. */
static int fastest_axis(const fyi_job *job, const fyi_operand *operand) {
    int fastest = job->rank - 1;
    for (int axis = job->rank - 2; axis >= 0; axis--) {
        int64_t stride = fyi_abs(operand->strides[axis]);
        if (stride != 0 && stride < fyi_abs(operand->strides[fastest]))
            fastest = axis;
    }
    return fastest;
}

bool fyi_operand_is_transposed(const fyi_job *job, const fyi_operand *operand) {
    return operand->memory && fastest_axis(job, operand) == job->rank - 2;
}

/* The operand that spans the most memory, which a reduction should read in order. */
static int largest_operand(const fyi_job *job) {
    int largest = job->input_count;
    int64_t most = 0;
    for (int i = 0; i < job->input_count; i++) {
        int64_t size = job->operands[i].memory ? 1 : 0;
        for (int axis = 0; axis < job->rank; axis++)
            size *= job->operands[i].strides[axis] != 0 ? job->shape[axis] : 1;
        if (size > most) {
            most = size;
            largest = i;
        }
    }
    return largest;
}

/* For a job whose last axis stays as it is. */
static void arrange_rows(fyi_job *job) {
    int leader = largest_operand(job);
    if (job->rank > 1)
        arrange(job, 1, leader);
    if (job->rank == 1)
        add_leading_axis(job, 0);
    /* The axes that repeat the leader have been sorted behind the one that it lies along. */
    int fastest = fastest_axis(job, &job->operands[leader]);
    if (fastest < job->rank - 2)
        fyi_job_move_axis(job, fastest, job->rank - 2);
}

void fyi_job_simplify(fyi_job *job) {
    if (job->folds) {
        arrange_rows(job);
        return;
    }
    const fyi_operand *output = &job->operands[job->input_count];
    for (int axis = 0; axis < job->rank; axis++)
        if (output->strides[axis] < 0)
            reverse_axis(job, axis);
    if (job->rank > 1 || fyi_job_size(job) == 1)
        arrange(job, 0, job->input_count);
    /* A single element passes for a contiguous row, so that it needs no kernel of its own. */
    if (job->rank == 0)
        add_leading_axis(job, 1);
    if (job->rank == 1) {
        add_leading_axis(job, 0);
        return;
    }
    for (int i = 0; i < job->input_count; i++) {
        int fastest = fastest_axis(job, &job->operands[i]);
        if (job->operands[i].memory && fastest != job->rank - 1) {
            fyi_job_move_axis(job, fastest, job->rank - 2);
            break;
        }
    }
}

/* The output counts segments, whatever the axes that they come from, so it has no say. */
static bool join_reduced_axes(fyi_job *job, int first, int last) {
    int64_t *output = job->operands[job->input_count].strides;
    int64_t segment_stride = output[last];
    for (int axis = first; axis <= last; axis++)
        output[axis] = 0;
    int64_t *lists[FYI_MAX_OPERANDS];
    fyi_axes axes = axes_of(job, lists);
    int left = fyi_axes_merge(&axes, first, last + 1);
    job->rank = axes.rank;
    output[first] = segment_stride;
    return left == 1;
}

bool fyi_job_simplify_reduction(fyi_job *job, int first, int last) {
    if (first < last && !join_reduced_axes(job, first, last))
        return false;
    fyi_job_move_axis(job, first, job->rank - 1);
    arrange_rows(job);
    return true;
}
