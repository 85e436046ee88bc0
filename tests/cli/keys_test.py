"""The key of --resume and --changed: jobs whose pictures differ never share one."""

import copy
import random
from collections import defaultdict
from typing import Any

import pytest
from PIL import Image
from support.batches import statuses
from support.furniture import chair
from support.models import textured_obj
from support.program import Tintype
from support.scenes import flat_view, quad

FOLDERS = ["a", "b"]
COLORS = ["1 0 0", "0 1 0"]
SHADER = '#include "tint.glsl"\nvoid main() { gl_FragColor = vec4(TINT, 1.0); }'
PATCHES = {
    "parts": {"back": {"visible": False}, "*": {"visible": True}},
    "materials": {"fabric*": {"color": "#0000ff"}, "*": {"color": "#ff0000"}},
}


def first_project() -> dict[str, Any]:
    """Each folder has the same model and the same shader, beside a library and an include of its own."""
    places = [[x, y, 0] for y in (0.3, 0) for x in (-0.3, 0, 0.3)]
    objects = [{"model": f"{folder}/m.obj"} for folder in "aba"]
    objects += [quad({"type": "glsl", "fragment": f"{folder}/s.frag"}) for folder in "aba"]
    objects = [item | {"position": place, "scale": 0.25} for item, place in zip(objects, places, strict=True)]
    seat = {"model": "../chair.gltf", "position": [0, -0.5, 0], "scale": 0.35} | copy.deepcopy(PATCHES)
    files = {"s.json": flat_view([*objects, seat], 24)}
    for folder, color in zip(FOLDERS, COLORS, strict=True):
        files |= {f"{folder}/m.obj": textured_obj(), f"{folder}/s.frag": SHADER} | neighbours(folder, color)
    return files


def neighbours(folder: str, color: str) -> dict[str, str]:
    return {
        f"{folder}/a.mtl": f"newmtl paint\nKd {color}\n",
        f"{folder}/tint.glsl": f"#define TINT vec3({color.replace(' ', ',')})",
    }


def edit(files: dict[str, Any], dice: random.Random) -> None:
    objects, folder = files["s.json"]["objects"], dice.choice(FOLDERS)
    match dice.randrange(5):
        case 0:
            dice.choice(objects[:3])["model"] = f"{folder}/m.obj"
        case 1:
            dice.choice(objects[3:6])["material"]["fragment"] = f"{folder}/s.frag"
        case 2:
            key = dice.choice(list(PATCHES))
            objects[6][key] = dict(reversed(objects[6][key].items()))
        case 3:
            name = dice.choice(["a.mtl", "tint.glsl"])
            files[f"a/{name}"], files[f"b/{name}"] = files[f"b/{name}"], files[f"a/{name}"]
        case 4:
            files.update([dice.choice(list(neighbours(folder, dice.choice(COLORS)).items()))])


def test_whenever_the_picture_differs_so_does_the_key(tintype: Tintype) -> None:
    dice, count = random.Random(1), 120
    tintype.write("in/chair.gltf", chair().embedded())
    for number in range(count):
        files = first_project()
        for _ in range(dice.randrange(4)):
            edit(files, dice)
        for name, content in files.items():
            tintype.write(f"in/{number}/{name}", content)
    tintype.run("render", "in", "-o", "out/")

    pictures = defaultdict(set)
    for number in range(count):
        image = Image.open(tintype.folder / f"out/{number}/s.png")
        pictures[image.text["tintype"].partition("_")[0]].add(image.tobytes())
    assert all(len(of_key) == 1 for of_key in pictures.values())
    assert len(set.union(*pictures.values())) > count / 4, "the edits must show"
    assert len(pictures) < count * 3 / 4, "equal projects in different folders must share a key"


@pytest.mark.parametrize("key", PATCHES)
def test_another_order_of_keys_is_drawn_and_named(tintype: Tintype, key: str) -> None:
    def write(patches: dict[str, Any]) -> None:
        seat = {"model": "../chair.gltf", key: patches}
        tintype.write("scenes/s.json", {"image": {"width": 32, "height": 32}, "objects": [seat]})

    tintype.write("chair.gltf", chair().embedded())
    write(PATCHES[key])
    tintype.run("test", "-u")
    tintype.run("render", "scenes", "--resume")
    write(dict(reversed(PATCHES[key].items())))
    assert "inputs changed: the order of the scene's keys" in tintype.run("test", "--changed", status=1).out
    assert statuses(tintype, "render", "scenes", "--resume") == {"s": "rendered"}
