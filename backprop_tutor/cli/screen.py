"""The whole terminal window and its keys, handed back as they were found."""

import os
import re
import signal
import sys
import time
from codecs import getincrementaldecoder
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import click
from rich.console import Console, ScreenContext
from rich.control import Control

from ..notation.spans import Line, Span
from ..render.colour import Terminal, segments
from ..render.line_breaks import width_of
from ..render.terminal import layout_for
from ..render.text_layout import Layout

# Named keys, as Unix terminals and Windows send them.
NAMES = {
    "up": ("\x1b[A", "\x1bOA", "\xe0H", "\x00H"),
    "down": ("\x1b[B", "\x1bOB", "\xe0P", "\x00P"),
    "right": ("\x1b[C", "\x1bOC", "\xe0M", "\x00M"),
    "left": ("\x1b[D", "\x1bOD", "\xe0K", "\x00K"),
    "pageup": ("\x1b[5~", "\xe0I", "\x00I"),
    "pagedown": ("\x1b[6~", "\xe0Q", "\x00Q"),
    "home": ("\x1b[H", "\x1bOH", "\x1b[1~", "\xe0G"),
    "end": ("\x1b[F", "\x1bOF", "\x1b[4~", "\xe0O"),
    "enter": ("\r", "\n"),
    "backspace": ("\x7f", "\x08"),
    "escape": ("\x1b",),
}
KEYS = {code: name for name, codes in NAMES.items() for code in codes}
Reader = Callable[[float], list[str]]

if sys.platform == "win32":
    import msvcrt

    @contextmanager
    def keyboard() -> Iterator[Reader]:
        def read(seconds: float) -> list[str]:
            deadline = time.monotonic() + seconds
            while not msvcrt.kbhit() and time.monotonic() < deadline:
                time.sleep(0.005)
            return [click.getchar()] if msvcrt.kbhit() else []

        yield read

else:
    import select
    import termios
    import tty

    @contextmanager
    def keyboard() -> Iterator[Reader]:
        """click.getchar() would drop the keys pressed while a screen is drawn, and cannot time out."""
        fd, decoder = sys.stdin.fileno(), getincrementaldecoder(sys.stdin.encoding)("replace")
        before = termios.tcgetattr(fd)

        def read(seconds: float) -> list[str]:
            if not select.select([fd], [], [], seconds)[0]:
                return []
            typed = os.read(fd, 4096)
            if not typed:
                raise KeyboardInterrupt  # the terminal has gone
            return re.findall(r"\x1b\[[\d;]*[~A-Z]|\x1bO[A-Z]|.", decoder.decode(typed), re.S)

        try:
            tty.setcbreak(fd, termios.TCSANOW)
            mode = termios.tcgetattr(fd)
            mode[-1][termios.VSUSP] = 0  # Ctrl-Z would leave the shell on our screen
            termios.tcsetattr(fd, termios.TCSANOW, mode)
            yield read
        finally:
            termios.tcsetattr(fd, termios.TCSADRAIN, before)


class Screen:
    def __init__(self, console: Console, window: ScreenContext, read: Reader) -> None:
        self.console, self.window, self.read = console, window, read
        self.waiting: list[str] = []
        self.size = console.size

    def layout(self, reserved: int) -> Layout:
        """For the window as it is now, less some lines."""
        self.size = self.console.size
        return layout_for(self.console.encoding, self.size.width, max(self.size.height - reserved, 4))

    def draw(self, body: Sequence[Line], footer: Sequence[Line]) -> None:
        room = max(self.size.height - len(footer), 0)
        with self.console:  # one write, over the old frame
            self.console.control(Control.home())
            self.window.update(segments([*body[:room], *[()] * (room - len(body)), *footer]))

    def key(self, seconds: float | None = None) -> str | None:
        """The next key, "resize" if the window has changed, or None once the time is up."""
        while not self.waiting:
            if self.console.size != self.size:
                return "resize"
            self.waiting += self.read(0.05 if seconds is None else seconds)
            if seconds is not None and not self.waiting:
                return None
        code = self.waiting.pop(0)
        return KEYS.get(code, code)

    def ask(self, prompt: str, redraw: Callable[[Line], None]) -> str:
        """A line typed in the footer; empty after Escape."""
        text = ""
        while True:
            room = self.console.width - len(prompt) - 3
            shown = next(
                text[k:]
                for k in range(max(len(text) - room, 0), len(text) + 1)
                if width_of([Span(text[k:])]) <= max(room, 0)
            )
            if not self.waiting:
                redraw((Span(f"{prompt} ", "strong"), Span(shown), Span("_", "quiet")))
            key = self.key() or ""
            if key in ("enter", "escape"):
                return text.strip() if key == "enter" else ""
            if key == "\x15":  # Ctrl-U
                text = ""
            elif key == "backspace":
                text = text[:-1]
            elif len(key) == 1 and key.isprintable():
                text += key


@contextmanager
def full_screen() -> Iterator[Screen]:
    terminal = Terminal()
    before = signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))  # unwinds, and so restores the terminal
    try:
        with keyboard() as read, terminal.screen() as window:
            yield Screen(terminal, window, read)
    finally:
        signal.signal(signal.SIGTERM, before)
