"""Random tables, saved in the ways that people and programs save them, with the truth kept beside."""

import json
from pathlib import Path
from random import Random

from click.testing import CliRunner

from backprop_tutor import TutorError, load
from backprop_tutor.cli import main

TITLES = ["height", "body mass", "Größe", "x2", "pH", "age (years)", "% fat", "score"]
LABELS = [("0", "1"), ("2", "4"), ("-1", "1"), ("-", "+"), ("cat", "dog"), ("no", "yes"), ("a cat", "a dog")]
PREAMBLES = [[], [], [], ["My survey"], ["Exported 2024-05-01", ""], ["# Source: a course", "# 3 columns"]]
COLUMNS = [
    lambda random: random.randint(0, 9),
    lambda random: random.randint(-500, 5000),
    lambda random: round(random.uniform(-5, 50), 1),
    lambda random: round(random.uniform(1, 9), 3),
    lambda random: round(random.gauss(0, 1), 6),
]


def spelt(number, style):
    text = {"fixed": f"{number:.6f}", "exponent": f"{number:.18e}"}.get(style, str(number))
    if style.startswith("grouped"):
        text = f"{number:,}"
    return text.translate(str.maketrans(",.", ".,")) if style.endswith("comma") else text


def saved(seed):
    """Writes data.csv. Returns its x, each row's class as 0 or 1, and how a scenario names the target."""
    random = Random(seed)
    makers = random.choices(COLUMNS, k=random.randint(1, 5))
    x = [[make(random) for make in makers] for _ in range(random.choice([3, 6, 12, 40]))]
    y = [0, 1, *(random.randint(0, 1) for _ in x[2:])]
    random.shuffle(y)
    labels, sign = random.choice(LABELS), random.choice([",", ",", ", ", ";", "\t", "\t\t", " ", "   ", "|"])
    style = random.choice(["plain", "plain", "fixed", "exponent", "comma", "grouped", "grouped comma"])
    if style.startswith(
        "grouped"
    ):  # 1.234 alone is just how a decimal looks, so a smaller number shows the way
        x[-1] = [950 if isinstance(number, int) else number for number in x[-1]]
    if style.endswith("comma") and sign.startswith(" ") and len(makers) == 1:
        sign = ";"  # `cat 3,728` is just as well a file with commas
    at = random.choice([0, len(makers), len(makers)])
    rows = [[spelt(number, style) for number in row] for row in x]
    for row, k in zip(rows, y):
        row.insert(at, labels[k])
    header = random.choice(["none", "none", "words", "words", "comment", "counting"])
    titles = random.sample(TITLES, len(makers))
    titles.insert(at, "label")
    if header == "counting":
        titles = [str(k) for k in range(len(titles))]
    if header != "none":
        rows.insert(0, titles)

    quotes_all = random.random() < 0.15
    lines = [
        sign.join(f'"{cell}"' if quotes_all or (sign.strip() or sign[0]) in cell else cell for cell in row)
        for row in rows
    ]
    if header == "comment" and not lines[0].startswith('"'):
        lines[0] = f"# {lines[0]}"
    if random.random() < 0.1:
        lines = [line + sign for line in lines]
    if random.random() < 0.1:
        lines.insert(random.randrange(len(lines)), "")
    ending = random.choice(["\n", "\n", "\r\n", "\r"])
    # With spaces between the cells, nothing could tell a title from a header.
    preamble = [] if header == "counting" and sign.startswith(" ") else random.choice(PREAMBLES)
    text = ending.join([*preamble, *lines]) + random.choice(["", ending, ending * 3])
    Path("data.csv").write_bytes(text.encode(random.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"])))
    return x, y, at + 1 if header == "none" else titles[at]


def outcome(examples, x, y):
    is_right = examples.x.tolist() == x and examples.y.ravel().tolist() == y
    return "right" if is_right else "misread"


def by_scenario(seed):
    """'right', 'refused' or 'misread', where a scenario names the target and the number of inputs."""
    x, y, target = saved(seed)
    data = {"file": "data.csv", "target": target}
    Path("s.yaml").write_text(
        json.dumps({"inputs": len(x[0]), "layers": [{"units": 1}], "loss": "bce", "data": data})
    )
    try:
        return outcome(load("s.yaml").session.scenario.examples, x, y)
    except TutorError:
        return "refused"


def by_new(seed):
    """The same, where `new --from` has only the file, and the target unless that is last or plainly named."""
    x, y, target = saved(seed)
    words = ["new", "s.yaml", "--from", "data.csv", "--force"]
    if target in (1, "0"):
        words += ["--target", str(target)]
    result = CliRunner().invoke(main, words, catch_exceptions=False)
    if result.exit_code:
        return "refused"
    raw = {"data.standardize": False, "data.test_fraction": 0}
    return outcome(load("s.yaml", set=raw).session.scenario.examples, x, y)
