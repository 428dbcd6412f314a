/* The library's log. Its callback must neither call Ferry nor wait for the GIL, so messages queue
 * here until the call that caused them has returned. */
#include "binding.h"

#include <pythread.h>

typedef struct queued_message {
    struct queued_message *next;
    fy_log_level level;
    char text[];
} queued_message;

static PyThread_type_lock lock;
static queued_message *first;
static queued_message **end = &first;
static PyObject *listener; /* guarded by the GIL */

static void queue_message(fy_log_level level, const char *text, void *context) {
    size_t bytes = strlen(text) + 1;
    queued_message *message = malloc(sizeof *message + bytes);
    if (!message)
        return;
    message->next = NULL;
    message->level = level;
    memcpy(message->text, text, bytes);
    PyThread_acquire_lock(lock, WAIT_LOCK);
    *end = message;
    end = &message->next;
    PyThread_release_lock(lock);
}

static void tell_listener(const queued_message *message) {
    PyObject *callback = Py_NewRef(listener);
    PyObject *result = PyObject_CallFunction(callback, "iN", (int)message->level,
                                             PyUnicode_FromFormat("%s", message->text));
    if (!result)
        PyErr_WriteUnraisable(callback);
    Py_XDECREF(result);
    Py_DECREF(callback);
}

void deliver_log(void) {
    if (!listener || PyErr_Occurred())
        return;
    PyThread_acquire_lock(lock, WAIT_LOCK);
    queued_message *message = first;
    first = NULL;
    end = &first;
    PyThread_release_lock(lock);
    while (message) {
        queued_message *next = message->next;
        if (listener)
            tell_listener(message);
        free(message);
        message = next;
    }
}

static PyObject *set_log_callback(PyObject *self, PyObject *arguments) {
    int level;
    PyObject *callback;
    if (!PyArg_ParseTuple(arguments, "iO", &level, &callback))
        return NULL;
    if (!lock && !(lock = PyThread_allocate_lock()))
        return PyErr_NoMemory();
    bool listening = callback != Py_None;
    if (fy_set_log_callback((fy_log_level)level, listening ? queue_message : NULL, NULL) != FY_OK)
        return raise_error();
    deliver_log();
    PyObject *earlier = listener;
    listener = listening ? Py_NewRef(callback) : NULL;
    Py_XDECREF(earlier);
    return Py_NewRef(Py_None);
}

PyMethodDef log_functions[] = {
    PLAIN_ENTRY(set_log_callback, METH_VARARGS, "level, callback, /"){NULL}};
