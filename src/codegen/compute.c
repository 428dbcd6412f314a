#include "codegen/compute.h"

const char *fyi_value_type(const fyi_job *job, int value) {
    return fy_dtype_name(job->instructions[value].dtype);
}

/* The table's row for an instruction that calls a C math function on real numbers. */
static const fyi_operation_info *math_function(const fyi_instruction *instruction) {
    const fyi_operation_info *info = &fyi_operations[instruction->operation];
    bool real = fyi_kind_of(instruction->dtype) == FYI_KIND_REAL;
    return instruction->action == FYI_APPLY && real && info->function ? info : NULL;
}

bool fyi_uses_library(const fyi_instruction *instruction) {
    const fyi_operation_info *info = math_function(instruction);
    return info && !info->fast;
}

int fyi_fast_limit(const fyi_instruction *instruction) {
    const fyi_operation_info *info = math_function(instruction);
    return info ? info->fast_limit : 0;
}

void fyi_write_value(fyi_text *source, const fyi_job *job, int value, const char *subscript,
                     bool careful) {
    const fyi_instruction *instruction = &job->instructions[value];
    const char *type = fyi_value_type(job, value);
    int first = instruction->inputs[0];
    if (instruction->action == FYI_TABLE)
        return;
    if (instruction->action == FYI_REINTERPRET)
        fyi_text_add(source, "    union { fy_%s_t from; fy_%s_t to; } bits%d = {v%d};\n",
                     fyi_value_type(job, first), type, value, first);
    fyi_text_add(source, "    const fy_%s_t v%d = ", type, value);
    switch (instruction->action) {
    case FYI_SCALAR:
        fyi_text_add(source, "scalar%d", value);
        break;
    case FYI_CAST:
        fyi_text_add(source, "fy_cast_%s_%s(v%d)", fyi_value_type(job, first), type, first);
        break;
    case FYI_REINTERPRET:
        fyi_text_add(source, "bits%d.to", value);
        break;
    case FYI_GATHER:
        fyi_text_add(source, "table%d[v%d]", job->instructions[instruction->inputs[1]].inputs[0],
                     first);
        break;
    case FYI_APPLY:
        fyi_text_add(source, "fy_%s_%s_%s(",
                     careful && fyi_fast_limit(instruction) ? "careful" : "op",
                     fyi_operations[instruction->operation].name, fyi_value_type(job, first));
        for (int i = 0; i < instruction->input_count; i++)
            fyi_text_add(source, "v%d%s", instruction->inputs[i],
                         i + 1 < instruction->input_count ? ", " : ")");
        break;
    default:
        fyi_text_add(source, "input%d%s", first, subscript);
    }
    fyi_text_add(source, ";\n");
}

void fyi_write_element_compute(fyi_text *source, const fyi_job *job) {
    fyi_text_add(source, "FY_FUNCTION void fy_compute(FY_COMPUTE_PARAMETERS) {\n");
    for (int value = 0; value < job->instruction_count; value++)
        fyi_write_value(source, job, value, "", false);
    for (int i = job->input_count; i < job->operand_count; i++)
        fyi_text_add(source, "    *output%d = v%d;\n", i, job->operands[i].value);
    fyi_text_add(source, "}\n");
}

void fyi_write_block_value(fyi_text *source, const fyi_job *job, const fyi_variant *variant,
                           int value, bool careful) {
    const fyi_instruction *instruction = &job->instructions[value];
    bool uniform = instruction->action == FYI_LOAD &&
                   variant->modes[instruction->inputs[0]] == FYI_MODE_UNIFORM;
    fyi_write_value(source, job, value, uniform ? "" : "[i]", careful);
    if (!careful && fyi_fast_limit(instruction))
        fyi_text_add(source, "    beyond |= FY_MATH_%s(fabs)(v%d) > %d;\n",
                     fyi_value_type(job, value), instruction->inputs[0],
                     fyi_fast_limit(instruction));
}

/* A driver does not vectorise a loop that calls its math library, but the library takes vectors. So
 * the program is cut into stages: loops for the compiler to vectorise, with the library's calls
 * between them. A value that a later stage needs is kept in the array kept<value>. */
typedef struct stages {
    const fyi_job *job;
    const fyi_variant *variant;
    int count;
    int of_value[FYI_MAX_INSTRUCTIONS]; /* the first loop that can use it */
    bool kept[FYI_MAX_INSTRUCTIONS];
} stages;

static void cut_stages(stages *s) {
    const fyi_job *job = s->job;
    s->count = 1;
    for (int value = 0; value < job->instruction_count; value++) {
        const fyi_instruction *instruction = &job->instructions[value];
        int stage = 0;
        for (int i = 0; i < instruction->input_count; i++)
            stage = (int)fyi_max(stage, s->of_value[instruction->inputs[i]]);
        s->kept[value] = fyi_uses_library(instruction);
        s->of_value[value] = stage + s->kept[value];
        s->count = (int)fyi_max(s->count, s->of_value[value] + 1);
        for (int i = 0; i < instruction->input_count; i++) {
            int input = instruction->inputs[i];
            bool computed = job->instructions[input].input_count > 0;
            s->kept[input] |= s->kept[value] || (computed && s->of_value[input] < stage);
        }
    }
}

/* Values that a loop does not use cost nothing, so it declares all that exist by then. */
static void write_loop(fyi_text *source, const stages *s, int stage, bool careful) {
    const fyi_job *job = s->job;
    fyi_text_add(source, "FY_EACH_ELEMENT(i, count) {\n");
    for (int value = 0; value < job->instruction_count; value++) {
        const fyi_instruction *instruction = &job->instructions[value];
        const char *type = fyi_value_type(job, value);
        bool made_here = s->of_value[value] == stage && !fyi_uses_library(instruction);
        if (made_here || instruction->input_count == 0) {
            fyi_write_block_value(source, job, s->variant, value, careful);
        } else if (s->kept[value] && s->of_value[value] <= stage) {
            fyi_text_add(source, "    const fy_%s_t v%d = kept%d[i];\n", type, value, value);
        }
        if (made_here && s->kept[value])
            fyi_text_add(source, "    kept%d[i] = v%d;\n", value, value);
    }
    for (int i = job->input_count; i < job->operand_count; i++)
        if (s->of_value[job->operands[i].value] == stage)
            fyi_text_add(source, "    output%d[i] = v%d;\n", i, job->operands[i].value);
    fyi_text_add(source, "}\n");
}

void fyi_write_library_call(fyi_text *source, const fyi_job *job, int value, const char *count) {
    const fyi_instruction *instruction = &job->instructions[value];
    for (int i = 0; i < instruction->input_count; i++)
        fyi_text_add(source, "for (int i = %s; i %% 8 != 0; i++)\n    kept%d[i] = 0.5f;\n", count,
                     instruction->inputs[i]);
    fyi_text_add(source, "for (int i = 0; i * 8 < %s; i++)\n    vstore8(%s(", count,
                 fyi_library_function(instruction->operation, instruction->dtype));
    for (int i = 0; i < instruction->input_count; i++)
        fyi_text_add(source, "%svload8(i, kept%d)", i > 0 ? ", " : "", instruction->inputs[i]);
    fyi_text_add(source, "), i, kept%d);\n", value);
}

static void write_stage(fyi_text *source, const stages *s, int stage) {
    bool limited = false;
    for (int value = 0; value < s->job->instruction_count; value++) {
        const fyi_instruction *instruction = &s->job->instructions[value];
        if (s->of_value[value] == stage && fyi_uses_library(instruction))
            fyi_write_library_call(source, s->job, value, "count");
        limited |= s->of_value[value] == stage && fyi_fast_limit(instruction);
    }
    if (limited)
        fyi_text_add(source, "{\nint beyond = 0;\n");
    write_loop(source, s, stage, false);
    /* The rare block with an argument beyond a fast function's range is done again. */
    if (limited) {
        fyi_text_add(source, "if (beyond)\n");
        write_loop(source, s, stage, true);
        fyi_text_add(source, "}\n");
    }
}

void fyi_write_block_compute(fyi_text *source, const fyi_job *job, const fyi_variant *variant) {
    stages s = {job, variant};
    cut_stages(&s);
    fyi_text_add(source, "FY_FUNCTION void fy_compute(FY_COMPUTE_PARAMETERS) {\n");
    for (int value = 0; value < job->instruction_count; value++)
        if (s.kept[value])
            fyi_text_add(source, "fy_%s_t FY_ALIGNED(64) kept%d[FY_BLOCK];\n",
                         fyi_value_type(job, value), value);
    for (int stage = 0; stage < s.count; stage++)
        write_stage(source, &s, stage);
    fyi_text_add(source, "}\n");
}
