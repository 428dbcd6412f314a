/* Moving values: to and from host memory, between devices, and into existing tensors. */
#ifndef FERRY_TRANSFER_H
#define FERRY_TRANSFER_H

#include <ferry/dtype.h>

FY_BEGIN_DECLARATIONS

/* A tensor that holds a copy of row-major host data. Any non-zero byte is a true bool. */
FY_API fy_tensor *fy_from_host(fy_device *device, fy_dtype dtype, fy_dims shape, const void *data);

/* Row-major host data of type `dtype` on the current device, floats in the default float type and
 * complex numbers in its complex type. Other types are kept. */
FY_API fy_tensor *fy_from_host_default(fy_dtype dtype, fy_dims shape, const void *data);

/* Copies a tensor or view to row-major host memory, and waits. `bytes` must be fy_nbytes(x). */
FY_API fy_status fy_read(const fy_tensor *x, void *data, size_t bytes);

/* Fills a tensor or view from row-major host memory, which is free for reuse on return. `bytes`
 * must be fy_nbytes(x). */
FY_API fy_status fy_write(fy_tensor *x, const void *data, size_t bytes);

/* The same for host memory with its own strides, counted in elements, one for each axis. `data` is
 * the lowest address that the strides reach, which is the first element unless one is negative.
 * The `bytes` from there must cover every element. */
FY_API fy_status fy_read_strided(const fy_tensor *x, void *data, size_t bytes, fy_dims strides);
FY_API fy_status fy_write_strided(fy_tensor *x, const void *data, size_t bytes, fy_dims strides);

/* A read or a write that runs beside the device's kernels. The caller's until fy_scope_adopt. */
typedef struct fy_transfer fy_transfer;

/* fy_read and fy_write without the wait, where the data lies in pinned memory that fy_host_allocate
 * has given for the tensor's device. With other memory, and on "cpu", they are done on return.
 *
 * Tensors behave as if the transfer were done at the call, and may be used, written or freed at
 * once. The data is the transfer's until it is done, except that the device's other transfers of
 * this kind may use it, and do so in the order of the calls. They cannot be recorded. */
FY_API fy_transfer *fy_read_async(const fy_tensor *x, void *data, size_t bytes);
FY_API fy_transfer *fy_write_async(fy_tensor *x, const void *data, size_t bytes);

/* The first tells whether it is done, and the second waits for that, as fy_synchronize does for
 * all. */
FY_API fy_status fy_transfer_poll(fy_transfer *transfer, bool *done);
FY_API fy_status fy_transfer_wait(fy_transfer *transfer);

/* NULL is ignored. It does not wait, and the transfer goes on. */
FY_API void fy_transfer_free(fy_transfer *transfer);

/* The element at an index for every axis, as a 0-d tensor on the same device. It is a value and no
 * view, so later writes to either side never change the other. Negative indices count from the end.
 * A pending `x` is evaluated, without waiting. */
FY_API fy_tensor *fy_element(const fy_tensor *x, size_t count, const int64_t *indices);

/* The value of a tensor with one element, converted as fy_astype would. These wait. */
FY_API fy_status fy_item_float(const fy_tensor *x, double *value);
FY_API fy_status fy_item_int(const fy_tensor *x, int64_t *value);

/* destination[...] = source, broadcast and cast to fit, in one pass with a pending source. The two
 * may overlap. Tensors computed from the old values keep them. A broadcast view cannot be written.
 */
FY_API fy_status fy_assign(fy_tensor *destination, const fy_tensor *source);

/* fy_assign to the element at an index for every axis. In a long run of writes of single elements,
 * either call may wait for the device, so that the host can carry on without it. */
FY_API fy_status fy_assign_element(fy_tensor *x, size_t count, const int64_t *indices,
                                   const fy_tensor *source);

/* The value of `x` on a device. Later writes to either side never change the other, also on the
 * same device, where nothing is copied until one of them needs it. */
FY_API fy_tensor *fy_to(const fy_tensor *x, fy_device *device);

/* The same with a cast, which runs on a side that has both types. FY_DEFAULT_TYPE keeps the type.
 */
FY_API fy_tensor *fy_to_as(const fy_tensor *x, fy_device *device, fy_dtype dtype);

/* The value on the current device, with the type that fy_from_host_default would give. */
FY_API fy_tensor *fy_to_default(const fy_tensor *x);

/* The value of `x` as a contiguous tensor of its own, on the same device. */
FY_API fy_tensor *fy_copy(const fy_tensor *x);

/* The value in another type. Floats become integers by truncation and saturate, NaN giving 0;
 * integers wrap, and reach f16 and bf16 by way of f32. A complex number converts only to complex or
 * bool: use fy_real or fy_abs. */
FY_API fy_tensor *fy_astype(const fy_tensor *x, fy_dtype dtype);

FY_END_DECLARATIONS

#endif
