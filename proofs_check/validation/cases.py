"""The questions that the vectors ask. Their answers are computed, never stored.

Every number here is a terminating decimal, so that any language can read it. A change to this
table changes `VERSION`, and an id keeps its meaning within a version.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple, TypeAlias, cast, get_args

from numeric.calculus.counts import parse_counts
from numeric.core.errors import InputError, unknown
from numeric.model.model import Model

VERSION = "1"

Question: TypeAlias = Literal[
    "recursion", "jump", "psi", "envelopes", "bounds", "chernoff", "bayes_loss"
]
Difficulty: TypeAlias = Literal["easy", "medium", "hard", "extreme"]
Choice: TypeAlias = str | Iterable[str] | None

DIFFICULTIES: dict[Difficulty, str] = {
    "easy": "two hypotheses, and values of ordinary size",
    "medium": "more hypotheses, more steps, or regions in several pieces",
    "hard": "doubles suffice, given care with tails and ties",
    "extreme": "doubles do not suffice, or stepping would never get there",
}


class Hypothesis(NamedTuple):
    """A family's name and its parameters as doubles, in the order of the notation."""

    family: str
    parameters: tuple[float, ...]


@dataclass(frozen=True)
class Case:
    """One question. The properties give doubles; `model` and `inputs` are exact."""

    id: str
    quantity: Question
    difficulty: Difficulty
    inputs: tuple[tuple[str, str], ...]  # names and values, as the protocol sends them

    @classmethod
    def parse(cls, *request: str, difficulty: Difficulty = "medium") -> "Case":
        """The case of a line of the protocol, whole or in words."""
        id, quantity, *pairs = [*" ".join(request).split(), "", ""]
        if quantity not in get_args(Question):
            raise unknown("quantity", quantity, get_args(Question))
        inputs = re.findall(r"(\w+)=(\S+)", " ".join(pairs))
        return cls(id, cast(Question, quantity), difficulty, tuple(inputs))

    def text(self, name: str) -> str | None:
        return dict(self.inputs).get(name)

    def changed(self, **inputs: str) -> "Case":
        return replace(self, inputs=tuple({**dict(self.inputs), **inputs}.items()))

    @cached_property
    def model(self) -> Model:
        return Model(*str(self.text("hypotheses")).split(";"), prior=self.text("priors"))

    @property
    def hypotheses(self) -> list[Hypothesis]:
        calls = re.findall(r"(\w+)\((.*?)\)", str(self.text("hypotheses")))
        return [Hypothesis(family, tuple(_doubles(numbers))) for family, numbers in calls]

    @property
    def family(self) -> str:
        """The family of all the hypotheses, or "mixed"."""
        first, *others = {hypothesis.family for hypothesis in self.hypotheses}
        return "mixed" if others else first

    @property
    def priors(self) -> list[float]:
        return _doubles(str(self.text("priors")))

    @property
    def n(self) -> int:
        """The number of steps or, for the Bayes loss, the most observations. Otherwise 1."""
        return int(self.text("n") or self.text("observations") or 1)

    @property
    def y(self) -> float:
        """Where psi is asked for."""
        return float(self.text("y") or "nan")

    @property
    def loss(self) -> list[list[float]]:
        return [_doubles(row) for row in (self.text("loss") or "").split(";") if row]

    @property
    def cost(self) -> float:
        return float(self.text("cost") or 0)

    @property
    def request(self) -> str:
        """The line of the protocol."""
        return " ".join([self.id, self.quantity, *map("=".join, self.inputs)])

    @property
    def size(self) -> tuple[int, int, int]:
        """The order in which cases are easier to debug."""
        return len(self.priors), self.n, len(self.request)


def _doubles(text: str) -> list[float]:
    return [float(number) for number in text.split(",")]


_TEN = " ".join(f"normal({mean},1)" for mean in range(10))
_CYCLIC = (
    "categorical(0.48,0.24,0.04,0.24) categorical(0.24,0.48,0.24,0.04) "
    "categorical(0.04,0.24,0.48,0.24) categorical(0.24,0.04,0.24,0.48)"
)
_THREE = "categorical(0.61,0.28,0.11) categorical(0.23,0.47,0.3) categorical(0.13,0.19,0.68)"

# difficulty | hypotheses | priors, if not equal | the values of n, or other inputs
_TABLE: dict[Question, str] = {
    "recursion": f"""
        easy | normal(-1,1) normal(1,1) | | 1,2,3,10
        easy | normal(0,1) normal(1,1) | 0.3,0.7 | 1,2,3,10
        easy | normal(5,2) normal(2,2) | 0.9,0.1 | 1,2,5
        easy | normal(116,3.81) normal(117,3.81) | | 1,2,10
        easy | laplace(-1,1) laplace(1,1) | | 1,2,3,10
        easy | logistic(-1,1) logistic(1,1) | | 1,2,10
        easy | logistic(0,2) logistic(3,2) | 0.4,0.6 | 1,2,5
        easy | beta(1,2) beta(2,1) | | 1,2,3,10
        easy | beta(2,5) beta(3,2) | 0.6,0.4 | 1,2,5
        easy | exponential(1) exponential(2) | | 1,2,3,10
        easy | exponential(3) exponential(0.5) | 0.7,0.3 | 1,2,5
        easy | uniform(0,1) uniform(0,2) | 0.4,0.6 | 1,2,3
        easy | poisson(1) poisson(3) | 0.45,0.55 | 1,2,3,10
        easy | bernoulli(0.35) bernoulli(0.05) | | 1,2,3,6,10
        easy | bernoulli(0.6) bernoulli(0.5) | | 1,2,3,10
        easy | binomial(5,0.3) binomial(5,0.6) | 0.35,0.65 | 1,2,5
        easy | categorical(0.5,0.3,0.2) categorical(0.11,0.32,0.57) | 0.45,0.55 | 1,2,3,10
        medium | normal(-1,1) normal(1,1) | | 100,1000
        medium | normal(0,1) normal(1,1) | 0.3,0.7 | 100
        medium | normal(-1,1) normal(0,1) normal(2,1) | 0.2,0.3,0.5 | 1,2,3,5
        medium | normal(-1,1) normal(0,1) normal(1,1) | 0.45,0.1,0.45 | 1,7,8,12
        medium | normal(0,1) normal(0.5,2) | 0.6,0.4 | 1,2,10
        medium | normal(3,1) normal(0,1) normal(2,1) normal(1,1) | | 1,2,5
        medium | cauchy(-1,1) cauchy(1,1) | | 1,2,5
        medium | cauchy(0,1) cauchy(1,2) | 0.55,0.45 | 1,2,3
        medium | gennorm(-1,1,1.5) gennorm(1,1,1.5) | | 1,2,5
        medium | expcosh(-0.5,1,1) expcosh(0.5,1,1) | | 1,2,5
        medium | normal(0,1) laplace(1,1) | 0.4,0.6 | 1,2,3
        medium | exponential(1) exponential(2) exponential(5) | 0.2,0.3,0.5 | 1,2,5
        medium | poisson(1) poisson(4) poisson(9) | 0.3,0.3,0.4 | 1,2
        medium | bernoulli(0.1) bernoulli(0.01) | | 24,25,100
        medium | {_THREE} | 0.2,0.3,0.5 | 1,2,3,20
        hard | normal(-4,1) normal(4,1) | | 1,3,5,20
        hard | normal(0,1) normal(9,1) | 0.2,0.8 | 2,5,10
        hard | normal(-10,1) normal(10,1) | | 1,2,5
        hard | {_TEN} | | 1,2
        hard | normal(-1,1) normal(0,1) normal(2,1) | 0.2,0.3,0.5 | 20
        hard | poisson(1) poisson(4) poisson(9) | 0.3,0.3,0.4 | 5
        hard | laplace(-20,1) laplace(20,1) | | 1,3
        hard | poisson(1) poisson(100) | | 1,2
        hard | bernoulli(0.75) bernoulli(0.25) | | 1,2,3,10
        hard | bernoulli(0.7) bernoulli(0.3) | | 2,3,5,20
        hard | bernoulli(0.65) bernoulli(0.35) | | 5,20
        hard | bernoulli(0.9) bernoulli(0.1) | | 2,5
        hard | categorical(0.1,0.2,0.7) categorical(0.3,0.6,0.1) | 0.75,0.25 | 1,2,5
        extreme | normal(-40,1) normal(40,1) | | 1,2
        extreme | normal(-30,1) normal(30,1) | | 20,30
        extreme | poisson(1) poisson(2000) | | 1
        extreme | cauchy(-1,1) cauchy(1,1) | | 60
    """,
    "jump": """
        extreme | normal(-1,1) normal(1,1) | | 1e9,1e100
        extreme | beta(1,2) beta(2,1) | | 1e9,1e30
    """,
    "psi": """
        easy | normal(-1,1) normal(1,1) | | y=0.4 | y=0.1 | y=0.001
        easy | normal(0,2) normal(1,2) | | y=0.45 | y=0.25
        easy | beta(1,2) beta(2,1) | | y=0.25 | y=0.01
        easy | beta(2,5) beta(5,2) | | y=0.25 | y=0.01
        easy | laplace(-1,1) laplace(1,1) | | y=0.4 | y=0.15
        easy | logistic(-1,1) logistic(1,1) | | y=0.4 | y=0.15
        medium | cauchy(-1,1) cauchy(1,1) | | y=0.4 | y=0.2
        medium | gennorm(-1,1,1.5) gennorm(1,1,1.5) | | y=0.3 | y=0.05
        medium | expcosh(-0.5,1,1) expcosh(0.5,1,1) | | y=0.3 | y=0.01
        hard | normal(-1,1) normal(1,1) | | y=1e-8 | y=1e-20
        hard | beta(1,2) beta(2,1) | | y=1e-12
        extreme | normal(-1,1) normal(1,1) | | y=1e-60
    """,
    "envelopes": """
        medium | beta(1,2) beta(2,1) | | 1,2,3,5,10
        medium | beta(1,3) beta(3,1) | | 2,3,5
        medium | normal(-1,1) normal(1,1) | | 2,3,5
    """,
    "bounds": f"""
        easy | bernoulli(0.5) bernoulli(0.8) | |
        easy | bernoulli(0.1) bernoulli(0.01) | |
        easy | bernoulli(0.35) bernoulli(0.05) | 0.4,0.6 |
        easy | binomial(3,0.4) binomial(3,0.7) | 0.3,0.7 |
        easy | categorical(0.5,0.3,0.2) categorical(0.11,0.32,0.57) | 0.45,0.55 |
        easy | laplace(-1,1) laplace(1,1) | 0.3,0.7 |
        easy | logistic(0,1) logistic(1,1) | |
        easy | exponential(1) exponential(2) | |
        medium | cauchy(-1,1) cauchy(1,1) | 0.4,0.6 |
        medium | laplace(0,1) laplace(1,1) laplace(3,1) | 0.2,0.3,0.5 |
        medium | {_THREE} | 0.2,0.3,0.5 |
        medium | {_CYCLIC} | |
    """,
    "chernoff": f"""
        easy | normal(-1,1) normal(1,1) | |
        easy | normal(0,1) normal(1,2) | |
        easy | bernoulli(0.35) bernoulli(0.05) | |
        easy | binomial(5,0.3) binomial(5,0.6) | 0.35,0.65 |
        easy | poisson(1) poisson(3) | |
        easy | exponential(1) exponential(2) | |
        easy | beta(2,5) beta(3,2) | |
        medium | laplace(-1,1) laplace(1,1) | |
        medium | uniform(0,1) uniform(0,2) | |
        medium | normal(-1,1) normal(0,1) normal(2,1) | 0.2,0.3,0.5 |
        medium | poisson(1) poisson(4) poisson(9) | 0.3,0.3,0.4 |
        medium | {_THREE} | 0.2,0.3,0.5 |
    """,
    "bayes_loss": f"""
        easy | bernoulli(0.25) bernoulli(0.75) | 0.8,0.2 | loss=0,1;1,0 observations=1 cost=0
        easy | bernoulli(0.25) bernoulli(0.75) | 0.6,0.4 | loss=0,1;5,0 observations=1 cost=0
        easy | normal(0,1) normal(1,1) | 0.3,0.7 | loss=0,1;1,0 observations=1 cost=0
        easy | poisson(1) poisson(3) | 0.45,0.55 | loss=0,2;1,0 observations=1 cost=0.1
        medium | bernoulli(0.2) bernoulli(0.7) | 0.6,0.4 | loss=0,1;1,0 observations=2 cost=0.01
        medium | bernoulli(0.2) bernoulli(0.7) | 0.6,0.4 | loss=0,1;1,0 observations=8 cost=0.01
        medium | bernoulli(0.4) bernoulli(0.6) | | loss=0,1,0.3;2,0,0.3 observations=5 cost=0.002
        medium | {_THREE} | 0.2,0.3,0.5 | loss=0,1,4;1,0,1;4,1,0 observations=1 cost=0
        medium | {_THREE} | 0.2,0.3,0.5 | loss=0,1,4;1,0,1;4,1,0 observations=4 cost=0.05
    """,
}


def _all_cases() -> Iterator[Case]:
    counts: Counter[str] = Counter()
    for quantity, table in _TABLE.items():
        for line in table.strip().splitlines():
            grade, laws, priors, *arguments = (part.strip() for part in line.split("|"))
            size = len(laws.split())
            priors = priors or ",".join([str(1 / size)] * size)
            model = f"hypotheses={laws.replace(' ', ';')} priors={priors}"
            if arguments[0][:1].isdigit():
                arguments = [f"n={n}" for n in parse_counts(arguments[0])]
            for words in arguments:
                counts[quantity] += 1
                request = f"{quantity}-{counts[quantity]:03} {quantity} {model} {words}"
                yield Case.parse(request, difficulty=cast(Difficulty, grade))


CASES = tuple(_all_cases())


def select(
    quantities: Choice = None,
    families: Choice = None,
    difficulty: str = "extreme",
    ids: Choice = None,
) -> list[Case]:
    """The cases of these quantities and families up to a difficulty, or those with these ids."""
    grades: list[str] = [*DIFFICULTIES]
    if difficulty not in grades:
        raise unknown("difficulty", difficulty, grades)
    by_quantity = _chosen("quantity", quantities, get_args(Question))
    by_family = _chosen("family", families, [case.family for case in CASES])
    by_id = _chosen("case", ids, [case.id for case in CASES])
    allowed = grades if ids else grades[: grades.index(difficulty) + 1]
    cases = [
        case
        for case in CASES
        if case.quantity in by_quantity
        and case.family in by_family
        and case.id in by_id
        and case.difficulty in allowed
    ]
    if not cases:
        raise InputError("no case fits that choice of quantity, family and difficulty")
    return cases


def _chosen(kind: str, given: Choice, known: Iterable[str]) -> set[str]:
    names = dict.fromkeys(known)
    parts = [given] if isinstance(given, str) else given or ()
    chosen = [name.strip() for part in parts for name in part.split(",")]
    if stranger := next((name for name in chosen if name not in names), None):
        raise unknown(kind, stranger, names)
    return set(chosen or names)
