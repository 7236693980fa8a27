"""Reference cases for other implementations, with the mistakes that each catches."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import files

from numeric.core.errors import InputError
from numeric.core.value import Value
from proofs_check.document import Column, Command, Fact, Table
from proofs_check.results.result import Format, Result
from proofs_check.validation.answers import asked_names, subjects
from proofs_check.validation.cases import DIFFICULTIES, VERSION, Case, Choice, Difficulty, select
from proofs_check.validation.comparison import DEFAULT_RTOL
from proofs_check.validation.diagnosis import FLAGS, caught
from proofs_check.validation.subject import Subject
from proofs_check.validation.verdict import reference

DIGITS = 20

_INPUTS = ("hypotheses", "priors", "n", "y", "loss", "observations", "cost")


@dataclass(frozen=True)
class AnsweredCase:
    """`expected` is under the tie rule keep, and `other_ties` under each rule that changes it."""

    case: Case
    expected: Mapping[str, Value]
    other_ties: Mapping[str, Mapping[str, Value]]
    flags: tuple[str, ...]

    def record(self) -> dict[str, object]:
        """As the JSON Schema describes it."""
        case = self.case
        inputs: dict[str, object] = dict(case.inputs)
        for name, text in case.inputs:
            if name in ("hypotheses", "priors"):
                inputs[name] = text.split("," if name == "priors" else ";")
            elif name == "loss":
                inputs[name] = [row.split(",") for row in text.split(";")]
        return {
            **{"id": case.id, "quantity": case.quantity, "difficulty": case.difficulty},
            **{"family": case.family, **inputs, "expected": self.expected},
            **({"other_ties": self.other_ties} if self.other_ties else {}),
            **{"flags": self.flags, "request": case.request},
        }


@dataclass(frozen=True)
class Vectors(Result):
    """JSON has an object for each case, and the other formats a row for each value."""

    cases: Sequence[AnsweredCase]
    version: str = VERSION

    def tables(self) -> list[Table]:
        keys = ("version", "id", "quantity", "difficulty", *_INPUTS, "ties", "name", "value")
        columns = [Column(key, key, machine_only=key in keys[:1] + keys[2:3]) for key in keys]
        rows = [
            (
                *(self.version, v.case.id, v.case.quantity, v.case.difficulty),
                *map(v.case.text, _INPUTS),
                *(ties if v.other_ties else None, name, value, " ".join(v.flags)),
            )
            for v in self.cases
            for ties, values in {"keep": v.expected, **v.other_ties}.items()
            for name, value in values.items()
        ]
        facts = [Fact(Column("version", "version"), self.version)]
        title = f"{len(self.cases)} reference cases"
        return [Table(title, [*columns, Column("flags", "catches")], rows, facts)]

    def render(
        self, format: Format = "text", *, standalone: bool = False, command: Command | None = None
    ) -> str:
        if format != "json" or standalone:
            return super().render(format, standalone=standalone, command=command)
        document = {
            **{"version": self.version, "digits": str(DIGITS), "rtol": str(DEFAULT_RTOL)},
            "difficulties": DIFFICULTIES,
            "flags": FLAGS,
            "cases": [vector.record() for vector in self.cases],
        }
        return json.dumps(document, indent=1, default=str) + "\n"


class Schema(Result):
    """The JSON Schema of the vectors, which ships in the package."""

    def tables(self) -> list[Table]:
        raise InputError("the schema comes as JSON only")

    def render(
        self, format: Format = "json", *, standalone: bool = False, command: Command | None = None
    ) -> str:
        if format != "json":
            return super().render(format)
        return files("proofs_check.validation").joinpath("vectors.schema.json").read_text("utf-8")


def vectors(
    *,
    quantities: Choice = None,
    families: Choice = None,
    difficulty: Difficulty = "extreme",
    cases: Choice = None,
) -> Vectors:
    """The reference cases up to `difficulty`, or those with the ids `cases`, to 20 digits.

    >>> vectors(cases="recursion-027").cases[0].expected["risk"]
    <0.15234375 exact>
    """
    chosen = select(quantities, families, difficulty, cases)
    found = {v.case: v for group in subjects(chosen, DIGITS) for v in _vectors(*group)}
    return Vectors([found[case] for case in chosen])


def _vectors(subject: Subject, cases: Sequence[Case]) -> Iterator[AnsweredCase]:
    def values(source: Subject, n: int) -> dict[str, Value]:
        return {name: reference(source.right[n][name], DIGITS) for name in asked_names(source, n)}

    others = list(subject.under_other_ties())
    flags = caught([subject, *others])
    for case in cases:
        expected = values(subject, case.n)
        alternatives = {str(other.tie_rule): values(other, case.n) for other in others}
        changed = {ties: x for ties, x in alternatives.items() if repr(x) != repr(expected)}
        yield AnsweredCase(case, expected, changed, flags[case.n])
