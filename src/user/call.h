/* One call of a user's kernel. Its temporaries belong to a scope that the public function opens. */
#ifndef FYI_USER_CALL_H
#define FYI_USER_CALL_H

#include "codegen/job.h"
#include "tensor/handle.h"
#include "user/definition.h"

typedef struct fyi_argument {
    fy_tensor *given;
    fy_dtype dtype;
    fy_tensor *source; /* an array, or the elements that are read; NULL if none are */
    fy_tensor *target; /* of an output: `given`, or a stand-in that is assigned to it afterwards */
    fy_tensor *before; /* a stand-in's first values, if only those that change are assigned */
    fyi_node *leaf;    /* reads the source's elements, so that a write leaves them alone */
    const fy_dims *spread; /* the shape to which an array is broadcast first, or NULL */
    bool is_writing;
    int value;  /* in the job: the load or the scalar; for an array its offset, then its size */
    int output; /* in the job: the operand */
} fyi_argument;

/* What a kernel computes for each element. A reduction has all three. */
typedef enum fyi_stage {
    FYI_STAGE_BODY,
    FYI_STAGE_PARTIAL, /* its one input, the results of an earlier pass */
    FYI_STAGE_IDENTITY
} fyi_stage;

typedef struct fyi_call {
    const fyi_user_kernel *kernel;
    fy_device *device; /* where the tensors are */
    fy_device *runner; /* where the kernel runs, which differs for "cpu" */
    fy_dtype generics['Z' - 'A' + 1];
    fy_dtype result;
    fyi_stage stage;
    int64_t shared_words; /* of `extern __shared__`, four bytes each */
    int index;            /* in the job: the value of i, or -1 */
    int size;             /* in the job: the value of n */
    fyi_argument arguments[FYI_MAX_PARAMETERS];
} fyi_call;

/* Checks the arguments' count, devices and types, and evaluates nothing. */
fy_status fyi_call_bind(fyi_call *call, fyi_user_kind kind, const fy_kernel *handle, size_t count,
                        fy_tensor *const *arguments);

/* Evaluates the inputs and opens the outputs for writing. Follow it with fyi_call_end even if it
 * fails; that takes the status so far, and returns the final one. */
fy_status fyi_call_begin(fyi_call *call);
fy_status fyi_call_end(fyi_call *call, fy_status status);

/* Makes a tensor the one whose elements an argument reads. */
fy_status fyi_call_read(fyi_call *call, fyi_argument *argument, fy_tensor *source);

/* The tensor that the kernel gets for an array. */
const fy_tensor *fyi_array_of(const fyi_argument *argument);

/* The device that compiles and runs a device's user kernels; NULL if there is none. */
fy_device *fyi_user_runner(const char *operation, fy_device *device);

/* A memory handle among a launch's arguments, and how much of it the kernel can reach. */
typedef struct fyi_reach {
    void **memory;
    size_t bytes;
    bool is_written;
} fyi_reach;

fyi_reach fyi_reach_of_array(const fyi_argument *argument, fyi_address *address);

/* Calls `launch` with the handles turned into the runner's. On "cpu" it also waits for it. */
fy_status fyi_call_launch(const fyi_call *call, const fyi_reach *reaches, size_t count,
                          fy_status (*launch)(fy_device *runner, void *context), void *context);

/* Appends what stands for the call's source, besides its job. */
void fyi_call_write_key(fyi_text *key, const fyi_call *call);

/* The two parts of a fyi_custom, and a raw kernel's whole source. Their context is the call. */
void fyi_user_write_compute(fyi_text *source, const fyi_job *job,
                            const struct fyi_variant *variant);
void fyi_user_write_definitions(fyi_text *source, const fy_device *device, const fyi_job *job);
void fyi_user_write_raw(fyi_text *source, const fy_device *device, const void *context);

/* A bit for each type whose helpers the source needs. */
uint32_t fyi_call_types(const fyi_call *call);

#endif
