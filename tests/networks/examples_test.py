"""Runs the examples of networks on tiny models beside NumPy, on FERRY_TEST_DEVICE or cpu."""

import contextlib
import io
import os
import subprocess
import sys
import tempfile
import unittest
from itertools import islice
from pathlib import Path
from typing import Any
from unittest import mock

try:
    import classify
    import ferry
    import generate
    import jinja2  # noqa: F401
    import llama
    import numpy as np
    import reference
    import tiny
    import tokenizers  # noqa: F401
    from PIL import Image
except ModuleNotFoundError as error:
    if error.name not in ("numpy", "PIL", "tokenizers", "jinja2"):
        raise
    print(f"Skipped: the examples of networks, as this Python lacks {error.name}")
    sys.exit(77)

DEVICE = ferry.Device(os.environ.get("FERRY_TEST_DEVICE", "cpu"))
PROMPT = "Größe 中?"
CHAT = [tiny.BEGIN, *f"user: {PROMPT}\nanswer:".encode()]


class Example(unittest.TestCase):
    module: Any

    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def output(self, *arguments: object, folder: Path | None = None) -> str:
        """What main() prints. If it fails, its status and its message."""
        words = ["example", DEVICE.name, *map(str, [folder or self.folder, *arguments])]
        with (
            mock.patch.object(sys, "argv", words),
            contextlib.redirect_stdout(io.StringIO()) as printed,
            contextlib.redirect_stderr(io.StringIO()) as complaints,
        ):
            try:
                self.module.main()
            except SystemExit as failure:
                return f"failed: {failure.code} {complaints.getvalue()}"
        return printed.getvalue()


def text_of(tokens: list[int]) -> str:
    text = bytes(token for token in tokens if token < 256).decode(errors="replace")
    return text.rstrip("\N{REPLACEMENT CHARACTER}") + "\n"


class Generating(Example):
    module = generate

    def setUp(self) -> None:
        super().setUp()
        self.weights = tiny.write_llama(self.folder, tiny.TIED, "bfloat16")

    def greedy(self, prompt: list[int], count: int) -> list[int]:
        tokens = list(prompt)
        for _ in range(count):
            tokens.append(int(reference.llama(tiny.TIED, self.weights, tokens)[-1].argmax()))
        self.assertNotIn(tiny.END, tokens)
        return tokens[len(prompt) :]

    @mock.patch.object(llama, "VALUES_AT_ONCE", 3000)
    def test_logits_agree_with_numpy(self) -> None:
        tokens = np.random.default_rng(3).integers(258, size=llama.TOKENS_AT_ONCE + 20).tolist()
        for config, dtype in ((tiny.TIED, "bfloat16"), (tiny.UNTIED, "float16")):
            stored = tiny.write_llama(self.folder, config, dtype)
            for bits in (16, 8, 4):
                weights = {
                    n: reference.rounded(x, bits) if x.ndim > 1 else x for n, x in stored.items()
                }
                expected = reference.llama(config, weights, tokens)
                # A CPU rounds the activations that meet blocks to 16 bits.
                limit = 1e-4 if bits == 16 else 5e-3
                model = llama.Llama(self.folder, DEVICE, bits, len(tokens))
                for end in (1, 4, len(tokens) - 2, len(tokens) - 1, len(tokens)):
                    with self.subTest(dtype=dtype, bits=bits, end=end):
                        logits = model(tokens[model.length : end]).tolist()
                        np.testing.assert_allclose(logits, expected[end - 1], rtol=0, atol=limit)

    def test_the_program_answers_in_the_template(self) -> None:
        command = [sys.executable, generate.__file__, DEVICE.name, str(self.folder), PROMPT]
        settings = os.environ | {"PYTHONUTF8": "1"}
        run = subprocess.run([*command, "--tokens", "24"], env=settings, capture_output=True)
        self.assertEqual(run.returncode, 0, run.stderr)
        self.assertEqual(run.stdout.decode(), text_of(self.greedy(CHAT, 24)))

    def test_a_plain_prompt_goes_on_to_the_end_of_the_context(self) -> None:
        prompt = "abcdef" * 48
        self.assertEqual(
            self.output(prompt, "--plain"), text_of(self.greedy([*prompt.encode()], 12))
        )

    def test_a_stop_token_ends_the_answer(self) -> None:
        tokens = self.greedy(CHAT, 24)
        stop = [token for token in dict.fromkeys(tokens) if token < 128][2]
        tiny.write_json(self.folder / "generation_config.json", {"eos_token_id": [tiny.END, stop]})
        self.assertEqual(self.output(PROMPT), text_of(tokens[: tokens.index(stop)]))

    def test_a_seed_repeats_its_answer(self) -> None:
        texts = [self.output(PROMPT, "--tokens=24", "--temperature=1", "--seed", n) for n in "112"]
        self.assertEqual(texts[0], texts[1])
        self.assertNotEqual(texts[0], texts[2])

    def test_draws_follow_the_softmax(self) -> None:
        shares = np.array([0.6, 0.3, 0.1])
        model = mock.Mock(return_value=ferry.asarray((2 * np.log(shares)).tolist(), device=DEVICE))
        draws = list(islice(generate.generate(model, [], 2, 5), 2000))
        np.testing.assert_allclose(np.bincount(draws) / 2000, shares, atol=0.04)

    def test_characters_come_whole(self) -> None:
        pieces = generate.as_text(generate.load_tokenizer(self.folder), "aß🙂".encode())
        self.assertEqual(list(pieces), ["a", "", "ß", "", "", "", "🙂"])

    def test_mistakes_are_explained(self) -> None:
        self.assertRegex(self.output("a", folder=self.folder / "x"), "(?s)^failed.*is no folder")
        self.assertRegex(self.output("a" * 300, "--plain"), "^failed.*300 tokens.*1 to 299")
        self.assertRegex(self.output("", "--plain"), "^failed.*has 0 tokens")
        self.assertRegex(self.output("a\udcff"), "^failed.*can't encode")
        with self.assertRaisesRegex(ValueError, "3 tokens, and the cache has room for 2"):
            llama.Llama(self.folder, DEVICE, 16, 2)([1, 2, 3])
        for change, message in (
            ({"model_type": "gpt2"}, "no model of the Llama architecture"),
            ({"tie_word_embeddings": False}, "lacks 'lm_head.weight'"),
            ({"rope_scaling": {"type": "yarn"}}, '"yarn" is not supported'),
        ):
            tiny.write_json(self.folder / "config.json", tiny.TIED | change)
            self.assertRegex(self.output("a"), f"^failed.*{message}")
        for content in ("{", None):
            path = self.folder / "tokenizer.json"
            path.write_text(content) if content else path.unlink()
            self.assertRegex(self.output("a"), "^failed.*tokenizer.json")


class Classifying(Example):
    module = classify

    def setUp(self) -> None:
        super().setUp()
        self.weights = tiny.write_resnet(self.folder)
        self.pixels = np.random.default_rng(4).integers(256, size=(64, 80, 3), dtype=np.uint8)

    def expected(self, picture: reference.Values) -> reference.Values:
        standard = (picture - tiny.PICTURES["mean"]) / tiny.PICTURES["std"]
        return reference.resnet(self.weights, standard.transpose(2, 0, 1))

    def test_logits_agree_with_numpy(self) -> None:
        pictures = np.random.default_rng(5).random((2, 37, 70, 3), np.float32)
        batch = ferry.asarray(pictures.transpose(0, 3, 1, 2), device=DEVICE)
        logits = classify.ResNet(self.folder, DEVICE)(batch).tolist()
        np.testing.assert_allclose(logits, [*map(self.expected, pictures)], rtol=0, atol=1e-4)

    def test_the_program_names_the_five_best(self) -> None:
        Image.fromarray(self.pixels).save(self.folder / "picture.png")
        chances = np.exp(self.expected(self.pixels[8:56, 16:64] / 255))
        best = [f"{chances[i] / chances.sum():6.1%}  kind {i}" for i in np.argsort(-chances)[:5]]
        self.assertEqual(self.output(self.folder / "picture.png").splitlines(), best)

    def test_pictures_are_read_as_they_look(self) -> None:
        pixels, path = self.pixels, self.folder / "picture.png"
        grey, palette = pixels[..., 0], Image.fromarray(pixels).quantize(16)
        opaque = (grey > 99)[..., None]
        sideways = Image.Exif()
        sideways[0x0112] = 6
        cases: list[tuple[Image.Image, dict[str, Any], reference.Values]] = [
            (Image.fromarray(grey), {}, np.dstack([grey] * 3)),
            (Image.fromarray(grey.astype(np.uint16) * 257), {}, np.dstack([grey] * 3)),
            (palette, {}, np.reshape(palette.getpalette() or [], (-1, 3))[np.array(palette)]),
            (
                Image.fromarray(np.dstack([pixels, opaque * np.uint8(255)])),
                {},
                pixels | ~opaque * 255,
            ),
            (Image.fromarray(np.rot90(pixels)), {"exif": sideways}, pixels),
        ]
        for picture, options, looks in cases:
            with self.subTest(mode=picture.mode):
                picture.save(path, **options)
                read = np.transpose(
                    classify.read_picture(path, 48, 0.75, DEVICE).tolist(), (1, 2, 0)
                )
                np.testing.assert_allclose(read * 255, looks[8:56, 16:64], atol=1e-3)

    def test_mistakes_are_explained(self) -> None:
        self.assertRegex(
            self.output("a.png", folder=self.folder / "x"), "(?s)^failed.*is no folder"
        )
        self.assertRegex(self.output(self.folder / "a.png"), "^failed.*a.png")
        self.assertRegex(self.output(self.folder / "config.json"), "^failed.*cannot identify")
        tiny.write_json(self.folder / "config.json", tiny.TIED)
        self.assertRegex(self.output("a.png"), "^failed.*no ResNet")


if __name__ == "__main__":
    unittest.main()
