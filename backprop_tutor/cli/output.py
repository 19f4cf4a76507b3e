"""Results on standard output or in a file; progress on standard error."""

import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

import click

from ..errors import printable
from ..render.formats import format_of

if TYPE_CHECKING:
    from ..notation.spans import Line
    from ..results import Result


class Printer:
    """Standard output. A pipe gets plain text, 80 columns wide, and need not wait for Rich to load."""

    def __init__(self) -> None:
        from ..render.terminal import layout_for, plain_text

        width = os.environ.get("COLUMNS", "")
        self.layout = layout_for(sys.stdout.encoding, min(int(width), 1000) if width.isdecimal() else 80)
        self.show: Callable[[Iterable[Line]], object] = lambda lines: sys.stdout.write(plain_text(lines))
        if sys.stdout.isatty() or os.environ.get("FORCE_COLOR"):
            from ..render.colour import Terminal

            terminal = Terminal()
            self.layout, self.show = layout_for(terminal.encoding, terminal.width), terminal.show


def is_interactive() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty() and os.environ.get("TERM") != "dumb"


def for_stream(text: str, stream: TextIO) -> str:
    from ..notation.print_ascii import text_in_ascii

    return text if "utf" in (stream.encoding or "").lower() else text_in_ascii(text)


def tell(message: str) -> None:
    click.echo(for_stream(printable(message), sys.stderr), err=True)


def check_output(
    format: str | None,
    output: Path | None,
    force: bool,
    inputs: Sequence[Path],
    beside: Path | None = None,
) -> None:
    """Refuse a bad -o before any long work, together with any file that is written `beside` it."""
    if output and not format:
        format_of(output)
    paths = [path for path in (output, beside) if path]
    if paths:
        from ..overwriting import check_outputs

        check_outputs(paths, inputs, force)


def emit(result: "Result", format: str | None, output: Path | None = None, force: bool = False) -> None:
    """Print or write the result, and exit with 1 if it found something wrong."""
    if output:
        result.export(output, format, force)
        tell(f"Wrote {output}.")
    elif format in (None, "terminal"):
        from ..render.terminal import parts

        printer = Printer()
        for lines in parts(result.document, printer.layout):
            printer.show(lines)
    else:
        # These formats are UTF-8 everywhere.
        click.echo(result.text(format).encode(errors="backslashreplace"), nl=False)
    if not result.ok:
        sys.stdout.flush()
        sys.exit(1)


@contextmanager
def progress_bar() -> Iterator[Callable[[float], None]]:
    """A bar that appears once a run has taken half a second, and clears itself."""
    start = drawn = time.monotonic()

    def erase() -> None:
        if drawn > start:
            click.echo(f"\r{'':58}\r", nl=False, err=True)

    def show(share: float) -> None:
        nonlocal drawn
        now = time.monotonic()
        if share >= 1:
            erase()
        elif now > max(start + 0.5, drawn + 0.1) and sys.stderr.isatty():
            click.echo(
                f"\rTraining [{'#' * int(25 * share):-<25}] {share:4.0%}  Ctrl-C stops", nl=False, err=True
            )
            drawn = now

    try:
        yield show
    finally:
        erase()
