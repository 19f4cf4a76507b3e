"""Calls a learner's function and reports what happened. As a program, it is the child process."""

import inspect
import io
import json
import os
import pickle
import re
import runpy
import sys
import threading
import traceback
from collections.abc import Callable, Mapping, Sequence
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import Any

import numpy as np

from .styles import STYLES, Arguments, ReturnError, Style

Report = dict[str, Any]  # plain data, so that it can cross between processes as JSON


class Sink(io.TextIOBase):
    """Swallows what the learner's code prints, however much."""

    size = 0

    def write(self, text: str) -> int:
        self.size += len(text)
        return len(text)


def own_line(frames: Sequence[traceback.FrameSummary], file: str) -> dict[str, Any]:
    """The innermost line that is the learner's own."""
    mine = [frame for frame in frames if frame.filename == file]
    return {"line": mine[-1].lineno, "text": mine[-1].line} if mine else {}


def failure(error: BaseException, file: str) -> Report:
    where = own_line(traceback.extract_tb(error.__traceback__), file)
    if isinstance(error, SyntaxError) and error.filename == file:
        where = {"line": error.lineno, "text": (error.text or "").strip()}
    kind = "return" if isinstance(error, ReturnError) else type(error).__name__
    return {
        "failure": kind,
        "message": str(error.msg if isinstance(error, SyntaxError) else error)[:300],
        **where,
    }


def style_of(function: Any) -> Style | None:
    """A function's style: by its signature, where parameters with defaults may be left; then by its name."""
    if inspect.isclass(function):
        return STYLES["nielsen"] if hasattr(function, "backprop") else None
    try:
        parameters = list(inspect.signature(function).parameters.values())
    except (TypeError, ValueError):
        return None
    least = sum(p.default is p.empty for p in parameters)
    signatures = [
        ",".join(p.name.lower() for p in parameters[:size]) for size in range(len(parameters), least - 1, -1)
    ]
    fitting = [style for text in signatures for style in STYLES.values() if re.fullmatch(style.pattern, text)]
    name, many = getattr(function, "__name__", ""), any(p.name == "X" for p in parameters)
    if not fitting and parameters and parameters[0].name.lower() not in ("x", "y", "inputs", "data"):
        fitting = [s for s in STYLES.values() if s.function == name and s.arguments.count(",") + 1 == least]
    if name == STYLES["batch"].function and STYLES["batch"] not in fitting:
        return None  # it lacks lam, and as the plain style it would get one example and the wrong layout
    return max(fitting, key=lambda style: (style.batch == many, style.function == name), default=None)


def choose(names: Mapping[str, Any], wanted: str | None, style: str | None) -> Any:
    if wanted:
        return names.get(wanted)
    usual = [STYLES[style].function] if style else [s.function for s in STYLES.values()]
    usual += [name for name in ["backprop"] if style and not any(n in names for n in usual)]
    own = [f for f in names.values() if callable(f) and getattr(f, "__module__", "") == names["__name__"]]
    known = [names[name] for name in usual if name in names and (style or style_of(names[name]))]
    fitting = [f for f, found in zip(own, map(style_of, own)) if found and style in (None, found.name)]
    fitting = (
        fitting
        if len(fitting) == 1
        else [f for f in fitting if re.search("back|grad|cost", f.__name__.lower())]
    )
    return (*known, *fitting, *(own if style and len(own) == 1 else []), None)[0]


def call_once(style: Style, function: Any, trial: Arguments, variation: Any, file: str) -> Report:
    try:
        with np.errstate(all="ignore"):
            dW, db, J = style.call(function, trial, variation)
    except (Exception, SystemExit) as error:
        return failure(error, file)
    flat = np.concatenate([part.ravel() for pair in zip(dW, db) for part in pair]).astype(float)
    return {
        "gradient": flat.tolist(),
        "J": None if J is None else float(J),
        "float32": any(d.dtype == np.float32 for d in dW),
    }


def examine(
    load: Callable[[], Any], file: str, style_name: str | None, trials: Mapping[str, Sequence[Arguments]]
) -> Report:
    printed, stdin = Sink(), sys.stdin
    sys.stdin = io.StringIO()
    try:
        with redirect_stdout(printed), redirect_stderr(Sink()):
            function = load()
            style = STYLES[style_name] if style_name else style_of(function)
            if not callable(function) or not style:
                return {"failure": "signature"}
            runs = [
                [call_once(style, function, trial, variation, file) for trial in trials[style.name]]
                for variation in style.variations
            ]
    except (Exception, SystemExit) as error:
        return {**failure(error, file), "loading": True}
    finally:
        sys.stdin = stdin
    return {
        "style": style.name,
        "function": getattr(function, "__name__", "function"),
        "runs": runs,
        "printed": printed.size > 0,
    }


def main(folder: Path) -> None:
    # Written by our own parent.
    file, name, style, trials, seconds = pickle.loads((folder / "job").read_bytes())

    def finish(report: Report) -> None:
        (folder / "report").write_text(json.dumps(report))
        os._exit(0)  # whatever threads the code has left running

    def give_up() -> None:
        frame = sys._current_frames()[threading.main_thread().ident or 0]
        finish({"failure": "time", **own_line(traceback.extract_stack(frame), file)})

    threading.Timer(seconds, give_up).start()
    sys.argv, sys.path[:0] = [file], [os.path.dirname(file)]
    names: dict[str, Any] = {}

    def load() -> Any:
        names.update(runpy.run_path(file, run_name="learner"))
        return choose(names, name, style)

    report = examine(load, file, style, trials)
    known = [s.function for s in STYLES.values() if s.function in names and style_of(names[s.function])]
    finish(
        {**report, "unchecked": [other for other in known if other != report.get("function") and not name]}
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
