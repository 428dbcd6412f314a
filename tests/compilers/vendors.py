"""The vendors' compilers, and what each says that a kernel takes."""

from __future__ import annotations

import ctypes
import functools
import os
import re
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path


class CompileError(Exception):
    """A compiler refused a kernel or crashed; the message is what it printed."""


@dataclass(frozen=True)
class Usage:
    lanes: int  # work-items in a warp, a wave or one of Intel's threads
    registers: int  # of 32 bits, for one work-item
    spilled: int  # registers
    scratch: int  # bytes of memory that is private to a work-item, spills included
    local: int  # bytes, for a group


def run(*command: str | Path) -> str:
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False)
    printed = done.stdout.decode(errors="replace")
    if done.returncode != 0:
        raise CompileError(f"{printed}\n{command[0]} ended with {done.returncode}".strip())
    return printed


def number(pattern: str, text: str, default: int | None = None) -> int:
    """A figure that must be there, unless it has a default: a report in another form is no pass."""
    found = re.search(pattern, text)
    if found:
        return int(found[1])
    if default is None:
        raise CompileError(f"the compiler's report lacks /{pattern}/")
    return default


def refuse_undefined(functions: list[str]) -> None:
    if functions:
        raise CompileError(f"these are called and not defined: {', '.join(sorted(functions))}")


def find(program: str) -> Path:
    path = shutil.which(program)
    if not path:
        raise SystemExit(f"{program} is missing; ci/compilers installs what it can.")
    return Path(path)


class Intel:
    @functools.cached_property
    def version(self) -> str:
        with tempfile.TemporaryDirectory() as folder:
            subprocess.run([find("ocloc"), "query", "OCL_DRIVER_VERSION"], cwd=folder, check=True)
            return "ocloc " + Path(folder, "OCL_DRIVER_VERSION").read_text().strip("\0 \n")

    def compile(self, source: Path, options: list[str], chip: str, folder: Path) -> Usage:
        printed = run(
            *(find("ocloc"), "compile", "-file", source, "-device", chip, "--format", "zebin"),
            *("-options", " ".join(options), "-out_dir", folder, "-output", "kernel"),
            *("-output_no_suffix", "-exclude_ir"),
        )
        # The binary describes its kernel in a section of plain text.
        binary = (folder / "kernel").read_bytes().decode("latin-1")
        report = binary[binary.index("execution_env:") :]
        # A call to a function that is nowhere is left for the driver to refuse.
        if "has_stack_calls" in report:
            symbols = run(find("readelf"), "--symbols", "--wide", folder / "kernel")
            refuse_undefined(re.findall(r" UND ([a-z_](?!_INTEL)\w*)", symbols))
        lanes = number(r"simd_size: +(\d+)", report)
        # A buffer's size is that of a whole thread, unless it is marked as a work-item's.
        buffers = re.findall(r"usage: +\w+_space\s+size: +(\d+)(\s+is_simt_thread: +true)?", report)
        return Usage(
            lanes=lanes,
            registers=number(r"grf_count: +(\d+)", report) * 8 // lanes,
            spilled=number(r"spilled around (\d+)", printed, 0),
            scratch=sum(int(size) // (1 if own else lanes) for size, own in buffers),
            local=number(r"slm_size: +(\d+)", report, 0),
        )


class Amd:
    @functools.cached_property
    def version(self) -> str:
        return "clang " + run(find("clang-15"), "-dumpversion").strip()

    def compile(self, source: Path, options: list[str], chip: str, folder: Path) -> Usage:
        libraries = next(Path("/usr/lib").glob("*/amdgcn/bitcode"), "")
        report = run(
            find("clang-15"),
            *("-x", "cl", "-target", "amdgcn-amd-amdhsa", f"-mcpu={chip}", "-O3", *options),
            *(f"--rocm-device-lib-path={libraries}", "-S", str(source), "-o", "-"),
        )
        # A driver would fail to link a function that the device libraries lack.
        called = set(re.findall(r"(\w+)@(?:got)?(?:pc)?rel32@lo", report))
        refuse_undefined([name for name in called if f"\n{name}:" not in report])
        return Usage(
            lanes=number(r"\.wavefront_size: +(\d+)", report),
            registers=number(r"\.vgpr_count: +(\d+)", report),
            spilled=number(r"\.vgpr_spill_count: +(\d+)", report),
            scratch=number(r"\.private_segment_fixed_size: +(\d+)", report),
            local=number(r"\.group_segment_fixed_size: +(\d+)", report),
        )


class Nvidia:
    toolkit = Path(os.environ.get("CUDA_PATH", "/usr/local/cuda"))

    @functools.cached_property
    def nvrtc(self) -> ctypes.CDLL:
        return ctypes.CDLL(str(next(self.toolkit.glob("lib*/libnvrtc.so*"), "libnvrtc.so")))

    @functools.cached_property
    def version(self) -> str:
        printed = run(self.toolkit / "bin/ptxas", "--version")
        return "NVRTC and ptxas " + str(re.findall(r"V([\d.]+)", printed)[0])

    def text_of(self, program: ctypes.c_void_p, part: str) -> bytes:
        size = ctypes.c_size_t()
        getattr(self.nvrtc, f"nvrtcGet{part}Size")(program, ctypes.byref(size))
        text = ctypes.create_string_buffer(size.value + 1)
        getattr(self.nvrtc, f"nvrtcGet{part}")(program, text)
        return text.value

    def ptx_of(self, source: Path, options: list[str]) -> bytes:
        program = ctypes.c_void_p()
        self.nvrtc.nvrtcCreateProgram(
            ctypes.byref(program), source.read_bytes(), b"kernel.cu", 0, None, None
        )
        words = (ctypes.c_char_p * len(options))(*(option.encode() for option in options))
        try:
            if self.nvrtc.nvrtcCompileProgram(program, len(words), words) != 0:
                raise CompileError(self.text_of(program, "ProgramLog").decode(errors="replace"))
            return self.text_of(program, "PTX")
        finally:
            self.nvrtc.nvrtcDestroyProgram(ctypes.byref(program))

    def compile(self, source: Path, options: list[str], chip: str, folder: Path) -> Usage:
        virtual = [option.replace("=sm_", "=compute_") for option in options]
        (folder / "kernel.ptx").write_bytes(self.ptx_of(source, virtual))
        report = run(
            *(self.toolkit / "bin/ptxas", "--verbose", f"--gpu-name={chip}", "--fmad=false"),
            *(folder / "kernel.ptx", "--output-file", folder / "kernel.cubin"),
        )
        # Functions that are not inlined have lines of their own.
        frames = re.findall(r"(\d+) bytes stack frame, (\d+) bytes spill stores", report)
        return Usage(
            lanes=32,
            registers=number(r"Used (\d+) registers", report),
            spilled=sum(int(stores) for _, stores in frames) // 4,
            scratch=sum(int(stack) for stack, _ in frames),
            local=number(r"(\d+) bytes smem", report, 0),
        )
