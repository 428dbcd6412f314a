/* Bodies and preambles as CUDA users write them, against values worked out on the host. */
#include "helpers.h"

#include <complex.h>

/* Each row is an expression of x = -2.5f, k = -7 and its value in CUDA. */
typedef struct row {
    const char *text;
    double value;
} row;

static void check_rows(const row *rows, size_t count, const char *preamble, double tolerance) {
    const char *body = "";
    double *expected = test_memory(count * sizeof *expected);
    for (size_t i = 0; i < count; i++) {
        body = test_text("%sout[%zu] = %s;\n", body, i, rows[i].text);
        expected[i] = rows[i].value;
    }
    fy_tensor *out = fy_zeros(test_device(), FY_F32, FY_DIMS((int64_t)count));
    fy_kernel *kernel = fy_raw_kernel("float x, int k, float *out", body, "k",
                                      &(fy_kernel_options){sizeof(fy_kernel_options), preamble});
    fy_status status =
        fy_kernel_launch(kernel, FY_DIMS(1), FY_DIMS(1), FY_LIST(fy_float(-2.5), fy_int(-7), out));
    fy_kernel_free(kernel);
    assert_ok(status);
    assert_close(out, count, expected, tolerance, 0);
}

static void math_has_cudas_names_and_overloads(void **state) {
    const row rows[] = {
        {"expf(x)", exp(-2.5)},
        {"__expf(x)", exp(-2.5)},
        {"fmaxf(x, k)", -2.5},
        {"rsqrtf(-x)", 1 / sqrt(2.5)},
        {"__fdividef(x, 2)", -1.25},
        {"abs(x)", 2.5},
        {"abs(k) - 10", -3},
        {"abs(k * 1000000000LL) / 1000000000", 7},
        {"min(x, 1.0)", -2.5},
        {"max(k, 2LL)", 2},
        {"min(k, 3u)", 3},
        {"max(x, NAN)", -2.5},
        {"pow(x, 2.0)", 6.25},
        {"pow(x, 3)", -15.625},
        {"powf(2, k)", 1.0 / 128},
        {"sqrt(k * k)", 7},
        {"std::fabs(x)", 2.5},
        {"fmax(x, 0.5)", 0.5},
        {"atan2(x, 2.0)", atan2(-2.5, 2)},
        {"isnan(x) + 2 * isinf(x * FLT_MAX)", 2},
        {"M_PI * INT_MAX / FLT_MAX", acos(-1) * 2147483647 / 3.40282347e38},
        {"__popc(k) + __clz(1)", 61},
        {"__float_as_int(x) >> 20", -1022},
    };
    check_rows(rows, COUNT_OF(rows), "#include <math.h>\n#include \"stdint.h\"", 4e-6);
}

static void types_and_casts_are_those_of_cuda(void **state) {
    const row rows[] = {
        {"sizeof(long long) + sizeof(size_t)", 16},
        {"sizeof(float3) + sizeof(k < 0) + sizeof('a')", 14},
        {"int(x) + float(k) / 2", -5.5},
        {"static_cast<unsigned char>(k) / static_cast<float>(k + 9)", 124.5},
        {"(unsigned)k >> 28", 15},
        {"(1ULL << 40 | 0b101) % 1000", 781},
        {"bool(x) + (x ? 10 : 20) + true", 12},
        {"length(make_float3(3, 4, k + 19) * 2)", 26},
        {"table[2 + k / 7] + WIDTH + sizeof table / sizeof *table", 20 + 8 + 3},
        {"twice(k) + twice(x)", -14 - 5 + 0.5},
        {"swapped(1, k)", -69},
        {"local(BLUE)", 6},
    };
    const char *preamble =
        "__constant__ float table[] = {10, 20.0, 30};\n"
        "const int HALF = 4, WIDTH = 2 * HALF;\n"
        "enum colour { RED = 4, GREEN, BLUE };\n"
        "__device__ float3 operator*(const float3 &a, float s) { return {a.x * s, a.y * s, a.z * "
        "s}; }\n"
        "__host__ __device__ inline float length(float3 v) { return sqrtf(v.x * v.x + v.y * v.y + "
        "v.z * v.z); }\n"
        "static __device__ __forceinline__ int twice(int a) { return 2 * a; }\n"
        "static inline __device__ float twice(float a) { return 2 * a + 0.5f; }\n"
        "__device__ void exchange(int &a, int &b) { auto kept = a; a = b; b = kept; }\n"
        "__device__ int swapped(int a, int b) { int both[WIDTH / HALF] = {a, b};\n"
        "    exchange(both[0], both[1]); return 10 * both[0] + both[1]; }\n"
        "__device__ int local(colour kernel) { int global = kernel; return global; }";
    check_rows(rows, COUNT_OF(rows), preamble, 0);
}

static void a_helper_takes_pointers_into_any_memory(void **state) {
    const char *preamble =
        "__constant__ int weights[3] = {100, 200, 300};\n"
        "__device__ const int *last(const int *p, int count) { return p + count - 1; }\n"
        "__device__ int ends(const int *__restrict__ p) { return *p + *last(p, 3); }\n"
        "__device__ void put(int *to, int value) { *to = value; }\n"
        "__device__ void bump(int &value) { value++; }";
    fy_tensor *x = VECTOR(FY_I32, 1, 2, 3, 4);
    fy_tensor *out = fy_zeros(test_device(), FY_I32, FY_DIMS(2));
    fy_tensor *count = VECTOR(FY_I32, 5, 6);
    fy_tensor *reader = fy_add(count, out);
    run(kernel_of("const int *x, int *out, int *count",
                  "int own[3] = {10, 20}; put(own + 2, 30); const int *later; later = &x[i];\n"
                  "put(&out[i], ends(later) + ends(own) + ends(weights)); bump(count[i]);",
                  preamble),
        FY_LIST(x, out, count));
    assert_values(out, 444, 446);
    assert_values(count, 6, 7);
    assert_values(reader, 5, 6);
}

static void complex_numbers_have_operators(void **state) {
    fy_tensor *z = VECTOR(FY_C64, 1, 2, -0.5, 0.25);
    fy_tensor *out = fy_zeros(test_device(), FY_C64, FY_DIMS(2));
    run(kernel_of(
            "pycuda::complex<float> *z, cuFloatComplex w, complex<float> *out",
            "thrust::complex<float> sum, turn(0, 1);\n"
            "sum += 2 * z[i] * conj(w) / (z[i] - 3.0f) + exp(turn * z[i].real());\n"
            "sum *= 0.5; sum.imag(sum.imag() + abs(z[i]));\n"
            "out[i] = (z[i] == w ? 1 : sum) - cuCmulf(w, make_cuFloatComplex(w.x, 1)) + sin(z[i]);",
            "#include <pycuda-complex.hpp>\n#include <cuComplex.h>"),
        FY_LIST(z, fy_complex(3, -1), out));
    const double complex given[] = {1 + 2 * I, -0.5 + 0.25 * I};
    double expected[4];
    for (int i = 0; i < 2; i++) {
        double complex v = given[i];
        double complex value =
            (2 * v * (3 + I) / (v - 3) + cexp(I * creal(v))) / 2 + I * cabs(v) - 10 + csin(v);
        expected[2 * i] = creal(value);
        expected[2 * i + 1] = cimag(value);
    }
    assert_close(out, 4, expected, 1e-5, 1e-5);

    const fy_reduction text = {sizeof text, "pycuda::complex<float>", "z[i] * conj(z[i] + 1)",
                               "a + b", "0"};
    fy_kernel *dot = fy_reduction_kernel("complex<float> *z", &text, "dot", NULL);
    assert_values(fy_kernel_reduce(dot, FY_ALL_AXES, false, FY_LIST(z)), 5.8125, 2.25);
    fy_kernel_free(dot);
}

static void values_stand_for_elements(void **state) {
    fy_tensor *sums = fy_zeros(test_device(), FY_F32, FY_DIMS(2));
    fy_tensor *z = TENSOR(FY_F32, FY_DIMS(2, 2), 9, 9, 9, 9);
    run(kernel_of("in T x, raw const T *table, out T z, raw T *sums",
                  "atomicAdd(&sums[i % 2], x); if (i == 3) return;\n"
                  "z = table[i]; for (int i = 0; i < 2; i++) z += x;",
                  ""),
        FY_LIST(VECTOR(FY_F32, 1, 2), VECTOR(FY_F32, 10, 20, 30), z, sums));
    assert_values(z, 12, 24, 32, 9);
    assert_values(sums, 2, 4);
    assert_fails(kernel_of("in float *x, out float z", "z = 1;", ""), FY_ERR_ARGUMENT,
                 "parameter 1");
}

static void a_write_through_a_cast_of_const_is_seen(void **state) {
    fy_tensor *x = VECTOR(FY_I32, 1, 2);
    fy_tensor *reader = fy_add(x, x);
    run(kernel_of("const int *x", "((int *)x)[i] = 7;", ""), FY_LIST(x));
    assert_values(x, 7, 7);
    assert_values(reader, 2, 4);
}

static void what_only_cuda_has_is_named_with_its_line(void **state) {
    if (strcmp(test_properties(test_device()).backend, "cuda") == 0)
        SKIP("what OpenCL lacks, on CUDA");
    static const char *const cases[][4] = {
        {"\ntemplate <class V> V f(V v) { return v; }", "x[0] = f(1);",
         "k.preamble:2:", "template"},
        {"", "\n\nx[0] = __shfl_down_sync(~0u, x[0], 1);",
         "k:3:", "warp intrinsic (__shfl_down_sync)"},
        {"", "x[0] = tex2D<float>(1, 0, 0);", "k:1:", "texture"},
        {"", "x[0] = 1;\nasm volatile(\"exit;\");", "k:2:", "inline PTX"},
        {"#include <cooperative_groups.h>", "x[0] = 1;", "k.preamble:1:", "cooperative groups"},
        {"class a {};", "x[0] = 1;", "k.preamble:1:", "class"},
        {"struct a {\nint v;\n__device__ a(int u) : v(u) {} };", "x[0] = 1;",
         "k.preamble:3:", "class"},
        {"int f(int n) { return n ? f(n - 1) : 0; }", "x[0] = f(2);", "k.preamble:1:", "recursion"},
        {"__device__ int count;", "x[0] = count;", "k.preamble:1:", "outlives"},
        {"", "auto f = [](int a) { return a; }; x[0] = 1;", "k:1:", "lambda"},
        {"", "float own, *p = &own;\np = x;", "k:2:", "global and private"},
        {"", "__shared__ float s[2]; volatile float *v = s;\nv[0] += v[1]; x[0] = 1;",
         "k:2:", "warp-synchronous"},
        {"#define F(a, b) a", "\nx[0] = F(1);", "k:2:", "2 arguments"},
        {"", "x[0] = (1 +\n;", "k:2:", "expected an expression"},
        {"", "x[0] = 1 +\n\nmissing;", "k:3:", "missing"},
    };
    fy_tensor *x = VECTOR(FY_F32, 5);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_context("%s", cases[i][3]);
        fy_kernel *kernel =
            fy_raw_kernel("float *x", cases[i][1], "k",
                          &(fy_kernel_options){sizeof(fy_kernel_options), cases[i][0]});
        assert_refused(fy_kernel_launch(kernel, FY_DIMS(1), FY_DIMS(1), FY_LIST(x)), FY_ERR_COMPILE,
                       cases[i][2], cases[i][3]);
        fy_kernel_free(kernel);
    }
    assert_values(x, 5);
}

static void doubles_are_exact_or_refused(void **state) {
    static const char *const bodies[] = {"x[i] = pow(3, x[i]);", "x[i] = x[i] * 1e300 / 1e291;",
                                         "double d = x[i]; x[i] = d * 100000001;"};
    static const double values[] = {3486784401, 2e10, 2000000020};
    for (size_t i = 0; i < COUNT_OF(bodies); i++) {
        fy_tensor *x = VECTOR(FY_I64, 20);
        fy_kernel *kernel = kernel_of("long long *x", bodies[i], "");
        if (test_has_type(FY_F64)) {
            assert_ok(fy_kernel_run(kernel, FY_LIST(x)));
            assert_close(x, 1, &values[i], 0, i == 1);
        } else {
            assert_refused(fy_kernel_run(kernel, FY_LIST(x)), FY_ERR_COMPILE, "k:1:", "fp64");
        }
        fy_kernel_free(kernel);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(math_has_cudas_names_and_overloads),
        TEST(types_and_casts_are_those_of_cuda),
        TEST(a_helper_takes_pointers_into_any_memory),
        TEST(complex_numbers_have_operators),
        TEST(values_stand_for_elements),
        TEST(a_write_through_a_cast_of_const_is_seen),
        TEST(what_only_cuda_has_is_named_with_its_line),
        TEST(doubles_are_exact_or_refused),
    };
    return RUN_TESTS(tests);
}
