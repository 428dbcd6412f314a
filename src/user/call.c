/* Checking a call's arguments, and writing its outputs by the rules of fy_assign. */
#include "user/call.h"

#include "tensor/pin.h"
#include "tensor/shadow.h"

#include <ferry/elementwise.h>

static fy_status check_role(const fyi_user_kernel *kernel, const fyi_parameter *parameter,
                            const fy_tensor *given) {
    if (parameter->is_tensor != (fyi_storage_of(given) != NULL))
        return fyi_fail(FY_ERR_TYPE, "%s: %s takes %s", kernel->name, parameter->name,
                        parameter->is_tensor ? "a tensor, not a scalar"
                                             : "a scalar such as fy_float(2), not a tensor");
    if (parameter->is_output && !parameter->is_const && fy_size(given) > 0 &&
        fyi_is_read_only(given))
        return fyi_fail(FY_ERR_ARGUMENT,
                        "%s: %s is an output, but its tensor of shape %s is a broadcast or "
                        "read-only; if the kernel only reads it, declare it const",
                        kernel->name, parameter->name, FYI_DIMS_TEXT(fyi_shape_of(given)));
    return FY_OK;
}

static fy_dtype resolve(const fyi_call *call, fyi_user_type type) {
    return type.generic ? call->generics[type.generic - 'A'] : type.dtype;
}

/* The first tensor of a generic type decides it; failing that, the first scalar. */
static void decide_generics(fyi_call *call, bool from_tensors) {
    for (int i = 0; i < call->kernel->count; i++) {
        const fyi_parameter *parameter = &call->kernel->parameters[i];
        if (parameter->is_tensor == from_tensors && parameter->type.generic &&
            !resolve(call, parameter->type))
            call->generics[parameter->type.generic - 'A'] = fyi_dtype_of(call->arguments[i].given);
    }
}

/* A module's pointer also takes what C programs read through one: bytes, integers of either sign,
 * the parts of complex numbers, and anything at all if it points to a struct. */
static fy_dtype pointed_type(fy_dtype declared, fy_dtype given) {
    bool is_part =
        fyi_kind_of(given) == FYI_KIND_COMPLEX && declared == (given == FY_C64 ? FY_F32 : FY_F64);
    if (!declared || is_part || declared == FY_I8 || declared == FY_U8)
        return given;
    bool is_alike = fyi_is_integer(declared) && fyi_is_integer(given) &&
                    fy_dtype_size(declared) == fy_dtype_size(given);
    return is_alike ? given : declared;
}

static fy_status check_type(const fyi_call *call, const fyi_parameter *parameter,
                            const fy_tensor *given, fy_dtype dtype) {
    const char *name = call->kernel->name;
    FYI_TRY(fyi_device_check_type(name, call->runner, dtype));
    fyi_kind kind = fyi_kind_of(fyi_dtype_of(given));
    bool fits = kind <= fyi_kind_of(dtype) || (kind == FYI_KIND_UNSIGNED && fyi_is_integer(dtype));
    if (parameter->is_tensor ? fyi_dtype_of(given) != dtype : !fits)
        return fyi_fail(FY_ERR_TYPE, "%s: %s takes %s%s, not %s", name, parameter->name,
                        fy_dtype_name(dtype),
                        parameter->type.generic ? " like the others of its generic type" : "",
                        fy_dtype_name(fyi_dtype_of(given)));
    return parameter->is_tensor ? FY_OK : fyi_number_check_fits(name, FYI_NUMBER(given), dtype);
}

fy_status fyi_call_bind(fyi_call *call, fyi_user_kind kind, const fy_kernel *handle, size_t count,
                        fy_tensor *const *arguments) {
    static const char *const callers[] = {"fy_kernel_run", "fy_kernel_reduce", "fy_kernel_launch"};
    const fyi_user_kernel *kernel = fyi_user_kernel_of(callers[kind] + 3, handle);
    if (!kernel)
        return fyi_last_failure();
    if (kernel->kind != kind)
        return fyi_fail(FY_ERR_ARGUMENT, "%s: this kernel is for %s, not %s", kernel->name,
                        callers[kernel->kind], callers[kind]);
    if (!arguments || count != (size_t)kernel->count)
        return fyi_fail(FY_ERR_ARGUMENT, "%s: it takes %d arguments, not %zu", kernel->name,
                        kernel->count, arguments ? count : 0);
    *call = (fyi_call){.kernel = kernel};
    call->device = fyi_common_device(kernel->name, count, (const fy_tensor *const *)arguments);
    if (!call->device)
        return fyi_last_failure();
    for (int i = 0; i < kernel->count; i++) {
        FYI_TRY(check_role(kernel, &kernel->parameters[i], arguments[i]));
        call->arguments[i].given = arguments[i];
    }
    call->runner = fyi_user_runner(kernel->name, call->device);
    if (!call->runner)
        return fyi_last_failure();
    decide_generics(call, true);
    decide_generics(call, false);
    for (int i = 0; i < kernel->count; i++) {
        call->arguments[i].dtype = resolve(call, kernel->parameters[i].type);
        if (kernel->is_module && kernel->parameters[i].is_tensor)
            call->arguments[i].dtype =
                pointed_type(call->arguments[i].dtype, fyi_dtype_of(arguments[i]));
        FYI_TRY(check_type(call, &kernel->parameters[i], arguments[i], call->arguments[i].dtype));
    }
    call->result = resolve(call, kernel->result);
    return call->result ? fyi_device_check_type(kernel->name, call->runner, call->result) : FY_OK;
}

/* A kernel could store any byte in an array of bools, so it gets bytes, which are cast back. */
static fy_dtype array_type(const fyi_parameter *parameter, fy_dtype dtype) {
    return parameter->is_output && dtype == FY_BOOL ? FY_U8 : fyi_compute_type(dtype);
}

const fy_tensor *fyi_array_of(const fyi_argument *argument) {
    return argument->target ? argument->target : argument->source;
}

static bool is_pinned(const fy_tensor *x) {
    fyi_graph_lock(fyi_device_of(x));
    bool pinned = fyi_is_pinned(x);
    fyi_graph_unlock(fyi_device_of(x));
    return pinned;
}

/* Whether one of the first `count` outputs may lie in the same memory as `x`, in a way that opening
 * it for writing does not sort out. */
static bool meets_output(const fyi_call *call, int count, const fy_tensor *x, bool is_output) {
    for (int i = 0; i < count; i++) {
        const fy_tensor *output = call->arguments[i].given;
        if (call->kernel->parameters[i].is_output &&
            ((is_output && fyi_storage_of(output) == fyi_storage_of(x)) ||
             (is_pinned(x) && is_pinned(output))))
            return true;
    }
    return false;
}

fy_status fyi_call_read(fyi_call *call, fyi_argument *argument, fy_tensor *source) {
    if (!source)
        return fyi_last_failure();
    fyi_graph_lock(call->device);
    fyi_node_release(call->device, argument->leaf);
    argument->leaf = NULL;
    argument->source = source;
    fyi_record room;
    const fyi_record *x = fyi_record_to_use(fyi_record_of(source), false, &room);
    if (x && fyi_storage_evaluate(call->device, x->storage) == FY_OK)
        argument->leaf = fyi_node_load(x->device, x->storage->buffer, x->dtype, &x->layout);
    fyi_graph_unlock(call->device);
    return argument->leaf ? FY_OK : fyi_last_failure();
}

static fy_status take_input(fyi_call *call, const fyi_parameter *parameter,
                            fyi_argument *argument) {
    fy_tensor *x = argument->given;
    if (meets_output(call, call->kernel->count, x, false))
        x = fy_copy(x);
    if (!parameter->is_array)
        return fyi_call_read(call, argument, x);
    if (argument->spread)
        x = fy_broadcast_to(x, *argument->spread);
    argument->source = fyi_contiguous(x, array_type(parameter, argument->dtype));
    return argument->source ? FY_OK : fyi_last_failure();
}

/* An output that may overlap an earlier one is written apart. What it leaves alone must not then
 * undo the other's writes. */
static fy_status take_output(fyi_call *call, int index) {
    const fyi_parameter *parameter = &call->kernel->parameters[index];
    fyi_argument *argument = &call->arguments[index];
    fy_tensor *x = argument->given;
    fy_dtype dtype = fy_dtype_of(x);
    fy_dtype stored = parameter->is_array ? array_type(parameter, dtype) : dtype;
    bool shared = meets_output(call, index, x, true);
    if (shared && (parameter->is_array || !parameter->is_replaced) &&
        !(argument->before = fy_astype(x, stored)))
        return fyi_last_failure();
    if (parameter->is_array)
        argument->target =
            shared || stored != dtype || !fy_is_contiguous(x) ? fy_astype(x, stored) : x;
    else
        argument->target =
            shared ? fyi_empty(call->kernel->name, call->device, dtype, fyi_shape_of(x)) : x;
    return argument->target ? FY_OK : fyi_last_failure();
}

static bool module_writes(const fyi_call *call, int index) {
    const fy_tensor *x = call->arguments[index].given;
    return call->kernel->parameters[index].is_output && fy_size(x) > 0 && !fyi_is_read_only(x);
}

/* A module's pointers are as in CUDA: into the tensors' own memory, whatever their strides, and so
 * aliasing as the tensors do. The first that may write a storage opens all of it. */
static fy_status take_pointer(fyi_call *call, int index) {
    fyi_argument *argument = &call->arguments[index];
    int writer = 0;
    while (writer < call->kernel->count &&
           !(module_writes(call, writer) &&
             fyi_storage_of(call->arguments[writer].given) == fyi_storage_of(argument->given)))
        writer++;
    if (writer == index)
        argument->target = argument->given;
    else
        argument->source =
            writer < call->kernel->count ? argument->given : fyi_stored(argument->given);
    if (!fyi_array_of(argument))
        return fyi_last_failure();
    /* Bools that outside code may have set to any byte are read from a packed copy. */
    if (fy_is_contiguous(fyi_array_of(argument)) != fy_is_contiguous(argument->given))
        return fyi_fail(FY_ERR_ARGUMENT, "%s: %s is a strided view of shared bools; pass a copy",
                        call->kernel->name, call->kernel->parameters[index].name);
    return FY_OK;
}

static fy_status take_argument(fyi_call *call, int index) {
    const fyi_parameter *parameter = &call->kernel->parameters[index];
    fyi_argument *argument = &call->arguments[index];
    if (!parameter->is_tensor)
        return FY_OK;
    if (fy_size(argument->given) == 0) {
        /* Only a raw kernel gets here. Its subscripts need somewhere to land. */
        argument->source = fy_empty(call->device, FY_U8, FY_DIMS(sizeof(fyi_element)));
        return argument->source ? FY_OK : fyi_last_failure();
    }
    if (call->kernel->is_module)
        return take_pointer(call, index);
    if (!parameter->is_output || !(parameter->is_array || parameter->is_replaced))
        FYI_TRY(take_input(call, parameter, argument));
    return parameter->is_output ? take_output(call, index) : FY_OK;
}

/* Outputs are opened in order of address, so that two threads cannot each wait for the other. */
static int next_to_open(const fyi_call *call) {
    int next = -1;
    uintptr_t lowest = UINTPTR_MAX;
    for (int i = 0; i < call->kernel->count; i++) {
        const fyi_argument *argument = &call->arguments[i];
        if (argument->target && !argument->is_writing &&
            (uintptr_t)fyi_storage_of(argument->target) < lowest) {
            lowest = (uintptr_t)fyi_storage_of(argument->target);
            next = i;
        }
    }
    return next;
}

fy_status fyi_call_begin(fyi_call *call) {
    for (int i = 0; i < call->kernel->count; i++)
        FYI_TRY(take_argument(call, i));
    for (int i; (i = next_to_open(call)) >= 0;) {
        bool overwrites = !call->kernel->parameters[i].is_array;
        fy_tensor *target = call->arguments[i].target;
        FYI_TRY(call->kernel->is_module ? fyi_write_begin_anywhere(call->kernel->name, target)
                                        : fyi_write_begin(call->kernel->name, target, overwrites));
        /* Through a pointer to bytes, bools may become any. */
        if (call->kernel->is_module && fyi_dtype_of(target) == FY_BOOL &&
            call->kernel->parameters[i].type.dtype != FY_BOOL)
            ((fyi_buffer *)fyi_address_of(target).owner)->was_shared = true;
        call->arguments[i].is_writing = true;
    }
    return FY_OK;
}

static fy_tensor *bits_differ(const fy_tensor *a, const fy_tensor *b) {
    fy_dtype dtype = fy_dtype_of(a);
    if (fyi_kind_of(dtype) == FYI_KIND_COMPLEX)
        return fy_logical_or(bits_differ(fy_real(a), fy_real(b)),
                             bits_differ(fy_imag(a), fy_imag(b)));
    if (!fyi_is_inexact(dtype))
        return fy_not_equal(a, b);
    fy_dtype bits = fyi_is_half(dtype) ? FY_U16 : dtype == FY_F32 ? FY_U32 : FY_U64;
    return fy_not_equal(fyi_reinterpret(a, bits), fyi_reinterpret(b, bits));
}

static fy_status assign_stand_in(const fyi_argument *argument) {
    const fy_tensor *values = argument->target;
    if (argument->before)
        values = fy_where(bits_differ(values, argument->before), fy_astype(values, argument->dtype),
                          argument->given);
    return fy_assign(argument->given, values);
}

fy_status fyi_call_end(fyi_call *call, fy_status status) {
    for (int i = 0; i < call->kernel->count; i++) {
        fyi_argument *argument = &call->arguments[i];
        if (argument->is_writing)
            fyi_write_end(argument->target, status);
        fyi_graph_lock(call->device);
        fyi_node_release(call->device, argument->leaf);
        fyi_graph_unlock(call->device);
    }
    for (int i = 0; i < call->kernel->count && status == FY_OK; i++) {
        const fyi_argument *argument = &call->arguments[i];
        if (argument->target && argument->target != argument->given)
            status = assign_stand_in(argument);
    }
    return status;
}

uint32_t fyi_call_types(const fyi_call *call) {
    uint32_t dtypes = call->result ? 1u << call->result : 0;
    for (int i = 0; i < call->kernel->count; i++)
        dtypes |= 1u << call->arguments[i].dtype;
    if (call->kernel->mentions & FYI_MENTIONS_COMPLEX || dtypes & (1u << FY_C64 | 1u << FY_C128))
        dtypes |= 1u << FY_C64 | (call->runner->capabilities.fp64 ? 1u << FY_C128 : 0);
    return dtypes;
}

/* A job does not tell which arguments share a load, but their values do. */
void fyi_call_write_key(fyi_text *key, const fyi_call *call) {
    char facts[2 * FYI_MAX_PARAMETERS + 2] = {'U', (char)call->stage};
    for (int i = 0; i < call->kernel->count; i++) {
        facts[2 * i + 2] = (char)call->arguments[i].dtype;
        facts[2 * i + 3] = (char)(call->stage == FYI_STAGE_BODY ? call->arguments[i].value : 0);
    }
    fyi_text_append(key, facts, sizeof facts);
    fyi_text_append(key, (const char *)&call->shared_words, sizeof call->shared_words);
    fyi_text_append(key, call->kernel->key.data, call->kernel->key.length);
}
