"""How well a network's outputs fit their targets. Like the engine, each function takes one run or many."""

import numpy as np

from .array_helpers import Array, quietly
from .prediction import Pass

# A solved output's squared miss, as a share of the miss of always answering the mean of its targets.
# For two even classes, 0.12 is a typical miss of 0.17.
MISS_FOR_NUMBERS, MISS_FOR_CLASSES = 0.01, 0.12
EVEN_VARIANCE = 0.25  # of 0s and 1s in equal numbers
MISS_FOR_A_CONSTANT = 1e-4  # a typical miss of 1% of the target
LEAST_ACCURACY, LEAST_RECALL = 0.95, 0.9


def classes(outputs: Array) -> Array:
    """One output is class 1 above 0.5; several give the largest. Units are on axis 0."""
    return np.asarray((outputs[0] > 0.5).astype(int) if len(outputs) == 1 else outputs.argmax(axis=0))


def has_one_class_each(outcome: Pass) -> bool:
    """Whether there are several outputs, of which just one is right for each example."""
    is_softmax = outcome.network.f[outcome.network.n].is_softmax
    return len(outcome.y) > 1 and bool(is_softmax or ((outcome.y > 0.5).sum(axis=0) == 1).all())


@quietly
def answers(outcome: Pass) -> tuple[Array, Array]:
    """Where each output says yes for each example, and where it should."""
    a = outcome.outputs
    if not has_one_class_each(outcome):
        return a > 0.5, outcome.y > 0.5
    units = np.arange(len(a))
    return np.equal.outer(units, classes(a)), np.equal.outer(units, classes(outcome.y))


def accuracy(outcome: Pass) -> Array:
    said, due = answers(outcome)
    return np.asarray((said == due).all(axis=0).mean(axis=0))


@quietly
def recall(outcome: Pass) -> tuple[Array, Array]:
    """Each class's number of examples, and the share of them that is found: NaN where there are none."""
    said, due = answers(outcome)
    if len(due) == 1:  # one output stands for two classes
        said, due = np.concatenate([~said, said]), np.concatenate([~due, due])
    examples = due.sum(axis=1)
    return examples, (said & due).sum(axis=1) / examples


@quietly
def trivial_terms(outcome: Pass) -> Array:
    """Each output's share of each E, if it always answered the mean of its targets."""
    y, loss = outcome.y, outcome.network.loss
    return np.asarray(loss.factor * loss.term_by_hand(y.mean(axis=1, keepdims=True), y))


def trivial_loss(outcome: Pass) -> Array:
    """J, if each output always answered the mean of its targets."""
    return np.asarray(np.nansum(trivial_terms(outcome), axis=(0, 1)) / outcome.m)


@quietly
def is_solved(outcome: Pass, classifies: bool) -> Array:
    """Whether every output is far better than a constant, and every class is found."""
    z, a, y = outcome.z[outcome.network.n], outcome.outputs, outcome.y
    miss = ((a - y) ** 2).mean(axis=1)
    constant = np.ptp(y, axis=1) == 0  # nothing beats the mean there
    costs_less = outcome.network.loss.terms(z, a, y).mean(axis=1) < trivial_terms(outcome).mean(axis=1)
    solved: Array = (costs_less | constant).all(axis=0)
    solved &= (outcome.loss < trivial_loss(outcome)) | constant.all()  # with its penalty, too
    if classifies and ((y == 0) | (y == 1)).all():
        allowed = MISS_FOR_CLASSES * np.where(constant, EVEN_VARIANCE, y.var(axis=1))
        examples, found = recall(outcome)
        solved &= ((found >= LEAST_RECALL) | (examples == 0)).all(axis=0)
        solved &= accuracy(outcome) >= LEAST_ACCURACY
    else:
        size = np.where(y[:, 0] == 0, np.abs(y).max() or 1, y[:, 0])  # a target of 0 borrows the others' size
        allowed = np.where(constant, MISS_FOR_A_CONSTANT * size**2, MISS_FOR_NUMBERS * y.var(axis=1))
    return np.asarray(solved & (miss < allowed).all(axis=0))
