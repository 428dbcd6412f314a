/* What the convolutions and the pooling of binary sparse images share. Temporaries and results
 * belong to the caller's scope. */
#ifndef FYI_SPARSE_WINDOWS_H
#define FYI_SPARSE_WINDOWS_H

#include "ops/conv/shapes.h"
#include "ops/sparse/parts.h"

/* The shape with all the axes before the channels as one batch. */
fy_dims fyi_batch_folded(int axes, const fy_dims *input);

/* Undoes that for the result's shape, given the status of finding it. */
fy_status fyi_batch_unfold(fy_status status, int axes, const fy_dims *input, fy_dims *result);

/* From positions in planes of the axes' input lengths, those in planes of their output lengths
 * whose windows hold any: ascending, distinct and of type i64. Waits for their number. */
fy_tensor *fyi_windows_reached(const fy_tensor *positions, const conv_axis *rows,
                               const conv_axis *columns);

#endif
