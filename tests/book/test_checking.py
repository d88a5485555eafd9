import pytest

from factorbook.book import check
from factorbook.book.folder import MOST_BYTES
from tests.reader import write_book

PICTURE = "$$\n\\begin{tikzpicture}\n\\draw (0,0) -- (1,1); %s\n\\end{tikzpicture}\n$$"
# A fault, how far into it the line to mend is, and the advice.
FAULTS = [
    ("```{posterior} lawn\ncaption: a: b\n```", 1, "single quotes"),
    (r"$\alhpa$", 0, "define it under `macros`"),
    (r"$\frac{a$", 0, "Pair each {"),
    (r"$x_a_b$", 0, "Group the first"),
    (r"$\left( x$", 0, r"Pair each \left"),
    (r"$$a & b$$", 0, r"\begin{aligned}"),
    (r"$x \tag{1}$", 0, "between $$ and $$"),
    (r"$$\begin{eqnarray}x\end{eqnarray}$$", 0, "Use align"),
    (PICTURE % r"\nonsense", 0, "plain nodes and paths"),
    ("```{posterier} lawn\n```", 0, 'Did you mean "posterior"'),
    ("```{posterior} lawn\nevidense: {}\n```", 1, 'Did you mean "evidence"'),
    ("```{posterior} lwan\n```", 0, 'Did you mean "lawn"'),
    ("{p}`lawn: rian=yes`", 0, 'Did you mean "rain"'),
    ("{p}`lawn: rain=yess`", 0, 'Did you mean "yes"'),
    ("{parametres}`lawn`", 0, 'Did you mean "parameters"'),
    ("```{joint} lawn\nid: twice\n```\n```{joint} lawn\nid: twice\n```", 4, "Choose another"),
    ("[x](/lessons/tset)", 0, 'Did you mean "test"'),
    ("[x](test.md)", 0, "/lessons/NAME"),
    ("[](#twise)", 0, 'Did you mean "twice"'),
    ("Text[^lost]", 0, "Add a line that starts with [^lost]:"),
    ("[^spare]: Never cited.", 0, "Put [^spare]"),
    ("A[^two]\n\n[^two]: One.\n\n[^two]: Two.", 4, "Rename one"),
    (
        "```{question} choice\nid: q\nprompt: Which?\nchoices: [{text: a}, {text: b}]\n```",
        None,
        "correct: true",
    ),
    ("{independent}`lawn: rain; sprinkler`", 0, "rain ← season → sprinkler is open. Change"),
    ("{dependent}`lawn: rain; sprinkler | season`", 0, "claim {independent}"),
    ("<script>alert(1)</script>", 0, "Remove it"),
]


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    lesson = "\n\n".join(fault for fault, _, _ in FAULTS)
    return check(write_book(tmp_path_factory.mktemp("book"), lesson, {}))


@pytest.mark.parametrize("place", range(len(FAULTS)), ids=[advice for *_, advice in FAULTS])
def test_one_run_finds_each_fault_at_its_line_with_its_fix(found, place):
    fault, offset, advice = FAULTS[place]
    first = 1 + sum(earlier.count("\n") + 2 for earlier, _, _ in FAULTS[:place])
    (problem,) = [each for each in found if first <= each.line <= first + fault.count("\n")]
    assert advice in problem.message
    assert offset in (None, problem.line - first)


def test_a_lesson_over_the_limit_is_refused_unread(tmp_path):
    (tmp_path / "long.md").write_text("x" * (MOST_BYTES + 1))
    (problem,) = check(tmp_path / "long.md")
    assert "2,000,000 bytes" in problem.message
