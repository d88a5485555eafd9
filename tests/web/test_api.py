import json
import math

import pytest
from click.testing import CliRunner

from factorbook.bundled import CONTENT
from factorbook.cli import main


def post(reader, route, model="lawn", **body):
    return reader.post(f"/api/models/{model}/{route}", json=body)


def test_posterior_is_what_the_command_prints(bundled):
    command = ["query", str(CONTENT / "models/lawn.yaml"), "-e", "wet=yes", "--json"]
    reply = post(bundled, "posterior", evidence={"wet": "yes"}).json()
    assert reply == json.loads(CliRunner().invoke(main, command).output)
    assert math.exp(reply["log_evidence"]) == pytest.approx(0.6407)


def test_samples_are_those_of_the_python_interface(bundled):
    drawn = post(bundled, "sample", count=50, seed=3).json()["samples"]["rain"]
    assert drawn == [("yes", "no")[i] for i in bundled.book.model("lawn").sample(50, 3)["rain"]]


def test_separation_gives_its_paths(bundled):
    reply = post(bundled, "separation", x=["rain"], y=["sprinkler"]).json()
    assert reply["separated"] is False
    assert [(path["text"], path["open"]) for path in reply["paths"]] == [
        ("rain ← season → sprinkler", True),
        ("rain → wet ← sprinkler", False),
    ]


def test_blanket_and_factors(bundled):
    blanket = post(bundled, "blanket", node="rain").json()
    assert blanket["blanket"] == ["season", "sprinkler", "wet"]
    assert blanket["co_parents"] == {"sprinkler": ["wet"]}
    (factor,) = post(bundled, "factors", node="slippery").json()["factors"]
    assert (factor["scope"], factor["table"][0]) == (["wet", "slippery"], [0.7, 0.3])


@pytest.mark.parametrize(
    ("route", "body", "code", "words"),
    [
        ("lawn/posterior", '{"evidence": {"Wet": "yes"}}', 400, 'Did you mean "wet"'),
        ("lawn/posterior", '{"evidence": {"\\ud800": "yes"}}', 400, "no variable"),
        ("lawn/posterior", '{"evidense": {}}', 422, "evidense"),
        ("lawn/posterior", "{", 422, "JSON"),
        ("lawn/sample", '{"count": NaN}', 422, "count"),
        ("lawn/separation", '{"x": ["wet"], "y": ["wet"]}', 400, "wet"),
        ("yard/blanket", '{"node": "wet"}', 404, "no model"),
    ],
)
def test_a_bad_request_says_what_was_wrong(bundled, route, body, code, words):
    headers = {"Content-Type": "application/json"}
    reply = bundled.post(f"/api/models/{route}", content=body, headers=headers)
    assert reply.status_code == code
    assert words in reply.json()["detail"]


def test_a_huge_body_is_refused(bundled):
    assert post(bundled, "blanket", node="x" * 20_000_000).status_code == 413
    assert bundled.answer("/questions/d-separation/close-what-was-opened", "x" * 2**21).code == 413


def test_a_large_model_is_answered_and_refused_by_another_process(publish):
    reader = publish(long="graph: " + " -> ".join(f"n{i}" for i in range(200)))
    assert post(reader, "blanket", "long", node="n7").json()["blanket"] == ["n6", "n8"]
    assert "no variable" in post(reader, "blanket", "long", node="m").json()["detail"]
    assert reader.open("/models/long/blanket?node=n7").nodes("observed") == {"n6", "n8"}
    assert "_processes" in vars(reader.app.state.pools["bulk"])


def test_a_pool_that_has_stopped_is_replaced(publish):
    reader = publish(long="graph: " + " -> ".join(f"n{i}" for i in range(200)))
    for _ in range(2):
        assert post(reader, "blanket", "long", node="n0").json()["blanket"] == ["n1"]
        reader.app.state.pools["bulk"].close()
