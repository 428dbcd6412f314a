/* Tensors: their lifetime, properties and evaluation. */
#ifndef FERRY_TENSOR_H
#define FERRY_TENSOR_H

#include <ferry/dtype.h>

FY_BEGIN_DECLARATIONS

/* A new handle of a value (a tensor, a sparse tensor or a CSR matrix) belongs to the calling
 * thread's innermost scope, or to the caller when none is open. A generator, kernel, timer,
 * transfer, recording, file or pin belongs to the caller until fy_scope_adopt. The fields are
 * private. */
typedef struct fy_scope {
    uint64_t depth;
    uint64_t serial;
} fy_scope;

/* Opens a scope on the calling thread, which must also end it. It never fails. */
FY_API fy_scope fy_scope_begin(void);

/* Ends the scope and any still open inside it, and frees their handles except `keep`, which passes
 * to the enclosing scope and is returned. `keep` may be NULL. Ending a scope that has ended already
 * frees nothing and fails. */
FY_API fy_tensor *fy_scope_end(fy_scope scope, fy_tensor *keep);

/* Passes a handle of any kind to the scope around `scope`, or to the caller if there is none, and
 * returns it. Call it for each handle that is to outlive the scope, and then end that:
 *
 *     *mean = fy_scope_keep(scope, fy_mean(x, FY_ALL_AXES, false));
 *     *centred = fy_scope_keep(scope, fy_sub(x, *mean));
 *     fy_scope_end(scope, NULL);
 *
 * A handle that neither `scope` nor one inside it owns stays as it is. It allocates nothing, and
 * fails only for a scope that is not open, or a handle that is NULL or has been freed. */
FY_API void *fy_scope_keep(fy_scope scope, void *handle);

/* Gives the innermost scope a handle of any kind that is the caller's, and returns it:
 *
 *     fy_file *file = fy_scope_adopt(fy_file_open(path));
 *
 * It can still be freed early, by its own function. With no scope open, or if a scope owns it
 * already, it stays as it is. Only a weak scalar may come back as another handle. */
FY_API void *fy_scope_adopt(void *handle);

/* Frees a handle now; NULL is ignored. Views and pending results keep the memory that they need.
 *
 * For handles of every kind: one that a scope owns can be freed only on that scope's thread, and
 * elsewhere the call sets an error. Once one has been freed, by a call or by its scope, every call
 * refuses it with FY_ERR_ARGUMENT and changes nothing. */
FY_API void fy_free(fy_tensor *x);

/* A second handle to the same tensor that no scope owns, to store or pass to another thread. */
FY_API fy_tensor *fy_retain(const fy_tensor *x);

/* Weak scalars. They take the device and the width of the tensor that they meet; an integer that
 * does not fit that type is an error. On their own they act as 0-d tensors on the current device,
 * of type bool, i64, u64, the default float or its complex type. They may be written in passing,
 * with no scope open: most numbers take no memory, and the others take it once for equal values. */
FY_API fy_tensor *fy_bool(bool value);
FY_API fy_tensor *fy_int(int64_t value);
FY_API fy_tensor *fy_uint(uint64_t value);
FY_API fy_tensor *fy_float(double value);
FY_API fy_tensor *fy_complex(double real, double imaginary);

/* An operand in an option struct. Zeroed, it is absent; fy_given supplies it, as in
 * .bias = fy_given(b). A NULL that is given fails the call like any other operand, so the result of
 * a failed call is never taken for "none". The fields are private. */
typedef struct fy_optional {
    double given; /* of a type that no handle converts to, so that a bare one does not compile */
    const fy_tensor *tensor;
} fy_optional;

FY_API fy_optional fy_given(const fy_tensor *x);

/* Properties, which never evaluate anything. On failure the numbers are -1, the type is
 * FY_DEFAULT_TYPE, and a list fails the call that receives it. */
FY_API fy_device *fy_device_of(const fy_tensor *x);
FY_API fy_dtype fy_dtype_of(const fy_tensor *x);
FY_API int fy_ndim(const fy_tensor *x);
FY_API fy_dims fy_shape(const fy_tensor *x);
FY_API fy_dims fy_strides(const fy_tensor *x); /* in elements */
FY_API int64_t fy_dim(const fy_tensor *x, int axis);
FY_API int64_t fy_size(const fy_tensor *x); /* the number of elements */
FY_API int64_t fy_nbytes(const fy_tensor *x);

/* Whether the elements lie in row-major order with no gaps. */
FY_API bool fy_is_contiguous(const fy_tensor *x);

/* The type that an elementwise operation combines these operands in, weak scalars included. */
FY_API fy_status fy_result_type(size_t count, fy_tensor *const *tensors, fy_dtype *result);

/* Queues the work that pending tensors need, computing those of one shape together, and returns
 * without waiting: fy_eval(FY_LIST(a, b)) or fy_eval(1, &a). No program needs it to be right, as
 * reading evaluates. After a failure the tensors stay pending and can be tried again. */
FY_API fy_status fy_eval(size_t count, fy_tensor *const *tensors);

/* fy_eval for all that is pending on a device. To time a piece of code, call this and then
 * fy_synchronize at both of its ends, or use a timer.
 *
 * It takes the tensors that no scope owns, of any thread, and the results in the calling thread's
 * scopes: the tensors that no call has used, so that temporaries are computed but not stored. Three
 * kinds stay pending:
 *   - a 0-d constant;
 *   - one that a call has used and that is over 64 MiB larger than its inputs, as a broadcast or a
 *     range may be;
 *   - what does not fit in half of the memory that is left, which the log gets as a warning. */
FY_API fy_status fy_eval_all(fy_device *device);

/* Whether the tensor has been evaluated and the device has finished computing it. It waits
 * for no queue, but launches a matrix product or a convolution that has been held back. */
FY_API bool fy_is_ready(const fy_tensor *x);

/* Whether the tensor has yet to be evaluated, or its kernel to be launched. It starts nothing. */
FY_API bool fy_is_pending(const fy_tensor *x);

FY_END_DECLARATIONS

/* C++ does not convert from `void *`, so there these two return the type that they are given. */
#ifdef __cplusplus
extern "C++" {
template <typename Handle> inline Handle *fy_scope_keep(fy_scope scope, Handle *handle) {
    return static_cast<Handle *>(fy_scope_keep(scope, static_cast<void *>(handle)));
}
template <typename Handle> inline Handle *fy_scope_adopt(Handle *handle) {
    return static_cast<Handle *>(fy_scope_adopt(static_cast<void *>(handle)));
}
}
#endif

#endif
