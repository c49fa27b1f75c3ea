"""The page in Chromium, on the screens that a class uses."""

import pytest
from playwright.sync_api import sync_playwright

import probtree
from tests.examples import example
from tests.render.figures import story
from tests.render.test_html import FLAGS

PHONE, PROJECTORS = (390, 844), [(1920, 1080), (1024, 768)]
MEASURE = """() => {
  const texts = [...document.querySelectorAll("text")].filter(text => text.checkVisibility());
  const overflows = part => part.scrollWidth > part.clientWidth + 1 || part.scrollHeight > part.clientHeight + 1;
  return {
    smallest: Math.min(...texts.map(text => text.getAttribute("font-size") * text.getScreenCTM().a)),
    overflowing: ["html", "main", "#working"].filter(name => overflows(document.querySelector(name))),
  };
}"""


@pytest.fixture
def show(need):
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=need("chromium"), args=FLAGS.split())

        def page_of(figure, size):
            viewport = dict(zip(("width", "height"), size, strict=True))
            page = browser.new_page(viewport=viewport, has_touch=size == PHONE, is_mobile=size == PHONE)
            page.set_content(figure.to_bytes("html").decode())
            return page

        yield page_of
        browser.close()


def tall():
    tosses = probtree.loads("stages: [{name: Toss, branches: [h, t], repeat: 6}]")
    return tosses.draw(steps=True, highlight="count(h) = 5")


def test_every_frame_is_whole_and_legible(show):
    for size in (PHONE, *PROJECTORS):
        page = show(story(), size)
        for _ in range(4):
            found = page.evaluate(MEASURE)
            assert found["overflowing"] == [] and found["smallest"] >= (11.9 if size == PHONE else 16), size
            page.keyboard.press("Space")
        assert page.inner_text("#place") == "4 / 4"


def test_a_tall_tree_keeps_its_answer_and_its_products_on_the_screen(show):
    for size in (PHONE, *PROJECTORS):
        page = show(tall(), size)
        page.keyboard.press("End")
        assert "0.09375" in page.inner_text("#working")  # 6/64
        page.locator("[data-node]:visible").last.focus()
        assert page.inner_text("#working").endswith("1/64")
        found = page.evaluate(MEASURE)
        assert found["overflowing"] == ["main"] and found["smallest"] >= 11.9


def test_swipes_and_space_move_one_frame(show):
    page = show(story(), PHONE)
    session = page.context.new_cdp_session(page)

    def swipe(start, end):
        for kind, points in (("touchStart", [start]), ("touchMove", [end]), ("touchEnd", [])):
            touches = [{"x": x, "y": y} for x, y in points]
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches})
        return page.inner_text("#place")

    assert swipe((300, 100), (100, 110)) == "2 / 4"
    assert swipe((200, 400), (140, 100)) == "2 / 4"
    assert swipe((100, 100), (300, 110)) == "1 / 4"
    page.focus("#on")
    page.keyboard.press("Space")
    assert page.inner_text("#place") == "2 / 4"
    page.keyboard.press("Shift+Space")
    assert page.inner_text("#place") == "1 / 4"


def test_a_dark_transparent_figure_stands_on_a_dark_page(show):
    page = show(example("mutation").draw(theme="dark", transparent=True), PROJECTORS[1])
    assert page.evaluate("getComputedStyle(document.documentElement).backgroundColor") == "rgb(20, 24, 31)"
