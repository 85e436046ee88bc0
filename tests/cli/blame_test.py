"""Which pass and which object a failure names, and what its `tintype debug` command traces."""

import json
import shlex
from typing import Any

import pytest
from PIL import Image, PngImagePlugin
from support.passes import code, pipeline, screen, show
from support.program import Scene, Tintype
from support.scenes import flat_view, quad


def fail(tintype: Tintype, scene: Scene, *arguments: Any, is_old: bool = False) -> str:
    """The output of a test after its uniform `k` has gone from 0 to 1."""
    tintype.write("s.json", scene | {"uniforms": {"k": 0}})
    tintype.run("test", "s.json", "-u", *arguments)
    if is_old:
        forget_what_old_goldens_lack(tintype)
    return tintype.run("test", "s.json", "--uniform", "k=1", *arguments, status=1).out


def forget_what_old_goldens_lack(tintype: Tintype) -> None:
    path = tintype.folder / "golden/s.png"
    with Image.open(path) as image:
        pixels, ((key, text),) = image.copy(), image.text.items()  # type: ignore[attr-defined]
    note = json.loads(text)
    keys = ["pass", "output", "hash", "texels", "statistics"]
    note["passes"] = [{key: entry[key] for key in keys} for entry in note["passes"] if "level" not in entry["output"]]
    info = PngImagePlugin.PngInfo()
    info.add_itxt(key, json.dumps(note))
    pixels.save(path, pnginfo=info)


def traced(tintype: Tintype, out: str) -> list[Any]:
    command = next(line.split("tintype ")[1] for line in out.splitlines() if "tintype debug" in line)
    result = tintype.run(*shlex.split(command), "--json")
    assert result.err == ""
    return result.lines()


def hits(lines: list[Any]) -> set[Any]:
    """The passes of the trace, and whether the invocation is one that has changed."""
    return {(line["pass"], line["value"]) for line in lines if line["expression"] == "hit"}


def changing(condition: str, declarations: str = "", **keys: Any) -> dict[str, Any]:
    text = f"uniform float k; out vec4 c; {declarations}\nvoid main() {{ ivec2 at = ivec2(gl_FragCoord);"
    text += f"bool hit = {condition}; c = vec4(gl_FragCoord.xy / 16.0, hit ? k : 0.0, 1); }}"
    return {"name": "fill", "fragment": code(text), "outputs": ["t"]} | keys


def reader(value: str, sampler: str = "sampler2D") -> dict[str, Any]:
    return screen(value, f"uniform {sampler} t;", name="show", textures={"t": "@t"})


def part_scene(kind: str) -> Scene:
    """One texel of one part of a target changes."""
    target, sampler, lookup = {
        "level": ({"mips": 3}, "sampler2D", "textureLod(t, uv, 2)"),
        "face": ({"type": "cube", "mips": 2}, "samplerCube", "textureLod(t, vec3(2 * uv - 1, 1), 1)"),
        "layer": ({"type": "array", "layers": 5, "mips": 2}, "sampler2DArray", "textureLod(t, vec3(uv, 3), 1)"),
    }[kind]
    part = {"level": "level == 2", "face": "level == 1 && face == 4", "layer": "level == 1 && layer == 3"}[kind]
    uniforms = {name: "@" + name for name in ("level", "face", "layer")}
    fill = changing(f"{part} && at == ivec2(3, 1)", "uniform int level, face, layer;", level="all", uniforms=uniforms)
    return pipeline(fill, reader(lookup, sampler), size=32, targets={"t": target | {"size": [16, 16]}})


@pytest.mark.parametrize("kind", ["level", "face", "layer"])
def test_a_change_in_one_part_of_a_target(tintype: Tintype, kind: str) -> None:
    out = fail(tintype, part_scene(kind))
    assert "first differs at pass `fill`, in @t, level" in out
    assert hits(traced(tintype, out)) == {("fill", True)}


def test_one_of_many_layers_on_another_platform(tintype: Tintype) -> None:
    fill = changing("layer == 37", "uniform int layer;", uniforms={"layer": "@layer"})
    target = {"type": "array", "layers": 64, "size": [16, 16]}
    last = reader("vec4(uv, 20 * texture(t, vec3(uv, 37)).b, 1)", "sampler2DArray")
    tintype.write("s.json", pipeline(fill, last, size=16, targets={"t": target}, uniforms={"k": 0}))
    tintype.run("test", "s.json", "-u")
    tintype.env |= {"GALLIUM_OVERRIDE_CPU_CAPS": "sse4.1"}
    out = tintype.run("test", "s.json", "--uniform", "k=0.05", status=1).out
    assert "first differs at pass `fill`" in out
    assert hits(traced(tintype, out)) == {("fill", True)}


@pytest.mark.parametrize("is_old", [False, True])
@pytest.mark.parametrize("kind", ["unread", "read in vain", "overwritten", "drawn over", "feeding itself"])
def test_a_pass_that_cannot_reach_the_image_is_not_blamed(tintype: Tintype, kind: str, is_old: bool) -> None:
    side = changing("true", name="side", outputs=["u"])
    unrelated = {
        "unread": [side],
        "read in vain": [side, show("u") | {"outputs": ["t"]}],
        "overwritten": [side | {"outputs": ["t"]}, screen("vec4(1)", outputs=["u"])],
        "drawn over": [side, side | {"name": "under", "outputs": ["@image"], "draw": "objects"}],
        "feeding itself": [side | {"state": {"blend": "alpha"}}],
    }[kind]
    passes = [*unrelated, changing("true"), reader("texture(t, uv)")]
    out = fail(tintype, flat_view([quad({})], passes=passes, targets={"t": {}, "u": {}}, time=0.05), is_old=is_old)
    assert "first differs at pass `fill`" in out
    assert hits(traced(tintype, out)) == {("fill", True)}


@pytest.mark.parametrize("way", ["material", "patch", "part", "effect", "feedback", "blending"])
def test_each_way_to_the_image_is_followed(tintype: Tintype, way: str) -> None:
    tintype.write("m.obj", "o face\nv -1 -1 0\nv 1 -1 0\nv 0 1 0\nvt 0.5 0.5\nf 1/1 2/1 3/1\n")
    material, fill = {"texture": "@t"}, changing("true")
    relays = [show("u") | {"outputs": ["v"]}, show("t") | {"outputs": ["u"]}]
    ways: dict[str, Scene] = {
        "material": {"objects": [quad(material)]},
        "patch": {"objects": [{"model": "m.obj", "materials": {"*": material}}]},
        "part": {"objects": [{"model": "m.obj", "parts": {"*": {"material": material}}}]},
        "effect": {"effects": [reader("texture(t, uv)") | {"type": "glsl"}]},
        "feedback": {"passes": [show("v"), *relays, fill], "targets": {name: {} for name in "tuv"}, "time": 0.1},
        "blending": {"passes": [fill, screen("vec4(0.5)", outputs=["t"], state={"blend": "alpha"}), show("t")]},
    }
    scene = flat_view([quad({})], passes=[fill], targets={"t": {}}) | ways[way]
    assert "first differs at pass `fill`" in fail(tintype, scene)


def test_a_pass_that_draws_only_the_depth_of_the_image(tintype: Tintype) -> None:
    depth = code("uniform float k; void main() { gl_FragDepth = gl_FragCoord.x > 8 ? 1 - k : 1; }")
    scene = flat_view([quad({})], passes=[{"name": "early", "fragment": depth}])
    scene["passes"].append(screen("vec4(uv, 1, 1)", draw="objects", clear=False))
    assert "first differs at pass `early`, in the image depth" in fail(tintype, scene)


@pytest.mark.parametrize("keys", [{"once": True}, {"state": {"blend": "alpha"}}])
def test_a_later_time_casts_no_doubt_on_a_pass_that_is_the_same(tintype: Tintype, keys: Any) -> None:
    last = reader("texture(t, uv) + u_time")
    last["fragment"]["code"] = last["fragment"]["code"].replace("in vec2", "uniform float u_time; in vec2")
    tintype.write("s.json", pipeline(screen("vec4(uv, 0, 1)", outputs=["t"], **keys), last, targets={"t": {}}))
    tintype.run("test", "s.json", "-u")
    assert "first differs at pass `show`" in tintype.run("test", "s.json", "--time", 0.1, status=1).out


def test_a_golden_without_the_level_blames_no_single_pass(tintype: Tintype) -> None:
    out = fail(tintype, part_scene("level"), is_old=True)
    assert "the change starts at pass `fill` or `show`: the golden has no fingerprint of @t, level 1" in out
    assert "first_differing_pass" not in (tintype.folder / "test-results/results.json").read_text()
    assert {line["pass"] for line in traced(tintype, out)} == {"fill"}


@pytest.mark.parametrize("is_old", [False, True])
def test_a_change_is_traced_where_it_is_made_not_where_it_shows(tintype: Tintype, is_old: bool) -> None:
    fill = changing("at.x >= 6 && at.y < 2")
    scene = pipeline(fill, reader("texture(t, 1 - uv)"), size=32, targets={"t": {"size": [8, 8]}})
    out = fail(tintype, scene, is_old=is_old)
    assert "first differs at pass `fill`" in out
    assert hits(traced(tintype, out)) == {("fill", True)}


@pytest.mark.parametrize(
    ("store", "blame"),
    [
        ("v[i] = atomicMass(hit)", "first differs at pass `sum`"),
        ("atomicAdd(v[i], atomicMass(hit))", "first differs at pass `sum`"),
        ("v[i] = atomicAdd(v[i], 0) + atomicMass(hit)", "the change starts at pass `sum` or `show`"),
    ],
)
def test_only_atomics_whose_order_matters_leave_a_doubt(tintype: Tintype, store: str, blame: str) -> None:
    block = "buffer B { int v[64]; };"
    text = f"layout(local_size_x = 8) in; uniform float k; {block} int atomicMass(bool b) {{ return b ? int(k) : 0; }}"
    text += f"void main() {{ uint i = gl_GlobalInvocationID.x; bool hit = i / 4 == 9; {store}; }}"
    buffers = {"buffers": {"B": "@b"}}
    last = screen("vec4(uv, v[at.x + 8 * at.y], 1)", block, name="show", **buffers)
    scene = pipeline({"name": "sum", "compute": code(text), "dispatch": [8]} | buffers, last, size=8)
    out = fail(tintype, scene | {"buffers": {"b": {"bytes": 256}}})
    assert blame in out
    assert hits(traced(tintype, out)) == {("sum", True)}


def test_a_compute_pass_that_writes_a_level(tintype: Tintype) -> None:
    text = "layout(local_size_x = 2) in; uniform float k; layout(rgba32f) uniform image2D image; void main() {"
    text += "ivec2 at = ivec2(gl_GlobalInvocationID); bool hit = at == ivec2(5, 1);"
    text += "imageStore(image, at, vec4(vec2(at) / 8, hit ? k : 0, 1)); }"
    fill = {"name": "-fill", "compute": code(text), "images": {"image": {"target": "t", "level": 1}}}
    scene = pipeline(fill, reader("textureLod(t, uv, 1)"), size=16, targets={"t": {"mips": 2}})
    assert hits(traced(tintype, fail(tintype, scene))) == {("-fill", True)}


def test_a_pass_without_fragments_is_traced_at_a_vertex(tintype: Tintype) -> None:
    text = "uniform float k; out vec4 v; void main() { bool hit = gl_VertexID == 2; v = vec4(hit ? k : 0); }"
    move = {"name": "move", "vertex": code(text), "draw": {"vertices": 4, "primitive": "points"}, "capture": {"v": "b"}}
    last = screen("vec4(uv, v[at.x].x, 1)", "buffer B { vec4 v[4]; };", buffers={"B": "@b"})
    assert hits(traced(tintype, fail(tintype, pipeline(move, last, buffers={"b": {"bytes": 64}})))) == {("move", True)}


def test_the_command_chooses_one_job_of_a_sequence(tintype: Tintype) -> None:
    scene = pipeline(changing("true"), reader("texture(t, uv)"), targets={"t": {}}, variants={"glass": {"/seed": 1}})
    assert hits(traced(tintype, fail(tintype, scene, "--frames", "1:1", "--only", "s"))) == {("fill", True)}


def test_a_built_in_effect_has_nothing_to_trace(tintype: Tintype) -> None:
    tintype.write("s.json", pipeline(screen("vec4(uv, 0, 1)"), size=16, effects=[{"type": "blur", "radius": 0.01}]))
    tintype.run("test", "s.json", "-u")
    out = tintype.run("test", "s.json", "--set", "/effects/0/radius=0.2", status=1).out
    assert "first differs at pass `blur`" in out
    assert "tintype debug" not in out


@pytest.mark.parametrize("casts_a_shadow", [False, True])
def test_only_objects_in_the_image_are_blamed(tintype: Tintype, casts_a_shadow: bool) -> None:
    objects = [quad({}, name="proxy", position=[0, 0, 1]), quad({}, name="ball", scale=0.5)]
    passes = [changing("true", draw=["ball"], outputs=["@image"])]
    more: dict[str, Any] = {}
    if casts_a_shadow:
        passes.insert(0, {"draw": ["proxy"], "camera": {"position": [3, 0, 3]}, "outputs": ["t"]})
        more = {"targets": {"t": {}}}
    out = fail(tintype, flat_view(objects, passes=passes, **more))
    assert "ball: 100% of the change" in out
    assert "proxy" not in out


def test_no_object_is_blamed_for_a_screen_pass(tintype: Tintype) -> None:
    out = fail(tintype, flat_view([quad({}, name="proxy")], passes=[changing("true", outputs=["@image"])]))
    assert "of the change" not in out
