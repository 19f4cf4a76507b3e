"""A scenario as YAML that reads back to the same bits."""

import os
import re
from pathlib import Path

import yaml

from ..engine.array_helpers import Array
from ..errors import TutorError
from ..files import YAML_MEGABYTES, decode, real
from ..inputs.yaml_fields import Fields, folded
from ..inputs.yaml_tree import MOST_VALUES, Node
from ..overwriting import check_outputs, write_output
from .locating import BUNDLED
from .model import Examples, Scenario
from .reader import KEYS, SETTINGS


def scalar_text(text: str) -> str:
    if (
        re.fullmatch(r"[\w/+.-]+( [\w/+.-]+)*", text, re.ASCII)
        and text.lower() not in ("null", "-")
        and text[:2] != "- "
    ):
        return text
    return yaml.dump(text, default_style='"', allow_unicode=True, width=10**9).strip()


def flow(node: Node) -> str:
    if isinstance(node.value, list):
        return f"[{', '.join(map(flow, node.value))}]"
    if isinstance(node.value, dict):
        pairs = (
            f"{scalar_text(key)}: {flow(value)}"
            for key, value in node.value.items()
            if folded(key) != "redraw"
        )
        return f"{{{', '.join(pairs)}}}"
    return "null" if node.value is None else scalar_text(node.value)


def numbers(values: Array) -> str:
    """repr gives the shortest digits that read back exactly."""
    return f"[{', '.join(repr(value).removesuffix('.0') for value in values.tolist())}]"


def layer_lines(scenario: Scenario, theta: Array) -> list[str]:
    lines, (W, b) = ["layers:"], scenario.network.unpack(theta)
    for l, layer in scenario.network.layers.items():
        lines += [f"  - units: {layer.units}", f"    activation: {layer.activation.name}", "    weights:"]
        lines += [f"      - {numbers(row)}" for row in W[l]]
        if layer.has_bias:
            key, sign = ("thresholds", -1) if layer.thresholds else ("biases", 1)
            lines.append(f"    {key}: {numbers(sign * b[l][:, 0])}")
        if layer.bias != "trained":
            lines.append(f"    bias: {layer.bias}")
    return lines


def example_lines(key: str, x: Array, y: Array) -> list[str]:
    return [
        f"{key}:",
        *(f"  - {{x: {numbers(inputs)}, y: {numbers(targets)}}}" for inputs, targets in zip(x, y)),
    ]


def path_from(folder: Path, file: Path) -> str:
    """How a file in this folder names another: by a relative path, unless that one is bundled."""
    if file.parent == BUNDLED and not (folder / file.name).exists():
        return file.name
    return Path(os.path.relpath(real(file), real(folder))).as_posix()


def data_line(node: Node, examples: Examples, folder: Path) -> str:
    """The `data` key. It names its file from the new folder, and its columns, whose order now matters."""
    if examples.file:
        name = path_from(folder, examples.file)
        features = node._replace(value=[node._replace(value=feature) for feature in examples.features])
        kept = stated(node, {"file", "features"}).value
        node = node._replace(value={"file": node._replace(value=name), **kept, "features": features})
    return f"data: {flow(node)}"


def stated(node: Node, drop: set[str]) -> Node:
    """Without some keys, such as those that --set left with no effect."""
    if not isinstance(node.value, dict):
        return node
    return node._replace(value={key: value for key, value in node.value.items() if folded(key) not in drop})


def scenario_text(scenario: Scenario, theta: Array, folder: Path) -> str:
    nodes, examples, lines = Fields(scenario.tree, "a scenario", KEYS).nodes, scenario.examples, []
    idle = {
        "training": set(SETTINGS) - set(scenario.network.settings),
        "init": {"epsilon", "value"}
        - {{"uniform": "epsilon", "constant": "value"}.get(scenario.init.method, "")},
    }
    is_redrawn = scenario.plain is not None and examples is not scenario.plain.examples  # by a variant
    # Examples that no longer follow from `data` are written out as they now stand.
    by_reference = "data" in nodes and not examples.edited and not is_redrawn
    source = "examples" if "examples" in nodes else "data"
    for key, node in nodes.items():
        if key == "layers":
            lines += layer_lines(scenario, theta)
        elif key == "data" and by_reference:
            lines.append(data_line(node, examples, folder))
        elif key not in ("data", "examples", "test_examples") or by_reference:
            lines.append(f"{key}: {flow(stated(node, idle.get(key, set())))}")
        elif key == source:
            lines += example_lines("examples", examples.x, examples.y)
            if examples.test:
                lines += example_lines("test_examples", *examples.test)
    text = "\n".join(lines) + "\n"
    if (
        len(text.encode(errors="replace")) > YAML_MEGABYTES * 2**20
        or text.count(",") + 4 * len(lines) > MOST_VALUES
    ):
        raise TutorError(
            "The scenario would be too large to read back. Move its examples to a CSV file, under `data`."
        )
    return text


def starter(scenario: Scenario, theta: Array, folder: Path, changed: bool) -> str:
    """A copy to edit. It keeps the comments, unless values or the path to its data have to change."""
    file = scenario.examples.file
    moved = file and file.parent not in (BUNDLED, folder)
    if changed or moved:
        return scenario_text(scenario, theta, folder)
    text, _ = decode(scenario.tree.source.raw)
    return text


def save(scenario: Scenario, theta: Array, path: Path, force: bool) -> None:
    check_outputs([path], scenario.files, force)
    write_output(path, scenario_text(scenario, theta, path.parent))
