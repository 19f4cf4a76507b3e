"""Every way in which a network could have been computed wrongly."""

from functools import lru_cache
from typing import NamedTuple

from ..engine.network import Network
from ..formulas.expressions import Ref
from ..formulas.mistakes import CATALOGUE
from ..formulas.planting import Mistake
from ..lesson.view import View


class Suspect(NamedTuple):
    """One form of one mistake, made in some layers."""

    mistake: Mistake
    network: Network
    replaces: set[Ref]


@lru_cache(maxsize=8)
def suspects(network: Network) -> list[Suspect]:
    """Every mistake in all the layers that allow it, and in each one alone."""
    found = []
    for mistake in CATALOGUE:
        for form in range(len(mistake.forms)):
            every = tuple(mistake.layers(network, form))
            alone = [(l,) for l in every] if len(every) <= 12 else [every[:1], every[-1:]]
            for layers in filter(None, dict.fromkeys([every, *alone])):
                replaces = {Ref(kind, l) for l in layers for kind in mistake.forms[form].definitions}
                found.append(Suspect(mistake, mistake.plant(network, form, layers), replaces))
    return found


def no_rivals(v: View) -> dict[Network, View]:
    return {}


def suspected(v: View, suspect: Suspect) -> View:
    """Kept with the view, so that a class's sheets share the work."""
    rivals: dict[Network, View] = v.kept(no_rivals)
    if suspect.network not in rivals:
        rivals[suspect.network] = v.under(suspect.network)
    return rivals[suspect.network]
