"""`tintype test --coverage`: the lines and branches of users' GLSL that run."""

import json
import subprocess
from typing import Any

import pytest
from support.passes import pipeline
from support.program import Tintype

COVERED = """\
uniform int mode;
float never(float x) {
    return x * 2.0;
}
void main() {
    float v = gl_FragCoord.x / 8.0;
    if (mode == 1)
        v = 1.0 - v;
    else if (mode == 2) {
        v = never(v);
    }
    if (gl_FragCoord.y > 7.0) discard;
    gl_FragColor = vec4(v);
}
"""


def test_coverage_is_merged_over_jobs_and_shards(tintype: Tintype) -> None:
    tintype.write("scenes/a.frag", COVERED)
    for mode in range(2):
        tintype.write(f"scenes/mode{mode}.json", pipeline({"fragment": "a.frag", "uniforms": {"mode": mode}}, size=8))
    tintype.run("test", "-u")
    assert "scenes/a.frag: 6 of 8 lines (75%); not run: 3, 10" in tintype.run("test", "--coverage", "all.info").out
    lcov = (tintype.folder / "all.info").read_text()
    assert [line[3:] for line in lcov.split() if line.startswith("DA:")] == [
        "3,0",
        "6,2",
        "7,2",
        "8,1",
        "9,1",
        "10,0",
        "12,2",
        "13,2",
    ]
    assert "FNDA:0,never" in lcov

    for shard in (1, 2, 3):
        tintype.run("test", "--shard", f"{shard}/3", "--out", f"r{shard}", "--coverage", f"{shard}.info")
    tintype.run("report", "r1", "r2", "r3", "-o", "merged", "--coverage", "merged.info")
    assert (tintype.folder / "merged.info").read_text() == lcov
    html = subprocess.run(
        ["genhtml", "--branch-coverage", "-o", "html", "all.info"],
        cwd=tintype.folder,
        capture_output=True,
        text=True,
        check=True,
    )
    assert "75.0% (6 of 8 lines)" in html.stdout
    assert "83.3% (5 of 6 branches)" in html.stdout
    assert html.stderr == ""

    assert "nothing was overwritten" in tintype.run("test", "--coverage", "scenes/a.frag", status=2).err
    assert (tintype.folder / "scenes/a.frag").read_text() == COVERED


def branches(tintype: Tintype) -> dict[tuple[int, int], list[str]]:
    """The counts of each decision's outcomes, by its line and its number there."""
    found: dict[tuple[int, int], list[str]] = {}
    for record in (tintype.folder / "l.info").read_text().split():
        if record.startswith("BRDA:"):
            line, decision, _, count = record[5:].split(",")
            found.setdefault((int(line), int(decision)), []).append(count)
    return found


def cover(tintype: Tintype, *arguments: Any) -> str:
    return tintype.run("test", *arguments, "--size", "4x4", "-u", "--coverage", "l.info").out


DECISIONS = """\
void main() {
    float x = gl_FragCoord.x; const float k = true ? 1.0 : 2.0;
    if (x > 9.0) x = 0.0; else x += k;
    x += x > 2.0 ? (x > 9.0 ? 1.0 : 2.0) : 3.0;
    for (int i = 0; i < 2; i++) x += 1.0;
    for (int i = 0; i < 2; i++) break;
    while (x > 99.0) x = x > 0.0 ? 0.0 : 1.0;
    do { x += 1.0; } while (x < 0.0);
    while (true) break;
    bool b = x < 0.0 && x > 1.0 ||
        x > 0.0;
    OUT = vec4(x / 20.0, b, 0, 1);
}
"""


@pytest.mark.parametrize(
    "start",
    [
        "#version 110\n#define OUT gl_FragColor\n",
        "#version 300 es\nprecision highp float; out vec4 OUT;\n",
        "#version 450\nlayout(location = 0) out vec4 OUT; layout(push_constant) uniform P { float k; } p;\n",
    ],
)
def test_every_kind_of_decision_has_its_branches(tintype: Tintype, start: str) -> None:
    tintype.write("body.glsl", DECISIONS)
    out = cover(tintype, tintype.write("a.frag", start + '#include "body.glsl"\n').name)
    assert branches(tintype) == {
        (3, 0): ["0", "1"],
        (4, 0): ["1", "1"],
        (4, 1): ["0", "1"],
        (5, 0): ["1", "1"],
        (6, 0): ["1", "0"],
        (7, 0): ["0", "1"],
        (7, 1): ["-", "-"],
        (8, 0): ["0", "1"],
        (10, 0): ["0", "1"],
        (10, 1): ["0", "1"],
    }
    assert "body.glsl: 10 of 10 lines (100%); 11 of 20 branches (55%); not taken: 3-4, 6-8, 10" in out
    assert "total: 10 of 10 lines (100%); 11 of 20 branches (55%)" in out


def test_falling_through_takes_no_branch_of_a_switch(tintype: Tintype) -> None:
    text = """#version 330
        out vec4 o; void main() { int n = int(gl_FragCoord.x); o = vec4(n, 0, 0, 4) / 4.0;
        switch (n) { case 0: case 7: o.g = 1.0; break; case 1: break; }
        if (n >= 0) switch (n / 4) { case 0: switch (n) { default: break; } default: o.b = 1.0; }
    }"""
    cover(tintype, tintype.write("a.frag", text).name)
    assert branches(tintype) == {(3, 0): ["1", "0", "1", "1"], (4, 0): ["1", "0"], (4, 1): ["1", "0"], (4, 2): ["1"]}


@pytest.fixture
def libraries(tintype: Tintype) -> None:
    used = "float used(float x) {\n#ifdef NEVER\n x = 0.0;\n#endif\n return x > 9.0 ? 0.0 : x;\n}"
    tintype.write("lib/used.glsl", used)
    tintype.write("lib/deep/never.glsl", "#ifdef VERTEX\nfloat f(float x) {\n if (x > 0.0)\n return x;\n}\n#endif")
    tintype.write("lib/piece.glsl", "color.rgb *= 2.0;\n// color;\ncolor.a = 1.0;")
    tintype.write("lib/constants.glsl", "const float PI = 3.14;")
    main = "void main() { gl_FragColor = vec4(used(gl_FragCoord.x / 4.0)); }"
    tintype.write("a.frag", '#include "lib/used.glsl"\n' + main)
    tintype.write("b.frag", "#define used\n" + main)


@pytest.mark.usefixtures("libraries")
@pytest.mark.parametrize("globs", [["lib"], ["*.glsl"], ["lib/**/*.glsl"], ["lib/*.glsl", "lib/*/never.glsl"]])
def test_files_that_no_test_includes_are_counted(tintype: Tintype, globs: list[str]) -> None:
    out = cover(tintype, "a.frag", *(f"--coverage-of={glob}" for glob in globs))
    assert "lib/deep/never.glsl: 0 of 2 lines (0%); no test includes it; 0 of 2 branches (0%)" in out
    assert "lib/piece.glsl: 0 of 2 lines (0%)" in out
    assert "total: 2 of 6 lines (33%); 1 of 4 branches (25%)" in out


@pytest.mark.usefixtures("libraries")
def test_a_glob_must_match_and_needs_a_coverage_file(tintype: Tintype) -> None:
    assert "no file matches" in tintype.error("a.frag", "--coverage=l.info", "--coverage-of=lbi/*", command="test")
    assert "--coverage" in tintype.error("a.frag", "--coverage-of=lib", command="test")
    assert "never.glsl" not in cover(tintype, "a.frag", "--coverage-of=lib/*.glsl")


@pytest.mark.usefixtures("libraries")
def test_shards_merge_as_one_run_whichever_includes_a_file(tintype: Tintype) -> None:
    cover(tintype, "a.frag", "b.frag", "--coverage-of=lib")
    whole = (tintype.folder / "l.info").read_text()
    for name in "ab":
        cover(tintype, f"{name}.frag", "--coverage-of=lib", "--out", name)
    for order in ["ab", "ba"]:
        assert "total: 3 of 7 lines" in tintype.run("report", *order, "-o", "merged", "--coverage", "m.info").out
        assert (tintype.folder / "m.info").read_text() == whole

    cover(tintype, "a.frag", "--out", "a")
    cover(tintype, "b.frag", "--out", "b")
    tintype.run("report", "a", "b", "-o", "merged", "--coverage", "m.info", "--coverage-of=lib")
    assert (tintype.folder / "m.info").read_text() == whole

    # The results of 0.3.0 have no branches.
    results = json.loads((tintype.folder / "b/results.json").read_text())
    results["coverage"] = {"b.frag": {"lines": [[2, 1], [3, 0]], "functions": [[2, 1, "main"]]}}
    tintype.write("b/results.json", results)
    assert (
        "b.frag: 1 of 2 lines (50%); not run: 3\n"
        in tintype.run("report", "a", "b", "-o", "m", "--coverage=m.info").out
    )
