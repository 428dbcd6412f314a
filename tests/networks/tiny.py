"""Tiny models with seeded random weights, in folders like those of the model hub."""

import json
from pathlib import Path
from typing import Any

import ferry
import numpy as np
from reference import Values

# The tokens are the 256 bytes, and these.
BEGIN, END = 256, 257
TEMPLATE = "{{ bos_token }}{% for m in messages %}{{ m.role }}: {{ m.content }}\n{% endfor %}"
TEMPLATE += "{% if add_generation_prompt %}answer:{% endif %}"
TIED: dict[str, Any] = {"model_type": "llama", "tie_word_embeddings": True, "eos_token_id": END}
TIED |= {"vocab_size": 258, "hidden_size": 64, "intermediate_size": 96, "rms_norm_eps": 1e-2}
TIED |= {"num_hidden_layers": 2, "num_attention_heads": 4, "num_key_value_heads": 2}
TIED |= {"rope_theta": 500, "max_position_embeddings": 300}
# With a head of its own, biases, Llama 3's rotary scaling, and a matrix that blocks do not fit.
SCALING = {"rope_type": "llama3", "factor": 8, "low_freq_factor": 1, "high_freq_factor": 4}
UNTIED = TIED | {"tie_word_embeddings": False, "attention_bias": True, "mlp_bias": True}
UNTIED |= {"head_dim": 24, "num_key_value_heads": 4, "intermediate_size": 80}
UNTIED |= {"rope_scaling": SCALING | {"original_max_position_embeddings": 64}}
PICTURES = {
    "input_size": [3, 48, 48],
    "crop_pct": 0.75,
    "mean": [0.5, 0.4, 0.3],
    "std": [1, 2, 0.5],
}


def write_json(path: Path, content: object) -> None:
    path.write_text(json.dumps(content), encoding="utf-8")


def save(path: Path, weights: dict[str, Values], dtype: str) -> dict[str, Values]:
    """Returns what the file holds."""
    arrays = {name: ferry.asarray(x, device="cpu").astype(dtype) for name, x in weights.items()}
    ferry.save(path, arrays)
    return {name: np.array(x.astype("float64")) for name, x in arrays.items()}


def write_tokenizer(folder: Path) -> None:
    # A byte-level vocabulary spells the bytes that do not print with the characters from 256 on.
    hidden = [*range(33), *range(127, 161), 173]
    vocabulary = {chr(256 + hidden.index(b) if b in hidden else b): b for b in range(256)}
    flags = dict.fromkeys(("single_word", "lstrip", "rstrip", "normalized"), False)
    marks = {"<begin>": BEGIN, "<end>": END}
    by_bytes = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": False}
    tokenizer = {
        "version": "1.0",
        "added_tokens": [
            {"id": i, "content": m, "special": True} | flags for m, i in marks.items()
        ],
        "pre_tokenizer": by_bytes,
        "decoder": by_bytes,
        "model": {"type": "BPE", "vocab": vocabulary | marks, "merges": []},
    }
    write_json(folder / "tokenizer.json", tokenizer)
    write_json(
        folder / "tokenizer_config.json", {"bos_token": "<begin>", "chat_template": TEMPLATE}
    )


def write_llama(folder: Path, config: dict[str, Any], dtype: str) -> dict[str, Values]:
    random = np.random.default_rng(1)
    hidden, inner, words = (config[f"{key}_size"] for key in ("hidden", "intermediate", "vocab"))
    width = config.get("head_dim", hidden // config["num_attention_heads"])
    queries, keys = (width * config[f"num_{key}_heads"] for key in ("attention", "key_value"))
    shapes = {"self_attn.q": (queries, hidden), "self_attn.o": (hidden, queries)}
    shapes |= {"self_attn.k": (keys, hidden), "self_attn.v": (keys, hidden)}
    shapes |= {"mlp.gate": (inner, hidden), "mlp.up": (inner, hidden), "mlp.down": (hidden, inner)}
    weights = {"model.embed_tokens.weight": random.normal(0, 0.2, (words, hidden))}
    weights["model.norm.weight"] = random.normal(1, 0.3, hidden)
    if not config["tie_word_embeddings"]:
        weights["lm_head.weight"] = random.normal(0, 0.2, (words, hidden))
    for layer in (f"model.layers.{index}" for index in range(config["num_hidden_layers"])):
        for norm in ("input", "post_attention"):
            weights[f"{layer}.{norm}_layernorm.weight"] = random.normal(1, 0.3, hidden)
        for name, shape in shapes.items():
            weights[f"{layer}.{name}_proj.weight"] = random.normal(0, 1.5 / shape[1] ** 0.5, shape)
            if config.get("mlp_bias"):
                weights[f"{layer}.{name}_proj.bias"] = random.normal(0, 0.1, shape[0])
    write_json(folder / "config.json", config)
    write_tokenizer(folder)
    return save(folder / "model.safetensors", weights, dtype)


def write_resnet(folder: Path) -> dict[str, Values]:
    random = np.random.default_rng(2)
    weights = {"fc.weight": random.normal(0, 0.2, (10, 20)), "fc.bias": random.normal(0, 1, 10)}

    def unit(convolution: str, norm: str, outputs: int, inputs: int, size: int) -> None:
        shape = (outputs, inputs, size, size)
        weights[f"{convolution}.weight"] = random.normal(0, 1 / size / inputs**0.5, shape)
        for name, least in {
            "weight": 0.5,
            "running_var": 0.5,
            "bias": 0,
            "running_mean": 0,
        }.items():
            weights[f"{norm}.{name}"] = random.uniform(least, 2 * least + 0.3, outputs)

    unit("conv1", "bn1", 8, 3, 7)
    for stage, index in np.ndindex(4, 2):
        block, outputs = f"layer{stage + 1}.{index}", 8 + 4 * stage
        inputs = outputs - 4 if stage > 0 and index == 0 else outputs
        unit(f"{block}.conv1", f"{block}.bn1", outputs, inputs, 3)
        unit(f"{block}.conv2", f"{block}.bn2", outputs, outputs, 3)
        if inputs != outputs:
            unit(f"{block}.downsample.0", f"{block}.downsample.1", outputs, inputs, 1)
    write_json(folder / "config.json", {"architecture": "resnet18", "pretrained_cfg": PICTURES})
    (folder / "labels.txt").write_text("".join(f"kind {i}\n" for i in range(10)), encoding="utf-8")
    return save(folder / "model.safetensors", weights, "float32")
