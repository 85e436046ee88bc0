"""Traced light with the renderer's other features, and the quality of its pictures."""

import subprocess
from typing import Any

import numpy as np
import pytest
from support.environments import radiance_file, sunny_sky
from support.program import PROGRAM, Scene, Tintype
from support.random_products import product
from support.scenes import to_linear, unit, unlit
from support.traced import assert_close, floor_points, floor_under, linear, matte, traced

SUN = {"type": "directional", "direction": [0, -1, 0]}
LIFT = "void vertex(inout Vertex v) { v.position.x += 1.0; }"
PROGRAMS = {
    "opengl": "#version 330\nin vec4 position; uniform mat4 model, view, projection;\n"
    "void main() { gl_Position = projection * view * model * (position + vec4(1, 0, 0, 0)); }",
    "vulkan": "#version 450\nlayout(location = 0) in vec4 position;\n"
    "layout(set = 0, binding = 0) uniform U { mat4 model, view, projection; };\n"
    "void main() { gl_Position = projection * view * model * (position + vec4(1, 0, 0, 0)); }",
}


def shader_shape(tintype: Tintype, name: str) -> dict[str, Any]:
    """An object whose shape only its shaders know."""
    if name in PROGRAMS:
        tintype.write("moved.vert", PROGRAMS[name])
        tintype.write(
            "black.frag",
            PROGRAMS[name].split("\n")[0]
            + "\nout vec4 c; void main() { c = vec4(0, 0, 0, 1); }".replace("out", "layout(location = 0) out"),
        )
        return {
            "mesh": "torus",
            "position": [-0.5, 1, 0.7],
            "material": {
                "type": "glsl",
                "vertex": "moved.vert",
                "fragment": "black.frag",
                "attributes": {"position": "position"},
                "uniforms": {name: "@" + name for name in ("model", "view", "projection")},
            },
        }
    tintype.write("lift.glsl", LIFT)
    tintype.write("cut.glsl", "void surface(inout Surface s) { if (s.position.x > 0.1) discard; }")
    black = {"color": 0, "specular": 0}
    return {"mesh": "sphere", "position": [0, 1, 0], "material": black} | {
        "vertex hook": {"material": black | {"hooks": {"vertex": "lift.glsl"}}},
        "surface hook": {"scale": 2, "position": [0, 2, 0], "material": black | {"hooks": {"surface": "cut.glsl"}}},
        "displacement": {"material": black | {"displacement": {"height": "noise", "scale": 1}}},
        "explode": {"mesh": {"type": "sphere", "segments": 8}, "geometry": [{"type": "explode", "distance": 0.4}]},
        "fur": {
            "geometry": [{"type": "fur", "count": 200, "length": 0.7, "width": 0.08, "droop": 0, "color": 0}],
            "position": [0, 2, 0],
        },
        "instances": {
            "scale": [-0.5, 0.5, 0.5],
            "instances": {"type": "grid", "count": [3, 1, 2]},
            "mesh": {"type": "sphere", "segments": 200},
        },
    }[name]


@pytest.mark.parametrize(
    "name", ["vertex hook", "surface hook", "displacement", "explode", "fur", "instances", *PROGRAMS]
)
def test_a_shape_casts_the_shadow_that_the_camera_sees(tintype: Tintype, name: str) -> None:
    scene = floor_under([shader_shape(tintype, name)], lights=[SUN], size=64, trace={"bounces": 0})
    shadow = linear(tintype, scene)[..., 0]
    scene["objects"][0]["material"] = unlit()
    outline = linear(
        tintype, scene | {"trace": False, "lights": []}, "--set", "/camera/position=[0,9,0]", "--samples", 8
    )[..., 0]
    assert 1 - outline.mean() > 0.02
    assert np.abs(shadow - outline).sum() < 0.04 * (1 - outline).sum()


@pytest.mark.parametrize("kind", ["hook", "glsl", "triplanar", "brick", "image"])
def test_a_mirror_shows_the_colours_that_shaders_make(tintype: Tintype, kind: str) -> None:
    tintype.write(
        "paint.glsl", "void surface(inout Surface s) { s.color = abs(s.position); s.emissive = vec3(s.uv, 0); }"
    )
    tintype.write("paint.frag", "in vec2 uv; void main() { gl_FragColor = vec4(uv, 0.5, 1); }")
    material = {
        "hook": {"hooks": {"surface": "paint.glsl"}, "specular": 0},
        "glsl": {"type": "glsl", "fragment": "paint.frag"},
        "triplanar": unlit(texture={"type": "marble", "frequency": 1, "octaves": 2}, projection="triplanar"),
        "brick": unlit(texture={"type": "brick", "mortar": 0.04, "rotation": 20, "row_offset": 0.25, "scale": 0.7}),
        "image": unlit(texture={"type": "test_card", "scale": 0.2, "offset": [0.3, 0.1]}),
    }[kind]
    objects = [
        {"mesh": "quad", "scale": 9, "position": [0, 0, -1], "material": "mirror", "cast_shadows": False},
        {"mesh": "box", "position": [0.2, 0, 0.5], "rotation": [0, 30, 0], "material": material},
    ]
    camera = {"position": [2.5, 1.5, 2], "target": [0.2, 0, -2.5], "fov": 20}
    scene = traced(
        objects, camera, 200, lights=[{"type": "ambient", "intensity": 0.5, "shadow": False}], trace={"bounces": 1}
    )
    drawn = linear(tintype, scene | {"trace": False}, "--samples", 8)[..., :3]
    assert np.abs(linear(tintype, scene)[..., :3] - drawn).mean() < 0.05 * drawn.mean()


def test_a_parallax_map_still_shadows_itself(tintype: Tintype) -> None:
    scene = floor_under([], lights=[SUN | {"direction": [1, -0.4, 0.5]}], size=64)
    scene["objects"][0]["material"]["parallax"] = {"height": {"type": "brick", "mortar": 0.05}, "depth": 0.1}
    drawn = linear(tintype, scene | {"trace": False}, "--samples", 8)
    plain = linear(tintype, scene, "--set", "/objects/0/material/parallax/self_shadows=false")
    assert np.abs(linear(tintype, scene) - drawn).mean() < 0.1 * np.abs(plain - drawn).mean()


def test_a_shutter_blurs_the_shadow_of_what_moves(tintype: Tintype) -> None:
    scene = floor_under([matte(0, mesh="plane", position=[0, 1, 0])], lights=[SUN], time=1)
    scene["animation"] = [{"target": "/objects/1/position", "keys": [[0, [-2, 1, 0]], [2, [2, 1, 0]]]}]
    image = linear(tintype, scene, "--set", "/camera/shutter=1", "--samples", 32)
    x = floor_points()[24, :, 0]
    assert image[24, :, 0] == pytest.approx(1 - np.clip(1.5 - np.abs(x), 0, 1) / 2, abs=0.05)


def test_a_blended_program_is_drawn_over_the_traced_light(tintype: Tintype) -> None:
    tintype.write("veil.frag", "void main() { gl_FragColor = vec4(1, 0, 0, 0.5); }")
    veil = {
        "mesh": "plane",
        "position": [0, 0.01, 0],
        "cast_shadows": False,
        "material": {"type": "glsl", "fragment": "veil.frag", "blend": "alpha"},
    }
    scene = floor_under([veil], lights=[SUN | {"intensity": 0.4}])
    assert np.abs(tintype.render(scene) - tintype.render(scene | {"trace": False}, "--samples", 8)).max() <= 1


def test_data_images_are_those_of_the_rasteriser(tintype: Tintype) -> None:
    for trace in (True, False):
        tintype.run(
            "render",
            tintype.write(f"{trace}.json", room() | {"trace": trace}),
            "--aov",
            "depth,id",
            "--size",
            "24x16",
            "-o",
            "out/",
        )
    for name in tintype.folder.glob("out/True.*.*"):
        if name.suffix != ".json":
            tintype.run("compare", name, name.with_name(name.name.replace("True", "False")), "--tolerance", 0)
    assert len(list(tintype.folder.glob("out/True.*.*"))) >= 2


def test_gouraud_shading_is_refused_by_name(tintype: Tintype) -> None:
    scene = {"objects": [{"mesh": "box", "material": {"type": "phong", "shading": "vertex"}}]}
    assert '"shading": "vertex" cannot go with "trace"' in tintype.error(scene, "--trace", command="check")


def room(size: int = 64) -> Scene:
    """It is lit by a panel in its ceiling."""
    objects = [
        matte(0.7, mesh="box", scale=[3, 2, 5], position=[0, 1, 0]),
        {
            "mesh": "plane",
            "position": [0, 1.95, -1],
            "rotation": [180, 0, 0],
            "material": {"color": 0, "emissive": 12, "double_sided": False},
        },
        {"mesh": "sphere", "position": [0.6, 0.5, -1.2], "material": {"color": [0.7, 0.2, 0.1], "roughness": 0.3}},
        {
            "mesh": "box",
            "position": [-0.7, 0.4, -1],
            "scale": 0.8,
            "material": {"texture": {"type": "checker", "squares": 6}},
        },
    ]
    return traced(objects, {"position": [0, 1, 2], "target": [0, 0.8, -1], "fov": 50}, size)


def test_the_default_picture_is_clean_and_true(tintype: Tintype) -> None:
    scene = room(96)
    truth = tintype.render(scene | {"trace": {"paths": 512, "denoise": False}})[..., :3]
    image = tintype.render(scene)[..., :3]
    error = image - truth
    noisy = tintype.render(scene | {"trace": {"denoise": False}})[..., :3] - truth
    assert np.abs(error).mean() < 0.5 * np.abs(noisy).mean()
    # `truth` has two levels of noise itself.
    assert np.abs(image - tintype.render(scene | {"trace": {"paths": 512}})[..., :3]).mean() < 2.5
    back_wall = image[24:39, 21:75]
    assert np.abs(np.diff(back_wall, 2, axis=1)).max() <= 3
    assert abs(error.mean()) < 1


def test_noise_falls_with_paths_whatever_the_samples(tintype: Tintype) -> None:
    def noise(paths: int, samples: int) -> float:
        scene = room(32) | {"trace": {"paths": paths, "denoise": False}}
        first, second = (linear(tintype, scene | {"seed": seed}, "--samples", samples)[8:14, :6, 0] for seed in (0, 1))
        return float(np.std(first - second))

    assert noise(16, 64) == pytest.approx(noise(16, 1), rel=0.5)
    assert noise(256, 4) < 0.4 * noise(16, 4)


def test_the_denoiser_leaves_a_texture_sharp(tintype: Tintype) -> None:
    scene = floor_under([], lights=[{"type": "area", "position": [0, 1, 0], "size": 3}])
    plain = linear(tintype, scene)[..., 0]
    scene["objects"][0]["material"]["texture"] = {"type": "checker", "squares": 48, "colors": [0.1, 0.9]}
    albedo = linear(tintype, scene | {"trace": False, "lights": [{"type": "ambient"}]}, "--samples", 8)[..., 0]
    assert linear(tintype, scene)[..., 0] == pytest.approx(plain * albedo, rel=0.03)


def test_a_turntable_does_not_flicker(tintype: Tintype) -> None:
    """Every view of this scene is the same, so any change is noise."""
    objects = [
        matte(0.8, mesh={"type": "plane", "size": 100}),
        {"mesh": {"type": "sphere", "segments": 128}, "position": [0, 0.5, 0]},
    ]
    scene = traced(objects, {"position": [0, 2, 2], "target": [0, 0.4, 0]}, 96, environment={"color": 1})
    tintype.run("render", tintype.write("ball.json", scene), "--turntable", 3, "-o", "frames/")
    frames = np.array([tintype.image(path) for path in sorted(tintype.folder.glob("frames/*.png"))])
    assert len(frames) == 3
    assert np.abs(np.diff(frames, axis=0))[..., :3].mean() < 0.6


def test_the_bytes_do_not_depend_on_threads_or_order(tintype: Tintype) -> None:
    scene = room(32) | {"lights": [{"type": "point", "position": [0, 1.5, 0]}]}
    scene["objects"].append(
        {"mesh": {"type": "sphere", "segments": 300}, "scale": 0.5, "position": [0, 0.5, 0], "material": "glass"}
    )
    tintype.write("a.json", scene)
    tintype.write("b.json", scene | {"seed": 1})
    tintype.run("render", "a.json", "b.json", "-j", 2, "-o", "one/")
    tintype.run("render", "b.json", "a.json", "-j", 1, "-o", "two/")
    subprocess.run(["taskset", "1", PROGRAM, "render", "a.json", "-q", "-o", "three/"], cwd=tintype.folder, check=True)
    assert len({(tintype.folder / folder / "a.png").read_bytes() for folder in ("one", "two", "three")}) == 1


def test_embree_is_loaded_only_for_rays(tintype: Tintype) -> None:
    source = tintype.write("box.json", {"image": {"width": 8, "height": 8}, "objects": [{"mesh": "box"}]})
    env = tintype.env | {"LD_DEBUG": "files"}
    assert "embree" not in tintype.run("render", source, env=env).err
    assert "embree" not in tintype.run("check", source, "--trace", env=env).err
    assert "embree" in tintype.run("render", source, "--trace", env=env).err


def test_the_flag_keeps_the_scenes_own_settings(tintype: Tintype) -> None:
    scene = room(16) | {"trace": {"bounces": 0}}
    assert (tintype.render(scene, "--trace") == tintype.render(scene)).all()
    assert (tintype.render(scene | {"trace": False}, "--trace") == tintype.render(room(16))).all()


@pytest.mark.parametrize(("scale", "offset"), [(1e-3, 0), (1e4, 0), (1, 1e6)])
def test_scale_and_distance_from_the_origin_do_not_matter(tintype: Tintype, scale: float, offset: float) -> None:
    scene = room()
    moved = scene | {"objects": [{"children": scene["objects"], "scale": scale, "position": [offset] * 3}]}
    moved["camera"] = scene["camera"] | {
        key: np.array(scene["camera"][key]) * scale + offset for key in ("position", "target")
    }
    assert np.abs(tintype.render(moved) - tintype.render(scene)).mean() < 1


@pytest.mark.parametrize("ground", [6, 20000])
def test_a_far_camera_sees_the_caustic_that_a_near_one_does(tintype: Tintype, ground: float) -> None:
    objects = [
        matte(0.5, mesh={"type": "plane", "size": ground}),
        {"mesh": "sphere", "position": [0, 0.6, 0], "material": "glass"},
    ]
    near = {"type": "orthographic", "height": 2.4, "position": [0, 3, 4], "target": [0, 0, 0]}
    far = {"position": [0, 1800, 2400], "target": [0, 0, 0], "fov": np.degrees(2.4 / 3000)}
    sun = SUN | {"direction": [-1, -1, 0]}
    first, second = (linear(tintype, traced(objects, camera, 64, lights=[sun]))[..., 0] for camera in (near, far))
    assert first.max() > 3
    assert np.abs(second - first).mean() < 0.03 * first.mean()


def octahedron(winding: int, normals: int, **material: Any) -> dict[str, Any]:
    corners = np.concatenate([np.eye(3), -np.eye(3)])
    faces = [
        [x, y, z][:: winding * round(np.linalg.det(corners[[x, y, z]]))] for x in (0, 3) for y in (1, 4) for z in (2, 5)
    ]
    mesh = {"type": "triangles", "positions": corners, "normals": corners * normals, "indices": np.ravel(faces)}
    return {"mesh": mesh, "material": {"specular": 0} | material}


def test_a_mesh_that_is_inside_out_is_lit_as_without_rays(tintype: Tintype) -> None:
    shape, sun = octahedron(-1, -1, double_sided=False), SUN | {"direction": [0, -0.2, -1]}
    scene = traced([shape], {"position": [0, 0, 4]}, lights=[sun])
    drawn = linear(tintype, scene | {"trace": False}, "--samples", 8)
    assert drawn[..., 0].max() > 0.9
    assert np.abs(linear(tintype, scene) - drawn).mean() < 0.002


def test_a_room_that_faces_inward_bounces_its_lamps_light(tintype: Tintype) -> None:
    shape = octahedron(-1, -1, color=0.7, double_sided=False)
    scene = traced([shape], {"position": [0, 0, 4]}, lights=[{"type": "point", "position": [0, 0, 0]}])
    assert linear(tintype, scene)[..., 0].sum() > 2.5 * linear(tintype, scene | {"trace": {"bounces": 0}})[..., 0].sum()


@pytest.mark.parametrize(("winding", "normals"), [(1, -1), (-1, 1)])
def test_normals_that_go_against_the_winding_are_turned(tintype: Tintype, winding: int, normals: int) -> None:
    def picture(shape: Any) -> np.ndarray:
        lights = [SUN | {"direction": [-1, -1, -1]}]
        return linear(tintype, traced([shape], {"position": [1, 1, 4]}, lights=lights, environment={"color": 0.2}))

    assert np.abs(picture(octahedron(winding, normals)) - picture(octahedron(1, 1))).mean() < 0.001


def test_more_paths_give_a_better_picture_of_glass(tintype: Tintype) -> None:
    board = unlit(texture={"type": "checker", "squares": 40, "colors": [0, 1]})
    objects = [
        {"mesh": "quad", "scale": 9, "position": [0, 0, -2], "material": board},
        {"mesh": "torus", "rotation": [70, 0, 0], "material": "glass"},
    ]
    scene = traced(objects, {"position": [0, 0, 2], "fov": 35}, 48)
    truth = linear(tintype, scene | {"trace": {"paths": 1024, "denoise": False}}, "--samples", 128)
    is_glass = linear(tintype, scene | {"objects": objects[1:]}, warns=True)[..., 3] == 1
    errors = [
        np.abs(linear(tintype, scene | {"trace": {"paths": paths}}) - truth)[is_glass].mean()
        for paths in (8, 32, 128, 512)
    ]
    assert (np.diff(errors) < 0).all()
    assert errors[-1] < errors[0] / 2


def test_an_edge_against_bright_light_has_no_stairs_after_tone_mapping(tintype: Tintype) -> None:
    bar = matte(0, mesh="quad", scale=[4, 1, 1], position=[0, -0.5, 0], rotation=[0, 0, 2])
    camera = {"type": "orthographic", "height": 0.5, "position": [0, 0, 5], "target": [0, 0, 0]}
    scene = traced(
        [bar], camera, 64, environment={"color": 30}, background="environment", effects=[{"type": "tonemap"}]
    )
    heights = to_linear(tintype.render(scene)[..., 0]).sum(0)
    line = np.polyval(np.polyfit(np.arange(64), heights, 1), np.arange(64))
    assert np.abs(heights - line).max() < 0.15


def test_the_cache_keeps_the_light_of_a_room(tintype: Tintype) -> None:
    """In a sphere, every point lights every other alike, so all bounced light is even."""
    ball = matte(0.8, mesh={"type": "sphere", "segments": 128}, scale=2)
    lamp = {"type": "point", "position": [0.8, 0, 0]}
    scene = traced([ball], {"position": [0, 0, 0.5], "target": [-1, 0, 0], "fov": 90}, 200, lights=[lamp])
    bounced = (linear(tintype, scene) - linear(tintype, scene | {"trace": {"bounces": 0}}))[..., 0]
    # A cell's error is shared by many pixels, so it shows in blocks, where their own noise does not.
    assert_close(bounced.reshape(20, 10, 20, 10).mean((1, 3)), 0.8**2 / (1 - 0.8), 0.015, 0.04)


def test_random_products_have_no_nan(tintype: Tintype) -> None:
    tintype.write("sky.hdr", radiance_file(sunny_sky(64, unit([1, 1, 0.3]), 30000)))
    scenes = [tintype.write(f"{seed}.json", product(seed, "sky.hdr")) for seed in range(6)]
    coat = {"clearcoat": 1, "clearcoat_normal_map": {"type": "checker", "colors": [0.5, 0.5]}}  # Its normal is 0.
    scenes.append(
        tintype.write("coat.json", product(0, "sky.hdr") | {"objects": [{"mesh": "sphere", "material": coat}]})
    )
    assert "NaN" not in tintype.run("render", *scenes, "--size", "48x36", "--set", "/trace=false", "-o", "drawn/").err
    assert "NaN" not in tintype.run("render", *scenes, "--size", "48x36", "-o", "out/").err
