/* Starting the driver and describing its cards. No context is made here. */
#include "backends.h"
#include "cuda/card.h"

#include "platform/config.h"

#include <stdio.h>
#include <stdlib.h>

/* 0 where the driver cannot say. */
static int attribute(CUdevice card, CUdevice_attribute which) {
    int value = 0;
    return fyi_driver.cuDeviceGetAttribute(&value, which, card) == CUDA_SUCCESS ? value : 0;
}

static fyi_capabilities capabilities_of(CUdevice card, size_t memory_bytes) {
    return (fyi_capabilities){
        .gpu_shaped = true,
        .fp64 = true,
        .divides_exactly = true,
        .shuffles = true,
        .compute_units = attribute(card, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
        .max_group_size = (size_t)attribute(card, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
        .local_bytes = (size_t)attribute(card, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK),
        .argument_bytes = FYI_CUDA_ARGUMENT_BYTES,
        .memory_bytes = memory_bytes,
        .max_allocation = memory_bytes,
    };
}

static void identify(fyi_identity *identity, CUdevice card, int driver_version) {
    identity->family = FYI_FAMILY_NVIDIA;
    identity->is_gpu = true;
    identity->is_integrated = attribute(card, CU_DEVICE_ATTRIBUTE_INTEGRATED) != 0;
    identity->compute_major = attribute(card, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
    identity->compute_minor = attribute(card, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
    if (fyi_driver.cuDeviceGetName(identity->name, (int)sizeof identity->name - 1, card) !=
        CUDA_SUCCESS)
        snprintf(identity->name, sizeof identity->name, "NVIDIA GPU");
    snprintf(identity->vendor, sizeof identity->vendor, "NVIDIA Corporation");
    snprintf(identity->platform, sizeof identity->platform, "CUDA");
    snprintf(identity->driver_version, sizeof identity->driver_version, "%d.%d",
             FYI_CUDA_MAJOR(driver_version), FYI_CUDA_MINOR(driver_version));
    snprintf(identity->architecture, sizeof identity->architecture, "sm_%d%d",
             identity->compute_major, identity->compute_minor);
    snprintf(identity->pci_address, sizeof identity->pci_address, "%04x:%02x:%02x.0",
             attribute(card, CU_DEVICE_ATTRIBUTE_PCI_DOMAIN_ID) & 0xffff,
             attribute(card, CU_DEVICE_ATTRIBUTE_PCI_BUS_ID) & 0xff,
             attribute(card, CU_DEVICE_ATTRIBUTE_PCI_DEVICE_ID) & 0xff);
    CUuuid uuid;
    if (fyi_driver.cuDeviceGetUuid(&uuid, card) != CUDA_SUCCESS)
        return;
    for (size_t i = 0; i < sizeof uuid.bytes; i++)
        snprintf(identity->uuid + 2 * i, 3, "%02x", (unsigned char)uuid.bytes[i]);
}

/* Saved kernels are keyed on the platform version, so it names the compiler. */
static void choose_compiler(fyi_identity *identity, fyi_cuda_target *target, int driver_version) {
    fyi_reason reason;
    int architecture = 10 * identity->compute_major + identity->compute_minor;
    if (!fyi_nvrtc_choose(architecture, driver_version, target, &reason)) {
        snprintf(identity->unusable, sizeof identity->unusable, "%s", reason.text);
        return;
    }
    snprintf(identity->platform_version, sizeof identity->platform_version, "NVRTC %d.%d, %s_%d",
             FYI_CUDA_MAJOR(target->version), FYI_CUDA_MINOR(target->version),
             target->ptx ? "compute" : "sm", target->architecture);
}

static bool is_described(const fy_device *device) {
    const fyi_capabilities *found = &device->capabilities;
    return found->compute_units > 0 && found->max_group_size > 0 && found->local_bytes > 0 &&
           found->memory_bytes > 0 && device->identity.compute_major > 0;
}

static fy_device *new_device(int index, int driver_version) {
    CUdevice handle = 0;
    size_t memory_bytes = 0;
    CUresult result = fyi_driver.cuDeviceGet(&handle, index);
    if (result != CUDA_SUCCESS) {
        fyi_reason reason = fyi_cuda_describe(result);
        return fyi_fail_null(FY_ERR_DRIVER, "finding CUDA device %d: %s", index, reason.text);
    }
    fyi_driver.cuDeviceTotalMem(&memory_bytes, handle);

    fyi_card *card = fyi_allocate_zeroed(1, sizeof *card);
    fy_device *device = card ? fyi_device_new(&fyi_cuda_backend) : NULL;
    if (!device) {
        free(card);
        return NULL;
    }
    card->device = handle;
    fyi_mutex_init(&card->staging.mutex);
    fyi_mutex_init(&card->blas.library.mutex);
    fyi_mutex_init(&card->cufft.library.mutex);
    fyi_mutex_init(&card->cusolver.library.mutex);
    fyi_mutex_init(&card->cudnn.library.mutex);
    device->state = card;
    device->capabilities = capabilities_of(handle, memory_bytes);
    device->tuning =
        (fyi_tuning){.subgroup_width = attribute(handle, CU_DEVICE_ATTRIBUTE_WARP_SIZE),
                     .last_cache_bytes = attribute(handle, CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE)};
    device->identity.index = index;
    identify(&device->identity, handle, driver_version);
    choose_compiler(&device->identity, &card->target, driver_version);
    if (!is_described(device))
        snprintf(device->identity.unusable, sizeof device->identity.unusable,
                 "its driver failed to describe it");
    return device;
}

static CUresult start_driver(int *version, int *count) {
    FYI_CUDA_TRY(fyi_driver.cuInit(0));
    FYI_CUDA_TRY(fyi_driver.cuDriverGetVersion(version));
    FYI_CUDA_TRY(fyi_driver.cuDeviceGetCount(count));
    return *count > 0 ? CUDA_SUCCESS : CUDA_ERROR_NO_DEVICE;
}

fy_status fyi_cuda_list(void (*add)(fy_device *device)) {
    if (sizeof(void *) != sizeof(CUdeviceptr))
        return fyi_fail(FY_ERR_UNAVAILABLE, "native CUDA needs a 64-bit program");
    fyi_reason reason;
    if (!fyi_driver_load(&fyi_driver, fyi_config()->cuda_library, &reason))
        return fyi_fail(FY_ERR_UNAVAILABLE,
                        "no CUDA driver (%s); install NVIDIA's driver, 470 or later", reason.text);
    int version;
    int count;
    CUresult result = start_driver(&version, &count);
    if (result != CUDA_SUCCESS) {
        reason = fyi_cuda_describe(result);
        return fyi_fail(FY_ERR_UNAVAILABLE, "the CUDA driver offers no device (%s)", reason.text);
    }
    for (int index = 0; index < count; index++) {
        fy_device *device = new_device(index, version);
        if (!device)
            return fyi_last_failure();
        add(device);
    }
    return FY_OK;
}
