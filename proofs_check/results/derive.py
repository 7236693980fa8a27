"""psi, psi', psi'', the leading term of phi and the rate, step by step."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import sympy

from numeric.core.precision import Precision
from numeric.core.value import DEFAULT_DIGITS, Value
from numeric.model.model import Model
from numeric.scalar.maps import BetaPair, Psi, SymmetricPair, require_scalar_map
from proofs_check.document import Column, Math, Table, Text, marked, model_name, prose, record
from proofs_check.results.result import Result
from proofs_check.symbolic import abstract, user
from proofs_check.symbolic.abstract import ODDS, Y, Z
from proofs_check.symbolic.display import PHI, PSI, PSI_PRIME, PSI_SECOND, math
from proofs_check.symbolic.evaluation import substitute
from proofs_check.symbolic.functions import Expr, Root, U
from proofs_check.symbolic.pairs import (
    LEVEL,
    LEVEL_IN_Y,
    MEANINGS,
    Derivatives,
    PairForms,
    forms_of,
    generalised,
)
from proofs_check.symbolic.rate_formulas import Rate, rate_of
from proofs_check.symbolic.rate_table import (
    constant_values,
    general_rates,
    rate_facts,
    rate_notes,
)
from proofs_check.symbolic.scales import NoExpansion

DerivedLine = tuple[Text, Math]
_NAMES = PSI, PSI_PRIME, PSI_SECOND


@dataclass(frozen=True)
class Derivation(Result):
    """The three formulas are SymPy expressions in y. `rate` is None if `no_rate` says why.

    `agrees` is whether the psi derived from the densities is the one that is iterated.
    """

    model: Model | Psi | None
    psi: Expr
    psi_prime: Expr
    psi_second: Expr
    steps: tuple[DerivedLine, ...]
    rate: Rate | None = None
    constants: dict[str, Value] = field(default_factory=dict)
    no_rate: str = ""
    agrees: bool = True

    @property
    def passed(self) -> bool:
        return self.agrees

    def tables(self) -> list[Table]:
        facts = [record(key, math(getattr(self, key))) for key in Derivatives._fields]
        columns = [Column("step", "step"), Column("formula", "formula")]
        columns.append(Column("latex", "", machine_only=True))
        rows = [(step, formula, formula.latex) for step, formula in self.steps]
        notes: list[Text] = [f"No rate formula applies: {self.no_rate}."] * bool(self.no_rate)
        notes += [marked("This is NOT the $psi$ that the family's formulas iterate.")] * (
            not self.agrees
        )
        subject = (
            model_name(self.model) if self.model else marked("any law $F$ of the likelihood ratio")
        )
        title = marked("The map $psi$ for {}", subject)
        tables = [Table(title, columns, rows, facts, notes)]
        if self.rate is not None:
            described = list(rate_facts(self.rate, self.constants))
            tables.append(Table("The rate", facts=described, notes=list(rate_notes(self.rate))))
        return tables


def derive(model: Model | Psi | None = None, *, digits: int = DEFAULT_DIGITS) -> Derivation:
    """The map of a symmetric pair or a formula; without a model, for an abstract F.

    >>> derive(Model("beta(1,2)", "beta(2,1)")).psi
    y*(1 - y)
    """
    digits = Precision(digits).digits
    if model is None:
        found = abstract.abstract_map()
        steps = *_abstract_steps(found), *general_rates()
        return Derivation(None, found.psi, found.psi_prime, found.psi_second, steps)
    scalar = require_scalar_map(model)
    formulas, steps, agrees = _of_user(scalar) if isinstance(scalar, Psi) else _of_pair(scalar)
    try:
        rate = rate_of(scalar)
    except NoExpansion as reason:
        return Derivation(model, *formulas, steps, no_rate=str(reason), agrees=agrees)
    return Derivation(model, *formulas, steps, rate, constant_values(rate, digits), agrees=agrees)


def _equations(formulas: Derivatives, labels: tuple[Text, Text, Text]) -> Iterator[DerivedLine]:
    for label, name, formula in zip(labels, _NAMES, formulas, strict=True):
        yield label, math(name, "=", formula)


def _abstract_steps(found: abstract.AbstractMap) -> Iterator[DerivedLine]:
    left, right = abstract.SYMMETRY
    yield marked("(2.3), with $y$ the last chance of error"), math(PSI, "=", found.psi)
    yield marked("(2.4), where $dH = z dF$"), math(left, "=", right)
    yield "its derivative", math(abstract.f(1 / Z), "=", abstract.reflected_density())
    yield marked("differentiate $psi$"), math(PSI_PRIME, "=", found.psi_prime_raw)
    yield "the densities cancel", math(PSI_PRIME, "=", found.psi_prime)
    yield "differentiate again", math(PSI_SECOND, "=", found.psi_second)
    integral = sympy.Integral(abstract.phi_integrand(), (Z, 0, ODDS))
    yield marked("$phi(y) = y - psi(y)$"), math(PHI, "=", (1 - Y) * integral)


def _of_user(scalar: Psi) -> tuple[Derivatives, tuple[DerivedLine, ...], bool]:
    psi = user.expression_of(scalar)
    formulas = Derivatives(psi, slope := user.derivative(psi), user.derivative(slope))
    steps = _equations(formulas, ("the map", "differentiate", "differentiate again"))
    return formulas, (*steps, (marked("$phi(y) = y - psi(y)$"), math(PHI, "=", Y - psi))), True


def _of_pair(pair: SymmetricPair) -> tuple[Derivatives, tuple[DerivedLine, ...], bool]:
    forms, parameters = generalised(pair)
    steps = [*_family_steps(forms)]
    closed = (forms_of(pair) if isinstance(pair, BetaPair) else forms).closed
    formulas = Derivatives(*(substitute(x, parameters) for x in closed or forms.explicit))
    for symbol, value in parameters.items():
        steps.append((prose(math(symbol), MEANINGS.get(symbol, "")), math(symbol, "=", value)))
    if closed:
        steps += _equations(formulas, ("in closed form", "", ""))
    return formulas, tuple(steps), forms.agrees()


def _family_steps(forms: PairForms) -> Iterator[DerivedLine]:
    gain = sympy.Function("g")
    yield from forms.definitions()
    yield "log of their ratio", math(gain(U), "=", forms.gain)
    yield marked("a decision is reversed where $g$ exceeds"), math(LEVEL, "=", LEVEL_IN_Y)
    for t, end in zip(forms.end_symbols, forms.ends, strict=True):
        implicit = isinstance(end, Root)
        equation = math(gain(t), "=", LEVEL) if implicit else math(t, "=", end)
        if implicit and end.args[2].is_finite:
            equation = math(equation, ",", end.args[2], "<", t, "<", end.args[3])
        yield "threshold, implicit" if implicit else marked("threshold, where $g = L$"), equation
    labels = "(2.3)", marked("the terms in $dt/dy$ cancel"), marked("with $dt/dy$ from $g(t) = L$")
    yield from _equations(forms.named, labels)
