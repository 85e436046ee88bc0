"""The views, zooming, regions and colours."""

import shutil

import numpy as np
import pytest
from browsing import BLUE, GREEN, RED, Page, crate, served
from selenium.webdriver import Chrome, Keys
from selenium.webdriver.common.actions.wheel_input import ScrollOrigin
from selenium.webdriver.support.select import Select
from support.batches import wait_until
from support.program import Scene, Tintype
from support.scenes import flat_view, quad, random_image, unlit


def changed(browser: Chrome, tintype: Tintype, before: Scene, after: Scene, *options: str) -> Page:
    tintype.write("scenes/a.json", before)
    tintype.run("test", "-u", *options)
    tintype.write("scenes/a.json", after)
    tintype.run("test", *options, status=1)
    return Page(browser, tintype.folder / "test-results")


def hexadecimal(levels: np.ndarray) -> str:
    return "#" + bytes(levels[: 3 if levels[3] == 255 else 4].tolist()).hex()


def test_side_by_side_and_difference(page: Page) -> None:
    assert page.texts(".layer span") == ["expected", "actual", "difference"]
    assert page.area_of(RED) >= page.area_of(BLUE) > 10_000
    page.keep_screenshot("side")
    page.click("[data-view=difference]")
    assert page.texts(".layer span") == ["difference"]
    assert page.area_of(BLUE) == 0
    assert "failing, darker for a larger error" in page.texts("#legend li")
    assert page.area_of((200, 0, 0)) > 10_000 and page.area_of((255, 140, 0)) > 1000  # The legend's colours.
    page.keep_screenshot("difference")
    page.press("2")
    assert page.texts("#legend li") == []


def test_the_slider_wipes_from_one_image_to_the_other(page: Page) -> None:
    page.press("2")
    assert page.area_of(RED) == pytest.approx(page.area_of(BLUE), rel=0.05)
    page.keep_screenshot("slider")
    page.press(Keys.RIGHT * 10)
    assert page.area_of(BLUE) == 0


def test_drags_select_nothing_and_follow_one_another(page: Page) -> None:
    page.press("2")
    for start, by, gone, left in [(0, -400, RED, BLUE), (-100, 400, BLUE, RED), (100, -760, RED, BLUE)]:
        page.drag(".pane", start, by)
        assert page.area_of(gone) == 0 < page.area_of(left)
    page.press("1++")
    for _ in range(2):
        before = page.box("#viewer img")
        page.drag(".pane", 100, 200, 20)  # Into the next pane.
        after = page.box("#viewer img")
        assert (after["x"] - before["x"], after["y"] - before["y"]) == (200, 20)
    assert page.script("return getSelection().type") != "Range"


def test_when_zoomed_in_the_handle_wipes_and_the_rest_pans(page: Page) -> None:
    page.press("2++")
    image, handle = page.box("#viewer img")["x"], page.box(".handle")["x"]
    page.drag(".handle", 0, 100)
    page.drag(".pane", -200, 40)
    assert page.box("#viewer img")["x"] == image + 40
    assert page.box(".handle")["x"] == pytest.approx(handle + 100, abs=2)


def test_two_fingers_zoom(page: Page) -> None:
    page.press("4")
    box, before = page.box(".pane"), page.zoom()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    for kind, gap in [("touchStart", 50), ("touchMove", 75), ("touchMove", 100), ("touchEnd", 0)]:
        points = [{"x": x + side * gap, "y": y, "id": side + 1} for side in [-1, 1] if gap]
        page.browser.execute_cdp_cmd("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    page.settle()
    assert page.zoom() == pytest.approx(2 * before, rel=0.02)


def test_flicker_shows_each_image_in_turn(page: Page) -> None:
    page.press("3")
    assert wait_until(lambda: page.area_of(RED)) == wait_until(lambda: page.area_of(BLUE))


def test_a_larger_image_does_not_show_beside_a_smaller_one(browser: Chrome, tintype: Tintype) -> None:
    page = changed(browser, tintype, crate("#ff0000", background="#00ff00"), crate("#0000ff", size=32))
    assert page.texts(".layer span") == ["expected 64×64", "actual 32×32", "difference"]
    assert "only in the expected image" in page.texts("#legend li")
    page.keep_screenshot("sizes")
    page.press("2" + Keys.LEFT * 10)
    assert page.area_of(GREEN) == page.area_of(RED) == 0 < page.area_of(BLUE)
    page.point_at(40, 40)
    assert page.readout() == ["pixel (40, 40)", "expected #ff0000", "outside actual"]


def test_zoom_keeps_pixels_sharp(page: Page) -> None:
    page.press("jj")
    fitted = page.area_of(BLUE)
    page.press("+" * 9 + "-" * 4)
    assert page.zoom() == 8
    assert page.area_of(BLUE) == (32 * 8) ** 2
    page.press("0")
    assert page.area_of(BLUE) == fitted


def test_the_wheel_zooms_as_far_as_it_moves_and_about_the_pointer(page: Page) -> None:
    def zoom_after(*steps: int) -> float:
        page.press("0")
        for step in steps:
            page.actions().scroll_from_origin(ScrollOrigin.from_element(page.find(".pane"), *at), 0, step).perform()
        page.settle()
        return page.zoom()

    page.press("4")
    fitted = zoom_after()
    at = round(11.5 * fitted), round(5.5 * fitted)  # A pixel's centre, which rounding cannot move into the next one.
    page.actions().move_to_element_with_offset(page.find(".pane"), *at).perform()
    pixel = page.readout()[0]
    assert zoom_after(120) < fitted < zoom_after(-4) < 1.05 * fitted
    assert zoom_after(-240) == zoom_after(*[-40] * 6) == 2 * fitted
    page.actions().move_by_offset(1, 0).move_by_offset(-1, 0).perform()
    assert page.readout()[0] == pixel


def test_keys_and_clicks_lead_to_each_region_and_missed_pixel(browser: Chrome, tintype: Tintype) -> None:
    def scene(color: str, **more: object) -> Scene:
        spots = [quad(unlit(color), scale=side / 256, position=[x, x, 0]) for side, x in [(8, -0.25), (4, 0.25)]]
        return flat_view(spots, size=256, **more)

    def at_centre() -> list[str]:
        page.actions().move_to_element_with_offset(page.find(".pane"), 2, 2).perform()
        return page.readout()

    expect = {"expect": [{"pixel": [10, 20], "color": "#00ff00"}]}
    page = changed(browser, tintype, scene("#ff0000"), scene("#0000ff", test=expect))
    markers = ["expect #00ff00 at (10, 20)", "strict 8×8 at (60, 188)", "strict 4×4 at (190, 62)"]
    assert page.texts("#markers button") == markers
    assert page.area_of((0xE6, 0x19, 0xC7), within=10) > 50
    page.press("n")
    assert at_centre() == ["pixel (10, 20)", "expected #000000", "actual #000000", "the scene expects #00ff00"]
    page.keep_screenshot("expect")
    page.press("nn")
    assert at_centre() == ["pixel (192, 64)", "expected #ff0000", "actual #0000ff"]
    assert page.area_of(BLUE) == (4 * 32) ** 2
    page.press("p")
    assert page.texts("#markers .current") == [markers[1]]
    page.click("#markers button:last-child")
    assert at_centre()[0] == "pixel (192, 64)"
    page.press("0")
    page.point_at(62, 190)
    page.actions().click().perform()
    assert at_centre()[0] == "pixel (64, 192)"


def test_colours_are_exact_also_where_translucent_and_after_a_merge(browser: Chrome, tintype: Tintype) -> None:
    golden = random_image(16, 16, 4)
    golden[0, :3, 3] = [0, 1, 255]
    tintype.write("golden/a.png", golden)
    tintype.write(
        "scenes/a.json",
        flat_view(
            [quad(unlit("#c8641e", opacity=0.03)), quad(unlit("#3377bb"), scale=0.5, position=[0, 0, 1])],
            background="transparent",
        ),
    )
    tintype.run("test", status=1)
    actual = tintype.image("test-results/images/a.actual.png")
    assert 0 < actual[0, 0, 3] < 16
    tintype.run("report", "test-results", "-o", "merged", status=1)
    page = Page(browser, tintype.folder / "merged")
    for x, y in [(0, 0), (1, 0), (2, 0), (8, 7), (15, 15)]:
        page.point_at(x, y)
        colours = [f"expected {hexadecimal(golden[y, x])}", f"actual {hexadecimal(actual[y, x])}"]
        assert page.readout() == [f"pixel ({x}, {y})", *colours]


def test_the_data_image_that_failed_is_shown_first(browser: Chrome, tintype: Tintype) -> None:
    nearer = crate("#ff0000")
    nearer["objects"][0]["position"] = [0, 0, 2]
    page = changed(browser, tintype, crate("#ff0000"), nearer, "--aov", "depth")
    images = Select(page.find("#golden"))
    assert images.first_selected_option.text == "a.depth.exr"
    assert "preview" in page.text("#caption")
    images.select_by_visible_text("a.png")
    page.reload()
    assert page.texts(".layer span") == ["golden"]


def test_missing_files_are_named(browser: Chrome, tintype: Tintype) -> None:
    page = changed(browser, tintype, crate("#ff0000"), crate("#0000ff"))
    (tintype.folder / "test-results/images/a.actual.png").unlink()
    shutil.rmtree(tintype.folder / "test-results/pixels")
    page.reload()
    assert page.texts(".absent") == ["This image is missing or damaged: images/a.actual.png"]
    page.point_at(32, 32)
    assert page.readout()[1] == "expected unknown: missing from pixels/"
    page.keep_screenshot("missing")


def test_an_updated_test_shows_both_goldens_wherever_it_is_moved(browser: Chrome, tintype: Tintype) -> None:
    changed(browser, tintype, crate("#ff0000"), crate("#0000ff"))
    tintype.write("scenes/b.json", crate("#00ff00"))
    tintype.run("test", "-u")
    shutil.rmtree(tintype.folder / "golden")
    page = Page(browser, tintype.folder / "test-results")
    assert page.texts(".layer span") == ["old golden", "new golden", "difference"]
    assert page.area_of(RED) == page.area_of(BLUE) > 10_000
    assert page.texts("code") == []
    page.press("2j")
    assert page.texts(".layer span") == ["new golden"]
    assert page.area_of(GREEN) > 10_000


def test_a_passed_test_shows_its_golden_or_else_a_thumbnail(browser: Chrome, tintype: Tintype) -> None:
    tintype.write("scenes/a #1.json", crate("#ff0000", size=256))
    tintype.run("test", "-u")
    tintype.run("test")
    page = Page(browser, tintype.folder / "test-results")
    assert page.text("#caption") == "The golden as it is now, from ../golden/a #1.png"
    area = page.area_of(RED)
    assert area > 10_000
    tintype.write("golden/a #1.png", random_image(8, 8))
    page.reload()
    assert page.text("#caption") == "Only a thumbnail: ../golden/a #1.png has changed size since the run"
    shutil.rmtree(tintype.folder / "golden")
    page.reload()
    assert page.text("#caption") == "Only a thumbnail: the golden is not at ../golden/a #1.png"
    assert page.area_of(RED, within=16) == pytest.approx(area, rel=0.1)
    page.keep_screenshot("thumbnail")


def test_a_served_report_reads_colours_and_keeps_the_written_command(browser: Chrome, tintype: Tintype) -> None:
    changed(browser, tintype, crate("#ff0000"), crate("#0000ff"))
    with served(browser, tintype.folder / "test-results") as address:
        page = Page(browser, address)
        page.point_at(32, 32)
        assert page.readout()[1:] == ["expected #ff0000", "actual #0000ff"]
        assert page.text("code").startswith("tintype accept --from test-results --run ")


def test_a_reload_after_a_new_run_shows_no_image_from_the_cache(browser: Chrome, tintype: Tintype) -> None:
    def run(color: str, scale: float) -> None:
        tintype.write("scenes/a.json", crate("#000000"))
        tintype.write("scenes/b.json", crate(color))
        tintype.run("test", "-u", "--set", "/background=#333333")
        tintype.write("scenes/a.json", flat_view([quad(unlit(color), scale=scale)], size=64))
        tintype.run("test", "--set", "/background=#333333", status=1)

    def areas(color: tuple[int, int, int]) -> list[int]:
        """Of the actual image, the difference, and the golden of the test that passed."""
        found = [page.area_of(color)]
        page.press("4")
        found.append(page.area_of((200, 0, 0), within=24))
        page.press("1j")
        found.append(page.area_of(color))
        page.press("k")
        return found

    run("#0000ff", 0.5)
    with served(browser, tintype.folder) as address:
        page = Page(browser, address + "/test-results")
        before = areas(BLUE)
        run("#00ff00", 1)
        page.reload()
        after = areas(GREEN)
    assert min(before) > 10_000
    assert after == pytest.approx([4 * before[0], 4 * before[1], before[2]], rel=0.1)


def test_the_colours_follow_the_image_when_keys_move_it(page: Page) -> None:
    page.press("4+")
    page.point_at(17, 32)
    assert page.readout()[1:] == ["expected #ff0000", "actual #0000ff"]
    page.actions().key_down(Keys.SHIFT).send_keys(Keys.LEFT * 2).key_up(Keys.SHIFT).perform()
    assert page.readout() == [f"pixel ({int(17.5 - 120 / page.zoom())}, 32)", "expected #000000", "actual #000000"]


def test_the_next_frame_keeps_the_zoom_and_the_picked_image(browser: Chrome, tintype: Tintype) -> None:
    nearer = crate("#0000ff")
    nearer["objects"][0]["position"] = [0, 0, 2]
    tintype.write("scenes/b.json", crate("#ff0000"))
    page = changed(browser, tintype, crate("#ff0000"), nearer, "--aov", "depth,normal", "--frames", "0:1")
    assert page.texts("#images li") == ["colour changed", "depth changed", "normal matched"]
    images, fitted = Select(page.find("#golden")), page.zoom()
    images.select_by_visible_text("a.0000.depth.exr")
    page.press("++")
    page.drag(".pane", 0, 40)
    place = page.box("#viewer img")
    page.keep_screenshot("data")
    page.press("j")
    assert (images.first_selected_option.text, page.box("#viewer img")) == ("a.0001.depth.exr", place)
    page.press("j")
    assert page.texts("#images li") == ["colour matched", "depth matched", "normal matched"]
    page.press("k")
    assert (images.first_selected_option.text, page.zoom()) == ("a.0001.png", fitted)
