"""How a number is shown."""

from math import floor, isfinite, isnan, log10


def is_plain(value: float, digits: int) -> bool:
    """Whether fixed decimals keep enough of its significant digits."""
    return max(10.0**-digits, min(1e-3, 10.0 ** (3 - digits))) <= abs(value) < 1e7


def show(value: float, digits: int = 4) -> str:
    """0.6457, −0.6 or 4.386e-4. Zeros are dropped from the end only where the value is exact."""
    value = float(value)
    if not isfinite(value):
        return "undefined" if isnan(value) else "∞" if value > 0 else "−∞"
    size = abs(value)
    text = f"{size:.{digits}f}"
    if not is_plain(size, digits) and (size >= 1e7 or abs(float(text) - size) > 1e-14 * size):
        text = f"{size:.{max(digits - 1, 1)}e}"
    mantissa, e, power = text.partition("e")
    if "." in mantissa and abs(float(text) - size) <= 1e-14 * size:
        mantissa = mantissa.rstrip("0").rstrip(".")
    return ("−" if value < 0 else "") + mantissa + (f"e{int(power)}" if e else "")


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
    leading = floor(log10(abs(value))) + 1 if abs(value) >= 1e7 else 0  # there, digits are significant ones
    return min(17, digits + max(0, leading - floor(log10(abs(change)))))


def percent(share: float) -> str:
    """Never 100% for nearly all."""
    return f"{min(share, 0.999) if share < 1 else 1:.1%}".replace(".0%", "%")


def count(number: int, noun: str) -> str:
    """'1 bias', '3,000 epochs'."""
    return f"{number:,} {noun}" + ("" if number == 1 else "es" if noun.endswith("s") else "s")
