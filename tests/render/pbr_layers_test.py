"""Sheen, iridescence, anisotropy and volumes, against the formulas of their KHR_materials_* extensions to glTF."""

from typing import Any

import numpy as np
import pytest
from support.exr import read_exr
from support.gltf import Gltf
from support.program import Scene, Tintype
from support.rays import camera_rays
from support.scenes import flat_view, quad, unit, unlit

NORMAL = np.array([0.0, 0.0, 1.0])
TO_LIGHT = unit([0.3, 0.6, 0.7])
XYZ_TO_RGB = np.array(
    [[3.2404542, -1.5371385, -0.4985314], [-0.9692660, 1.8760108, 0.0415560], [0.0556434, -0.2040259, 1.0572252]]
)


def radiance(tintype: Tintype, scene: Scene) -> np.ndarray:
    assert tintype.run("render", tintype.write("scene.json", scene), "-o", "linear.exr").err == ""
    return read_exr(tintype.folder / "linear.exr")[..., :3]


def sunlit(sheet: Any) -> Scene:
    """A sheet at z = 0 fills the image, and is seen at all angles from head on to over 70 degrees."""
    camera = {"position": [0, -0.7, 1], "target": [0, 0, 0], "fov": 75}
    lights = [{"type": "directional", "direction": -TO_LIGHT}]
    return flat_view([sheet | {"scale": 20}], 32, camera=camera, lights=lights)


TO_EYE = -unit(camera_rays(sunlit({}))[1])
HALFWAY = unit(TO_EYE + TO_LIGHT)


def lit_by(brdf: np.ndarray) -> np.ndarray:
    """A light of intensity 1 gives an irradiance of pi."""
    return np.pi * TO_LIGHT[2] * brdf


def dot(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.sum(a * b, -1, keepdims=True)


def schlick(f0: Any, cosine: np.ndarray) -> np.ndarray:
    return f0 + (1 - np.asarray(f0)) * (1 - cosine) ** 5


def specular_brdf(roughness: float, strength: float = 0, degrees: float = 0) -> np.ndarray:
    """Without Fresnel's term. With no strength, it is the lobe of glTF's core."""
    along = np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees)), 0])
    across = np.cross(NORMAL, along)
    narrow = roughness**2
    wide = narrow * (1 - strength**2) + strength**2
    slopes = (dot(HALFWAY, along) / wide) ** 2 + (dot(HALFWAY, across) / narrow) ** 2 + dot(HALFWAY, NORMAL) ** 2
    distribution = 1 / (np.pi * wide * narrow * slopes**2)

    def smith_lambda(way: np.ndarray) -> np.ndarray:
        spread = (wide * dot(way, along)) ** 2 + (narrow * dot(way, across)) ** 2
        return (np.sqrt(1 + spread / dot(way, NORMAL) ** 2) - 1) / 2

    masking = 1 / (1 + smith_lambda(TO_EYE) + smith_lambda(TO_LIGHT))
    return distribution * masking / (4 * dot(TO_EYE, NORMAL) * TO_LIGHT[2])


def sheen_brdf(roughness: float, to_eye: np.ndarray, to_light: np.ndarray) -> np.ndarray:
    """The Charlie distribution, with the simpler of the extension's two visibility terms."""
    power = 1 / roughness**2
    sine = np.linalg.norm(unit(to_eye + to_light)[..., :2], axis=-1, keepdims=True)
    eye, light = to_eye[..., 2:], to_light[..., 2:]
    return (2 + power) * sine**power / (2 * np.pi) / (4 * (light + eye - light * eye))


def spectral_response(metres: np.ndarray, shift: np.ndarray) -> np.ndarray:
    """The Fourier transform of the colour matching functions, as the extension fits it with four Gaussians."""
    gaussians = [
        (0, 5.4856e-13, 1.6810e6, 4.3278e9),
        (0, 9.7470e-14, 2.2399e6, 4.5282e9),
        (1, 4.4201e-13, 1.7953e6, 9.3046e9),
        (2, 5.2481e-13, 2.2084e6, 6.6121e9),
    ]
    phase, xyz = 2 * np.pi * metres[..., 0], np.zeros((*metres.shape[:-1], 3))
    for channel, peak, middle, variance in gaussians:
        envelope = peak * np.sqrt(2 * np.pi * variance) * np.exp(-variance * phase**2)
        xyz[..., channel] += envelope * np.cos(middle * phase + shift[channel])
    return xyz / 1.0685e-7 @ XYZ_TO_RGB.T


def iridescent_fresnel(film_ior: float, nanometres: float, base_f0: np.ndarray) -> np.ndarray:
    """At the angle between the view and the normal."""
    outer = dot(TO_EYE, NORMAL)
    inner = np.cos(np.arcsin(np.sin(np.arccos(outer)) / film_ior))
    base_ior = (1 + np.sqrt(base_f0)) / (1 - np.sqrt(base_f0))
    r12 = schlick(((film_ior - 1) / (film_ior + 1)) ** 2, outer)
    r23 = schlick(((base_ior - film_ior) / (base_ior + film_ior)) ** 2, inner)
    path = 2 * film_ior * nanometres * 1e-9 * inner
    shift = np.pi + np.where(base_ior < film_ior, np.pi, 0)
    returned = (1 - r12) ** 2 * r23 / (1 - r12 * r23)
    fringes = sum((r12 * r23) ** (m / 2) * 2 * spectral_response(m * path, m * shift) for m in (1, 2))
    return np.maximum(r12 + returned + (returned - (1 - r12)) * fringes, 0)


def assert_reflects(image: np.ndarray, single_bounce: np.ndarray, f0: Any) -> None:
    """tintype adds the later bounces, which glTF leaves out. At a roughness of 0.3, the first loses under 7%."""
    most_gain = 1 + 0.07 * (np.asarray(f0) + 1 / 21)
    assert np.all(image >= single_bounce * 0.998 - 1e-5)
    assert np.all(image <= single_bounce * 1.002 * most_gain + 1e-5)


@pytest.mark.parametrize("roughness", [0.3, 0.6, 1])
def test_sheen_is_the_charlie_lobe(tintype: Tintype, roughness: float) -> None:
    color = np.array([0.9, 0.5, 0.1])
    material = {"color": 0, "specular": 0, "sheen_color": color, "sheen_roughness": roughness}
    brdf = color * sheen_brdf(roughness, TO_EYE, TO_LIGHT)
    np.testing.assert_allclose(radiance(tintype, sunlit(quad(material))), lit_by(brdf), rtol=0.005, atol=1e-5)


def test_sheen_dims_the_base_by_the_albedo_that_it_shows_under_an_even_sky(tintype: Tintype) -> None:
    sheen = {"specular": 0, "sheen_color": [0.5, 0.9, 0.1], "sheen_roughness": 0.6}
    white, black = (sunlit(quad(sheen | {"color": color})) for color in (1, 0))
    albedo = radiance(tintype, black | {"lights": [], "environment": {"color": 1}}).max(-1, keepdims=True)
    assert albedo.max() > 0.3
    base = radiance(tintype, white) - radiance(tintype, black)
    np.testing.assert_allclose(base, lit_by((1 - albedo) / np.pi).repeat(3, -1), rtol=0.005)


@pytest.mark.parametrize(
    ("strength", "film_ior", "nanometres", "metal"),
    [(1, 1.3, 400, None), (1, 1.8, 250, None), (0.5, 1.8, 550, None), (1, 1.5, 300, [0.6, 0.4, 0.2])],
)
def test_iridescence_replaces_fresnels_term(
    tintype: Tintype, strength: float, film_ior: float, nanometres: float, metal: Any
) -> None:
    film = {"iridescence": strength, "iridescence_ior": film_ior, "iridescence_thickness": [100, nanometres]}
    material = {"color": metal or 0, "metallic": 1 if metal else 0, "roughness": 0.3} | film
    f0 = np.array(metal or [0.04] * 3)
    plain = schlick(f0, dot(TO_EYE, HALFWAY))
    fresnel = plain + strength * (iridescent_fresnel(film_ior, nanometres, f0) - plain)
    assert_reflects(radiance(tintype, sunlit(quad(material))), lit_by(fresnel * specular_brdf(0.3)), f0)


def test_the_base_gets_what_the_films_strongest_channel_leaves(tintype: Tintype) -> None:
    film = {"roughness": 0.1, "iridescence": 1, "iridescence_ior": 2, "iridescence_thickness": [100, 300]}
    white, black = (radiance(tintype, sunlit(quad(film | {"color": color}))) for color in (1, 0))
    left = 1 - iridescent_fresnel(2, 300, np.full(3, 0.04)).max(-1, keepdims=True)
    np.testing.assert_allclose(white - black, lit_by(left / np.pi).repeat(3, -1), rtol=0.005)


@pytest.mark.parametrize(("strength", "degrees"), [(0.5, 0), (0.7, 30), (1, 115)])
def test_anisotropy_stretches_the_lobe_along_its_rotation(tintype: Tintype, strength: float, degrees: float) -> None:
    f0 = np.array([0.6, 0.4, 0.2])
    material = {"color": f0, "metallic": 1, "roughness": 0.3, "anisotropy": strength, "anisotropy_rotation": degrees}
    brdf = schlick(f0, dot(TO_EYE, HALFWAY)) * specular_brdf(0.3, strength, degrees)
    assert_reflects(radiance(tintype, sunlit(quad(material))), lit_by(brdf), f0)


@pytest.mark.parametrize("has_tangents", [True, False])
def test_a_models_anisotropy_texture_turns_and_scales_the_lobe(tintype: Tintype, has_tangents: bool) -> None:
    model, f0, texel = Gltf(), [0.6, 0.4, 0.2], np.array([230, 204, 153])
    grain = {"anisotropyStrength": 0.9, "anisotropyRotation": 0.4, "anisotropyTexture": model.texture([[texel]])}
    material = {
        "pbrMetallicRoughness": {"baseColorFactor": [*f0, 1], "roughnessFactor": 0.3},
        "extensions": {"KHR_materials_anisotropy": grain},
    }
    model.node(model.quad(material, **({"TANGENT": model.accessor([[1, 0, 0, 1]] * 4)} if has_tangents else {})))
    tintype.write("brushed.glb", model.glb())
    x, y, _ = texel / 255 * 2 - 1
    lobe = specular_brdf(0.3, 0.9 * texel[2] / 255, np.degrees(np.arctan2(y, x) + 0.4))
    image = radiance(tintype, sunlit({"model": "brushed.glb"}))
    assert_reflects(image, lit_by(schlick(f0, dot(TO_EYE, HALFWAY)) * lobe), f0)


@pytest.mark.parametrize(
    ("volume", "scale", "metres"),
    [
        ({"thickness": 0}, 1, 0),
        ({"thickness": 0.4}, 1, 0.4),
        ({"thickness": 0.3}, 3, 0.9),
        ({"thickness": 1, "thickness_map": "fifth.png"}, 1, 0.2),
    ],
)
def test_a_volume_absorbs_by_beers_law(tintype: Tintype, volume: Any, scale: float, metres: float) -> None:
    tintype.write("fifth.png", np.array([[[255, 51, 0]]]))
    color = np.array([0.9, 0.5, 0.1])
    material = {"transmission": 1, "roughness": 0, "attenuation_color": color, "attenuation_distance": 0.4} | volume
    objects = [quad(unlit(), position=[0, 0, -2], scale=2), quad(material, scale=scale)]
    image = radiance(tintype, flat_view(objects, environment={"color": 0}))
    np.testing.assert_allclose(image[8, 8], (1 - 0.04) * color ** (metres / 0.4), rtol=0.005)


def test_sheen_shows_under_an_ambient_light_as_under_an_even_sky(tintype: Tintype) -> None:
    velvet = sunlit(quad({"color": 0, "specular": 0, "sheen_color": 1, "sheen_roughness": 0.6}))
    under_sky = radiance(tintype, velvet | {"lights": [], "environment": {"color": 1}})
    assert under_sky.min() > 0.02
    np.testing.assert_allclose(radiance(tintype, velvet | {"lights": ["ambient"]}), under_sky, atol=1e-4)
