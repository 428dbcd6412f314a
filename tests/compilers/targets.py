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

    def environment(self, build: Path) -> dict[str, str]:
        """Makes this the only GPU, with a recorder in place of its compiler and no libraries."""
        tests = build / "tests"
        cuda = "none" if self.machine else str(tests / "compilers/libcuda_recorder.so")
        opencl = str(tests / "compilers/libopencl_recorder.so") if self.machine else "none"
        libraries = ("CLBLAST", "CUBLAS", "CUFFT", "CUSOLVER", "CUDNN")
        return {
            **{f"FERRY_{library}_LIBRARY": "none" for library in libraries},
            "FERRY_CUDA_LIBRARY": cuda,
            "FERRY_NVRTC_LIBRARY": cuda,
            "FERRY_STAND_IN_CARDS": self.chip.removeprefix("sm_"),
            "CUDA_VISIBLE_DEVICES": "0",
            "FERRY_OPENCL_LIBRARY": opencl,
            "OCL_ICD_VENDORS": str(tests / "vendors/drivers"),
            "FERRY_TEST_ICD": self.machine,
            "FERRY_DEVICE": self.device,
            "FERRY_TEST_DEVICE": self.device,
            "FERRY_CACHE": "0",
        }


INTEL, AMD, NVIDIA = Intel(), Amd(), Nvidia()
TARGETS = {
    target.chip: target
    for target in (
        Target("adl-s", INTEL, Unit(112, 128 * KIB), "intel", "opencl:1"),
        Target("acm-g10", INTEL, Unit(128, 128 * KIB), "intel", "opencl:0"),
        Target("gfx90a", AMD, Unit(32, 64 * KIB, 512), "instinct", "rocm"),
        Target("gfx1030", AMD, Unit(64, 128 * KIB, 1024, 16), "amd", "rocm"),
        Target("sm_75", NVIDIA, Unit(32, 64 * KIB, 512)),
        Target("sm_90", NVIDIA, Unit(64, 228 * KIB, 512)),
    )
}
