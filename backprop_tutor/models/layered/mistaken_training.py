"""Training with a mistake planted: the engine's forward pass, and the Graph's formulas for the rest."""

from collections.abc import Iterable

import numpy as np

from ...engine.array_helpers import Array, quietly
from ...engine.backprop import forward
from ...engine.batches import Data
from ...engine.descent import Algorithm, Descent, State
from ...engine.prediction import Pass, predict
from ...graph.compiling import Function, plan
from ...graph.edits import EditedGraph
from .network_graph import graph_of
from .planting import Planting
from .value_kinds import PARAMETER, name_of
from .values import arrays_after, arrays_before, copy_of, forward_arrays, parameter_arrays, with_bias_column


def steps_to(graph: EditedGraph, wanted: Iterable[str], right: dict[str, Array]) -> dict[str, Function]:
    """The plan for the wanted arrays, from those right ones that the mistake cannot change."""
    return plan(graph, wanted, lambda name: name in right and name not in graph.affected)


def run_steps(steps: dict[str, Function], arrays: dict[str, Array]) -> None:
    """Add each step's result to the arrays."""
    for name, run in steps.items():
        arrays[name] = run(arrays)


class MistakenAlgorithm(Algorithm):
    def __init__(self, planting: Planting) -> None:
        super().__init__(planting.network)
        self.planting = planting

    def graph(self, m: int) -> EditedGraph:
        return self.planting.edit(m).applied_to(graph_of(self.network, m))

    @quietly
    def predict(self, theta: Array, x: Array, y: Array) -> Pass:
        right = predict(self.network, theta, x, y)
        graph = self.graph(len(x))
        if "loss" not in graph.affected:
            return right
        arrays = parameter_arrays(self.network, {PARAMETER: theta})
        arrays |= forward_arrays(right.z, right.a, right.y)
        arrays["penalty"] = right.penalty
        run_steps(steps_to(graph, [*arrays, "loss"], arrays), arrays)
        z = {l: arrays[name_of("z", l)].T for l in right.z}
        a = {l: arrays[name_of("a", l)].T for l in right.a}
        return right._replace(z=z, a=a, losses=arrays["losses"].T, loss=np.asarray(arrays["loss"]))

    def descent(self, data: Data, state: State) -> Descent:
        return MistakenDescent(self, data, state)


class MistakenDescent(Descent):
    def __init__(self, algorithm: MistakenAlgorithm, data: Data, state: State) -> None:
        super().__init__(algorithm.network, data, state)
        self.algorithm = algorithm
        self.plans: dict[int, dict[str, Function]] = {}  # by the size of the batch
        # Both States change only in place, so the views of them serve every update.
        self.before = copy_of(state)._replace(theta=self.theta)
        self.after = copy_of(state)
        self.given = arrays_before(self.network, self.before)
        self.results = arrays_after(self.network, self.after)

    def step(self, x: Array, y: Array) -> None:
        self.o.t += 1
        z, a = forward(self.network, self.W, self.b, x)
        arrays = {**self.given, **forward_arrays(z, a, y), "t": np.array(float(self.o.t))}
        for l in z:
            arrays[name_of("Theta", l)] = with_bias_column(self.W[l], self.b[l])
        m = x.shape[1]
        if m not in self.plans:
            self.plans[m] = steps_to(self.algorithm.graph(m), self.results, arrays)
        run_steps(self.plans[m], arrays)

        for name, view in self.results.items():
            view[...] = arrays[name]
        self.before.theta[...] = self.after.theta
        self.before.gradient[...] = self.after.gradient
        for name, vector in self.before.memory.items():
            vector[...] = self.after.memory[name]

    @property
    def state(self) -> State:
        return copy_of(self.before)._replace(updates=self.o.t)
