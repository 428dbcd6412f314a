/* An NVRTC that compiles for the CPU with g++. Objects are kept by the hash of their source, and
 * each source that compiles is also put in FERRY_STAND_IN_RECORD, for the real NVRTC to try. */
#include "stand_in.h"

#include <fcntl.h>
#include <limits.h>
#include <nvrtc.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define LOG_BYTES 4096

struct _nvrtcProgram { /* NOLINT(bugprone-reserved-identifier): the toolkit's tag */
    char *source;
    bool ptx;
    char image[PATH_MAX + 64];
    char log[LOG_BYTES];
};

static int version(void) {
    return (int)setting("FERRY_STAND_IN_NVRTC", 13000);
}

/* CUDA 13 dropped the first five. */
static const int *architectures(int *count) {
    static const int all[] = {50, 52, 60, 61, 70, 75, 80, 86, 89, 90};
    int dropped = version() >= 13000 ? 5 : 0;
    *count = (int)(sizeof all / sizeof all[0]) - dropped;
    return all + dropped;
}

nvrtcResult nvrtcVersion(int *major, int *minor) {
    *major = version() / 1000;
    *minor = version() % 1000 / 10;
    return NVRTC_SUCCESS;
}

const char *nvrtcGetErrorString(nvrtcResult result) {
    return result == NVRTC_ERROR_COMPILATION ? "NVRTC_ERROR_COMPILATION" : "NVRTC_ERROR";
}

nvrtcResult nvrtcGetNumSupportedArchs(int *count) {
    architectures(count);
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetSupportedArchs(int *supported) {
    int count;
    const int *list = architectures(&count);
    memcpy(supported, list, (size_t)count * sizeof *list);
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcCreateProgram(nvrtcProgram *program, const char *source, const char *name,
                               int header_count, const char *const *headers,
                               const char *const *header_names) {
    (void)name;
    REQUIRE(source && header_count == 0 && !headers && !header_names, NVRTC_ERROR_INVALID_INPUT,
            "the stand-in takes one source and no headers");
    *program = allocate_or_abort(sizeof **program);
    (*program)->source = memcpy(allocate_or_abort(strlen(source) + 1), source, strlen(source) + 1);
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram *program) {
    free((*program)->source);
    free(*program);
    *program = NULL;
    return NVRTC_SUCCESS;
}

/* FNV-1a. */
static unsigned long long hash_of(const char *text) {
    unsigned long long hash = 0xcbf29ce484222325u;
    for (; *text; text++)
        hash = (hash ^ (unsigned char)*text) * 0x100000001b3u;
    return hash;
}

static void write_file(const char *path, const char *before, const char *text, const char *after) {
    FILE *file = fopen(path, "w");
    if (!file || fprintf(file, "%s%s%s", before, text, after) < 0 || fclose(file) != 0)
        abort();
}

static void read_log(const char *path, char log[LOG_BYTES]) {
    FILE *file = fopen(path, "r");
    if (file) {
        log[fread(log, 1, LOG_BYTES - 1, file)] = '\0';
        fclose(file);
    }
}

static bool run_compiler(const char *source, const char *object, const char *log) {
    /* clang-format off */
    const char *words[] = {
        STAND_IN_COMPILER, "-x", "c++", "-std=c++17", "-Og", "-w", "-pipe", "-fPIC", "-shared",
        "-fvisibility=hidden", "-fno-exceptions", "-fno-rtti", "-fno-threadsafe-statics",
        "-fno-asynchronous-unwind-tables", "-ffp-contract=off", "-fsigned-char",
        "-fsanitize=kernel-address,alignment", "--param=asan-stack=0", "--param=asan-globals=0",
        "--param=asan-instrumentation-with-call-threshold=0",
        "-include", STAND_IN_DEVICE_CODE, source, "-o", object,
        "-nostdlib", "-x", "none", STAND_IN_LIBRARY, "-lm", "-lc", "-lgcc", NULL};
    /* clang-format on */
    char *const environment[] = {"PATH=/usr/local/bin:/usr/bin:/bin", "LC_ALL=C", NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, log, O_WRONLY | O_CREAT, 0600);
    pid_t child;
    int status = -1;
    if (posix_spawn(&child, words[0], &actions, NULL, (char *const *)words, environment) == 0)
        waitpid(child, &status, 0);
    posix_spawn_file_actions_destroy(&actions);
    return status == 0;
}

/* Other processes may be building the same object, so each works under names of its own. */
static bool build(nvrtcProgram program, const char *object) {
    if (access(object, R_OK) == 0)
        return true;
    mkdir(STAND_IN_OBJECTS, 0777);
    char names[3][PATH_MAX];
    for (int i = 0; i < 3; i++)
        snprintf(names[i], PATH_MAX, "%s/%d.%d", STAND_IN_OBJECTS, (int)gettid(), i);
    write_file(names[0], "#line 1 \"kernel.cu\"\n", program->source,
               "\nSTAND_IN_EXPORT(fy_main)\n");
    bool built = run_compiler(names[0], names[1], names[2]) && rename(names[1], object) == 0;
    read_log(names[2], program->log);
    for (int i = 0; i < 3; i++)
        unlink(names[i]);
    return built;
}

static void record(const char *source) {
    const char *folder = getenv("FERRY_STAND_IN_RECORD");
    if (!folder || !*folder)
        return;
    mkdir(folder, 0777);
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%016llx.cu", folder, hash_of(source));
    write_file(path, "", source, "");
}

static nvrtcResult read_options(int count, const char *const *options, bool *ptx, int *target) {
    bool contracts = true;
    bool sets_limit = true;
    for (int i = 0; i < count; i++) {
        if (strncmp(options[i], "--gpu-architecture=", 19) == 0) {
            *ptx = strstr(options[i], "=compute_") != NULL;
            *target = (int)strtol(strchr(options[i], '_') + 1, NULL, 10);
        }
        contracts = contracts && strcmp(options[i], "--fmad=false") != 0;
        sets_limit = sets_limit && strcmp(options[i], "--modify-stack-limit=false") != 0;
        REQUIRE(strcmp(options[i], "--minimal") != 0 || version() >= 12040,
                NVRTC_ERROR_INVALID_OPTION, "--minimal before NVRTC 12.4");
    }
    REQUIRE(!sets_limit, NVRTC_ERROR_INVALID_OPTION,
            "NVRTC would change the process's stack limit");
    REQUIRE(!contracts, NVRTC_ERROR_INVALID_OPTION, "NVRTC would contract, which the CPU does not");
    int supported;
    const int *list = architectures(&supported);
    while (supported > 0 && list[supported - 1] != *target)
        supported--;
    REQUIRE(supported > 0, NVRTC_ERROR_INVALID_OPTION, "NVRTC lacks architecture %d", *target);
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int count, const char *const *options) {
    int target = 0;
    nvrtcResult result = read_options(count, options, &program->ptx, &target);
    if (result != NVRTC_SUCCESS)
        return result;
    char object[PATH_MAX];
    snprintf(object, sizeof object, "%s/%016llx.so", STAND_IN_OBJECTS, hash_of(program->source));
    if (!build(program, object))
        return NVRTC_ERROR_COMPILATION;
    record(program->source);
    snprintf(program->image, sizeof program->image, IMAGE_FORMAT, program->ptx ? "compute" : "sm",
             target, version(), object);
    return NVRTC_SUCCESS;
}

static nvrtcResult give_size(const char *text, size_t *bytes) {
    *bytes = *text ? strlen(text) + 1 : 0;
    return NVRTC_SUCCESS;
}

static nvrtcResult give(const char *text, char *out) {
    memcpy(out, text, *text ? strlen(text) + 1 : 0);
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram program, size_t *bytes) {
    return give_size(program->log, bytes);
}

nvrtcResult nvrtcGetProgramLog(nvrtcProgram program, char *log) {
    return give(program->log, log);
}

/* There is no CUBIN for a virtual architecture. */
nvrtcResult nvrtcGetCUBINSize(nvrtcProgram program, size_t *bytes) {
    return give_size(program->ptx ? "" : program->image, bytes);
}

nvrtcResult nvrtcGetCUBIN(nvrtcProgram program, char *cubin) {
    return give(program->ptx ? "" : program->image, cubin);
}

nvrtcResult nvrtcGetPTXSize(nvrtcProgram program, size_t *bytes) {
    return give_size(program->image, bytes);
}

nvrtcResult nvrtcGetPTX(nvrtcProgram program, char *ptx) {
    return give(program->image, ptx);
}
