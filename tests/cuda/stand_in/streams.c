/* Streams and events. */
#include "stand_in.h"

#include <stdlib.h>
#include <time.h>

#define MAX_QUEUED 1024

typedef struct step {
    struct step *next;
    CUresult (*run)(void *work);
    void *work;
} step;

struct CUstream_st {
    struct CUstream_st *older;
    CUcontext context;
    step *first;
    step *last;
    uint64_t queued; /* steps, since the stream began */
    uint64_t done;
    bool was_polled;
    bool destroyed; /* and kept, so that a later use is caught */
};

/* A place in a stream. */
typedef struct mark {
    CUstream stream; /* NULL if the event was never recorded */
    uint64_t position;
} mark;

/* Destroyed events are kept, so that a later use is caught. */
struct CUevent_st {
    struct CUevent_st *older;
    CUcontext context; /* NULL once destroyed */
    bool timed;
    mark place;
    double milliseconds;
};

static CUstream newest_stream;
static CUevent newest_event;

static bool is_reached(mark place) {
    return !place.stream || place.stream->done >= place.position;
}

static void run_to(mark place) {
    while (!is_reached(place)) {
        CUstream stream = place.stream;
        step *next = stream->first;
        stream->first = next->next;
        if (!stream->context->fault)
            stream->context->fault = next->run(next->work);
        stream->done++;
        free(next->work);
        free(next);
    }
}

static CUresult wait_for(mark place) {
    stand_in_count.waits += !is_reached(place);
    run_to(place);
    return place.stream ? place.stream->context->fault : CUDA_SUCCESS;
}

CUresult drain(CUstream stream) {
    return wait_for((mark){stream, stream->queued});
}

void enqueue(CUstream stream, CUresult (*run)(void *work), void *work) {
    step *added = allocate_or_abort(sizeof *added);
    *added = (step){NULL, run, work};
    *(stream->first ? &stream->last->next : &stream->first) = added;
    stream->last = added;
    if (++stream->queued - stream->done > MAX_QUEUED)
        run_to((mark){stream, stream->done + 1});
}

CUresult check_stream(const char *function, CUstream stream) {
    REQUIRE(stream, CUDA_ERROR_INVALID_HANDLE, "%s: the stand-in has no default stream", function);
    REQUIRE(!stream->destroyed, CUDA_ERROR_INVALID_HANDLE, "%s on a dead stream", function);
    REQUIRE(stream->context == current_context(), CUDA_ERROR_INVALID_HANDLE,
            "%s on a stream of another context", function);
    return CUDA_SUCCESS;
}

CUresult cuStreamCreate(CUstream *stream, unsigned flags) {
    IN_CONTEXT;
    REQUIRE(flags <= CU_STREAM_NON_BLOCKING, CUDA_ERROR_INVALID_VALUE, "stream flags %u", flags);
    *stream = allocate_or_abort(sizeof **stream);
    **stream = (struct CUstream_st){.older = newest_stream, .context = current_context()};
    newest_stream = *stream;
    return CUDA_SUCCESS;
}

CUresult cuStreamDestroy(CUstream stream) {
    IN_CONTEXT;
    TRY(check_stream(__func__, stream));
    stream->destroyed = true;
    return drain(stream);
}

CUresult cuStreamSynchronize(CUstream stream) {
    IN_CONTEXT;
    TRY(check_stream(__func__, stream));
    return drain(stream);
}

CUresult cuStreamQuery(CUstream stream) {
    IN_CONTEXT;
    TRY(check_stream(__func__, stream));
    stand_in_count.flushes++;
    return stream->done == stream->queued ? CUDA_SUCCESS : CUDA_ERROR_NOT_READY;
}

static CUresult check_event(const char *function, CUevent event) {
    REQUIRE(event && event->context, CUDA_ERROR_INVALID_HANDLE, "%s of a dead event", function);
    return CUDA_SUCCESS;
}

static CUresult run_wait(void *work) {
    run_to(*(const mark *)work);
    return CUDA_SUCCESS;
}

/* The event may be of another context. */
CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags) {
    IN_CONTEXT;
    TRY(check_stream(__func__, stream));
    TRY(check_event(__func__, event));
    REQUIRE(flags == 0, CUDA_ERROR_INVALID_VALUE, "wait flags %u", flags);
    mark *work = allocate_or_abort(sizeof *work);
    *work = event->place;
    enqueue(stream, run_wait, work);
    return CUDA_SUCCESS;
}

CUresult cuEventCreate(CUevent *event, unsigned flags) {
    IN_CONTEXT;
    REQUIRE(flags < CU_EVENT_INTERPROCESS, CUDA_ERROR_INVALID_VALUE, "event flags %u", flags);
    *event = allocate_or_abort(sizeof **event);
    **event = (struct CUevent_st){.older = newest_event,
                                  .context = current_context(),
                                  .timed = !(flags & CU_EVENT_DISABLE_TIMING)};
    newest_event = *event;
    stand_in_count.events++;
    return CUDA_SUCCESS;
}

CUresult cuEventDestroy(CUevent event) {
    IN_CONTEXT;
    TRY(check_event(__func__, event));
    event->context = NULL;
    stand_in_count.events--;
    return CUDA_SUCCESS;
}

static CUresult run_record(void *work) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    (*(CUevent *)work)->milliseconds = (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
    return CUDA_SUCCESS;
}

CUresult cuEventRecord(CUevent event, CUstream stream) {
    IN_CONTEXT;
    TRY(check_stream(__func__, stream));
    TRY(check_event(__func__, event));
    REQUIRE(event->context == stream->context, CUDA_ERROR_INVALID_HANDLE,
            "an event recorded on a stream of another context");
    CUevent *work = allocate_or_abort(sizeof(CUevent));
    *work = event;
    enqueue(stream, run_record, work);
    event->place = (mark){stream, stream->queued};
    return CUDA_SUCCESS;
}

/* Every second poll of unfinished work finds it done, so a polling loop sees both answers. */
CUresult cuEventQuery(CUevent event) {
    IN_CONTEXT;
    TRY(check_event(__func__, event));
    if (is_reached(event->place))
        return CUDA_SUCCESS;
    CUstream stream = event->place.stream;
    stream->was_polled = !stream->was_polled;
    if (stream->was_polled)
        return CUDA_ERROR_NOT_READY;
    run_to(event->place);
    return stream->context->fault;
}

CUresult cuEventSynchronize(CUevent event) {
    IN_CONTEXT;
    TRY(check_event(__func__, event));
    return wait_for(event->place);
}

/* The header renames this to a symbol that older drivers lack. */
#undef cuEventElapsedTime
CUresult cuEventElapsedTime(float *milliseconds, CUevent from, CUevent to);

CUresult cuEventElapsedTime(float *milliseconds, CUevent from, CUevent to) {
    IN_CONTEXT;
    TRY(check_event(__func__, from));
    TRY(check_event(__func__, to));
    REQUIRE(from->timed && to->timed && from->place.stream && to->place.stream,
            CUDA_ERROR_INVALID_HANDLE, "timing events that have no time");
    REQUIRE(is_reached(from->place) && is_reached(to->place), CUDA_ERROR_NOT_READY,
            "timing events that have not happened");
    *milliseconds = (float)(to->milliseconds - from->milliseconds);
    return CUDA_SUCCESS;
}
