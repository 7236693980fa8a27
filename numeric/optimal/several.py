"""Three or more hypotheses: a good rule that remembers one decision, which bounds the best.

The line is cut into cells. Let C[k][i] be the chance under k that the later steps end in an error
if this one decides i. Then after decision j it is best to decide the i with the least sum over k
of pi_kj C[k][i] p_k(x). Sweeps back for C and forward for the regions never raise the risk.
"""

import operator
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import TypeAlias, cast

import numpy as np
from flint import arb

from numeric.core.arithmetic import Real, working_precision
from numeric.core.arithmetic.doubles import Array
from numeric.core.precision import as_ball
from numeric.core.progress import paced
from numeric.core.value import Accuracy
from numeric.families.base import Samples, interval_in_doubles
from numeric.model.model import Model
from numeric.recursion.cutter import Cutter, Region
from numeric.recursion.partition import Edge
from numeric.recursion.split import Split
from numeric.recursion.walk import Columns, carry

CellRule: TypeAlias = list[list[Split]]  # for each step, and each decision before it

_BITS = 96
_QUANTILES, _EVEN = 600, 600  # cells: where the laws have their mass, and between the marks
_STARTS, _SWEEPS = 6, 100
_STEPS, _LEAST_SWEEPS = 20_000, 15  # in all, for one n
_SETTLED = 1e-7


class CellRules:
    """`marks` are places near which a good rule may have its thresholds."""

    def __init__(self, model: Model, marks: Sequence[float], force: bool) -> None:
        self.model, self.force = model, force
        self.bits = _BITS + 2 * max(law.detail for law in model.hypotheses)
        self.priors = np.array([float(w) for w in model.priors])
        everyone = list(range(model.size))
        with working_precision(self.bits) as balls:
            self.cutter = Cutter(model, balls)
            points = _points(model, marks)
            places = [x if isinstance(x, int) else balls.number(x) for x in points]
            edges = list(map(Edge, cast(list[Real], places), cast(list[Real], places), points))
            cells = Split(everyone, [(i,) for i in range(len(edges) + 1)], edges)
            moves = self.cutter.moves(cells, edges).values()
            masses = np.array([[float(arb(as_ball(p))) for p in cell] for cell in moves]).T
        kept = np.flatnonzero(masses.max(axis=0) > 0)
        self.masses, self.starts = masses[:, kept], [edges[index - 1] for index in kept[1:]]

    def __call__(self, n: int) -> tuple[arb, CellRule]:
        """The risk of the best rule found, and that rule."""
        size, rng = self.model.size, np.random.default_rng(0)
        sweeps, found = max(_STEPS // n, _LEAST_SWEEPS), []
        for start in range(_STARTS):
            # The first start is the myopic rule. The others weigh the errors unevenly.
            uneven = (1 - np.eye(size)) * np.exp(rng.normal(size=(size, 1)) * bool(start))
            errors, last = [*[uneven] * (n - 1), 1 - np.eye(size)], np.inf
            for _ in range(min(sweeps, _SWEEPS)):
                risk, better, _ = self._sweep(errors)
                found.append((risk, errors))
                found, errors, sweeps = [min(found, key=operator.itemgetter(0))], better, sweeps - 1
                if not risk < last * (1 - _SETTLED):
                    break
                last = risk
        plan = [list(map(self._split, choice)) for choice in self._sweep(found[0][1], keep=True)[2]]
        return self._risk(plan), plan

    def _sweep(
        self, errors: list[Array], keep: bool = False
    ) -> tuple[float, list[Array], list[Samples]]:
        """The risk of the rule that suits these errors, its own errors, and its choices."""
        size = self.model.size
        joint, names = np.outer(self.priors, np.eye(size)[0]), np.arange(size)
        moves, choices = [], []
        for step in paced(len(errors), self.force):
            scores = (joint.T[:, None, :] * errors[step - 1].T) @ self.masses  # [j][i][cell]
            is_kept = scores[names, names] <= scores.min(axis=1) * (1 + 1e-12)
            choice = np.where(is_kept, names[:, None], scores.argmin(axis=1))
            moves.append((choice[:, None, :] == names[:, None]) @ self.masses.T)  # [j][i][k]
            joint = np.einsum("kj,jik->ki", joint, moves[-1])
            choices += [choice.astype(np.int8)] * keep
        own = [1 - np.eye(size)]
        for move in moves[:0:-1]:
            own.append(np.einsum("jik,ki->kj", move, own[-1]))
        return float((joint * own[0]).sum()), own[::-1], choices

    def _split(self, choice: Samples) -> Split:
        changes = np.flatnonzero(np.diff(choice)).tolist()
        decisions = [(int(choice[index]),) for index in (*changes, -1)]
        return Split(
            list(range(self.model.size)), list(decisions), [self.starts[k] for k in changes]
        )

    def _risk(self, plan: CellRule) -> arb:
        size, cutter = self.model.size, self.cutter
        with working_precision(self.bits):
            columns: Columns = [[arb(j == 0)] * size for j in range(size)]
            for step in paced(len(plan), self.force):
                moves = {j: cutter.moves(x, x.edges) for j, x in enumerate(plan[step - 1])}
                columns = carry(columns, moves, arb(0))
            errors = (
                cutter.priors[k] * columns[j][k] for j in range(size) for k in range(size) if j != k
            )
            return arb(as_ball(sum(errors, arb(0))))

    def regions(self, plan: CellRule, digits: int) -> Iterator[Region]:
        reached = {0}
        for n, splits in enumerate(plan, 1):
            for j in sorted(reached):
                with working_precision(self.bits):
                    found = list(self.cutter.regions(splits[j], n, j, Accuracy.EXACT, digits))
                yield from found
            reached = {i for j in reached for (i,) in splits[j].decisions}


def _points(model: Model, marks: Sequence[float]) -> Sequence[int | Fraction]:
    """Where the cells meet: at whole numbers or at short decimals, inside the supports."""
    laws, rng = model.hypotheses, np.random.default_rng(0)
    supports = [interval_in_doubles(law.support) for law in laws]
    low, high = min(ends[0] for ends in supports), max(ends[1] for ends in supports)
    drawn = np.concatenate([law.sample(rng, 20 * _QUANTILES) for law in laws]).astype(float)
    quantiles = np.quantile(drawn, np.linspace(0, 1, _QUANTILES))
    first, last = min([*marks, quantiles[10]]), max([*marks, quantiles[-10]])
    spare = (last - first) / 4
    points = [*quantiles, *marks, *np.linspace(first - spare, last + spare, _EVEN)]
    points += [end for ends in supports for end in ends]
    if model.is_discrete:
        counts = {int(x) + up for x in points if np.isfinite(x) for up in (0, 1)}
        return sorted(k for k in counts if low < k <= high)
    points += [float(x) for law in laws for x in law.kinks]
    return sorted({Fraction(text) for x in points if low < float(text := f"{x:.13g}") < high})
