"""Timing, and the problems that every side solves."""

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

import numpy as np

HERE = Path(__file__).parent
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed program has its bytecode
sys.path.insert(0, str(HERE.parent / "tests"))


def race(sides, repeats=5):
    """Each side's median time in ms, and its last result. They take turns, as the machine's speed drifts."""
    times, results = {name: [] for name in sides}, {}
    for _ in range(repeats + 1):
        for name, side in sides.items():
            start = time.perf_counter()
            results[name] = side()
            times[name].append(1000 * (time.perf_counter() - start))
    return {name: statistics.median(taken[1:] or taken) for name, taken in times.items()}, results


def process(*words):
    done = subprocess.run(
        [sys.executable, *map(str, words)], capture_output=True, text=True, stdin=subprocess.DEVNULL
    )
    assert done.returncode in (0, 1) and "Traceback" not in done.stderr, done.stderr
    return done.stdout


def tutor(*words):
    return process(Path(sys.executable).with_name("tutor"), *words)


def peak_megabytes(*words):
    """The peak memory of one tutor command, on Linux."""
    report = (
        "import atexit; atexit.register(lambda: "
        "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0]))"
    )
    return (
        int(process("-c", f"{report}; from backprop_tutor.cli import main; main()", *words).split()[-1])
        / 1024
    )


def report(work, times, ours="tutor"):
    peers = ", ".join(
        f"{name} {ms:,.0f} ms ({ms / times[ours]:.2f}×)" for name, ms in times.items() if name != ours
    )
    print(f"{work}: {ours} {times[ours]:,.0f} ms; {peers}", flush=True)


def data_scenario(folder, sizes, examples, training="{}", name="net", inputs=None):
    """Random inputs, or these, with random classes, in a CSV file. Returns the scenario's path."""
    if inputs is None:
        inputs = np.random.default_rng(0).random((examples, sizes[0])).round(3)
    rows = np.column_stack([inputs, np.arange(examples) % max(sizes[-1], 2)])
    header = ",".join([*(f"p{k}" for k in range(sizes[0])), "label"])
    np.savetxt(folder / f"{name}.csv", rows, "%g", ",", header=header, comments="")
    layers = ", ".join(f"{{units: {units}}}" for units in sizes[1:])
    text = (
        f"inputs: {sizes[0]}\nlayers: [{layers}]\nloss: binary_cross_entropy\ndata: "
        f"{{file: {name}.csv, target: label}}\ntraining: {training}\n"
    )
    (folder / f"{name}.yaml").write_text(text)
    return folder / f"{name}.yaml"
