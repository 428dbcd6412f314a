"""What test_mpi4py.py runs on two ranks. The argument names a device beside "cpu"."""

import sys

import ferry
import ferry.numpy
import numpy as np
import pytest
from mpi4py import MPI

world = MPI.COMM_WORLD
rank, other = world.rank, 1 - world.rank


def values(rank):
    return np.arange(5000.0) + rank


def buffers(xp):
    mine, theirs = xp.asarray(values(0)) + rank, xp.zeros(5000, dtype="float64")
    earlier = theirs + 1
    for sender in (0, 1):
        world.Send(mine, other) if rank == sender else world.Recv(theirs, other)
    assert theirs.tolist() == values(other).tolist() and earlier.tolist() == [1] * 5000
    world.Allreduce(MPI.IN_PLACE, mine)
    assert mine.tolist() == (values(0) + values(1)).tolist()
    with pytest.raises(BufferError):
        world.Send(mine[::2], other)


def persistent_requests(xp):
    """MPI keeps the addresses, so they must stay right while Ferry reads and writes the arrays."""
    mine, theirs = xp.zeros(5000, dtype="int64"), xp.zeros(5000, dtype="int64")
    requests, doubled = [world.Send_init(mine, other), world.Recv_init(theirs, other)], []
    for step in range(3):
        snapshot = mine + 0
        mine[...] = snapshot * 0 + step + rank
        MPI.Prequest.Startall(requests)
        MPI.Request.Waitall(requests)
        doubled.append(theirs * 2)
    assert [x.tolist() for x in doubled] == [[2 * (step + other)] * 5000 for step in range(3)]
    for request in requests:
        request.Free()


def elsewhere(xp, device):
    mine = xp.asarray(values(rank), device=device)
    theirs = world.sendrecv(mine, other)
    assert type(theirs) is type(mine) and theirs.device == device
    assert theirs.tolist() == values(other).tolist()
    for call in (world.Send, world.Recv):
        with pytest.raises(BufferError, match="MPI cannot reach"):
            call(mine, other)


ferry.configure(device="cpu", cache=False)
for xp in (ferry, ferry.numpy):
    buffers(xp)
    persistent_requests(xp)
    assert ferry.memory_stats().used == 0
    elsewhere(xp, sys.argv[1])
print("passed")
