"""u_n at large n, without stepping. The result is an estimate.

z = u / phi(v) changes slowly, and smoothly in log n. On each stretch of log n it is taken as a
polynomial that obeys the recurrence from n to n + 1 at Chebyshev's points. Once 1/n is
negligible, z grows by half the fall of log phi(v).
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import TypeAlias

from flint import arb, arb_mat

from numeric.core.arithmetic import Balls
from numeric.core.errors import Undecided
from numeric.scalar.limit import OrbitLimit
from numeric.scalar.stepping import Map

# (v_n, psi(v_n), v_n - u_n) -> v_(n+1) - u_(n+1)
Recurrence: TypeAlias = Callable[[arb, arb, arb], arb]
_STRETCH = 2  # each stretch multiplies log n by this


class SlowSum:
    """u for each of `forms`, given v - u at n = `first`. `at` takes increasing n."""

    def __init__(
        self,
        scalar: Map,
        ops: Balls,
        flow: Callable[[int], arb],
        forms: Sequence[Recurrence],
        first: int,
        lower: Sequence[arb],
        bits: int,
    ) -> None:
        self._phi, self._psi, self._forms = scalar.phi(ops), scalar.psi(ops), forms
        self._limit = OrbitLimit(scalar, Fraction(0))
        self._flow, self._bits, self._n = flow, bits, first
        self._v = flow(first)
        # An envelope that has fallen below 0 stays there, and then u itself converges.
        self._relative = [bool(w > 0) for w in lower]
        self._u = [self._v - w for w in lower]

    def at(self, n: int) -> tuple[arb, list[arb]]:
        """v_n, and u_n in each form."""
        negligible = 1 << (self._bits + 12)
        while self._n < min(n, negligible):
            self._advance(min(self._n**_STRETCH, n, negligible))
        if self._n < n:
            v = self._flow(n)
            before, after = self._speed(self._v), self._speed(v)
            self._u = [
                after * (u / before + (before / after).log() / 2) if relative else u
                for u, relative in zip(self._u, self._relative, strict=True)
            ]
            self._n, self._v = n, v
        return self._v, self._u

    def _speed(self, v: arb) -> arb:
        """phi(v), with the bits that y - psi(y) cancels made up."""
        return v.mid() * self._limit.pace(-v.mid().log().mid(), self._bits + 16)

    def _advance(self, last: int) -> None:
        count = self._bits * 2 // 5 + 6
        if last - self._n <= count * count // 4:
            for n in range(self._n, last):
                v, self._v = self._v, self._flow(n + 1)
                image = self._psi(v)
                pairs = zip(self._forms, self._u, strict=True)
                self._u = [self._v - form(v, image, v - u) for form, u in pairs]
            self._n = last
            return
        low, high = arb(self._n).log(), arb(last).log()

        def basis(n: arb) -> list[arb]:
            s = (2 * n.log() - low - high) / (high - low)
            values = [arb(1), s.mid()]
            while len(values) <= count:
                values.append((2 * s * values[-1] - values[-2]).mid())
            return values[1:]

        # Whole n, so that the flow is asked for increasing times.
        angles = ((arb(2 * k + 1) / (2 * count)).cos_pi() for k in range(count))
        nodes = [self._n - 2]
        for cosine in angles:
            ideal = ((low + high - (high - low) * cosine) / 2).exp().mid().floor().mid()
            nodes.append(min(max(int(ideal.fmpz()), nodes[-1] + 2), last - 1))
        nodes = nodes[1:]
        start = arb_mat([basis(arb(self._n))] * count)
        here, there = (arb_mat([basis(arb(n + k)) for n in nodes]) - start for k in (0, 1))
        solver = arb_mat(
            [[n * x for x in row] for n, row in zip(nodes, (there - here).tolist(), strict=True)]
        )
        solver = solver.mid().solve(arb_mat(count, count, 1), algorithm="approx")
        points = [(self._flow(n).mid(), self._flow(n + 1).mid()) for n in nodes]
        steps = [(v, self._psi(v), after, self._phi(v), self._phi(after)) for v, after in points]
        whole = arb_mat([basis(arb(last))]) - arb_mat([basis(arb(self._n))])
        v_last = self._flow(last)

        for index, (form, relative) in enumerate(zip(self._forms, self._relative, strict=True)):
            origin = self._u[index] / (self._phi(self._v) if relative else 1)
            zs, rise = [origin.mid()] * count, arb(0)
            for _ in range(self._bits):
                gains = []
                for n, z, (v, image, after, scale, rescale) in zip(nodes, zs, steps, strict=True):
                    scale, rescale = (scale, rescale) if relative else (arb(1), arb(1))
                    gains.append(
                        [(n * ((after - form(v, image, v - z * scale)) / rescale - z)).mid()]
                    )
                coefficients = (solver * arb_mat(gains)).mid()
                zs = [(origin + x).mid() for x in (here * coefficients).entries()]
                rise, previous = (whole * coefficients)[0, 0].mid(), rise
                if abs(rise - previous) * 2**self._bits < abs(origin + rise):
                    break
            else:
                raise Undecided("u_n does not vary slowly enough to be summed")
            self._u[index] = (origin + rise) * (self._phi(v_last) if relative else 1)
        self._n, self._v = last, v_last
