"""psi and its derivatives for a symmetric pair, from its two densities, with symbols as parameters.

A wrong decision is reversed where p_1 / p_2 exceeds (1 - y) / y. That set is an interval, whose
ends t solve gain(t) = level, with gain = log(p_1 / p_2) and level = log((1 - y) / y). If M_k is
its probability under hypothesis k, then F(z) = M_1 and, by (2.4), F(1/z) = 1 - M_2.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, cached_property
from typing import NamedTuple, TypeAlias

import sympy

from numeric.families.beta import Beta
from numeric.families.cauchy import Cauchy
from numeric.families.expcosh import ExpCosh
from numeric.families.gennorm import GeneralisedNormal
from numeric.families.laplace import Laplace
from numeric.families.logistic import Logistic
from numeric.families.normal import Normal
from numeric.symmetric.maps import BetaPair, ShiftPair, SymmetricPair
from proofs_check.report.table import Math
from proofs_check.symbolic.abstract import ODDS, F, Y, abstract_map, f, with_positive_base
from proofs_check.symbolic.algebra import shortest, vanishes
from proofs_check.symbolic.arithmetic import SYMBOLIC, Symbolic
from proofs_check.symbolic.display import math
from proofs_check.symbolic.functions import (
    BetaCdf,
    Branch,
    CoshTail,
    Expr,
    Gamma,
    GammaTail,
    Magnitude,
    Root,
    U,
)

B, ALPHA, MU, DELTA, LEVEL = sympy.symbols("b alpha mu delta L", positive=True)
LEVEL_IN_Y = sympy.log((1 - Y) / Y)
MEANINGS = {
    B: ", half the shift in units of scale",
    ALPHA: "",
    MU: ", the smaller shape",
    DELTA: ", the difference of the shapes",
}
Parameters: TypeAlias = dict[Expr, Fraction]
Identity: TypeAlias = tuple[Math, bool]  # a statement, and whether SymPy shows it

_V = sympy.Symbol("v", positive=True)
_TAIL, _GAIN = sympy.Function("S"), sympy.Function("g")
_MASSES = sympy.Function("M_1"), sympy.Function("M_2")


class Derivatives(NamedTuple):
    psi: Expr
    psi_prime: Expr
    psi_second: Expr


def _end_symbols(count: int) -> tuple[Expr, ...]:
    return tuple(sympy.symbols("t_1 t_2" if count == 2 else "t,", real=True))


@cache
def _differentiate(count: int) -> Derivatives:
    """For any interval with `count` moving ends, in terms of M_1, M_2 and the gain g."""
    ends = _end_symbols(count)
    first, second = (sum((-1) ** k * mass(t) for k, t in enumerate(ends)) for mass in _MASSES)
    psi = abstract_map().psi.xreplace({F(ODDS): first, F(1 / ODDS): 1 - second})
    at_ends = {_MASSES[1](t).diff(t): ODDS * _MASSES[0](t).diff(t) for t in ends}  # p_2 = z p_1

    def derivative(expr: Expr) -> Expr:
        moves = (expr.diff(t) * LEVEL_IN_Y.diff(Y) / _GAIN(t).diff(t) for t in ends)
        reduced = (with_positive_base(sympy.factor(move.xreplace(at_ends))) for move in moves)
        return expr.diff(Y) + sum(reduced)

    slope = derivative(psi)
    return Derivatives(psi, slope, derivative(slope))


@dataclass(frozen=True)
class PairForms(ABC):
    """The formulas of one pair. The observation is u."""

    @property
    @abstractmethod
    def scalar_map(self) -> SymmetricPair: ...

    @property
    @abstractmethod
    def log_densities(self) -> tuple[Expr, Expr]: ...

    @property
    @abstractmethod
    def ends(self) -> tuple[Expr, ...]:
        """The ends of the interval, in terms of the level L."""

    @abstractmethod
    def masses(self, t: Expr) -> tuple[Expr, Expr]:
        """The probabilities under each hypothesis of the half-line that starts at the end t."""

    @abstractmethod
    def mass_slope(self, t: Expr) -> Expr:
        """The derivative of the first."""

    @abstractmethod
    def identities(self) -> Iterator[Identity]:
        """What ties the family's own formulas to its density."""

    @abstractmethod
    def _elementary(self) -> Derivatives | None:
        """`named` with elementary functions of t for the masses, if there are such."""

    def definitions(self) -> Iterator[tuple[str, Math]]:
        for k, log_density in enumerate(self.log_densities, 1):
            name = sympy.Function(f"p_{k}")(U)
            yield f"density under hypothesis {k}", math(name, "=", SYMBOLIC.exp(log_density))

    @property
    def end_symbols(self) -> tuple[Expr, ...]:
        return _end_symbols(len(self.ends))

    @cached_property
    def gain(self) -> Expr:
        first, second = self.log_densities
        return first - second

    @cached_property
    def named(self) -> Derivatives:
        """With the ends left as symbols."""
        values: dict[Expr, Expr] = {}
        slope = self.gain.diff(U)
        for t in self.end_symbols:
            values |= dict(zip((mass(t) for mass in _MASSES), self.masses(t), strict=True))
            values[_MASSES[0](t).diff(t)] = self.mass_slope(t)
            values[_GAIN(t).diff(t)] = slope.xreplace({U: t})
        return Derivatives(*(expr.xreplace(values) for expr in _differentiate(len(self.ends))))

    def laws(self) -> dict[Expr, Expr]:
        """F and its density at z = y / (1 - y) and at 1/z, in terms of y."""
        signed = ([(-1) ** k * m for m in self.masses(t)] for k, t in enumerate(self.end_symbols))
        first, second = (self.in_y(sum(masses)) for masses in zip(*signed, strict=True))
        found = {ODDS: first, 1 / ODDS: 1 - second}
        densities = {f(z): law.diff(Y) / z.diff(Y) for z, law in found.items()}
        return {F(z): law for z, law in found.items()} | densities

    def in_y(self, expr: Expr) -> Expr:
        """An expression in the symbols of `named`, written out."""
        ends = (end.xreplace({LEVEL: LEVEL_IN_Y}) for end in self.ends)
        return expr.xreplace(dict(zip(self.end_symbols, ends, strict=True)))

    @cached_property
    def explicit(self) -> Derivatives:
        return Derivatives(*map(self.in_y, self.named))

    @cached_property
    def closed(self) -> Derivatives | None:
        """Short forms in y alone, where there are any."""
        if (forms := self._elementary()) is None:
            return None
        if forms.psi.has(SYMBOLIC.erfc):
            return Derivatives(*map(self.in_y, forms))
        # psi is then algebraic in these three, where SymPy is quick.
        root, rest, edge = sympy.symbols("root rest edge", positive=True, cls=sympy.Dummy)
        back = {root: sympy.sqrt(Y), rest: sympy.sqrt(1 - Y), edge: sympy.exp(B)}
        psi = self.in_y(forms.psi).xreplace({1 - Y: rest**2, Y: root**2, B: sympy.log(edge)})
        psi = psi.replace(sympy.exp, lambda x: sympy.exp(sympy.expand(x)))

        def short(expr: Expr) -> Expr:
            numerator, denominator = sympy.fraction(expr)
            forms = (
                expr.xreplace(back),
                sympy.expand(numerator).xreplace(back) / denominator.xreplace(back),
            )
            return shortest(*forms)

        def derivative(expr: Expr) -> Expr:
            return sympy.factor(expr.diff(root) / (2 * root) - expr.diff(rest) / (2 * rest))

        slope = derivative(psi := sympy.factor(psi))
        return Derivatives(*map(short, (psi, slope, derivative(slope))))

    def agrees(self) -> bool:
        """Whether the psi that is iterated is the one derived here."""
        return vanishes_as_written(self.scalar_map.psi(SYMBOLIC)(Y) - self.explicit.psi)


def vanishes_as_written(expr: Expr) -> bool:
    """Whether the terms cancel, with every function and root in them taken as an unknown."""
    roots = {part for part in expr.atoms(sympy.Pow) if not part.exp.is_Integer}
    return vanishes(
        expr.xreplace({part: sympy.Dummy() for part in expr.atoms(sympy.Function) | roots})
    )


def _with_gamma(expr: Expr) -> Expr:
    return expr.replace(Gamma, lambda x: sympy.expand_func(sympy.gamma(x)))


@dataclass(frozen=True)
class ShiftForms(PairForms):
    """The first hypothesis is U + b, the second U - b; S(u) is P(U > u)."""

    pair: ShiftPair

    @property
    def scalar_map(self) -> ShiftPair:
        return self.pair

    def log_density(self, u: Expr) -> Expr:
        family = self.pair.family
        return -family.energy(SYMBOLIC)(u) - sympy.log(family.normaliser(SYMBOLIC))

    def density(self, u: Expr) -> Expr:
        return SYMBOLIC.exp(self.log_density(u))

    def tail(self, u: Expr) -> Expr:
        return self.pair.family.tail(SYMBOLIC)(u)

    @property
    def log_densities(self) -> tuple[Expr, Expr]:
        return self.log_density(U - B), self.log_density(U + B)

    @cached_property
    def ends(self) -> tuple[Expr, ...]:
        return self.pair.family.threshold(SYMBOLIC, B)(LEVEL)

    @cached_property
    def peak(self) -> Expr | None:
        return self.pair.family.peak(SYMBOLIC, B)

    def masses(self, t: Expr) -> tuple[Expr, Expr]:
        return _TAIL(t - B), _TAIL(t + B)

    def mass_slope(self, t: Expr) -> Expr:
        return -self.density(t - B)

    def in_y(self, expr: Expr) -> Expr:
        values: dict[Expr, Expr] = {}
        sf = self.pair.family.standard_sf(SYMBOLIC)
        for t in self.end_symbols:  # which is positive
            values |= dict(zip(self.masses(t), (sf(t - B), self.tail(t + B)), strict=True))
        return super().in_y(expr.xreplace(values))

    def definitions(self) -> Iterator[tuple[str, Math]]:
        yield from super().definitions()
        yield "tail of the unshifted law, for u >= 0", math(_TAIL(U), "=", self.tail(U))

    def _below_summit(self, expr: Expr, t: Expr) -> Expr:
        """If t stays in (0, b), as Laplace's does, the expression without its absolute values."""
        if self.peak is None or self.ends[0].xreplace({LEVEL: self.peak}) != B:
            return expr
        signs = {Magnitude(t - B): B - t, Magnitude(t + B): t + B}
        return expr.xreplace(signs | {Branch(t - B, -1, 1): -1, Branch(t + B, -1, 1): 1})

    def _elementary(self) -> Derivatives | None:
        if len(self.ends) > 1 or self.tail(U).has(GammaTail, CoshTail):
            return None
        (t,) = self.end_symbols
        reflection = (self.tail(U) + self.tail(-U)).diff(U)
        if not vanishes(reflection) and self._below_summit(Magnitude(t - B), t).has(Magnitude):
            return None
        values = dict(zip(self.masses(t), (1 - self.tail(B - t), self.tail(t + B)), strict=True))
        return Derivatives(*(self._below_summit(e.xreplace(values), t) for e in self.named))

    def agrees(self) -> bool:
        # The map has a second form, which it uses when the first end lies below b.
        t = self.end_symbols[0]
        mirrored = self.in_y(self.named.psi.xreplace({_TAIL(t - B): 1 - self.tail(B - t)}))
        second = self.pair.psi(Symbolic(negative_form=True))(Y)
        return super().agrees() and vanishes_as_written(second - mirrored)

    def identities(self) -> Iterator[Identity]:
        p, sf = sympy.Function("p"), self.pair.family.standard_sf(SYMBOLIC)
        yield math(p(-U), "=", p(U)), vanishes(self.log_density(-_V) - self.log_density(_V))
        for u, mass in ((sympy.S.Zero, sympy.S.Half), (sympy.oo, sympy.S.Zero)):
            yield math(_TAIL(u), "=", mass), self.tail(u) == mass
        slopes = sf(_V).diff(_V) + self.density(_V), sf(-_V).diff(_V) - self.density(-_V)
        derivative = Math("S'(u)", "S'(u)")
        yield math(derivative, "=", -p(U)), all(vanishes(_with_gamma(s)) for s in slopes)
        for t, end in zip(self.end_symbols, self.ends, strict=True):
            yield math(_GAIN(t), "=", LEVEL), self._solves(end, t)

    def _solves(self, end: Expr, t: Expr) -> bool:
        if isinstance(end, Root):
            equation, gain = end.args[0] - end.args[1], self.gain - LEVEL
            return vanishes_as_written(equation - gain) or vanishes_as_written(equation + gain)
        excess = self._below_summit(self.gain.xreplace({U: t}), t).xreplace({t: end}) - LEVEL
        return vanishes(SYMBOLIC.exp(excess) - 1 if self.gain.has(sympy.log) else excess)


@dataclass(frozen=True)
class BetaForms(PairForms):
    """beta(mu, mu + delta) against beta(mu + delta, mu); the interval runs from 0 to t."""

    pair: BetaPair

    @property
    def scalar_map(self) -> BetaPair:
        return self.pair

    @property
    def _laws(self) -> tuple[Beta, Beta]:
        return Beta(self.pair.a, self.pair.b), Beta(self.pair.b, self.pair.a)

    @property
    def log_densities(self) -> tuple[Expr, Expr]:
        first, second = (law.log_density(SYMBOLIC)(U) for law in self._laws)
        return first, second

    @cached_property
    def gain(self) -> Expr:
        first, second = self.log_densities
        return sympy.factor_terms(sympy.expand_mul(first - second))

    @cached_property
    def ends(self) -> tuple[Expr, ...]:
        # The gain is a multiple of the log-odds of u.
        multiple = sympy.expand_mul(self.gain).coeff(sympy.log(U))
        odds = SYMBOLIC.exp(LEVEL / multiple)
        return (odds / (1 + odds),)

    def in_y(self, expr: Expr) -> Expr:
        end = self.ends[0].replace(sympy.exp, lambda x: SYMBOLIC.power(ODDS, -x / LEVEL))
        return expr.xreplace({self.end_symbols[0]: end})

    def curvature(self) -> Expr:
        """psi'', with its power of y split off: a power series, if psi has one."""
        (t,), rest = self.end_symbols, sympy.Dummy(positive=True)
        expr = self.named.psi_second.xreplace({1 - t: 1 / (1 + _V), t: _V / (1 + _V), 1 - Y: rest})
        expr = expr.replace(lambda part: part.is_Add and part.has(_V), sympy.factor)
        odds = SYMBOLIC.power(Y / rest, 1 / (self.pair.b - self.pair.a))
        return sympy.expand_power_base(expr).xreplace({_V: odds}).xreplace({rest: 1 - Y})

    def masses(self, t: Expr) -> tuple[Expr, Expr]:
        first, second = (law.cdf(SYMBOLIC)(t) for law in self._laws)
        return first, second

    def mass_slope(self, t: Expr) -> Expr:
        return self.masses(t)[0].diff(t)

    def _elementary(self) -> Derivatives | None:
        a, b = self.pair.a, self.pair.b
        if not (isinstance(a, Fraction) and a.denominator == b.denominator == 1 and a + b <= 7):
            return None
        (t,) = self.end_symbols
        polynomials = {m: sympy.Poly(m.diff(t), t).integrate().as_expr() for m in self.masses(t)}
        return Derivatives(*(expr.xreplace(polynomials) for expr in self.named))

    def agrees(self) -> bool:
        (t,), other = self.end_symbols, self.pair.psi(Symbolic(negative_form=True))(Y)
        first, second = (self.in_y(mass) for mass in self.masses(t))
        mirrored = {BetaCdf(*second.args[:2], 1 - second.args[2]): 1 - first}
        return super().agrees() and vanishes_as_written(
            other.xreplace(mirrored) - self.explicit.psi
        )

    def identities(self) -> Iterator[Identity]:
        def at(expr: Expr, u: Expr) -> Expr:
            inside = expr.xreplace({U: u})
            return inside.replace(sympy.log, lambda x: sympy.expand_log(sympy.log(sympy.factor(x))))

        for k, (mass, density) in enumerate(
            zip(self.masses(U), self.log_densities, strict=True), 1
        ):
            slope, name = Math(f"M_{k}'(u)", f"M_{k}'(u)"), sympy.Function(f"p_{k}")(U)
            holds = vanishes(at(sympy.log(mass.diff(U)) - density, _V / (1 + _V)))
            yield math(slope, "=", name), holds and mass.xreplace({U: sympy.S.Zero}) == 0
        gain = at(self.gain, self.ends[0])
        yield math(_GAIN(self.end_symbols[0]), "=", LEVEL), vanishes(gain - LEVEL)


@cache
def forms_of(pair: SymmetricPair) -> PairForms:
    """The forms of a pair as it is given; a shift must be the symbol b."""
    if isinstance(pair, BetaPair):
        return BetaForms(pair)
    assert isinstance(pair, ShiftPair)
    return ShiftForms(pair)


def every_family() -> dict[str, PairForms]:
    """Each family with symbols for all its parameters; gennorm's formulas depend on the shape."""
    zero, one = Fraction(0), Fraction(1)
    shapes = {"s > 1": sympy.Symbol("s", positive=True), "1/2": one / 2, "2": 2 * one, "4": 4 * one}
    laws = {
        **{kind.name: kind(zero, one) for kind in (Normal, Laplace, Logistic, Cauchy)},
        "expcosh": ExpCosh(zero, ALPHA, one),
        **{f"gennorm, shape {name}": GeneralisedNormal(zero, one, s) for name, s in shapes.items()},
    }
    found = {name: forms_of(ShiftPair(law, B)) for name, law in laws.items()}
    return found | {"beta": forms_of(BetaPair(MU, MU + DELTA))}


def generalised(pair: SymmetricPair) -> tuple[PairForms, Parameters]:
    """The forms of the pair's whole family, and the values of its symbols for this member."""
    if isinstance(pair, BetaPair):
        return forms_of(BetaPair(MU, MU + DELTA)), {MU: pair.a, DELTA: pair.b - pair.a}
    assert isinstance(pair, ShiftPair)
    family, parameters = pair.family, {B: pair.b}
    if hasattr(family, "alpha"):
        family, parameters = replace(family, alpha=ALPHA), {B: pair.b, ALPHA: family.alpha}  # type: ignore[call-arg]
    return forms_of(ShiftPair(family, B)), parameters
