"""A YAML tree as a checked Scenario."""

from dataclasses import replace
from pathlib import Path

from ..engine.gradcheck import DEFAULT_H
from ..engine.network import PENALTY_FORMS, Network
from ..engine.optimizers import OPTIMIZERS
from ..errors import TutorError
from ..inputs.yaml_fields import Fields, items, pick
from ..inputs.yaml_tree import Node
from ..models.layered.notations import NOTATIONS
from .examples import read_examples
from .layers import MOST_SEED, layer_fields, read_init, read_layers, read_loss, read_parameters
from .model import TINY, Examples, Scenario

KEYS = [
    "inputs",
    "title",
    "notes",
    "notation",
    "layers",
    "loss",
    "examples",
    "test_examples",
    "data",
    "focus",
    "init",
    "reduction",
    "regularization",
    "training",
    "gradcheck",
    "bug",
    "quiz",
]
SETTINGS = list(dict.fromkeys(name for optimizer in OPTIMIZERS.values() for name in optimizer.settings))
TRAINING_KEYS = ("learning_rate", "epochs", "batch_size", "shuffle", "seed", "optimizer", *SETTINGS)
MOST_EPOCHS, MOST_DIGITS = 10**9, 15


def mistake_id(text: str) -> str:
    from ..models.layered.mistakes import MISTAKES

    return pick(text, MISTAKES, "mistake")


def with_optimizer(network: Network, training: Fields) -> Network:
    optimizer = OPTIMIZERS[training.word("optimizer", OPTIMIZERS, "sgd")]
    training.idle(
        (name for name in SETTINGS if name not in optimizer.settings), "optimizer", f"with {optimizer.name}"
    )
    if optimizer.needs_rate and "learning_rate" not in training:
        raise training["optimizer"].error(f"{optimizer.name} needs a `learning_rate`, such as 0.01.")
    settings = {
        name: training.number(name, default, TINY)
        if name == "epsilon"
        else training.number(name, default, 0, 1)
        for name, default in optimizer.settings.items()
    }
    return replace(
        network,
        optimizer=optimizer,
        settings=settings,
        learning_rate=training.number("learning_rate", 0.5, 0),
    )


def read_scenario(tree: Node, path: Path, known: Examples | None = None) -> Scenario:
    """The checked scenario. `known` are its examples, if they have been read already."""
    if tree.value is None:
        raise TutorError(f"{tree.source.name} is empty. `tutor new FILE` writes a scenario to start from.")
    top = Fields(tree, "a scenario", KEYS)
    fields = layer_fields(top)
    layers = read_layers(top, fields)
    network = Network(layers, read_loss(top, layers[len(layers)]))
    examples = known or read_examples(top, path.parent, network.sizes, network.loss)
    m = len(examples.x)
    penalty = top.section("regularization", ("lambda", "form"))
    training = top.section("training", TRAINING_KEYS)
    network = replace(
        with_optimizer(network, training),
        examples=m,
        mean=top.word("reduction", ("mean", "sum"), "mean", {"average": "mean"}) == "mean",
        lam=penalty.number("lambda", None if "form" in penalty else 0.0, 0),
        penalty_form=penalty.word("form", PENALTY_FORMS, "lambda/2m"),
    )
    whole_set = training.text("batch_size", "all").lower() in ("all", "full")
    batch_size = m if whole_set else min(m, training.whole("batch_size", 1, 10**9))
    start = top.section("init", ("method", "seed", "epsilon", "value", "redraw"))
    init, quiz = read_init(start), top.section("quiz", ("ask", "digits"))
    theta, drawn = read_parameters(network, fields, init)
    return Scenario(
        path=path,
        tree=tree,
        title=top.text("title", path.stem),
        notes=top.text("notes"),
        notation=top.word("notation", NOTATIONS, "standard"),
        network=network,
        theta=theta,
        init=init,
        drawn=drawn,
        redraw=start.flag("redraw"),
        examples=examples,
        batch_size=batch_size,
        shuffle=training.whole("seed", 0, MOST_SEED, 0) if training.flag("shuffle") else None,
        epochs=training.whole("epochs", 1, MOST_EPOCHS, 1),
        focus=top.whole("focus", 1, m, 1) - 1,
        h=top.section("gradcheck", ("h",)).number("h", DEFAULT_H, TINY),
        bug="" if top.text("bug").lower() in ("", "none") else top.read("bug", mistake_id, None),
        ask=items(quiz["ask"]) if "ask" in quiz else (),
        quiz_digits=quiz.whole("digits", 1, MOST_DIGITS, 4),
    ).started()
