/* Work on a device's queue: counted, bounded, and tried again after emptying the cache when the
 * device runs out of memory. Use these, and not the backend, to launch and to transfer. */
#ifndef FYI_QUEUE_H
#define FYI_QUEUE_H

#include "device/recorder.h"

fy_status fyi_queue_open(fy_device *device);
void fyi_queue_close(fy_device *device);

/* Puts the command on the queue, with no lock held. */
fy_status fyi_queue_submit(fy_device *device, fyi_command *command);

/* Whether the calling thread records on this device. If so the host must not touch the device's
 * memory, or put off work, except by submitting a command. */
static inline bool fyi_queue_is_recording(const fy_device *device) {
    return fyi_recorder_on(device) != NULL;
}

/* These take a size of zero. */
fy_status fyi_queue_write(fy_device *device, fyi_address to, const void *data, size_t bytes);
fy_status fyi_queue_read(fy_device *device, fyi_address from, void *data, size_t bytes);
fy_status fyi_queue_move(fy_device *device, fyi_address to, fy_device *source, fyi_address from,
                         size_t bytes);

/* Notes work that the next command does beyond its own estimate, in steps (device/watchdog.h). A
 * thread with an interrupt check waits rather than queue much of that. */
void fyi_queue_expect(fy_device *device, double steps);

/* Makes a thread that may be interrupted wait while much work is queued. Every submission does so.
 * Call it before a step that cannot be stopped, such as a write. */
fy_status fyi_queue_make_room(fy_device *device, const char *operation);

/* Puts the work that the device's batch has collected on the backend's queue. */
fy_status fyi_queue_launch_batch(fy_device *device);

/* A fence of the device's backend, and the position of the work before it. */
typedef struct fyi_mark {
    void *fence;
    uint64_t position;
} fyi_mark;

/* Marks the present end of a queue that has fences. The caller releases the fence. */
fy_status fyi_queue_mark(fy_device *device, fyi_mark *placed);

/* Waits for a mark, unless the thread is interrupted. */
fy_status fyi_queue_await(fy_device *device, const char *operation, fyi_mark placed);

/* Finds out whether the device has got as far as a mark. */
fy_status fyi_queue_poll(fy_device *device, fyi_mark placed, bool *reached);

/* fy_synchronize for a wait that must not be interrupted. */
fy_status fyi_queue_finish(fy_device *device);

/* Sets the device to work on all that has been submitted, without waiting. */
fy_status fyi_queue_flush(fy_device *device);

/* A number for all the work submitted so far, and whether the device has done that much. */
uint64_t fyi_queue_position(fy_device *device);
bool fyi_queue_reached(fy_device *device, uint64_t position);

/* Whether the next submission that has a launch of its own places a fence. */
bool fyi_queue_is_due_a_fence(const fy_device *device);

#endif
