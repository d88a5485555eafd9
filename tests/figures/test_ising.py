from selectolax.lexbor import LexborHTMLParser

URL = "/figures/gibbs-sampling/magnet"


def picture(tree):
    return tree.css_first("img").attributes["src"]


def test_a_new_temperature_carries_on_from_the_same_grid(bundled):
    hot = bundled.open(f"{URL}?step=25")
    cold = hot.submit(1)
    assert picture(cold.tree) == picture(hot.tree) != picture(hot.click("first").tree)
    assert "below the critical" in cold.status
    assert picture(cold.click("next").click("back").tree) == picture(cold.tree)


def test_a_batch_holds_the_frames_that_single_steps_give(bundled):
    seen = bundled.open(f"{URL}?step=3").submit(2).click("next")
    state = seen.tree.css_first("figure").attributes["data-state"]
    frames = bundled.get(f"{URL}/frames?{state}").json()
    assert len(frames) == 20
    for frame in frames:
        seen = seen.click("next")
        assert frame["state"] == seen.tree.css_first("figure").attributes["data-state"]
        assert picture(LexborHTMLParser(frame["html"])) == picture(seen.tree)


def test_batches_stop_at_the_end_and_at_a_refusal(bundled):
    queries = ("step=297", "step=300", "step=301&grid=x")
    assert [len(bundled.get(f"{URL}/frames?{query}").json()) for query in queries] == [3, 0, 0]
