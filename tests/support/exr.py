"""Reads and writes EXR files with OpenImageIO."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import OpenImageIO


def read_exr(path: Path) -> np.ndarray:
    source = OpenImageIO.ImageInput.open(str(path))
    assert source is not None
    assert source.spec().format == OpenImageIO.FLOAT
    return np.squeeze(source.read_image())


@dataclass
class Part:
    """Channels are rows of values, or one value for all pixels. They are floats, unless the first is of uint32."""

    channels: dict[str, Any]
    name: str = ""
    data_window: tuple[int, int, int, int] = (0, 0, 32, 32)  # x, y, width and height.
    display_window: tuple[int, int, int, int] = (0, 0, 32, 32)
    tile: int = 0

    def pixels(self) -> np.ndarray:
        is_integer = np.asarray(next(iter(self.channels.values()))).dtype == np.uint32
        planes = [np.broadcast_to(values, self.data_window[:1:-1]) for values in self.channels.values()]
        return np.ascontiguousarray(np.dstack(planes), np.uint32 if is_integer else np.float32)

    def spec(self) -> OpenImageIO.ImageSpec:
        kind = "uint" if self.pixels().dtype == np.uint32 else "float"
        spec = OpenImageIO.ImageSpec(*self.data_window[2:], len(self.channels), kind)
        spec.x, spec.y = self.data_window[:2]
        spec.full_x, spec.full_y, spec.full_width, spec.full_height = self.display_window
        spec.channelnames = tuple(self.channels)
        spec.tile_width = spec.tile_height = self.tile
        if self.name:
            spec.attribute("oiio:subimagename", self.name)
        return spec


def write_exr(path: Path, *parts: Part) -> None:
    output = OpenImageIO.ImageOutput.create(str(path))
    specs = tuple(part.spec() for part in parts)
    assert output.open(str(path), specs if len(specs) > 1 else specs[0])
    for index, part in enumerate(parts):
        assert index == 0 or output.open(str(path), specs[index], "AppendSubimage")
        assert output.write_image(part.pixels())
    assert output.close()


def write_deep_exr(path: Path) -> None:
    deep = Part({"A": 1, "Z": 1}).spec()
    deep.deep = True
    samples = OpenImageIO.DeepData()
    samples.init(deep)
    samples.set_samples(0, 1)
    output = OpenImageIO.ImageOutput.create(str(path))
    assert output.open(str(path), deep)
    assert output.write_deep_image(samples)
    assert output.close()
