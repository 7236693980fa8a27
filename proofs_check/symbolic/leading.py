"""The leading term of phi at the limit of the orbit, for each family and for a user's map."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache

import sympy
from sympy.polys.ring_series import rs_diff, rs_exp, rs_log, rs_mul

from numeric.calculus.forms import signs
from numeric.calculus.forms.cell import Forms
from numeric.calculus.forms.form import Form, X
from numeric.core.arithmetic import Irrational, working_precision
from numeric.model.ratios.pieces import pieces
from numeric.scalar.maps import MirrorPair, Psi, SymmetricPair
from numeric.scalar.mirror import greatest_ratio
from proofs_check.symbolic.abstract import Y
from proofs_check.symbolic.algebra import sign, tidy
from proofs_check.symbolic.arithmetic import SYMBOLIC, exact, power
from proofs_check.symbolic.asymptotic_series import leading_term
from proofs_check.symbolic.evaluation import as_formula, substitute
from proofs_check.symbolic.functions import Expr, Root, U
from proofs_check.symbolic.pairs import B, BetaForms, PairForms, Parameters, ShiftForms, generalised
from proofs_check.symbolic.scales import LOG, POWER, NoExpansion, ScaleTerm
from proofs_check.symbolic.user_limit import term_at_limit

_X = sympy.Symbol("x", positive=True)
_SERIES_BITS = 4_000  # the size of a gennorm shape, times the terms that it takes


@dataclass(frozen=True)
class Leading:
    """|phi| ~ `term` in the distance x from y to `limit`; `parameters` fixes their symbols."""

    term: ScaleTerm
    limit: Expr = sympy.S.Zero
    parameters: Parameters = field(default_factory=dict)


def leading(scalar: Psi | SymmetricPair) -> Leading:
    """Raises `NoExpansion`, with the reason, if phi has no such term."""
    if isinstance(scalar, Psi):
        return Leading(*term_at_limit(scalar))
    if isinstance(scalar, MirrorPair):
        return _of_mirror_images(scalar)
    forms, parameters = generalised(scalar)
    return replace(of_family(forms), parameters=parameters)


def _term(expr: Expr, variable: Expr = _X) -> ScaleTerm:
    found = leading_term(as_formula(expr, variable))
    if found is None:
        raise NoExpansion("it vanishes there")
    return found


def _tidied(term: ScaleTerm) -> ScaleTerm:
    return ScaleTerm(tidy(term.coefficient), tuple((tidy(p), tidy(c)) for p, c in term.scale))


@cache
def of_family(forms: PairForms) -> Leading:
    """With an unbounded ratio, phi and phi' vanish at 0: integrate the leading -psi'' twice."""
    if isinstance(forms, ShiftForms) and forms.peak is not None:
        return _bounded(forms)
    if isinstance(forms, ShiftForms) and (s := forms.pair.family.energy_power) is not None:
        if isinstance(s, Irrational) or s.numerator.bit_length() * s > _SERIES_BITS:
            raise NoExpansion("the shape is not a short fraction")
        size, scale = power_law_term(exact(s), int(s))
        return Leading(ScaleTerm(size / forms.pair.family.normaliser(SYMBOLIC), scale))
    if isinstance(forms, BetaForms):
        # psi'' is a power of y times powers of sums that do not vanish at 0.
        # The order of their smaller terms depends on the shapes, and is of no matter.
        at_zero = forms.curvature().replace(lambda x: x.is_Add and x.has(Y), _nonzero_limit)
        size, scale = _term(-at_zero, Y).integral().integral()
        return Leading(ScaleTerm(sympy.factor(size), scale))
    return Leading(_tidied(_term(-forms.explicit.psi_second, Y).integral().integral()))


def _nonzero_limit(continuous: Expr) -> Expr:
    limit = continuous.xreplace({Y: sympy.S.Zero})
    return limit if sign(limit) else continuous


def power_law_term(s: Expr, last: int) -> ScaleTerm:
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
    size, decay = ScaleTerm(coefficient, (*scale, *logarithm)).integral().integral()
    values = {_X: 2 * B * s}
    return ScaleTerm(substitute(size, values), tuple((p, substitute(c, values)) for p, c in decay))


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
    summit, gain, density = _summit(forms), forms.gain, forms.density(U - B)
    if not (forms.pair.family.elementary_tail or summit in (B, sympy.oo)):
        assert forms.peak is not None
        return _round_peak(forms.peak, gain.diff(U, 2), density, summit)
    if summit == sympy.oo:
        paths, top = [-sympy.log(_X)], _term(gain.xreplace({U: -sympy.log(_X)})).coefficient
    else:
        paths, top = [summit - _X, summit + _X], gain.xreplace({U: summit})
    return _beside_peak(top, [(u, gain, density) for u in paths], lambda: forms.tail(summit - B))


def _of_mirror_images(pair: MirrorPair) -> Leading:
    """From the stretches of the likelihood ratio that lead up to its peak."""
    with working_precision(256) as ops:
        parts = pieces(ops, pair.p, pair.q)
        tops = [(piece.end if piece.direction > 0 else piece.start) for piece in parts]
        if (greatest := greatest_ratio(ops, pair.p, pair.q)) is None:
            raise NoExpansion("for a density, that takes a bounded likelihood ratio")
        near = [
            k
            for k, top in enumerate(tops)
            if top.log is not None and top.log.exp().overlaps(greatest)
        ]
    sides = []
    for stretch in (parts[k].stretch for k in near):
        gain, log_density = stretch.log_ratio, pair.p.log_density(cell := stretch.cell)(X)
        point = stretch.high if stretch.direction > 0 else stretch.low
        if isinstance(point, signs.Root):
            if len(near) > 2:
                raise NoExpansion("its likelihood ratio has peaks of like height")
            summit, bend = _located(point), _in_u(gain.derivative().derivative())
            peak = gain.function(SYMBOLIC)(summit)
            return _round_peak(peak, bend, SYMBOLIC.exp(_in_u(log_density)), summit)
        # The origin is moved, so that a far centre leaves no huge constants to cancel.
        origin = pair.centre if point is None else point
        moved = Forms(*(None if x is None else x - origin for x in (cell.low, cell.high)))
        gain, log_density = (form.function(moved)(X + origin) for form in (gain, log_density))
        path = -stretch.direction * (sympy.log(_X) if point is None else _X)
        sides.append((path, _in_u(gain), SYMBOLIC.exp(_in_u(log_density))))
    if len(heights := {tops[k].exact_log for k in near}) > 1 or not (height := heights.pop()):
        raise NoExpansion("the peak of its likelihood ratio is not known exactly")
    return _beside_peak(height.value(SYMBOLIC), sides, None)


def _in_u(form: Form) -> Expr:
    return form.function(SYMBOLIC)(U)


def _located(root: signs.Root) -> Expr:
    rising, low, high = _in_u(root.rising), exact(root.low), exact(root.high)
    polynomial, rest = root.rising.split()
    closed = sympy.roots(rising, U) if not rest and polynomial.degree() == 2 else ()
    inside = (x for x in closed if sign(x - low) == sign(high - x) == 1)
    return next(inside, None) or Root(rising, 0, low, high)


def _beside_peak(
    top: Expr, sides: list[tuple[Expr, Expr, Expr]], plateau: Callable[[], Expr] | None
) -> Leading:
    """At distance x from the limit c / (1 + c), the level is x (1 + c)^2 / c below its peak.

    The set where the gain exceeds it has some probability F, and phi' = F + H ~ (1 + c) F.
    A side is a path u(x) to the summit, with the gain and the density there.
    """
    c = _short(SYMBOLIC.exp(-top))
    slopes: dict[Expr, Expr] = {}  # phi' is the sum of slopes[r] x^r
    for u, gain, density in sides:
        drop = leading_term(as_formula(top - gain.xreplace({U: u}), _X))
        if drop is None:  # an atom of the ratio
            assert plateau is not None
            slopes[sympy.S.Zero] = (1 + c) * plateau()
            continue
        mass = _term(density.xreplace({U: u}) * abs(u.diff(_X))).integral()
        if any(dict(term.scale).keys() != {POWER} for term in (mass, drop)):
            raise NoExpansion("its likelihood ratio does not near its peak as a power")
        r = dict(mass.scale)[POWER] / dict(drop.scale)[POWER]
        reach = _short((1 + c) ** 2 / (c * drop.coefficient))
        slopes[r] = slopes.get(r, 0) + _short((1 + c) * mass.coefficient) * power(reach, r)
    r = min(slopes)
    return Leading(ScaleTerm(slopes[r], ((POWER, r),) if r else ()).integral(), _short(c / (1 + c)))


def _round_peak(peak: Expr, bend: Expr, density: Expr, summit: Expr) -> Leading:
    """The same from the curvature at the summit, where c is too long a formula to multiply out."""
    curvature = bend.xreplace({U: summit})
    curvature = curvature if summit.has(Root) else _short(curvature)
    if sign(curvature) != -1:
        raise NoExpansion("the peak of its likelihood ratio is not shown to be round")
    c = sympy.exp(-peak)
    width = 2 * (1 + c) * sympy.sqrt(2 / (-c * curvature))  # of that set, over sqrt(x)
    slope = ScaleTerm((1 + c) * width * density.xreplace({U: summit}), ((POWER, sympy.S.Half),))
    return Leading(slope.integral(), c / (1 + c))


def _short(constant: Expr) -> Expr:
    """Tidied, and with no root in a denominator."""
    if constant.has(sympy.exp):
        return tidy(constant)
    return sympy.factor(sympy.radsimp(sympy.cancel(sympy.expand(sympy.together(constant)))))
