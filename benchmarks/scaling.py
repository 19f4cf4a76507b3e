"""Every command on small, larger and odd shapes: ms as a whole process / ms for its Python call.

uv run python benchmarks/scaling.py
"""

import os
import tempfile
import time
from pathlib import Path

import numpy as np
from common import data_scenario, peak_megabytes, tutor

from backprop_tutor import load

SHAPES = {
    "2-2-1, 4 examples": ([2, 2, 1], 4),
    "20-20-10, 40": ([20, 20, 10], 40),
    "20 layers of 3, 4": ([3] * 21, 4),
    "200 layers of 3, 4": ([3] * 201, 4),
    "100-400-10, 10": ([100, 400, 10], 10),
    "100-4000-10, 10": ([100, 4000, 10], 10),
    "4-8-3, 10,000": ([4, 8, 3], 10_000),
    "4-8-3, 100,000": ([4, 8, 3], 100_000),
}
CALLS = {
    "run": lambda lesson: str(lesson.run()),
    "step": lambda lesson: str(lesson.steps()),
    "gradcheck": lambda lesson: str(lesson.gradcheck()),
    "explain dW1[1,1]": lambda lesson: str(lesson.explain("dW1[1,1]")),
    "train": lambda lesson: str(lesson.train()),
    "check wrong.npz": lambda lesson: str(lesson.check("wrong.npz")),
    "run --format html": lambda lesson: lesson.run().text("html"),
}


def timed(work, *arguments):
    start = time.perf_counter()
    work(*arguments)
    return f"{1000 * (time.perf_counter() - start):,.0f}"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["XDG_CONFIG_HOME"] = folder
        print("shape", "load", *CALLS, sep=" | ")
        for name, (sizes, examples) in SHAPES.items():
            path = data_scenario(Path(), sizes, examples, "{epochs: 20}")
            wrong = load(path, bug="output-slope-extra").values
            np.savez("wrong.npz", **{key: wrong[key] for key in ("dW1", f"db{len(sizes) - 1}")})
            cells = [
                f"{timed(tutor, *words.split(), path)} / {timed(call, load(path))}"
                for words, call in CALLS.items()
            ]
            print(name, timed(load, path), *cells, sep=" | ", flush=True)
        short, long = (
            peak_megabytes("train", "xor", "--set", f"training.epochs={n}") for n in (3000, 300_000)
        )
        print(f"Peak memory for 3,000 and 300,000 epochs of XOR: {short:.0f} and {long:.0f} MB")
