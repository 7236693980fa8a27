"""What the recursion returns."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import isqrt

from numeric.core.value import Value


@dataclass(frozen=True, slots=True)
class State:
    """`matrix[k][j]` is the probability under hypothesis k of deciding j after n observations."""

    n: int
    matrix: tuple[tuple[Value, ...], ...]
    risk: Value
    rho: Value

    @classmethod
    def of(cls, n: int, values: Sequence[Value]) -> "State":
        """From the risk, rho, and the matrix row by row."""
        risk, rho, *entries = values
        size = isqrt(len(entries))
        rows = (tuple(entries[k : k + size]) for k in range(0, len(entries), size))
        return cls(n, tuple(rows), risk, rho)


@dataclass(frozen=True)
class Trajectory:
    """The states asked for, and what happened on the way to the last of them.

    A tie had positive probability at `tie_count` steps, of which `tie_steps` are the first.
    From `frozen_at` on the matrix never changes; ties are counted up to the step after it.
    """

    states: tuple[State, ...]
    tie_steps: tuple[int, ...]
    tie_count: int
    frozen_at: int | None


@dataclass(frozen=True)
class FirstState:
    """If `rounded`, n has too many digits to find them all, and is its leading ones rounded up."""

    state: State
    rounded: bool
