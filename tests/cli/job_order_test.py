"""What a worker keeps from one job must not show in the next."""

from typing import Any

import numpy as np
import pytest
from support.program import Scene, Tintype
from support.scenes import flat_view, unlit

TRIANGLE = {"type": "triangles", "positions": [[-1, -1, 0], [1, -1, 0], [0, 1, 0]], "colors": ["#808080"] * 3}
TOY = {"type": "shadertoy", "image": {"file": "show.glsl", "channels": ["@a"]}, "buffers": {"a": "buffer.glsl"}}
CASES = {
    "encoding": (flat_view([{"mesh": TRIANGLE, "material": unlit()}]), {"/image/encoding": "none"}),
    "light": (flat_view([], lights=[{"type": "point", "color": 0.2}], effects=[TOY]), {"/lights/0/color": 0.8}),
}


@pytest.mark.parametrize(("scene", "variant"), CASES.values(), ids=CASES)
def test_a_variant_is_the_same_alone_as_after_its_scene(tintype: Tintype, scene: Scene, variant: Any) -> None:
    tintype.write("show.glsl", "void mainImage(out vec4 c, vec2 p) { c = texelFetch(iChannel0, ivec2(p), 0); }")
    tintype.write(
        "buffer.glsl", "uniform vec3 u_light_color; void mainImage(out vec4 c, vec2 p) { c = vec4(u_light_color, 1); }"
    )
    tintype.write("s.json", scene | {"variants": {"v": variant}})
    tintype.run("render", "s.json", "-j", 1, "-o", "both/")
    tintype.run("render", "s.json", "--only", "s@v", "-o", "alone/")
    assert np.array_equal(tintype.image("both/s@v.png"), tintype.image("alone/s@v.png"))
