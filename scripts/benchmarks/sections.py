"""Each section measures one thing, and returns its table."""

import json
import statistics
from collections.abc import Callable

from benchmarks.harness import ROOT, Argument, Bench, Command, Cost, table
from benchmarks.screenshots import screenshots
from benchmarks.tracing import cycles, tracing
from benchmarks.workloads import (
    LAMP,
    SPOT,
    SUN,
    animated_yard,
    ranged_lights,
    write_copies,
    write_gear,
    write_stl,
    yard,
)

ONE_SAMPLE = ("--samples", "1")


def model_views(bench: Bench, *options: str) -> list[tuple[str, Command, Command]]:
    """The same work for tintype and for F3D."""
    duck, helmet = bench.asset("models/Duck.glb"), bench.asset("models/DamagedHelmet.glb")
    garden = bench.asset("environments/garden.hdr")
    size = "1024x1024"
    # F3D always shows the environment behind the model.
    in_garden: list[Argument] = ["--environment", garden, "--background", "environment"]
    return [
        (f"`Duck.glb`, {size}", bench.render(duck, "--size", size, *options), bench.f3d(duck, size)),
        (f"`DamagedHelmet.glb`, {size}", bench.render(helmet, "--size", size, *options), bench.f3d(helmet, size)),
        (
            "The same in `garden.hdr`",
            bench.render(helmet, "--size", size, *in_garden, *options),
            bench.f3d(helmet, size, f"--hdri={garden}"),
        ),
    ]


def measure_batch(bench: Bench) -> list[Cost]:
    ducks = write_copies(bench.asset("models/Duck.glb"), bench.folder / "ducks", 100)
    batch = bench.render("ducks", "--match", "*.glb", "--size", "256x256", output="thumbnails/")
    ours, *singles = bench.measure(batch, *(bench.f3d(duck, "256x256") for duck in ducks[:3]))
    return [ours, Cost(len(ducks) * statistics.mean(cost.seconds for cost in singles), singles[0].megabytes)]


def measure_large_model(bench: Bench) -> list[Cost]:
    model = write_stl(bench.folder / "large.stl", 10_000_000)
    costs = bench.measure(bench.render(model, "--size", "1024x1024"), bench.f3d(model, "1024x1024"))
    model.unlink()
    return costs


def peers(bench: Bench) -> str:
    results = [(work, "F3D", bench.measure(*pair)) for work, *pair in model_views(bench)]
    results.append(("An STL of 10 million triangles, 1024x1024", "F3D", measure_large_model(bench)))
    results.append(("100 Duck-sized files, 256x256", "F3D", measure_batch(bench)))
    for work, *pair in model_views(bench, *ONE_SAMPLE)[:2]:
        results.append((f"{work}, `--samples 1`", "F3D", bench.measure(*pair)))
    return table(
        "Beside other tools",
        "The shader cache is cold, and settings are the defaults: tintype takes 4 samples in each pixel, and F3D\n"
        "takes one. F3D runs once for each file, and its time for 100 files is extrapolated from 3.",
        ["Work", "tintype", "Memory", "Other tool", "Its memory", "Ratio of times"],
        [
            [work, ours.time, ours.memory, f"{peer} {theirs.time}", theirs.memory, ours.over(theirs)]
            for work, peer, (ours, theirs) in results
        ],
    )


def changed(bench: Bench) -> str:
    for i in range(200):
        bench.scene(f"suite/{i}", yard([SUN | {"intensity": 1 + i / 200}], 9) | {"image": {}})
    test: list[Argument] = [bench.binary, "test", "suite", "--device", "cpu"]
    bench.run(Command([*test, "--update"]))
    git = ["git", "-c", "user.name=bench", "-c", "user.email=bench@example.com"]
    for arguments in [["init"], ["add", "suite"], ["commit", "--message=Scenes"]]:
        bench.run(Command([*git, *arguments]))
    bench.scene("suite/7", yard([SUN | {"intensity": 4}], 9) | {"image": {}})
    ways: list[list[Argument]] = [[], ["--changed"], ["--against", "HEAD"]]
    full, *partial = bench.measure(*(Command([*test, *way], status=1) for way in ways), runs=1)
    return table(
        "Testing what has changed",
        "One of 200 scenes of nine objects has changed, and fails. Each command runs once, with a cold shader cache.",
        ["`test`", "With `--changed`", "Ratio", "With `--against HEAD`", "Ratio"],
        [[full.time, *(text for cost in partial for text in (cost.time, cost.over(full)))]],
    )


def cache(bench: Bench) -> str:
    lit = bench.scene("lit", yard([SUN | {"shadow": True, "intensity": 3}]) | {"effects": ["bloom", "tonemap"]})
    floor = bench.scene("floor", {"objects": [{"mesh": "quad", "material": "unlit"}], "lights": []})
    works = [(work, ours) for work, ours, _ in model_views(bench)[:2]]
    works.append(("64 objects with shadows and bloom, 1920x1080", bench.render(lit)))
    works.append(("One quad, 16x16", bench.render(floor, "--size", "16x16", *ONE_SAMPLE)))
    rows = []
    for work, command in works:
        (cold,), (warm,) = bench.measure(command), bench.measure(command, warm=True)
        rows.append([work, warm.time, warm.over(cold)])
    return table(
        "A warm shader cache",
        "The last row is the least that a run can cost: it starts the driver, draws one unlit quad, and writes a PNG.",
        ["Work", "Warm", "Relative to cold"],
        rows,
    )


def scaling(bench: Bench) -> str:
    def objects(count: int) -> Command:
        return bench.render(bench.scene(f"objects-{count}", yard([SUN], count)), "--size", "800x600", *ONE_SAMPLE)

    def triangles(count: int) -> Command:
        return bench.render(write_stl(bench.folder / f"torus-{count}.stl", count), *ONE_SAMPLE)

    def pixels(count: int) -> Command:
        width = round((count * 1.6) ** 0.5)
        return bench.render(bench.scene("pixels", yard([SUN])), "--size", f"{width}x{count // width}", *ONE_SAMPLE)

    def jobs(count: int) -> Command:
        for i in range(count):
            bench.scene(f"jobs-{count}/{i}", yard([SUN | {"intensity": 1 + i / count}], 9))
        return bench.render(f"jobs-{count}", "--size", "256x256", *ONE_SAMPLE, output="jobs/")

    def tracks(count: int) -> Command:
        return bench.render(bench.scene(f"tracks-{count}", animated_yard(count)), "--size", "800x600", *ONE_SAMPLE)

    def variants(count: int) -> Command:
        changes = {f"v{i}": {"/lights/1/intensity": 1 + i / count} for i in range(count)}
        scene = bench.scene(f"variants-{count}", yard([SUN], 9) | {"variants": changes})
        return bench.render(scene, "--size", "16x16", *ONE_SAMPLE, output="variants/")

    def corners(count: int) -> Command:
        return bench.render(write_gear(bench.folder / f"gear-{count}.obj", count), *ONE_SAMPLE)

    def frames(count: int) -> Command:
        cloth: list[Argument] = [ROOT / "scenes/cloth.json", "--time", "0", "--size", "64x48", *ONE_SAMPLE]
        return bench.render(*cloth, "--frames", f"0:{count - 1}", output="frames/")

    def shutter(count: int) -> Command:
        still = bench.scene("still", yard([SUN | {"shadow": "baked"}], 16))
        return bench.render(still, "--size", "320x180", "--set", "/camera/shutter=0.1", "--samples", str(count))

    rows = []
    for command, count, unit in [
        (objects, 1000, "objects"),
        (triangles, 200_000, "triangles"),
        (pixels, 1_600_000, "pixels"),
        (jobs, 50, "jobs"),
        (tracks, 1200, "animation tracks"),
        (variants, 200, "variants of one scene"),
        (corners, 100_000, "corners of one concave polygon"),
        (frames, 30, "frames of a simulation by compute passes"),
        (shutter, 8, "samples of a static, baked scene with motion blur"),
    ]:
        usual, tenfold = bench.measure(command(count), command(10 * count), warm=True)
        rows.append([f"{count:,} {unit}", usual.time, tenfold.time, tenfold.over(usual), usual.memory, tenfold.memory])
    return table(
        "Ten times the work",
        "The shader cache is warm, so compiling masks no growth. All rows but the last use `--samples 1`.",
        ["Work", "Time", "At 10x", "Ratio", "Memory", "At 10x"],
        rows,
    )


def debugging(bench: Bench) -> str:
    late_nan = bench.folder / "late.frag"
    late_nan.write_text("void main() { gl_FragColor = vec4(log(-gl_FragCoord.x)); }")
    rows = []
    for name, watch in [
        ("shadertoy", "orbits.frag:7:color"),
        ("hooks", "rust.glsl:5:s.color"),
        ("deferred", "light.frag:24:radiance"),
    ]:
        scene: list[Argument] = [ROOT / f"scenes/{name}.json", "--size", "800x600"]
        ways: list[list[Argument]] = [
            ["--pixel", "400,300", "--print", watch],
            ["--pixel", "400,300"],
            ["--show", watch, "-o", "shown.exr"],
            ["--nan"],
        ]
        commands = [Command([bench.binary, "debug", *scene, "--device", "cpu", *way]) for way in ways]
        late = {"type": "glsl", "fragment": str(late_nan)}
        spoilt = [
            "--set",
            f"/effects/-={json.dumps(late)}" if name == "shadertoy" else f"/effects={json.dumps([late])}",
        ]
        commands.append(Command([bench.binary, "debug", *scene, "--device", "cpu", "--nan", *spoilt], status=1))
        render, *debugs = bench.measure(bench.render(*scene), *commands)
        rows.append([f"`{name}`", render.time, *(cost.over(render) for cost in debugs)])
    return table(
        "Debugging",
        "Gallery scenes are drawn at 800x600 with a cold shader cache. Each way of `tintype debug` is given relative\n"
        "to the render. Probes are added only by `debug`, `--coverage` and a failed test. The NaN that is\n"
        "found is made by an added last effect.",
        ["Scene", "`render`", "`--print`", "A trace", "`--show`", "`--nan`, finding none", "`--nan`, finding one"],
        rows,
    )


def catalogue(bench: Bench) -> str:
    rows = []
    for name in ["Duck", "DamagedHelmet", "GlamVelvetSofa"]:
        model = bench.asset(f"models/{name}.glb")
        render, info, views = bench.measure(
            bench.render(model),
            Command([bench.binary, "info", model]),
            bench.render(model, "--views", "front,back,left,right,top,bottom", output="views/"),
        )
        rows.append([f"`{name}.glb`", render.time, info.over(render), views.over(render)])
    return table(
        "Facts and views of a model",
        "Settings are the defaults, and the shader cache is cold. The last two columns are relative to the render.",
        ["Model", "`render`", "`info`", "Six views"],
        rows,
    )


def lights(bench: Bench) -> str:
    scenes = [bench.scene(f"lights-{count}", yard(ranged_lights(count))) for count in (10, 1000)]
    rows = []
    for lighting in ["deferred", "forward"]:
        commands = [bench.render(scene, "--set", f"/lighting={lighting}", *ONE_SAMPLE) for scene in scenes]
        few, many = bench.measure(*commands, warm=True)
        rows.append([f"`{lighting}`", few.time, many.time, many.over(few)])
    return table(
        "Many lights",
        "The scene has point lights with a range of 1.5 m, spread over a 20 m square. It is drawn at 1920x1080 with\n"
        "`--samples 1` and a warm shader cache.",
        ["`lighting`", "10 lights", "1,000 lights", "Ratio"],
        rows,
    )


def shadows(bench: Bench) -> str:
    rows = []
    for light, kinds in [
        (SUN, ["map", "cascaded", "volume", "planar", "blob", "baked"]),
        (LAMP, ["map", "paraboloid", "volume"]),
        (SPOT, ["map"]),
    ]:
        scene = bench.scene("shadows", yard([light | {"name": "key"}], 16))
        names = ["false", *kinds]
        commands = [
            bench.render(scene, "--size", "1280x720", "--set", f"/lights/key/shadow={name}", *ONE_SAMPLE)
            for name in names
        ]
        colds, warms = bench.measure(*commands), bench.measure(*commands, warm=True)
        for name, cold, warm in zip(names, colds, warms, strict=True):
            rows.append([light["type"], f"`{name}`", cold.time, warm.time, warm.over(warms[0])])
    return table(
        "Shadows",
        "The scene has one light over 16 objects on a floor. It is drawn at 1280x720 with `--samples 1`.",
        ["Light", "`shadow`", "Cold", "Warm", "Warm time relative to no shadow"],
        rows,
    )


def occlusion(bench: Bench) -> str:
    folder = bench.asset("fidelity")
    results = {}
    for reference in sorted(folder.glob("*.reference.png")):
        path = reference.with_suffix("").with_suffix(".json")
        scene = json.loads(path.read_text())
        camera = scene["camera"]
        f3d = bench.f3d(
            folder / scene["objects"][0]["model"],
            "{width}x{height}".format(**scene["image"]),
            f"--hdri={folder / scene['environment']['file']}",
            "--camera-position={},{},{}".format(*camera["position"]),
            "--camera-focal-point={},{},{}".format(*camera["target"]),
            "--camera-view-up={},{},{}".format(*camera.get("up", [0, 1, 0])),
            f"--camera-view-angle={camera['fov']}",
        )
        traced = bench.render(path, "--samples", "128", "--set", "/environment/shadows=true")
        results[f"`{path.stem}`"] = bench.measure(traced, f3d, runs=1)
    results["All"] = [
        Cost(sum(cost.seconds for cost in costs), max(cost.megabytes for cost in costs))
        for costs in zip(*results.values(), strict=True)
    ]
    return table(
        "Shadows from the environment",
        "tintype runs with `--samples 128 --set /environment/shadows=true`. F3D runs with `--hdri`, which casts no\n"
        "shadows. Each view is drawn once, in a process of its own, with a cold shader cache.",
        ["View", "tintype", "F3D", "Ratio"],
        [[view, ours.time, theirs.time, ours.over(theirs)] for view, (ours, theirs) in results.items()],
    )


SECTIONS: dict[str, Callable[[Bench], str]] = {
    section.__name__: section
    for section in (
        peers,
        cache,
        changed,
        screenshots,
        scaling,
        catalogue,
        debugging,
        lights,
        shadows,
        occlusion,
        cycles,
        tracing,
    )
}
