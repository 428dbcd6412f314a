"""A language model of the Llama architecture, from a folder in the form of the model hub."""

import json
import math
from pathlib import Path
from typing import Any, NamedTuple

import ferry
from ferry import Array, nn

# These bound the memory that loading a matrix, and reading a long prompt, take beside the model's.
VALUES_AT_ONCE = 2**17
TOKENS_AT_ONCE = 96


class Linear(NamedTuple):
    weights: Array
    bias: Array | None

    def __call__(self, x: Array) -> Array:
        return nn.linear(x, self.weights, self.bias)


class Layer(NamedTuple):
    attention_norm: Array
    queries_keys_values: Linear
    output: Linear
    mlp_norm: Array
    gate_and_up: Linear
    down: Linear


class Reader(NamedTuple):
    file: ferry.File
    device: ferry.Device
    bits: int

    def vector(self, *names: str) -> Array:
        parts = [self.file.read(name, device="cpu") for name in names]
        return ferry.concat(parts).astype(ferry.float32).to(self.device)

    def narrow(self, rows: Array) -> Array:
        if self.bits < 16 and rows.shape[1] % 32 == 0:
            return ferry.quantize(rows, self.bits)
        return rows if rows.dtype == ferry.bfloat16 else rows.astype(ferry.float16)

    def matrix(self, *names: str) -> Array:
        """These matrices as one, read and narrowed a few rows at a time."""
        shapes = [self.file.members[name].shape for name in names]
        step = max(1, VALUES_AT_ONCE // shapes[0][1])
        whole, done = None, 0
        for name, (height, _) in zip(names, shapes, strict=True):
            for first in range(0, height, step):
                rows = self.file.read(name, rows=slice(first, first + step), device="cpu")
                rows = self.narrow(rows)
                if whole is None:
                    shape = (sum(shape[0] for shape in shapes), *rows.shape[1:])
                    whole = ferry.empty(shape, dtype=rows.dtype, device="cpu")
                whole[done : done + len(rows)] = rows
                done += len(rows)
        assert whole is not None
        return whole.to(self.device)

    def linear(self, *names: str) -> Linear:
        """Products that share their input become one."""
        biases = [f"{name}.bias" for name in names]
        bias = self.vector(*biases) if biases[0] in self.file.members else None
        return Linear(self.matrix(*(f"{name}.weight" for name in names)), bias)

    def layer(self, name: str) -> Layer:
        return Layer(
            self.vector(f"{name}.input_layernorm.weight"),
            self.linear(*(f"{name}.self_attn.{part}_proj" for part in "qkv")),
            self.linear(f"{name}.self_attn.o_proj"),
            self.vector(f"{name}.post_attention_layernorm.weight"),
            self.linear(f"{name}.mlp.gate_proj", f"{name}.mlp.up_proj"),
            self.linear(f"{name}.mlp.down_proj"),
        )


def rotary_frequencies(config: dict[str, Any], width: int) -> list[float]:
    """The angle by which each pair of a head turns from one position to the next."""
    rope = config.get("rope_parameters") or config.get("rope_scaling") or {}
    base = rope.get("rope_theta", config.get("rope_theta", 10000))
    plain = [base ** (-pair / width) for pair in range(0, width, 2)]
    kind = rope.get("rope_type", rope.get("type", "default"))
    if kind in ("default", "linear"):
        return [frequency / rope.get("factor", 1) for frequency in plain]
    if kind != "llama3":
        raise ValueError(f'the rotary scaling "{kind}" is not supported')
    # Pairs that turned often within the original context keep their pace, and the others slow down.
    few, many = rope["low_freq_factor"], rope["high_freq_factor"]
    turns = [rope["original_max_position_embeddings"] * f / math.tau for f in plain]
    kept = [min(max((count - few) / (many - few), 0), 1) for count in turns]
    return [f * (k + (1 - k) / rope["factor"]) for f, k in zip(plain, kept, strict=True)]


class Llama:
    """Weights of 16, 8 or 4 `bits`, and a cache of keys and values for `capacity` tokens."""

    def __init__(self, folder: Path, device: ferry.Device, bits: int, capacity: int) -> None:
        config = json.loads((folder / "config.json").read_bytes())
        if (config.get("model_type"), config.get("hidden_act", "silu")) != ("llama", "silu"):
            raise ValueError(f"{folder} holds no model of the Llama architecture")
        self.heads = config["num_attention_heads"]
        self.key_heads = config.get("num_key_value_heads") or self.heads
        self.width = config.get("head_dim") or config["hidden_size"] // self.heads
        self.epsilon = config["rms_norm_eps"]
        self.frequencies = ferry.asarray(rotary_frequencies(config, self.width), device=device)
        shards = folder / "model.safetensors.index.json"
        with ferry.File(shards if shards.exists() else folder / "model.safetensors") as file:
            read = Reader(file, device, bits)
            self.embedding = read.matrix("model.embed_tokens.weight")
            tied = config.get("tie_word_embeddings", False)
            self.head = Linear(self.embedding, None) if tied else read.linear("lm_head")
            self.norm = read.vector("model.norm.weight")
            depth = config["num_hidden_layers"]
            self.layers = [read.layer(f"model.layers.{index}") for index in range(depth)]
        shape = (self.key_heads, capacity, self.width)
        self.caches = [[ferry.empty(shape, device=device) for _ in "kv"] for _ in self.layers]
        self.length, self.capacity = 0, capacity

    def __call__(self, tokens: list[int]) -> Array:
        """Reads these tokens after the earlier ones, and gives the logits of the next."""
        if not 0 < len(tokens) <= (room := self.capacity - self.length):
            raise ValueError(f"there are {len(tokens)} tokens, and the cache has room for {room}")
        for first in range(0, len(tokens), TOKENS_AT_ONCE):
            x = self.advance(tokens[first : first + TOKENS_AT_ONCE])
        return self.head(self.normalize(x[-1], self.norm))

    def advance(self, tokens: list[int]) -> Array:
        count, start, end = len(tokens), self.length, self.length + len(tokens)
        x = self.embedding[tokens]
        x = ferry.dequantize(x, ferry.float32) if x.ndim == 3 else x.astype(ferry.float32)
        for layer, (keys, values) in zip(self.layers, self.caches, strict=True):
            heads = layer.queries_keys_values(self.normalize(x, layer.attention_norm))
            heads = heads.reshape(count, -1, self.width).transpose(1, 0, 2)
            turned = nn.rotary(heads[: -self.key_heads], start, frequencies=self.frequencies)
            keys[:, start:end] = turned[-self.key_heads :]
            values[:, start:end] = heads[-self.key_heads :]
            heads = nn.attention(turned[: self.heads], keys[:, :end], values[:, :end], causal=True)
            x = x + layer.output(heads.transpose(1, 0, 2).reshape(count, -1))
            both = layer.gate_and_up(self.normalize(x, layer.mlp_norm)).reshape(count, 2, -1)
            x = x + layer.down(nn.silu(both[:, 0]) * both[:, 1])
        self.length = end
        return x

    def normalize(self, x: Array, weight: Array) -> Array:
        return nn.rms_norm(x, weight, eps=self.epsilon)
