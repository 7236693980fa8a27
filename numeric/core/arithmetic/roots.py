"""Inverting a monotone function: secant steps find the root, a change of sign encloses it."""

from fractions import Fraction
from typing import Generic

from numeric.core.arithmetic.base import Formula
from numeric.core.arithmetic.number_types import Function, R
from numeric.core.arithmetic.pointwise import Pointwise
from numeric.core.errors import Undecided

_DOUBLINGS = 40
_NARROW = 1 << 24
_REMEMBERED = 12  # roots; a caller may follow several orbits in turn
_STRIDE = 8  # the longest secant step that is taken without a bracket
_COSTLY_BITS = 600  # from which the first secant steps are worth taking with fewer


def _size(x: R) -> R:
    return x.__abs__()  # to a type checker, `abs` forgets which kind of number it was given


def invert(
    ops: Pointwise[R], formula: Formula, low: Fraction | None, high: Fraction | None
) -> Function[R]:
    """`Arithmetic.inverse` for balls and floats."""
    return Inverse(ops, formula(ops), *(None if x is None else ops.number(x) for x in (low, high)))


class Inverse(Generic[R]):
    """level -> the x in (low, high) with f(x) = level, for a strictly increasing f.

    The search runs on a line t that is stretched onto the interval, so that a root near an end
    keeps its relative accuracy, and it starts from the nearest of the last roots. It raises
    `Undecided` if the level cannot be shown to lie in the range of f.
    """

    def __init__(self, ops: Pointwise[R], f: Function[R], low: R | None, high: R | None) -> None:
        self._ops, self._f = ops, f
        self._stretch = _stretch(ops, low, high)
        self._zero, self._stride = ops.number(0), ops.number(1)
        self._ulp = ops.number(1) / (1 << ops.bits)
        self._levels: list[float] = []
        self._roots: list[tuple[R, R, R]] = []  # t, and there the value and the slope

    def __call__(self, level: R) -> R:
        ops = self._ops
        centre, radius = ops.mid(level), ops.rad(level)
        if not ops.is_finite(level):
            raise Undecided("a threshold is not finite")
        if radius * _NARROW > 1 + _size(centre):
            ends = centre - radius, centre + radius
            return ops.hull(*(self._root(end, radius / 1024) for end in ends))
        return self._root(level, radius / _NARROW)

    def _root(self, level: R, slack: R) -> R:
        """It may be as wide as if the level were wider by the slack."""
        ops, f, stretch, centre = self._ops, self._f, self._stretch, self._ops.mid(level)
        rough, start, found = float(centre), self._zero, None
        if self._levels:
            distances = [_size(x - rough) for x in self._levels]
            start, value, slope = self._roots[distances.index(min(distances))]
            found = self._polish(start, value - centre, slope, centre, slack)
        t, slope, miss = found or self._search(start, centre)
        self._levels = [rough, *self._levels[:_REMEMBERED]]
        self._roots = [(t, centre, slope), *self._roots[:_REMEMBERED]]
        if not ops.rigorous:
            return stretch(t)
        # The ball is kept as narrow as the level's, since it may be fed back a million times.
        error = (miss + ops.rad(level)) / slope
        error = ops.mid(error + error / _NARROW + 8 * self._ulp * (1 + _size(t)))
        for attempt in range(_DOUBLINGS):
            left, right = stretch(t - error), stretch(t + error)
            if f(left) < level < f(right):
                return ops.hull(left, right)
            error = ops.mid(error + error * 8 / (1 << max(18 - 6 * attempt, 0)))
        raise Undecided("a threshold cannot be enclosed")

    def _polish(self, t: R, excess: R, slope: R, level: R, slack: R) -> tuple[R, R, R] | None:
        """`_search` from near the root, for as long as secant steps close in on it quickly."""
        ops, mid, f, stretch = self._ops, self._ops.mid, self._f, self._stretch
        slack += (_size(level) + slope * (1 + _size(t))) * self._ulp
        size, earlier, bits = _size(excess), slack, 100
        floor, costly = 2 * slack, ops.rigorous and ops.bits > _COSTLY_BITS
        if not size < _STRIDE * slope:
            return None
        while True:
            t -= (move := mid(excess / slope))
            t, bits = mid(t), bits * 13 // 8
            while costly and ops.bits > bits:
                with ops.extra_bits(bits - ops.bits):
                    value = f(stretch(t))
                if ops.rad(value) * _NARROW < _size(value - level):
                    break
                bits *= 2
            else:
                value = f(stretch(t))
            before, excess = excess, mid(value - level)
            miss, new = floor + ops.rad(value), _size(excess)
            if new < miss:  # as it also is, if the value has overflowed
                return (t, slope, miss + new) if ops.rad(value) < slope else None
            if not new < size:
                return None
            slope = mid((before - excess) / move)
            # The next excess will be about the square of this one, over the last but one.
            if 16 * new * new < slack * earlier and ops.rad(value) < slack * _NARROW:
                return mid(t - excess / slope), slope, miss
            size, earlier = new / 2, size

    def _search(self, start: R, level: R) -> tuple[R, R, R]:
        """The root in t, the slope there, and about how far f may be from the level."""
        mid, noise = self._ops.mid, _size(level) * self._ulp

        def difference(t: R) -> R:
            return self._f(self._stretch(t)) - level

        def judged(value: R) -> R:
            if not self._ops.is_finite(value):
                raise Undecided("a threshold lies too near the end of its range")
            # What rounding cannot tell from 0 counts as 0, and ends the search.
            return mid(value) * (_size(mid(value)) > self._ops.rad(value) + noise)

        def excess(t: R) -> R:
            return judged(difference(t))

        a, fa, stride = start, excess(start), self._stride
        for _ in range(_DOUBLINGS):
            b = mid(a - stride if fa > 0 else a + stride)
            value = difference(b)
            if not self._ops.rad(value) < max(_size(mid(value)), 1 + _size(level)):
                stride = mid(stride / 4)  # f overflows there
                continue
            if (fa > 0) != ((fb := judged(value)) > 0):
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
            unit = self._ulp * (1 + _size(b))
            if settled := not move > 4 * unit:
                # A secant through a huge value is far too steep: only a change of sign is believed.
                past = mid(b - unit * _NARROW if fb > 0 else b + unit * _NARROW)
                if not (left < past < right and excess(past) * fb > 0):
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
            min(2 * _size(b - start), self._ops.number(1)) + self._ops.number(1) / (1 << 20)
        )
        residual = difference(b)
        return b, slope, _size(mid(residual)) + self._ops.rad(residual)


def _stretch(ops: Pointwise[R], low: R | None, high: R | None) -> Function[R]:
    """An increasing map of the whole line onto (low, high)."""
    if low is None:
        return ops.sinh if high is None else lambda t: high - ops.exp(-t)
    if high is None:
        return lambda t: low + ops.exp(t)
    width = high - low
    return lambda t: low + width / (1 + ops.exp(-t)) if t < 0 else high - width / (1 + ops.exp(t))
