/* The source around a user's text. That text comes last, so that its names cannot disturb the code
 * before it, and after #line, so that the compiler counts the user's own lines. The functions that
 * hold it are translated with it. */
#include "kernel/source.h"
#include "codegen/plan.h"
#include "user/call.h"
#include "user/lexemes.h"

#include <string.h>

/* The type that the user's text sees. */
static const char *seen_type(fy_dtype dtype) {
    static const char *const names[] = {
#define NAME(enumerator, suffix) [enumerator] = "fy" #suffix "_t",
        FYI_ALL_TYPES(NAME)
#undef NAME
    };
    return dtype == FY_BOOL ? "bool" : names[fyi_compute_type(dtype)];
}

/* The same in the text that is translated, where complex numbers have operators. */
static const char *declared_type(fy_dtype dtype) {
    return dtype == FY_C64    ? "complex<float>"
           : dtype == FY_C128 ? "complex<double>"
                              : seen_type(dtype);
}

static void write_text(fyi_text *source, const fyi_user_kernel *kernel, const char *part,
                       const fyi_text *text) {
    fyi_text_add(source, "\n#line 1 \"%s%s\"\n%s\n\n#line 1 \"generated\"\n", kernel->name, part,
                 text->data);
}

/* A driver for a CPU does not vectorise calls of its math library, so floats get the functions that
 * fused kernels use. */
static void replace_math(fyi_text *source) {
    fyi_text_add(source, "#ifdef FY_REPLACE_MATH\n");
    for (const fyi_operation_info *info = fyi_operations;
         info < fyi_operations + FYI_OPERATION_COUNT; info++) {
        const char *name = info->function;
        if (info->fast)
            fyi_text_add(source,
                         "FY_REPLACE_MATH(%s, fy_user_%s, fy_fast_%s_f32, %d)\n#undef %s\n#define "
                         "%s(x) fy_user_%s(x)\n",
                         name, name, name, info->fast_limit, name, name, name);
    }
    fyi_text_add(source, "#endif\n");
}

static bool is_for_cuda(const fy_device *device) {
    return strcmp(device->backend->prelude, "dialect/cuda.h") == 0;
}

/* For both preprocessors, Ferry's and the compiler's. */
static void define_needs(fyi_text *source, const fyi_call *call) {
    unsigned mentions = call->kernel->mentions;
    fyi_text_add(
        source,
        "#define FY_USES_COMPLEX %d\n#define FY_USES_CUCOMPLEX %d\n#define FY_USES_HALF %d\n"
        "#define FY_NAMES_BACKEND %d\n#define FY_DYNAMIC_WORDS %d\n",
        (fyi_call_types(call) & 1u << FY_C64) != 0, (mentions & FYI_MENTIONS_CUCOMPLEX) != 0,
        (mentions & FYI_MENTIONS_HALF) != 0,
        (mentions & FYI_MENTIONS_BACKEND) && !call->kernel->is_module, (int)call->shared_words);
}

/* Begins the text that is translated. A module sees CUDA's macros on every backend. */
static void write_preamble(fyi_text *text, const fy_device *device, const fyi_call *call) {
    const fyi_identity *identity = &device->identity;
    define_needs(text, call);
    fyi_text_add(text, "#define FY_FP64 %d\n#define %s 1\n", device->capabilities.fp64,
                 is_for_cuda(device) ? "FY_CUDA" : "FY_OPENCL");
    if (is_for_cuda(device))
        fyi_text_add(text, FYI_CUDA_MACROS,
                     100 * identity->compute_major + 10 * identity->compute_minor);
    else if (call->kernel->is_module)
        fyi_text_add(text, FYI_CUDA_MACROS, 600);
    else if (device->capabilities.fp64)
        fyi_text_add(text, "#define cl_khr_fp64 1\n");
    fyi_source_include(text, "user/macros.h");
    if (!is_for_cuda(device))
        fyi_source_include(text, "user/builtins.h");
    fyi_source_include(text, "user/numbers.h");
    fyi_text_add(text, "#line 1 \"generated\"\n");
    for (size_t i = 0; i < FYI_COUNT(call->generics); i++)
        if (call->generics[i])
            fyi_text_add(text, "typedef %s %c;\n", declared_type(call->generics[i]),
                         (int)('A' + i));
    write_text(text, call->kernel, ".preamble", &call->kernel->preamble);
}

typedef struct translation {
    const fy_device *device;
    const fyi_call *call;
    const char *text;
    fyi_guesses guesses;
    fyi_text results;
} translation;

static void add_result(translation *job, const char *lead, const char *result) {
    const char *premise = job->guesses.premise.data;
    fyi_text_add(&job->results, "#if 1%s\n#line 1 \"generated\"\n%s%s\n#endif\n",
                 premise ? premise : "", lead, result);
}

static void translate(fyi_reading *reading, void *context) {
    translation *job = context;
    const fy_device *device = job->device;
    const fyi_call *call = job->call;
    reading->guesses = call->kernel->is_module ? NULL : &job->guesses;
    fyi_lexeme *first = fyi_preprocess(reading, job->text);
    add_result(job, "",
               is_for_cuda(device) ? fyi_to_cuda(reading, first)
                                   : fyi_to_opencl(reading, first, device->capabilities.fp64,
                                                   call->kernel->kind == FYI_USER_RAW));
}

/* A refusal that rests on a guess is left for the compiler to make. Fails if every reading does. */
static bool translate_for_each_guess(translation *job) {
    bool has_any = false;
    for (fyi_guesses *guesses = &job->guesses;;) {
        fy_status status = fyi_read(job->call->kernel->name, translate, job);
        if (status == FY_ERR_COMPILE && !guesses->premise.failed)
            add_result(job, "#error ", fy_error_message());
        bool lacks_memory = status == FY_ERR_MEMORY || guesses->premise.failed;
        fyi_text_free(&guesses->premise);
        has_any |= status == FY_OK;
        int last = guesses->count - 1;
        while (last >= 0 && guesses->answers >> last & 1)
            last--;
        if (lacks_memory || job->results.failed || last < 0)
            return has_any && !lacks_memory && !job->results.failed;
        *guesses = (fyi_guesses){(guesses->answers & ((1u << last) - 1)) | 1u << last};
    }
}

/* Frees the text. If it cannot be translated the source fails, with the thread's error set. */
static void write_translated(fyi_text *source, const fy_device *device, const fyi_call *call,
                             fyi_text *text) {
    translation job = {device, call, text->data};
    source->failed |= text->failed || !translate_for_each_guess(&job);
    if (!source->failed) {
        define_needs(source, call);
        fyi_source_include(source, "user/prelude.h");
        if (is_for_cuda(device))
            fyi_source_include(source, "user/cuda.h");
        if (is_for_cuda(device) || strstr(job.results.data, "FY_DIVIDE"))
            fyi_source_include(source, "user/division.h");
        replace_math(source);
        fyi_text_add(source, "%s", job.results.data);
    }
    fyi_text_free(&job.results);
    fyi_text_free(text);
}

/* Declares the user's name for parameter `index`, from fy_first<index> and fy_second<index>: an
 * array's address and size, or else a value as it is stored. Complex numbers come and go
 * part by part, as rusticl 22.3 crashes on copying the struct. */
static void declare(fyi_text *source, const fyi_call *call, int index) {
    const fyi_parameter *parameter = &call->kernel->parameters[index];
    fy_dtype dtype = call->arguments[index].dtype;
    const char *constness = parameter->is_tensor && !parameter->is_output ? "const " : "";
    if (parameter->is_array) {
        const char *type = declared_type(dtype);
        fyi_text_add(source, "FY_GLOBAL %s%s *%s = (FY_GLOBAL %s%s *)fy_first%d;\n", constness,
                     type, parameter->name, constness, type, index);
        fyi_text_add(source, "const int64_t fy_size_of_%s = fy_second%d;\n", parameter->name,
                     index);
        return;
    }
    fyi_text_add(source, "%s%s %s", constness, declared_type(dtype), parameter->name);
    if (!parameter->is_replaced && fyi_is_half(dtype))
        fyi_text_add(source, " = fy_widen_%s(fy_first%d)", fy_dtype_name(dtype), index);
    else if (!parameter->is_replaced && fyi_kind_of(dtype) == FYI_KIND_COMPLEX)
        fyi_text_add(source, " = {fy_first%d.real, fy_first%d.imag}", index, index);
    else if (!parameter->is_replaced)
        fyi_text_add(source, " = fy_first%d", index);
    fyi_text_add(source, ";\n");
    if (parameter->is_tensor)
        fyi_text_add(source, "const int64_t fy_size_of_%s = fy_n;\n", parameter->name);
}

static void write_element_signature(fyi_text *source, const fyi_call *call) {
    fyi_text_add(source, "FY_FUNCTION void fy_element(");
    for (int i = 0; i < call->kernel->count && call->stage == FYI_STAGE_BODY; i++) {
        const fyi_parameter *parameter = &call->kernel->parameters[i];
        const char *type = fy_dtype_name(call->arguments[i].dtype);
        if (parameter->is_array)
            fyi_text_add(source, "FY_GLOBAL char *fy_first%d, int64_t fy_second%d, ", i, i);
        else if (!parameter->is_replaced)
            fyi_text_add(source, "fy_%s_t fy_first%d, ", type, i);
        if (parameter->is_output && !parameter->is_array)
            fyi_text_add(source, "fy_%s_t *fy_output%d, ", type, i);
    }
    const char *result = call->result ? fy_dtype_name(fyi_compute_type(call->result)) : "";
    if (call->stage == FYI_STAGE_PARTIAL)
        fyi_text_add(source, "fy_%s_t fy_partial, ", result);
    if (call->result)
        fyi_text_add(source, "fy_%s_t *fy_result, ", result);
    fyi_text_add(source, "const int64_t i, const int64_t fy_n)");
}

static void write_combine_signature(fyi_text *source, const fyi_call *call) {
    const char *type = seen_type(call->result);
    fyi_text_add(source, "FY_FUNCTION %s fy_user_combine(%s fy_a, %s fy_b)", type, type, type);
}

/* The value of a load or an index, as fy_compute has it. */
static void pass_input(fyi_text *source, const fyi_variant *variant, int operand) {
    bool is_block =
        variant->skeleton <= FYI_CPU_ACROSS && variant->modes[operand] != FYI_MODE_UNIFORM;
    fyi_text_add(source, "input%d%s, ", operand, is_block ? "[k]" : "");
}

void fyi_user_write_compute(fyi_text *source, const fyi_job *job, const fyi_variant *variant) {
    const fyi_call *call = job->custom->context;
    write_element_signature(source, call);
    fyi_text_add(source, ";\n");
    if (call->result) {
        write_combine_signature(source, call);
        fyi_text_add(source, ";\n");
    }
    fyi_text_add(source, "FY_FUNCTION void fy_compute(FY_COMPUTE_PARAMETERS) {\n"
                         "for (int k = 0; k < count; k++)\nfy_element(");
    for (int i = 0, arrays = 0; i < call->kernel->count && call->stage == FYI_STAGE_BODY; i++) {
        const fyi_parameter *parameter = &call->kernel->parameters[i];
        int value = call->arguments[i].value;
        if (parameter->is_array)
            fyi_text_add(source, "array%d + scalar%d, scalar%d, ", arrays++, value, value + 1);
        else if (!parameter->is_tensor)
            fyi_text_add(source, "scalar%d, ", value);
        else if (!parameter->is_replaced)
            pass_input(source, variant, value);
        if (parameter->is_output && !parameter->is_array)
            fyi_text_add(source, "output%d + k, ", call->arguments[i].output);
    }
    if (call->stage == FYI_STAGE_PARTIAL)
        pass_input(source, variant, 0);
    if (call->result)
        fyi_text_add(source, "output%d + k, ", job->input_count);
    if (call->index >= 0)
        pass_input(source, variant, call->index);
    fyi_text_add(source, "%sscalar%d);\n}\n", call->index >= 0 ? "" : "0, ", call->size);
}

static void declare_parameters(fyi_text *source, const fyi_call *call) {
    bool has_n = call->kernel->kind == FYI_USER_RAW;
    for (int i = 0; i < call->kernel->count; i++) {
        declare(source, call, i);
        has_n |= strcmp(call->kernel->parameters[i].name, "n") == 0;
    }
    if (!has_n)
        fyi_text_add(source, "const int64_t n = fy_n;\n");
}

static void write_elementwise_body(fyi_text *source, const fyi_call *call) {
    declare_parameters(source, call);
    fyi_text_add(source, "do {\n#define return goto fy_done");
    write_text(source, call->kernel, "", &call->kernel->body);
    fyi_text_add(source, "#undef return\n;} while (0);\nfy_done:;\n");
    for (int i = 0; i < call->kernel->count; i++) {
        const fyi_parameter *parameter = &call->kernel->parameters[i];
        fy_dtype dtype = call->arguments[i].dtype;
        if (!parameter->is_output || parameter->is_array)
            continue;
        if (fyi_kind_of(dtype) == FYI_KIND_COMPLEX)
            fyi_text_add(source, "fy_output%d->real = %s.real;\nfy_output%d->imag = %s.imag;\n", i,
                         parameter->name, i, parameter->name);
        else
            fyi_text_add(source, "*fy_output%d = %s%s(%s);\n", i,
                         fyi_is_half(dtype) ? "fy_narrow_" : "",
                         fyi_is_half(dtype) ? fy_dtype_name(dtype) : "", parameter->name);
    }
}

static void write_reduction_functions(fyi_text *text, const fyi_call *call) {
    const char *type = declared_type(call->result);
    write_combine_signature(text, call);
    fyi_text_add(text, " {\n%s a = fy_a, b = fy_b;\nreturn (%s)(", type, type);
    write_text(text, call->kernel, ".combine", &call->kernel->combine);
    fyi_text_add(text, ");}\nFY_FUNCTION %s fy_user_identity(void) {\nreturn", type);
    write_text(text, call->kernel, ".identity", &call->kernel->identity);
    fyi_text_add(text, ";}\n");
}

void fyi_user_write_definitions(fyi_text *source, const fy_device *device, const fyi_job *job) {
    const fyi_call *call = job->custom->context;
    fyi_text text = {0};
    write_preamble(&text, device, call);
    if (call->result)
        write_reduction_functions(&text, call);
    write_element_signature(&text, call);
    fyi_text_add(&text, " {\n");
    if (!call->result) {
        write_elementwise_body(&text, call);
    } else if (call->stage == FYI_STAGE_BODY) {
        declare_parameters(&text, call);
        fyi_text_add(&text, "const %s fy_mapped =", declared_type(call->result));
        write_text(&text, call->kernel, ".map", &call->kernel->body);
        fyi_text_add(&text, ";\n*fy_result = fy_mapped;\n");
    } else {
        fyi_text_add(&text, "*fy_result = %s;\n",
                     call->stage == FYI_STAGE_PARTIAL ? "fy_partial" : "fy_user_identity()");
    }
    fyi_text_add(&text, "}\n");
    write_translated(source, device, call, &text);
}

static void write_call_of_module(fyi_text *text, const fy_device *device, const fyi_call *call) {
    fyi_text_add(text, "%s(", call->kernel->name);
    for (int i = 0; i < call->kernel->count; i++) {
        fy_dtype dtype = call->arguments[i].dtype;
        fyi_text_add(text, "%s", i ? ", " : "");
        if (call->kernel->parameters[i].is_tensor)
            fyi_text_add(
                text, is_for_cuda(device) ? "fy_any_pointer{fy_first%d}" : "(void *)fy_first%d", i);
        else if (fyi_is_half(dtype))
            fyi_text_add(text, "(float)fy_widen_%s(fy_first%d)", fy_dtype_name(dtype), i);
        else if (fyi_kind_of(dtype) == FYI_KIND_COMPLEX)
            fyi_text_add(text, "%s(fy_first%d.real, fy_first%d.imag)", declared_type(dtype), i, i);
        else
            fyi_text_add(text, "(%s)fy_first%d", declared_type(dtype), i);
    }
    fyi_text_add(text, ")");
}

static void write_kernel(fyi_text *text, const fy_device *device, const fyi_call *call) {
    const fyi_user_kernel *kernel = call->kernel;
    for (int i = 0; i < kernel->count; i++) {
        fyi_text_add(text, "#define fy_second%d fy_all.fy_given%d[1]\n#define fy_first%d (", i, i,
                     i);
        if (kernel->parameters[i].is_array)
            fyi_text_add(text, "fy_memory%d + ", i);
        fyi_text_add(text, "fy_all.fy_given%d[0])\n", i);
    }
    fyi_text_add(text, "FY_KERNEL %sfy_main(", is_for_cuda(device) ? "" : "void ");
    for (int i = 0; i < kernel->count; i++)
        if (kernel->parameters[i].is_array)
            fyi_text_add(text, "FY_GLOBAL char *fy_memory%d, ", i);
    fyi_text_add(text, "fy_arguments fy_all) {\nFY_BEGIN_KERNEL;\n");
    if (kernel->is_module) {
        write_call_of_module(text, device, call);
    } else {
        declare_parameters(text, call);
        write_text(text, kernel, "", &kernel->body);
    }
    fyi_text_add(text, ";}\n");
}

/* Each parameter fills one fyi_element of the arguments, so that no compiler pads them. */
void fyi_user_write_raw(fyi_text *source, const fy_device *device, const void *context) {
    const fyi_call *call = context;
    const fyi_user_kernel *kernel = call->kernel;
    fyi_source_begin(source, device, fyi_call_types(call));
    fyi_text_add(source, "typedef struct {\n");
    for (int i = 0; i < kernel->count; i++) {
        fy_dtype dtype = kernel->parameters[i].is_array ? FY_I64 : call->arguments[i].dtype;
        fyi_text_add(source, "fy_%s_t fy_given%d[%zu];\n", fy_dtype_name(dtype), i,
                     sizeof(fyi_element) / fy_dtype_size(dtype));
    }
    fyi_text_add(source, "} fy_arguments;\n");
    fyi_text text = {0};
    write_preamble(&text, device, call);
    if (kernel->is_module)
        write_text(&text, kernel, "", &kernel->body);
    write_kernel(&text, device, call);
    write_translated(source, device, call, &text);
}
