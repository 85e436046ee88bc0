"""A report that is open in the browser, and the scenes that the tests of it share."""

import contextlib
import functools
import http.server
import io
import os
import subprocess
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image
from selenium.webdriver import ActionChains, Chrome
from selenium.webdriver.remote.webelement import WebElement
from support.batches import wait_until
from support.program import PROGRAM, Scene, Tintype
from support.scenes import flat_view, quad, unlit

HOSTILE = '<i>a</i> & "b" #1 50%'
MOVED = "moved #1 it's"
RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)


def crate(color: str, size: int = 64, **more: Any) -> Scene:
    return flat_view([quad(unlit(color), name="<img src=x onerror=alert(1)>", scale=0.5)], size=size, **more)


def paste(tintype: Tintype, command: str) -> subprocess.CompletedProcess[str]:
    """Runs a command of the page in a shell."""
    script = f'tintype() {{ "$PROGRAM" "$@"; }}\n{command}'
    env = tintype.env | {"PROGRAM": str(PROGRAM)}
    return subprocess.run(["sh", "-c", script], cwd=tintype.folder, env=env, capture_output=True, text=True)


class CachingHandler(http.server.SimpleHTTPRequestHandler):
    """Lets the browser keep every file but the page, as many servers of static files do."""

    def send_header(self, keyword: str, value: str) -> None:
        if keyword == "Last-Modified":
            keyword, value = "Cache-Control", "no-store" if self.path.endswith(".html") else "max-age=3600"
        super().send_header(keyword, value)


@contextlib.contextmanager
def served(browser: Chrome, folder: Path) -> Iterator[str]:
    """Serves the folder on this machine, and gives its address."""
    browser.delete_network_conditions()
    handler = functools.partial(CachingHandler, directory=folder)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


class Page:
    def __init__(self, browser: Chrome, folder: Path | str, fragment: str = "") -> None:
        """`folder` is a path or a URL."""
        self.browser = browser
        browser.get("about:blank")
        browser.get(f"{folder.as_uri() if isinstance(folder, Path) else folder}/report.html{fragment}")
        self.settle()

    def settle(self) -> None:
        wait_until(lambda: self.script("return document.querySelector('[aria-busy=true]') === null"))
        self.browser.execute_async_script("requestAnimationFrame(() => requestAnimationFrame(arguments[0]))")

    def script(self, text: str, *arguments: Any) -> Any:
        return self.browser.execute_script(text, *arguments)

    def find(self, selector: str) -> WebElement:
        return self.browser.find_element("css selector", selector)

    def box(self, selector: str) -> dict[str, float]:
        return self.script("return arguments[0].getBoundingClientRect().toJSON()", self.find(selector))

    def texts(self, selector: str) -> list[str]:
        """Of the elements that are shown."""
        return self.script(
            "return [...document.querySelectorAll(arguments[0])]"
            ".filter((item) => item.checkVisibility({visibilityProperty: true})).map((item) => item.textContent)",
            selector,
        )

    def text(self, selector: str) -> str:
        [text] = self.texts(selector)
        return text

    def listed(self) -> list[str]:
        return self.texts("#tests li > span")

    def zoom(self) -> float:
        return int(self.text("#zoom-fit").removesuffix("%")) / 100

    def actions(self) -> ActionChains:
        return ActionChains(self.browser, duration=0)

    def press(self, keys: str) -> None:
        self.actions().send_keys(keys).perform()
        self.settle()

    def click(self, selector: str) -> None:
        self.find(selector).click()
        self.settle()

    def drag(self, selector: str, start: int, right: int, down: int = 0) -> None:
        """In several steps, from `start` pixels to the right of the element's middle."""
        actions = self.actions().move_to_element_with_offset(self.find(selector), start, 0).click_and_hold()
        for _ in range(4):
            actions.move_by_offset(right // 4, down // 4)
        actions.release().perform()

    def point_at(self, x: int, y: int) -> None:
        """At that pixel of the first image."""
        box = self.box("#viewer img")
        scale = box["width"] / self.find("#viewer img").get_property("naturalWidth")
        actions = self.actions()
        place = round(box["x"] + (x + 0.5) * scale), round(box["y"] + (y + 0.5) * scale)
        actions.w3c_actions.pointer_action.move_to_location(*place)
        actions.perform()

    def readout(self) -> list[str]:
        wait_until(lambda: "…" not in self.text("#readout"))
        return self.texts("#readout span")

    def screen(self) -> np.ndarray:
        return np.asarray(Image.open(io.BytesIO(self.browser.get_screenshot_as_png())).convert("RGB")).astype(int)

    def area_of(self, color: tuple[int, int, int], within: int = 0) -> int:
        """How many of the viewer's pixels have that colour."""
        box = {side: max(0, round(place)) for side, place in self.box("#viewer").items()}
        viewer = self.screen()[box["top"] : box["bottom"], box["left"] : box["right"]]
        return int((np.abs(viewer - color) <= within).all(axis=2).sum())

    def clipboard(self) -> str:
        """Pastes into a field, as a user would into a terminal."""
        wait_until(lambda: self.text("#toast") == "Copied the command.")
        field = self.script("return document.body.appendChild(document.createElement('textarea'))")
        field.send_keys("\ue009v")  # Ctrl+V
        return self.script("arguments[0].remove(); return arguments[0].value", field)

    def resize(self, width: int, height: int) -> None:
        metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        self.settle()

    def reload(self) -> None:
        wait_until(lambda: self.script("return !addressWriter.isResting"))
        self.browser.refresh()
        self.settle()

    def keep_screenshot(self, name: str) -> None:
        if folder := os.environ.get("SCREENSHOTS"):
            self.browser.save_screenshot(f"{folder}/{name}.png")
