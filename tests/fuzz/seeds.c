/* Writes the first inputs of each fuzz target into FOLDER/<target>/, and exits 0 if it could. */
#include "../support/gguf.h"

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

/* The members of every kind of sparse matrix. In .safetensors no checksum stops a mutation. */
static void write_matrix(const char *format) {
    static const char *const names[] = {"format", "shape", "data", "indices",
                                        "indptr", "row",   "col",  "offsets"};
    fy_device *cpu = fy_device_get("cpu");
    fy_dims data = format[0] == 'b'   ? FY_DIMS(2, 1, 1)
                   : format[0] == 'd' ? FY_DIMS(2, 2)
                                      : FY_DIMS(2);
    fy_tensor *pair = fy_arange_int(cpu, FY_I32, 0, 2, 1);
    const fy_save_options options = {sizeof options, FY_FILE_SAFETENSORS};
    failed |= fy_save_members(next_path("safetensors"), names,
                              FY_LIST(fy_from_host(cpu, FY_U8, FY_DIMS(3), format),
                                      fy_full(cpu, FY_I64, FY_DIMS(2), fy_int(2)),
                                      fy_ones(cpu, FY_F32, data), pair,
                                      fy_arange_int(cpu, FY_I32, 0, 3, 1), pair, pair, pair),
                              &options) != FY_OK;
}

/* Long enough, once inflated, for bookmarks. */
static void write_long_member(void) {
    fy_tensor *x = fy_eye(fy_device_get("cpu"), FY_U8, 400, 400, 0);
    const fy_save_options options = {sizeof options, FY_FILE_NPZ, true};
    failed |= fy_save_members(next_path("npz"), (const char *[]){"a"}, 1, &x, &options) != FY_OK;
}

static void write_gguf(gguf contents) {
    FILE *file = fopen(next_path("gguf"), "wb");
    failed |= !file || fwrite(contents.data, contents.length, 1, file) != 1 || fclose(file) != 0;
}

/* Each type of tensor, with a type of value alone and in a list. */
static void write_ggufs(void) {
    char memory[GGUF_SAMPLE_BYTES];
    write_gguf(gguf_sample(memory, 2, 1));
    write_gguf(gguf_sample(memory, 3, 64));
    static const size_t bytes_of_zero[] = {1, 1, 2, 2, 4, 4, 4, 1, 8, 12, 8, 8, 8};
    for (uint32_t type = GGUF_F32; type <= GGUF_BF16; type++) {
        uint32_t value_type = type % (AS_F64 + 1);
        memset(memory, 0, sizeof memory);
        gguf out = gguf_begin(memory, 3, 1, 2);
        gguf_key(&out, "one", value_type);
        out.length += bytes_of_zero[value_type];
        gguf_key(&out, "two", AS_LIST);
        gguf_list(&out, value_type, 2);
        out.length += 2 * bytes_of_zero[value_type];
        gguf_tensor(&out, "w", FY_DIMS(2, 32), type, 0);
        out.length = sizeof memory;
        write_gguf(out);
    }
}

static void write_texts(void) {
    static const char *const texts[][2] = {
        {"device_string", "cuda:0, MPS ,hip:12,opencl:1:2,nvcuda,rocm,xpu,pocl,gpu"},
        {"device_string", "id:Some-Card/0,auto,cpu,cuda:2147483647,cuda:-1,"},
        {"subscript", "None, ..., 1:-1:2, -1"},
        {"subscript", "::-9223372036854775807, 9223372036854775807:, None,"},
        {"shard_index",
         "{\"metadata\": {\"total_size\": 8, \"by\": \"\\u00e9\", \"more\": [1.5]},\n"
         " \"weight_map\": {\"x\": \"a\", \"y\": \"sub/b\"}, \"other\": null}"},
        {"shard_index", "{\"weight_map\": {\"x\": \"sub/../../outside\"}}"},
        {"kernel_text",
         "float *x, float *y\fint j; f(&j); u v = {1}; if (j > v.b << j) goto end;\n"
         "for (int k = 0; k < j; k++) { switch (k) { case 1: continue; } fy_synchronize(); }\n"
         "end: y[i] = 1'0 / j;\f#if defined(cl_x) && __X__ > 1\n#define G(...) g(1, "
         "##__VA_ARGS__)\n"
         "#endif\nstruct u { union { int a, b; }; }; void f(private int *p) { *p = threadIdx.x; }"},
        {"kernel_text",
         "const T *x, inout unsigned long long *y, FY_GLOBAL half *restrict z, c64 w\f"
         "if (x[i] < 0) return; /* a */ y[x[i] % FY_SIZE(y)] /= (T)-x[i] / 2; // b\n"
         "z[i] = 1.5e-3f / H(&y[0], '\\'') * sizeof(real) / (real)*p;\f"
         "typedef float real;\n#define N (4 / M)\n#define H(a, b) (a / b)\n"
         "#if N / 2\n#define W 2 * N + \\\n 1\n#else\n#endif\n\fT"},
        {"kernel_text",
         "in T w, raw T *x, out complex<float> z\f"
         "__shared__ float s[N][2]; pair p = {1, {2}}; auto &r = p.b[0]; complex<float> c(1);\n"
         "for (int k = 0, *q = &k; k < N; k++) { if (fy_local_id(k)) return; fy_synchronize(); *q "
         "/= f(s[k], "
         "r); }\n"
         "switch (int(*x)) { case A: c.real(-p * 1e3); default: y[0] = static_cast<T>(CAT(0x, 1)); "
         "}\f"
         "#define CAT(a, ...) a##__VA_ARGS__\n#if defined(CAT) && 1 << 2 ? 1 : 0\n#endif\n"
         "const int N = 4; enum { A = N }; typedef struct { int a, b[1]; } pair;\n"
         "float operator-(const pair &p) { return p.a; } int f(const T *v, int &n) { return n; }\n"
         "extern \"C\" __global__ void k(const pair *p, T v[], long n) { extern __shared__ T d[]; "
         "}"},
    };
    for (size_t i = 0; i < sizeof texts / sizeof texts[0]; i++)
        write_text(texts[i][0], texts[i][1], false);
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
    static const char *const formats[] = {"csr", "csc", "coo", "bsr", "dia"};
    for (size_t i = 0; i < sizeof formats / sizeof formats[0]; i++)
        write_matrix(formats[i]);
    write_long_member();
    fy_scope_end(scope, NULL);
    write_text("npy", "{u'shape': (2L, 3L), \"fortran_order\": True, 'descr': '>c16'}", true);
    write_text("npy", "{'descr': [('a\\'', '<U2', (2,))], 'fortran_order': False, 'shape': ()}",
               true);
    write_ggufs();
    write_texts();
    return failed;
}
