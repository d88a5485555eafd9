"""What the top of a lesson, or book.yaml, says. A bad field is reported and left at its default."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from factorbook.errors import FactorbookError
from factorbook.formats import located_yaml
from factorbook.formats.located_yaml import Document

_FRONT = re.compile(r"\s*^---[ \t]*\n(.*?)^(?:---|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)


def _topics(value: object) -> object:
    return [topic.strip() for topic in value.split(",")] if isinstance(value, str) else value


def _sources(value: object) -> object:
    items = value if isinstance(value, list) else [value]
    return [{"book": item} if isinstance(item, str) else item for item in items]


def _macros(value: object) -> object:
    if not isinstance(value, dict):
        return value
    return {"\\" + name.lstrip("\\"): body for name, body in value.items()}


class Source(BaseModel, frozen=True):
    book: str = ""
    ref: str = ""


class Settings(BaseModel):
    """Each field's description completes the sentence "It should be ..."."""

    model_config = ConfigDict(frozen=True, extra="ignore", allow_inf_nan=False)

    title: str = ""
    macros: Annotated[Mapping[str, str], BeforeValidator(_macros)] = Field(
        {}, description=r"names with their TeX in single quotes, such as \E: '\mathbb{E}'"
    )

    @classmethod
    def read(cls, text: str, file: Path, first_line: int = 1) -> tuple[Self, "Remarks"]:
        remarks = Remarks(file)
        try:
            remarks.document = located_yaml.parse(text, first_line)
        except FactorbookError as error:
            remarks.add(error.message, error.line or first_line)
        given = remarks.document.value or {}
        if not isinstance(given, dict):
            remarks.add('Expected "key: value" lines here.', first_line)
            given = {}
        given = {key: value for key, value in given.items() if value not in ("", "~", "null")}
        return cls._leniently(given, remarks), remarks

    @classmethod
    def _leniently(cls, given: dict[str, Any], remarks: "Remarks") -> Self:
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            wrong = {str(each["loc"][0]): each["loc"] for each in error.errors()}
        fields = {field.alias or name: field for name, field in cls.model_fields.items()}
        for key, path in wrong.items():
            shape = fields[key].description or "text (in quotes, if it starts with a bracket)"
            remarks.add(f'"{key}" should be {shape}.', remarks.document.line(*path))
        return cls.model_validate({key: given[key] for key in given.keys() - wrong.keys()})


class Remarks:
    """The problems with some settings, and the document that knows the line of each setting."""

    def __init__(self, file: Path):
        self.file = file
        self.document = Document(None, (1, {}))
        self.problems: list[FactorbookError] = []

    def add(self, message: str, line: int) -> None:
        self.problems.append(FactorbookError(message, file=self.file, line=line))


class BookSettings(Settings):
    id: str = ""
    subtitle: str = ""
    notation: Mapping[str, str] = Field(
        {},
        description="symbols in single quotes, each with a term, such as 'Z': Partition function",
    )


class FrontMatter(Settings):
    module: str = ""
    module_number: int | None = Field(None, alias="moduleNumber", description="a whole number")
    lesson_number: int | None = Field(None, alias="lessonNumber", description="a whole number")
    order: float | None = Field(None, description="a number")
    minutes: int | None = Field(None, gt=0, description="a whole number above zero")
    summary: str = ""
    teaches: Mapping[str, str] = Field({}, description="faulty rules, each with a heading's id")
    topics: Annotated[tuple[str, ...], BeforeValidator(_topics)] = Field((), description="a list")
    sources: Annotated[tuple[Source, ...], BeforeValidator(_sources)] = Field(
        (), description='a list whose items each have a "book" and a "ref"'
    )


def split(text: str) -> tuple[str, int, str]:
    """The front matter, its first line, and the body, padded so that its lines keep their place."""
    if match := _FRONT.match(text):
        first_line = text.count("\n", 0, match.start(1)) + 1
        return match[1], first_line, "\n" * match[0].count("\n") + text[match.end() :]
    return "", 1, text
