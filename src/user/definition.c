/* Making a kernel from its parameter list and its text. */
#include "user/definition.h"

#include "tensor/object.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Besides the short names, such as f32. Commas end the spellings. */
static const char *const spellings[FYI_DTYPE_COUNT] = {
    [FY_BOOL] = ",",
    [FY_I8] = ",char,signed char,int8_t,",
    [FY_I16] = ",short,short int,signed short,int16_t,",
    [FY_I32] = ",int,signed,signed int,int32_t,",
    [FY_I64] = ",long,long int,long long,long long int,signed long long,int64_t,ptrdiff_t,",
    [FY_U8] = ",uchar,unsigned char,uint8_t,",
    [FY_U16] = ",ushort,unsigned short,unsigned short int,uint16_t,",
    [FY_U32] = ",uint,unsigned,unsigned int,uint32_t,",
    [FY_U64] = (",ulong,unsigned long,unsigned long int,unsigned long long,unsigned long long int,"
                "uint64_t,size_t,"),
    [FY_F16] = ",half,__half,",
    [FY_BF16] = ",bfloat16,",
    [FY_F32] = ",float,",
    [FY_F64] = ",double,",
    [FY_C64] = ",fy_c64_t,complex < float >,cuFloatComplex,cuComplex,",
    [FY_C128] = ",fy_c128_t,complex < double >,cuDoubleComplex,",
};

fy_dtype fyi_user_type_named(const char *words) {
    char listed[FYI_NAME_BYTES + 2];
    snprintf(listed, sizeof listed, ",%s,", words);
    for (fy_dtype dtype = FY_BOOL; dtype <= FY_C128; dtype++)
        if (strcmp(words, fy_dtype_name(dtype)) == 0 ||
            (!strchr(words, ',') && strstr(spellings[dtype], listed)))
            return dtype;
    return FY_DEFAULT_TYPE;
}

static void add_word(char words[FYI_NAME_BYTES], fyi_token token) {
    size_t used = strlen(words);
    if (!fyi_token_is(token, FYI_WORDS_BESIDE_TYPES))
        snprintf(words + used, FYI_NAME_BYTES - used, "%s%.*s", used ? " " : "", (int)token.length,
                 token.text);
}

static fy_status read_type(const fyi_user_kernel *kernel, const char *words, fyi_user_type *type) {
    if (words[0] >= 'A' && words[0] <= 'Z' && !words[1]) {
        type->generic = words[0];
        return FY_OK;
    }
    type->dtype = fyi_user_type_named(words);
    if (type->dtype)
        return FY_OK;
    return fyi_fail(FY_ERR_TYPE,
                    "%s: \"%s\" is not a type; use one such as float, int64_t or f16, or a capital "
                    "letter for a generic one",
                    kernel->name, words);
}

static bool is_name(fyi_token token) {
    return fyi_token_is_word(token) && token.length < FYI_NAME_BYTES && !fyi_token_is_number(token);
}

static fy_status check_name(const fyi_user_kernel *kernel, const char *name) {
    bool taken = (kernel->kind != FYI_USER_RAW && strcmp(name, "i") == 0) ||
                 strncmp(name, "fy_", 3) == 0 || strncmp(name, "FY_", 3) == 0;
    for (int i = 0; i < kernel->count; i++)
        taken |= strcmp(kernel->parameters[i].name, name) == 0;
    if (taken)
        return fyi_fail(FY_ERR_ARGUMENT, "%s: the name \"%s\" is taken", kernel->name, name);
    return FY_OK;
}

/* Leaves the token on the comma or the end that follows. */
static fy_status read_parameter(fyi_user_kernel *kernel, fyi_token *token) {
    const char *start = token->text;
    fyi_parameter read = {0};
    char words[FYI_NAME_BYTES] = "";
    bool well_formed = true;
    for (; token->length > 0 && !fyi_token_is(*token, ","); *token = fyi_token_next(*token)) {
        fyi_token next = fyi_token_next(*token);
        if (next.length == 0 || fyi_token_is(next, ",")) {
            if (is_name(*token))
                memcpy(read.name, token->text, token->length);
        } else if (fyi_token_is(*token, "const")) {
            read.is_const |= !read.is_tensor;
        } else if (!words[0] && fyi_token_is(*token, "in out inout raw")) {
            read.is_value |= fyi_token_is(*token, "in out");
            read.is_const |= fyi_token_is(*token, "in");
            read.is_output |= fyi_token_is(*token, "out inout");
            read.is_array = read.is_indexed = read.is_raw |= fyi_token_is(*token, "raw");
        } else if (!read.is_tensor && fyi_token_is(*token, "*")) {
            read.is_tensor = true;
        } else if (!fyi_token_is(*token, FYI_WORDS_BESIDE_TYPES)) {
            well_formed &= !read.is_tensor && (is_name(*token) || fyi_token_is(*token, "< >"));
            add_word(words, *token);
        }
    }
    well_formed &=
        !read.is_value || !(read.is_tensor || read.is_array || kernel->kind == FYI_USER_RAW);
    read.is_tensor |= read.is_value;
    if (!well_formed || !read.name[0] || !words[0] || (read.is_output && read.is_const) ||
        ((read.is_output || read.is_array) && !read.is_tensor))
        return fyi_fail(FY_ERR_ARGUMENT,
                        "%s: parameter %d is \"%.*s\"; write it like \"float *x\" or \"int count\"",
                        kernel->name, kernel->count + 1, (int)fyi_min(token->text - start, 200),
                        start);
    FYI_TRY(read_type(kernel, words, &read.type));
    FYI_TRY(check_name(kernel, read.name));
    kernel->parameters[kernel->count++] = read;
    return FY_OK;
}

static fy_status read_parameters(fyi_user_kernel *kernel, const char *list) {
    for (fyi_token token = fyi_token_first(list);; token = fyi_token_next(token)) {
        if (kernel->count == FYI_MAX_PARAMETERS)
            return fyi_fail(FY_ERR_ARGUMENT, "%s: a kernel takes at most %d parameters",
                            kernel->name, FYI_MAX_PARAMETERS);
        FYI_TRY(read_parameter(kernel, &token));
        if (token.length == 0)
            return FY_OK;
    }
}

static fy_status read_result(fyi_user_kernel *kernel, const char *type) {
    char words[FYI_NAME_BYTES] = "";
    for (fyi_token token = fyi_token_first(type); token.length > 0; token = fyi_token_next(token))
        add_word(words, token);
    FYI_TRY(read_type(kernel, words, &kernel->result));
    bool has_tensor = false;
    bool is_decided = !kernel->result.generic;
    for (int i = 0; i < kernel->count; i++) {
        has_tensor |= kernel->parameters[i].is_tensor;
        is_decided |= kernel->parameters[i].type.generic == kernel->result.generic;
    }
    if (!has_tensor)
        return fyi_fail(FY_ERR_ARGUMENT, "%s: a reduction needs a tensor parameter", kernel->name);
    if (!is_decided)
        return fyi_fail(FY_ERR_TYPE, "%s: no parameter has the result's generic type %s",
                        kernel->name, type);
    return FY_OK;
}

static unsigned mentions_of(const char *text) {
    static const struct {
        const char *words;
        unsigned bits;
    } signs[] = {
        {"complex fy_c64_t fy_c128_t", FYI_MENTIONS_COMPLEX},
        {"cuFloatComplex cuDoubleComplex cuComplex", FYI_MENTIONS_COMPLEX | FYI_MENTIONS_CUCOMPLEX},
        {"cuda_fp16 __half", FYI_MENTIONS_HALF},
        {"FY_OPENCL FY_CUDA __OPENCL_VERSION__", FYI_MENTIONS_BACKEND},
    };
    unsigned bits = 0;
    for (fyi_token at = fyi_token_first(text); at.length > 0; at = fyi_token_next(at)) {
        for (size_t i = 0; i < FYI_COUNT(signs); i++)
            bits |= fyi_token_is(at, signs[i].words) ? signs[i].bits : 0;
        if (fyi_token_is(at, "extern") && fyi_token_next(at).text[0] != '"')
            bits |= FYI_MENTIONS_EXTERN;
    }
    /* A header's name in quotes is no word, and a text may have a cuComplex of its own. */
    bits |= strstr(text, "cuda_fp16.h") ? FYI_MENTIONS_HALF : 0;
    bits |= strstr(text, "cuComplex.h") ? FYI_MENTIONS_COMPLEX | FYI_MENTIONS_CUCOMPLEX : 0;
    return strstr(text, "struct cuComplex") ? bits & ~(unsigned)FYI_MENTIONS_CUCOMPLEX : bits;
}

/* `text` has the body as its map; the rest is empty for a kernel that does not reduce. */
static fy_status define(fyi_user_kernel *kernel, const char *parameters, const fy_reduction *text,
                        const char *preamble) {
    const char *parts[] = {kernel->name, parameters,    preamble,      text->type,
                           text->map,    text->combine, text->identity};
    for (size_t i = 0; i < FYI_COUNT(parts); i++) {
        fyi_text_append(&kernel->key, parts[i], strlen(parts[i]) + 1);
        kernel->mentions |= i > 0 ? mentions_of(parts[i]) : 0;
    }
    kernel->drops_const = fyi_user_drops_const(preamble) || fyi_user_drops_const(text->map);
    fyi_text_add(&kernel->key, "%d%d", (int)kernel->kind, kernel->is_module);
    fyi_text_add(&kernel->preamble, "%s", preamble);
    fyi_text_add(&kernel->combine, "%s", text->combine);
    fyi_text_add(&kernel->identity, "%s", text->identity);
    if (kernel->key.failed || kernel->preamble.failed || kernel->combine.failed ||
        kernel->identity.failed)
        return FY_ERR_MEMORY;
    if (kernel->is_module) {
        fyi_text_add(&kernel->body, "%s", text->map);
        return kernel->body.failed ? FY_ERR_MEMORY : fyi_user_read_signature(kernel);
    }
    FYI_TRY(read_parameters(kernel, parameters));
    if (kernel->kind == FYI_USER_REDUCTION)
        FYI_TRY(read_result(kernel, text->type));
    return fyi_user_read_body(kernel, text->map);
}

static void destroy(void *object) {
    fyi_user_kernel *kernel = object;
    fyi_text_free(&kernel->body);
    fyi_text_free(&kernel->preamble);
    fyi_text_free(&kernel->combine);
    fyi_text_free(&kernel->identity);
    fyi_text_free(&kernel->key);
    free(kernel);
}

static const fyi_object_type kernel_type = {"a kernel", destroy};

/* In place of a list, for a module, whose text has its own. No literal can share its address. */
static char own_parameters[1];

static fy_kernel *make(const char *operation, fyi_user_kind kind, const char *parameters,
                       const fy_reduction *text, const char *name, const fy_kernel_options *given) {
    fy_kernel_options options;
    if (fyi_options_read(operation, given, &options, sizeof options) != FY_OK)
        return NULL;
    if (!parameters || !name || !text->type || !text->map || !text->combine || !text->identity)
        return fyi_fail_null(FY_ERR_ARGUMENT, "%s: one of the strings is NULL", operation);
    fyi_token token = fyi_token_first(name);
    if (!is_name(token) || token.length != strlen(name))
        return fyi_fail_null(FY_ERR_ARGUMENT,
                             "%s: the name \"%.100s\" is not a C identifier of up to %d characters",
                             operation, name, FYI_NAME_BYTES - 1);
    fyi_user_kernel *kernel = fyi_allocate_zeroed(1, sizeof *kernel);
    if (!kernel)
        return NULL;
    kernel->kind = kind;
    kernel->is_module = parameters == own_parameters;
    memcpy(kernel->name, name, token.length);
    if (define(kernel, parameters, text, options.preamble ? options.preamble : "") == FY_OK)
        return fyi_object_handle(&kernel_type, kernel);
    destroy(kernel);
    return NULL;
}

fy_kernel *fy_elementwise_kernel(const char *parameters, const char *body, const char *name,
                                 const fy_kernel_options *options) {
    const fy_reduction text = {0, "", body, "", ""};
    return make("elementwise_kernel", FYI_USER_ELEMENTWISE, parameters, &text, name, options);
}

fy_kernel *fy_raw_kernel(const char *parameters, const char *body, const char *name,
                         const fy_kernel_options *options) {
    const fy_reduction text = {0, "", body, "", ""};
    return make("raw_kernel", FYI_USER_RAW, parameters, &text, name, options);
}

fy_kernel *fy_cuda_kernel(const char *source, const char *name, const fy_kernel_options *options) {
    const fy_reduction text = {0, "", source, "", ""};
    return make("cuda_kernel", FYI_USER_RAW, own_parameters, &text, name, options);
}

fy_kernel *fy_reduction_kernel(const char *parameters, const fy_reduction *reduction,
                               const char *name, const fy_kernel_options *options) {
    fy_reduction text;
    if (fyi_options_read("reduction_kernel", reduction, &text, sizeof text) != FY_OK)
        return NULL;
    return make("reduction_kernel", FYI_USER_REDUCTION, parameters, &text, name, options);
}

const fyi_user_kernel *fyi_user_kernel_of(const char *operation, const fy_kernel *handle) {
    return fyi_object_of(operation, &kernel_type, handle);
}

void fy_kernel_free(fy_kernel *kernel) {
    fyi_object_free("kernel_free", &kernel_type, kernel);
}
