"""mpi4py sends and receives arrays, between two ranks of this machine."""

import runpy
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import ferry
import pytest

HERE = Path(__file__).parent


def test_two_ranks(pocl):
    pytest.importorskip("mpi4py")
    if not (mpiexec := shutil.which("mpiexec")):
        pytest.skip("there is no mpiexec")
    launcher_class = runpy.run_path(HERE.parents[2] / "tests/mpi/run.py")["Launcher"]
    # The ranks may run as another user, who cannot enter pytest's folders.
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(Path(ferry.__file__).parent, Path(folder, "ferry"))
        launcher = launcher_class(folder, mpiexec, HERE / "mpi_program.py")
        script, launcher.program = launcher.program, sys.executable
        # With -m mpi4py, a rank that fails ends the other.
        finished = launcher.run(2, "-m", "mpi4py", script, pocl, stdout=subprocess.PIPE)
    assert finished.stdout.count("passed") == 2
