"""Expressions as `Math`: text in the notation that users type, and LaTeX."""

import sympy
from sympy.printing.latex import LatexPrinter
from sympy.printing.precedence import PRECEDENCE
from sympy.printing.str import StrPrinter

from proofs_check.document.table import Math
from proofs_check.symbolic.arithmetic import exact
from proofs_check.symbolic.functions import Expr, Power

# For each function of ours: its text and its LaTeX, given those of its arguments.
_NOTATION = {
    "Erfc": ("erfc({0})", r"\operatorname{{erfc}}\left({0}\right)"),
    "Gamma": ("Gamma({0})", r"\Gamma\left({0}\right)"),
    "Magnitude": ("abs({0})", r"\left|{0}\right|"),
    "GammaTail": ("Q({0}, {1})", r"Q\left({0}, {1}\right)"),
    "BetaCdf": ("I({2}; {0}, {1})", r"I\left({2}; {0}, {1}\right)"),
    "CoshTail": (
        "integral(exp(-{0}*cosh(v)), v = {1}..inf)",
        r"\int_{{{1}}}^\infty e^{{-{0} \cosh v}}\,dv",
    ),
    "Bessel": ("K_0({0})", r"K_0\left({0}\right)"),
    "Branch": (
        "({1} if {0} < 0, else {2})",
        r"\left({1} \mbox{{ if }} {0} < 0 \mbox{{, else }} {2}\right)",
    ),
    "Sign": ("sign({0})", r"\operatorname{{sign}}\left({0}\right)"),
    "Root": (
        "root({0} = {1}, {2} < u < {3})",
        r"\operatorname{{root}}\left({0} = {1},\ {2} < u < {3}\right)",
    ),
}
_RELATIONS = {"=": "=", "~": r"\sim", "->": r"\to", "<=": r"\le", ">=": r"\ge", "<": "<", ">": ">"}


def _notation(expr: Expr) -> tuple[str, str] | None:
    name = expr.func.__name__
    if name == "CoshTail" and expr.args[1] == 0:
        name = "Bessel"
    if name == "Branch" and expr.args[1:] == (-1, 1):
        name = "Sign"
    return _NOTATION.get(name)


def _ordered_terms(printer: object, expr: Expr, order: object = None) -> list[Expr]:
    """An `OrderedSum` keeps its order; any other sum starts with what is added."""
    if isinstance(expr, OrderedSum):
        return list(expr.args)
    return sorted(expr.as_ordered_terms(), key=lambda term: term.could_extract_minus_sign())


class OrderedSum(sympy.Add):  # type: ignore[misc]
    """For display alone."""

    def __new__(cls, *terms: Expr, **options: object) -> Expr:
        return sympy.Expr.__new__(cls, *terms) if len(terms) > 1 else sympy.Add(*terms)


class _Text(StrPrinter):  # type: ignore[misc]
    _as_ordered_terms = _ordered_terms

    def _print_Function(self, expr: Expr) -> str:
        if isinstance(expr, Power):
            return "^".join(self.parenthesize(x, PRECEDENCE["Pow"]) for x in expr.args)
        if notation := _notation(expr):
            return notation[0].format(*map(self._print, expr.args))
        return str(super()._print_Function(expr))

    def _print_Exp1(self, expr: Expr) -> str:
        return "e"

    def _print_Infinity(self, expr: Expr) -> str:
        return "inf"

    def _print_NegativeInfinity(self, expr: Expr) -> str:
        return "-inf"


class _Latex(LatexPrinter):  # type: ignore[misc]
    _as_ordered_terms = _ordered_terms

    def _print_Function(self, expr: Expr, exp: str | None = None) -> str:
        parts = [self._print(x) for x in expr.args]
        if isinstance(expr, Power):
            whole = rf"\left({parts[0]}\right)^{{{parts[1]}}}"
        elif notation := _notation(expr):
            whole = notation[1].format(*parts)
        else:
            return str(super()._print_Function(expr, exp))
        return whole if exp is None else f"{{{whole}}}^{{{exp}}}"

    _print_Gamma = _print_Function

    def _needs_add_brackets(self, expr: Expr) -> bool:
        # SymPy would set -(C + log n) as - C + log n, where the sum is unevaluated.
        inner = expr.args[0] if isinstance(expr, sympy.UnevaluatedExpr) else expr
        return bool(super()._needs_add_brackets(inner))


def math(*parts: Expr | Math | str) -> Math:
    """Expressions, with relations such as "=" and "~" between them.

    >>> y = sympy.Symbol("y")
    >>> math(y - y**2, "<=", y)
    Math(text='y - y^2 <= y', latex='y - y^{2} \\\\le y')
    """
    pieces = [_piece(part) for part in parts]
    return Math(" ".join(p.text for p in pieces), " ".join(p.latex for p in pieces))


def _piece(part: Expr | Math | str) -> Math:
    if isinstance(part, Math):
        return part
    if isinstance(part, str):
        return Math(part, _RELATIONS.get(part, part))
    expr = exact(part)
    return Math(_Text().doprint(expr).replace("**", "^"), _Latex().doprint(expr))


PSI, PSI_PRIME = Math("psi(y)", r"\psi(y)"), Math("psi'(y)", r"\psi'(y)")
PSI_SECOND, PHI = Math("psi''(y)", r"\psi''(y)"), Math("phi(y)", r"\varphi(y)")
DOTS = Math("+ ...", r"+ \cdots")
Y_N = sympy.Symbol("y_n")
