/* Host memory for a device, and reads and writes that do not wait. */
#include "binding.h"

DEFINE_DESTRUCTOR(transfer, fy_transfer_free)
DEFINE_DESTRUCTOR(host_memory, fy_host_free)

#define RETURN_TRANSFER(made) RETURN_HANDLE("ferry.transfer", destroy_transfer, made)

#define FUNCTIONS(X)                                             \
    X(TRANSFER, read_async, "tpu", "x, address, nbytes, /",      \
      fy_read_async(TENSOR(0), POINTER(1), (size_t)NATURAL(2)))  \
    X(TRANSFER, write_async, "wpu", "x, address, nbytes, /",     \
      fy_write_async(TENSOR(0), POINTER(1), (size_t)NATURAL(2))) \
    X(STATUS, transfer_wait, "T", "transfer, /", fy_transfer_wait(POINTER(0)))

FUNCTIONS(DEFINE_ROW)

BINDING(transfer_poll) {
    BEGIN_CALL("T");
    bool done;
    fy_status status = fy_transfer_poll(POINTER(0), &done);
    return end_call(&call, status == FY_OK) ? PyBool_FromLong(done) : NULL;
}

BINDING(host_allocate) {
    BEGIN_CALL("vub");
    void *data = fy_host_allocate(DEVICE(0), (size_t)NATURAL(1), OPTIONS(fy_host_options, FLAG(2)));
    if (!end_call(&call, data != NULL))
        return NULL;
    return Py_BuildValue("NN", handle_from(data, "ferry.host_memory", destroy_host_memory),
                         PyLong_FromVoidPtr(data));
}

#define OTHER_ENTRIES                   \
    ENTRY(transfer_poll, "transfer, /") \
    ENTRY(host_allocate, "device, nbytes, unified, /")

PyMethodDef transfer_functions[] = {FUNCTIONS(ROW_ENTRY) OTHER_ENTRIES{NULL}};
