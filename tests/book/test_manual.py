"""Nothing is missing from the manual, and its examples work."""

import json
import re
import shlex

import click
import pytest
from click.testing import CliRunner

from factorbook import formats
from factorbook.book import check
from factorbook.book.front_matter import BookSettings, FrontMatter
from factorbook.book.roles import ROLES
from factorbook.bundled import CONTENT
from factorbook.cli import main
from tests.reader import Reader, write_book


def page(name):
    return (CONTENT.parent / f"docs/{name}.md").read_text(encoding="utf-8")


def fences(text):
    """Each example's language and text."""
    return [found[1:] for found in re.findall(r"(?ms)^(```+)(\w+)\n(.*?)^\1$", text)]


def sections(name):
    return {part.partition("\n")[0]: part for part in page(name).split("\n## ")}


def run(line):
    return CliRunner().invoke(main, shlex.split(line)[1:])


def test_the_tutorial(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tutorial = page("tutorial")
    commands, *parts, claim, failing, mended, passing = (text for _, text in fences(tutorial))
    new, serve = commands.splitlines()
    assert run(new).exit_code == 0
    asked = main.commands["serve"].make_context("serve", shlex.split(serve)[2:]).params
    assert asked["watch"]
    lesson = tmp_path / re.search(r"Save this as `(.*?)`", tutorial)[1]
    for last, session in ((claim, failing), (mended, passing)):
        lesson.write_text("\n".join([*parts, last]), encoding="utf-8")
        command, _, output = session.removeprefix("$ ").partition("\n")
        assert run(command).output.replace("\\", "/") == output
    for book in (asked["book"], lesson):
        seen = Reader(book).open("/lessons/a-positive-test", {})
        assert seen.all("a.role")[:2] == re.findall(r"\*\*(0\.\d+)\*\*", tutorial)
        assert len(seen.all("figure.live")) == len(seen.all("form[data-question]")) == 1


@pytest.mark.parametrize("example", [text for _, text in fences(page("lessons"))])
def test_the_examples_of_the_dialect_pass_the_check(tmp_path, example):
    write_book(tmp_path, example, {})
    for name in ("images/lawn.png", "data/days.csv"):
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).touch()
    assert check(tmp_path / "lessons/test.md") == []


@pytest.mark.parametrize(
    ("settings", "heading"), [(FrontMatter, "Front matter"), (BookSettings, "The book")]
)
def test_every_field_is_explained_and_used_in_the_example(tmp_path, settings, heading):
    section = sections("lessons")[heading]
    example = fences(section)[0][1].removeprefix("---\n").partition("---\n")[0]
    given, remarks = settings.read(example, tmp_path)
    assert (given.model_fields_set, remarks.problems) == (set(settings.model_fields), [])
    for name, field in settings.model_fields.items():
        assert f"`{field.alias or name}`" in section


@pytest.mark.parametrize("role", ROLES)
def test_every_role_has_examples_that_show_what_the_manual_says(publish, role):
    rows = re.findall(rf"(?m)^\| ``(\{{{role}\}}`.*`) `` \| (.*?) \|", page("lessons"))
    assert rows
    reader = publish("\n\n".join(source for source, _ in rows))
    shown = reader.open("/lessons/test", {}).all("a.role")
    for (_, promised), text in zip(rows, shown, strict=True):
        assert text == promised or (promised == "The statement" and "indep" in text)


@pytest.mark.parametrize("format", formats.FORMATS, ids=lambda format: format.name)
def test_every_format_has_an_example_of_the_same_model(format):
    ((language, text),) = fences(sections("model-examples")[format.name])
    assert f".{language}" in format.extensions
    model = formats.loads(text, f"kite.{language}")
    wind, kite = model.variables
    assert list(model.graph.edges) == [(wind, kite)]
    if format.module_name != "dot":
        assert model.posterior()[kite][0] == pytest.approx(0.3 * 0.9 + 0.7 * 0.2)


def commands_of(group, name="factorbook"):
    for word, command in group.commands.items():
        if isinstance(command, click.Group):
            yield from commands_of(command, f"{name} {word}")
        else:
            yield f"{name} {word}", command


@pytest.mark.parametrize(("name", "command"), list(commands_of(main)))
def test_every_command_is_there_with_exactly_its_options(name, command):
    (section,) = (text for title, text in sections("commands").items() if f"`{name} " in title)
    listed = re.findall(r"`(-[-\w]+)`", "".join(re.findall(r"(?m)^\|[^|]*", section)))
    options = (each for each in command.params if isinstance(each, click.Option))
    assert set(listed) == {flag for each in options for flag in each.opts}


def test_every_json_route_is_there_with_an_example(bundled):
    manual = page("http")
    for path in bundled.get("/openapi.json").json()["paths"]:
        assert f"{path}`" in manual
        assert "{" not in path or f"POST {path.format(name='lawn')} " in manual


@pytest.mark.parametrize(
    ("method", "url", "body"), re.findall(r"(?m)^(GET|POST) (\S+) ?(.*)", page("http"))
)
def test_the_requests_work(bundled, method, url, body):
    reply = bundled.request(method, url, json=json.loads(body) if body else None)
    assert reply.status_code == 200
    for key in reply.json() if body else ():
        assert f"`{key}`" in page("http")
