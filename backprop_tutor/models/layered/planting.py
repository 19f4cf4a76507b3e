"""A layered network's mistake, planted in some of its layers as an Edit of its Graph."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ...engine.network import Network
from ...graph.edits import Edit, Mistake
from ...graph.expressions import Ref
from .formulas import Context, LayerFormula
from .mistake_conditions import Where, anywhere
from .network_graph import definition_of
from .value_kinds import AFTERWARDS, LayerRef, absence

MOST_LAYERS_ALONE = 12  # a deeper network has a mistake tried alone in its first and last layers only


class Form(NamedTuple):
    """One way of making a mistake."""

    formulas: Mapping[str, LayerFormula]  # by kind, in place of those in formulas.py
    where: Where = anywhere
    stable: Mapping[str, LayerFormula] = {}  # for a formula that fails where an output rounds to 0 or 1


def instead(where: Where = anywhere, **formulas: LayerFormula) -> Form:
    """The Form with these formulas in place of the right ones, as in instead(delta=no_slope)."""
    return Form(formulas, where)


@dataclass(eq=False)
class LayerMistake(Mistake):
    where: Where
    forms: Sequence[Form]  # the first is the one that --bug plants

    def planted(self, network: Network, form: int = 0, only: int | None = None) -> "Planting":
        """One form, made in every layer that allows it, or only in that one."""
        chosen = self.forms[form]
        allowed = [l for l in network.layers if self.where(network, l) and chosen.where(network, l)]
        return Planting(self, chosen, network, [l for l in allowed if only in (None, l)])

    def plantings(self, network: Network) -> Iterator["Planting"]:
        """Each form in all the layers that allow it, and in each one alone."""
        for number, chosen in enumerate(self.forms):
            everywhere = self.planted(network, number)
            layers = everywhere.layers
            if layers:
                yield everywhere
            if len(layers) > 1:
                alone = layers if len(layers) <= MOST_LAYERS_ALONE else [layers[0], layers[-1]]
                yield from (Planting(self, chosen, network, [l]) for l in alone)


@dataclass(eq=False)
class Planting:
    """One form of one mistake, made in some layers of one network."""

    mistake: LayerMistake
    form: Form
    network: Network
    layers: Sequence[int]
    _edits: dict[int, Edit] = field(default_factory=dict)

    def formula(self, kind: str, l: int) -> LayerFormula | None:
        """The wrong formula for this kind of value in layer l, if there is one."""
        return self.form.formulas.get(kind) if l in self.layers else None

    def edit(self, m: int) -> Edit:
        """The Edit of the Graph for a batch of m examples."""
        if m not in self._edits:
            self._edits[m] = self._edit(Context(self.network, m))
        return self._edits[m]

    def _edit(self, c: Context) -> Edit:
        definitions = {}
        enters: set[Ref] = set()
        for kind, formula in self.form.formulas.items():
            for l in self.layers:
                ref = LayerRef(kind, l)
                if absence(self.network, ref):
                    continue
                enters.add(ref)
                # Whoever errs in the forward pass errs again when they run it with the new parameters.
                again = [ref.of(new) for new, old in AFTERWARDS.items() if old == kind]
                for wrong in (ref, *again):
                    definitions[wrong.name] = definition_of(c, wrong, formula, self.form.stable.get(kind))
        return Edit(self.mistake, definitions, enters)
