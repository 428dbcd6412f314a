/* The source of a fused kernel: the functions that its program calls, a description of its
 * operands, the function fy_compute, and one of the skeletons under kernels/fused/. */
#include "codegen/compute.h"
#include "codegen/rows.h"
#include "codegen/tiling.h"
#include "kernel/source.h"

static void begin_function(fyi_text *source, const char *prefix, fyi_operation operation,
                           fy_dtype dtype, const char *qualifier) {
    static const char *const parameters[] = {"", "T a", "T a, T b", "T a, T b, fy_bool_t mask"};
    const fyi_operation_info *info = &fyi_operations[operation];
    fyi_text_add(source, "%s fy_%s_t fy_%s_%s_%s(%s) {\n    return ", qualifier,
                 fy_dtype_name(fyi_operation_result(operation, dtype)), prefix, info->name,
                 fy_dtype_name(dtype), parameters[info->arity]);
}

static void define_operation(fyi_text *source, bool for_cpu, fyi_operation operation,
                             fy_dtype dtype) {
    const fyi_operation_info *info = &fyi_operations[operation];
    begin_function(source, "op", operation, dtype, "FY_FUNCTION");
    if (!info->function || fyi_kind_of(dtype) != FYI_KIND_REAL) {
        fyi_text_add(source, "%s;\n}\n", fyi_operation_expression(operation, dtype));
    } else if (!for_cpu || !info->fast) {
        fyi_text_add(source, "M(%s)(%s);\n}\n", info->function, info->arity == 1 ? "a" : "a, b");
    } else {
        fyi_text_add(source, "FY_NAME(fy_fast_%s)(a);\n}\n", info->function);
        if (info->fast_limit == 0)
            return;
        begin_function(source, "careful", operation, dtype, "FY_SLOW_FUNCTION");
        fyi_text_add(source, "M(fabs)(a) > %d ? M(%s)(a) : FY_NAME(fy_fast_%s)(a);\n}\n",
                     info->fast_limit, info->function, info->function);
    }
}

void fyi_define_operations(fyi_text *source, bool for_cpu, const bool used[FYI_OPERATION_COUNT],
                           fy_dtype dtype) {
    bool has_special = false;
    for (fyi_operation operation = 0; operation < FYI_OPERATION_COUNT; operation++) {
        if (!used[operation])
            continue;
        if (fyi_operations[operation].special && !has_special)
            fyi_source_include(source, "math/special.h");
        has_special |= fyi_operations[operation].special;
        define_operation(source, for_cpu, operation, dtype);
    }
}

static void define_helpers(fyi_text *source, const fy_device *device, const fyi_job *job) {
    bool for_cpu = !device->capabilities.gpu_shaped;
    bool used[FYI_DTYPE_COUNT][FYI_OPERATION_COUNT] = {{false}};
    uint32_t dtypes = job->custom ? job->custom->dtypes : 0;
    for (int i = 0; i < job->instruction_count; i++) {
        const fyi_instruction *instruction = &job->instructions[i];
        dtypes |= 1u << instruction->dtype;
        if (instruction->action == FYI_APPLY || instruction->action == FYI_FOLD)
            used[job->instructions[instruction->inputs[0]].dtype][instruction->operation] = true;
    }
    if (job->reduces && !job->custom)
        used[job->operands[job->input_count].dtype][job->combine] = true;

    fyi_source_begin(source, device, dtypes);
    if (for_cpu)
        fyi_source_include(source, "fused/tile.h");
    for (fy_dtype dtype = FY_BOOL; dtype <= FY_C128; dtype++) {
        if (!(dtypes & 1u << dtype))
            continue;
        fyi_source_select_type(source, dtype);
        if (for_cpu)
            fyi_source_include(source, "fused/block.h");
        fyi_define_operations(source, for_cpu, used[dtype], dtype);
    }
}

static const char *const modes[] = {"STRIDED", "UNIFORM", "DIRECT", "VECTOR", "TILED", "ROW"};

static void list_inputs(fyi_text *source, const char *name, const fyi_job *job,
                        const fyi_variant *variant, fyi_action action) {
    fyi_text_add(source, "#define %s(X)", name);
    for (int i = 0; i < job->instruction_count; i++) {
        int operand = job->instructions[i].inputs[0];
        if (job->instructions[i].action == action && action == FYI_SCALAR)
            fyi_text_add(source, " X(%d, _%s)", i, fyi_value_type(job, i));
        else if (job->instructions[i].action == action)
            fyi_text_add(source, " X(%d, _%s, %s)", operand, fyi_value_type(job, i),
                         modes[variant->modes[operand]]);
    }
    fyi_text_add(source, "\n");
}

static void describe_operands(fyi_text *source, const fyi_job *job, const fyi_variant *variant) {
    fyi_text_add(source, "#define FY_RANK %d\n#define FY_OPERAND_COUNT %d\n", job->rank,
                 job->operand_count);
    fyi_text_add(source, "#define FY_UNSHARED %s\n", variant->in_place ? "" : "FY_RESTRICT");
    list_inputs(source, "FY_LOADS", job, variant, FYI_LOAD);
    list_inputs(source, "FY_TABLES", job, variant, FYI_TABLE);
    fyi_text_add(source, "#define FY_READ_MEMORIES(X)");
    for (const fyi_instruction *at = job->instructions;
         at < job->instructions + job->instruction_count; at++)
        if (at->action == FYI_LOAD || at->action == FYI_TABLE)
            fyi_text_add(source, " X(%d, _%s, ANY)", at->inputs[0], fy_dtype_name(at->dtype));
    fyi_text_add(source, "\n");
    list_inputs(source, "FY_INDICES", job, variant, FYI_INDEX);
    list_inputs(source, "FY_SCALARS", job, variant, FYI_SCALAR);
    fyi_text_add(source, "#define FY_OUTPUTS(X)");
    for (int i = job->input_count; i < job->operand_count; i++)
        fyi_text_add(source, " X(%d, _%s, %s)", i, fyi_value_type(job, job->operands[i].value),
                     modes[variant->modes[i]]);
    fyi_text_add(source, "\n");
    if (job->reduces) {
        fy_dtype dtype = job->operands[job->input_count].dtype;
        fyi_source_select_type(source, dtype);
        fyi_text_add(source, "#define FY_REDUCED %d\n#define FY_COMBINE ", job->input_count);
        if (job->custom)
            fyi_text_add(source, "fy_user_combine\n");
        else
            fyi_text_add(source, "fy_op_%s_%s\n", fyi_operations[job->combine].name,
                         fy_dtype_name(dtype));
    }
    if (job->folds)
        fyi_text_add(source, "#define FY_ROWS (FY_BLOCK / %d)\n#define FY_MOST_SEGMENTS %d\n",
                     FYI_ROOM_PER_ROW, FYI_MOST_SEGMENTS);
    fyi_text_add(source, "#define FY_ARRAYS(X)");
    for (int i = 0; job->custom && i < job->custom->array_count; i++)
        fyi_text_add(source, " X(%d)", i);
    fyi_text_add(source, "\n");
    fyi_source_include(source, "fused/arguments.h");
}

static void describe_gpu(fyi_text *source, const fyi_job *job, const fyi_variant *variant) {
    int bits = variant->wide_indices ? 64 : 32;
    fyi_text_add(source, "typedef int%d_t fy_index_t;\ntypedef uint%d_t fy_count_t;\n", bits, bits);
    fyi_text_add(source, "#define FY_WIDTH %d\n#define FY_DEPTH %d\n#define FY_GROUP_LIMIT %d\n",
                 variant->width, variant->depth, variant->group_limit);
    if (job->folds)
        fyi_text_add(source, "#define FY_ROW_TILE %d\n", variant->tile);
    bool unrolls = job->instruction_count <= FYI_SHORT_PROGRAM && variant->depth == 1 + job->folds;
    fyi_text_add(source, "#define FY_UNROLL_LOADS %s\n",
                 unrolls ? "FY_UNROLL_BY_4" : "FY_NO_UNROLL");
}

static bool only_gathers(const fyi_job *job, const fyi_variant *variant) {
    return !job->custom && !job->reduces && job->operand_count == 2 &&
           job->instruction_count == 1 && job->instructions[0].action == FYI_LOAD &&
           variant->modes[0] == FYI_MODE_STRIDED;
}

void fyi_generate(fyi_text *source, const fy_device *device, const fyi_job *job,
                  const fyi_variant *variant) {
    static const struct {
        const char *walk;
        const char *file;
    } skeletons[] = {
        [FYI_CPU_MAP] = {"MAP", "fused/cpu.h"},
        [FYI_CPU_ALONG] = {"ALONG", "fused/cpu.h"},
        [FYI_CPU_ACROSS] = {"ACROSS", "fused/cpu.h"},
        [FYI_CPU_END] = {"MAP", "fused/end.h"},
        [FYI_GPU_END] = {NULL, "fused/end.h"},
        [FYI_GPU_MAP] = {NULL, "fused/gpu_map.h"},
        [FYI_GPU_TILED] = {NULL, "fused/gpu_tiled.h"},
        [FYI_GPU_REDUCE] = {NULL, "fused/gpu_reduce.h"},
        [FYI_GPU_ROWS] = {NULL, "fused/gpu_rows.h"},
    };
    const char *walk = skeletons[variant->skeleton].walk;
    fyi_source_fix_group(source, device, variant->group_limit);
    define_helpers(source, device, job);
    describe_operands(source, job, variant);
    if (walk)
        fyi_text_add(source,
                     "#define FY_WALK_%s\n#define FY_BLOCK %d\n#define FY_LANE_BYTES %d\n#define "
                     "FY_PLAIN %d\n#define FY_COPIES %d\n",
                     walk, variant->width, FYI_LANE_BYTES, variant->plain,
                     only_gathers(job, variant));
    else
        describe_gpu(source, job, variant);
    if (job->custom)
        job->custom->write_compute(source, job, variant);
    else if (job->folds && walk)
        fyi_write_rows_compute(source, job, variant);
    else if (job->folds)
        fyi_write_team_compute(source, job);
    else if (walk)
        fyi_write_block_compute(source, job, variant);
    else
        fyi_write_element_compute(source, job);
    fyi_source_include(source, skeletons[variant->skeleton].file);
    if (job->custom)
        job->custom->write_definitions(source, device, job);
}
