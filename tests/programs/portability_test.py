"""Holds the programs that the gallery was drawn with to what OpenGL 4.5 promises of every driver."""

import os
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support.furniture import chair
from support.program import Tintype

STAGES = {
    "vertex": "vert",
    "tessellation control": "tesc",
    "tessellation evaluation": "tese",
    "geometry": "geom",
    "fragment": "frag",
    "compute": "comp",
}
SIZES = {"float": 1, "int": 1, "vec2": 2, "vec3": 3, "vec4": 4}
SAMPLER_TYPES = {*range(0x8B5D, 0x8B65), *range(0x8DC0, 0x8DC6), *range(0x8DC9, 0x8DD9), *range(0x900C, 0x9010)}


def own_programs(folder: Path) -> set[tuple[tuple[str, str], ...]]:
    """The stages of each program that Mesa captured, except users' own."""
    programs = set()
    for capture in folder.iterdir():
        parts = re.split(r"^\[([a-z ]+) shader\]\n", capture.read_text(), flags=re.MULTILINE)[1:]
        if all("// A built-in program" in text for text in parts[1::2]):
            programs.add(tuple(zip((STAGES[name] for name in parts[::2]), parts[1::2], strict=True)))
    return programs


def validate(*arguments: str | Path) -> str:
    done = subprocess.run(["glslangValidator", *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[:2000]
    return done.stdout


def output_components(text: str) -> int:
    block = re.search(r"\bout Varyings\s*{(.*?)}", text, re.DOTALL)
    return sum(SIZES.get(word, 0) for word in block[1].split()) if block else 0


def test_assembled_programs_are_valid_and_within_the_minimum_limits(tintype: Tintype) -> None:
    folder = Path(os.environ["CAPTURED_PROGRAMS"])
    if not any(folder.iterdir()):
        pytest.skip("only Mesa captures programs")
    env = tintype.env | {"MESA_SHADER_CAPTURE_PATH": str(folder)}
    copies = {"model": str(tintype.write("chair.glb", chair().glb())), "instances": [[0, 0, 0]], "wireframe": True}
    tintype.write(
        "data.json", {"image": {"width": 8, "height": 8}, "objects": [copies], "ground": True, "background": 1}
    )
    tintype.run("render", "data.json", "--aov", "instance,albedo", env=env)

    programs = own_programs(folder)
    assert len(programs) > 100
    assert {stage for program in programs for stage, _ in program} == set(STAGES.values())
    files = [[tintype.write(f"{i}.{stage}", text) for stage, text in program] for i, program in enumerate(programs)]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for reflection in pool.map(lambda stages: validate("-l", "-q", *stages), files):
            uniforms = re.findall(r"type (\w+), size (\d+), index -1, binding -?\d+, stages (\d+)", reflection)
            for bit in range(len(STAGES)):
                used = [(int(kind, 16), int(size)) for kind, size, stages in uniforms if int(stages) >> bit & 1]
                assert sum(size for kind, size in used if kind in SAMPLER_TYPES) <= 16
                assert sum(size * (16 if 0x8B5A <= kind <= 0x8B5C else 4) for kind, size in used) <= 1024

    for stage, most_outputs in [("vert", 64), ("tesc", 128), ("tese", 128), ("geom", 128)]:
        texts = validate("-E", *tintype.folder.glob(f"*.{stage}")).split("#version")[1:]
        assert 0 < max(map(output_components, texts)) <= most_outputs
        for text in texts:
            vertices = re.search(r"max_vertices\s*=\s*(\d+)", text)
            assert not vertices or int(vertices[1]) * (output_components(text) + 4) <= 1024
