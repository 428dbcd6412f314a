/* Recording a step once, and running it many times for a fraction of the host's work.
 *
 *     fy_recording *step = fy_record_begin(device);
 *     fy_assign(state, advance(state, input));
 *     fy_record_end(step);
 *     fy_replay(step, 1000);
 *     fy_recording_free(step);
 *
 * A replay gives the bits that making the same calls again would give. It reads and writes the
 * recorded tensors as they are then, and draws from the recorded generators as they are then.
 * Shapes, numbers and data from the host are those of the recording. */
#ifndef FERRY_RECORD_H
#define FERRY_RECORD_H

#include <ferry/device.h>

FY_BEGIN_DECLARATIONS

/* The caller's until fy_scope_adopt. It keeps the tensors and generators that it uses alive, so
 * memory that one of them wraps must outlive it too. */
typedef struct fy_recording fy_recording;

/* From here on the calling thread's work on the device does not run, but is recorded, and its
 * kernels are compiled. Only a tensor from before that is still pending is evaluated. Other threads
 * and other devices work as ever. A thread makes one recording at a time.
 *
 * These fail, and the recording with them: a call that must wait for data, as one that reads a
 * value, sizes its result by values, or checks indices other than those just sent from the host
 * (FY_INDEX_CLIP and FY_INDEX_WRAP check none); sharing a tensor's memory; moving a tensor from
 * another device; seeding a generator from before; and fy_replay. */
FY_API fy_recording *fy_record_begin(fy_device *device);

/* Ends the recording on the thread that began it, and reports the first failure that it had. Every
 * tensor and generator from before is as it was, then or after any failure.
 *
 * A tensor that was made in the recording and is alive at its end is a result. It has no value
 * until a replay, and each replay overwrites it. So free temporaries first, or make them in a
 * scope: otherwise they are stored too, if only after the last step of a replay. */
FY_API fy_status fy_record_end(fy_recording *recording);

/* Runs the step `count` times, without waiting for the device. It allocates only where something
 * else still needs the old value of a tensor that it writes. On CUDA, runs of kernels are graphs.
 * An interrupt check is asked between steps, so FY_ERR_INTERRUPTED leaves a whole number of them
 * done. One thread replays a recording at a time. */
FY_API fy_status fy_replay(fy_recording *recording, int64_t count);

/* NULL is ignored. A recording that has not ended is abandoned, by the thread that began it. */
FY_API void fy_recording_free(fy_recording *recording);

/* Whether the calling thread is recording. */
FY_API bool fy_is_recording(void);

FY_END_DECLARATIONS

#endif
