"""Finding a learning rate by short trials."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import inf, isfinite

from .batches import Batch, Data
from .descent import Descent, State
from .network import Network
from .prediction import predict
from .time_estimates import Allowance, pass_seconds, update_seconds

# …, 0.3, 0.1, 0.03, …: round numbers, each about a third of the one before.
LADDER = [float(f"{digit}e{power}") for power in range(3, -21, -1) for digit in (3, 1)]
FIRST_STEPS = 2  # a rate that is far too large shows at once
USUAL_TRIALS = 6
PATIENCE = 2  # so many rates in a row that are no better end the search


def cost_after(network: Network, data: Data, state: State, rate: float, updates: int, judge: Batch) -> float:
    """The cost of the examples `judge` after these updates at this rate; infinite if it overflows."""
    theta = Descent(replace(network, learning_rate=rate), data, state).advance(updates).theta
    cost = float(predict(network, theta, *judge).loss)
    return cost if isfinite(cost) else inf


def best_rate(
    network: Network,
    data: Data,
    state: State,
    rates: Sequence[float],
    updates: int,
    allowance: Allowance,
) -> float | None:
    """Of these falling rates, the one that does best in trials of up to `updates`. None if none helps.

    The best is usually a little below the largest that lowers the cost at all, so the trials begin there.
    """
    judge = data.x, data.y
    for_an_update = update_seconds(network, data)
    for_judging = pass_seconds(network, len(data.x)) + 2 * pass_seconds(network, 0)  # setting out, too

    def trials(rates: Sequence[float], updates: int) -> Iterator[tuple[float, float]]:
        for rate in rates:
            if not allowance.spend(updates * for_an_update + for_judging):
                return
            yield rate, cost_after(network, data, state, rate, updates, judge)

    if not allowance.spend(for_judging):
        return None
    at_the_start = float(predict(network, state.theta, *judge).loss)
    best = next((rate for rate, cost in trials(rates[::2], FIRST_STEPS) if cost < at_the_start), None)
    if best is None:
        return None

    affordable = int((allowance.left / USUAL_TRIALS - for_judging) / for_an_update)
    lowest, misses = at_the_start, 0
    for rate, cost in trials(
        rates[max(rates.index(best) - 1, 0) :], max(min(updates, affordable), FIRST_STEPS)
    ):
        if cost < lowest:
            best, lowest, misses = rate, cost, 0
        elif lowest < at_the_start:
            misses += 1
        if misses == PATIENCE:
            break
    return best
