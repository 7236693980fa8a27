"""What the symbols of the theorems about the rule are, in a numerical case."""

from collections.abc import Sequence
from fractions import Fraction

from numeric.model.model import Model
from proofs_check.claims.cases import STEPS, case_of
from proofs_check.claims.theorems.rule import b, p, pi, w
from proofs_check.logic import INDEX, POINT, Reading, Symbol
from proofs_check.logic.evaluation import Meaning, Number


def rule_reading(model: Model, more: dict[Symbol | str, Meaning] | None = None) -> Reading:
    """The priors, B and the first steps; and the densities, if the alphabet is finite."""
    case, masses = case_of(model), model.probabilities()
    states = {state.n: state.matrix for state in case.states}
    meanings: dict[Symbol | str, Meaning] = {
        w: lambda k: model.priors[k - 1],
        b: lambda i, k: case.b[i - 1][k - 1],
        pi: lambda n, k, j: case.w[k - 1] * states[n][k - 1][j - 1].raw,
    }
    sizes = {INDEX: model.size}
    if masses:
        meanings[p], sizes[POINT] = lambda k, x: masses[k - 1][x - 1], len(masses[0])
    return Reading(meanings | (more or {}), sizes, integers=range(1, STEPS + 1))


def pair_reading(model: Model) -> Reading:
    """The hypotheses are labelled so that, if (3.2) fails, the second is the favoured one."""
    case = case_of(model)
    one, two = (2, 1) if case.w[1] < case.b[0][1] * case.w[0] else (1, 2)
    return rule_reading(model, {"1": one, "2": two, "l": two})


def programme_reading(model: Model) -> Reading:
    """z is uniform, and so feasible; u and y are B^-1 e and (B^T)^-1 w, if (3.2) holds."""
    case = case_of(model)
    vectors = {"u": case.primal, "y": case.dual} if case.condition else {"y": case.w}
    more: dict[Symbol | str, Meaning] = {"z": lambda k: Fraction(1, model.size)}
    return rule_reading(model, more | {k: entries(v) for k, v in vectors.items() if v})


def first_column_reading(model: Model) -> Reading:
    """The chance of deciding 1 under each of two hypotheses. At n = 0 it is 0."""
    states = case_of(model).states
    columns = [[0, *(state.matrix[k][0].raw for state in states)] for k in (0, 1)]
    return Reading(
        {"y_11": lambda n: columns[0][n], "y_21": lambda n: columns[1][n]},
        integers=range(STEPS + 1),
    )


def entries(vector: Sequence[Number]) -> Meaning:
    return lambda k: vector[k - 1]
