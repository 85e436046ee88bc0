"""The report of image files, merged from two platforms."""

from browsing import Page, paste
from selenium.webdriver import Chrome
from support.program import Tintype
from support.shots import image_project, set_tests, shot


def test_each_platforms_test_is_shown_and_accepted(browser: Chrome, tintype: Tintype) -> None:
    image_project(tintype)
    set_tests(tintype, {"shots/ui/b": {"known_failure": "It flickers"}})
    tintype.write("shots/a.png", shot(2))
    tintype.run("test", "--platform", "gpu", "--out", "gpu", status=1)
    (tintype.folder / "shots/a.png").unlink()
    tintype.write("shots/ui/b.png", shot(3))
    tintype.run("test", "--platform", "arm", "--out", "arm", status=1)
    tintype.run("report", "arm", "gpu", "-o", "all", status=1)

    page = Page(browser, tintype.folder / "all")
    assert page.listed() == ["@arm/shots/a", "@gpu/shots/a", "@arm/shots/ui/b", "@gpu/shots/ui/b"]
    shown = "return [...document.querySelectorAll('#viewer img')].map((image) => image.alt)"
    page.press("2")
    assert (page.script(shown), page.texts("#command code")) == (["expected"], [])
    page.press("1j")
    assert page.script(shown) == ["expected", "actual", "difference"]
    assert "golden/@gpu/shots/a.png" in paste(tintype, page.text("#command code")).stdout
    page.press("j")
    assert (page.text("#verdict"), page.texts("#explanation p")[0]) == ("known_failure", "known failure: It flickers")
    page.press("j")
    assert page.script(shown) == ["golden"]
