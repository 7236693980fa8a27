"""The coordinates in which an orbit is smooth: logarithms of linear functions of the matrix.

Most are positive entries, of which each row leaves out one, to make up its sum. But a region may
thin out for ever, as two weights close in on a limit of their likelihood ratio. Its probability
then depends on the *gap* between them, which no digits of the entries would show. So the gap takes
the place of one entry.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeAlias, TypeVar, cast

from flint import arb

from numeric.calculus.forms.form import Form
from numeric.core.arithmetic import Arithmetic, Balls, N
from numeric.recursion.split import Split

K = TypeVar("K")
Entry: TypeAlias = tuple[int, int]  # the column j, and the hypothesis k

_NEAR = 1 / 8  # a limit, in the logarithm of a ratio


class Unknown(NamedTuple):
    """An entry. With an `anchor` in its column, less the entry that would tie with the anchor's
    where log(p_anchor / p_k) is `limit`."""

    entry: Entry
    anchor: int | None = None
    limit: Form | None = None


@dataclass
class OrbitPoint(Generic[N]):
    """`logs` are of the weights, less that of the column's anchor if it has one.

    For a gap, `excess` is the logarithm of its ratio to the rest of its entry.
    """

    values: list[N]  # of the unknowns, without the logarithm
    entries: dict[Entry, N]
    logs: dict[Entry, N]
    excess: dict[Entry, N]


class Unknowns:
    """`balancing[k]` is the column whose entry makes up the sum of row k."""

    def __init__(
        self,
        ops: Balls,
        priors: Sequence[arb],
        chosen: Sequence[Unknown],
        balancing: dict[int, int],
    ) -> None:
        self.chosen, self.balancing = chosen, balancing
        self.log_priors = [w.log() for w in priors]
        self.index = {x.entry: a for a, x in enumerate(chosen)}
        self.anchors = {x.entry[0]: x.anchor for x in chosen if x.anchor is not None}
        self.limits = {x.entry: x.limit.value(ops) for x in chosen if x.limit is not None}
        self.ties = {
            (j, k): limit.exp() * priors[self.anchors[j]] / priors[k]
            for (j, k), limit in self.limits.items()
        }
        # For each entry, the unknowns that it is part of.
        self.parts = {entry: [(a, arb(1))] for entry, a in self.index.items()}
        forms: dict[Entry, dict[Entry | int | None, arb]]
        forms = {entry: {a: arb(1)} for entry, a in self.index.items()}
        for (j, k), tie in self.ties.items():
            forms[j, k][j, self.anchors[j]] = tie
            self.parts.setdefault((j, self.anchors[j]), []).append((self.index[j, k], -tie))
        for k, j in balancing.items():
            forms[j, k] = {None: arb(1), **{e: arb(-1) for e in self.index if e[1] == k}}
        for entry, form in forms.items():  # Gauss's elimination, which keeps zeros exact
            pivot = 1 - form.pop(entry, arb(0))
            form.update({key: x / pivot for key, x in form.items()})
            for other in forms.values():
                for key, x in form.items() if entry in other else ():
                    add(other, key, x * other[entry])
                other.pop(entry, None)
        # Each entry is a constant, under None, plus multiples of the unknowns.
        self.forms = cast(dict[Entry, dict[int | None, arb]], forms)

    def is_plain(self, entry: Entry) -> bool:
        return entry in self.index and entry not in self.ties

    def of(self, entries: Mapping[Entry, arb]) -> list[arb]:
        """The unknowns at these entries."""
        return [
            (entries[j, k] - (0 if a is None else self.ties[j, k] * entries[j, a])).log()
            for (j, k), a, _ in self.chosen
        ]

    def point(
        self, ops: Arithmetic[N], unknowns: Sequence[N], constant: Callable[[arb], N]
    ) -> OrbitPoint[N]:
        values, entries = list(map(ops.exp, unknowns)), {}
        for entry, form in self.forms.items():
            terms = (constant(x) if b is None else values[b] * constant(x) for b, x in form.items())
            entries[entry] = sum(terms, constant(arb(0)))
        plain = {
            e: unknowns[self.index[e]] if self.is_plain(e) else ops.log(y)
            for e, y in entries.items()
            if e not in self.ties
        }
        logs, excess = {}, {}
        for (j, k), log in plain.items():
            logs[j, k] = log + constant(self.log_priors[k])
            if (a := self.anchors.get(j)) is not None:
                base = plain[j, a] + constant(self.log_priors[a])
                logs[j, k] = constant(arb(0)) if k == a else logs[j, k] - base
        for (j, k), tie in self.ties.items():
            rest = plain[j, self.anchors[j]] + constant(tie.log())
            excess[j, k] = unknowns[self.index[j, k]] - rest
            logs[j, k] = constant(self.limits[j, k]) + ops.log1p(ops.exp(excess[j, k]))
        return OrbitPoint(values, entries, logs, excess)


def choose(
    splits: Mapping[int, Split],
    point: OrbitPoint[arb],
    earlier: Unknowns | None,
) -> tuple[list[Unknown], dict[int, int]]:
    """Unknowns and balancing entries. An earlier choice stands for as long as it will serve."""
    gaps = {x.entry: x for x in (earlier.chosen if earlier else ()) if x.limit is not None}
    anchors, rows = dict(earlier.anchors if earlier else {}), dict[int, list[int]]()
    for j, k in sorted(point.entries, key=lambda e: -point.entries[e].mid()):
        rows.setdefault(k, []).append(j)

    def spare(k: int, *taken: int) -> list[int]:
        """The columns that could balance a row, from the largest."""
        least = point.entries[rows[k][0], k] / 256
        free = (j for j in rows[k] if (j, k) not in gaps and j not in taken)
        return [j for j in free if point.entries[j, k] > least]

    for gap in _gaps(splits, point):
        (j, k), anchor = gap.entry, cast(int, gap.anchor)
        if spare(k, j) and anchors.setdefault(j, anchor) == anchor:
            gaps.setdefault(gap.entry, gap)
    balancing = {}
    for k in rows:
        free, kept = spare(k), earlier and earlier.balancing[k]
        balancing[k] = cast(int, kept) if kept in free or not free else free[0]
    entries = (e for e in sorted(point.entries) if balancing[e[1]] != e[0])
    return [gaps.get(e, Unknown(e)) for e in entries], balancing


def _gaps(splits: Mapping[int, Split], point: OrbitPoint[arb]) -> Iterator[Unknown]:
    for j, split in splits.items():
        for edge in split.edges:
            a, b = edge.pair
            for end in (edge.piece.start, edge.piece.end) if edge.piece else ():
                if end.exact_log is not None:
                    lead = point.logs[j, b] - point.logs[j, a] - cast(arb, end.log)
                    if 0 < lead < _NEAR:
                        yield Unknown((j, b), a, end.exact_log)
                    elif 0 < -lead < _NEAR:
                        yield Unknown((j, a), b, -end.exact_log)


def add(row: dict[K, N], key: K, term: N) -> None:
    row[key] = row[key] + term if key in row else term
