"""The goldens hold under either kind of lighting, and each can fail."""

import itertools
from typing import Any

import pytest
from support.program import ROOT, Result, Tintype

SCENES = sorted(path.stem for path in (ROOT / "scenes").glob("[!_]*.json"))
# A change that takes away the technique that each scene shows. A variant is told apart from its scene instead.
WITHOUT = {
    "cameras": "/camera/type=perspective /camera/height=null",
    "classic-glsl": "/objects/toon/material/fragment=scenes/glsl/directional.frag",
    "cloth": "/passes/step/uniforms/ball=[0,0,0,0]",
    "compute": "/objects/panel/material/texture=null",
    "deferred": "/passes/blur/repeat=1",
    "depth-of-field": "/camera/aperture=0",
    "effects": "/effects=[]",
    "environment-mapping": "/objects/reflect/material/reflectivity=0",
    "fog": "/fog=null",
    "geometry-shaders": "/objects/normals/geometry=null",
    "glass": "/objects/clear/material/ior=1",
    "grass-and-fur": "/objects/pelt/geometry=null",
    "hooks": "/objects/pillar/material/hooks/vertex=null",
    "instances": "/objects/trees/instances=null",
    "interior": "/trace/bounces=0",
    "many-lights": "/lights/27=null",
    "mirror": "/objects/mirror/material/type=unlit",
    "motion-blur": "/camera/shutter=0",
    "particles": "/objects/sparks/geometry=null",
    "pbr": "/objects/1/material/metallic=0",
    "pbr-layers": "/objects/coat/material/clearcoat=0",
    "perspective-correction": "/objects/noperspective/material/interpolation=smooth",
    "phong": "/objects/vertex/material/shading=pixel",
    "primitives": "/objects/cone/mesh=cylinder",
    "procedural": "/objects/marble/material/texture=noise",
    "relief": "/objects/parallax/material/parallax=null",
    "shadertoy": "/time=0",
    "shadow-catcher": "/lights/sun/shadow=false",
    "shadows": "/lights/sun/shadow=false",
    "showcase": "/trace=false",
    "terrain": "/objects/land/mesh/octaves=3",
    "tessellation": "/objects/smooth/material/smoothing=0",
    "toon": "/objects/ball/material/outline_width=0",
    "transparency": "/objects/green/material/opacity=1",
    "triplanar": "/objects/triplanar/material/projection=planar",
    "water": "/objects/sea/material/wave_height=0",
}


def run_scene_tests(tintype: Tintype, scene: str, *arguments: Any, status: int) -> Result:
    """With the tolerant rule, so that the verdict is the same on the goldens' own platform as on any other."""
    options = ["--out", tintype.folder / "results", "--tolerance", 1]
    return tintype.run("test", f"scenes/{scene}.json", *options, *arguments, cwd=ROOT, status=status)


# Rays or the scene's own shaders light these, so the choice does not apply.
@pytest.mark.parametrize("scene", sorted(set(SCENES) - {"cloth", "deferred", "interior", "shadertoy", "showcase"}))
def test_the_other_kind_of_lighting_gives_the_same_picture(tintype: Tintype, scene: str) -> None:
    other = "forward" if scene == "many-lights" else "deferred"
    run_scene_tests(tintype, scene, "--set", f"/lighting={other}", status=0)


@pytest.mark.parametrize("scene", SCENES)
def test_a_golden_fails_without_its_technique(tintype: Tintype, scene: str) -> None:
    changes = itertools.chain.from_iterable(("--set", change) for change in WITHOUT[scene].split())
    assert "FAILED" in run_scene_tests(tintype, scene, "--only", scene, *changes, status=1).out


@pytest.mark.parametrize("variant", sorted(path.stem for path in (ROOT / "golden").glob("*@*.png")))
def test_a_variants_golden_fails_without_its_technique(tintype: Tintype, variant: str) -> None:
    scene = variant.split("@")[0]
    # These are meant to look like their scene, so they are held against it without the technique.
    if variant.split("@")[1] in ("fast", "cascaded", "volume", "planar", "baked"):
        tintype.run(
            "render", f"scenes/{scene}.json", "--only", scene, "--set", WITHOUT[scene], "-o", tintype.folder, cwd=ROOT
        )
        plain = tintype.folder / f"{scene}.png"
    else:
        plain = ROOT / f"golden/{scene}.png"
    tintype.run("compare", ROOT / f"golden/{variant}.png", plain, status=1)
