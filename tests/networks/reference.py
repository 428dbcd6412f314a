"""The examples' networks in NumPy and f64, from their definitions: no cache, no folded layer."""

from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

Values = NDArray[Any]


def rounded(matrix: Values, bits: int) -> Values:
    """What remains of a matrix in GGUF's blocks Q8_0 or Q4_0."""
    if bits == 16 or matrix.shape[1] % 32 != 0:
        return matrix
    blocks = matrix.astype(np.float32).reshape(-1, 32)
    peak = np.take_along_axis(blocks, np.abs(blocks).argmax(1)[:, None], 1)
    scale = np.abs(peak) / np.float32(127) if bits == 8 else peak / np.float32(-8)
    steps = blocks.astype(np.float64) * (np.float32(1) / np.where(scale == 0, 1, scale))
    if bits == 8:
        steps = np.sign(steps) * np.floor(np.abs(steps.astype(np.float32), dtype=np.float64) + 0.5)
    else:
        steps = np.minimum(np.floor((steps + 8.5).astype(np.float32)), 15) - 8
    return np.reshape(steps * scale.astype(np.float16).astype(np.float64), matrix.shape)


def turns(config: dict[str, Any], width: int, count: int) -> Values:
    """exp(i angle) for each position and pair."""
    lengths = 2 * np.pi * config["rope_theta"] ** (np.arange(0, width, 2) / width)
    frequencies = 2 * np.pi / lengths
    if rope := config.get("rope_scaling"):
        counts = rope["original_max_position_embeddings"] / lengths
        ends = [rope["low_freq_factor"], rope["high_freq_factor"]]
        frequencies *= np.interp(counts, ends, [1 / rope["factor"], 1])
    return np.asarray(np.exp(1j * np.outer(np.arange(count), frequencies)))


def llama(config: dict[str, Any], weights: dict[str, Values], tokens: list[int]) -> Values:
    """The logits after each token."""

    def linear(x: Values, name: str) -> Values:
        return np.asarray(x @ weights[f"{name}.weight"].T + weights.get(f"{name}.bias", 0))

    def norm(x: Values, name: str) -> Values:
        square = np.mean(x**2, -1, keepdims=True) + config["rms_norm_eps"]
        return np.asarray(x / np.sqrt(square) * weights[f"{name}.weight"])

    def turn(x: Values) -> Values:
        real, imaginary = np.split(x, 2, -1)
        pairs = (real + 1j * imaginary) * turns(config, width, count)[:, None]
        return np.concatenate([pairs.real, pairs.imag], -1)

    count, heads = len(tokens), config["num_attention_heads"]
    width = config.get("head_dim", config["hidden_size"] // heads)
    x = weights["model.embed_tokens.weight"][tokens]
    for layer in (f"model.layers.{index}" for index in range(config["num_hidden_layers"])):
        y = norm(x, f"{layer}.input_layernorm")
        q, k, v = (
            linear(y, f"{layer}.self_attn.{p}_proj").reshape(count, -1, width) for p in "qkv"
        )
        k, v = (np.repeat(part, heads // part.shape[1], 1) for part in (k, v))
        scores = np.einsum("qhw,khw->hqk", turn(q), turn(k)) / np.sqrt(width)
        shares = np.exp(scores) * np.tri(count)
        y = np.einsum("hqk,khw->qhw", shares / shares.sum(-1, keepdims=True), v)
        x = x + linear(y.reshape(count, -1), f"{layer}.self_attn.o_proj")
        y = norm(x, f"{layer}.post_attention_layernorm")
        gate, up = linear(y, f"{layer}.mlp.gate_proj"), linear(y, f"{layer}.mlp.up_proj")
        x = x + linear(gate / (1 + np.exp(-gate)) * up, f"{layer}.mlp.down_proj")
    head = "model.embed_tokens" if config["tie_word_embeddings"] else "lm_head"
    return linear(norm(x, "model.norm"), head)


def windows(x: Values, size: int, stride: int, border: float) -> Values:
    padded = np.pad(x, [(0, 0), *[(size // 2, size // 2)] * 2], constant_values=border)
    return np.asarray(sliding_window_view(padded, (1, size, size))[:, ::stride, ::stride, 0])


def resnet(weights: dict[str, Values], picture: Values) -> Values:
    """The logits of one standardised picture, for ResNet-18's two blocks a stage."""

    def unit(x: Values, convolution: str, norm: str, stride: int) -> Values:
        filters = weights[f"{convolution}.weight"]
        y = np.einsum("cyxij,ocij->yxo", windows(x, filters.shape[-1], stride, 0), filters)
        y = (y - weights[f"{norm}.running_mean"]) / np.sqrt(weights[f"{norm}.running_var"] + 1e-5)
        scaled: Values = y * weights[f"{norm}.weight"] + weights[f"{norm}.bias"]
        return scaled.transpose(2, 0, 1)

    x = windows(unit(picture, "conv1", "bn1", 2).clip(0), 3, 2, -np.inf).max((-2, -1))
    for stage, index in np.ndindex(4, 2):
        block, stride = f"layer{stage + 1}.{index}", 2 if stage > 0 and index == 0 else 1
        y = unit(x, f"{block}.conv1", f"{block}.bn1", stride).clip(0)
        if stride == 2:
            x = unit(x, f"{block}.downsample.0", f"{block}.downsample.1", 2)
        x = (x + unit(y, f"{block}.conv2", f"{block}.bn2", 1)).clip(0)
    return np.asarray(weights["fc.weight"] @ x.mean((1, 2)) + weights["fc.bias"])
