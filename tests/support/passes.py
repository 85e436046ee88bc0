"""Short ways to write passes, and to read what they computed."""

from typing import Any

import numpy as np

from support.exr import read_exr
from support.program import Scene, Tintype


def code(text: str) -> dict[str, str]:
    return {"code": "#version 450\n" + text}


def screen(value: str, declarations: str = "", **keys: Any) -> dict[str, Any]:
    """A screen pass that writes `value`. It may use `uv`, and `at` for its pixel."""
    text = f"in vec2 uv; out vec4 c; {declarations}\nvoid main() {{ ivec2 at = ivec2(gl_FragCoord); c = {value}; }}"
    return {"fragment": code(text)} | keys


def show(target: str) -> dict[str, Any]:
    return screen("texelFetch(t, at, 0)", "uniform sampler2D t;", textures={"t": "@" + target})


def pipeline(*passes: dict[str, Any], size: int = 4, **more: Any) -> Scene:
    return {"image": {"width": size, "height": size}, "passes": list(passes)} | more


def values(tintype: Tintype, scene: Scene, *arguments: Any) -> np.ndarray:
    """What the last pass writes, as floats, with the top row first."""
    passes = [*scene["passes"][:-1], scene["passes"][-1] | {"color_space": "linear"}]
    result = tintype.run("render", tintype.write("scene.json", scene | {"passes": passes}), "-o", "v.exr", *arguments)
    assert result.err == ""
    return read_exr(tintype.folder / "v.exr")
