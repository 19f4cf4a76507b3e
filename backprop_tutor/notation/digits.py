"""How a number is shown."""

from math import floor, isfinite, isnan, log10

LARGE = 1e7  # from here on, a number is shown with a power of ten
SMALL = 1e-3  # and below here, unless the decimals asked for keep enough of it
KEPT_DIGITS = 3  # that a small number must keep, to be shown with fixed decimals
EXACT = 1e-14  # a number this near its digits, as a share of its size, is those digits
ALL_DIGITS = 17  # that a 64-bit number has


def is_plain(value: float, digits: int) -> bool:
    """Whether fixed decimals keep enough of its significant digits."""
    smallest = max(10.0**-digits, min(SMALL, 10.0 ** (KEPT_DIGITS - digits)))
    return smallest <= abs(value) < LARGE


def is_exact(text: str, size: float) -> bool:
    return abs(float(text) - size) <= EXACT * size


def show(value: float, digits: int = 4) -> str:
    """0.6457, −0.6 or 4.386e-4. Zeros are dropped from the end only where the value is exact."""
    value = float(value)
    if isnan(value):
        return "undefined"
    sign = "−" if value < 0 else ""
    size = abs(value)
    if not isfinite(size):
        return f"{sign}∞"
    text = f"{size:.{digits}f}"
    if not is_plain(size, digits) and (size >= LARGE or not is_exact(text, size)):
        text = f"{size:.{max(digits - 1, 1)}e}"
    mantissa, _, power = text.partition("e")
    if "." in mantissa and is_exact(text, size):
        mantissa = mantissa.rstrip("0").rstrip(".")
    return f"{sign}{mantissa}e{int(power)}" if power else f"{sign}{mantissa}"


def rounded(value: float, digits: int) -> float:
    """The number that `show` shows."""
    return float(show(value, digits).replace("−", "-")) if isfinite(value) else value


def last_place(value: float, digits: int) -> float:
    """One unit in the last place that `show` shows."""
    if is_plain(value, digits) or not value:
        return 10.0**-digits
    return 10.0 ** (floor(log10(abs(value))) - max(digits - 1, 1))


def digits_to_subtract(value: float, change: float, digits: int) -> int:
    """How many digits `value` needs, for a change in it to show with this many significant ones."""
    if not (isfinite(value + change) and change):
        return digits
    leading = floor(log10(abs(value))) + 1 if abs(value) >= LARGE else 0  # there, digits are significant ones
    return min(ALL_DIGITS, digits + max(0, leading - floor(log10(abs(change)))))


def percent(share: float) -> str:
    """Such as 12.5% or 50%, and never 100% for nearly all."""
    if share < 1:
        return f"{min(share, 0.999):.1%}".replace(".0%", "%")
    return "100%"


def count(number: int, noun: str) -> str:
    """Such as '1 bias' or '3,000 epochs'."""
    if number == 1:
        return f"1 {noun}"
    ending = "es" if noun.endswith("s") else "s"
    return f"{number:,} {noun}{ending}"
