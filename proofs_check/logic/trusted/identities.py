"""What SymPy is trusted to decide: that two rational functions are the same."""

import operator
from fractions import Fraction

from proofs_check.logic.trusted.terms import Refused, Term

_FIELD = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
_FIELD_OPS = {*_FIELD, "minus", "number"}


def divisors_of_identity(left: Term, right: Term) -> list[Term]:
    """The two sides are equal wherever none of these is 0. Refused if they are not identical."""
    from sympy import QQ, field, ring

    parts: dict[int, Term] = {}  # each after its own parts

    def collect(t: Term) -> None:
        if t.key not in parts:
            for arg in t.args if t.op in _FIELD_OPS else ():
                collect(arg)
            parts[t.key] = t

    collect(difference := left - right)
    unknowns = [key for key, t in parts.items() if t.op not in _FIELD_OPS]
    divisors = {t.args[1].key: t.args[1] for t in parts.values() if t.op == "/"}
    names = [f"x{i}" for i in range(len(unknowns))] or ["x"]
    domain, *generators = (field if divisors else ring)(names, QQ)
    values = dict(zip(unknowns, generators, strict=False))
    for key, t in parts.items():
        if isinstance(t.data, Fraction):
            values[key] = domain(QQ(t.data.numerator, t.data.denominator))
        elif t.op == "minus":
            values[key] = -values[t.args[0].key]
        elif t.op in _FIELD:
            a, b = (values[arg.key] for arg in t.args)
            if t.op == "/" and not b:
                raise Refused("a divisor is identically 0")
            values[key] = _FIELD[t.op](a, b)
    if values[difference.key]:
        raise Refused("SymPy finds that the two sides differ")
    return list(divisors.values())
