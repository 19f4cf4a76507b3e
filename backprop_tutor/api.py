"""The Python face of the tutor. The command line is a thin layer over it."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any
from warnings import warn

from .document import Document, Step
from .engine.arrays import Array
from .errors import TutorError, either, listed
from .files import is_code
from .formulas.digits import count
from .formulas.kinds import KINDS
from .formulas.values import standard_name
from .lesson import checking, walkthrough
from .lesson.digest import digest, wants_digest
from .lesson.overview import preface, recipe
from .lesson.view import Options, View, open_view, option
from .results import ClassResult, Result, TrainingResult, alone, plain
from .scenario.numbers import read_number
from .scenario.settings import sets

if TYPE_CHECKING:
    from .engine.training import Progress


def load(scenario: str | os.PathLike[str] = "xor", **options: Any) -> "Lesson":
    """Open a scenario by path or by bundled name.

    The options are the command line's: notation, example, after, variant, bug, digits, and `set`, which
    takes a list of "NAME=VALUE" or a dict.
    """
    if name := next((name for name in options if name not in Options._fields), None):
        raise TutorError(
            f"load() has no option {name!r}. It takes {either(Options._fields, 'and')}, and a scenario's key "
            "goes in `set`, as in set={'training.epochs': 10}."
        )
    settings = list(as_settings(options.pop("set", None) or ()))
    return Lesson(open_view(os.fspath(scenario), Options(set=settings, **options)))


def as_settings(given: Any, section: str = "") -> Iterator[str]:
    """A dict inside a dict changes its own keys, and leaves the rest of that section alone."""
    for item in [given] if isinstance(given, str) else given.items() if isinstance(given, Mapping) else given:
        if isinstance(item, str):
            yield item
        elif isinstance(item[1], Mapping):
            yield from as_settings(item[1], f"{section}{item[0]}.")
        else:
            yield f"{section}{item[0]}={plain(item[1])}"


def layer_number(layer: object) -> int | None:
    return None if layer is None else option("layer", layer, -(10**9), 10**9)


class Lesson:
    """One update of one scenario. It prints, and displays in a notebook, as the whole walkthrough."""

    def __init__(self, view: View, why: str = "") -> None:
        self.view, self.why = view, why

    @cached_property
    def values(self) -> dict[str, Array]:
        """Every value under its standard name, as a read-only array."""
        return {standard_name(ref): self.view.values.array(ref) for ref in self.view.values.public()}

    def result(
        self,
        steps: Sequence[Step],
        fields: Mapping[str, Any],
        ok: bool | Callable[[], bool] = True,
        numbers: Sequence[str] = (),
        slides: bool = False,
    ) -> Result:
        v = self.view
        document = Document(v.scenario.title, preface(v, self.why), steps, numbers, slides)
        return Result(lambda: document, {"scenario": v.name, **fields}, v.scenario.files, ok)

    def steps(self, layer: int | None = None, phase: str | None = None) -> Result:
        """The steps of one update, to be shown one at a time."""
        return self.walk(layer, phase, [], slides=True)

    def run(
        self, layer: int | None = None, phase: str | None = None, progress: "Progress | None" = None
    ) -> Result:
        """The whole lesson: one update, the recipe, and then a short training result where `epochs` > 1."""
        v = self.view
        if layer is not None or phase is not None:
            return self.walk(layer, phase, [])
        closing = [Step("The recipe", partial(recipe, v))]
        if v.scenario.epochs == 1:
            return self.walk(None, None, closing)
        trained = cache(partial(self.train, progress=progress))  # once, when it is first shown or tested
        closing.append(Step("Training", lambda: trained().summary()))
        return self.walk(None, None, closing, ok=lambda: trained().ok)

    def walk(
        self,
        layer: int | None,
        phase: str | None,
        closing: Sequence[Step],
        slides: bool = False,
        ok: bool | Callable[[], bool] = True,
    ) -> Result:
        v, layer, phase = self.view, layer_number(layer), walkthrough.phase_named(phase)
        steps, numbers = walkthrough.select(v, layer, phase)
        if closing and wants_digest(v):
            steps = digest(v, steps)

        def values() -> dict[str, Array]:
            return {
                standard_name(ref): v.values.array(ref)
                for ref in walkthrough.selected_values(v, layer, phase)
            }

        return self.result([*steps, *closing], {"values": values}, ok, numbers + [""] * len(closing), slides)

    def gradcheck(
        self,
        h: float | str | None = None,
        parameter: str | None = None,
        sweep: bool = False,
        layer: int | None = None,
    ) -> Result:
        """Backpropagation against central differences, for every trained parameter or only the named ones."""
        v, layer, h = self.view, layer_number(layer), None if h is None else read_number(str(h))
        if h is not None and not 0 < h < 1e100:
            raise TutorError("h must be a small number above 0, such as 1e-5.")
        probe, chosen = checking.probe_of(v), checking.choose(v, parameter, walkthrough.inner_layer(v, layer))
        found = checking.run_check(v, probe, chosen, h or v.scenario.h)
        fields: dict[str, Any] = {
            "passed": found.passed,
            "difference": found.difference,
            "h": found.h,
            "parameters": partial(checking.parameter_figures, found),
        }
        steps = [Step("Gradient check", partial(checking.check_step, v, probe, found))]
        if sweep:
            from .lesson.sweep import sweep_of, sweep_step

            swept = sweep_of(probe, found)
            steps.append(Step("The size of the step", partial(sweep_step, v, swept)))
            fields["sweep"] = {
                "name": standard_name(swept.ref),
                "h": swept.h,
                "forward": swept.forward,
                "central": swept.central,
            }
        return self.result(steps, fields, found.passed)

    def explain(self, name: str) -> Result:
        """Where one value comes from; or an activation, a loss or a mistake, explained."""
        from .lesson.explain import explain_value, path_figures
        from .lesson.topics import topic

        if step := topic(str(name), self.view):
            return alone(step, {"name": name})
        step, v, named = explain_value(self.view, name)
        ref = named.ref
        value = v.values[ref] if ref.index or not KINDS[ref.kind].letters else v.values.row(ref)
        return self.result(
            [step], {"name": standard_name(ref), "value": value, "paths": partial(path_figures, v, ref)}
        )

    def train(
        self, *, epochs: int | None = None, restarts: int | None = None, progress: "Progress | None" = None
    ) -> TrainingResult:
        """Train for the scenario's epochs, or for these; with `restarts`, from that many fresh starts."""
        from .lesson import restarts as many
        from .lesson.trained import train

        v = self.view if epochs is None else self.view.with_key(f"training.epochs={epochs}")
        if restarts is None:
            return TrainingResult(v, self.why, train(v).finish(progress))
        number = option("restarts", restarts, 1, many.MOST)
        runs, training = many.restart(v, number, progress)
        best = min(runs, key=many.rank)
        groups = Step("Restarts", partial(many.restarts_step, v, runs, number))
        fields = {
            "loss": best.loss,
            "seed": best.seed,
            "interrupted": many.is_interrupted(runs, number),
            "runs": lambda: [run._asdict() for run in runs],
        }
        title = f"The best run: seed {best.seed}"
        return TrainingResult(v, self.why, training, fields, title, [groups], advises=False)

    def compare(self, key: str, values: Iterable[object], progress: "Progress | None" = None) -> Result:
        """Train once for each value of a key, from the same start."""
        from .lesson.trained import train
        from .lesson.training import comparison

        values = list(values)
        labels = list(map(str, values))
        if len(set(labels)) < max(len(labels), 2):
            raise TutorError(
                "--compare needs a key and two different values or more, with decimal points, such as "
                "training.learning_rate=0.1,1."
            )
        if any(sets(setting, key) for setting in self.view.options.set):
            raise TutorError(f"--set {key} can have no effect, since --compare gives it other values.")
        views = {label: self.view.with_setting(f"{key}={label}") for label in labels}
        results: dict[str, TrainingResult] = {}
        for label, v in views.items():
            training = train(v)
            if any(result.interrupted for result in results.values()):
                training.ending = "interrupted"  # it does not begin, but keeps its row
            results[label] = TrainingResult(v, self.why, training.finish(progress), advises=False)
        step = Step(
            f"Comparing {key}", partial(comparison, {label: result.run for label, result in results.items()})
        )
        fields = {
            "key": key,
            "runs": lambda: [{"value": value, **run.json()} for value, run in zip(values, results.values())],
        }
        return self.result([step], fields, any(result.ok for result in results.values()))

    def check(
        self, work: Any, function: str | None = None, style: str | None = None, timeout: float | None = None
    ) -> Result:
        """Mark a dict of answers, a function or class, or the path of a .yaml, .npz or .py file.

        A .py file runs in a child process, with a time limit. A function runs here, without one.
        """
        from .marking import answers, marks

        path = Path(work) if isinstance(work, str | os.PathLike) else None
        if callable(work) or (path and is_code(path)):
            lesson, mark = self, marks.mark_code(self.view, path or work, function, style, timeout)
        else:
            if not (path or isinstance(work, Mapping | answers.Sheet)):
                raise TutorError("Give a dict of answers, a function, or the path of a file.")
            sheet = (
                answers.read_sheet(path)
                if path
                else answers.from_arrays(work, "answers")
                if isinstance(work, Mapping)
                else work
            )
            lesson = Lesson(self.view.with_options(marks.sheet_options(sheet, self.view.options)), self.why)
            mark = marks.mark_sheet(lesson.view, sheet)
        result = Lesson(lesson.exercise(), self.why).result(
            [Step("Check", mark.blocks)], mark.fields(), mark.passed
        )
        result.inputs = [*result.inputs, *filter(None, [path])]
        return result

    def check_folder(
        self, folder: str | Path, roster: str | Path | None = None, code: bool = False, **calling: Any
    ) -> ClassResult:
        """Mark every file in a folder. Python files run only with `code`; `calling` is as for `check`."""
        from .marking.classroom import Marker
        from .marking.roster import read_roster

        students, remark = read_roster(Path(roster)) if roster else ([], "")
        marker = Marker(self.exercise(), Path(folder), students, calling if code else None)
        return ClassResult(marker, self.why, [Path(roster)] if roster else [], remark)

    def exercise(self) -> View:
        """The view that work is set and marked by: no planted mistake, and the quiz's digits."""
        v = self.view.without_mistake()
        return (
            v
            if v.options.digits is not None or v.digits == v.scenario.quiz_digits
            else v.seen(digits=v.scenario.quiz_digits)
        )

    def worksheet(self) -> Result:
        """The exercise with blanks, and no answers."""
        from .marking import exercise

        v = self.exercise()
        return Result(
            partial(exercise.worksheet, v),
            {"ask": lambda: list(map(standard_name, exercise.asked(v)))},
            v.scenario.files,
        )

    def key(self) -> Result:
        """The worksheet's answers, worked out."""
        from .marking import exercise

        v = self.exercise()
        return Result(
            partial(exercise.key, v),
            {"answers": lambda: {standard_name(ref): v.values[ref] for ref in exercise.asked(v)}},
            v.scenario.files,
        )

    def hand_out(
        self,
        roster: str | Path,
        folder: str | Path,
        format: str = "html",
        force: bool = False,
        tell: Callable[[str], object] = warn,
    ) -> tuple[int, Path]:
        """The number of students and the keys' folder, once each has a worksheet and an answers file.

        Files that someone has filled in or edited stay, unless `force` is given. `tell` hears of them,
        and of a roster that is not Unicode.
        """
        from .marking.handout import hand_out
        from .marking.roster import read_roster

        v = self.exercise()
        students, remark = read_roster(Path(roster))
        if remark:
            tell(remark)
        inputs = [*v.scenario.files, Path(roster)]
        keys, kept = hand_out(v, students, Path(folder), format, inputs, force)
        if kept:
            tell(f"Kept {count(len(kept), 'file')} that may hold someone's work:\n{listed(kept)}")
        return len(students), keys

    def __repr__(self) -> str:
        return repr(self.run())

    def _repr_html_(self) -> str:
        return self.run()._repr_html_()
