/* To the graph, a replay is one operation that reads some storages and writes others. They keep no
 * tie to the recording in between: if one has moved to another buffer, the commands follow it. */
#include "device/flight.h"
#include "device/interrupt.h"
#include "device/queue.h"
#include "runtime/recording.h"
#include "tensor/handle.h"
#include "tensor/write.h"

/* To claim a storage takes about as long as to run this many small commands. */
#define COST_OF_A_CLAIM 4
#define BRIEF_NANOSECONDS 100000

/* With the lock, as are the next three: whether the recording is all that is left of a result. */
static bool is_forsaken(const fyi_binding *binding) {
    const fyi_storage *storage = binding->storage;
    return binding->is_made && storage->references == 1 && storage->buffer->references == 1 &&
           storage->buffer->memory == binding->placeholder->buffer.memory;
}

static fy_status claim(fyi_recording *recording, fyi_binding *binding) {
    fy_device *device = recording->device;
    fyi_storage *storage = binding->storage;
    if (!binding->is_made && storage->standing != FYI_REAL)
        return fyi_fail(FY_ERR_ARGUMENT, "replay: it reads a result of another recording, which "
                                         "has not been replayed");
    if (binding->has_plain_bools && fyi_has_foreign_bools(storage, FY_BOOL))
        return fyi_fail(FY_ERR_ARGUMENT, "replay: bools that it reads have been shared with "
                                         "outside code since; share them first, then record");
    fyi_buffer *known = &binding->placeholder->buffer;
    if (binding->is_written) {
        FYI_TRY(fyi_storage_begin_write(device, storage, binding->is_made));
        binding->in_replay = storage->destination;
        binding->in_replay->was_shared |= known->was_shared;
    } else {
        binding->in_replay = storage->buffer;
        binding->in_replay->references++;
        binding->in_replay->in_flight++;
    }
    recording->is_unsettled |= known->memory != binding->in_replay->memory;
    known->memory = binding->in_replay->memory;
    atomic_store_explicit(&known->resource.is_exposed, binding->in_replay->resource.is_exposed,
                          memory_order_relaxed);
    return FY_OK;
}

/* A write leaves a buffer that others own, so those that are only read come second. */
static fy_status claim_all(fyi_recording *recording, bool *wants_results) {
    for (size_t i = 0; i < recording->binding_count; i++) {
        fyi_binding *binding = recording->bindings[i];
        if (binding->is_written && !is_forsaken(binding)) {
            FYI_TRY(claim(recording, binding));
            *wants_results |= binding->is_late;
        }
    }
    for (size_t i = 0; i < recording->binding_count; i++)
        if (!recording->bindings[i]->is_written)
            FYI_TRY(claim(recording, recording->bindings[i]));
    return FY_OK;
}

static void release_all(const fyi_recording *recording, fy_status status) {
    for (size_t i = 0; i < recording->binding_count; i++) {
        fyi_binding *binding = recording->bindings[i];
        if (binding->in_replay && binding->is_written) {
            fyi_change_end(recording->device, binding->storage, status);
            if (status == FY_OK && binding->storage->standing != FYI_REAL)
                binding->storage->standing = FYI_REAL;
        } else if (binding->in_replay) {
            binding->in_replay->in_flight--;
            fyi_buffer_release(recording->device, binding->in_replay);
        }
        binding->in_replay = NULL;
    }
    fyi_shed_wasted_buffers(recording->device);
}

static fy_status run_steps(fyi_recording *recording, int64_t count, bool wants_results) {
    for (int stage = 0; recording->is_unsettled && stage < FYI_STAGES; stage++)
        FYI_TRY(fyi_schedule_rebind(&recording->stages[stage]));
    recording->is_unsettled = false;
    for (; count > 0; count--) {
        FYI_TRY(fyi_schedule_run(&recording->stages[FYI_STAGE_STEP]));
        if (count == 1 && wants_results)
            FYI_TRY(fyi_schedule_run(&recording->stages[FYI_STAGE_RESULTS]));
        FYI_TRY(fyi_schedule_run(&recording->stages[FYI_STAGE_CARRY]));
    }
    return FY_OK;
}

static fyi_resource *claimed(const fyi_recording *recording, size_t index) {
    return (fyi_resource *)recording->bindings[index]->in_replay;
}

/* The commands name only placeholders, so the memory behind those is in use from here. */
static fy_status run_in_use(fyi_recording *recording, int64_t count, bool wants_results) {
    fy_device *device = recording->device;
    size_t wanted = device->backend->host_access ? recording->binding_count : 0;
    size_t begun = 0;
    fy_status status = FY_OK;
    while (begun < wanted && status == FY_OK) {
        fyi_resource *memory = claimed(recording, begun);
        status = fyi_use_begin(device, memory != NULL, &memory);
        begun += status == FY_OK;
    }
    if (status == FY_OK)
        status = run_steps(recording, count, wants_results);
    while (begun > 0) {
        fyi_resource *memory = claimed(recording, --begun);
        fyi_use_end(device, memory != NULL, &memory);
    }
    return status;
}

static fy_status run_stretch(fyi_recording *recording, int64_t count) {
    fy_device *device = recording->device;
    FYI_TRY(fyi_interrupt_ask("replay"));
    FYI_TRY(fyi_queue_make_room(device, "replay"));
    bool wants_results = false;
    fyi_interrupt_hold(1);
    fyi_graph_lock(device);
    fy_status status = claim_all(recording, &wants_results);
    fyi_graph_unlock(device);
    if (status == FY_OK)
        status = run_in_use(recording, count, wants_results);
    fyi_graph_lock(device);
    release_all(recording, status);
    fyi_graph_unlock(device);
    fyi_interrupt_hold(-1);
    return status;
}

/* An interrupt check may use any tensor, so all are given up before it is asked. That is after
 * each step, unless steps are so brief that this would take longer than they do. */
static fy_status run_in_stretches(fyi_recording *recording, int64_t count) {
    size_t commands = recording->stages[FYI_STAGE_STEP].list.count;
    int64_t most = 1 + (int64_t)(COST_OF_A_CLAIM * recording->binding_count / (commands + 1));
    int64_t steps = fyi_interrupt_is_set() ? 1 : count;
    while (count > steps) {
        uint64_t start = most > steps ? fyi_nanoseconds() : 0;
        FYI_TRY(run_stretch(recording, steps));
        count -= steps;
        if (most > steps && fyi_nanoseconds() - start < BRIEF_NANOSECONDS)
            steps = fyi_min(2 * steps, most);
    }
    return count > 0 ? run_stretch(recording, count) : FY_OK;
}

fy_status fy_replay(fy_recording *handle, int64_t count) {
    fyi_recording *recording = fyi_recording_of("replay", handle);
    if (!recording)
        return fyi_last_failure();
    fyi_recorder *recorder = fyi_recorder_current();
    if (recorder)
        return fyi_recorder_refuse(recorder, "replay", "recordings do not nest");
    const fyi_error *failure = &recording->draft.recorder.failure;
    if (failure->code != FY_OK)
        return fyi_fail(FY_ERR_ARGUMENT, "replay: the recording failed (%s)", failure->message);
    if (count < 0)
        return fyi_fail(FY_ERR_ARGUMENT, "replay: the count is negative");
    FYI_TRY(fyi_device_ready(recording->device));
    if (atomic_exchange(&recording->is_replaying, true))
        return fyi_fail(FY_ERR_ARGUMENT, "replay: it is being replayed already");
    fyi_notice_delay();
    fy_status status = run_in_stretches(recording, count);
    recording->is_replaying = false;
    FYI_TRY(status);
    /* The work is queued and will have its effect, so the call must not fail for this. */
    fyi_error before;
    fyi_error_save(&before);
    if (fyi_queue_flush(recording->device) != FY_OK)
        fyi_error_restore(&before);
    return FY_OK;
}
