"""The rate that a leading term of phi gives: as printed, and from the equation y' = -phi(y).

With L = |log y|, the time to reach y is the integral of e^W dL, where e^W = y / phi(y). It is
e^W / W' to first order, so L solves W(L) - log W'(L) = log n + o(1).
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import combinations_with_replacement
from math import factorial, prod
from typing import Literal, TypeAlias

import sympy

from numeric.core.arithmetic import Arithmetic, R
from numeric.scalar.maps import Psi, SymmetricPair
from proofs_check.symbolic.abstract import Y
from proofs_check.symbolic.algebra import sign, tidy
from proofs_check.symbolic.evaluation import evaluate, substitute
from proofs_check.symbolic.functions import Expr, Magnitude
from proofs_check.symbolic.leading import Leading, leading, of_family
from proofs_check.symbolic.pairs import LEVEL as L
from proofs_check.symbolic.pairs import PairForms, Parameters
from proofs_check.symbolic.scales import LOG, POWER, NoExpansion, certain_sign

Kind: TypeAlias = Literal["item 1", "item 2", "item 3", "geometric"]

a, c, p, N, LAMBDA, C = sympy.symbols("a c p n lambda C", positive=True)
d, q, r, LIMIT = sympy.symbols("d q r y_*", real=True)
LAMBDA_IN_N = (sympy.log(N) / c) ** (1 / p)

# The forms of phi, with L = |log y|.
FORMS = {
    "item 1": a * Y ** (p + 1),
    "item 2": a * Y ** (p + 1) / L**q,
    "item 3": a * sympy.exp(-c * L**p) * Y**d / L**q,
}
# As they stand in the text checked: y_n for items 1 and 2, and log y_n for item 3.
PRINTED = {
    "item 1": (a * p * N) ** (-1 / p),
    "item 2": (a / (N * sympy.log(N) ** (q * p + 1))) ** (1 / p),
    "item 3": -LAMBDA + (d - 1) * LAMBDA ** (2 - p) / (c * p),
}
_MOST_CORRECTIONS, _MOST_FACTORS = 5, 3


def time_exponent(phi: Expr) -> Expr:
    """W(L) = log(y / phi)."""
    return sympy.expand(-L - sympy.expand_log(sympy.log(phi.xreplace({Y: sympy.exp(-L)}))))


def log_time(phi: Expr, dominant: Expr) -> Expr:
    """The logarithm of the time to reach y, to o(1). `dominant` is the largest term of W."""
    total = time_exponent(phi) - sympy.expand_log(sympy.log(sympy.powsimp(dominant.diff(L))))
    constant, rest = total.as_independent(L)
    return rest - sympy.logcombine(-constant)


def reversion(total: Expr, dominant: Expr, corrections: int) -> Iterator[Expr]:
    """The terms of the L that solves total(L) = dominant(lambda), by Lagrange's formula.

    With h = total - dominant, and D the derivative with respect to dominant(lambda), they are
    lambda and D^(k-1) [(-h)^k D lambda] / k!, for k up to `corrections`.
    """
    rest, slope = (x.xreplace({L: LAMBDA}) for x in (total - dominant, dominant.diff(L)))
    parts: dict[Expr, Expr] = {}
    for term in sympy.Add.make_args(rest):
        coefficient, monomial = term.as_independent(LAMBDA)
        parts[monomial] = parts.get(monomial, 0) + coefficient
    yield LAMBDA
    for k in range(1, corrections + 1):
        for chosen in combinations_with_replacement(parts, k):
            if k > 1 and any(x == 1 or x.has(sympy.log) for x in chosen):
                continue  # smaller than the o(1) that `total` leaves out
            term = sympy.Mul(*(-parts[x] * x for x in chosen)) / slope
            for _ in range(k - 1):
                term *= degree_in(term, LAMBDA) / (LAMBDA * slope)
            yield sympy.powsimp(term) / prod(map(factorial, Counter(chosen).values()))


@cache
def power_rate(kind: str) -> Expr:
    """y_n for item 1 or 2, from the differential equation."""
    depth = sum(reversion(log_time(FORMS[kind], p * L), p * L, 1))
    terms = sympy.Add.make_args(sympy.expand(-p * depth))
    # Each term is p lambda = log n, or a multiple of a logarithm.
    factors = (sympy.exp(term).xreplace({LAMBDA: sympy.log(N) / p}) for term in terms)
    powers = (x.replace(sympy.exp, _as_power) for x in factors)
    return sympy.S(sympy.Pow(sympy.powsimp(sympy.Mul(*powers)), 1 / p, evaluate=False))


def _as_power(exponent: Expr) -> Expr:
    multiple, logarithm = exponent.as_independent(sympy.log)
    return sympy.expand_power_base(logarithm.args[0] ** multiple)


def logarithmic_rate(phi: Expr, exponent: Expr, second: Expr) -> tuple[Expr, Expr]:
    """log y_n for a phi like item 3's, and the power of lambda of which the error is o.

    `exponent` is the value of p, and `second` the next power of L in W. The o(1) in the time
    leaves L uncertain by o(lambda^(1-p)), so the reversion stops there, or after a few terms.
    """
    step = exponent - second
    corrections = min(int(exponent / step), _MOST_CORRECTIONS)
    least = 1 - exponent if exponent / step < corrections + 1 else 1 - corrections * step

    def size(term: Expr, variable: Expr) -> Expr:
        return degree_in(term, variable).xreplace({p: exponent})

    terms = sympy.Add.make_args(log_time(phi, c * L**p))
    kept = sympy.Add(*(term for term in terms if size(term, L) + 1 - exponent >= least))
    found = (-term for term in reversion(kept, c * L**p, corrections))
    return sympy.Add(*(term for term in found if size(term, LAMBDA) >= least)), least


def degree_in(term: Expr, variable: Expr) -> Expr:
    """The power of the variable in a product."""
    return sympy.S.Zero + term.as_powers_dict().get(variable, 0)


@dataclass(frozen=True)
class Rate:
    """phi ~ `form`, and the formulas for y_n that follow, in n and the symbols of `constants`.

    Where the limit is above 0, y stands for the distance to it. For item 3 the formulas are
    those of log y_n, in lambda, and the error of the corrected one is o(lambda^`error_degree`).
    The constants are expressions in the symbols of `parameters`.
    """

    kind: Kind
    form: Expr
    constants: dict[Expr, Expr]
    parameters: Parameters
    printed: Expr | None
    corrected: Expr
    error_degree: Expr | None = None

    @property
    def reaches_zero(self) -> bool:
        return LIMIT not in self.constants

    @property
    def has_further_factor(self) -> bool:
        """Whether phi has a factor that item 3's form lacks."""
        return self.kind == "item 3" and self.form != FORMS["item 3"]

    def constant(self, name: str) -> Expr:
        """The exact value of a constant, such as "p"."""
        by_name = {symbol.name: value for symbol, value in self.constants.items()}
        return substitute(by_name[name], self.parameters)

    @property
    def leading_term(self) -> Expr:
        """phi's, with the values of the constants."""
        values = {symbol: self.constant(symbol.name) for symbol in self.constants}
        distance = Y if self.reaches_zero else Magnitude(Y - values[LIMIT])
        return self.form.xreplace({**values, L: Magnitude(sympy.log(distance)), Y: distance})

    def values(self, ops: Arithmetic[R]) -> dict[Expr, R]:
        return {key: evaluate(x, ops, self.parameters) for key, x in self.constants.items()}

    def limit(self, ops: Arithmetic[R]) -> R:
        return evaluate(self.constants.get(LIMIT, sympy.S.Zero), ops, self.parameters)

    def approximation(self, formula: Expr) -> Expr:
        """The value of y_n that `printed` or `corrected` gives."""
        if self.kind != "item 3":
            return formula
        return sympy.exp(formula.xreplace({LAMBDA: LAMBDA_IN_N}), evaluate=False)


def rate_of(scalar: Psi | SymmetricPair) -> Rate:
    """Raises `NoExpansion`, with the reason, if no formula applies."""
    return classify(leading(scalar))


def family_rate(forms: PairForms) -> Rate:
    """The same for a whole family."""
    return classify(of_family(forms))


def classify(found: Leading) -> Rate:
    size, powers = found.term.coefficient, dict(found.term.scale)
    degree, logs = powers.pop(POWER, sympy.S.Zero), powers.pop(LOG, sympy.S.Zero)
    limit = {LIMIT: found.limit} if found.limit != 0 else {}
    short = tidy if found.parameters else lambda x: x
    if sign(size) != 1:
        raise NoExpansion("no fixed point that attracts its orbit was found")
    too_many = len(powers) > 1 + _MOST_FACTORS and not found.parameters
    if powers and (too_many or max(powers) < 1 or min(powers) < 0):
        raise NoExpansion("its leading term has a factor that none of the formulas allows")
    if powers:
        return _item_3(size, powers, degree, logs, limit, found.parameters)
    if sign(degree - 1) == 1:
        kind: Kind = "item 1" if logs == 0 else "item 2"
        constants = {**limit, a: size, p: short(degree - 1)} | ({q: logs} if logs != 0 else {})
        printed = None if limit else PRINTED[kind]
        return Rate(kind, FORMS[kind], constants, found.parameters, printed, power_rate(kind))
    if degree != 1 or logs != 0:
        raise NoExpansion("phi is neither proportional to the distance nor smaller by a power")
    if certain_sign(size - 1) == 0:
        raise NoExpansion("psi' is 0 at the limit, so the approach is faster than geometric")
    if sign(2 - size) != 1:
        raise NoExpansion("psi' is -1 or less at the fixed point")
    constants = {**limit, r: short(1 - size)}
    return Rate("geometric", (1 - r) * Y, constants, found.parameters, None, C * Magnitude(r) ** N)


def _item_3(
    size: Expr,
    powers: dict[Expr, Expr],
    degree: Expr,
    logs: Expr,
    limit: dict[Expr, Expr],
    parameters: Parameters,
) -> Rate:
    (exponent, rate), *others = powers.items()
    if sign(rate) != 1 or not all(x.is_Rational for x in powers):
        raise NoExpansion("the powers of |log y| in its exponential are not fractions")
    further = {sympy.Symbol(f"c_{k}", real=True): pair for k, pair in enumerate(others, 2)}
    factor = sympy.Mul(*(sympy.exp(-name * L**e) for name, (e, _) in further.items()))
    form = FORMS["item 3"] * factor
    constants = {**limit, a: size, p: exponent, q: logs, c: rate, d: degree}
    constants |= {name: value for name, (_, value) in further.items()}
    second = max([sympy.Integer(degree != 1), *(e for e, _ in others)])
    known = form.xreplace({d: sympy.S.One}) if degree == 1 else form
    corrected, least = logarithmic_rate(known, exponent, second)
    printed = None if limit else PRINTED["item 3"]
    return Rate("item 3", form, constants, parameters, printed, corrected, least)
