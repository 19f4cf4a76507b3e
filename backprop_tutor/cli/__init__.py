"""The `tutor` command. Nothing here imports NumPy or Rich until a command runs, so that help is instant."""

import atexit
import gc
import os
import sys
from typing import Any

import click

from ..errors import TutorError, printable
from . import lesson_commands, marking_commands, scenario_commands


class Tutor(click.Group):
    """Turns what can go wrong into a message and an exit status."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        """As a whole program. Searching the imports for garbage would take a tenth of a short run."""
        gc.set_threshold(200_000)
        atexit.register(gc.freeze)
        for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
            if getattr(sys, name) is None:  # it was closed before the program began
                setattr(sys, name, open(os.devnull, mode, encoding="utf-8"))  # noqa: SIM115
        for stream in (sys.stdout, sys.stderr):
            if hasattr(stream, "reconfigure"):
                stream.reconfigure(errors="backslashreplace")
        return self.main(*args, **kwargs)

    def invoke(self, ctx: click.Context) -> None:
        try:
            super().invoke(ctx)
            sys.stdout.flush()
        except KeyboardInterrupt:
            ctx.exit(130)
        except (TutorError, MemoryError, OSError) as error:
            if isinstance(error, OSError):  # drop what is left to print, or Python would try again at exit
                os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            if isinstance(error, BrokenPipeError):
                ctx.exit(0)
            from .output import for_stream

            message = "There is not enough memory for this." if isinstance(error, MemoryError) else str(error)
            click.echo(for_stream(printable(f"Error: {message}"), sys.stderr), err=True)
            ctx.exit(2)


@click.group(cls=Tutor, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="backprop-tutor")
def main() -> None:
    """Backpropagation, one number at a time.

    Start with `tutor run one-step`. A SCENARIO is a YAML file or a name from `tutor list`. Left out, it is
    the one last named in this folder.
    """


for command in (
    lesson_commands.run,
    lesson_commands.step,
    lesson_commands.gradcheck,
    lesson_commands.explain,
    lesson_commands.train,
    marking_commands.check,
    marking_commands.quiz,
    scenario_commands.list_,
    scenario_commands.new,
):
    main.add_command(command)
