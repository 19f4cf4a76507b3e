"""From a scenario's name and the options to a Session: keys, then the variant, --after, and the values."""

import shlex
from dataclasses import replace
from pathlib import Path

from ..engine.descent import State, start
from ..errors import TutorError
from ..graph.expressions import Ref
from ..graph.values import first_difference
from ..inputs.yaml_tree import read_tree
from ..scenario.locating import find, is_data
from ..scenario.model import Scenario
from ..scenario.overrides import is_key, with_keys
from .options import Options, whole_number
from .session import Session

MOST_UPDATES = 10**9  # for --after
MOST_UPDATES_TRIED = 20  # to see whether a planted mistake changes anything


def first_effect(session: Session) -> Ref | None:
    """The first entry that the session's planted mistake changes in this update, if any."""
    assert session.planting
    return first_difference(session.right_values, session.planting.edit(session.m))


def refuse_idle_bug(session: Session) -> None:
    """Raise TutorError if the mistake changes nothing. Some show only in a later update, or another batch."""
    assert session.planting
    per_epoch = session.scenario.data.per_epoch
    later = session
    for _ in range(min(session.scenario.epochs * per_epoch, per_epoch + 1, MOST_UPDATES_TRIED)):
        if first_effect(later):
            return
        later = later.at(later.values.after)
    id = session.planting.mistake.id
    raise TutorError(
        f"The mistake {id} changes nothing in this scenario. `tutor explain {id}` shows one where it does."
    )


def state_after(session: Session, updates: int) -> State:
    """The State that so many updates of training reach."""
    from ..engine.training_run import Training

    training = Training(session.algorithm, session.scenario.data, session.state, updates, points=1)
    while not training.ending:
        training.advance()
    if training.ending == "diverged":
        raise TutorError(
            f"--after {updates:,} cannot be reached: training diverges after update {training.done:,}."
        )
    return training.state


def begin(name: str, scenario: Scenario, options: Options) -> Session:
    """The Session for a scenario whose keys have already been set."""
    plain = scenario
    if options.variant is not None:
        from ..scenario.variants import variant

        scenario = variant(scenario, str(options.variant))
    scenario = replace(scenario, plain=plain)
    values = [setting for setting in options.set if not is_key(setting)]
    options = options._replace(set=[setting for setting in options.set if is_key(setting)])

    state = start(scenario.network, scenario.theta)
    updates = whole_number("after", options.after, 0, MOST_UPDATES)
    if updates:
        state = state_after(Session(name, scenario, state, options._replace(example=None)), updates)
    session = Session(name, scenario, state, options)
    for setting in values:
        session = session.with_value(setting)
    if session.planting:
        refuse_idle_bug(session)
    return session


def begin_again(session: Session, options: Options) -> Session:
    """The Session under other options. The files are not read again, unless a key has changed."""
    if options.words() == session.options.words():
        return session
    scenario = session.scenario.plain or session.scenario
    keys = [setting for setting in options.set if is_key(setting) and setting not in session.options.set]
    if keys:
        scenario = with_keys(scenario.tree, scenario.path, keys)
    return begin(session.name, scenario, options)


def open_session(name: str, options: Options, folder: Path = Path()) -> Session:
    """The Session for a bundled scenario, or for a file whose path starts from `folder`."""
    path = find(name, folder)
    if is_data(path):
        raise TutorError(
            f"{path} is not a scenario, since it has no `layers`.\n"
            "If it holds data, this writes one for it:\n"
            f"    {shlex.join(['tutor', 'new', 'network.yaml', '--from', str(path)])}"
        )
    if folder != Path() and path.is_relative_to(folder):
        name = str(path)  # so that the commands that we print work from here
    keys = [setting for setting in options.set if is_key(setting)]
    return begin(name, with_keys(read_tree(path), path, keys, options.variant is not None), options)
