/* User kernels. */
#include "binding.h"

DEFINE_DESTRUCTOR(kernel, fy_kernel_free)

#define RETURN_KERNEL(made) RETURN_HANDLE("ferry.kernel", destroy_kernel, made)
#define PREAMBLE(n) OPTIONS(fy_kernel_options, TEXT(n))

#define FUNCTIONS(X)                                                                          \
    X(KERNEL, elementwise_kernel, "ssss", "parameters, body, name, preamble, /",              \
      fy_elementwise_kernel(TEXT(0), TEXT(1), TEXT(2), PREAMBLE(3)))                          \
    X(KERNEL, raw_kernel, "ssss", "parameters, body, name, preamble, /",                      \
      fy_raw_kernel(TEXT(0), TEXT(1), TEXT(2), PREAMBLE(3)))                                  \
    X(KERNEL, reduction_kernel, "sssssss",                                                    \
      "parameters, type, map, combine, identity, name, preamble, /",                          \
      fy_reduction_kernel(                                                                    \
          TEXT(0), &(fy_reduction){sizeof(fy_reduction), TEXT(1), TEXT(2), TEXT(3), TEXT(4)}, \
          TEXT(5), PREAMBLE(6)))                                                              \
    X(KERNEL, cuda_kernel, "sss", "source, name, preamble, /",                                \
      fy_cuda_kernel(TEXT(0), TEXT(1), PREAMBLE(2)))                                          \
    X(STATUS, cuda_launch, "kddiH", "kernel, grid, block, shared_bytes, arguments, /",        \
      fy_cuda_launch(POINTER(0), DIMS(1), DIMS(2), (size_t)INTEGER(3), LIST(4)))              \
    X(STATUS, kernel_run, "kH", "kernel, arguments, /", fy_kernel_run(POINTER(0), LIST(1)))   \
    X(ARRAY, kernel_reduce, "kxbH", "kernel, axes, keepdims, arguments, /",                   \
      fy_kernel_reduce(POINTER(0), DIMS(1), FLAG(2), LIST(3)))                                \
    X(STATUS, kernel_launch, "kddH", "kernel, groups, group_size, arguments, /",              \
      fy_kernel_launch(POINTER(0), DIMS(1), DIMS(2), LIST(3)))

FUNCTIONS(DEFINE_ROW)

PyMethodDef user_functions[] = {FUNCTIONS(ROW_ENTRY){NULL}};
