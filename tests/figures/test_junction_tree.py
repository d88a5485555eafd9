import networkx as nx

import factorbook
from factorbook.bundled import CONTENT
from tests import oracles


def cliques(seen):
    return {frozenset(t.text() for t in g.css(".word")) for g in seen.tree.css("[data-clique]")}


def test_the_stages_find_the_maximal_cliques_and_then_the_marginals(show):
    asia = factorbook.load(CONTENT / "models/asia.yaml")
    chordal = nx.moral_graph(asia.graph.to_networkx())
    chordal.add_edge("cancer", "bronchitis")
    seen, told = show("junction-tree", "asia", "evidence: {xray: abnormal}\nstep: 0"), []
    assert cliques(seen) == set()
    for _ in range(21):
        told.append((seen := seen.click("next")).status)
    assert "adds 2 edges" in told[0]
    assert sum("fill-in edge between cancer and bronchitis" in each for each in told) == 1
    assert sum("and sent" in each for each in told) == 10
    assert cliques(seen) == set(map(frozenset, nx.find_cliques(chordal)))
    for name, marginal in oracles.marginals(asia, {"xray": "abnormal"}).items():
        assert seen.rows(f"[data-belief={name}]")[0][1] == f"{marginal[0]:.3f}"


def test_it_opens_with_the_tree_joined_and_can_go_back_to_the_graph(show):
    seen = show("junction-tree", "asia")
    assert len(cliques(seen)) == 6 and len(seen.all(".separator")) == 5
    assert "adds 2 edges" in seen.click("first").click("next").status


def test_a_node_lights_its_cliques(show):
    seen = show("junction-tree", "asia").click("last").click("node", "either")
    assert len(seen.all(".clique.lit")) == 4
    assert "marginal of either" in seen.status


def test_impossible_evidence_is_refused(show):
    seen = show("junction-tree", "asia", "evidence: {cancer: yes}").click("last")
    assert "impossible" in seen.click("state", "either", "no").failure


def test_an_undirected_model_is_not_moralised(show):
    assert "Moralise" not in show("junction-tree", "three-by-three").text(".switch")
