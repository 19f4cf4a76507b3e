"""The long runs behind the figures on accuracy. The tests run a sample of each.

uv run python benchmarks/accuracy.py [gradcheck] [learners] [fuzz]
"""

import json
import os
import sys
import tempfile
import warnings
from multiprocessing import Pool
from pathlib import Path
from random import Random

os.environ["OPENBLAS_NUM_THREADS"] = "1"
sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))

import fuzzing
import learners as simulated
from networks import harsh_scenario

from backprop_tutor import load

FIRST = 1_000_000  # seeds that neither the tests nor any tuning have used


def lesson(text):
    Path("s.yaml").write_text(text)
    return load("s.yaml")


def check_fails(seed):
    return not lesson(json.dumps(harsh_scenario(seed))).gradcheck().passed


def is_accused(seed):
    problem, _, answers = simulated.correct_case(Random(seed))
    return bool(lesson(problem.yaml()).check(answers).first_wrong)


def naming(seed, digits):
    problem, _, answers, bug = simulated.mistaken_case(Random(seed), digits)
    named = lesson(problem.yaml()).check(answers).mistakes
    return bug in named, named[:1] == [bug], bool(named) and bug not in named


def gradcheck(pool):
    print(
        f"The check failed {sum(pool.map(check_fails, range(FIRST, FIRST + 20_000)))} of 20,000 "
        "correct networks"
    )


def learners(pool):
    print(f"Accused: {sum(pool.map(is_accused, range(FIRST, FIRST + 10_000)))} of 10,000 correct sheets")
    for digits in (4, 3, 2):
        named, first, other = (
            sum(column) / 3000
            for column in zip(*pool.starmap(naming, [(FIRST + k, digits) for k in range(3000)]))
        )
        print(
            f"At {digits} decimals: named {named:.1%}, named first {first:.1%}, misnamed {other:.1%} "
            "of 3,000",
            flush=True,
        )


def fuzz(pool):
    for reader, (tried, results) in zip(
        fuzzing.READERS,
        pool.starmap(fuzzing.fuzz, [(reader, 20_000, FIRST) for reader in fuzzing.READERS], 1),
    ):
        print(f"{reader.__name__}: {tried:,} inputs, {results:,} results, the rest refused")


def work_in(folder):
    warnings.simplefilter("error", RuntimeWarning)
    os.chdir(tempfile.mkdtemp(dir=folder))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, Pool(initializer=work_in, initargs=[folder]) as pool:
        for name in sys.argv[1:] or ("gradcheck", "learners", "fuzz"):
            globals()[name](pool)
