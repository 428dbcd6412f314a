/* Small work that shares a launch. A *piece* is data for an interpreter kernel. A device collects
 * pieces in order, and launches them together before anything else reaches its backend's queue, so
 * the order of work is that of the calls. */
#ifndef FYI_BATCH_H
#define FYI_BATCH_H

#include "device/command.h"
#include "device/patch.h"

#define FYI_MAX_PIECE_BYTES 32768
/* Of an interpreter kernel, with the batch's own, which comes first. Apple's GPUs take no more. */
#define FYI_MAX_BATCH_MEMORIES 31

/* The arguments of FYI_COMMAND_PIECE are this, and then the data. The command has the kernel, its
 * grid, and the memories, which may repeat. */
typedef struct fyi_piece {
    /* Kernels are interchangeable where what they serve has every bit that the pieces need. */
    uint32_t needs;
    uint32_t serves;
    /* The data has 8 bytes for each memory, to be filled with its place among the kernel's. */
    uint32_t first_slot;
    uint32_t slot_stride;
    int64_t work; /* as the tuning counts it */
    int64_t tiles;
    int64_t tile_turns;    /* of the interpreter, for each */
    int64_t tiles_done;    /* by launches before one that failed */
    int64_t scratch_bytes; /* for each group; a multiple of 64 */
} fyi_piece;

fy_status fyi_batch_open(fy_device *device);
void fyi_batch_close(fy_device *device);
bool fyi_batch_trim(fy_device *device);

static inline size_t fyi_batch_memory_count(const fy_device *device) {
    int most = device->capabilities.max_memories;
    return (size_t)(most > 0 ? fyi_min(most, FYI_MAX_BATCH_MEMORIES) : FYI_MAX_BATCH_MEMORIES);
}

/* For device/command.c. It sets the command's `shares_launch`. */
fy_status fyi_batch_add(fy_device *device, fyi_command *command);

/* fyi_patches_add, for the device's batch. */
bool fyi_batch_patch(fy_device *device, fyi_address to, const void *element, size_t size,
                     const fyi_stretch *around);

/* Launches what has been collected. After a failure the batch still has it all. */
fy_status fyi_batch_launch(fy_device *device);

/* The backend's `free`, for memory that a piece may still need. */
void fyi_batch_free(fy_device *device, void *memory, size_t bytes);

#endif
