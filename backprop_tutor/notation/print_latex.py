"""Mathematics in LaTeX, from which the HTML's MathML is made too."""

import re
from functools import lru_cache

from .print_unicode import LEVEL, LOW, LOWERED, RAISED, subscript_of
from .symbols import Atom, Derivative, Maths, Symbol

SIGNS = {
    "α": r"\alpha ",
    "β": r"\beta ",
    "δ": r"\delta ",
    "ε": r"\varepsilon ",
    "η": r"\eta ",
    "θ": r"\theta ",
    "λ": r"\lambda ",
    "μ": r"\mu ",
    "σ": r"\sigma ",
    "Δ": r"\Delta ",
    "Θ": r"\Theta ",
    "−": "-",
    "·": r"\cdot ",
    "×": r"\times ",
    "⊙": r"\odot ",
    "∂": r"\partial ",
    "Σ": r"\sum\nolimits ",
    "√": r"\surd ",
    "′": "'",
    "″": "''",
    "‴": "'''",
    "ŷ": r"\hat{y}",
    "½": r"\tfrac{1}{2}",
    "¼": r"\tfrac{1}{4}",
    "←": r"\leftarrow ",
    "→": r"\rightarrow ",
    "≈": r"\approx ",
    "≠": r"\neq ",
    "≤": r"\leq ",
    "≥": r"\geq ",
    "±": r"\pm ",
    "∞": r"\infty ",
    "‖": r"\|",
    "…": r"\ldots ",
    "⋮": r"\vdots ",
}
RESERVED = {sign: f"\\{sign}" for sign in "%&#_{}$"} | dict.fromkeys("\\^~", " ")
SPELLINGS = str.maketrans(SIGNS | RESERVED)
OPERATORS = tuple("=+−·⊙/")  # LaTeX puts its own space around these
PIECES = re.compile(
    r"(?P<digits>\d(?:\.\d+)?)e(?P<exponent>-?\d+)"
    f"|(?P<raised>{RAISED})|(?P<lowered>{LOWERED})"
    r"|(?P<before> ?)(?P<word>[A-Za-z]{2,}:?)(?P<after> (?![=+−·⊙)/]))?"
    r"|.",
    re.S,
)


def superscript(text: str) -> str:
    return "^{" + text.replace("T", r"\top") + "}"


def piece_in_latex(piece: re.Match[str]) -> str:
    earlier = piece.string[: piece.start()]
    if piece["digits"]:
        return rf"{piece['digits']}{{\times}}10^{{{piece['exponent']}}}"
    if piece["raised"]:
        beside = "{}" if earlier.endswith(tuple(LOW)) else ""
        return beside + superscript(piece["raised"].translate(LEVEL))
    if piece["lowered"]:
        return f"_{{{piece['lowered'].translate(LEVEL)}}}"
    if piece["word"]:  # upright, and with the spaces that mathematics would drop
        before = r"\ " if piece["before"] and not earlier.endswith(OPERATORS) else ""
        after = r"\ " if piece["after"] else ""
        return rf"{before}\mathrm{{{piece['word']}}}{after}"
    return piece[0].translate(SPELLINGS)


@lru_cache(maxsize=4096)
def text_in_latex(text: str) -> str:
    """Signs, numbers and words, for LaTeX's mathematics mode."""
    return PIECES.sub(piece_in_latex, text)


def symbol_in_latex(symbol: Symbol) -> str:
    latex = text_in_latex(symbol.base)
    subscript = subscript_of(symbol).translate(SPELLINGS)
    if not subscript:
        above = symbol.superscript + symbol.power
        return latex + superscript(above) if above else latex
    if symbol.superscript:
        latex += superscript(symbol.superscript)
    latex += f"_{{{subscript}}}"
    if symbol.power:
        latex += "{}" + superscript(symbol.power)
    return latex


def atom_in_latex(atom: Atom, stacked: bool) -> str:
    if isinstance(atom, Symbol):
        return symbol_in_latex(atom)
    if isinstance(atom, Derivative):
        top = rf"\partial {symbol_in_latex(atom.top)}"
        bottom = rf"\partial {symbol_in_latex(atom.bottom)}"
        return rf"\frac{{{top}}}{{{bottom}}}" if stacked else f"{top}/{bottom}"
    return text_in_latex(atom)


def to_latex(maths: Maths, stacked: bool = False) -> str:
    """Such as W^{(2)}_{12}. With `stacked`, a derivative is a fraction."""
    return "".join([atom_in_latex(atom, stacked) for atom in maths])
