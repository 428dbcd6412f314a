/* Seeing what happens: timers, the log, and generated source. docs/tracing.md has FERRY_TRACE. */
#ifndef FERRY_TRACE_H
#define FERRY_TRACE_H

#include <ferry/base.h>

FY_BEGIN_DECLARATIONS

/* The time between two points in a device's queue, by the device's own clock. Pending tensors are
 * not in the queue until they are evaluated: end a timing with fy_timer_finish.
 * A timer is the caller's until fy_scope_adopt, and one thread uses it at a time. */
typedef struct fy_timer fy_timer;

/* These mark the present end of the queue, and neither waits. Stopping again moves the mark. */
FY_API fy_timer *fy_timer_start(fy_device *device);
FY_API fy_status fy_timer_stop(fy_timer *timer);

/* Evaluates the tensors that have been made since the start, as fy_eval_all would choose them, and
 * stops the timer. What was pending before the start is computed only as far as they need it. */
FY_API fy_status fy_timer_finish(fy_timer *timer);

/* Stops the timer if it has not been stopped, and waits until the device has passed that point. */
FY_API fy_status fy_timer_seconds(fy_timer *timer, double *seconds);

/* The time from the stop of `first` to that of `second`, which is negative if that came earlier. It
 * waits for both. They must have been stopped, on one device. */
FY_API fy_status fy_timer_between(fy_timer *first, fy_timer *second, double *seconds);

/* Whether the device has done the work before a timer's stop. It does not wait. */
FY_API fy_status fy_timer_poll(fy_timer *timer, bool *passed);

/* NULL is ignored. */
FY_API void fy_timer_free(fy_timer *timer);

typedef enum fy_log_level {
    FY_LOG_WARNING = 1, /* trouble that Ferry got round, such as a damaged cache file */
    FY_LOG_INFO = 2,    /* devices opened, and kernels compiled or loaded */
    FY_LOG_DEBUG = 3    /* every launch and transfer */
} fy_log_level;

/* Runs on the thread that caused the message, which may be one of Ferry's, for one message at a
 * time. It must not call Ferry. The message has no newline at its end, and is valid until the
 * function returns. */
typedef void (*fy_log_callback)(fy_log_level level, const char *message, void *context);

/* Sends the messages up to `level` to `callback`, or none if that is NULL, as at first. It returns
 * once no thread is in the earlier callback. */
FY_API fy_status fy_set_log_callback(fy_log_level level, fy_log_callback callback, void *context);

/* The complete source of the kernel that computes a pending tensor on its device; "" for a tensor
 * that needs none. It computes what fy_prepare would. "cpu" compiles nothing, and gives a listing
 * of the steps that it would run. The text may change between versions. Like snprintf, it writes at
 * most `capacity` bytes, ends them with a zero, and returns the length of the whole text; -1 on
 * failure. */
FY_API int64_t fy_generated_source(const fy_tensor *x, char *text, size_t capacity);

FY_END_DECLARATIONS

#endif
