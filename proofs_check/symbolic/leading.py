"""The leading term of phi at the limit of the orbit, for each family and for a user's map."""

from dataclasses import dataclass, field, replace
from functools import cache

import sympy
from sympy.polys.ring_series import rs_diff, rs_exp, rs_log, rs_mul

from numeric.core.arithmetic import Irrational
from numeric.scalar.maps import Psi, SymmetricPair
from proofs_check.symbolic.abstract import Y
from proofs_check.symbolic.algebra import sign, tidy
from proofs_check.symbolic.arithmetic import SYMBOLIC, exact, power
from proofs_check.symbolic.asymptotic_series import leading_term
from proofs_check.symbolic.evaluation import as_formula, substitute
from proofs_check.symbolic.functions import Expr, U
from proofs_check.symbolic.pairs import B, BetaForms, PairForms, Parameters, ShiftForms, generalised
from proofs_check.symbolic.scales import LOG, POWER, NoExpansion, Term
from proofs_check.symbolic.user_limit import term_at_limit

_X = sympy.Symbol("x", positive=True)
_SERIES_BITS = 4_000  # the size of a gennorm shape, times the terms that it takes


@dataclass(frozen=True)
class Leading:
    """|phi| ~ `term` in the distance x from y to `limit`; `parameters` fixes their symbols."""

    term: Term
    limit: Expr = sympy.S.Zero
    parameters: Parameters = field(default_factory=dict)


def leading(scalar: Psi | SymmetricPair) -> Leading:
    """Raises `NoExpansion`, with the reason, if phi has no such term."""
    if isinstance(scalar, Psi):
        return Leading(*term_at_limit(scalar))
    forms, parameters = generalised(scalar)
    return replace(of_family(forms), parameters=parameters)


def _term(expr: Expr, variable: Expr = _X) -> Term:
    found = leading_term(as_formula(expr, variable))
    if found is None:
        raise NoExpansion("it vanishes there")
    return found


def _tidied(term: Term) -> Term:
    return Term(tidy(term.coefficient), tuple((tidy(p), tidy(c)) for p, c in term.scale))


@cache
def of_family(forms: PairForms) -> Leading:
    """With an unbounded ratio, phi and phi' vanish at 0: integrate the leading -psi'' twice."""
    if isinstance(forms, ShiftForms) and forms.peak is not None:
        return _bounded(forms)
    if isinstance(forms, ShiftForms) and (s := forms.pair.family.energy_power) is not None:
        if isinstance(s, Irrational) or s.numerator.bit_length() * s > _SERIES_BITS:
            raise NoExpansion("the shape is not a short fraction")
        size, scale = power_law_term(exact(s), int(s))
        return Leading(Term(size / forms.pair.family.normaliser(SYMBOLIC), scale))
    if isinstance(forms, BetaForms):
        # psi'' is a power of y times powers of sums that do not vanish at 0.
        # The order of their smaller terms depends on the shapes, and is of no matter.
        at_zero = forms.curvature().replace(lambda x: x.is_Add and x.has(Y), _nonzero_limit)
        size, scale = _term(-at_zero, Y).integral().integral()
        return Leading(Term(sympy.factor(size), scale))
    return Leading(_tidied(_term(-forms.explicit.psi_second, Y).integral().integral()))


def _nonzero_limit(continuous: Expr) -> Expr:
    limit = continuous.xreplace({Y: sympy.S.Zero})
    return limit if sign(limit) else continuous


def power_law_term(s: Expr, last: int) -> Term:
    """phi's for the density p = exp(-|u|^s), s > 1, from -psi'' ~ p(t + b) / (y^2 g'(t)).

    With w = b/t, the gain is g(t) = 2 b s t^(s-1) R(w), where R(0) = 1. Put g(t) = 2 b s r^(s-1).
    Lagrange's formula gives (t + b)^s as a sum of e_j b^j r^(s-j), in which only j <= s matters:
    `last` is the whole part of s.
    """
    domain = sympy.construct_domain([s], field=True)[0]
    ring, w = sympy.ring("w", domain)
    shape, length = domain.from_sympy(s), last + 1
    plus = rs_exp(rs_log(1 + w, w, length + 2) * shape, w, length + 2)  # (1 + w)^s
    odd = ring({(k - 1,): c / shape for (k,), c in plus.items() if k % 2})
    log_ratio = rs_log(odd, w, length) / (shape - 1) if odd != 1 else ring(0)  # log(r / t)
    weight = rs_mul(plus, 1 - w * rs_diff(log_ratio, w), w, length)

    def of_level(exponent: Expr) -> Expr:  # r^exponent / L^(exponent / (s - 1))
        return _X ** sympy.cancel(-exponent / (s - 1))  # x stands for 2 b s

    coefficient, scale = of_level(2 - s) / (_X * (s - 1)), []
    for j in range(length):
        rest = rs_exp(log_ratio * (j - shape), w, j + 1) if j and log_ratio else ring(1)
        size = domain.to_sympy(rs_mul(weight, rest, w, j + 1).get((j,), domain.zero)) * B**j
        if j == s:
            coefficient *= sympy.exp(-size)
        elif size != 0:
            scale.append(
                (
                    sympy.cancel((s - j) / (s - 1)),
                    size * of_level(s - j) if j != 1 else size / (2 * B * s) - 2,
                )
            )
    logarithm = [(LOG, sympy.cancel((s - 2) / (s - 1)))] * (s != 2)
    size, decay = Term(coefficient, (*scale, *logarithm)).integral().integral()
    values = {_X: 2 * B * s}
    return Term(substitute(size, values), tuple((p, substitute(c, values)) for p, c in decay))


def _summit(forms: ShiftForms) -> Expr:
    """Where the likelihood ratio is greatest: at a kink, at infinity, or where it is level."""
    if forms.pair.family.kinks:
        return B
    if len(forms.ends) == 1:
        return sympy.oo
    slope = sympy.numer(sympy.together(forms.gain.diff(U)))
    roots = sympy.roots(slope, U) if slope.is_polynomial(U) else ()
    summits: list[Expr] = [root for root in roots if sign(root) != -1]
    if len(summits) != 1 or sign(summits[0]) != 1:
        raise NoExpansion("the peak of its likelihood ratio has no closed form")
    return summits[0]


def _bounded(forms: ShiftForms) -> Leading:
    """At distance x from the limit c / (1 + c), the level is x (1 + c)^2 / c below its peak.

    The set where the gain exceeds it has some probability F, and phi' = F + H ~ (1 + c) F.
    """
    summit = _summit(forms)
    if not (forms.pair.family.elementary_tail or summit in (B, sympy.oo)):
        return _round_peak(forms, summit)
    if summit == sympy.oo:
        paths, top = [-sympy.log(_X)], _term(forms.gain.xreplace({U: -sympy.log(_X)})).coefficient
    else:
        paths, top = [summit - _X, summit + _X], forms.gain.xreplace({U: summit})
    c = _short(SYMBOLIC.exp(-top))
    slopes: dict[Expr, Expr] = {}  # phi' is the sum of slopes[r] x^r
    for u in paths:
        drop = leading_term(as_formula(top - forms.gain.xreplace({U: u}), _X))
        if drop is None:  # a plateau, which is an atom of the ratio
            slopes[sympy.S.Zero] = (1 + c) * forms.tail(summit - B)
            continue
        mass = _term(forms.density(u - B) * abs(u.diff(_X))).integral()
        r = dict(mass.scale)[POWER] / dict(drop.scale)[POWER]
        reach = _short((1 + c) ** 2 / (c * drop.coefficient))
        slopes[r] = slopes.get(r, 0) + _short((1 + c) * mass.coefficient) * power(reach, r)
    r = min(slopes)
    return Leading(Term(slopes[r], ((POWER, r),) if r else ()).integral(), _short(c / (1 + c)))


def _round_peak(forms: ShiftForms, summit: Expr) -> Leading:
    """The same from the curvature at the summit, where c is too long a formula to multiply out."""
    curvature = _short(forms.gain.diff(U, 2).xreplace({U: summit}))
    if forms.peak is None or sign(curvature) != -1:
        raise NoExpansion("the peak of its likelihood ratio is not shown to be round")
    c = sympy.exp(-forms.peak)
    width = 2 * (1 + c) * sympy.sqrt(2 / (-c * curvature))  # of that set, over sqrt(x)
    slope = Term((1 + c) * width * forms.density(summit - B), ((POWER, sympy.S.Half),))
    return Leading(slope.integral(), c / (1 + c))


def _short(constant: Expr) -> Expr:
    """Tidied, and with no root in a denominator."""
    if constant.has(sympy.exp):
        return tidy(constant)
    return sympy.factor(sympy.radsimp(sympy.cancel(sympy.expand(sympy.together(constant)))))
