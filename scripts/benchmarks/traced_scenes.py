"""The scenes on which the constants of the path tracer and its denoiser were chosen. None of them is scored.

They use only what the assets' fidelity/cycles.py reads, so that it can make their references.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any

Json = dict[str, Any]
GLASS = {"type": "glass"}


def matte(color: Any) -> Json:
    return {"color": color, "specular": 0}


def glow(color: Any, strength: float) -> Json:
    return matte(0) | {"emissive": color, "emissive_strength": strength}


def checker(squares: int, *colors: Any) -> Json:
    return {"texture": {"type": "checker", "squares": squares, "colors": colors}}


def shape(kind: str, size: Any, position: Any, material: Json, rotation: Any = (0, 0, 0)) -> Json:
    mesh = {"radius": size, "segments": 128} if kind == "sphere" else {"size": size}
    return {"mesh": {"type": kind} | mesh, "position": position, "material": material, "rotation": rotation}


def box(size: Any, position: Any, material: Json | None = None) -> Json:
    return shape("box", size, position, material or matte(0.75))


def floor(material: Json, size: float = 10) -> Json:
    return shape("plane", size, [0, 0, 0], material)


def sun(direction: Any, intensity: float, size: float) -> Json:
    return {"type": "directional", "direction": direction, "intensity": intensity, "size": size}


def scene(eye: Any, target: Any, fov: float, objects: list[Json], **more: Any) -> Json:
    camera = {"position": eye, "target": target, "fov": fov}
    return {
        "image": {"width": 400, "height": 300},
        "background": "transparent",
        "camera": camera,
        "objects": objects,
    } | more


def traced_scenes(asset: Callable[[str], Path]) -> dict[str, Json]:
    def model(name: str, position: Any, scale: float, material: Json | None = None) -> Json:
        return {"model": str(asset(name)), "position": position, "scale": scale} | (
            {"material": material} if material else {}
        )

    room = [
        box([3.2, 0.1, 6.2], [0, 2.55, 0]),
        box([3.2, 2.5, 0.1], [0, 1.25, -3.05], matte([0.7, 0.65, 0.5])),
        box([3.2, 2.5, 0.1], [0, 1.25, 3.05]),
        box([0.1, 2.5, 6], [1.55, 1.25, 0]),
        *(box([0.35, 0.03, 1.6], [1.32, y, -1.6], {"color": [0.5, 0.35, 0.2]}) for y in (0.5, 0.9, 1.3, 1.7)),
        *(
            box([0.2, 0.25, 0.05], [1.35, 1.04, 0.11 * i - 2.2], matte([0.1 + 0.07 * i, 0.2, 0.6 - 0.05 * i]))
            for i in range(9)
        ),
    ]
    study = [
        floor(checker(30, [0.5, 0.45, 0.4], 0.25) | {"roughness": 0.25}),
        *(
            box([0.1, height, depth], [-1.55, y, z])
            for height, depth, y, z in [(1, 6, 0.5, 0), (0.5, 6, 2.25, 0), (1, 1.2, 1.5, -2.4), (1, 3.6, 1.5, 1.2)]
        ),
        box([0.04, 1, 0.04], [-1.55, 1.5, -1.2]),
        box([0.8, 0.04, 1.3], [-1, 0.75, -1.3], {"color": 0.7, "roughness": 0.35}),
        *(box([0.7, 0.73, 0.04], [-1, 0.365, z], matte(0.5)) for z in (-1.9, -0.7)),
        model("sharp/tumbler.glb", [-0.9, 0.773, -1], 0.3, GLASS),
        shape("sphere", 0.3, [0.4, 0.3, -2.2], {"color": [0.1, 0.5, 0.2], "roughness": 0.4}),
    ]
    hall = [
        floor({"color": [0.3, 0.3, 0.33], "roughness": 0.18}),
        box([0.1, 2.5, 6], [-1.55, 1.25, 0], matte([0.2, 0.35, 0.55])),
        shape("plane", [0.5, 1.2], [0, 2.49, -1], glow([1, 0.95, 0.85], 9), [180, 0, 0]),
        box([1.2, 1.6, 0.02], [-0.4, 1.2, -2.98], {"color": 0.9, "metallic": 1, "roughness": 0}),
        shape("box", [0.6, 0.7, 0.6], [0, 0.35, -0.8], matte(0.8), [0, 25, 0]),
        model("models/DamagedHelmet.glb", [0, 1, -0.8], 0.33),
    ]
    lamp = {"type": "point", "position": [1.25, 1.9, 0.3], "intensity": 0.25, "size": 0.05, "color": [1, 0.7, 0.4]}
    cylinder = {"type": "cylinder", "radius": 0.17, "height": 0.8, "segments": 128}
    glassware = [
        floor(checker(50, [0.6, 0.5, 0.35], [0.25, 0.1, 0.05]) | {"specular": 0}),
        shape("sphere", 0.3, [-0.65, 0.303, 0.2], GLASS),
        shape("sphere", 0.2, [0.6, 0.203, -0.7], GLASS | {"roughness": 0.3}),
        model("sharp/bowl.glb", [0.45, 0.003, 0.2], 0.7, GLASS),
        model("sharp/gem.glb", [-0.1, 0.003, 0.75], 0.4, GLASS | {"ior": 1.8}),
        {"mesh": cylinder, "position": [-0.1, 0.403, -0.4], "material": GLASS},
        shape("quad", [1, 2.5], [2.5, 1.5, 0.5], glow(1, 7), [0, -90, 0]),
    ]
    finishes = [(0.9, 0.05), ([0.95, 0.7, 0.3], 0.2), ([0.9, 0.5, 0.4], 0.35), (0.6, 0.55)]
    metals = [
        floor(checker(20, 0.55, [0.3, 0.35, 0.45]) | {"roughness": 0.6}),
        *(
            shape("sphere", 0.22, [0.52 * i - 0.8, 0.222, 0.4], {"color": color, "metallic": 1, "roughness": roughness})
            for i, (color, roughness) in enumerate(finishes)
        ),
        model("sharp/bowl.glb", [0.5, 0.003, -0.6], 0.8, {"color": [0.8, 0.1, 0.1], "roughness": 0.12}),
        model("models/MaterialsVariantsShoe/MaterialsVariantsShoe.gltf", [-0.5, 0, -0.5], 3.5),
    ]
    yard = [
        floor(matte(0.55), 14),
        model("models/CesiumMilkTruck.glb", [-0.3, 0, 0], 0.4),
        *(box([0.05, 1.1, 0.05], [1, 0.55, 0.2 * i - 1.5], matte(0.8)) for i in range(12)),
        box([3, 1.6, 0.1], [0, 0.8, -1.7], matte([0.6, 0.3, 0.2])),
        box([3, 0.05, 1], [0, 1.62, -1.25], matte(0.5)),
    ]
    return {
        "study": scene(
            [0.3, 1.5, 2.4],
            [-0.1, 1, -2],
            50,
            room + study,
            environment={"color": [4, 4.6, 5.5]},
            lights=[sun([1, -0.6, 0.15], 4, 0.6)],
        ),
        "hall": scene([-0.9, 1.4, 2.5], [0.4, 0.8, -2], 48, room + hall, lights=[lamp]),
        "glassware": scene([0.3, 1.3, 2.9], [0, 0.35, 0], 30, glassware, environment={"color": [0.3, 0.33, 0.4]}),
        "metals": scene(
            [0, 1.2, 3.2], [0, 0.3, 0], 30, metals, environment={"file": str(asset("environments/garden.hdr"))}
        ),
        "yard": scene(
            [2.6, 1.6, 3.6],
            [0, 0.5, 0],
            35,
            yard,
            environment={"color": [0.25, 0.32, 0.45]},
            lights=[sun([-0.8, -0.8, -0.3], 0.9, 3)],
        ),
    }
