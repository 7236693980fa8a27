"""A model at each value of a parameter: its risk at given n, or the n that it needs."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from os import PathLike
from typing import Literal, TypeAlias

from numeric.calculus.counts import Counts, number_text
from numeric.calculus.expression import parse_number
from numeric.core import limits
from numeric.core.errors import InputError, option, quoted
from numeric.core.precision import ArithmeticName, Precision
from numeric.core.value import DEFAULT_DIGITS, Accuracy, Value
from numeric.model.model import GivenNumber, Model
from numeric.scalar.maps import Psi
from proofs_check.document import (
    ACCURACY_COLUMN,
    Cell,
    Column,
    ModelName,
    Table,
    Text,
    formula,
    marked,
    model_name,
    prose,
    record,
)
from proofs_check.results.compare import (
    MODEL_BY_MODEL,
    QUANTITIES,
    Compared,
    GivenModel,
    counts_of,
    given_model,
    labelled,
    quantities,
    wide_limit,
    with_versus,
)
from proofs_check.results.iterate import ROUNDED_UP, FirstN, first_n, iterate
from proofs_check.results.result import Result

SweptValues: TypeAlias = str | Iterable[GivenNumber]


@dataclass(frozen=True)
class SweptColumn:
    """One column of a sweep: a risk for each value of the parameter, or a search for n."""

    key: str
    header: Text
    entries: tuple[Value | FirstN | None, ...]


@dataclass(frozen=True)
class Sweep(Result):
    """The series run model by model, and within a model by increasing n."""

    parameter: str
    values: tuple[Fraction, ...]
    series: tuple[SweptColumn, ...]
    quantity: Compared | Literal["first_n"]
    heading: Text
    name: ModelName  # empty if there are several models
    notes: tuple[Text, ...] = ()
    exact: bool = False

    def tables(self) -> list[Table]:
        columns = [Column(self.parameter, formula(self.parameter))]
        columns += [Column(series.key, series.header) for series in self.series]
        rows: list[tuple[Cell, ...]] = []
        for value, *found in zip(self.values, *(s.entries for s in self.series), strict=True):
            accuracies = [x.accuracy for x in found if x is not None]
            cells = ((x.n or "never") if isinstance(x, FirstN) else x for x in found)
            rows.append((value, *cells, Accuracy.weakest(Accuracy.EXACT, *accuracies)))
        searched = self.quantity == "first_n" and all(row[-1] != "estimated" for row in rows)
        columns.append(replace(ACCURACY_COLUMN, machine_only=searched))
        facts = [record("parameter", self.parameter)]
        subject = (" for ", self.name) if self.name.parts else (", ", MODEL_BY_MODEL)
        title = prose(self.heading, *subject)
        return [Table(title, columns, rows, facts, self.notes, fractions=self.exact)]


def sweep(
    models: GivenModel | Iterable[GivenModel] | Mapping[str, GivenModel],
    vary: str | Mapping[str, SweptValues],
    n: Counts | None = None,
    *,
    until: GivenNumber | None = None,
    quantity: Compared = "risk",
    digits: int = DEFAULT_DIGITS,
    arithmetic: ArithmeticName = "auto",
    exact: bool = False,
    force: bool = False,
) -> Sweep:
    """The risk at each n (1, 10 and 100 by default), or the first n that reaches the risk `until`.

    Each value takes the place of `{name}` in the models' texts. The name `prior` needs no such
    place: it is the first hypothesis's, and the others share the rest as they did.

    >>> found = sweep("exponential(1) exponential({r})", "r=2,3", n=1)
    >>> print(*found.series[0].entries)
    0.375 0.307549910270125
    """
    parameter, values = _read_sweep(vary)
    labels, given = labelled(
        [models] if isinstance(models, Model | Psi | str | PathLike) else models, quantity
    )
    if until is not None and (n is not None or quantity != "risk"):
        raise InputError(f"give {option('until')} without {option('n')} or {option('quantity')}")
    precision = Precision(digits, arithmetic, exact, force)
    ns = counts_of("1,10,100" if n is None else n)
    grid = [[_at(model, parameter, value) for value in values] for model in given]
    names = labels or [_template_name(model) for model in given]
    shown: Compared | Literal["first_n"] = quantity if until is None else "first_n"
    heads = dict(map(_head, ns)) if until is None else {"": marked("first $n$")}
    series: list[SweptColumn] = []
    notes: list[Text] = []
    for index, (name, line) in enumerate(zip(names, grid, strict=True), 1):
        key, lead = (f"_{index}", [name]) if given[1:] else ("", [])
        found: list[Sequence[Value | FirstN | None]] = []
        for value, model in zip(values, line, strict=True):
            with _blaming(parameter, value):
                if until is not None:
                    found.append([first := first_n(model, until, **vars(precision))])
                    notes += [ROUNDED_UP] * (first.rounded and ROUNDED_UP not in notes)
                    continue
                found.append(quantities(result := iterate(model, ns, **vars(precision)), quantity))
            where = f"At {parameter} = {number_text(value)}" + f", for model {index}" * bool(key)
            notes += wide_limit(result, where)
        for (ending, head), entries in zip(heads.items(), zip(*found, strict=True), strict=True):
            header = prose(name, ", ", head) if lead and len(heads) > 1 else prose(*lead or [head])
            series.append(SweptColumn(f"{shown}{key}{ending}", header, entries))
    what = QUANTITIES[quantity]
    if until is not None:
        what = marked("The first $n$ with risk at most {}", number_text(parse_number(until)))
    elif given[1:] and not ns[1:]:
        what = prose(what, " at ", *heads.values())
    subject = ModelName(() if given[1:] else (names[0],))
    return Sweep(parameter, values, tuple(series), shown, what, subject, tuple(notes), exact)


def _head(n: float) -> tuple[str, Text]:
    """The end of its column's key, and its header."""
    text = number_text(n) if isinstance(n, int) else "inf"
    return f"_n{text}", formula("n = " + re.sub("^1(0{5,})$", lambda x: f"10^{len(x[1])}", text))


@contextmanager
def _blaming(parameter: str, value: Fraction) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"at {parameter} = {number_text(value)}: {error}") from None


def _at(given: GivenModel, parameter: str, value: Fraction) -> Model | Psi:
    text, place = number_text(value), f"{{{parameter}}}"
    if isinstance(given, str) and (other := re.search(r"\{\w*\}", given.replace(place, ""))):
        raise InputError(f"{quoted(given)} has {other[0]}, but it is {parameter} that varies")
    if isinstance(given, str) and place in given:
        with _blaming(parameter, value):
            return given_model(given.replace(place, f"({text})"))
    if parameter != "prior" or not isinstance(model := given_model(given), Model):
        raise InputError(f"write {place} in each model, where {parameter} belongs")
    first, *others = model.priors
    priors = [value, *(weight * (1 - value) / (1 - first) for weight in others)]
    with _blaming(parameter, value):
        return Model(*model.hypotheses, prior=priors, ties=model.ties)


def _template_name(given: GivenModel) -> Text:
    if isinstance(given, str) and "{" in given:
        return re.sub(r"[{}]", "", with_versus(given))
    model = given_model(given)
    return model_name(
        Model(*model.hypotheses, ties=model.ties) if isinstance(model, Model) else model
    )


def _read_sweep(vary: str | Mapping[str, SweptValues]) -> tuple[str, tuple[Fraction, ...]]:
    """The parameter and its values, in the order given. `A..B..S` is a range with step S."""
    pairs = [vary.partition("=")[::2]] if isinstance(vary, str) else list(vary.items())
    if len(pairs) != 1 or not re.fullmatch(r"[A-Za-z]+(_?[0-9]+)?", pairs[0][0].strip()):
        raise InputError("vary takes one name and its values, as in d=0.5,1,2 or d=0.5..2..0.1")
    name, given = pairs[0]
    if not (given := given.strip(" ,") if isinstance(given, str) else list(given)):
        raise InputError(f"give the values of {name}, as in {name}=0.5,1,2")
    values: list[Fraction] = []
    for part in given.split(",") if isinstance(given, str) else given:
        values += _range(part) if isinstance(part, str) and ".." in part else [parse_number(part)]
        if len(values) > limits.SWEPT_VALUES:
            raise InputError(f"a sweep is limited to {limits.SWEPT_VALUES:,} values")
    return name.strip(), tuple(dict.fromkeys(values))


def _range(text: str) -> list[Fraction]:
    """If it is written in decimals, all its values have as many places."""
    parts = text.split("..")
    if len(parts) > 3 or not all(map(str.strip, parts)):
        raise InputError(f"cannot read the range {quoted(text)}; write FIRST..LAST..STEP")
    first, last, step = map(parse_number, [*parts, "1"][:3])
    if step <= 0 or last < first:
        raise InputError(f"the range {quoted(text)} must run upwards, by a positive step")
    count = min((last - first) // step, limits.SWEPT_VALUES) + 1
    values = [first + k * step for k in range(count)]
    if not all(re.fullmatch(r"\s*-?\d*\.?\d+\s*", part) for part in parts):
        return values
    places = max(len(part.strip().partition(".")[2]) for part in parts)
    return [parse_number(f"{Decimal(f'{x * 10**places}e-{places}'):f}") for x in values]
