"""Names as they are typed, or pasted from a screen, read in the notation in force."""

import re
from bisect import bisect_left
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from ..errors import TutorError, quoted, suggest
from .digits import count
from .expressions import Ref
from .kinds import FAMILIES, KINDS, absence, layered, shape
from .notations import NOTATIONS, Symbols
from .spelling import to_ascii
from .values import standard_name

# What stands before the layer's number, the number, an ending, the index, and a closing bracket.
PARTS = r"(.*?)(\d{1,6})?(_[a-z]+)?(?:\[(\d{1,9}(?:,\d{1,9})*)\])?(\)?)"
ALIASES = {"x": "x", "yhat": "output", "h": "output", "h(x)": "output", "dz": "delta", "dE/dz": "delta"}
ALIASES |= {"d": "delta"}  # d3 in many solutions of Ng's exercise; D is another value
ALIASES |= {"dE/dyhat": "output_da", "cost": "loss", "J_new": "loss_new", "Err": "delta", "O": "a", "I": "z"}


class Name(NamedTuple):
    """An entry or a whole array. Ng's matrices have two parts: column 0, and the rest."""

    parts: tuple[Ref, ...]
    sign: int = 1  # the typed value is this times the value inside

    @property
    def ref(self) -> Ref:
        return self.parts[-1]


@lru_cache(maxsize=1024)
def split(text: str) -> tuple[str, int | None, tuple[int, ...]]:
    """'dE/dW2[1,2]' gives ('dE/dW', 2, (1, 2))."""
    plain = re.sub(r"\s|\^", "", to_ascii(text[:200])).replace("][", ",")
    plain = re.sub(r"(?<=\d)\(([\d,]+)\)$", r"[\1]", re.sub(r"^\w+'\(", "f'(", plain))
    match = re.fullmatch(PARTS, plain)
    assert match  # its first group takes anything
    stem, layer, ending, index, bracket = match.groups("")
    return (
        stem + ending + bracket,
        int(layer) if layer else None,
        tuple(int(i) for i in index.split(",") if i),
    )


@lru_cache
def stems(notation: str) -> dict[str, str]:
    """The kind that each stem stands for: the standard names, and whatever this notation prints."""
    symbols, table = NOTATIONS[notation].symbols, {kind: kind for kind in KINDS if kind != "Theta"}
    templates = {kind: template for kind, template in symbols.items() if kind not in ("x", "threshold")}
    templates |= {f"{kind}_new": f"new {symbols[kind]}" for kind in ("z", "a", "losses", "penalty", "loss")}
    printed = list(templates.items())
    for family, (around, _, _) in FAMILIES.items():
        printed += [(family.format(p), around.format(symbols[p])) for p in "bW"]
        printed += [(f"threshold:{family.format('b')}", around.format(symbols.get("threshold", "")))]
    for kind, template in sorted(printed, key=lambda pair: "W" in pair[0]):  # Θ alone is the whole matrix
        if "threshold" in symbols or ":" not in kind:
            table[split(re.sub(r"{\w+}", "", template.replace("{f}", "f")))[0]] = kind
    if "threshold" in symbols:
        table |= {family.format("theta"): f"threshold:{family.format('b')}" for family in FAMILIES}
    return ALIASES | table | {stem: kind for kind, stem in NOTATIONS[notation].typed.items()}


def typed(symbols: Symbols, ref: Ref) -> str:
    """The name to type for ref in this notation."""
    notation, kind = symbols.notation, KINDS[ref.kind]
    if kind.per_example and isinstance(ref.example, int):
        whole = typed(symbols, Ref(ref.kind, ref.layer))
        return f"{whole}{[ref.example + 1, *(int(i) + 1 for i in ref.index)]}".replace(" ", "")
    if symbols.numbers_units and ref.index and ref.layer:
        word = ref.kind.replace("W", "w").replace("b", "theta" if symbols.is_threshold(ref) else "b")
        units = [symbols.unit(ref.layer - k, int(i)) for k, i in enumerate(ref.index)][::-1]
        return f"{word}{units}".replace(" ", "")
    if not kind.parameter:
        shifted = Ref(ref.kind, symbols.layer(ref.layer), ref.index)
        return notation.typed.get(ref.kind) or standard_name(shifted)
    stem = notation.typed.get(kind.family.format("W"))
    if not stem or (kind.parameter == "b" and not ref.index):
        return standard_name(ref)
    stem, joint, ending = stem.partition("_")
    index = [*(int(i) + 1 for i in ref.index), 0][:2] if ref.index else ""
    return f"{stem}{ref.layer}{joint}{ending}{index}".replace(" ", "")


def read_name(symbols: Symbols, text: str) -> Name:
    try:
        stem, number, index = split(text := str(text))
        return resolve(symbols, stem, number, list(index))
    except TutorError as cause:
        raise TutorError(f"{quoted(text)} names no value here: {cause}") from None


def find_kind(notation: str, stem: str) -> str:
    table = stems(notation)
    if kind := table.get(stem) or next((k for s, k in table.items() if s.lower() == stem.lower()), None):
        return kind
    if stem and (others := [other for other in NOTATIONS if stem in stems(other)]):
        raise TutorError(f"it belongs to the {others[0]} notation, and {notation} is in force.")
    common = [s for s in table if s.isidentifier() and not s.endswith("_old")]
    if "Did you" in (nearest := suggest(stem, common)):
        raise TutorError(f"{stem} is unknown. {nearest}")
    raise TutorError("names look like z1, a2[1], delta2, dW1[1,2], W2_new or loss.")


def resolve(symbols: Symbols, stem: str, number: int | None, index: list[int]) -> Name:
    network, notation = symbols.network, symbols.notation
    threshold, _, kind = find_kind(notation.name, stem).rpartition(":")
    fixed = {"x": ("a", 0), "output": ("a", network.n), "output_da": ("da", network.n)}
    matrix = notation.bias_column and any(
        letter in stem.lower().replace("old", "") for letter in ("theta", "delta")
    )
    matrix = (matrix or (notation.bias_column and stem == "D")) and KINDS.get(
        kind, KINDS["z"]
    ).parameter == "W"
    if kind in fixed or not layered(kind):
        kind, l = fixed.get(kind, (kind, network.n))
        if kind.startswith("losses") and number is not None and network.sizes[l] > 1:
            raise TutorError(
                f"it could be an example's loss or one output's part of it. Example {number} has "
                f"{kind}[{number}]; the parts have no names."
            )
        index = index or ([] if number is None else [number])
        if kind == "y" and symbols.numbers_units and index and index[-1] >= symbols.unit(l, 0):
            index[-1] -= symbols.unit(l, 0) - 1
    elif symbols.numbers_units and (number is None or (not index and (threshold or number > network.n))):
        l, index = from_units(symbols, kind, index or ([] if number is None else [number]))
    else:
        l = layer_of(symbols, kind, number, stem)
    if matrix and len(index) == 2 and index[1] == 0:
        kind, index = KINDS[kind].family.format("b"), index[:1]
    ref = placed(symbols, Ref(kind, l), index)
    if threshold and not symbols.is_threshold(ref):
        raise TutorError(
            f"that layer has biases, not thresholds. If your book adds its θ, write {typed(symbols, ref)}."
        )
    if matrix and not index and network.layers[l].bias != "none":
        return Name((ref.of(KINDS[kind].family.format("b")), ref))
    return Name((ref,), symbols.sign(ref) if threshold or kind == "delta" else 1)


def layer_of(symbols: Symbols, kind: str, number: int | None, stem: str) -> int:
    shift = 0 if KINDS[kind].parameter else symbols.notation.first_layer
    first, last = shift + (kind != "a"), symbols.network.n + shift
    if number is None and symbols.network.n == 1:
        return 1
    if number is None or not shift <= number <= last:
        raise TutorError(f"{stem} needs a layer's number, from {first} to {last}.")
    return number - shift


def from_units(symbols: Symbols, kind: str, units: list[int]) -> tuple[int, list[int]]:
    """Unit numbers that run across the network, as a layer and places in it."""
    ends, weight = list(accumulate(symbols.network.sizes)), KINDS[kind].parameter == "W"
    if weight and len(units) == 1 and 10 < units[0] < 100:
        units = list(divmod(units[0], 10))  # w14
    if len(units) != 1 + weight or not all(1 <= unit <= ends[-1] for unit in units):
        raise TutorError(
            f"it needs {'two unit numbers' if weight else 'a unit number'}, from 1 to {ends[-1]}."
        )
    layers = [bisect_left(ends, unit) for unit in units]
    if weight and layers[1] != layers[0] + 1:
        raise TutorError(f"no weight goes from unit {units[0]} to unit {units[1]}.")
    return layers[-1], [unit - symbols.unit(l, 0) + 1 for unit, l in zip(units, layers)][::-1]


def placed(symbols: Symbols, ref: Ref, index: list[int]) -> Ref:
    """Check an index counted from 1. One number more than the value needs is the example's."""
    if reason := absence(symbols.network, ref):
        raise TutorError(f"{reason}.")
    size = shape(symbols.network, ref)
    if KINDS[ref.kind].per_example and len(index) == len(size) + 1 and index[0] > 0:
        ref, index = Ref(ref.kind, ref.layer, (), index[0] - 1), index[1:]
    if index and (len(index) != len(size) or not all(1 <= i <= most for i, most in zip(index, size))):
        whole = " × ".join(map(str, size)) if len(size) == 2 else count(sum(size) or 1, "number")
        raise TutorError(f"{typed(symbols, ref)} is {whole}, counted from 1.")
    return ref.at(*(i - 1 for i in index))
