"""Seeded programs that mix all that Ferry leaves pending with writes, sharing and frees.

On integers NumPy runs beside Ferry and must agree. Floats round in Ferry's own order, so there the
digest of all that a program reads is compared with that under FERRY_FUSION=0. The digest must also
be the same if the program's repeated steps are recorded and replayed. To print digests:

    python mixes.py DEVICE exact|rounded FIRST_SEED COUNT
"""

import hashlib
import math
import operator
import random
import sys

import ferry
import numpy as np

EXACT = ["int32", "int64", "int16", "uint8"]
ROUNDED = ["float32", "float64", "float16", "complex64"]
# Either side of the sizes at which excerpts, boxes, endings, folds and summaries begin.
SHAPES = [(), (0, 3), (1,), (7,), (6, 6), (3, 4, 5), (8, 1), (5000,), (70, 70), (9, 8, 64)]
LARGE_SHAPES = [(300, 300), (40, 2000), (30000, 3), (520, 520)]
MOST_ELEMENTS = 600_000


class Program:
    """Each variable is a pair of a NumPy array and a Ferry array, which alias alike."""

    def __init__(self, seed, device, dtypes, replays=False):
        self.random = random.Random(seed)
        self.values = np.random.default_rng(seed)
        self.device = device
        self.replays = replays
        self.is_repeating = False
        self.dtype = self.random.choice(dtypes)
        self.is_exact = self.dtype in EXACT
        self.shape = self.random.choice(SHAPES + LARGE_SHAPES * (seed % 3 == 0))
        self.variables = []
        self.pins = []
        self.digest = hashlib.sha256()

    def call(self, function, *pairs):
        """A function of a namespace and arrays, which gives an array of its own."""
        expected = function(np, *(pair[0] for pair in pairs))
        return np.array(expected, order="C"), function(ferry, *(pair[1] for pair in pairs))

    def fresh(self, shape, dtype=None):
        dtype = dtype or self.dtype
        way = self.random.randrange(8)
        if way == 0:
            return np.full(shape, 3, dtype), ferry.full(shape, 3, dtype=dtype, device=self.device)
        if way == 1:
            size = math.prod(shape)
            both = np.arange(size), ferry.arange(size, device=self.device)
            return self.call(lambda xp, x: (x.reshape(shape) % 7).astype(dtype), both)
        values = self.values.uniform(0, 9, shape) if self.is_exact else self.values.random(shape)
        values = np.array(values + 1j * values**2 if dtype == "complex64" else values, dtype)
        return values, ferry.asarray(values.copy(), device=self.device)

    def pick(self):
        return self.random.choice(self.variables[-self.random.choice([1, 2, 3, 99]) :])

    def cut(self, length):
        r = self.random
        start = r.randint(0, length)
        steps = [slice(None, None, step) for step in (1, 1, -1, 2, -3)]
        ends = [slice(1, None), slice(-1), slice(1, -1), slice(1), slice(start, start + 3)]
        return r.choice([*steps, *ends, slice(start, r.randint(start, length))])

    def view(self, pair):
        r, shape = self.random, pair[0].shape
        key = [r.randrange(n) if n and r.random() < 0.15 else self.cut(n) for n in shape]
        order = r.sample(range(len(shape)), len(shape))
        views = [
            lambda xp, x: x[(*key, ...)],
            lambda xp, x: x[(*key[:1], ...)],
            lambda xp, x: xp.transpose(x, order) if xp is np else xp.permute_dims(x, order),
            lambda xp, x: x[..., None] if x.ndim < 4 else x,
        ]
        if pair[0].flags.c_contiguous:
            views += [lambda xp, x: x.reshape(-1), lambda xp, x: x.reshape(shape[::-1])]
        if pair[0].dtype.kind == "c":
            views += [lambda xp, x: x.real, lambda xp, x: x.imag]
        view = r.choice(views)
        return view(np, pair[0]), view(ferry, pair[1])

    def like(self, shape, dtype):
        """An operand of this shape, from a variable if there is a way."""
        r = self.random
        for _ in range(8):
            pair = self.pick() if r.random() < 0.7 else self.view(self.pick())
            if pair[0].dtype != dtype or pair[0].ndim != len(shape):
                continue
            spare = [have - n for have, n in zip(pair[0].shape, shape, strict=True)]
            if all(s >= 0 or have == 1 for s, have in zip(spare, pair[0].shape, strict=True)):
                starts = [r.randint(0, max(s, 0)) for s in spare]
                key = (*(slice(a, a + n) for a, n in zip(starts, shape, strict=True)), ...)
                if min(spare, default=0) >= 0:
                    return pair[0][key], pair[1][key]
                return np.broadcast_to(pair[0][key], shape), ferry.broadcast_to(pair[1][key], shape)
        return self.fresh(shape, dtype.name)

    def operand(self, x):
        shape = x[0].shape
        if self.random.random() < 0.25:
            shape = tuple(self.random.choice([n, 1]) for n in shape[self.random.randint(0, 1) :])
        return self.like(shape, x[0].dtype)

    def arithmetic(self, x):
        steps = [lambda xp, a, b: a + b, lambda xp, a, b: a * b + 1, lambda xp, a, b: b - a * 2]
        steps += [lambda xp, a, b: a.copy(), lambda xp, a, b: a * a - a]
        if x[0].dtype.kind != "c":
            steps.append(lambda xp, a, b: xp.where(a > b, a - b, b))
        if self.is_exact:
            steps.append(lambda xp, a, b: a // 3 + b % 5 + a % 7)
            steps.append(lambda xp, a, b: (a.astype("int8") + 1).astype(a.dtype))
        else:
            steps.append(lambda xp, a, b: xp.sin(a) + xp.tanh(b))
        return self.call(self.random.choice(steps), x, self.operand(x))

    def join(self, x):
        r, shape = self.random, x[0].shape
        y = self.like(shape, x[0].dtype)
        if not shape:
            return self.call(lambda xp, a, b: xp.stack([a, b, a]), x, y)
        axis, shift = r.randrange(len(shape)), r.randint(-3, 3)
        widths = [(r.randint(0, 2), r.randint(0, 2)) for _ in shape]
        mode = r.choice(["constant", "edge", "wrap", "reflect"]) if x[0].size else "constant"
        head = (slice(None),) * axis + (slice(2),)
        steps = [
            lambda xp, a, b: xp.roll(a, shift, axis=axis),
            lambda xp, a, b: xp.roll(a, 1, axis=0) + xp.roll(b, shift, axis=axis) - a,
            lambda xp, a, b: xp.roll(a, shift),
            lambda xp, a, b: xp.pad(a, widths, mode=mode),
            lambda xp, a, b: xp.concat([a, b[head]], axis=axis),
            lambda xp, a, b: xp.concat([b[head], a, b], axis=axis),
            lambda xp, a, b: xp.stack([a, b], axis=axis + 1) if a.ndim < 4 else a + b,
        ]
        return self.call(r.choice(steps), x, y)

    def take(self, x):
        if x[0].size == 0 or x[0].ndim == 0:
            return self.arithmetic(x)
        axis = self.random.randrange(x[0].ndim)
        length = x[0].shape[axis]
        along = self.random.random() < 0.5
        shape = x[0].shape if along else (self.random.choice([1, 5, length]),)
        source = self.like(shape, np.dtype(self.dtype if self.is_exact else "int32"))

        def taken(xp, a, b):
            indices = b.astype("int64") * 5 % length
            unchecked = {"mode": "clip"} if xp is ferry and self.is_repeating else {}
            return (xp.take_along_axis if along else xp.take)(a, indices, axis=axis, **unchecked)

        return self.call(taken, x, source)

    def fold(self, x):
        if x[0].size == 0 or x[0].ndim == 0:
            return self.arithmetic(x)
        axis = self.random.choice([-1, -1, -1, -1, 0, None])
        keep = self.random.random() < 0.5

        def total(a, keepdims=keep):
            return a.sum(axis=axis, keepdims=keepdims, dtype=a.dtype)

        steps = [
            lambda xp, a, b: total(a),
            lambda xp, a, b: a - total(b, True),
            lambda xp, a, b: total(a * b) + total(a),
            lambda xp, a, b: total(a * total(b, True)),
        ]
        if x[0].dtype.kind != "c":
            steps.append(
                lambda xp, a, b: xp.where(total(a, True) > 3, b.max(axis, keepdims=True), a)
            )
        if x[0].dtype.kind == "f":
            steps.append(
                lambda xp, a, b: a.mean(axis=axis, keepdims=keep) + a.var(axis=axis, keepdims=keep)
            )
        return self.call(self.random.choice(steps), x, self.like(x[0].shape, x[0].dtype))

    def product(self, x):
        if x[0].ndim == 0 or x[0].size * x[0].shape[-1] > 4_000_000 or x[0].shape[-1] > 600:
            return self.arithmetic(x)
        length = x[0].shape[-1]
        shape = self.random.choice([(length, length), (length, length), (length, 3), (length,)])
        return self.call(lambda xp, a, b: a @ b, x, self.like(shape, x[0].dtype))

    def element(self, x):
        if x[0].size == 0:
            return x
        key = tuple(self.random.randrange(n) for n in x[0].shape)
        return self.call(lambda xp, a: a[key] + 1, x)

    def loop(self, x):
        for _ in range(self.random.choice([3, 15, 45])):
            if x[0].size < 20_000:
                x = self.random.choice([self.arithmetic] * 6 + [self.join, self.fold, self.view])(x)
        return x

    def make(self, x):
        makers = [self.arithmetic] * 4 + [self.view] * 3 + [self.join, self.fold] * 2
        made = self.random.choice([*makers, self.take, self.product, self.product, self.element])(x)
        return made if made[0].size <= MOST_ELEMENTS else x

    def write(self, x):
        r = self.random
        x = self.view(x) if r.random() < 0.6 else x
        if not x[0].flags.writeable:
            return
        way = r.randrange(5)
        if way == 0 and x[0].size:
            for _ in range(r.choice([1, 1, 3, 100])):
                to, source = (tuple(r.randrange(n) for n in x[0].shape) for _ in range(2))
                for array in x:
                    array[to] = array[source] + 1
            return
        source = self.operand(x) if way < 3 else self.make(x)
        if way == 4:
            source = self.arithmetic(source)
        if way >= 3 and (source[0].shape != x[0].shape or source[0].dtype != x[0].dtype):
            source = self.arithmetic(x)
        write = r.choice([operator.iadd, operator.imul, *[lambda a, b: a.__setitem__(..., b)] * 2])
        write(x[0], source[0].copy())
        write(x[1], source[1])
        if r.random() < 0.4:
            self.variables.append(source)

    def share(self, x):
        if not x[0].flags.writeable:
            return
        self.pins = self.pins[-self.random.randint(1, 2) :]
        self.pins.append(
            (x[0], np.asarray(x[1]) if self.device == "cpu" else ferry.native.pin(x[1]))
        )

    def write_from_outside(self):
        if self.pins and self.device == "cpu":
            for array in self.random.choice(self.pins):
                array += 1
        if self.random.random() < 0.5:
            self.pins.clear()

    def read(self, x):
        found = ferry.to_numpy(x[1].copy() if self.random.random() < 0.2 else x[1])
        # NumPy runs a recorded step only once.
        if self.is_exact and not self.replays:
            np.testing.assert_array_equal(found, x[0], strict=True)
        parts = np.array([found.real, found.imag])
        if not self.is_exact:
            parts[np.isnan(parts)] = np.nan
        self.digest.update(parts.tobytes())

    def repeated_step(self):
        for _ in range(self.random.randint(1, 6)):
            if self.random.random() < 0.5:
                self.write(self.pick())
            else:
                self.variables.append(self.make(self.pick()))

    def repeat(self):
        count, seed, before = self.random.randint(1, 3), self.random.getrandbits(32), self.variables
        self.is_repeating = True
        for _ in range(1 if self.replays else count):
            self.random, self.values = random.Random(seed), np.random.default_rng(seed)
            self.variables = list(before)
            if self.replays:
                with ferry.record(device=self.device) as recording:
                    self.repeated_step()
                recording.replay(count)
            else:
                self.repeated_step()
        self.is_repeating = False

    def step(self):
        r, x = self.random, self.pick()
        way = r.randrange(100)
        if way < 50:
            self.variables.append(self.make(self.make(x)) if way < 20 else self.make(x))
        elif way < 55:
            self.repeat()
        elif way < 57:
            self.variables.append(self.loop(x))
        elif way < 61:
            self.variables.append(self.fresh(self.shape))
        elif way < 78:
            self.write(x)
        elif way < 89 and len(self.variables) > 1:
            del self.variables[r.randrange(len(self.variables))]
        elif way < 94:
            self.read(self.view(self.view(x)) if way < 93 else x)
        elif way < 96:
            r.choice([ferry.eval, ferry.eval, ferry.prepare])(x[1], self.view(self.pick())[1])
        elif way < 98:
            self.share(x)
        else:
            self.write_from_outside()

    def run(self):
        self.variables = [self.fresh(self.shape) for _ in range(2)]
        with np.errstate(all="ignore"):
            for _ in range(self.random.choice([8, 20, 50])):
                self.step()
            self.random.shuffle(self.variables)
            while self.variables:
                self.read(self.variables.pop())
        return self.digest.hexdigest()[:16]


if __name__ == "__main__":
    device, kind, first, count = sys.argv[1:]
    for seed in range(int(first), int(first) + int(count)):
        print(seed, Program(seed, device, EXACT if kind == "exact" else ROUNDED).run(), flush=True)
