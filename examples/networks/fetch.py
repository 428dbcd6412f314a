"""Fetches the models of generate.py and classify.py from the model hub, 320 MB in all."""

import argparse
import json
from pathlib import Path

# Each repository with the revision that was tested, and its files beside config.json.
MODELS = {
    "HuggingFaceTB/SmolLM2-135M-Instruct": (
        "12fd25f77366fa6b3b4b768ec3050bf629380bac",
        ["model.safetensors", "generation_config.json", "tokenizer.json", "tokenizer_config.json"],
    ),
    "timm/resnet18.a1_in1k": ("491b427b45c94c7fb0e78b5474cc919aff584bbf", ["model.safetensors"]),
}
# timm's repositories do not name ImageNet's classes, and this one's config.json does.
LABELS = ("microsoft/resnet-50", "34c2154c194f829b11125337b98c8f5f9965ff19")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="gets a folder for each model")
    folder = parser.parse_args().folder
    from huggingface_hub import hf_hub_download

    for repository, (revision, files) in MODELS.items():
        target = folder / repository.split("/")[1]
        for name in ["config.json", *files]:
            hf_hub_download(repository, name, revision=revision, local_dir=target)
        print(target)
    config = Path(hf_hub_download(LABELS[0], "config.json", revision=LABELS[1]))
    names = json.loads(config.read_bytes())["id2label"]
    labels = "".join(f"{names[str(index)]}\n" for index in range(len(names)))
    (folder / "resnet18.a1_in1k/labels.txt").write_text(labels, encoding="utf-8")


if __name__ == "__main__":
    main()
