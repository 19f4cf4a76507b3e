"""A tutor that teaches backpropagation step by step. Start with `load`."""

from typing import TYPE_CHECKING, Any

from .errors import TutorError

if TYPE_CHECKING:
    from .api import Lesson, load

__all__ = ["Lesson", "TutorError", "load"]


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `tutor --help` does not wait for NumPy.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from . import api

    return getattr(api, name)
