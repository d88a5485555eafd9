"""What keeps the server quick: compression, cache headers, warming, and where work is done."""

import asyncio
import re
from itertools import count

import pytest

from factorbook.web import allowance, site, warming
from tests.reader import HTMX

PLAIN = {"Accept-Encoding": "identity"}
CHAIN = (
    "variables: {"
    + ", ".join(f"n{i}: [a, b]" for i in range(30))
    + "}\ntables:\n  n0: [0.5, 0.5]\n"
    + "".join(f"  n{i} | n{i - 1}: {{a: [0.9, 0.1], b: [0.2, 0.8]}}\n" for i in range(1, 30))
)


@pytest.mark.parametrize(
    ("url", "headers"), [("/", {}), ("/lessons/why-factor", {}), ("/models/lawn/posterior", HTMX)]
)
def test_a_reply_is_the_same_compressed_or_not_and_need_not_be_sent_twice(bundled, url, headers):
    packed, plain = bundled.get(url, headers=headers), bundled.get(url, headers=headers | PLAIN)
    assert packed.content == plain.content
    assert packed.num_bytes_downloaded < plain.num_bytes_downloaded / 2
    assert packed.headers["vary"] == "HX-Request, Accept-Encoding"
    assert set(plain.headers["vary"].split(", ")) == {"HX-Request", "Accept-Encoding"}
    again = headers | {"If-None-Match": packed.headers["etag"]}
    assert bundled.get(url, headers=again).status_code == 304


def test_static_files_are_kept_for_good_and_compressed_unless_they_are_fonts(bundled):
    urls = re.findall(r'"(/static/[^"]+)"', bundled.get("/").text)
    assert {url.rpartition(".")[2] for url in urls} == {"css", "js", "svg", "woff2"}
    for url in urls:
        headers = bundled.get(url).headers
        assert "immutable" in headers["cache-control"]
        assert ("content-encoding" in headers) != url.endswith(".woff2")


def test_warming_prepares_the_pages_of_a_book_with_a_broken_block(publish, monkeypatch):
    monkeypatch.setattr(warming.gc, "freeze", lambda: None)
    reader = publish("# Test\n\n```{factors} lawn\n```\n\n```{factors} nothing\n```")
    state = reader.app.state
    asyncio.run(warming.warm_up(state.site, state.pools))
    assert state.site.lesson_pages["test"].body == reader.get("/lessons/test").content


@pytest.mark.parametrize(
    ("address", "heavy"),
    [
        ("lawn/posterior?do=rain%3Dyes&ask=wet&ask=season", False),
        ("lawn/separation?", False),
        ("chain/posterior?evidence=n3%3Da&act=state&act=n9&act=b", False),
        ("chain/posterior?ask=n0&ask=n29", True),
        ("chain/posterior?do=n3%3Da", True),
        ("chain/posterior?mode=do&act=state&act=n9&act=b", True),
        ("chain/posterior?act=set&act=do&act=n3%3Da", True),
        ("chain/separation?", True),
        ("asia/gibbs?mode=chains", False),
        ("chain/gibbs?mode=chains", True),
        ("magnet/annealing?stages=100", False),
        ("chain/annealing?stages=100", True),
    ],
)
def test_only_what_is_sure_to_be_quick_is_light(publish, address, heavy):
    name, kind, query = re.split("[/?]", address)
    shown = publish(chain=CHAIN).app.state.site.figure(("models", name, kind)).placed.figure
    assert shown.respond(query).error is None
    assert shown.is_heavy_for(query) == heavy


def test_a_figure_that_has_had_its_share_is_drawn_by_the_pool_for_a_while(publish, monkeypatch):
    reader, now, pooled = publish(), [0.0], []
    monkeypatch.setattr(allowance, "monotonic", lambda: now[0])
    monkeypatch.setattr(allowance, "thread_time", count(step=0.015).__next__)

    async def run(site, job, where, query):
        pooled.append(where[2])
        return job(site, where, query)

    monkeypatch.setattr(reader.app.state.pools["bulk"], "run", run)
    replies = {reader.get(f"/models/lawn/blanket?utm_id={i}").text for i in range(20)}
    reader.get("/models/lawn/factors")
    assert (len(replies), pooled) == (1, ["blanket"] * 11)  # 9 clicks at 12 ms use up 100 ms
    now[0] += 1
    reader.get("/models/lawn/blanket")
    assert len(pooled) == 11


def test_recent_clicks_are_kept_within_a_size_and_each_gets_its_own_reply(publish, monkeypatch):
    monkeypatch.setattr(site, "CLICK_BYTES", 8000)
    reader = publish()
    kept = reader.app.state.site.clicks
    nodes = [("five", "a"), ("five", "b"), ("five", "b"), ("lawn", "wet"), ("five", "c")] * 2
    for model, node in nodes:
        assert reader.open(f"/models/{model}/blanket?node={node}").nodes("asked") == {node}
    assert [reader.open("/models/five/blanket?node=wet").code for _ in range(2)] == [400, 400]
    assert 1 < len(kept) < 5


def test_a_share_is_used_up_sooner_in_company(monkeypatch):
    monkeypatch.setattr(allowance, "monotonic", lambda: 0.0)
    monkeypatch.setattr(allowance, "thread_time", count(step=0.015).__next__)
    alone, shared = allowance.Allowance(), allowance.Allowance()
    for own, subjects in [(alone, "aaaa"), (shared, "bababa")]:
        for subject in subjects:
            with own.charging(subject):
                pass
    assert (alone.is_spent("a"), shared.is_spent("a")) == (False, True)
