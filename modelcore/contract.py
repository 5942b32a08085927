"""What a model is: its parameters, and the steps that the one trial loop calls."""

import importlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, get_type_hints

from cuelab.modelcore import decision
from cuelab.modelcore.engine.maths import step
from cuelab.modelcore.parameters import Domain, Parameter
from cuelab.modelcore.patterns import Array

# Keywords of the public functions and columns of their tables, which a parameter would shadow.
RESERVED = {"model", "data", "task", "subject", "subjects", "condition", "session", "seed", "by", "loss", "trials"}
RESERVED |= {"workers", "progress", "population", "window", "answers", "rmsd", "flags", "feedback", "carry_over"}


class Stimulus(NamedTuple):
    cues: Array  # 0.0 or 1.0 each
    pattern: int  # the cues read as a binary number


class Feedback(NamedTuple):
    outcome: int  # d: 0 or 1
    belief: float  # p: the model's own probability of outcome 1, before it was told
    t: int  # trials with feedback so far, this one included


LogOdds = tuple[float]


@step
def from_log_odds(value: float) -> LogOdds:
    """`predict` may return this in place of a probability. It stays exact where the probability rounds to 1."""
    return (value,)


class InnerState(NamedTuple):
    """`read(p, state, out)` writes one value into `out` for each of `names(cue_names, parameters)`."""

    title: str
    names: Callable[[Sequence[str], dict[str, Any]], Sequence[str]]
    read: Callable[..., None]


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """A learning rule.

    `start(p, n)` gives the state of a blank learner with n cues; `predict(p, state, x)` its probability of
    outcome 1; `learn(p, state, x, feedback)` changes the state in place. `observe(p, state, x, answer)`, if
    given, sees each answer before any feedback.
    """

    name: str
    params: Any
    start: Callable[..., Any]
    predict: Callable[..., Any]
    learn: Callable[..., None]
    observe: Callable[..., None] | None = None
    inner: InnerState | None = None
    title: str = ""
    summary: str = ""
    equations: tuple[str, ...] = ()
    reading: str = ""  # what cuelab chose where the source leaves it open
    source: str = ""
    needs_cues: bool = False
    ceilings: Callable[[Array], dict[str, float]] | None = None  # where the rule diverges, given the cue rows
    side_by_side: bool = False  # the steps branch on no parameter, so several parameter sets can run at once

    def __post_init__(self) -> None:
        if not self.title:
            object.__setattr__(self, "title", self.name)
        if not self.name.isidentifier():
            raise ValueError(f"A model's name has letters, digits and underscores only, unlike {self.name!r}.")
        for name in self.own_parameters:
            if name in RESERVED or name in decision.Params._fields:
                raise ValueError(f"{self.name}: cuelab already uses the name {name!r}. Rename that parameter.")

    @cached_property
    def own_parameters(self) -> dict[str, Parameter]:
        return _declared(self.params)

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        """The model's own parameters, then those of the shared decision stage."""
        return self.own_parameters | _declared(decision.Params)

    @cached_property
    def defaults(self) -> dict[str, Any]:
        return self.params._field_defaults | decision.Params._field_defaults

    def parameters_for(self, cues: Array) -> dict[str, Parameter]:
        """The parameters, with ranges cut to where the rule is stable on these cue rows."""
        parameters = dict(self.parameters)
        for name, ceiling in (self.ceilings(cues) if self.ceilings else {}).items():
            declared = parameters[name]
            usual = (declared.usual[0], min(declared.usual[1], 0.99 * ceiling))
            parameters[name] = replace(declared, usual=usual, domain=Domain(declared.domain.low, ceiling, "[)"))
        return parameters

    def __reduce_ex__(self, protocol: Any) -> Any:
        # A cluster's workers have the shipped models already, and their compiled code with them.
        registry = importlib.import_module("cuelab.modelcore.models")
        return (registry.get, (self.name,)) if self in registry.SHIPPED.values() else super().__reduce_ex__(protocol)

    def __repr__(self) -> str:
        return f"<Model {self.name}: {', '.join(self.own_parameters) or 'no parameters'}>"


def _declared(params: Any) -> dict[str, Parameter]:
    declared = {}
    for name, hint in get_type_hints(params, include_extras=True).items():
        found = [note for note in getattr(hint, "__metadata__", ()) if isinstance(note, Parameter)]
        if not found or name not in params._field_defaults:
            raise ValueError(f"Declare {name!r} as `{name}: Annotated[float, Parameter(...)] = default`.")
        declared[name] = replace(found[0], label=found[0].label or name.replace("_", " ").capitalize())
    return declared
