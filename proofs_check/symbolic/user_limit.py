"""The limit of the orbit of a user's map, exactly, and the leading term of phi there."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

import sympy
from flint import arb

from numeric.core.arithmetic import Arithmetic, Function, N, working_precision
from numeric.core.errors import InputError, Undecided
from numeric.core.precision import Precision
from numeric.core.value import Accuracy, Value
from numeric.scalar.fixed_point import find_limit, is_fixed
from numeric.scalar.limit import OrbitLimit
from numeric.scalar.maps import Psi
from numeric.scalar.orbit import gaps, orbit
from proofs_check.symbolic.abstract import Y
from proofs_check.symbolic.algebra import is_zero, sign
from proofs_check.symbolic.arithmetic import exact
from proofs_check.symbolic.asymptotic_series import Germ, expanded
from proofs_check.symbolic.evaluation import NotReal, evaluate, substitute
from proofs_check.symbolic.functions import Expr, Root, U
from proofs_check.symbolic.scales import POWER, NoExpansion, ScaleTerm, is_summable, product
from proofs_check.symbolic.user import expression_of

_SETTLING_STEPS, _LIMIT_DIGITS = 200, 40
_LINEAR = ((POWER, sympy.S.One),)


def term_at_limit(user: Psi) -> tuple[ScaleTerm, Expr]:
    """The leading term of |phi| in the distance to the limit, and that limit."""
    try:
        found, near, side = _destination(user)
    except (InputError, Undecided) as reason:
        raise NoExpansion(f"its limit cannot be found: {reason}") from None
    limit = exact(found.point) if isinstance(found.point, Fraction) else _closed_form(user, near)
    if limit is None:
        return _at_simple_root(user, near)

    def germ_from(side: int) -> Germ:
        def formula(ops: Arithmetic[N]) -> Function[N]:
            phi, origin = user.phi(ops), evaluate(limit, ops)
            return lambda x: side * phi(origin + side * x)

        return expanded(formula)

    if not (germs := [germ_from(side)])[0].terms:
        raise NoExpansion("psi(y) = y there, so the orbit stands still")
    term = germs[0].leading
    if term.scale != _LINEAR:
        return term, limit
    if sign(term.coefficient - 1) not in (-1, 0):  # a step may overshoot
        germs.append(germ_from(-side))
        if germs[1].terms[:1] != (term,):
            raise NoExpansion("the orbit alternates about a kink of psi")
    # The gap is C r^n only if the departures of its ratios from r have a finite sum.
    departures = (product(x, _LINEAR, -1) for germ in germs if (x := germ.rest.size) is not None)
    if not all(map(is_summable, departures)):
        raise NoExpansion("psi' nears its limit r so slowly that the gap is no multiple of r^n")
    return term, limit


def _destination(user: Psi) -> tuple[OrbitLimit, arb, int]:
    """The limit, a ball at it, and 1 if the orbit lies above it or else -1."""
    precision = Precision(_LIMIT_DIGITS, "arb")
    with working_precision(precision.bits) as ops:
        if is_fixed(user, ops, user.y1):
            raise NoExpansion("y1 is a fixed point, so the orbit stands still")
    y = orbit(user, [_SETTLING_STEPS], precision)[0].ball()
    with working_precision(precision.bits) as ops:
        found = find_limit(user, ops, y)
        near = found.value(ops)
        above, below = y > near, y < near
    if not found.fixed and isinstance(found.point, Fraction):
        raise NoExpansion("its orbit has no fixed point ahead")
    if not (above or below or found.is_zero):  # y has met the limit to all its digits
        with suppress(InputError):  # or it has met it exactly, and the side is of no matter
            below = gaps(user, [_SETTLING_STEPS], Precision(3))[0].raw < 0
    return found, near, -1 if below else 1


def _closed_form(user: Psi, near: arb) -> Expr | None:
    """An irrational fixed point, if it is a root of a linear or quadratic part of the formula."""
    phi = Y - expression_of(user)

    def candidates() -> Iterator[Expr]:
        for part in sympy.preorder_traversal(phi):
            degree = sum(abs(p.exp) for p in part.atoms(sympy.Pow) if p.has(Y) and p.exp.is_Integer)
            if part.is_Add and degree <= 4 and part.has(Y) and part.is_polynomial(Y):
                polynomial = sympy.Poly(part, Y)
                yield from sympy.roots(polynomial) if polynomial.degree() <= 2 else ()

    for root in candidates():
        try:
            with working_precision(128) as ops:
                close = abs(evaluate(root, ops) - near) < 2.0**-60
            if close and is_zero(substitute(phi, {Y: root})):
                return root
        except NotReal:
            continue
    return None


def _at_simple_root(user: Psi, near: arb) -> tuple[ScaleTerm, Expr]:
    """A fixed point with no closed form is named by an interval on which psi contracts."""
    phi = (Y - expression_of(user)).xreplace({Y: U})
    for digits in (2, 4, 8, 16, 32):
        point = Value(near, Accuracy.ESTIMATED)
        low, high = (Fraction(point.decimal(digits, way)) for way in ("down", "up"))
        with working_precision(256) as ops:
            ends = ops.number(low), ops.number(high)
            crosses = user.phi(ops)(ends[0]) < 0 < user.phi(ops)(ends[1])
            if crosses and 0 < abs(user.slope(ops)(arb.union(*ends))) < 1:
                limit = Root(phi, 0, exact(low), exact(high))
                slope = phi.diff(U).xreplace({U: limit})
                return ScaleTerm(slope, _LINEAR), limit
    raise NoExpansion("its limit has no closed form, and psi' is 0 or 1 in size there")
