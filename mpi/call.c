#include "call.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

typedef struct failure {
    int code;
    char message[4096];
} failure;

bool fyi_mpi_note(fyi_mpi_call *call, bool succeeded) {
    if (!succeeded && call->status == FY_OK)
        call->status = fy_error_code() != FY_OK
                           ? fy_error_code()
                           : fy_error_set(FY_ERR_ARGUMENT, "an argument is NULL");
    return call->status == FY_OK;
}

bool fyi_mpi_fail(fyi_mpi_call *call, fy_status code, const char *format, ...) {
    if (call->status != FY_OK)
        return false;
    failure fresh;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fresh.message, sizeof fresh.message, format, arguments);
    va_end(arguments);
    call->status = fy_error_set(code, fresh.message);
    return false;
}

static bool stop(fyi_mpi_call *call, fy_status code, const char *where, const char *cause) {
    call->status = FY_OK;
    call->stopped = true;
    return fyi_mpi_fail(call, code, "%s: %s%s", call->operation, where, cause);
}

bool fyi_mpi_succeeded(fyi_mpi_call *call, int result) {
    if (result == MPI_SUCCESS)
        return true;
    char text[MPI_MAX_ERROR_STRING] = "";
    int length;
    MPI_Error_string(result, text, &length);
    return stop(call, FY_ERR_DRIVER, "MPI failed: ", text);
}

/* MPI would abort on any of these. */
static const char *why_unusable(MPI_Comm communicator) {
    int initialized = 0;
    int finalized = 0;
    int is_inter = 0;
    MPI_Initialized(&initialized);
    MPI_Finalized(&finalized);
    if (!initialized || finalized)
        return finalized ? "MPI_Finalize has been called" : "MPI_Init has not been called";
    if (communicator == MPI_COMM_NULL)
        return "the communicator is MPI_COMM_NULL";
    MPI_Comm_test_inter(communicator, &is_inter);
    return is_inter ? "it takes no intercommunicator" : NULL;
}

fyi_mpi_call fyi_mpi_begin(const char *operation, MPI_Comm communicator) {
    fyi_mpi_call call = {operation, communicator, MPI_ERRHANDLER_NULL, .scope = fy_scope_begin()};
    const char *problem = why_unusable(communicator);
    if (problem)
        stop(&call, FY_ERR_ARGUMENT, "", problem);
    else if (fyi_mpi_succeeded(&call,
                               MPI_Comm_get_errhandler(communicator, &call.callers_handler)) &&
             fyi_mpi_succeeded(&call, MPI_Comm_set_errhandler(communicator, MPI_ERRORS_RETURN)) &&
             fyi_mpi_succeeded(&call, MPI_Comm_rank(communicator, &call.rank)))
        fyi_mpi_succeeded(&call, MPI_Comm_size(communicator, &call.rank_count));
    return call;
}

bool fyi_mpi_agree(fyi_mpi_call *call) {
    int first = call->status == FY_OK ? call->rank_count : call->rank;
    if (call->stopped || !fyi_mpi_succeeded(call, MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT,
                                                                MPI_MIN, call->communicator)))
        return false;
    if (first == call->rank_count)
        return true;
    failure shared = {(int)call->status};
    snprintf(shared.message, sizeof shared.message, "%s", fy_error_message());
    if (!fyi_mpi_succeeded(call,
                           MPI_Bcast(&shared, sizeof shared, MPI_BYTE, first, call->communicator)))
        return false;
    char where[32];
    snprintf(where, sizeof where, "rank %d: ", first);
    return stop(call, (fy_status)shared.code, where, shared.message);
}

bool fyi_mpi_compare(fyi_mpi_call *call, int from, const char *what, fyi_mpi_request *request) {
    int64_t argument = request->argument;
    snprintf(request->operation, sizeof request->operation, "%s", call->operation);
    if (call->stopped || !fyi_mpi_succeeded(call, MPI_Bcast(request, sizeof *request, MPI_BYTE,
                                                            from, call->communicator)))
        return false;
    if (strcmp(request->operation, call->operation) != 0)
        return fyi_mpi_fail(call, FY_ERR_ARGUMENT, "it called fy_%s, and rank %d called fy_%s",
                            call->operation, from, request->operation);
    if (request->argument != argument)
        return fyi_mpi_fail(call, FY_ERR_ARGUMENT, "its %s is %lld, and that of rank %d is %lld",
                            what, (long long)argument, from, (long long)request->argument);
    return call->status == FY_OK;
}

fy_tensor *fyi_mpi_buffer(fyi_mpi_call *call, fy_dtype dtype, fy_dims shape, char **bytes) {
    static char nothing[2]; /* for tensors without elements; MPI refuses buffers that coincide */
    *bytes = &nothing[call->pin_count];
    if (call->status != FY_OK)
        return NULL;
    fy_tensor *buffer = fy_empty(fy_device_get("cpu"), dtype, shape);
    fy_native_memory native = {sizeof native};
    fy_pin *pin = fy_pin_memory(buffer, &native);
    if (!fyi_mpi_note(call, pin != NULL))
        return NULL;
    call->pins[call->pin_count++] = pin;
    if (native.memory)
        *bytes = (char *)native.memory + native.byte_offset;
    return buffer;
}

void fyi_mpi_unpin(fyi_mpi_call *call) {
    while (call->pin_count > 0)
        fy_unpin(call->pins[--call->pin_count]);
}

fy_tensor *fyi_mpi_end(fyi_mpi_call *call, fy_tensor *result) {
    bool succeeded = fyi_mpi_agree(call);
    fyi_mpi_unpin(call);
    if (call->callers_handler != MPI_ERRHANDLER_NULL) {
        MPI_Comm_set_errhandler(call->communicator, call->callers_handler);
        MPI_Errhandler_free(&call->callers_handler);
    }
    return fy_scope_end(call->scope, succeeded ? result : NULL);
}

fy_status fy_mpi_check(fy_status status, MPI_Comm communicator) {
    fyi_mpi_call call = fyi_mpi_begin("mpi_check", communicator);
    if (status != FY_OK && status != fy_error_code())
        fyi_mpi_fail(&call, status, "it failed with %s", fy_status_name(status));
    fyi_mpi_note(&call, status == FY_OK);
    fyi_mpi_compare(&call, 0, "", &(fyi_mpi_request){0});
    fyi_mpi_end(&call, NULL);
    return call.status;
}
