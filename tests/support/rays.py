"""A ray caster for boxes, spheres and planes, which shares nothing with the renderer."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from support.program import Scene
from support.scenes import unit


def rotation(degrees: Any) -> np.ndarray:
    """About the fixed X, then Y, then Z axis."""
    matrix = np.eye(3)
    for axis, angle in enumerate(np.radians(degrees)):
        i, j = (axis + 1) % 3, (axis + 2) % 3
        turn = np.eye(3)
        turn[[i, i, j, j], [i, j, i, j]] = np.cos(angle), -np.sin(angle), np.sin(angle), np.cos(angle)
        matrix = turn @ matrix
    return matrix


def camera_rays(scene: Scene) -> tuple[np.ndarray, np.ndarray]:
    """Origins and directions through pixel centres. A direction advances 1 along the view axis."""
    camera, width, height = scene["camera"], scene["image"]["width"], scene["image"]["height"]
    position = np.array(camera["position"], float)
    forward = unit(np.array(camera.get("target", [0, 0, 0])) - position)
    right = unit(np.cross(forward, camera.get("up", [0, 1, 0])))
    x, y = np.meshgrid(np.arange(width) + 0.5 - width / 2, height / 2 - np.arange(height) - 0.5)
    across = (x[..., None] * right + y[..., None] * np.cross(right, forward)) / height
    if camera.get("type") == "orthographic":
        return position + across * camera["height"], np.broadcast_to(forward, across.shape)
    return np.broadcast_to(position, across.shape), forward + across * 2 * np.tan(np.radians(camera.get("fov", 45) / 2))


@dataclass
class Hits:
    distance: np.ndarray  # In lengths of the ray's direction; infinite for a miss.
    position: np.ndarray
    normal: np.ndarray
    number: np.ndarray  # The object's place in the list, from 1; 0 for a miss.


def _hit_shape(mesh: Any, origins: np.ndarray, directions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    mesh = {"type": mesh} if isinstance(mesh, str) else mesh
    if mesh["type"] == "sphere":
        a, b = np.sum(directions**2, -1), np.sum(origins * directions, -1)
        distance = (-b - np.sqrt(b * b - a * (np.sum(origins**2, -1) - mesh.get("radius", 0.5) ** 2))) / a
        return distance, origins + directions * distance[..., None]
    size = np.broadcast_to(mesh.get("size", 1), 3 if mesh["type"] == "box" else 2).astype(float)
    half = {"box": size, "plane": np.insert(size, 1, 0), "quad": np.append(size, 0)}[mesh["type"]] / 2
    planes = np.stack([(-half - origins) / directions, (half - origins) / directions])
    entries = planes.min(0)
    distance = np.where(entries.max(-1) <= planes.max(0).min(-1), entries.max(-1), np.nan)
    return distance, -np.sign(directions) * np.eye(3)[entries.argmax(-1)]


def cast(objects: list[Any], origins: np.ndarray, directions: np.ndarray) -> Hits:
    origins, directions = np.broadcast_arrays(origins, directions)
    nearest = np.full(origins.shape[:-1], np.inf)
    normals, numbers = np.zeros(origins.shape), np.zeros(nearest.shape, int)
    with np.errstate(all="ignore"):
        for number, item in enumerate(objects, 1):
            inverse = np.linalg.inv(rotation(item.get("rotation", [0, 0, 0])) * item.get("scale", 1))
            local = (origins - item.get("position", 0)) @ inverse.T
            distance, normal = _hit_shape(item["mesh"], local, directions @ inverse.T)
            closer = (distance > 0) & (distance < nearest)
            nearest[closer], normals[closer], numbers[closer] = distance[closer], unit(normal @ inverse)[closer], number
    return Hits(nearest, origins + directions * np.where(numbers > 0, nearest, 0)[..., None], normals, numbers)


def see(scene: Scene) -> Hits:
    return cast(scene["objects"], *camera_rays(scene))


def away_from_edges(labels: np.ndarray, pixels: int = 2) -> np.ndarray:
    """Where all labels within that many pixels agree."""
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(labels, pixels, "edge"), (2 * pixels + 1,) * 2)
    return windows.min((2, 3)) == windows.max((2, 3))


def face_labels(hits: Hits) -> np.ndarray:
    """One number for each flat face."""
    return hits.number * 10**6 + np.round(hits.normal * 20) @ [1, 50, 2500]
