/* The part of OpenCL 1.2 that Ferry uses, declared here so that it builds with no SDK. A test
 * compares all of it with the Khronos headers, which it includes first. */
#ifndef FYI_OPENCL_API_H
#define FYI_OPENCL_API_H

#include "base/base.h"

#ifdef _WIN32
#define FYI_CL_CALL __stdcall
#else
#define FYI_CL_CALL
#endif

#ifndef CL_VERSION_1_2
typedef int32_t cl_int;
typedef uint32_t cl_uint;
typedef uint64_t cl_ulong;
typedef struct _cl_platform_id *cl_platform_id;
typedef struct _cl_device_id *cl_device_id;
typedef struct _cl_context *cl_context;
typedef struct _cl_command_queue *cl_command_queue;
typedef struct _cl_mem *cl_mem;
typedef struct _cl_program *cl_program;
typedef struct _cl_kernel *cl_kernel;
typedef struct _cl_event *cl_event;
#endif

/* Each name stands for CL_name in the standard, and FYI_CL_name here. */
#define FYI_CL_ERRORS(X)                              \
    X(DEVICE_NOT_FOUND, -1)                           \
    X(DEVICE_NOT_AVAILABLE, -2)                       \
    X(COMPILER_NOT_AVAILABLE, -3)                     \
    X(MEM_OBJECT_ALLOCATION_FAILURE, -4)              \
    X(OUT_OF_RESOURCES, -5)                           \
    X(OUT_OF_HOST_MEMORY, -6)                         \
    X(PROFILING_INFO_NOT_AVAILABLE, -7)               \
    X(BUILD_PROGRAM_FAILURE, -11)                     \
    X(MAP_FAILURE, -12)                               \
    X(EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, -14) \
    X(INVALID_VALUE, -30)                             \
    X(INVALID_PLATFORM, -32)                          \
    X(INVALID_DEVICE, -33)                            \
    X(INVALID_CONTEXT, -34)                           \
    X(INVALID_QUEUE_PROPERTIES, -35)                  \
    X(INVALID_COMMAND_QUEUE, -36)                     \
    X(INVALID_MEM_OBJECT, -38)                        \
    X(INVALID_BINARY, -42)                            \
    X(INVALID_BUILD_OPTIONS, -43)                     \
    X(INVALID_PROGRAM_EXECUTABLE, -45)                \
    X(INVALID_KERNEL_NAME, -46)                       \
    X(INVALID_KERNEL, -48)                            \
    X(INVALID_ARG_INDEX, -49)                         \
    X(INVALID_ARG_VALUE, -50)                         \
    X(INVALID_ARG_SIZE, -51)                          \
    X(INVALID_KERNEL_ARGS, -52)                       \
    X(INVALID_WORK_GROUP_SIZE, -54)                   \
    X(INVALID_WORK_ITEM_SIZE, -55)                    \
    X(INVALID_EVENT, -58)                             \
    X(INVALID_OPERATION, -59)                         \
    X(INVALID_BUFFER_SIZE, -61)                       \
    X(INVALID_GLOBAL_WORK_SIZE, -63)                  \
    X(PLATFORM_NOT_FOUND_KHR, -1001)

#define FYI_CL_CONSTANTS(X)                        \
    X(COMPLETE, 0)                                 \
    X(PLATFORM_VERSION, 0x0901)                    \
    X(PLATFORM_NAME, 0x0902)                       \
    X(PLATFORM_VENDOR, 0x0903)                     \
    X(DEVICE_TYPE_CPU, 1 << 1)                     \
    X(DEVICE_TYPE_GPU, 1 << 2)                     \
    X(DEVICE_TYPE, 0x1000)                         \
    X(DEVICE_VENDOR_ID, 0x1001)                    \
    X(DEVICE_MAX_COMPUTE_UNITS, 0x1002)            \
    X(DEVICE_MAX_WORK_GROUP_SIZE, 0x1004)          \
    X(DEVICE_MAX_WORK_ITEM_SIZES, 0x1005)          \
    X(DEVICE_MAX_MEM_ALLOC_SIZE, 0x1010)           \
    X(DEVICE_MAX_PARAMETER_SIZE, 0x1017)           \
    X(DEVICE_SINGLE_FP_CONFIG, 0x101B)             \
    X(DEVICE_GLOBAL_MEM_CACHE_SIZE, 0x101E)        \
    X(DEVICE_GLOBAL_MEM_SIZE, 0x101F)              \
    X(DEVICE_LOCAL_MEM_SIZE, 0x1023)               \
    X(DEVICE_ENDIAN_LITTLE, 0x1026)                \
    X(DEVICE_AVAILABLE, 0x1027)                    \
    X(DEVICE_COMPILER_AVAILABLE, 0x1028)           \
    X(DEVICE_NAME, 0x102B)                         \
    X(DEVICE_VENDOR, 0x102C)                       \
    X(DRIVER_VERSION, 0x102D)                      \
    X(DEVICE_PROFILE, 0x102E)                      \
    X(DEVICE_VERSION, 0x102F)                      \
    X(DEVICE_EXTENSIONS, 0x1030)                   \
    X(DEVICE_PLATFORM, 0x1031)                     \
    X(DEVICE_HOST_UNIFIED_MEMORY, 0x1035)          \
    X(DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, 0x103A)    \
    X(DEVICE_UUID_KHR, 0x106A)                     \
    X(DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, 0x4000)  \
    X(DEVICE_COMPUTE_CAPABILITY_MINOR_NV, 0x4001)  \
    X(DEVICE_WARP_SIZE_NV, 0x4003)                 \
    X(DEVICE_BOARD_NAME_AMD, 0x4038)               \
    X(DEVICE_GLOBAL_FREE_MEMORY_AMD, 0x4039)       \
    X(DEVICE_WAVEFRONT_WIDTH_AMD, 0x4043)          \
    X(DEVICE_PCI_BUS_INFO_KHR, 0x410F)             \
    X(FP_FMA, 1 << 5)                              \
    X(FP_CORRECTLY_ROUNDED_DIVIDE_SQRT, 1 << 7)    \
    X(CONTEXT_PLATFORM, 0x1084)                    \
    X(QUEUE_CONTEXT, 0x1090)                       \
    X(QUEUE_DEVICE, 0x1091)                        \
    X(QUEUE_PROPERTIES, 0x1093)                    \
    X(QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 1 << 0) \
    X(QUEUE_PROFILING_ENABLE, 1 << 1)              \
    X(MEM_READ_WRITE, 1 << 0)                      \
    X(MEM_WRITE_ONLY, 1 << 1)                      \
    X(MEM_READ_ONLY, 1 << 2)                       \
    X(MEM_USE_HOST_PTR, 1 << 3)                    \
    X(MEM_ALLOC_HOST_PTR, 1 << 4)                  \
    X(MEM_OBJECT_BUFFER, 0x10F0)                   \
    X(MEM_TYPE, 0x1100)                            \
    X(MEM_FLAGS, 0x1101)                           \
    X(MEM_SIZE, 0x1102)                            \
    X(MEM_CONTEXT, 0x1106)                         \
    X(MAP_READ, 1 << 0)                            \
    X(MAP_WRITE, 1 << 1)                           \
    X(PROGRAM_BINARY_SIZES, 0x1165)                \
    X(PROGRAM_BINARIES, 0x1166)                    \
    X(PROGRAM_BUILD_LOG, 0x1183)                   \
    X(KERNEL_WORK_GROUP_SIZE, 0x11B0)              \
    X(KERNEL_LOCAL_MEM_SIZE, 0x11B2)               \
    X(EVENT_COMMAND_EXECUTION_STATUS, 0x11D3)      \
    X(PROFILING_COMMAND_END, 0x1283)

#define FYI_CL_ENUMERATOR(name, value) FYI_CL_##name = (value),
enum {
    FYI_CL_ERRORS(FYI_CL_ENUMERATOR) FYI_CL_CONSTANTS(FYI_CL_ENUMERATOR)
};

#define FYI_CL_DEVICE_TYPE_ALL 0xFFFFFFFFu

/* Vendors' values that the Khronos headers lack. */
enum {
    FYI_CL_DEVICE_PCI_BUS_ID_NV = 0x4008,
    FYI_CL_DEVICE_PCI_SLOT_ID_NV = 0x4009,
    FYI_CL_DEVICE_PCI_DOMAIN_ID_NV = 0x400A,
    FYI_CL_DEVICE_TOPOLOGY_AMD = 0x4037,
    FYI_CL_MEM_ALLOW_UNRESTRICTED_SIZE_INTEL = 1 << 23
};

/* The parameters that end every query, and every command. */
#define FYI_CL_ANSWER size_t, void *, size_t *
#define FYI_CL_EVENTS cl_uint, const cl_event *, cl_event *

/* clang-format off */
#define FYI_CL_FUNCTIONS(X) \
    X(cl_int, GetPlatformIDs, (cl_uint, cl_platform_id *, cl_uint *)) \
    X(cl_int, GetPlatformInfo, (cl_platform_id, cl_uint, FYI_CL_ANSWER)) \
    X(cl_int, GetDeviceIDs, (cl_platform_id, cl_ulong, cl_uint, cl_device_id *, cl_uint *)) \
    X(cl_int, GetDeviceInfo, (cl_device_id, cl_uint, FYI_CL_ANSWER)) \
    X(cl_context, CreateContext, (const intptr_t *, cl_uint, const cl_device_id *, \
        void (FYI_CL_CALL *)(const char *, const void *, size_t, void *), void *, cl_int *)) \
    X(cl_int, RetainContext, (cl_context)) \
    X(cl_int, ReleaseContext, (cl_context)) \
    X(cl_command_queue, CreateCommandQueue, (cl_context, cl_device_id, cl_ulong, cl_int *)) \
    X(cl_int, GetCommandQueueInfo, (cl_command_queue, cl_uint, FYI_CL_ANSWER)) \
    X(cl_int, RetainCommandQueue, (cl_command_queue)) \
    X(cl_int, ReleaseCommandQueue, (cl_command_queue)) \
    X(cl_mem, CreateBuffer, (cl_context, cl_ulong, size_t, void *, cl_int *)) \
    X(cl_int, GetMemObjectInfo, (cl_mem, cl_uint, FYI_CL_ANSWER)) \
    X(cl_int, SetMemObjectDestructorCallback, \
        (cl_mem, void (FYI_CL_CALL *)(cl_mem, void *), void *)) \
    X(cl_int, RetainMemObject, (cl_mem)) \
    X(cl_int, ReleaseMemObject, (cl_mem)) \
    X(cl_int, EnqueueWriteBuffer, \
        (cl_command_queue, cl_mem, cl_uint, size_t, size_t, const void *, FYI_CL_EVENTS)) \
    X(cl_int, EnqueueReadBuffer, \
        (cl_command_queue, cl_mem, cl_uint, size_t, size_t, void *, FYI_CL_EVENTS)) \
    X(cl_int, EnqueueCopyBuffer, \
        (cl_command_queue, cl_mem, cl_mem, size_t, size_t, size_t, FYI_CL_EVENTS)) \
    X(void *, EnqueueMapBuffer, \
        (cl_command_queue, cl_mem, cl_uint, cl_ulong, size_t, size_t, FYI_CL_EVENTS, cl_int *)) \
    X(cl_int, EnqueueUnmapMemObject, (cl_command_queue, cl_mem, void *, FYI_CL_EVENTS)) \
    X(cl_program, CreateProgramWithSource, \
        (cl_context, cl_uint, const char **, const size_t *, cl_int *)) \
    X(cl_program, CreateProgramWithBinary, (cl_context, cl_uint, const cl_device_id *, \
        const size_t *, const unsigned char **, cl_int *, cl_int *)) \
    X(cl_int, BuildProgram, (cl_program, cl_uint, const cl_device_id *, const char *, \
        void (FYI_CL_CALL *)(cl_program, void *), void *)) \
    X(cl_int, GetProgramInfo, (cl_program, cl_uint, FYI_CL_ANSWER)) \
    X(cl_int, GetProgramBuildInfo, (cl_program, cl_device_id, cl_uint, FYI_CL_ANSWER)) \
    X(cl_int, ReleaseProgram, (cl_program)) \
    X(cl_kernel, CreateKernel, (cl_program, const char *, cl_int *)) \
    X(cl_int, GetKernelWorkGroupInfo, (cl_kernel, cl_device_id, cl_uint, FYI_CL_ANSWER)) \
    X(cl_int, SetKernelArg, (cl_kernel, cl_uint, size_t, const void *)) \
    X(cl_int, ReleaseKernel, (cl_kernel)) \
    X(cl_int, EnqueueNDRangeKernel, (cl_command_queue, cl_kernel, cl_uint, const size_t *, \
        const size_t *, const size_t *, FYI_CL_EVENTS)) \
    X(cl_int, EnqueueMarkerWithWaitList, (cl_command_queue, FYI_CL_EVENTS)) \
    X(cl_int, WaitForEvents, (cl_uint, const cl_event *)) \
    X(cl_int, GetEventInfo, (cl_event, cl_uint, FYI_CL_ANSWER)) \
    X(cl_int, GetEventProfilingInfo, (cl_event, cl_uint, FYI_CL_ANSWER)) \
    X(cl_int, SetEventCallback, \
        (cl_event, cl_int, void (FYI_CL_CALL *)(cl_event, cl_int, void *), void *)) \
    X(cl_int, ReleaseEvent, (cl_event)) \
    X(cl_int, Flush, (cl_command_queue)) \
    X(cl_int, Finish, (cl_command_queue))

#define FYI_CL_FIELD(result, name, parameters) result (FYI_CL_CALL *name) parameters;
/* clang-format on */

typedef struct fyi_cl_functions {
    FYI_CL_FUNCTIONS(FYI_CL_FIELD)
} fyi_cl_functions;

/* Filled by fyi_cl_load, which the backend calls once. */
extern fyi_cl_functions fyi_cl;
fy_status fyi_cl_load(void);

/* Such as "CL_INVALID_VALUE". */
const char *fyi_cl_error_name(cl_int code);

#endif
