"""A claim: a statement, the formula in it, and the checks that could show it to be wrong."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from numeric.core.errors import InputError, quoted, unknown
from proofs_check.claims.framework.evidence import (
    Line,
    Lines,
    Outcome,
    Unmet,
    check,
    every,
    relate,
    require,
    settle,
)
from proofs_check.document import Text
from proofs_check.logic import Reading, Theorem
from proofs_check.logic.printing import Wording

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

__all__ = [
    "Claim",
    "ClaimFormula",
    "Evidence",
    "Lines",
    "Outcome",
    "Unmet",
    "Verdict",
    "check",
    "every",
    "relate",
    "require",
    "settle",
]

Evidence: TypeAlias = Iterable[Outcome | Line] | Outcome
ClaimFormula: TypeAlias = Callable[..., Any]


class Verdict(StrEnum):
    PROVED = "proved"
    SUPPORTED = "supported"
    REFUTED = "refuted"
    UNDECIDED = "undecided"


class _Printed:
    """A field that defaults to a part of the theorem in print, which is slow to set."""

    def __init__(self, part: Callable[[Wording], Text]) -> None:
        self.part = part

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __set__(self, claim: "Claim", given: Text) -> None:
        vars(claim)[self.name] = given

    def __get__(self, claim: "Claim | None", owner: type) -> Text:
        given: Text = vars(claim)[self.name] if claim else ""
        if given or not (claim and isinstance(claim.proof, Theorem)):
            return given
        return self.part(claim.proof.wording)


@dataclass(frozen=True, kw_only=True)
class Claim:
    """One statement. Its verdict comes from `proof` and `test` alone, never from `expected`.

    A test is handed `formula`, the part of the statement that could be wrong, so that a mutant is
    just another formula. It yields evidence: outcomes made by `relate` or `check`, and plain
    lines (text, `Math`, `Prose`) that help a reader to follow by hand. It is stopped at its
    first failure. Enclosures that overlap settle no inequality; `settle` asks for more digits.

    `test(formula, instance)` checks one instance, and calls `require` for each hypothesis. Where
    `instances` lists a `Model` or a `Psi`, the test is also given a user's own of that type, of any
    family and size, so it must `require` all that it needs. An instance of any other type is shown
    by `str`. An `InputError` or `Undecided` from the test leaves that one instance unsettled.

    Only a `proof` that is a `Theorem` makes a claim `proved`. The statement and hypotheses are then
    printed from it, and `reading(instance)` says what its symbols are in a listed case, if it can.
    A `proof` may also be a function of the formula that yields symbolic checks over the range
    `proved_for`. They support the claim. A failed proof refutes nothing: that takes an instance.

    >>> from fractions import Fraction
    >>> from numeric.model.model import Model
    >>> from proofs_check.claims.framework.judge import judge
    >>> from proofs_check.document import formula
    >>> from proofs_check.claims.framework.strategies import finite_models
    >>> def test(bound, model):
    ...     rows = model.probabilities()
    ...     require(rows is not None, "the alphabet is not finite")
    ...     yield f"there are {len(rows[0])} symbols"
    ...     for k, row in enumerate(rows, 1):
    ...         yield relate(f"max P_{k}", max(row), ">=", "the bound", bound(len(row)))
    >>> claim = Claim(
    ...     id="pigeonhole",
    ...     summary="Some symbol has probability 1/k or more",
    ...     statement=formula("max_x P(x) >= 1/k"),
    ...     hypotheses="An alphabet of k symbols.",
    ...     expected="supported",
    ...     formula=lambda k: Fraction(1, k),
    ...     test=test,
    ...     instances=[Model("bernoulli(1/2)", "bernoulli(1/5)")],
    ...     search=finite_models(),
    ... )
    >>> print(judge(claim).verdict, judge(claim, search=True).verdict)
    supported supported
    >>> mutant = judge(claim.with_formula(lambda k: Fraction(2, k)))
    >>> print(mutant.verdict, mutant.counterexamples[0].text)
    refuted there are 2 symbols
    max P_1 = 1/2 < the bound = 1
    """

    id: str
    summary: Text = ""  # in plain words for the verdict table: at most 60 characters, no full stop
    place: str = ""  # "Rukhin, Lemma A.2"
    covers: tuple[str, ...] = ()  # numbered items, as "(3.4)", "Lemma A.2", "Theorem II", "(*)"
    statement: _Printed = _Printed(lambda wording: wording.conclusion)
    hypotheses: _Printed = _Printed(lambda wording: wording.setting)
    expected: Verdict | Literal["proved", "supported", "refuted"] | None = None
    fault: Literal["error", "slip"] | None = None  # of a claim that is expected to be refuted
    correction: str | None = None  # the id of the claim that holds instead
    note: Line = ""  # why it fails, why the correction holds, or what the checks leave open

    formula: Any = None
    proof: Theorem | Callable[[Any], Evidence] | None = None
    proved_for: Text = ""  # the range of symbolic checks: "m = 2, ..., 5, with general entries"
    limited_to: Text = ""  # "m <= 5", for the table, if the theorem covers less than the summary
    reading: Callable[[Any], Reading | None] | None = None
    test: Callable[[Any, Any], Evidence] | None = None
    instances: Sequence[Any] = ()  # all are tried; put the simplest counterexample first
    kind: Text = ""  # what the instances are, and how far each is followed
    search: "SearchStrategy[Any] | None" = None  # draws instances; it must not hold the witnesses
    draws: int = 200  # that a search makes by default
    seed: int | None = None  # that the checks use, if they simulate

    def __post_init__(self) -> None:
        if self.proof is None and self.test is None:
            raise InputError(f"claim {quoted(self.id)} needs a proof or a test")
        if not (isinstance(self.proof, Theorem | None) or self.proved_for):
            raise InputError(f"claim {quoted(self.id)} must say in proved_for what it checks")
        if self.expected not in (None, *_DECIDED):
            raise unknown("expected verdict", str(self.expected), _DECIDED)

    def with_formula(self, formula: Any) -> "Claim":
        return replace(self, formula=formula)


_DECIDED = (Verdict.PROVED, Verdict.SUPPORTED, Verdict.REFUTED)
