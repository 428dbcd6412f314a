/* A CUDA driver, NVRTC, cuBLAS, cuFFT and cuSOLVER in one library, for machines with no GPU. It is
 * built against the toolkit's headers, runs kernels on the CPU, and refuses what NVIDIA's
 * documentation forbids. docs/contributing/drivers.md lists its rules and its FERRY_STAND_IN_*
 * variables.
 *
 * Queued work runs as late as the API allows, so that a missing wait gives a wrong answer. One lock
 * covers everything. */
#ifndef STAND_IN_H
#define STAND_IN_H

#include "kernel_abi.h"

#include <cuda.h>
#include <stdbool.h>
#include <stdint.h>

#define MAX_CARDS 8
#define MAX_BLOCK_THREADS 1024
#define MAX_KERNEL_THREADS 896 /* as if registers ran short */
#define MAX_SHARED_BYTES 49152
#define MAX_PARAMETER_BYTES 4096
/* The watchdog. One after another, these would take a busy GPU a good part of its 2 s. */
#define MAX_THREAD_ACCESSES (1 << 18)

/* A card and its primary context. */
struct CUctx_st {
    int number; /* before CUDA_VISIBLE_DEVICES */
    int ordinal;
    int architecture;
    int bus;
    int uuid_byte;
    int retained;
    CUresult fault; /* sticky */
    size_t used_bytes;
    unsigned peers; /* a bit for each card whose memory is mapped */
};

/* What tests can ask of the stand-in. */
typedef struct stand_in_totals {
    long blocks; /* these nine count live objects */
    long pinned_blocks;
    long events;
    long modules;
    long blas_handles;
    long fft_plans;
    long solver_objects;
    long cudnn_objects;
    long graphs; /* and their instances */
    long waits;  /* calls that found work queued, and blocked the host */
    long flushes;
    long launches; /* outside graphs */
    long graph_launches;
    long node_updates;
    long peer_copies;
    long products;
    long transforms;
    long factorisations;
    long iterations; /* SVDs and eigenproblems that have run */
    long conv_plans;
    long convolutions;
    long accesses;       /* of kernels, to global memory */
    long accessed_bytes; /* by those, and by transforms if each reads and writes once */
    long broken_rules;
} stand_in_totals;

extern stand_in_totals stand_in_count;

/* ---- devices.c ---- */

int stand_in_lock(void);
void stand_in_unlock(const int *guard);
/* Holds the lock until the enclosing block ends. */
#define LOCKED __attribute__((cleanup(stand_in_unlock), unused)) int guard = stand_in_lock()

/* Reports a misuse on standard error, where CTest looks for it even if the caller drops the code.
 */
int rule_broken(int code, const char *format, ...) __attribute__((format(printf, 2, 3)));

#define REQUIRE(condition, code, ...)              \
    do {                                           \
        if (!(condition))                          \
            return rule_broken(code, __VA_ARGS__); \
    } while (0)

#define TRY(call)                         \
    do {                                  \
        CUresult result_of_call = (call); \
        if (result_of_call)               \
            return result_of_call;        \
    } while (0)

long setting(const char *name, long otherwise);
void *allocate_or_abort(size_t bytes);
size_t card_memory_bytes(void);
int driver_version(void);

CUcontext current_context(void);
/* Fails without a current context, or with its sticky error. */
CUresult check_context(const char *function);

/* Begins a function that needs a current context. */
#define IN_CONTEXT \
    LOCKED;        \
    TRY(check_context(__func__))

/* ---- memory.c ---- */

/* Whether the range lies within one live allocation of the context. */
bool is_device_range(CUcontext context, CUdeviceptr address, size_t bytes);

/* ---- modules.c ---- */

/* A checked launch with a copy of its parameters, which free() releases. */
struct launch;
CUresult make_launch(const char *name, const CUDA_KERNEL_NODE_PARAMS_v1 *given,
                     struct launch **made);
struct launch *copy_launch(struct launch *original);
CUresult run_launch(void *work);

/* ---- streams.c ---- */

CUresult check_stream(const char *function, CUstream stream);
/* Queues a call of `run`, which is skipped after a fault. `work` is freed afterwards. */
void enqueue(CUstream stream, CUresult (*run)(void *work), void *work);
CUresult drain(CUstream stream);

/* ---- threads.c ---- */

extern stand_in_machine stand_in_state;

CUresult run_grid(const stand_in_kernel *kernel, void **parameters, stand_in_index grid,
                  stand_in_index block);
/* Ends the running kernel. */
_Noreturn void kernel_fault(CUresult code, const char *what, uintptr_t address);
void count_access(uintptr_t address, size_t bytes);

/* ---- nvrtc.c ---- */

/* An image is text: "sm" or "compute", the architecture, NVRTC's version, and a shared object. */
#define IMAGE_FORMAT "stand-in %s %d %d %s"

#endif
