"""The jump: one panel after another, each fitted, checked and landed on."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from operator import le, lt, mul
from typing import cast

from flint import arb, arb_poly

from numeric.calculus import taylor
from numeric.calculus.chebyshev import ChebyshevGrid
from numeric.calculus.taylor_arithmetic import TaylorArithmetic
from numeric.core.arithmetic import log2, working_precision
from numeric.core.errors import Undecided
from numeric.model.ratios.pieces import Piece
from numeric.recursion.continuous_space import ContinuousSpace
from numeric.recursion.enclosure import EnclosingWalk
from numeric.recursion.jump.certificate import Certificate
from numeric.recursion.jump.collocation import Collocation, Fit, Imprecise, StepSpan
from numeric.recursion.jump.errors import ErrorBox, Propagation, later
from numeric.recursion.jump.flows import Flows
from numeric.recursion.jump.unknowns import Entry, OrbitPoint, Unknowns, choose
from numeric.recursion.leaps import Leaper, Uncertified
from numeric.recursion.memoryless import Memoryless
from numeric.recursion.regions import RegionWalk
from numeric.recursion.split import Split
from numeric.recursion.walk import ball, is_zero

_FIRST_WIDTH = 0.4  # of a panel, in the logarithm of the count
_SLACK = 8  # bits by which a panel's error may exceed the truncation of its polynomials
_TUBE = 8  # bits by which the tube is wider than the error
_WIDEST_TUBE = 2.0**-12
_STRIKES = 6  # failed certificates, less one for each panel that passes at once
_CUTS = 300  # for the order of the regions on a panel, apart from closing in on a change


@dataclass
class _Run:
    """Panels that follow one another with no step between. They count steps from `origin`."""

    origin: int
    count: int
    unknowns: Unknowns
    values: list[arb]
    box: ErrorBox
    growth: list[arb]  # of its sides, that is expected in the next panel
    width: float = _FIRST_WIDTH
    widest: float = math.inf
    slopes: list[tuple[arb, arb]] | None = None  # the first two derivatives by the time
    fit: Fit | None = None  # the last


class MatrixJump(Leaper):
    """Polynomials are fitted to `bits` bits. Unless `certify`, their error is left out.

    An error above 2^-needed raises `Uncertified`.
    """

    def __init__(self, walk: EnclosingWalk, bits: int, needed: int, certify: bool) -> None:
        self.walk, self.bits, self.needed, self.certify = walk, bits, needed, certify
        self.degree = bits // 3
        self.length = 8 * self.degree // 5 + 6  # of a Taylor model
        self.patience = max(64, self.degree**2 // 4)
        self.least = 30 * self.patience
        self.working_bits = self.strikes = 0
        self.origin = 0  # where the last leap ended, and the orbit may have turned a corner
        self.run: _Run | None = None
        self.state: Callable[[int], dict[Entry, arb]]

    def _prepare(self, bits: int) -> None:
        self.working_bits = bits
        with working_precision(bits) as balls:
            self.cutter, self.grid = RegionWalk(self.walk.model, balls), ChebyshevGrid(self.degree)
            self.line, self.ops = cast(ContinuousSpace, self.cutter.space), balls
            self.priors = list(map(ball, self.line.priors))
            self.memory = Memoryless(self.line)
            if run := self.run:
                run.unknowns = Unknowns(
                    balls, self.priors, run.unknowns.chosen, run.unknowns.balancing
                )

    def land(self, n: int) -> None:
        with working_precision(self.working_bits):
            entries = self.state(n)
        indices = range(self.walk.model.size)
        self.walk.resume(n, [[entries.get((j, k), arb(0)) for k in indices] for j in indices])

    def leap(self, horizon: int) -> int | None:
        if not self.working_bits:
            self._prepare(max(2 * self.bits + 32, self.walk.ops.bits * 2 // 3))
        while True:
            with working_precision(self.working_bits):
                try:
                    end = self._leap(horizon)
                    break
                except Imprecise:
                    if self.working_bits > 8 * self.bits + 16 * self.walk.n.bit_length():
                        raise
            self._prepare(self.working_bits * 3 // 2)
        if end is None:
            self.run = None
        else:
            self.origin = end
        return end

    def _leap(self, horizon: int) -> int | None:
        if self.run and self._settled(self.run):
            return horizon
        try:
            run, splits = self._start()
            flows = Flows(self.line, splits, run.unknowns)
        except Undecided:
            return None
        collocation, failures = Collocation(flows, self.grid, self.bits), 0
        while fit := self._fit(run, collocation, horizon - run.origin):
            try:
                end = self._accept(run, flows, splits, fit, lenient=failures > 1)
            except Uncertified:
                raise
            except Undecided as reason:
                failures, self.strikes = failures + 1, self.strikes + 1
                if self.strikes > _STRIKES:
                    raise Uncertified(str(reason)) from None
                run.width = run.widest = float(fit.span.time[1]) * (1.4 if failures < 2 else 0.7)
            else:
                self.strikes = max(self.strikes - (not failures), 0)
                return end
        return None

    def _start(self) -> tuple[_Run, dict[int, Split]]:
        """Go on with the run, unless it needs other unknowns."""
        walk, run = self.walk, self.run
        columns = enumerate(walk.columns)
        entries = {(j, k): ball(y) for j, c in columns for k, y in enumerate(c) if not is_zero(y)}
        if run:
            errors = (max(x, arb(2) ** (_SLACK + _TUBE - self.bits)) for x in run.box.radii)
            near = [u + arb(0, error) for u, error in zip(run.values, errors, strict=True)]
            point = run.unknowns.point(self.ops, near, arb)
        else:
            logs = {(j, k): (y * self.priors[k]).log() for (j, k), y in entries.items()}
            point = OrbitPoint([], entries, logs, {})
        splits = self._splits(point.logs)
        chosen, balancing = choose(splits, point, run.unknowns if run else None)
        if not chosen:
            raise Undecided("nothing moves")
        if not (run and chosen == run.unknowns.chosen):
            unknowns = Unknowns(self.ops, self.priors, chosen, balancing)
            values = dict(zip(chosen, unknowns.of(entries), strict=True))
            if run:  # it knows a gap better than the entries do
                known = zip(run.unknowns.chosen, run.values, run.box.radii, strict=True)
                values |= {x: u + arb(0, error) for x, u, error in known if x in values}
            if not all(u.rad() < _WIDEST_TUBE for u in values.values()):
                raise Undecided("a region is too thin")
            box, origin = ErrorBox([u.rad() * self.certify for u in values.values()]), self.origin
            origin = run.origin if run else origin
            middles, growth = [u.mid() for u in values.values()], [arb(1)] * len(chosen)
            self.run = run = _Run(origin, walk.n - origin, unknowns, middles, box, growth)
        return run, splits

    def _cut(self, j: int, logs: Mapping[Entry, arb]) -> Split:
        column = {k: log for (i, k), log in sorted(logs.items()) if i == j}
        return self.cutter.cut(j, column, partial(self.memory.touches, j))

    def _splits(self, logs: Mapping[Entry, arb]) -> dict[int, Split]:
        """Those of the last step, at the present state. So its memory holds for as long as they."""
        self.memory.advance(last := self.walk.history[-1])
        splits = {j: self._cut(j, logs) for j in sorted({j for j, _ in logs})}
        if any(x.tied or j not in last or not x.matches(last[j]) for j, x in splits.items()):
            raise Undecided("the regions have not settled")
        return splits

    def _fit(self, run: _Run, collocation: Collocation, horizon: int) -> Fit | None:
        """On the widest panel that it suits, or None if that would hold too few steps."""
        tolerance = arb(2) ** -self.bits
        while (last := min(later(run.count, arb(run.width)), horizon)) - run.count > self.degree:
            span = StepSpan(run.count, last)
            self.work += self.degree**2 * len(run.values) // 2
            width = 2 * float(span.time[1])
            try:
                fit = self._from_a_guess(run, collocation, span)
            except Imprecise:
                raise
            except Undecided:
                run.width = run.widest = width / 2
                continue
            excess = float((fit.truncation / tolerance + 2.0**-200).log()) / math.log(2)
            run.widest *= 1.2
            run.width = min(width * min(0.93 * 2 ** (-excess / self.degree), 2.5), run.widest)
            if excess < 4:
                return fit
        return None

    def _from_a_guess(self, run: _Run, collocation: Collocation, span: StepSpan) -> Fit:
        """The last polynomials are the better guess where they reach, and else far worse."""
        if run.fit:
            times = [span.time(s) - run.fit.span.time[0] for s in self.grid.nodes[1:]]
            places = [(time / run.fit.span.time[1]).mid() for time in times]
            if run.fit.truncation * (2 * places[-1].max(1)) ** self.degree < 2.0**-16:
                rows = [[u(s).mid() for u in run.fit.unknowns] for s in places]
                return collocation.fit(span, [run.values, *rows])
        return collocation.fit(span, self._guess(run, collocation, span))

    def _guess(self, run: _Run, collocation: Collocation, span: StepSpan) -> list[list[arb]]:
        """Each unknown goes on with a slope that changes exponentially."""
        if run.slopes is None:
            rates = collocation.node(run.values, arb(run.count), False).rates
            run.slopes = [(rate, arb(0)) for rate in rates]
        half, columns = span.time[1], []
        for u, (slope, bend) in zip(run.values, run.slopes, strict=True):
            rate = 0.0 if slope.is_zero() else float(bend / slope)
            rate = min(max(rate, -4), 1 / float(half)) or 1e-9
            times = ((s + 1) * half for s in self.grid.nodes)
            columns.append([(u + slope * (t * rate).expm1() / rate).mid() for t in times])
        return [list(row) for row in zip(*columns, strict=True)]

    def _accept(
        self, run: _Run, flows: Flows, splits: dict[int, Split], fit: Fit, lenient: bool
    ) -> int | None:
        """Check a fit, and move the run to where it ceases to hold."""
        span, steep = fit.span, max(log2(1 + abs(u[1])) for u in fit.unknowns)
        ops = TaylorArithmetic(flows.ops, self.length, self.bits + 8 + int(steep))
        misses = (u(arb(-1)) - x for u, x in zip(fit.unknowns, run.values, strict=True))
        box = run.box.widened([x.abs_upper() for x in misses])
        least = arb(2) ** (_SLACK - self.bits)
        allowed = [max(least, (x * y).upper()) for x, y in zip(box.radii, run.growth, strict=True)]
        # An estimate has a radius too, or an orbit that runs along a kink would seem to cross it.
        tube = errors = [x * (1 << _TUBE) for x in allowed]
        worth = self._worth(run, fit)
        for _ in range(2):  # the second time in a tube that the errors are known to need
            certificate = Certificate(flows, fit, tube, ops)
            if (last := self._in_order_until(splits, certificate)) == span.first:
                if self.certify and span.first * max(map(mul, tube, worth)) > self.patience:
                    raise Uncertified("a jump is too coarse to come near a change of the regions")
                return None
            if not self.certify:
                if fit.oscillates():
                    return None
                end = ErrorBox([arb(0)] * len(fit.unknowns))
                break
            propagation = Propagation(certificate.linearisation(), span, self.length, allowed)
            if not (lenient or all(map(lt, map(mul, propagation.forcing, worth), tube))):
                raise Undecided("the Taylor models are too short")
            end, errors = propagation.carry(box, last)
            if (
                not max(map(mul, errors, worth)) * (1 << self.needed)
                < 1
                > max(errors) / _WIDEST_TUBE
            ):
                raise Uncertified("the errors of a jump are too large")
            if all(map(le, errors, tube)):
                break
            tube = [max(x, 16 * error) for x, error in zip(tube, errors, strict=True)]
        else:
            raise Undecided("the errors of a jump grow too fast")

        def state(n: int, origin: int = run.origin) -> dict[Entry, arb]:
            s = span.place(n - origin)
            found = [u(s) + arb(0, error) for u, error in zip(fit.unknowns, errors, strict=True)]
            return flows.unknowns.point(flows.ops, found, arb).entries

        sides = zip(end.radii, box.radii, strict=True)
        run.growth = [(max(x, least) / max(y, least)).max(1).mid() for x, y in sides]
        s, half = span.place(last), span.time[1]
        values = [u(s) for u in fit.unknowns]
        run.count, run.values = last, [x.mid() for x in values]
        run.box = end.widened([x.rad() for x in values])
        slopes = (u.derivative() for u in fit.unknowns)
        run.slopes = [((p(s) / half).mid(), (p.derivative()(s) / half**2).mid()) for p in slopes]
        self.state, run.fit = state, fit
        return run.origin + last

    def _worth(self, run: _Run, fit: Fit) -> list[arb]:
        """About the share of its entry that each unknown makes up, at the end of a fit."""
        point = run.unknowns.point(self.ops, [u(arb(1)) for u in fit.unknowns], arb)
        pairs = zip(point.values, run.unknowns.chosen, strict=True)
        return [(value / point.entries[x.entry]).mid() for value, x in pairs]

    def _in_order_until(self, splits: dict[int, Split], certificate: Certificate) -> int:
        """The count before which the splits are sure, everywhere in the tube."""
        span, tube, unknowns = certificate.fit.span, certificate.tube, certificate.flows.unknowns
        bases = {j: unknowns.anchors.get(j, split.live[0]) for j, split in splits.items()}
        logs = {e: tube.excess.get(e, log).model() for e, log in tube.logs.items()}
        ranges = {
            (j, k): taylor.ranges(arb_poly() if k == bases[j] else p - logs[j, bases[j]])
            for (j, k), p in logs.items()
        }

        def column_holds(j: int, split: Split, part: arb) -> bool:
            ends = {}
            for k in split.live:
                x = ranges[j, k](part)
                ends[k] = [x.lower(), x.upper()]
                if (j, k) in tube.excess:
                    ends[k] = [unknowns.limits[j, k] + end.exp().log1p() for end in ends[k]]
            found = {(j, k): low.union(high) for k, (low, high) in ends.items()}
            if not all(x.is_finite() for x in found.values()):
                return False
            if len(ends) == 2 and self._meets_no_limit(ends):
                found = {(j, k): low for k, (low, _) in ends.items()}
            return split.matches(self._cut(j, found))

        def holds(first: int, last: int) -> bool:
            part = span.place(first).union(span.place(last))
            try:
                return all(column_holds(j, split, part) for j, split in splits.items())
            except Undecided:
                return False

        first, width = span.first, 2 * span.time[1] * 1.01
        for _ in range(_CUTS + 8 * span.last.bit_length()):
            stop = min(later(first, width), span.last)
            if holds(first, stop - 1):
                if (first := stop) == span.last:
                    break
                width *= 1.3
            elif stop == first + 1 or not holds(first, first):
                break
            else:
                width /= 3
        return first

    def _meets_no_limit(self, ends: dict[int, list[arb]]) -> bool:
        """If the level of two hypotheses meets no limit of their ratio, their order is fixed."""
        (a, first), (b, second) = ends.items()
        pieces = (x for _, x in self.line.segments(a, b) if isinstance(x, Piece))
        limits = (x.log for piece in pieces for x in (piece.start, piece.end) if x.log is not None)
        return all(x < second[0] - first[1] or x > second[1] - first[0] for x in limits)

    def _settled(self, run: _Run) -> bool:
        """Whether an estimate has reached its limit, to the bits needed. If so it is the state."""
        small = arb(2) ** -(self.needed + 4)
        if self.certify or not (run.slopes and run.fit):
            return False
        if not (all(abs(slope) < small for slope, _ in run.slopes) and run.fit.fades()):
            return False
        columns = enumerate(self.walk.columns)
        entries = {(j, k): ball(y) for j, column in columns for k, y in enumerate(column)}
        self.state = lambda _: entries
        return True
