"""Mathematics is written once, in Unicode. This spells it in ASCII and in LaTeX."""

import re
import unicodedata
from functools import lru_cache

SUB, SUP = "₀₁₂₃₄₅₆₇₈₉ᵢⱼₖₑ", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ˡⁿᵗᵀ"
PLAIN_SUB, PLAIN_SUP = "0123456789ijke", "0123456789+-()lntT"
LOWER, RAISE = str.maketrans(PLAIN_SUB, SUB), str.maketrans(PLAIN_SUP, SUP)
LEVEL = str.maketrans(SUB + SUP, PLAIN_SUB + PLAIN_SUP)
SUBSCRIPT = f"[{SUB}]+(?:,[{SUB}]+)?"

GREEK = {"α": "alpha", "β": "beta", "δ": "delta", "ε": "epsilon", "η": "eta", "θ": "theta", "λ": "lambda"}
GREEK |= {"μ": "mu", "σ": "sigma", "Δ": "Delta", "Θ": "Theta"}
# Each sign in ASCII and in LaTeX.
SIGNS = {
    **{letter: (name, f"\\{name} ") for letter, name in GREEK.items()},
    "ε": ("epsilon", r"\varepsilon "),
    "−": ("-", "-"),
    "·": ("*", r"\cdot "),
    "×": ("x", r"\times "),
    "⊙": (".*", r"\odot "),
    "∂": ("d", r"\partial "),
    "Σ": ("sum", r"\Sigma "),
    "√": ("sqrt", r"\surd "),
    "′": ("'", "'"),
    "″": ("''", "''"),
    "‴": ("'''", "'''"),
    "ŷ": ("yhat", r"\hat{y}"),
    "½": ("1/2", r"\tfrac{1}{2}"),
    "¼": ("1/4", r"\tfrac{1}{4}"),
    "←": ("<-", r"\leftarrow "),
    "→": ("->", r"\rightarrow "),
    "≈": ("~", r"\approx "),
    "≠": ("!=", r"\neq "),
    "≤": ("<=", r"\leq "),
    "≥": (">=", r"\geq "),
    "±": ("+/-", r"\pm "),
    "∞": ("inf", r"\infty "),
    "‖": ("||", r"\|"),
    "…": ("...", r"\ldots "),
    "⋮": (":", r"\vdots "),
}
TO_ASCII = {ord(sign): plain for sign, (plain, _) in SIGNS.items()}
TO_ASCII |= str.maketrans("–—‘’“”", "--''\"\"")  # type: ignore[arg-type]
TO_LATEX = {ord(sign): latex for sign, (_, latex) in SIGNS.items()}
TO_LATEX |= {ord(sign): f"\\{sign}" for sign in "%&#_{}$"} | dict.fromkeys(map(ord, "\\^~"), " ")


@lru_cache(maxsize=1024)
def subscript(*index: int | str) -> str:
    """₁₂ for (1, 2), but ₁,₁₂ for (1, 12)."""
    parts = [str(i) for i in index]
    return ("," if any(len(part) > 1 for part in parts) else "").join(parts).translate(LOWER)


def superscript(text: int | str) -> str:
    return str(text).translate(RAISE)


def to_ascii(text: str) -> str:
    """W⁽²⁾₁₂ becomes W2[1,2], which is also how it is typed."""
    if text.isascii():
        return text
    text = re.sub(f"(β|log)({SUBSCRIPT})", lambda m: m[1] + m[2].translate(LEVEL), text)
    text = re.sub(f"([WΘΔDw](?:⁽[{SUP}]+)?[{SUB}])([{SUB}])(?![{SUB}]|,[{SUB}])", r"\1,\2", text)
    text = re.sub("⁽([⁰¹²³⁴-⁹]+)⁾", lambda m: m[1].translate(LEVEL), text)
    text = re.sub(f"⁽[{SUP}]*?⁾", lambda m: m[0].translate(LEVEL), text)
    text = re.sub(f"[{SUP}]+", lambda m: f"^{m[0].translate(LEVEL)}", text)
    text = re.sub(SUBSCRIPT, lambda m: f"[{m[0].translate(LEVEL)}]", text)
    letters = unicodedata.normalize("NFKD", text.translate(TO_ASCII))
    bare = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return bare.encode("ascii", "backslashreplace").decode()


def to_latex(text: str, fractions: bool = False) -> str:
    """The same in LaTeX's mathematics mode. With `fractions`, a derivative is stacked."""
    derivative = f"∂(?P<top>\\w[{SUB}{SUP}]*(?:,[{SUB}]+)?)/∂(?P<bottom>\\w[{SUP}]*(?:{SUBSCRIPT})?)"
    scientific = r"(?P<digits>\d(?:\.\d+)?)e(?P<power>-?\d+)"
    scripts = f"(?P<up>[{SUP}]+)|(?P<down>{SUBSCRIPT})"
    words = "(?P<before> ?)(?P<word>[A-Za-z]{2,}:?)(?P<after> (?![=+−·⊙)/]))?"

    def spell(m: re.Match[str]) -> str:
        if m["top"]:
            top, bottom = (rf"\partial {to_latex(m[part])}" for part in ("top", "bottom"))
            return rf"\frac{{{top}}}{{{bottom}}}" if fractions else f"{top}/{bottom}"
        if m["digits"]:
            return rf"{m['digits']}{{\times}}10^{{{m['power']}}}"
        if m["up"]:
            return (
                "{}" * text[: m.start()].endswith(tuple(SUB))
                + "^{"
                + m["up"].translate(LEVEL).replace("T", r"\top")
                + "}"
            )
        if m["down"]:
            return f"_{{{m['down'].translate(LEVEL)}}}"
        if m["word"]:
            follows_operator = text[: m.start()].endswith(tuple("=+−·⊙/"))
            before = r"\ " if m["before"] and not follows_operator else ""
            return rf"{before}\mathrm{{{m['word']}}}" + (r"\ " if m["after"] else "")
        return r"\sum\nolimits " if m[0] == "Σ" else m[0].translate(TO_LATEX)

    return re.sub(f"{derivative}|{scientific}|{scripts}|{words}|.", spell, text, flags=re.S)
