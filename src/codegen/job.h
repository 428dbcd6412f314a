/* A job is one pass over a shape, in no backend's terms: a straight-line program, the strided
 * operands that it reads and writes, and optionally a reduction of its one result. */
#ifndef FYI_JOB_H
#define FYI_JOB_H

#include "base/text.h"
#include "codegen/operation.h"
#include "device/device.h"
#include "fused/order.h"

#define FYI_MAX_INSTRUCTIONS 320
#define FYI_MAX_OPERANDS 40
#define FYI_MAX_SCALAR_WORDS 128
/* Numbers that a kernel's shape adds to its arguments. */
#define FYI_PLAN_WORDS 6

typedef enum fyi_action {
    FYI_LOAD,   /* an element of an operand */
    FYI_INDEX,  /* the position that a load would have read, as i32 or i64 */
    FYI_SCALAR, /* an argument, the same for every element */
    FYI_CAST,
    FYI_REINTERPRET,
    FYI_APPLY,    /* an operation of the table, on any type but f16 and bf16 */
    FYI_TABLE,    /* no value: an operand, with strides of 0, that only FYI_GATHER reads */
    FYI_GATHER,   /* of the table that is its second input, the element that its first counts to */
    FYI_FOLD,     /* its input combined along the whole last axis, as in kernels/fused/order.h */
    FYI_SPREAD,   /* a per-row value in every element of its row */
    FYI_DEFERRED, /* only in a node: the result of a kernel that has yet to run (fusion/deferred.h)
                   */
    FYI_CONCAT    /* only in a node, never in a job: two values side by side (fusion/joins.h) */
} fyi_action;

/* Instruction i makes value i. It has no padding, as it is part of a kernel's key. */
typedef struct fyi_instruction {
    uint8_t action;
    uint8_t operation;
    uint8_t dtype;
    uint8_t input_count;
    /* Earlier values. With no inputs, the first is the operand, or the scalar's first word. */
    uint16_t inputs[3];
    /* Only in a job that folds: it has one value a row. So have its inputs, but for a fold's, and
     * only FYI_SPREAD passes it on to the others. A scalar or a table serves both kinds. The
     * operand that it loads, counts or is stored to has a last stride of 0. */
    uint16_t per_row;
} fyi_instruction;

typedef struct fyi_operand {
    void *memory; /* NULL for FYI_INDEX */
    fyi_resource *owner;
    fy_dtype dtype;
    bool aligned; /* the memory begins on a multiple of 16 bytes */
    int value;    /* what an output stores */
    int64_t offset;
    int64_t strides[FY_MAX_RANK];
} fyi_operand;

struct fyi_job;
struct fyi_variant;

/* Source text in the place of a job's program, whose instructions then only name its inputs and
 * give its outputs their types. Only a device that compiles can run it. */
typedef struct fyi_custom {
    const char *label;
    fyi_text key;    /* with the job, this decides the source */
    uint32_t dtypes; /* a bit for each type whose helpers it needs */
    int cost;        /* of an element, in additions */
    int array_count;
    fyi_address arrays[FYI_MAX_OPERANDS]; /* memory that fy_compute gets whole, as array<n> */
    /* The first defines fy_compute, and for a reduction declares fy_user_combine. What the second
     * writes ends the source. */
    void (*write_compute)(fyi_text *source, const struct fyi_job *job,
                          const struct fyi_variant *variant);
    void (*write_definitions)(fyi_text *source, const fy_device *device, const struct fyi_job *job);
    const void *context;
} fyi_custom;

/* No length is 0. No output shares an element with another operand, unless `in_place`. */
typedef struct fyi_job {
    int rank;
    int instruction_count;
    int input_count; /* the outputs follow the inputs */
    int operand_count;
    int scalar_words;
    /* A reduction combines along the last axis, in the order of kernels/fused/order.h. It writes
     * one result a segment, which is what its output's last stride counts. */
    bool reduces;
    fyi_operation combine;
    bool folds; /* it has a FYI_FOLD, so its last axis stays whole and last; never with `reduces` */
    bool in_place; /* its one output may be, element for element, what some of its loads read */
    const fyi_custom *custom; /* optional */
    int64_t shape[FY_MAX_RANK];
    fyi_instruction instructions[FYI_MAX_INSTRUCTIONS];
    uint64_t scalars[FYI_MAX_SCALAR_WORDS];
    fyi_operand operands[FYI_MAX_OPERANDS];
} fyi_job;

/* Whether a job of this size is within the limits of the device and of the struct. */
bool fyi_job_fits(const fy_device *device, int64_t rank, int operands, int scalar_words);

/* Brings an elementwise job to its fewest axes, at least two. The output moves fastest along the
 * last, and the one before suits the inputs that do not. A job that folds keeps its last axis. */
void fyi_job_simplify(fyi_job *job);

/* The same for a reduction over axes `first` to `last`, which become the last axis. Axis `last` is
 * longer than 1, and the output's stride on it counts segments. Returns false, and spoils the job,
 * if the inputs' strides keep those axes from being merged. */
bool fyi_job_simplify_reduction(fyi_job *job, int first, int last);

/* The operands come last in a job, so a copy needs only so many of its bytes. */
static inline size_t fyi_job_bytes(const fyi_job *job) {
    return (size_t)((const char *)(job->operands + job->operand_count) - (const char *)job);
}

/* The number of elements that the job visits. */
int64_t fyi_job_size(const fyi_job *job);

/* Its additions, loads and stores, as the tuning counts them. */
int64_t fyi_job_work(const fyi_job *job);

/* Lists the memory of each operand that has any, and then a custom job's arrays, and counts them.
 */
size_t fyi_job_list_memories(const fyi_job *job, void **memories, fyi_resource **owners);

/* The bytes of an element of the widest type in the program. */
size_t fyi_job_widest_value(const fyi_job *job);

/* Whether an input moves fastest along the last axis but one. */
bool fyi_operand_is_transposed(const fyi_job *job, const fyi_operand *operand);

/* To a later place; the axes between move down. */
void fyi_job_move_axis(fyi_job *job, int from, int to);

typedef enum fyi_job_use {
    FYI_JOB_RUN,
    FYI_JOB_COMPILE /* leave its kernel in the cache */
} fyi_job_use;

/* Takes a simplified job, whose axes it may reorder. */
fy_status fyi_job_submit(fy_device *device, fyi_job *job, fyi_job_use use);

/* Appends the source of a simplified job's kernel, for a device that compiles. */
void fyi_job_write_source(fyi_text *source, const fy_device *device, fyi_job *job);

#endif
