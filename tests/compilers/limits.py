"""What a hot kernel may take."""

from __future__ import annotations

from records import Kernel

# Two groups of 256 then fit one of NVIDIA's multiprocessors.
MOST_REGISTERS = 128
# The tile for groups of 64 takes a few more on CDNA, which keeps three waves for any number to 168.
MOST_REGISTERS_OF = {("gemm_tiled_gpu", "gfx90a"): 168}
# The interpreter keeps its buffers and its place in arrays that each job indexes in its own way.
MOST_SCRATCH_OF = {"interpreted f32": 512}
LEAST_ITEMS = 32


def faults_of(kernel: Kernel) -> list[str]:
    usage = kernel.usage
    if not usage:
        return [f"it does not compile:\n{kernel.error}"]
    most = MOST_REGISTERS_OF.get((kernel.name, kernel.target.chip), MOST_REGISTERS)
    scratch = MOST_SCRATCH_OF.get(kernel.case, 0)
    checks = [
        (usage.spilled > 0, f"it spills {usage.spilled} registers"),
        (usage.scratch > scratch, f"it takes {usage.scratch} bytes of scratch memory"),
        (usage.registers > most, f"it takes {usage.registers} registers, of {most} allowed"),
        (
            kernel.groups > 1 and kernel.items < LEAST_ITEMS,
            f"its groups of {kernel.items} leave most of a wave idle",
        ),
    ]
    return [fault for found, fault in checks if found]
