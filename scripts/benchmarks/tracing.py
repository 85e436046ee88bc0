"""Traced light, beside Cycles with its denoiser and beside another build of tintype."""

import re
import subprocess
from dataclasses import replace

from benchmarks.harness import ROOT, Argument, Bench, BenchError, Command, setup, table
from benchmarks.traced_scenes import traced_scenes
from benchmarks.workloads import LAMP, SUN, ranged_lights, write_stl, yard


def cycles(bench: Bench) -> str:
    setup("blender", "python3-openimageio", "python3-pil")
    prefix = subprocess.check_output([ROOT / "scripts/conda-prefix", "openimagedenoise"], text=True).strip()
    scorer: list[Argument] = ["/usr/bin/python3", bench.asset("sharp/score.py"), bench.binary]
    done = subprocess.run(
        [*scorer, "--denoise", f"{prefix}/lib/libOpenImageDenoise.so"], capture_output=True, text=True
    )
    if done.returncode != 0:
        raise BenchError(done.stderr)
    _, *cases, ratios = done.stdout.splitlines()
    rows = [
        [f"`{name}`", *(f"{ours} and {theirs}" for ours, theirs in zip(figures[:3], figures[3:], strict=True))]
        for name, *figures in map(str.split, cases)
    ]
    return table(
        "Traced light beside Cycles",
        "tintype runs once with `--trace` and a cold shader cache, at 480x360. Cycles takes 16 samples and Open\n"
        "Image Denoise, and Blender's start-up is not counted. The error is the CIE76 colour difference from Cycles\n"
        "at 640 samples, with no blur. Each cell gives tintype and then Cycles.",
        ["Scene", "Mean error", "99th percentile", "Seconds"],
        [*rows, ["All, tintype over Cycles", *re.findall(r"\d+\.\d+", ratios)]],
    )


def tracing(bench: Bench) -> str:
    def lamps(count: int) -> Command:
        lit = yard([LAMP | {"position": lamp["position"], "intensity": 20 / count} for lamp in ranged_lights(count)])
        return bench.render(bench.scene(f"lamps-{count}", lit), "--trace", "--size", "480x270")

    million = yard([SUN], 1)
    million["environment"] = {}
    torus = write_stl(bench.folder / "million.stl", 1_000_000)
    million["objects"][1] = {"model": str(torus), "position": [0, 3, 0], "scale": 4}
    baked = bench.scene("baked", yard([SUN | {"shadow": "baked"}], 16))
    five = [bench.scene(name, scene) for name, scene in traced_scenes(bench.asset).items()]
    work = {
        "The gallery's interior, 960x540": bench.render(ROOT / "scenes/interior.json", "--size", "960x540"),
        "A mixer with `--ground`, 1024x1024": bench.render(
            bench.asset("products/Mixer.glb"), "--trace", "--ground", "--size", "1024x1024"
        ),
        "A baked shadow, 1280x720, one sample": bench.render(baked, "--size", "1280x720", "--samples", "1"),
        "Five rooms and still lifes, 400x300": bench.render(*five, "--trace", output="traced/"),
        "One light, 480x270": lamps(1),
        "1,000 lights with no range, 480x270": lamps(1000),
        "A million triangles, 1920x1080": bench.render(bench.scene("million", million), "--trace"),
    }
    rows = []
    for name, command in work.items():
        others = [replace(command, arguments=[bench.beside, *command.arguments[1:]])] if bench.beside else []
        ours, *theirs = bench.measure(command, *others)
        beside = [cell for other in theirs for cell in (other.time, other.memory, ours.over(other))]
        rows.append([name, ours.time, ours.memory, *beside])
    return table(
        "Traced light",
        "tintype runs with default settings and a cold shader cache.",
        ["Work", "Time", "Memory", *(["The other build", "Its memory", "Ratio"] if bench.beside else [])],
        rows,
    )
