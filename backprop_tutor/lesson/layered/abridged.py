"""A large network's lesson in a few screens: each step keeps its rule, its excerpt and its summary."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise

from ...document import Block, Code, Diagram, Paragraph, Step, Worked, say
from ...engine.network import Network
from .pen import LayerPen
from .tables import IN_FULL

MOST_PARAMETERS = 1000
COSTS = ("penalty", "loss", "penalty_new", "loss_new")  # no table has these, so their results stay


def is_too_long(network: Network) -> bool:
    """Whether to abridge. A deep, narrow network has many steps, but each can still be followed by hand."""
    return network.size > MOST_PARAMETERS and max(network.sizes) > IN_FULL


def essentials(step: Step) -> Iterator[Block]:
    for block, following in pairwise([*step.blocks(), None]):
        if isinstance(block, Paragraph):
            if block.style in ("good", "warning") or isinstance(following, Code):
                yield block
        elif isinstance(block, Worked):
            if block.ref and block.ref.name in COSTS:
                yield block._replace(sides=block.sides[-1:])
        elif block and not isinstance(block, Diagram):
            yield block


def opening(pen: LayerPen, step: Step) -> Iterator[Block]:
    yield from step.blocks()
    yield say("This network is large, so each step below is cut short. For the worked lines and the notes:")
    yield Code(pen.command("step"))


def abridged(pen: LayerPen, steps: Sequence[Step]) -> list[Step]:
    """The first step whole, and the others cut short."""
    first, *rest = steps
    return [
        first._replace(build=partial(opening, pen, first)),
        *(step._replace(build=partial(essentials, step)) for step in rest),
    ]
