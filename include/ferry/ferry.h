/* Ferry: N-dimensional tensors on whatever device the machine has.
 *
 * Include this header alone: which of the others declares a name may change. These rules hold for
 * every function unless its comment says otherwise.
 *
 * - A call that makes a value returns a new handle, or NULL. A call with an effect returns a
 *   fy_status. Arguments are borrowed, and a failed call leaves every tensor as it was.
 * - A NULL tensor or device fails the call and keeps the error that made it, so one check serves a
 *   chain of calls. A handle that has been freed fails the call too.
 * - A call with several results returns a fy_status, and stores new handles through its output
 *   pointers, or NULLs if it fails.
 * - Arguments come in this order: operands, parameters, outputs, options. A call that makes a
 *   tensor from no other takes the device, the type and the shape, in that order.
 * - Options come in one struct, through the last argument, where NULL means all the defaults. A
 *   field that is zero has its default, and a later version adds fields at the end. Whatever has a
 *   default is an option: a new function takes no flag and has no `_with` twin. The flags, such as
 *   `keepdims`, and the twins of version 0.1 stay as they are.
 * - Option and info structs begin with their size: set it to sizeof the struct, and zero the rest.
 * - A negative axis counts from the last.
 * - Any thread may call anything. Only a write that races another use of the same elements is the
 *   caller's to prevent. */
#ifndef FERRY_FERRY_H
#define FERRY_FERRY_H

#include <ferry/base.h>
#include <ferry/cache.h>
#include <ferry/config.h>
#include <ferry/conv.h>
#include <ferry/create.h>
#include <ferry/csr.h>
#include <ferry/cuda.h>
#include <ferry/device.h>
#include <ferry/distributions.h>
#include <ferry/dtype.h>
#include <ferry/dtype_info.h>
#include <ferry/elementwise.h>
#include <ferry/fft.h>
#include <ferry/filter.h>
#include <ferry/floats.h>
#include <ferry/image.h>
#include <ferry/index.h>
#include <ferry/interop.h>
#include <ferry/interrupt.h>
#include <ferry/io.h>
#include <ferry/iterative.h>
#include <ferry/kernel.h>
#include <ferry/known.h>
#include <ferry/labels.h>
#include <ferry/linalg.h>
#include <ferry/manipulate.h>
#include <ferry/matmul.h>
#include <ferry/memory.h>
#include <ferry/morphology.h>
#include <ferry/nn.h>
#include <ferry/parallel.h>
#include <ferry/quantize.h>
#include <ferry/random.h>
#include <ferry/record.h>
#include <ferry/reduce.h>
#include <ferry/resample.h>
#include <ferry/scan.h>
#include <ferry/search.h>
#include <ferry/shutdown.h>
#include <ferry/signal.h>
#include <ferry/softmax.h>
#include <ferry/sort.h>
#include <ferry/sparse.h>
#include <ferry/special.h>
#include <ferry/statistics.h>
#include <ferry/tensor.h>
#include <ferry/trace.h>
#include <ferry/transfer.h>
#include <ferry/tuning.h>
#include <ferry/view.h>

#endif
