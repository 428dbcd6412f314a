"""Runs a program under Open MPI's mpirun, on this machine only, and checks what it does.

Usage: run.py collectives|kmeans MPIRUN PROGRAM [SHARED LIBRARY]
"""

import os
import pwd
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

# Shared memory between the ranks, loopback to mpirun, and no remote shell.
LOCAL_ONLY = {
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_btl_vader_single_copy_mechanism": "none",
    "OMPI_MCA_oob_tcp_if_include": "lo",
    "OMPI_MCA_plm": "isolated",
    "OMPI_MCA_mpi_yield_when_idle": "1",
}


class Launcher:
    """mpirun is not for root, so there the job runs as nobody, from copies in a scratch folder."""

    def __init__(self, folder, mpirun, program, *libraries):
        self.folder = Path(folder)
        self.mpirun = mpirun
        self.program = shutil.copy(program, folder)
        self.environment = os.environ | LOCAL_ONLY | {"TMPDIR": folder, "LD_LIBRARY_PATH": folder}
        self.identity = {}
        for library in libraries:
            shutil.copy(library, folder)
        if os.geteuid() == 0:
            nobody = pwd.getpwnam("nobody")
            os.chown(folder, nobody.pw_uid, nobody.pw_gid)
            self.identity = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
            self.environment |= {"HOME": folder, "POCL_CACHE_DIR": f"{folder}/pocl"}

    def run(self, ranks, *arguments, **options):
        command = [self.mpirun, "-n", ranks, "--host", f"localhost:{ranks}", "--bind-to", "none"]
        command += ["--timeout", 900, self.program, *arguments]
        return subprocess.run(
            [str(word) for word in command],
            cwd=self.folder,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            **self.identity,
            **{"check": True, "text": True} | options,
        )


def collectives(launcher):
    launcher.run(2)
    launcher.run(3)


def lloyd(points, k):
    centres = points[:k].astype(np.float64)
    while True:
        labels = ((points[:, None] - centres) ** 2).sum(axis=2).argmin(axis=1)
        means = [points[labels == i].mean(axis=0, dtype=np.float64) for i in range(k)]
        if np.array_equal(means, centres):
            return centres, labels
        centres = np.array(means)


def check_clusters(launcher, points, k, device, rank_counts):
    np.save(launcher.folder / "points.npy", points)
    results = []
    for ranks in rank_counts:
        launcher.run(ranks, "points.npy", k, "out.npz", device)
        with np.load(launcher.folder / "out.npz") as saved:
            results.append((saved["centres"], saved["labels"]))
        (launcher.folder / "out.npz").unlink()
    centres, labels = lloyd(points, k)
    np.testing.assert_allclose(results[0][0], centres, rtol=1e-6, atol=1e-6)
    np.testing.assert_array_equal(results[0][1], labels)
    for other in results[1:]:
        np.testing.assert_array_equal(other[0], results[0][0])
        np.testing.assert_array_equal(other[1], results[0][1])


def check_refusal(launcher, words, *arguments):
    outcome = launcher.run(2, *arguments, check=False, capture_output=True)
    assert outcome.returncode == 1 and words in outcome.stderr, outcome


def kmeans(launcher):
    generator = np.random.default_rng(5)
    blobs = generator.uniform(-10, 10, (5, 3))
    points = (blobs[generator.integers(0, 5, 3001)] + generator.normal(size=(3001, 3))).astype("f4")
    check_clusters(launcher, points, 5, "cpu", (1, 2, 3))
    check_clusters(launcher, np.asfortranarray(points, "f8"), 4, "cpu", (1, 2))
    check_clusters(launcher, points[:2], 2, "cpu", (3,))
    if os.environ.get("FERRY_TEST_FULL") == "1":
        check_clusters(launcher, points, 5, "pocl", (1, 2))
    else:
        print("Skipped: k-means on PoCL, which runs under FERRY_TEST_FULL=1")

    check_refusal(launcher, "absent.npy", "absent.npy", 2, "out.npz", "cpu")
    check_refusal(launcher, "K from 1", "points.npy", 9999, "out.npz", "cpu")
    points[-1, 0] = np.nan
    np.save(launcher.folder / "points.npy", points)
    check_refusal(launcher, "not all finite", "points.npy", 2, "out.npz", "cpu")


if __name__ == "__main__":
    os.umask(0o022)
    with tempfile.TemporaryDirectory() as scratch:
        {"collectives": collectives, "kmeans": kmeans}[sys.argv[1]](
            Launcher(scratch, *sys.argv[2:])
        )
