"""The playground, in Chromium."""

from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pytest
from defusedxml.ElementTree import fromstring
from playwright.sync_api import expect

from factorbook import formats
from factorbook.formats import arrows
from factorbook.playground import opening, tables
from factorbook.playground.randomising import randomise
from factorbook.playground.sharing import pack, unpack
from factorbook.typeset import tikz
from tests.playground import promised

CLIPBOARD = {"permissions": ["clipboard-read", "clipboard-write"]}
STARTING_EDGES = {("alarm", "late"), ("bus", "late")}


def settled(page):
    expect(page.locator("[aria-busy]")).to_have_count(0, timeout=60_000)
    return page


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def press(page, *names, how="click"):
    for name in names:
        getattr(button(settled(page), name), how)()
    return settled(page)


def model_of(page):
    """The model that the page's address holds."""
    fragment = urlsplit(settled(page).evaluate("location.href")).fragment
    return unpack(dict(parse_qsl(fragment))["model"])


def open_file(page, name, text):
    file = {"name": name, "mimeType": "text/plain", "buffer": text.encode()}
    settled(page).set_input_files("#file", file)
    return settled(page)


def downloaded(page, name):
    with page.expect_download() as download:
        button(page, name).click()
    return download.value.suggested_filename, Path(download.value.path()).read_bytes()


def clipboard(page):
    return settled(page).evaluate("navigator.clipboard.readText()")


def test_building_undo_redo_and_reload(visit):
    page = press(visit("/playground"), "Add a variable")
    page.get_by_label("Name", exact=True).fill("<b>")
    press(page, "Connect", "late", "<b>", "Select", "<b>")
    page.get_by_label("<b> = yes, late = yes").fill("3/4")
    page.get_by_label("<b> = no, late = yes").fill("")
    page.keyboard.press("Enter")
    assert model_of(page).tables["<b>"].table.tolist() == [[0.75, 0.25], [0.5, 0.5]]
    press(page, "Remove the edge from late to <b>")
    expect(page.locator("#note")).to_contain_text("The rows of <b> were averaged over late.")
    page.reload()
    assert ("late", "<b>") in model_of(press(page, "Undo")).graph.edges
    assert model_of(press(page, "Redo")).tables["<b>"].table.tolist() == [0.625, 0.375]


def test_a_refusal_loses_nothing(visit):
    page = press(visit("/playground"), "Connect", "late", "bus")
    expect(page.locator("#refusal")).to_contain_text("That would make a cycle")
    assert set(model_of(page).graph.edges) == STARTING_EDGES
    cell = press(page, "Select", "bus").get_by_label("bus = delayed")
    cell.fill("0.9")
    expect(press(page, "alarm").locator("#refusal")).to_contain_text("sums to 1.7")
    page.reload()
    expect(cell).to_have_value("0.9")
    press(page, "Save the table", "Discard my changes")
    expect(cell).to_have_value("0.2")


def test_typing_keeps_the_numbers_and_any_text_that_is_refused(visit):
    page = press(visit("/playground"), "Type")
    text = page.get_by_label("The model as text")
    text.fill("alarm -> lat")
    expect(button(page, "lat")).to_be_visible()
    text.fill("{alarm bus} -> late -> cross")
    expect(button(page, "cross")).to_be_visible()
    assert model_of(page).tables["late"].table[0, 1, 0] == 0.6
    text.fill("a -> b\nb ->")
    expect(page.locator("#text-fault")).to_contain_text("line 2")
    page.reload()
    expect(settled(page).locator("#text-fault")).to_contain_text("line 2")
    expect(text).to_have_value("a -> b\nb ->")
    press(page, "Discard my text", "Undo", "YAML")
    expect(text).to_have_value(opening.write(opening.starter(), "yaml"))


def test_a_shared_link_holds_the_view_and_its_state(visit):
    page = settled(visit(promised.LINK, **CLIPBOARD))
    expect(page.locator("[data-node=rain] .value").first).to_have_text("0.692")
    page.get_by_label("rain = no").click()
    expect(page.locator(".card.observed")).to_have_count(2)
    other = settled(visit(clipboard(press(page, "Copy link"))))
    expect(other.locator(".card.observed")).to_have_count(2)
    link = other.get_by_label("rain = no")
    link.hover()
    expect(settled(visit(link.get_attribute("href"))).locator(".card.observed")).to_have_count(1)


def test_a_damaged_link_says_so_and_leaves_a_model_to_work_on(visit):
    page = settled(visit(f"/playground#model={promised.MODEL[:-9]}"))
    expect(page.locator("#refusal")).to_contain_text("cut off")
    expect(button(page, "late")).to_be_visible()


def test_a_file_too_large_for_a_link_outlasts_a_reload_and_is_offered_as_a_file(visit):
    model = tables.with_tables(arrows.read("{a b c d e f g h i j k l m} -> z"))
    own = model.tables["z"]
    numbers = tables.rescaled(np.random.default_rng(0).random(own.table.shape))
    model = tables.with_factors(model, type(own)(own.scope, numbers))
    page = open_file(visit("/playground"), "big.uai", formats.dumps(model, ".uai"))
    page.reload()
    expect(press(page, "Copy link").locator("#refusal")).to_contain_text("too large for a link")
    name, data = downloaded(page, "Download the file")
    np.testing.assert_allclose(formats.loads(data, name).tables["13"].table, numbers)


def test_each_export(visit):
    page = press(visit("/playground", **CLIPBOARD), "Explore", "Markov blanket", "Export")
    for each in (each for each in formats.FORMATS if each.writable):
        name, data = downloaded(page, each.name)
        assert name == f"late-for-class{each.extensions[0]}"
        assert len(formats.loads(data, name).graph.edges) == 2
    assert "alarm" in fromstring(downloaded(page, "SVG")[1]).itertext()
    assert tikz.draw(downloaded(page, "TikZ")[1].decode(), prefix="it").warnings == ()
    assert "```{blanket} late-for-class" in clipboard(press(page, "Copy the block"))


def test_the_keyboard_alone(visit):
    page = settled(visit("/playground"))

    def use(name, *keys):
        for _ in range(80):
            if button(page, name).and_(page.locator(":focus")).count():
                return [(page.keyboard.press(key), settled(page)) for key in keys or ["Enter"]]
            page.keyboard.press("Tab")
        pytest.fail(f"Tab never reaches {name}.")

    for name in ("Add a variable", "Connect", "late", "a"):
        use(name)
    assert ("late", "a") in model_of(page).graph.edges
    x, y = model_of(page).presentation.positions["a"]
    use("a", "ArrowDown", "ArrowDown")
    assert model_of(page).presentation.positions["a"] == (x, y + 1)
    use("a", "Delete")
    assert "a" not in model_of(page).variables
    page.keyboard.press("Control+z")
    assert "a" in model_of(page).variables


def test_touch_on_a_phone(visit):
    page = visit("/playground", phone=True)
    press(page, "Connect", "alarm", "bus", "Select", "bus", "Move up", how="tap")
    press(page, "Reverse the edge from alarm to bus", how="tap")
    assert set(model_of(page).graph.edges) == STARTING_EDGES | {("bus", "alarm")}
    assert model_of(page).presentation.positions["bus"][1] < 0
    for tab in ("Type", "Explore", "Export", "Build"):
        assert press(page, tab, how="tap").evaluate("document.documentElement.scrollWidth") == 375


def test_a_mouse_can_drag_a_node(visit):
    page = settled(visit("/playground"))
    button(page, "bus").hover()
    box = button(page, "bus").bounding_box()
    page.mouse.down()
    page.mouse.move(box["x"] + 120, box["y"] + 130, steps=3)
    page.mouse.up()
    x, y = model_of(page).presentation.positions["bus"]
    assert x > 2
    assert y > 0.5


def test_a_large_graph_can_be_searched_and_keeps_its_zoom(visit):
    chain = arrows.read(" -> ".join(f"node{i}" for i in range(30)))
    packed = pack(randomise(chain, chain.graph.nodes, 0))
    page = settled(visit(f"/playground#model={packed}&view=blanket"))
    last = page.locator("#figure [data-node=node29]")
    expect(last).not_to_be_in_viewport()
    page.locator("#figure").get_by_label("Find a node").fill("E29")
    page.keyboard.press("Enter")
    expect(last).to_be_focused()
    full = last.bounding_box()["width"]
    page.locator("#figure").get_by_role("button", name="Fit").click()
    page.locator("#figure [data-node=node5]").click()
    assert (
        settled(page).locator("#figure .pan").evaluate("p => p.scrollHeight - p.clientHeight") < 2
    )
    assert last.locator(".shape").bounding_box()["width"] < full / 2


def test_an_overview_shows_the_names_that_have_room_at_a_size_to_read(visit):
    star = arrows.read("; ".join(f"hub -> spoke{i}" for i in range(80)))
    page = settled(visit(f"/playground#model={pack(star)}"))
    page.get_by_role("button", name="Fit").click()
    page.locator("#editor [data-node=spoke41] .shape").click()
    names = settled(page).locator("#editor .node text:visible")
    boxes = [name.bounding_box() for name in names.all()]
    assert 20 < len(boxes) < 81
    assert "spoke41" in names.all_text_contents()
    assert min(box["height"] for box in boxes) > 11


def test_from_a_figure_of_the_book_to_the_playground_and_to_an_embed(visit):
    page = visit("/models/lawn/posterior", **CLIPBOARD)
    page.get_by_label("wet = yes").click()
    settled(page).get_by_text("More", exact=True).click()
    page.get_by_text("Copy embed code").click()
    code = clipboard(page)
    source = fromstring(code).get("src")
    framed = visit(source)
    expect(framed.locator(".card.observed")).to_have_count(1)
    expect(framed.locator(".masthead")).to_be_hidden()
    assert "frame-ancestors" not in framed.request.get(source).headers["content-security-policy"]
    page.get_by_text("Open in the playground").click()
    expect(page.locator("#figure .card.observed")).to_have_attribute("data-node", "wet")
    assert model_of(page).presentation.title == "A wet lawn"
