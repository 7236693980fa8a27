"""The recursion (2.3), against the rule (2.1) itself: on every sample path, and on random ones."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from itertools import product
from math import log, sqrt
from typing import TypeAlias

from numeric.core.matrices import Matrix
from numeric.core.precision import Precision
from numeric.core.value import Accuracy
from numeric.model.model import Model, recipients
from numeric.recursion.solve import trajectory
from numeric.simulation import decision_counts, digits_for_ties
from proofs_check.claims.cases import follow
from proofs_check.claims.examples import EXAMPLE, finite
from proofs_check.claims.framework.claim import Lines, check, every, require
from proofs_check.claims.framework.entries import Entries
from proofs_check.claims.framework.strategies import finite_models
from proofs_check.claims.readings import decision
from proofs_check.claims.theorems.markov import MARKOV, PAST
from proofs_check.document import formula, marked
from proofs_check.logic import INDEX, POINT, Reading

# A sample path so far: its last decision, and its probability under each hypothesis.
DecisionPath: TypeAlias = tuple[int, list[Fraction]]
# (the chance under k of moving from j to i, as a list over j; Y; k; i) -> the next Y[k][i]
StepFormula: TypeAlias = Callable[[Sequence[Fraction], Matrix[Fraction], int, int], Fraction]

_PATHS, _LONGEST = 400, 6
_SEED, _SAMPLES, _SIMULATED = 1994, 40_000, (1, 2, 4, 8)
_FALSE_ALARM = 1e-9  # for one entry of one matrix


def _printed(moves: Sequence[Fraction], y: Matrix[Fraction], k: int, i: int) -> Fraction:
    return sum((chance * y[k][j] for j, chance in enumerate(moves)), Fraction(0))


def _rule(model: Model, y: Matrix[Fraction], j: int, masses: Sequence[Fraction]) -> Sequence[int]:
    """(2.1): the decisions that may follow j, on a symbol with these probabilities."""
    scores = [w * p * row[j] for w, p, row in zip(model.priors, masses, y, strict=True)]
    return recipients([i for i, score in enumerate(scores) if score == max(scores)], j, model.ties)


def _law(paths: Sequence[DecisionPath], size: int) -> Matrix[Fraction]:
    y = [[Fraction(0)] * size for _ in range(size)]
    for (j, chances), k in product(paths, range(size)):
        y[k][j] += chances[k]
    return y


def _enumerated(recursion: StepFormula, model: Model) -> Lines:
    rows = model.probabilities()
    require(rows, "sample paths can be listed only for a finite alphabet")
    symbols, indices = list(zip(*rows or (), strict=True)), range(model.size)
    paths: list[DecisionPath] = [(0, [Fraction(1)] * model.size)]
    y = _law(paths, model.size)
    for state in follow(model, _LONGEST):
        # After decision j, a symbol leads to i with this probability under each hypothesis.
        branches = [
            [
                (i, [p / len(chosen) for p in masses])
                for masses in symbols
                for chosen in [_rule(model, y, j, masses)]
                for i in chosen
            ]
            for j in indices
        ]
        paths = [
            (i, [chance * p for chance, p in zip(chances, masses, strict=True)])
            for j, chances in paths
            for i, masses in branches[j]
        ]
        moves = [_law(branch, model.size) for branch in branches]
        before, y = y, _law(paths, model.size)
        entries = []
        for k, i in product(indices, indices):
            name = f"P_{k + 1}(decision {i + 1}) over {len(paths)} paths of length {state.n}"
            following = recursion([move[k][i] for move in moves], before, k, i)
            entries.append((name, y[k][i], following, state.matrix[k][i]))
        yield from every("==", ((name, x, "(2.3)", z) for name, x, z, _ in entries))
        yield from every("==", ((name, x, "what iterate gives", z) for name, x, _, z in entries))
        if len(paths) * len(symbols) > _PATHS:
            return


def _second_step(model: Model) -> Reading:
    """The one earlier observation has the law of the new one."""
    masses, rule = model.probabilities() or (), partial(decision, model)

    return Reading(
        {"p": masses, "q": masses, "d": partial(rule, 0, 1), "delta": partial(rule, 1)},
        {INDEX: model.size, POINT: len(masses[0]), PAST: len(masses[0])},
    )


def _simulated(entry: Callable[..., float], model: Model) -> Lines:
    steps = range(1, _SIMULATED[-1] + 1)
    states = trajectory(model, steps, Precision(digits_for_ties(model))).states
    matrices = [state.matrix for state in states]
    counts = decision_counts(model, matrices, _SIMULATED, _SAMPLES, _SEED, force=True)
    for n, counted in zip(_SIMULATED, counts, strict=True):
        y = [[10 ** x.log10() for x in row] for row in matrices[n - 1]]
        # Hoeffding: a frequency in s draws is off by t / sqrt(s) with chance 2 exp(-2 t^2) at most.
        worst = max(
            abs(count / row.sum() - entry(y, k, j)) * sqrt(row.sum())
            for k, row in enumerate(counted)
            for j, count in enumerate(row)
            if row.any()
        )
        name = f"at n = {n}, the largest error of a frequency, times the root of its sample size,"
        limit = sqrt(log(2 / _FALSE_ALARM) / 2)
        within = "within" if worst <= limit else "beyond"
        yield check(
            worst <= limit,
            f"{name} is {worst:.2f}, {within} Hoeffding's bound {limit:.2f}",
            accuracy=Accuracy.ESTIMATED,
        )


CLAIMS = Entries(place="Rukhin, (2.3)")
CLAIMS.proved(
    MARKOV,
    covers=("(2.3)",),
    summary="Each decision's law follows from the last",
    reading=_second_step,
    note=marked(
        "$u$ stands for the earlier observations, with density $q_k$, and $d(u)$ is the last "
        "decision. The new observation $x$ is independent of them, so the left side is the "
        "chance under $k$ of deciding $i$. The rule (2.1) is one such $delta$; the cases run "
        "it on every sample path."
    ),
    formula=_printed,
    test=_enumerated,
    instances=[
        EXAMPLE,
        finite("123", "511", prior="2/5,3/5"),
        finite("611", "152", "127"),
        finite("110", "011", "112", prior="1/2,1/3,1/6"),
        *(Model("bernoulli(3/4)", "bernoulli(1/4)", ties=t) for t in ("lowest", "split")),
    ],
    kind=f"finite models, on all sample paths up to n = 5 or {_LONGEST}",
    search=finite_models(zeros=True, ties=("keep", "lowest", "highest", "split")),
    draws=60,
)
CLAIMS.supported(
    "eq-2.3-simulated",
    summary="(2.3) agrees with a simulation of the rule",
    statement=formula(
        "P_k(d_n = i) = sum_j P_k{w_i p_i(x) P_i(d_(n-1) = j) = max_l w_l p_l(x) "
        "P_l(d_(n-1) = j)} P_k(d_(n-1) = j)"
    ),
    hypotheses="Any model; where (2.2) fails, ties follow the model's rule.",
    note="A simulation can leave this undecided, but cannot refute it.",
    formula=lambda y, k, j: y[k][j],
    test=_simulated,
    instances=[
        Model("normal(-1,1)", "normal(0,1)", "normal(1,2)"),
        Model("exponential(1)", "exponential(2)", prior="2/5,3/5"),
        Model("poisson(1)", "poisson(3)"),
    ],
    kind=f"models with no finite alphabet, {_SAMPLES:,} paths each, n <= {_SIMULATED[-1]}",
    seed=_SEED,
)
