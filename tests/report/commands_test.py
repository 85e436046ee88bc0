"""The commands that the page gives, pasted into a shell."""

import html
import re

import pytest
from browsing import BLUE, MOVED, Page, crate, paste
from selenium.webdriver import Chrome, Keys
from support.batches import files_in
from support.program import Tintype


def without_goldens(browser: Chrome, tintype: Tintype, names: list[str], *options: str) -> Page:
    for name in names:
        tintype.write(f"scenes/{name}.json", crate("#ff0000", size=16))
    tintype.run("test", *options, status=1)
    return Page(browser, tintype.folder / "test-results")


def test_a_moved_report_accepts_its_own_image_and_no_other(browser: Chrome, tintype: Tintype) -> None:
    tintype.write("scenes/a.json", crate("#0000ff"))
    tintype.run("test", status=1)
    download = (tintype.folder / "test-results").rename(tintype.folder / f"{MOVED} $HOME é")
    tintype.write("scenes/a.json", crate("#00ff00"))
    tintype.run("test", status=1)

    written = html.unescape(re.search("<code>(tintype .*?)</code>", (download / "report.html").read_text())[1])
    refusal = paste(tintype, written)
    assert refusal.returncode == 2 and "nothing was accepted" in refusal.stderr
    assert not (tintype.folder / "golden").exists()

    page = Page(browser, download)
    page.press("c")
    assert paste(tintype, page.clipboard()).returncode == 0
    assert tuple(tintype.image("golden/a.png")[32, 32, :3]) == BLUE


@pytest.mark.parametrize(
    "names",
    [
        ["-x", "--all", 'it\'s $(touch pwned) `id` \\ "q" !', "[ab]*", "x[1]", "</script> é", "two  spaces"],
        ["line\nbreak\n", "tab\tbell\x07return\r", "not\uffffa character", "++"],
        ["[a,b]", "[a]", "{}"],
    ],
    ids=["shell", "controls", "bracketed"],
)
def test_one_command_accepts_exactly_the_ticked_tests(browser: Chrome, tintype: Tintype, names: list[str]) -> None:
    page = without_goldens(browser, tintype, [*names, "a", "b"], "--golden", "my goldens")
    page.press("a")
    for name in "ab":
        page.click(f"[aria-label='Tick {name}']")
    assert page.text("#batch-title") == f"Accept {len(names)} ticked"
    page.keep_screenshot("ticked")
    page.press("C")
    done = paste(tintype, page.clipboard())
    assert (done.returncode, done.stderr) == (0, "")
    assert files_in(tintype.folder / "my goldens") == sorted(f"{name}.png" for name in names)
    assert not (tintype.folder / "pwned").exists()


def test_ticks_outlast_a_filter_and_clearing_them_offers_all(browser: Chrome, tintype: Tintype) -> None:
    page = without_goldens(browser, tintype, ["a1", "a2", "b1", "b2"])
    page.press("/b" + Keys.ENTER)
    page.click("#tick-listed")
    page.press("/" + Keys.END + Keys.BACKSPACE + "a" + Keys.ENTER + "x")
    assert page.text("#batch code").split()[-3:] == ["a1", "b1", "b2"]
    page.click("#untick")
    page.click("#accept-all code")
    assert paste(tintype, page.clipboard()).returncode == 0
    assert len(files_in(tintype.folder / "golden")) == 4


def test_only_what_can_be_accepted_can_be_ticked(page: Page) -> None:
    page.press("ajjjx")
    assert page.text("#batch-title") == "Accept 3 ticked"
    assert page.text("#toast") == "This test has nothing to accept."
