/* A job as a piece for the interpreter kernel, in the format of kernels/interpreter/format.h. */
#ifndef FYI_ENCODE_H
#define FYI_ENCODE_H

#include "codegen/job.h"
#include "device/batch.h"

typedef struct fyi_encoded {
    fyi_piece piece;
    uint64_t data[FYI_MAX_PIECE_BYTES / 8];
    size_t data_bytes;
} fyi_encoded;

/* Takes a simplified job, and fills the data and what the piece says about it. The slots are those
 * of the operands that have memory, in order. Returns false if the job is too long. */
bool fyi_encode(const fy_device *device, fyi_job *job, fyi_encoded *encoded);

#endif
