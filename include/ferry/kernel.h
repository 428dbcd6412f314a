/* Your own kernels, written once in CUDA C for every device. docs/kernels.md describes the
 * language. */
#ifndef FERRY_KERNEL_H
#define FERRY_KERNEL_H

#include <ferry/base.h>

FY_BEGIN_DECLARATIONS

/* A kernel's text, which belongs to no device, and to no scope until fy_scope_adopt. It is compiled
 * when it first runs on a device, so that is when FY_ERR_COMPILE comes, with the compiler's message
 * and line numbers counted from the start of the body or the preamble. Threads may share one.
 *
 * `parameters` reads like a C function's: "float *in, float scale, T *out". A pointer takes a
 * tensor of exactly that type, and any other parameter takes a weak scalar such as fy_float(2). A
 * single capital letter is a generic type, which the arguments decide. The tensors that the body
 * assigns to are the outputs. In "in T x, out T z" the names are elements, as in "z = 2*x;". The
 * strings are copied. */
typedef struct fy_kernel fy_kernel;

typedef struct fy_kernel_options {
    size_t size;
    const char *preamble FY_OR_ZERO; /* helper functions, types and macros */
} fy_kernel_options;

/* `body` runs once for each element `i` of `n`, as in "out[i] = 2*in[i];". */
FY_API fy_kernel *fy_elementwise_kernel(const char *parameters, const char *body, const char *name,
                                        const fy_kernel_options *options);

/* Queues an elementwise kernel: fy_kernel_run(kernel, FY_LIST(x, out)). The outputs have one shape,
 * to which the inputs broadcast. They are written as by fy_assign: any view will do, pending
 * readers keep the old values, and so do inputs that overlap them. */
FY_API fy_status fy_kernel_run(const fy_kernel *kernel, size_t count, fy_tensor *const *arguments);

/* A dot product is {sizeof(fy_reduction), "float", "x[i] * y[i]", "a + b", "0"}. */
typedef struct fy_reduction {
    size_t size;
    const char *type FY_OR_ZERO; /* of the result, and of `a` and `b`; it may be a generic type */
    const char *map FY_OR_ZERO;  /* an expression for element `i` */
    const char *combine FY_OR_ZERO;  /* an expression in `a` and `b`; associative and commutative */
    const char *identity FY_OR_ZERO; /* an expression for the result of no elements */
} fy_reduction;

/* A kernel for fy_kernel_reduce, which combines the values of `map` into a new tensor. */
FY_API fy_kernel *fy_reduction_kernel(const char *parameters, const fy_reduction *reduction,
                                      const char *name, const fy_kernel_options *options);

/* Broadcasts the arguments together and reduces over the axes, in the order that fy_sum follows. */
FY_API fy_tensor *fy_kernel_reduce(const fy_kernel *kernel, fy_dims axes, bool keepdims,
                                   size_t count, fy_tensor *const *arguments);

/* `body` runs once for each work-item of a grid, and may use local memory and barriers. It sees
 * each tensor as a row-major array of FY_SIZE(name) elements. */
FY_API fy_kernel *fy_raw_kernel(const char *parameters, const char *body, const char *name,
                                const fy_kernel_options *options);

/* Queues a raw kernel. Both lists have one to three numbers, as many each, with axis 0 first. */
FY_API fy_status fy_kernel_launch(const fy_kernel *kernel, fy_dims groups, fy_dims group_size,
                                  size_t count, fy_tensor *const *arguments);

/* The `__global__` function `name` of a text in CUDA C, which may hold others. Its pointers take
 * tensors, and its other parameters weak scalars. It fails with FY_ERR_COMPILE if there is no such
 * function. The preamble comes before the text. */
FY_API fy_kernel *fy_cuda_kernel(const char *source, const char *name,
                                 const fy_kernel_options *options);

/* Queues that, or a raw kernel, as `name<<<grid, block, shared_bytes>>>(...)` would. Each list has
 * one to three numbers, x first. For a `__global__` function, a pointer is to the tensor's first
 * element where it lies, whatever its strides, and nothing checks what the kernel reaches. */
FY_API fy_status fy_cuda_launch(const fy_kernel *kernel, fy_dims grid, fy_dims block,
                                size_t shared_bytes, size_t count, fy_tensor *const *arguments);

/* NULL is ignored. Queued work is not affected. */
FY_API void fy_kernel_free(fy_kernel *kernel);

/* Whether the device runs user kernels. "cpu" does so through an OpenCL driver for the processor,
 * which this loads; with none it fails with FY_ERR_UNAVAILABLE and says what to install. */
FY_API fy_status fy_device_check_user_kernels(fy_device *device);

FY_END_DECLARATIONS

#endif
