/* Tensors among the ranks of an MPI communicator. Link ferry::mpi; docs/mpi.md has an example.
 *
 * Every function is collective: all the ranks of an intracommunicator call it, in the same order,
 * between the caller's MPI_Init and MPI_Finalize. It succeeds on all of them, or fails on all with
 * one code and a message that names the first rank at fault, and the communicator stays usable. So
 * a rank whose own work has failed still makes the call, with its NULL tensor.
 *
 * Sizes are not limited to MPI's int. Data passes through host memory, and the ranks share one byte
 * order. The communicator's error handler is MPI_ERRORS_RETURN for the length of a call; a failure
 * of MPI itself is FY_ERR_DRIVER on the ranks that it reaches. */
#ifndef FERRY_MPI_H
#define FERRY_MPI_H

#include <ferry/ferry.h>

#include <mpi.h>

FY_BEGIN_DECLARATIONS

/* fy_device_get, with the ranks of each machine dealt out in turn over its devices: a kind with no
 * index, as in "cuda", "gpu,cpu" or "auto", means the device whose index is the rank's place on
 * its machine, modulo their count. It opens no other, and does not change the current device. */
fy_device *fy_mpi_local_device(const char *name, MPI_Comm communicator);

/* The root's tensor on `device`. Other ranks need not know its shape or type: their `x` is ignored,
 * and may be NULL. */
fy_tensor *fy_mpi_broadcast(const fy_tensor *x, int root, fy_device *device, MPI_Comm communicator);

/* fy_parallel_gather of the ranks' tensors, in their order, on the device of `x`. Their lengths
 * along the axis may differ, and may be 0. */
fy_tensor *fy_mpi_all_gather(const fy_tensor *x, int axis, MPI_Comm communicator);

/* fy_parallel_reduce of the ranks' tensors, in their order, on the device of `x`. Every rank gets
 * the same bits, whatever its device and the MPI library. */
fy_tensor *fy_mpi_all_reduce(const fy_tensor *x, fy_combiner combiner, MPI_Comm communicator);

/* FY_OK if that is every rank's status. Otherwise the error of the first rank that failed becomes
 * every rank's, so that all can leave a loop together. */
fy_status fy_mpi_check(fy_status status, MPI_Comm communicator);

FY_END_DECLARATIONS

#endif
