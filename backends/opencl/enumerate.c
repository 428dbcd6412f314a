/* Listing OpenCL devices, and turning what each driver says into capabilities. */
#include "backends.h"
#include "opencl/opencl.h"

#include "platform/config.h"
#include "platform/signals.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_PLATFORMS 64
#define MAX_PLATFORM_DEVICES 256

/* A device being described. */
typedef struct survey {
    cl_device_id id;
    fyi_cl_device *state;
    fyi_identity *identity;
    fyi_capabilities *capabilities;
    const char *extensions;
    bool on_apple;
    bool on_mesa; /* or on Microsoft's layer over Direct3D, which is built from it */
    cl_int *trouble;
} survey;

/* A question that the driver does not know has the answer 0. One that it fails has none. */
static bool is_answered(cl_int code, cl_int *trouble) {
    if (code == FYI_CL_OUT_OF_RESOURCES || code == FYI_CL_OUT_OF_HOST_MEMORY)
        *trouble = code;
    return code == 0;
}

static bool query(const survey *device, cl_uint what, void *value, size_t bytes) {
    memset(value, 0, bytes);
    return is_answered(fyi_cl.GetDeviceInfo(device->id, what, bytes, value, NULL), device->trouble);
}

static cl_uint query_uint(const survey *device, cl_uint what) {
    cl_uint value;
    query(device, what, &value, sizeof value);
    return value;
}

static cl_ulong query_ulong(const survey *device, cl_uint what) {
    cl_ulong value;
    query(device, what, &value, sizeof value);
    return value;
}

static size_t query_size(const survey *device, cl_uint what) {
    size_t value;
    query(device, what, &value, sizeof value);
    return value;
}

/* Drivers pad some names with spaces, on either side. */
static void copy_trimmed(char *to, size_t capacity, const char *text) {
    text += strspn(text, " ");
    size_t length = strlen(text);
    while (length > 0 && text[length - 1] == ' ')
        length--;
    snprintf(to, capacity, "%.*s", (int)length, text);
}

static void query_text(const survey *device, cl_uint what, char *text, size_t capacity) {
    char whole[1024] = "";
    query(device, what, whole, sizeof whole - 1);
    copy_trimmed(text, capacity, whole);
}

static void platform_text(cl_platform_id platform, cl_uint what, char *text, size_t capacity,
                          cl_int *trouble) {
    char whole[1024] = "";
    is_answered(fyi_cl.GetPlatformInfo(platform, what, sizeof whole - 1, whole, NULL), trouble);
    copy_trimmed(text, capacity, whole);
}

static char *query_extensions(cl_device_id id, cl_int *trouble) {
    size_t bytes = 0;
    is_answered(fyi_cl.GetDeviceInfo(id, FYI_CL_DEVICE_EXTENSIONS, 0, NULL, &bytes), trouble);
    char *extensions = fyi_allocate_zeroed(bytes + 1, 1);
    if (extensions)
        is_answered(fyi_cl.GetDeviceInfo(id, FYI_CL_DEVICE_EXTENSIONS, bytes, extensions, NULL),
                    trouble);
    return extensions;
}

static bool has_extension(const survey *device, const char *name) {
    size_t length = strlen(name);
    for (const char *at = device->extensions; (at = strstr(at, name)) != NULL; at += length)
        if (at[length] == ' ' || at[length] == '\0')
            return true;
    return false;
}

static fyi_family find_family(const survey *device) {
    /* Apple's platform has vendor numbers of its own. */
    static const struct {
        cl_uint pci_vendor;
        cl_uint apple_vendor;
        const char *name;
        fyi_family family;
    } makers[] = {
        {0x10DE, 0x1022700, "NVIDIA", FYI_FAMILY_NVIDIA},
        {0x1002, 0x1021E00, "AMD", FYI_FAMILY_AMD},
        {0x8086, 0x1024500, "Intel", FYI_FAMILY_INTEL},
        {0x106B, 0x1027F00, "Apple", FYI_FAMILY_APPLE},
    };
    /* PoCL gives the processor's maker as the vendor. */
    if (strcmp(device->identity->platform, "Portable Computing Language") == 0)
        return FYI_FAMILY_POCL;
    cl_uint vendor = query_uint(device, FYI_CL_DEVICE_VENDOR_ID);
    for (size_t i = 0; i < FYI_COUNT(makers); i++)
        if (vendor == makers[i].pci_vendor || vendor == makers[i].apple_vendor ||
            strncmp(device->identity->vendor, makers[i].name, strlen(makers[i].name)) == 0)
            return makers[i].family;
    return FYI_FAMILY_OTHER;
}

/* Fills the domain, the bus, the device and the function. */
static bool find_pci_address(const survey *device, cl_uint address[4]) {
    if (has_extension(device, "cl_khr_pci_bus_info") &&
        query(device, FYI_CL_DEVICE_PCI_BUS_INFO_KHR, address, 4 * sizeof address[0]))
        return true;
    if (has_extension(device, "cl_nv_device_attribute_query") &&
        query(device, FYI_CL_DEVICE_PCI_BUS_ID_NV, &address[1], sizeof address[1])) {
        cl_uint slot = query_uint(device, FYI_CL_DEVICE_PCI_SLOT_ID_NV);
        address[0] = query_uint(device, FYI_CL_DEVICE_PCI_DOMAIN_ID_NV);
        address[2] = slot >> 3;
        address[3] = slot & 7;
        return true;
    }
    struct {
        cl_uint type; /* 1 for PCI Express */
        unsigned char unused[17];
        unsigned char place[3];
    } topology;
    if (!has_extension(device, "cl_amd_device_attribute_query") ||
        !query(device, FYI_CL_DEVICE_TOPOLOGY_AMD, &topology, sizeof topology) ||
        topology.type != 1)
        return false;
    address[0] = 0;
    for (int i = 0; i < 3; i++)
        address[i + 1] = topology.place[i];
    return true;
}

static void describe_card(const survey *device) {
    fyi_identity *identity = device->identity;
    static const unsigned char no_uuid[16];
    unsigned char uuid[16];
    if (has_extension(device, "cl_khr_device_uuid") &&
        query(device, FYI_CL_DEVICE_UUID_KHR, uuid, sizeof uuid) &&
        memcmp(uuid, no_uuid, sizeof uuid) != 0)
        for (size_t i = 0; i < sizeof uuid; i++)
            snprintf(identity->uuid + 2 * i, 3, "%02x", uuid[i]);

    cl_uint address[4];
    if (find_pci_address(device, address))
        snprintf(identity->pci_address, sizeof identity->pci_address, "%04x:%02x:%02x.%x",
                 address[0] & 0xFFFF, address[1] & 0xFF, address[2] & 0xFF, address[3] & 0xF);

    if (has_extension(device, "cl_nv_device_attribute_query")) {
        identity->compute_major =
            (int)query_uint(device, FYI_CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV);
        identity->compute_minor =
            (int)query_uint(device, FYI_CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV);
        snprintf(identity->architecture, sizeof identity->architecture, "sm_%d%d",
                 identity->compute_major, identity->compute_minor);
    }
    if (has_extension(device, "cl_amd_device_attribute_query")) {
        /* AMD's device name is the chip's code, followed by features after colons. */
        snprintf(identity->architecture, sizeof identity->architecture, "%.*s",
                 (int)strcspn(identity->name, ":"), identity->name);
        char board[sizeof identity->name];
        query_text(device, FYI_CL_DEVICE_BOARD_NAME_AMD, board, sizeof board);
        if (board[0])
            memcpy(identity->name, board, sizeof board);
    }
}

static void describe_identity(const survey *device) {
    fyi_identity *identity = device->identity;
    query_text(device, FYI_CL_DEVICE_NAME, identity->name, sizeof identity->name);
    query_text(device, FYI_CL_DEVICE_VENDOR, identity->vendor, sizeof identity->vendor);
    query_text(device, FYI_CL_DRIVER_VERSION, identity->driver_version,
               sizeof identity->driver_version);
    identity->family = find_family(device);
    identity->has_generic_driver = device->on_mesa || identity->family == FYI_FAMILY_POCL;
    /* A simulator claims every type at once, and is no GPU. */
    cl_ulong type = query_ulong(device, FYI_CL_DEVICE_TYPE);
    identity->is_cpu = (type & FYI_CL_DEVICE_TYPE_CPU) != 0;
    identity->is_gpu = (type & FYI_CL_DEVICE_TYPE_GPU) != 0 && !identity->is_cpu;
    identity->is_integrated =
        identity->is_gpu && query_uint(device, FYI_CL_DEVICE_HOST_UNIFIED_MEMORY) != 0;
    describe_card(device);
}

static bool is_before_1_2(const char *version) {
    return strncmp(version, "OpenCL 1.0", 10) == 0 || strncmp(version, "OpenCL 1.1", 10) == 0;
}

static const char *find_obstacle(const survey *device) {
    char version[32];
    char profile[32];
    query_text(device, FYI_CL_DEVICE_VERSION, version, sizeof version);
    query_text(device, FYI_CL_DEVICE_PROFILE, profile, sizeof profile);
    if (is_before_1_2(version) || is_before_1_2(device->identity->platform_version))
        return "its driver is older than OpenCL 1.2; install a newer one";
    if (strcmp(profile, "EMBEDDED_PROFILE") == 0 && !has_extension(device, "cles_khr_int64"))
        return "it has no 64-bit integers";
    if (!query_uint(device, FYI_CL_DEVICE_AVAILABLE))
        return "its driver reports it as not available";
    if (!query_uint(device, FYI_CL_DEVICE_COMPILER_AVAILABLE))
        return "its driver has no compiler";
    const uint16_t one = 1;
    if ((query_uint(device, FYI_CL_DEVICE_ENDIAN_LITTLE) != 0) != *(const unsigned char *)&one)
        return "its byte order differs from the host's";
    return "";
}

static void describe_capabilities(const survey *device) {
    fyi_capabilities *capabilities = device->capabilities;
    /* Mesa's CPU device runs work-items in vector lanes as a GPU does, and cuts long loops short.
     */
    capabilities->gpu_shaped = !device->identity->is_cpu || device->on_mesa ||
                               fyi_config()->kernel_shape == FY_KERNEL_SHAPE_GPU;
    capabilities->fp64 = has_extension(device, "cl_khr_fp64");
    capabilities->compute_units =
        (int)fyi_max(1, query_uint(device, FYI_CL_DEVICE_MAX_COMPUTE_UNITS));

    size_t item_sizes[16];
    query(device, FYI_CL_DEVICE_MAX_WORK_ITEM_SIZES, item_sizes, sizeof item_sizes);
    size_t group_size = query_size(device, FYI_CL_DEVICE_MAX_WORK_GROUP_SIZE);
    capabilities->max_group_size =
        (size_t)fyi_max(1, fyi_min((int64_t)group_size, (int64_t)item_sizes[0]));
    capabilities->local_bytes = (size_t)query_ulong(device, FYI_CL_DEVICE_LOCAL_MEM_SIZE);
    capabilities->argument_bytes = query_size(device, FYI_CL_DEVICE_MAX_PARAMETER_SIZE);
    capabilities->memory_bytes = query_ulong(device, FYI_CL_DEVICE_GLOBAL_MEM_SIZE);
    capabilities->max_allocation = query_ulong(device, FYI_CL_DEVICE_MAX_MEM_ALLOC_SIZE);
}

/* kernels/dialect/subgroups.h has a form for each of these. */
static void describe_subgroups(const survey *device) {
    char version[32];
    query_text(device, FYI_CL_DEVICE_VERSION, version, sizeof version);
    bool as_intel =
        has_extension(device, "cl_intel_subgroups") && device->identity->family == FYI_FAMILY_INTEL;
    bool as_amd = has_extension(device, "cl_khr_subgroups") &&
                  has_extension(device, "cl_amd_device_attribute_query");
    bool as_standard =
        has_extension(device, "cl_khr_subgroup_shuffle") && strncmp(version, "OpenCL 3.", 9) == 0;
    device->state->shuffles_in_3_0 = as_standard && !as_intel && !as_amd;
    device->capabilities->shuffles =
        device->capabilities->gpu_shaped && (as_intel || as_amd || as_standard);
}

/* OpenCL tells of one cache and not of its level, so a CPU's are left to the system. */
static fyi_tuning ask_for_tuning(const survey *device) {
    /* CLBlast compiles for seconds in every process, and has no way to keep the result. */
    fyi_tuning tuning = {.library_work = INT64_C(1) << 24};
    if (!device->capabilities->gpu_shaped)
        tuning.vector_bytes =
            4 * (int64_t)query_uint(device, FYI_CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT);
    if (!device->identity->is_cpu)
        tuning.last_cache_bytes = (int64_t)query_ulong(device, FYI_CL_DEVICE_GLOBAL_MEM_CACHE_SIZE);
    if (has_extension(device, "cl_nv_device_attribute_query"))
        tuning.subgroup_width = query_uint(device, FYI_CL_DEVICE_WARP_SIZE_NV);
    if (has_extension(device, "cl_amd_device_attribute_query"))
        tuning.subgroup_width = query_uint(device, FYI_CL_DEVICE_WAVEFRONT_WIDTH_AMD);
    /* llvmpipe silently ends a work-item's loops after 65,535 turns in all, and was seen to count
     * about ten for each turn that reads global memory. It also enters the loops of branches that
     * are not taken, of which a turn of the interpreter has hundreds. */
    if (device->on_mesa && device->identity->is_cpu) {
        tuning.item_turns = 4096;
        tuning.batch_turns = 96;
        /* Version 22.3 allows no kernel a larger group, and translates a kernel anew at each
         * launch, which takes milliseconds for the interpreter. */
        tuning.group_size = 32;
        tuning.hot_launches = 256;
    }
    return tuning;
}

/* Without the instruction a driver emulates fma, at tens of times the cost of mad. Adreno and Mali
 * are reported to be as slow whatever they say of themselves. Mesa emulates it on a CPU too, and
 * takes minutes to compile a few hundred. */
static bool has_slow_fma(const survey *device) {
    const fyi_identity *identity = device->identity;
    bool claimed = (query_ulong(device, FYI_CL_DEVICE_SINGLE_FP_CONFIG) & FYI_CL_FP_FMA) != 0;
    return (identity->is_gpu || device->on_mesa) &&
           (!claimed || strstr(identity->name, "Adreno") || strstr(identity->name, "Mali"));
}

/* Sharing pages is reported broken on Arm's and NVIDIA's integrated GPUs, and Mesa may copy them,
 * so only the makers that document it get to. */
static size_t shared_page_bytes(const survey *device) {
    const fyi_identity *identity = device->identity;
    bool is_known = identity->family == FYI_FAMILY_INTEL || identity->family == FYI_FAMILY_AMD ||
                    identity->family == FYI_FAMILY_APPLE;
    if (device->on_mesa || !(identity->is_cpu || (identity->is_integrated && is_known)))
        return 0;
    return device->on_apple ? 16384 : 4096;
}

/* These makers' drivers convert f16 by an instruction, and keep its denormals. */
static bool converts_half(const survey *device) {
    const fyi_identity *identity = device->identity;
    return identity->family != FYI_FAMILY_OTHER && !identity->has_generic_driver;
}

static void describe_quirks(const survey *device) {
    fyi_cl_device *state = device->state;
    const fyi_identity *identity = device->identity;
    fyi_capabilities *capabilities = device->capabilities;
    state->runs_in_host_memory = identity->is_cpu && !device->on_mesa;
    state->shared_page_bytes = shared_page_bytes(device);
    state->is_pocl_cpu = identity->family == FYI_FAMILY_POCL && identity->is_cpu;
    capabilities->repeats_first_item = state->is_pocl_cpu;
    capabilities->repeats_loads =
        capabilities->repeats_first_item && strtol(identity->driver_version, NULL, 10) >= 7;
    capabilities->compiler_forks = identity->family == FYI_FAMILY_POCL;
    state->needs_host_clock = device->on_mesa;
    state->is_discrete = identity->is_gpu && !identity->is_integrated;
    state->has_usable_binaries = !(device->on_apple && identity->is_cpu);
    state->reports_free_memory = has_extension(device, "cl_amd_device_attribute_query");
    /* Apple silicon counts ticks of a 24 MHz clock where the standard has nanoseconds. */
    bool apple_silicon = device->on_apple && identity->family == FYI_FAMILY_APPLE;
    state->seconds_per_tick = apple_silicon && identity->is_gpu ? 1 / 24e6 : 1e-9;
    /* Its kernels become Metal's, which have 31 slots for buffers. The struct takes one, and two
     * are left to the driver. */
    capabilities->max_memories = apple_silicon && identity->is_gpu ? 28 : 0;

    /* Intel's driver gives buffers above 4 GB for a flag, but only kernels built for them address
     * them rightly. */
    state->ordinary_allocation = capabilities->max_allocation;
    bool beyond_4_gb = state->is_discrete && strncmp(identity->platform, "Intel", 5) == 0 &&
                       capabilities->memory_bytes > (uint64_t)4 << 30;
    if (beyond_4_gb)
        capabilities->max_allocation = capabilities->memory_bytes;

    /* Asking for exact division where the device does not offer it fails the build. */
    bool exact = (query_ulong(device, FYI_CL_DEVICE_SINGLE_FP_CONFIG) &
                  FYI_CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0;
    capabilities->divides_exactly = exact;
    /* PoCL's clang prints "1 error generated" unless it gets an option that PoCL does not know.
     * PoCL checks words between spaces and clang gets words between any blanks, hence the tab. */
    bool quiet = identity->family == FYI_FAMILY_POCL;
    bool intel_cpu = identity->is_cpu && strncmp(identity->platform, "Intel", 5) == 0;
    snprintf(state->build_options, sizeof state->build_options, "-cl-std=CL1.2 -w%s%s%s%s%s%s",
             intel_cpu ? " -DFY_INTEL_CPU=1" : "", has_slow_fma(device) ? " -DFY_SLOW_FMA=1" : "",
             converts_half(device) ? " -DFY_CONVERTS_HALF=1" : "",
             exact ? " -cl-fp32-correctly-rounded-divide-sqrt" : "",
             beyond_4_gb ? " -cl-intel-greater-than-4GB-buffer-required" : "",
             quiet ? " -DFY_QUIET=1\t-fno-caret-diagnostics" : "");
}

static void describe(fy_device *device, const char *extensions, cl_int trouble) {
    fyi_cl_device *state = fyi_cl_state(device);
    fyi_identity *identity = &device->identity;
    char maker[64];
    platform_text(state->platform, FYI_CL_PLATFORM_VENDOR, maker, sizeof maker, &trouble);
    platform_text(state->platform, FYI_CL_PLATFORM_NAME, identity->platform,
                  sizeof identity->platform, &trouble);
    platform_text(state->platform, FYI_CL_PLATFORM_VERSION, identity->platform_version,
                  sizeof identity->platform_version, &trouble);
    const survey subject = {.id = state->id,
                            .state = state,
                            .identity = identity,
                            .capabilities = &device->capabilities,
                            .extensions = extensions,
                            .trouble = &trouble,
                            .on_apple = strcmp(identity->platform, "Apple") == 0,
                            .on_mesa = strncmp(maker, "Mesa", 4) == 0 ||
                                       strcmp(identity->platform, "OpenCLOn12") == 0};
    describe_identity(&subject);
    describe_capabilities(&subject);
    describe_subgroups(&subject);
    describe_quirks(&subject);
    device->tuning = ask_for_tuning(&subject);
    snprintf(identity->unusable, sizeof identity->unusable, "%s", find_obstacle(&subject));
    if (trouble != 0)
        snprintf(identity->unusable, sizeof identity->unusable,
                 "its driver failed to describe it: %s", fyi_cl_error_name(trouble));
}

fy_device *fyi_cl_new_device(cl_platform_id platform, cl_device_id id) {
    cl_int trouble = 0;
    char *extensions = query_extensions(id, &trouble);
    fyi_cl_device *state = extensions ? fyi_allocate_zeroed(1, sizeof *state) : NULL;
    fy_device *device = state ? fyi_device_new(&fyi_opencl_backend) : NULL;
    if (device) {
        state->platform = platform;
        state->id = id;
        fyi_mutex_init(&state->queues.mutex);
        fyi_mutex_init(&state->staging.mutex);
        fyi_mutex_init(&state->blas.mutex);
        device->state = state;
        describe(device, extensions, trouble);
    } else {
        free(state);
    }
    free(extensions);
    return device;
}

static fy_status list_platforms(void (*add)(fy_device *device)) {
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint platform_count = 0;
    cl_int code = fyi_cl.GetPlatformIDs(MAX_PLATFORMS, platforms, &platform_count);
    if (code != 0 && code != FYI_CL_PLATFORM_NOT_FOUND_KHR)
        return fyi_fail(FY_ERR_UNAVAILABLE, "OpenCL failed to list its platforms: %s (%d)",
                        fyi_cl_error_name(code), (int)code);
    if (code != 0 || platform_count == 0)
        return fyi_fail(FY_ERR_UNAVAILABLE,
                        "OpenCL has no platform; install your GPU's OpenCL driver, or PoCL "
                        "(Debian: pocl-opencl-icd). In a container, the driver needs its file "
                        "in /etc/OpenCL/vendors");
    bool found = false;
    for (cl_uint p = 0; p < platform_count && p < MAX_PLATFORMS; p++) {
        cl_device_id ids[MAX_PLATFORM_DEVICES];
        cl_uint count = 0;
        /* A platform that is broken or empty must not hide the others. */
        if (fyi_cl.GetDeviceIDs(platforms[p], FYI_CL_DEVICE_TYPE_ALL, MAX_PLATFORM_DEVICES, ids,
                                &count) != 0)
            continue;
        for (cl_uint d = 0; d < count && d < MAX_PLATFORM_DEVICES; d++) {
            fy_device *device = fyi_cl_new_device(platforms[p], ids[d]);
            if (!device)
                return FY_ERR_MEMORY;
            device->identity.platform_index = (int)p;
            device->identity.index = (int)d;
            add(device);
            found = true;
        }
    }
    if (!found)
        return fyi_fail(FY_ERR_UNAVAILABLE,
                        "no OpenCL platform (of %u) lists a device; install your GPU's OpenCL "
                        "driver, or PoCL (Debian: pocl-opencl-icd). PoCL needs a cache folder that "
                        "it can write (POCL_CACHE_DIR), and rusticl needs RUSTICL_ENABLE",
                        (unsigned)platform_count);
    return FY_OK;
}

fy_status fyi_cl_list(void (*add)(fy_device *device)) {
    fyi_signals_save();
    fy_status status = fyi_cl_load();
    if (status == FY_OK)
        status = list_platforms(add);
    fyi_signals_restore();
    return status;
}
