"""Products with narrow weights, and quantised blocks."""

import ferry
import ferry.numpy
import numpy as np
import pytest
from ferry import nn

CPU = ferry.Device("cpu")


def decoded(blocks):
    """The values of blocks, by the format's definition."""
    raw = np.array(blocks)
    scales = raw[..., :2].copy().view(np.float16).astype(np.float64)
    rest = raw[..., 2:]
    if raw.shape[-1] == 34:
        integers = rest.view(np.int8)
    else:
        integers = np.concatenate([rest % 16, rest // 16], axis=-1).astype(np.int8) - 8
    return (scales * integers).reshape(*raw.shape[:-2], -1)


def test_a_layer_reads_its_own_blocks():
    random = np.random.default_rng(1)
    x, weights, bias = (random.standard_normal(s, np.float32) for s in [64, (5, 64), 5])
    blocks = ferry.quantize(ferry.asarray(weights), 4)
    assert (blocks.shape, blocks.dtype) == ((5, 2, 18), ferry.uint8)
    np.testing.assert_array_equal(ferry.dequantize(blocks).tolist(), decoded(blocks.to_device(CPU)))
    result = nn.linear(ferry.asarray(x), blocks, ferry.asarray(bias))
    np.testing.assert_allclose(
        result.tolist(), decoded(blocks.to_device(CPU)) @ x + bias, atol=2e-3
    )


@pytest.mark.parametrize("kind", [ferry.float16, ferry.bfloat16, 8, 4])
def test_random_layers_agree_with_numpy(kind):
    random = np.random.default_rng(2)
    for _ in range(25):
        inputs = 32 * int(random.integers(1, 9))
        x = random.standard_normal((*random.integers(1, 6, random.integers(3)), inputs), np.float32)
        values = ferry.asarray(random.standard_normal((random.integers(1, 90), inputs)), device=CPU)
        weights = ferry.quantize(values, kind) if isinstance(kind, int) else values.astype(kind)
        wide = (
            decoded(weights) if isinstance(kind, int) else np.array(weights.astype(ferry.float64))
        )
        rounding = np.abs(x).max() / 32000 if isinstance(kind, int) else 0
        bound = (rounding + 2e-6 * np.abs(x)) @ np.abs(wide).T
        result = nn.linear(ferry.asarray(x, device=CPU), weights)
        assert result.dtype == ferry.float32
        assert (np.abs(np.array(result) - x @ wide.T) <= bound).all()


@pytest.mark.parametrize("dtype", [np.int8, np.uint8])
def test_bytes_give_exact_sums(dtype):
    random = np.random.default_rng(3)
    a, b = (random.integers(0, 256, shape).astype(dtype) for shape in [(3, 700), (700, 40)])
    operands = [ferry.asarray(each, device=CPU) for each in (a, b)]
    result = ferry.matmul(*operands, dtype=ferry.int32)
    assert result.dtype == ferry.int32
    assert result.tolist() == (a.astype(int) @ b.astype(int)).tolist()
    assert nn.linear(operands[0], operands[1].T, dtype=ferry.int32).tolist() == result.tolist()
    assert ferry.matmul(*operands).tolist() == (a @ b).tolist()
    as_numpy = ferry.numpy.matmul(*operands, dtype=np.int32)
    assert (as_numpy.dtype, as_numpy.tolist()) == (np.int32, result.tolist())


@pytest.mark.parametrize("dtype", [ferry.float16, ferry.bfloat16, ferry.int8])
@pytest.mark.parametrize(
    "product",
    [
        lambda x, w: ferry.numpy.einsum("ij,kj->ik", x, w),
        lambda x, w: ferry.numpy.einsum("ij,kj,i->ik", x, w, ferry.numpy.ones_like(x[:, 0])),
        lambda x, w: ferry.numpy.tensordot(x, w, (1, 1)),
        lambda x, w: ferry.numpy.dot(x, w.T[None])[:, 0],
        lambda x, w: ferry.numpy.matmul(x, w.T),
        lambda x, w: ferry.numpy.matvec(w, x),
        lambda x, w: ferry.numpy.vecmat(x, w.T),
        ferry.numpy.inner,
    ],
)
def test_contractions_store_no_converted_weights(product, dtype):
    random = np.random.default_rng(4)
    x, weights = (random.integers(-9, 9, (rows, 512)).astype(np.float32) for rows in (6, 600))
    operands = [ferry.asarray(x, device=CPU), ferry.asarray(weights, device=CPU).astype(dtype)]
    ferry.eval(*operands)
    ferry.reset_peak_memory(CPU)
    used = ferry.memory_stats(CPU).used
    result = product(*map(ferry.numpy.asarray, operands))
    ferry.eval(result)
    assert ferry.memory_stats(CPU).peak_used - used < 2 * weights.size
    assert (result.dtype, result.tolist()) == (np.float32, (x @ weights.T).tolist())


def test_narrow_factors_meet_in_the_common_type():
    a = np.full((20, 20), 100, np.int8)
    for last in (np.float32, np.int32):
        operands = [a, a, np.ones((20, 50), last)]
        on_cpu = [ferry.numpy.asarray(ferry.asarray(each, device=CPU)) for each in operands]
        for subscripts in ("ij,jk,kl->il", "ij,ij,jl->il", "ij,kj,kl->l"):
            result = ferry.numpy.einsum(subscripts, *on_cpu)
            assert (result.dtype, result.tolist()) == (
                last,
                np.einsum(subscripts, *operands).tolist(),
            )


def test_an_unsafe_cast_comes_before_the_product():
    halves = ferry.asarray([1.5, 1.5], dtype=ferry.float16, device=CPU)
    assert ferry.numpy.matmul(halves, halves, dtype=np.int32, casting="unsafe").tolist() == 2


def test_a_bias_takes_the_type_of_the_sums():
    x = ferry.asarray([[100, 100]], dtype=ferry.int8, device=CPU)
    assert nn.linear(x, x, -x[0, :1], dtype=ferry.uint64).tolist() == [[19900]]


@pytest.mark.parametrize("order", "CF")
def test_long_sums_of_few_rows_stay_accurate(order):
    x = np.full((3, 16000), 0.1, np.float32)
    weights = np.ones((16000, 32), np.float32) if order == "C" else np.ones((1040, 16000), "f2")
    on_cpu = ferry.asarray(weights, device=CPU)
    result = ferry.asarray(x, device=CPU) @ (on_cpu if order == "C" else on_cpu.T)
    np.testing.assert_allclose(np.array(result), 16000 * float(x[0, 0]), rtol=6e-6)


def test_bad_arguments_name_their_cause():
    x = ferry.ones((2, 48), device=CPU)
    with pytest.raises(ValueError, match="multiple of 32"):
        ferry.quantize(x)
    with pytest.raises(ValueError, match="4 or 8 bits"):
        ferry.quantize(x[:, :32], 5)
    with pytest.raises(TypeError, match="blocks are u8"):
        ferry.dequantize(x)
    with pytest.raises(ValueError, match="32 inputs"):
        nn.linear(x, ferry.quantize(x[:, :32]))
