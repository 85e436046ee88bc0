"""Which jobs a command line makes, what they are named, and where their images go."""

import os
import resource
import subprocess

import numpy as np
import pytest
from support.batches import card, files_in, limited, running, statuses, textured
from support.gltf import Gltf, unlit_material
from support.program import Tintype
from support.scenes import flat_view, quad, random_image, unlit


@pytest.fixture
def tree(tintype: Tintype) -> Tintype:
    for name in ["a.json", "sub/b.v2.json", "_base.json", "_parts/c.json", ".hidden/d.json", "notes.txt"]:
        tintype.write(f"in/{name}", card())
    return tintype


@pytest.mark.parametrize(
    ("arguments", "outputs"),
    [
        ("in/sub/b.v2.json", ["b.v2.png"]),
        ("in/a.json -o new/folder/x.png", ["new/folder/x.png"]),
        ("in -o out/", ["out/a.png", "out/sub/b.v2.png"]),
        ("in/a.json in/sub/b.v2.json ./in/a.json -o out", ["out/a.png", "out/sub/b.v2.png"]),
        ("in/a.json --root . -o out/", ["out/in/a.png"]),
        ("in -o out/{name}-{frame}.png", ["out/a-0000.png", "out/sub/b.v2-0000.png"]),
        ("in --only sub/* -o out/", ["out/sub/b.v2.png"]),
        ("in --match a.* -o out/", ["out/a.png"]),
        ("in/_base.json", ["_base.png"]),
    ],
)
def test_outputs_are_named_after_inputs(tree: Tintype, arguments: str, outputs: list[str]) -> None:
    before = set(files_in(tree.folder))
    assert tree.run("render", *arguments.split()).err == ""
    assert sorted(set(files_in(tree.folder)) - before) == outputs


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("in -o x.png", "takes one input"),
        ("in -o {nmae}.png", "did you mean {name}?"),
        ("in/a.json -o {frame:04d}.png", "did you mean {frame}?"),
        ("in -o -", "takes one scene"),
        ("in/a.json -o x.mp4", "cannot write .mp4"),
        ("in/a.json -o - --json", "cannot go with"),
        ("in --match *.glb", "no jobs"),
        ("in --only sub/b.v3", 'did you mean "sub/b.v2"?'),
        ("in/a.json --root in/sub", "outside the root"),
        ("in/notes.txt", "not a kind of input"),
    ],
)
def test_a_request_that_cannot_be_met_writes_nothing(tree: Tintype, arguments: str, message: str) -> None:
    before = files_in(tree.folder)
    assert message in tree.error(*arguments.split())
    assert files_in(tree.folder) == before


def test_a_folder_that_links_to_itself_is_walked_once(tree: Tintype) -> None:
    (tree.folder / "in/sub/again").symlink_to("..")
    assert set(statuses(tree, "check", "in")) == {"a", "sub/b.v2"}


def test_standard_input_to_standard_output(tintype: Tintype) -> None:
    scene = tintype.write("s.json", card())
    piped = tintype.run("render", "-", "-o", "-", stdin=scene.read_bytes())
    tintype.run("render", scene)
    assert (piped.raw, piped.err) == ((tintype.folder / "s.png").read_bytes(), "")
    assert "<stdin>:1:2: error: /x" in tintype.run("render", "-", stdin=b'{"x": 1}', status=2).err


def test_two_jobs_with_one_output_are_both_refused(tintype: Tintype) -> None:
    tintype.write("in/a.json", card(variants={"v": {}}))
    tintype.write("in/a@v.json", card())
    kept = tintype.write("a@v.png", b"kept")
    assert "two jobs have this one output" in tintype.error("in")
    assert kept.read_bytes() == b"kept"


@pytest.mark.parametrize("inputs", [["wood.json"], ["wood.json", "--root", "link", "-o", "link/"]])
def test_an_output_never_replaces_its_own_texture(tintype: Tintype, inputs: list[str]) -> None:
    (tintype.folder / "link").symlink_to(".")
    before = tintype.write("wood.png", random_image(2, 2)).read_bytes()
    tintype.write("wood.json", textured("wood.png"))
    assert "nothing was overwritten" in tintype.error(*inputs)
    assert (tintype.folder / "wood.png").read_bytes() == before


def test_an_output_never_replaces_the_texture_of_a_later_model(tintype: Tintype) -> None:
    before = tintype.write("a.png", random_image(2, 2)).read_bytes()
    tintype.write("a.json", card())
    model = Gltf()
    texture = model.add("textures", {"source": model.add("images", {"uri": "a.png"})})
    model.node(model.quad(unlit_material(baseColorTexture={"index": texture})))
    tintype.write("z.gltf", model.embedded())
    verdicts = statuses(tintype, "render", "a.json", "z.gltf", "-j", 1, "--size", "8x8", status=2)
    assert verdicts == {"a": "error", "z": "rendered"}
    assert (tintype.folder / "a.png").read_bytes() == before


def test_a_write_that_fails_halfway_keeps_the_old_file(tintype: Tintype) -> None:
    tintype.write("noise.png", random_image(64, 64))
    tintype.write("big.json", flat_view([quad(unlit(texture="noise.png"))], size=64))
    tintype.write("small.json", card())
    kept = tintype.write("out/big.png", b"kept")
    tintype.env["MESA_SHADER_CACHE_DISABLE"] = "true"
    cap = limited(resource.RLIMIT_FSIZE, 4096)
    result = tintype.run("render", "big.json", "small.json", "-o", "out/", "--overwrite", status=3, preexec_fn=cap)
    assert "out/big.png: error: cannot write: File too large" in result.err
    assert kept.read_bytes() == b"kept"
    assert files_in(tintype.folder / "out") == ["big.png", "small.png"]


def test_an_unwritable_place_is_named(tintype: Tintype) -> None:
    tintype.write("s.json", card())
    assert "s.json/x.png: error: cannot write" in tintype.run("render", "s.json", "-o", "s.json/x.png", status=3).err
    os.mkfifo(tintype.folder / "pipe.png")
    assert "not a regular file" in tintype.run("render", "s.json", "-o", "pipe.png", status=3).err


@pytest.mark.parametrize("arguments", ["render s.json -o -", "render s.json --json", "schema"])
def test_a_full_standard_output_is_an_error(tintype: Tintype, arguments: str) -> None:
    tintype.write("s.json", card())
    with open("/dev/full", "w") as full, running(tintype, *arguments.split(), stdout=full) as process:
        assert "cannot write: No space left on device" in process.communicate()[1]
        assert process.returncode == 3


def test_a_closed_standard_output_does_not_send_images_elsewhere(tintype: Tintype) -> None:
    tintype.write("s.json", card())
    options = {"stdout": subprocess.DEVNULL, "preexec_fn": lambda: os.close(1)}
    with running(tintype, "render", "s.json", "-o", "-", **options) as process:
        assert "<stdout>: error: cannot write" in process.communicate(timeout=120)[1]
        assert process.returncode == 3


def test_a_jobs_bytes_are_the_same_alone_in_any_batch_and_with_any_cache(tintype: Tintype) -> None:
    image = {"width": 48, "height": 32, "samples": 2}
    objects = [{"mesh": "torus", "material": {"texture": "t.png", "opacity": 0.7}}, {"mesh": "box", "scale": 0.3}]
    tintype.write("in/z.json", {"image": image, "objects": objects})
    tintype.write("in/t.png", random_image(8, 8))
    # The same names with other contents, which no cache may confuse.
    tintype.write("in/other/z.json", {"image": image, "objects": objects, "fog": "exp"})
    tintype.write("in/other/t.png", np.flip(random_image(8, 8)))
    tintype.write("in/a.json", card(variants={"bad": {"/x": 1}}))
    tintype.env["MESA_SHADER_CACHE_DIR"] = str(tintype.folder / "cache")
    tintype.run("render", "in/z.json", "-o", "cold/")
    tintype.run("render", "z.json", "-o", "../warm/", cwd=tintype.folder / "in")
    tintype.run("render", "in", "-j", 1, "-o", "last/", status=2)
    tintype.run("render", "in", "-j", 3, "-o", "parallel/", status=2)
    runs = ["cold", "warm", "last", "parallel"]
    assert len({(tintype.folder / run / "z.png").read_bytes() for run in runs}) == 1
