"""A Session: one scenario, at one update, under the options that the learner chose.

It computes nothing itself. It hands out the numbers, `values`, and their presentation, `pen`.
"""

import shlex
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from ..engine.descent import Algorithm, State, start
from ..inputs.yaml_fields import pick
from ..models.layered.names import names_for
from ..models.layered.notations import NOTATIONS
from ..models.layered.values import LayerValues
from ..scenario.model import Scenario
from ..scenario.overrides import is_key, sets, with_keys, with_value
from ..scenario.reader import MOST_DIGITS, mistake_id
from .layered.pen import LayerPen
from .options import Options, whole_number

if TYPE_CHECKING:
    from ..models.layered.planting import Planting

OVERRIDES = {"bug": "bug", "focus": "example", "notation": "notation"}  # the option that wins over a key
USUAL_DIGITS = 4


def planting_of(scenario: Scenario, options: Options) -> "Planting | None":
    """The mistake that --bug or the scenario asks for, planted in its network."""
    bug = options.bug or scenario.bug
    if not bug or bug == "none":
        return None
    from ..models.layered.mistakes import MISTAKES

    return MISTAKES[mistake_id(bug)].planted(scenario.network)


class Session:
    def __init__(
        self, name: str, scenario: Scenario, state: State, options: Options, known: LayerValues | None = None
    ) -> None:
        """`known` are this update's right values, if another Session has them already."""
        self.name = name
        self.scenario = scenario
        self.state = state
        self.options = options
        self.network = scenario.network
        self.planting = planting_of(scenario, options)
        self.names = names_for(
            pick(options.notation or scenario.notation, NOTATIONS, "notation"), self.network
        )
        self.digits = whole_number("digits", options.digits, 1, MOST_DIGITS, USUAL_DIGITS)
        values = known or LayerValues(self.network, scenario.data, state)
        self.rows = values.rows
        self.m = values.m
        # The scenario's focus counts in the whole set, and a smaller batch may not hold that example.
        self.focus = int((self.rows == scenario.focus).argmax())
        if options.example not in (None, "all"):
            self.focus = whole_number("example", options.example, 1, self.m) - 1
        self.right_values = values.on_example(self.focus)  # without any planted mistake

    @property
    def values(self) -> LayerValues:
        """The numbers that the lesson shows."""
        if self.planting:
            return self.right_values.edited(self.planting.edit(self.m))
        return self.right_values

    @cached_property
    def pen(self) -> LayerPen:
        return LayerPen(self.values, self.names, self.digits, self.command, self.planting, self.secret)

    @cached_property
    def algorithm(self) -> Algorithm:
        """How the network trains, with any planted mistake."""
        if not self.planting:
            return Algorithm(self.network)
        from ..models.layered.mistaken_training import MistakenAlgorithm

        return MistakenAlgorithm(self.planting)

    @property
    def secret(self) -> bool:
        """Whether this is a find-the-bug lesson, in which only the gradient check names the mistake."""
        return self.planting is not None and not self.options.bug

    def command(self, *words: str, then: Sequence[str] = (), **changes: Any) -> str:
        """A command that shows this same situation. Options are not remembered, so it repeats them."""
        name = f"./{self.name}" if self.name.startswith("-") else self.name
        return shlex.join(["tutor", *words, name, *self.options._replace(**changes).words(), *then])

    def seen(self, **changes: Any) -> "Session":
        """The same update, with another example, notation, mistake or number of digits."""
        options = self.options._replace(**changes)
        session = Session(self.name, self.scenario, self.state, options, self.right_values)
        if "bug" not in changes:
            session.planting = self.planting  # it keeps what has been compiled for it
        return session

    def without_mistake(self) -> "Session":
        return self.seen(bug="none") if self.planting else self

    def at(self, state: State) -> "Session":
        """The same scenario at another update."""
        options = self.options._replace(after=state.updates or None, example=None)
        session = Session(self.name, self.scenario, state, options)
        keeps_focus = self.options.example not in (None, "all") and self.focus < session.m
        return session.seen(example=self.focus + 1) if keeps_focus else session

    def with_value(self, setting: str) -> "Session":
        """The session with a parameter, an input or a target changed."""
        rows = self.rows.tolist()
        scenario, state = with_value(self.scenario, self.state, self.names, rows, self.focus, setting)
        return Session(self.name, scenario, state, self.options._replace(set=(*self.options.set, setting)))

    def with_key(self, setting: str) -> "Session":
        """The session with a key changed. Parameters and examples stay, unless the key is about them."""
        tree, path = self.scenario.tree, self.scenario.path
        known = self.scenario.examples if sets(setting.partition(".")[0], "training") else None
        old = with_keys(tree, path, [], examples=known)
        new = with_keys(tree, path, [setting], examples=known)
        state = self.state
        if not np.array_equal(old.theta, new.theta) or old.network.sizes != new.network.sizes:
            state = start(new.network, new.theta)
        elif old.network.optimizer is not new.network.optimizer:
            state = start(new.network, state.theta)
        if np.array_equal(old.examples.x, new.examples.x) and np.array_equal(old.examples.y, new.examples.y):
            new = replace(new, examples=self.scenario.examples)
        changes: dict[str, Any] = {"set": (*self.options.set, setting), "after": state.updates or None}
        changes |= {option: None for key, option in OVERRIDES.items() if sets(setting, key)}
        return Session(self.name, new, state, self.options._replace(**changes))

    def with_setting(self, setting: str) -> "Session":
        return self.with_key(setting) if is_key(setting) else self.with_value(setting)
