"""Holds the examples' logits on the real models to those of transformers and timm.

FERRY_MODELS names the folder that fetch.py filled, and FERRY_TEST_DEVICES the devices.
"""

import os
import tempfile
import unittest
from pathlib import Path

import classify
import ferry
import generate
import llama
import numpy as np
import reference
import timm
import tiny
import torch
import transformers
from PIL import Image

MODELS = Path(os.environ["FERRY_MODELS"])
DEVICES = [ferry.Device(name) for name in os.environ.get("FERRY_TEST_DEVICES", "cpu pocl").split()]
PROMPT = "Größe, 大小 and size are one word. " * 8 + "What is the capital of France?"


class BesideTorch(unittest.TestCase):
    def compare(
        self, title: str, logits: ferry.Array, expected: torch.Tensor, limit: float
    ) -> None:
        error = float(np.abs(np.array(logits.tolist()) - expected.numpy()).max())
        print(f"{title} on {logits.device.name}: logits differ by {error:.1e}", flush=True)
        with self.subTest(title, device=logits.device.name):
            self.assertLess(error, limit)

    def test_smollm2(self) -> None:
        folder = MODELS / "SmolLM2-135M-Instruct"
        chat = transformers.AutoTokenizer.from_pretrained(folder).apply_chat_template(
            [{"role": "user", "content": PROMPT}], add_generation_prompt=True, return_dict=True
        )
        tokens = chat["input_ids"]
        own = generate.load_tokenizer(folder).encode(generate.as_chat(folder, PROMPT))
        self.assertEqual(list(own.ids), tokens)
        self.assertGreater(len(tokens), llama.TOKENS_AT_ONCE + 2)
        for bits in (16, 8, 4):
            peer = transformers.AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32)
            for matrix in (weights for weights in peer.parameters() if weights.ndim == 2):
                matrix.copy_(torch.from_numpy(reference.rounded(matrix.numpy(), bits)))
            expected = peer(torch.tensor([tokens]), logits_to_keep=3).logits[0]
            # A CPU rounds the activations that meet blocks to 16 bits.
            limit = 2e-4 if bits == 16 else 1e-2
            for device in DEVICES:
                model = llama.Llama(folder, device, bits, len(tokens))
                logits = [model(part) for part in (tokens[:-2], tokens[-2:-1], tokens[-1:])]
                self.compare(f"SmolLM2 at {bits} bits", ferry.stack(logits), expected, limit)

    def test_other_llamas_as_transformers_saves_them(self) -> None:
        tokens = list(range(100))
        sizes = {key: value for key, value in tiny.UNTIED.items() if not key.startswith("rope")}
        for rope in (tiny.UNTIED["rope_scaling"], {"rope_type": "linear", "factor": 3.0}):
            torch.manual_seed(1)
            rope = rope | {"rope_theta": 500.0}
            config = transformers.LlamaConfig(**sizes, rope_parameters=rope, initializer_range=0.2)
            peer = transformers.LlamaForCausalLM(config)
            for weights in peer.parameters():
                weights.copy_(weights.half())
            expected = peer(torch.tensor([tokens])).logits[0, -1]
            with tempfile.TemporaryDirectory() as folder:
                peer.save_pretrained(folder, max_shard_size="100KB")
                logits = llama.Llama(Path(folder), DEVICES[0], 16, len(tokens))(tokens)
            self.compare(f"Shards in f32 with {rope['rope_type']} scaling", logits, expected, 1e-4)

    def test_resnet34(self) -> None:
        torch.manual_seed(1)
        peer = timm.create_model("resnet34", zero_init_last=False).eval()
        pictures = torch.rand(2, 3, 64, 64)
        plain = {"architecture": "resnet34", "pretrained_cfg": {"mean": [0] * 3, "std": [1] * 3}}
        with tempfile.TemporaryDirectory() as folder:
            tiny.write_json(Path(folder, "config.json"), plain)
            ferry.save(Path(folder, "model.safetensors"), peer.state_dict())
            model = classify.ResNet(Path(folder), DEVICES[0])
        logits = model(ferry.asarray(pictures, device=DEVICES[0]))
        self.compare("A random ResNet-34", logits, peer(pictures), 1e-4)

    def test_resnet18(self) -> None:
        folder = MODELS / "resnet18.a1_in1k"
        peer = timm.create_model(
            "resnet18", checkpoint_path=str(folder / "model.safetensors")
        ).eval()
        settings = timm.data.resolve_model_data_config(peer)
        bands = [Image.effect_mandelbrot((470, 470), (-2, -1, 1, 1), n) for n in (9, 30, 99)]
        picture = Image.merge("RGB", bands)
        whole = settings | {"crop_pct": 1.0}
        expected = peer(timm.data.create_transform(**whole)(picture)[None])
        with tempfile.TemporaryDirectory() as scratch:
            picture.save(path := Path(scratch, "picture.png"))
            for device in DEVICES:
                pixels = classify.read_picture(path, 224, 1.0, device)
                logits = classify.ResNet(folder, device)(pixels[None])
                self.compare("ResNet-18", logits, expected, 1e-4)


if __name__ == "__main__":
    transformers.logging.disable_progress_bar()
    with torch.no_grad():
        unittest.main()
