from factorbook import figures, load
from factorbook.bundled import CONTENT
from factorbook.engine.gaussian import GaussianNetwork, LinearGaussian


def test_the_cycles_go_and_rescaling_breaks_the_answer(bundled):
    seen = bundled.open("/models/planted/notears")
    assert "form cycles" in seen.status
    seen = seen.click("last")
    assert "This is the true graph" in seen.status and not seen.all(".edge.open")
    seen = seen.click("set", "units", "standard")
    assert "nor equivalent" in seen.status and seen.all(".edge.open")
    assert seen.all("tfoot td") == ["1"] * 5
    assert "(0.83)" in seen.rows()[0][1]  # 1.5 / sqrt(1 + 1.5²)


def test_only_standardised_runs_of_a_small_model_are_heavy():
    figure = figures.build("notears", load(CONTENT / "models/planted.yaml"), {})
    queries = ["act=last", "units=standard&act=next", "step=14&act=set&act=units&act=standard"]
    assert [*map(figure.is_heavy_for, queries)] == [False, True, True]


def test_a_lone_variable_and_one_with_almost_no_noise_do_no_harm():
    a, b = LinearGaussian(("a",)), LinearGaussian(("a", "b"), 0, (99,), 1e-9)
    for factors in ([a], [a, b]):
        view = figures.build("notears", GaussianNetwork(factors), {}).respond("act=last").view
        assert view["comparison"].equivalent and not view["edges"]
