"""What the reader accepts, and how it tells of the rest."""

import json

import jsonschema
import pytest
from support.batches import card, files_in, statuses, textured
from support.program import ROOT, Scene, Tintype
from support.scenes import flat_view, quad, unlit


def test_all_errors_come_together_with_place_pointer_and_hint(tintype: Tintype) -> None:
    tintype.write(
        "s.json",
        """{
  "fog": {"type": "exp", "densty": 1},
  "image": {"width": "64"},
  "objects": [{"mesh": "spere", "material": "wod"}, {"model": "gone.glb"}],
  "materials": {"wood": {}},
  "time": 1, "time": 2
}""",
    )
    lines = tintype.error("s.json").splitlines()
    assert [line.split(": ")[:3] for line in lines if line.startswith("s.json")] == [
        ["s.json:2:26", "error", "/fog/densty"],
        ["s.json:3:22", "error", "/image/width"],
        ["s.json:4:24", "error", "/objects/0/mesh"],
        ["s.json:4:45", "error", "/objects/0/material"],
        ["s.json:4:63", "error", "/objects/1/model"],
        ["s.json:6:14", "error", "/time"],
    ]
    for hint in ['did you mean "density"?', "remove the quotes", 'did you mean "sphere"?', 'did you mean "wood"?']:
        assert f"  hint: {hint}" in lines
    assert files_in(tintype.folder) == ["s.json"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'{"time": 1,\n}', "s.json:1:11: error: trailing comma"),
        (b'{"objects": [{},]}', "s.json:1:16: error: trailing comma"),
        (b'{"time": 1 "seed": 2}', "comma or a colon missing"),
        (b'{"time": 1', "ends too soon"),
        (b"{'time': 1}", "straight double quotes"),
        (b'{"time": NaN}', "s.json:1:10"),
        (b'{"time": 1e999}', "s.json:1:10"),
        (b'{"extends": "c:\\scenes"}', "backslash"),
        (b'{"extends": "caf\xe9"}', "UTF-8"),
        ("{}".encode("utf-16"), "UTF-16"),
        ("{}".encode("utf-16-le"), "UTF-16"),
        (b'{}\0{"time": 1}', "NUL"),
        (b"{} {}", "s.json:1:4"),
        (b"", "holds no JSON"),
        (b"[]", "a scene is a JSON object"),
        (b'{"version": 2, "novelty": 1}', "format version 2"),
        ('{"$schema": "éé", "x": 1}'.encode(), "s.json:1:19:"),
    ],
)
def test_a_file_that_is_no_scene_says_why(tintype: Tintype, content: bytes, message: str) -> None:
    tintype.write("s.json", content)
    assert message in tintype.error("s.json")


def test_comments_a_bom_crlf_and_letter_case_are_accepted(tintype: Tintype) -> None:
    text = json.dumps(card() | {"$schema": "x"}, indent=1).replace("unlit", "Unlit").replace("\n", " // a\r\n")
    tintype.write("s.JSON", f"\ufeff/* b */{text}".encode())
    assert (tintype.render("s.JSON") == tintype.render(card())).all()


def test_a_flood_of_errors_is_cut_short_and_says_so(tintype: Tintype) -> None:
    message = tintype.error({"objects": [{"nmae": "a"}] * 5000})
    assert message.count("unknown key") == 100
    assert "more errors" in message


def test_a_missing_file_suggests_its_neighbour(tintype: Tintype) -> None:
    tintype.write("harbour.json", card())
    assert 'did you mean "harbour.json"?' in tintype.error("harbor.json")


def test_a_misspelt_texture_type_is_not_taken_for_a_file(tintype: Tintype) -> None:
    assert 'did you mean "checker"?' in tintype.error(textured("chekcer"))


def test_check_finds_bad_assets_and_draws_nothing(tintype: Tintype) -> None:
    tintype.write("in/good.json", card(variants={"bad": {"/image/width": 0}}))
    tintype.write("in/torn.json", textured("torn.png"))
    tintype.write("in/torn.png", b"\x89PNG\r\n\x1a\n")
    assert statuses(tintype, "check", "in", status=2) == {"good": "valid", "good@bad": "error", "torn": "error"}
    assert files_in(tintype.folder) == ["in/good.json", "in/torn.json", "in/torn.png"]


def test_the_schema_agrees_with_the_reader(tintype: Tintype) -> None:
    schema = json.loads(tintype.run("schema").out)
    kind = jsonschema.validators.validator_for(schema)
    kind.check_schema(schema)
    good = [{}, card(), card(fog="exp2", effects=["grayscale", {"type": "tonemap", "curve": "aces"}], lights=[])]
    good += [card(background="transparent", variants={"a": {"/fog": None}}, test={"ignore": [[0, 0, 1, 1]]})]
    bad = [{"colour": 1}, {"image": {"width": 0}}, {"image": {"width": 1.5}}, {"fog": {"type": "exp", "end": 1}}]
    bad += [{"objects": [{"children": [{"mesh": "blob"}]}]}, {"background": "#12"}, {"camera": {"position": [1, 2]}}]
    for number, scene in enumerate(good + bad):
        tintype.write(f"in/{number}.json", scene)
    verdicts = statuses(tintype, "check", "in", status=2)
    for number, scene in enumerate(good + bad):
        assert kind(schema).is_valid(scene) == (verdicts[str(number)] == "valid") == (scene in good), scene


def test_the_reference_page_is_current(tintype: Tintype) -> None:
    page = (ROOT / "docs/scene-reference.md").read_text()
    assert page == tintype.run("schema", "--markdown").out, "run: tintype schema --markdown > docs/scene-reference.md"


def seen_from(**camera: object) -> Scene:
    return card(camera={"position": [0, 0, 5], "target": [0, 0, 0]} | camera)


@pytest.mark.parametrize(
    ("scene", "reason"),
    [
        (seen_from(target=[0, 0, 9]), "behind the camera"),
        (seen_from(target=[3, 0, 0]), "outside the camera's view"),
        (seen_from(far=2), "clipped by the far plane"),
        (seen_from(near=6), "clipped by the near plane"),
        (flat_view([quad(unlit(opacity=0))]), "fully transparent"),
        (flat_view([quad(unlit(), scale=1e-4)]), "smaller than a pixel"),
        (flat_view([quad(unlit(double_sided=False), rotation=[0, 180, 0])]), "face away"),
        (flat_view([quad("phong")], lights=[]), "unlit"),
        (flat_view([quad("pbr")], lights=[{"type": "directional", "direction": [0, 0, 1]}]), "unlit"),
        (flat_view([{"name": "empty"}]), "no geometry"),
    ],
)
def test_when_nothing_is_visible_it_says_why(tintype: Tintype, scene: Scene, reason: str) -> None:
    message = tintype.run("render", tintype.write("s.json", scene)).err
    assert "warning: nothing is visible" in message
    assert reason in message


def test_a_camera_at_its_target_is_an_error(tintype: Tintype) -> None:
    assert "position equals its target" in tintype.error(seen_from(target=[0, 0, 5]))
