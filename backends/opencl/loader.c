/* Finding the OpenCL library at run time. */
#include "opencl/api.h"

#include "platform/config.h"
#include "platform/platform.h"
#include "platform/symbols.h"

fyi_cl_functions fyi_cl;

static const char *const library_names[] = {
#if defined(_WIN32)
    "OpenCL.dll",
#elif defined(__APPLE__)
    /* This is not on disk since macOS 11, but it loads. */
    "/System/Library/Frameworks/OpenCL.framework/Versions/Current/OpenCL",
#elif defined(__ANDROID__)
    "libOpenCL.so",
    "/system/vendor/lib64/libOpenCL.so",
    "libOpenCL-pixel.so",
    "libOpenCL-car.so",
    "/system/vendor/lib64/egl/libGLES_mali.so",
    "/system/vendor/lib64/libPVROCL.so",
#else
    "libOpenCL.so.1", "libOpenCL.so",
#endif
    NULL};

#define SYMBOL(result, name, parameters) {"cl" #name, offsetof(fyi_cl_functions, name)},
static const fyi_symbol symbols[] = {FYI_CL_FUNCTIONS(SYMBOL){NULL}};

static fyi_function ask_wrapper(void *library, const char *name) {
    return ((fyi_function(*)(const char *))fyi_library_symbol(library, "loadOpenCLPointer"))(name);
}

/* Google's libraries for Pixel phones and cars export no OpenCL function. They must be switched on,
 * and then hand out the driver's. */
static const char *bind_functions(void *library) {
    fyi_function enable = fyi_library_symbol(library, "enableOpenCL");
    if (!enable || !fyi_library_symbol(library, "loadOpenCLPointer"))
        return fyi_library_bind(library, symbols, &fyi_cl);
    enable();
    return fyi_library_bind_by(ask_wrapper, library, symbols, &fyi_cl);
}

fy_status fyi_cl_load(void) {
    const char *path = fyi_config()->opencl_library;
    char reason[512];
    void *library = fyi_library_open(path, library_names, reason, sizeof reason);
    if (!library)
        return fyi_fail(FY_ERR_UNAVAILABLE, "the OpenCL library did not load (%s); %s", reason,
                        path ? "correct FERRY_OPENCL_LIBRARY, or unset it"
                             : "install the ICD loader (Debian: ocl-icd-libopencl1) and your GPU's "
                               "OpenCL driver, or PoCL (pocl-opencl-icd)");
    const char *missing = bind_functions(library);
    if (missing)
        return fyi_fail(FY_ERR_UNAVAILABLE,
                        "the OpenCL library %s lacks %s; install one for OpenCL 1.2 or later",
                        path ? path : library_names[0], missing);
    return FY_OK;
}

const char *fyi_cl_error_name(cl_int code) {
#define NAME(name, value) {value, "CL_" #name},
    static const struct {
        cl_int code;
        const char *name;
    } names[] = {FYI_CL_ERRORS(NAME)};
    for (size_t i = 0; i < FYI_COUNT(names); i++)
        if (names[i].code == code)
            return names[i].name;
    return "an OpenCL error";
}
