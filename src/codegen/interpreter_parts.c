#include "codegen/interpreter_parts.h"

#include "codegen/plan.h"
#include "device/batch.h"
#include "kernel/source.h"

#include "interpreter/format.h"

_Static_assert(FYI_OPERATION_COUNT <= FY_CAST_TO && FYI_DTYPE_COUNT <= FY_DO_MOVE, "codes differ");

/* The least cost of a function that only a costly part has. */
#define COSTLY_REAL 20
#define COSTLY_COMPLEX 10
#define BANK_CASES 16

static const uint8_t classes[FYI_DTYPE_COUNT] = {
    [FY_I8] = FYI_PART_INTEGERS,  [FY_I16] = FYI_PART_INTEGERS,
    [FY_U8] = FYI_PART_INTEGERS,  [FY_U16] = FYI_PART_INTEGERS,
    [FY_U32] = FYI_PART_INTEGERS, [FY_U64] = FYI_PART_INTEGERS,
    [FY_I32] = FYI_PART_INDICES,  [FY_I64] = FYI_PART_INDICES,
    [FY_F16] = FYI_PART_F32,      [FY_BF16] = FYI_PART_F32,
    [FY_F32] = FYI_PART_F32,      [FY_C64] = FYI_PART_F32 | FYI_PART_COMPLEX,
    [FY_F64] = FYI_PART_F64,      [FY_C128] = FYI_PART_F64 | FYI_PART_COMPLEX};

static uint32_t part_of_operation(fyi_operation operation, fy_dtype dtype) {
    if (fyi_operations[operation].special)
        return classes[dtype] | FYI_PART_SPECIAL;
    int least = classes[dtype] & FYI_PART_COMPLEX ? COSTLY_COMPLEX : COSTLY_REAL;
    bool costly = fyi_operations[operation].cost >= least && fyi_is_inexact(dtype);
    return classes[dtype] | (costly ? FYI_PART_COSTLY : 0);
}

/* A cast goes with the higher of its types, where a program that makes one mostly computes. */
static uint32_t part_of_cast(fy_dtype from, fy_dtype to) {
    uint32_t both = classes[from] | classes[to];
    uint32_t complex = both & FYI_PART_COMPLEX;
    bool is_odd = (fyi_is_half(from) || fyi_is_half(to)) && from != FY_F32 && to != FY_F32;
    if (both & (FYI_PART_F32 | FYI_PART_F64))
        return (both & FYI_PART_F64 ? FYI_PART_F64 : FYI_PART_F32) | complex |
               (is_odd ? FYI_PART_COSTLY : 0);
    return both & FYI_PART_INDICES ? FYI_PART_INDICES : both;
}

uint32_t fyi_part_needed(const fyi_job *job) {
    uint32_t part = job->reduces ? classes[job->operands[job->input_count].dtype] : 0;
    for (int value = 0; value < job->instruction_count; value++) {
        const fyi_instruction *instruction = &job->instructions[value];
        if (instruction->input_count == 0)
            continue;
        fy_dtype from = job->instructions[instruction->inputs[0]].dtype;
        if (instruction->action == FYI_CAST)
            part |= part_of_cast(from, instruction->dtype);
        else if (instruction->action == FYI_APPLY || instruction->action == FYI_FOLD)
            part |= part_of_operation(instruction->operation, from);
    }
    return part;
}

typedef struct writer {
    fyi_text *source;
    uint32_t part;
    uint32_t dtypes; /* that the device has */
    bool for_cpu;
    int bank; /* of the last case */
} writer;

static bool has_operation(const writer *w, fyi_operation operation, fy_dtype dtype) {
    return !fyi_is_half(dtype) && fyi_operation_expression(operation, dtype) &&
           (part_of_operation(operation, dtype) & ~w->part) == 0;
}

static bool has_cast(const writer *w, fy_dtype from, fy_dtype to) {
    return w->dtypes & 1u << to && from != to && (part_of_cast(from, to) & ~w->part) == 0;
}

/* Vectorising a loop takes most of the time of compiling it. */
static bool is_usual(fy_dtype dtype) {
    return !(classes[dtype] & (FYI_PART_INTEGERS | FYI_PART_COMPLEX));
}

/* Mesa turns a switch into nested branches, and its llvmpipe drops those beyond 80 deep. So for
 * GPUs the cases, which come in rising order, stand in banks. */
static void begin_case(writer *w, int code) {
    int bank = w->for_cpu ? 0 : code / BANK_CASES;
    if (bank != w->bank)
        fyi_text_add(w->source, "}\nbreak;\ncase %d: switch (operation) {\n", bank);
    w->bank = bank;
    fyi_text_add(w->source, "case %d: ", code);
}

static void write_operation(writer *w, fyi_operation operation, fy_dtype dtype) {
    const fyi_operation_info *info = &fyi_operations[operation];
    const char *type = fy_dtype_name(dtype);
    bool calls = w->for_cpu && info->function && fyi_kind_of(dtype) == FYI_KIND_REAL;
    bool is_complex = classes[dtype] & FYI_PART_COMPLEX;
    bool vectorises = is_complex ? info->cost == 1 && operation != FYI_OP_sign
                                 : is_usual(dtype) && (calls || info->cost < COSTLY_REAL);
    begin_case(w, (int)operation);
    if (calls && !info->fast)
        fyi_text_add(w->source, "FY_LIBRARY_LOOP(%d, %s)", info->arity,
                     fyi_library_function(operation, dtype));
    else if (calls && info->fast_limit)
        fyi_text_add(w->source, "FY_LIMITED_LOOP(%d, fy_op_%s_%s, fy_careful_%s_%s)",
                     info->fast_limit, info->name, type, info->name, type);
    else
        fyi_text_add(
            w->source, "FY_%s_LOOP(fy_%s_t, %d, fy_op_%s_%s)", vectorises ? "VECTOR" : "PLAIN",
            fy_dtype_name(fyi_operation_result(operation, dtype)), info->arity, info->name, type);
    fyi_text_add(w->source, " break;\n");
}

/* Memory is idle during all but the first of a program's passes over a tile, so fewer are faster.
 */
static int joint_count(const writer *w, fy_dtype dtype) {
    bool is_real = dtype == FY_F32 || dtype == FY_F64;
    return is_real && has_operation(w, FYI_OP_add, dtype) ? 4 * FY_LINK_SUB_FROM : 0;
}

static void define_joint(const writer *w, int joint, const char *type) {
    static const char *const links[] = {[FY_LINK_ADD] = "add",
                                        [FY_LINK_SUB] = "sub",
                                        [FY_LINK_MUL] = "mul",
                                        [FY_LINK_SUB_FROM] = "sub"};
    fyi_text_add(w->source,
                 "FY_FUNCTION T fy_joint%d_%s(T a, T b, T c) {\n"
                 "T inner = fy_op_%s_%s(a, b);\nreturn fy_op_%s_%s(%s);\n}\n",
                 joint, type, links[joint / 4], type, links[joint % 4], type,
                 joint % 4 == FY_LINK_SUB_FROM ? "c, inner" : "inner, c");
}

static void write_routine(writer *w, fy_dtype dtype) {
    const char *type = fy_dtype_name(dtype);
    fyi_source_select_type(w->source, dtype);
    bool used[FYI_OPERATION_COUNT];
    for (fyi_operation operation = 0; operation < FYI_OPERATION_COUNT; operation++)
        used[operation] = has_operation(w, operation, dtype);
    fyi_define_operations(w->source, w->for_cpu, used, dtype);
    for (int joint = 0; joint < joint_count(w, dtype); joint++)
        define_joint(w, joint, type);
    fyi_text_add(w->source, "FY_SLOW_FUNCTION void fy_loops_%s(FY_LOOP_PARAMETERS) {\n", type);
    fyi_text_add(w->source, "switch (%d * (operation / %d)) {\ncase 0: switch (operation) {\n",
                 !w->for_cpu, BANK_CASES);
    w->bank = 0;
    for (fyi_operation operation = 0; operation < FYI_OPERATION_COUNT; operation++)
        if (used[operation])
            write_operation(w, operation, dtype);
    for (fy_dtype to = FY_BOOL; to <= FY_C128; to++) {
        if (!has_cast(w, dtype, to))
            continue;
        begin_case(w, FY_CAST_TO + (int)to);
        fyi_text_add(w->source, "FY_%s_LOOP(fy_%s_t, 1, fy_cast_%s_%s) break;\n",
                     is_usual(dtype) && is_usual(to) ? "VECTOR" : "PLAIN", fy_dtype_name(to), type,
                     fy_dtype_name(to));
    }
    for (int joint = 0; joint < joint_count(w, dtype); joint++) {
        begin_case(w, FY_JOINT + joint);
        fyi_text_add(w->source, "FY_VECTOR_LOOP(T, JOINT, fy_joint%d_%s) break;\n", joint, type);
    }
    fyi_text_add(w->source, "}\n}\n}\n");
}

static void write_source(fyi_text *source, const fy_device *device, const void *context) {
    const fyi_capabilities *can = &device->capabilities;
    writer w = {source, ((const uint32_t *)context)[1], 0, !can->gpu_shaped};
    for (fy_dtype dtype = FY_BOOL; dtype <= FY_C128; dtype++)
        w.dtypes |= (uint32_t)(can->fp64 || !fyi_needs_fp64(dtype)) << dtype;
    fyi_source_fix_group(source, device, (size_t)device->tuning.group_size);
    fyi_source_begin(source, device, w.dtypes);
    fyi_source_include(source, "interpreter/loops.h");
    for (fy_dtype dtype = FY_BOOL; dtype <= FY_C128; dtype++)
        if (w.dtypes & 1u << dtype)
            write_routine(&w, dtype);
    fyi_text_add(source, "#define FY_ROUTINES(X)");
    for (fy_dtype dtype = FY_BOOL; dtype <= FY_C128; dtype++)
        if (w.dtypes & 1u << dtype)
            fyi_text_add(source, " X(%d, fy_loops_%s)", dtype, fy_dtype_name(dtype));
    size_t memories = fyi_batch_memory_count(device);
    fyi_text_add(source, "\n#define FY_MEMORY_COUNT %zu\n#define FY_MEMORIES(X)", memories);
    for (size_t i = 0; i < memories; i++)
        fyi_text_add(source, " X(%zu)", i);
    fyi_text_add(source, "\n");
    fyi_source_include(source, "interpreter/machine.h");
}

fyi_kernel_request fyi_part_request(const fy_device *device, const uint32_t *key) {
    return (fyi_kernel_request){"interpreter", key, 3 * sizeof *key,
                                write_source,  key, (size_t)fyi_max(1, device->tuning.group_size)};
}
