"""Every kind of question, answered in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from factorbook.questions import KINDS
from tests.browser.access import NARROW, assert_accessible
from tests.reader import write_book
from tests.serving import serving


def tick(*values):
    return [("tick", f'input[value="{value}"]') for value in values]


def nodes(names):
    return [("press", f"[data-node={name}] button") for name in names]


def typed(text):
    return [("type", "[name=answer]", text)]


ADD = [("send", "[value=add]")]
COLLIDER = "model: a -> c <- b\n"

# The options, the steps to a wrong answer, and the further steps to a right one.
CASES = {
    "choice": ("prompt: Which?\nchoices: [A, {text: B, correct: true}]", tick(0), tick(1)),
    "number": ("prompt: A quarter?\nanswer: 0.25", typed("4"), typed("1/4")),
    "factors": (COLLIDER + "node: a", tick("a"), tick("c")),
    "factorisation": (COLLIDER, typed("p(a) p(b) p(c)"), typed("p(c|b,a) p(a) p(b)")),
    "draw": (COLLIDER, nodes("ca"), nodes("acbc")),
    "parameters": (COLLIDER, typed("12"), typed("6")),
    "probability": ("model: lawn\nof: rain=yes", typed("0.1"), typed("35%")),
    "explaining-away": (
        "model: lawn\nof: sprinkler=on\ngiven: wet=yes\nthen: rain=yes",
        tick("up"),
        tick("down"),
    ),
    "independence": (
        COLLIDER + "x: a\ny: b\ngiven: c",
        tick("yes"),
        tick("no", "a -> c", "b -> c"),
    ),
    "separator": ("model: a -> b -> d, a -> c -> d\nx: a\ny: d", tick("b"), tick("c")),
    "blanket": (COLLIDER + "node: a", tick("c"), tick("b")),
    "cliques": ("model: a -- b -- c", tick("a", "b") + ADD, tick("b", "c")),
    "moralise": (COLLIDER, [], nodes("ba")),
    "elimination-order": ("model: a -- b -- c", nodes("bac"), nodes("bb")),
    "sample-weight": (
        "model: lawn\nevidence: rain=yes\n"
        "sample: [season=winter, sprinkler=on, wet=no, slippery=no]",
        typed("0.3"),
        typed("0.6"),
    ),
    "gibbs-step": ("model: lawn\nof: slippery=yes\nstate: wet=yes", typed("0.3"), typed(".7")),
}
# Without scripts the nodes of these kinds are not buttons, and the form's own controls serve.
LIST = [("press", "summary")]
UNSCRIPTED = {
    "draw": (LIST + tick("a -> c"), LIST + tick("b -> c")),
    "moralise": ([], LIST + tick("a -- b")),
    "elimination-order": ([("order", "select", "bac")], [("order", "select", "acb")]),
}


@pytest.fixture(scope="module")
def quiz(browser, tmp_path_factory):
    blocks = (f"```{{question}} {kind}\nid: {kind}\n{case[0]}\n```" for kind, case in CASES.items())
    with serving(write_book(tmp_path_factory.mktemp("quiz"), "\n".join(blocks), {})) as address:
        yield address


def by_keyboard(page, action, selector, text=""):
    """Tab round to the control, and work it with keys alone."""
    control = page.locator(f".question {selector}").first
    radio = control.get_attribute("type") == "radio"
    stop = (
        page.locator(".question [type=radio]:focus")
        if radio
        else control.and_(page.locator(":focus"))
    )
    press_until(page, "Tab", stop)
    if radio:
        press_until(page, "ArrowDown", control.and_(page.locator(":focus")))
    if action == "type":
        page.keyboard.press("ControlOrMeta+a")
        page.keyboard.type(text)
    else:
        page.keyboard.press("Space")


def press_until(page, key, found):
    for _ in range(60):
        if found.count():
            return
        page.keyboard.press(key)
    pytest.fail(f"{key} does not reach {found}.")


def by_touch(page, action, selector, text=""):
    controls = page.locator(f".question {selector}")
    if action == "type":
        controls.fill(text)
    elif action == "order":
        for control, name in zip(controls.all(), text, strict=True):
            control.select_option(name)
    else:
        controls.tap()


def answer_wrongly_then_rightly(page, use, attempts, inspect=lambda page: None):
    for steps, verdict in zip(attempts, ("Not yet", "Right"), strict=True):
        for step in steps:
            use(page, *step)
            if step[0] == "send":
                expect(page.locator(".chip")).to_be_visible()
        use(page, "send", ".primary")
        expect(page.locator(".graded .verdict")).to_contain_text(verdict)
        inspect(page)


@pytest.mark.parametrize("kind", KINDS)
def test_by_keyboard_alone_and_meeting_wcag(visit, quiz, kind):
    page = visit(f"/questions/test/{kind}", base=quiz, viewport=NARROW)
    answer_wrongly_then_rightly(page, by_keyboard, CASES[kind][1:], assert_accessible)


def test_a_verdict_on_an_earlier_answer_can_still_be_read(visit, quiz):
    page = visit("/questions/test/choice", base=quiz)
    for step in [*tick(0), ("send", ".primary")]:
        by_keyboard(page, *step)
    expect(page.locator(".graded")).to_be_visible()
    page.locator("[value='1']").check()
    expect(page.locator(".changed")).to_be_visible()
    assert_accessible(page)


@pytest.mark.parametrize("kind", KINDS)
def test_by_touch_without_scripts(visit, quiz, kind):
    page = visit(f"/questions/test/{kind}", phone=True, base=quiz, java_script_enabled=False)
    answer_wrongly_then_rightly(page, by_touch, UNSCRIPTED.get(kind, CASES[kind][1:]))


def test_tapping_two_nodes_draws_an_arrow_and_tapping_them_again_removes_it(visit, quiz):
    page = visit("/questions/test/draw", phone=True, base=quiz)
    for drawn in (1, 0):
        for step in nodes("ac"):
            by_touch(page, *step)
        expect(page.locator(".candidate:visible")).to_have_count(drawn)


def test_another_like_this_takes_the_place_of_a_question_in_a_lesson(visit, quiz):
    page = visit("/lessons/test", base=quiz)
    question = page.locator("form[data-question=blanket]")
    question.locator("[value=c]").click()
    question.get_by_text("Another like this").click()
    expect(question).to_have_id(re.compile("practice-blanket-2-"))
    expect(question).to_be_focused()
    expect(question.locator(":checked")).to_have_count(0)
    question.get_by_role("button", name="Solution").click()
    expect(question.locator(".working")).to_be_visible()
    assert page.url.endswith("/lessons/test")


@pytest.mark.parametrize("scripts", [True, False])
def test_on_a_practice_page_the_address_follows_the_question(visit, quiz, scripts):
    page = visit("/practice/moralise?seed=1000000&level=1", base=quiz, java_script_enabled=scripts)
    page.get_by_text("Another like this").click()
    expect(page).to_have_url(re.compile(r"seed=\d{1,6}&level=1$"))
    assert page.url.endswith(page.locator(".question").get_attribute("data-link"))


def test_a_failed_request_keeps_the_answer(visit, quiz):
    page = visit("/lessons/test", base=quiz)
    page.route("**/questions/**", lambda route: route.abort())
    page.locator("#number input").fill("1/4")
    page.keyboard.press("Enter")
    expect(page.locator("#number .failure")).to_contain_text("could not be reached")
    expect(page.locator("#number input")).to_have_value("1/4")


def test_a_browsers_first_two_answers_sent_at_once_belong_to_one_student(visit, quiz):
    page = visit("/lessons/test", base=quiz)
    page.evaluate("""() => {
        for (const form of document.querySelectorAll("#number, #parameters")) {
            form.elements.answer.value = "6";
            form.requestSubmit();
        }
    }""")
    expect(page.locator(".question.graded")).to_have_count(2)
    attempts = page.request.get(f"{quiz}/progress/download").json()["attempts"]
    assert sorted(each["question"] for each in attempts) == ["number", "parameters"]
