"""The one printer of formulas. A formula is written once, in ASCII, and its LaTeX follows.

    y_n  b_ik^n  v_(n+1)  e^-x  psi'(y)     scripts; Greek letters go by their names
    <=  >=  !=  ->  =>  <=>  ~  ...  inf    signs; also `in`, `forall` and `exists`
    sqrt(x)  abs(x)  |x|  <u, v>            roots and brackets
    sum(i^2, i = 1..n)  sum_(i != k) b_ik   likewise `product` and `integral`

Any other word is upright, and two spaces make a wide one. Only the commands named in this file
can come out, so a user's formula may be set too.
"""

import re
from collections import deque
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import Literal

_GREEK = re.compile(
    "alpha|beta|gamma|delta|epsilon|zeta|eta|theta|kappa|lambda|mu|nu|xi|pi|rho|sigma|tau|chi|psi|"
    "omega|Gamma|Delta|Theta|Lambda|Pi|Sigma|Phi|Psi|Omega"
)
_OPERATORS = re.compile("exp|log|ln|(sin|cos|tan)h?|arctan|det|max|min|sup|lim(inf|sup)?|sum")
_WORDS = {"phi": "varphi", "inf": "infty", "product": "prod", "integral": "int"}
_WORDS |= {"forall": "forall", "exists": "exists"}
_SIGNS = {
    **{"<=>": r"\iff ", "<=": r"\le ", ">=": r"\ge ", "!=": r"\ne ", "->": r"\to ", "==": "="},
    **{"=>": r"\Rightarrow ", "~": r"\sim ", "in": r"\in ", "...": r"\dots ", "||": r"\|"},
    **{sign: "\\" + sign for sign in "{}%&#$_"},
    **{sign: sign for sign in "+-*/=<>,;:.!?|'()[]"},
}
_ENCLOSING = {"sqrt": r"\sqrt{%s}", "abs": r"\left|%s\right|"}
_OPENERS, _CLOSERS = ("(", "[", "{"), (")", "]", "}")
_TALL = re.compile(r"\\(frac|sum|prod|int)(?![a-z])")
_NUMBER = r"(?:[0-9]+(?:\.(?!\.)[0-9]*)?|\.[0-9]+)(?:e[-+]?[0-9]+)?"
_TOKEN = re.compile(
    rf"(?<=_)[A-Za-z0-9]+|log1p|expm1|[A-Za-z]+|{_NUMBER}|\s+|<=>|[<>!=]=|[-=]>|\.\.\.?|\|\||."
)


@dataclass(frozen=True)
class Math:
    """A formula, as text and as LaTeX without delimiters. The LaTeX is never a user's own."""

    text: str
    latex: str

    def __str__(self) -> str:
        return self.text


@lru_cache(maxsize=4096)
def formula(text: str, *, stacked: bool = False) -> Math:
    r"""The formula that is written so. If `stacked`, a quotient is set as a fraction.

    >>> print(formula("rho_n <= 1 - b_ik^2/(2*abs(log(y)))").latex)
    \rho_n \le 1 - b_{ik}^2/(2\,\left|\log(y)\right|)
    >>> print(formula("integral(1/phi(z), z = y..1/2)", stacked=True).latex)
    \int_{y}^{1/2} \frac{1}{\varphi(z)}\,dz
    """
    tokens, pieces = deque(_TOKEN.findall(re.sub(r"\s*(\^|\*\*)\s*", "^", text))), []
    while tokens:
        pieces += _sequence(tokens, stacked)
        if tokens:  # a bracket that was never opened
            pieces.append(_sign(tokens.popleft()))
    return Math(text, _joined(pieces, stacked))


def number_latex(decimal: str) -> str:
    significand, _, exponent = decimal.partition("e")
    return significand + rf"\times 10^{{{exponent.lstrip('+')}}}" if exponent else significand


@dataclass(frozen=True)
class _Piece:
    latex: str
    kind: Literal["symbol", "word", "sign", "space"] = "symbol"
    inside: tuple["_Piece", ...] | None = None  # if it is just round brackets and their content

    def bare(self, stacked: bool) -> str:
        """Without its brackets, for a script or a part of a fraction."""
        return self.latex if self.inside is None else _joined(list(self.inside), stacked)


def _sequence(tokens: deque[str], stacked: bool) -> list[_Piece]:
    """The pieces up to the next closing bracket."""
    pieces = []
    while tokens and tokens[0] not in _CLOSERS:
        pieces.append(_scripted(tokens, stacked))
    return pieces


def _scripted(tokens: deque[str], stacked: bool) -> _Piece:
    """An atom with its primes, scripts and arguments. As in programs, a^-b^c is a^(-(b^c))."""
    if tokens[0].isspace():
        return _Piece(tokens.popleft(), "space")
    is_name, piece = tokens[0].isalpha() and tokens[0] != "in", _atom(tokens, stacked)
    while tokens:
        if tokens[0] == "'":
            suffix = tokens.popleft()
        elif tokens[0] == "(" and is_name:
            suffix = _atom(tokens, stacked).latex
        elif tokens[0] == "_" and len(tokens) > 1:
            suffix = tokens.popleft() + _braced(_subscript(tokens))
        elif tokens[0] == "^" and len(tokens) > 1:
            tokens.popleft()
            suffix = "^" + _braced(_exponent(tokens))
        else:
            break
        piece = _Piece(piece.latex.rstrip() + suffix, "word" if piece.kind == "word" else "symbol")
    return piece


def _braced(script: str) -> str:
    return script if len(script) == 1 else f"{{{script}}}"


def _exponent(tokens: deque[str]) -> str:
    if tokens[0] not in ("+", "-"):
        return _scripted(tokens, False).bare(False)
    sign = tokens.popleft()
    if not tokens or tokens[0].isspace() or tokens[0] in (*_CLOSERS, ",", ":"):  # as in 0^+
        return sign
    return sign + (_exponent(tokens) if tokens[0] in ("+", "-") else _scripted(tokens, False).latex)


def _subscript(tokens: deque[str]) -> str:
    is_indices = len(tokens[0]) < 3 and tokens[0].isalnum() and not _GREEK.fullmatch(tokens[0])
    return (
        tokens.popleft() if is_indices and tokens[0].isascii() else _atom(tokens, False).bare(False)
    )


def _atom(tokens: deque[str], stacked: bool) -> _Piece:
    token = tokens.popleft()
    if token in _OPENERS:
        inside = _sequence(tokens, stacked)
        latex, closer = _joined(inside, stacked), tokens.popleft() if tokens else ""
        left, right = _sizes(stacked) if closer and _TALL.search(latex) else ("", "")
        latex = left + _SIGNS[token] + latex + right + _SIGNS.get(closer, "")
        return _Piece(latex, inside=tuple(inside) if token + closer == "()" else None)
    following = tokens[0] if tokens else ""
    if re.fullmatch(_NUMBER, token):
        latex = number_latex(token).removeprefix(r"1\times ")
        return _Piece(f"({latex})" if following == "^" and "e" in token else latex)
    if token in _SIGNS or not (token.isascii() and token.isalnum()):
        return _sign(token)
    if following == "(" and token in _ENCLOSING:
        return _Piece(_ENCLOSING[token] % _atom(tokens, stacked).bare(stacked))
    if following == "(" and token in ("sum", "product", "integral"):
        return _ranging(_WORDS.get(token, token), _atom(tokens, stacked), stacked)
    if token == "inf" and re.match(
        rf"_| ([A-Za-z]|{_GREEK.pattern})(?![A-Za-z])", "".join(islice(tokens, 2))
    ):
        return _Piece(r"\inf ")
    if token == "ess" and len(tokens) > 1 and tokens[1] in ("inf", "sup"):
        tokens.popleft()
        return _Piece(rf"\mathrm{{ess\,{tokens.popleft()}}}", "word")
    if token in _WORDS or _GREEK.fullmatch(token) or _OPERATORS.fullmatch(token):
        return _Piece(f"\\{_WORDS.get(token, token)} ")
    if re.fullmatch("[A-Za-z]|d[A-Za-z]", token):
        return _Piece(token)
    return _Piece(rf"\mathrm{{{token}}}", "word")


def _sizes(stacked: bool) -> tuple[str, str]:
    """A line cannot break inside brackets that grow, so only fractions get them."""
    return (r"\left", r"\right") if stacked else (r"\bigl", r"\bigr")


def _sign(token: str) -> _Piece:
    return _Piece(_SIGNS.get(token, ".." if token == ".." else "?"), "sign")


def _ranging(name: str, arguments: _Piece, stacked: bool) -> _Piece:
    """A sum, product or integral, from the arguments `(term, variable = first..last)`."""
    pieces = list(arguments.inside or ())
    places = {piece.latex: index for index, piece in enumerate(pieces)}
    comma, equals, dots = (places.get(sign, 0) for sign in (",", "=", ".."))
    if not 0 < comma < equals < dots:
        return _Piece(f"\\{name}{arguments.latex}")
    term = _joined(pieces[:comma], stacked)
    if any(piece.latex in ("+", "-") for piece in pieces[:comma]):
        term = "{}({term}{})".format(*_sizes(stacked), term=term)
    variable, first, last = (
        _joined(part, False)
        for part in (pieces[comma + 1 : equals], pieces[equals + 1 : dots], pieces[dots + 1 :])
    )
    if name == "int":
        return _Piece(rf"\int_{{{first}}}^{{{last}}} {term}\,d{variable}")
    return _Piece(rf"\{name}_{{{variable}={first}}}^{{{last}}} {term}")


def _with_fractions(pieces: list[_Piece]) -> list[_Piece]:
    """Each a*b/c as one piece."""
    done: list[_Piece] = []
    for piece in pieces:
        done.append(piece)
        if len(done) > 2 and done[-2].latex == "/" and _is_term(piece) and _is_term(done[-3]):
            start = len(done) - 3
            while start > 1 and done[start - 1].latex == "*" and _is_term(done[start - 2]):
                start -= 2
            top = (
                done[start].bare(True) if start == len(done) - 3 else _joined(done[start:-2], True)
            )
            done[start:] = [_Piece(rf"\frac{{{top}}}{{{piece.bare(True)}}}")]
    return done


def _is_term(piece: _Piece) -> bool:
    return piece.kind in ("symbol", "word")


def _joined(pieces: list[_Piece], stacked: bool) -> str:
    """The pieces in a row, with the spaces and products set as their neighbours need."""
    edge, latex, divided = _Piece("", "space"), "", False
    row = [edge, *(_with_fractions(pieces) if stacked else pieces), edge]
    for before, piece, after in zip(row, row[1:], row[2:], strict=False):
        text = piece.latex
        if piece.kind == "space":
            terms = _is_term(before) and _is_term(after)
            worded = "word" in (before.kind, after.kind) or after.latex[:1].isdigit()
            text = r"\quad " if len(text) > 1 else r"\ " if terms and worded else " "
        elif text == "*":  # a/b c would seem to divide by c too
            plain = not divided and _is_term(after) and after.latex[0] not in "0123456789."
            text = r"\," if plain else r"\times " if after.latex[:3] == "10^" else r"\cdot "
        elif text == "<" and before.kind == "space" and after.kind != "space":
            text = r"\langle "
        elif text == ">" and before.kind != "space" and r"\langle" in latex:
            text = r"\rangle "
        elif text == "," and before.latex[-1:].isdigit() and re.fullmatch(r"\d{3}", after.latex):
            text = "{,}"
        elif before.latex == "/" and r"\times" in text and piece.inside is None:
            text = f"({text})"
        divided = text == "/" or (divided and text not in ("+", "-", "=", ","))
        latex += text
    return re.sub(r" +(?= )|(?<!\\) +$|^ +", "", latex)
