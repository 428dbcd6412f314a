/* Broadcast, all-gather and all-reduce. */
#include "call.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The most that one MPI function moves, which keeps its counts within int. */
#define PIECE_BYTES (INT64_C(16) << 20)

static int64_t smaller(int64_t a, int64_t b) {
    return a < b ? a : b;
}

typedef struct shape_text {
    char text[FY_MAX_RANK * 22 + 4];
} shape_text;

static shape_text format_shape(const fy_dims *shape) {
    shape_text result = {"("};
    size_t used = 1;
    for (int64_t axis = 0; axis < shape->count; axis++)
        used += (size_t)snprintf(result.text + used, sizeof result.text - used, "%s%lld",
                                 axis > 0 ? ", " : "", (long long)shape->values[axis]);
    snprintf(result.text + used, sizeof result.text - used, shape->count == 1 ? ",)" : ")");
    return result;
}

static fyi_mpi_request describe(fyi_mpi_call *call, const fy_tensor *x, int64_t argument) {
    fyi_mpi_request request = {.argument = argument};
    if (fyi_mpi_note(call, x != NULL)) {
        request.dtype = fy_dtype_of(x);
        request.shape = fy_shape(x);
    }
    return request;
}

/* Collective. Fails this rank unless its tensor is like that of rank 0, apart from `free_axis`. */
static bool matches_first(fyi_mpi_call *call, const char *what, fyi_mpi_request own,
                          int free_axis) {
    fyi_mpi_request first = own;
    if (!fyi_mpi_compare(call, 0, what, &first))
        return false;
    bool same = own.shape.count == first.shape.count;
    for (int axis = 0; same && axis < own.shape.count; axis++)
        same = axis == free_axis || own.shape.values[axis] == first.shape.values[axis];
    if (same && own.dtype == first.dtype)
        return true;
    shape_text shapes[] = {format_shape(&own.shape), format_shape(&first.shape)};
    return fyi_mpi_fail(call, same ? FY_ERR_TYPE : FY_ERR_SHAPE,
                        "its %s of shape %s does not match the %s of shape %s on rank 0",
                        fy_dtype_name((fy_dtype)own.dtype), shapes[0].text,
                        fy_dtype_name((fy_dtype)first.dtype), shapes[1].text);
}

static void read_into(fyi_mpi_call *call, const fy_tensor *x, char *bytes) {
    if (call->status == FY_OK)
        fyi_mpi_note(call, fy_read(x, bytes, (size_t)fy_nbytes(x)) == FY_OK);
}

static void broadcast_bytes(fyi_mpi_call *call, char *bytes, int64_t count, int root) {
    for (int64_t done = 0; done < count && !call->stopped; done += PIECE_BYTES)
        fyi_mpi_succeeded(call, MPI_Bcast(bytes + done, (int)smaller(PIECE_BYTES, count - done),
                                          MPI_BYTE, root, call->communicator));
}

/* Ends the call with a view of its buffer, which on "cpu" is the result itself. */
static fy_tensor *deliver(fyi_mpi_call *call, fy_tensor *view, fy_device *device) {
    fyi_mpi_unpin(call);
    fy_tensor *result = NULL;
    if (fyi_mpi_note(call, view != NULL)) {
        bool ready = device == fy_device_of(view) && fy_is_contiguous(view);
        result = ready ? view : fy_to(view, device);
        fyi_mpi_note(call, fy_eval(1, &result) == FY_OK);
    }
    return fyi_mpi_end(call, result);
}

fy_tensor *fy_mpi_broadcast(const fy_tensor *x, int root, fy_device *device,
                            MPI_Comm communicator) {
    fyi_mpi_call call = fyi_mpi_begin("mpi_broadcast", communicator);
    fyi_mpi_note(&call, device != NULL);
    if (root < 0 || root >= call.rank_count)
        fyi_mpi_fail(&call, FY_ERR_ARGUMENT, "root %d is not one of the %d ranks", root,
                     call.rank_count);
    fyi_mpi_request request = {.argument = root};
    fyi_mpi_compare(&call, 0, "root", &request);
    if (call.rank == root)
        request = describe(&call, x, root);
    if (!fyi_mpi_agree(&call))
        return fyi_mpi_end(&call, NULL);
    fyi_mpi_compare(&call, root, "root", &request);
    char *bytes;
    fy_tensor *buffer = fyi_mpi_buffer(&call, (fy_dtype)request.dtype, request.shape, &bytes);
    if (call.rank == root)
        read_into(&call, x, bytes);
    if (fyi_mpi_agree(&call))
        broadcast_bytes(&call, bytes, fy_nbytes(buffer), root);
    return deliver(&call, buffer, device);
}

/* Where each rank's part lies in the joined tensor, whose first axis they divide. */
typedef struct division {
    int64_t *starts; /* one more than there are ranks */
    int *counts;     /* in bytes, for MPI, as are the offsets */
    int *offsets;
} division;

static bool divide(fyi_mpi_call *call, int64_t length, int64_t *starts) {
    if (!fyi_mpi_succeeded(call, MPI_Allgather(&length, 1, MPI_INT64_T, starts + 1, 1, MPI_INT64_T,
                                               call->communicator)))
        return false;
    for (int rank = 0; rank < call->rank_count; rank++) {
        if (starts[rank + 1] > INT64_MAX - starts[rank])
            return fyi_mpi_fail(call, FY_ERR_OVERFLOW, "the axis would be too long to address");
        starts[rank + 1] += starts[rank];
    }
    return true;
}

static void exchange_parts(fyi_mpi_call *call, const division *parts, char *bytes,
                           int64_t row_bytes) {
    bool at_once = parts->starts[call->rank_count] * row_bytes <= PIECE_BYTES;
    for (int rank = 0; rank < call->rank_count; rank++) {
        int64_t offset = parts->starts[rank] * row_bytes;
        int64_t count = parts->starts[rank + 1] * row_bytes - offset;
        if (at_once) {
            parts->offsets[rank] = (int)offset;
            parts->counts[rank] = (int)count;
        } else {
            broadcast_bytes(call, bytes + offset, count, rank);
        }
    }
    if (at_once)
        fyi_mpi_succeeded(call, MPI_Allgatherv(MPI_IN_PLACE, 0, MPI_BYTE, bytes, parts->counts,
                                               parts->offsets, MPI_BYTE, call->communicator));
}

static fy_tensor *gather_rows(fyi_mpi_call *call, const fy_tensor *rows, const division *parts) {
    fy_dims shape = fy_shape(rows);
    divide(call, shape.values[0], parts->starts);
    shape.values[0] = parts->starts[call->rank_count];
    char *bytes;
    fy_tensor *buffer = fyi_mpi_buffer(call, fy_dtype_of(rows), shape, &bytes);
    int64_t row_bytes = buffer && shape.values[0] > 0 ? fy_nbytes(buffer) / shape.values[0] : 0;
    read_into(call, rows, bytes + parts->starts[call->rank] * row_bytes);
    if (!fyi_mpi_agree(call))
        return NULL;
    exchange_parts(call, parts, bytes, row_bytes);
    return buffer;
}

fy_tensor *fy_mpi_all_gather(const fy_tensor *x, int axis, MPI_Comm communicator) {
    fyi_mpi_call call = fyi_mpi_begin("mpi_all_gather", communicator);
    fyi_mpi_request request = describe(&call, x, axis);
    int ndim = (int)request.shape.count;
    if (axis < -ndim || axis >= ndim)
        fyi_mpi_fail(&call, FY_ERR_INDEX, "axis %d is out of range for %d axes", axis, ndim);
    request.argument = axis = axis < 0 ? axis + ndim : axis;
    matches_first(&call, "axis", request, axis);

    size_t count = (size_t)call.rank_count + 1;
    division parts = {calloc(count, sizeof(int64_t)), calloc(count, sizeof(int)),
                      calloc(count, sizeof(int))};
    bool allocated = parts.starts && parts.counts && parts.offsets;
    if (!allocated)
        fyi_mpi_fail(&call, FY_ERR_MEMORY, "out of host memory");
    fy_tensor *rows = call.status == FY_OK ? fy_moveaxis(x, FY_DIMS(axis), FY_DIMS(0)) : NULL;
    fyi_mpi_note(&call, rows != NULL);
    fy_tensor *joined = fyi_mpi_agree(&call) && allocated ? gather_rows(&call, rows, &parts) : NULL;
    free(parts.starts);
    free(parts.counts);
    free(parts.offsets);
    if (!joined)
        return fyi_mpi_end(&call, NULL);
    return deliver(&call, fy_moveaxis(joined, FY_DIMS(0), FY_DIMS(axis)), fy_device_of(x));
}

/* The elements are taken a piece at a time, and a piece has a block for each rank. A rank receives
 * its block from all, combines them, and sends the outcome to all. MPI's own reductions would fix
 * neither the order nor the treatment of NaN, and lack some of the types. */
typedef struct reduction {
    fy_combiner combiner;
    int64_t share; /* the elements that each rank combines in all */
    int64_t block;
    fy_tensor *elements; /* padded to a whole share for each rank */
    fy_tensor *incoming;
    char *element_bytes;
    char *incoming_bytes;
    fy_tensor **blocks;
} reduction;

static void prepare_reduction(fyi_mpi_call *call, const fy_tensor *x, reduction *r) {
    fy_dtype dtype = fy_dtype_of(x);
    int64_t ranks = call->rank_count;
    r->share = fy_size(x) / ranks + (fy_size(x) % ranks != 0);
    r->block = smaller(r->share, PIECE_BYTES / (int64_t)fy_dtype_size(dtype) / ranks + 1);
    r->elements = fyi_mpi_buffer(call, dtype, FY_DIMS(ranks, r->share), &r->element_bytes);
    r->incoming = fyi_mpi_buffer(call, dtype, FY_DIMS(ranks * r->block), &r->incoming_bytes);
    r->blocks = calloc((size_t)ranks, sizeof *r->blocks);
    if (!r->blocks)
        fyi_mpi_fail(call, FY_ERR_MEMORY, "out of host memory");
    read_into(call, x, r->element_bytes);
    if (call->status == FY_OK)
        memset(r->element_bytes + fy_nbytes(x), 0, (size_t)(fy_nbytes(r->elements) - fy_nbytes(x)));
}

static void combine_blocks(fyi_mpi_call *call, const reduction *r, int64_t length, char *outcome) {
    fy_scope scope = fy_scope_begin();
    for (int rank = 0; rank < call->rank_count; rank++)
        r->blocks[rank] = fy_slice(r->incoming, 0, rank * length, (rank + 1) * length, 1);
    fy_tensor *combined = fy_parallel_reduce((size_t)call->rank_count, r->blocks, r->combiner,
                                             fy_device_of(r->incoming));
    fyi_mpi_note(call, combined != NULL);
    read_into(call, combined, outcome);
    fy_scope_end(scope, NULL);
}

/* A rank that fails here still takes its part in the exchanges. There is always a first piece, so
 * that a bad combiner is found without elements too. */
static void reduce_pieces(fyi_mpi_call *call, const reduction *r) {
    int64_t size = (int64_t)fy_dtype_size(fy_dtype_of(r->elements));
    int64_t done = 0;
    do {
        int64_t length = smaller(r->block, r->share - done);
        int bytes = (int)(length * size);
        char *piece = r->element_bytes + done * call->rank_count * size;
        if (!fyi_mpi_succeeded(call, MPI_Alltoall(piece, bytes, MPI_BYTE, r->incoming_bytes, bytes,
                                                  MPI_BYTE, call->communicator)))
            return;
        if (call->status == FY_OK)
            combine_blocks(call, r, length, piece + (int64_t)call->rank * bytes);
        fyi_mpi_succeeded(call, MPI_Allgather(MPI_IN_PLACE, 0, MPI_BYTE, piece, bytes, MPI_BYTE,
                                              call->communicator));
        done += length;
    } while (done < r->share && !call->stopped);
}

fy_tensor *fy_mpi_all_reduce(const fy_tensor *x, fy_combiner combiner, MPI_Comm communicator) {
    fyi_mpi_call call = fyi_mpi_begin("mpi_all_reduce", communicator);
    reduction r = {combiner};
    if (matches_first(&call, "combiner", describe(&call, x, combiner), -1))
        prepare_reduction(&call, x, &r);
    if (fyi_mpi_agree(&call) && r.blocks)
        reduce_pieces(&call, &r);
    free(r.blocks);
    if (call.status != FY_OK)
        return fyi_mpi_end(&call, NULL);
    fy_tensor *unpadded = fy_slice(fy_reshape(r.elements, FY_DIMS(-1)), 0, 0, fy_size(x), 1);
    return deliver(&call, fy_reshape(unpadded, fy_shape(x)), fy_device_of(x));
}
