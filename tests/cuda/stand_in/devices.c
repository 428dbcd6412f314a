/* Initialisation, cards, contexts and error names. */
#include "stand_in.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_CONTEXT_DEPTH 16

stand_in_totals stand_in_count;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct CUctx_st cards[MAX_CARDS];
static int card_count;
static bool initialised;
static bool forked;
static _Thread_local CUcontext context_stack[MAX_CONTEXT_DEPTH];
static _Thread_local int context_depth;

int stand_in_lock(void) {
    return pthread_mutex_lock(&mutex);
}

void stand_in_unlock(const int *guard) {
    (void)guard;
    pthread_mutex_unlock(&mutex);
}

int rule_broken(int code, const char *format, ...) {
    char message[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    fprintf(stderr, "CUDA rule broken: %s\n", message);
    __atomic_add_fetch(&stand_in_count.broken_rules, 1, __ATOMIC_RELAXED);
    return code;
}

long setting(const char *name, long otherwise) {
    const char *value = getenv(name);
    return value && *value ? strtol(value, NULL, 10) : otherwise;
}

void *allocate_or_abort(size_t bytes) {
    void *memory = calloc(bytes, 1);
    if (!memory)
        abort();
    return memory;
}

size_t card_memory_bytes(void) {
    return (size_t)setting("FERRY_STAND_IN_MEBIBYTES", 8192) << 20;
}

int driver_version(void) {
    return (int)setting("FERRY_STAND_IN_DRIVER", 13000);
}

/* Reads a number, and steps over the separator if it follows. */
static int read_number(const char **text, int base, char separator) {
    char *end;
    int value = (int)strtol(*text, &end, base);
    *text = end + (*end == separator);
    return value;
}

static bool is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

/* Each card reads ARCHITECTURE[:BUS[:UUID]], the last two as one byte in hexadecimal. */
static int read_cards(const char *text, struct CUctx_st installed[MAX_CARDS]) {
    int count = 0;
    for (; count < MAX_CARDS && is_digit(*text); count++) {
        struct CUctx_st *card = &installed[count];
        *card = (struct CUctx_st){.number = count, .bus = 1 + count, .uuid_byte = 0xa0 + count};
        card->architecture = read_number(&text, 10, ':');
        if (text[-1] == ':')
            card->bus = read_number(&text, 16, ':');
        if (text[-1] == ':')
            card->uuid_byte = read_number(&text, 16, ':');
        text += *text == ',';
    }
    return count;
}

/* As in the real driver, the first entry that names no card ends the list. */
static void make_cards(void) {
    struct CUctx_st installed[MAX_CARDS];
    const char *list = getenv("FERRY_STAND_IN_CARDS");
    int count = read_cards(list ? list : "90,75", installed);
    const char *visible = getenv("CUDA_VISIBLE_DEVICES");
    visible = visible ? visible : "0,1,2,3,4,5,6,7";
    while (card_count < MAX_CARDS && is_digit(*visible)) {
        int number = read_number(&visible, 10, ',');
        if (number >= count)
            break;
        installed[number].ordinal = card_count;
        cards[card_count++] = installed[number];
    }
}

static void after_fork(void) {
    pthread_mutex_init(&mutex, NULL);
    forked = true;
}

CUresult cuInit(unsigned flags) {
    LOCKED;
    REQUIRE(flags == 0, CUDA_ERROR_INVALID_VALUE, "cuInit takes no flags");
    REQUIRE(!forked, CUDA_ERROR_NOT_INITIALIZED, "cuInit in a child forked after cuInit");
    if (!initialised) {
        make_cards();
        pthread_atfork(NULL, NULL, after_fork);
    }
    initialised = true;
    return card_count > 0 ? CUDA_SUCCESS : CUDA_ERROR_NO_DEVICE;
}

static CUresult check_initialised(const char *function) {
    REQUIRE(initialised, CUDA_ERROR_NOT_INITIALIZED, "%s before cuInit", function);
    REQUIRE(!forked, CUDA_ERROR_NOT_INITIALIZED, "%s in a child forked after cuInit", function);
    return CUDA_SUCCESS;
}

static CUresult check_device(const char *function, CUdevice device) {
    TRY(check_initialised(function));
    REQUIRE(device >= 0 && device < card_count, CUDA_ERROR_INVALID_DEVICE, "%s of device %d",
            function, device);
    return CUDA_SUCCESS;
}

CUcontext current_context(void) {
    return context_depth > 0 ? context_stack[context_depth - 1] : NULL;
}

CUresult check_context(const char *function) {
    TRY(check_initialised(function));
    REQUIRE(current_context(), CUDA_ERROR_INVALID_CONTEXT, "%s with no current context", function);
    return current_context()->fault;
}

CUresult cuDriverGetVersion(int *version) {
    *version = driver_version();
    return CUDA_SUCCESS;
}

CUresult cuGetErrorName(CUresult error, const char **name) {
#define NAME(code)     \
    case code:         \
        *name = #code; \
        return CUDA_SUCCESS
    switch (error) {
        NAME(CUDA_SUCCESS);
        NAME(CUDA_ERROR_INVALID_VALUE);
        NAME(CUDA_ERROR_OUT_OF_MEMORY);
        NAME(CUDA_ERROR_NO_DEVICE);
        NAME(CUDA_ERROR_INVALID_IMAGE);
        NAME(CUDA_ERROR_INVALID_CONTEXT);
        NAME(CUDA_ERROR_NO_BINARY_FOR_GPU);
        NAME(CUDA_ERROR_INVALID_HANDLE);
        NAME(CUDA_ERROR_ILLEGAL_ADDRESS);
        NAME(CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES);
        NAME(CUDA_ERROR_MISALIGNED_ADDRESS);
        NAME(CUDA_ERROR_LAUNCH_FAILED);
    default:
        *name = NULL;
        return CUDA_ERROR_INVALID_VALUE;
    }
}

CUresult cuGetErrorString(CUresult error, const char **meaning) {
    TRY(cuGetErrorName(error, meaning));
    *meaning = "reported by the stand-in driver";
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetCount(int *count) {
    TRY(check_initialised(__func__));
    *count = card_count;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGet(CUdevice *device, int ordinal) {
    *device = ordinal;
    return check_device(__func__, ordinal);
}

CUresult cuDeviceGetName(char *name, int capacity, CUdevice device) {
    TRY(check_device(__func__, device));
    snprintf(name, (size_t)capacity, "Stand-in GPU %d", cards[device].number);
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetUuid_v2(CUuuid *uuid, CUdevice device) {
    TRY(check_device(__func__, device));
    memset(uuid->bytes, cards[device].uuid_byte, sizeof uuid->bytes);
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device) {
    TRY(check_device(__func__, device));
    const struct CUctx_st *card = &cards[device];
    const int rows[][2] = {
        {CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, MAX_BLOCK_THREADS},
        {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK, MAX_SHARED_BYTES},
        {CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, (int)setting("FERRY_STAND_IN_UNITS", 4)},
        {CU_DEVICE_ATTRIBUTE_WARP_SIZE, 32},
        {CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE, 6 << 20},
        {CU_DEVICE_ATTRIBUTE_INTEGRATED, (int)setting("FERRY_STAND_IN_INTEGRATED", 0)},
        {CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS, (int)setting("FERRY_STAND_IN_MANAGED", 1)},
        {CU_DEVICE_ATTRIBUTE_PCI_DOMAIN_ID, 0},
        {CU_DEVICE_ATTRIBUTE_PCI_BUS_ID, card->bus},
        {CU_DEVICE_ATTRIBUTE_PCI_DEVICE_ID, 0},
        {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, card->architecture / 10},
        {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, card->architecture % 10},
    };
    for (size_t i = 0; i < sizeof rows / sizeof rows[0]; i++) {
        if (rows[i][0] == (int)attribute) {
            *value = rows[i][1];
            return CUDA_SUCCESS;
        }
    }
    return rule_broken(CUDA_ERROR_INVALID_VALUE, "the stand-in lacks attribute %d", attribute);
}

CUresult cuDeviceTotalMem(size_t *bytes, CUdevice device) {
    *bytes = card_memory_bytes();
    return check_device(__func__, device);
}

/* Only cards of one architecture reach each other's memory. */
CUresult cuDeviceCanAccessPeer(int *possible, CUdevice device, CUdevice peer) {
    TRY(check_device(__func__, device));
    TRY(check_device(__func__, peer));
    *possible = device != peer && cards[device].architecture == cards[peer].architecture;
    return CUDA_SUCCESS;
}

CUresult cuCtxEnablePeerAccess(CUcontext peer, unsigned flags) {
    IN_CONTEXT;
    CUcontext context = current_context();
    REQUIRE(flags == 0 && peer != context, CUDA_ERROR_INVALID_VALUE, "peer access to itself");
    REQUIRE(peer->architecture == context->architecture, CUDA_ERROR_PEER_ACCESS_UNSUPPORTED,
            "peer access between cards that cannot have it");
    if (context->peers >> peer->number & 1)
        return CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED;
    context->peers |= 1u << peer->number;
    return CUDA_SUCCESS;
}

/* Retaining a context does not make it current. */
CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device) {
    LOCKED;
    TRY(check_device(__func__, device));
    cards[device].retained++;
    *context = &cards[device];
    return CUDA_SUCCESS;
}

/* The last release resets the context, which ends its fault and its access to peers. */
CUresult cuDevicePrimaryCtxRelease(CUdevice device) {
    LOCKED;
    TRY(check_device(__func__, device));
    struct CUctx_st *card = &cards[device];
    REQUIRE(card->retained > 0, CUDA_ERROR_INVALID_CONTEXT, "releasing a context once too often");
    if (--card->retained == 0) {
        card->fault = CUDA_SUCCESS;
        card->peers = 0;
    }
    return CUDA_SUCCESS;
}

CUresult cuCtxGetCurrent(CUcontext *context) {
    *context = current_context();
    return check_initialised(__func__);
}

CUresult cuCtxPushCurrent(CUcontext context) {
    TRY(check_initialised(__func__));
    REQUIRE(context && context->retained, CUDA_ERROR_INVALID_CONTEXT, "pushing no context");
    REQUIRE(context_depth < MAX_CONTEXT_DEPTH, CUDA_ERROR_INVALID_VALUE,
            "contexts are pushed and never popped");
    context_stack[context_depth++] = context;
    return CUDA_SUCCESS;
}

CUresult cuCtxPopCurrent(CUcontext *context) {
    REQUIRE(context_depth > 0, CUDA_ERROR_INVALID_CONTEXT, "popping with no current context");
    context_depth--;
    if (context)
        *context = context_stack[context_depth];
    return CUDA_SUCCESS;
}
