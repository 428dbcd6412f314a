/* Letting go of the GIL, and running Python's signal handlers during a long call. */
#include "binding.h"

#include <math.h>
#include <pythread.h>
#include <time.h>

/* Taking the GIL from a busy thread costs 5 ms, so a call does that no more often than this. */
#define SECONDS_BETWEEN_CHECKS 0.05

int suspended_calls;

/* Python handles signals on its main thread, which alone uses all but `identity`. */
static struct {
    unsigned long identity;
    int depth;      /* its calls that are without the GIL; a handler may make more */
    bool has_begun; /* the outermost is past its first kernel, which most calls never are */
    double checked_at;
    PyObject *type; /* what a handler has raised, until the call returns */
    PyObject *value;
    PyObject *traceback;
} main_thread;

static bool is_main_thread(void) {
    return PyThread_get_thread_ident() == main_thread.identity;
}

static double seconds_now(void) {
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static bool run_handlers(void *unused) {
    if (main_thread.type)
        return true;
    bool has_begun = main_thread.has_begun;
    main_thread.has_begun = true;
    if (!has_begun || fabs(seconds_now() - main_thread.checked_at) < SECONDS_BETWEEN_CHECKS)
        return false;
    PyGILState_STATE state = PyGILState_Ensure();
    suspended_calls++;
    if (PyErr_CheckSignals() < 0)
        PyErr_Fetch(&main_thread.type, &main_thread.value, &main_thread.traceback);
    suspended_calls--;
    PyGILState_Release(state);
    main_thread.checked_at = seconds_now();
    return main_thread.type != NULL;
}

/* -1 if there was an exception to raise. */
static int raise_kept(void *unused) {
    if (!main_thread.type)
        return 0;
    PyErr_Restore(main_thread.type, main_thread.value, main_thread.traceback);
    main_thread.type = NULL;
    return -1;
}

PyObject *raise_interruption(void) {
    if (!is_main_thread() || raise_kept(NULL) == 0)
        PyErr_SetNone(PyExc_KeyboardInterrupt);
    return NULL;
}

PyThreadState *release_gil(void) {
    if (is_main_thread() && main_thread.depth++ == 0) {
        main_thread.has_begun = false;
        fy_set_interrupt_check(run_handlers, NULL);
    }
    return PyEval_SaveThread();
}

/* A call that keeps the GIL until the library gives notice of a delay. */
static _Thread_local struct {
    bool is_open;
    PyThreadState *released;
} hopeful;

void release_on_notice(void) {
    if (!hopeful.is_open)
        return;
    hopeful.is_open = false;
    hopeful.released = release_gil();
}

PyThreadState *release_if_delayed(void) {
    hopeful.is_open = true;
    return (PyThreadState *)&hopeful;
}

void regain_gil(PyThreadState *thread) {
    if (thread == (PyThreadState *)&hopeful) {
        bool was_brief = hopeful.is_open;
        hopeful.is_open = false;
        if (was_brief)
            return;
        thread = hopeful.released;
    }
    PyEval_RestoreThread(thread);
    if (!is_main_thread() || main_thread.depth == 0 || --main_thread.depth > 0)
        return;
    fy_set_interrupt_check(NULL, NULL);
    /* A call may get by without the step that was stopped, and the exception must not be lost. */
    if (main_thread.type)
        Py_AddPendingCall(raise_kept, NULL);
}

void reacquire(PyThreadState *thread) {
    if (thread)
        regain_gil(thread);
    /* The listener would receive the exception. */
    if (!main_thread.type)
        deliver_log();
}

bool is_cpu(const fy_device *device) {
    static const fy_device *cpu;
    static const fy_device *other;
    if (!cpu && device && device != other)
        *(strcmp(fy_device_name(device), "cpu") == 0 ? &cpu : &other) = device;
    return device && device == cpu;
}

place find_place(PyObject *array) {
    const fy_tensor *x = tensor_of(array);
    bool is_large = fy_size(x) > MOST_SMALL_ELEMENTS;
    return ((array_object *)array)->place = is_cpu(fy_device_of(x))
                                                ? (is_large ? LARGE_ON_CPU : SMALL_ON_CPU)
                                                : (is_large ? LARGE_ON_DRIVER : SMALL_ON_DRIVER);
}

bool find_is_at_hand(PyObject *array) {
    array_object *self = (array_object *)array;
    return self->is_at_hand = (self->of_light && is_small(array)) ||
                              (place_of(array) <= LARGE_ON_CPU && !fy_is_pending(tensor_of(array)));
}

static PyObject *set_main_thread(PyObject *self, PyObject *identity) {
    unsigned long number = PyLong_AsUnsignedLong(identity);
    if (PyErr_Occurred())
        return NULL;
    if (number != main_thread.identity)
        main_thread.depth = 0;
    main_thread.identity = number;
    return Py_NewRef(Py_None);
}

PyMethodDef thread_functions[] = {PLAIN_ENTRY(set_main_thread, METH_O, "identity, /"){NULL}};
