"""Finding polynomials that nearly follow the orbit across one panel. Nothing here is proved.

In s, a linear function of the logarithm of the steps taken, the unknowns u are to meet
u(n + 1) - u(n) = log(1 + change / value) at Chebyshev's points. The method is implicit, since some
directions settle far faster than others.
"""

import math
from dataclasses import dataclass
from functools import cached_property

from flint import arb, arb_mat, arb_poly

from numeric.calculus.chebyshev import ChebyshevGrid
from numeric.core.arithmetic import working_precision
from numeric.core.errors import Undecided
from numeric.recursion.jump.flows import Flows, TailIndex

_ITERATIONS = 40
_DOUBLES_SUFFICE = 2.0**34  # for a matrix with rows of size 1 and an inverse below this


class Imprecise(Undecided):
    """A step has lost too many of the working bits."""


@dataclass(frozen=True)
class StepSpan:
    """The steps from `first` to `last`, counted from some origin, as s from -1 to 1."""

    first: int
    last: int

    @cached_property
    def time(self) -> arb_poly:
        """The logarithm of the count."""
        half = (arb(self.last - self.first) / self.first).log1p() / 2
        return arb_poly([arb(self.first).log() + half, half])

    def place(self, count: int) -> arb:
        return (arb(count - self.first) / self.first).log1p() / self.time[1] - 1


@dataclass
class NodeStep:
    """A step at one point. Rates are per unit of time, which is the logarithm of the count."""

    rates: list[arb]
    jacobian: list[dict[int, arb]]  # of the rates, if it was asked for
    places: list[arb]  # z of each threshold
    speeds: list[arb]  # its derivative by the level, times the leverage
    tails: dict[TailIndex, arb]


@dataclass
class Fit:
    span: StepSpan
    unknowns: list[arb_poly]
    places: list[arb_poly]
    log_tails: dict[TailIndex, arb_poly]
    speeds: list[arb]  # the largest found
    ends: tuple[NodeStep, NodeStep]  # with Jacobians
    truncation: arb

    def fades(self) -> bool:
        """Whether every threshold is on its way out, so that no flow persists unseen."""
        fall = self.span.time[1] / 2
        return all(log(arb(-1)) - log(arb(1)) > fall for log in self.log_tails.values())

    def oscillates(self) -> bool:
        """Whether errors grow from one step to the next. Polynomials would not show it."""
        import numpy as np

        size, count = len(self.unknowns), self.span.last
        step = np.identity(size)
        for a, row in enumerate(self.ends[1].jacobian):
            for b, x in row.items():
                step[a, b] += float(x / count)
        return bool(np.abs(np.linalg.eigvals(step)).max() > 1 + 1e-7 + 8 / min(count, 1 << 60))


class Collocation:
    def __init__(self, flows: Flows, grid: ChebyshevGrid, bits: int) -> None:
        self.flows, self.grid, self.bits = flows, grid, bits
        self.ops, self.densities = flows.ops, [law.density(flows.ops) for law in flows.line.laws]

    def node(self, unknowns: list[arb], count: arb, derivatives: bool) -> NodeStep:
        flows = self.flows
        point = flows.unknowns.point(self.ops, unknowns, arb)
        node, fluxes = NodeStep([], [], [], [], {}), {}
        for number, threshold in enumerate(flows.thresholds):
            piece, level = threshold.piece, threshold.level(point).mid()
            if (leverage := threshold.leverage(point)) * (1 << self.ops.bits - 2 * self.bits) < 1:
                raise Imprecise("a threshold lies too near the end of its range")
            for end, side in (piece.start, 1), (piece.end, -1):
                if end.log is not None and not (level - end.log) * side * piece.direction > 0:
                    raise Undecided("a threshold has left its piece")
            if not level.is_finite():
                raise Undecided("an entry is negative")
            x = piece.crossing(level)
            z, stretch = threshold.coordinate(x)
            if not z.rad() * (1 << self.bits + 16) < 1:
                if (
                    threshold.origin is not None
                    and (x - threshold.origin) * threshold.direction < 0
                ):
                    raise Undecided("a threshold has passed a kink")
                raise Imprecise("a threshold lies too near the end of its range")
            if threshold.room is not None and not abs(stretch) < threshold.room:
                raise Undecided("a threshold has passed a kink")
            x = x.mid()
            node.places.append(z.mid())
            if derivatives:
                slope = piece.slope(x) / leverage
                node.speeds.append(abs(1 / (slope * stretch)).mid())
            for k in threshold.sides:
                node.tails[number, k] = tail = threshold.tail(flows.line, k, x)
                if tail.is_finite() and tail.rel_accuracy_bits() < self.bits + 16:
                    raise Imprecise("a region is too thin")
                if derivatives:
                    fluxes[number, k] = self.densities[k](x) / slope
        weights = [1 / value for value in point.values]

        def weigh(a: int | None, term: arb) -> arb:
            return term if a is None else term * weights[a]

        step = flows.step(point, node.tails, fluxes if derivatives else None, weigh, arb)
        node.rates = [(change.log1p() * count).mid() for change in step.changes]
        if derivatives:
            rows = step.jacobian([count / (1 + change) for change in step.changes])
            node.jacobian = [{b: x.mid() for b, x in row.items()} for row in rows]
        if not all(rate.is_finite() for rate in node.rates):
            raise Undecided("an entry is negative")
        return node

    def fit(self, span: StepSpan, guess: list[list[arb]]) -> Fit:
        """Newton's method from values at the nodes, of which the first stay as they are."""
        grid, size = self.grid, len(guess[0])
        counts = [span.time(s).exp().mid() for s in grid.nodes]
        differences, values = _differences(grid, span, counts), arb_mat(guess)
        reach = 8 + max(abs(u.mid()) for u in guess[-1]) / 8
        inverse, last, setbacks = None, reach, 0
        for _ in range(_ITERATIONS):
            rows = values.tolist()[1:]
            nodes = [
                self.node(u, n, inverse is None) for u, n in zip(rows, counts[1:], strict=True)
            ]
            if inverse is None:
                inverse, end = _Inverse(differences, nodes), nodes[-1]
                speeds = [max(found) for found in zip(*(n.speeds for n in nodes), strict=True)]
            residuals = differences * values - arb_mat([node.rates for node in nodes])
            correction = inverse.times([x.mid() for x in residuals.entries()])
            change = max(abs(x.mid()) for x in correction)
            if change * max([arb(1), *speeds]) * (1 << self.bits + 6) < 1:
                break
            setbacks += not change < last
            if setbacks > 2 and change * (1 << self.bits) < 1:
                raise Imprecise("Newton's method is down to its rounding errors")
            if setbacks > 2 or not change < reach:
                raise Undecided("Newton's method does not converge")
            values = (values - arb_mat(len(counts), size, [0] * size + correction)).mid()
            if change * max([arb(1), *speeds]) > 2.0**-24 or change * 2**12 > last:
                inverse = None
            last = change
        else:
            raise Undecided("Newton's method does not converge")
        nodes.insert(0, self.node(guess[0], counts[0], True))
        table = arb_mat(
            [
                [*u, *node.places, *(tail.mid().log() for tail in node.tails.values())]
                for u, node in zip(values.tolist(), nodes, strict=True)
            ]
        )
        found, places = grid.polynomials(table), len(end.places)
        log_tails = dict(zip(end.tails, found[size + places :], strict=True))
        ends, truncation = (nodes[0], end), grid.truncation(table)
        return Fit(
            span, found[:size], found[size : size + places], log_tails, speeds, ends, truncation
        )


def _differences(grid: ChebyshevGrid, span: StepSpan, counts: list[arb]) -> arb_mat:
    """From values at the nodes to count (u(n + 1) - u(n)), at each but the first."""
    rows = []
    for s, count in zip(grid.nodes[1:], counts[1:], strict=True):
        stride = ((1 / count).log1p() / span.time[1]).mid()
        row, power, ahead = [arb(0)], stride * count, s + stride
        for _ in range(grid.degree):
            row.append(ahead * row[-1] + power)
            power *= s
        rows.append(row)
    return (arb_mat(rows).mid() * grid.to_powers).mid()


class _Inverse:
    """Of Newton's matrix: in doubles, unless they cannot resolve the slow directions."""

    def __init__(self, differences: arb_mat, nodes: list[NodeStep]) -> None:
        import numpy as np

        size, steps = len(nodes[0].rates), [row[1:] for row in differences.tolist()]
        largest = max(abs(x) for row in steps for x in row).mid()
        rows = [(i, a, row) for i, node in enumerate(nodes) for a, row in enumerate(node.jacobian)]
        self.scales = [1 / max(largest, *map(abs, row.values())).mid() for _, _, row in rows]
        self.precise: arb_mat | None = None
        matrix = np.kron(np.array(steps, dtype=float), np.identity(size))
        matrix *= np.array(self.scales, dtype=float)[:, None]
        for (i, a, row), scale in zip(rows, self.scales, strict=True):
            for b, x in row.items():
                matrix[i * size + a, i * size + b] -= float(x * scale)
        try:
            self.rough = np.linalg.inv(matrix.T).T  # so that it is accurate from the left
            if np.abs(self.rough).max() < _DOUBLES_SUFFICE:
                return
        except np.linalg.LinAlgError:
            pass
        self.precise = arb_mat(len(rows), len(rows))
        for (i, a, row), scale in zip(rows, self.scales, strict=True):
            for other, x in enumerate(steps[i]):
                self.precise[i * size + a, other * size + a] = (x * scale).mid()
            for b, x in row.items():
                self.precise[i * size + a, i * size + b] -= x * scale

    def times(self, residuals: list[arb]) -> list[arb]:
        scaled = [(x * scale).mid() for x, scale in zip(residuals, self.scales, strict=True)]
        if self.precise is not None:
            column = arb_mat(len(scaled), 1, scaled)
            stiffness = int(1 - float(min(self.scales).log()) / math.log(2))
            with working_precision(96 + 2 * stiffness):
                return self.precise.solve(column, nonstop=True, algorithm="approx").entries()
        unit = max(map(abs, scaled)) + arb(2) ** -(1 << 20)
        solution = self.rough @ [float(x / unit) for x in scaled]
        return [x * unit for x in solution.tolist()]
