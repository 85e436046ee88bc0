from typing import Any

import numpy as np
import pytest
from support.program import Tintype
from support.rays import away_from_edges, camera_rays, see
from support.scenes import assert_levels, flat_points, flat_view, quad, to_srgb, unit, unlit

HEAD_ON = {"type": "directional", "direction": [0, 0, -1]}


@pytest.mark.parametrize("kind", ["phong", "pbr"])
def test_red_ambient_light_on_grey(tintype: Tintype, kind: str) -> None:
    scene = flat_view([quad({"type": kind, "color": 0.5})], lights=[{"type": "ambient", "color": [1, 0, 0]}])
    assert_levels(tintype.render(scene), to_srgb([0.5, 0, 0]), 0.5)


@pytest.mark.parametrize("material", ["phong", {"roughness": 1}])
@pytest.mark.parametrize("light", [HEAD_ON, {"type": "point", "position": [0, 0, 1]}])
def test_intensity_is_the_brightness_of_a_white_matte_surface(tintype: Tintype, material: Any, light: Any) -> None:
    image = tintype.render(flat_view([quad(material)], 33, lights=[light | {"intensity": 0.6}]))
    assert_levels(image[16, 16], to_srgb(0.6))


@pytest.mark.parametrize("count", [1, 4, 5, 40])
def test_phong_follows_its_formula_for_any_number_of_lights(tintype: Tintype, count: int) -> None:
    places = np.random.default_rng(count).uniform([-1, -1, 0.5], [1, 1, 1], (count, 3))
    lights = [{"type": "point", "position": list(p), "intensity": 0.3 / count, "range": 1.6} for p in places]
    color, ambient, specular = np.array([0.8, 0.4, 0.1]), np.array([0.1, 0.2, 0.3]), 0.7
    material = {"type": "phong", "color": list(color), "ambient": list(ambient), "specular": specular, "shininess": 9}
    image = tintype.render(flat_view([quad(material | {"emissive": 0.02})], 32, lights=[*lights, "ambient"]))

    expected = 0.02 + ambient
    for place in places:
        offset = place - flat_points(32)
        distance = np.linalg.norm(offset, axis=-1, keepdims=True)
        cosine = unit(offset)[..., 2:]  # Seen along the normal, R.V equals N.l.
        light = 0.3 / count / distance**2 * np.clip(1 - (distance / 1.6) ** 4, 0, 1)
        expected = expected + light * (color * cosine + specular * cosine**9)
    assert_levels(image, to_srgb(expected))


def test_spot_light_fades_between_its_angles(tintype: Tintype) -> None:
    spot = {"type": "spot", "position": [0, 0, 1], "direction": [0, 0, -1], "inner_angle": 10, "outer_angle": 25}
    offset = np.array([0, 0, 1]) - flat_points(48)
    cosine = unit(offset)[..., 2:]
    inner, outer = np.cos(np.radians([10, 25]))
    expected = cosine / np.sum(offset**2, -1, keepdims=True) * np.clip((cosine - outer) / (inner - outer), 0, 1) ** 2
    assert_levels(tintype.render(flat_view([quad("phong")], 48, lights=[spot])), to_srgb(expected))


def test_vertex_shading_misses_a_light_between_the_vertices(tintype: Tintype) -> None:
    light = {"type": "point", "position": [0, 0, 0.5], "intensity": 0.2}
    at_corners = 0.2 * 0.5 / 0.75**1.5
    for shading in ["vertex", "flat"]:
        image = tintype.render(flat_view([quad({"type": "phong", "shading": shading})], lights=[light]))
        assert_levels(image, to_srgb(at_corners))


def test_flat_shading_gives_each_face_one_colour(tintype: Tintype) -> None:
    def shades(shading: str) -> int:
        ball = {"mesh": {"type": "sphere", "segments": 6}, "material": {"type": "phong", "shading": shading}}
        return len(
            np.unique(tintype.render(flat_view([ball], 64, lights=[HEAD_ON | {"direction": [-1, -2, -3]}]))[..., 0])
        )

    assert shades("flat") <= 10
    assert shades("vertex") > 100


@pytest.mark.parametrize("metallic", [0, 1])
def test_pbr_follows_the_gltf_formula(tintype: Tintype, metallic: int) -> None:
    color, alpha, to_light = np.array([0.9, 0.5, 0.2]), 0.3**2, unit([1, 1, 2])
    ball = {
        "mesh": {"type": "sphere", "segments": 256},
        "material": {"color": list(color), "metallic": metallic, "roughness": 0.3},
    }
    scene = flat_view([ball], 64, lights=[{"type": "directional", "direction": list(-to_light), "intensity": 0.5}])
    hits = see(scene)
    halfway = unit(to_light + [0, 0, 1])
    n_l, n_v, n_h = (np.clip(hits.normal @ v, 1e-6, 1)[..., None] for v in (to_light, [0, 0, 1], halfway))
    distribution = alpha**2 / (np.pi * (n_h**2 * (alpha**2 - 1) + 1) ** 2)
    visibility = 0.5 / (
        n_l * np.sqrt(n_v**2 * (1 - alpha**2) + alpha**2) + n_v * np.sqrt(n_l**2 * (1 - alpha**2) + alpha**2)
    )
    f0 = color if metallic else 0.04
    fresnel = f0 + (1 - f0) * (1 - halfway[2]) ** 5
    brdf = fresnel * distribution * visibility + (1 - metallic) * (1 - fresnel) * color / np.pi
    facing = n_v[..., 0] > 0.6  # Toward the rim, the energy that the coating takes differs from glTF's simple mix.
    assert_levels(tintype.render(scene)[facing], to_srgb(0.5 * np.pi * brdf * n_l)[facing], 3)


def test_back_faces_are_lit_from_their_own_side_or_culled(tintype: Tintype) -> None:
    turned = {"rotation": [0, 180, 0]}
    assert_levels(tintype.render(flat_view([quad("phong", **turned)], lights=[HEAD_ON])), 255)
    one_sided = unlit(double_sided=False)
    assert_levels(tintype.render(flat_view([quad(one_sided, **turned)]), warns=True), 0)
    assert_levels(tintype.render(flat_view([quad(one_sided, scale=[-1, 1, 1])])), 255)


FOGS = {
    "linear": ({"start": 2, "end": 9}, lambda d: np.clip((9 - d) / 7, 0, 1)),
    "exp": ({"density": 0.2}, lambda d: np.exp(-0.2 * d)),
    "exp2": ({"density": 0.2}, lambda d: np.exp(-((0.2 * d) ** 2))),
}


@pytest.mark.parametrize("kind", FOGS)
@pytest.mark.parametrize("distance", ["planar", "radial"])
@pytest.mark.parametrize("color", [{"color": [0, 0.2, 1]}, {}])
def test_fog_factor_at_known_depths(tintype: Tintype, kind: str, distance: str, color: Any) -> None:
    settings, factor = FOGS[kind]
    scene = {
        "image": {"width": 64, "height": 48, "samples": 1},
        "background": [0.3, 0.6, 0.1],
        "camera": {"position": [0, 1, 0], "target": [0, 0, -3], "fov": 70},
        "objects": [{"mesh": {"type": "plane", "size": 30}, "material": unlit([1, 0.5, 0])}],
        "fog": {"type": kind, "distance": distance} | settings | color,
    }
    hits = see(scene)
    depth = hits.distance * (np.linalg.norm(camera_rays(scene)[1], axis=-1) if distance == "radial" else 1)
    share = factor(depth)[..., None]
    expected = share * [1, 0.5, 0] + (1 - share) * color.get("color", scene["background"])
    expected[hits.number == 0] = scene["background"]
    sure = away_from_edges(hits.number, 1)
    assert_levels(tintype.render(scene)[sure], to_srgb(expected)[sure])


def test_a_pane_in_colourless_fog_fades_to_the_background_not_to_what_is_behind(tintype: Tintype) -> None:
    objects = [quad(unlit([1, 0, 0])), quad(unlit([0, 1, 0], opacity=0.5), position=[0, 0, 2])]
    image = tintype.render(flat_view(objects, background=[0, 0, 1], fog={"type": "linear", "end": 10}))
    assert_levels(image, to_srgb(0.5 * np.array([0, 0.7, 0.3]) + 0.5 * np.array([0.5, 0, 0.5])))
