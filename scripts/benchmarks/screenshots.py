"""Tests of another program's images: WebGL pages that Chromium draws with two drivers."""

import json
import os
import re
import subprocess
from pathlib import Path

from benchmarks.harness import Argument, Bench, BenchError, Command, setup, table

PAGE = Path(__file__).with_name("page.html").as_uri()
VIEWS = ["city", "chart", "blobs"]
CHANGES = {
    "": "Nothing",
    "digit": "One digit of a label",
    "object": "One object is missing",
    "shade": "The light is 6% dimmer",
    "shift": "All has moved by a pixel",
}
DRIVERS = {"SwiftShader": ["--use-angle=swiftshader"], "llvmpipe": ["--use-angle=gl-egl", "--enable-gpu"]}
PAIRS = 1000


def chromium(driver: str, *arguments: str) -> str:
    flags = "headless no-first-run disable-background-networking disable-component-update hide-scrollbars"
    flags += " ignore-gpu-blocklist enable-unsafe-swiftshader window-size=1920,1080"
    if os.geteuid() == 0:
        flags += " no-sandbox"  # Chromium does not start as root otherwise.
    command = ["chromium", *(f"--{flag}" for flag in flags.split()), *DRIVERS[driver], *arguments]
    return subprocess.run(
        command, env=os.environ | {"GALLIUM_DRIVER": "llvmpipe"}, capture_output=True, text=True
    ).stdout


def take_screenshots(folder: Path) -> None:
    """DRIVER/VIEW.png, and for llvmpipe also a folder for each change."""
    setup("chromium", "libgles2")
    for driver in DRIVERS:
        if not re.search(f"<title>.*{driver}", chromium(driver, "--dump-dom", f"{PAGE}?view=chart")):
            raise BenchError(f"Chromium does not draw with {driver}")
        for change in CHANGES if driver == "llvmpipe" else [""]:
            (folder / (change or driver)).mkdir()
            for view in VIEWS:
                image = folder / (change or driver) / f"{view}.png"
                chromium(driver, f"--screenshot={image}", f"{PAGE}?view={view}&change={change}")


def test_command(bench: Bench, images: str, goldens: str) -> list[Argument]:
    return [bench.binary, "test", images, "--match", "*.png", "--root", images, "--golden", goldens]


def verdicts(bench: Bench) -> str:
    rows = []
    for change, words in CHANGES.items():
        command = [*test_command(bench, change or "llvmpipe", "SwiftShader"), "--json"]
        lines = subprocess.run(command, cwd=bench.folder, capture_output=True, text=True).stdout.splitlines()
        found = {record["name"]: record["status"] for record in map(json.loads, lines)}
        rows.append([words, *(found[view] for view in VIEWS)])
    return table(
        "Screenshots from a browser",
        "Chromium draws three WebGL pages at 1920x1080. The goldens are SwiftShader's, and the images are llvmpipe's.\n"
        "One row has only the drivers' noise, and must pass. The others have a planted change, and must fail.",
        ["What has changed besides the driver", *(f"`{view}`" for view in VIEWS)],
        rows,
    )


def odiff_commands(bench: Bench, old: str, new: str) -> list[Command]:
    """Two at once: as a process for each pair, and as servers, which also write each difference."""
    names = [f"{i}.png" for i in range(PAIRS)]
    (bench.folder / "pairs").write_text("".join(f"{old}/{name} {new}/{name}\n" for name in names))
    for half in (0, 1):
        requests = [
            {"requestId": i, "base": f"{old}/{name}", "compare": f"{new}/{name}", "output": f"odiff{half}.png"}
            for i, name in enumerate(names[half::2])
        ]
        (bench.folder / f"requests{half}").write_text("".join(json.dumps(request) + "\n" for request in requests))
    servers = 'for half in 0 1; do "$0" --server <requests$half >answers$half & done; wait; ! grep error answers[01]'
    return [
        Command(["xargs", "-a", "pairs", "-n2", "-P2", bench.odiff], status=123),
        Command(["sh", "-c", servers, bench.odiff]),
    ]


def single_pairs(bench: Bench) -> str:
    view: list[Argument] = [bench.asset("models/DamagedHelmet.glb"), "--size", "1920x1080", "--samples", "1"]
    view += ["--environment", bench.asset("environments/garden.hdr"), "--background", "environment"]
    bench.run(bench.render(*view, output="a.png"))
    bench.run(bench.render(*view, "--set", "/objects/0/rotation=[0,3,0]", output="b.png"))
    rows = []
    for words, pair, status in [
        ("`chart` with noise, which passes", ["SwiftShader/chart.png", "llvmpipe/chart.png"], 0),
        ("`chart` with an object missing", ["SwiftShader/chart.png", "object/chart.png"], 1),
        ("A model that has turned by 3 degrees", ["a.png", "b.png"], 1),
    ]:
        # Runs this short vary more.
        ours, odiff = bench.measure(
            Command([bench.binary, "compare", *pair], status), Command([bench.odiff, *pair], 22), runs=5 * bench.runs
        )
        rows.append([words, ours.time, ours.memory, odiff.time, odiff.memory, ours.over(odiff)])
    return table(
        "One pair of images",
        "Both are PNGs of 1920x1080, and neither tool writes a difference image. For a failure, `compare` also\n"
        "searches for the smallest tolerance that would pass it, which takes several more comparisons.",
        ["Pair", "`compare`", "Memory", "odiff", "Its memory", "Ratio"],
        rows,
    )


def screenshots(bench: Bench) -> str:
    take_screenshots(bench.folder)
    for folder in ["old", "few", "noise"]:
        (bench.folder / folder).mkdir()
    for i in range(PAIRS):
        sources = {"old": "SwiftShader", "few": "object" if i % 100 == 0 else "SwiftShader", "noise": "llvmpipe"}
        for folder, source in sources.items():
            image = (bench.folder / source / f"{VIEWS[i % len(VIEWS)]}.png").read_bytes()
            (bench.folder / folder / f"{i}.png").write_bytes(image)
    rows = []
    for folder, words, status in [("few", "10 have changed", 1), ("noise", "All differ by noise", 0)]:
        test, compare, *peers = bench.measure(
            Command(test_command(bench, folder, "old"), status=status),
            Command([bench.binary, "compare", "old", folder], status=status),
            *odiff_commands(bench, "old", folder),
            runs=1,
        )
        best = min(peers, key=lambda cost: cost.seconds)
        rows.append([words, test.time, compare.time, *(cost.time for cost in peers), test.over(best)])
    times = table(
        "A thousand screenshots",
        "The pairs are copies of those above. `test` also writes its report. odiff runs on both cores, as a process\n"
        "for each pair or as two servers, and the ratio is `test` over the faster of those. Each command runs once.",
        ["Of 1,000 pairs", "`test`", "`compare`", "odiff", "odiff's servers", "Ratio"],
        rows,
    )
    return f"{verdicts(bench)}\n\n{times}\n\n{single_pairs(bench)}"
