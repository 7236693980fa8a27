"""What the symbols of the theorems about the rule are, in a numerical case."""

from numeric.model.model import Model
from proofs_check.claims.cases import STEPS, case_of
from proofs_check.claims.theorems.rule import b, p, pi, w
from proofs_check.logic import INDEX, POINT, Reading, Symbol
from proofs_check.logic.evaluation import Meaning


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
