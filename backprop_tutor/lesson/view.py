"""One update of one scenario, as the learner has asked to see it."""

import shlex
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import numpy as np

from ..document import Worked, equation
from ..engine.descent import State, Update, start
from ..engine.network import Network
from ..errors import TutorError
from ..formulas.expressions import Ref
from ..formulas.kinds import in_order
from ..formulas.names import typed
from ..formulas.notations import NOTATIONS, Symbols
from ..formulas.printing import Span
from ..formulas.values import Values
from ..formulas.working import Worker
from ..scenario.fields import pick
from ..scenario.finding import find, is_data
from ..scenario.model import Scenario
from ..scenario.numbers import read_whole
from ..scenario.reader import MOST_DIGITS, mistake_id
from ..scenario.settings import is_key, sets, with_keys, with_value
from ..scenario.tree import read_tree

if TYPE_CHECKING:
    from ..formulas.planting import Mistake

T = TypeVar("T")
OVERRIDES = {"bug": "bug", "focus": "example", "notation": "notation"}  # the option that wins over a key


class Options(NamedTuple):
    """The options that the commands share. None leaves the choice to the scenario."""

    notation: str | None = None
    example: int | str | None = None
    after: int | str | None = None
    set: Sequence[str] = ()
    variant: str | None = None
    bug: str | None = None
    digits: int | str | None = None

    def with_settings(self, settings: Sequence[str]) -> "Options":
        """With these keys set too, in place of any earlier setting of the same key."""
        keys = [setting.partition("=")[0] for setting in settings]
        kept = [old for old in self.set if not any(sets(old, key) for key in keys)]
        return self._replace(set=(*kept, *settings))

    def words(self) -> list[str]:
        pairs = [
            (key, v) for key, value in self._asdict().items() for v in (value if key == "set" else [value])
        ]
        return [word for key, value in pairs if value is not None for word in (f"--{key}", str(value))]


def option(name: str, given: object, low: int, high: int, default: int = 0) -> int:
    try:
        return default if given is None else read_whole(str(given), low, high)
    except TutorError as cause:
        raise TutorError(f"--{name}: {cause}") from None


def planted(scenario: Scenario, options: Options) -> "Mistake | None":
    if options.bug == "none" or not (options.bug or scenario.bug):
        return None
    from ..formulas.mistakes import MISTAKES

    return MISTAKES[mistake_id(options.bug or scenario.bug)]


class View:
    def __init__(
        self, name: str, scenario: Scenario, state: State, options: Options, network: Network | None = None
    ) -> None:
        self.name, self.scenario, self.state, self.options = name, scenario, state, options
        self.mistake = planted(scenario, options)
        self.network = network or (self.mistake.plant(scenario.network) if self.mistake else scenario.network)
        self.notation = NOTATIONS[pick(options.notation or scenario.notation, NOTATIONS, "notation")]
        self.symbols = Symbols(self.notation, self.network)
        self.digits = option("digits", options.digits, 1, MOST_DIGITS, 4)
        self.rows = np.arange(len(scenario.data.x))[next(scenario.data.rows(state.updates, 1))]
        self.m = len(self.rows)
        self._kept: dict[object, Any] = {}
        # The scenario's focus counts in the whole set, and a smaller batch may not hold that example.
        own = int((self.rows == scenario.focus).argmax())
        self.focus = (
            own if options.example == "all" else option("example", options.example, 1, self.m, own + 1) - 1
        )

    def kept(self, compute: Callable[["View"], T]) -> T:
        """compute(self), computed only once."""
        if compute not in self._kept:
            self._kept[compute] = compute(self)
        found: T = self._kept[compute]
        return found

    @cached_property
    def update(self) -> Update:
        return Update(self.network, self.scenario.data, self.state)

    @cached_property
    def values(self) -> Values:
        return Values(self.update, self.focus)

    @cached_property
    def pen(self) -> Worker:
        return Worker(self.values, self.symbols, self.digits)

    @property
    def secret(self) -> bool:
        """Is this a find-the-bug lesson, in which only the gradient check names the mistake?"""
        return bool(self.mistake) and not self.options.bug

    def seen(self, **changes: Any) -> "View":
        """The same update, with another example, notation or number of digits."""
        view = View(self.name, self.scenario, self.state, self.options._replace(**changes), self.network)
        view.update = self.update
        return view

    def at(self, state: State) -> "View":
        """The same scenario at another update."""
        view = View(
            self.name, self.scenario, state, self.options._replace(after=state.updates or None, example=None)
        )
        keeps_focus = self.options.example not in (None, "all") and self.focus < view.m
        return view.seen(example=self.focus + 1) if keeps_focus else view

    def under(self, network: Network) -> "View":
        """The same parameters and examples, computed by other equations."""
        return View(self.name, self.scenario, self.state, self.options._replace(bug="none"), network)

    def without_mistake(self) -> "View":
        return self.under(self.scenario.network) if self.mistake else self

    def with_value(self, setting: str) -> "View":
        scenario, state = with_value(
            self.scenario, self.state, self.symbols, self.rows.tolist(), self.focus, setting
        )
        return View(self.name, scenario, state, self.options._replace(set=(*self.options.set, setting)))

    def with_key(self, setting: str) -> "View":
        """Change a key in mid-lesson. Parameters and examples stay, unless the key is about them."""
        tree, path = self.scenario.tree, self.scenario.path
        known = self.scenario.examples if sets(setting.partition(".")[0], "training") else None
        old, new = (with_keys(tree, path, keys, examples=known) for keys in ([], [setting]))
        state = self.state
        if not np.array_equal(old.theta, new.theta) or old.network.sizes != new.network.sizes:
            state = start(new.network, new.theta)
        elif old.network.optimizer is not new.network.optimizer:
            state = start(new.network, state.theta)
        if np.array_equal(old.examples.x, new.examples.x) and np.array_equal(old.examples.y, new.examples.y):
            new = replace(new, examples=self.scenario.examples)
        changes: dict[str, Any] = {"set": (*self.options.set, setting), "after": state.updates or None}
        changes |= {name: None for key, name in OVERRIDES.items() if sets(setting, key)}
        options = self.options._replace(**changes)
        return View(self.name, new, state, options)

    def with_options(self, options: Options) -> "View":
        """Begin again under other options, without reading the files again unless a key has changed."""
        if options._replace(set=list(options.set)) == self.options._replace(set=list(self.options.set)):
            return self
        scenario = self.scenario.plain or self.scenario
        keys = [setting for setting in options.set if is_key(setting) and setting not in self.options.set]
        return begin(self.name, with_keys(scenario.tree, scenario.path, keys) if keys else scenario, options)

    def with_setting(self, setting: str) -> "View":
        return self.with_key(setting) if is_key(setting) else self.with_value(setting)

    def command(self, *words: str, then: Sequence[str] = (), **changes: Any) -> str:
        """A command that shows this same situation. Options are not remembered, so it repeats them."""
        name = f"./{self.name}" if self.name.startswith("-") else self.name
        return shlex.join(["tutor", *words, name, *self.options._replace(**changes).words(), *then])

    def typed(self, ref: Ref) -> str:
        return typed(self.symbols, ref)

    def symbol(self, kind: str, l: int, *index: int) -> str:
        return self.symbols.symbol(Ref(kind, l, index))

    def worked(self, ref: Ref, inline: Iterable[str] = (), unit: int | None = None) -> Worked:
        if isinstance(ref.example, int):  # it names its own example, which then comes into focus
            return self.seen(example=ref.example + 1).worked(
                Ref(ref.kind, ref.layer, ref.index), inline, unit
            )
        name, symbolic, numeric, result = self.pen.work(ref, inline)
        worked = equation(name, [symbolic, numeric, (result,)], unit)
        if self.pen.is_noise(ref):
            *earlier, last = worked.sides
            return worked._replace(sides=[*earlier, (*last, Span(" ≈ 0", math=True))])
        return worked


def first_difference(one: View, other: View) -> Ref | None:
    """The first entry, in the order of computation, on which two views of one network disagree."""
    for ref in in_order(one.network):
        a, b = one.values.array(ref), other.values.array(ref)
        apart = ~np.isclose(a, b, rtol=1e-11, atol=0, equal_nan=True)
        if apart.any():
            in_focus = one.values.row(ref).shape == a.shape or not apart[one.focus].any()
            place = np.argwhere(apart if in_focus else apart[one.focus])[0].tolist() if a.ndim else []
            extra = len(place) - one.values.row(ref).ndim
            return Ref(ref.kind, ref.layer, tuple(place[extra:]), place[0] if extra else "e")
    return None


def refuse_idle_bug(view: View) -> None:
    """Some mistakes show only from the second update on, or on another batch."""
    scenario, state = view.scenario, view.state
    for _ in range(min(scenario.epochs * scenario.data.per_epoch, scenario.data.per_epoch + 1, 20)):
        wrong = view.at(state)
        if first_difference(wrong, wrong.without_mistake()):
            return
        state = wrong.update.after
    assert view.mistake
    raise TutorError(
        f"The mistake {view.mistake.id} changes nothing in this scenario. "
        f"`tutor explain {view.mistake.id}` shows one where it does."
    )


def begin(name: str, scenario: Scenario, options: Options) -> View:
    """Keys have been applied. Then comes the variant, then --after, then the values."""
    plain = scenario
    if options.variant is not None:
        from ..scenario.variants import variant

        scenario = variant(scenario, str(options.variant))
    scenario = replace(scenario, plain=plain)
    values = [setting for setting in options.set if not is_key(setting)]
    options = options._replace(set=[setting for setting in options.set if is_key(setting)])
    state = start(scenario.network, scenario.theta)
    if after := option("after", options.after, 0, 10**9, 0):
        from ..engine.training import Training

        network = View(name, scenario, state, options._replace(example=None)).network
        training = Training(network, scenario.data, state, after, points=1)
        while not training.ending:
            training.advance()
        if training.ending == "diverged":
            raise TutorError(
                f"--after {after:,} cannot be reached: training diverges after update {training.done:,}."
            )
        state = training.state
    view = View(name, scenario, state, options)
    for setting in values:
        view = view.with_value(setting)
    if view.mistake:
        refuse_idle_bug(view)
    return view


def open_view(name: str, options: Options = Options(), folder: Path = Path()) -> View:  # noqa: B008
    path = find(name, folder)
    if is_data(path):
        raise TutorError(
            f"{path} is not a scenario, since it has no `layers`.\n"
            "If it holds data, this writes one for it:\n"
            f"    {shlex.join(['tutor', 'new', 'network.yaml', '--from', str(path)])}"
        )
    keys = [setting for setting in options.set if is_key(setting)]
    return begin(
        name if folder == Path() or not path.is_relative_to(folder) else str(path),
        with_keys(read_tree(path), path, keys, options.variant is not None),
        options,
    )
