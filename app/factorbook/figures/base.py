"""A figure is a pure function of the author's options and the reader's state.

A request is a state and an action. The action `act=node&act=rain` calls `on_node(state, "rain")`,
which returns the next state, and `view` turns that into what the kind's template shows.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from math import prod
from typing import Any, ClassVar, Generic, TypeVar

from pydantic import ValidationError, validate_call

from factorbook.engine.discrete import DiscreteModel
from factorbook.engine.gaussian import GaussianNetwork
from factorbook.engine.graph import Graph
from factorbook.engine.model import Model
from factorbook.errors import FactorbookError, unknown
from factorbook.figures.labels import Labels, labels_of
from factorbook.figures.options import Author, Context, Fields, read_fields
from factorbook.figures.picture import Picture, picture_of
from factorbook.figures.state import State, split_query

# Past either of these, even a model's marginals can take more than a few milliseconds.
LIGHT_NODES = 100
LIGHT_CELLS = 200_000  # in the junction tree
# Within both of these, no query takes much longer.
SMALL_NODES = 20
SMALL_CELLS = 2**16  # in the whole joint table

S = TypeVar("S", bound=State)
View = dict[str, object]


@dataclass(frozen=True)
class Frame:
    """What to show for a request. After a refusal it is the last good state, with the `error`."""

    state: State
    view: View
    before: State | None = None
    error: FactorbookError | None = None


@dataclass(frozen=True)
class File:
    """Text for the reader to download. The kind chooses the name, never the model or the reader."""

    name: str
    text: str


class Figure(ABC, Generic[S]):
    """`State` lists what the reader can change. An author may set any of its fields to choose how
    the figure opens; a kind that takes more than that has `Options`, a subclass of its `State`.
    """

    kind: ClassVar[str]
    title: ClassVar[str]
    State: type[S]
    Options: ClassVar[type[Fields] | None] = None
    needs_model: ClassVar[bool] = True
    batch: ClassVar[int] = 1  # steps to send at once, for a figure that plays like a film

    options: Any

    def __init__(
        self, model: Model | None, options: Mapping[str, object], author: Author | None = None
    ):
        if model is None and self.needs_model:
            raise FactorbookError(f"The {self.kind} figure needs a model: {{{self.kind}}} MODEL.")
        self._context = Context(model)
        self.options = read_fields(self.Options or self.State, options, Context(model, author))
        chosen = {name: getattr(self.options, name) for name in self.State.model_fields}
        self.start = self._checked(vars(self.opening(self.State.model_construct(**chosen))))

    def opening(self, state: S) -> S:
        """Refuse a model that does not suit, and fill in what the author left open."""
        return state

    @abstractmethod
    def view(self, state: S) -> View:
        """The values that the template needs. Refuses a state that makes no sense."""

    def respond(self, query: str) -> Frame:
        state = self.start
        try:
            fields, action = split_query(query)
            state = self._checked(state.updated(fields))
            after = self.apply(state, action) if action else state
            return Frame(after, self.view(after), state if action else None)
        except FactorbookError as error:
            try:
                return Frame(state, self.view(state), error=error)
            except FactorbookError:
                return Frame(self.start, self.view(self.start), error=error)

    def file(self, state: S) -> File:
        """A kind that offers a file extends this, and its template calls `ui.download`."""
        raise FactorbookError(f"The {self.kind} figure has nothing to download.")

    def download(self, query: str) -> File:
        return self.file(self._checked(self.start.updated(split_query(query)[0])))

    def apply(self, state: S, action: Sequence[str]) -> S:
        verb, *arguments = action
        try:
            after = handler(type(self), verb)(self, state, *arguments)
        except ValidationError:
            raise FactorbookError(f'The action "{verb}" has the wrong arguments.') from None
        return self._checked(vars(after))

    def on_set(self, state: S, *pairs: str) -> S:
        """Give fields new values: a name, its value, another name, and so on."""
        changes = {name: [value] for name, value in zip(pairs[::2], pairs[1::2], strict=False)}
        return self._checked(state.updated(changes))

    @cached_property
    def heavy(self) -> bool:
        """Whether a click is too much work for the process that serves everyone."""
        return self.has_model and is_heavy(self.model)

    def is_heavy_for(self, query: str) -> bool:
        """A heavy kind may know some of its requests to be light."""
        return self.heavy

    @property
    def has_model(self) -> bool:
        return self._context.model is not None

    @property
    def has_tables(self) -> bool:
        return isinstance(self._context.model, DiscreteModel)

    @property
    def is_gaussian(self) -> bool:
        return isinstance(self._context.model, GaussianNetwork)

    @property
    def model(self) -> Model:
        assert self._context.model is not None
        return self._context.model

    @property
    def discrete(self) -> DiscreteModel:
        """The model, for a kind that cannot do without numbers."""
        if not isinstance(self.model, DiscreteModel):
            raise FactorbookError(
                f"The {self.kind} figure needs a model with tables or potentials."
            )
        return self.model

    @property
    def graph(self) -> Graph:
        return self.model.graph

    @property
    def busiest(self) -> str:
        """The node with the most edges, which usually teaches the most."""
        return max(self.graph.nodes, key=lambda name: len(self.graph.neighbours[name]))

    @cached_property
    def labels(self) -> Labels:
        return labels_of(self.model)

    @cached_property
    def picture(self) -> Picture:
        return picture_of(self.model)

    def _checked(self, values: Mapping[str, object]) -> S:
        return read_fields(self.State, values, self._context, what="setting")


def is_heavy(model: Model) -> bool:
    """Whether some query could be slow. One that joins distant variables can need far larger
    tables than the junction tree's, so only the whole joint table bounds them all."""
    if len(model.variables) > SMALL_NODES:
        return True
    return isinstance(model, DiscreteModel) and prod(model.sizes.values()) > SMALL_CELLS


def has_quick_marginals(model: Model) -> bool:
    if not isinstance(model, DiscreteModel) or len(model.variables) > LIGHT_NODES:
        return False
    return model.inference_cost <= LIGHT_CELLS


def handler(kind: type, verb: str) -> Callable[..., Any]:
    if verb not in (known := handlers(kind)):
        raise unknown("action", verb, known)
    return known[verb]


@cache
def handlers(kind: type) -> Mapping[str, Callable[..., Any]]:
    """The kind's `on_VERB` methods by verb, made to convert their arguments from text."""
    names = [name for name in dir(kind) if name.startswith("on_")]
    return {name.removeprefix("on_"): validate_call(getattr(kind, name)) for name in names}
