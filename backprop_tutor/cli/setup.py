"""The commands that get you started: list and new."""

from pathlib import Path
from typing import Any

import click

from ..files import check_target, decode, write_text
from ..scenario.finding import BUNDLED, COURSE
from . import options
from .output import emit, tell


@click.command("list")
@click.option("--mistakes", is_flag=True, help="List the mistakes that `check` names and --bug plants.")
@options.output
def list_(mistakes: bool, format: str | None, output: Path | None) -> None:
    """List the bundled scenarios."""
    from ..api import alone
    from ..document import Code, Step, literal, say, table
    from ..formulas.mistakes import MISTAKES, SLIPS
    from ..scenario.tree import read_tree

    if mistakes:
        found = {id: entry.story for id, entry in (*MISTAKES.items(), *SLIPS.items())}
        blocks: list[Any] = [say(f"`{id}`: {story}", style="item") for id, story in found.items()]
        blocks += [say("To see one worked through:"), Code("tutor explain one-path-only")]
    else:
        found = {name: read_tree(BUNDLED / f"{name}.yaml").value["title"].value for name in COURSE}
        blocks = [
            table(["name", "lesson"], ([literal(name, "code"), title] for name, title in found.items()))
        ]
        blocks += [say("They are in order. To begin:"), Code(f"tutor run {COURSE[0]}")]
    what = "mistakes" if mistakes else "scenarios"
    emit(alone(Step(what.capitalize(), lambda: blocks), {what: found}), format, output)


@click.command()
@click.argument("file", type=options.FILE)
@click.option(
    "--from",
    "source",
    metavar="SCENARIO",
    shell_complete=options.complete_scenario,
    help="The scenario to start from.",
)
@options.force
def new(file: Path, source: str | None, force: bool) -> None:
    """Write a commented file to edit."""
    from ..lesson.view import open_view
    from ..scenario.writer import scenario_text

    scenario = open_view(source or str(BUNDLED / "template.yaml")).scenario
    check_target(file, scenario.files, force)
    own_data = scenario.examples.file and scenario.examples.file.parent not in (BUNDLED, file.parent)
    write_text(
        file,
        scenario_text(scenario, scenario.theta, file.parent)
        if own_data
        else decode(scenario.tree.source.raw),
    )
    tell(f"Wrote {file}. Edit it, then: tutor run {file}")
