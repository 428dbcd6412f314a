"""The fixed cost of a call from Python, on 16 elements, beside NumPy's."""

import argparse

import numpy as np
from workers import Message, Worker, take_turns

MOST_TIMES_NUMPY = 2
SECONDS_A_TURN = 0.02
CALLS = 1000

SETUP = """
n = np.linspace(-1, 2, 16, dtype=np.float32)
numbers = n.tolist()
x, y = xp.asarray(n.copy()), xp.asarray(n[::-1] / 1024)
m, i, b = xp.asarray(n.reshape(4, 4)), xp.asarray([1, 2]), xp.asarray(n > 0)
"""
# Ferry defers these, so their timing has an eval. The worker fails any that lacks one.
DEFERRED = (
    *("x + y", "x * 2.0", "xp.sin(x)", "x * y + x", "xp.zeros(16)", "xp.where(b, x, y)"),
    *("x.mean()", "x.clip(0, 1)", "x.astype(xp.float64)", "xp.concatenate([x, y])"),
)
STATEMENTS = (
    *DEFERRED,
    *("x += y", "x[1:5]", "x[3]", "x[3] = 1.0", "float(x[3])", "x[i]", "x.shape", "m.T"),
    *("x.reshape(4, 4)", "x.sum()", "xp.sum(x)", "m @ m", "xp.sort(x)"),
    *("x.tolist()", "xp.asarray(numbers)", "xp.array(n)"),
)


def spelling(statement: str, is_ferry: bool) -> tuple[str, str]:
    """The statement as it is timed, and a program that leaves its effect in `result`."""
    own = statement
    if is_ferry:
        own = own.replace("xp.array", "xp.asarray").replace("concatenate", "concat")
    checked = f"{own}; result = x" if "= " in own else f"result = {own}"
    return f"xp.eval({own})" if is_ferry and statement in DEFERRED else own, checked


def measure(
    statement: str, numpy: Worker, ferry: Worker, options: argparse.Namespace
) -> tuple[Message, list[str]]:
    loaded = {worker: worker.ask(f"statement {statement}") for worker in (numpy, ferry)}
    got, expected = loaded[ferry].get("got"), loaded[numpy].get("got")
    if got is not None and expected is not None:
        alike = np.shape(got) == np.shape(expected) and np.allclose(got, expected, 1e-5, 1e-6)
        loaded[ferry] = loaded[ferry] if alike else {"error": f"it gave {got}, not {expected}"}
    figures, failures = take_turns(loaded, options.rounds, 0 if options.small else SECONDS_A_TURN)
    record: Message = {"statement": statement, "figures": figures}
    if not failures:
        cost = figures[ferry.name]["median"] / figures[numpy.name]["median"]
        record |= {"cost": cost, "limit": MOST_TIMES_NUMPY, "met": cost <= MOST_TIMES_NUMPY}
    return record, [f"{statement} on {text}" for text in failures]
