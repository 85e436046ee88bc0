"""Shadows against the ray caster, and the ways to light a scene against each other."""

from typing import Any

import numpy as np
import pytest
from support.program import Scene, Tintype
from support.rays import away_from_edges, cast, face_labels, see
from support.scenes import assert_levels, to_linear, to_srgb, unit

AMBIENT = 0.1
FLOOR = {"mesh": {"type": "plane", "size": 12}}
BOXES = [
    {"mesh": "box", "position": [0, 0.5, 0], "rotation": [0, 25, 0]},
    {"mesh": "box", "position": [-1.6, 0.9, 0.6], "scale": [0.4, 1.8, 0.4]},
    {"mesh": "box", "position": [1.3, 1.2, 1], "rotation": [20, 40, 10], "scale": [1, 0.1, 0.7]},
]
LIGHTS = {
    "high sun": {"type": "directional", "direction": [-0.4, -1, 0.3]},
    "low sun": {"type": "directional", "direction": [1, -0.15, 0.4]},
    "high lamp": {"type": "point", "position": [1, 4, -1], "intensity": 10},
    "low lamp": {"type": "point", "position": [-1, 0.6, 2.2], "intensity": 6},
    "spot": {"type": "spot", "position": [2, 5, -1], "inner_angle": 70, "outer_angle": 75, "intensity": 16},
}
KINDS = {
    "directional": [True, "map", "cascaded", "volume"],
    "point": [True, "map", "paraboloid", "volume"],
    "spot": ["map", "volume"],
}


def boxes_under(light: Any, shadow: Any, objects: Any = (FLOOR, *BOXES), **more: Any) -> Scene:
    return {
        "image": {"width": 320, "height": 240, "samples": 1},
        "background": 0,
        "camera": {"position": [2, 4, 6], "target": [0, 0.4, 0]},
        "lights": [{"type": "ambient", "color": AMBIENT}, light | {"shadow": shadow}],
        "objects": [{"material": {"type": "phong", "color": 0.8}} | item for item in objects],
    } | more


def traced(scene: Scene, casters: Any = None) -> tuple[np.ndarray, np.ndarray]:
    """The image's levels, and the pixels that lie over two from any edge."""
    hits, light = see(scene), scene["lights"][1]
    if "position" in light:
        to_light = light["position"] - hits.position
        strength, reach = light["intensity"] / np.sum(to_light**2, -1), 1
    else:
        to_light = np.broadcast_to(-unit(light["direction"]), hits.position.shape)
        strength, reach = 1, np.inf
    facing = np.maximum(np.sum(unit(to_light) * hits.normal, -1), 0)
    blocker = cast(casters or scene["objects"], hits.position + hits.normal * 1e-6, to_light)
    is_lit = (blocker.distance >= reach) & (facing > 0)
    levels = to_srgb(0.8 * (AMBIENT + strength * facing * is_lit) * (hits.number > 0))
    return levels, away_from_edges(face_labels(hits) * 2 + is_lit)


def agreement(image: np.ndarray, scene: Scene, within: float = 2, casters: Any = None) -> float:
    levels, is_clear = traced(scene, casters)
    return np.mean(np.abs(image[..., 0] - levels)[is_clear] <= within)


@pytest.mark.parametrize(("name", "kind"), [(name, kind) for name in LIGHTS for kind in KINDS[LIGHTS[name]["type"]]])
def test_shadows_match_a_ray_cast(tintype: Tintype, name: str, kind: str | bool) -> None:
    scene = boxes_under(LIGHTS[name], kind)
    assert agreement(tintype.render(scene), scene) >= 0.997


def test_the_ray_cast_tells_when_shadows_are_missing(tintype: Tintype) -> None:
    scene = boxes_under(LIGHTS["high sun"], False)
    assert agreement(tintype.render(scene), scene) < 0.99


@pytest.mark.parametrize("scale", [1e-5, 1e3])
@pytest.mark.parametrize("name", ["low sun", "high lamp"])
def test_the_default_needs_no_tuning_at_any_scale(tintype: Tintype, name: str, scale: float) -> None:
    scene, light = boxes_under(LIGHTS[name], True), LIGHTS[name] | {"shadow": True}
    if "position" in light:
        light |= {"position": np.multiply(light["position"], scale), "intensity": light["intensity"] * scale**2}
    scaled = scene | {
        "camera": {key: np.multiply(value, scale) for key, value in scene["camera"].items()},
        "lights": [scene["lights"][0], light],
        "objects": [{"scale": scale, "children": scene["objects"]}],
    }
    assert agreement(tintype.render(scaled), scene) >= 0.997


@pytest.mark.parametrize("kind", [True, "cascaded"])
def test_shadows_are_sharp_near_and_present_far(tintype: Tintype, kind: str | bool) -> None:
    far = [{"mesh": "box", "position": [z / 4, z / 16, -z], "scale": z / 8} for z in (15, 60, 240)]
    objects = [{"mesh": {"type": "plane", "size": 500}}, *BOXES, *far]
    camera = {"position": [0, 3, 6], "target": [0, 1.5, 0]}
    scene = boxes_under({"type": "directional", "direction": [-1, -0.8, 0.8]}, kind, objects, camera=camera)
    assert agreement(tintype.render(scene), scene) >= 0.997


def test_volumes_hold_with_the_camera_in_shadow_and_an_open_mesh(tintype: Tintype) -> None:
    roof = {"mesh": {"type": "plane", "size": 3}, "position": [2.8, 6, 5.4]}
    scene = boxes_under(LIGHTS["high sun"], "volume", [FLOOR, *BOXES, roof])
    assert agreement(tintype.render(scene), scene) >= 0.997


def test_planar_shadows_darken_once_where_they_overlap(tintype: Tintype) -> None:
    scene = boxes_under(LIGHTS["high sun"], "planar", [FLOOR, *BOXES, {"mesh": "box", "position": [0.6, 2, -0.3]}])
    levels, is_clear = traced(scene)
    on_floor = is_clear & (see(scene).number == 1)
    assert_levels(tintype.render(scene)[on_floor], levels[on_floor][:, None], 2)


def test_a_blob_lies_under_its_object_and_fades(tintype: Tintype) -> None:
    scene = boxes_under(LIGHTS["high sun"], "blob", [FLOOR, {"mesh": "sphere", "position": [0, 0.8, 0]}])
    hits, image = see(scene), tintype.render(scene)[..., 0]
    radius = np.where(hits.number == 1, np.linalg.norm(hits.position, axis=-1), np.nan)
    rings = [image[(radius > start) & (radius < start + 0.1)].mean() for start in (0.1, 0.5, 2)]
    assert rings[0] + 10 < rings[1] < rings[2] - 5


def test_objects_opt_out_of_casting_and_receiving(tintype: Tintype) -> None:
    light = LIGHTS["high sun"]
    scene = boxes_under(light, True, [FLOOR, BOXES[0] | {"cast_shadows": False}, BOXES[1]])
    assert agreement(tintype.render(scene), scene, casters=[FLOOR, BOXES[1]]) >= 0.997
    scene = boxes_under(light, True, [FLOOR | {"receive_shadows": False}, BOXES[0]])
    assert agreement(tintype.render(scene), scene, casters=[FLOOR]) >= 0.997


def test_a_masked_surface_casts_its_cut_out(tintype: Tintype) -> None:
    tintype.write("half.png", np.array([[[255, 255, 255, 255], [255, 255, 255, 0]]]))
    texture = {"type": "image", "file": "half.png", "filter": "nearest"}
    material = {"type": "phong", "color": 0.8, "texture": texture, "alpha_mode": "mask"}
    masked = {"mesh": {"type": "plane", "size": 2}, "position": [0, 1, 0], "material": material}
    half = {"mesh": {"type": "plane", "size": [1, 2]}, "position": [-0.5, 1, 0]}
    image = tintype.render(boxes_under(LIGHTS["high sun"], True, [FLOOR, masked]))
    assert agreement(image, boxes_under(LIGHTS["high sun"], True, [FLOOR, half])) >= 0.997


def test_a_light_with_a_size_gives_the_mean_of_its_points(tintype: Tintype) -> None:
    light, image = LIGHTS["high lamp"], {"width": 160, "height": 120, "samples": 64}
    scene = boxes_under(light | {"size": 1.5}, True, [FLOOR, BOXES[2]], image=image)
    offsets = unit(np.random.default_rng(1).normal(size=(60, 3))) * 0.75
    points = [scene | {"lights": [None, light | {"position": light["position"] + offset}]} for offset in offsets]
    soft = to_srgb(np.mean([to_linear(traced(each)[0]) for each in points], axis=0))
    penumbra = (np.abs(soft - traced(scene)[0]) > 15) & away_from_edges(face_labels(see(scene)))
    assert penumbra.sum() > 30
    assert np.abs(tintype.render(scene)[..., 0] - soft)[penumbra].mean() < 12


def test_baked_shadows_match_a_ray_cast(tintype: Tintype) -> None:
    scene = boxes_under(LIGHTS["high lamp"], "baked")
    assert agreement(tintype.render(scene), scene, within=4) >= 0.99


def test_a_baked_scene_needs_no_lights(tintype: Tintype) -> None:
    scene = boxes_under(LIGHTS["high sun"], True)
    scene["lights"][0]["color"] = 0
    tintype.run("bake", tintype.write("room.json", scene), "-o", "out")
    assert '"lights": []' in (tintype.folder / "out/room.json").read_text()
    is_clear = traced(scene)[1]
    error = np.abs(tintype.render("out/room.json") - tintype.render(scene, "--trace", "--samples", 1))[is_clear]
    assert np.mean(error.max(-1) <= 4) >= 0.99


def test_one_lights_low_shadow_resolution_leaves_the_others_sharp(tintype: Tintype) -> None:
    scene = boxes_under(LIGHTS["high sun"], True)
    scene["lights"].append(LIGHTS["low sun"] | {"intensity": 0, "shadow": True, "shadow_resolution": 16})
    assert agreement(tintype.render(scene), scene) >= 0.997


def test_a_box_seen_from_inside_keeps_the_sun_out(tintype: Tintype) -> None:
    scene = boxes_under(LIGHTS["high sun"], True, [{"mesh": "box", "scale": 20}, BOXES[0]])
    assert_levels(tintype.render(scene)[..., 0], to_srgb(0.8 * AMBIENT))


def test_a_shadow_catcher_keeps_only_shadows_as_alpha(tintype: Tintype) -> None:
    objects = [FLOOR | {"material": "shadow_catcher"}, *BOXES]
    scene = boxes_under(LIGHTS["high sun"], True, objects, background="transparent")
    levels, is_clear = traced(scene)
    alpha, on_floor = tintype.render(scene)[..., 3], is_clear & (see(scene).number == 1)
    assert alpha[on_floor & (levels > 100)].max() == 0
    assert alpha[on_floor & (levels < 100)].min() > 200


@pytest.mark.parametrize("lighting", ["forward", "deferred"])
def test_hundreds_of_lights_add_up(tintype: Tintype, lighting: str) -> None:
    places = np.random.default_rng(1).uniform([-4, 0.5, -4], [4, 1.5, 4], (300, 3))
    lights = [{"type": "point", "position": place, "intensity": 0.01} for place in places]
    scene = boxes_under({}, False, [FLOOR], lights=lights, lighting=lighting, image={"width": 64, "height": 48})
    hits = see(scene)
    light = sum(0.01 * place[1] / np.linalg.norm(place - hits.position, axis=-1) ** 3 for place in places)
    inside = away_from_edges(hits.number) & (hits.number > 0)
    assert_levels(tintype.render(scene, "--samples", 1)[inside], to_srgb(0.8 * light)[inside][:, None])
