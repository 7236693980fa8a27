"""The functions that SymPy lacks, or would rewrite into forms that lose digits or never finish."""

from typing import TYPE_CHECKING, TypeAlias

import sympy

Expr: TypeAlias = sympy.Expr
if TYPE_CHECKING:  # `sympy.Function("f")` makes a class, which no annotation can say
    _Function = sympy.Expr
else:
    _Function = sympy.Function
U = sympy.Symbol("u", real=True)  # the bound variable of a density, an integral or an equation


class Real(_Function):
    """A real function that SymPy treats as opaque, but for the rules here.

    Its numerical values are those of `evaluation`.
    """

    is_real = True


class Erfc(Real):
    """SymPy's own turns erfc(-x) into 2 - erfc(x), which destroys a tail."""

    @classmethod
    def eval(cls, x: Expr) -> Expr | None:
        return sympy.erfc(x) if x in (0, sympy.oo) else None

    def _eval_derivative(self, variable: Expr) -> Expr:
        (x,) = self.args
        return -2 * sympy.exp(-(x**2)) / sympy.sqrt(sympy.pi) * x.diff(variable)


class Gamma(Real):
    """Written out only where that is short."""

    is_positive = True

    @classmethod
    def eval(cls, x: Expr) -> Expr | None:
        return sympy.gamma(x) if (2 * x).is_Integer and x <= 30 else None


class Power(Real):
    """A power left as it stands: SymPy would factor 12^(123456789/10^8) into enormous integers."""

    def _eval_is_positive(self) -> bool | None:
        return self.args[0].is_positive or None

    def _eval_derivative(self, variable: Expr) -> Expr:
        base, exponent = self.args
        return exponent * Power(base, exponent - 1) * base.diff(variable)


class Magnitude(Real):
    """|x|, whose derivatives are taken away from 0."""

    is_nonnegative = True

    @classmethod
    def eval(cls, x: Expr) -> Expr | None:
        return x if x.is_nonnegative else -x if x.is_nonpositive else None

    def _eval_derivative(self, variable: Expr) -> Expr:
        (x,) = self.args
        return Branch(x, -1, 1) * x.diff(variable)


class Branch(Real):
    """Branch(x, a, b) is a where x < 0, and b elsewhere."""

    @classmethod
    def eval(cls, x: Expr, negative: Expr, positive: Expr) -> Expr | None:
        if x.is_nonnegative or negative == positive:
            return positive
        return negative if x.is_negative else None

    def _eval_derivative(self, variable: Expr) -> Expr:
        x, negative, positive = self.args
        return Branch(x, negative.diff(variable), positive.diff(variable))


class GammaTail(Real):
    """The regularised upper incomplete gamma function Q(shape, x)."""

    @classmethod
    def eval(cls, shape: Expr, x: Expr) -> Expr | None:
        return {sympy.S.Zero: sympy.S.One, sympy.oo: sympy.S.Zero}.get(x)

    def _eval_derivative(self, variable: Expr) -> Expr:
        shape, x = self.args
        return -(x ** (shape - 1)) * sympy.exp(-x) / Gamma(shape) * x.diff(variable)


class BetaCdf(Real):
    """The regularised incomplete beta function I_x(a, b)."""

    @classmethod
    def eval(cls, a: Expr, b: Expr, x: Expr) -> Expr | None:
        return x if x in (0, 1) else None

    def _eval_derivative(self, variable: Expr) -> Expr:
        a, b, x = self.args
        scale = Gamma(a + b) / (Gamma(a) * Gamma(b))
        return scale * x ** (a - 1) * (1 - x) ** (b - 1) * x.diff(variable)


class CoshTail(Real):
    """The integral of exp(-alpha cosh u) from x to infinity. From 0 it is K_0(alpha)."""

    is_positive = True

    @classmethod
    def eval(cls, alpha: Expr, x: Expr) -> Expr | None:
        return sympy.S.Zero if x == sympy.oo else None

    def _eval_derivative(self, variable: Expr) -> Expr:
        alpha, x = self.args
        return -sympy.exp(-alpha * sympy.cosh(x)) * x.diff(variable)


class Root(Real):
    """Root(f, level, low, high) is the u in (low, high) at which the increasing f(u) is level."""

    @property
    def free_symbols(self) -> set[Expr]:
        return set().union(*(part.free_symbols for part in self.args)) - {U}

    def _eval_derivative(self, variable: Expr) -> Expr:
        f, level, *_ = self.args
        return (level - f).diff(variable).xreplace({U: self}) / f.diff(U).xreplace({U: self})
