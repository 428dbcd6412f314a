/* Rows of f32 times weights in each width. The shape is (outputs, inputs, rows). */
#include "cli/bench/row.h"

/* Integers that every width holds exactly, and a -8 or a 127 that gives each block a scale of 1.
 * The second input is those values, for the reference, and the third is what the product reads. */
static fy_status make_operands(bench_job *job, fy_dtype dtype, fy_quantization kind) {
    const int64_t *sizes = job->shape.values;
    fy_tensor *values = fy_floor(bench_uniform(job, FY_DIMS(sizes[0], sizes[1]), 0, 7));
    if (fy_assign(fy_view(values, ":, ::32"), fy_int(kind == FY_Q8_0 ? 127 : -8)) != FY_OK)
        return fy_error_code();
    job->in[0] = bench_uniform(job, FY_DIMS(sizes[2], sizes[1]), 0, 1);
    job->in[1] = values;
    job->in[2] = kind              ? fy_quantize(values, kind)
                 : dtype == FY_F32 ? NULL
                                   : fy_astype(values, dtype);
    const fy_tensor *weights = kind || dtype != FY_F32 ? job->in[2] : values;
    if (!job->in[0] || !weights)
        return fy_error_code();
    job->bytes = (double)fy_size(weights) * (double)fy_dtype_size(fy_dtype_of(weights));
    return FY_OK;
}

static fy_status in_f32(bench_job *job) {
    return make_operands(job, FY_F32, 0);
}

static fy_status in_f16(bench_job *job) {
    return make_operands(job, FY_F16, 0);
}

static fy_status in_bf16(bench_job *job) {
    return make_operands(job, FY_BF16, 0);
}

static fy_status in_8_bits(bench_job *job) {
    return make_operands(job, FY_F32, FY_Q8_0);
}

static fy_status in_4_bits(bench_job *job) {
    return make_operands(job, FY_F32, FY_Q4_0);
}

static fy_tensor *layer(bench_job *job) {
    return fy_linear(job->in[0], job->in[2] ? job->in[2] : job->in[1], NULL);
}

static double plain_layer(const bench_host *host, int64_t i) {
    int64_t outputs = host->shape[0];
    int64_t inputs = host->shape[1];
    double total = 0;
    for (int64_t k = 0; k < inputs; k++)
        total += host->in[0][i / outputs * inputs + k] * host->in[1][i % outputs * inputs + k];
    return total;
}

#define LAYER(row_count, make)                                                         \
    .dtype = FY_F32, .shape = {8192, 4096, row_count}, .small = {160, 128, row_count}, \
    .setup = (make), .run = layer, .expected = plain_layer, .tolerance = 1e-4
#define BESIDE_F32(ratio) .targets = {{"row:linear_f32", ratio, .gpu = (ratio)}}

static const bench_row rows[] = {
    {"linear_f32", "A row times f32 weights", LAYER(1, in_f32)},
    {"linear_f16", "A row times f16 weights", LAYER(1, in_f16), BESIDE_F32(1.6)},
    {"linear_bf16", "A row times bf16 weights", LAYER(1, in_bf16), BESIDE_F32(1.6)},
    {"linear_8_bits", "A row times 8-bit weights", LAYER(1, in_8_bits), BESIDE_F32(3)},
    {"linear_4_bits", "A row times 4-bit weights", LAYER(1, in_4_bits), BESIDE_F32(4.5)},
    {"linear_3_rows", "Three rows times f32 weights", LAYER(3, in_f32), BESIDE_F32(0.75)},
};

BENCH_GROUP(narrow, rows);
