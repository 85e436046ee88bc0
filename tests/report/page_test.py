"""The list, the keys, the address and the layout."""

import json
import shutil
import time

import pytest
from browsing import BLUE, HOSTILE, MOVED, Page, crate
from selenium.webdriver import Chrome, Keys
from selenium.webdriver.support.select import Select
from support.batches import wait_until
from support.program import Tintype
from support.scenes import flat_view, quad, unlit


def test_failures_come_first_and_names_stay_text(page: Page) -> None:
    assert page.listed() == [HOSTILE, "failed", "missing", "wrong", "0-passed"]
    assert page.text("#name") == HOSTILE
    assert "<img src=x onerror=alert(1)>: 100% of the change" in page.texts("#explanation p")
    assert page.texts("#name i, #tests i, #explanation img, code *") == []


def test_keys_step_through_the_filtered_tests(page: Page) -> None:
    page.press("jjj")
    assert 'unknown key "fgo"' in page.texts("#explanation p")[0]
    assert page.texts("#command code") == []
    page.press("/ED" + Keys.ENTER)
    assert (page.listed(), page.text("#name")) == (["failed", "0-passed"], "failed")
    page.press("jj")
    assert page.text("#name") == "0-passed"


def test_keys_work_after_every_control(page: Page) -> None:
    Select(page.find("#status")).select_by_visible_text("failed")
    page.script("arguments[0].focus()", page.find("#status"))
    page.press(Keys.DOWN + "2")
    assert (page.listed(), page.text("#name")) == ([HOSTILE, "failed"], "failed")
    for control in ["#wipe", "#tick", "#tests input", "#zoom-in"]:
        page.click(control)
        page.press("k")
        assert page.text("#name") == HOSTILE
        page.press("j")
        assert page.text("#name") == "failed"


def test_a_filter_without_a_match_says_so(page: Page) -> None:
    page.press("/nothing" + Keys.ENTER + "jn2+xc")
    assert page.text("#name") == "No test matches the filter."
    assert page.texts("#viewer, #command code") == page.listed() == []
    page.press("/" + Keys.END + Keys.BACKSPACE * 7)
    assert page.text("#name") in page.listed()


def test_escape_clears_the_filter_and_lists_every_test(page: Page) -> None:
    everything = page.listed()
    page.press("/passed" + Keys.ESCAPE)
    assert (page.find("#filter").get_property("value"), page.listed()) == ("", everything)
    page.press("k")
    assert page.text("#name") == "wrong"


def test_the_list_sorts_by_number_and_shows_each_ending_and_change(browser: Chrome, tintype: Tintype) -> None:
    long = "a-scene-with-a-name-that-is-much-too-long-for-the-list"
    after = {
        f"{long}.0012": crate("#0000ff"),
        "v2": crate("#ff0000", size=32),
        "v10": flat_view([*crate("#ff0000")["objects"], quad(unlit(), scale=1 / 32, position=[0, 0, 1])], size=64),
    }
    for name in after:
        tintype.write(f"scenes/{name}.json", crate("#ff0000"))
    tintype.run("test", "-u")
    for name, scene in after.items():
        tintype.write(f"scenes/{name}.json", scene)
    tintype.run("test", status=1)
    page = Page(browser, tintype.folder / "test-results")
    page.keep_screenshot("list")
    assert page.listed() == list(after)
    assert page.texts("#tests small") == ["25%", "size", "4 px"]
    assert page.texts("#tests span span")[1].endswith(".0012")
    assert page.box("#tests span span + span")["right"] <= page.box("#tests small")["left"] + 1


def test_a_reload_keeps_the_place(page: Page) -> None:
    def place() -> list[object]:
        return [page.texts("#name, #zoom-fit, .layer span, code"), page.listed(), page.box("#viewer img")]

    page.press("xjx/i" + Keys.ENTER + "2++")
    Select(page.find("#status")).select_by_visible_text("failed")
    page.drag(".handle", 0, 44)
    page.drag(".pane", -200, 40, 20)
    before, handle = place(), page.box(".handle")["x"]
    page.reload()
    assert place() == before
    assert page.box(".handle")["x"] == pytest.approx(handle, abs=0.1)
    assert page.texts("#name, #batch-title") == ["Accept 2 ticked", "failed"]


def test_an_address_leads_to_a_test(page: Page, run: Tintype) -> None:
    address = page.browser.current_url
    page = Page(page.browser, run.folder / MOVED, "#test=missing&filter=zzz&view=constructor&zoom=x&at=1&change=9")
    assert page.text("#name") == "missing"
    assert page.area_of(BLUE) > 10_000
    page.browser.get(address)
    wait_until(lambda: page.text("#name") == HOSTILE)
    page = Page(page.browser, run.folder / MOVED, "#test=<b>gone")
    assert page.text("#toast") == "This run has no test named <b>gone."


def test_ticks_do_not_carry_over_to_other_images(browser: Chrome, tintype: Tintype) -> None:
    for name in "ab":
        tintype.write(f"scenes/{name}.json", crate("#ff0000"))
    tintype.run("test", status=1)
    page = Page(browser, tintype.folder / "test-results")
    page.press("x")
    tintype.write("scenes/a.json", crate("#0000ff"))
    tintype.run("test", status=1)
    page.reload()
    assert page.text("#batch-title") == "Accept all"
    assert "another run" in page.text("#toast")
    assert page.area_of(BLUE) > 10_000


@pytest.mark.parametrize("scheme", ["light", "dark"])
@pytest.mark.parametrize("size", [(390, 720), (844, 390), (1400, 900)])
def test_the_viewer_is_large_and_in_reach_in_any_window(page: Page, size: tuple[int, int], scheme: str) -> None:
    media = {"features": [{"name": "prefers-color-scheme", "value": scheme}]}
    page.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", media)
    page.resize(*size)
    page.keep_screenshot(f"{size[0]}x{size[1]}-{scheme}")
    assert (page.screen()[2, 2].mean() < 128) == (scheme == "dark")
    assert page.box("#viewer")["height"] >= 0.5 * size[1]
    assert page.box("#viewer")["bottom"] <= size[1]
    assert page.script(
        "return [...document.querySelectorAll('html, main')].every((e) => e.scrollWidth <= e.clientWidth)"
    )
    wheel = {"type": "mouseWheel", "x": size[0] - 25, "y": 20, "deltaX": 0, "deltaY": 2000}
    page.browser.execute_cdp_cmd("Input.dispatchMouseEvent", wheel)
    wait_until(lambda: page.box("footer")["bottom"] <= size[1])
    page.press("j")
    assert page.area_of(BLUE) > 1000
    assert page.box("#viewer")["top"] >= 0


def test_20000_tests_stay_quick(browser: Chrome, run: Tintype) -> None:
    shutil.copytree(run.folder / MOVED, run.folder / "many")
    results = json.loads((run.folder / "many/results.json").read_text())
    results["tests"] = [results["tests"][1] | {"name": f"scene-{number:05}"} for number in range(20_000)]
    run.write("many/results.json", results)
    run.run("report", "many", "-o", "merged", status=1)

    start = time.monotonic()
    page = Page(browser, run.folder / "merged")
    loaded = time.monotonic()
    page.press("j" * 50 + "a")
    assert page.text("#name") == "scene-00050" in page.listed()
    assert page.text("#batch-title") == "Accept 20000 ticked"
    page.script("arguments[0].scrollTop = 1e9", page.find("#list"))
    wait_until(lambda: page.listed()[-1] == "scene-19999")
    page.press("/14321" + Keys.ENTER)
    assert page.listed() == page.texts("#name") == ["scene-14321"]
    end = time.monotonic()
    print(f"loading took {loaded - start:.1f} s; 50 steps, ticking all, scrolling and a filter {end - loaded:.1f} s")
    assert end - start < 30
    assert len(browser.current_url.partition("#")[2]) < 100
