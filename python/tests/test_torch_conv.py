"""Convolution and pooling beside PyTorch's, on seeded random options, refused ones included."""

import random

import ferry
import pytest

torch = pytest.importorskip("torch")
pytestmark = pytest.mark.filterwarnings("ignore:Using padding='same'")
TYPES = [torch.float32, torch.float16, torch.bfloat16, torch.float64]
TRIALS = 150


def numbers(draw, axes, low, high):
    if draw.random() < 0.3:
        return draw.randint(low, high)
    return tuple(draw.randint(low, high) for _ in range(axes))


def normal(draw, shape, dtype):
    generator = torch.Generator().manual_seed(draw.getrandbits(32))
    return torch.randn(shape, generator=generator).to(dtype)


def images(draw, axes, channels, dtype):
    batch = draw.choice([(), (1,), (3,)])
    return normal(draw, (*batch, channels, *(draw.randint(1, 24) for _ in range(axes))), dtype)


def agree(name, device, tensors, options):
    """Whether PyTorch takes the call. It computes in float64, so only Ferry's rounding counts."""
    wide = {key: tensor.double() for key, tensor in tensors.items()}
    ours = {key: ferry.asarray(tensor, device=device) for key, tensor in tensors.items()}

    def call(library, operands):
        ordered = [operands.pop(key) for key in ("x", "w") if key in operands]
        return getattr(library, name)(*ordered, **operands, **options)

    try:
        expected = call(torch.nn.functional, wide)
    except RuntimeError:
        with pytest.raises(ValueError, match=name):
            call(ferry, ours)
        return False
    result = ferry.to_torch(call(ferry, ours))
    dtype = tensors["x"].dtype
    assert result.dtype == dtype
    summing = 0 if name.startswith("max") else 1e-13 if dtype == torch.float64 else 2e-5
    torch.testing.assert_close(
        result.double(),
        expected,
        rtol=torch.finfo(dtype).eps / 2 if summing else 0,
        atol=summing,
        equal_nan=True,
        msg=lambda text: f"{tensors['x'].shape} {options}: {text}",
    )
    return True


@pytest.mark.parametrize("axes", [1, 2])
@pytest.mark.parametrize("dtype", TYPES, ids=str)
def test_convolution(device, dtype, axes):
    draw = random.Random(f"conv {dtype} {axes}")
    taken = 0
    for _ in range(TRIALS):
        groups, inputs, outputs = draw.randint(1, 3), draw.randint(1, 4), draw.choice([1, 2, 7, 18])
        taps = [draw.randint(1, 5) for _ in range(axes)]
        tensors = {
            "x": images(draw, axes, groups * inputs, dtype),
            "w": normal(draw, (groups * outputs, inputs, *taps), dtype),
        }
        if draw.random() < 0.5:
            tensors["bias"] = normal(draw, (groups * outputs,), dtype)
        options = {
            "stride": draw.choice([1, numbers(draw, axes, 1, 3)]),
            "padding": draw.choice(["same", "valid", *[numbers(draw, axes, 0, 4)] * 3]),
            "dilation": numbers(draw, axes, 1, 3),
            "groups": groups,
        }
        taken += agree(f"conv{axes}d", device, tensors, options)
    assert TRIALS / 2 < taken < TRIALS


@pytest.mark.parametrize("name", ["max_pool1d", "max_pool2d", "avg_pool1d", "avg_pool2d"])
@pytest.mark.parametrize("dtype", TYPES, ids=str)
def test_pooling(device, dtype, name):
    draw = random.Random(f"{name} {dtype}")
    axes = int(name[-2])
    taken = 0
    for _ in range(TRIALS):
        x = images(draw, axes, draw.randint(1, 3), dtype)
        for special in draw.sample(["nan", "inf", "-inf"], draw.randint(0, 2)):
            x.view(-1)[draw.randrange(x.numel())] = float(special)
        options = {
            "kernel_size": numbers(draw, axes, 1, 6),
            "padding": numbers(draw, axes, 0, 2),
            "ceil_mode": draw.random() < 0.5,
        }
        if draw.random() < 0.8:
            options["stride"] = numbers(draw, axes, 1, 4)
        if name.startswith("max"):
            options["dilation"] = numbers(draw, axes, 1, 3)
        else:
            options["count_include_pad"] = draw.random() < 0.5
        taken += agree(name, device, {"x": x}, options)
    assert TRIALS / 3 < taken < TRIALS
