"""One decision problem: the distributions, their true prior, the losses and the sampling."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

from numeric.calculus.counts import number_text, parse_count
from numeric.calculus.expression import parse_number
from numeric.core import limits
from numeric.core.errors import InputError, option
from numeric.core.matrices import Matrix
from numeric.model.model import GivenNumber, Model

Losses: TypeAlias = str | Iterable[Iterable[GivenNumber]] | None

EXAMPLE = Model("categorical(3/4,1/4)", "categorical(1/4,3/4)", prior="4/5,1/5")


@dataclass(frozen=True, init=False)
class Problem:
    """Observe at least once and at most `observations` times, at `cost` each, then decide.

    `loss[i][d]` is the loss of decision d under distribution i, by default 0 if d = i and else 1.
    The model's priors are the true ones, which the statistician does not know.

    >>> Problem(EXAMPLE, loss="0,1,1/5; 1,0,1/5", observations=3, cost="0.01").decisions
    3
    """

    model: Model
    loss: Matrix[Fraction]
    observations: int
    cost: Fraction

    def __init__(
        self, model: Model, loss: Losses = None, observations: int = 1, cost: GivenNumber = 0
    ) -> None:
        object.__setattr__(self, "model", model)
        object.__setattr__(self, "loss", _parse_loss(loss, model.size))
        object.__setattr__(self, "observations", parse_count(observations, "observations"))
        object.__setattr__(self, "cost", _parse_amount(cost))
        if self.cost < 0:
            raise InputError("the cost of an observation must not be negative")
        if self.observations > limits.OBSERVATIONS:
            raise InputError(f"a problem is limited to {limits.OBSERVATIONS:,} observations")
        if self.observations > 1 and model.probabilities() is None:
            raise InputError(
                "several observations need a finite alphabet, as bernoulli and categorical have"
            )
        if model.ties == "split":
            raise InputError(
                f"a decision function here is not random; use {option('ties')} lowest or highest"
            )

    @property
    def decisions(self) -> int:
        return len(self.loss[0])

    @property
    def preference(self) -> list[int]:
        """The decisions, in the order in which they win ties. The paper's example takes d_2."""
        return sorted(range(self.decisions), reverse=self.model.ties != "lowest")

    @property
    def has_zero_one_loss(self) -> bool:
        return self.loss == _parse_loss(None, self.model.size)

    @property
    def regrets(self) -> Matrix[Fraction]:
        """The losses less the least in their row, which is paid whatever is decided."""
        return tuple(tuple(x - min(row) for x in row) for row in self.loss)

    @property
    def loss_range(self) -> tuple[Fraction, Fraction]:
        """The least and the most that one problem can cost, observations included."""
        least, most = min(map(min, self.loss)), max(map(max, self.loss))
        return least + self.cost, most + self.observations * self.cost

    @property
    def blind_loss(self) -> Fraction:
        """The least expected loss of a decision made with no observation."""
        return min(
            sum((w * loss for w, loss in zip(self.model.priors, column, strict=True)), Fraction(0))
            for column in zip(*self.loss, strict=True)
        )

    def options(self) -> dict[str, str]:
        rows = ";".join(",".join(map(number_text, row)) for row in self.loss)
        return {
            **({} if self.has_zero_one_loss else {"loss": rows}),
            **({"observations": str(self.observations)} if self.observations > 1 else {}),
            **({"cost": number_text(self.cost)} if self.cost else {}),
        }

    def __str__(self) -> str:
        return "; ".join([str(self.model), *map(" ".join, self.options().items())])


def _parse_loss(given: Losses, size: int) -> Matrix[Fraction]:
    if given is None:
        return tuple(tuple(Fraction(i != d) for d in range(size)) for i in range(size))
    if isinstance(given, str):
        rows = re.split(r";|\]\s*,?\s*\[", given.strip(" ;[]"))
        given = [row.split(",") if "," in row else row.split() for row in rows]
    given = list(given) if isinstance(given, Iterable) else [given]
    if not all(isinstance(row, Iterable) and not isinstance(row, str) for row in given):
        raise InputError("the loss is a list of rows, or text such as '0,1;1,0'")
    entries = [list(row) for row in given]
    if len(entries) != size:
        raise InputError(
            f"the loss needs {size} rows, one for each hypothesis, not {len(entries)}; "
            "separate them with ;"
        )
    if len(widths := set(map(len, entries))) > 1:
        raise InputError("every row of the loss needs one entry for each decision")
    if not 1 <= widths.pop() <= limits.DECISIONS:
        raise InputError(f"a problem has from 1 to {limits.DECISIONS} decisions")
    return tuple(tuple(map(_parse_amount, row)) for row in entries)


def _parse_amount(given: GivenNumber) -> Fraction:
    amount = parse_number(given)
    if max(abs(amount.numerator), amount.denominator) > 10**limits.LOSS_DIGITS:
        raise InputError(f"a loss or a cost is limited to {limits.LOSS_DIGITS} digits")
    return amount
