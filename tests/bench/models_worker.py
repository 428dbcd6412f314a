"""Ferry's side of models.py, which times the example's own code, and llama.cpp's copy of the model.

Usage: models_worker.py FOLDER BITS (time PROMPT_LENGTH COUNT SPOILT | export FILE)
"""

import json
import sys
import time
from itertools import islice
from pathlib import Path

import ferry
from generate import generate
from llama import Llama, Reader

CPU = ferry.Device("cpu")
GGUF_NAMES = {"model.embed_tokens": "token_embd", "model.norm": "output_norm", "lm_head": "output"}
GGUF_NAMES |= {
    "model.layers": "blk",
    "input_layernorm": "attn_norm",
    "self_attn.o_proj": "attn_output",
}
GGUF_NAMES |= {
    "post_attention_layernorm": "ffn_norm",
    "self_attn.": "attn_",
    "mlp.": "ffn_",
    "_proj": "",
}


def measure(folder: Path, bits: int, length: int, count: int, spoilt: int) -> None:
    """As llama-bench does: each from an empty cache, and after a run that does not count."""
    model = Llama(folder, CPU, bits, max(length, count))
    prompt = ferry.random.Generator(1).integers(len(model.embedding), shape=length).tolist()
    ferry.eval(model(prompt))
    model.length, start = 0, time.perf_counter()
    ferry.eval(model(prompt))
    model.length, middle = 0, time.perf_counter()
    written = list(islice(generate(model, prompt[:1], 0, 0), count))
    end = time.perf_counter()
    # The kernels for one token and those for many must agree.
    model.length -= 1
    singly = model(written[-2:-1]) * (1.02 if spoilt else 1)
    model.length = 0
    error = float(abs(model(prompt[:1] + written[:-1]) - singly).max())
    if not error < 0.05:
        sys.exit(f"the logits after {count} tokens differ by {error:.2g} if they are read at once")
    products = [part for layer in model.layers for part in layer if isinstance(part, tuple)]
    matrices = {id(x): x for x in [model.embedding, *(p.weights for p in [model.head, *products])]}
    sizes = {"weights": sum(x.nbytes for x in matrices.values())}
    sizes["cache"] = sum(x[:, 0].nbytes for cache in model.caches for x in cache)
    print(json.dumps({"reading": middle - start, "writing": end - middle} | sizes))


def export(folder: Path, bits: int, path: str) -> None:
    """The very bytes that Ferry reads. They serve for timing alone: there is no vocabulary, and
    the heads' elements are not in llama.cpp's order."""
    import gguf
    import numpy

    config = json.loads((folder / "config.json").read_bytes())
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_tokenizer_model("none")
    writer.add_vocab_size(config["vocab_size"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    read = Reader(ferry.File(folder / "model.safetensors"), CPU, bits)
    for name, _, shape, _ in read.file.members.values():
        x = read.matrix(name) if len(shape) == 2 else read.vector(name)
        kind = {"float32": "F32", "float16": "F16", "bfloat16": "BF16", "uint8": f"Q{bits}_0"}
        for old, new in GGUF_NAMES.items():
            name = name.replace(old, new)
        rows = numpy.frombuffer(x.tobytes(), numpy.uint8).reshape(*shape[:-1], -1)
        writer.add_tensor(name, rows, raw_dtype=gguf.GGMLQuantizationType[kind[x.dtype.name]])
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    if sys.argv[3] == "export":
        export(Path(sys.argv[1]), int(sys.argv[2]), sys.argv[4])
    else:
        measure(Path(sys.argv[1]), int(sys.argv[2]), *map(int, sys.argv[4:]))
