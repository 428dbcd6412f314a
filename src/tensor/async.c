/* Reads and writes that run beside a device's kernels. */
#include "device/flight.h"
#include "device/queue.h"
#include "fusion/graph.h"
#include "tensor/borrow.h"
#include "tensor/object.h"
#include "tensor/pin.h"
#include "tensor/transfer.h"

/* What a call has checked and set aside. */
typedef struct request {
    const char *operation;
    fy_device *device;
    fyi_flight *flight;
    fyi_region *region; /* NULL if the call is to wait, or once the flight has taken it */
    char *data;
    size_t bytes;
} request;

static void destroy(void *flight) {
    fyi_flight_release(flight);
}

static const fyi_object_type transfer_type = {"a transfer", destroy};

static size_t stray_bytes(const fyi_resource *memory) {
    const fyi_buffer *buffer = (const fyi_buffer *)memory;
    return buffer->owners == 0 ? buffer->bytes : 0;
}

static fy_status make_room(fy_device *device, const char *operation) {
    FYI_TRY(fyi_device_ready(device));
    fyi_flights_poll(device);
    for (;;) {
        fyi_graph_lock(device);
        bool must_wait = fyi_flights_are_too_many(device, stray_bytes);
        fyi_graph_unlock(device);
        if (!must_wait)
            return FY_OK;
        FYI_TRY(fyi_flights_land_oldest(device, operation));
    }
}

/* The handle comes first, as nothing may fail once a copy has begun. */
static fy_transfer *begin(request *r, const fy_tensor *x) {
    if (fyi_check_host_bytes(r->operation, x, r->data, r->bytes) != FY_OK)
        return NULL;
    fy_device *device = r->device = fyi_device_of(x);
    fyi_recorder *recorder = device ? fyi_recorder_on(device) : NULL;
    if (recorder) {
        fyi_recorder_refuse(recorder, r->operation, "a replay does not use the host's memory");
        return NULL;
    }
    bool can_fly = device && device->backend->host_access && r->bytes > 0;
    if (can_fly && make_room(device, r->operation) != FY_OK)
        return NULL;
    r->flight = fyi_flight_new();
    fy_transfer *transfer = fyi_object_handle(&transfer_type, r->flight);
    r->region = transfer && can_fly ? fyi_region_pinned(device, r->data, r->bytes) : NULL;
    return transfer;
}

static fy_transfer *end(const request *r, fy_transfer *transfer, fy_status status) {
    fyi_region_release(r->region);
    if (status == FY_OK)
        return transfer;
    fy_transfer_free(transfer);
    return NULL;
}

/* It takes over a claim on the address's owner, which `let_go` ends. */
static fy_status start(request *r, bool is_upload, fyi_address address,
                       void (*let_go)(fyi_resource *owner)) {
    fyi_copy copy = {is_upload, address, r->data, r->bytes};
    fy_status status = fyi_flight_start(r->device, r->flight, copy, r->region, let_go);
    if (status == FY_OK)
        r->region = NULL;
    else
        let_go(address.owner);
    return status;
}

static void give_back(fyi_resource *owner) {
    fyi_give_back(owner->device, 1, &(fyi_borrowed){.address.owner = owner});
}

/* While the buffer is borrowed, a write to the tensor goes to another. */
static fy_status start_read(request *r, const fy_tensor *x) {
    fy_tensor *packed = fyi_contiguous(x, FY_DEFAULT_TYPE);
    fyi_borrowed source;
    fy_status status =
        packed ? fyi_borrow(1, (const fy_tensor *[]){packed}, &source) : fyi_last_failure();
    fy_free(packed);
    FYI_TRY(status);
    return start(r, false, source.address, give_back);
}

fy_transfer *fy_read_async(const fy_tensor *x, void *data, size_t bytes) {
    request r = {"read_async", .data = data, .bytes = bytes};
    fy_transfer *transfer = begin(&r, x);
    if (!transfer)
        return NULL;
    return end(&r, transfer, r.region ? start_read(&r, x) : fy_read(x, data, bytes));
}

static void drop(fyi_resource *owner) {
    owner->hold(owner, false);
}

static fy_status start_packed_write(request *r, fy_tensor *x) {
    FYI_TRY(fyi_write_begin(r->operation, x, true));
    fyi_address address = fyi_address_of(x);
    address.owner->hold(address.owner, true);
    return fyi_write_end(x, start(r, true, address, drop));
}

static fy_status start_write(request *r, fy_tensor *x) {
    if (fyi_dtype_of(x) == FY_BOOL) {
        FYI_TRY(fyi_flights_await(r->device, r->operation, r->data, r->bytes));
        if (!fyi_are_clean_bools(r->data, r->bytes))
            return fy_write(x, r->data, r->bytes);
    }
    if (fyi_layout_is_contiguous(fyi_layout_of(x)) || fyi_is_read_only(x))
        return start_packed_write(r, x);
    fy_tensor *packed = fyi_empty(r->operation, r->device, fyi_dtype_of(x), fyi_shape_of(x));
    fy_status status = packed ? start_packed_write(r, packed) : fyi_last_failure();
    status = status == FY_OK ? fy_assign(x, packed) : status;
    fy_free(packed);
    return status;
}

fy_transfer *fy_write_async(fy_tensor *x, const void *data, size_t bytes) {
    request r = {"write_async", .data = (void *)data, .bytes = bytes};
    fy_transfer *transfer = begin(&r, x);
    if (!transfer)
        return NULL;
    return end(&r, transfer, r.region ? start_write(&r, x) : fy_write(x, data, bytes));
}

fy_status fy_transfer_poll(fy_transfer *transfer, bool *done) {
    fyi_flight *flight = fyi_object_of("transfer_poll", &transfer_type, transfer);
    if (!flight)
        return fyi_last_failure();
    if (!done)
        return fyi_fail(FY_ERR_ARGUMENT, "transfer_poll: the place for the result is NULL");
    return fyi_flight_check("transfer_poll", flight, false, done);
}

fy_status fy_transfer_wait(fy_transfer *transfer) {
    fyi_flight *flight = fyi_object_of("transfer_wait", &transfer_type, transfer);
    bool done;
    return flight ? fyi_flight_check("transfer_wait", flight, true, &done) : fyi_last_failure();
}

void fy_transfer_free(fy_transfer *transfer) {
    fyi_object_free("transfer_free", &transfer_type, transfer);
}
