"""What if: `--set` for a scenario's keys, and for the values that an update starts from."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from ..engine.descent import State
from ..errors import TutorError, quoted
from ..inputs.numbers import read_whole
from ..inputs.yaml_fields import array, folded, items
from ..inputs.yaml_tree import Node, option_tree
from ..models.layered.names import LayerNames
from ..models.layered.value_kinds import LayerRef, in_layers, shape
from .model import Examples, Scenario, check_targets, draws_inputs
from .reader import KEYS, read_scenario

# Setting one of these keys drops the file's other way of giving the same numbers.
REPLACES = {
    "weights": ("weightsfrom",),
    "weightsfrom": ("weights",),
    "biases": ("thresholds",),
    "thresholds": ("biases",),
    "theta": ("weights", "weightsfrom", "biases", "thresholds"),
}


def split_setting(setting: str) -> tuple[str, Node]:
    name, _, text = setting.partition("=")
    if not name.strip() or not text.strip():
        raise TutorError(f"--set {quoted(setting)} must be NAME=VALUE, such as training.learning_rate=0.1.")
    option = f"--set {quoted(setting)}"
    is_text = folded(name) in ("title", "notes")
    return name.strip(), option_tree(option, "x")._replace(value=text) if is_text else option_tree(
        option, text
    )


def sets(setting: str, key: str) -> bool:
    return folded(setting.partition("=")[0]) == folded(key)


def is_key(setting: str) -> bool:
    name = setting.partition("=")[0]
    return "." in name or folded(name) in map(folded, KEYS)


def put(node: Node | None, path: Sequence[str], value: Node) -> Node:
    """A copy of the tree with one value changed. An alias may share the original, so that stays as it is."""
    if not path:
        return value
    node = node or value._replace(value=None)
    if isinstance(node.value, list) or (node.value and path[0].isdigit()):
        children = list(items(node))
        try:
            chosen = (
                range(len(children) - 1)
                if path[0] == "hidden"
                else [read_whole(path[0], 1, len(children)) - 1]
            )
        except TutorError as cause:
            raise value.error(str(cause)) from None
        if not chosen:
            raise value.error("there is no hidden layer.")
        for k in chosen:
            children[k] = put(children[k], path[1:], value)
        return node._replace(value=children)
    if isinstance(node.value, str):
        raise value.error(f"the key before {quoted(path[0])} holds one value, and has no keys of its own.")
    replaced = REPLACES.get(folded(path[0]), ())
    keys = {key: child for key, child in (node.value or {}).items() if folded(key) not in replaced}
    key = next((key for key in keys if folded(key) == folded(path[0])), path[0])
    return node._replace(value={**keys, key: put(keys.get(key), path[1:], value)})


def why_idle(scenario: Scenario, key: str, varied: bool) -> str:
    """Why this key can have no effect; empty if it can. `varied` says that a variant follows."""
    section, *rest = key.split(".")
    frozen = any(layer.bias == "frozen" for layer in scenario.network.layers.values())
    for word in rest if section == "layers" else ():
        if word in REPLACES and (varied or (scenario.redraw and not (frozen and word[0] != "w"))):
            return "the parameters are drawn afresh. To change one afterwards, write --set 'W1[1,2]=0.3'"
    if varied and section == "examples" and "x" in rest and draws_inputs(scenario.examples):
        return "a variant draws its own inputs. To change them afterwards, write --set 'x=[1,2]'"
    if section == "init" and not scenario.redraw and (varied or not scenario.drawn):
        source = "comes from the variant" if varied else "is given in the file"
        return f"every weight {source}. Add --set init.redraw=true to draw them afresh"
    if key == "init.seed" and scenario.init.method == "constant":
        return "the method `constant` draws nothing"
    if key == "regularization.form" and not scenario.network.lam:
        return "lambda is 0"
    if key in ("training.shuffle", "training.seed") and scenario.data.per_epoch == 1:
        return "every update takes all the examples. Set training.batch_size too"
    return "training.shuffle is off" if key == "training.seed" and scenario.shuffle is None else ""


def with_keys(
    tree: Node, path: Path, settings: Iterable[str], varied: bool = False, examples: Examples | None = None
) -> Scenario:
    """The scenario with these keys changed. Give its `examples` if they are known, to save reading them."""
    changes = [
        (re.split(r"[.\[\]]+", name.rstrip("]")), value) for name, value in map(split_setting, settings)
    ]
    for keys, value in changes:
        if len(keys) > 6:
            raise value.error("no key lies that deep.")
        tree = put(tree, keys, value)
    scenario = read_scenario(tree, path, examples)
    for keys, value in changes:
        reason = why_idle(scenario, ".".join(map(folded, keys)), varied)
        if reason:
            raise value.error(f"this can have no effect, since {reason}.")
    return scenario


def with_value(
    scenario: Scenario, state: State, names: LayerNames, rows: Sequence[int], focus: int, setting: str
) -> tuple[Scenario, State]:
    """The two with a parameter, or an example's x or y, changed. `rows` place the batch in the data."""
    text, node = split_setting(setting)
    sections = {
        "learningrate": "training",
        "epochs": "training",
        "optimizer": "training",
        "lambda": "regularization",
    }
    section = sections.get(folded(text))
    if section:
        raise node.error(f"write {section}.{text}.")
    name, network = names.read(text), scenario.network
    ref = in_layers(name.ref)
    if ref.layer and ref.kind not in ("W", "b", "y"):
        raise node.error("that value is computed. You can set a weight, a bias, x or y.")
    whole = LayerRef("Theta", ref.layer) if len(name.parts) > 1 else ref
    size = (1,) if ref.index else shape(network, whole)
    shared = ref.kind == "b" and network.layers[ref.layer].shares_bias
    given = name.sign * array(node, text, (1,) if shared and len(items(node)) == 1 else size) + 0.0
    where = ref.position or ...
    if ref.kind in ("a", "y"):
        example = ref.example_or(focus)
        if example >= len(rows):
            raise node.error(f"the batch has no example {example + 1}.")
        x, y = scenario.examples.x.copy(), scenario.examples.y.copy()
        (x if ref.kind == "a" else y)[rows[example]][where] = given.squeeze()
        check_targets(y, network.loss, lambda row, message: node.error(message))
        return replace(scenario, examples=scenario.examples._replace(x=x, y=y, edited=True)), state
    theta = state.theta.copy()
    W, b = (by_layer[ref.layer] for by_layer in network.unpack(theta))
    if len(name.parts) > 1:
        b[:, 0], W[:] = given[:, 0], given[:, 1:]
    else:
        (W if ref.kind == "W" else b[:, 0])[... if shared else where] = (
            given.squeeze() if ref.index else given
        )
    if network.layers[ref.layer].shares_bias and b.min() != b.max():
        raise node.error("a shared bias is one value for the whole layer.")
    return scenario, state._replace(theta=theta)
