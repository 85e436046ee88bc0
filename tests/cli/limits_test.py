"""Input past a limit is refused by name, before it can use much memory."""

import os
import resource
import struct
import zlib
from collections.abc import Callable

import pytest
from support.batches import card, limited, textured
from support.gltf import Gltf
from support.program import PROGRAM, Scene, Tintype

# AddressSanitizer reserves terabytes of address space.
CAP = None if b"__asan_init" in PROGRAM.read_bytes() else limited(resource.RLIMIT_AS, 2 << 30)


def png_that_claims(width: int, height: int) -> bytes:
    chunks = [b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0), b"IDAT" + zlib.compress(b"\0"), b"IEND"]
    framed = (struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)


def huge_file(tintype: Tintype) -> None:
    os.truncate(tintype.write("s.json", "{}"), 5 << 30)


def huge_asset(tintype: Tintype) -> None:
    tintype.write("s.json", textured("t.png"))
    os.truncate(tintype.write("t.png", b""), 5 << 30)


def long_chain(tintype: Tintype) -> None:
    for number in range(40):
        tintype.write(f"{number or 's'}.json", {"extends": f"{number + 1}.json"})


def texture_of(width: int, height: int) -> Callable[[Tintype], None]:
    def write(tintype: Tintype) -> None:
        tintype.write("s.json", textured("t.png"))
        tintype.write("t.png", png_that_claims(width, height))

    return write


def many_vertices(tintype: Tintype) -> None:
    model = Gltf()
    positions = model.add("accessors", {"componentType": 5126, "count": 3 << 28, "type": "VEC3"})
    model.node(model.quad(POSITION=positions))
    tintype.write("m.glb", model.glb())
    tintype.write("s.json", {"objects": [{"model": "m.glb"}]})


def many_parts(tintype: Tintype) -> None:
    model = Gltf()
    mesh = model.add("meshes", {"primitives": [model.quad()]})
    model.json["nodes"] = [{"mesh": mesh}] * 3000
    tintype.write("m.glb", model.glb())
    tintype.write("s.json", {"objects": [{"model": "m.glb"}] * 3000})


def shader_of(text: str) -> Callable[[Tintype], None]:
    def write(tintype: Tintype) -> None:
        tintype.write("a.frag", text)
        tintype.write("s.json", {"effects": [{"type": "glsl", "fragment": "a.frag"}]})

    return write


def copies_of(mesh: object, count: list[int]) -> Callable[[Tintype], object]:
    return scene_of({"objects": [{"mesh": mesh, "instances": {"type": "grid", "count": count}}]})


def scene_of(content: object) -> Callable[[Tintype], object]:
    return lambda tintype: tintype.write("s.json", content)


CASES = {
    "image side": (scene_of(card(image={"width": 32769})), "32768"),
    "image pixels": (scene_of(card(image={"width": 30000, "height": 30000})), "limit of 268435456 pixels"),
    "scene bytes": (huge_file, "limit of 64 MiB"),
    "asset bytes": (huge_asset, "limit of 2047 MiB"),
    "json depth": (scene_of('{"objects":' + "[" * 100_000), "limit of 256 levels"),
    "json values": (scene_of('{"objects":[' + "0," * 4_000_000 + "0]}"), "limit of 4000000"),
    "json members": (scene_of("[" + '{"a":0},' * 2_000_000 + "0]"), "s.json:1:15999999: error: more JSON values"),
    "extends": (long_chain, "limit of 32 files"),
    "variants": (scene_of({"variants": {str(number): {} for number in range(10_001)}}), "limit of 10000"),
    "lights": (scene_of({"lights": ["ambient"] * 10_001}), "limit of 10000"),
    "texture side": (texture_of(16385, 1), "16384"),
    "texture pixels": (texture_of(60_000, 60_000), "limit"),
    "vertices": (many_vertices, "limit of 100000000"),
    "parts": (many_parts, "limit of 2000000"),
    "instances": (copies_of("box", [200, 200, 200]), "2000000"),
    "drawn vertices": (copies_of({"type": "plane", "segments": 1000}, [30, 1, 30]), "limit of 2000000000"),
    "shader bytes": (shader_of(" " * (9 << 20)), "limit"),
    "include cycle": (shader_of('#include "a.frag"'), "a.frag:1"),
}


@pytest.mark.parametrize("case", CASES)
def test_input_past_a_limit_is_refused_under_a_2_gb_cap(tintype: Tintype, case: str) -> None:
    write, message = CASES[case]
    write(tintype)
    assert message in tintype.run("render", "s.json", status=2, preexec_fn=CAP, timeout=60).err


@pytest.mark.skipif(CAP is None, reason="AddressSanitizer cannot run under a cap")
def test_the_threads_of_a_large_machine_fit_under_the_cap(tintype: Tintype) -> None:
    tintype.env |= {"LP_NUM_THREADS": "32", "MALLOC_ARENA_MAX": "256"}  # The defaults on 32 cores.
    tintype.run("render", tintype.write("s.json", card()), preexec_fn=CAP)
    assert tintype.image("s.png")[8, 8, 0] == 255


@pytest.mark.skipif(CAP is None, reason="AddressSanitizer cannot run under a cap")
def test_too_little_memory_is_the_machines_failure_and_leaves_no_image(tintype: Tintype) -> None:
    tintype.write("s.json", card())
    cap = limited(resource.RLIMIT_AS, 1 << 30)
    assert "memory" in tintype.run("render", "s.json", "--size", "16384x16384", status=3, preexec_fn=cap).err
    assert not (tintype.folder / "s.png").exists()


def scattered(count: int, **more: object) -> dict[str, object]:
    return {"mesh": "quad", "instances": {"type": "scatter", "count": count}} | more


TOY = {"code": "void mainImage(out vec4 c, vec2 p) { c = texture(iChannel0, p); }", "channels": ["@a"]}
STEPPED = {"type": "shadertoy", "image": TOY, "buffers": {"a": TOY}}
LAMP = {"type": "point", "shadow": True, "shadow_resolution": 8192}


@pytest.mark.parametrize(
    ("scene", "limit"),
    [
        (
            {"objects": [{"mesh": {"type": "sphere", "segments": 2048, "radius": r}} for r in range(1, 201)]},
            "different meshes",
        ),
        ({"objects": [scattered(2000, geometry=[{"type": "fur", "count": 2_000_000}])]}, "draws more vertices"),
        ({"objects": [scattered(2_000_000)] * 100}, "more instances"),
        ({"objects": [scattered(2000, children=[scattered(2000)])]}, "more instances"),
        ({"objects": [{"mesh": "box", "geometry": [{"type": "particles", "count": 2_000_000}]}] * 50}, "particles"),
        ({"time": 1e9, "compute": {"a": {"shader": "a.glsl", "count": 1}}}, "more frames"),
        ({"time": 1e9, "effects": [STEPPED]}, "more frames"),
        ({"compute": {name: {"shader": "a.glsl", "size": [8192, 8192]} for name in "abc"}}, "buffers are larger"),
        ({"lights": [LAMP] * 9, "objects": [{"mesh": "torus", "scale": 9}, {"mesh": "box", "scale": 3}]}, "texels"),
    ],
)
def test_a_small_scene_that_asks_for_too_much(tintype: Tintype, scene: dict[str, object], limit: str) -> None:
    tintype.write("a.glsl", "layout(local_size_x = 1) in; buffer B { float v; }; void main() { v += 1.0; }")
    err = tintype.run("render", tintype.write("s.json", scene), status=2, preexec_fn=CAP).err
    assert limit in err
    assert "limit of" in err


def test_too_many_large_files(tintype: Tintype) -> None:
    for name in "abcde":
        os.truncate(tintype.write(f"{name}.stl", b""), 1 << 30)
    scene = tintype.write("s.json", {"objects": [{"model": f"{name}.stl"} for name in "abcde"]})
    assert "limit of 4 GiB" in tintype.run("check", scene, status=2, preexec_fn=CAP).err


def test_too_many_jobs(tintype: Tintype) -> None:
    scene = tintype.write("s.json", card(variants={f"v{i}": {} for i in range(100)}))
    arguments = ["render", scene, "--frames", "0:999999"]
    assert "more jobs than the limit" in tintype.run(*arguments, status=2, preexec_fn=CAP).err
    assert "s@v7.0012.png" in tintype.run(*arguments, "--only", "s@v7.0012").out


BOXES = [{"mesh": "box", "position": [i, 0, 0]} for i in range(200)]
LAMP = {"type": "point", "position": [0, 3, 1], "shadow": True}


@pytest.mark.parametrize("command", ["check", "render"])
@pytest.mark.parametrize(
    ("cause", "scene"),
    [
        ("lightmaps", {"objects": BOXES, "lights": [LAMP | {"shadow": "baked", "shadow_resolution": 4096}]}),
        ("shadows", {"objects": BOXES[:2], "lights": [LAMP | {"shadow_resolution": 8192}] * 20}),
        (
            "simulation steps",
            {
                "objects": [{"mesh": "box", "geometry": [{"type": "particles", "count": 1e6, "lifetime": 1000}]}],
                "time": 1e9,
            },
        ),
    ],
)
def test_too_much_work_is_refused_by_check_too(tintype: Tintype, command: str, cause: str, scene: Scene) -> None:
    message = tintype.error(scene, command=command)
    assert cause in message
    assert "limit" in message


def test_a_size_that_webp_cannot_hold_is_refused_before_drawing(tintype: Tintype) -> None:
    no_driver = tintype.env | {"__EGL_VENDOR_LIBRARY_FILENAMES": "none.json"}
    arguments = ["render", "-", "--size", "16384x8", "-o", "wide.webp"]
    assert "16383" in tintype.run(*arguments, stdin=b"{}", env=no_driver, status=2).err
