#include "device/flight.h"

#include "device/interrupt.h"
#include "device/queue.h"
#include "device/span.h"

#include <stdlib.h>

#define MOST_FLIGHTS 64
/* Flights alone may keep this much of the device's memory, or else four of their largest blocks. */
#define MOST_STRAY_BYTES ((uint64_t)64 << 20)

struct fyi_flight {
    atomic_int references;
    _Atomic(fy_device *) device; /* NULL unless it is in the list */
    fy_status outcome;           /* once it has left the list */

    /* Guarded by the list's lock. */
    fyi_flight *newer;
    int users; /* of what follows: the list, and the threads that ask after the fence */
    bool has_failed;

    uint64_t number;
    fyi_copy copy;
    void *fence;
    fyi_region *region;
    void (*let_go)(fyi_resource *owner);
};

struct fyi_flights {
    fyi_mutex mutex; /* held while a copy starts, so that the list has the backend's order */
    fyi_flight *oldest;
    atomic_size_t count;
    atomic_uint_least64_t started;
    fyi_epochs epochs;
};

fy_status fyi_flights_open(fy_device *device) {
    device->flights = fyi_allocate_zeroed(1, sizeof *device->flights);
    if (!device->flights)
        return FY_ERR_MEMORY;
    fyi_mutex_init(&device->flights->mutex);
    return FY_OK;
}

void fyi_flights_close(fy_device *device) {
    fyi_epochs_forget(device, &device->flights->epochs, UINT64_MAX);
    free(device->flights);
}

fyi_mutex *fyi_flights_mutex(fy_device *device) {
    return &device->flights->mutex;
}

fyi_flight *fyi_flight_new(void) {
    fyi_flight *flight = fyi_allocate_zeroed(1, sizeof *flight);
    if (flight)
        flight->references = 1;
    return flight;
}

void fyi_flight_release(fyi_flight *flight) {
    if (flight && --flight->references == 0)
        free(flight);
}

static bool touches(const fyi_flight *flight, const void *data, size_t bytes) {
    return (uintptr_t)data - (uintptr_t)flight->copy.data < flight->copy.bytes ||
           (uintptr_t)flight->copy.data - (uintptr_t)data < bytes;
}

/* With the lock: the fence of the last copy in the other direction that shares memory with one. */
static void *last_opposed(const struct fyi_flights *flights, const fyi_copy *copy) {
    void *fence = NULL;
    for (const fyi_flight *each = flights->oldest; each; each = each->newer)
        if (each->copy.is_upload != copy->is_upload &&
            (each->copy.address.owner == copy->address.owner ||
             touches(each, copy->data, copy->bytes)))
            fence = each->fence;
    return fence;
}

/* With the lock. The copy has begun, so the call must not fail, and the host waits if need be. */
static void put_in_queue_order(fy_device *device, void *fence) {
    fyi_error earlier;
    fyi_error_save(&earlier);
    bool reached;
    if (device->backend->host_access->follow(device, fence) != FY_OK)
        device->backend->fence_reached(device, fence, true, &reached);
    fyi_error_restore(&earlier);
}

/* With the lock. It leaves the flight out of the list if the copy is done at once. */
static fy_status take_off(fy_device *device, fyi_flight *flight, bool is_shared) {
    struct fyi_flights *flights = device->flights;
    fyi_copy *copy = &flight->copy;
    fyi_resource *owner = copy->address.owner;
    uint64_t epoch =
        is_shared ? fyi_epoch_now(device)
                  : (uint64_t)fyi_max((int64_t)owner->last_use, (int64_t)device->unknown_use);
    FYI_TRY(fyi_epochs_fence(device, &flights->epochs, epoch, &copy->after[0]));
    copy->after[1] = last_opposed(flights, copy);
    FYI_TRY(device->backend->host_access->start(device, copy, &flight->fence));
    if (!flight->fence)
        return FY_OK;
    flight->number = ++flights->started;
    if (is_shared)
        put_in_queue_order(device, flight->fence);
    if (copy->is_upload)
        owner->arrival = flight->number;
    fyi_flight **link = &flights->oldest;
    while (*link)
        link = &(*link)->newer;
    *link = flight;
    flights->count++;
    flight->references++;
    flight->users = 1;
    flight->device = device;
    return FY_OK;
}

static void unload(const fyi_flight *flight) {
    if (flight->copy.address.owner)
        flight->let_go(flight->copy.address.owner);
    fyi_region_release(flight->region);
}

fy_status fyi_flight_start(fy_device *device, fyi_flight *flight, fyi_copy copy, fyi_region *region,
                           void (*let_go)(fyi_resource *owner)) {
    fyi_resource *owner = copy.address.owner;
    bool is_shared = owner->is_exposed;
    fyi_notice_delay();
    if (is_shared)
        FYI_TRY(fyi_use_begin(device, 1, &owner));
    flight->copy = copy;
    flight->region = region;
    flight->let_go = let_go;
    fyi_span span = fyi_span_begin(device, FYI_TRANSFERRING);
    fyi_lock(&device->flights->mutex);
    fy_status status = take_off(device, flight, is_shared);
    bool is_done = status == FY_OK && !flight->fence;
    if (is_shared) {
        fyi_use_end(device, 1, &owner);
        flight->copy.address.owner = NULL;
    }
    fyi_unlock(&device->flights->mutex);
    const char *label = copy.is_upload ? "write_async" : "read_async";
    fyi_span_end(&span, status == FY_OK ? label : NULL, copy.bytes);
    if (status == FY_OK)
        (copy.is_upload ? fyi_count_upload : fyi_count_download)(device, copy.bytes);
    if (status == FY_OK && is_shared)
        let_go(owner);
    if (is_done)
        unload(flight);
    return status;
}

/* With the lock. The list's reference goes with the last user. */
static void delist(struct fyi_flights *flights, fyi_flight *flight, fy_status outcome) {
    fyi_flight **link = &flights->oldest;
    while (*link != flight)
        link = &(*link)->newer;
    *link = flight->newer;
    flights->count--;
    flight->users--;
    flight->outcome = outcome;
    flight->device = NULL;
}

/* After a wait that failed the copy may still be running, so only a second one gives it up. */
static fy_status ask(fy_device *device, const char *operation, fyi_flight *flight, bool wait,
                     bool *done) {
    if (wait)
        fyi_notice_delay();
    fy_status status = wait ? fyi_queue_await(device, operation, (fyi_mark){flight->fence})
                            : device->backend->fence_reached(device, flight->fence, false, done);
    *done = status == FY_OK && (wait || *done);
    bool has_failed = wait && status != FY_OK && status != FY_ERR_INTERRUPTED;
    fyi_lock(&device->flights->mutex);
    if (flight->device && (*done || (has_failed && flight->has_failed)))
        delist(device->flights, flight, status);
    flight->has_failed |= has_failed;
    bool is_last = --flight->users == 0;
    fyi_unlock(&device->flights->mutex);
    if (is_last) {
        device->backend->fence_release(device, flight->fence);
        unload(flight);
        flight->references--; /* the caller has another */
    }
    return status;
}

fy_status fyi_flight_check(const char *operation, fyi_flight *flight, bool wait, bool *done) {
    *done = false;
    fy_device *device = flight->device;
    if (device) {
        FYI_TRY(fyi_device_ready(device));
        fyi_lock(&device->flights->mutex);
        bool is_listed = flight->device != NULL;
        flight->users += is_listed;
        fyi_unlock(&device->flights->mutex);
        if (is_listed)
            return ask(device, operation, flight, wait, done);
    }
    *done = flight->outcome == FY_OK;
    return *done
               ? FY_OK
               : fyi_fail(flight->outcome, "%s: the device failed during the transfer", operation);
}

/* A reference to the oldest whose number is in the range, or NULL. */
static fyi_flight *first_between(fy_device *device, uint64_t least, uint64_t most) {
    if (device->flights->count == 0)
        return NULL;
    fyi_lock(&device->flights->mutex);
    fyi_flight *found = device->flights->oldest;
    while (found && found->number < least)
        found = found->newer;
    found = found && found->number <= most ? found : NULL;
    if (found)
        found->references++;
    fyi_unlock(&device->flights->mutex);
    return found;
}

fy_status fyi_flights_await(fy_device *device, const char *operation, const void *data,
                            size_t bytes) {
    uint64_t last = device->flights->started;
    fyi_flight *flight;
    for (uint64_t next = 0; (flight = first_between(device, next, last));) {
        next = flight->number + 1;
        bool done;
        fy_status status = !data || touches(flight, data, bytes)
                               ? fyi_flight_check(operation, flight, true, &done)
                               : FY_OK;
        fyi_flight_release(flight);
        FYI_TRY(status);
    }
    return FY_OK;
}

bool fyi_flights_poll(fy_device *device) {
    if (device->flights->count == 0)
        return true;
    fyi_error earlier;
    fyi_error_save(&earlier);
    bool may_be_done[2] = {true, true}; /* by direction */
    uint64_t last = device->flights->started;
    fyi_flight *flight;
    for (uint64_t next = 0; (flight = first_between(device, next, last));) {
        next = flight->number + 1;
        if (may_be_done[flight->copy.is_upload])
            fyi_flight_check("transfer", flight, false, &may_be_done[flight->copy.is_upload]);
        fyi_flight_release(flight);
    }
    fyi_error_restore(&earlier);
    return may_be_done[0] && may_be_done[1];
}

/* Of the oldest in a range of numbers. With none, it is done. */
static fy_status check_first(fy_device *device, const char *operation, uint64_t least,
                             uint64_t most, bool wait, bool *done) {
    fyi_flight *flight = first_between(device, least, most);
    *done = true;
    fy_status status = flight ? fyi_flight_check(operation, flight, wait, done) : FY_OK;
    fyi_flight_release(flight);
    return status;
}

fy_status fyi_flights_land_oldest(fy_device *device, const char *operation) {
    bool done;
    return check_first(device, operation, 0, UINT64_MAX, true, &done);
}

bool fyi_flights_are_too_many(fy_device *device, size_t (*stray_bytes)(const fyi_resource *)) {
    struct fyi_flights *flights = device->flights;
    uint64_t total = 0;
    size_t largest = 0;
    fyi_lock(&flights->mutex);
    for (const fyi_flight *each = flights->oldest; each; each = each->newer) {
        const fyi_resource *owner = each->copy.address.owner;
        size_t bytes = owner ? stray_bytes(owner) : 0;
        for (const fyi_flight *later = each->newer; later && bytes > 0; later = later->newer)
            bytes = later->copy.address.owner == owner ? 0 : bytes;
        total += bytes;
        largest = bytes > largest ? bytes : largest;
    }
    fyi_unlock(&flights->mutex);
    return flights->count >= MOST_FLIGHTS || (total > MOST_STRAY_BYTES && total / 4 > largest);
}

bool fyi_flights_have_delivered(fy_device *device, uint64_t arrival) {
    bool done = true;
    if (arrival > 0)
        check_first(device, "is_ready", arrival, arrival, false, &done);
    return done;
}

/* It goes on after a failure, so that even a lost device is left with none. */
bool fyi_flights_trim(fy_device *device) {
    if (fyi_device_is_inherited(device))
        return false;
    struct fyi_flights *flights = device->flights;
    bool had_any = flights->count > 0;
    uint64_t last = flights->started;
    fyi_error earlier;
    fyi_error_save(&earlier);
    fyi_interrupt_hold(1);
    while (fyi_flights_await(device, "transfer", NULL, 0) != FY_OK && flights->started == last)
        continue;
    fyi_interrupt_hold(-1);
    fyi_error_restore(&earlier);
    fyi_lock(&flights->mutex);
    fyi_epochs_forget(device, &flights->epochs, UINT64_MAX);
    fyi_unlock(&flights->mutex);
    return had_any;
}

void fyi_flights_expect_long_work(fy_device *device) {
    if (fyi_regions_allocated(device) == 0)
        return;
    fyi_error earlier;
    fyi_error_save(&earlier);
    fyi_lock(&device->flights->mutex);
    fyi_epochs_divide(device, &device->flights->epochs);
    fyi_unlock(&device->flights->mutex);
    fyi_error_restore(&earlier);
}

/* Has the queue wait for the last upload to the memory, or for the last of all. */
static fy_status follow_upload(fy_device *device, fyi_resource *memory) {
    struct fyi_flights *flights = device->flights;
    fyi_lock(&flights->mutex);
    void *fence = NULL;
    for (const fyi_flight *each = flights->oldest; each; each = each->newer)
        if (each->copy.is_upload && (!memory || each->number == memory->arrival))
            fence = each->fence;
    fy_status status = fence ? device->backend->host_access->follow(device, fence) : FY_OK;
    if (status == FY_OK && memory)
        memory->followed = memory->arrival;
    fyi_unlock(&flights->mutex);
    return status;
}

static fy_status begin_use(fy_device *device, fyi_resource *memory) {
    if (memory ? memory->arrival != memory->followed : device->flights->count > 0)
        FYI_TRY(follow_upload(device, memory));
    return memory && memory->region ? fyi_region_begin_use(memory->region) : FY_OK;
}

fy_status fyi_use_begin(fy_device *device, size_t count, fyi_resource *const *memories) {
    for (size_t i = 0; i < count; i++) {
        fy_status status = begin_use(device, memories[i]);
        if (status != FY_OK) {
            fyi_use_end(device, i, memories);
            return status;
        }
    }
    return FY_OK;
}

void fyi_use_end(fy_device *device, size_t count, fyi_resource *const *memories) {
    for (size_t i = 0; i < count; i++) {
        if (!memories[i]) {
            fyi_note_unknown_use(device);
            continue;
        }
        fyi_note_use(memories[i]);
        if (memories[i]->region)
            fyi_region_end_use(memories[i]->region);
    }
}
