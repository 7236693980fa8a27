"""The r-Bayes decision function on a finite alphabet, by backward induction.

A state is the vector of likelihoods of what has been seen, up to a factor. It does not depend on
r, so one lattice of states serves every prior, and many priors are solved at once as arrays: of
whole numbers for exact results, and of doubles for simulation.
"""

import math
import operator
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from numeric.calculus.expression import parse_number
from numeric.core import limits
from numeric.core.errors import InputError
from numeric.core.matrices import Matrix
from numeric.experience.problem import Problem
from numeric.families.base import Samples
from numeric.families.categorical import with_unit_sum
from numeric.model.model import GivenNumber, whole_masses

CONTINUE = -1
TIE = 1e-12  # doubles that agree this well are taken as tied


@dataclass(frozen=True)
class _Level:
    """The states after some number of observations, and how the level before leads to them."""

    likelihoods: Samples  # [state, hypothesis]
    successors: Samples  # [earlier state, symbol]
    scales: Samples  # [earlier state, symbol]: what the scaling of the successor took out


class Lattice:
    """The states of a problem. A policy gives each a decision, or `CONTINUE`, level by level."""

    def __init__(self, problem: Problem, exact: bool = True) -> None:
        if (rows := problem.model.probabilities()) is None:
            raise InputError("backward induction needs a finite alphabet")
        self.problem, self.tolerance = problem, 0 if exact else TIE
        masses, unit = whole_masses(rows)
        self.levels = _levels(masses, unit, problem.observations, exact)
        self.work = sum(level.scales.size for level in self.levels) * problem.model.size
        self.work += sum(len(level.likelihoods) for level in self.levels) * problem.decisions
        self._total = unit**problem.observations
        # No regret is negative, so in doubles nothing cancels.
        amounts = [*problem.regrets, [problem.cost]]
        *regrets, (cost,) = whole_masses(amounts)[0] if exact else amounts
        self._cost = cost if exact else float(cost)
        self._regrets = np.array(regrets, dtype=object if exact else float)

    def policies(self, priors: Samples) -> list[Samples]:
        """For each level, the action at [state, prior]. A tie with sampling on stops."""
        actions: list[Samples] = []
        onward = None
        for level in reversed(self.levels):
            weights = level.likelihoods[:, None, :] * priors
            action, value = best_decisions(self.problem, weights @ self._regrets, self.tolerance)
            if onward is not None:
                onward = onward + weights.sum(axis=2) * self._cost
                goes_on = onward * (1 + self.tolerance) < value
                action, value = np.where(goes_on, CONTINUE, action), np.minimum(onward, value)
            actions.append(action)
            onward = _pulled_back(level, value)
        return actions[::-1]

    def expectations(
        self, policy: Sequence[Samples], loss: Matrix[Fraction], cost: Fraction
    ) -> tuple[Fraction, ...]:
        """Under each hypothesis, the exact mean of loss[hypothesis][decision] plus the costs."""
        (*rows, (price,)), unit = whole_masses([*loss, [cost]])
        losses, onward = np.array(rows, dtype=object).T, np.zeros((1, 1), dtype=object)
        for level, action in zip(reversed(self.levels), reversed(policy), strict=True):
            paid = np.where(
                (action == CONTINUE)[:, None], onward, level.likelihoods * losses[action]
            )
            onward = _pulled_back(level, paid + level.likelihoods * price)
        return tuple(Fraction(total, unit * self._total) for total in onward[0])


def best_decisions(problem: Problem, risks: Samples, tolerance: float) -> tuple[Samples, Samples]:
    """The decision with the least risk along the last axis, and that risk."""
    columns = np.moveaxis(risks, -1, 0)
    least = np.minimum.reduce(list(columns))
    threshold, action = least * (1 + tolerance), np.zeros(least.shape, dtype=np.int8)
    for decision in reversed(problem.preference):
        action[columns[decision] <= threshold] = decision
    return action, least


def _pulled_back(level: _Level, values: Samples) -> Samples:
    """For each earlier state, the sum of `values` over the next observation."""
    return np.asarray((level.scales[:, :, None] * values[level.successors]).sum(axis=1))


def _levels(masses: list[list[int]], unit: int, observations: int, exact: bool) -> list[_Level]:
    """Exact likelihoods are over unit^observations throughout; doubles sum to 1 in each state."""
    symbols, kind = list(zip(*masses, strict=True)), object if exact else float
    states, levels, work = [(1,) * len(masses)], [], 0
    for depth in range(1, observations + 1):
        work += len(states) * len(symbols) * len(masses) * (1 + depth * unit.bit_length() // 2000)
        if work > limits.INDUCTION_WORK and depth > 1:
            raise InputError(f"backward induction on this model reaches {depth - 1} observations")
        # A state is kept as integers with no common factor, so equal states are found at once.
        index: dict[tuple[int, ...], int] = {}
        successors, scales = [], []
        for state in states:
            for symbol in symbols:
                product = tuple(map(operator.mul, state, symbol))
                common = math.gcd(*product)
                reduced = tuple(x // common for x in product) if common else None
                successors.append(index.setdefault(reduced, len(index)) if reduced else 0)
                scales.append(common if exact else sum(product) / (unit * sum(state)))
        shape, states, rest = (
            (len(states), len(symbols)),
            list(index),
            unit ** (observations - depth),
        )
        likelihoods = [[x * rest if exact else x / sum(state) for x in state] for state in states]
        steps = np.reshape(successors, shape), np.array(scales, kind).reshape(shape)
        levels.append(_Level(np.array(likelihoods, kind), *steps))
    return levels


@dataclass(frozen=True, eq=False)
class DecisionFunction:
    """When to stop, and what to decide. Hypotheses and decisions count from 0."""

    lattice: Lattice
    policy: tuple[Samples, ...]

    def __call__(self, observations: Iterable[int]) -> tuple[int, int]:
        """The decision, and how many observations it took. No further one is read."""
        state, steps = 0, zip(self.lattice.levels, self.policy, observations, strict=False)
        for taken, (level, action, symbol) in enumerate(steps, 1):
            if symbol not in range(level.scales.shape[1]) or level.scales[state, int(symbol)] == 0:
                raise InputError(f"observation {taken} is impossible under every hypothesis")
            state = level.successors[state, int(symbol)]
            if action[state] != CONTINUE:
                return int(action[state]), taken
        raise InputError("the decision function asks for another observation")

    @cached_property
    def losses(self) -> tuple[Fraction, ...]:
        """The paper's L_i: the expected loss and cost under each hypothesis."""
        problem = self.lattice.problem
        return self.lattice.expectations(self.policy, problem.loss, problem.cost)

    def loss(self, prior: Sequence[Fraction] | None = None) -> Fraction:
        """The paper's L: the expected loss and cost under a prior, by default the true one."""
        weights = self.lattice.problem.model.priors if prior is None else prior
        return sum(map(operator.mul, weights, self.losses), Fraction(0))

    def mean_observations(self) -> Fraction:
        """How many observations it takes on average, under the true prior."""
        problem = self.lattice.problem
        free = ((Fraction(0),) * problem.decisions,) * problem.model.size
        counts = self.lattice.expectations(self.policy, free, Fraction(1))
        return sum(map(operator.mul, problem.model.priors, counts), Fraction(0))


def bayes_function(
    problem: Problem | Lattice, prior: Iterable[GivenNumber] | None = None
) -> DecisionFunction:
    """The paper's delta_r for r = `prior`, by default the true one. Entries of r may be 0.

    >>> from numeric.experience.problem import EXAMPLE
    >>> rule = bayes_function(Problem(EXAMPLE, observations=3, cost="1/100"))
    >>> rule([1, 1, 1]), rule.loss()
    ((1, 3), Fraction(573, 4000))
    """
    lattice = problem if isinstance(problem, Lattice) else Lattice(problem)
    model = lattice.problem.model
    prior = prior.split(",") if isinstance(prior, str) else prior
    weights = model.priors if prior is None else tuple(map(parse_number, prior))
    if len(weights) != model.size or min(weights) < 0:
        raise InputError(f"a prior is {model.size} numbers, none negative")
    weights = with_unit_sum("the priors", weights)
    actions = lattice.policies(np.array(whole_masses([weights])[0], dtype=object))
    return DecisionFunction(lattice, tuple(action[:, 0] for action in actions))
