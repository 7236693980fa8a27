"""What a known mistake consists of."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from numeric.core.errors import InputError
from proofs_check.validation.comparison import Judged
from proofs_check.validation.subject import Outcomes, Subject


@dataclass(frozen=True)
class Mistake:
    """`carry_out` gives the numbers that it leads to, at the n to which it applies.

    Rounding cannot be repeated bit for bit, so a mistake of rounding is told by its `sign`.
    """

    id: str
    text: str  # for the user, with its formulas between dollar signs
    carry_out: Callable[[Subject], Outcomes] = field(compare=False)
    sign: Callable[[Subject, Sequence[Judged]], bool] | None = field(default=None, compare=False)
    sets_flag: bool = True  # of the vectors, if it is the first of its id that applies

    def outcomes(self, subject: Subject) -> Outcomes:
        try:
            return self.carry_out(subject) if subject.steps else {}
        except InputError:  # the mistaken model is past a limit, or is none
            return {}
