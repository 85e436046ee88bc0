"""Seeded scenes such as a shop makes: a few things with built-in materials, under the light of an HDR image."""

import random
from typing import Any

from support.program import Scene

MESHES = ["sphere", "box", "torus", "cylinder", "cone", "quad", {"type": "sphere", "segments": 6}]


def material(draw: random.Random) -> Any:
    def share() -> float:
        return draw.choice([0, 1, draw.random()])

    color = [share(), share(), share()]
    layers = [
        {},
        {"clearcoat": 1, "clearcoat_roughness": share()},
        {"sheen_color": 1, "sheen_roughness": share()},
        {"anisotropy": 1, "anisotropy_rotation": 360 * draw.random()},
        {"iridescence": 1, "iridescence_thickness": [0, 800 * share()]},
        {"transmission": 1, "thickness": 1, "dispersion": share(), "ior": 1 + 1.5 * share()},
        {"transmission": 1},
        {"diffuse_transmission": 0.5},
        {"opacity": 0.5},
        {"normal_map": "noise"},
        {"bump_map": "brick"},
        {"texture": "marble"},
    ]
    pbr = {"color": color, "metallic": share(), "roughness": share()} | draw.choice(layers)
    others = ["glass", {"type": "phong", "reflectivity": share()}, {"type": "toon"}]
    return pbr if draw.random() < 0.7 else draw.choice(others)


def product(seed: int, sky: str) -> Scene:
    draw = random.Random(seed)
    objects = [
        {
            "mesh": draw.choice(MESHES),
            "position": [draw.uniform(-1, 1), 0.5, draw.uniform(-1, 1)],
            "rotation": [draw.choice([0, 90, draw.uniform(0, 360)]) for _ in range(3)],
            "material": material(draw),
        }
        for _ in range(3)
    ]
    floor = {"mesh": {"type": "plane", "size": 20}, "material": draw.choice(["shadow_catcher", material(draw)])}
    return {
        "trace": True,
        "environment": {"file": sky, "rotation": draw.uniform(0, 360)},
        "background": draw.choice(["environment", "transparent", 1]),
        "camera": {"position": [draw.uniform(-3, 3), draw.uniform(0.1, 3), 3], "target": [0, 0.5, 0]},
        "objects": [floor, *objects],
    }
