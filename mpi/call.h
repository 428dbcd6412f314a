/* One collective call. A rank that fails alone goes on to the next agreement, where all stop, so no
 * rank is left waiting for it. Agreeing allocates nothing, and so cannot fail alone. */
#ifndef FYI_MPI_CALL_H
#define FYI_MPI_CALL_H

#include <ferry_mpi.h>

/* What the ranks tell each other before any data moves. */
typedef struct fyi_mpi_request {
    char operation[32];
    int64_t argument; /* the root, axis or combiner */
    int64_t dtype;
    fy_dims shape;
} fyi_mpi_request;

typedef struct fyi_mpi_call {
    const char *operation;
    MPI_Comm communicator;
    MPI_Errhandler callers_handler;
    int rank;
    int rank_count;
    fy_status status; /* this rank's first failure */
    bool stopped;     /* every rank knows of a failure, or MPI cannot be used */
    fy_scope scope;
    fy_pin *pins[2];
    int pin_count;
} fyi_mpi_call;

/* Opens a scope. fyi_mpi_end follows in any case. */
fyi_mpi_call fyi_mpi_begin(const char *operation, MPI_Comm communicator);

/* Agrees on the outcome, and ends the scope. Returns `result`, or NULL if any rank failed. */
fy_tensor *fyi_mpi_end(fyi_mpi_call *call, fy_tensor *result);

/* These record a failure of this rank, unless it has one. The first two return whether it has none:
 * `succeeded` is about a call of Ferry's, which has set the error. */
bool fyi_mpi_note(fyi_mpi_call *call, bool succeeded);
bool fyi_mpi_fail(fyi_mpi_call *call, fy_status code, const char *format, ...);

/* Takes the result of an MPI function, and stops the call if that is a failure. */
bool fyi_mpi_succeeded(fyi_mpi_call *call, int result);

/* Collective: whether no rank has failed. */
bool fyi_mpi_agree(fyi_mpi_call *call);

/* Collective: replaces the request with that of the rank `from`, and fails this rank if that is
 * making another call or gives another argument, which `what` names. Every call begins with one
 * from rank 0, so that ranks in different calls still meet. */
bool fyi_mpi_compare(fyi_mpi_call *call, int from, const char *what, fyi_mpi_request *request);

/* A tensor on "cpu" whose bytes MPI may use until fyi_mpi_unpin. NULL if this rank has failed. */
fy_tensor *fyi_mpi_buffer(fyi_mpi_call *call, fy_dtype dtype, fy_dims shape, char **bytes);
void fyi_mpi_unpin(fyi_mpi_call *call);

#endif
