"""`test --changed` draws what may have changed, and nothing else."""

import shutil
from typing import Any

import numpy as np
import pytest
from support.batches import card, statuses, textured
from support.models import textured_obj
from support.program import Tintype
from support.scenes import flat_view, quad

RED, BLUE = np.full((2, 2, 3), [255, 0, 0]), np.full((2, 2, 3), [0, 0, 255])
SHADER = '#include "tint.glsl"\nvoid main() { gl_FragColor = vec4(TINT, 1.0); }'


@pytest.fixture
def suite(tintype: Tintype) -> Tintype:
    blank = {"test": {"allow_blank": True}}
    tintype.write("scenes/plain.json", card())
    tintype.write("scenes/textured.json", textured("wood.png"))
    tintype.write("scenes/wood.png", RED)
    tintype.write("scenes/shaded.json", flat_view([quad({"type": "glsl", "fragment": "a.frag"})]) | blank)
    tintype.write("scenes/a.frag", SHADER)
    tintype.write("scenes/tint.glsl", "#define TINT vec3(1.0, 0.0, 0.0)")
    tintype.write("scenes/model.json", flat_view([{"model": "a.obj"}]) | blank)
    tintype.write("scenes/a.obj", textured_obj())
    tintype.write("scenes/a.mtl", "newmtl paint\nmap_Kd paint.jpg\n")
    tintype.write("scenes/paint.png", RED)  # It stands in for the missing JPEG.
    tintype.run("test", "-u")
    shutil.rmtree(tintype.folder / "test-results")
    return tintype


def drawn(tintype: Tintype, *arguments: Any, status: int = 0, **options: Any) -> dict[str, str]:
    verdicts = statuses(tintype, "test", "--changed", *arguments, status=status, **options)
    assert len(verdicts) == 4
    return {name: verdict for name, verdict in verdicts.items() if verdict != "unchanged"}


@pytest.mark.parametrize(
    ("file", "content", "name"),
    [
        ("scenes/wood.png", BLUE, "textured"),
        ("scenes/tint.glsl", "#define TINT vec3(0.0, 1.0, 0.0)", "shaded"),
        ("scenes/paint.jpg", BLUE, "model"),
        ("scenes/plain.json", card() | {"test": {"expect": [{"pixel": [8, 8], "color": "#00ff00"}]}}, "plain"),
        ("golden/plain.png", BLUE, "plain"),
    ],
)
def test_a_change_is_drawn_until_it_passes(suite: Tintype, file: str, content: Any, name: str) -> None:
    assert drawn(suite) == {}
    assert (suite.folder / "test-results/junit.xml").read_text().count("<skipped") == 4
    suite.write(file, content)
    assert drawn(suite, status=1) == drawn(suite, status=1) == {name: "failed"}


def test_a_harmless_change_is_drawn_once(suite: Tintype) -> None:
    suite.write("scenes/a.frag", SHADER + " // A comment.")
    assert drawn(suite) == {"shaded": "passed"}
    assert drawn(suite) == drawn(suite) == {}
    (suite.folder / "golden/shaded.png").unlink()
    assert drawn(suite, status=1) == {"shaded": "missing"}


def test_other_options_or_another_driver_draw_everything(suite: Tintype) -> None:
    assert len(drawn(suite, "--tolerance", 0)) == 4
    assert len(drawn(suite, "--set", "/seed=1", status=None)) == 4
    assert len(drawn(suite, env=suite.env | {"LP_NATIVE_VECTOR_WIDTH": "128"})) == 4
