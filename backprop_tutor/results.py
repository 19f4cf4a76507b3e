"""What a command gives back: figures for a program, and a Document for a person."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from math import isfinite
from pathlib import Path
from typing import Any

import numpy as np

from .document import Document
from .files import check_target, write_text
from .render import formats


def plain(value: Any) -> Any:
    """As JSON can hold it: lists for arrays, and None for what is not finite."""
    if isinstance(value, np.ndarray | np.generic):
        return np.where(np.isfinite(value), value, None).tolist()  # type: ignore[call-overload]
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return None if isinstance(value, float) and not isfinite(value) else value


class Result:
    """Each key of the JSON is an attribute. A field given as a function is computed when it is first read."""

    def __init__(
        self,
        document: Callable[[], Document],
        fields: Mapping[str, Any],
        inputs: Sequence[Path] = (),
        ok: bool = True,
    ) -> None:
        self._document, self._fields, self.inputs, self.ok = document, dict(fields), inputs, ok

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in self._fields:
            raise AttributeError(f"This result has no {name!r}.")
        if callable(self._fields[name]):
            self._fields[name] = self._fields[name]()
        return self._fields[name]

    def __dir__(self) -> Iterable[str]:
        return [*super().__dir__(), *self._fields]

    @cached_property
    def document(self) -> Document:
        return self._document()

    def json(self) -> dict[str, Any]:
        return {name: plain(getattr(self, name)) for name in self._fields}

    def text(self, format: str = "terminal") -> str:
        if format == "json":
            return json.dumps(self.json(), allow_nan=False) + "\n"
        return formats.write(self.document, format)

    def export(self, path: str | Path, format: str | None = None) -> None:
        """Write it to a file, whose ending picks the format."""
        check_target(Path(path), self.inputs)
        write_text(Path(path), self.text(format or formats.format_of(Path(path))))

    def __repr__(self) -> str:
        return self.text()

    def _repr_html_(self) -> str:
        from .render.html import fragment

        return fragment(self.document)
