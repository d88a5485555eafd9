import re

import pytest

from factorbook import figures, load
from factorbook.bundled import CONTENT
from tests.reader import Reader, write_book

SURVEY = "Smoker;Cough\r\nyes;yes\r\nyes;no\r\nyes;yes\r\nno;no\r\nyes;\r\n"


def book_with_data(folder, name="survey.csv", text=SURVEY):
    write_book(folder, f"```{{fit}} smoker -> cough\nid: it\ndata: {name}\n```", {})
    (folder / "data").mkdir()
    (folder / "data/survey.csv").write_bytes(text.encode())
    return Reader(folder)


def test_each_estimate_is_its_count_and_pseudocount_over_the_total(show):
    seen = show("fit", "lawn", "em: false\ncount: 100\nnode: slippery\nprior: 2").click("more")
    counts, estimates = ([float(row[i]) for row in seen.rows(".estimates")] for i in (2, 3))
    assert sum(counts) == 101
    assert estimates[0] == pytest.approx((counts[0] + 2) / (sum(counts[:2]) + 4), abs=5e-4)


def test_hiding_a_variable_starts_em_and_its_likelihood_rises(bundled):
    seen, values = bundled.open("/models/waiting-room/fit?node=flu").click("hide"), []
    assert seen.nodes("observed") == {"fever", "cough", "aches"}
    for _ in range(4):
        values.append(-float(re.sub("[−,]", "", seen.text(".status b"))))
        seen = seen.click("next")
    assert values == sorted(set(values))
    assert sum(float(row[1]) for row in seen.rows(".estimates")) == pytest.approx(1000, abs=0.2)


def test_em_is_heavy_with_many_gaps_or_on_a_larger_model():
    lawn, asia = (
        figures.build("fit", load(CONTENT / f"models/{n}.yaml"), {}) for n in ("lawn", "asia")
    )
    queries = ["gaps=20&act=hide", "gaps=50", "gaps=20&act=change&act=gaps&act=50"]
    assert [*map(lawn.is_heavy_for, queries)] == [False, True, True]
    assert asia.is_heavy_for("act=hide")


def test_a_files_empty_cells_are_filled_by_em(tmp_path):
    with book_with_data(tmp_path) as reader:
        seen = reader.open("/figures/test/it").click("last")
    assert float(seen.rows(".estimates")[-1][-1]) == pytest.approx(2 / 3, abs=0.01)
    assert seen.rows(".sheet")[-1][-1].startswith("yes? 0.6")


def test_check_gives_the_data_files_line(tmp_path):
    (problem,) = book_with_data(tmp_path, text=SURVEY + "no;no;7\r\n").check()
    assert "survey.csv:7: Column 3" in problem


@pytest.mark.parametrize("name", ["../other.csv", "{}/other.csv", "link.csv"])
def test_nothing_outside_the_data_folder_is_read(tmp_path, name):
    (tmp_path / "other.csv").write_text(SURVEY)
    reader = book_with_data(tmp_path, name.format(tmp_path))
    (tmp_path / "data/link.csv").symlink_to(tmp_path / "other.csv")
    (problem,) = reader.check()
    assert re.search(r"test.md:1: .*(in|out of) data/", problem)
