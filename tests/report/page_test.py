"""report.html in a real browser, offline. scripts/check-report runs these."""

import io
import json
import os
import shutil
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from selenium.webdriver import ActionChains, Chrome, ChromeOptions, Keys
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.support.select import Select
from support.batches import wait_until
from support.program import Scene, Tintype
from support.scenes import flat_view, quad, unlit

HOSTILE = '<i>a</i> & "b" #1 50%'
RED, BLUE = (255, 0, 0), (0, 0, 255)


def crate(color: str) -> Scene:
    return flat_view([quad(unlit(color), name="<img src=x onerror=alert(1)>", scale=0.5)], size=64)


@pytest.fixture(scope="module")
def run(tmp_path_factory: pytest.TempPathFactory) -> Tintype:
    """Its results have been moved to "moved #1", and the scenes and goldens are gone."""
    tintype = Tintype(tmp_path_factory.mktemp("run"))
    for name in ["0-passed", HOSTILE, "failed"]:
        tintype.write(f"scenes/{name}.json", crate("#ff0000"))
    tintype.run("test", "-u")
    for name in [HOSTILE, "failed", "missing"]:
        tintype.write(f"scenes/{name}.json", crate("#0000ff"))
    tintype.write("scenes/wrong.json", {"fgo": "exp"})
    tintype.run("test", status=2)
    (tintype.folder / "test-results").rename(tintype.folder / "moved #1")
    for folder in ["scenes", "golden"]:
        shutil.rmtree(tintype.folder / folder)
    return tintype


@pytest.fixture(scope="module")
def browser() -> Iterator[Chrome]:
    options = ChromeOptions()
    options.binary_location = shutil.which("chromium")
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update"
    for flag in [*flags.split(), "disable-sync", "disable-dev-shm-usage", "window-size=1400,900"]:
        options.add_argument(f"--{flag}")
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")  # Chromium does not start as root otherwise.
    options.set_capability("goog:loggingPrefs", {"browser": "WARNING"})
    with Chrome(service=Service(shutil.which("chromedriver")), options=options) as chrome:
        chrome.set_network_conditions(offline=True, latency=0, throughput=0)
        yield chrome


class Page:
    def __init__(self, browser: Chrome, folder: Path) -> None:
        self.browser = browser
        browser.get((folder / "report.html").as_uri())

    def texts(self, selector: str) -> list[str]:
        script = "return [...document.querySelectorAll(arguments[0])].map((item) => item.textContent)"
        return self.browser.execute_script(script, selector)

    def listed(self) -> list[str]:
        return self.texts("#tests li:not([hidden]) > span")

    def press(self, keys: str) -> None:
        ActionChains(self.browser).send_keys(keys).perform()

    def area_of(self, color: tuple[int, int, int]) -> int:
        """How many of the screen's pixels have exactly that colour."""
        loaded = "return [...document.querySelectorAll('#viewer img')].every((image) => image.complete)"
        wait_until(lambda: self.browser.execute_script(loaded))
        screen = Image.open(io.BytesIO(self.browser.get_screenshot_as_png())).convert("RGB")
        return int((np.asarray(screen) == color).all(axis=2).sum())

    def keep_screenshot(self, name: str) -> None:
        if folder := os.environ.get("SCREENSHOTS"):
            self.browser.save_screenshot(f"{folder}/{name}.png")


@pytest.fixture
def page(browser: Chrome, run: Tintype) -> Iterator[Page]:
    yield Page(browser, run.folder / "moved #1")
    assert browser.get_log("browser") == []


def test_failures_come_first_and_names_stay_text(page: Page) -> None:
    assert page.listed() == [HOSTILE, "failed", "missing", "wrong", "0-passed"]
    assert page.texts("#name") == [HOSTILE]
    assert "<img src=x onerror=alert(1)>: 100% of the change" in page.texts("#explanation p")
    assert page.texts("#explanation code") == [f"tintype accept '{HOSTILE}'"]
    assert page.texts("i") == []


def test_side_by_side_and_difference(page: Page) -> None:
    assert page.texts(".layer span") == ["expected", "actual", "difference"]
    assert page.area_of(RED) >= page.area_of(BLUE) > 10_000
    page.keep_screenshot("side")
    page.browser.find_element("css selector", "[data-view=difference]").click()
    assert page.texts(".layer span") == ["difference"]
    assert page.area_of(BLUE) == 0
    page.keep_screenshot("difference")


def test_the_slider_wipes_from_one_image_to_the_other(page: Page) -> None:
    page.press("2")
    assert page.area_of(RED) == pytest.approx(page.area_of(BLUE), rel=0.05)
    page.keep_screenshot("slider")
    page.press(Keys.RIGHT * 10)
    assert page.area_of(BLUE) == 0
    viewer = page.browser.find_element("id", "viewer")
    ActionChains(page.browser).drag_and_drop_by_offset(viewer, -400, 0).perform()
    assert page.area_of(RED) == 0 < page.area_of(BLUE)


def test_flicker_shows_each_image_in_turn(page: Page) -> None:
    page.press("3")
    wait_until(lambda: page.area_of(RED) > 0)
    wait_until(lambda: page.area_of(BLUE) > 0)


def test_zoom_keeps_pixels_sharp_and_tells_their_place(page: Page) -> None:
    page.press("jj")
    fitted = page.area_of(BLUE)
    page.press("+")
    assert page.texts("#zoom-fit") == ["1600%"]
    assert page.area_of(BLUE) == (32 * 16) ** 2
    ActionChains(page.browser).move_to_element(page.browser.find_element("id", "viewer")).perform()
    ActionChains(page.browser).move_by_offset(40, -24).perform()
    assert page.texts("#readout") == ["pixel (34, 30)"]
    page.press("0")
    assert page.area_of(BLUE) == fitted


def test_keys_step_through_the_filtered_tests(page: Page) -> None:
    page.press("jjj")
    assert 'unknown key "fgo"' in page.texts("#explanation p")[0]
    assert page.texts("#explanation code") == []
    page.press("/ED" + Keys.ENTER)
    assert (page.listed(), page.texts("#name")) == (["failed", "0-passed"], ["failed"])
    page.press("jj")
    assert page.texts("#name") == ["0-passed"]
    Select(page.browser.find_element("id", "status")).select_by_visible_text("failed")
    assert page.listed() == ["failed"]


def test_the_command_is_selected_for_copying(page: Page) -> None:
    page.press("jc")
    assert page.browser.execute_script("return getSelection().toString()").strip() == "tintype accept failed"


def test_5000_failures_stay_quick(browser: Chrome, run: Tintype) -> None:
    shutil.copytree(run.folder / "moved #1", run.folder / "many")
    results = json.loads((run.folder / "many/results.json").read_text())
    results["tests"] = [results["tests"][1] | {"name": f"scene-{number:04}"} for number in range(5000)]
    run.write("many/results.json", results)
    run.run("report", "many", "-o", "merged", status=1)

    start = time.monotonic()
    page = Page(browser, run.folder / "merged")
    assert len(page.listed()) == 5000
    page.press("j" * 20 + "/4321" + Keys.ENTER)
    assert page.listed() == page.texts("#name") == ["scene-4321"]
    seconds = time.monotonic() - start
    print(f"loading, 20 steps and a filter took {seconds:.1f} s")
    assert seconds < 30
    assert browser.execute_script("return [...document.images].filter((image) => image.naturalWidth).length") < 10
