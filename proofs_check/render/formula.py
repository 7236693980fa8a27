"""A user's formula in LaTeX. It is built from the parsed tree, so none of the text gets through."""

import re
from fractions import Fraction

from numeric.calculus.counts import number_text
from numeric.calculus.expression import Node, parse_expression
from numeric.core.errors import InputError

_LONGEST = 240  # characters of LaTeX; a longer formula reads better as it was typed
_SUM, _PRODUCT, _POWER, _ATOM = range(4)  # how tightly each binds
_OPERATOR_NAMES = ("exp", "log", "ln", "sin", "cos", "tan", "arctan", "sinh", "cosh", "tanh")
_MINUS_ONE = Node("number", value=Fraction(-1))


def formula_latex(text: str, variable: str) -> str | None:
    """One line that Matplotlib can set too, or None if the text is no short formula.

    >>> print(formula_latex("y - y^3/(2*abs(log(y)))", "y"))
    y - y^{3}/(2\\,\\left|\\log(y)\\right|)
    """
    try:
        latex, _ = _written(parse_expression(text, variable).tree, variable)
    except InputError:
        return None
    return latex if len(latex) <= _LONGEST else None


def _written(node: Node, variable: str) -> tuple[str, int]:
    def part(index: int, least: int = _SUM) -> str:
        """An argument, in brackets if it binds less tightly than `least`."""
        latex, binding = _written(node.arguments[index], variable)
        signed = index and least > _SUM and latex[0] == "-"
        return f"({latex})" if binding < least or signed else latex

    match node.head:
        case "number":
            return _number(node.value)
        case "variable":
            return variable, _ATOM
        case "pi":
            return r"\pi", _ATOM
        case "+" | "-":
            return f"{part(0)} {node.head} {part(1, _PRODUCT)}", _SUM
        case "*" if node.arguments[0] == _MINUS_ONE:
            return f"-{part(1, _PRODUCT)}", _PRODUCT
        case "*":
            left, right = part(0, _PRODUCT), part(1, _PRODUCT)
            if node.arguments[0].head == "/" or re.fullmatch(r"-?\d+/\d+", left):
                left = f"({left})"  # else what follows would seem to divide too
            return left + (r"\cdot " if right[0].isdigit() else r"\,") + right, _PRODUCT
        case "/":
            return f"{part(0, _PRODUCT)}/{part(1, _POWER)}", _PRODUCT
        case "^":
            return f"{part(0, _ATOM)}^{{{part(1)}}}", _POWER
        case "abs":
            return rf"\left|{part(0)}\right|", _ATOM
        case "sqrt":
            return rf"\sqrt{{{part(0)}}}", _POWER
    name = "\\" + node.head if node.head in _OPERATOR_NAMES else rf"\mathrm{{{node.head}}}"
    return f"{name}({part(0)})", _POWER


def _number(value: Fraction) -> tuple[str, int]:
    significand, _, exponent = number_text(value).partition("e")
    if exponent:
        factor = "" if significand == "1" else significand + r"\times "
        return f"{factor}10^{{{exponent}}}", _PRODUCT
    return significand, _PRODUCT if value < 0 or "/" in significand else _ATOM
