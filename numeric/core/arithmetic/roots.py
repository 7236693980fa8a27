"""Inverting a monotone function: secant steps find the root, a change of sign encloses it."""

from fractions import Fraction
from typing import Generic

from numeric.core.arithmetic.base import Formula
from numeric.core.arithmetic.number_types import Function, R
from numeric.core.arithmetic.pointwise import Pointwise
from numeric.core.errors import Undecided

_DOUBLINGS = 40
_NARROW = 1 << 24


def _size(x: R) -> R:
    return -x if x < 0 else x


def invert(
    ops: Pointwise[R], formula: Formula, low: Fraction | None, high: Fraction | None
) -> Function[R]:
    """`Arithmetic.inverse` for balls and floats."""
    return Inverse(ops, formula(ops), *(None if x is None else ops.number(x) for x in (low, high)))


class Inverse(Generic[R]):
    """level -> the x in (low, high) with f(x) = level, for a strictly increasing f.

    The search runs on a line t that is stretched onto the interval, so that a root near an end
    keeps its relative accuracy, and it starts from the previous root. It raises `Undecided` if
    the level cannot be shown to lie in the range of f.
    """

    def __init__(self, ops: Pointwise[R], f: Function[R], low: R | None, high: R | None) -> None:
        self._ops, self._f = ops, f
        self._stretch = _stretch(ops, low, high)
        self._last, self._stride = ops.number(0), ops.number(1)
        self._ulp = ops.number(1) / (1 << ops.bits)

    def __call__(self, level: R) -> R:
        ops = self._ops
        centre, radius = ops.mid(level), ops.rad(level)
        if not ops.is_finite(level):
            raise Undecided("a threshold is not finite")
        if radius * _NARROW > 1 + _size(centre):
            return ops.hull(self(centre - radius), self(centre + radius))
        t, slope = self._approximate(centre)
        if not ops.rigorous:
            return self._stretch(t)
        residual = self._f(self._stretch(t)) - level
        error = (_size(ops.mid(residual)) + ops.rad(residual)) / slope
        error = ops.mid(error + error / _NARROW + 8 * self._ulp * (1 + _size(t)))
        # The ball is kept as narrow as the level's, since it may be fed back a million times.
        for attempt in range(_DOUBLINGS):
            left, right = self._stretch(t - error), self._stretch(t + error)
            if self._f(left) < level < self._f(right):
                return ops.hull(left, right)
            error = ops.mid(error + error * 8 / (1 << max(18 - 6 * attempt, 0)))
        raise Undecided("a threshold cannot be enclosed")

    def _approximate(self, level: R) -> tuple[R, R]:
        """The root in t, and the slope there."""
        mid, noise = self._ops.mid, _size(level) * self._ulp

        def excess(t: R) -> R:
            value = self._f(self._stretch(t)) - level
            if not self._ops.is_finite(value):
                raise Undecided("a threshold lies too near the end of its range")
            # What rounding cannot tell from 0 counts as 0, and ends the search.
            return mid(value) * (_size(mid(value)) > self._ops.rad(value) + noise)

        a, fa, stride = self._last, excess(self._last), self._stride
        for _ in range(_DOUBLINGS):
            b = mid(a - stride if fa > 0 else a + stride)
            fb = excess(b)
            if (fa > 0) != (fb > 0):
                break
            a, fa, stride = b, fb, stride * (2 if 1 <= stride < 1024 else 8)
        else:
            raise Undecided("a threshold cannot be bracketed")

        # Secant steps from (a, b), kept inside a bracket that is halved when they crawl.
        left, right = (a, b) if a < b else (b, a)
        slope, moves = mid((fb - fa) / (b - a)), [2 * (right - left)] * 2
        b, fb = (b, fb) if _size(fa) > 0 else (a, fa)
        while _size(fb) > 0:
            move = _size(fb / slope)
            settled = not move > 4 * self._ulp * (1 + _size(b))
            if settled and not moves[-1] > 4:  # a slope taken from far away says nothing
                break
            c = mid(b - fb / slope)
            if settled or not (left < c < right and 2 * move < moves[-2]):
                c = mid((left + right) / 2)
                if not left < c < right:
                    break
            fc = excess(c)
            left, right = (left, c) if fc > 0 else (c, right)
            if (secant := mid((fc - fb) / (c - b))) > 0:
                slope = secant
            moves.append(mid(_size(c - b)))
            b, fb = c, fc
        self._stride = mid(
            min(2 * _size(b - self._last), self._ops.number(1)) + self._ops.number(1) / (1 << 20)
        )
        self._last = b
        return b, slope


def _stretch(ops: Pointwise[R], low: R | None, high: R | None) -> Function[R]:
    """An increasing map of the whole line onto (low, high)."""
    if low is None:
        return ops.sinh if high is None else lambda t: high - ops.exp(-t)
    if high is None:
        return lambda t: low + ops.exp(t)
    width = high - low
    return lambda t: low + width / (1 + ops.exp(-t)) if t < 0 else high - width / (1 + ops.exp(t))
