"""A green test means that nothing changed."""

import json
from typing import Any
from xml.etree import ElementTree

import pytest
from PIL import Image, PngImagePlugin
from support.batches import card, statuses
from support.program import Scene, Tintype
from support.scenes import flat_view, quad, unlit


def dotted(level: int, **more: Any) -> Scene:
    """One pixel of a grey card has this level."""
    dot = quad(unlit(f"#{level:02x}8080"), scale=1 / 32, position=[1 / 64, 1 / 64, 0.1])
    return flat_view([quad(unlit("#808080"), scale=0.5), dot], 32, **more)


def change_provenance(tintype: Tintype, **changes: Any) -> None:
    """None removes a key."""
    image, notes = Image.open(tintype.folder / "golden/a.png"), PngImagePlugin.PngInfo()
    provenance = json.loads(image.text["tintype"]) | changes
    notes.add_itxt("tintype", json.dumps({key: value for key, value in provenance.items() if value is not None}))
    image.save(tintype.folder / "golden/a.png", pnginfo=notes)


@pytest.fixture
def suite(tintype: Tintype) -> Tintype:
    tintype.write("scenes/a.json", dotted(128))
    tintype.run("test", "-u")
    return tintype


def test_on_one_machine_a_pixel_may_be_two_levels_off_and_no_more(suite: Tintype) -> None:
    suite.write("scenes/a.json", dotted(130))
    assert "in 1 pixel" in suite.run("test").out
    suite.write("scenes/a.json", dotted(131))
    assert (
        "the rule was strict, because this driver, tintype version and kind of CPU" in suite.run("test", status=1).out
    )
    assert statuses(suite, "test", "-u") == {"a": "updated"}


@pytest.mark.parametrize("key", ["driver", "version", "cpu"])
def test_another_platform_gets_the_tolerant_rule(suite: Tintype, key: str) -> None:
    change_provenance(suite, **{key: "another"})
    suite.write("scenes/a.json", dotted(140))
    assert "in 1 pixel" in suite.run("test").out


def test_a_given_tolerance_turns_the_strict_rule_off(suite: Tintype) -> None:
    suite.write("scenes/a.json", dotted(140))
    suite.run("test", "--tolerance", 1)
    suite.write("scenes/a.json", dotted(140, test={"tolerance": 1}))
    suite.run("test")


def test_a_driver_that_imitates_another_cpu_counts_as_one(suite: Tintype) -> None:
    suite.write("scenes/a.json", dotted(140))
    suite.run("test", env=suite.env | {"GALLIUM_OVERRIDE_CPU_CAPS": "avx"})


def test_a_golden_without_the_cpu_is_tolerant_until_it_is_refreshed(suite: Tintype) -> None:
    change_provenance(suite, cpu=None, without_comments=None, version="0.2.0")
    for name in "bc":
        suite.write(f"scenes/{name}.json", dotted(140))
        suite.write(f"golden/{name}.png", (suite.folder / "golden/a.png").read_bytes())
    assert statuses(suite, "test") == dict.fromkeys("abc", "passed")

    suite.write("scenes/c.json", card())
    assert statuses(suite, "test", "--refresh", status=1) == {"a": "updated", "b": "updated", "c": "failed"}
    assert statuses(suite, "test", "--refresh", "--only", "[ab]") == {"a": "passed", "b": "passed"}
    suite.write("scenes/a.json", dotted(140))
    assert "strict" in suite.run("test", "--only", "a", status=1).out


def test_jsonc_scenes_are_tests_too(suite: Tintype) -> None:
    suite.write("scenes/b.jsonc", "// A comment.\n" + json.dumps(card()))
    assert statuses(suite, "test", status=1) == {"a": "passed", "b": "missing"}


@pytest.mark.parametrize(
    "mistake", [["--bogus"], ["--tolerance", "x"], ["--size", "big"], ["--only", "nothing"], ["--prune", "--shard=1/2"]]
)
@pytest.mark.parametrize("folder", [[], ["--out", "elsewhere"]])
def test_a_usage_error_replaces_the_last_reports(suite: Tintype, mistake: list[str], folder: list[str]) -> None:
    results = suite.folder / (folder[1] if folder else "test-results")
    suite.run("test", *folder)
    suite.run("test", *mistake, *folder, status=2)
    totals = ElementTree.parse(results / "junit.xml").getroot().attrib
    assert (totals["tests"], totals["errors"]) == ("1", "1")
    assert json.loads((results / "results.json").read_text())["exit_status"] == 2
    suite.run("test", *folder)


@pytest.mark.parametrize("ignore", [[[0, 0, 99, 99]], [[0, 0, 32, 16], [0, 16, 32, 16]]])
def test_ignoring_everything_is_an_error(suite: Tintype, ignore: Any) -> None:
    suite.write("scenes/a.json", dotted(128, test={"ignore": ignore}))
    for options in [[], ["-u"]]:
        assert '"ignore" covers all' in suite.run("test", *options, status=2).err


def test_quiet_still_says_that_nothing_is_visible(tintype: Tintype) -> None:
    scene = tintype.write("a.json", flat_view([quad(unlit(), position=[9, 0, 0])], materials={"spare": {}}))
    err = tintype.run("render", scene, "-q").err
    assert "nothing is visible" in err
    assert "spare" not in err


def test_the_variants_of_a_broken_scene_are_no_orphans(suite: Tintype) -> None:
    suite.write("scenes/a.json", card(variants={"v": {"/seed": 1}}))
    suite.run("test", "-u")
    suite.write("scenes/a.json", "{")
    assert "orphan" not in suite.run("test", status=2).out


def test_a_changed_comment_is_not_blamed(tintype: Tintype) -> None:
    def write(comment: str, color: str) -> None:
        tintype.write("scenes/_base.json", f"// {comment}\n" + json.dumps(flat_view([])))
        tintype.write(
            "scenes/pass.frag",
            f"// {comment}\n" * len(comment) + "uniform sampler2D s; varying vec2 uv;\n"
            "void main() { gl_FragColor = texture2D(s, uv); }",
        )
        tintype.write("scenes/m.obj", f"# {comment}\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
        properties = "".join(f"property float {axis}\n" for axis in "xyz")
        header = f"ply\nformat ascii 1.0\ncomment {comment}\nelement vertex 1\n{properties}end_header\n"
        tintype.write("scenes/m.ply", header + "0 0 0\n")
        objects = [{"model": "m.obj", "material": unlit(color)}, {"model": "m.ply"}]
        effects = [{"type": "glsl", "fragment": "pass.frag"}]
        tintype.write("scenes/a.json", {"extends": "_base.json", "objects": objects, "effects": effects})

    write("one", "#ff0000")
    tintype.run("test", "-u")
    write("another", "#0000ff")
    assert "inputs changed: the scene (a.json)\n" in tintype.run("test", status=1).out


def test_a_name_in_brackets_is_that_name(tintype: Tintype) -> None:
    for name in ["x", "[x]"]:
        tintype.write(f"scenes/{name}.json", card())
    tintype.run("test", status=1)
    tintype.run("accept", "[x]")
    assert statuses(tintype, "test", status=1) == {"[x]": "passed", "x": "missing"}


def test_a_run_that_could_not_start_leaves_nothing_to_accept(suite: Tintype) -> None:
    assert 'did you mean "--update"' in suite.run("test", "--update-all", status=2).err
    assert "could not start" in suite.run("accept", "--all", status=2).err


def test_nan_pixels_become_a_golden_only_where_that_is_allowed(tintype: Tintype) -> None:
    tintype.write("scenes/a.frag", "void main() { gl_FragColor = vec4(vec3(sqrt(gl_FragCoord.x - 4.0)), 1); }")
    run = ("test", "scenes/a.frag", "--size", "8x8")
    assert "allow_nan_pixels" in tintype.run(*run, "-u", status=1).out
    assert "allow_nan_pixels" in tintype.run("accept", "--all", status=2).err
    tintype.run(*run, "-u", "--set", "/test/allow_nan_pixels=true")
    assert tintype.image("golden/a.png")[0, [0, 7], 0].tolist() == [0, 255]
    tintype.run(*run, "--set", "/test/allow_nan_pixels=true")
    tintype.run(*run, status=1)


def test_a_run_from_another_folder_is_told_of_the_root(tintype: Tintype) -> None:
    tintype.write("project/scenes/a.json", dotted(128))
    run = ("test", "project/scenes", "--golden", "project/golden")
    tintype.run(*run, "--root", "project/scenes", "-u")
    assert "if project/golden/a.png is meant" in tintype.run(*run, status=1).out


def test_a_forgotten_output_option_draws_nothing(suite: Tintype) -> None:
    assert "-o out.png" in suite.run("render", "scenes/a.json", "out.png", status=2).err
    assert not (suite.folder / "scenes/a.png").exists()
