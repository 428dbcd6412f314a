/* Building and launching OpenCL kernels. */
#include "opencl/opencl.h"

#include "kernel/source.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct built_kernel {
    cl_program program;
    cl_kernel kernel;
    fyi_mutex mutex; /* held from the first argument to the enqueue */
} built_kernel;

/* Some drivers warn in spite of -w, at such length that the error would not fit the message. */
static const char *from_first_error(const char *log) {
    const char *line = strstr(log, "error: ");
    while (line && line > log && line[-1] != '\n')
        line--;
    return line ? line : log;
}

/* Appends "name:line" for a line of the source, as its #line directives have it. */
static void add_presumed_place(fyi_text *text, const char *source, long line) {
    const char *name = "generated\"";
    long first = 1;
    for (long at = 1; source && at < line; at++) {
        if (strncmp(source, "#line ", 6) == 0) {
            char *rest;
            first = at + 2 - strtol(source + 6, &rest, 10);
            name = strncmp(rest, " \"", 2) == 0 ? rest + 2 : name;
        }
        source = strchr(source, '\n');
        source = source ? source + 1 : NULL;
    }
    fyi_text_add(text, "%.*s:%ld", (int)strcspn(name, "\"\n"), name, line - first + 1);
}

/* Oclgrind ignores #line, and gives places in the whole source. */
static void add_log(fyi_text *text, const char *log, const char *source) {
    static const char whole[] = "input.cl:";
    for (const char *place; (place = strstr(log, whole));) {
        char *end;
        fyi_text_append(text, log, (size_t)(place - log));
        add_presumed_place(text, source, strtol(place + sizeof whole - 1, &end, 10));
        log = end;
    }
    fyi_text_add(text, "%s", log);
}

static fy_status fail_with_log(fy_device *device, const fyi_program *program, cl_program built,
                               cl_int code) {
    if (code == FYI_CL_OUT_OF_HOST_MEMORY)
        return fyi_cl_check(device, "compile a kernel", code);
    cl_device_id id = fyi_cl_state(device)->id;
    size_t bytes = 0;
    if (built)
        fyi_cl.GetProgramBuildInfo(built, id, FYI_CL_PROGRAM_BUILD_LOG, 0, NULL, &bytes);
    char *log = fyi_allocate_zeroed(bytes + 1, 1);
    if (!log)
        return FY_ERR_MEMORY;
    if (built)
        fyi_cl.GetProgramBuildInfo(built, id, FYI_CL_PROGRAM_BUILD_LOG, bytes, log, NULL);
    for (size_t end = strlen(log); end > 0 && log[end - 1] == '\n'; end--)
        log[end - 1] = '\0';
    fyi_text words = {0};
    add_log(&words, from_first_error(log), program->source);
    fyi_set_error(FY_ERR_COMPILE, "%s: the kernel did not %s on %s: %s (%d)%s%s", program->label,
                  program->binary ? "load" : "compile", device->name, fyi_cl_error_name(code),
                  (int)code, log[0] ? "\n" : "", words.failed ? log : words.data);
    fyi_text_free(&words);
    free(log);
    return FY_ERR_COMPILE;
}

static cl_program create_program(fyi_cl_device *state, const fyi_program *program, cl_int *code) {
    if (!program->binary) {
        const char *source = program->source;
        return fyi_cl.CreateProgramWithSource(state->context, 1, &source, NULL, code);
    }
    if (!state->has_usable_binaries) {
        *code = FYI_CL_INVALID_BINARY;
        return NULL;
    }
    const unsigned char *binary = program->binary;
    return fyi_cl.CreateProgramWithBinary(state->context, 1, &state->id, &program->binary_bytes,
                                          &binary, NULL, code);
}

static cl_int build(fyi_cl_device *state, const fyi_program *program, const char *more_options,
                    cl_program *built) {
    char options[sizeof state->build_options + 32];
    snprintf(options, sizeof options, "%s%s", state->build_options, more_options);
    /* Only a kernel that shuffles leaves the version in which all of them are written. */
    if (state->shuffles_in_3_0 && program->source && strstr(program->source, "sub_group_shuffle")) {
        char *version = strstr(options, "CL1.2");
        version[2] = '3';
        version[4] = '0';
    }
    cl_int code;
    *built = create_program(state, program, &code);
    return code == 0 ? fyi_cl.BuildProgram(*built, 1, &state->id, options, NULL, NULL) : code;
}

/* Defining the guard of PoCL's header keeps it out. A user's text gets the header, as it may call
 * any function. */
static cl_int build_quickly(fyi_cl_device *state, const fyi_program *program, cl_program *built) {
    if (!state->is_pocl_cpu || !program->is_all_ferrys)
        return build(state, program, "", built);
    fyi_text source = {0};
    fyi_source_include(&source, "dialect/pocl_builtins.h");
    fyi_text_append(&source, program->source, strlen(program->source));
    cl_int code = source.failed
                      ? FYI_CL_OUT_OF_HOST_MEMORY
                      : build(state, &(fyi_program){.source = source.data}, " -D_OPENCL_H_", built);
    fyi_text_free(&source);
    if (code != FYI_CL_BUILD_PROGRAM_FAILURE)
        return code;
    if (*built)
        fyi_cl.ReleaseProgram(*built);
    return build(state, program, "", built);
}

static fy_status make_kernel(fy_device *device, const fyi_program *program,
                             fyi_compiled *compiled) {
    fyi_cl_device *state = fyi_cl_state(device);
    built_kernel *built = fyi_allocate_zeroed(1, sizeof *built);
    if (!built)
        return FY_ERR_MEMORY;
    fyi_mutex_init(&built->mutex);
    cl_int code = build_quickly(state, program, &built->program);
    /* Apple's driver translates to Metal here, so this too can be a compile error. */
    if (code == 0)
        built->kernel = fyi_cl.CreateKernel(built->program, FYI_KERNEL_SYMBOL, &code);
    size_t limit = 0;
    if (code == 0)
        code = fyi_cl.GetKernelWorkGroupInfo(
            built->kernel, state->id, FYI_CL_KERNEL_WORK_GROUP_SIZE, sizeof limit, &limit, NULL);
    if (code != 0) {
        fy_status status = fail_with_log(device, program, built->program, code);
        fyi_cl_release_kernel(device, built);
        return status;
    }
    fyi_cl_drain_at_exit(device);
    cl_ulong local_bytes = 0;
    fyi_cl.GetKernelWorkGroupInfo(built->kernel, state->id, FYI_CL_KERNEL_LOCAL_MEM_SIZE,
                                  sizeof local_bytes, &local_bytes, NULL);
    compiled->local_bytes = local_bytes;
    compiled->handle = built;
    compiled->max_group_size =
        (size_t)fyi_max(1, fyi_min((int64_t)limit, (int64_t)device->capabilities.max_group_size));
    return FY_OK;
}

/* Has PoCL make the machine code, and replaces the kernel by one that is launched with it. */
static fy_status finish_kernel(fy_device *device, const fyi_program *program,
                               fyi_compiled *compiled) {
    size_t group_size = program->group_size;
    while (group_size > compiled->max_group_size)
        group_size /= 2;
    void *binary = NULL;
    size_t bytes = 0;
    fyi_text shared = {0};
    fy_status status = fyi_cl_export_kernel(device, compiled->handle, &binary, &bytes);
    if (status == FY_OK)
        fyi_pocl_share_code(binary, bytes, group_size, &shared);
    free(binary);
    if (shared.failed)
        status = FY_ERR_MEMORY;
    /* With its cache off, PoCL removes a program's files with it, so the first goes first. */
    if (status != FY_OK || shared.data)
        fyi_cl_release_kernel(device, compiled->handle);
    if (status == FY_OK && shared.data)
        status = make_kernel(
            device, &(fyi_program){program->label, NULL, shared.data, shared.length}, compiled);
    fyi_text_free(&shared);
    return status;
}

fy_status fyi_cl_compile(fy_device *device, const fyi_program *program, fyi_compiled *compiled) {
    FYI_TRY(make_kernel(device, program, compiled));
    bool is_unfinished = fyi_cl_state(device)->is_pocl_cpu && program->group_size > 0;
    return is_unfinished ? finish_kernel(device, program, compiled) : FY_OK;
}

fy_status fyi_cl_export_kernel(fy_device *device, void *handle, void **binary, size_t *bytes) {
    const built_kernel *built = handle;
    size_t size = 0;
    if (fyi_cl_state(device)->has_usable_binaries)
        FYI_TRY(fyi_cl_check(device, "export a kernel",
                             fyi_cl.GetProgramInfo(built->program, FYI_CL_PROGRAM_BINARY_SIZES,
                                                   sizeof size, &size, NULL)));
    if (size == 0)
        return fyi_fail(FY_ERR_UNAVAILABLE, "%s cannot save compiled kernels", device->name);
    void *data = fyi_allocate(size);
    if (!data)
        return FY_ERR_MEMORY;
    cl_int code = fyi_cl.GetProgramInfo(built->program, FYI_CL_PROGRAM_BINARIES, sizeof data,
                                        (void *)&data, NULL);
    if (code != 0) {
        free(data);
        return fyi_cl_check(device, "export a kernel", code);
    }
    *binary = data;
    *bytes = size;
    return FY_OK;
}

void fyi_cl_release_kernel(fy_device *device, void *handle) {
    (void)device;
    built_kernel *built = handle;
    if (built->kernel)
        fyi_cl.ReleaseKernel(built->kernel);
    if (built->program)
        fyi_cl.ReleaseProgram(built->program);
    free(built);
}

static cl_int enqueue(cl_command_queue queue, built_kernel *built, const fyi_launch *launch) {
    size_t items[3];
    cl_uint axes = 1;
    for (cl_uint axis = 0; axis < 3; axis++) {
        items[axis] = launch->groups[axis] * launch->group_size[axis];
        if (items[axis] > 1)
            axes = axis + 1;
    }
    cl_uint count = (cl_uint)launch->memory_count;
    cl_int code = 0;
    fyi_lock(&built->mutex);
    for (cl_uint i = 0; i < count && code == 0; i++)
        code = fyi_cl.SetKernelArg(built->kernel, i, sizeof(cl_mem),
                                   (const void *)&launch->memories[i]);
    if (code == 0 && launch->argument_bytes > 0)
        code = fyi_cl.SetKernelArg(built->kernel, count, launch->argument_bytes, launch->arguments);
    if (code == 0)
        code = fyi_cl.EnqueueNDRangeKernel(queue, built->kernel, axes, NULL, items,
                                           launch->group_size, 0, NULL, NULL);
    fyi_unlock(&built->mutex);
    return code;
}

fy_status fyi_cl_launch(fy_device *device, void *handle, const fyi_launch *launch) {
    return fyi_cl_check(device, "launch a kernel",
                        enqueue(fyi_cl_state(device)->queue, handle, launch));
}
