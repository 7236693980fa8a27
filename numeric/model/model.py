"""A model: hypotheses, their priors, and the rule for ties."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal, TypeAlias, get_args

from numeric.calculus.counts import number_text
from numeric.calculus.expression import parse_number
from numeric.calculus.forms.form import Form
from numeric.core import limits
from numeric.core.errors import InputError, unknown
from numeric.families.base import Continuous, Discrete, Distribution, Finite
from numeric.families.categorical import with_unit_sum
from numeric.families.notation import parse_distribution

Ties: TypeAlias = Literal["keep", "lowest", "highest", "split"]
GivenNumber: TypeAlias = str | int | float | Fraction
Priors: TypeAlias = str | Iterable[GivenNumber] | None


@dataclass(frozen=True, init=False, repr=False)
class Model:
    """Two or more different hypotheses, all continuous or all discrete.

    A hypothesis is its notation or a `scipy.stats` distribution. Priors are exact and
    positive, and equal by default.

    >>> Model("normal(0,1)", "normal(1,1)", prior="0.3,0.7")
    Model('normal(0,1)', 'normal(1,1)', prior='0.3,0.7')
    """

    hypotheses: tuple[Distribution, ...]
    priors: tuple[Fraction, ...]
    ties: Ties
    ties_given: bool = field(compare=False)  # and not merely the default

    def __init__(self, *hypotheses: object, prior: Priors = None, ties: Ties | None = None) -> None:
        if len(hypotheses) == 1 and isinstance(hypotheses[0], list | tuple):
            hypotheses = tuple(hypotheses[0])
        if len(hypotheses) > limits.HYPOTHESES:
            raise InputError(f"a model is limited to {limits.HYPOTHESES} hypotheses")
        parsed = tuple(parse_distribution(given).canonical() for given in hypotheses)
        if len(parsed) < 2:
            raise InputError(
                "a model needs two or more hypotheses, as in 'normal(-1,1)' 'normal(1,1)'"
            )
        if ties not in (None, *get_args(Ties)):
            raise unknown("tie rule", str(ties), get_args(Ties))
        _require_comparable(parsed)
        object.__setattr__(self, "hypotheses", parsed)
        object.__setattr__(self, "priors", parse_priors(prior, len(parsed)))
        object.__setattr__(self, "ties", ties or "keep")
        object.__setattr__(self, "ties_given", ties is not None)

    @property
    def size(self) -> int:
        """The paper's m."""
        return len(self.hypotheses)

    @property
    def has_equal_priors(self) -> bool:
        return len(set(self.priors)) == 1

    @property
    def densities(self) -> tuple[Continuous, ...]:
        """The hypotheses if they are continuous, and else none."""
        return tuple(law for law in self.hypotheses if isinstance(law, Continuous))

    @property
    def is_discrete(self) -> bool:
        return isinstance(self.hypotheses[0], Discrete)

    @property
    def detail(self) -> int:
        """The bits of its longest parameter or prior."""
        priors = (w.denominator.bit_length() for w in self.priors)
        return max(*priors, *(law.detail for law in self.hypotheses))

    def probabilities(self) -> tuple[tuple[Fraction, ...], ...] | None:
        """P_k(x) at [k][x] over a common alphabet, or None if the model is not finite."""
        rows = [h.probabilities for h in self.hypotheses if isinstance(h, Finite)]
        if len(rows) < self.size:
            return None
        symbols = max(map(len, rows))
        return tuple(row + (Fraction(0),) * (symbols - len(row)) for row in rows)

    def of(self, laws: Iterable[Distribution]) -> "Model":
        """Other hypotheses, with these priors and this rule for ties."""
        return Model(*laws, prior=self.priors, ties=self.ties)

    def options(self) -> dict[str, str]:
        """Those of `prior` and `ties` that are not the default, as text."""
        options = (
            {} if self.has_equal_priors else {"prior": ",".join(map(number_text, self.priors))}
        )
        return options if self.ties == "keep" else {**options, "ties": self.ties}

    def __str__(self) -> str:
        options = [f"{key} {value}" for key, value in self.options().items()]
        return "; ".join([" vs ".join(map(str, self.hypotheses)), *options])

    def __repr__(self) -> str:
        options = [f"{key}={value!r}" for key, value in self.options().items()]
        return f"Model({', '.join([*(repr(str(h)) for h in self.hypotheses), *options])})"


def parse_priors(given: Priors, size: int) -> tuple[Fraction, ...]:
    """`size` positive numbers that sum to 1; equal ones if none are given."""
    if given is None:
        return (Fraction(1, size),) * size
    if isinstance(given, str):
        given = re.split(r"[,;]" if re.search("[,;]", given) else r"\s+", given.strip(" ,;[]"))
    priors = tuple(map(parse_number, given if isinstance(given, Iterable) else [given]))
    if len(priors) != size:
        raise InputError(f"{size} hypotheses need {size} priors, not {len(priors)}")
    if min(priors) <= 0:
        raise InputError("every prior must be positive")
    return with_unit_sum("the priors", priors)


def _require_comparable(hypotheses: tuple[Distribution, ...]) -> None:
    if len({isinstance(h, Continuous) for h in hypotheses}) > 1:
        raise InputError("the hypotheses must be all continuous or all discrete")
    seen: dict[object, int] = {}
    for index, h in enumerate(hypotheses, 1):
        law: object = h
        if isinstance(h, Finite):
            law = tuple((x, p) for x, p in enumerate(h.probabilities) if p)
        elif natural := h.natural:
            law = natural, tuple(map(Form.of, natural.eta))
        if (first := seen.setdefault(law, index)) != index:
            raise InputError(f"hypotheses {first} and {index} are the same distribution")


def whole_masses(rows: Sequence[Sequence[Fraction]]) -> tuple[list[list[int]], int]:
    """Probabilities as numerators over one denominator, and that denominator."""
    unit = math.lcm(*{p.denominator for row in rows for p in row})
    return [[p.numerator * (unit // p.denominator) for p in row] for row in rows], unit


def recipients(best: Sequence[int], previous: int | None, ties: Ties) -> Sequence[int]:
    """The decisions that share an outcome equally, when the hypotheses `best` explain it best."""
    if ties == "split":
        return best
    if ties == "keep" and previous is not None and previous in best:
        return (previous,)
    return (max(best) if ties == "highest" else min(best),)
