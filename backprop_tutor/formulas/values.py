"""The record of one update, looked up by name."""

from typing import Any

import numpy as np

from ..engine.arrays import Array, quietly
from ..engine.descent import Update
from .definitions import Case, definition
from .expressions import Bindings, Expr, Ref, along, evaluate
from .kinds import AFTERWARDS, CHANGES, KINDS, SHARES, absence, layered, shape

PUBLIC = (
    "W b z a losses penalty loss da slope delta dW_example db_example dW db vW vb sW sb W_new b_new loss_new"
)


def position(ref: Ref, env: Bindings) -> tuple[Any, ...]:
    """Where ref lies in its array."""
    index = (ref.example, *ref.index) if KINDS[ref.kind].per_example else ref.index
    return tuple(env[i] if isinstance(i, str) else i for i in index)


def standard_name(ref: Ref) -> str:
    """Such as dW2_example or delta1[2]."""
    stem, joint, ending = ref.kind.partition("_")
    index = ",".join(str(int(i) + 1) for i in ref.index)
    stem = f"{stem}{ref.layer if layered(ref.kind) else ''}" if ref.layer else "x"
    return f"{stem}{joint}{ending}{index and f'[{index}]'}"


class Values:
    """Read-only arrays. What exists for each example has a row for each example."""

    def __init__(self, update: Update, focus: int = 0) -> None:
        self.update, self.network, self.focus = update, update.network, focus
        self.case = Case(update.network, len(update.x), update.after.updates)
        self._arrays: dict[tuple[str, int], Array] = {}

    def array(self, ref: Ref) -> Array:
        key = ref.kind, ref.layer
        if key not in self._arrays:
            self._arrays[key] = self._find(*key).view()
            self._arrays[key].flags.writeable = False
        return self._arrays[key]

    def _find(self, kind: str, l: int) -> Array:
        u, t, (letters, _, _, _, parameter, family) = self.update, self.update.trace, KINDS[kind]
        if kind == "Theta":
            return np.hstack([t.b[l], t.W[l]])
        if kind in SHARES + CHANGES:  # no Trace holds these; all the examples' shares would be m networks
            return self.over_entries(definition(self.case, self.lettered(Ref(kind, l))), Ref(kind, l))
        if parameter:
            flat = {"{}": u.before.theta, "{}_new": u.after.theta, "d{}_old": u.before.gradient}
            flat |= {f"{name}{{}}": vector for name, vector in u.after.memory.items()}
            flat |= {f"{name}{{}}_old": vector for name, vector in u.before.memory.items()}
            by_layer = (
                self.network.unpack(flat[family])[parameter == "b"] if family in flat else getattr(t, kind)
            )
            found: Array = by_layer[l][:, 0] if parameter == "b" else by_layer[l]
            return found
        source, kind = (u.afterwards, AFTERWARDS[kind]) if kind in AFTERWARDS else (u, kind)
        if not letters:
            return np.asarray(getattr(source, kind))
        return np.asarray((t.y if kind == "y" else getattr(source.trace, kind)[l]).T)

    @staticmethod
    def lettered(ref: Ref) -> Ref:
        return ref.at(*KINDS[ref.kind].letters)

    def bindings(self, ref: Ref) -> dict[str, Any]:
        """Letters bound to run over all of ref's entries, for the example in focus."""
        letters = zip(KINDS[ref.kind].letters, shape(self.network, ref))
        return {"e": self.focus, **{letter: along(letter, np.arange(size)) for letter, size in letters}}

    @quietly
    def over_entries(self, expr: Expr, ref: Ref) -> Array:
        env = self.bindings(ref)
        everywhere = sum(np.zeros(np.shape(index)) for index in env.values())
        return np.reshape(evaluate(expr, self.lookup, env) + everywhere, shape(self.network, ref))

    def lookup(self, ref: Ref, env: Bindings) -> Any:
        if ref.kind in SHARES:
            return evaluate(definition(self.case, ref), self.lookup, env)
        return self.array(ref)[position(ref, env)]

    @quietly
    def __getitem__(self, expr: Expr) -> float:
        """One entry, or a formula of entries, for the example in focus."""
        value = evaluate(expr, self.lookup, {"e": self.focus})
        return float(value if isinstance(value, float) else value.item())

    def row(self, ref: Ref) -> Array:
        """A whole array, for one example."""
        if not KINDS[ref.kind].per_example:
            return self.array(ref)
        example = ref.example_or(self.focus)
        if ref.kind in SHARES:
            return (self if example == self.focus else Values(self.update, example)).array(ref)
        return np.asarray(self.array(ref)[example])

    def public(self) -> list[Ref]:
        """The arrays that JSON and the Python API give."""
        n, kinds = self.network.n, PUBLIC.split()
        every = (Ref(kind, l) for l in self.network.layers for kind in kinds if layered(kind) or l == n)
        return [ref for ref in every if not absence(self.network, ref)]
