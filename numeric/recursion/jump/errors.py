"""Carrying a bound on the errors e across a panel, where a step adds (A e + d) / t to them.

The errors are held in a box whose sides lie along the columns of a frame. On a part of the panel,
let M bound the diagonal of A from above, and its other entries in size. If some q > 0 has
M q + |d| / factor <= g q, the box q (t / first)^g holds the errors at every step, by induction.
The entries' own frame usually has such a q with g < 0. If not, A's eigenvectors are tried.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from flint import acb_mat, arb, arb_mat, arb_poly

from numeric.calculus import chebyshev, taylor
from numeric.core.errors import Undecided
from numeric.recursion.jump.certificate import Linearisation
from numeric.recursion.jump.collocation import StepSpan

_FACTORS = 1 / 16, 1 / 2, 17 / 16  # by which a box may change across a part
_GROWING = 2, 16  # on a short part only
_SHORT, _SHORTEST = 2.0**-4, 2.0**-12  # in the logarithm of the count
_PARTS = 400  # attempts in a panel


@dataclass(frozen=True)
class Frame:
    """Exact columns, and an enclosure of their inverse."""

    columns: arb_mat
    inverse: arb_mat


@dataclass(frozen=True)
class ErrorBox:
    """The errors frame z, with |z| <= sides. No frame is that of the entries themselves."""

    sides: list[arb]
    frame: Frame | None = None

    def within(self, frame: Frame | None) -> "ErrorBox":
        if frame is self.frame:
            return self
        old = self.frame.columns if self.frame else None
        new = frame.inverse if frame else None
        change = old if new is None else new if old is None else new * old
        assert change is not None
        return ErrorBox(_sizes(change, self.sides), frame)

    def widened(self, errors: list[arb]) -> "ErrorBox":
        added = ErrorBox(errors).within(self.frame).sides
        return ErrorBox(
            [(x + y).upper() for x, y in zip(self.sides, added, strict=True)], self.frame
        )

    @cached_property
    def radii(self) -> list[arb]:
        """The largest error in each unknown."""
        return self.within(None).sides


def _sizes(matrix: arb_mat, sides: list[arb]) -> list[arb]:
    spread = matrix * arb_mat([[arb(0, side)] for side in sides])
    return [x.abs_upper() for x in spread.entries()]


class _Bounds:
    """M and |d| on a part of the panel, where row a of A and of d is a scale times these.

    `scales` has the least and the most of each, and `counts` the least t over the scale.
    """

    def __init__(
        self,
        rows: list[list[arb]],
        forcing: list[arb],
        scales: list[tuple[arb, arb]],
        counts: list[arb],
    ) -> None:
        self.forcing, self.scales = forcing, scales
        # A step multiplies an error by 1 + A_aa / t, which may be negative.
        self.own = [
            row[a].upper().max(-2 * counts[a] - row[a].lower()).upper()
            for a, row in enumerate(rows)
        ]
        self.others = arb_mat([list(map(arb.abs_upper, row)) for row in rows])
        for a in range(len(rows)):
            self.others[a, a] = 0


@dataclass
class _Passage:
    box: ErrorBox  # at the end
    largest: list[arb]  # errors on the way
    factor: float


class Propagation:
    def __init__(
        self, system: Linearisation, span: StepSpan, length: int, allowed: list[arb]
    ) -> None:
        """Errors within `allowed` are small enough not to be worth more work."""
        self.system, self.span, self.length = system, span, length
        self.forcing = list(map(chebyshev.bound, system.residuals))
        self.allowed = list(map(max, allowed, self.forcing))
        self.size = len(system.residuals)
        self._turned: tuple[Frame, list[arb_mat], list[arb]] | None = None

    def carry(self, box: ErrorBox, last: int) -> tuple[ErrorBox, list[arb]]:
        """The box at the count `last`, and the largest errors until then."""
        first, largest = self.span.first, box.radii
        width = (arb(last) / first).log().mid()
        for _ in range(_PARTS):
            stop = last if later(first, width * 1.2) > last else later(first, width)
            if (passage := self._best(box, first, stop, bool(width < _SHORT))) is None:
                if (width := width / 2) < _SHORTEST:
                    break
                continue
            box, largest, first = passage.box, list(map(max, largest, passage.largest)), stop
            if first == last:
                return box, largest
            width *= 1.5
        raise Undecided("the errors of a jump cannot be bounded")

    def _best(self, box: ErrorBox, first: int, last: int, short: bool) -> _Passage | None:
        part, found = self.span.place(first).union(self.span.place(last)), []
        before = list(map(max, box.radii, self.allowed))

        def growth(errors: list[arb]) -> arb:
            return max((x / y).mid() for x, y in zip(errors, before, strict=True))

        for choice in ("same", "entries", "eigenvectors"):
            frame = box.frame if choice == "same" else None
            if choice == "eigenvectors":
                frame = _eigenframe(_horner(self._coefficients[0], part.mid()).mid())
            if frame is None and choice != ("entries" if box.frame else "same"):
                continue
            start, bounds = box.within(frame), self._bounds(frame, part, first, last)
            for factor in _FACTORS + _GROWING * short:
                if passage := _passage(start, bounds, first, last, factor):
                    if factor < 2 and not growth(passage.largest) > 4:
                        return passage
                    found.append(passage)
        if not (found and short):
            return None
        return min(found, key=lambda p: (p.factor >= 2, growth(p.box.radii)))

    def _bounds(self, frame: Frame | None, part: arb, first: int, last: int) -> _Bounds:
        size, ends = self.size, [(self.span.place(t), t) for t in (first, last)]
        if frame is None:
            matrix = [[arb(0)] * size for _ in range(size)]
            for (a, b), over in self._ranges.items():
                matrix[a][b] = over(part)
            scales, counts = [], []
            for scale in self.system.scales:
                (x, t), (y, u) = ((scale(s).exp(), t) for s, t in ends)
                scales.append((x.min(y).lower(), x.max(y).upper()))
                counts.append((t / x).min(u / y).lower())
            return _Bounds(matrix, self.forcing, scales, counts)
        if self._turned is None or self._turned[0] is not frame:
            matrices, residuals = self._coefficients
            turned = (frame.inverse * residuals).tolist()
            forcing = [chebyshev.bound(arb_poly(row)) for row in turned]
            self._turned = frame, [frame.inverse * x * frame.columns for x in matrices], forcing
        _, matrices, forcing = self._turned
        # The mean-value form for the middle of the model, and its radii as they are.
        rate = _horner(
            [x.mid() * k for k, x in enumerate(matrices) if k] or [matrices[0] * 0], part
        )
        radii = _horner([x - x.mid() for x in matrices], part)
        centre = _horner([x.mid() for x in matrices], part.mid())
        found = centre + rate * arb(0, part.rad()) + radii
        return _Bounds(found.tolist(), forcing, [(arb(1), arb(1))] * size, [arb(first)] * size)

    @cached_property
    def _ranges(self) -> dict[tuple[int, int], Callable[[arb], arb]]:
        rows = enumerate(self.system.jacobian)
        return {(a, b): taylor.ranges(p) for a, row in rows for b, p in row.items()}

    @cached_property
    def _coefficients(self) -> tuple[list[arb_mat], arb_mat]:
        """A as a polynomial with matrices for coefficients, and d with a column to a power."""
        system, size, length = self.system, self.size, self.length
        matrices, residuals = [arb_mat(size, size) for _ in range(length)], arb_mat(size, length)
        for a, row in enumerate(system.jacobian):
            scale = taylor.exp(system.scales[a], length)
            for k, x in enumerate(taylor.product(system.residuals[a], scale, length).coeffs()):
                residuals[a, k] = x
            for b, p in row.items():
                for k, x in enumerate(taylor.product(p, scale, length).coeffs()):
                    matrices[k][a, b] = x
        return matrices, residuals


def later(count: int, time: arb) -> int:
    """About count e^time, and above count."""
    return count + max(1, int((count * time.expm1()).mid().floor().mid().fmpz()))


def _horner(coefficients: list[arb_mat], s: arb) -> arb_mat:
    total = coefficients[-1]
    for coefficient in coefficients[-2::-1]:
        total = total * s + coefficient
    return total


def _passage(
    box: ErrorBox, bounds: _Bounds, first: int, last: int, factor: float
) -> _Passage | None:
    """The box that changes by `factor` from one count to the other, if there is one."""
    time = (arb(last - first) / first).log1p()
    power = arb(factor).log() / time
    # t ((1 + 1/t)^power - 1) is at least this.
    rate = (power if factor < 1 else power * first / (first + 1)).lower()
    matrix = -bounds.others
    for a, own in enumerate(bounds.own):
        matrix[a, a] = (rate / bounds.scales[a][factor > 1] - own).lower()
    forcing = [(x / min(factor, 1)).upper() for x in bounds.forcing]
    if (sides := _least_solution(matrix, forcing, box.sides)) is None:
        return None
    widest, ends = [(x * max(factor, 1)).upper() for x in sides], [x * factor for x in sides]
    for a, drive in enumerate(_sizes(bounds.others, widest)):
        own, (slowest, fastest), drive = bounds.own[a], bounds.scales[a], drive + bounds.forcing[a]
        if own < 0:  # a direction that settles quickly ends near the level to which it is driven
            level = drive / -own
            ends[a] = ends[a].min(
                level + (box.sides[a] - level).max(0) * (own * slowest * time).exp()
            )
        # And one that is nearly neutral gains only the sum of what drives it.
        steps = fastest * (time + arb(1) / first)
        if (rise := own.max(0) * steps) < 8:
            most = (box.sides[a] + drive * steps) * rise.exp()
            ends[a], widest[a] = ends[a].min(most), widest[a].min(most).upper()
    return _Passage(
        ErrorBox([x.upper() for x in ends], box.frame), ErrorBox(widest, box.frame).radii, factor
    )


def _least_solution(matrix: arb_mat, forcing: list[arb], floor: list[arb]) -> list[arb] | None:
    """About the least q >= floor with matrix q >= forcing, where only the diagonal is positive.

    Rows that fail are raised together until they hold, which may make others fail.
    """
    size, sides, raised = len(floor), list(floor), list[int]()
    if not all(matrix[a, a] > 0 for a in range(size)):
        return None
    while True:
        found = (matrix * arb_mat(size, 1, sides)).entries()
        if not (failing := [a for a in range(size) if not found[a] >= forcing[a]]):
            return sides
        if set(failing) <= set(raised):
            return None
        raised = sorted({*raised, *failing})
        block = arb_mat([[matrix[a, b] / matrix[a, a] for b in raised] for a in raised]).mid()
        # A little more than is needed, so that rounding cannot fail the check.
        spare = 2.0**-40
        lacking = [
            [
                (forcing[a] - found[a]) / matrix[a, a]
                + sides[a] * spare
                + forcing[a] / matrix[a, a] * spare
            ]
            for a in raised
        ]
        rises = block.solve(arb_mat(lacking).mid(), nonstop=True, algorithm="approx").entries()
        for a, rise in zip(raised, rises, strict=True):
            sides[a] = (sides[a] + rise).mid()
            if not sides[a] >= floor[a]:
                return None


def _eigenframe(matrix: arb_mat) -> Frame | None:
    """Real eigenvectors, and the two parts of complex ones. Any invertible frame would be valid."""
    largest = max(abs(x) for x in matrix.entries())
    if not (all(x.is_finite() for x in matrix.entries()) and largest > 0):
        return None
    if largest < 2**24:
        import numpy as np

        roots, vectors = np.linalg.eig(np.array(matrix.tolist(), dtype=float))
        found = acb_mat(vectors.astype(complex).tolist())
        parts = np.sign(roots.imag).tolist()
    else:
        roots, found = acb_mat(matrix).eig(right=True, algorithm="approx")
        parts = [
            0 if abs(x.imag.mid()) < abs(x).mid() / 2**30 else float(x.imag.sgn()) for x in roots
        ]
    columns = []
    for part, vector in zip(parts, found.transpose().tolist(), strict=True):
        pivot = max(vector, key=lambda x: abs(x).mid())
        columns.append([(x / pivot).imag if part < 0 else (x / pivot).real for x in vector])
    frame = arb_mat(columns).transpose().mid()
    inverse = frame.inv(nonstop=True)
    return Frame(frame, inverse) if all(x.is_finite() for x in inverse.entries()) else None
