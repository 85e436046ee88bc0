from typing import Any

import numpy as np
import pytest
from support.environments import directions, radiance_file, solid_angles, sunny_sky
from support.exr import Part, write_exr
from support.program import Tintype
from support.rays import away_from_edges, camera_rays, rotation, see
from support.scenes import assert_levels, flat_view, to_linear, to_srgb, unit


def ball(**material: Any) -> dict[str, Any]:
    return {"mesh": {"type": "sphere", "segments": 128}, "material": material}


@pytest.mark.parametrize("metallic", [0, 0.5, 1])
@pytest.mark.parametrize("roughness", [0, 0.25, 0.6, 1])
def test_a_white_sphere_vanishes_in_a_uniform_environment(tintype: Tintype, metallic: float, roughness: float) -> None:
    tintype.write("grey.hdr", radiance_file(np.full((16, 32, 3), 0.5)))
    for environment in [{"file": "grey.hdr"}, {"color": 0.5}]:
        scene = flat_view(
            [ball(metallic=metallic, roughness=roughness)], 48, 4, environment=environment, background=0.5
        )
        assert_levels(tintype.render(scene), to_srgb(0.5))


@pytest.mark.parametrize("turn", [0, 70])
def test_mirrors_and_the_background_follow_the_mapping(tintype: Tintype, turn: float) -> None:
    tintype.write("axes.hdr", radiance_file(directions(64) * 0.4 + 0.5))
    scene = {
        "image": {"width": 64, "height": 64, "samples": 1},
        "background": "environment",
        "camera": {"position": [1, 0.6, 1], "fov": 70},
        "environment": {"file": "axes.hdr", "rotation": turn, "intensity": 0.8},
        "objects": [ball(metallic=1, roughness=0)],
    }
    hits, rays = see(scene), unit(camera_rays(scene)[1])
    seen = rays - 2 * hits.normal * np.sum(rays * hits.normal, -1, keepdims=True)
    sure = away_from_edges(hits.number)
    assert_levels(tintype.render(scene)[sure], to_srgb(0.8 * (seen @ rotation([0, turn, 0]) * 0.4 + 0.5))[sure], 2.5)


def test_diffuse_light_is_the_integral_over_a_sky_with_a_sun(tintype: Tintype) -> None:
    sky = sunny_sky(128, unit([1, 1, 1]), sun_radiance=256)
    tintype.write("sun.hdr", radiance_file(sky))
    scene = flat_view([ball(type="phong")], 24, environment={"file": "sun.hdr"})
    hits = see(scene)
    cosines = np.maximum(hits.normal @ directions(128).reshape(-1, 3).T, 0)
    expected = cosines @ (sky * solid_angles(128)[..., None]).reshape(-1, 3) / np.pi
    sure = (hits.number > 0) & away_from_edges(hits.number, 1)
    assert np.abs(to_linear(tintype.render(scene)[..., :3]) - expected)[sure].max() < 0.02


@pytest.mark.parametrize("roughness", [0.35, 0.5])
def test_a_sun_in_the_environment_shines_like_a_directional_light(tintype: Tintype, roughness: float) -> None:
    sun = unit([0.2, 0.3, 1])
    sky = sunny_sky(256, sun, sun_radiance=16, sky=0)
    tintype.write("sun.hdr", radiance_file(sky))
    light = {
        "type": "directional",
        "direction": list(-sun),
        "intensity": np.sum(sky[..., 0] * solid_angles(256)) / np.pi,
    }
    lit = [
        to_linear(tintype.render(flat_view([ball(metallic=1, roughness=roughness)], 48, **source))[..., 0])
        for source in ({"environment": {"file": "sun.hdr"}}, {"lights": [light]})
    ]
    assert lit[0].max() == pytest.approx(lit[1].max(), rel=0.2)
    assert lit[0].sum() == pytest.approx(lit[1].sum(), rel=0.2)


def test_an_ordinary_image_is_decoded_from_srgb(tintype: Tintype) -> None:
    tintype.write("plain.png", np.full((5, 7, 3), [200, 120, 40]))
    assert_levels(
        tintype.render(flat_view([ball(type="phong")], environment={"file": "plain.png"}))[8, 8], [200, 120, 40]
    )


@pytest.mark.parametrize("azimuth", [30, 120, 210, 300])
def test_the_studio_shows_a_shape_from_every_side(tintype: Tintype, azimuth: float) -> None:
    scene = {"background": "transparent", "camera": {"azimuth": azimuth}, "objects": [ball(color=0.7)]}
    image = tintype.render(scene, "--size", "48x48")
    levels = image[image[..., 3] == 255][:, 0]
    assert 90 < np.percentile(levels, 5) < np.percentile(levels, 95) - 30 < 225


@pytest.mark.parametrize("trace", [True, False])
def test_an_infinite_texel_counts_as_the_largest_half_float(tintype: Tintype, trace: bool) -> None:
    def picture(texel: float) -> np.ndarray:
        sky = np.full((32, 64), 0.2)
        sky[8, 40] = texel
        write_exr(tintype.folder / "sky.exr", Part(dict.fromkeys("RGB", sky), "", (0, 0, 64, 32), (0, 0, 64, 32)))
        environment = {"file": "sky.exr", "intensity": 0.003}
        scene = {"image": {"width": 24, "height": 24}, "environment": environment, "objects": [ball()], "trace": trace}
        return tintype.render(scene)

    assert (picture(np.inf) == picture(65504)).all()
    assert (picture(np.inf) != picture(30000)).any()
