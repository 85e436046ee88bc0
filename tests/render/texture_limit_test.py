"""The limit on the pixels of all of a scene's textures."""

import resource
import struct
import zlib

import pytest
from support.batches import limited
from support.program import PROGRAM, Scene, Tintype
from support.scenes import flat_view, quad, unlit

SIDE = 16384
MESSAGE = f"limit of {4 * SIDE * SIDE} pixels"
# AddressSanitizer reserves terabytes of address space.
CAP = None if b"__asan_init" in PROGRAM.read_bytes() else limited(resource.RLIMIT_AS, 2 << 30)


def png(side: int, number: int, rows: bytes) -> bytes:
    """One bit for each pixel. The number makes it differ from the others."""
    header = struct.pack(">IIBBBBB", side, side, 1, 0, 0, 0, 0)
    chunks = [b"IHDR" + header, b"tEXtTitle\0%d" % number, b"IDAT" + zlib.compress(rows), b"IEND"]
    framed = (struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)


def write_scene(tintype: Tintype, files: list[bytes]) -> None:
    names = [tintype.write(f"{number}.png", file).name for number, file in enumerate(files)]
    tintype.write("s.json", flat_view([quad(unlit(texture=name)) for name in names]))


def test_one_pixel_too_many_is_refused_at_once_under_a_2_gb_cap(tintype: Tintype) -> None:
    rows = bytes((SIDE // 8 + 1) * SIDE)
    write_scene(tintype, [png(SIDE, number, rows) for number in range(4)] + [png(1, 4, bytes(2))])
    error = tintype.run("render", "s.json", status=2, preexec_fn=CAP, timeout=10).err
    assert MESSAGE in error
    assert "/objects/4/material/texture: 4.png" in error
    assert not (tintype.folder / "s.png").exists()


@pytest.mark.parametrize("numbers", [[0, 1, 2, 3], [0, 0, 0, 0, 0]], ids=["at the limit", "one image five times"])
def test_textures_within_the_limit_go_on_to_be_decoded(tintype: Tintype, numbers: list[int]) -> None:
    """The files have no rows, so decoding them is quick, and fails."""
    write_scene(tintype, [png(SIDE, number, b"") for number in numbers])
    assert "the image is damaged" in tintype.error("s.json")


def test_check_refuses_too_many_texture_pixels_before_it_decodes_them(tintype: Tintype) -> None:
    rows = bytes((SIDE // 8 + 1) * SIDE)
    write_scene(tintype, [png(SIDE, number, rows) for number in range(4)] + [png(1, 4, bytes(2))])
    assert MESSAGE in tintype.run("check", "s.json", status=2, preexec_fn=CAP, timeout=20).err


CARDS = [{"type": "test_card", "number": number, "size": [SIDE, SIDE]} for number in range(1, 6)]
SHADER = {"type": "glsl", "fragment": {"code": "void main() {}"}, "unused": "ignore"}


@pytest.mark.parametrize("command", ["check", "render"])
@pytest.mark.parametrize(
    "scene",
    [
        flat_view([quad(unlit(texture=card)) for card in CARDS]),
        flat_view([quad(SHADER | {"textures": {"t": card}}) for card in CARDS]),
        flat_view([], effects=[SHADER | {"textures": {f"t{i}": card for i, card in enumerate(CARDS)}}]),
        flat_view([], effects=[SHADER | {"textures": {f"t{i}": "noise" for i in range(1025)}}]),
    ],
    ids=["cards of materials", "cards of programs", "cards of an effect", "patterns"],
)
def test_too_many_generated_textures_are_refused_before_any_is_made(
    tintype: Tintype, command: str, scene: Scene
) -> None:
    assert MESSAGE in tintype.run(command, tintype.write("s.json", scene), status=2, preexec_fn=CAP, timeout=20).err


def test_one_card_counts_once_however_often_it_is_named(tintype: Tintype) -> None:
    tintype.run("check", tintype.write("s.json", flat_view([quad(unlit(texture=CARDS[0]))] * 5)), preexec_fn=CAP)
