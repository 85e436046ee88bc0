"""Reads EXR files with OpenImageIO."""

from pathlib import Path

import numpy as np
import OpenImageIO


def read_exr(path: Path) -> np.ndarray:
    source = OpenImageIO.ImageInput.open(str(path))
    assert source is not None
    assert source.spec().format == OpenImageIO.FLOAT
    return np.squeeze(source.read_image())
