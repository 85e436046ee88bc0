import json
from typing import Any

import numpy as np
import pytest
from support.program import Tintype
from support.rays import away_from_edges, camera_rays, cast
from support.scenes import assert_levels, flat_view, quad, to_srgb, unlit

RED, GREEN, BLUE = np.eye(3).tolist()


def pane(color: Any, **more: Any) -> dict[str, Any]:
    return quad(unlit(color, opacity=0.5), **more)


def test_panes_are_sorted_whatever_their_order_in_the_file(tintype: Tintype) -> None:
    objects = [pane(RED, position=[0, 0, 1]), quad(unlit(BLUE), position=[0, 0, -1]), pane(GREEN)]
    assert_levels(tintype.render(flat_view(objects)), to_srgb([0.5, 0.25, 0.25]))


def test_crossing_panes_are_sorted_in_each_pixel(tintype: Tintype) -> None:
    objects = [pane(color, rotation=[10 * i, 60 * i, 0], scale=2) for i, color in enumerate([RED, GREEN, BLUE])]
    scene = flat_view(objects, 64, camera={"position": [0.4, 0.5, 3]})
    distances = np.array([cast([item], *camera_rays(scene)).distance for item in objects])
    order = np.argsort(-distances, 0)
    expected = np.zeros((64, 64, 3))
    for layer, distance in zip(order, np.take_along_axis(distances, order, 0), strict=True):
        expected = np.where(np.isfinite(distance)[..., None], (expected + np.eye(3)[layer]) / 2, expected)
    sure = away_from_edges(expected @ [1, 10, 100], 1)
    assert_levels(tintype.render(scene)[sure], to_srgb(expected)[sure])


def test_a_shell_lies_both_behind_and_before_what_it_holds(tintype: Tintype) -> None:
    balls = [
        {"mesh": "sphere", "material": unlit(color, opacity=0.5), "scale": scale}
        for color, scale in [(RED, 1), (GREEN, 0.5)]
    ]
    assert_levels(tintype.render(flat_view(balls))[8, 8], to_srgb([0.5 + 0.0625, 0.375, 0]))


@pytest.mark.parametrize("first", [unlit(RED), unlit(RED, opacity=0.5)])
def test_panes_in_one_plane_go_in_the_order_of_the_file(tintype: Tintype, first: Any) -> None:
    scene = flat_view([quad(first, scale=9), pane(GREEN, scale=9)], 48, camera={"position": [1, 0.5, 2], "fov": 30})
    assert_levels(tintype.render(scene), to_srgb([0.5 * first.get("opacity", 1), 0.5, 0]))


def test_more_layers_than_are_peeled(tintype: Tintype) -> None:
    colors = np.random.default_rng(2).random((30, 3))
    panes = [
        quad(unlit(list(color), opacity=0.1), position=[0, 0, i / 30], rotation=[0, 10, 0], scale=2)
        for i, color in enumerate(colors)
    ]
    assert_levels(tintype.render(flat_view(panes[::-1])), to_srgb(0.1 * 0.9 ** np.arange(30)[::-1] @ colors))


def test_alpha_modes(tintype: Tintype) -> None:
    def alpha(**settings: Any) -> int:
        scene = flat_view([quad(unlit(opacity=0.4, **settings))], background="transparent")
        return tintype.render(scene, warns=True)[8, 8, 3]

    assert [
        alpha(),
        alpha(alpha_mode="opaque"),
        alpha(alpha_mode="mask"),
        alpha(alpha_mode="mask", alpha_cutoff=0.3),
    ] == [102, 255, 0, 255]


def stack(order: Any, opacity: float, **more: Any) -> dict[str, Any]:
    """One mesh of layers, which go from blue at the back to red at the front."""
    count = len(order)
    positions = [[x, y, i / count] for i in order for x, y in [(-2, -2), (4, -2), (-2, 4)]]
    colors = [[i / count, 0, 1 - i / count] for i in order for _ in range(3)]
    mesh = {"type": "triangles", "positions": positions, "colors": colors}
    return {"mesh": mesh, "material": unlit(opacity=opacity)} | more


def blended_stack(count: int, opacity: float) -> np.ndarray:
    share = np.arange(count) / count
    weights = opacity * (1 - opacity) ** np.arange(count)[::-1]
    return to_srgb([weights @ share, 0, weights @ (1 - share)])


# The last has more fragments than the list holds, so the image is drawn in parts.
@pytest.mark.parametrize(("count", "opacity", "size"), [(60, 0.1, 16), (2000, 0.002, 16), (300, 0.01, 128)])
def test_any_number_of_layers_in_any_order(tintype: Tintype, count: int, opacity: float, size: int) -> None:
    order = np.random.default_rng(1).permutation(count).tolist()
    assert_levels(tintype.render(flat_view([stack(order, opacity)], size)), blended_stack(count, opacity))


def test_a_user_s_blended_program_does_not_spoil_the_order_of_others(tintype: Tintype) -> None:
    tintype.write("clear.frag", "void main() { gl_FragColor = vec4(0.0); }")
    clear = quad({"type": "glsl", "fragment": "clear.frag", "blend": True}, position=[0, 0, 2])
    assert_levels(tintype.render(flat_view([stack(range(29, -1, -1), 0.1), clear])), blended_stack(30, 0.1))


def coplanar_triangles(colors: list[Any], specks: int = 0) -> dict[str, Any]:
    """Triangles that fill the view. Between them lie specks, of which there may be enough to be culled."""
    positions, tints = [], []
    for color in colors:
        positions += [[-2, -2, 0], [4, -2, 0], [-2, 4, 0]] + [[0, 0, 0], [1e-4, 0, 0], [0, 1e-4, 0]] * specks
        tints += [color] * (3 + 3 * specks)
    return {"type": "triangles", "positions": positions, "colors": tints}


@pytest.mark.parametrize(
    "more", [{}, {"geometry": [{"type": "cull", "max_distance": 100}]}], ids=["plain", "geometry shader"]
)
def test_in_one_plane_objects_then_copies_then_triangles_keep_their_order(tintype: Tintype, more: Any) -> None:
    tints = np.array([[1, 1, 1], [0.5, 0.2, 0.1]])
    objects = [
        {
            "mesh": coplanar_triangles(colors),
            "material": unlit(opacity=0.3),
            "instances": [{"color": tint} for tint in tints],
        }
        | more
        for colors in ([RED, GREEN], [BLUE, RED])
    ]
    layers = [tint * color for colors in ([RED, GREEN], [BLUE, RED]) for tint in tints for color in colors]
    assert_levels(tintype.render(flat_view(objects)), to_srgb(0.3 * 0.7 ** np.arange(8)[::-1] @ layers))


def test_a_dense_mesh_keeps_the_order_of_its_triangles(tintype: Tintype) -> None:
    scene = flat_view([{"mesh": coplanar_triangles([RED, GREEN, BLUE], 17_000), "material": unlit(opacity=0.5)}])
    assert_levels(tintype.render(tintype.write("s.json", json.dumps(scene))), to_srgb([0.125, 0.25, 0.5]))
