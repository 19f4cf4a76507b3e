"""What might help a training run, the likeliest first. None is advised before it has been tried."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...engine.array_helpers import Array, quietly
from ...scenario.examples import LARGEST_TO_STANDARDIZE
from .findings import dead_units, findings, is_one_layer_in_effect, overfits, targets_are_out_of_reach
from .scored_run import Trained

STANDARDIZE = "data.standardize=true"
SCALE = 10  # inputs this many times larger or smaller than 1, or than each other, are badly scaled
OFF_CENTRE = 3  # and so are those whose mean lies this many deviations from 0
HELD_DOWN = 0.7  # of the cost of a constant: a penalty may be what keeps a run above this
SAMPLE = 500  # examples, which are enough to judge that by


class Remedy(NamedTuple):
    words: str  # that can follow "With"
    settings: tuple[str, ...] = ()
    finds_a_rate: bool = False  # the old learning rate may not suit it
    epochs: int | None = None  # None for the scenario's own


ANOTHER_RATE = Remedy("another learning rate", finds_a_rate=True)
MORE_EPOCHS = Remedy("more epochs")


@quietly
def is_badly_scaled(x: Array) -> bool:
    sample = x[:: len(x) // SAMPLE + 1]
    varying = sample[:, np.ptp(sample, axis=0) > 0]
    if not varying.size or max(x.max(), -x.min()) > LARGEST_TO_STANDARDIZE:
        return False
    mean, deviation = varying.mean(axis=0), varying.std(axis=0)
    return bool(
        np.abs(sample).max() > SCALE
        or deviation.max() < 1 / SCALE
        or deviation.max() > SCALE * deviation.min()
        or (np.abs(mean) > OFF_CENTRE * deviation).any()
    )


def another_start(run: Trained, attempt: int) -> Remedy:
    scenario = run.session.scenario
    settings = [] if len(scenario.drawn) == scenario.network.n else ["init.redraw=true"]
    if scenario.init.method == "constant":
        settings.append("init.method=xavier")
    return Remedy("another start", (*settings, f"init.seed={scenario.init.seed + attempt}"))


def against_overfitting(run: Trained) -> Iterator[Remedy]:
    assert run.test_curve
    epochs, costs = run.test_curve
    best = max(round(epochs[costs.argmin()] - epochs[0]), 1)
    if best < run.session.scenario.epochs:
        yield Remedy("fewer epochs", epochs=best)
    yield Remedy("a stronger penalty", (f"regularization.lambda={10 * run.session.network.lam or 1:g}",))


def against_a_high_cost(run: Trained) -> Iterator[Remedy]:
    network, examples = run.session.network, run.session.scenario.examples
    n = network.n
    if targets_are_out_of_reach(run) or len(dead_units(run, n)):
        yield Remedy("a linear output", (f"layers.{n}.activation=linear",), finds_a_rate=True)
    if not examples.standardized and not examples.edited and is_badly_scaled(examples.x):
        yield Remedy("standardised inputs", (STANDARDIZE,), finds_a_rate=True)

    may_be_trapped = run.ending == "stuck" and run.lowest is None
    has_twins = "identical units" in (finding.name for finding in findings(run))
    if (
        has_twins and may_be_trapped and run.session.scenario.init.method == "constant"
    ):  # nothing else parts them
        yield from (another_start(run, attempt) for attempt in range(3))
        return
    if may_be_trapped and network.penalty_factor and run.loss > HELD_DOWN * run.trivial_loss:
        yield Remedy("a weaker penalty", (f"regularization.lambda={network.lam / 100:g}",))
    if may_be_trapped and n > 1 and is_one_layer_in_effect(run):
        yield Remedy("tanh hidden units", ("layers.hidden.activation=tanh",), finds_a_rate=True)
    if may_be_trapped or has_twins:
        yield another_start(run, 1)
    yield ANOTHER_RATE
    if run.ending in ("diverged", "unstable"):
        return
    with_dead_units = [l for l in range(1, n) if len(dead_units(run, l))]
    if with_dead_units:
        yield Remedy("leaky ReLUs", tuple(f"layers.{l}.activation=leaky_relu" for l in with_dead_units))
    if may_be_trapped and not is_one_layer_in_effect(run):
        yield Remedy("more hidden units", (f"layers.hidden.units={2 * max(network.sizes[1:-1])}",))
    yield MORE_EPOCHS
    if may_be_trapped:
        yield another_start(run, 2)


def remedies(run: Trained) -> list[Remedy]:
    """Empty where the run needs no help, or where a planted mistake is the lesson."""
    if run.session.planting or run.ending == "interrupted":
        return []
    if overfits(run):
        found = list(against_overfitting(run))
    elif run.ending in ("solved", "converged"):
        return []
    else:
        found = list(against_a_high_cost(run))
    if run.session.options.variant is not None:  # under any other setting, a variant may draw other numbers
        return [remedy for remedy in found if remedy is MORE_EPOCHS]
    return found
