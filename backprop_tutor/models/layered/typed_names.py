"""Reading a name that was typed, or pasted from a screen.

A name has a stem and some numbers. The stem is looked up among those that the notation prints, and the
numbers among those that it would print beside it.
"""

import re
from collections.abc import Iterator
from functools import cache
from itertools import permutations
from typing import TYPE_CHECKING, NamedTuple

from ...errors import TutorError, nearest, quoted, suggest
from ...notation.digits import count
from ...notation.names import Name, as_typed
from ...notation.print_ascii import to_ascii
from ...notation.symbols import Maths, Symbol
from .notations import NOTATIONS, Notation
from .symbols import compose, in_family, template
from .value_kinds import FAMILIES, KINDS, UNNAMED, LayerRef, absence, in_every_layer, shape

if TYPE_CHECKING:
    from .names import LayerNames

# What stands before the layer's number, the number, an ending, the index, and a closing bracket.
PARTS = r"(.*?)(\d{1,6})?(_[a-z]+)?(?:\[(\d{1,9}(?:,\d{1,9})*)\])?(\)?)"
TWO_LOW_DIGITS = r"(?<![₀-₉,])[₀-₉]{2}(?![₀-₉,])"


class Pieces(NamedTuple):
    """dE/dW2[1,2] has the stem dE/dW, the number 2 and the indices [1, 2]."""

    stem: str
    number: int | None
    indices: list[int]

    @property
    def numbers(self) -> list[int]:
        """The index, for which a lone number may stand, as in x1 or delta6."""
        return self.indices or ([] if self.number is None else [self.number])


class Meaning(NamedTuple):
    """What a stem stands for."""

    kind: str
    layer: str = ""  # "input" or "output", where the stem tells
    is_threshold: bool = False
    is_matrix: bool = False  # it holds the biases too, as column 0


# What other books and programs write.
ALIASES = {
    "x": Meaning("a", "input"),
    **dict.fromkeys(("yhat", "h", "h(x)"), Meaning("a", "output")),
    **dict.fromkeys(("dz", "dE/dz", "d"), Meaning("delta")),  # d3 in many solutions of Ng's exercise
    "dE/dyhat": Meaning("da", "output"),
    "cost": Meaning("loss"),
    "J_new": Meaning("loss_new"),
    "Err": Meaning("delta"),
    "O": Meaning("a"),
    "I": Meaning("z"),
}


def split(text: str) -> Pieces:
    plain = re.sub(r"^\w+'\(", "f'(", as_typed(text))  # any activation's slope
    plain = re.sub(r"(?<=\d)\(([\d,]+)\)$", r"[\1]", plain)  # W1(1,2)
    parts = re.fullmatch(PARTS, plain)
    assert parts  # its first group takes anything
    stem, number, ending, index, bracket = parts.groups("")
    return Pieces(
        stem + ending + bracket, int(number) if number else None, [int(i) for i in index.split(",") if i]
    )


def printed(notation: Notation) -> Iterator[tuple[Maths, Meaning]]:
    """Each kind's symbol without its numbers. The weights come last, so that Θ alone is the whole matrix."""

    def bare(key: str, role: str) -> Symbol:
        return template(notation, key).without_numbers()

    kinds = [kind for kind in KINDS if kind not in UNNAMED]
    for kind in sorted(kinds, key=lambda kind: KINDS[kind].parameter == "W"):
        parameter = KINDS[kind].parameter
        meaning = Meaning(kind, is_matrix=notation.bias_column and parameter == "W")
        yield compose(notation, kind, bare, "f"), meaning
        if parameter:
            yield in_family(kind, bare, is_threshold=False), meaning
        if parameter == "b" and "threshold" in notation.symbols:
            yield in_family(kind, bare, is_threshold=True), Meaning(kind, is_threshold=True)


@cache
def stems(name: str) -> dict[str, Meaning]:
    """The meaning of each stem in one notation. What it prints or types wins over a standard name."""
    notation = NOTATIONS[name]
    table = ALIASES | {kind: Meaning(kind) for kind in KINDS if kind not in UNNAMED}
    for symbol, meaning in printed(notation):
        table[split(to_ascii(symbol)).stem] = meaning
    if "threshold" in notation.symbols:
        for family in FAMILIES:
            table[family.format("theta")] = Meaning(family.format("b"), is_threshold=True)
    for kind, stem in notation.typed.items():
        table[stem] = Meaning(kind, is_matrix=notation.bias_column and KINDS[kind].parameter == "W")
    return table


def meaning_of(notation: str, stem: str) -> Meaning:
    table = stems(notation)
    if stem in table:
        return table[stem]
    for known, meaning in table.items():
        if known.lower() == stem.lower():
            return meaning
    for other in NOTATIONS:
        if stem and stem in stems(other):
            raise TutorError(f"it belongs to the {other} notation, and {notation} is in force.")
    common = [known for known in table if known.isidentifier() and not known.endswith("_old")]
    if nearest(stem, common):
        raise TutorError(f"{stem} is unknown. {suggest(stem, common)}")
    raise TutorError("names look like z1, a2[1], delta2, dW1[1,2], W2_new or loss.")


def at_either_end(names: "LayerNames", meaning: Meaning, pieces: Pieces) -> tuple[int, list[int]]:
    """The layer and the index of an input, an output, a target or a loss, which need no layer's number."""
    l = 0 if meaning.layer == "input" else names.network.n
    kind, index = meaning.kind, list(pieces.numbers)
    if kind in ("losses", "losses_new") and pieces.number is not None and names.network.sizes[l] > 1:
        raise TutorError(
            f"it could be an example's loss or one output's part of it. Example {pieces.number} has "
            f"{kind}[{pieces.number}]; the parts have no names."
        )
    if kind == "y" and index and index[-1] >= names.unit(l, 0):  # a target goes by its output's number too
        index[-1] -= names.unit(l, 0) - 1
    return l, index


def by_layer(names: "LayerNames", kind: str, pieces: Pieces) -> int:
    """The layer that is printed with this number."""
    n = names.network.n
    if pieces.number is None and n == 1:
        return 1
    for l in range(n + 1):
        if names.layer_number(kind, l) == pieces.number:
            return l
    first = names.layer_number(kind, 0 if kind == "a" else 1)
    raise TutorError(f"{pieces.stem} needs a layer's number, from {first} to {names.layer_number(kind, n)}.")


def by_units(names: "LayerNames", kind: str, units: list[int]) -> tuple[int, list[int]]:
    """The layer and the index of the entry that is printed with these unit numbers."""
    sizes = names.network.sizes
    needed = len(KINDS[kind].letters)
    if needed == 2 and len(units) == 1 and 10 < units[0] < 100:
        units = list(divmod(units[0], 10))  # w14
    if len(units) != needed or not all(1 <= unit <= sum(sizes) for unit in units):
        numbers = "two unit numbers" if needed == 2 else "a unit number"
        raise TutorError(f"it needs {numbers}, from 1 to {sum(sizes)}.")
    for l in range(needed - 1, len(sizes)):
        for order in permutations(units):
            # A row is a unit of layer l, and a column one of the layer before.
            index = tuple(unit - names.unit(l - axis, 0) for axis, unit in enumerate(order))
            exists = all(0 <= i < sizes[l - axis] for axis, i in enumerate(index))
            if exists and names.unit_numbers(LayerRef(kind, l, index)) == units:
                return l, [i + 1 for i in index]
    ends = dict(zip(template(names.notation, "W").slots, units))
    raise TutorError(f"no weight goes from unit {ends['from']} to unit {ends['to']}.")


def goes_by_units(names: "LayerNames", meaning: Meaning, pieces: Pieces) -> bool:
    """Whether the numbers are units': delta[6], or delta6 where it cannot mean a layer."""
    if not names.numbers_units:
        return False
    if pieces.number is None:
        return True
    return not pieces.indices and (meaning.is_threshold or pieces.number > names.network.n)


def placed(names: "LayerNames", ref: LayerRef, index: list[int]) -> LayerRef:
    """The entry at an index counted from 1. One number more than the value needs is the example's."""
    reason = absence(names.network, ref)
    if reason:
        raise TutorError(f"{reason}.")
    size = shape(names.network, ref)
    if KINDS[ref.kind].per_example and len(index) == len(size) + 1 and index[0] > 0:
        ref = ref.for_example(index[0] - 1)
        index = index[1:]
    fits = len(index) == len(size) and all(1 <= i <= most for i, most in zip(index, size))
    if index and not fits:
        whole = " × ".join(map(str, size)) if len(size) == 2 else count(sum(size) or 1, "number")
        raise TutorError(f"{names.typed(ref)} is {whole}, counted from 1.")
    return ref.at(*(i - 1 for i in index))


def look_up(names: "LayerNames", text: str) -> Name:
    pieces = split(text)
    meaning = meaning_of(names.notation.name, pieces.stem)
    kind = meaning.kind
    if KINDS[kind].parameter == "W" and len(pieces.indices) == 1 and re.search(TWO_LOW_DIGITS, text):
        pieces = pieces._replace(indices=list(divmod(pieces.indices[0], 10)))  # W₁₂ is printed with no comma

    if meaning.layer or not in_every_layer(kind):
        l, index = at_either_end(names, meaning, pieces)
    elif goes_by_units(names, meaning, pieces):
        l, index = by_units(names, kind, pieces.numbers)
    else:
        l, index = by_layer(names, kind, pieces), pieces.indices

    whole = LayerRef(kind, l)
    if meaning.is_matrix:
        biases = whole.of(whole.family.format("b"))
        if len(index) == 2 and index[1] == 0:
            return Name((placed(names, biases, index[:1]),))
        if not index and not absence(names.network, biases):
            return Name((biases, whole))
    ref = placed(names, whole, index)
    if meaning.is_threshold and not names.is_threshold(ref):
        raise TutorError(
            f"that layer has biases, not thresholds. If your book adds its θ, write {names.typed(ref)}."
        )
    # b6 is the bias itself, even where the screens show its threshold.
    return Name((ref,), names.sign(ref) if meaning.is_threshold or kind == "delta" else 1)


def read_name(names: "LayerNames", text: str) -> Name:
    """What the text stands for. Raises TutorError, with the cause, if nothing."""
    try:
        return look_up(names, text)
    except TutorError as cause:
        raise TutorError(f"{quoted(text)} names no value here: {cause}") from None
