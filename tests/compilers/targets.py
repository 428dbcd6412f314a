"""The GPUs that kernels are compiled for: how Ferry is shown each, and what one unit holds."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from vendors import Amd, Intel, Nvidia, Usage

KIB = 1024


def round_up(value: int, step: int) -> int:
    return -(-value // step) * step


@dataclass(frozen=True)
class Unit:
    """What the work-items of a group share: a multiprocessor, a compute unit or an Xe-core."""

    waves: int
    local: int
    # A unit has four register files, which hold this many for each lane and give them out in steps.
    # Intel has none here, since each of its threads has registers of its own.
    registers: int = 0
    step: int = 8

    def occupancy(self, usage: Usage, items: int) -> float:
        """The share of its waves that whole groups of `items` can fill."""
        waves = self.waves
        if self.registers:
            waves = min(waves, 4 * (self.registers // round_up(max(1, usage.registers), self.step)))
        waves_of_group = round_up(items, usage.lanes) // usage.lanes
        groups = min(waves // waves_of_group, self.local // max(1, round_up(usage.local, KIB)))
        return groups * waves_of_group / self.waves


@dataclass(frozen=True)
class Target:
    chip: str
    compiler: Intel | Amd | Nvidia
    unit: Unit
    machine: str = ""  # of tests/vendors/icd/profiles.c; without one, the CUDA stand-in
    device: str = "nvcuda:0"
    name: str = ""  # a part of the name that the test driver gives it

    @property
    def least_options(self) -> list[str]:
        """For a kernel that Ferry did not make."""
        if self.machine:
            return ["-cl-std=CL1.2"]
        return [f"--gpu-architecture={self.chip}", "--device-as-default-execution-space"]

    def environment(self, build: Path, cuda: Path | None) -> dict[str, str]:
        """Ferry's own kernels take the place of the libraries'."""
        libraries = ("CLBLAST", "CUBLAS", "CUFFT", "CUSOLVER", "CUDNN")
        return {
            **{f"FERRY_{library}_LIBRARY": "none" for library in libraries},
            "FERRY_CUDA_LIBRARY": str(cuda or "none"),
            "FERRY_NVRTC_LIBRARY": str(cuda or "none"),
            "CUDA_VISIBLE_DEVICES": "0,1",
            "OCL_ICD_VENDORS": str(build / "tests/vendors/drivers"),
            "FERRY_TEST_ICD": self.machine,
            "FERRY_CACHE": "0",
            "FERRY_CACHE_DIR": str(build / "compilers/cache"),
        }

    def dry_environment(self, build: Path) -> dict[str, str]:
        """The target is the default device, and a recorder stands in for its compiler."""
        folder = build / "tests/compilers"
        return {
            **self.environment(build, None if self.machine else folder / "libcuda_recorder.so"),
            "FERRY_OPENCL_LIBRARY": str(folder / "libopencl_recorder.so"),
            "FERRY_STAND_IN_CARDS": self.chip.removeprefix("sm_"),
            "FERRY_DEVICE": self.device,
            "FERRY_TEST_DEVICE": self.device,
        }

    def twin_environment(self, build: Path, suite: str) -> dict[str, str]:
        """The CUDA stand-in computes in its place, as recorder/twin.c describes. But what a user's
        text may hold depends on the backend, so those suites run on the test driver."""
        if suite.startswith("twin_user_"):
            return {
                **self.environment(build, None),
                "FERRY_TEST_TWIN": self.name,
                "FERRY_TEST_DEVICE": self.device,
                "FERRY_COMPILE": "always",
            }
        return {
            **self.environment(build, build / "tests/cuda/libcuda_stand_in.so"),
            "FERRY_TEST_TWIN": self.name,
            "FERRY_TEST_DEVICE": "nvcuda:0",
            "FERRY_TEST_SECOND_DEVICE": "nvcuda:1",
            "FERRY_COMPILE": "always",
        }


INTEL, AMD, NVIDIA = Intel(), Amd(), Nvidia()
TARGETS = {
    target.chip: target
    for target in (
        Target("adl-s", INTEL, Unit(112, 128 * KIB), "intel", "opencl:1", "UHD"),
        Target("acm-g10", INTEL, Unit(128, 128 * KIB), "intel", "opencl:0", "A770"),
        Target("gfx90a", AMD, Unit(32, 64 * KIB, 512), "instinct", "rocm", "Instinct"),
        Target("gfx1030", AMD, Unit(64, 128 * KIB, 1024, 16), "amd", "rocm", "RX 6800"),
        Target("sm_75", NVIDIA, Unit(32, 64 * KIB, 512)),
        Target("sm_90", NVIDIA, Unit(64, 228 * KIB, 512)),
    )
}
