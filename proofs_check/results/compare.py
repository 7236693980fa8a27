"""Several models side by side, over one list of n."""

import math
import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeAlias, get_args

from numeric.calculus.counts import Counts, parse_counts_or_inf
from numeric.core import limits
from numeric.core.errors import InputError, quoted, unknown
from numeric.core.precision import ArithmeticName, Precision
from numeric.core.value import DEFAULT_DIGITS, Accuracy, Value
from numeric.model.model import Model
from numeric.model_file import read_model
from numeric.scalar.maps import Psi
from proofs_check.document import (
    ACCURACY_COLUMN,
    N_COLUMN,
    Cell,
    Column,
    Label,
    ModelName,
    Table,
    Text,
    model_name,
    prose,
    record,
)
from proofs_check.results.iterate import INFINITY, RHO, Iteration, iterate
from proofs_check.results.result import Result

Compared: TypeAlias = Literal["risk", "rho"]
GivenModel: TypeAlias = Model | Psi | str | os.PathLike[str]

MODEL_BY_MODEL = ModelName(("model by model",))
QUANTITIES: dict[Compared, Text] = {
    "risk": "The risk of the recursive Bayes rule",
    "rho": prose("The chance ", RHO, " of a correct decision by the recursive Bayes rule"),
}

# Two hypotheses meet where a bracket closes and the next family's name opens another.
_BETWEEN = re.compile(r"(?<=\))[\s,]*(?:vs\.?\s+)?(?=[A-Za-z_]+\s*\()")
_SETTING = re.compile(r"(?:^|;|--)\s*(priors?|ties|psi|y1)\b(?:\(y\)(?=\s*=))?\s*=?")


@dataclass(frozen=True)
class ComparisonRow:
    n: int | float  # inf for the limit
    values: tuple[Value | None, ...]  # one for each model; None if no digit of a limit is known

    @property
    def accuracy(self) -> Accuracy:
        return Accuracy.weakest(
            *(value.accuracy for value in self.values if value is not None), Accuracy.EXACT
        )


@dataclass(frozen=True)
class Comparison(Result):
    models: tuple[Model | Psi, ...]
    labels: tuple[str, ...]
    quantity: Compared
    rows: tuple[ComparisonRow, ...]
    exact: bool = False
    notes: tuple[str, ...] = ()

    @property
    def headers(self) -> list[Text]:
        pairs = zip(self.labels, self.models, strict=True)
        return [prose(*model_name(m).parts) if x == str(m) else Label(x) for x, m in pairs]

    def tables(self) -> list[Table]:
        names = tuple(map(str, self.models))
        heads = self.headers
        columns = [Column(f"{self.quantity}_{i}", head) for i, head in enumerate(heads, 1)]
        facts = [
            record("models", names),
            record("labels", self.labels),
        ]
        pairs = zip(heads, self.models, strict=True)
        notes = [
            prose(x, ": ", *model_name(model).parts) for x, model in pairs if isinstance(x, Label)
        ]
        title = prose(QUANTITIES[self.quantity], ", ", MODEL_BY_MODEL)
        rows: list[tuple[Cell, ...]] = [(count_cell(r.n), *r.values, r.accuracy) for r in self.rows]
        headers = [N_COLUMN, *columns, ACCURACY_COLUMN]
        return [Table(title, headers, rows, facts, [*notes, *self.notes], fractions=self.exact)]


def compare(
    models: Iterable[GivenModel] | Mapping[str, GivenModel],
    n: Counts = "1..10",
    *,
    quantity: Compared = "risk",
    digits: int = DEFAULT_DIGITS,
    arithmetic: ArithmeticName = "auto",
    exact: bool = False,
    force: bool = False,
) -> Comparison:
    """The risk, or rho, of each model at each n. The keys of a mapping head the columns.

    A model is a `Model`, a `Psi`, a model file, or its description as a result's title gives it.

    >>> result = compare(["beta(1,2) vs beta(2,1)", Psi("y/2", y1="1/4")], n=2)
    >>> print(*result.rows[0].values)
    0.1875 0.125
    """
    if isinstance(models, Model | Psi | str | os.PathLike):
        raise InputError("compare takes a list of models, as in compare([first, second], n=10)")
    own, given = labelled(models, quantity)
    read = tuple(map(given_model, given))
    labels = tuple(map(str, own or read))
    ns, precision = counts_of(n), Precision(digits, arithmetic, exact, force)
    columns, notes = [], []
    for index, model in enumerate(read, 1):
        try:
            found = iterate(model, ns, **vars(precision))
        except InputError as error:
            raise InputError(f"model {index}: {error}") from None
        columns.append(quantities(found, quantity))
        notes += wide_limit(found, f"For model {index}")
    table = tuple(map(ComparisonRow, ns, zip(*columns, strict=True)))
    return Comparison(read, labels, quantity, table, exact, tuple(notes))


def labelled(
    models: Iterable[GivenModel] | Mapping[str, GivenModel], quantity: Compared
) -> tuple[list[Text], list[GivenModel]]:
    """The user's labels, if any, and the models."""
    if quantity not in get_args(Compared):
        raise unknown("quantity", str(quantity), get_args(Compared))
    given = list(models.values() if isinstance(models, Mapping) else models)
    if not 1 <= len(given) <= limits.COMPARED_MODELS:
        raise InputError(
            f"compare takes 1 to {limits.COMPARED_MODELS} models, "
            "each like 'normal(-1,1) normal(1,1)'"
        )
    return [Label(key) for key in models] if isinstance(models, Mapping) else [], given


def counts_of(given: Counts) -> list[int | float]:
    ns, to_limit = parse_counts_or_inf(given)
    return [*ns, *[math.inf] * to_limit]


def count_cell(n: int | float) -> Cell:
    return n if isinstance(n, int) else INFINITY


def quantities(found: Iteration, quantity: Compared) -> list[Value | None]:
    values = [getattr(row, quantity) for row in found.rows]
    if bounds := found.limit_bounds:
        values.append((bounds if quantity == "risk" else bounds.complement()).value)
    return values


def wide_limit(found: Iteration, where: str) -> list[str]:
    if not (bounds := found.limit_bounds) or bounds.is_narrow:
        return []
    low, high = bounds.low.decimal(None, "down"), bounds.high.decimal(None, "up")
    return [f"{where}, the limit of the risk is only known to lie between {low} and {high}."]


def with_versus(text: str) -> str:
    listed, semicolon, settings = text.partition(";")
    return " vs ".join(_hypotheses(listed)) + semicolon + settings


def given_model(given: GivenModel) -> Model | Psi:
    if isinstance(given, Model | Psi):
        return given
    if not isinstance(given, str | os.PathLike):
        raise InputError(
            f"a model is a Model, a Psi, a file or a text, not a {type(given).__name__}"
        )
    if not isinstance(given, str) or given.endswith(".toml") or os.path.isfile(given):
        return read_model(Path(given))
    listed, *rest = (part.strip(" ;'\"") for part in _SETTING.split(given))
    names = (name.replace("priors", "prior") for name in rest[::2])
    settings = dict(zip(names, rest[1::2], strict=True))
    if len(settings) < len(rest) // 2:
        raise InputError(f"{quoted(given)} gives a setting twice")
    if not listed and settings.keys() == {"psi", "y1"}:
        return Psi(**settings)
    hypotheses = _hypotheses(listed)
    if len(hypotheses) < 2 or settings.keys() - {"prior", "ties"}:
        raise InputError(
            f"{quoted(given)} is not a whole model; write one as 'normal(-1,1) normal(1,1)' "
            "or 'psi y - y^2; y1 1/4', in one pair of quotes"
        )
    return Model(*hypotheses, **settings)


def _hypotheses(text: str) -> list[str]:
    """The text, cut between hypotheses but not inside the brackets of a density."""
    found, start = [], 0
    for cut in _BETWEEN.finditer(text):
        if text.count("(", start, cut.start()) == text.count(")", start, cut.start()):
            found.append(text[start : cut.start()])
            start = cut.end()
    return [*found, text[start:]]
