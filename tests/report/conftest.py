"""report.html in a real browser, offline. scripts/check-report runs these tests."""

import os
import shutil
from collections.abc import Iterator

import pytest
from browsing import HOSTILE, MOVED, Page, crate
from selenium.webdriver import Chrome, ChromeOptions
from selenium.webdriver.chrome.service import Service
from support.program import Tintype


@pytest.fixture(scope="session")
def run(tmp_path_factory: pytest.TempPathFactory) -> Tintype:
    """Its results have been moved to MOVED, and the scenes and goldens are gone."""
    tintype = Tintype(tmp_path_factory.mktemp("run"))
    for name in ["0-passed", HOSTILE, "failed"]:
        tintype.write(f"scenes/{name}.json", crate("#ff0000"))
    tintype.run("test", "-u")
    for name in [HOSTILE, "failed", "missing"]:
        tintype.write(f"scenes/{name}.json", crate("#0000ff"))
    tintype.write("scenes/wrong.json", {"fgo": "exp"})
    tintype.run("test", status=2)
    (tintype.folder / "test-results").rename(tintype.folder / MOVED)
    for folder in ["scenes", "golden"]:
        shutil.rmtree(tintype.folder / folder)
    return tintype


@pytest.fixture(scope="session")
def chrome() -> Iterator[Chrome]:
    options = ChromeOptions()
    options.binary_location = shutil.which("chromium")
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update"
    for flag in [*flags.split(), "disable-sync", "disable-dev-shm-usage", "window-size=1400,900"]:
        options.add_argument(f"--{flag}")
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")  # Chromium does not start as root otherwise.
    options.set_capability("goog:loggingPrefs", {"browser": "WARNING"})
    with Chrome(service=Service(shutil.which("chromedriver")), options=options) as chrome:
        yield chrome


@pytest.fixture
def browser(chrome: Chrome) -> Iterator[Chrome]:
    """It fails the test if the page logs anything but a missing file."""
    chrome.set_network_conditions(offline=True, latency=0, throughput=0)
    chrome.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
    chrome.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": []})
    yield chrome
    assert [entry for entry in chrome.get_log("browser") if "ERR_FILE_NOT_FOUND" not in entry["message"]] == []


@pytest.fixture
def page(browser: Chrome, run: Tintype) -> Page:
    return Page(browser, run.folder / MOVED)
