"""Finding one's way about the book, and printing it."""

import re

import pytest
from playwright.sync_api import expect

A4_LESS_MARGINS = {"width": 672, "height": 994}
# Whatever in the article is cut off, runs off the paper, or is too tall to stay on one page.
CLIPPED = """(paper) => [...document.querySelectorAll(
  "figure, .question, .pan > svg, .scroll, .scroll > *, .table > *, .katex-display > *, pre")]
  .filter((each) => {
    const box = each.getBoundingClientRect();
    const hides = getComputedStyle(each).overflowY === "auto"
      && each.scrollHeight > each.clientHeight + 1;
    return hides || box.left < -1 || box.right > paper.width + 1 || box.height > paper.height;
  }).map((each) => each.closest("[id]").id)"""
FONTS = """() => document.fonts.ready.then(() => performance.getEntriesByType("resource")
  .filter(({name}) => name.endsWith(".woff2")).map((each) => [each.name, each.initiatorType]))"""


def test_results_follow_the_typing_and_back_returns_to_them(visit):
    page = visit("/search")
    page.get_by_role("searchbox").press_sequentially("markov blank")
    expect(page).to_have_url(re.compile(r"q=markov\+blank$"))
    expect(page.locator(".results a").first).to_have_text("Markov blanket")
    page.locator(".results a").first.click()
    expect(page.locator("#definition-markov-blanket")).to_be_in_viewport()
    page.go_back()
    expect(page.locator(".results a").first).to_have_text("Markov blanket")


def test_search_needs_no_script(visit):
    page = visit("/search", java_script_enabled=False)
    page.get_by_role("searchbox").fill("treewidth")
    page.get_by_role("button", name="Search").click()
    expect(page.locator(".results mark").first).to_have_text("Treewidth")


@pytest.mark.parametrize("path", ["/", "/search?q=distribution", "/glossary", "/notation"])
def test_the_narrowest_phone_fits_the_page_and_reaches_the_contents(visit, path):
    page = visit(path, viewport={"width": 320, "height": 600})
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    page.locator(".masthead").get_by_text("Contents").click()
    expect(page.locator(".entry").first).to_be_in_viewport()


def test_a_short_window_shows_the_last_lesson_in_the_sidebar(visit):
    page = visit("/lessons/probabilistic-programs", viewport={"width": 1280, "height": 560})
    expect(page.locator(".sidebar [aria-current]")).to_be_in_viewport(ratio=0.9)
    expect(page.locator(".sidebar").get_by_text("Glossary")).to_be_in_viewport()


@pytest.mark.parametrize("slug", ["d-separation", "belief-propagation", "boltzmann-machines"])
def test_a_lesson_prints_whole_in_black_on_white_with_no_controls(visit, slug):
    page = visit(f"/lessons/{slug}", color_scheme="dark", viewport=A4_LESS_MARGINS)
    page.emulate_media(media="print")
    expect(page.locator("h1")).to_have_css("color", "rgb(34, 33, 30)")
    expect(page.locator("html")).to_have_css("color-scheme", "light")
    expect(page.locator(":is(nav, .button, .tools, [type=range]):visible")).to_have_count(0)
    assert page.evaluate(CLIPPED, A4_LESS_MARGINS) == []
    assert 5 < len(re.findall(rb"/Type /Page\b", page.pdf(format="A4"))) < 16


@pytest.mark.parametrize("slug", ["variable-elimination", "gibbs-sampling", "deep-directed-models"])
def test_a_lesson_names_every_font_before_it_is_laid_out(visit, slug):
    page = visit(f"/lessons/{slug}")
    fetched = page.evaluate(FONTS)
    assert len(fetched) > 5
    assert [url for url, asked_by in fetched if asked_by != "link"] == []


@pytest.mark.parametrize(("path", "width"), [("/", 320), ("/lessons/monte-carlo", 375)])
def test_cards_that_are_no_wider_than_a_phone_do_not_pan(visit, path, width):
    pans = visit(path, viewport={"width": width, "height": 600}).locator(".pan:has(.cards)")
    assert set(pans.evaluate_all("all => all.map(p => p.scrollWidth - p.clientWidth)")) == {0}
