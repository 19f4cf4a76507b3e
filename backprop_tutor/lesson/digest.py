"""A large network's lesson in a few screens: each step keeps its rule, its excerpt and its summary."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise

from ..document import Block, Code, Diagram, Paragraph, Step, Worked, say
from .parts import IN_FULL
from .view import View

MOST_PARAMETERS = 1000


def wants_digest(v: View) -> bool:
    """A deep, narrow network has many steps, but each can still be followed by hand."""
    return v.network.size > MOST_PARAMETERS and max(v.network.sizes) > IN_FULL


def essentials(step: Step) -> Iterator[Block]:
    has_cost = any(ref.kind.startswith("loss") for ref in step.results)
    for block, following in pairwise([*step.blocks(), None]):
        if isinstance(block, Paragraph):
            if block.style in ("good", "warning") or isinstance(following, Code):
                yield block
        elif isinstance(block, Worked):
            if has_cost and not block.name.text.endswith("E"):  # the table has each E
                yield block._replace(sides=block.sides[-1:])
        elif block and not isinstance(block, Diagram):
            yield block


def opening(v: View, step: Step) -> Iterator[Block]:
    yield from step.blocks()
    yield say("This network is large, so each step below is cut short. For the worked lines and the notes:")
    yield Code(v.command("step"))


def digest(v: View, steps: Sequence[Step]) -> list[Step]:
    first, *rest = steps
    return [
        first._replace(build=partial(opening, v, first)),
        *(step._replace(build=partial(essentials, step)) for step in rest),
    ]
