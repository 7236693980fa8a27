"""The flow v' = -phi(v) from y_1. At time n - 1 it is the upper envelope v_n of Lemma A.2."""

from fractions import Fraction

from flint import arb

from numeric.arithmetic import Balls, Number
from numeric.errors import Undecided, Unverified
from numeric.symmetric.jump import Jump
from numeric.symmetric.limit import Limit, is_fixed
from numeric.symmetric.maps import Psi
from numeric.symmetric.stepping import Map

_KINKS = 64


class Flow:
    """v(n), for real n >= 1 that never decreases. phi must be positive on (0, y_1)."""

    def __init__(self, scalar: Map, ops: Balls, rigorous: bool) -> None:
        limit = Limit(scalar)
        if isinstance(scalar, Psi):
            limit = Limit(scalar, Fraction(0), fixed=is_fixed(scalar, ops, Fraction(0)))
        self._jump = Jump(limit, ops.bits - 16, flow=True, rigorous=rigorous)
        self._phi, self._bits = scalar.phi(ops), ops.bits
        self._n: Number = 1
        self._v = scalar.start(ops)

    def __call__(self, n: Number) -> Number:
        left, self._n = n - self._n, n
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

    def _creep(self) -> Number:
        """Cross a kink, where panels shrink to nothing, by one tiny step; return its time."""
        v = self._v
        reach = 4096 * (v.rad() + v.mid() / 2**self._bits)
        time = (reach / self._phi(v.mid())).mid()
        speed = self._phi(arb(v.mid(), 2 * reach))
        if not (speed > 0 and speed * time < 1.5 * reach):
            raise Undecided("phi cannot be shown to be positive along the flow")
        self._v = v - speed * time
        return time
