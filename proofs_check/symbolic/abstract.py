"""psi and its derivatives, from (2.3), for any law F of the likelihood ratio that meets (2.4)."""

from dataclasses import dataclass
from functools import cache

import sympy

from proofs_check.symbolic.functions import Expr, Real

Y = sympy.Symbol("y", positive=True)
Z = sympy.Symbol("z", positive=True)  # the odds y / (1 - y)
ODDS = Y / (1 - Y)


class f(Real):
    """The density of the likelihood ratio p_2/p_1 under the first hypothesis."""

    is_nonnegative = True


class F(Real):
    """Its distribution function."""

    def fdiff(self, argindex: int = 1) -> Expr:
        return f(self.args[0])


class H(Real):
    """Its distribution function under the second hypothesis: the integral of t dF(t)."""

    def fdiff(self, argindex: int = 1) -> Expr:
        return self.args[0] * f(self.args[0])


SYMMETRY: tuple[Expr, Expr] = 1 - F(Z), H(1 / Z)  # the two sides of (2.4)


@dataclass(frozen=True)
class AbstractMap:
    """`psi` is the next chance of error."""

    psi: Expr
    psi_prime_raw: Expr  # before (2.4) is used
    psi_prime: Expr
    psi_second: Expr


@cache
def reflected_density() -> Expr:
    """f(1/z), from the derivative of (2.4)."""
    left, right = SYMMETRY
    (solution,) = sympy.solve((left - right).diff(Z), f(1 / Z), simplify=False, check=False)
    return sympy.S(solution)


def in_odds(expr: Expr) -> Expr:
    """An expression in y as one in z, F(z), F(1/z) and f(z), by (2.4)."""
    expr = expr.xreplace({Y: Z / (1 + Z)})
    expr = expr.replace(H, lambda w: SYMMETRY[0].xreplace({Z: 1 / w}))
    expr = expr.replace(F, lambda w: F(sympy.cancel(w))).replace(f, lambda w: f(sympy.cancel(w)))
    return sympy.cancel(expr.xreplace({f(1 / Z): reflected_density()}))


def _in_y(expr: Expr) -> Expr:
    return sympy.factor(expr.xreplace({Z: ODDS}))


@cache
def abstract_map() -> AbstractMap:
    """One step of (2.3) from the matrix with y off its diagonal, and its derivatives."""
    first, second = (1 - Y, Y), (Y, 1 - Y)  # the law of the last decision under each hypothesis
    # After decision j the rule decides 2 when p_2 second[j] >= p_1 first[j].
    cuts = [one / two for one, two in zip(first, second, strict=True)]
    psi = sympy.Add(*(weight * (1 - F(cut)) for weight, cut in zip(first, cuts, strict=True)))
    raw = psi.diff(Y)
    slope = in_odds(raw).xreplace({Z: ODDS})
    return AbstractMap(psi, raw, slope, with_positive_base(_in_y(in_odds(slope.diff(Y)))))


def with_positive_base(expr: Expr) -> Expr:
    """With 1 - y wherever `factor` has written y - 1."""
    rest = sympy.Dummy(positive=True)
    return expr.xreplace({Y - 1: -rest}).xreplace({rest: 1 - Y})


def phi_integrand() -> Expr:
    """The derivative in z of phi / (1 - y), which is 0 at z = 0."""
    return in_odds(in_odds((Y - abstract_map().psi) / (1 - Y)).diff(Z))
