"""The limits behind the rate formulas, in L = |log y| and m = log n.

Let N(y) = e^W / W' be the time to reach y (see `rate_formulas`). If -N' phi -> 1 and phi' -> 0,
each step of psi adds 1 + o(1) to N, so log N(y_n) = log n + o(1). A formula for y_n is judged by
how far it misses that equation. Only the leading term of phi enters.
"""

import sympy

from proofs_check.symbolic.abstract import Y
from proofs_check.symbolic.functions import Expr
from proofs_check.symbolic.pairs import LEVEL as L
from proofs_check.symbolic.rate_formulas import FORMS, LAMBDA, N, c, log_time, p, time_exponent

_M = sympy.Symbol("m", positive=True)


def limit_at_infinity(expr: Expr, variable: Expr) -> Expr:
    """NaN if SymPy cannot find it, as when it depends on the sign of a parameter."""
    try:
        found = sympy.limit(expr, variable, sympy.oo)
    except (NotImplementedError, sympy.PoleError):
        return sympy.nan
    return sympy.nan if found.has(sympy.Limit) else found


def _dominant(kind: str) -> Expr:
    return c * L**p if kind == "item 3" else p * L


def clock_limits(kind: str, values: dict[Expr, Expr]) -> tuple[Expr, Expr]:
    """The limits of -N' phi and of phi' as y falls to 0. They should be 1 and 0."""
    exponent, clock = time_exponent(FORMS[kind]), log_time(FORMS[kind], _dominant(kind))
    excess = sympy.expand_log(sympy.expand(clock - exponent))
    pace = sympy.expand(sympy.exp(excess) * clock.diff(L))
    # phi = e^(-L - W), so phi' = (1 + W') e^-W; its logarithm is -W (1 + o(1)).
    slope = sympy.expand(exponent / _dominant(kind))
    pace, slope = (
        sympy.Add(*(limit_at_infinity(sympy.powsimp(x.xreplace(values)), L) for x in terms))
        for terms in map(sympy.Add.make_args, (pace, slope))
    )
    return pace, sympy.exp(-slope * sympy.oo)


def ratio_limit(kind: str, formula: Expr, values: dict[Expr, Expr]) -> Expr:
    """The limit of y_n / formula for item 1 or 2: that of (N(formula)/n)^(1/p), as N ~ y^-p."""
    logarithm = sympy.log(formula.xreplace({N: sympy.exp(_M)}))
    depth = sympy.expand(-sympy.expand_log(logarithm, force=True))
    missed = log_time(FORMS[kind], _dominant(kind)).xreplace({L: depth}) - _M
    found = limit_at_infinity(sympy.expand_mul(missed.xreplace(values)), _M)
    return sympy.exp(sympy.expand(sympy.expand_log(found / p.xreplace(values), force=True)))


def _missed_time(formula: Expr) -> Expr:
    """log N(y) - log n, where log y is a formula in lambda for item 3."""
    return log_time(FORMS["item 3"], _dominant("item 3")).xreplace({L: -formula}) - c * LAMBDA**p


def remainder_limit(formula: Expr, scale: Expr, values: dict[Expr, Expr]) -> Expr:
    """The limit of (log y_n - formula) / scale, for a scale that is not O(lambda^(1-p)).

    By the mean value theorem the remainder is the time missed over W' ~ c p lambda^(p-1).
    """
    remainder = _missed_time(formula) / (c * p * LAMBDA ** (p - 1))
    return limit_at_infinity((remainder / scale).xreplace(values), LAMBDA)


def curvature_limit(psi_second: Expr, phi: Expr) -> Expr:
    """The limit at 0 of -psi'' / phi'', which by l'Hopital's rule is that of (y - psi) / phi.

    Both are in terms of y and L; to first order L is |log y| and 1 - y is 1.
    """
    log_phi = sympy.expand(-L - time_exponent(phi))
    slope = log_phi.diff(L)
    log_second = log_phi + 2 * L + sympy.log(slope.diff(L) + slope**2 + slope)
    curvature = -psi_second.xreplace({1 - Y: sympy.S.One}).xreplace({Y: sympy.exp(-L)})
    logarithm = sympy.expand_log(sympy.log(curvature), force=True)
    return sympy.exp(limit_at_infinity(logarithm - log_second, L))
