"""One library's side of ci/bench. It answers the requests that worker.c does, and also

    case SIZE NAME          makes a case's inputs, and samples the result of the first call
    scipy SIZE NAME         does the same for a case of ferry.scipy
    scipy_memory SIZE NAME  gives what one holds beside its result, in images
    statement TEXT          runs one of small_calls.py's statements, and gives its result

Usage: library_worker.py LIBRARY PLACE [--spoil]
"""

import functools
import importlib
import json
import os
import pkgutil
import sys
import time
import timeit
import traceback
from pathlib import Path
from typing import Any

import numpy as np
import peers
import small_calls
import sweep_families
from libraries import FORMS, PEERS, Array, Ferry, Function, Library, OpenCV
from scipy_cases import ScipyCase
from sweep_cases import Case

MAX_RUNS = 25
SHORTEST_TIMING = 2e-4
# A peer need not be as accurate as Ferry promises to be.
PEER_TOLERANCE = {"f64": 1e-10, "c128": 1e-10}
DEFAULT_PEER_TOLERANCE = 1e-4
SWEEP_PROBES = 300

Message = dict[str, Any]


def sample(values: Array, places: Array) -> Array:
    """The doubles at these places, where a complex number takes two."""
    flat = np.ascontiguousarray(values).reshape(-1)
    return (flat.view(flat.real.dtype) if flat.dtype.kind == "c" else flat)[places].astype(float)


class UndoneWorkError(Exception):
    """A timing left out work that its result needs."""


class Server:
    def __init__(self, library: Library, spoil: bool) -> None:
        self.library = library
        self.error_factor = 1.02 if spoil else 1
        self.function: Function = print
        self.arguments: tuple[Any, ...] = ()
        self.calls = 1
        self.timer: timeit.Timer | None = None
        self.launches = 0  # that each timed call must make

    def call(self, calls: int = 1) -> tuple[Array, float]:
        function, arguments = self.function, self.arguments
        start = time.perf_counter()
        for _ in range(calls):
            result = function(*arguments)
        self.library.wait(result)
        return result, (time.perf_counter() - start) / calls

    def install(self, function: Function, arguments: tuple[Any, ...]) -> None:
        self.function = self.library.compile(functools.partial(function, self.library))
        self.arguments = arguments

    def load(self, argument: str) -> Message:
        name, folder = argument.split(" ", 1)
        row = json.loads(Path(folder, "row.json").read_text())
        form = FORMS[name, self.library.name]
        self.library.shape, self.calls = row["shape"], row["calls"]
        inputs = tuple(self.library.upload(np.load(p)) for p in sorted(Path(folder).glob("*.npy")))
        self.install(form.function, form.prepare(self.library, *inputs) if form.prepare else inputs)
        result, first = self.call()
        values = self.library.download(result)
        count = values.size * (2 if values.dtype.kind == "c" else 1)
        if count != row["count"]:
            return {"error": f"the result has {count} values and should have {row['count']}"}
        got, expected = sample(values, row["places"]) * self.error_factor, np.array(row["expected"])
        tolerance = max(row["tolerance"], PEER_TOLERANCE.get(row["dtype"], DEFAULT_PEER_TOLERANCE))
        excess = abs(got - expected) - tolerance * (abs(expected) + row["floor"])
        if not (form.check(got, expected) if form.check else np.all(excess <= 0)):
            worst = int(np.argmax(excess))
            place = row["places"][worst]
            return {
                "error": f"element {place} is {got[worst]:.9g} and should be {expected[worst]:.9g}"
            }
        return {"first": first}

    def case(self, argument: str) -> Message:
        size, name = argument.split(" ", 1)
        case = sweep_families.CASES[name]
        inputs = case.inputs(int(size))
        # The reference comes first, as a call may write to its inputs.
        expected = None if isinstance(self.library, Ferry) else case.reference(inputs)
        xp, self.arguments = self.library.xp, tuple(map(self.library.upload, inputs))
        if isinstance(self.library, Ferry) and name in sweep_families.NUMPY_CASES:
            xp = importlib.import_module("ferry.numpy")
            self.arguments = tuple(map(xp.asarray, self.arguments))
        self.function = self.library.compile(functools.partial(case.function, xp))
        del inputs
        return self.first_call(case, expected)

    def install_scipy(self, argument: str) -> ScipyCase:
        size, name = argument.split(" ", 1)
        case, library = sweep_families.SCIPY_CASES[name], self.library
        if isinstance(library, OpenCV) and not case.opencv:
            raise NotImplementedError("OpenCV has no such function")
        self.arguments = tuple(map(library.upload, case.inputs(int(size))))
        if isinstance(library, OpenCV) and case.opencv:
            self.function = functools.partial(case.opencv, library.xp)
            return case
        is_ferry = isinstance(library, Ferry)
        xp = importlib.import_module("ferry.scipy" if is_ferry else "scipy")
        if is_ferry:
            self.arguments = tuple(
                map(importlib.import_module("ferry.numpy").asarray, self.arguments)
            )
        if case.prepare:
            self.arguments = case.prepare(xp, *self.arguments)
        form, xp = (case.ferry, library.xp) if is_ferry and case.ferry else (case.function, xp)
        self.function = library.compile(functools.partial(form, xp))
        return case

    def scipy(self, argument: str) -> Message:
        return self.first_call(self.install_scipy(argument), None)

    def scipy_memory(self, argument: str) -> Message:
        self.install_scipy(argument)
        result, _, allocated = self.call_counting_memory()
        images = (allocated - result.nbytes) / self.arguments[0].nbytes
        del result
        return self.drop("") | {"images": images}

    def first_call(self, case: Case, expected: Array) -> Message:
        reply: Message = {}
        if isinstance(self.library, Ferry):
            result, reply["first"], reply["allocated"] = self.call_counting_memory()
        else:
            result, reply["first"] = self.call()
        values = self.library.download(result)
        reply |= {"shape": values.shape, "dtype": values.dtype.name, "bytes": values.nbytes}
        values = case.compared(values)
        places = np.linspace(0, values.size - 1, SWEEP_PROBES).astype(int)
        reply["got"] = (sample(values, places) * self.error_factor).tolist()
        reply["expected"] = sample(values if expected is None else expected, places).tolist()
        reply["tolerance"] = case.tolerance
        del result, values
        self.launches = int(isinstance(self.library, Ferry))
        brief = reply["first"] < 0.01
        self.calls = max(1, int(SHORTEST_TIMING / self.call()[1])) if brief else 1
        return reply

    def call_counting_memory(self) -> tuple[Array, float, int]:
        ferry, device = self.library.xp, self.library.place
        ferry.reset_peak_memory(device)
        before = ferry.memory_stats(device).used
        return *self.call(), ferry.memory_stats(device).peak_used - before

    def statement(self, text: str) -> Message:
        timed, checked = small_calls.spelling(text, isinstance(self.library, Ferry))
        names: dict[str, Any] = {"np": np, "xp": self.library.xp}
        self.timer = timeit.Timer(timed, small_calls.SETUP, globals=dict(names))
        exec(small_calls.SETUP, names)
        self.library.wait(names["x"])
        before = self.library.launches()
        exec(checked, names)
        self.library.wait(names["result"])
        self.calls, self.launches = small_calls.CALLS, self.library.launches() - before
        got = np.asarray(names["result"], float) * self.error_factor
        return {"got": got.tolist(), "first": self.time_once()}

    def time_once(self) -> float:
        before = self.library.launches()
        # A function around a statement would cost as much as the statement. It runs on the host,
        # where a call returns with its kernels finished.
        seconds = (
            self.timer.timeit(self.calls) / self.calls if self.timer else self.call(self.calls)[1]
        )
        done, needed = self.library.launches() - before, self.calls * self.launches
        if done < needed:
            raise UndoneWorkError(f"{self.calls} calls ran {done} kernels, and need {needed}")
        return seconds

    def time(self, seconds: str) -> Message:
        end = time.perf_counter() + float(seconds)
        times = [self.time_once()]
        while len(times) < MAX_RUNS and time.perf_counter() < end:
            times.append(self.time_once())
        # The first call of a turn finds the threads asleep and the caches cold.
        return {"times": times[1:] if len(times) > 2 else times}

    def drop(self, _: str) -> Message:
        self.function, self.arguments, self.timer = print, (), None
        self.launches = 0
        self.library.release()
        return {}

    def answer(self, line: str) -> Message:
        command, _, argument = line.rstrip("\n").partition(" ")
        loaders = (self.load, self.case, self.scipy, self.scipy_memory, self.statement)
        handlers = {f.__name__: f for f in (*loaders, self.time, self.drop)}
        try:
            return handlers[command](argument)
        except (ModuleNotFoundError, NotImplementedError) as error:
            return {"absent": str(error)}
        except UndoneWorkError as error:
            return {"error": str(error)}
        except Exception as error:
            traceback.print_exc()
            return {"error": repr(error)}


def main() -> None:
    name, place = sys.argv[1:3]
    # What a library prints must not pass for a reply.
    replies = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)
    # JAX would otherwise claim most of a GPU's memory.
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    for module in pkgutil.iter_modules(peers.__path__):
        importlib.import_module(f"peers.{module.name}")
    kind = next(kind for kind in [*PEERS, OpenCV, Ferry] if kind.name == name)
    try:
        library = kind(place)
        library.upload(np.zeros(1, np.float32))
        greeting = {"version": library.version(), "compiles": library.compiles}
    except Exception as error:
        print(json.dumps({"absent": str(error).partition("\n")[0]}), file=replies)
        return
    rows = [row for row, library_name in FORMS if library_name == name]
    print(json.dumps({**greeting, "rows": rows}), file=replies)
    server = Server(library, "--spoil" in sys.argv)
    for line in sys.stdin:
        print(json.dumps(server.answer(line)), file=replies)


if __name__ == "__main__":
    main()
