"""Targets, buffers and passes, against values that are worked out by hand."""

from typing import Any

import numpy as np
import pytest
from support import rays
from support.passes import code, pipeline, screen, show, values
from support.program import Tintype
from support.scenes import assert_levels, flat_view, quad, to_srgb, unlit

READ = "uniform sampler2D t;"
MESH_VERTEX = code("""in vec3 a_position; uniform mat4 u_model, u_view_projection; out vec3 world;
void main() { world = (u_model * vec4(a_position, 1)).xyz; gl_Position = u_view_projection * vec4(world, 1); }""")
PAINT = code("uniform vec4 paint; out vec4 c; void main() { c = paint; }")


def assert_all(image: np.ndarray, value: Any, within: float = 1e-6) -> None:
    assert np.abs(image[..., : len(value)] - value).max() <= within, image[0, 0]


def test_outputs_go_to_their_targets_by_location_and_are_not_clamped(tintype: Tintype) -> None:
    write = code("""layout(location = 2) out vec4 b; layout(location = 0) out vec4 a; layout(location = 1) out vec4 x;
                 void main() { a = vec4(-3, 1e9, 0.25, 0); b = vec4(7); x = vec4(1); }""")
    both = screen("texture(a, uv) + vec4(0, 0, 0, texture(b, uv).a)", "uniform sampler2D a, b;")
    scene = pipeline(
        {"fragment": write, "outputs": ["a", None, "b"]},
        both | {"textures": {"a": "@a", "b": "@b"}},
        targets={"a": {}, "b": {}},
    )
    assert_all(values(tintype, scene), [-3, 1e9, 0.25, 7])


@pytest.mark.parametrize(
    ("name", "stored"),
    [
        ("rgba8", [0, 77 / 255, 1, 1]),
        ("rg16f", [-1, float(np.float16(0.301)), 0, 1]),
        ("r32f", [-1, 0, 0, 1]),
        ("rgba8_snorm", [-1, 38 / 127, 1, 1]),
    ],
)
def test_only_the_format_changes_a_value(tintype: Tintype, name: str, stored: list[float]) -> None:
    scene = pipeline(screen("vec4(-1, 0.301, 2, 1)", outputs=["t"]), show("t"), targets={"t": {"format": name}})
    assert_all(values(tintype, scene), stored, 3e-4 if name == "rg16f" else 1e-6)


def test_integer_targets_keep_every_bit(tintype: Tintype) -> None:
    write = {"fragment": code("out uint n; void main() { n = 4294967291u; }"), "outputs": ["t"]}
    read = screen("vec4(~texture(t, uv).r)", "uniform usampler2D t;", textures={"t": "@t"})
    assert_all(values(tintype, pipeline(write, read, targets={"t": {"format": "r32ui"}})), [4])


def test_the_png_holds_what_the_pass_writes(tintype: Tintype) -> None:
    assert_levels(tintype.render(pipeline(screen("vec4(0.2, 0.4, 0.6, 0)"))), [51, 102, 153, 0], 0)


def test_sizes_and_the_order_of_rows(tintype: Tintype) -> None:
    scene = pipeline(
        screen("vec4(uv, u_resolution)", "uniform vec2 u_resolution;", outputs=["t"]),
        screen("texture(t, uv)", READ, textures={"t": "@t"}),
        targets={"t": {"scale": 0.5, "filter": "nearest"}},
    )
    image = values(tintype, scene)
    assert image[0, 0].tolist() == [0.25, 0.75, 2, 2]
    assert image[3, 3].tolist() == [0.75, 0.25, 2, 2]


def test_as_window_changes_no_convention(tintype: Tintype) -> None:
    plain = screen("vec4(uv.y, gl_FragCoord.y, dFdy(uv.y), gl_FrontFacing)", state={"cull": "back"})
    assert np.allclose(values(tintype, pipeline(plain | {"as_window": True})), values(tintype, pipeline(plain)))


COUNT = screen("texture(t, uv) + 1.0", READ, textures={"t": "@t"}, outputs=["t"])


@pytest.mark.parametrize(("keys", "count"), [({}, 31), ({"repeat": 3}, 93), ({"once": True, "repeat": 2}, 2)])
def test_feedback_runs_in_every_frame(tintype: Tintype, keys: dict[str, Any], count: int) -> None:
    assert_all(values(tintype, pipeline(COUNT | keys, show("t"), targets={"t": {}}, time=0.5)), [count])


def test_each_frame_and_repeat_knows_its_number(tintype: Tintype) -> None:
    add = screen(
        "texture(t, uv) + vec4(u_frame, u_repeat, u_time, 0)", READ + "uniform float u_frame, u_repeat, u_time;"
    )
    scene = pipeline(COUNT | add | {"repeat": 4}, show("t"), targets={"t": {}}, time=1, fps=4)
    assert_all(values(tintype, scene), [4 * 10, 5 * 6, 4 * 2.5])


def test_a_sequence_equals_its_frames_drawn_alone(tintype: Tintype) -> None:
    scene = pipeline(
        COUNT, screen("vec4(texture(t, uv).rgb / 255.0, 1)", READ, textures={"t": "@t"}), targets={"t": {}}
    )
    tintype.run("render", tintype.write("s.json", scene), "--frames", "3:12", "-j", 2, "-o", "{frame}.png")
    assert [tintype.image(f"{frame:04}.png")[0, 0, 0] for frame in range(3, 13)] == list(range(4, 14))


def test_a_cube_is_drawn_face_by_face_with_each_faces_camera(tintype: Tintype) -> None:
    walls = {"draw": "objects", "vertex": MESH_VERTEX, "outputs": ["sky"]}
    walls["fragment"] = code("in vec3 world; out vec4 c; void main() { c = vec4(normalize(world), 1); }")
    direction = "normalize(vec3(sin(at.x * 2.1), cos(at.y * 1.3), sin(at.x + at.y * 2.9)))"
    look = screen(f"texture(t, {direction}) - vec4({direction}, 0)", "uniform samplerCube t;", textures={"t": "@sky"})
    scene = pipeline(
        walls, look, size=8, objects=[{"mesh": "box"}], targets={"sky": {"type": "cube", "size": [64, 64]}}
    )
    assert_all(values(tintype, scene), [0, 0, 0, 1], 0.01)


@pytest.mark.parametrize(("kind", "sampler"), [("array", "sampler2DArray"), ("volume", "sampler3D")])
def test_layers(tintype: Tintype, kind: str, sampler: str) -> None:
    scene = pipeline(
        screen("vec4(u_layer + 1)", "uniform int u_layer;", outputs=["t"]),
        screen("vec4(9)", outputs=["t"], layer=2),
        screen("texelFetch(t, ivec3(0, 0, at.x), 0)", f"uniform {sampler} t;", textures={"t": "@t"}),
        targets={"t": {"type": kind, "size": [2, 2, 4]}},
    )
    assert values(tintype, scene)[0, :, 0].tolist() == [1, 2, 9, 4]


def test_mip_levels_are_means_unless_they_are_drawn(tintype: Tintype) -> None:
    read = screen("textureLod(t, vec2(0.01), at.x)", READ, textures={"t": "@t"})
    targets = {"t": {"size": [8, 8], "mips": True}}
    made = pipeline(screen("vec4(at.x)", outputs=["t"]), read, targets=targets)
    assert values(tintype, made)[0, :, 0].tolist() == [0, 0.5, 1.5, 3.5]
    drawn = screen("vec4(u_level, u_resolution, 0)", "uniform int u_level; uniform vec2 u_resolution;", level="all")
    image = values(tintype, pipeline(drawn | {"outputs": ["t"]}, read, targets=targets))
    assert image[0, :, :2].tolist() == [[0, 8], [1, 4], [2, 2], [3, 1]]


@pytest.mark.parametrize(
    ("state", "result"),
    [
        ({"blend": "alpha"}, [2.5, 3, 3.5]),
        ({"blend": "additive"}, [6, 8, 10]),
        ({"blend": "min"}, [2, 2, 2]),
        ({"blend": {"source": "one", "destination": "one", "op": "reverse_subtract"}}, [-2, -4, -6]),
        ({"color_mask": "g"}, [2, 6, 2]),
        ({"cull": "front"}, [2, 2, 2]),
    ],
)
def test_draw_state(tintype: Tintype, state: dict[str, Any], result: list[float]) -> None:
    over = screen("vec4(4, 6, 8, 0.25)", outputs=["t"], state=state, clear=2)
    assert_all(values(tintype, pipeline(over, show("t"), targets={"t": {}})), result)


def test_depth_and_stencil_last_from_pass_to_pass(tintype: Tintype) -> None:
    objects = [
        quad(unlit(), name="near", scale=[0.5, 1, 1], position=[-0.25, 0, 1], uniforms={"paint": [1, 0, 0, 1]}),
        quad(unlit(), name="far", scale=[1, 0.5, 1], position=[0, 0.25, 0], uniforms={"paint": [0, 1, 0, 1]}),
    ]
    draw = {"vertex": MESH_VERTEX, "fragment": PAINT, "state": {"stencil": {"reference": 1, "pass": "replace"}}}
    rest = screen("vec4(0, 0, 1, 1)", state={"stencil": {"test": "not_equal", "reference": 1}})
    scene = flat_view(objects, 2, passes=[draw | {"draw": ["near"]}, draw | {"draw": ["far"], "clear": False}, rest])
    assert tintype.render(scene).argmax(-1).tolist() == [[0, 1], [0, 2]]


def test_a_lights_camera_makes_a_shadow_map(tintype: Tintype) -> None:
    shade = code("""in vec3 world; uniform sampler2D t; uniform mat4 u_light_view_projection; out vec4 c;
        void main() {
            vec3 p = (u_light_view_projection * vec4(world, 1)).xyz * 0.5 + 0.5;
            c = vec4(vec3(p.z < texture(t, p.xy).r + 0.01), 1);
        }""")
    scene = {
        "image": {"width": 96, "height": 96},
        "camera": {"position": [0, 4, 3], "target": [0, 0, 0]},
        "lights": [{"name": "sun", "type": "directional", "direction": [1, -2, 0.5]}],
        "objects": [{"mesh": {"type": "plane", "size": 4}}, {"mesh": "box", "position": [0, 1, 0]}],
        "targets": {"map": {"size": [512, 512], "format": "depth32f"}},
        "passes": [
            {"draw": "objects", "camera": "@light:sun", "depth": "map", "outputs": []},
            {"draw": "objects", "vertex": MESH_VERTEX, "fragment": shade, "textures": {"t": "@map"}},
        ],
    }
    hits = rays.see(scene)
    lit = rays.cast(scene["objects"][1:], hits.position, np.array([-1, 2, -0.5])).number == 0
    floor = (hits.number == 1) & rays.away_from_edges(hits.number * 2 + lit)
    assert (floor & ~lit).sum() > 50
    assert np.array_equal(tintype.render(scene)[floor, 0] > 0, lit[floor])


def test_instances_take_their_attributes_from_a_buffer(tintype: Tintype) -> None:
    vertex = code("""in float x; in vec2 item; flat out float v;
                  void main() { v = item.y; gl_Position = vec4(x, item.x, 0, 1); }""")
    points = {
        "draw": {"vertices": 2, "primitive": "points", "instances": 2, "indices": "@order"},
        "vertex": vertex,
        "fragment": code("flat in float v; out vec4 c; void main() { c = vec4(v); }"),
        "attributes": {"x": "@xs", "item": {"buffer": "@items", "stride": 12, "offset": 4, "divisor": 1}},
        "clear": 0,
    }
    buffers = {
        "xs": {"floats": [-0.75, -0.25, 0.75]},
        "order": {"uints": [2, 0]},
        "items": {"floats": [0, 0.75, 5, 0, -0.25, 6]},
    }
    image = values(tintype, pipeline(points, buffers=buffers))
    assert image[..., 0].tolist() == [[5, 0, 0, 5], [0, 0, 0, 0], [6, 0, 0, 6], [0, 0, 0, 0]]


def test_instance_matrices_draw_what_the_built_in_frame_does(tintype: Tintype) -> None:
    copies = {"type": "scatter", "count": 7}
    scene = flat_view([{"mesh": "box", "scale": 0.1, "instances": copies, "material": unlit()}], 64)
    vertex = code("""in vec3 a_position; in mat4 a_instance_matrix; uniform mat4 u_view_projection;
                  void main() { gl_Position = u_view_projection * a_instance_matrix * vec4(a_position, 1); }""")
    own = {"draw": "objects", "vertex": vertex, "fragment": PAINT, "uniforms": {"paint": [1, 1, 1, 1]}}
    expected = tintype.render(scene)
    assert expected[..., 0].any()
    assert np.array_equal(tintype.render(scene | {"passes": [own]}), expected)


def buffer_reader(name: str) -> dict[str, Any]:
    return screen("vec4(v[at.x])", "layout(std430) buffer B { float v[]; };", buffers={"B": "@" + name})


def test_transform_feedback_steps_a_buffer_in_place(tintype: Tintype) -> None:
    step = {
        "draw": {"vertices": 4, "primitive": "points"},
        "vertex": code("in float x; out float next; void main() { next = 2 * x; }"),
        "attributes": {"x": "@b"},
        "capture": {"next": "@b"},
    }
    scene = pipeline(step, buffer_reader("b"), buffers={"b": {"floats": [1, 2, 3, 4]}}, time=2, fps=1)
    assert values(tintype, scene)[0, :, 0].tolist() == [8, 16, 24, 32]


def test_compute_with_several_buffers_an_image_and_a_counter(tintype: Tintype) -> None:
    tintype.write("in.bin", np.array([1, 2, 3, 4], "<f4").tobytes())
    shader = code("""layout(local_size_x = 2) in;
        layout(std430) readonly buffer In { float a[]; }; layout(std430) buffer Out { float b[]; };
        layout(binding = 0) uniform atomic_uint runs; layout(r32f) writeonly uniform image2D image;
        void main() { uint i = gl_GlobalInvocationID.x; b[i] = a[i] * a[i]; atomicCounterIncrement(runs);
                      imageStore(image, ivec2(i, 0), vec4(-a[i])); }""")
    step = {"compute": shader, "dispatch": [2], "images": {"image": "@t"}}
    step["buffers"] = {"In": "@in", "Out": "@out", "runs": "@runs"}
    declarations = READ + "layout(std430) buffer B { float v[]; }; uniform R { uint n; };"
    read = screen("vec4(v[at.x], texelFetch(t, ivec2(at.x, 0), 0).r, n, 1)", declarations, textures={"t": "@t"})
    scene = pipeline(
        step,
        read | {"buffers": {"B": "@out", "R": "@runs"}},
        targets={"t": {"format": "r32f"}},
        buffers={"in": {"file": "in.bin"}, "out": {"bytes": 16}, "runs": {"bytes": 16}},
    )
    assert values(tintype, scene)[0, :, :3].tolist() == [[1, -1, 4], [4, -2, 4], [9, -3, 4], [16, -4, 4]]


def test_a_buffer_that_one_block_reads_and_another_writes_is_swapped(tintype: Tintype) -> None:
    shader = code("""layout(local_size_x = 1) in;
        layout(std430) buffer In { float a[]; }; layout(std430) buffer Out { float b[]; };
        void main() { uint i = gl_GlobalInvocationID.x; b[(i + 1) % 3] = a[i]; }""")
    step = {"compute": shader, "dispatch": [3], "buffers": {"In": "@b", "Out": "@b"}, "repeat": 2}
    scene = pipeline(step, buffer_reader("b"), size=3, buffers={"b": {"floats": [1, 2, 3]}})
    assert values(tintype, scene)[0, :, 0].tolist() == [2, 3, 1]


def test_clear_keeps_what_it_does_not_name(tintype: Tintype) -> None:
    fill, partly = ({"draw": [], "outputs": ["t"], "clear": clear} for clear in (7, {"stencil": 0}))
    assert_all(values(tintype, pipeline(fill, partly, show("t"), targets={"t": {}})), [7])


def test_the_image_can_be_one_of_several_outputs(tintype: Tintype) -> None:
    assert_all(values(tintype, pipeline({"fragment": TWO_OUTPUTS, "outputs": ["@image", None]})), [1])


def test_the_built_in_frame_reads_targets_and_passes_read_it(tintype: Tintype) -> None:
    fill = screen("vec4(0.2, 0.2, 0.2, 1)", outputs=["t"])
    scene = flat_view([quad(unlit(texture="@t"))], targets={"t": {}}, passes=[fill])
    assert_levels(tintype.render(scene), to_srgb(0.2))
    invert = screen("vec4(1 - texture(t, uv).rgb, 1)", READ, textures={"t": "@render"})
    assert_levels(tintype.render(scene | {"passes": [fill, invert]}), 255 - to_srgb(0.2))


def test_a_pass_without_shaders_draws_the_objects_own_materials(tintype: Tintype) -> None:
    scene = flat_view([quad(unlit([3, 0.5, 0]))], targets={"t": {}})
    assert_all(values(tintype, scene | {"passes": [{"draw": "objects", "outputs": ["t"]}, show("t")]}), [3, 0.5, 0, 1])


def test_a_pass_reads_the_objects_own_texture_and_effects_run_last(tintype: Tintype) -> None:
    tintype.write("t.png", np.full((2, 2, 3), [10, 20, 30]))
    own = screen("texture(t, uv)", READ, draw="objects", textures={"t": "@material.color"})
    swap = {"type": "glsl"} | screen("texture(t, uv).bgra", READ)
    scene = flat_view([quad({"texture": "t.png"})], passes=[own], effects=[swap])
    assert_levels(tintype.render(scene), [30, 20, 10], 0)


def test_unfed_and_unused_can_be_allowed(tintype: Tintype) -> None:
    loose = screen("vec4(k + 1)", "uniform float k;", uniforms={"other": 1})
    assert '"other"' in tintype.error(pipeline(loose | {"unfed": "zero"}))
    assert 'nothing feeds the uniform "k"' in tintype.error(pipeline(loose | {"unused": "ignore"}))
    assert_all(values(tintype, pipeline(loose | {"unfed": "zero", "unused": "ignore"})), [1])


TWO_OUTPUTS = code("layout(location = 0) out vec4 a; layout(location = 1) out vec4 b; void main() { a = b = vec4(1); }")
POINTS = {"draw": {"vertices": 3, "primitive": "points"}}
FROM_BUFFER = code("in vec4 p; out vec4 q; void main() { gl_Position = q = p; }")


@pytest.mark.parametrize(
    ("own", "target", "pointer", "message"),
    [
        ({"fragment": TWO_OUTPUTS, "outputs": ["t"]}, {}, "/passes/0", 'no target receives the output "b"'),
        (show("t"), {}, "/targets/t", 'nothing writes the target "t"'),
        (screen("vec4(1)", outputs=["t"]), {"format": "r32ui"}, "/passes/0/outputs/0", "do not fit the format r32ui"),
        (screen("vec4(1)", outputs=["tt"]), {}, "/passes/0/outputs/0", 'did you mean "t"'),
        (screen("vec4(1)", outputs=["t"], level=1), {}, "/passes/0", "there is no level 1"),
        (screen("vec4(1)", depth="t"), {}, "/passes/0/depth", "holds no depth"),
        (POINTS | {"vertex": FROM_BUFFER, "attributes": {"p": "@b"}}, None, "/passes/0/attributes/p", "too short"),
        (
            POINTS | {"vertex": FROM_BUFFER, "attributes": {"p": [1]}, "capture": {"q": "@b"}},
            None,
            "/passes/0/capture/q",
            "too short",
        ),
        (COUNT | {"repeat": 10**6}, {}, "/time", "limit of"),
        (COUNT, {"size": [16384, 16384]}, "/targets", "limit of"),
    ],
)
@pytest.mark.parametrize("command", ["render", "check"])
def test_mistakes_are_located(
    tintype: Tintype, own: dict[str, Any], target: Any, pointer: str, message: str, command: str
) -> None:
    scene = pipeline(own, targets={} if target is None else {"t": target}, buffers={"b": {"bytes": 32}}, time=1)
    error = tintype.error(scene, command=command)
    assert f"error: {pointer}: " in error
    assert message in error
    assert "scene.json:" in error
