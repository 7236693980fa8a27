"""What the symbols of the theorems about the rule are, in a numerical case."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import lru_cache, partial
from itertools import combinations

from flint import arb, fmpq

from numeric.bounds.linear import all_signs
from numeric.core.arithmetic import to_fmpq, working_precision
from numeric.families.base import Continuous
from numeric.model.model import Model, recipients
from proofs_check.claims.cases import STEPS, case_of
from proofs_check.logic import INDEX, POINT, Reading
from proofs_check.logic.evaluation import Meanings, Number

_TRIED = (1, 2, STEPS - 1)  # the steps at which a statement about every step is tried
POINTS = (Fraction(-1, 2), Fraction(1, 3), Fraction(3, 2))  # at which a density is tried


def density(law: Continuous, x: int | fmpq) -> arb | int:
    low, high = law.support
    if (low is not None and x <= to_fmpq(low)) or (high is not None and x >= to_fmpq(high)):
        return 0
    with working_precision(64) as ops:
        return law.density(ops)(arb(x))


def densities(model: Model) -> Callable[[int, int], Number | None]:
    """Of a finite or a continuous model."""
    if masses := model.probabilities():
        return lambda k, x: masses[k - 1][x - 1]
    laws = model.densities
    return lambda k, x: density(laws[k - 1], x) if laws else None


@lru_cache(maxsize=4096)
def decision(model: Model, n: int, j: int, x: int) -> int | None:
    """The one that follows j at step n, on the symbol x. At n = 0 nothing is known but the priors.

    None where a coin makes it, or the chances are not exact.
    """
    case, masses = case_of(model), model.probabilities()
    chances = [row[j - 1].raw for row in case.states[n - 1].matrix] if n else [fmpq(1)] * case.size
    if not masses or any(isinstance(y, arb) for y in chances):
        return None
    scores = [w * y * to_fmpq(p[x - 1]) for w, y, p in zip(case.w, chances, masses, strict=True)]
    best = [k for k, score in enumerate(scores) if score == max(scores)]
    chosen, *others = recipients(best, j - 1, model.ties)
    return None if others else chosen + 1


def rule_reading(model: Model, more: Meanings | None = None) -> Reading:
    """The priors, densities, B and the first steps; and the rule, if the alphabet is finite."""
    case, masses = case_of(model), model.probabilities()

    def joint(n: int, k: int, j: int) -> Number:
        matrix = {state.n: state.matrix for state in case.states}[n]
        return case.w[k - 1] * matrix[k - 1][j - 1].raw

    meanings: Meanings = {"w": model.priors, "p": densities(model), "b": case.b, "pi": joint}
    sizes = {INDEX: model.size}
    if masses:
        meanings |= {"d": partial(decision, model, 0, 1), "delta": partial(decision, model)}
        sizes[POINT] = len(masses[0])
    return Reading(meanings | (more or {}), sizes, _TRIED, POINTS)


def closed_set_reading(model: Model) -> Reading:
    """S is a smallest set of decisions whose rows of B have no 0 outside it; l is in it, h not."""
    b, indices = case_of(model).b, set(range(1, model.size + 1))
    subsets = (set(x) for size in range(1, model.size) for x in combinations(indices, size))
    closed = (x for x in subsets if all(b[j - 1][k - 1] != 0 for j in x for k in indices - x))
    inside = next(closed, {1})
    return rule_reading(
        model, {"S": inside.__contains__, "l": min(inside), "h": min(indices - inside)}
    )


def pair_reading(model: Model) -> Reading:
    """The hypotheses are labelled so that, if (3.2) fails, the second is the favoured one."""
    case = case_of(model)
    one, two = (2, 1) if case.w[1] < case.b[0][1] * case.w[0] else (1, 2)
    return rule_reading(model, {"1": one, "2": two, "l": two})


def programme_reading(model: Model) -> Reading:
    """u and y are B^-1 e and (B^T)^-1 w, if (3.2) holds; z is a positive u, or else uniform."""
    case = case_of(model)
    vectors = {"u": case.primal, "y": case.dual} if case.condition else {"y": case.w}
    positive = case.condition and all_signs(case.primal or (), 1)
    uniform = [Fraction(1, model.size)] * model.size
    more: Meanings = {"z": case.primal if positive and case.primal else uniform}
    return rule_reading(model, more | {k: v for k, v in vectors.items() if v})


def first_column_reading(model: Model, order: Sequence[int] = (0, 1)) -> Reading:
    """The chance of deciding 1 under each of two hypotheses, in that order. It starts at 0."""
    states = case_of(model).states
    columns = [[0, *(state.matrix[k][order[0]].raw for state in states)] for k in order]
    meanings: Meanings = {"y_11": columns[0].__getitem__, "y_21": columns[1].__getitem__}
    return Reading(meanings, integers=range(STEPS + 1))
