"""Answers a prompt with a language model of the Llama architecture, such as fetch.py's SmolLM2."""

import argparse
import json
import sys
import time
from collections.abc import Iterable, Iterator
from itertools import islice, takewhile
from pathlib import Path
from typing import Any

import ferry
from llama import Llama


def read_settings(*paths: Path) -> dict[str, Any]:
    """What those of these JSON files that exist say. A later one overrules an earlier."""
    files = [json.loads(path.read_bytes()) for path in paths if path.exists()]
    return {key: value for file in files for key, value in file.items() if value is not None}


def load_tokenizer(folder: Path) -> Any:
    from tokenizers import Tokenizer

    try:
        tokenizer: Any = Tokenizer.from_file(str(folder / "tokenizer.json"))
    except Exception as error:  # the package raises nothing narrower
        raise ValueError(f"{folder / 'tokenizer.json'}: {error}") from error
    return tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer  # from version 1


def as_chat(folder: Path, prompt: str) -> str | None:
    """The prompt as a user's turn, if the model has a template for chats."""
    from jinja2.sandbox import ImmutableSandboxedEnvironment

    settings = read_settings(folder / "tokenizer_config.json")
    file = folder / "chat_template.jinja"
    template = file.read_text(encoding="utf-8") if file.exists() else settings.get("chat_template")
    if not template:
        return None
    marks = {key: settings.get(key, "") for key in ("bos_token", "eos_token")}
    marks = {key: m["content"] if isinstance(m, dict) else m for key, m in marks.items()}
    chat = ImmutableSandboxedEnvironment(trim_blocks=True, lstrip_blocks=True).from_string(template)
    messages = [{"role": "user", "content": prompt}]
    return str(chat.render(marks, messages=messages, add_generation_prompt=True))


def generate(model: Llama, tokens: list[int], temperature: float, seed: int) -> Iterator[int]:
    """The tokens that follow, without end."""
    generator = ferry.random.Generator(seed)
    while True:
        logits = model(tokens)
        if temperature > 0:
            # With Gumbel's noise, the greatest is a draw from the softmax.
            uniform = generator.random(logits.shape, device=logits.device)
            logits = logits - temperature * ferry.log(-ferry.log(uniform))
        tokens = [int(logits.argmax())]
        yield tokens[0]


def as_text(tokenizer: Any, tokens: Iterable[int]) -> Iterator[str]:
    """What each token adds to the text. A character waits for the token with its last byte."""
    seen, shown = [], ""
    for token in tokens:
        seen.append(token)
        news = tokenizer.decode(seen).rstrip("\N{REPLACEMENT CHARACTER}")[len(shown) :]
        shown += news
        yield news


def answer(options: argparse.Namespace) -> None:
    folder, device = options.folder, ferry.Device(options.device)
    tokenizer = load_tokenizer(folder)
    chat = None if options.plain else as_chat(folder, options.prompt)
    prompt = list(tokenizer.encode(chat or options.prompt, add_special_tokens=not chat).ids)
    settings = read_settings(folder / "config.json", folder / "generation_config.json")
    context = settings.get("max_position_embeddings", 2048)
    if not 0 < len(prompt) < context:
        raise ValueError(f"the prompt has {len(prompt)} tokens, and may have 1 to {context - 1}")
    count = min(options.tokens, context - len(prompt))
    stops = settings.get("eos_token_id", [])
    stops = stops if isinstance(stops, list) else [stops]

    model = Llama(folder, device, options.bits, capacity=len(prompt) + count)
    tokens = islice(generate(model, prompt, options.temperature, options.seed), count)
    times = [time.perf_counter()]
    for text in as_text(tokenizer, takewhile(lambda token: token not in stops, tokens)):
        print(text, end="", flush=True)
        times.append(time.perf_counter())
    print(flush=True)
    if len(times) > 2:
        reading = len(prompt) / (times[1] - times[0])
        writing = (len(times) - 2) / (times[-1] - times[1])
        print(f"Tokens a second: {reading:.0f} read, {writing:.1f} written", file=sys.stderr)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("device", help="such as cpu, pocl or gpu,cpu")
    add("folder", type=Path, help="with config.json, model.safetensors and tokenizer.json")
    add("prompt")
    add("--bits", type=int, choices=(16, 8, 4), default=16, help="of a weight; 16 by default")
    add("--tokens", type=int, default=256, help="the most to generate; 256 by default")
    add("--temperature", type=float, default=0, help="0, the default, takes the likeliest token")
    add("--seed", type=int, default=0, help="of the draws at a temperature above 0")
    add("--plain", action="store_true", help="continue the prompt, without the chat template")
    options = parser.parse_args()
    if not options.folder.is_dir():
        parser.error(f"there is no folder {options.folder}; fetch.py gets a model")
    if options.tokens < 1 or not options.temperature >= 0:
        parser.error("--tokens is at least 1, and --temperature at least 0")
    try:
        options.prompt.encode()  # the shell may have passed bytes that are no text
        answer(options)
    except KeyError as error:
        sys.exit(f"{parser.prog}: the model lacks {error}")
    except (OSError, ValueError, MemoryError) as error:
        sys.exit(f"{parser.prog}: {error}")


if __name__ == "__main__":
    main()
