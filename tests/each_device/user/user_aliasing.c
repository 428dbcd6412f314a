/* User kernels whose arguments share memory, against a model that has only lists of positions. */
#include "helpers.h"

#define SIDE 6
#define CELLS (SIDE * SIDE)
#define ROWS 2
#define COLUMNS 3
#define COUNT (ROWS * COLUMNS)
#define GRIDS 3

static void one_tensor_may_be_given_twice(void **state) {
    fy_tensor *x = VECTOR(FY_F32, 1, 2);
    fy_tensor *w = VECTOR(FY_F32, 5, 7);
    fy_tensor *out = VECTOR(FY_F32, 0, 0);
    fy_tensor *twins[] = {x, fy_copy(x)};
    const fy_reduction text = {sizeof text, "float", "x[i] * y[i]", "a + b", "0"};
    fy_kernel *dot = fy_reduction_kernel("float *x, float *y", &text, "dot", NULL);
    fy_kernel *blend = kernel_of("T *a, T *b, T *c, T *o", "o[i] = a[i]*b[i] + c[i];", "");
    for (size_t k = 0; k < COUNT_OF(twins); k++) {
        assert_ok(fy_kernel_run(blend, FY_LIST(x, twins[k], w, out)));
        assert_values(out, 6, 11);
        assert_ok(fy_kernel_run(blend, FY_LIST(x, w, twins[k], out)));
        assert_values(out, 6, 16);
        assert_values(fy_kernel_reduce(dot, FY_ALL_AXES, false, FY_LIST(x, twins[k])), 5);
    }
    fy_kernel_free(blend);
    fy_kernel_free(dot);
}

static void an_output_given_twice_keeps_the_writes_of_both(void **state) {
    const char *body = "if (i == 0) a[i] = 5; if (i == 1) b[i] = -0.0f;";
    for (int k = 0; k < (test_full() ? 3 : 1); k++) {
        fy_tensor *x = VECTOR(((fy_dtype[]){FY_F32, FY_F16, FY_BF16})[k], NAN, 0, 3);
        run(kernel_of("T *a, T *b", body, ""), FY_LIST(x, x));
        assert_values(x, 5, 0, 3);
        assert_true(signbit(values_of(x)[1]));
    }
    fy_tensor *z = VECTOR(FY_C64, 1, 2, 3, 4);
    run(kernel_of("c64 *a, c64 *b", "if (i) b[i].imag = 9; else a[i].real = 8;", ""),
        FY_LIST(z, z));
    assert_values(z, 8, 2, 3, 9);
}

static void a_write_through_any_address_makes_an_output(void **state) {
    fy_tensor *x = VECTOR(FY_I32, 1, 2, 3, 4);
    fy_tensor *y = VECTOR(FY_I32, 1, 2);
    fy_tensor *z = VECTOR(FY_I32, 1, 2);
    fy_tensor *copies[] = {fy_copy(y), fy_copy(z)};
    run(kernel_of("int *x, int *y, int *z, int *o",
                  "set((FY_GLOBAL int *)&x[1]); set(&(y[1])); SET(z[1]); o[i] = 0;",
                  "void set(FY_GLOBAL int *p) { *p = 9; }\n#define SET(x) set(&x)"),
        FY_LIST(fy_view(x, "::2"), y, z, VECTOR(FY_I32, 0)));
    assert_values(x, 1, 2, 9, 4);
    assert_values(y, 1, 9);
    assert_values(z, 1, 9);
    assert_values(copies[0], 1, 2);
    assert_values(copies[1], 1, 2);
}

static void a_macro_of_the_preamble_sees_the_position(void **state) {
    fy_tensor *x = VECTOR(FY_I32, 9, 9, 9);
    run(kernel_of("int *x", "x[i] = NEXT;", "#define NEXT (i + 1)"), FY_LIST(x));
    assert_values(x, 1, 2, 3);
}

/* ---- Random calls ---- */

typedef struct grid {
    fy_tensor *tensor;
    int32_t *cells; /* the model's; two grids that wrap one array have the same */
} grid;

typedef struct view {
    fy_tensor *tensor;
    int32_t *cells[COUNT];
} view;

static fy_tensor *upload(const int32_t *cells) {
    return fy_from_host(test_device(), FY_I32, FY_DIMS(SIDE, SIDE), cells);
}

static int32_t *copy_of(const int32_t *cells) {
    return memcpy(test_memory(sizeof(int32_t[CELLS])), cells, sizeof(int32_t[CELLS]));
}

/* The second is a copy of the first, and the third is pending on it or, on cpu, may wrap the same
 * memory. */
static void make_grids(grid *grids) {
    int32_t *cells = test_memory(sizeof(int32_t[CELLS]));
    for (int i = 0; i < CELLS; i++)
        cells[i] = (int32_t)test_random_int(1, 100);
    int32_t *wrapped = test_on_cpu() && test_random_int(0, 3) == 0 ? copy_of(cells) : NULL;
    const fy_dims shape = FY_DIMS(SIDE, SIDE);
    grids[0] = (grid){wrapped ? fy_wrap_host(FY_I32, shape, wrapped, NULL) : upload(cells), cells};
    grids[1] = (grid){fy_copy(grids[0].tensor), copy_of(cells)};
    grids[2] = wrapped ? (grid){fy_wrap_host(FY_I32, shape, wrapped, NULL), cells}
                       : (grid){fy_add(grids[0].tensor, fy_int(0)), copy_of(cells)};
}

/* Drivers compile for each layout, so by default there are few. Steps are in cells of the grid. */
static view random_view(const grid *grids, bool is_output) {
    static const struct {
        const char *subscript;
        int first, down, across;
    } windows[] = {
        {"0, :", 0, COLUMNS, 1},           {"1, ::-1", 2 * SIDE - 1, -COLUMNS, -1},
        {":2, 1:4", 1, SIDE, 1},           {"2:0:-1, 4::-2", 2 * SIDE + 4, -SIDE, -2},
        {":, 1", 1, COLUMNS * SIDE, SIDE}, {"1, 2:5", SIDE + 2, 0, 1},
        {":2, 2:3", 2, SIDE, 0},
    };
    const grid *base = &grids[test_random_int(0, 2) ? 0 : test_random_int(1, GRIDS)];
    int64_t kind = test_random_int(0, (int64_t)COUNT_OF(windows) - (is_output ? 2 : 0));
    fy_tensor *x = fy_view(base->tensor, windows[kind].subscript);
    view made = {(fy_size(x) == COUNT ? fy_reshape : fy_broadcast_to)(x, FY_DIMS(ROWS, COLUMNS))};
    for (int i = 0; i < COUNT; i++)
        made.cells[i] = base->cells + windows[kind].first + i / COLUMNS * windows[kind].down +
                        i % COLUMNS * windows[kind].across;
    return made;
}

enum {
    ELEMENTS,
    ARRAYS,
    RAW,
    REDUCTION,
    KINDS
};
enum {
    A,
    B,
    C,
    P,
    Q,
    ARGUMENTS
};

/* All compute the same, in which p is only written and q is sometimes updated. */
static fy_kernel *kernel_of_kind(int kind) {
    const char *parameters = "int *a, int *b, int *c, int *p, int *q";
    const char *by_position = "p[k] = a[k] + 3*b[k] - 2*c[k]; if (a[k] & 1) q[k] += 1000;";
    if (kind == ELEMENTS)
        return kernel_of(parameters, "p[i] = a[i] + 3*b[i] - 2*c[i]; if (a[i] & 1) q[i] += 1000;",
                         "");
    if (kind == ARRAYS)
        return kernel_of(parameters, test_text("int k = n - 1 - i; %s", by_position), "");
    if (kind == RAW)
        return fy_raw_kernel(parameters, test_text("int k = fy_global_id(0); %s", by_position), "k",
                             NULL);
    const fy_reduction text = {sizeof text, "int", "a[i] + 3*b[i] - 2*c[i]", "a + b", "0"};
    return fy_reduction_kernel("int *a, int *b, int *c", &text, "k", NULL);
}

/* Every argument reads the values from before the call, and the later output wins. */
static void call_and_model(const fy_kernel *kernel, int kind, const view *views) {
    fy_tensor *tensors[ARGUMENTS];
    int32_t old[ARGUMENTS][COUNT];
    for (int k = 0; k < ARGUMENTS; k++) {
        tensors[k] = views[k].tensor;
        for (int i = 0; i < COUNT; i++)
            old[k][i] = *views[k].cells[i];
    }
    double sums[ROWS] = {0};
    for (int i = 0; i < COUNT; i++) {
        int32_t value = old[A][i] + 3 * old[B][i] - 2 * old[C][i];
        sums[i / COLUMNS] += value;
        if (kind != REDUCTION)
            *views[P].cells[i] = value;
    }
    if (kind == REDUCTION) {
        assert_close(fy_kernel_reduce(kernel, FY_DIMS(1), false, P, tensors), ROWS, sums, 0, 0);
        return;
    }
    for (int i = 0; i < COUNT; i++)
        if (old[A][i] & 1)
            *views[Q].cells[i] = old[Q][i] + 1000;
    assert_ok(kind == RAW ? fy_kernel_launch(kernel, FY_DIMS(COUNT), FY_DIMS(1), ARGUMENTS, tensors)
                          : fy_kernel_run(kernel, ARGUMENTS, tensors));
}

static void random_calls_on_shared_memory_match_the_model(void **state) {
    for (int kind = 0; kind < KINDS; kind++) {
        fy_kernel *kernel = kernel_of_kind(kind);
        bool compiles_once = kind == ARRAYS || kind == RAW;
        for (int round = 0; round < (test_full() ? 150 : compiles_once ? 40 : 5); round++) {
            test_context("kind %d, round %d", kind, round);
            fy_scope scope = fy_scope_begin();
            grid grids[GRIDS];
            make_grids(grids);
            view views[ARGUMENTS];
            for (int k = 0; k < ARGUMENTS; k++)
                views[k] = random_view(grids, k >= P);
            /* The same tensor again, where an output may also serve as an input. */
            for (int k = 0; k < Q; k++)
                if (test_random_int(0, 3) == 0)
                    views[k] = views[test_random_int(k + 1, ARGUMENTS)];
            call_and_model(kernel, kind, views);
            for (int k = 0; k < GRIDS; k++)
                assert_same_bits(grids[k].tensor, upload(grids[k].cells));
            fy_scope_end(scope, NULL);
        }
        fy_kernel_free(kernel);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(one_tensor_may_be_given_twice),
        TEST(an_output_given_twice_keeps_the_writes_of_both),
        TEST(a_write_through_any_address_makes_an_output),
        TEST(a_macro_of_the_preamble_sees_the_position),
        TEST(random_calls_on_shared_memory_match_the_model),
    };
    return RUN_TESTS(tests);
}
