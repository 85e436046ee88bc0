"""Small scenes for traced light, and their linear images."""

from typing import Any

import numpy as np

from support.exr import read_exr
from support.program import Scene, Tintype

FROM_ABOVE = {"type": "orthographic", "height": 4, "position": [0, 0.05, 0], "target": [0, 0, 0], "up": [0, 0, -1]}


def matte(color: Any, **item: Any) -> dict[str, Any]:
    return {"material": {"color": color, "specular": 0}} | item


def traced(objects: list[Any], camera: Any, size: int = 48, **more: Any) -> Scene:
    scene = {"image": {"width": size, "height": size}, "background": "transparent", "camera": camera, "trace": True}
    return scene | {"lights": [], "objects": objects} | more


def floor_under(objects: list[Any], **more: Any) -> Scene:
    """A white floor, seen from just above it, so that the objects are out of sight."""
    return traced([matte(1, mesh={"type": "plane", "size": 8}), *objects], FROM_ABOVE, **more)


def floor_points(size: int = 48) -> np.ndarray:
    """The points that the pixels of floor_under() see."""
    steps = ((np.arange(size) + 0.5) / size - 0.5) * FROM_ABOVE["height"]
    x, z = np.meshgrid(steps, steps)
    return np.dstack([x, np.zeros_like(x), z])


def linear(tintype: Tintype, scene: Scene, *arguments: Any, warns: bool = False) -> np.ndarray:
    """Rows of premultiplied RGBA."""
    result = tintype.run("render", tintype.write("scene.json", scene), "-o", "light.exr", *arguments)
    assert warns or result.err == ""
    return read_exr(tintype.folder / "light.exr")


def polygon_light(points: np.ndarray, corners: Any) -> np.ndarray:
    """What a white floor shows under a polygon of radiance 1: Lambert's formula."""
    rays = np.asarray(corners, float) - points[..., None, :]
    rays /= np.linalg.norm(rays, axis=-1, keepdims=True)
    following = np.roll(rays, -1, axis=-2)
    normals = np.cross(rays, following)
    angles = np.arccos(np.sum(rays * following, -1))
    return np.abs(np.sum(angles * normals[..., 1] / np.linalg.norm(normals, axis=-1), -1)) / (2 * np.pi)


def assert_close(image: np.ndarray, expected: Any, mean: float, worst: float) -> None:
    """Both are shares of the brightest expected value."""
    error = np.abs(image - expected) / np.max(expected)
    assert error.mean() < mean, f"the mean error is {error.mean():.4f}"
    assert error.max() < worst, f"the worst error is {error.max():.3f}"
