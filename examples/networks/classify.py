"""Says what a picture shows, with a ResNet in timm's form, such as fetch.py's ResNet-18."""

import argparse
import json
import sys
from pathlib import Path

import ferry
from ferry import Array


class ResNet:
    def __init__(self, folder: Path, device: ferry.Device) -> None:
        self.config = json.loads((folder / "config.json").read_bytes())
        if self.config.get("architecture") not in ("resnet18", "resnet34"):
            raise ValueError(f"{folder} holds no ResNet-18 or ResNet-34 in timm's form")
        with ferry.File(folder / "model.safetensors") as file:

            def read(name: str) -> Array:
                return file.read(name, device=device).astype(ferry.float32)

            # Batch normalisation is a scale and a shift, so the convolution before it can do it.
            self.convolutions: dict[str, tuple[Array, Array]] = {}
            for norm in (name[:-12] for name in file.members if name.endswith(".running_var")):
                name = norm.replace("bn", "conv").replace("downsample.1", "downsample.0")
                scale = read(f"{norm}.weight") / ferry.sqrt(read(f"{norm}.running_var") + 1e-5)
                filters = read(f"{name}.weight") * scale[:, None, None, None]
                bias = read(f"{norm}.bias") - read(f"{norm}.running_mean") * scale
                ferry.eval(filters, bias)
                self.convolutions[name] = filters, bias
            self.head, self.head_bias = read("fc.weight"), read("fc.bias")
        self.blocks = sorted(name[:-6] for name in self.convolutions if name.endswith(".conv2"))

    def convolve(self, x: Array, name: str, stride: int = 1) -> Array:
        filters, bias = self.convolutions[name]
        return ferry.conv2d(x, filters, stride, padding=filters.shape[-1] // 2, bias=bias)

    def __call__(self, pictures: Array) -> Array:
        """The logits of a batch of pictures, (batch, 3, height, width), with values from 0 to 1."""
        mean, deviation = (
            ferry.asarray(self.config["pretrained_cfg"][key], device=pictures.device)[:, None, None]
            for key in ("mean", "std")
        )
        x = ferry.maximum(self.convolve((pictures - mean) / deviation, "conv1", stride=2), 0)
        x = ferry.max_pool2d(x, 3, stride=2, padding=1)
        for block in self.blocks:
            stride = 2 if f"{block}.downsample.0" in self.convolutions else 1
            shortcut = self.convolve(x, f"{block}.downsample.0", stride) if stride > 1 else x
            x = ferry.maximum(self.convolve(x, f"{block}.conv1", stride), 0)
            x = ferry.maximum(self.convolve(x, f"{block}.conv2") + shortcut, 0)
        return ferry.nn.linear(x.mean(axis=(2, 3)), self.head, self.head_bias)


def read_picture(path: Path, size: int, share: float, device: ferry.Device) -> Array:
    """The middle square of an upright picture, `share` of its shorter side, as (3, size, size)."""
    from PIL import Image, ImageOps

    with Image.open(path) as stored:
        picture = ImageOps.exif_transpose(stored)
    if picture.mode.startswith("I"):  # 16-bit grey, which convert() would clip
        picture = picture.convert("I").point(lambda level: level / 257)
    white = Image.new("RGBA", picture.size, "white")
    picture = Image.alpha_composite(white, picture.convert("RGBA")).convert("RGB")
    side = share * min(picture.size)
    left, top = ((length - side) / 2 for length in picture.size)
    square = (left, top, left + side, top + side)
    picture = picture.resize((size, size), Image.Resampling.BICUBIC, square)
    pixels = ferry.asarray(memoryview(picture.tobytes()), device=device)
    return pixels.reshape(size, size, 3).transpose(2, 0, 1).astype(ferry.float32) / 255


def classify(device: ferry.Device, folder: Path, path: Path) -> None:
    model = ResNet(folder, device)
    settings = model.config["pretrained_cfg"]
    picture = read_picture(path, settings["input_size"][-1], settings["crop_pct"], device)
    chances = ferry.softmax(model(picture[None])[0]).tolist()
    if (folder / "labels.txt").exists():
        labels = (folder / "labels.txt").read_text(encoding="utf-8").splitlines()
    else:
        labels = [f"class {index}" for index in range(len(chances))]
    for chance, label in sorted(zip(chances, labels, strict=True), reverse=True)[:5]:
        print(f"{chance:6.1%}  {label}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("device", help="such as cpu, pocl or gpu,cpu")
    parser.add_argument("folder", type=Path, help="with config.json and model.safetensors")
    parser.add_argument("picture", type=Path, help="in any format that Pillow reads")
    options = parser.parse_args()
    if not options.folder.is_dir():
        parser.error(f"there is no folder {options.folder}; fetch.py gets a model")
    try:
        classify(ferry.Device(options.device), options.folder, options.picture)
    except (OSError, ValueError, MemoryError) as error:
        sys.exit(f"{parser.prog}: {error}")


if __name__ == "__main__":
    main()
