"""A layered network's Graph: its formulas against the engine, and its mistakes against simulated learners."""

from random import Random

import learners
import numpy as np
import pytest
from networks import harsh_scenario, random_scenario

from backprop_tutor import load
from backprop_tutor.engine.descent import start
from backprop_tutor.engine.optimizers import OPTIMIZERS
from backprop_tutor.graph.values import first_difference
from backprop_tutor.models.layered.mistaken_training import MistakenAlgorithm
from backprop_tutor.models.layered.mistakes import CATALOGUE
from backprop_tutor.models.layered.values import LayerValues


def with_optimizer(scenario, seed):
    scenario["training"]["optimizer"] = list(OPTIMIZERS)[seed % len(OPTIMIZERS)]
    return scenario


@pytest.mark.parametrize("seed", range(40))
def test_each_formula_gives_what_the_engine_recorded(lesson, seed):
    scenario = harsh_scenario(seed) if seed % 5 == 4 else random_scenario(seed)
    values = lesson(with_optimizer(scenario, seed), after=int(seed % 5 < 2)).session.values
    for ref in values.graph.computed:
        recorded = values.recorded(ref)
        if recorded is not None and np.isfinite(recorded).all():
            assert values.by_formula(ref) == pytest.approx(recorded, rel=1e-9, abs=1e-10), ref


def with_effect(lesson, mistake, form, wanted):
    """Random sessions, each with a planting of this form that changes something in it."""
    found = []
    for seed in range(400):
        session = lesson(with_optimizer(random_scenario(seed), seed // 2), after=1).session
        planting = mistake.planted(session.network, form)
        if planting.layers and first_difference(session.values, planting.edit(session.m)):
            found.append((session, planting))
        if len(found) == wanted:
            return found
    raise AssertionError(f"form {form} of {mistake.id} hardly ever changes anything")


@pytest.mark.parametrize("mistake", CATALOGUE, ids=lambda mistake: mistake.id)
def test_each_mistake_is_computed_as_it_is_written(lesson, mistake):
    """The compiled arrays, the entries of the worked lines, and a step of training all agree."""
    for form in range(len(mistake.forms)):
        for session, planting in with_effect(lesson, mistake, form, 4):
            wrong = session.values.edited(planting.edit(session.m))
            for ref in wrong.graph.computed:
                by_entry = [wrong[wrong.graph.formula(entry)] for entry in wrong.graph.entries(ref)]
                assert by_entry == pytest.approx(wrong.row(ref).ravel(), rel=1e-8, abs=1e-12), (form, ref)
            pen = session.pen.with_values(wrong)
            assert all(
                pen.worked(entry).sides for ref in wrong.edit.enters for entry in wrong.graph.entries(ref)
            )

            algorithm, data = MistakenAlgorithm(planting), session.scenario.data
            second = LayerValues(session.network, data, wrong.after).edited(wrong.edit)
            assert algorithm.descent(data, session.state).advance(2).theta == pytest.approx(
                second.after.theta
            )
            cost = algorithm.predict(session.state.theta, data.x, data.y).loss
            assert cost == pytest.approx(wrong[wrong.graph.quantities["loss"].ref])


@pytest.mark.parametrize("mistake", CATALOGUE, ids=lambda mistake: mistake.id)
def test_runs_that_train_together_each_make_the_mistake(lesson, mistake):
    for session, planting in with_effect(lesson, mistake, 0, 2):
        algorithm, data = MistakenAlgorithm(planting), session.scenario.data
        thetas = [session.state.theta, session.scenario.theta, session.scenario.theta / 2]

        def trained(theta, algorithm=algorithm, data=data):
            after = algorithm.descent(data, start(algorithm.network, theta)).advance(3).theta
            return np.concatenate([after, [algorithm.predict(after, data.x, data.y).loss]])

        together = trained(np.stack(thetas, axis=-1))
        assert together == pytest.approx(np.stack([trained(theta) for theta in thetas], axis=-1))


@pytest.mark.parametrize("bug", learners.MISTAKES)
def test_each_mistake_gives_what_a_learner_who_makes_it_gets(lesson, bug):
    exact, compared = learners.Habits(rounds="answers"), 0
    for seed in range(2000):
        problem = learners.random_problem(Random(seed))
        theirs = learners.work(problem, exact, [bug])
        if theirs == learners.work(problem, exact):
            continue
        session = lesson(problem.yaml()).session.seen(bug=bug)
        for name, expected in theirs.items():
            ours = session.values.row(session.values.graph.quantities[name].ref)
            assert ours == pytest.approx(np.array(expected), rel=1e-9, abs=1e-12), (seed, name)
        compared += 1
        if compared == 5:
            break
    assert compared == 5


def test_a_mistaken_loss_stays_finite_where_an_output_rounds_to_1():
    values = load("xor", bug="log-base-10", set={"b2[1]": 100}).values
    assert values["losses"] == pytest.approx(
        np.where(values["delta2"][:, 0] > 0.5, values["z2"][:, 0], 0) / np.log(10)
    )
