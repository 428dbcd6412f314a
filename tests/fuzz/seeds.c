/* Writes the first inputs of each fuzz target into FOLDER/<target>/, and exits 0 if it could. */
#include <ferry/ferry.h>

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

static const char *folder;
static bool failed;

static const char *next_path(const char *target) {
    static char path[4096];
    static int serial;
    snprintf(path, sizeof path, "%s/%s", folder, target);
    mkdir(path, 0777);
    snprintf(path, sizeof path, "%s/%s/seed-%d", folder, target, serial++);
    return path;
}

static void write_text(const char *target, const char *text, bool as_npy) {
    FILE *file = fopen(next_path(target), "wb");
    if (file && as_npy)
        fprintf(file, "\x93NUMPY%c%c%c%c%c%c%s%96s", 2, 0, (int)strlen(text), 0, 0, 0, text, "");
    else if (file)
        fputs(text, file);
    failed |= !file || fclose(file) != 0;
}

static void write_tensors(const char *target, fy_dtype dtype, const fy_save_options *options) {
    static const char *const names[] = {"a", "\xc3\xa9 \"b\"", "none"};
    fy_device *cpu = fy_device_get("cpu");
    fy_tensor *tensors[] = {fy_eye(cpu, dtype, 2, 3, 0), fy_ones(cpu, dtype, FY_NO_DIMS),
                            fy_ones(cpu, dtype, FY_DIMS(0, 2))};
    size_t count = options->format == FY_FILE_NPY ? 1 : 1 + (size_t)dtype % 3;
    fy_status status = fy_save_members(next_path(target), names, count, tensors, options);
    failed |= status != FY_OK && status != FY_ERR_TYPE;
}

int main(int argc, char **argv) {
    if (argc != 2)
        return 2;
    folder = argv[1];
    mkdir(folder, 0777);
    static const char *const words[] = {"format", "pt\n"};
    fy_scope scope = fy_scope_begin();
    for (fy_dtype dtype = FY_BOOL; dtype <= FY_C128; dtype++) {
        size_t size = sizeof(fy_save_options);
        bool odd = dtype % 2;
        write_tensors("npy", dtype, &(fy_save_options){size, FY_FILE_NPY});
        write_tensors("npz", dtype, &(fy_save_options){size, FY_FILE_NPZ, odd});
        write_tensors("safetensors", dtype,
                      &(fy_save_options){size, FY_FILE_SAFETENSORS, false, odd, words, words + 1});
    }
    fy_scope_end(scope, NULL);
    write_text("npy", "{u'shape': (2L, 3L), \"fortran_order\": True, 'descr': '>c16'}", true);
    write_text("npy", "{'descr': [('a\\'', '<U2', (2,))], 'fortran_order': False, 'shape': ()}",
               true);
    write_text("device_string", "cuda:0, MPS ,hip:12,opencl:1:2,nvcuda,rocm,xpu,pocl,gpu", false);
    write_text("device_string", "id:Some-Card/0,auto,cpu,cuda:2147483647,cuda:-1,", false);
    return failed;
}
