/* A flight is a copy between a device and pinned memory that runs beside the device's queue. It
 * waits for the queued work that uses its memory (device/epochs.h), and work that uses the memory
 * later waits for an upload. None waits for a download, whose caller keeps writes away from the
 * buffer, unless outside code shares the memory: then the copy takes its turn in the queue's order.
 *
 * A flight holds both memories until it *lands*, which is when some call finds it done. It need not
 * hold shared memory, whose release waits for the queue. Call these with no lock held. */
#ifndef FYI_FLIGHT_H
#define FYI_FLIGHT_H

#include "device/epochs.h"
#include "device/region.h"

typedef struct fyi_flight fyi_flight;

fy_status fyi_flights_open(fy_device *device);
void fyi_flights_close(fy_device *device);
bool fyi_flights_trim(fy_device *device);
fyi_mutex *fyi_flights_mutex(fy_device *device);

/* One that has not started, and so counts as done. It may outlive a shutdown. */
fyi_flight *fyi_flight_new(void);
void fyi_flight_release(fyi_flight *flight);

/* Whether the next should wait for the oldest. The function gives the size of a memory that no
 * tensor has any more, or 0; the caller may hold the lock that it needs. */
bool fyi_flights_are_too_many(fy_device *device, size_t (*stray_bytes)(const fyi_resource *));
fy_status fyi_flights_land_oldest(fy_device *device, const char *operation);

/* If it succeeds, it takes over the reference to the region that holds the copy's data, and a claim
 * on the owner of its address, which `let_go` ends. */
fy_status fyi_flight_start(fy_device *device, fyi_flight *flight, fyi_copy copy, fyi_region *region,
                           void (*let_go)(fyi_resource *owner));

/* Finds out whether it is done, or waits for that unless the thread is interrupted. */
fy_status fyi_flight_check(const char *operation, fyi_flight *flight, bool wait, bool *done);

/* Waits for those that have started so far and copy any of these bytes; with NULL, for all. */
fy_status fyi_flights_await(fy_device *device, const char *operation, const void *data,
                            size_t bytes);

/* Lands those that are done, and says whether that was all. It sets no error. */
bool fyi_flights_poll(fy_device *device);

/* Whether the upload with this number, a resource's `arrival`, is done. */
bool fyi_flights_have_delivered(fy_device *device, uint64_t arrival);

/* Comes before a long piece of work, so that copies need not wait for it. It sets no error. */
void fyi_flights_expect_long_work(fy_device *device);

/* Bracket the queuing of work on some memories of a device that has a queue, or outside code's use
 * of them. The first has the queue wait for uploads to them, and gives the device its turn at those
 * that are unified; call the second only if it succeeded. NULL stands for unknown memory. */
fy_status fyi_use_begin(fy_device *device, size_t count, fyi_resource *const *memories);
void fyi_use_end(fy_device *device, size_t count, fyi_resource *const *memories);

#endif
