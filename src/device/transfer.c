/* Bytes to, from and between devices, as commands. */
#include "device/queue.h"

#include <stdlib.h>

#define STAGING_BYTES ((size_t)16 << 20)

static fy_status transfer(fy_device *device, fyi_command_kind kind, const char *label,
                          fyi_address address, void *arguments, size_t bytes) {
    fyi_command command = {
        kind, .label = label, .owners = &address.owner, .address = address,
        .launch = {.memory_count = 1, .arguments = arguments, .argument_bytes = bytes}};
    return bytes > 0 ? fyi_queue_submit(device, &command) : FY_OK;
}

fy_status fyi_queue_write(fy_device *device, fyi_address to, const void *data, size_t bytes) {
    return transfer(device, FYI_COMMAND_UPLOAD, "upload", to, (void *)data, bytes);
}

fy_status fyi_queue_read(fy_device *device, fyi_address from, void *data, size_t bytes) {
    return transfer(device, FYI_COMMAND_DOWNLOAD, "download", from, data, bytes);
}

static fy_status move_through_host(fy_device *device, fyi_address to, fy_device *source,
                                   fyi_address from, size_t bytes) {
    void *staging = fyi_allocate(bytes < STAGING_BYTES ? bytes : STAGING_BYTES);
    fy_status status = staging ? FY_OK : FY_ERR_MEMORY;
    while (status == FY_OK && bytes > 0) {
        size_t piece = bytes < STAGING_BYTES ? bytes : STAGING_BYTES;
        status = fyi_queue_read(source, from, staging, piece);
        if (status == FY_OK)
            status = fyi_queue_write(device, to, staging, piece);
        from.offset += piece;
        to.offset += piece;
        bytes -= piece;
    }
    free(staging);
    return status;
}

fy_status fyi_queue_move(fy_device *device, fyi_address to, fy_device *source, fyi_address from,
                         size_t bytes) {
    if (bytes == 0)
        return FY_OK;
    if (fyi_queue_is_recording(source))
        return fyi_recorder_refuse_answer(fyi_recorder_current(), "to");
    if (source->capabilities.host_memory) {
        FYI_TRY(fyi_queue_write(device, to, (char *)from.memory + from.offset, bytes));
        fyi_count_download(source, bytes);
    } else if (device->capabilities.host_memory) {
        FYI_TRY(fyi_queue_read(source, from, (char *)to.memory + to.offset, bytes));
        fyi_count_upload(device, bytes);
    } else if (source->backend == device->backend && device->backend->copy_from_peer) {
        fyi_fetch fetch = {source, from, bytes};
        return transfer(device, FYI_COMMAND_FETCH, "peer_copy", to, &fetch, sizeof fetch);
    } else {
        return move_through_host(device, to, source, from, bytes);
    }
    return FY_OK;
}
