#include "device/batch.h"

#include "device/watchdog.h"
#include "platform/latch.h"

#include "interpreter/batch_arguments.h"

#include <stdlib.h>
#include <string.h>

/* Drivers take an upload of this size without making the host wait. */
#define DATA_BYTES 65536
#define LEAST_SCRATCH_BYTES 65536
/* A batch is launched once it has this many times the work of the largest piece that is tiny. */
#define FULL_BATCH 4

struct fyi_batch {
    fyi_latch latch;
    atomic_size_t piece_count;
    /* The pieces and the groups' scratch memory. The queue runs in order, so one serves all. */
    void *workspace;
    size_t workspace_bytes;
    char *data;

    size_t data_bytes;
    int64_t work;
    int64_t turns;
    int64_t scratch_bytes;
    uint32_t needs;
    uint32_t serves;
    void *kernel;
    fyi_resource *code;
    size_t group_size;
    fyi_patches patches; /* which came after all the pieces */
    size_t memory_count;
    void *memories[FYI_MAX_BATCH_MEMORIES];
    size_t unfreed_bytes[FYI_MAX_BATCH_MEMORIES]; /* of those that are to be freed afterwards */
};

fy_status fyi_batch_open(fy_device *device) {
    device->batch = fyi_allocate_zeroed(1, sizeof *device->batch);
    if (!device->batch)
        return FY_ERR_MEMORY;
    device->batch->memory_count = 1;
    return FY_OK;
}

static void empty(fy_device *device) {
    struct fyi_batch *batch = device->batch;
    for (size_t i = 1; i < batch->memory_count; i++) {
        if (batch->unfreed_bytes[i] > 0)
            device->backend->free(device, batch->memories[i], batch->unfreed_bytes[i]);
        batch->memories[i] = NULL;
        batch->unfreed_bytes[i] = 0;
    }
    if (batch->code)
        batch->code->hold(batch->code, false);
    batch->code = NULL;
    batch->memory_count = 1;
    batch->data_bytes = 0;
    batch->work = batch->turns = batch->scratch_bytes = 0;
    batch->needs = 0;
    batch->piece_count = 0;
}

static void free_workspace(fy_device *device) {
    struct fyi_batch *batch = device->batch;
    if (batch->workspace)
        device->backend->free(device, batch->workspace, batch->workspace_bytes);
    batch->workspace = NULL;
    batch->workspace_bytes = 0;
}

bool fyi_batch_trim(fy_device *device) {
    struct fyi_batch *batch = device->batch;
    if (fyi_device_is_inherited(device))
        return false;
    fyi_latch_take(&batch->latch);
    bool frees = batch->workspace && batch->piece_count == 0;
    if (frees)
        free_workspace(device);
    fyi_latch_leave(&batch->latch);
    return frees;
}

void fyi_batch_close(fy_device *device) {
    empty(device);
    fyi_patches_forget(&device->batch->patches, NULL);
    free_workspace(device);
    free(device->batch->data);
    free(device->batch);
}

/* Memory is found while a piece is added, so that the call that needs it is the one to fail. */
static fy_status make_room(fy_device *device, size_t scratch_bytes) {
    struct fyi_batch *batch = device->batch;
    if (!batch->data && !(batch->data = fyi_allocate(DATA_BYTES)))
        return FY_ERR_MEMORY;
    if (DATA_BYTES + scratch_bytes <= batch->workspace_bytes)
        return FY_OK;
    size_t bytes = LEAST_SCRATCH_BYTES;
    while (bytes < scratch_bytes)
        bytes *= 2;
    void *memory;
    FYI_TRY(device->backend->allocate(device, DATA_BYTES + bytes, &memory));
    free_workspace(device);
    batch->workspace = memory;
    batch->workspace_bytes = DATA_BYTES + bytes;
    return FY_OK;
}

static fy_status upload(fy_device *device) {
    const struct fyi_batch *batch = device->batch;
    if (batch->data_bytes <= FY_CARRIED_BYTES)
        return FY_OK;
    return device->backend->write(device, (fyi_address){batch->workspace}, batch->data,
                                  batch->data_bytes);
}

static fy_status launch_tiles(fy_device *device, int64_t first, int64_t end, int64_t groups) {
    struct fyi_batch *batch = device->batch;
    size_t carried = batch->data_bytes <= FY_CARRIED_BYTES ? batch->data_bytes : 0;
    fy_batch_arguments arguments = {(int32_t)batch->piece_count,
                                    (int32_t)carried,
                                    first,
                                    end,
                                    DATA_BYTES,
                                    batch->scratch_bytes + FY_CARRIED_BYTES};
    memcpy(arguments.carried, batch->data, carried);
    batch->memories[0] = batch->workspace;
    fyi_launch launch = {
        batch->memories,  fyi_batch_memory_count(device), &arguments,
        sizeof arguments, {(size_t)groups, 1, 1},         {batch->group_size, 1, 1}};
    return device->backend->launch(device, batch->kernel, &launch);
}

static fy_status launch_together(fy_device *device) {
    if (device->batch->piece_count > 0) {
        FYI_TRY(upload(device));
        FYI_TRY(launch_tiles(device, 0, INT64_MAX, 1));
        empty(device);
    }
    return fyi_patches_send(device, &device->batch->patches);
}

/* In as many launches as the watchdog needs. */
static fy_status launch_alone(fy_device *device, const fyi_command *command) {
    fyi_piece *piece = command->launch.arguments;
    double share = (double)device->tuning.launch_steps / command->steps;
    int64_t each = share >= 1 ? piece->tiles : fyi_max(1, (int64_t)((double)piece->tiles * share));
    int64_t of_a_group = fyi_min(device->tuning.batch_turns / piece->tile_turns, piece->tiles);
    each = fyi_min(each, of_a_group * (int64_t)command->launch.groups[0]);
    FYI_TRY(upload(device));
    for (int64_t tiles; (tiles = fyi_min(each, piece->tiles - piece->tiles_done)) > 0;) {
        FYI_TRY(launch_tiles(device, piece->tiles_done, piece->tiles_done + tiles,
                             fyi_min(tiles, (int64_t)command->launch.groups[0])));
        fyi_watchdog_note(device, command->steps / (double)piece->tiles * (double)tiles);
        piece->tiles_done += tiles;
    }
    return FY_OK;
}

/* The count of the batch's memories if it is none of them. */
static size_t slot_of(const struct fyi_batch *batch, const void *memory) {
    size_t slot = 1;
    while (slot < batch->memory_count && batch->memories[slot] != memory)
        slot++;
    return slot;
}

static bool has_place_for(const fy_device *device, const fyi_command *command) {
    const struct fyi_batch *batch = device->batch;
    const fyi_piece *piece = command->launch.arguments;
    uint32_t needs = batch->needs | piece->needs;
    return batch->work < FULL_BATCH * device->tuning.tiny_work &&
           batch->turns + piece->tiles * piece->tile_turns <= device->tuning.batch_turns &&
           batch->data_bytes + command->launch.argument_bytes <= DATA_BYTES &&
           batch->memory_count + command->launch.memory_count <= fyi_batch_memory_count(device) &&
           ((needs & ~batch->serves) == 0 || (needs & ~piece->serves) == 0);
}

static void append(struct fyi_batch *batch, const fyi_command *command) {
    const fyi_launch *launch = &command->launch;
    const fyi_piece *piece = launch->arguments;
    char *data = batch->data + batch->data_bytes;
    memcpy(data, piece + 1, launch->argument_bytes - sizeof *piece);
    batch->data_bytes += launch->argument_bytes - sizeof *piece;
    for (size_t i = 0; i < launch->memory_count; i++) {
        uint64_t slot = slot_of(batch, launch->memories[i]);
        if (slot == batch->memory_count)
            batch->memories[batch->memory_count++] = launch->memories[i];
        memcpy(data + piece->first_slot + i * piece->slot_stride, &slot, sizeof slot);
    }
    batch->needs |= piece->needs;
    batch->work += piece->work;
    batch->turns += piece->tiles * piece->tile_turns;
    batch->scratch_bytes = fyi_max(batch->scratch_bytes, piece->scratch_bytes);
    batch->piece_count++;
    if (batch->code && (batch->needs & ~batch->serves) == 0)
        return;
    command->code->hold(command->code, true);
    if (batch->code)
        batch->code->hold(batch->code, false);
    batch->code = command->code;
    batch->kernel = command->handle;
    batch->serves = piece->serves;
    batch->group_size = launch->group_size[0];
}

/* Asked at each submission, as a recorded piece's memory may have been shared since. */
static bool uses_exposed_memory(const fyi_command *command) {
    for (size_t i = 0; i < command->launch.memory_count; i++)
        if (!command->owners[i] || command->owners[i]->is_exposed)
            return true;
    return false;
}

static fy_status add(fy_device *device, fyi_command *command) {
    struct fyi_batch *batch = device->batch;
    const fyi_piece *piece = command->launch.arguments;
    bool runs_alone = command->runs_alone || uses_exposed_memory(command);
    if (runs_alone || batch->patches.count > 0 || !has_place_for(device, command))
        FYI_TRY(launch_together(device));
    FYI_TRY(make_room(device, (size_t)(piece->scratch_bytes + FY_CARRIED_BYTES) *
                                  command->launch.groups[0]));
    command->shares_launch = batch->piece_count > 0;
    append(batch, command);
    if (!runs_alone)
        return FY_OK;
    fy_status status = launch_alone(device, command);
    empty(device);
    return status;
}

fy_status fyi_batch_add(fy_device *device, fyi_command *command) {
    fyi_latch_take(&device->batch->latch);
    fy_status status = add(device, command);
    fyi_latch_leave(&device->batch->latch);
    return status;
}

bool fyi_batch_patch(fy_device *device, fyi_address to, const void *element, size_t size,
                     const fyi_stretch *around) {
    fyi_latch_take(&device->batch->latch);
    bool added = fyi_patches_add(&device->batch->patches, to, element, size, around);
    fyi_latch_leave(&device->batch->latch);
    return added;
}

static bool is_empty(const struct fyi_batch *batch) {
    return batch->piece_count == 0 && batch->patches.count == 0;
}

fy_status fyi_batch_launch(fy_device *device) {
    if (is_empty(device->batch))
        return FY_OK;
    fyi_latch_take(&device->batch->latch);
    fy_status status = launch_together(device);
    fyi_latch_leave(&device->batch->latch);
    return status;
}

void fyi_batch_free(fy_device *device, void *memory, size_t bytes) {
    struct fyi_batch *batch = device->batch;
    if (is_empty(batch)) {
        device->backend->free(device, memory, bytes);
        return;
    }
    fyi_latch_take(&batch->latch);
    fyi_patches_forget(&batch->patches, memory);
    size_t slot = slot_of(batch, memory);
    if (slot == batch->memory_count) {
        device->backend->free(device, memory, bytes);
    } else {
        /* If the launch fails, the next call that needs it tries again and reports that. */
        fyi_error before;
        fyi_error_save(&before);
        batch->unfreed_bytes[slot] = bytes;
        launch_together(device);
        fyi_error_restore(&before);
    }
    fyi_latch_leave(&batch->latch);
}
