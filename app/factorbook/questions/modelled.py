"""A question about a model. The engine supplies its key, so more like it can be invented."""

from abc import abstractmethod
from collections.abc import Mapping
from functools import cached_property
from random import Random
from typing import Any, ClassVar, Self, TypeVar

from pydantic import Field

from factorbook.engine.graph import Graph
from factorbook.engine.model import Model
from factorbook.errors import FactorbookError, TooLarge
from factorbook.figures.base import LIGHT_NODES, is_heavy
from factorbook.figures.labels import Labels, labels_of
from factorbook.figures.options import Author, BadOptions, Context, Node, read_fields
from factorbook.figures.picture import Picture, picture_of
from factorbook.questions.base import A, Options, Question, Solution

LEVELS = {1: "Gentle", 2: "Standard", 3: "Hard"}
MOST_EDGES = 300


class ModelOptions(Options):
    level: int = Field(default=2, ge=min(LEVELS), le=max(LEVELS))  # of "Another like this"


class NodeOptions(ModelOptions):
    node: Node = Field(min_length=1)


M = TypeVar("M", bound=ModelOptions)


class Modelled(Question[M, A]):
    task: ClassVar[str]  # one line for the practice page
    # The limits keep every question light enough for a thread of the process that serves everyone.
    most_nodes: ClassVar[int] = LIGHT_NODES

    def __init__(self, options: M, model: Model):
        super().__init__(options)
        self.model = model

    @cached_property
    def heavy(self) -> bool:
        return is_heavy(self.model)

    @classmethod
    def written(cls, options: Mapping[str, Any], author: Author) -> Self:
        fields = dict(options)
        try:
            model = cls._model(fields.pop("model", None), author)
        except FactorbookError as error:
            raise BadOptions(str(error), [(("model",), str(error))]) from None
        question = cls(read_fields(cls.Options, fields, Context(model, author)), model)
        question.check()
        question.solve()  # so that it fails now, with a line number, or not at all
        return question

    @classmethod
    def _model(cls, reference: object, author: Author) -> Model:
        if not isinstance(reference, str):
            raise FactorbookError('The option "model" must name a model or give arrows.')
        model = author.model(reference)
        if len(model.graph.nodes) > cls.most_nodes or len(model.graph.edges) > MOST_EDGES:
            limits = f"{cls.most_nodes} nodes and {MOST_EDGES} edges"
            raise TooLarge(f'A question of the kind "{cls.kind}" can have {limits} at most.')
        return model

    @classmethod
    def about(cls, model: Model, **options: Any) -> Self:
        """A question from options that are known to be sound."""
        return cls(cls.Options.model_construct(**options), model)

    @classmethod
    @abstractmethod
    def invent(cls, random: Random, level: int) -> Self:
        """A new question. Draw only from ordered collections, so that any process agrees."""

    @abstractmethod
    def solve(self) -> Solution: ...

    def check(self) -> None:
        """Refuse options that make no question."""

    def require(self, *, directed: bool) -> None:
        if self.graph.directed != directed:
            graph = "a directed" if directed else "an undirected"
            raise FactorbookError(f'A question of the kind "{self.kind}" needs {graph} graph.')

    def exposes(self, *rules: str) -> bool:
        """Whether a student who follows any one of these rules would be told which."""
        told = {rule for rule, given in self.faulty_answers() if self.diagnosed(given).rule == rule}
        return told.issuperset(rules)

    @property
    def graph(self) -> Graph:
        return self.model.graph

    @cached_property
    def labels(self) -> Labels:
        return labels_of(self.model)

    @cached_property
    def picture(self) -> Picture:
        return picture_of(self.model)
