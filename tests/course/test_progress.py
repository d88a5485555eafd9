import time
from pathlib import Path
from types import SimpleNamespace

import pytest

from factorbook.course import mastery
from factorbook.course.records import Place, Saved
from factorbook.questions.practice import GENERATED, generate
from factorbook.web import rates
from tests.course.school import BLANKET, TWO, Device, links_in, new_class, write
from tests.reader import HTMX


@pytest.fixture
def app(start, file):
    return start(file)


@pytest.fixture
def ada(app):
    return Device(app)


def test_reading_touches_no_database_and_sets_no_cookie(ada, file):
    pages = ["/", "/lessons/one", "/figures/one/chain", "/questions/one/two", "/progress"]
    for url in [*pages, "/progress/lessons", "/progress/answers/one", "/progress/review"]:
        assert "set-cookie" not in ada.get(url).raise_for_status().headers
    assert ada.answer("two", "not a number").code == 400
    assert not ada.cookies
    assert not Path(file).exists()
    before = [ada.get(url).text for url in pages[:4]]
    ada.answer("two", "2")
    assert [ada.get(url).text for url in pages[:4]] == before


def test_answers_survive_a_restart(start, url):
    ada = Device(start(url))
    ada.answer("two", "3")
    right, wrong = ada.answer("two", "2"), ada.answer("blanket", "c")
    ada.answer("blanket", act="solve")
    again = Device(start(url))
    again.cookies = ada.cookies
    saved = again.get("/progress/answers/one").json()
    assert saved == {"two": right.response.text, "blanket": wrong.response.text}
    assert again.get("/progress/lessons").json() == {"one": [1, 2]}
    page = again.see("/progress")
    assert "Forgets co-parents once" in page.text(".slip")
    assert [(row[0], row[2]) for row in page.rows(".course > table")[:2]] == [
        ("Calculation", "Weak"),
        ("Markov blankets", "Weak"),
    ]
    assert again.see("/progress/review").tree.css("[data-question=blanket]")[2]


@pytest.mark.parametrize("kind", GENERATED)
def test_every_kind_of_practice_is_saved_and_reopened(ada, kind):
    given = generate(kind, 7, 1).solve().given
    seen = ada.answer(f"{kind}/1/7", *given, lesson="practice").response.text
    assert list(ada.get(f"/progress/answers/practice/{kind}/1/7").json().values()) == [seen]
    assert ada.get(f"/progress/answers/practice/{kind}/1/8").json() == {}
    assert seen in ada.get("/progress/attempts/1").text


@pytest.mark.parametrize("headers", [HTMX, {}], ids=["htmx", "no JavaScript"])
def test_a_first_answer_whose_replies_are_lost_counts_once(app, ada, book, file, headers):
    post = {"data": {"answer": "2"}, "headers": headers}
    assert ada.post("/questions/one/two", follow_redirects=False, **post).status_code == 307
    assert not Path(file).exists()
    ada.cookies.clear()
    for _ in range(2):
        assert ada.answer("two", "2", headers=headers).correct
    assert ada.attempts == [("two", "right", True)]
    assert ada.get("/progress/attempts/2").status_code == 404


def test_a_browser_that_refuses_cookies_is_graded_and_told(ada):
    seen = ada.answer("two?cookie=offered", "2")
    assert seen.correct
    assert "not saved" in seen.text(".notice")


def test_the_solution_spends_the_first_try(ada):
    ada.answer("blanket", act="solve")
    ada.answer("blanket", "b", "c")
    assert ada.attempts == [("blanket", "solution", True), ("blanket", "right", False)]
    assert "Weak" in ada.see("/progress").text("table")


@pytest.mark.parametrize(
    ("tries", "days", "state"),
    [
        ("rr", 0, "learning"),
        ("wrrr", 6.9, "mastered"),
        ("rrwrr", 0, "learning"),
        ("rrrw", 9, "weak"),
        ("rrr", 7, "due"),
    ],
)
def test_the_rule_of_mastery(tries, days, state):
    outcomes = [("right" if each == "r" else "wrong", True) for each in tries] + [("right", False)]
    place = Place("", "blanket")
    history = [Saved(0, place, "", "blanket", [], o, "", first, 0, 0, b"") for o, first in outcomes]
    skills = mastery.skills(history, days * 86400)
    assert [skill.state for skill in skills] == [state]
    assert mastery.review(skills) == ["blanket"] * 3 * (state in ("weak", "due"))


def test_an_attempt_outlives_editing_moving_and_removing_its_question(start, book, url):
    ada, links = Device(start(url)), new_class(book, url)
    ada.join(links, "Ada")
    seen = ada.answer("two", "2").response.text

    def after(**lessons):
        write(book, **lessons)
        device = Device(start(url))
        device.cookies = ada.cookies
        for attempt in ("/progress/attempts/1", links["dashboard"] + "/students/1/attempts/1"):
            assert seen in device.get(attempt).text
        return device

    moved = after(one=BLANKET, later=TWO)
    assert moved.get("/progress/lessons").json() == {"one": [0, 1], "later": [1, 1]}
    assert "graded right" in moved.get("/progress/answers/later").json()["two"]
    moved.answer("two", "2", lesson="later")
    assert moved.attempts == [("two", "right", True)]
    edited = after(later=TWO.replace("One and one", "One and two"))
    assert "This has changed" in edited.get("/progress/answers/later").json()["two"]
    removed = after(one=BLANKET)
    assert removed.get("/progress/lessons").json() == {"one": [0, 1]}
    assert ["two (removed)", "100%", "1 of 1"] in removed.see(links["dashboard"]).rows("details")


def test_two_lessons_may_use_one_id(start, book, file):
    write(book, one=TWO, other=TWO)
    ada = Device(start(file))
    ada.answer("two", "2")
    assert ada.get("/progress/lessons").json() == {"one": [1, 1], "other": [0, 1]}
    write(book, other=TWO)
    later = Device(start(file))
    later.cookies = ada.cookies
    assert later.get("/progress/lessons").json() == {"other": [0, 1]}


def test_a_private_link_changes_nothing_until_it_is_confirmed(app, ada):
    phone = Device(app)
    ada.answer("two", "2")
    phone.answer("blanket", "c")
    old, link = ada.private_link(), ada.private_link()
    assert phone.get(old).status_code == phone.post(old).status_code == 404
    for device in (phone, Device(app)):
        assert "set-cookie" not in device.get(link).raise_for_status().headers
    assert phone.attempts == [("blanket", "wrong", True)]
    for device in (phone, Device(app)):
        device.post(link).raise_for_status()
        assert device.attempts == [("two", "right", True), ("blanket", "wrong", True)]
    assert ada.attempts == phone.attempts
    ada.post("/progress/erase").raise_for_status()
    assert not ada.cookies
    assert phone.attempts == []
    assert phone.get(link).status_code == 404


def test_nobody_sees_anothers_work(app, ada):
    ada.answer("two", "2")
    (attempt,) = links_in(ada.see("/progress"), "/attempts/")
    bob = Device(app)
    assert bob.get(attempt).status_code == 404
    bob.answer("blanket", "c")
    assert bob.get(attempt).status_code == 404
    assert list(bob.get("/progress/answers/one").json()) == ["blanket"]
    assert bob.get(f"/progress/attempts/{10**30}").status_code == 422


def test_secrets_are_kept_from_caches_referrers_scripts_and_the_database(ada, book, file):
    links, reply = new_class(book, file), ada.answer("two", "2").response
    assert {"httponly", "samesite=lax"} <= set(reply.headers["set-cookie"].lower().split("; "))
    assert "no-store" in reply.headers["cache-control"]
    secret = [*links.values(), ada.private_link()]
    for url in [*secret, "/class/wrong", "/progress", "/progress/lessons", "/progress/download"]:
        headers = ada.get(url).headers
        assert headers["cache-control"] == "private, no-store"
        assert headers["referrer-policy"] in ("no-referrer", "strict-origin")
    stored = b"".join(each.read_bytes() for each in Path(file).parent.iterdir())
    assert b"Autumn" in stored
    assert not [each for each in [*secret, *ada.cookies.values()] if each[-32:].encode() in stored]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Origin": "http://testserver"}, 200),
        ({"Origin": "https://proxy.example", "Sec-Fetch-Site": "same-origin"}, 200),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "http://testserver:81"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
    ],
)
def test_posts_from_other_sites_are_refused(publish, headers, status):
    reader = publish(TWO)
    reader.headers.update(headers)
    assert reader.answer("/questions/test/two", "2").code == status
    assert reader.post("/api/models/lawn/posterior", json={}).status_code == status
    assert reader.post("/progress/erase").status_code == status
    assert reader.get("/models/lawn/posterior/embed").status_code == 200


def test_a_hall_can_share_an_address_with_one_who_floods(monkeypatch):
    limits, refused = rates.Rates(), []
    for who in ["flood"] * 70_000 + [str(n) for n in range(1000)] * 30:
        try:
            limits.admit("hall", who)
        except rates.HTTPException:
            refused.append(who)
    assert set(refused) == {"flood"}
    later = time.monotonic() + 60
    monkeypatch.setattr(rates, "time", SimpleNamespace(monotonic=lambda: later))
    limits.admit("hall", "flood")


@pytest.mark.parametrize("limit", ["student", "address"])
def test_too_many_answers_are_refused_but_reading_goes_on(app, ada, limit):
    setattr(app.state.course.rates, limit, 3)
    *_, last = (ada.answer("two", str(n)) for n in range(4))
    assert (last.code, "retry-after" in last.response.headers) == (429, True)
    assert ada.get("/lessons/one").status_code == 200


def test_a_head_request_for_a_question_is_no_answer(start, file):
    ada = Device(start(file))
    ada.answer("two", "2")
    assert ada.head("/questions/one/blanket").status_code == 200
    assert ada.attempts == [("two", "right", True)]
