"""What a mistake is, where it can be made, and how it is planted in a network."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

from ..engine.network import Equation, Network
from .expressions import Expr

Where = Callable[[Network, int], object]


class Form(NamedTuple):
    """One way of making a mistake."""

    equations: Mapping[str, Equation]
    definitions: Mapping[str, Callable[..., Expr]]
    where: Where = lambda network, l: True

    def also(self, other: "Form") -> "Form":
        return Form(
            {**self.equations, **other.equations}, {**self.definitions, **other.definitions}, self.where
        )


class Mistake(NamedTuple):
    id: str
    story: str  # what the learner did
    formula: str
    hint: str
    where: Where  # the layers in which it can be made
    forms: tuple[Form, ...]  # the first is the one that is planted

    def layers(self, network: Network, form: int = 0) -> list[int]:
        return [l for l in network.layers if self.where(network, l) and self.forms[form].where(network, l)]

    def plant(self, network: Network, form: int = 0, layers: Iterable[int] | None = None) -> Network:
        equations, definitions, _ = self.forms[form]
        changed = {
            l: network.layers[l]._replace(
                equations={**network.layers[l].equations, **equations},
                definitions={**network.layers[l].definitions, **definitions},
            )
            for l in (self.layers(network, form) if layers is None else layers)
        }
        return replace(network, layers={**network.layers, **changed})


def swap(
    kind: str, compute: Equation, written: Callable[..., Expr], where: Where = lambda n, l: True
) -> Form:
    # The engine never keeps one example's gradient: its matrix product sums them as it goes.
    return Form({kind.replace("_example", "_sum"): compute}, {kind: written}, where)


def mistake(id: str, story: str, formula: str, hint: str, where: Where, *forms: Form) -> Mistake:
    return Mistake(id, story, formula, hint, where, forms)


def anywhere(network: Network, l: int) -> bool:
    return True


def hidden(network: Network, l: int) -> bool:
    return l < network.n


def biased(network: Network, l: int) -> bool:
    return network.layers[l].bias != "none"


def sloped(*names: str, but: str = "") -> Where:
    """Layers that use their slope, with one of these activations, or any."""

    def where(network: Network, l: int) -> bool:
        f = network.layers[l].activation
        return bool(f.slope) and not network.cancels(l) and f.name != but and (not names or f.name in names)

    return where


def is_softmax(network: Network, l: int) -> bool:
    return network.layers[l].activation.slope is None


def is_square(network: Network, l: int) -> bool:
    return network.sizes[l] == network.sizes[l - 1] > 1


def averaged(network: Network, l: int) -> bool:
    return network.mean and network.examples > 1


def penalised(network: Network, l: int) -> bool:
    return network.c > 0
