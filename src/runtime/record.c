/* Beginning, ending and freeing a recording. */
#include "device/epochs.h"
#include "fusion/deferred.h"
#include "fusion/evaluate.h"
#include "runtime/recording.h"
#include "tensor/eval_all.h"
#include "tensor/object.h"
#include "tensor/write.h"

#include <stdlib.h>

#define RESULTS_AT_ONCE 32

/* With the lock, as are all that take a device. */
static void drop_shadow(fy_device *device, fyi_binding *binding) {
    if (!binding->shadow)
        return;
    fyi_storage_release(device, binding->shadow);
    fyi_buffer_release(device, &binding->placeholder->buffer);
    binding->shadow = NULL;
}

/* Leaves nothing but the failure. */
static void discard(fyi_recording *recording) {
    fy_device *device = recording->device;
    fyi_draft *draft = &recording->draft;
    if (recording->is_open)
        fyi_recorder_swap(NULL);
    recording->is_open = false;
    /* The child of a fork cannot call the driver, to which kernels and sequences go back. */
    if (!fyi_device_is_inherited(device)) {
        fyi_commands_truncate(&draft->recorder.list, 0);
        for (int stage = 0; stage < FYI_STAGES; stage++)
            fyi_schedule_free(&recording->stages[stage]);
    }
    fyi_note_unknown_use(device); /* of the scratch memory, which goes back to the pool */
    fyi_graph_lock(device);
    while (draft->bindings) {
        fyi_binding *binding = draft->bindings;
        draft->bindings = binding->older;
        if (binding->is_made && binding->storage->standing == FYI_UNREPLAYED)
            binding->storage->standing = FYI_ABANDONED;
        drop_shadow(device, binding);
        fyi_storage_release(device, binding->storage);
        free(binding);
    }
    fyi_draft_discard(draft);
    fyi_deferred_let_go(device);
    fyi_graph_unlock(device);
}

static void destroy(void *object) {
    fyi_recording *recording = object;
    discard(recording);
    recording->device->recording_count--;
    free(recording->bindings);
    free(recording);
}

static const fyi_object_type recording_type = {"a recording", destroy};

fyi_recording *fyi_recording_of(const char *operation, const fy_recording *handle) {
    fyi_recording *recording = fyi_object_of(operation, &recording_type, handle);
    if (recording && recording->is_open && fyi_recorder_current() != &recording->draft.recorder)
        return fyi_fail_null(FY_ERR_ARGUMENT, "%s: another thread is making this recording",
                             operation);
    return recording;
}

bool fy_is_recording(void) {
    return fyi_recorder_current() != NULL;
}

fy_recording *fy_record_begin(fy_device *device) {
    if (!fyi_present("record_begin", device))
        return NULL;
    if (fy_is_recording())
        return fyi_fail_null(FY_ERR_ARGUMENT, "record_begin: this thread is recording already");
    fy_device *host = fyi_device_ready(device) == FY_OK ? fy_device_get("cpu") : NULL;
    fyi_recording *recording = host ? fyi_allocate_zeroed(1, sizeof *recording) : NULL;
    if (!recording)
        return NULL;
    fyi_recorder_init(&recording->draft.recorder, device);
    recording->draft.host_storages = fyi_eval_mark(host);
    recording->device = device;
    recording->is_open = true;
    device->recording_count++;
    fyi_recorder_swap(&recording->draft.recorder);
    return fyi_object_handle(&recording_type, recording);
}

void fy_recording_free(fy_recording *handle) {
    const fyi_recording *recording = handle ? fyi_recording_of("recording_free", handle) : NULL;
    if (recording && recording->is_replaying)
        fyi_set_error(FY_ERR_ARGUMENT, "recording_free: it is being replayed");
    else if (recording)
        fyi_object_free("recording_free", &recording_type, handle);
}

static int newest_first(const void *a, const void *b) {
    return (*(fyi_storage *const *)a)->serial < (*(fyi_storage *const *)b)->serial ? 1 : -1;
}

/* The drafted storages that are no shadows become bindings, the oldest first in the list. */
static fy_status list_results(fyi_draft *draft) {
    for (fyi_binding *input = draft->bindings; input; input = input->older)
        fyi_draft_delist(input->shadow, FYI_ABANDONED);
    if (draft->storage_count > 0)
        qsort(draft->storages, draft->storage_count, sizeof(fyi_storage *), newest_first);
    for (uint32_t i = 0; i < draft->storage_count; i++)
        draft->storages[i]->place = i;
    for (uint32_t i = 0; i < draft->storage_count; i++) {
        fyi_storage *storage = draft->storages[i];
        fyi_binding *binding = fyi_allocate(sizeof *binding);
        if (!binding)
            return FY_ERR_MEMORY;
        storage->references++;
        *binding = (fyi_binding){draft->bindings, storage, .is_written = true, .is_made = true,
                                 .is_late = storage->node && !fyi_node_is_stored(storage->node)};
        draft->bindings = binding;
    }
    return FY_OK;
}

static fy_status evaluate_results(fy_device *device, const fyi_binding *result) {
    while (result) {
        fyi_node *nodes[RESULTS_AT_ONCE];
        size_t count = 0;
        for (; result && count < RESULTS_AT_ONCE; result = result->older)
            if (result->is_late && !fyi_storage_is_stored(device, result->storage)) {
                nodes[count] = result->storage->node;
                nodes[count++]->references++;
            }
        fy_status status = fyi_evaluate(device, count, nodes);
        while (count > 0)
            fyi_node_release(device, nodes[--count]);
        FYI_TRY(status);
    }
    return FY_OK;
}

/* Without the lock. */
static fy_status copy_whole(fy_device *device, const fyi_buffer *to, const fyi_buffer *from) {
    fyi_layout words;
    fy_dtype dtype = fyi_buffer_as_words(from, &words);
    return fyi_copy_view(device, dtype, to, &words, from, &words);
}

/* Gives a storage a copy of a buffer that stands for another's memory. */
static fy_status set_apart(fy_device *device, fyi_storage *storage) {
    fyi_graph_unlock(device);
    fyi_buffer *copy = fyi_buffer_new(device, storage->buffer->bytes);
    fy_status status = copy ? copy_whole(device, copy, storage->buffer) : fyi_last_failure();
    fyi_graph_lock(device);
    if (status == FY_OK) {
        copy->was_shared = storage->buffer->was_shared;
        fyi_storage_hold(device, storage, copy);
    }
    fyi_buffer_release(device, copy);
    return status;
}

static fy_status store_results(fy_device *device, fyi_draft *draft) {
    FYI_TRY(list_results(draft));
    FYI_TRY(evaluate_results(device, draft->bindings));
    for (fyi_binding *result = draft->bindings; result && result->is_made; result = result->older) {
        fyi_storage *storage = result->storage;
        FYI_TRY(fyi_storage_evaluate(device, storage));
        if (((fyi_placeholder *)storage->buffer)->is_bound) {
            FYI_TRY(set_apart(device, storage));
            result->is_late = true;
        }
        result->placeholder = (fyi_placeholder *)storage->buffer;
        result->placeholder->is_bound = true;
    }
    return FY_OK;
}

/* Without the lock. A write moves a storage only to a fresh buffer, so the order is free. */
static fy_status carry_inputs(fy_device *device, const fyi_binding *input) {
    for (; input; input = input->older)
        if (input->shadow && input->shadow->buffer != &input->placeholder->buffer)
            FYI_TRY(copy_whole(device, &input->placeholder->buffer, input->shadow->buffer));
    return FY_OK;
}

static void close_stage(fyi_recording *recording, fyi_stage stage) {
    fyi_commands *list = &recording->draft.recorder.list;
    recording->stages[stage].list = *list;
    *list = (fyi_commands){recording->device};
}

static fy_status recorded_failure(const fyi_recording *recording) {
    const fyi_error *failure = &recording->draft.recorder.failure;
    if (failure->code != FY_OK)
        fyi_error_restore(failure);
    return failure->code;
}

static fy_status record_the_rest(fyi_recording *recording) {
    fy_device *device = recording->device;
    FYI_TRY(recorded_failure(recording));
    FYI_TRY(fyi_device_ready(device));
    close_stage(recording, FYI_STAGE_STEP);
    fyi_graph_lock(device);
    fy_status status = store_results(device, &recording->draft);
    fyi_graph_unlock(device);
    FYI_TRY(status);
    close_stage(recording, FYI_STAGE_RESULTS);
    FYI_TRY(carry_inputs(device, recording->draft.bindings));
    close_stage(recording, FYI_STAGE_CARRY);
    return recorded_failure(recording);
}

/* A result takes the buffer that backs its placeholder. Nothing of the draft's graph is left. */
static void make_real(fyi_recording *recording) {
    fy_device *device = recording->device;
    fyi_graph_lock(device);
    for (fyi_binding *each = recording->draft.bindings; each; each = each->older) {
        recording->binding_count++;
        drop_shadow(device, each);
        if (!each->is_made)
            continue;
        each->placeholder->backing->was_shared = each->placeholder->buffer.was_shared;
        fyi_storage_hold(device, each->storage, each->placeholder->backing);
        fyi_draft_delist(each->storage, FYI_UNREPLAYED);
    }
    fyi_graph_unlock(device);
}

static int by_storage(const void *a, const void *b) {
    uintptr_t first = (uintptr_t)(*(fyi_binding *const *)a)->storage;
    uintptr_t second = (uintptr_t)(*(fyi_binding *const *)b)->storage;
    return (first > second) - (first < second);
}

static fy_status make_ready(fyi_recording *recording) {
    make_real(recording);
    fyi_binding **next = fyi_allocate_zeroed(recording->binding_count + 1, sizeof(fyi_binding *));
    if (!next)
        return FY_ERR_MEMORY;
    recording->bindings = next;
    for (fyi_binding *each = recording->draft.bindings; each; each = each->older)
        *next++ = each;
    qsort(recording->bindings, recording->binding_count, sizeof(fyi_binding *), by_storage);
    FYI_TRY(fyi_recording_assign_scratch(recording));
    for (int stage = 0; stage < FYI_STAGES; stage++)
        FYI_TRY(fyi_schedule_make_ready(&recording->stages[stage]));
    return FY_OK;
}

fy_status fy_record_end(fy_recording *handle) {
    fyi_recording *recording = fyi_recording_of("record_end", handle);
    if (!recording)
        return fyi_last_failure();
    if (!recording->is_open)
        return fyi_fail(FY_ERR_ARGUMENT, "record_end: the recording has ended already");
    fy_status status = record_the_rest(recording);
    fyi_recorder_swap(NULL);
    recording->is_open = false;
    if (status == FY_OK)
        status = make_ready(recording);
    if (status == FY_OK) {
        fyi_graph_lock(recording->device);
        fyi_deferred_let_go(recording->device);
        fyi_graph_unlock(recording->device);
        return FY_OK;
    }
    fyi_set_error(status, "record_end: %s", fy_error_message());
    fyi_error_save(&recording->draft.recorder.failure);
    discard(recording);
    return recorded_failure(recording);
}
