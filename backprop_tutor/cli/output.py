"""Results on standard output or in a file; progress on standard error."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

import click

from ..errors import printable
from ..files import check_target
from ..render.formats import format_of

if TYPE_CHECKING:
    from rich.console import Console

    from ..results import Result


def console() -> "Console":
    from rich.console import Console

    class Unswallowing(Console):
        def on_broken_pipe(self) -> None:
            raise BrokenPipeError

    # Piped output does not depend on the size of the window that it was started from.
    return Unswallowing(width=None if sys.stdout.isatty() or "COLUMNS" in os.environ else 80)


def is_interactive() -> bool:
    return (
        sys.stdin is not None
        and sys.stdin.isatty()
        and sys.stdout.isatty()
        and os.environ.get("TERM") != "dumb"
    )


def for_stream(text: str, stream: TextIO) -> str:
    from ..formulas.spelling import to_ascii

    return text if "utf" in (stream.encoding or "").lower() else to_ascii(text)


def tell(message: str) -> None:
    click.echo(for_stream(printable(message), sys.stderr), err=True)


def check_output(format: str | None, output: Path | None) -> None:
    """Refuse a bad -o before any long work."""
    if output:
        check_target(output)
        if not format:
            format_of(output)


def emit(result: "Result", format: str | None, output: Path | None) -> None:
    """Print or write the result, and exit with 1 if it found something wrong."""
    if output:
        result.export(output, format)
        tell(f"Wrote {output}.")
    elif format in (None, "terminal"):
        from ..render.terminal import show

        show(result.document, console())
    else:
        click.echo(
            result.text(format).encode(errors="backslashreplace"), nl=False
        )  # these formats are UTF-8 everywhere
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
