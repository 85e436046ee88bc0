"""The gallery's pipelines, against the same methods in NumPy."""

import itertools
import json

import numpy as np
from support import rays
from support.passes import show, values
from support.program import ROOT, Scene, Tintype
from support.scenes import unit


def gallery_scene(tintype: Tintype, name: str) -> Scene:
    scene: Scene = json.loads(tintype.run("render", f"{name}.json", "--print-scene", cwd=ROOT / "scenes").out)
    (tintype.folder / "glsl").symlink_to(ROOT / "scenes/glsl")
    return scene


def ray_cast_radiance(scene: Scene) -> tuple[np.ndarray, np.ndarray]:
    """With a label for each pixel that changes at edges and at the borders of shadows."""
    objects, hits = scene["objects"], rays.see(scene)
    paint = np.array([[0, 0, 0], *(item["uniforms"]["paint"] for item in objects)])[hits.number]
    glow = np.array([0, *(item["uniforms"].get("glow", 0) for item in objects)])[hits.number, None]
    moon, *lamps, ambient = scene["lights"]
    casters = [item for item in objects if item.get("cast_shadows", True)]
    moonlit = rays.cast(casters, hits.position + 0.02 * hits.normal, -np.array(moon["direction"])).number == 0
    radiance = paint * (np.multiply(ambient["color"], ambient["intensity"]) + glow)
    to_eye = unit(scene["camera"]["position"] - hits.position)
    for light in [moon, *lamps]:
        to_light = -np.array(moon["direction"]) if light is moon else light["position"] - hits.position
        strength = moonlit if light is moon else 1 / np.sum(to_light**2, -1)
        cosine = np.maximum(np.sum(hits.normal * unit(to_light), -1), 0)
        highlight = np.maximum(np.sum(hits.normal * unit(unit(to_light) + to_eye), -1), 0) ** 80
        color = np.multiply(light["color"], light["intensity"])
        radiance = radiance + color * (strength * cosine)[..., None] * (paint + highlight[..., None])
    return radiance, hits.number * 2 + moonlit


def bloom_of(radiance: np.ndarray) -> np.ndarray:
    height, width, _ = radiance.shape
    bloom = np.maximum(radiance.reshape(height // 2, 2, width // 2, 2, 3).mean((1, 3)) - 1, 0)
    for axis in [0, 1] * 8:
        at = np.arange(bloom.shape[axis])
        weights = enumerate([1, 8, 28, 56, 70, 56, 28, 8, 1], -4)
        bloom = sum(weight / 256 * bloom.take(at + shift, axis, mode="clip") for shift, weight in weights)
    for axis in (0, 1):
        at = np.arange(2 * bloom.shape[axis])
        bloom = 0.75 * bloom.take(at // 2, axis) + 0.25 * bloom.take(at // 2 + at % 2 * 2 - 1, axis, mode="clip")
    return bloom


def test_deferred_shading_with_bloom_agrees_with_a_ray_cast(tintype: Tintype) -> None:
    scene = gallery_scene(tintype, "deferred")
    radiance, labels = ray_cast_radiance(scene)
    bloom = bloom_of(radiance)
    expected = 255 * (1 - np.exp(-radiance - 0.5 * bloom)) ** (1 / 2.2)
    error = np.abs(tintype.render(scene, "--samples", 1)[..., :3] - expected).max(-1)[rays.away_from_edges(labels)]
    assert (bloom > 0.1).sum() > 1000
    assert error.mean() < 0.6
    assert np.percentile(error, 99.5) < 2.5


def test_cloth_agrees_with_the_same_springs_in_numpy(tintype: Tintype) -> None:
    scene, side, last_frame = gallery_scene(tintype, "cloth"), 64, 16
    step = scene["passes"][1]
    seconds, stiffness, drag, (*centre, radius) = step["uniforms"].values()
    x, z = np.meshgrid(np.linspace(-1, 1, side), np.linspace(1, -1, side))
    position = np.dstack([x, np.full_like(x, 1.5), z])
    velocity = np.zeros_like(position)
    for _ in range((last_frame + 1) * step["repeat"]):
        acceleration = [0, -9.81, 0] - drag * velocity
        padded = np.pad(position, [(1, 1), (1, 1), (0, 0)], constant_values=np.nan)
        for i, j in set(itertools.product(range(3), range(3))) - {(1, 1)}:
            spring = padded[i : i + side, j : j + side] - position
            rest = np.hypot(i - 1, j - 1) * 2 / (side - 1)
            acceleration += np.nan_to_num(stiffness * (spring - rest * unit(spring)))
        velocity += acceleration * seconds
        position += velocity * seconds
        touches = np.linalg.norm(position - centre, axis=-1) < radius
        position[touches], velocity[touches] = centre + radius * unit(position[touches] - centre), 0

    scene |= {"passes": [*scene["passes"], show("positions")], "effects": [], "image": {"width": side, "height": side}}
    simulated = values(tintype, scene, "--time", last_frame / 60)[::-1, :, :3]
    assert np.ptp(position[..., 1]) > 0.1
    assert np.abs(simulated - position).max() < 2e-3
