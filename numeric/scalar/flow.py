"""The flow v' = -phi(v) from y_1. At time n - 1 it is the upper envelope v_n of Lemma A.2."""

from fractions import Fraction

from flint import arb

from numeric.core.arithmetic import Balls, ceiling, log2, working_precision
from numeric.core.errors import Undecided, Unverified
from numeric.scalar.fixed_point import is_fixed
from numeric.scalar.jump import ScalarJump, Time
from numeric.scalar.limit import OrbitLimit
from numeric.scalar.maps import Psi
from numeric.scalar.stepping import Map

_KINKS = 64


class Flow:
    """v(n), for real n >= 1 that never decreases. phi must be positive on (0, y_1)."""

    def __init__(
        self, scalar: Map, ops: Balls, rigorous: bool, start: tuple[int, arb] | None = None
    ) -> None:
        """`start` is an n and v(n), to go on from."""
        limit = OrbitLimit(scalar)
        if isinstance(scalar, Psi):
            limit = OrbitLimit(scalar, Fraction(0), fixed=is_fixed(scalar, ops, Fraction(0)))
        self._jump = ScalarJump(limit, ops.bits - 16, flow=True, rigorous=rigorous)
        self._phi, self._bits = scalar.phi(ops), ops.bits
        self._ratio = limit.ratio(ops, arb(0), True) if isinstance(scalar, Psi) else None
        self._n: Time = start[0] if start else 1
        self._v = start[1] if start else scalar.start(ops)

    def __call__(self, n: Time) -> arb:
        left, self._n = n - self._n, n
        if self._ratio is not None and left > 1 << 32:
            left = self._decay(left, self._ratio)
        for _ in range(_KINKS):
            if left == 0:
                return self._v
            self._v, done = self._jump.advance(self._v, left)
            if done is left:
                return self._v
            left = left - done - self._creep()
            if not left > 0:
                raise Undecided("v_n lies on a kink of phi")
        raise Unverified("phi cannot be enclosed tightly along the flow")

    def _decay(self, time: Time, slope: arb) -> Time:
        """Where psi'(0) < 1, v falls at the rate 1 - psi'. Returns the time that is still left."""
        bits = self._bits + int(log2(time))
        # After this long, psi' is constant to all the bits that its product with the time needs.
        approach = ceiling(arb(bits) / (1 - slope))
        if not time > approach:
            return time
        self._v, done = self._jump.advance(self._v, approach)
        with working_precision(bits) as ops:
            ratio = self._jump.limit.ratio(ops, self._v, self._jump.rigorous)
            if ratio is None or not (rate := (ratio - 1) * (time - done)).rad() < 2**-16:
                return time - done
            self._v *= rate.exp()
        return 0

    def _creep(self) -> arb:
        """Cross a kink, where panels shrink to nothing, by one tiny step; return its time.

        The step is Euler's, so its error is about the square of its length.
        """
        v = self._v
        reach = (4096 * v.rad() + v * (1 + abs(v.log())) / (1 << self._bits // 2 - 8)).mid()
        time = (reach / self._phi(v.mid())).mid()
        speed = self._phi(arb(v.mid(), 2 * reach))
        if not (speed > 0 and speed * time < 1.5 * reach):
            raise Undecided("phi cannot be shown to be positive along the flow")
        self._v = v - speed * time
        return time
