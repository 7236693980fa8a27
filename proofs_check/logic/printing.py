"""Terms as a mathematician writes them. All that is shown comes from the term itself."""

import re
from collections.abc import Iterable, Sequence
from enum import IntEnum
from fractions import Fraction
from itertools import pairwise
from typing import TypeAlias

from proofs_check.document import Math, Prose, Text, formula, prose
from proofs_check.document.cells import listed
from proofs_check.logic.tactics.matching import match
from proofs_check.logic.trusted.language import (
    diverges,
    eventually,
    maximum,
    minimum,
    tends_at_zero,
)
from proofs_check.logic.trusted.statement import Definition, Statement
from proofs_check.logic.trusted.terms import (
    INTEGER,
    REAL,
    TRUTH,
    Sort,
    Symbol,
    Term,
    fresh,
    function,
)


class _Level(IntEnum):
    """How tightly a form binds. A part that binds less than its place asks gets brackets."""

    QUANTIFIER = 0
    IMPLICATION = 1
    CONNECTIVE = 2
    RELATION = 3
    SUM = 4
    BIG = 5  # a sum over an index, or an integral
    PRODUCT = 6
    POWER = 7
    ATOM = 8


_Shown: TypeAlias = tuple[str, _Level]
_RELATIONS = ("<", "<=", "=", ">=", ">")


class Printer:
    """Folds the definitions that it is given, and keeps those that it used in `used`."""

    def __init__(self, definitions: Iterable[Definition] = ()) -> None:
        self.definitions = list(definitions)
        self.used: list[Definition] = []
        self.sorts: dict[str, Sort] = {}  # of the variables shown; a letter keeps to one

    def math(self, t: Term) -> Math:
        return formula(self._show(t)[0])

    def definition(self, definition: Definition) -> Text:
        """Its parameters are bound, and so are named like any other bound variable."""
        parameters, body = list[Term](), definition.body
        for parameter in reversed(definition.parameters):
            body = function(parameter, body)
        for _ in definition.parameters:
            parameter, body = self._open(body)
            parameters.append(parameter)
        head = formula(_applied(definition.name, [self._argument(p) for p in parameters]))
        sign = "<=>" if definition.body.sort.kind == "truth" else "="
        shown = formula(f"{head} {sign} {self._show(body, fold=False)[0]}")
        return prose(shown, f" ({definition.meaning})") if definition.meaning else shown

    def _at(self, level: int, t: Term) -> str:
        text, own = self._show(t)
        return f"({text})" if own < level else text

    def _argument(self, t: Term) -> tuple[str, Sort]:
        return self._at(_Level.SUM, t), t.sort

    def _open(self, f: Term) -> tuple[Term, Term]:
        """A lambda's variable, under a name that cannot be mistaken, and its body."""
        taken = {s.letter for s in f.free} | {d.name for d in self.definitions}
        name = f.hint if f.hint[:1].isalpha() else "x"
        if name.partition("_")[0] in taken:
            name = name.partition("_")[0]
        while name in taken or self.sorts.setdefault(name, f.domain) != f.domain:
            name += "'"
        return (variable := fresh(name, f.domain)), f(variable)

    def _named(self, f: Term) -> tuple[str, Term]:
        variable, body = self._open(f)
        return variable.symbol.letter, body

    def _show(self, t: Term, fold: bool = True) -> _Shown:
        for definition in self.definitions if t.args and fold else ():
            unknowns = [p.symbol for p in definition.parameters]
            found = match(definition.body, t, unknowns)
            if found is not None and len(found) == len(unknowns) and definition.body.args:
                self.used += [definition] * (definition not in self.used)
                args = [(self._argument(found[p])[0], p.sort) for p in unknowns]
                return _applied(definition.name, args), _Level.ATOM
        if isinstance(t.data, Fraction):
            level = _Level.ATOM if t.data.denominator == 1 else _Level.PRODUCT
            return str(t.data), _Level.SUM if t.data < 0 else level
        if isinstance(t.data, Symbol):
            if not t.args:
                self.sorts.setdefault(t.data.letter, t.sort)
            args = [(self._argument(a)[0], s) for a, s in zip(t.args, t.data.domain, strict=True)]
            return _applied(t.data.letter, args), _Level.ATOM
        if t.sort.kind == "truth":
            return self._formula(t)
        return self._arithmetic(t)

    def _asymptotic(self, t: Term) -> _Shown | None:
        """The short form of a statement with epsilon or N. It is written out again, to compare."""
        inner, binders = t, list[Term]()
        while len(binders) < (2 if t.op == "not" else 3):
            if inner.op == "forall":
                binders.append(f := inner.args[0])
                inner = f(fresh("probe", f.domain))
            elif inner.op in ("not", "and", "implies") and t.op in ("not", "forall"):
                inner = inner.args[-1]
            else:
                return None
        last = binders[-1]
        x, inner = self._open(last)
        name, inner = x.symbol.letter, inner.args[-1] if inner.args else inner
        if inner.sort != TRUTH or not REAL.holds(x.sort):
            return None
        if x.sort == INTEGER and t.key == eventually(x, inner).key:
            return f"for large {name}: {self._at(0, inner)}", _Level.QUANTIFIER
        if x.sort == INTEGER and inner.op == ">" and t.key == diverges(x, inner.args[0]).key:
            return f"{self._at(_Level.SUM, inner.args[0])} -> inf as {name} -> inf", _Level.RELATION
        if inner.op == "<" and inner.args[0].op == "if" and inner.args[0].args[1].op == "-":
            sides = inner.args[0].args[1].args
            if x.symbol not in sides[1].free and t.key == tends_at_zero(x, *sides).key:
                shown = " -> ".join(self._at(_Level.SUM, side) for side in sides)
                return f"{shown} as {name} -> 0^+", _Level.RELATION
        return None

    def _formula(self, t: Term) -> _Shown:
        if short := self._asymptotic(t):
            return short
        match t.op, t.args:
            case "true", _:
                return "true", _Level.ATOM
            case "not", (inner,):
                return self._negation(inner)
            case "forall", _:
                return self._quantified(t)
            case "implies", (*conditions, conclusion):
                text = " and ".join(self._at(_Level.RELATION, c) for c in conditions)
                return f"{text} => {self._at(_Level.CONNECTIVE, conclusion)}", _Level.IMPLICATION
            case "and", args if chained := self._chain(args):
                return chained, _Level.RELATION
            case "and", (Term(op="differentiable") as smooth, Term(op="=") as equal) if (
                equal.args[0].key == Term("slope", *smooth.args).key
            ):
                found, value = (self._at(_Level.SUM, side) for side in equal.args)
                return f"{found} is defined and equals {value}", _Level.CONNECTIVE
            case "and" | "or", args:
                return f" {t.op} ".join(
                    self._at(_Level.RELATION, a) for a in args
                ), _Level.CONNECTIVE
            case "=", (a, b) if a.sort.kind == "truth":
                sides = (self._at(_Level.CONNECTIVE, side) for side in (a, b))
                return " <=> ".join(sides), _Level.IMPLICATION
            case op, args if op in _RELATIONS:
                return f" {op} ".join(self._at(_Level.SUM, a) for a in args), _Level.RELATION
            case "limit", (f, limit):
                n, body = self._named(f)
                sides = (self._at(_Level.SUM, side) for side in (body, limit))
                return f"{' -> '.join(sides)} as {n} -> inf", _Level.RELATION
            case "differentiable", _:
                return f"{self._slope(*t.args)[0]} is defined", _Level.RELATION
            case "integrable", (f,):
                x, body = self._named(f)
                return f"{self._at(_Level.SUM, body)} is integrable over {x}", _Level.RELATION
            case "measurable", (f,):
                x, body = self._named(f)
                return f"{{{x}: {self._at(0, body)}}} is measurable", _Level.RELATION
        return self._arithmetic(t)

    def _negation(self, t: Term) -> _Shown:
        if t.op == "true":
            return "false", _Level.ATOM
        if t.op == "=" and t.args[0].sort.kind != "truth":
            return " != ".join(self._at(_Level.SUM, a) for a in t.args), _Level.RELATION
        names, t = [], ~t
        while t.op == "not" and t.args[0].op == "forall" and t.args[0].args[0].args[0].op == "not":
            name, body = self._named(t.args[0].args[0])
            names.append(name)
            t = body.args[0]
        if names:
            return f"for some {', '.join(names)}: {self._at(0, t)}", _Level.QUANTIFIER
        return f"not {self._at(_Level.ATOM, t.args[0])}", _Level.RELATION

    def _quantified(self, t: Term) -> _Shown:
        names = []
        while t.op == "forall":
            name, t = self._named(t.args[0])
            names.append(name)
        head = ", ".join(names)
        if t.op == "implies":
            *conditions, t = t.args
            shown = " and ".join(self._at(_Level.RELATION, c) for c in conditions)
            short = len(conditions) == 1 and re.fullmatch(f"{re.escape(head)} [<>]=? [^ ]+", shown)
            head = shown if short else f"{head} with {shown}"
        return f"for all {head}: {self._at(0, t)}", _Level.QUANTIFIER

    def _chain(self, links: Sequence[Term]) -> str:
        """a < b and b <= c, as a < b <= c."""
        plain = all(t.op in _RELATIONS and REAL.holds(t.args[0].sort) for t in links)
        pairs = pairwise(links)
        if not plain or any(a.args[1].key != b.args[0].key for a, b in pairs):
            return ""
        rest = "".join(f" {t.op} {self._at(_Level.SUM, t.args[1])}" for t in links)
        return self._at(_Level.SUM, links[0].args[0]) + rest

    def _arithmetic(self, t: Term) -> _Shown:
        match t.op, t.args:
            case "+" | "-", (a, b):
                return f"{self._at(_Level.SUM, a)} {t.op} {self._at(_Level.BIG, b)}", _Level.SUM
            case "minus", (a,):
                return f"-{self._at(_Level.BIG, a)}", _Level.SUM
            case "*", (a, b):
                base, exponent = a, 2
                while base.key != b.key and base.op == "*" and base.args[1].key == b.key:
                    base, exponent = base.args[0], exponent + 1
                if base.key == b.key:
                    return f"{self._at(_Level.ATOM, b)}^{exponent}", _Level.POWER
                left, (right, level) = self._at(_Level.PRODUCT, a), self._show(b)
                bare = level > _Level.PRODUCT or level == _Level.BIG
                text = f"{left}*{right}" if bare else f"{left}*({right})"
                return text, _Level.BIG if level == _Level.BIG else _Level.PRODUCT
            case "/", (a, b):
                return f"{self._at(_Level.PRODUCT, a)}/{self._at(_Level.POWER, b)}", _Level.PRODUCT
            case "power", (a, b):
                return f"{self._at(_Level.ATOM, a)}^{self._at(_Level.ATOM, b)}", _Level.POWER
            case "exp" | "log", (a,):
                return f"{t.op}({self._at(0, a)})", _Level.ATOM
            case "sum", (f,):
                k, body = self._named(f)
                return (
                    f"{_applied('sum', [(k, f.domain)])} {self._at(_Level.BIG, body)}",
                    _Level.BIG,
                )
            case "integral", (f,):
                x, body = self._named(f)
                return f"integral {self._at(_Level.BIG, body)} d{x}", _Level.BIG
            case "slope", (f, at):
                return self._slope(f, at)
            case "if", _:
                return self._cases(t), _Level.ATOM
            case "recursion", (first, step, at):
                n, inner = self._named(step)
                last, following = self._named(inner)
                rule = f"{last} -> {self._at(_Level.SUM, following)} at step {n}"
                start, end = self._at(_Level.SUM, first), self._at(_Level.SUM, at)
                return f"(term {end} of the sequence from {start} with {rule})", _Level.ATOM
            case "lambda", _:
                x, body = self._named(t)
                return f"({x} -> {self._at(0, body)})", _Level.ATOM
        return f"{t.op}({', '.join(self._at(0, a) for a in t.args)})", _Level.ATOM

    def _cases(self, t: Term) -> str:
        test, a, b = t.args
        if REAL.holds(a.sort):
            if t.key == abs(a).key:
                return f"abs({self._at(0, a)})"
            for name, form in (("max", maximum), ("min", minimum)):
                if t.key == form(a, b).key:
                    return f"{name}({self._at(0, a)}, {self._at(0, b)})"
        condition = self._at(_Level.CONNECTIVE, test)
        return f"({self._at(_Level.SUM, a)} if {condition}, else {self._at(_Level.SUM, b)})"

    def _slope(self, f: Term, at: Term) -> _Shown:
        x, body = self._named(f)
        text, level = self._show(body)
        if (named := re.fullmatch(rf"([\w']+)\({re.escape(x)}\)", text)) and named[1] != "abs":
            return f"{named[1]}'({self._at(0, at)})", _Level.ATOM
        inner = text if level >= _Level.POWER else f"({text})"
        point = self._at(_Level.SUM, at)
        return f"(d/d{x} {inner}{f' at {x} = {point}' * (point != x)})", _Level.ATOM


def _applied(name: str, args: Sequence[tuple[str, Sort]]) -> str:
    """Indices are subscripts: p_k(x), y_n, and pi_kj(n) where there are both kinds."""
    low = [sort.kind == "finite" for _, sort in args]
    if not any(low):
        low = [sort == INTEGER for _, sort in args]
    if "_" in name or "'" in name or " " in name:
        low = [False] * len(args)
    below = [text for (text, _), is_low in zip(args, low, strict=True) if is_low]
    beside = [text for (text, _), is_low in zip(args, low, strict=True) if not is_low]
    if below:
        simple = len(below) < 3 and all(len(text) == 1 for text in below)
        simple = simple and "".join(below) not in ("pi", "mu", "nu", "xi")
        simple = simple or (len(below) == 1 and below[0].isalpha() and len(below[0]) > 2)
        name += f"_{''.join(below)}" if simple else f"_({', '.join(below)})"
    return f"{name}({', '.join(beside)})" if beside else name


_RANGES = {"integer": "", "finite": ", any finite set", "space": ", any measure space"}


class Wording:
    """A statement in print: its conclusion, its hypotheses by name, and its notation."""

    def __init__(self, statement: Statement) -> None:
        printer = Printer(statement.where)
        printer.sorts |= {s.letter: s.sort for s in statement.formula.free if not s.domain}
        self.conclusion = printer.math(statement.then)
        self.hypotheses = [(name, printer.math(t)) for name, t in statement.given.items()]
        # `used` grows while it is read, as one definition calls for another.
        self.notation = [printer.definition(definition) for definition in printer.used]
        shown = sorted(printer.sorts)
        for sort in dict.fromkeys(printer.sorts[name] for name in shown):
            if sort.kind in _RANGES:
                names = formula(", ".join(name for name in shown if printer.sorts[name] == sort))
                self.notation.append(prose(names, f" in the {sort.name}{_RANGES[sort.kind]}"))

    @property
    def setting(self) -> Prose:
        """The hypotheses and the notation, in one paragraph."""
        named = [prose(f"({name}) ", shown, ".") for name, shown in self.hypotheses]
        where = [prose("Here ", listed(self.notation), ".")] if self.notation else []
        return listed([*named, *where] or ["None."], " ")
