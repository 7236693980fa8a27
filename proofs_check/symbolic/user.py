"""A user's map as a SymPy expression."""

import sympy

from numeric.calculus.expression import Node
from numeric.core import limits
from numeric.core.errors import InputError
from numeric.scalar.maps import Psi
from proofs_check.symbolic.abstract import Y
from proofs_check.symbolic.arithmetic import SYMBOLIC
from proofs_check.symbolic.functions import Branch, Expr


def _parts(node: Node) -> int:
    return 1 + sum(map(_parts, node.arguments))


def _nesting(node: Node) -> int:
    inner = max(map(_nesting, node.arguments), default=-1)
    return inner + (node.head not in ("+", "-", "*"))


def expression_of(user: Psi) -> Expr:
    """psi(y). A formula whose second derivative would fill pages is refused."""
    tree = user.expression.tree
    if _parts(tree) > limits.DERIVE_PARTS or _nesting(tree) > limits.DERIVE_NESTING:
        raise InputError(
            f"SymPy is given formulas of at most {limits.DERIVE_PARTS} parts, "
            f"with functions nested at most {limits.DERIVE_NESTING} deep"
        )
    psi = user.psi(SYMBOLIC)(Y)
    if psi.has(sympy.I, sympy.zoo, sympy.nan, sympy.oo, -sympy.oo):
        raise InputError("psi has no real value")
    return psi


def derivative(expr: Expr) -> Expr:
    """For 0 < y < 1, and away from any kink."""
    return expr.diff(Y).xreplace({Branch(sympy.log(Y), -1, 1): sympy.S.NegativeOne})
