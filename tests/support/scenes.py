"""Small scenes whose images can be worked out by hand."""

from typing import Any

import numpy as np

from support.program import Scene


def to_srgb(linear: Any) -> np.ndarray:
    """Unrounded 8-bit levels."""
    value = np.clip(np.asarray(linear, float), 0, 1)
    return 255 * np.where(value <= 0.0031308, 12.92 * value, 1.055 * value ** (1 / 2.4) - 0.055)


def to_linear(levels: Any) -> np.ndarray:
    value = np.asarray(levels, float) / 255
    return np.where(value <= 0.04045, value / 12.92, ((value + 0.055) / 1.055) ** 2.4)


def unit(vectors: Any) -> np.ndarray:
    vectors = np.asarray(vectors, float)
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-300)


def assert_levels(image: Any, levels: Any, within: float = 1) -> None:
    """Compares as many channels as `levels` has; one number stands for red, green and blue."""
    levels = np.asarray(levels, float)
    error = np.abs(np.asarray(image)[..., : levels.shape[-1] if levels.ndim else 3] - levels)
    assert error.size > 0
    assert error.max() <= within, f"off by {error.max():.1f} at {np.unravel_index(error.argmax(), error.shape)}"


def flat_view(objects: list[Any], size: int = 16, samples: int = 1, **more: Any) -> Scene:
    """An orthographic view from +Z of the square from (-0.5, -0.5) to (0.5, 0.5), on black."""
    return {
        "image": {"width": size, "height": size, "samples": samples},
        "background": 0,
        "camera": {"type": "orthographic", "height": 1, "position": [0, 0, 5], "target": [0, 0, 0]},
        "objects": objects,
    } | more


def quad(material: Any, **more: Any) -> dict[str, Any]:
    return {"mesh": "quad", "material": material} | more


def unlit(color: Any = 1, **more: Any) -> dict[str, Any]:
    return {"type": "unlit", "color": color} | more


def flat_points(size: int) -> np.ndarray:
    """The points at z = 0 that the pixels of flat_view() see."""
    steps = (np.arange(size) + 0.5) / size - 0.5
    x, y = np.meshgrid(steps, -steps)
    return np.dstack([x, y, np.zeros_like(x)])


def random_image(height: int, width: int, channels: int = 3) -> np.ndarray:
    return np.random.default_rng(1).integers(0, 256, (height, width, channels))
