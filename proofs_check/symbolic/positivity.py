"""Certificates of a sign: sums and products of quantities whose signs are given."""

from dataclasses import dataclass

import sympy

from proofs_check.document import Text
from proofs_check.symbolic.algebra import is_defined, vanishes
from proofs_check.symbolic.functions import Expr

# For each relation to 0, the signs that make the quantity evident, and whether strictly.
_SIDES = {">": ([1], True), ">=": ([1], False), "<": ([-1], True), "<=": ([-1], False)}
_SIDES["=="] = ([1, -1], False)


@dataclass(frozen=True)
class Step:
    """A relation that a proof asserts, and whether SymPy confirmed it."""

    holds: bool
    name: Text
    right: Expr | int | str
    relation: str = ""  # to 0, if a sign is asserted too


def identity(name: Text, left: Expr, right: Expr | int) -> Step:
    defined = is_defined(sympy.Tuple(left, right))  # the two could share a 0/0, which would cancel
    return Step(defined and vanishes(left - right), name, right)


class Cone:
    """Named quantities that the hypotheses make non-negative, or positive.

    >>> cone = Cone()
    >>> x = cone.nonnegative("x")
    >>> gap = cone.positive("g", 1 - x)
    >>> cone.proves("1 - x^2", 1 - x**2, ">", gap * (1 + x)).holds
    True
    >>> cone.proves("x - x^2", x - x**2, ">", gap * x).holds  # it is 0 at x = 0
    False
    """

    def __init__(self) -> None:
        self._meanings: dict[Expr, Expr] = {}
        self._positive: set[Expr] = set()

    def nonnegative(self, name: str, meaning: Expr | None = None) -> Expr:
        """A symbol: free, or short for `meaning`, which is written in free symbols."""
        symbol = sympy.Symbol(name)
        meaning = symbol if meaning is None else sympy.sympify(meaning, strict=True)
        if self._meanings.setdefault(symbol, meaning) != meaning:
            raise ValueError(f"{name} already has another meaning")
        return symbol

    def positive(self, name: str, meaning: Expr | None = None) -> Expr:
        self._positive.add(symbol := self.nonnegative(name, meaning))
        return symbol

    def proves(
        self, name: Text, target: Expr | int, relation: str, certificate: Expr | None = None
    ) -> Step:
        """`target relation 0`, as it equals `certificate`: by default, its own expansion."""
        certificate = sympy.expand(target) if certificate is None else sympy.S(certificate)
        equal = identity(name, *sympy.Tuple(target, certificate).xreplace(self._meanings)).holds
        return Step(equal and self._shows(certificate, relation), name, certificate, relation)

    def _shows(self, certificate: Expr, relation: str) -> bool:
        top, bottom = sympy.fraction(sympy.together(certificate))
        sides, strict = _SIDES[relation]
        return all(self._evident(side * top, strict) for side in sides) and self._evident(
            bottom, True
        )

    def _evident(self, polynomial: Expr, strict: bool) -> bool:
        """No coefficient is negative, and if `strict` some term has positive factors only."""
        symbols = list(polynomial.free_symbols)
        if not symbols:
            return bool(polynomial > 0 if strict else polynomial >= 0)
        if not (self._meanings.keys() >= set(symbols) and polynomial.is_polynomial(*symbols)):
            return False
        terms = sympy.Poly(polynomial, *symbols).terms()
        factors = [
            {x for x, k in zip(symbols, powers, strict=True) if k} for powers, c in terms if c
        ]
        anchored = any(used <= self._positive for used in factors)
        return all(c >= 0 for _, c in terms) and (anchored or not strict)
