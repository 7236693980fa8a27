"""What is known of the limit of the risk."""

from dataclasses import dataclass
from functools import cached_property

from numeric.core.arithmetic import working_precision
from numeric.core.value import Accuracy, Value, bits_for


@dataclass(frozen=True)
class LimitBounds:
    """The limit lies between `low` and `high`. They are one object if that is the limit itself.

    >>> from fractions import Fraction
    >>> low, high, far = (Value.exact(Fraction(x)) for x in ("0.24996", "0.25002", "0.3"))
    >>> print(LimitBounds(low, high).value, LimitBounds(low, far).value)
    0.2500 None
    """

    low: Value
    high: Value
    reason: str = ""

    @property
    def accuracy(self) -> Accuracy:
        best = Accuracy.EXACT if self.low == self.high else Accuracy.CERTIFIED
        return Accuracy.weakest(self.low.accuracy, self.high.accuracy, best)

    @property
    def is_narrow(self) -> bool:
        """Whether all the digits asked for are known."""
        return self.value is not None and self.value.digits == self.low.digits

    def complement(self) -> "LimitBounds":
        """The bounds on 1 less the limit."""
        low = 1 - self.high
        return LimitBounds(low, low if self.low is self.high else 1 - self.low)

    @cached_property
    def value(self) -> Value | None:
        """The limit, to as many digits as both bounds round to alike; None if there is none."""
        if self.low is self.high or (self.low.is_exact and self.low == self.high):
            return self.low
        with working_precision(bits_for(self.low.digits) + 32):
            hull = self.low.ball().union(self.high.ball())
            ends = [Value(end, self.accuracy) for end in (hull.lower(), hull.upper())]
        for digits in range(self.low.digits, 0, -1):
            if ends[0].significand(digits) == ends[1].significand(digits):
                shared = Value(hull, self.accuracy, digits)
                return shared if shared.significand(digits)[0] else None
        return None
